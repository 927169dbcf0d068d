//! What a roster says besides names, when it is Canvas's export of the gradebook.

use std::collections::HashMap;
use std::path::Path;
use std::sync::LazyLock;

use judge_base::{Error, Result};
use regex_lite::Regex;

use super::{POINTS_POSSIBLE, as_typed};
use crate::gradebook::{CanvasColumn, Held};
use crate::names::{listed, pattern};
use crate::table::{Table, at_line, column};

/// Canvas's export of the gradebook.
pub(crate) struct Export {
    path: Box<Path>,
    table: Table,
    /// The column of Canvas's own ids.
    id: usize,
}

/// An assignment's heading is its title and its id.
fn title_of(heading: &str) -> Option<&str> {
    static HEADING: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(.*)\s\(\d+\)$"));
    Some(HEADING.captures(heading.trim())?.get(1)?.as_str())
}

impl Export {
    /// `None` for any other table.
    pub(super) fn of(path: &Path, table: Table) -> Option<Self> {
        let id = column(&table.header, &["id"])?;
        let mut titles = table.header.iter().filter_map(|heading| title_of(heading));
        titles.next()?;
        column(&table.header, &["student", "lastname"])?;
        Some(Self {
            path: path.into(),
            table,
            id,
        })
    }

    /// The titles of its assignments.
    pub(crate) fn titles(&self) -> impl Iterator<Item = &str> {
        self.table.header.iter().filter_map(|cell| title_of(cell))
    }

    /// The column with this title or whole heading, and its grades by Canvas's id.
    pub(crate) fn assignment(
        &self,
        title: &str,
    ) -> Result<Option<(CanvasColumn, HashMap<&str, &str>)>> {
        let Table { header, rows } = &self.table;
        let words = |text: &str| text.split_whitespace().collect::<String>().to_lowercase();
        let fits = |at: &usize| {
            title_of(&header[*at])
                .is_some_and(|own| [words(own), words(&header[*at])].contains(&words(title)))
        };
        let at = match (0..header.len()).filter(fits).collect::<Vec<_>>()[..] {
            [] => return Ok(None),
            [at] => at,
            ref several => {
                let headings = listed(several.iter().map(|at| &header[*at]));
                let path = self.path.display();
                return Err(Error::usage(format!(
                    "{path} has several assignments called `{title}`: {headings}"
                ))
                .help("give one of these whole headings as `title`"));
            }
        };
        let points = rows.iter().find(|row| {
            let mut cells = row.cells.iter();
            cells.any(|cell| cell.trim().eq_ignore_ascii_case(POINTS_POSSIBLE))
        });
        let maximum = points.map(|row| (row, Held::of(row.cell(at))));
        let maximum = match maximum {
            None | Some((_, Held::Nothing)) => None,
            Some((_, Held::Points(points))) => Some(points),
            Some((row, _)) => {
                let cell = row.cell(at);
                let message =
                    format!("the points possible `{cell}` are not a number such as 10.00");
                return Err(at_line(&self.path, row, message).help("export the gradebook again"));
            }
        };
        let column = CanvasColumn {
            heading: header[at].trim().to_owned(),
            maximum,
        };
        let grades = rows
            .iter()
            .map(|row| (as_typed(row.cell(self.id)), row.cell(at)));
        Ok(Some((column, grades.collect())))
    }
}
