//! Opens `results.json`, whichever release wrote it.

use std::path::Path;

use judge_base::units::rounded;
use judge_base::{Error, Result};
use serde::Deserialize;

use super::total::set_automatic_mark;
use super::{FORMAT, Gradebook, GradedResult};

impl Gradebook {
    /// Reads a `results.json` of this or an earlier release.
    pub fn read(path: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct Version {
            format: u32,
        }
        let bytes = std::fs::read(path).map_err(|error| Error::unreadable(path, error))?;
        let foreign = |error: serde_json::Error| {
            Error::unreadable(path, format!("it is not from `judge grade` ({error})"))
        };
        let Version { format } = serde_json::from_slice(&bytes).map_err(foreign)?;
        if format != FORMAT {
            let reason = format!("it has format {format}, and this release knows {FORMAT}");
            return Err(Error::unreadable(path, reason).help("upgrade judge"));
        }
        let mut book: Self = serde_json::from_slice(&bytes).map_err(foreign)?;
        let wanted = book.students.iter().flat_map(|student| {
            let problems = book.problems.iter();
            problems.map(move |problem| (&student.id, &problem.id))
        });
        let found = book.results.iter();
        if !wanted.eq(found.map(|result| (&result.student, &result.judged.problem))) {
            let reason = "it does not hold one result for each student and problem";
            return Err(Error::unreadable(path, reason));
        }
        upgrade(&mut book);
        Ok(book)
    }
}

/// Adds what [`add_up`](super::add_up) needs to a gradebook of release 0.1.0. That release kept no percentages of
/// lateness, so they are worked back from the penalty.
fn upgrade(book: &mut Gradebook) {
    let results = book.results.chunks_mut(book.problems.len().max(1));
    for (student, results) in book.students.iter().zip(results) {
        let is_old = |one: &GradedResult| one.mark.is_some() && one.automatic_mark.is_none();
        if !student.by_hand.is_empty() || !results.iter().any(is_old) {
            continue;
        }
        for (result, problem) in results.iter_mut().zip(&book.problems) {
            set_automatic_mark(result, problem.weight);
            result.automatic_mark = result.mark;
        }
        let marks = results
            .iter()
            .filter_map(|one| one.unrounded_mark.or(one.mark));
        let sum: f64 = marks.sum();
        let penalty = match student.unrounded_total.or(student.total) {
            Some(total) if student.late_penalty > 0.0 => sum - total,
            _ => student.late_penalty,
        };
        for result in results {
            result.late_percent = (sum > 0.0).then(|| rounded(penalty / sum * 100.0, 4));
        }
    }
}
