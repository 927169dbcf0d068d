//! Grades a class: from a download and an [`Assignment`] to a [`Class`], from that to a
//! [`Gradebook`], and from that to files.

mod assignment;
mod changes;
mod class;
mod download;
mod feedback;
pub mod gradebook;
pub mod gradescope;
mod late;
mod marking;
mod matching;
mod names;
pub mod output;
mod pages;
mod roster;
pub mod shards;
mod table;
mod worksheet;

pub use assignment::{Assignment, Spec};
pub use class::Class;
pub use gradebook::Gradebook;
pub use marking::{Progress, grade};
pub use matching::Match;
pub use names::listed;
