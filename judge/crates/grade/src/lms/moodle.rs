//! `moodle.csv`: Moodle's grading worksheet, with its grades filled in.

use std::collections::HashMap;
use std::io;

use super::update::{Entry, Sheet, scale};
use crate::csv_writing::{self, BOM, defused, number};
use crate::gradebook::{Gradebook, Held, Student, Worksheet};
use crate::worksheet::cell;

/// The file's name.
pub(crate) const FILE: &str = "moodle.csv";

struct Grade<'a> {
    student: &'a Student,
    /// `None` leaves the cell empty, which Moodle's import skips.
    points: Option<f64>,
    concerns: Vec<String>,
}

/// One for each row below the header. `None` for a student of another shard.
fn grades<'a>(book: &'a Gradebook, worksheet: &Worksheet) -> Vec<Option<Grade<'a>>> {
    let students = book
        .rows()
        .filter_map(|row| Some((row.0.lms_id.as_deref()?, row)));
    let students: HashMap<_, _> = students.collect();
    let max_total = book.max_total();
    let grade = |row: &Vec<String>| {
        let (student, results) = *students.get(worksheet.participant(row)?)?;
        let maximum = worksheet.maximum_of(row).map(|(maximum, _)| maximum);
        let sheet = Sheet {
            lms: "Moodle",
            file: FILE,
            scale: scale(maximum, max_total),
        };
        let held = Held::of(cell(row, worksheet.grade));
        let (entry, concern) = sheet.entry(student, results, held);
        let mut concerns = Vec::from_iter(concern);
        let points = match entry {
            Entry::Unchanged => None,
            Entry::Excused => {
                let cure = "exclude the grade in Moodle's gradebook";
                concerns = vec![format!("is excused, which {FILE} cannot say: {cure}")];
                None
            }
            Entry::Points(points) => {
                // Moodle would skip a grade outside its range without a word.
                let allowed = points.min(maximum.unwrap_or(points)).max(0.0);
                if allowed != points {
                    concerns.push(format!(
                        "Moodle takes no grade of {points}, so {FILE} has {allowed}"
                    ));
                }
                if worksheet.is_locked(row) && held != Held::Points(allowed) {
                    concerns.push(format!(
                        "the grade is locked or overridden in Moodle, which will not take {allowed}"
                    ));
                }
                Some(allowed)
            }
        };
        Some(Grade {
            student,
            points,
            concerns,
        })
    };
    worksheet.body().iter().map(grade).collect()
}

/// Changes only the grades.
pub(crate) fn write(book: &Gradebook, sheet: &Worksheet, to: &mut dyn io::Write) -> io::Result<()> {
    // The teacher's own words, which Moodle takes back as they are.
    let comments = sheet.comments_column();
    let grades = std::iter::once(None).chain(grades(book, sheet));
    let rows = sheet.rows.iter().zip(grades).map(|(row, grade)| {
        let has_comma = sheet.maximum_of(row).is_some_and(|(_, comma)| comma);
        let cells = row.iter().enumerate().map(|(at, cell)| match &grade {
            Some(grade) if at == sheet.grade => {
                number(grade.points).replace('.', if has_comma { "," } else { "." })
            }
            _ if Some(at) == comments => cell.clone(),
            _ => defused(cell.clone()),
        });
        cells.collect()
    });
    to.write_all(BOM.as_bytes())?;
    csv_writing::write(rows, to)
}

pub(super) fn concerns<'a>(book: &'a Gradebook, sheet: &Worksheet) -> Vec<(&'a Student, String)> {
    let grades = grades(book, sheet).into_iter().flatten();
    let own = |Grade {
                   student, concerns, ..
               }| concerns.into_iter().map(move |one| (student, one));
    grades.flat_map(own).collect()
}
