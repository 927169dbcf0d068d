//! One file of a download.

use std::path::PathBuf;
use std::{fs, io};

use judge_base::archive::Refusal;

use crate::names::ArchiveFormat;

#[derive(Clone, Debug)]
pub(crate) struct Item {
    /// With `/` between names in NFC. It gets shorter as the layout's own parts are taken off.
    pub path: String,
    /// The whole path in the download.
    pub origin: String,
    pub content: Content,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Content {
    /// A source, a header, a notebook, an archive or Gradescope's metadata, which lies here.
    Stored(PathBuf),
    /// Any other small file, which a program may read or include, and which lies here.
    Data(PathBuf),
    /// A document, a compiler's output or a large file. It is not read.
    Other,
    /// Left by a tool, or an empty folder. It shows only that the folder above it exists.
    Ignored,
    /// The reason completes a sentence that starts with the path.
    Refused(String),
}

impl From<Refusal> for Content {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal.to_string())
    }
}

impl Item {
    pub(crate) fn is_archive(&self) -> bool {
        matches!(self.content, Content::Stored(_)) && ArchiveFormat::of(&self.path).is_some()
    }

    pub(crate) fn refused(&self, reason: String) -> Self {
        Self {
            content: Content::Refused(reason),
            ..self.clone()
        }
    }

    /// With `own` in place of `stored`, the first name in its path.
    pub(crate) fn renamed(self, stored: &str, own: &str) -> Self {
        let path = format!("{own}{}", &self.path[stored.len()..]);
        Self { path, ..self }
    }

    pub(crate) fn bytes(&self) -> io::Result<Vec<u8>> {
        match &self.content {
            Content::Stored(file) | Content::Data(file) => fs::read(file),
            Content::Refused(reason) => Err(io::Error::other(format!("it {reason}"))),
            Content::Other | Content::Ignored => Err(io::Error::other("it was not unpacked")),
        }
    }
}
