//! Grades a class: from a download and an assignment to a [`Gradebook`], and from that to files.

pub mod gradebook;
pub mod output;

pub use gradebook::Gradebook;
