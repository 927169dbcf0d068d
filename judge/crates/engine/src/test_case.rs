//! What one run of a solution needs.

use std::sync::Arc;

use judge_base::Digest;
use judge_problem::CheckOverrides;

use crate::cache::Data;

/// An input, its answer, and how an output is checked against them.
#[derive(Clone)]
pub struct TestCase {
    /// What the solution reads.
    pub input: Data,
    /// What the reference prints for it.
    pub answer: Data,
    /// How its check differs from the problem's.
    pub checking: Arc<CheckOverrides>,
}

impl TestCase {
    /// A case that is checked as its problem says.
    pub fn new(input: Data, answer: Data) -> Self {
        Self {
            input,
            answer,
            checking: Arc::default(),
        }
    }

    /// Covers all in the case that can change a verdict. It goes into `tests_hash`, so it must stay
    /// the same for a case that uses no new field.
    pub fn digest(&self) -> Digest {
        let data =
            Digest::of([self.input.digest.bytes(), self.answer.digest.bytes()].as_flattened());
        let CheckOverrides {
            comparison,
            arguments,
            full_score,
            validator_arguments: _,
        } = &*self.checking;
        match (comparison, &arguments[..], full_score) {
            (None, [], None) => data,
            own => Digest::of_value(&(data, own)),
        }
    }
}
