//! Annotations and the step summary of GitHub Actions.

use std::fmt::{self, Write as _};
use std::fs::OpenOptions;
use std::io::{self, Write as _};
use std::path::{Path, PathBuf};

use judge_base::text::printable;
use judge_tools::check::Severity;

use super::{Case, Escape, Remark, defuse};

/// GitHub keeps no more of a level in one step.
const ANNOTATIONS_PER_LEVEL: usize = 10;
const MESSAGE_CHARACTERS: usize = 4000;
/// GitHub drops a summary of over 1 MiB whole. This leaves room for our last lines.
const SUMMARY_BYTES: u64 = 1_000_000;

pub struct GitHub {
    workspace: Option<PathBuf>,
    summary: Option<PathBuf>,
}

pub struct Annotation<'a> {
    case: &'a Case,
    remark: &'a Remark,
    /// From the root of the repository.
    file: Option<String>,
}

impl GitHub {
    pub fn detect() -> Option<Self> {
        let path = |name| {
            std::env::var_os(name)
                .filter(|value| !value.is_empty())
                .map(PathBuf::from)
        };
        (std::env::var_os("GITHUB_ACTIONS")? == "true").then(|| Self {
            workspace: path("GITHUB_WORKSPACE").and_then(|folder| folder.canonicalize().ok()),
            summary: path("GITHUB_STEP_SUMMARY"),
        })
    }

    pub fn annotations<'a>(&self, cases: &'a [Case]) -> Vec<Annotation<'a>> {
        let (errors, warnings): (Vec<_>, Vec<_>) =
            remarks(cases).partition(|(_, remark)| remark.severity > Severity::Warning);
        let kept = [errors, warnings]
            .into_iter()
            .flat_map(|level| level.into_iter().take(ANNOTATIONS_PER_LEVEL));
        kept.map(|(case, remark)| Annotation {
            case,
            remark,
            file: remark
                .file
                .as_ref()
                .map(|file| self.in_repository(Path::new(file))),
        })
        .collect()
    }

    /// A step may run in a subfolder.
    fn in_repository(&self, file: &Path) -> String {
        let real = file.canonicalize().ok();
        let within = real
            .as_ref()
            .zip(self.workspace.as_ref())
            .and_then(|(real, root)| real.strip_prefix(root).ok());
        within
            .or(file.strip_prefix(".").ok())
            .unwrap_or(file)
            .display()
            .to_string()
    }

    /// Appends, as other commands of the step may have written before.
    pub fn summarise(&self, title: &str, cases: &[Case]) -> io::Result<()> {
        let Some(path) = &self.summary else {
            return Ok(());
        };
        let mut file = OpenOptions::new().append(true).create(true).open(path)?;
        let room = SUMMARY_BYTES.saturating_sub(file.metadata()?.len());
        file.write_all(summary(title, cases, room as usize).as_bytes())
    }
}

fn remarks(cases: &[Case]) -> impl Iterator<Item = (&Case, &Remark)> {
    cases
        .iter()
        .flat_map(|case| case.remarks.iter().map(move |remark| (case, remark)))
}

impl fmt::Display for Annotation<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { case, remark, file } = self;
        let level = if remark.severity == Severity::Warning {
            "warning"
        } else {
            "error"
        };
        write!(f, "::{level} ")?;
        if let Some(file) = file {
            write!(f, "file={},", property(file))?;
            if let Some(line) = remark.line {
                write!(f, "line={line},")?;
            }
        }
        let message: String = remark.text().chars().take(MESSAGE_CHARACTERS).collect();
        write!(
            f,
            "title={}::{}",
            property(&format!("{} ({})", case.name, case.problem)),
            data(&message)
        )
    }
}

fn data(text: &str) -> String {
    defuse(&printable(text), Escape::Text)
        .replace('%', "%25")
        .replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}

/// A row for each problem, then each remark, as far as `room` bytes go.
fn summary(title: &str, cases: &[Case], room: usize) -> String {
    let mut rows = Vec::<(&str, [usize; 3])>::new();
    for case in cases {
        let index = rows
            .iter()
            .position(|(problem, _)| *problem == case.problem)
            .unwrap_or_else(|| {
                rows.push((&case.problem, [0; 3]));
                rows.len() - 1
            });
        let [passed, failed, warnings] = &mut rows[index].1;
        *if case.worst() > Some(Severity::Warning) {
            failed
        } else {
            passed
        } += 1;
        *warnings += case
            .remarks
            .iter()
            .filter(|remark| remark.severity == Severity::Warning)
            .count();
    }
    let mut parts = vec![format!(
        "\n## {title}\n\n| problem | passed | failed | warnings |\n|---|--:|--:|--:|\n"
    )];
    parts.extend(rows.iter().map(|(problem, [passed, failed, warnings])| {
        format!(
            "| {} | {passed} | {failed} | {warnings} |\n",
            literal(problem)
        )
    }));
    parts.extend(remarks(cases).map(|(case, remark)| {
        let mut part = format!(
            "\n**{}** in {}: {}\n\n",
            remark.severity,
            literal(&case.problem),
            literal(&case.name)
        );
        // Unlike a fence, nothing inside an indented block can end it.
        for line in remark.text().lines() {
            let _ = writeln!(part, "    {line}");
        }
        part
    }));
    let mut summary = String::new();
    for (index, part) in parts.iter().enumerate() {
        if summary.len() + part.len() > room {
            if index > 0 {
                summary += &format!("\nNo room for {} more.\n", parts.len() - index);
            }
            break;
        }
        summary += part;
    }
    summary
}

/// Text that Markdown shows as it is.
fn literal(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        match character {
            '<' => escaped += "&lt;",
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '&' | '~' | '$' | ':' | '@' | '#' => {
                escaped.extend(['\\', character])
            }
            _ => escaped.push(character),
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_summary_keeps_to_its_room_and_says_what_it_left_out() {
        let failed = |number: usize| Case {
            remarks: vec![Remark::new(Severity::Error, "WA", &"x".repeat(1000))],
            ..Case::new("sum", &format!("{number}.c"))
        };
        let summary = summary(
            "judge run",
            &(0..100).map(failed).collect::<Vec<_>>(),
            10_000,
        );
        assert!(summary.len() < 10_100, "{}", summary.len());
        assert!(summary.contains("| sum | 0 | 100 | 0 |"), "{summary}");
        assert!(summary.ends_with("No room for 91 more.\n"), "{summary}");
    }
}
