//! The course's files.

use std::io::{self, Write};
use std::path::Path;

use judge_base::files::require_no_file;
use judge_base::{Error, Result};

use super::{Column, Course, CourseStudent, Standing};
use crate::csv_writing::{BOM, number, text, write};
use crate::output::{Kept, Writer};

/// The name of the table for a spreadsheet.
pub const TABLE: &str = "gradebook.csv";
/// The name of the same table as data.
pub const JSON: &str = "gradebook.json";

const BEFORE: [&str; 2] = ["student", "name"];
const AFTER: [&str; 4] = ["total", "percent", "percent_so_far", "notes"];

/// Makes the headings differ, as a reader that goes by them would take one column for another.
pub(super) fn name_columns(columns: &mut [Column]) {
    let titles = columns.iter().map(|column| &*column.assignment.title);
    let headings = titles.chain(BEFORE).chain(AFTER).map(str::to_lowercase);
    let headings: Vec<_> = headings.collect();
    for (Column { assignment, .. }, own) in columns.iter_mut().zip(&headings) {
        if headings.iter().filter(|other| *other == own).count() > 1 {
            assignment.title = format!("{} ({})", assignment.title, assignment.folder);
        }
    }
}

impl Course {
    /// Writes [`TABLE`] and [`JSON`] into a folder, and keeps any that were edited.
    pub fn write(&self, folder: &Path) -> Result<Vec<Kept>> {
        require_no_file(folder)?;
        std::fs::create_dir_all(folder).map_err(|error| Error::unwritable(folder, error))?;
        let mut writer = Writer::open(folder)?;
        writer.write(TABLE, |file| self.write_table(file))?;
        writer.write(JSON, |file| {
            serde_json::to_writer_pretty(&mut *file, self)?;
            writeln!(file)
        })?;
        writer.finish()
    }

    fn write_table(&self, to: &mut dyn Write) -> io::Result<()> {
        let titles = self.assignments.iter().map(|one| &*one.title);
        let header = BEFORE.into_iter().chain(titles).chain(AFTER).map(text);
        let rows = self.students.iter().map(|student| {
            let mut row = vec![text(&student.id), text(&student.name)];
            row.extend(student.assignments.iter().map(|standing| match standing {
                Standing::Marked { total } => number(Some(*total)),
                Standing::Missing => number(Some(0.0)),
                Standing::Unmarked => String::new(),
                Standing::Excused => "EX".into(),
            }));
            row.extend([student.total, student.percent, student.percent_so_far].map(number));
            row.push(text(&self.notes(student)));
            row
        });
        to.write_all(BOM.as_bytes())?;
        write(std::iter::once(header.collect()).chain(rows), to)
    }

    fn notes(&self, student: &CourseStudent) -> String {
        let standings = student.assignments.iter().zip(&self.assignments);
        let notes = standings.filter_map(|(standing, assignment)| match standing {
            Standing::Missing => Some(format!("{}: missing", assignment.title)),
            Standing::Unmarked => Some(format!("{}: unmarked", assignment.title)),
            Standing::Marked { .. } | Standing::Excused => None,
        });
        notes.collect::<Vec<_>>().join("; ")
    }
}
