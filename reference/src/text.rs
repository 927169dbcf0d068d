//! Reading inputs that are known to be valid, and writing answers.

use std::fmt::Display;
use std::str::{FromStr, SplitAsciiWhitespace};

/// The blank-separated words of an input, read in order.
pub struct Words<'a>(SplitAsciiWhitespace<'a>);

impl<'a> Words<'a> {
    pub fn new(input: &'a str) -> Self {
        Self(input.split_ascii_whitespace())
    }

    pub fn word(&mut self) -> &'a str {
        self.0.next().expect("a valid input does not end early")
    }

    pub fn number<T: FromStr>(&mut self) -> T {
        self.word()
            .parse()
            .ok()
            .expect("a valid input has a number here")
    }

    pub fn pairs<T: FromStr>(&mut self, count: usize) -> Vec<(T, T)> {
        (0..count).map(|_| (self.number(), self.number())).collect()
    }

    /// A count, then that many pairs.
    pub fn counted_pairs<T: FromStr>(&mut self) -> Vec<(T, T)> {
        let count = self.number();
        self.pairs(count)
    }
}

pub fn line(value: impl Display) -> String {
    format!("{value}\n")
}

/// The count if there is one, else the problem's word for "no way".
pub fn line_or(count: Option<u32>, no_way: &str) -> String {
    count.map_or_else(|| line(no_way), line)
}

pub fn one_or_zero(possible: bool) -> String {
    line(u8::from(possible))
}

/// A word of untrusted output, cut short and escaped so that a message can show it.
pub fn quote(word: &str) -> String {
    const SHOWN: usize = 24;
    match word.char_indices().nth(SHOWN) {
        Some((end, _)) => format!("{:?}...", &word[..end]),
        None => format!("{word:?}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quoting_escapes_and_cuts_between_characters() {
        assert_eq!(quote("a\x1b"), r#""a\u{1b}""#);
        assert_eq!(
            quote(&"가".repeat(99)),
            format!("\"{}\"...", "가".repeat(24))
        );
    }
}
