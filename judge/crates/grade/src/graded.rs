//! A class that is graded already, kept in step with its marks by hand.

use std::collections::HashSet;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use judge_base::{Digest, Error, Result};

use crate::gradebook::{Gradebook, HandMark};
use crate::marks::{self, Edit, History, Marks, MarksFile, keep_rows};
use crate::output::{Kept, RESULTS, Writer, results_in};

const NOT_GRADED: &str = "give the --out folder of `judge grade`";

/// The output folder of `judge grade` or `judge merge`.
pub struct Graded {
    folder: PathBuf,
    book: Gradebook,
    file: MarksFile,
    /// Of the `results.json` that `book` came from, or was last written to.
    stamp: Stamp,
    /// Of the `marks.csv` that `book` follows.
    marks_digest: Option<Digest>,
    /// The students whose files are behind `book`.
    changed: HashSet<String>,
    /// Rows that someone else has taken out of `marks.csv`, until they are kept.
    removed: Vec<(String, HandMark)>,
    kept: Vec<Kept>,
}

/// Tells one state of a file from another without reading it.
#[derive(PartialEq)]
struct Stamp {
    inode: u64,
    length: u64,
    modified: Option<SystemTime>,
}

impl Stamp {
    fn of(path: &Path) -> Result<Self> {
        let metadata = (path.metadata()).map_err(|error| Error::unreadable(path, error))?;
        Ok(Self {
            inode: metadata.ino(),
            length: metadata.len(),
            modified: metadata.modified().ok(),
        })
    }
}

impl Gradebook {
    /// Reads the results of a whole class from an output folder.
    pub(crate) fn of_folder(folder: &Path) -> Result<Self> {
        let book = Self::read(&results_in(folder, NOT_GRADED)?)?;
        match &book.shard {
            Some(part) => Err(Error::usage(format!(
                "{} holds only the shard {}",
                folder.display(),
                part.shard
            ))
            .help("join the shards with `judge merge`, and give its --out")),
            None => Ok(book),
        }
    }
}

impl Graded {
    /// Reads the results, and applies the marks by hand as they are now. It writes nothing.
    pub fn open(folder: &Path) -> Result<Self> {
        let stamp = Stamp::of(&results_in(folder, NOT_GRADED)?)?;
        let book = Gradebook::of_folder(folder)?;
        let mut graded = Self {
            folder: folder.to_owned(),
            file: MarksFile::of_book(&book, folder),
            book,
            stamp,
            marks_digest: None,
            changed: HashSet::new(),
            removed: Vec::new(),
            kept: Vec::new(),
        };
        graded.follow_marks()?;
        Ok(graded)
    }

    /// The gradebook, with every edit so far.
    pub fn book(&self) -> &Gradebook {
        &self.book
    }

    /// Where the marks by hand are, or will be.
    pub fn marks_path(&self) -> &Path {
        &self.file.path
    }

    /// Takes up a regrade, or someone else's edit of the marks. True if there was one.
    pub fn refresh(&mut self) -> Result<bool> {
        if Stamp::of(&self.folder.join(RESULTS))? == self.stamp {
            return self.follow_marks();
        }
        let mut regraded = Self::open(&self.folder)?;
        regraded.kept.append(&mut self.kept);
        *self = regraded;
        Ok(true)
    }

    /// Saves all the edits or none. The gradebook follows at once, and the outputs at the next
    /// [`Graded::publish`].
    pub fn edit(&mut self, edits: &[Edit]) -> Result<()> {
        self.refresh()?;
        let saved = self.file.edit(&self.book, edits)?;
        self.kept.extend(saved.kept);
        self.adopt(saved.marks, saved.digest);
        Ok(())
    }

    /// Writes the files of the students whose marks have changed, and those of the class.
    pub fn publish(&mut self) -> Result<Vec<Kept>> {
        self.refresh()?;
        if !self.changed.is_empty() {
            let mut writer = Writer::open(&self.folder)?;
            // A regrade may have held the lock.
            self.refresh()?;
            self.kept.extend(keep_rows(&self.folder, &self.removed)?);
            self.removed.clear();
            writer.write_pages_and_sheets(&self.book, |one| self.changed.contains(&one.id))?;
            // Last, so that after a crash the same students are found to be behind.
            writer.write_results(&self.book)?;
            self.stamp = Stamp::of(&self.folder.join(RESULTS))?;
            self.changed.clear();
            self.kept.extend(writer.finish()?);
        }
        Ok(std::mem::take(&mut self.kept))
    }

    /// Applies `marks.csv` if it has changed, and says whether it has.
    fn follow_marks(&mut self) -> Result<bool> {
        let Some(bytes) = self.file.bytes()? else {
            if self.book.students.iter().all(|one| one.by_hand.is_empty()) {
                return Ok(false);
            }
            let path = self.file.path.display();
            return Err(
                Error::usage(format!("{path}, which holds the marks by hand, is gone"))
                    .help("put it back there, or grade the class again"),
            );
        };
        let digest = Digest::of(&bytes);
        if self.marks_digest == Some(digest) {
            return Ok(false);
        }
        let history = self.adopt(self.file.marks_in(&bytes)?, digest);
        self.removed.extend(history.missing_from(&self.book));
        Ok(true)
    }

    /// Applies the rows, and gives those that they replace.
    fn adopt(&mut self, marks: Marks, digest: Digest) -> History {
        let history = History::of(&self.book);
        let changed = marks::apply(&mut self.book, marks, &history);
        self.changed.extend(changed);
        self.marks_digest = Some(digest);
        history
    }
}
