//! Reads the rows of `marks.csv`, and checks each against the class.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use judge_base::text::Encoding;
use judge_base::{Error, Result, closest};

use super::cell::unescaped;
use super::scheme::Scheme;
use crate::gradebook::{HandMark, Mark, TOTAL};
use crate::names::alphanumeric_key;
use crate::table::{Row, Shape, Table, column};

/// Each student's rows, by their id.
pub(crate) type Marks = BTreeMap<String, Vec<HandMark>>;

/// A column that we read. Any other is the teacher's own.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Column {
    Student,
    Item,
    Mark,
    Comment,
    File,
    Line,
    Version,
}

impl Column {
    pub(super) const ALL: [Self; 7] = [
        Self::Student,
        Self::Item,
        Self::Mark,
        Self::Comment,
        Self::File,
        Self::Line,
        Self::Version,
    ];
    const REQUIRED: [Self; 3] = [Self::Student, Self::Item, Self::Mark];

    /// Its headings, as alphanumeric keys. We write the first.
    pub(super) fn headings(self) -> &'static [&'static str] {
        match self {
            Self::Student => &["student", "studentid"],
            Self::Item => &["item"],
            Self::Mark => &["mark", "marks"],
            Self::Comment => &["comment", "comments"],
            Self::File => &["file"],
            Self::Line => &["line"],
            Self::Version => &["version"],
        }
    }
}

/// A file of marks in which every row is right.
pub(super) struct Sheet {
    pub header: Vec<String>,
    pub shape: Shape,
    /// Where each of [`Column::ALL`] stands.
    pub columns: [Option<usize>; 7],
    pub entries: Vec<Entry>,
}

/// A row that names a student.
pub(super) struct Entry {
    pub row: Row,
    pub student: String,
    pub says: HandMark,
}

impl Sheet {
    /// Reads `bytes`, which `path` names in messages.
    pub(super) fn read(
        path: &Path,
        bytes: &[u8],
        encoding: Option<Encoding>,
        scheme: &Scheme,
    ) -> Result<Self> {
        let score = |rows: &[Row]| {
            let has = |one: &&Column| column(&rows[0].cells, one.headings()).is_some();
            Column::ALL.iter().filter(has).count()
        };
        let table = Table::of_bytes(path, bytes, encoding, score)?;
        let (Table { header, rows }, shape) =
            table.ok_or_else(|| wrong_header(path, "it has no header"))?;
        let mut sheet = Self {
            columns: Column::ALL.map(|one| column(&header, one.headings())),
            header,
            shape,
            entries: Vec::new(),
        };
        sheet.check_header(path)?;
        let (mut wrong, mut marked, mut breaks) = (Vec::new(), HashMap::new(), 0);
        for row in rows {
            let place = Place {
                line: row.line,
                row: row.line - breaks,
            };
            if sheet.shape.separator.is_some() {
                breaks += row.line_breaks() as u64;
            }
            match sheet.entry(row, scheme) {
                Ok(None) => {}
                Ok(Some(entry)) => match contradiction(&entry, place, &mut marked, scheme) {
                    Some(error) => wrong.push((place, error)),
                    None => sheet.entries.push(entry),
                },
                Err(error) => wrong.push((place, error)),
            }
            if wrong.len() > MOST_REPORTED {
                break;
            }
        }
        first_error(path, &wrong).map_or(Ok(sheet), Err)
    }

    /// The rows that say something.
    pub(super) fn into_marks(self) -> Marks {
        let mut marks = Marks::new();
        for Entry { student, says, .. } in self.entries {
            if says.mark.is_some() || !says.comment.is_empty() {
                marks.entry(student).or_default().push(says);
            }
        }
        marks
    }

