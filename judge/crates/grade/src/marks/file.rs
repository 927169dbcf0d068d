//! `marks.csv` on disk: where it lies, and how it is replaced without loss.

use std::path::{Component, Path, PathBuf};

use judge_base::files::{read_bounded, require_at_most};
use judge_base::text::{Encoding, decode};
use judge_base::{Digest, Error, Result};

use super::edit::{Edit, edited};
use super::scheme::Scheme;
use super::sheet::{Marks, Sheet};
use crate::draft::{Draft, keep_copy, lock_folder};
use crate::kept::Kept;
use crate::{Assignment, Class, Gradebook, table};

/// What the file is called in the output folder, where the assignment names none.
pub const DEFAULT_NAME: &str = "marks.csv";
/// What an empty file stands for. The BOM tells Excel that it is UTF-8.
pub(super) const NEW_FILE: &str = "\u{feff}student,item,mark,comment,file,line,version\r\n";
const BOM: char = '\u{feff}';

/// The file of marks by hand for a class. It need not exist.
pub struct MarksFile {
    /// Where it is.
    pub path: PathBuf,
    /// Whether the assignment names it. Otherwise it lies in the output folder.
    pub(crate) is_named: bool,
    encoding: Option<Encoding>,
    scheme: Scheme,
}

impl MarksFile {
    /// The file of a whole class that is to be graded into `out`.
    pub fn of_class(
        assignment: &Assignment,
        class: &Class,
        out: &Path,
        encoding: Option<Encoding>,
    ) -> Self {
        let students = class.members.iter().map(|member| &member.student);
        let problems = (assignment.tasks.iter()).map(|task| (&task.problem.name, task.weight));
        Self {
            path: (assignment.marks.clone()).unwrap_or_else(|| out.join(DEFAULT_NAME)),
            is_named: assignment.marks.is_some(),
            encoding: encoding.or(assignment.encoding),
            scheme: Scheme::new(students, problems, &assignment.manual),
        }
    }

    /// The file of a whole class whose gradebook belongs in `folder`.
    pub fn of_book(book: &Gradebook, folder: &Path) -> Self {
        let problems = book.problems.iter().map(|one| (&one.id, one.weight));
        Self {
            path: book.marks_path(folder),
            is_named: book.marks_file.is_some(),
            encoding: book.encoding.as_ref().and_then(|name| name.parse().ok()),
            scheme: Scheme::new(book.students.iter(), problems, &book.manual),
        }
    }

    /// Fails if a row is wrong. Otherwise it gives the encoding that was guessed, if one was.
    pub fn check(&self) -> Result<Option<Encoding>> {
        let bytes = self.bytes()?.unwrap_or_default();
        let sheet = self.sheet(&bytes)?;
        let is_text = sheet.shape.separator.is_some();
        let guess = (is_text && self.encoding.is_none()).then(|| decode(&bytes, None).1);
        Ok(guess.flatten().filter(|guess| !guess.is_unicode()))
    }

    /// Its contents, if it exists.
    pub(crate) fn bytes(&self) -> Result<Option<Vec<u8>>> {
        let exists = self.path.try_exists();
        if !exists.map_err(|error| Error::unreadable(&self.path, error))? {
            return Ok(None);
        }
        let bytes = read_bounded(&self.path, table::MAX_BYTES)?;
        require_at_most(&self.path, &bytes, table::MAX_BYTES)?;
        Ok(Some(bytes))
    }

    pub(crate) fn marks_in(&self, bytes: &[u8]) -> Result<Marks> {
        Ok(self.sheet(bytes)?.into_marks())
    }

    /// Its rows. If it does not exist, they are those that `book` holds from when it did.
    pub(crate) fn marks_for(&self, book: &Gradebook) -> Result<Marks> {
        match self.bytes()? {
            Some(bytes) => self.marks_in(&bytes),
            None => Ok(super::apply::stored(book)),
        }
    }

    /// Notes in `book` how to find and read this file from `folder`.
    pub(crate) fn record(&self, book: &mut Gradebook, folder: &Path) {
        let path = || relative(&real(&self.path), &real(&folder.join(DEFAULT_NAME)));
        book.marks_file = self.is_named.then(|| path().display().to_string());
        book.encoding = self.encoding.map(|encoding| encoding.name().to_owned());
    }

