//! The page at the top of a handout: what is marked, and how to try a solution.

use std::fmt::Write;

use judge_base::units::rounded;
use judge_engine::shell_words;

use super::contents::STARTER;
use crate::Assignment;
use crate::assignment::Task;

pub(super) const FILE: &str = "README.md";

pub(super) fn text(assignment: &Assignment) -> String {
    let cell = |text: &str| text.replace('|', "\\|").replace('\n', " ");
    let mut page = format!(
        "# {}\n\n| part | folder | marks |\n|---|---|---|\n",
        assignment.title
    );
    for Task {
        problem, weight, ..
    } in &assignment.tasks
    {
        let (title, folder) = (cell(&problem.title), cell(&problem.name));
        _ = writeln!(page, "| {title} | `{folder}/` | {} |", rounded(*weight, 2));
    }
    for item in &assignment.manual {
        let (title, weight) = (cell(&item.title), rounded(item.weight, 2));
        _ = writeln!(page, "| {title}, marked by hand | | {weight} |");
    }
    page += "\nTo try your solutions on the visible tests, run these commands in this folder. The marks may rest on\nhidden tests too.\n\n```sh\n";
    for task in &assignment.tasks {
        _ = writeln!(page, "judge run {}", arguments(task));
    }
    page + "```\n"
}

fn arguments(task: &Task) -> String {
    let name = &task.problem.name;
    match task.starter.as_ref().map(|starter| &starter.files[..]) {
        None => format!("YOUR_FILE -p {}", shell_words([name])),
        Some([(only, _)]) => shell_words([format!("{name}/{STARTER}/{only}")]),
        Some(_) => format!("--project {}", shell_words([format!("{name}/{STARTER}")])),
    }
}
