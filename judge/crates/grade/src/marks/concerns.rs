//! What needs a look because of the marks. It is worked out again whenever they change.

use super::apply::results_for;
use super::version::{Versions, is_outdated};
use crate::gradebook::{Concern, Gradebook, GradedResult, HandMark, Student};

pub(super) fn concerns(book: &Gradebook) -> Vec<Concern> {
    let mut concerns = Vec::new();
    for (student, results) in book.rows().filter(|(student, _)| !student.excused) {
        let first = concerns.len();
        for row in &student.by_hand {
            let reason = outdated(row, results)
                .or_else(|| misplaced(row, results))
                .or_else(|| unknown_lateness(row, student, results));
            let is_problem = book.problems.iter().any(|problem| problem.id == row.item);
            let concern = reason.map(|reason| Concern {
                student: Some(student.id.clone()),
                problem: is_problem.then(|| row.item.clone()),
                reason,
                follows_marks: true,
            });
            concerns.extend(concern.filter(|new| !concerns[first..].contains(new)));
        }
    }
    concerns.extend(crate::lms::concerns(book));
    concerns
}

fn outdated(row: &HandMark, results: &[GradedResult]) -> Option<String> {
    is_outdated(row, results).then(|| {
        format!(
            "{} for `{}` was given to an older version of the work; if it still holds, confirm it in `judge review`, or give its row the `version` {}",
            row.mark.map_or("a comment".into(), |mark| format!("the mark {mark}")),
            row.item,
            Versions::of(results).of_item(&row.item),
        )
    })
}

fn misplaced(row: &HandMark, results: &[GradedResult]) -> Option<String> {
    let Some(file) = &row.file else {
        return (row.line).map(|line| format!("a comment on line {line} does not name its `file`"));
    };
    let sources = results_for(row, results)
        .iter()
        .flat_map(|one| &one.sources);
    let named = sources.filter(|source| source.name == *file);
    match (named.map(|one| one.text.lines().count()).max(), row.line) {
        (None, _) => Some(format!("a comment is on {file}, which was not graded")),
        (Some(last), Some(line)) if line as usize > last => Some(format!(
            "a comment is on line {line} of {file}, which ends at line {last}"
        )),
        _ => None,
    }
}

/// Release 0.1.0 stored only what lateness took, which is nothing where the marks were 0. A late
/// student always has a note.
fn unknown_lateness(row: &HandMark, student: &Student, results: &[GradedResult]) -> Option<String> {
    let result = results.iter().find(|one| one.judged.problem == row.item)?;
    (row.mark.is_some() && result.late_percent.is_none() && !student.notes.is_empty()).then(|| {
        "these results do not say what lateness takes from a mark by hand; grade the class again"
            .into()
    })
}
