//! Changes single rows in the text of `marks.csv`. Every other line stays as it is.

use std::collections::HashMap;
use std::ops::Range;

use judge_base::{Error, Result};
use serde::Deserialize;

use super::cell::{escaped, written};
use super::scheme::{Item, Scheme};
use super::sheet::{Column, Entry, Sheet};
use super::version::Versions;
use crate::Gradebook;
use crate::gradebook::{HandMark, Mark};
use crate::names::nfc;
use crate::table::Row;

/// Excel cuts a longer cell short.
const LONGEST_COMMENT: usize = 32_000;

/// A change to what one student has for one item.
#[derive(Clone, Debug, Deserialize)]
pub struct Edit {
    /// The student's id.
    pub student: String,
    /// The item, as in [`HandMark::item`].
    pub item: String,
    /// What changes.
    pub change: Change,
}

/// What an [`Edit`] changes.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Change {
    /// Sets the mark, which is read as a cell would be. An empty text clears it.
    Mark(String),
    /// Adds, rewrites or removes a comment.
    Comment {
        /// The source file that it is about.
        file: Option<String>,
        /// The line in that file.
        line: Option<u32>,
        /// Its text until now. If no row has that, the new text gets a row of its own.
        old: Option<String>,
        /// Its text from now on. `None` removes it.
        new: Option<String>,
    },
    /// Says that the item's rows hold for the present version of the work.
    Confirm,
}

/// Gives `text`, which reads as `sheet`, with the edits made.
pub(super) fn edited(
    text: &str,
    sheet: Sheet,
    edits: &[Edit],
    scheme: &Scheme,
    book: &Gradebook,
) -> Result<String> {
    let results: HashMap<_, _> = book.rows().map(|(one, own)| (&*one.id, own)).collect();
    let mut editor = Editor::new(sheet);
    for edit in edits {
        let (student, item) = (scheme.student(&edit.student)?, scheme.item(&edit.item)?);
        let own = results.get(student).copied().unwrap_or_default();
        let target = Target {
            student,
            item,
            version: Versions::of(own).of_item(&item.id),
        };
        match &edit.change {
            Change::Mark(mark) => editor.set_mark(&target, item.mark(mark.trim())?),
            Change::Comment {
                file,
                line,
                old,
                new,
            } => {
                let [old, new] = [old, new].map(|text| tidy(text.as_deref().unwrap_or_default()));
                if new.chars().count() > LONGEST_COMMENT {
                    let message = format!("a comment has at most {LONGEST_COMMENT} characters");
                    return Err(Error::usage(message));
                }
                editor.set_comment(&target, file.as_deref(), *line, &old, new);
            }
            Change::Confirm => {
                for index in editor.rows_of(&target) {
                    editor.set(index, Column::Version, target.version.clone());
                }
            }
        }
    }
    Ok(editor.text(text))
}

/// A comment as it will read back.
fn tidy(comment: &str) -> String {
    let text = nfc(comment).replace("\r\n", "\n").replace('\r', "\n");
    let text = text.replace(
        |letter: char| letter.is_control() && !letter.is_whitespace(),
        "",
    );
    text.trim().to_owned()
}

struct Target<'a> {
    student: &'a str,
    item: &'a Item,
    /// Of the work that the teacher has in front of them.
    version: String,
}

struct Editor {
    sheet: Sheet,
    /// The indexes of each student's entries.
    by_student: HashMap<String, Vec<usize>>,
    /// The lines of the text, from 0, that each changed entry took up. A new one has none.
    changed: HashMap<usize, Range<usize>>,
    /// How many columns the file had.
    width: usize,
    decimal_mark: char,
}

impl Editor {
    fn new(sheet: Sheet) -> Self {
        let mut by_student = HashMap::<_, Vec<_>>::new();
        for (index, entry) in sheet.entries.iter().enumerate() {
            let own = by_student.entry(entry.student.clone()).or_default();
            own.push(index);
        }
        let marks = (sheet.entries.iter()).map(|entry| sheet.cell(&entry.row, Column::Mark));
        let used = marks.flat_map(str::chars).find(|c| ['.', ','].contains(c));
        let usual = match sheet.shape.separator {
            Some(b';') => ',',
            _ => '.',
        };
        Self {
            by_student,
            changed: HashMap::new(),
            width: sheet.header.len(),
            decimal_mark: used.unwrap_or(usual),
            sheet,
        }
    }

    fn says(&self, index: usize) -> &HandMark {
        &self.sheet.entries[index].says
    }

    fn rows_of(&self, target: &Target) -> Vec<usize> {
        let own = self.by_student.get(target.student).into_iter().flatten();
        own.copied()
            .filter(|index| self.says(*index).item == target.item.id)
            .collect()
    }

    fn set_mark(&mut self, target: &Target, mark: Option<Mark>) {
        let rows = self.rows_of(target);
        let mut marked = rows.clone();
        marked.retain(|index| self.says(*index).mark.is_some());
        for index in &marked {
            self.sheet.entries[*index].says.mark = None;
            self.set(*index, Column::Mark, String::new());
        }
        let Some(mark) = mark else { return };
        let is_blank = |index: &&usize| self.says(**index).comment.is_empty();
        let index = match marked.first().or_else(|| rows.iter().find(is_blank)) {
            Some(index) => *index,
            None => self.add_row(target),
        };
        let cell = match mark {
            Mark::Points(points) => written(points, self.decimal_mark),
            Mark::Excused => mark.to_string(),
        };
        self.sheet.entries[index].says.mark = Some(mark);
        self.set(index, Column::Item, target.item.id.clone());
        self.set(index, Column::Mark, cell);
        self.set(index, Column::Version, target.version.clone());
    }

