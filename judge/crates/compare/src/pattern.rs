//! The `regex` comparison, in which the answer is a pattern for the whole output.

use std::io;
use std::ops::Range;

use regex::{Regex, RegexBuilder};

use crate::Difference;
use crate::text::text_of;

/// Why an answer is no pattern.
#[derive(Debug)]
pub struct BadPattern {
    /// What is wrong, such as "unclosed group".
    pub reason: String,
    /// The bytes of the answer at fault.
    pub span: Range<usize>,
}

/// Whether an answer can serve as a pattern.
pub fn check_pattern(answer: &[u8]) -> Result<(), BadPattern> {
    compile(&text_of(answer), false).map(drop)
}

fn compile(answer: &str, ignores_case: bool) -> Result<Regex, BadPattern> {
    let bad = |reason: String, span: Option<&regex_syntax::ast::Span>| BadPattern {
        reason,
        span: span.map_or(0..0, |span| span.start.offset..span.end.offset),
    };
    // Alone first, as our own brackets would shift the places, and could close one of its own.
    regex_syntax::parse(answer).map_err(|error| match &error {
        regex_syntax::Error::Parse(error) => bad(error.kind().to_string(), Some(error.span())),
        regex_syntax::Error::Translate(error) => bad(error.kind().to_string(), Some(error.span())),
        _ => bad(error.to_string(), None),
    })?;
    // `(?x)` and the line break end a comment that the pattern may end with.
    RegexBuilder::new(&format!("\\A(?:{}(?x)\n)\\n?\\z", trimmed(answer)))
        .case_insensitive(ignores_case)
        .multi_line(true)
        .build()
        .map_err(|error| bad(error.to_string(), None))
}

/// Without blanks at the ends of lines, or empty lines at the end.
fn trimmed(text: &str) -> String {
    let lines: Vec<_> = text.trim_end().lines().map(str::trim_end).collect();
    lines.join("\n")
}

pub(crate) fn difference(
    answer: &str,
    output: &str,
    ignores_case: bool,
) -> io::Result<Option<Difference>> {
    let pattern = compile(answer, ignores_case).map_err(|bad| {
        let reason = format!("the answer is no regular expression: {}", bad.reason);
        io::Error::new(io::ErrorKind::InvalidData, reason)
    })?;
    let is_match = pattern.is_match(output) || pattern.is_match(&(trimmed(output) + "\n"));
    Ok((!is_match).then_some(Difference {
        in_answer: 0,
        in_output: 0,
    }))
}
