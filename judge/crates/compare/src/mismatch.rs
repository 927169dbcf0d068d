//! Describes a difference: its line and column, and a few lines of each side around it.

use std::collections::VecDeque;
use std::io::{self, BufRead, Read};

use judge_base::text::{clip, visible};
use serde::{Deserialize, Serialize};

use super::{Comparison, Difference, is_space};

const LINES_BEFORE: usize = 2;
const LINES_AFTER: usize = 2;
/// How much of a long line is kept on each side of the difference.
const REACH: usize = 40;

/// Where an output first goes wrong, with a few lines of each side to show.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mismatch {
    /// The line of the output, from 1.
    pub line: u64,
    /// The column there, in characters from 1.
    pub column: u64,
    /// The answer's lines around the difference.
    pub expected: String,
    /// The output's lines around it.
    pub actual: String,
}

/// The difference in one sentence, and its surroundings.
pub fn describe(
    answer: impl BufRead,
    output: impl BufRead,
    difference: Difference,
    rule: Comparison,
) -> io::Result<(String, Mismatch)> {
    let answer = Window::read(answer, difference.in_answer)?;
    let output = Window::read(output, difference.in_output)?;
    let by_tokens = match rule {
        Comparison::Lines | Comparison::Exact => false,
        Comparison::Kattis(flags) => !flags.space_change_sensitive,
        Comparison::Tokens | Comparison::Float(_) => true,
    };
    let place = format!("line {}, column {}", output.line, output.column);
    let sentence = match (answer.quote(by_tokens), output.quote(by_tokens)) {
        (Some(expected), Some(actual)) => format!("{place}: expected {expected}, got {actual}"),
        (Some(expected), None) if difference.in_output == 0 => {
            format!("expected {expected}, but nothing was printed")
        }
        (Some(expected), None) => format!("{place}: expected {expected}, but the output ended"),
        (None, actual) => format!(
            "{place}: expected no more, got {}",
            actual.unwrap_or_default()
        ),
    };
    let mismatch = Mismatch {
        line: output.line,
        column: output.column,
        expected: answer.text,
        actual: output.text,
    };
    Ok((sentence, mismatch))
}

struct Window {
    line: u64,
    column: u64,
    /// The lines around the offset, cut where they are long.
    text: String,
    /// The rest of the line from the offset on.
    rest: Vec<u8>,
}

impl Window {
    fn read(mut bytes: impl BufRead, offset: u64) -> io::Result<Self> {
        let (mut line, mut column) = (1, 1);
        // Enough of what precedes the offset to hold the short lines before it.
        let mut recent = VecDeque::new();
        let kept = (LINES_BEFORE + 1) * 2 * REACH;
        let mut before = bytes.by_ref().take(offset);
        while let chunk @ [_, ..] = before.fill_buf()? {
            line += memchr::memchr_iter(b'\n', chunk).count() as u64;
            let line_start = memchr::memrchr(b'\n', chunk);
            let in_line = &chunk[line_start.map_or(0, |at| at + 1)..];
            let characters = in_line.iter().filter(|byte| **byte & 0xc0 != 0x80).count() as u64;
            column = characters + if line_start.is_some() { 1 } else { column };
            recent.extend(&chunk[chunk.len().saturating_sub(kept)..]);
            recent.drain(..recent.len().saturating_sub(kept));
            let length = chunk.len();
            before.consume(length);
        }
        let mut after = Vec::new();
        bytes.take(kept as u64).read_to_end(&mut after)?;

        let recent = Vec::from(recent);
        let mut earlier = recent.rsplit(|byte| *byte == b'\n');
        let start = earlier.next().unwrap_or_default();
        let mut later = after.split_inclusive(|byte| *byte == b'\n');
        let rest = later.next().unwrap_or_default();
        let is_short = |line: &&[u8]| line.len() < 2 * REACH;
        let mut shown = Vec::new();
        if start.len() > REACH {
            shown.extend("…".bytes());
        } else {
            for line in earlier.take(LINES_BEFORE).take_while(is_short) {
                shown.splice(0..0, line.iter().chain(b"\n").copied());
            }
        }
        shown.extend(&start[start.len().saturating_sub(REACH)..]);
        if rest.len() > REACH {
            shown.extend(rest[..REACH].iter().copied().chain("…".bytes()));
        } else {
            shown.extend(rest);
            shown.extend(later.take(LINES_AFTER).take_while(is_short).flatten());
        }
        Ok(Self {
            line,
            column,
            text: String::from_utf8_lossy(&shown).into_owned(),
            rest: rest.to_vec(),
        })
    }

    fn quote(&self, one_token: bool) -> Option<String> {
        let ends = |byte: &u8| one_token && is_space(*byte);
        let part = self
            .rest
            .split(ends)
            .next()
            .filter(|part| !part.is_empty())?;
        Some(format!(
            "`{}`",
            clip(&visible(&String::from_utf8_lossy(part)), 1, REACH)
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::super::compare;
    use super::*;

    fn sentence(answer: &str, output: &str, rule: Comparison) -> String {
        let (answer, output) = (answer.as_bytes(), output.as_bytes());
        let difference = compare(answer, output, rule).unwrap().unwrap();
        describe(answer, output, difference, rule).unwrap().0
    }

    #[test]
    fn the_sentence_gives_the_place_and_both_sides() {
        use Comparison::{Exact, Tokens};
        let cases = [
            (
                "1\n합 15\n",
                "1\n합 14\n",
                Tokens,
                "line 2, column 3: expected `15`, got `14`",
            ),
            ("3\n", "", Tokens, "expected `3`, but nothing was printed"),
            (
                "3 4\n",
                "3",
                Tokens,
                "line 1, column 2: expected `4`, but the output ended",
            ),
            (
                "3\n",
                "3\n4\n",
                Tokens,
                "line 2, column 1: expected no more, got `4`",
            ),
            (
                "3\n",
                "\u{feff}3\n",
                Tokens,
                "line 1, column 1: expected `3`, got `<BOM>3`",
            ),
            (
                "3\n",
                "3 \r\n",
                Exact,
                "line 1, column 2: expected `↵`, got `·\\r↵`",
            ),
        ];
        let row = |last| format!("{}{last}\n", "0".repeat(99));
        assert_eq!(
            sentence(&row(1), &row(2), Tokens),
            "line 1, column 100: expected `1`, got `2`"
        );
        for (answer, output, rule, expected) in cases {
            assert_eq!(sentence(answer, output, rule), expected);
        }
    }
}
