//! Grades into a folder that may hold an earlier run's results.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use judge_base::files::require_no_file;
use judge_base::{Digest, Error, Result, Shard};

use super::{GRADES, INDEX, Kept, RESULTS, Writer, files};
use crate::changes::Marks;
use crate::gradebook::{Concern, Gradebook};
use crate::marks::{self, DEFAULT_NAME, History, MarksFile, keep_rows};

/// The folder that `--out` names.
pub struct Folder {
    /// Where it is.
    pub path: PathBuf,
    earlier: Option<Earlier>,
}

/// What is needed of the gradebook that lies in the folder already.
struct Earlier {
    title: String,
    problems: Vec<String>,
    files: HashSet<String>,
    marks: Marks,
    marks_path: PathBuf,
    history: History,
}

impl Earlier {
    fn of(book: &Gradebook, folder: &Path) -> Self {
        Self {
            title: book.title.clone(),
            problems: book.problems.iter().map(|one| one.id.clone()).collect(),
            files: files(book).collect(),
            marks: Marks::of(book),
            marks_path: book.marks_path(folder),
            history: History::of(book),
        }
    }

    fn has_any<'a>(&self, mut problems: impl Iterator<Item = &'a String>) -> bool {
        problems.any(|id| self.problems.contains(id))
    }
}

impl Folder {
    /// Makes the folder, and reads the results that lie there. It fails now rather than after the
    /// judging, if it can.
    pub fn open(path: &Path, shard: Option<Shard>) -> Result<Self> {
        require_no_file(path)?;
        let results = path.join(RESULTS);
        let earlier = results
            .exists()
            .then(|| Gradebook::read(&results))
            .transpose();
        let earlier =
            earlier.map_err(|error| error.help("move it away, or choose another --out"))?;
        if let Some((shard, earlier)) = shard.zip(earlier.as_ref())
            && earlier
                .shard
                .as_ref()
                .is_none_or(|part| part.shard != shard)
        {
            let held = earlier
                .shard
                .as_ref()
                .map_or("a whole class".into(), |part| {
                    format!("the shard {}", part.shard)
                });
            let message = format!(
                "{} holds {held}, which the shard {shard} would replace",
                path.display()
            );
            return Err(
                Error::usage(message).help("remove it, or give each shard an --out of its own")
            );
        }
        let folder = Self {
            path: path.to_owned(),
            earlier: earlier.map(|book| Earlier::of(&book, path)),
        };
        folder.require_free([GRADES, INDEX])?;
        fs::create_dir_all(path)
            .and_then(|()| tempfile::tempfile_in(path))
            .map_err(|error| Error::unwritable(path, error))?;
        Ok(folder)
    }

    /// Fails if the marks that lie in the folder were given for quite other `problems`.
    pub fn require_own_marks<'a>(
        &self,
        file: &MarksFile,
        problems: impl Iterator<Item = &'a String>,
    ) -> Result<()> {
        match &self.earlier {
            Some(earlier) if !file.is_named && file.path.exists() && !earlier.has_any(problems) => {
                Err(Error::usage(format!(
                    "{} holds the marks of another assignment, \"{}\"",
                    file.path.display(),
                    earlier.title
                ))
                .help("move it away, or choose another --out"))
            }
            _ => Ok(()),
        }
    }

    /// Applies the marks by hand as they are now, records in `book` what has changed, and writes
    /// every output.
    pub fn replace(&self, book: &mut Gradebook, file: &MarksFile) -> Result<Vec<Kept>> {
        let mut writer = Writer::open(&self.path)?;
        let files: HashSet<_> = files(book).collect();
        self.require_free(&files)?;
        let ids = book.problems.iter().map(|problem| &problem.id);
        let related = self.earlier.as_ref().filter(|one| one.has_any(ids));
        let is_same = related.is_some_and(|earlier| earlier.title == book.title);
        let continued = related.filter(|earlier| is_same || file.is(&earlier.marks_path));
        let no_history = History::default();
        let history = continued.map_or(&no_history, |earlier| &earlier.history);
        self.apply_marks(book, file, history)?;
        let removed = keep_rows(&self.path, &history.missing_from(book))?;
        let other = self.earlier.as_ref().filter(|_| !is_same);
        if other.is_some() {
            writer.disown_all()?;
        }
        if let Some(earlier) = &self.earlier {
            book.changes = earlier.marks.changes_in(book);
            // Before the new results.json forgets them.
            for stale in earlier.files.difference(&files) {
                writer.remove(stale)?;
            }
        }
        // The gradebook goes first, so that whatever else lies there after a crash is accounted for.
        writer.write_results(book)?;
        writer.write_pages_and_sheets(book, |_| true)?;
        writer.write_similarity(book)?;
        let kept = writer
            .finish()?
            .into_iter()
            .map(|kept| match (kept, other) {
                (Kept::Unrecorded(copies), Some(other)) => Kept::OtherAssignment {
                    title: other.title.clone(),
                    copies,
                },
                (kept, _) => kept,
            });
        Ok(kept.chain(removed).collect())
    }

    fn apply_marks(&self, book: &mut Gradebook, file: &MarksFile, history: &History) -> Result<()> {
        let marks = file.marks_for(book)?;
        if let Some(part) = &mut book.shard {
            let has_rows = marks.values().any(|rows| !rows.is_empty());
            part.marks_hash = has_rows.then(|| Digest::of_value(&marks));
        }
        file.record(book, &self.path);
        let unread = self.path.join(DEFAULT_NAME);
        if unread.exists() && !file.is(&unread) {
            book.needs_a_look.push(Concern {
                student: None,
                problem: None,
                reason: format!(
                    "the {DEFAULT_NAME} in the output folder is not read, as the assignment names its own; move its rows there"
                ),
                follows_marks: false,
            });
        }
        marks::apply(book, marks, history);
        Ok(())
    }

    fn require_free(&self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Result<()> {
        let ours = self.earlier.iter().flat_map(|earlier| &earlier.files);
        let ours: HashSet<_> = ours.map(|name| name.to_lowercase()).collect();
        for name in names {
            let path = self.path.join(name.as_ref());
            if !ours.contains(&name.as_ref().to_lowercase()) && path.symlink_metadata().is_ok() {
                let message = format!(
                    "{} is in the way, and no {RESULTS} beside it accounts for it",
                    path.display()
                );
                return Err(Error::usage(message).help("move it away, or choose another --out"));
            }
        }
        Ok(())
    }
}

/// The path of the gradebook in an output folder. `help` is the cure if there is none.
pub fn results_in(folder: &Path, help: &str) -> Result<PathBuf> {
    require_no_file(folder)?;
    (folder.metadata()).map_err(|error| Error::unreadable(folder, error))?;
    let results = folder.join(RESULTS);
    if !results.exists() {
        return Err(Error::usage(format!("{} holds no {RESULTS}", folder.display())).help(help));
    }
    Ok(results)
}
