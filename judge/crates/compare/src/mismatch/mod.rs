//! Describes a difference: its place, what it is in words, and the lines of each side around it.

mod excerpt;
mod lookalike;
mod marks;
mod near_miss;
mod window;
mod words;

use std::io::{self, BufRead, Read};
use std::ops::Range;

use excerpt::Context;
pub use excerpt::{Excerpt, Pane, PaneLine, Piece};
use judge_base::text::{clip, visible};
pub use near_miss::NearMiss;
use serde::{Deserialize, Serialize};
use window::Window;

use super::{Comparison, Difference};
use crate::lenient::{Finding, finding};
use crate::text::{read_bytes, text_of};

/// The most characters that a sentence quotes of one side.
const LONGEST_QUOTE: usize = 40;
/// A near miss is looked for only in sides of up to this many bytes.
const LONGEST_NEAR_MISS: u64 = 4 << 20;

/// Where an output first goes wrong, with some lines of each side to show.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mismatch {
    /// The line of the output, from 1.
    pub line: u64,
    /// The column there, in characters from 1.
    pub column: u64,
    /// The answer's lines around the difference, or all of a short answer.
    pub expected: String,
    /// The output's lines around it.
    pub actual: String,
    /// What kind of difference it is, where that can be told: "there is an extra space at the end
    /// of line 1". It quotes neither side, so a student may read it of a hidden test.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub in_words: Option<String>,
    /// The common slip that accounts for every difference, if there is one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub near_miss: Option<NearMiss>,
    /// Where `expected` lies in the answer, and what differs in it.
    #[serde(default)]
    pub expected_excerpt: Excerpt,
    /// Where `actual` lies in the output, and what differs in it.
    #[serde(default)]
    pub actual_excerpt: Excerpt,
}

impl Mismatch {
    fn new(
        [answer, output]: [&Window; 2],
        in_words: Option<String>,
        marks: [&[Range<usize>]; 2],
    ) -> Self {
        let context = Context::for_answer(answer);
        let (expected, expected_excerpt) = Excerpt::cut(answer, context, marks[0]);
        let (actual, actual_excerpt) = Excerpt::cut(output, context, marks[1]);
        Self {
            line: output.line,
            column: output.column,
            expected,
            actual,
            in_words,
            near_miss: None,
            expected_excerpt,
            actual_excerpt,
        }
    }

    /// The answer and the output, in that order, as numbered lines with their differences marked.
    pub fn panes(&self) -> [Pane<'_>; 2] {
        [
            self.expected_excerpt.pane(&self.expected),
            self.actual_excerpt.pane(&self.actual),
        ]
    }
}

/// The difference in one sentence, and its surroundings.
pub fn describe(
    mut answer: impl BufRead,
    mut output: impl BufRead,
    difference: Difference,
    rule: Comparison,
) -> io::Result<(String, Mismatch)> {
    let starts = [
        read_bytes((&mut answer).take(LONGEST_NEAR_MISS))?,
        read_bytes((&mut output).take(LONGEST_NEAR_MISS))?,
    ];
    let is_whole = answer.fill_buf()?.is_empty() && output.fill_buf()?.is_empty();
    let (mut answer, mut output) = (starts[0].chain(answer), starts[1].chain(output));
    let (sentence, mut mismatch) = describe_first(&mut answer, &mut output, difference, rule)?;
    if is_whole && let [Ok(answer), Ok(output)] = starts.each_ref().map(|side| str::from_utf8(side))
    {
        mismatch.near_miss = NearMiss::between(answer, output, rule);
    }
    Ok((sentence, mismatch))
}

fn describe_first(
    mut answer: &mut dyn BufRead,
    mut output: &mut dyn BufRead,
    difference: Difference,
    rule: Comparison,
) -> io::Result<(String, Mismatch)> {
    if rule.picks_out() {
        let sides = [read_bytes(answer)?, read_bytes(output)?];
        return describe_picked([&sides[0], &sides[1]], difference, rule);
    }
    let answer = Window::read(&mut answer, difference.in_answer)?;
    let output = Window::read(&mut output, difference.in_output)?;
    let remark = words::remark(&answer, &output, rule);
    let quotes = quote_both(&answer, &output, rule.is_by_tokens());
    let sentence = match &remark {
        Some(remark) if remark.says_all => remark.words.clone(),
        Some(remark) => format!("{}: {quotes}", remark.words),
        None if output.text.is_empty() => quotes,
        None => format!("line {}, column {}: {quotes}", output.line, output.column),
    };
    let (in_words, marks) = remark.map(|remark| (remark.words, remark.marks)).unzip();
    let [in_answer, in_output] = match marks.flatten() {
        Some(ranges) => ranges.map(|range| vec![range]),
        None => marks::differing(&answer, &output, rule),
    };
    let mismatch = Mismatch::new([&answer, &output], in_words, [&in_answer, &in_output]);
    Ok((sentence, mismatch))
}

/// Words a difference under a comparison that picks something out of the output.
fn describe_picked(
    sides: [&[u8]; 2],
    difference: Difference,
    rule: Comparison,
) -> io::Result<(String, Mismatch)> {
    let texts = sides.map(text_of);
    let at = [difference.in_answer, difference.in_output];
    let Finding { words, ranges } = finding([&texts[0], &texts[1]], at.map(|at| at as usize), rule);
    let [expected, actual] = [0, 1].map(|side| &texts[side][ranges[side].clone()]);
    let sentence = match (expected, actual) {
        ("", "") => words.clone(),
        (_, "") => format!("{words}: expected {}", quote(expected)),
        ("", _) => format!("{words}: got {} too", quote(actual)),
        _ => format!(
            "{words}: expected {}, got {}",
            quote(expected),
            quote(actual)
        ),
    };
    let [answer, output] = [0, 1].map(|side| Window::read(&mut texts[side].as_bytes(), at[side]));
    let (answer, output) = (answer?, output?);
    let marks = [(&answer, expected), (&output, actual)]
        .map(|(side, text)| side.at..side.text.floor_char_boundary(side.at + text.len()));
    let mismatch = Mismatch::new(
        [&answer, &output],
        Some(words),
        marks.each_ref().map(std::slice::from_ref),
    );
    Ok((sentence, mismatch))
}

fn quote_both(answer: &Window, output: &Window, one_token: bool) -> String {
    let [expected, actual] = [answer, output].map(|side| {
        let part = if one_token {
            side.rest_of_word()
        } else {
            side.rest_of_line()
        };
        (!part.is_empty()).then(|| quote(part))
    });
    match (expected, actual) {
        (Some(expected), Some(actual)) => format!("expected {expected}, got {actual}"),
        (Some(expected), None) if output.text.is_empty() => {
            format!("expected {expected}, but nothing was printed")
        }
        (Some(expected), None) => format!("expected {expected}, but the output ended"),
        (None, actual) => format!("expected no more, got {}", actual.unwrap_or_default()),
    }
}

fn quote(text: &str) -> String {
    format!("`{}`", clip(&visible(text), 1, LONGEST_QUOTE))
}

#[cfg(test)]
mod tests;