    pub(super) fn cell<'a>(&self, row: &'a Row, column: Column) -> &'a str {
        self.columns[column as usize].map_or("", |at| row.cell(at))
    }

    /// A column that is misspelt or doubled would lose its cells in silence.
    fn check_header(&self, path: &Path) -> Result<()> {
        let keys = self.header.iter().map(|cell| alphanumeric_key(cell));
        let keys: Vec<_> = keys.collect();
        for one in Column::ALL {
            let name = one.headings()[0];
            let found = keys.iter().filter(|key| one.headings().contains(&&***key));
            let is_synonym =
                |key: &String| key.starts_with("feedback") || key.starts_with("remark");
            let is_misspelt = || {
                one == Column::Comment
                    && (closest(name, keys.iter().map(|key| &**key)).is_some()
                        || keys.iter().any(is_synonym))
            };
            match found.count() {
                0 if Column::REQUIRED.contains(&one) || is_misspelt() => {
                    return Err(wrong_header(path, &format!("it has no column `{name}`")));
                }
                0 | 1 => {}
                _ => return Err(wrong_header(path, &format!("it has two columns `{name}`"))),
            }
        }
        Ok(())
    }

    /// `None` for a row that has nothing to give, or that repeats the header.
    fn entry(&self, row: Row, scheme: &Scheme) -> Result<Option<Entry>> {
        let [student, item, mark, comment, file, line, version] =
            Column::ALL.map(|column| self.cell(&row, column));
        let is_heading = |cell, one: Column| one.headings().contains(&&*alphanumeric_key(cell));
        if [item, mark, comment] == ["", "", ""]
            || is_heading(student, Column::Student) && is_heading(mark, Column::Mark)
        {
            return Ok(None);
        }
        let student = scheme.student(student)?.to_owned();
        let item = scheme.item(if [item, mark] == ["", ""] {
            TOTAL
        } else {
            item
        })?;
        self.require_whole_cells(&row, scheme)?;
        let says = HandMark {
            item: item.id.clone(),
            mark: item.mark(mark)?,
            comment: unescaped(comment),
            file: (!file.is_empty()).then(|| unescaped(file)),
            line: (!line.is_empty()).then(|| line_number(line)).transpose()?,
            version: version.to_lowercase(),
        };
        Ok(Some(Entry { row, student, says }))
    }

    /// Finds the two slips in a typed file that leave it good CSV: a decimal comma between commas,
    /// and a stray quote, which would show a student the rows of others as a comment.
    fn require_whole_cells(&self, row: &Row, scheme: &Scheme) -> Result<()> {
        let Some(separator) = self.shape.separator else {
            return Ok(());
        };
        let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|b| b.is_ascii_digit());
        let mark = self.cell(row, Column::Mark);
        let next = self.columns[Column::Mark as usize].map(|at| at + 1);
        let comment = self.cell(row, Column::Comment);
        if separator == b','
            && next == self.columns[Column::Comment as usize]
            && is_digits(mark.trim_start_matches(['+', '-']))
            && is_digits(comment)
        {
            return Err(Error::usage(format!(
                "this could be the mark {mark}.{comment}, or the mark {mark} with the comment {comment}"
            ))
            .help(format!("write {mark}.{comment}, or add a word to the comment")));
        }
        let is_a_row = |line: &str| {
            let cells: Vec<_> = line.split(char::from(separator)).collect();
            let cell = |one: Column| Some(cells.get(self.columns[one as usize]?)?.trim());
            cell(Column::Student).is_some_and(|id| scheme.find_student(id).is_some())
                && cell(Column::Item).is_some_and(|id| scheme.find_item(id).is_some())
        };
        let mut later_lines = row.cells.iter().flat_map(|cell| cell.lines().skip(1));
        if later_lines.any(is_a_row) {
            return Err(Error::usage("a quote takes in the rows below it").help("close its quotes"));
        }
        Ok(())
    }
}

/// How many wrong rows are looked for after the first.
const MOST_REPORTED: usize = 20;

/// Where a row starts. The two numbers differ below a comment of several lines.
#[derive(Clone, Copy)]
struct Place {
    line: u64,
    row: u64,
}

fn first_error(path: &Path, wrong: &[(Place, Error)]) -> Option<Error> {
    let ((place, error), others) = wrong.split_first()?;
    let mut message = format!("{}, line {}", path.display(), place.line);
    if place.row != place.line {
        message += &format!(" (row {} in a spreadsheet)", place.row);
    }
    message += &format!(": {error}");
    if !others.is_empty() {
        let lines = others
            .iter()
            .map(|(place, _)| format!("line {}", place.line));
        let lines: Vec<_> = lines.collect();
        let shown = match others.len() {
            MOST_REPORTED => format!("{}, and maybe more", lines.join(", ")),
            _ => lines.join(", "),
        };
        message += &format!("; also wrong: {shown}");
    }
    let help = error.diagnostic().and_then(|known| known.help.as_ref());
    Some(help.into_iter().fold(Error::usage(message), Error::help))
}

/// The error, if an earlier row gave the same student another mark for the same item.
fn contradiction(
    Entry { student, says, .. }: &Entry,
    place: Place,
    marked: &mut HashMap<(String, String), (Mark, Place)>,
    scheme: &Scheme,
) -> Option<Error> {
    let mark = says.mark?;
    let key = (student.clone(), says.item.clone());
    let (first, at) = *marked.entry(key).or_insert((mark, place));
    (first != mark && !scheme.find_item(&says.item)?.adds_up).then(|| {
        Error::usage(format!(
            "{student} has the mark {mark} for `{}` here, and {first} on line {}",
            says.item, at.line
        ))
        .help("leave one of the two marks")
    })
}

fn line_number(written: &str) -> Result<u32> {
    let (whole, decimals) = written.split_once(['.', ',']).unwrap_or((written, ""));
    let number = whole.parse().ok();
    number
        .filter(|number| *number > 0 && decimals.bytes().all(|digit| digit == b'0'))
        .ok_or_else(|| {
            Error::usage(format!("`{written}` is not the number of a line"))
                .help("give one number, from 1, or leave the cell empty")
        })
}

fn wrong_header(path: &Path, reason: &str) -> Error {
    Error::unreadable(path, reason).help("its first row should be student,item,mark,comment")
}
