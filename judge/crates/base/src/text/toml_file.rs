//! A user's TOML file, with errors that point into it.

use std::fmt::Display;
use std::ops::Range;
use std::path::Path;

use serde::de::DeserializeOwned;

use super::{Encoding, normalise};
use crate::files::{read_bounded, require_at_most};
use crate::units::MIB;
use crate::{Error, Result, closest};

const MAX_BYTES: u64 = 4 * MIB;

/// A small text file, decoded, that can be parsed as TOML.
pub struct TomlFile {
    /// What messages call it.
    pub name: String,
    /// Its contents, with LF line ends.
    pub text: String,
}

impl TomlFile {
    /// Reads a file of at most 4 MiB.
    pub fn read(path: &Path) -> Result<Self> {
        Self::read_in(path, None)
    }

    /// As [`Self::read`], with the encoding that replaces the guess.
    pub fn read_in(path: &Path, encoding: Option<Encoding>) -> Result<Self> {
        let bytes = read_bounded(path, MAX_BYTES)?;
        if bytes.starts_with(b"PK\x03\x04") {
            return Err(
                Error::unreadable(path, "it is a zip or an office document, not text")
                    .help("are two arguments swapped?"),
            );
        }
        require_at_most(path, &bytes, MAX_BYTES)?;
        Ok(Self::decode(path.display(), &bytes, encoding))
    }

    /// Decodes bytes that were read elsewhere.
    pub fn new(name: impl Display, bytes: &[u8]) -> Self {
        Self::decode(name, bytes, None)
    }

    fn decode(name: impl Display, bytes: &[u8], encoding: Option<Encoding>) -> Self {
        Self {
            name: name.to_string(),
            text: String::from_utf8_lossy(&normalise(bytes, encoding).0).into_owned(),
        }
    }

    /// Parses it. An error points at the place, and suggests a key for one that is misspelt.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        toml::from_str(&self.text).map_err(|error| {
            let span = error.span().unwrap_or(0..0);
            match unknown_name(error.message()) {
                Some((message, help)) => self.error(span, message).help(help),
                None => self.error(span, error.message()),
            }
        })
    }

    /// Fails unless its `format` key is absent or `known`. Call it before `parse`: a later format
    /// may hold keys that this release does not know.
    pub fn require_format(&self, known: u32) -> Result<()> {
        #[derive(serde::Deserialize)]
        struct Version {
            format: Option<toml::Spanned<u32>>,
        }
        match self.parse::<Version>()?.format {
            Some(format) if *format.get_ref() != known => {
                let message = format!("format {format} is not known to this release");
                let help = format!("it reads format {known}; upgrade judge");
                Err(self.error(format.span(), message).help(help))
            }
            _ => Ok(()),
        }
    }

    /// A usage error that points at some bytes of the text.
    pub fn error(&self, span: Range<usize>, message: impl Display) -> Error {
        Error::usage(message).at(&self.name, &self.text, span)
    }
}

/// Rewords serde's "unknown field `x`, expected one of `a`, `b`".
fn unknown_name(message: &str) -> Option<(String, String)> {
    let (what, rest) = match message.strip_prefix("unknown field ") {
        Some(rest) => ("key", rest),
        None => ("value", message.strip_prefix("unknown variant ")?),
    };
    let mut quoted = rest.split('`').skip(1).step_by(2);
    let name = quoted.next()?;
    let known: Vec<_> = quoted.collect();
    let all = format!("the {what}s here are {}", known.join(", "));
    let help = match closest(name, known) {
        Some(meant) => format!("did you mean `{meant}`? {all}"),
        None => all,
    };
    Some((format!("unknown {what} `{name}`"), help))
}
