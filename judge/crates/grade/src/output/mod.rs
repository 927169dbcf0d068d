//! The files in the output folder. Only what an earlier run wrote there is replaced or removed.

mod sheets;

use std::collections::HashSet;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use judge_base::files::{require_no_file, stream_atomically};
use judge_base::{Error, Result, Shard};

use super::changes::Marks;
use super::gradebook::{Layout, Student};
use super::{Gradebook, pages};

/// The name of the gradebook's file.
pub const RESULTS: &str = "results.json";
const GRADES: &str = "grades.csv";
const INDEX: &str = "index.html";
const CANVAS: &str = "canvas.csv";
const MOODLE: &str = "moodle.csv";

/// The folder that `--out` names.
pub struct Folder {
    /// Where it is.
    pub path: PathBuf,
    /// Of the gradebook that lies there already.
    earlier: Option<Marks>,
    earlier_files: HashSet<String>,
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
            earlier: earlier.as_ref().map(Marks::of),
            earlier_files: earlier.iter().flat_map(files).collect(),
        };
        folder.require_free([GRADES, INDEX])?;
        fs::create_dir_all(path)
            .and_then(|()| tempfile::tempfile_in(path))
            .map_err(|error| Error::unwritable(path, error))?;
        Ok(folder)
    }

    /// Writes every output, and records in `book` what has changed.
    pub fn replace(&self, book: &mut Gradebook) -> Result<()> {
        let files: HashSet<_> = files(book).collect();
        self.require_free(&files)?;
        if let Some(earlier) = &self.earlier {
            book.changes = earlier.changes_in(book);
        }
        // Before the new results.json forgets them.
        for stale in self.earlier_files.difference(&files) {
            let path = self.path.join(stale);
            match fs::remove_file(&path) {
                Err(error) if error.kind() != ErrorKind::NotFound => {
                    return Err(Error::unwritable(&path, error));
                }
                _ => {}
            }
        }
        write(book, &self.path)
    }

    fn require_free(&self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Result<()> {
        let ours: HashSet<_> = self
            .earlier_files
            .iter()
            .map(|name| name.to_lowercase())
            .collect();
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

/// The names of the files that are about the whole class.
pub fn main_files(book: &Gradebook) -> impl Iterator<Item = &'static str> + use<> {
    let canvas = (book.layout == Layout::Canvas).then_some(CANVAS);
    let moodle = book.worksheet.as_ref().map(|_| MOODLE);
    [INDEX, GRADES]
        .into_iter()
        .chain(canvas)
        .chain(moodle)
        .chain([RESULTS])
}

fn files(book: &Gradebook) -> impl Iterator<Item = String> {
    main_files(book)
        .map(str::to_owned)
        .chain(book.students.iter().map(Student::page))
}

/// The gradebook goes first, so that whatever else lies there after a crash is accounted for.
fn write(book: &Gradebook, folder: &Path) -> Result<()> {
    stream_atomically(&folder.join(RESULTS), |file| {
        serde_json::to_writer_pretty(&mut *file, book)?;
        writeln!(file)
    })?;
    stream_atomically(&folder.join(GRADES), |file| sheets::grades(book, file))?;
    if book.layout == Layout::Canvas {
        stream_atomically(&folder.join(CANVAS), |file| sheets::canvas(book, file))?;
    }
    if let Some(sheet) = &book.worksheet {
        stream_atomically(&folder.join(MOODLE), |file| {
            sheets::moodle(book, sheet, file)
        })?;
    }
    for (student, results) in book.rows() {
        stream_atomically(&folder.join(student.page()), |file| {
            pages::student(book, student, results, file)
        })?;
    }
    stream_atomically(&folder.join(INDEX), |file| pages::class(book, file))
}
