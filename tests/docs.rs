//! Follows the README and the guides in order, as a reader would.
//!
//! - A block that the text announces with a file's name and a colon, as in "save it as `a.py`:", is saved.
//! - In an `sh` block, the lines that start `judge` are run. Each must exit with 0, except that `stress`
//!   is shown finding a counterexample, and a trailing comment such as `# exits with 1` has the last word.
//! - A `text` block straight after it holds lines that those commands print, apart from their figures.

use std::fs;
use std::path::Path;

use regex_lite::Regex;

use crate::support::{JUDGE, Ran, Workspace, repository};

/// A fenced block, and the prose between it and the block before.
struct Block<'a> {
    prose: &'a str,
    language: &'a str,
    text: &'a str,
}

fn blocks(markdown: &str) -> Vec<Block<'_>> {
    let parts: Vec<_> = markdown.split("```").collect();
    let pairs = parts.chunks_exact(2).map(|pair| {
        let (language, text) = pair[1].split_once('\n').unwrap();
        Block {
            prose: pair[0].trim(),
            language,
            text,
        }
    });
    pairs.collect()
}

/// The lines that start `judge`, also at the end of a pipe.
fn commands(script: &str) -> Vec<String> {
    let runs_judge = |line: &&str| {
        line.split('|')
            .any(|part| part.trim().starts_with("judge "))
    };
    let joined = script.replace("\\\n", " ");
    joined.lines().filter(runs_judge).map(Into::into).collect()
}

fn expected_exit(command: &str) -> i32 {
    match command.split_once("# exits with ") {
        Some((_, code)) => code[..1].parse().unwrap(),
        None => command.starts_with("judge stress").into(),
    }
}

/// Returns both streams.
fn run(work: &Workspace, page: &str, line: &str) -> String {
    let folder = Path::new(JUDGE).parent().unwrap().display();
    let path = format!("{folder}:{}", std::env::var("PATH").unwrap());
    let ran = Ran::of(
        work.command_of(Path::new("sh"), "-c")
            .arg(line)
            .env("PATH", &path),
    );
    let printed = format!("{}\n{}", ran.stdout, ran.stderr);
    assert_eq!(
        ran.code,
        Some(expected_exit(line)),
        "{page}: {line}\n{printed}"
    );
    printed
}

/// Without what differs from run to run or between machines, and without blanks.
fn steady(line: &str) -> String {
    let varying =
        Regex::new(r"[\d.,]+ (µs|ms|s|KiB|MiB|inputs?|a second)\b|sandbox: \w+|\(cached\)|\s")
            .unwrap();
    varying.replace_all(line, "").into()
}

fn follow(work: &Workspace, page: &str) {
    let markdown = fs::read_to_string(repository().join(page)).unwrap();
    let announced = Regex::new(r"`([\w/]+\.\w+)`:$").unwrap();
    let (mut printed, mut commands_run) = (String::new(), 0);
    for block in blocks(&markdown) {
        let just_printed = std::mem::take(&mut printed);
        if let Some(name) = announced.captures(block.prose) {
            work.write(&name[1], block.text);
        } else if block.language == "sh" {
            for line in commands(block.text) {
                printed += &run(work, page, &line);
                commands_run += 1;
            }
        } else if block.language == "text" && block.prose.is_empty() && !just_printed.is_empty() {
            let lines: Vec<_> = just_printed.lines().map(steady).collect();
            for shown in block.text.lines() {
                assert!(
                    lines.contains(&steady(shown)),
                    "{page} shows {shown:?}, which is not in:\n{just_printed}"
                );
            }
        }
    }
    assert!(commands_run > 0, "{page} shows no command");
}

#[test]
fn the_readme_works_in_a_checkout() {
    let work = Workspace::new();
    for folder in ["problems", "submissions"] {
        work.copy_tree(&repository().join(folder), folder);
    }
    follow(&work, "README.md");
}

#[test]
fn the_guides_for_a_class_work_on_the_sample_class() {
    let work = Workspace::new();
    work.copy_tree(&repository().join("submissions/class/."), ".");
    for page in ["docs/grading.md", "docs/scale.md"] {
        follow(&work, page);
    }
}

#[test]
fn the_tutorial_works_in_an_empty_folder() {
    follow(&Workspace::new(), "docs/tutorial.md");
}

#[test]
fn the_page_on_running_works_in_an_empty_folder() {
    follow(&Workspace::new(), "docs/running.md");
}

#[test]
fn the_guide_to_functions_works_in_an_empty_folder() {
    follow(&Workspace::new(), "docs/exercises.md");
}

#[test]
fn the_teachers_guide_works_in_an_empty_folder() {
    let work = Workspace::new();
    follow(&work, "docs/teacher.md");
    let page = work.read("graded/feedback/s02.html");
    assert!(
        page.contains("What is the mean of no numbers?") && page.contains("A small call"),
        "{page}"
    );
}

#[test]
fn the_learners_guide_works_in_an_empty_folder() {
    follow(&Workspace::new(), "docs/learner.md");
}

#[test]
fn the_guide_to_describe_works_in_an_empty_folder() {
    follow(&Workspace::new(), "docs/describe.md");
}

#[test]
fn every_link_between_pages_leads_to_a_file_and_its_heading() {
    let link = Regex::new(r"\]\(([\w./-]*)(?:#([\w-]+))?\)").unwrap();
    let anchor = |heading: &str| -> String {
        let words = heading
            .trim_start_matches('#')
            .trim()
            .to_lowercase()
            .replace(' ', "-");
        words
            .chars()
            .filter(|it| it.is_alphanumeric() || "-_".contains(*it))
            .collect()
    };
    let docs = glob::glob(repository().join("docs/*.md").to_str().unwrap()).unwrap();
    let mut broken = Vec::new();
    for page in docs
        .map(Result::unwrap)
        .chain([repository().join("README.md")])
    {
        for found in link.captures_iter(&fs::read_to_string(&page).unwrap()) {
            let target = match &found[1] {
                "" => page.clone(),
                name => page.with_file_name(name),
            };
            let has_heading = |name: regex_lite::Match| {
                let text = fs::read_to_string(&target).unwrap();
                text.lines()
                    .any(|line| line.starts_with('#') && anchor(line) == name.as_str())
            };
            if !target.exists() || !found.get(2).is_none_or(has_heading) {
                broken.push(format!("{}: {}", page.display(), &found[0]));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}
