//! `feedback.zip`: the students' pages, under the names that Moodle's and Canvas's bulk uploads take.

use std::collections::BTreeMap;
use std::io::{self, BufWriter, Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::gradebook::{Gradebook, GradedResult, Student};
use crate::pages;

/// The file's name.
pub(crate) const FILE: &str = "feedback.zip";

/// Whether the LMS takes feedback in bulk for anyone in the class.
pub(crate) fn is_wanted(book: &Gradebook) -> bool {
    let mut records = book.lms.students.values();
    records.any(|record| record.feedback_file.is_some())
}

/// Those who get each file: one student, or all the members of a group, excused or not.
fn readers(book: &Gradebook) -> BTreeMap<&str, Vec<(&Student, &[GradedResult])>> {
    let mut readers = BTreeMap::<_, Vec<_>>::new();
    for (student, results) in book.rows() {
        let record = book.lms.students.get(&student.id);
        if let Some(name) = record.and_then(|record| record.feedback_file.as_deref()) {
            readers.entry(name).or_default().push((student, results));
        }
    }
    let has_news = |student: &Student| {
        !student.excused || student.by_hand.iter().any(|row| !row.comment.is_empty())
    };
    readers.retain(|_, members| members.iter().any(|(student, _)| has_news(student)));
    readers
}

/// A member whose page says other things than the first's. One page for the group would show
/// somebody's own marks or comments to the rest.
fn odd_member<'a>(members: &[(&'a Student, &[GradedResult])]) -> Option<&'a Student> {
    let personal = |student: &'a Student| {
        let rows = student.by_hand.iter();
        let mut rows: Vec<_> = rows
            .map(|row| (&row.item, &row.file, row.line, &row.comment, row.mark))
            .collect();
        rows.sort_by_key(|(item, file, line, comment, _)| (*item, *file, *line, *comment));
        (student.total, student.late_penalty, &student.notes, rows)
    };
    let mut students = members.iter().map(|(student, _)| *student);
    let first = personal(students.next()?);
    students.find(|student| personal(student) != first)
}

pub(crate) fn write(book: &Gradebook, to: &mut dyn Write) -> io::Result<()> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    // It is written again after each mark by hand, so speed counts for more than size.
    let options = SimpleFileOptions::default().compression_level(Some(1));
    for (name, members) in readers(book) {
        if odd_member(&members).is_some() {
            continue;
        }
        let (student, results) = members[0];
        let whole_group = book.lms.group_of(&student.id).map(|group| Student {
            id: group.into(),
            name: group.into(),
            ..student.clone()
        });
        zip.start_file(name, options)?;
        let mut page = BufWriter::new(&mut zip);
        pages::student(
            book,
            whole_group.as_ref().unwrap_or(student),
            results,
            &mut page,
        )?;
        page.flush()?;
    }
    to.write_all(zip.finish()?.get_ref())
}

pub(super) fn concerns(book: &Gradebook) -> Vec<(&Student, String)> {
    let odd = readers(book)
        .into_values()
        .filter_map(|members| odd_member(&members));
    let concern = format!(
        "has other marks or comments than the rest of the group, so {FILE} has no page for it; \
         hand out their own pages from feedback/"
    );
    odd.map(|student| (student, concern.clone())).collect()
}
