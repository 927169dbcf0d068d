//! What can be wrong with a description, and with an input that it reads.

use std::ops::Range;

/// A mistake in a description or in a condition added to one.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct DescriptionError {
    /// Byte offsets into the text that was parsed.
    pub span: Range<usize>,
    /// What is wrong.
    pub message: String,
    /// The cure, if one is known.
    pub help: Option<String>,
}

impl DescriptionError {
    pub(super) fn new(span: &Range<usize>, message: impl Into<String>) -> Self {
        Self {
            span: span.clone(),
            message: message.into(),
            help: None,
        }
    }

    pub(super) fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// Offers the nearest of `known` for a misspelt `word`, or else all of them.
    pub(super) fn suggest(self, word: &str, known: &[&str]) -> Self {
        let nearest = known
            .iter()
            .map(|name| {
                (
                    strsim::damerau_levenshtein(&word.to_lowercase(), &name.to_lowercase()),
                    name,
                )
            })
            .filter(|(distance, _)| *distance <= word.len().div_ceil(3) && *distance < word.len())
            .min();
        match nearest {
            Some((_, name)) => self.help(format!("did you mean `{name}`?")),
            None if known.is_empty() => self,
            None => self.help(format!("known here: {}", known.join(", "))),
        }
    }
}

/// The first place where an input breaks its description. Lines and columns count from 1.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("line {line}, column {column}: {message}")]
pub struct Violation {
    /// The line of the input.
    pub line: usize,
    /// The column, in bytes.
    pub column: usize,
    /// What was expected there.
    pub message: String,
}

impl Violation {
    pub(super) fn at(bytes: &[u8], offset: usize, message: String) -> Self {
        let before = &bytes[..offset.min(bytes.len())];
        let line_start = memchr::memrchr(b'\n', before).map_or(0, |newline| newline + 1);
        Self {
            line: memchr::memchr_iter(b'\n', before).count() + 1,
            column: before.len() - line_start + 1,
            message,
        }
    }
}
