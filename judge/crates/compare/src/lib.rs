//! Compares a program's output with the answer, as streams of bytes in constant memory.
//!
//! Equal stretches are skipped in bulk. The rules are consulted only where the two differ.
//! [`compare`] finds the first [`Difference`] under a [`Comparison`], and [`describe`] words it.
//! The lenient comparisons work in memory, as does [`Dialogue`], which takes the prompts out of an output.
//!
//! ```
//! use judge_compare::{Comparison, compare, describe};
//!
//! let (answer, output) = ("1 2\n".as_bytes(), "1\n3\n".as_bytes());
//! let difference = compare(answer, output, Comparison::Tokens)?.expect("2 is not 3");
//! let (sentence, _) = describe(answer, output, difference, Comparison::Tokens)?;
//! assert_eq!(sentence, "line 2, column 1: expected `2`, got `3`");
//! # Ok::<(), std::io::Error>(())
//! ```
//!
//! This crate is internal to `judge`. Its API may change in any release.
#![warn(missing_docs, unreachable_pub)]

mod kattis;
mod leniency;
mod lenient;
mod literal;
mod mismatch;
mod number;
mod pattern;
mod prompts;
mod text;
mod trimmed;

use std::io::{self, BufRead};

pub use kattis::KattisFlags;
pub use leniency::{Leniency, LenientKey, Loosening};
pub use lenient::compare_in_any_case;
pub use literal::{Equality, Literal, LiteralError, Spelling, ValueDifference};
pub use mismatch::{Excerpt, Mismatch, NearMiss, Pane, PaneLine, Piece, describe};
pub use number::has_number;
pub use pattern::{BadPattern, check_pattern};
pub use prompts::{ASK, Dialogue};
use serde::{Deserialize, Serialize};

/// A longer token is no number.
const LONGEST_NUMBER: usize = 1024;
const LONGEST_QUOTED: u64 = 24;

/// The rule by which an output must equal its answer.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Comparison {
    /// Any run of whitespace equals any other.
    Tokens,
    /// Blanks at the ends of lines, and empty lines at the end, do not count.
    Lines,
    /// As in the CPH editor plug-in: blanks around each line, and around the whole, do not count.
    Trimmed,
    /// The same tokens on each line. Empty lines at the end do not count.
    TokensByLine,
    /// Every byte counts.
    Exact,
    /// Tokens, with numbers compared by value.
    Float(Tolerance),
    /// Tokens, by default in any letter case.
    Kattis(KattisFlags),
    /// Only the numbers, in order and by value.
    Numbers(Option<Tolerance>),
    /// Each line of the answer is somewhere in the output, in order.
    Contains,
    /// The answer is a regular expression that matches all of the output.
    Regex,
}

impl Comparison {
    /// Whether it looks for something in the output, and does not go through both sides in step.
    pub fn picks_out(self) -> bool {
        matches!(self, Self::Numbers(_) | Self::Contains | Self::Regex)
    }

    /// Whether it makes no difference how much whitespace there is, and of what kind.
    fn is_by_tokens(self) -> bool {
        match self {
            Self::Lines | Self::Trimmed | Self::TokensByLine | Self::Exact | Self::Regex => false,
            Self::Kattis(flags) => !flags.space_change_sensitive,
            Self::Tokens | Self::Float(_) | Self::Numbers(_) | Self::Contains => true,
        }
    }

    fn forgives_line_ends(self) -> bool {
        matches!(self, Self::Lines | Self::Trimmed | Self::TokensByLine)
    }

    fn accepts(self, answer: &str, output: &str) -> bool {
        matches!(
            compare(answer.as_bytes(), output.as_bytes(), self),
            Ok(None)
        )
    }
}

/// How far a number may be from the answer.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tolerance {
    /// The error allowed. Absolute, or relative to the answer: either is enough.
    pub error: f64,
    /// Two tokens that are both written as integers must be equal.
    pub exact_integers: bool,
}

/// Byte offsets of the first difference that counts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Difference {
    /// The offset in the answer.
    pub in_answer: u64,
    /// The offset in the output.
    pub in_output: u64,
}

/// Finds the first difference that counts under `rule`. `None` means that the output is right.
pub fn compare(
    mut answer: impl BufRead,
    mut output: impl BufRead,
    rule: Comparison,
) -> io::Result<Option<Difference>> {
    compare_streams(&mut answer, &mut output, rule)
}

