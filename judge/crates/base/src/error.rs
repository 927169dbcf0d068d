//! The ways in which work can fail. A submission's failure is a verdict, never one of these.

use std::fmt::{self, Display};
use std::ops::Range;
use std::path::Path;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// The call, or a file that it names, is wrong.
    #[error("{0}")]
    Usage(Box<Diagnostic>),
    /// Judging could not be done, mostly through a fault of the problem.
    #[error("{0}")]
    Fault(String),
    /// A fault that another machine would not have: no compiler, no sandbox, a full disk.
    #[error("{0}")]
    Machine(String),
    /// The result is no longer wanted.
    #[error("interrupted")]
    Cancelled,
}

#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub message: String,
    pub help: Option<String>,
    pub place: Option<Place>,
}

/// Some bytes of a file.
#[derive(Clone, Debug)]
pub struct Place {
    pub file: String,
    pub text: String,
    pub span: Range<usize>,
}

impl Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl Error {
    pub fn usage(message: impl Display) -> Self {
        Self::Usage(Box::new(Diagnostic {
            message: message.to_string(),
            help: None,
            place: None,
        }))
    }

    pub fn fault(message: impl Display) -> Self {
        Self::Fault(message.to_string())
    }

    pub fn machine(message: impl Display) -> Self {
        Self::Machine(message.to_string())
    }

    pub fn unreadable(path: &Path, error: impl Display) -> Self {
        Self::usage(format!("cannot read {}: {error}", path.display()))
    }

    pub fn unwritable(path: &Path, error: impl Display) -> Self {
        Self::usage(format!("cannot write {}: {error}", path.display()))
    }

    /// Adds the cure to a usage error.
    pub fn help(mut self, help: impl Display) -> Self {
        if let Self::Usage(diagnostic) = &mut self {
            diagnostic.help = Some(help.to_string());
        }
        self
    }

    /// Adds the place to a usage error.
    pub fn at(mut self, file: &str, text: &str, span: Range<usize>) -> Self {
        if let Self::Usage(diagnostic) = &mut self {
            let span = text.floor_char_boundary(span.start)..text.ceil_char_boundary(span.end);
            diagnostic.place = Some(Place {
                file: file.to_owned(),
                text: text.to_owned(),
                span,
            });
        }
        self
    }

    /// Says what was being done when a fault occurred.
    pub fn during(self, work: impl Display) -> Self {
        match self {
            Self::Fault(message) => Self::Fault(format!("{work}: {message}")),
            Self::Machine(message) => Self::Machine(format!("{work}: {message}")),
            other => other,
        }
    }
}

/// Input and output on our own files: the cache, scratch space and captured output.
impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::machine(format!(
            "cannot use the cache folder: {error}; free some space or choose another with --cache-dir"
        ))
    }
}

/// The candidate that `word` is most likely a slip for.
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    candidates
        .into_iter()
        .map(|candidate| {
            (
                strsim::jaro_winkler(&word, &candidate.to_lowercase()),
                candidate,
            )
        })
        .filter(|(likeness, _)| *likeness > 0.8)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, candidate)| candidate)
}
