//! Moodle's offline grading worksheet, whose headings are in the teacher's language.

use std::path::Path;

use judge_base::text::Encoding;
use judge_base::{Error, Result};

use super::gradebook::Worksheet;
use super::person::Person;
use super::table::{Row, Table, at_line, column};

impl Worksheet {
    pub(crate) fn read(path: &Path, encoding: Option<Encoding>) -> Result<Self> {
        let wrong = |reason: &str| {
            Error::unreadable(path, reason)
                .help("give the file from \"Download grading worksheet\" in Moodle, unchanged")
        };
        let score = |rows: &[Row]| identifier_column(rows).map_or(0, |_| rows[0].cells.len());
        let table = Table::read(path, encoding, score)?;
        let Table { header, rows } = table.ok_or_else(|| wrong("no column lists participants"))?;
        let identifier = column(&header, &["identifier"]).unwrap_or(0);
        // In any language, the maximum is the same in each row, and follows the grade.
        let is_constant = |at: &usize| {
            let first = rows.first().map(|row| row.cell(*at));
            first.and_then(number).is_some() && rows.iter().all(|row| Some(row.cell(*at)) == first)
        };
        let maximum =
            column(&header, &["maximumgrade"]).or_else(|| (2..header.len()).rfind(is_constant));
        let grade = column(&header, &["grade"]).or(maximum.and_then(|at| at.checked_sub(1)));
        let grade = grade.ok_or_else(|| wrong("it has no column of grades"))?;
        for row in &rows {
            if participant(row.cell(identifier)).is_none() {
                return Err(at_line(
                    path,
                    row,
                    "the identifier is not like `Participant 12`",
                ));
            }
            if let Some(text) = maximum
                .map(|at| row.cell(at))
                .filter(|text| number(text).is_none())
            {
                return Err(at_line(
                    path,
                    row,
                    format!("the maximum grade `{text}` is not a number such as 100.00"),
                ));
            }
        }
        let width = header.len();
        let padded = rows.into_iter().map(|mut row| {
            row.cells.resize(width, String::new());
            row.cells
        });
        let rows = std::iter::once(header).chain(padded).collect();
        Ok(Self {
            rows,
            identifier,
            grade,
            maximum: maximum.filter(|at| *at != grade),
        })
    }

    /// Everyone whom it lists, with or without work.
    pub(crate) fn people(&self) -> impl Iterator<Item = Person> {
        let heading = self
            .rows
            .first()
            .and_then(|header| column(header, &["fullname"]));
        let name = heading.or(Some(self.identifier + 1).filter(|at| at + 1 < self.grade));
        self.rows.iter().skip(1).filter_map(move |row| {
            let id = self.participant(row)?;
            let cell = |at: usize| Some(row.get(at)?.trim().to_owned());
            Some(Person {
                key: id.into(),
                name: name.and_then(cell).unwrap_or_default(),
                email: (0..self.grade)
                    .filter_map(cell)
                    .find(|cell| cell.contains('@') && !cell.contains(' ')),
                lms_id: Some(id.into()),
                is_login: false,
            })
        })
    }

    pub(crate) fn participant<'a>(&self, row: &'a [String]) -> Option<&'a str> {
        participant(row.get(self.identifier)?.trim())
    }

    /// The row's maximum grade, and whether it has a decimal comma.
    pub(crate) fn maximum_of(&self, row: &[String]) -> Option<(f64, bool)> {
        let text = row.get(self.maximum?)?;
        Some((number(text)?, text.contains(',')))
    }
}

/// Of the table that starts with these rows.
fn identifier_column(rows: &[Row]) -> Option<usize> {
    let [header, first, ..] = rows else {
        return None;
    };
    let is_first = participant(header.cell(0)).is_none() && participant(first.cell(0)).is_some();
    column(&header.cells, &["identifier"]).or(is_first.then_some(0))
}

fn participant(identifier: &str) -> Option<&str> {
    let word = identifier.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let is_word = word.chars().any(char::is_alphabetic) && !word.contains([',', ';', '\t']);
    Some(&identifier[word.len()..]).filter(|id| is_word && !id.is_empty())
}

/// Three digits after the mark could be thousands, so they are refused.
fn number(text: &str) -> Option<f64> {
    let text = text.trim().replace(',', ".");
    let is_clear = text
        .split_once('.')
        .is_none_or(|(_, decimals)| decimals.len() != 3);
    text.parse()
        .ok()
        .filter(|value: &f64| is_clear && value.is_finite() && *value > 0.0)
}
