//! The resources that a package promises to the programs around a solution.

use std::time::Duration;

use serde::{Deserialize, Serialize};

/// The least that a package promises a compiler or a checker. It gets more if we give more anyway.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Guarantee {
    /// CPU time.
    pub time: Duration,
    /// Peak memory, in bytes.
    pub memory: u64,
    /// The size of its output, in bytes.
    pub output: u64,
}

impl Guarantee {
    /// Whether it promises nothing.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}