    fn set_comment(
        &mut self,
        target: &Target,
        file: Option<&str>,
        line: Option<u32>,
        old: &str,
        new: String,
    ) {
        let rows = self.rows_of(target);
        let find = |text: &str| {
            rows.iter().copied().find(|index| {
                let says = self.says(*index);
                let is_there = says.line == line && says.may_be_about(file);
                !text.is_empty() && says.comment == text && is_there
            })
        };
        let index = match find(old).or_else(|| find(&new)) {
            Some(index) => index,
            None if new.is_empty() => return,
            None => {
                let index = self.add_row(target);
                let says = &mut self.sheet.entries[index].says;
                (says.file, says.line) = (file.map(str::to_owned), line);
                self.set(index, Column::File, escaped(file.unwrap_or_default()));
                self.set(
                    index,
                    Column::Line,
                    line.map_or(String::new(), |n| n.to_string()),
                );
                index
            }
        };
        // New words do not confirm an old mark.
        if self.says(index).mark.is_none() {
            self.set(index, Column::Version, target.version.clone());
        }
        self.set(index, Column::Comment, escaped(&new));
        self.sheet.entries[index].says.comment = new;
    }

    fn add_row(&mut self, target: &Target) -> usize {
        let index = self.sheet.entries.len();
        self.sheet.entries.push(Entry {
            row: Row {
                line: 0,
                cells: Vec::new(),
            },
            student: target.student.to_owned(),
            says: HandMark {
                item: target.item.id.clone(),
                mark: None,
                comment: String::new(),
                file: None,
                line: None,
                version: String::new(),
            },
        });
        let own = self.by_student.entry(target.student.to_owned());
        own.or_default().push(index);
        self.changed.insert(index, 0..0);
        self.set(index, Column::Student, escaped(target.student));
        self.set(index, Column::Item, target.item.id.clone());
        index
    }

    /// Fills a cell, and adds its column if the file lacks that.
    fn set(&mut self, index: usize, column: Column, text: String) {
        let Sheet {
            header,
            columns,
            entries,
            ..
        } = &mut self.sheet;
        if text.is_empty() && columns[column as usize].is_none() {
            return;
        }
        let at = *columns[column as usize].get_or_insert_with(|| {
            header.push(column.headings()[0].to_owned());
            header.len() - 1
        });
        let row = &mut entries[index].row;
        self.changed.entry(index).or_insert_with(|| {
            let first = row.line as usize - 1;
            first..first + row.line_breaks() + 1
        });
        row.cells.resize(row.cells.len().max(at + 1), String::new());
        row.cells[at] = text;
    }

    /// The row as a line of CSV. One that no longer says anything is left out.
    fn record(&self, index: usize, line_end: &str) -> String {
        let (Entry { row, says, .. }, sheet) = (&self.sheet.entries[index], &self.sheet);
        let is_teachers = |at| !self.sheet.columns.contains(&Some(at)) && !row.cell(at).is_empty();
        if says.mark.is_none() && says.comment.is_empty() && !(0..row.cells.len()).any(is_teachers)
        {
            return String::new();
        }
        let mut cells = row.cells.clone();
        cells.resize(sheet.header.len(), String::new());
        let mut writer = csv::WriterBuilder::new()
            .delimiter(sheet.shape.separator.unwrap_or(b','))
            .terminator(csv::Terminator::CRLF)
            .from_writer(Vec::new());
        writer.write_record(cells).expect("memory takes any row");
        let bytes = writer.into_inner().expect("memory takes any row");
        format!(
            "{}{line_end}",
            String::from_utf8_lossy(&bytes[..bytes.len() - 2])
        )
    }

    fn text(self, before: &str) -> String {
        let mut lines = lines_with_ends(before.trim_end_matches(['\x1a', '\0']));
        let sheet = &self.sheet;
        let breaks: usize = sheet.header.iter().map(|c| c.matches('\n').count()).sum();
        let header = &mut lines[sheet.shape.header_line as usize - 1 + breaks];
        let mut line_end = header.split_off(header.trim_end_matches(['\r', '\n']).len());
        if line_end.is_empty() {
            line_end = "\r\n".into();
        }
        for heading in &sheet.header[self.width..] {
            header.push(sheet.shape.separator.unwrap_or(b',').into());
            header.push_str(heading);
        }
        header.push_str(&line_end);
        if let Some(last) = lines
            .last_mut()
            .filter(|last| !last.ends_with(['\r', '\n']))
        {
            last.push_str(&line_end);
        }
        let mut changed: Vec<_> = self.changed.iter().collect();
        changed.sort_by_key(|(index, _)| **index);
        for (index, place) in changed {
            let record = self.record(*index, &line_end);
            if place.is_empty() {
                lines.push(record);
            } else {
                lines[place.clone()].fill(String::new());
                lines[place.start] = record;
            }
        }
        lines.concat()
    }
}

/// Splits a text after each CRLF, LF and lone CR.
fn lines_with_ends(text: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for piece in text.split_inclusive(['\r', '\n']) {
        match lines.last_mut() {
            Some(last) if piece == "\n" && last.ends_with('\r') => last.push('\n'),
            _ => lines.push(piece.to_owned()),
        }
    }
    lines
}
