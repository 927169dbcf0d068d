//! The files in the output folder. Only what an earlier run wrote there is replaced or removed, and
//! if someone has changed it since, a copy is kept.

mod folder;
mod grades;
mod writer;

use std::io::{self, Write};

pub use folder::{Folder, results_in};
use judge_base::Result;
pub(crate) use writer::Writer;

use super::gradebook::{GradedResult, Layout, Student};
pub use super::kept::Kept;
use super::lms::{canvas, feedback, moodle};
pub use super::pages::similar::RANKING as SIMILAR;
use super::{Gradebook, pages};

/// The name of the gradebook's file.
pub const RESULTS: &str = "results.json";
const GRADES: &str = "grades.csv";
const INDEX: &str = "index.html";

type FillForClass = fn(&Gradebook, &mut dyn Write) -> io::Result<()>;
type FillForStudent = fn(&Gradebook, &Student, &[GradedResult], &mut dyn Write) -> io::Result<()>;

/// The files about the whole class, besides [`RESULTS`], and what fills each.
fn class_files(book: &Gradebook) -> Vec<(&'static str, FillForClass)> {
    let mut files: Vec<(_, FillForClass)> = vec![(INDEX, pages::class), (GRADES, grades::write)];
    if book.layout == Layout::Canvas {
        files.push((canvas::FILE, canvas::write));
    }
    if book.worksheet.is_some() {
        files.push((moodle::FILE, |book, file| {
            (book.worksheet.iter()).try_for_each(|sheet| moodle::write(book, sheet, file))
        }));
    }
    if feedback::is_wanted(book) {
        files.push((feedback::FILE, feedback::write));
    }
    files
}

/// The files about one student, and what fills each.
fn student_files(student: &Student) -> Vec<(String, FillForStudent)> {
    vec![
        (student.page(), pages::student),
        (student.teacher_page(), pages::teacher),
    ]
}

/// The names of the files that are about the whole class.
pub fn main_files(book: &Gradebook) -> impl Iterator<Item = &'static str> + use<> {
    let names = class_files(book).into_iter().map(|(name, _)| name);
    names.chain([RESULTS])
}

fn files(book: &Gradebook) -> impl Iterator<Item = String> {
    let of_students = book.students.iter().flat_map(student_files);
    (main_files(book).map(str::to_owned))
        .chain(of_students.map(|(name, _)| name))
        .chain(pages::similar::Page::all(book).map(|page| page.path()))
}

impl Writer {
    /// These hold no marks, so only a regrade changes them.
    fn write_similarity(&mut self, book: &Gradebook) -> Result<()> {
        let mut pages = pages::similar::Page::all(book);
        pages.try_for_each(|page| self.write(&page.path(), |file| page.write(book, file)))
    }

    pub(crate) fn write_results(&mut self, book: &Gradebook) -> Result<()> {
        self.write(RESULTS, |file| {
            serde_json::to_writer_pretty(&mut *file, book)?;
            writeln!(file)
        })
    }

    /// Writes the files of the students who are `wanted`, any that are missing, and then those of the class.
    pub(crate) fn write_pages_and_sheets(
        &mut self,
        book: &Gradebook,
        wanted: impl Fn(&Student) -> bool,
    ) -> Result<()> {
        for (student, results) in book.rows() {
            for (name, fill) in student_files(student) {
                if wanted(student) || self.lacks(&name) {
                    self.write(&name, |file| fill(book, student, results, file))?;
                }
            }
        }
        for (name, fill) in class_files(book) {
            self.write(name, |file| fill(book, file))?;
        }
        Ok(())
    }
}
