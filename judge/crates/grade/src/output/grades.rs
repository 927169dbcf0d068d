//! `grades.csv`: each student's marks, total and notes.

use std::collections::HashMap;
use std::io::{self, Write};

use judge_base::Verdict;
use judge_engine::Status;

use crate::csv_writing::{self, BOM, number, text};
use crate::gradebook::{ADJUST, Gradebook, GradedResult};
use crate::names::listed;

pub(super) fn write(book: &Gradebook, to: &mut dyn Write) -> io::Result<()> {
    let mut twins = HashMap::new();
    for set in book.identical_sources() {
        let students: Vec<_> = set.iter().map(|result| &result.student).collect();
        for (index, result) in set.iter().enumerate() {
            // Two slices are counted at once, however many students copied the same.
            let others = students[..index].iter().chain(&students[index + 1..]);
            let others = match book.lms.group_of(&result.student) {
                None => listed(others),
                own => listed(others.filter(|other| book.lms.group_of(other) != own)),
            };
            twins.insert((&result.student, &result.judged.problem), others);
        }
    }
    let problems = book.problems.iter().map(|problem| text(&problem.id));
    let manual = book.manual.iter().map(|item| text(&item.id));
    let has_adjust = book.students.iter().any(|student| student.adjust != 0.0);
    let header = ["student", "name"]
        .map(text)
        .into_iter()
        .chain(problems)
        .chain(manual)
        .chain(has_adjust.then(|| text(ADJUST)))
        .chain(["total", "notes"].map(text));
    let rows = book.rows().map(|(student, results)| {
        let copies = results.iter().filter_map(|result| {
            let problem = &result.judged.problem;
            Some(format!(
                "{problem}: identical to {}",
                twins.get(&(&student.id, problem))?
            ))
        });
        let manual = || {
            book.manual
                .iter()
                .map(|item| (&item.id, student.manual.get(&item.id).copied()))
        };
        let unmarked = manual().filter(|(_, mark)| mark.is_none() && !student.excused);
        let unmarked: Vec<_> = unmarked.map(|(id, _)| id.as_str()).collect();
        let notes = student
            .notes
            .iter()
            .cloned()
            .chain(reasons(results))
            .chain(copies)
            .chain((!unmarked.is_empty()).then(|| format!("unmarked: {}", unmarked.join(", "))));
        let mut row = vec![text(&student.id), text(&student.name)];
        row.extend(results.iter().map(|result| number(result.mark)));
        row.extend(manual().map(|(_, mark)| number(mark)));
        row.extend(has_adjust.then(|| number(Some(student.adjust))));
        row.extend([
            if student.excused {
                "EX".into()
            } else {
                number(student.total)
            },
            text(&notes.collect::<Vec<_>>().join("; ")),
        ]);
        row
    });
    to.write_all(BOM.as_bytes())?;
    csv_writing::write(std::iter::once(header.collect()).chain(rows), to)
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
