//! Copies the rows of `marks.csv` into a gradebook.

use std::collections::HashMap;

use super::concerns::concerns;
use super::sheet::Marks;
use super::version::{Versions, is_outdated};
use crate::gradebook::{Concern, Gradebook, GradedResult, HandMark, add_up};

/// Each student's rows and work as the teacher last saw them. It tells which version a row that
/// names none was given to.
#[derive(Default)]
pub(crate) struct History {
    seen: HashMap<String, (Vec<HandMark>, Versions)>,
    /// The automatic marks that a mark by hand replaced, by student and problem.
    replaced: HashMap<(String, String), f64>,
}

impl History {
    pub(crate) fn of(book: &Gradebook) -> Self {
        let students = book.rows().map(|(student, results)| {
            let seen = (student.by_hand.clone(), Versions::of(results));
            (student.id.clone(), seen)
        });
        let replaced = overrides(book).map(|(result, _, automatic)| (key_of(result), automatic));
        Self {
            seen: students.collect(),
            replaced: replaced.collect(),
        }
    }

    /// A concern for each mark by hand that a regrade has overtaken, as when a test is mended after
    /// an appeal. One that was set lower on purpose is none.
    fn overtaken(&self, book: &Gradebook) -> Vec<Concern> {
        let concern = |(result, by_hand, automatic): (&GradedResult, f64, f64)| {
            let before = *self.replaced.get(&key_of(result))?;
            (before <= by_hand && by_hand < automatic).then(|| Concern {
                student: Some(result.student.clone()),
                problem: Some(result.judged.problem.clone()),
                reason: format!("the automatic mark rose from {before} to {automatic}, but the mark {by_hand} by hand still replaces it"),
                follows_marks: false,
            })
        };
        overrides(book).filter_map(concern).collect()
    }

    /// The marks and comments that `book` has lost, each with its student's id.
    pub(crate) fn missing_from(&self, book: &Gradebook) -> Vec<(String, HandMark)> {
        let students = book.students.iter();
        let now: HashMap<_, _> = students.map(|one| (&one.id, &one.by_hand[..])).collect();
        let mut missing = Vec::new();
        for (id, (rows, _)) in &self.seen {
            let now = now.get(id).copied().unwrap_or_default();
            let is_missing = |row: &&HandMark| {
                let same_item = now.iter().filter(|other| other.item == row.item);
                let has_mark = same_item.clone().any(|other| other.mark.is_some());
                // New words in the same place replace a comment, unless they were there before.
                let has_comment = same_item.clone().any(|other| {
                    let is_new = !other.comment.is_empty()
                        && rows.iter().all(|old| old.comment != other.comment);
                    other.comment == row.comment || other.line == row.line && is_new
                });
                row.mark.is_some() && !has_mark || !row.comment.is_empty() && !has_comment
            };
            let rows = rows.iter().filter(is_missing);
            missing.extend(rows.map(|row| (id.clone(), row.clone())));
        }
        missing.sort_by(|(a, _), (b, _)| a.cmp(b));
        missing
    }
}

/// Each result that has a mark by hand, with that and its automatic mark.
fn overrides(book: &Gradebook) -> impl Iterator<Item = (&GradedResult, f64, f64)> {
    book.rows().flat_map(|(student, results)| {
        results.iter().filter_map(|result| {
            let by_hand = student.mark_by_hand(&result.judged.problem)?;
            Some((result, by_hand, result.automatic_mark?))
        })
    })
}

fn key_of(result: &GradedResult) -> (String, String) {
    (result.student.clone(), result.judged.problem.clone())
}

/// Gives each student their rows, and works out the totals and concerns that follow. It returns the
/// ids of those whose rows are not the ones they had.
pub(crate) fn apply(book: &mut Gradebook, mut marks: Marks, history: &History) -> Vec<String> {
    let mut changed = Vec::new();
    let results = book.results.chunks_mut(book.problems.len().max(1));
    for (student, results) in book.students.iter_mut().zip(results) {
        let mut rows = marks.remove(&student.id).unwrap_or_default();
        let present = Versions::of(results);
        let (seen, versions) = match history.seen.get(&student.id) {
            Some((rows, versions)) => (rows, versions),
            None => (&student.by_hand, &present),
        };
        for row in &mut rows {
            if let Some(name) = source_name(row, results) {
                row.file = Some(name);
            }
            if row.version.is_empty() {
                row.version = match seen.iter().find(|old| says_the_same(old, row)) {
                    Some(old) => old.version.clone(),
                    None => versions.of_item(&row.item),
                };
            }
        }
        if rows != student.by_hand {
            student.by_hand = rows;
            add_up(student, results, &book.manual);
            changed.push(student.id.clone());
        }
    }
    book.needs_a_look.retain(|concern| !concern.follows_marks);
    book.needs_a_look.extend(history.overtaken(book));
    let mut concerns = concerns(book);
    for concern in &mut concerns {
        concern.follows_marks = true;
    }
    book.needs_a_look.append(&mut concerns);
    changed
}

/// The rows that `book` holds. Only those that are known to be outdated name their version.
pub(super) fn stored(book: &Gradebook) -> Marks {
    let students = book.rows().map(|(student, results)| {
        let mut rows = student.by_hand.clone();
        for row in &mut rows {
            if !is_outdated(row, results) {
                row.version.clear();
            }
        }
        (student.id.clone(), rows)
    });
    students.collect()
}

fn says_the_same(a: &HandMark, b: &HandMark) -> bool {
    let words = |row: &'_ HandMark| (row.mark.is_none()).then(|| (row.comment.clone(), row.line));
    a.item == b.item && a.mark == b.mark && words(a) == words(b)
}

/// The results whose sources a row can be about: its problem's, or else all.
pub(super) fn results_for<'a>(row: &HandMark, all: &'a [GradedResult]) -> &'a [GradedResult] {
    let own = all.iter().find(|result| result.judged.problem == row.item);
    own.map_or(all, std::slice::from_ref)
}

/// The full name of the file that a row points into, if only one fits.
fn source_name(row: &HandMark, results: &[GradedResult]) -> Option<String> {
    if row.file.is_none() && row.line.is_none() {
        return None;
    }
    let sources = results_for(row, results)
        .iter()
        .flat_map(|one| &one.sources);
    let mut fitting = sources.filter(|source| row.may_be_about(Some(&source.name)));
    let first = fitting.next()?;
    (fitting.all(|other| other.name == first.name)).then(|| first.name.clone())
}
