//! What goes back to the LMS: a sheet of grades, and a zip of feedback.
//!
//! Both are made from the gradebook alone. [`Lms`](crate::gradebook::Lms) keeps in it all that the
//! download and the LMS's own sheet said.

pub(crate) mod canvas;
pub(crate) mod feedback;
pub(crate) mod moodle;
mod update;

use crate::gradebook::{Concern, Gradebook, Layout, Student};

/// What an upload would do that the teacher may not expect. It changes with the totals.
pub(crate) fn concerns(book: &Gradebook) -> Vec<Concern> {
    let mut reasons = match &book.worksheet {
        Some(sheet) => moodle::concerns(book, sheet),
        None if book.layout == Layout::Canvas => canvas::concerns(book),
        None => Vec::new(),
    };
    reasons.extend(feedback::concerns(book));
    let concern = |(student, reason): (&Student, String)| Concern {
        student: Some(student.id.clone()),
        problem: None,
        reason,
        follows_marks: true,
    };
    reasons.into_iter().map(concern).collect()
}
