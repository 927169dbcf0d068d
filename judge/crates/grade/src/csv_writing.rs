//! How the CSV files that we generate spell their cells and end their rows.

use std::io::{self, Write};

use judge_base::text::printable;
use judge_base::units::rounded;

/// Without it, Excel reads the file in the machine's legacy encoding.
pub(crate) const BOM: &str = "\u{feff}";

type Row = Vec<String>;

pub(crate) fn write(rows: impl Iterator<Item = Row>, to: &mut dyn Write) -> io::Result<()> {
    let mut builder = csv::WriterBuilder::new();
    let mut writer = builder.terminator(csv::Terminator::CRLF).from_writer(to);
    for row in rows {
        writer.write_record(row)?;
    }
    writer.flush()
}

pub(crate) fn number(value: Option<f64>) -> String {
    value
        .map(|value| rounded(value, 2).to_string())
        .unwrap_or_default()
}

pub(crate) fn text(text: &str) -> String {
    defused(printable(text).replace(['\n', '\t'], " "))
}

/// A spreadsheet would run what starts like a formula. Where `;` separates cells, one starts after it.
pub(crate) fn defused(cell: String) -> String {
    let parts = cell.split(';').map(|part| {
        let is_formula = part.trim_start().starts_with(['=', '+', '-', '@']) && part != "-";
        if is_formula {
            format!("'{part}")
        } else {
            part.to_owned()
        }
    });
    parts.collect::<Vec<_>>().join(";")
}
