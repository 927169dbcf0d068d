//! Decides what an import does to the grade that the LMS already holds for a student.

use judge_base::units::rounded;
use judge_engine::Status;

use crate::gradebook::{GradedResult, Held, Student, TOTAL};

/// Both LMSs show at most so many.
const DECIMALS: i32 = 2;

/// What a sheet says for one student.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Entry {
    Points(f64),
    Excused,
    /// The LMS keeps what it has.
    Unchanged,
}

/// An LMS's sheet.
pub(super) struct Sheet {
    pub lms: &'static str,
    pub file: &'static str,
    /// The LMS's points for one of our marks.
    pub scale: f64,
}

/// The LMS's points for one of our marks. An assignment without points takes the marks as they are.
pub(super) fn scale(maximum: Option<f64>, max_total: f64) -> f64 {
    maximum
        .filter(|maximum| *maximum > 0.0 && max_total > 0.0)
        .map_or(1.0, |maximum| maximum / max_total)
}

impl Sheet {
    /// The student's entry, and what the teacher should know of it.
    pub(super) fn entry(
        &self,
        student: &Student,
        results: &[GradedResult],
        held: Held,
    ) -> (Entry, Option<String>) {
        let Self { lms, file, scale } = self;
        let has = |wanted: fn(Status) -> bool| results.iter().any(|one| wanted(one.judged.status));
        let has_total_by_hand = student.mark_by_hand(TOTAL).is_some();
        if let Held::Excused | Held::NotAssigned = held {
            let state = match held {
                Held::Excused => "is excused",
                _ => "is not given this assignment",
            };
            let has_work = has_total_by_hand || has(|status| status != Status::Missing);
            let concern = format!("{state} in {lms}, so {file} gives no grade for their work");
            return (Entry::Unchanged, has_work.then_some(concern));
        }
        let keeps = |why: &str, cure: &str| {
            let concern = |held| format!("{why}, so {lms} keeps its grade of {held}{cure}");
            (Entry::Unchanged, held.shown().map(concern))
        };
        if student.excused {
            let concern = |held| format!("{file} replaces the grade {held} in {lms} with EX");
            return (Entry::Excused, held.shown().map(concern));
        }
        let Some(total) = student.unrounded_total.or(student.total) else {
            return keeps("has no total yet", "");
        };
        let grade = rounded(total * scale, DECIMALS);
        let concern = match held {
            Held::Points(points) if points > grade => {
                format!("{file} lowers the grade in {lms} from {points} to {grade}")
            }
            Held::Other(text) => {
                format!("{file} replaces the grade `{text}` in {lms} with {grade}")
            }
            _ => return (Entry::Points(grade), None),
        };
        // Such a grade was given for work that we have not seen.
        if total == 0.0 && !has_total_by_hand && !has(|status| status == Status::Judged) {
            return keeps(
                "has no program to grade",
                " (a `total` by hand replaces it)",
            );
        }
        (Entry::Points(grade), Some(concern))
    }
}
