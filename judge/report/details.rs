//! The labelled blocks under a failure: input, difference, messages and the source line.

use std::time::Duration;

use judge_base::text::{clip, last_lines, printable, visible};
use judge_base::units::Size;
use judge_compare::Mismatch;
use judge_engine::{Explanation, Failure};
use judge_problem::language::Source;
use similar::{ChangeTag, TextDiff};

use super::style::{ACTUAL, EXPECTED, FAINT, heading, paint};

const WIDTH: usize = 100;
const INPUT_LINES: usize = 12;
const STDERR_LINES: usize = 8;
const DIFF_PATIENCE: Duration = Duration::from_millis(100);

/// Lines beside a label in the margin. The bar keeps a program's text from passing for ours.
#[derive(Default)]
pub struct Details(Vec<String>);

impl Details {
    /// A user's text.
    pub fn text(&mut self, label: &str, text: &str) {
        self.styled(label, printable(text).lines());
    }

    pub fn clipped(&mut self, label: &str, text: &str, lines: usize) {
        self.text(label, &clip(text, lines, WIDTH));
    }

    fn styled(&mut self, label: &str, lines: impl IntoIterator<Item = impl AsRef<str>>) {
        for (number, line) in lines.into_iter().enumerate() {
            let label = heading(FAINT, if number == 0 { label } else { "" });
            self.0
                .push(format!("{label} {} {}", paint(FAINT, "│"), line.as_ref()));
        }
    }

    pub fn failure(&mut self, failure: &Failure) {
        self.text("test", &format!("{}: {}", failure.test, failure.reason));
        let is_whole = failure.input.len() as u64 >= failure.input_bytes;
        let marked = format!("{}{}", failure.input, if is_whole { "" } else { "…" });
        let shown = clip(&marked, INPUT_LINES, WIDTH);
        self.text("input", &shown);
        if is_cut(failure) {
            self.styled(
                "",
                [paint(
                    FAINT,
                    format_args!("({} in all)", Size(failure.input_bytes)),
                )],
            );
        }
        match &failure.mismatch {
            Some(mismatch) => self.difference(mismatch),
            None => self.clipped("output", &failure.output, STDERR_LINES),
        }
        self.stderr(&failure.stderr);
    }

    pub fn stderr(&mut self, stderr: &str) {
        let lines = stderr.trim().lines().count();
        if lines <= STDERR_LINES {
            return self.clipped("stderr", stderr.trim_matches('\n'), STDERR_LINES);
        }
        self.clipped("stderr", stderr.trim_start(), STDERR_LINES / 2);
        self.clipped("", last_lines(stderr, STDERR_LINES / 2), STDERR_LINES);
    }

    pub fn difference(&mut self, mismatch: &Mismatch) {
        let diff = TextDiff::configure()
            .timeout(DIFF_PATIENCE)
            .diff_lines(&mismatch.expected, &mismatch.actual);
        let mut previous = ChangeTag::Equal;
        for change in diff.iter_all_changes() {
            let (label, sign, style) = match change.tag() {
                ChangeTag::Equal => ("", ' ', FAINT),
                ChangeTag::Delete => ("expected", '-', EXPECTED),
                ChangeTag::Insert => ("got", '+', ACTUAL),
            };
            let label = if change.tag() == previous { "" } else { label };
            previous = change.tag();
            self.styled(
                label,
                [paint(
                    style,
                    format_args!("{sign} {}", visible(change.value())),
                )],
            );
        }
    }

    pub fn explanation(&mut self, explanation: &Explanation, source: Option<&Source>) {
        self.text("why", &explanation.text);
        let is_meant =
            |path: &std::path::Path| Some(path.display().to_string()) == explanation.file;
        let file = source.and_then(|source| source.files.iter().find(|file| is_meant(&file.path)));
        if let Some((file, number)) = file.zip(explanation.line)
            && let Some(line) = file.text.lines().nth((number as usize).saturating_sub(1))
        {
            self.clipped("", &format!("{number:>4}  {}", line.trim()), 1);
        }
    }

    pub fn into_lines(self) -> Vec<String> {
        self.0
    }
}

/// Whether the input is too large to be shown whole.
pub fn is_cut(failure: &Failure) -> bool {
    (clip(&failure.input, INPUT_LINES, WIDTH).len() as u64) + 1 < failure.input_bytes
}