/// Not generic, so that it is compiled here, with this crate's full optimisation.
fn compare_streams(
    answer: &mut dyn BufRead,
    output: &mut dyn BufRead,
    rule: Comparison,
) -> io::Result<Option<Difference>> {
    if rule == Comparison::Trimmed {
        return trimmed::difference(answer, output);
    }
    if rule.picks_out() {
        let answer = text::text_of(&text::read_bytes(answer)?);
        let output = text::text_of(&text::read_bytes(output)?);
        return match rule {
            Comparison::Numbers(tolerance) => Ok(lenient::in_numbers(&answer, &output, tolerance)),
            Comparison::Contains => Ok(lenient::in_lines_contained(&answer, &output)),
            _ => pattern::difference(&answer, &output, false),
        };
    }
    let mut pair = Pair {
        answer: Stream {
            bytes: answer,
            offset: 0,
        },
        output: Stream {
            bytes: output,
            offset: 0,
        },
        token: Vec::new(),
        token_length: 0,
    };
    loop {
        pair.skip_equal()?;
        if pair.peek()? == (None, None) {
            return Ok(None);
        }
        let difference = match rule {
            Comparison::Exact => Some(pair.position(0)),
            Comparison::Lines => pair.resolve_line_ends(false)?,
            _ => pair.resolve_tokens(rule)?,
        };
        if difference.is_some() {
            return Ok(difference);
        }
    }
}

fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

fn is_space_character(character: char) -> bool {
    u8::try_from(character).is_ok_and(is_space)
}

struct Stream<R> {
    bytes: R,
    offset: u64,
}

impl<R: BufRead> Stream<R> {
    fn peek(&mut self) -> io::Result<Option<u8>> {
        Ok(self.bytes.fill_buf()?.first().copied())
    }

    fn advance(&mut self, length: usize) {
        self.bytes.consume(length);
        self.offset += length as u64;
    }

    fn skip_while(&mut self, skipped: impl Fn(u8) -> bool) -> io::Result<()> {
        while self.peek()?.is_some_and(&skipped) {
            self.advance(1);
        }
        Ok(())
    }

    /// The token that begins with `start`, or nothing if it is too long for a number.
    fn finish_number(&mut self, start: &[u8]) -> io::Result<String> {
        let mut token = start.to_vec();
        while let Some(byte) = self.peek()?.filter(|byte| !is_space(*byte)) {
            if token.len() >= LONGEST_NUMBER {
                return Ok(String::new());
            }
            token.push(byte);
            self.advance(1);
        }
        Ok(String::from_utf8(token).unwrap_or_default())
    }
}

struct Pair<A, O> {
    answer: Stream<A>,
    output: Stream<O>,
    /// What both have read of the current token, as far as it could be a number.
    token: Vec<u8>,
    token_length: u64,
}

impl<A: BufRead, O: BufRead> Pair<A, O> {
    fn peek(&mut self) -> io::Result<(Option<u8>, Option<u8>)> {
        Ok((self.answer.peek()?, self.output.peek()?))
    }

    fn position(&self, back: u64) -> Difference {
        Difference {
            in_answer: self.answer.offset - back,
            in_output: self.output.offset - back,
        }
    }

    fn skip_equal(&mut self) -> io::Result<()> {
        loop {
            let answer = self.answer.bytes.fill_buf()?;
            let equal = &answer[..common_length(answer, self.output.bytes.fill_buf()?)];
            let length = equal.len();
            if length == 0 {
                return Ok(());
            }
            let tail = match equal.iter().rposition(|byte| is_space(*byte)) {
                Some(space) => {
                    self.token.clear();
                    self.token_length = 0;
                    &equal[space + 1..]
                }
                None => equal,
            };
            let room = LONGEST_NUMBER - self.token.len();
            self.token.extend(&tail[..tail.len().min(room)]);
            self.token_length += tail.len() as u64;
            self.answer.advance(length);
            self.output.advance(length);
        }
    }

