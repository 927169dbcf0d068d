//! The ways in which work can fail. A submission's failure is a verdict, never one of these.

use std::fmt::{self, Display};
use std::io;
use std::ops::Range;
use std::path::Path;

/// The result of work that can fail with an [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why work could not be done, by whose fault it is. That decides the exit code.
#[derive(Clone, Debug)]
pub enum Error {
    /// The call, or a file that it names, is wrong.
    Usage(Box<Diagnostic>),
    /// Judging could not be done, mostly through a fault of the problem.
    Fault(Box<Diagnostic>),
    /// A fault that another machine would not have: no compiler, no sandbox, a full disk.
    Machine(Box<Diagnostic>),
    /// The result is no longer wanted.
    Cancelled,
}

/// What an error tells the user.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    /// What is wrong.
    pub message: String,
    /// The cure.
    pub help: Option<String>,
    /// Where it is wrong.
    pub place: Option<Place>,
}

/// Some bytes of a file.
#[derive(Clone, Debug)]
pub struct Place {
    /// The file's name, as it is shown.
    pub file: String,
    /// The whole file.
    pub text: String,
    /// The bytes of `text` that are meant.
    pub span: Range<usize>,
}

impl Diagnostic {
    fn new(message: impl Display) -> Box<Self> {
        Box::new(Self {
            message: message.to_string(),
            help: None,
            place: None,
        })
    }
}

impl Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)
    }
}

/// A fault is shown with its cure, as this text becomes the explanation of a JE.
impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Usage(diagnostic) => diagnostic.fmt(f),
            Self::Fault(diagnostic) | Self::Machine(diagnostic) => match &diagnostic.help {
                Some(help) => write!(f, "{diagnostic}; {help}"),
                None => diagnostic.fmt(f),
            },
            Self::Cancelled => f.write_str("interrupted"),
        }
    }
}

impl std::error::Error for Error {}

impl Error {
    /// An [`Error::Usage`].
    pub fn usage(message: impl Display) -> Self {
        Self::Usage(Diagnostic::new(message))
    }

    /// An [`Error::Fault`].
    pub fn fault(message: impl Display) -> Self {
        Self::Fault(Diagnostic::new(message))
    }

    /// An [`Error::Machine`].
    pub fn machine(message: impl Display) -> Self {
        Self::Machine(Diagnostic::new(message))
    }

    /// A usage error for a file that the user named and that cannot be read.
    pub fn unreadable(path: &Path, error: impl Display) -> Self {
        Self::usage(format!("cannot read {}: {error}", path.display()))
    }

    /// A usage error for a file that the user named and that cannot be written.
    pub fn unwritable(path: &Path, error: impl Display) -> Self {
        Self::usage(format!("cannot write {}: {error}", path.display()))
    }

    /// What the error tells the user. A cancellation tells nothing.
    pub fn diagnostic(&self) -> Option<&Diagnostic> {
        match self {
            Self::Usage(diagnostic) | Self::Fault(diagnostic) | Self::Machine(diagnostic) => {
                Some(diagnostic)
            }
            Self::Cancelled => None,
        }
    }

    /// Adds the cure.
    pub fn help(self, help: impl Display) -> Self {
        self.amend(|diagnostic| diagnostic.help = Some(help.to_string()))
    }

    /// Adds the place.
    pub fn at(self, file: &str, text: &str, span: Range<usize>) -> Self {
        let place = Place {
            file: file.to_owned(),
            text: text.to_owned(),
            span: text.floor_char_boundary(span.start)..text.ceil_char_boundary(span.end),
        };
        self.amend(|diagnostic| diagnostic.place = Some(place))
    }

    /// Says what was being done when a fault occurred. A usage error names its own place.
    pub fn during(self, work: impl Display) -> Self {
        match self {
            Self::Usage(_) => self,
            _ => self.amend(|fault| fault.message = format!("{work}: {fault}")),
        }
    }

    fn amend(mut self, change: impl FnOnce(&mut Diagnostic)) -> Self {
        if let Self::Usage(diagnostic) | Self::Fault(diagnostic) | Self::Machine(diagnostic) =
            &mut self
        {
            change(diagnostic);
        }
        self
    }
}

/// Names the step in which input or output on our own files and pipes failed.
pub trait IoContext<T> {
    /// Turns a failure into an [`Error::Machine`] that reads "cannot `action`: ...".
    fn context(self, action: &str) -> Result<T>;
}

impl<T> IoContext<T> for io::Result<T> {
    fn context(self, action: &str) -> Result<T> {
        self.map_err(|cause| {
            let error = Error::machine(format!("cannot {action}: {cause}"));
            match cause.kind() {
                io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => {
                    error.help("free some space")
                }
                _ => error,
            }
        })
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_error_keeps_its_cure_and_its_place() {
        for error in [
            Error::usage("bad"),
            Error::fault("bad"),
            Error::machine("bad"),
        ] {
            let error = error.help("mend it").at("a.toml", "x = 1", 4..5);
            let diagnostic = error.diagnostic().unwrap();
            assert_eq!(diagnostic.help.as_deref(), Some("mend it"));
            assert_eq!(diagnostic.place.as_ref().unwrap().span, 4..5);
        }
        assert_eq!(
            Error::fault("bad").help("mend it").to_string(),
            "bad; mend it"
        );
    }

    #[test]
    fn an_io_error_names_its_step_and_blames_the_disk_only_when_that_is_full() {
        let message = |kind: io::ErrorKind| {
            Err::<(), _>(kind.into())
                .context("make a pipe")
                .unwrap_err()
                .to_string()
        };
        assert_eq!(
            message(io::ErrorKind::BrokenPipe),
            "cannot make a pipe: broken pipe"
        );
        assert!(message(io::ErrorKind::StorageFull).ends_with("; free some space"));
    }
}
