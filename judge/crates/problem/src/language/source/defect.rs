//! Why a source is a compile error before any compiler has seen it.

use std::fmt;

use judge_base::units::Size;
use serde::{Deserialize, Serialize};

use super::{MAX_BYTES, MAX_FILES};

/// Why a source cannot be given to a compiler.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum SourceDefect {
    /// It has too many bytes or files.
    TooLarge,
    /// It has more bytes than this, which a package allows.
    OverCodeLimit(u64),
    /// Two files need this name.
    NameClash(String),
    /// It is unclear which file, of those with this extension, starts the program.
    NoEntry(String),
    /// The problem takes only other languages.
    LanguageNotAllowed {
        /// The name of the source's language.
        language: String,
        /// The ids of those that the problem takes.
        allowed: Vec<String>,
    },
}

impl fmt::Display for SourceDefect {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::TooLarge => write!(
                f,
                "the source is over the size limit of {} or {MAX_FILES} files",
                Size(MAX_BYTES)
            ),
            Self::OverCodeLimit(limit) => write!(
                f,
                "the source is over this problem's limit of {}",
                Size(*limit)
            ),
            Self::NameClash(name) => write!(f, "two files both need the name {name}"),
            Self::NoEntry(extension) => write!(
                f,
                "cannot tell which file starts the program: call it main.{extension}"
            ),
            Self::LanguageNotAllowed { language, allowed } => write!(
                f,
                "{language} is not allowed for this problem; use one of {}",
                allowed.join(", ")
            ),
        }
    }
}