    /// Skips blanks. Both lines must then end, or with `may_go_on` both may have more.
    fn resolve_line_ends(&mut self, may_go_on: bool) -> io::Result<Option<Difference>> {
        let difference = self.position(0);
        let is_blank = |byte| is_space(byte) && byte != b'\n';
        self.answer.skip_while(is_blank)?;
        self.output.skip_while(is_blank)?;
        Ok(match self.peek()? {
            (Some(b'\n'), Some(b'\n')) => None,
            (None | Some(b'\n'), None | Some(b'\n')) => {
                self.skip_spaces()?;
                (self.peek()? != (None, None)).then(|| self.position(0))
            }
            (Some(a), Some(b)) if may_go_on && a != b'\n' && b != b'\n' => None,
            _ => Some(difference),
        })
    }

    fn skip_spaces(&mut self) -> io::Result<()> {
        self.answer.skip_while(is_space)?;
        self.output.skip_while(is_space)
    }

    fn resolve_tokens(&mut self, rule: Comparison) -> io::Result<Option<Difference>> {
        let (ignores_case, heeds_spaces) = match rule {
            Comparison::Kattis(flags) => (!flags.case_sensitive, flags.space_change_sensitive),
            _ => (false, false),
        };
        let (a, b) = self.peek()?;
        let ends = [a, b].map(|byte| byte.is_none_or(is_space));
        if ends == [true; 2] || (self.token_length == 0 && ends != [false; 2]) {
            if heeds_spaces {
                return Ok(Some(self.position(0)));
            }
            self.token.clear();
            self.token_length = 0;
            if rule == Comparison::TokensByLine {
                return self.resolve_line_ends(true);
            }
            return self.skip_spaces().and_then(|()| match self.peek()? {
                (Some(_), None) | (None, Some(_)) => Ok(Some(self.position(0))),
                _ => Ok(None),
            });
        }
        if ignores_case
            && let Some((a, b)) = a.zip(b)
            && a.eq_ignore_ascii_case(&b)
        {
            if self.token.len() < LONGEST_NUMBER {
                self.token.push(a);
            }
            self.token_length += 1;
            self.answer.advance(1);
            self.output.advance(1);
            return Ok(None);
        }
        // A long token, such as a row of a grid, is pointed at where it differs.
        let is_long = self.token_length > LONGEST_QUOTED && ends == [false; 2];
        let difference = self.position(if is_long {
            0
        } else {
            self.token_length.min(LONGEST_QUOTED)
        });
        if matches!(rule, Comparison::Tokens | Comparison::TokensByLine)
            || self.token_length >= LONGEST_NUMBER as u64
        {
            return Ok(Some(difference));
        }
        let answer = self.answer.finish_number(&self.token)?;
        let output = self.output.finish_number(&self.token)?;
        self.token.clear();
        self.token_length = 0;
        let is_close = match rule {
            Comparison::Float(tolerance) => tolerance.accepts(&answer, &output),
            Comparison::Kattis(flags) => flags.accepts(&answer, &output),
            _ => false,
        };
        Ok((!is_close).then_some(difference))
    }
}

fn common_length(a: &[u8], b: &[u8]) -> usize {
    const BLOCK: usize = 64;
    let blocks = a
        .as_chunks::<BLOCK>()
        .0
        .iter()
        .zip(b.as_chunks::<BLOCK>().0);
    let start = blocks.take_while(|(a, b)| a == b).count() * BLOCK;
    let rest = a[start..].iter().zip(&b[start..]);
    start + rest.take_while(|(a, b)| a == b).count()
}

/// Infinities and NaN are no numbers: they match only as text.
fn finite(token: &str) -> Option<f64> {
    token.parse::<f64>().ok().filter(|value| value.is_finite())
}

impl Tolerance {
    fn accepts(self, answer: &str, output: &str) -> bool {
        let (Some(expected), Some(actual)) = (finite(answer), finite(output)) else {
            return false;
        };
        let is_integer = |token: &str| !token.contains(['.', 'e', 'E']);
        if self.exact_integers && is_integer(answer) && is_integer(output) {
            return answer
                .parse::<i128>()
                .is_ok_and(|exact| output.parse() == Ok(exact));
        }
        // The slack admits a difference of exactly the tolerance, which binary fractions overshoot.
        let slack = 2.0 * f64::EPSILON * expected.abs().max(actual.abs());
        let allowed = self.error * expected.abs().max(1.0);
        (expected - actual).abs() <= allowed + slack.min(allowed)
    }
}

