//! `canvas.csv`, for the import into Canvas's gradebook.

use std::collections::HashMap;
use std::io;

use super::update::{Entry, Sheet, scale};
use crate::csv_writing::{self, number, text};
use crate::gradebook::{Gradebook, Held, Student};

/// The file's name.
pub(crate) const FILE: &str = "canvas.csv";

struct Row<'a> {
    student: &'a Student,
    id: &'a str,
    entry: Entry,
    concern: Option<String>,
}

fn maximum(book: &Gradebook) -> Option<f64> {
    book.lms.canvas_column.as_ref()?.maximum
}

fn rows(book: &Gradebook) -> impl Iterator<Item = Row<'_>> {
    let sheet = Sheet {
        lms: "Canvas",
        file: FILE,
        scale: scale(maximum(book), book.max_total()),
    };
    book.rows().filter_map(move |(student, results)| {
        let held = book.lms.held_by_canvas(&student.id);
        let (entry, concern) = sheet.entry(student, results, held);
        let record = book.lms.students.get(&student.id);
        // An excuse is the one entry that Canvas does not pass on to the group.
        if entry != Entry::Excused && record.is_some_and(|record| record.may_have_group) {
            return None;
        }
        Some(Row {
            student,
            id: student.lms_id.as_ref()?,
            entry,
            concern,
        })
    })
}

/// A student whose grade is to stay gets no row, as an empty cell would erase it.
pub(crate) fn write(book: &Gradebook, to: &mut dyn io::Write) -> io::Result<()> {
    let cells = |student: &str, id: &str, grade: String| {
        let unused = String::new;
        vec![text(student), text(id), unused(), unused(), unused(), grade]
    };
    let column = book.lms.canvas_column.as_ref();
    let heading = column.map_or(&book.title, |column| &column.heading);
    let header = [
        "Student",
        "ID",
        "SIS User ID",
        "SIS Login ID",
        "Section",
        heading,
    ]
    .map(text);
    let points = number(maximum(book).or(Some(book.max_total())));
    let students = rows(book).filter_map(|row| {
        let grade = match row.entry {
            Entry::Points(points) => number(Some(points)),
            Entry::Excused => "EX".into(),
            Entry::Unchanged => return None,
        };
        Some(cells(&row.student.name, row.id, grade))
    });
    let top = [header.to_vec(), cells("Points Possible", "", points)];
    csv_writing::write(top.into_iter().chain(students), to)
}

pub(super) fn concerns(book: &Gradebook) -> Vec<(&Student, String)> {
    const UNLESS: &str = "unless the assignment is set to grade each student individually";
    let mut first_grades = HashMap::new();
    for row in rows(book) {
        if let (Entry::Points(grade), Some(group)) = (row.entry, book.lms.group_of(&row.student.id))
        {
            first_grades.entry(group).or_insert(grade);
        }
    }
    let concerns = rows(book).flat_map(|row| {
        let id = &row.student.id;
        let group = book.lms.group_of(id);
        let shared = group.and_then(|group| Some((group, *first_grades.get(group)?)));
        // Canvas passes a row's grade on to all of the group but the excused.
        let is_spared = matches!(
            book.lms.held_by_canvas(id),
            Held::Excused | Held::NotAssigned
        );
        let reasons = match (row.entry, shared) {
            (Entry::Unchanged, Some((_, grade))) if !is_spared => [
                None,
                Some(format!(
                    "has no row in {FILE}, yet Canvas gives them \
                the grade {grade} of their group, {UNLESS}"
                )),
            ],
            (Entry::Points(own), Some((group, grade))) if own != grade => [
                row.concern,
                Some(format!(
                    "has another grade than a member of {group}; \
                Canvas gives a group one grade, {UNLESS}"
                )),
            ],
            _ => [row.concern, None],
        };
        let reasons = reasons.into_iter().flatten();
        reasons.map(move |reason| (row.student, reason))
    });
    concerns.collect()
}
