//! What was saved from being lost, and how the teacher is told.

use std::fmt;
use std::path::PathBuf;

use judge_base::text::count;

use crate::names::listed;

/// Something that a run has kept. It is shown as a sentence.
#[derive(Debug)]
pub enum Kept {
    /// An output that someone had changed.
    Edited {
        /// The output.
        path: PathBuf,
        /// Where the changed one is now.
        copy: PathBuf,
    },
    /// Copies of outputs of which it is not known whether someone had changed them.
    Unrecorded(Vec<PathBuf>),
    /// The outputs of another assignment.
    OtherAssignment {
        /// Its title.
        title: String,
        /// Where they are now.
        copies: Vec<PathBuf>,
    },
    /// Marks and comments that the last run had, and `marks.csv` no longer has.
    Rows {
        /// How many rows.
        number: usize,
        /// The file that they were added to.
        copy: PathBuf,
    },
    /// `marks.csv`, whose encoding could not hold an edit.
    Encoding {
        /// The file, which is now UTF-8.
        path: PathBuf,
        /// The file as it was.
        copy: PathBuf,
    },
}

impl fmt::Display for Kept {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let list = |paths: &[PathBuf]| listed(paths.iter().map(|path| path.to_string_lossy()));
        match self {
            Self::Edited { path, copy } => {
                let (path, copy) = (path.display(), copy.display());
                write!(f, "{path} was edited, and is kept as {copy}")
            }
            Self::Unrecorded(copies) => write!(
                f,
                "nothing tells whether the files here were edited, so they are kept as {}",
                list(copies)
            ),
            Self::OtherAssignment { title, copies } => write!(
                f,
                "the files of another assignment, \"{title}\", are kept as {}",
                list(copies)
            ),
            Self::Rows { number, copy } => write!(
                f,
                "the marks by hand have lost {} since the last run; see {}",
                count(*number, "row"),
                copy.display()
            ),
            Self::Encoding { path, copy } => write!(
                f,
                "{} is now UTF-8, as its encoding could not hold the edit; the old file is kept as {}",
                path.display(),
                copy.display()
            ),
        }
    }
}
