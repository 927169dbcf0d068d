//! The CSV files: ours, and those that Canvas and Moodle import.

use std::collections::HashMap;
use std::io::{self, Write};

use judge_base::Verdict;
use judge_base::text::printable;
use judge_base::units::rounded;
use judge_engine::Status;

use crate::gradebook::{Gradebook, GradedResult, Worksheet};
use crate::names::listed;
use crate::table::column;

/// Without it, Excel reads the file in the machine's legacy encoding.
const BOM: &str = "\u{feff}";

type Row = Vec<String>;

pub(crate) fn grades(book: &Gradebook, to: &mut dyn Write) -> io::Result<()> {
    let mut twins = HashMap::new();
    for set in book.identical_sources() {
        let students: Vec<_> = set.iter().map(|result| &result.student).collect();
        for (index, result) in set.iter().enumerate() {
            // Two slices are counted at once, however many students copied the same.
            let others = students[..index].iter().chain(&students[index + 1..]);
            twins.insert((&result.student, &result.judged.problem), listed(others));
        }
    }
    let problems = book.problems.iter().map(|problem| text(&problem.id));
    let header = ["student", "name"]
        .map(text)
        .into_iter()
        .chain(problems)
        .chain(["total", "notes"].map(text));
    let rows = book.rows().map(|(student, results)| {
        let copies = results.iter().filter_map(|result| {
            let problem = &result.judged.problem;
            Some(format!(
                "{problem}: identical to {}",
                twins.get(&(&student.id, problem))?
            ))
        });
        let notes = student
            .notes
            .iter()
            .cloned()
            .chain(reasons(results))
            .chain(copies);
        let mut row = vec![text(&student.id), text(&student.name)];
        row.extend(results.iter().map(|result| number(result.mark)));
        row.extend([
            number(student.total),
            text(&notes.collect::<Vec<_>>().join("; ")),
        ]);
        row
    });
    to.write_all(BOM.as_bytes())?;
    write(std::iter::once(header.collect()).chain(rows), to)
}

/// Why marks are zero or empty without a verdict of the student's own making.
fn reasons(results: &[GradedResult]) -> Vec<String> {
    let mut reasons: Vec<(String, Vec<&str>)> = Vec::new();
    for GradedResult { judged, .. } in results {
        let label = match (judged.status, judged.verdict) {
            (Status::Missing, _) => "missing",
            (Status::Unreadable, _) => "unreadable",
            (Status::Ambiguous, _) => "ambiguous",
            (Status::Judged, Some(Verdict::Je)) => "JE",
            (Status::Judged, _) => continue,
        };
        let why = judged
            .explanation
            .as_ref()
            .and_then(|known| known.text.lines().next());
        let reason = format!("{label} ({})", why.unwrap_or_default());
        match reasons.iter_mut().find(|(known, _)| *known == reason) {
            Some((_, problems)) => problems.push(&judged.problem),
            None => reasons.push((reason, vec![&judged.problem])),
        }
    }
    reasons
        .iter()
        .map(|(reason, problems)| format!("{}: {reason}", problems.join(", ")))
        .collect()
}

/// A student without a total is left out, as an empty cell would erase their grade in Canvas.
pub(crate) fn canvas(book: &Gradebook, to: &mut dyn Write) -> io::Result<()> {
    let row = |student: &str, id: &str, grade: String| {
        vec![
            text(student),
            text(id),
            String::new(),
            String::new(),
            String::new(),
            grade,
        ]
    };
    let header = [
        "Student",
        "ID",
        "SIS User ID",
        "SIS Login ID",
        "Section",
        &book.title,
    ]
    .map(text);
    let maximum = row("Points Possible", "", number(Some(book.max_total())));
    let students = book
        .students
        .iter()
        .filter(|student| student.total.is_some());
    let rows = students.filter_map(|student| {
        Some(row(
            &student.name,
            student.lms_id.as_ref()?,
            number(student.total),
        ))
    });
    write([header.to_vec(), maximum].into_iter().chain(rows), to)
}

/// Changes only the grades. Moodle skips an empty one.
pub(crate) fn moodle(book: &Gradebook, sheet: &Worksheet, to: &mut dyn Write) -> io::Result<()> {
    let totals = book.students.iter().filter_map(|student| {
        Some((
            student.lms_id.as_deref()?,
            student.unrounded_total.or(student.total),
        ))
    });
    let totals: HashMap<_, _> = totals.collect();
    // The teacher's own words, which Moodle takes back as they are.
    let comments = sheet
        .rows
        .first()
        .and_then(|header| column(header, &["feedbackcomments"]));
    let rows = sheet.rows.iter().enumerate().map(|(index, row)| {
        let total = if index == 0 {
            None
        } else {
            sheet.participant(row).and_then(|id| totals.get(id))
        };
        let cells = row
            .iter()
            .enumerate()
            .map(|(at, cell)| match (total, sheet.maximum_of(row)) {
                (Some(total), None) if at == sheet.grade => number(*total),
                (Some(total), Some((maximum, has_comma))) if at == sheet.grade => {
                    let scale = maximum / book.max_total().max(f64::MIN_POSITIVE);
                    let grade = number(total.map(|total| (total * scale).min(maximum)));
                    if has_comma {
                        grade.replace('.', ",")
                    } else {
                        grade
                    }
                }
                _ if Some(at) == comments => cell.clone(),
                _ => defused(cell.clone()),
            });
        cells.collect()
    });
    to.write_all(BOM.as_bytes())?;
    write(rows, to)
}

fn write(rows: impl Iterator<Item = Row>, to: &mut dyn Write) -> io::Result<()> {
    let mut builder = csv::WriterBuilder::new();
    let mut writer = builder.terminator(csv::Terminator::CRLF).from_writer(to);
    for row in rows {
        writer.write_record(row)?;
    }
    writer.flush()
}

fn number(value: Option<f64>) -> String {
    value
        .map(|value| rounded(value, 2).to_string())
        .unwrap_or_default()
}

fn text(text: &str) -> String {
    defused(printable(text).replace(['\n', '\t'], " "))
}

/// A spreadsheet would run what starts like a formula. Where `;` separates cells, one starts after it.
fn defused(cell: String) -> String {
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
