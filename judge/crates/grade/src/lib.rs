//! Grades a class: from what an LMS gave the teacher to marks, pages and files to import.
//!
//! | step | takes | gives |
//! |---|---|---|
//! | [`Assignment::read`] | the assignment file | the problems, weights, deadline and roster |
//! | [`Class::read`] | the download | each student's program for each problem |
//! | [`grade`] | both, and an engine | a [`Gradebook`] |
//! | [`output::Folder::replace`] | the gradebook, and the [`marks`] by hand | the CSV files and the pages |
//! | [`Graded::edit`] | an output folder, and new marks by hand | the same files, with no program run |
//!
//! Nothing is settled by a guess. A choice that could be wrong becomes a
//! [`Concern`](gradebook::Concern), which the teacher sees under "Needs a look". [`shards`] divides
//! a class among machines, [`gradescope`] grades one submission at a time, [`handout`] makes
//! what students get, and [`course`] joins graded assignments.
//!
//! Reading a class runs no program, so it needs no engine:
//!
//! ```
//! use judge_base::Cancel;
//! use judge_grade::{Assignment, Class};
//! use judge_problem::language::{Languages, SourceOptions};
//!
//! let download = tempfile::tempdir()?;
//! std::fs::write(download.path().join("s01.py"), "print(3)")?;
//! let options = SourceOptions {
//!     languages: &Languages::load(None)?,
//!     language: None,
//!     encoding: None,
//!     cancel: &Cancel::default(),
//! };
//! let class = Class::read(download.path(), &Assignment::default(), options, &[])?;
//! assert_eq!(class.members[0].student.id, "s01");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! This crate is internal to `judge`. Its API may change in any release.
#![warn(missing_docs, unreachable_pub)]

mod assignment;
mod changes;
mod class;
pub mod course;
mod csv_writing;
mod dates;
mod download;
mod draft;
mod enrolment;
mod feedback;
pub mod gradebook;
mod graded;
pub mod gradescope;
pub mod handout;
mod kept;
mod late;
mod lms;
mod marking;
pub mod marks;
mod matching;
mod names;
mod near_misses;
pub mod output;
mod pages;
mod person;
mod problem_names;
pub mod review;
mod roster;
pub mod shards;
pub mod similarity;
mod table;
mod worksheet;

pub use assignment::{Assignment, Spec, Starter, Task};
pub use class::{Class, Member};
pub use gradebook::Gradebook;
pub use graded::Graded;
pub use marking::{Progress, grade};
pub use matching::Match;
pub use names::listed;
pub use near_misses::NearMiss;
