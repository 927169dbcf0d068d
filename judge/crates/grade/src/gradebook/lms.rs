//! What the download and the LMS's own sheet said of a class, as the gradebook keeps it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::held::Held;

/// What the LMS knows of a class. A shard has it for the whole class.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Lms {
    /// The assignment's column in Canvas's export of the gradebook.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub canvas_column: Option<CanvasColumn>,
    /// By the student's id. Someone of whom it knows nothing is left out.
    pub students: BTreeMap<String, Record>,
}

/// An assignment in Canvas's gradebook.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CanvasColumn {
    /// Its title and id, by which an import finds it.
    pub heading: String,
    /// Its points possible.
    pub maximum: Option<f64>,
}

/// What the LMS knows of one student.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Record {
    /// The group with which they handed in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
    /// Whether they handed in nothing, and may belong to a group whose members are not known.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub may_have_group: bool,
    /// Their cell in Canvas's export. Moodle's grades are in the worksheet.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub canvas_grade: Option<String>,
    /// The name of their page in `feedback.zip`. A group may share one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub feedback_file: Option<String>,
}

impl Lms {
    /// Whether it says nothing, as for a plain folder.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// The group with which the student handed in.
    pub fn group_of(&self, student: &str) -> Option<&str> {
        self.students.get(student)?.group.as_deref()
    }

    /// Whether these students all handed in as one group, and so have the same sources by right.
    pub fn are_one_group<'a>(&self, mut students: impl Iterator<Item = &'a str>) -> bool {
        let group = students.next().and_then(|first| self.group_of(first));
        group.is_some() && students.all(|student| self.group_of(student) == group)
    }

    /// The student's grade in Canvas's export.
    pub(crate) fn held_by_canvas(&self, student: &str) -> Held<'_> {
        let record = self.students.get(student);
        let grade = record.and_then(|record| record.canvas_grade.as_deref());
        grade.map_or(Held::Nothing, Held::of)
    }
}
