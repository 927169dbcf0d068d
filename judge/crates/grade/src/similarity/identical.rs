//! Finds the students who handed in the very same program.

use std::collections::BTreeMap;

use super::reader::{Reader, grammar_of};
use crate::gradebook::{Gradebook, GradedProblem, GradedResult};

impl Gradebook {
    /// The sets of results that have the same problem and the same source, other than the starter.
    pub fn identical_sources(&self) -> Vec<Vec<&GradedResult>> {
        let mut sets = BTreeMap::<_, Vec<_>>::new();
        for result in &self.results {
            if let Some(hash) = result.source_hash {
                let key = (&result.judged.problem, hash.bytes());
                sets.entry(key).or_default().push(result);
            }
        }
        sets.retain(|_, set| !self.lms.are_one_group(set.iter().map(|one| &*one.student)));
        sets.retain(|(id, _), set| {
            let mut problems = self.problems.iter();
            set.len() > 1 && problems.any(|one| one.id == **id && has_own_code(one, set[0]))
        });
        sets.into_values().collect()
    }
}

/// Whether a program is more than its starter and comments.
fn has_own_code(problem: &GradedProblem, result: &GradedResult) -> bool {
    grammar_of(result).is_none_or(|grammar| Reader::new(problem).adds_to_starter(result, grammar))
}
