//! Gradescope: the zip that a teacher uploads, and what that zip does for each submission.

mod autograder;
mod bundle;
mod executable;
mod results;

pub use autograder::Autograder;
pub use bundle::Bundle;
pub use executable::static_binary;
pub use results::Results;

/// At the top of the zip.
const ASSIGNMENT: &str = "assignment.toml";
