//! `removed-marks.csv`, which saves the rows that `marks.csv` has lost.

use std::path::Path;

use judge_base::Result;

use super::cell::escaped;
use super::file::NEW_FILE;
use crate::draft::append;
use crate::gradebook::HandMark;
use crate::kept::Kept;

/// Collects the rows that have left `marks.csv` by another hand than ours.
const REMOVED_MARKS: &str = "removed-marks.csv";

/// Saves rows in the columns of `marks.csv`, so that they can be pasted back. A spreadsheet that
/// was open during `judge review` drops the newer rows when it saves.
pub(crate) fn keep_rows(folder: &Path, rows: &[(String, HandMark)]) -> Result<Option<Kept>> {
    if rows.is_empty() {
        return Ok(None);
    }
    let copy = folder.join(REMOVED_MARKS);
    let start = match copy.exists() {
        true => "",
        false => NEW_FILE,
    };
    let mut writer = csv::WriterBuilder::new()
        .terminator(csv::Terminator::CRLF)
        .from_writer(Vec::from(start));
    for (student, row) in rows {
        let cells = (
            escaped(student),
            &row.item,
            row.mark.map(|mark| mark.to_string()),
            escaped(&row.comment),
            row.file.as_deref().map(escaped),
            row.line,
            &row.version,
        );
        writer.serialize(cells).expect("memory takes any row");
    }
    append(&copy, &writer.into_inner().expect("memory takes any row"))?;
    let number = rows.len();
    Ok(Some(Kept::Rows { number, copy }))
}
