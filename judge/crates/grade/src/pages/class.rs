//! The teacher's page. It shows hidden tests and every student.

use std::collections::{HashMap, HashSet};

use askama::Template;
use judge_base::text::{clip, count, printable};
use judge_sandbox::Level;

use super::failures::{ProblemSummary, SharedFailure, shared_failures};
use super::percent;
use super::spread::Spread;
use crate::Gradebook;
use crate::feedback::{Label, exhibits, shown_mark};
use crate::gradebook::{Concern, GradedResult, Student};

#[derive(Template)]
#[template(path = "class.html")]
pub struct ClassPage<'a> {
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
    grade: Grade,
    is_identical: bool,
}

/// How much of a problem's mark was earned.
#[derive(Clone, Copy, PartialEq)]
pub enum Grade {
    Full,
    Partial,
    Zero,
    NotRun,
    Unknown,
}

impl Grade {
    pub const ALL: [Self; 5] = [
        Self::Full,
        Self::Partial,
        Self::Zero,
        Self::NotRun,
        Self::Unknown,
    ];

    pub fn of(outcome: &GradedResult) -> Self {
        let judged = &outcome.judged;
        match (Label::of(judged), judged.score) {
            (_, None) => Self::Unknown,
            (Label::Judged(judge_base::Verdict::Ac), _) => Self::Full,
            (Label::Judged(_), Some(score)) if score > 0.0 => Self::Partial,
            (Label::Judged(_), _) => Self::Zero,
            _ => Self::NotRun,
        }
    }

    pub fn class(self) -> &'static str {
        match self {
            Self::Full => "full",
            Self::Partial => "partial",
            Self::Zero => "zero",
            Self::NotRun => "not-run",
            Self::Unknown => "unknown",
        }
    }

    pub fn words(self) -> &'static str {
        match self {
            Self::Full => "accepted",
            Self::Partial => "partial",
            Self::Zero => "no points",
            Self::NotRun => "not run",
            Self::Unknown => "not graded",
        }
    }
}

impl<'a> ClassPage<'a> {
    pub fn new(book: &'a Gradebook) -> Self {
        let identical = book.identical_sources();
        let key = |outcome: &'a GradedResult| (&outcome.student, &outcome.judged.problem);
        let copies: HashSet<_> = identical.iter().flatten().copied().map(key).collect();
        let concerns = book.needs_a_look.iter();
        let of_concern: HashSet<_> = concerns.filter_map(|it| it.student.as_ref()).collect();
        let cell = |outcome: &'a GradedResult| Cell {
            label: Label::of(&outcome.judged),
            mark: outcome.mark,
            grade: Grade::of(outcome),
            is_identical: copies.contains(&key(outcome)),
        };
        let rows = book.rows().map(|(student, outcomes)| Row {
            student,
            cells: outcomes.iter().map(cell).collect(),
            needs_a_look: of_concern.contains(&student.id),
        });
        Self {
            book,
            students: book.students.iter().map(|it| (&*it.id, it)).collect(),
            rows: rows.collect(),
            spread: Spread::new(book),
            problems: (0..book.problems.len())
                .map(|index| ProblemSummary::new(book, index))
                .collect(),
            shared_failures: shared_failures(book),
            sandbox: book.results.first().map(|outcome| outcome.judged.sandbox),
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