    /// Whether `path` leads to this file.
    pub(crate) fn is(&self, path: &Path) -> bool {
        let resolved = |path: &Path| path.canonicalize().unwrap_or_else(|_| real(path));
        resolved(&self.path) == resolved(path)
    }

    /// Makes all the edits or none, on the file as it is now.
    pub(crate) fn edit(&self, book: &Gradebook, edits: &[Edit]) -> Result<Saved> {
        // A link stays a link.
        let path = (self.path.canonicalize()).unwrap_or_else(|_| real(&self.path));
        let _lock = lock_folder(path.parent().unwrap_or(&path))?;
        loop {
            let before = self.bytes()?.unwrap_or_default();
            let (after, is_converted) = self.edited(&before, book, edits)?;
            let marks = self.marks_in(&after)?;
            let draft = Draft::new(&path, |file| file.write_all(&after))?;
            draft.sync()?;
            // A spreadsheet takes no lock of ours.
            if self.bytes()?.unwrap_or_default() != before {
                continue;
            }
            let copy = is_converted.then(|| keep_copy(&path)).transpose()?;
            draft.persist()?;
            return Ok(Saved {
                marks,
                digest: Digest::of(&after),
                kept: copy.map(|copy| Kept::Encoding { path, copy }),
            });
        }
    }

    /// The new contents, and whether they had to become UTF-8.
    fn edited(&self, before: &[u8], book: &Gradebook, edits: &[Edit]) -> Result<(Vec<u8>, bool)> {
        let before = or_new(before);
        let sheet = self.sheet(before)?;
        if sheet.shape.separator.is_none() {
            return Err(Error::unwritable(&self.path, "a workbook can only be read")
                .help("save it as CSV, and name that file in the assignment"));
        }
        let (text, encoding) = decode(before, self.encoding);
        let text = edited(&text, sheet, edits, &self.scheme, book)?;
        let with_bom = || format!("{BOM}{text}").into_bytes();
        let Some(encoding) = encoding else {
            let has_bom = before.starts_with(BOM.to_string().as_bytes());
            let needs_bom = has_bom || before.is_ascii() && !text.is_ascii();
            let bytes = if needs_bom { with_bom() } else { text.into() };
            return Ok((bytes, false));
        };
        // The encoding may lack a letter, or the next guess may be another.
        let bytes = encoding.encode(&text);
        Ok(if decode(&bytes, self.encoding).0 == text {
            (bytes, false)
        } else {
            (with_bom(), true)
        })
    }

    fn sheet(&self, bytes: &[u8]) -> Result<Sheet> {
        Sheet::read(&self.path, or_new(bytes), self.encoding, &self.scheme)
    }
}

fn or_new(bytes: &[u8]) -> &[u8] {
    const LONGEST_BLANK: usize = 1024;
    let is_blank = bytes.len() < LONGEST_BLANK && decode(bytes, None).0.trim().is_empty();
    if is_blank { NEW_FILE.as_bytes() } else { bytes }
}

/// The file as an edit has left it.
pub(crate) struct Saved {
    pub marks: Marks,
    pub digest: Digest,
    pub kept: Option<Kept>,
}

impl Gradebook {
    /// Where the marks by hand are, if this gradebook lies in `folder`.
    pub fn marks_path(&self, folder: &Path) -> PathBuf {
        match &self.marks_file {
            Some(path) => real(&folder.join(path)),
            None => folder.join(DEFAULT_NAME),
        }
    }
}

/// An absolute path to a file, with the links resolved in those folders above it that exist.
fn real(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let found = path.ancestors().skip(1).find_map(|folder| {
        Some((folder.canonicalize().ok()?).join(path.strip_prefix(folder).ok()?))
    });
    found.unwrap_or(path)
}

/// The way to `path` from the folder of the file `beside`, so that both can move together.
fn relative(path: &Path, beside: &Path) -> PathBuf {
    let from = beside.parent().unwrap_or(beside).components();
    let pairs = from.clone().zip(path.components());
    let shared = pairs.take_while(|(a, b)| a == b).count();
    let up = from.skip(shared).map(|_| Component::ParentDir);
    up.chain(path.components().skip(shared)).collect()
}
