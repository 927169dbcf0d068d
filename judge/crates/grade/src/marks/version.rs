//! Which version of a student's work a mark was given to.

use judge_base::Digest;

use crate::gradebook::{GradedResult, HandMark, Mark};

/// What one student has handed in: each problem's id, and the digest of their program for it.
pub(super) struct Versions(Vec<(String, Option<Digest>)>);

impl Versions {
    pub(super) fn of(results: &[GradedResult]) -> Self {
        let version = |result: &GradedResult| (result.judged.problem.clone(), result.source_hash);
        Self(results.iter().map(version).collect())
    }

    /// A problem's version is that of its program, and any other item's that of all programs. The
    /// letter in front keeps a spreadsheet from reading it as a number.
    pub(super) fn of_item(&self, item: &str) -> String {
        let is_problem = self.0.iter().any(|(problem, _)| problem == item);
        let programs = self.0.iter().filter(|(id, _)| !is_problem || id == item);
        let mut digests: Vec<_> = programs.filter_map(|(_, digest)| *digest).collect();
        digests.sort_by_key(|digest| digest.bytes());
        format!("v{:.8}", Digest::of_value(&digests).to_string())
    }
}

/// Whether the student, whose `results` these are, has handed in other work since the row was
/// written. An excuse holds for any work.
pub fn is_outdated(row: &HandMark, results: &[GradedResult]) -> bool {
    row.mark != Some(Mark::Excused) && row.version != Versions::of(results).of_item(&row.item)
}
