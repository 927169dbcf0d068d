//! What a row of `marks.csv` says, as the gradebook keeps it.

use std::fmt;
use std::path::PathBuf;

use judge_engine::points;
use serde::{Deserialize, Serialize};

use crate::names::nfc;

/// The item whose marks are added to the total.
pub const ADJUST: &str = "adjust";
/// The item that stands for the whole assignment.
pub const TOTAL: &str = "total";

/// A part of the assignment that the teacher marks, such as style.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ManualItem {
    /// Its name in `marks.csv`.
    pub id: String,
    /// What students see it called.
    pub title: String,
    /// Its full mark.
    #[serde(serialize_with = "points")]
    pub weight: f64,
}

/// A mark, a comment or both, for one student.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HandMark {
    /// A problem's id, a manual item's id, [`ADJUST`] or [`TOTAL`].
    pub item: String,
    /// `None` where the row is only a comment.
    pub mark: Option<Mark>,
    /// What the student is told. It may be empty.
    pub comment: String,
    /// The source file that the comment is about.
    pub file: Option<String>,
    /// The line in that file, from 1.
    pub line: Option<u32>,
    /// The version of the student's work that it was given to. It is empty only between reading a
    /// row that names none and applying it.
    pub version: String,
}

/// What the column `mark` holds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Mark {
    /// The student is excused from the assignment.
    #[serde(rename = "EX")]
    Excused,
    /// A number.
    #[serde(untagged, serialize_with = "points")]
    Points(f64),
}

impl fmt::Display for Mark {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Excused => f.write_str("EX"),
            Self::Points(points) => points.fmt(f),
        }
    }
}

impl HandMark {
    /// Its mark, if that is a number.
    pub fn points(&self) -> Option<f64> {
        match self.mark? {
            Mark::Points(points) => Some(points),
            Mark::Excused => None,
        }
    }

    /// Whether it can mean `file`: by the end of its path, or by a line alone.
    pub(crate) fn may_be_about(&self, file: Option<&str>) -> bool {
        let key = |name: &str| PathBuf::from(nfc(name).replace('\\', "/").to_lowercase());
        let is_named = |own: &str| file.is_some_and(|file| key(file).ends_with(key(own)));
        match &self.file {
            Some(own) => is_named(own),
            None => file.is_none() || self.line.is_some(),
        }
    }
}
