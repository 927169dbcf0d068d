//! What the search for similar programs found, as the gradebook keeps it.

use serde::{Deserialize, Serialize};

/// Two students whose programs are alike.
#[derive(Debug, Serialize, Deserialize)]
pub struct SimilarPair {
    /// The problem's id.
    pub problem: String,
    /// The students' ids, in the gradebook's order. A group's first member stands for it.
    pub students: [String; 2],
    /// From 0 to 1, for a copy of all that is the student's own.
    pub score: f64,
    /// What matches, as each student's lines in turn. Only a problem's closest pairs have these.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub passages: Vec<[Lines; 2]>,
}

/// Lines of a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Lines {
    /// The file's place in the result's `sources`, from 0.
    pub source: usize,
    /// The first line, from 1.
    pub first: u32,
    /// The last line.
    pub last: u32,
}

/// A program that has no syntax tree, and so was compared with none.
#[derive(Debug, Serialize, Deserialize)]
pub struct Uncompared {
    /// The problem's id.
    pub problem: String,
    /// The student's id.
    pub student: String,
    /// Why it has no tree.
    pub reason: String,
}
