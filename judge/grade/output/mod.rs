//! The files in the output folder.

use std::path::Path;

use super::Gradebook;
use crate::error::Result;
use crate::files::stream_atomically;

const RESULTS: &str = "results.json";

/// Writes every output.
pub fn write(book: &Gradebook, folder: &Path) -> Result<()> {
    stream_atomically(&folder.join(RESULTS), |file| {
        serde_json::to_writer_pretty(&mut *file, book)?;
        writeln!(file)
    })?;
    // The pages belong here: `index.html`, and one at `Student::page` for each student.
    Ok(())
}