#[cfg(test)]
mod tests {
    use std::io::BufReader;

    use proptest::prelude::*;

    use super::*;

    const FLOAT: Tolerance = Tolerance {
        error: 1e-6,
        exact_integers: false,
    };

    fn accepts(answer: &str, output: &str, rule: Comparison) -> bool {
        // Buffers of odd sizes put a boundary inside every token.
        let answer = BufReader::with_capacity(3, answer.as_bytes());
        let output = BufReader::with_capacity(2, output.as_bytes());
        compare(answer, output, rule).unwrap().is_none()
    }

    #[test]
    fn each_rule_forgives_its_own_whitespace() {
        let outputs = [
            "1 2\n",
            "1 2 \n",
            "1 2",
            "1 2\r\n\n",
            "1\n2\n",
            "12\n",
            "\u{feff}1 2\n",
        ];
        let passed = |rule| outputs.map(|output| u8::from(accepts("1 2\n", output, rule)));
        assert_eq!(passed(Comparison::Tokens), [1, 1, 1, 1, 1, 0, 0]);
        assert_eq!(passed(Comparison::Lines), [1, 1, 1, 1, 0, 0, 0]);
        assert_eq!(passed(Comparison::Exact), [1, 0, 0, 0, 0, 0, 0]);
    }

    #[test]
    fn only_finite_numbers_have_a_tolerance() {
        let float = Comparison::Float(FLOAT);
        let wrong = [
            ("inf", "0"),
            ("inf", "-inf"),
            ("1.0", "nan"),
            ("1.0", "1e999"),
            ("1.0", "1.0x"),
        ];
        for (answer, output) in
            wrong
                .into_iter()
                .chain([("1.0", "1.00001"), ("1.0", ""), ("", "0")])
        {
            assert!(!accepts(answer, output, float), "{answer} {output}");
        }
        let right = [
            ("inf", "inf"),
            ("0.0", "-0.0"),
            ("0.5", "0.500001"),
            ("1e9 x", "1000000001\nx"),
        ];
        for (answer, output) in right {
            assert!(accepts(answer, output, float), "{answer} {output}");
        }
    }

    #[test]
    fn integers_can_be_kept_exact() {
        let exact = Comparison::Float(Tolerance {
            exact_integers: true,
            ..FLOAT
        });
        assert!(!accepts("1000000000 0.5", "1000000001 0.5", exact));
        assert!(accepts("2", "2.0000001", exact));
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 20_000, ..judge_base::seeded_cases!() })]

        #[test]
        fn streaming_agrees_with_the_plain_rules(a in "[01. \n\r]{0,6}", b in "[01. \n\r]{0,6}") {
            let tokens = |text: &'_ str| text.split_whitespace().map(str::to_owned).collect::<Vec<_>>();
            let lines = |text: &'_ str| {
                text.trim_end().split('\n').map(|line| line.trim_end().to_owned()).collect::<Vec<_>>()
            };
            let (x, y) = (tokens(&a), tokens(&b));
            let close = x.len() == y.len() && x.iter().zip(&y).all(|(x, y)| x == y || FLOAT.accepts(x, y));
            prop_assert_eq!(accepts(&a, &b, Comparison::Exact), a == b);
            prop_assert_eq!(accepts(&a, &b, Comparison::Tokens), x == y);
            let (upper, lower) = (a.replace('0', "X"), b.replace('0', "x"));
            let kattis = |flags: &[String]| Comparison::of_kattis_flags(flags).unwrap();
            prop_assert_eq!(accepts(&upper, &lower, kattis(&[])), x == y);
            prop_assert_eq!(accepts(&upper, &lower, kattis(&["space_change_sensitive".into()])), a == b);
            prop_assert_eq!(accepts(&a, &b, Comparison::Lines), lines(&a) == lines(&b));
            let by_line = |text: &'_ str| Vec::from_iter(lines(text).iter().map(|line| tokens(line)));
            prop_assert_eq!(accepts(&a, &b, Comparison::TokensByLine), by_line(&a) == by_line(&b));
            prop_assert_eq!(accepts(&a, &b, Comparison::Float(FLOAT)), close);
        }
    }
}
