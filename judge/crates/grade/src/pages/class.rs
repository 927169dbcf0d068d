//! The teacher's page. It shows hidden tests and every student.

use std::collections::{HashMap, HashSet};

use askama::Template;
use judge_base::text::{clip, count, printable};
use judge_sandbox::Level;

use super::band::Band;
use super::failures::{ProblemSummary, SharedFailure, shared_failures};
use super::percent;
use super::spread::Spread;
use crate::Gradebook;
use crate::feedback::{Label, exhibits, shown_mark};
use crate::gradebook::{Concern, GradedResult, Student};

#[derive(Template)]
#[template(path = "class.html")]
pub(crate) struct ClassPage<'a> {
    book: &'a Gradebook,
    students: HashMap<&'a str, &'a Student>,
    rows: Vec<Row<'a>>,
    spread: Spread,
    problems: Vec<ProblemSummary<'a>>,
    shared_failures: Vec<SharedFailure<'a>>,
    identical: Vec<Vec<&'a GradedResult>>,
    sandbox: Option<Level>,
}

struct Row<'a> {
    student: &'a Student,
    cells: Vec<Cell>,
    needs_a_look: bool,
}

struct Cell {
    label: Label,
    mark: Option<f64>,
    band: Band,
    is_identical: bool,
}

impl<'a> ClassPage<'a> {
    pub(crate) fn new(book: &'a Gradebook) -> Self {
        let identical = book.identical_sources();
        let key = |result: &'a GradedResult| (&result.student, &result.judged.problem);
        let copies: HashSet<_> = identical.iter().flatten().copied().map(key).collect();
        let concerns = book.needs_a_look.iter();
        let of_concern: HashSet<_> = concerns
            .filter_map(|concern| concern.student.as_ref())
            .collect();
        let cell = |result: &'a GradedResult| Cell {
            label: Label::of(&result.judged),
            mark: result.mark,
            band: Band::of(result),
            is_identical: copies.contains(&key(result)),
        };
        let rows = book.rows().map(|(student, results)| Row {
            student,
            cells: results.iter().map(cell).collect(),
            needs_a_look: of_concern.contains(&student.id),
        });
        Self {
            book,
            students: book
                .students
                .iter()
                .map(|student| (&*student.id, student))
                .collect(),
            rows: rows.collect(),
            spread: Spread::new(book),
            problems: (0..book.problems.len())
                .map(|index| ProblemSummary::new(book, index))
                .collect(),
            shared_failures: shared_failures(book),
            sandbox: book.results.first().map(|result| result.judged.sandbox),
            identical,
        }
    }

    fn student(&self, id: &str) -> Option<&'a Student> {
        self.students.get(id).copied()
    }

    fn concerned(&self, concern: &Concern) -> Option<&'a Student> {
        self.student(concern.student.as_ref()?)
    }

    /// The results that occur, for the filter.
    fn labels(&self) -> Vec<Label> {
        let mut labels = Vec::new();
        for cell in self.rows.iter().flat_map(|row| &row.cells) {
            if !labels.contains(&cell.label) {
                labels.push(cell.label);
            }
        }
        labels.sort_by_key(|label| label.words());
        labels
    }
}
