//! Writes the files of an output folder, and first copies any that is not as we left it.

use std::collections::{BTreeMap, HashSet};
use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Seek, Write};
use std::path::{Path, PathBuf};

use judge_base::{Digest, Error, Result};
use tempfile::spooled_tempfile_in;

use crate::draft::{Draft, append, keep_copy, lock_folder, unwritable};
use crate::kept::Kept;

/// Has a line `DIGEST NAME` for each file that we wrote. A line is added before its file is
/// replaced, so a run that is killed leaves nothing that looks edited.
const RECORD: &str = ".judge-written";
const LARGEST_IN_MEMORY: usize = 1 << 20;

/// An output folder, which is locked while this lives.
pub(crate) struct Writer {
    folder: PathBuf,
    _lock: File,
    /// The digests that each file may have if nobody has changed it.
    written: BTreeMap<String, HashSet<Digest>>,
    edited: Vec<Kept>,
    unrecorded: Vec<PathBuf>,
}

impl Writer {
    pub(crate) fn open(folder: &Path) -> Result<Self> {
        let lock = lock_folder(folder)?;
        let mut written = BTreeMap::<_, HashSet<_>>::new();
        // Without a record, more is kept and nothing is lost.
        let record = fs::read_to_string(folder.join(RECORD)).unwrap_or_default();
        for (digest, name) in record.lines().filter_map(|line| line.split_once(' ')) {
            let digests = written.entry(name.to_owned()).or_default();
            digests.extend(Digest::try_from(digest.to_owned()));
        }
        Ok(Self {
            folder: folder.to_owned(),
            _lock: lock,
            written,
            edited: Vec::new(),
            unrecorded: Vec::new(),
        })
    }

    /// Forgets which files are ours, so that each is kept before it is replaced.
    pub(super) fn disown_all(&mut self) -> Result<()> {
        self.written.clear();
        self.write_record()
    }

    pub(crate) fn write(
        &mut self,
        name: &str,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        // A file that stays as it is should cost no write to the disk.
        let mut contents = BufWriter::new(spooled_tempfile_in(LARGEST_IN_MEMORY, &self.folder));
        let path = self.folder.join(name);
        let new = fill(&mut contents)
            .and_then(|()| contents.rewind())
            .and_then(|()| Digest::of_stream(contents.get_mut()))
            .map_err(|error| unwritable(&path, error))?;
        let old = self.digest(name)?;
        if old != Some(new) {
            let draft = Draft::new(&path, |file| {
                contents.rewind()?;
                io::copy(contents.get_mut(), file).map(drop)
            })?;
            self.keep_if_changed(name, old)?;
            let line = format!("{new} {name}\n");
            append(&self.folder.join(RECORD), line.as_bytes())?;
            draft.persist()?;
        }
        self.written.insert(name.to_owned(), HashSet::from([new]));
        Ok(())
    }

    pub(super) fn lacks(&self, name: &str) -> bool {
        !self.folder.join(name).exists()
    }

    pub(super) fn remove(&mut self, name: &str) -> Result<()> {
        let (path, old) = (self.folder.join(name), self.digest(name)?);
        self.keep_if_changed(name, old)?;
        self.written.remove(name);
        match old {
            Some(_) => fs::remove_file(&path).map_err(|error| Error::unwritable(&path, error)),
            None => Ok(()),
        }
    }

    /// Tidies the record, and tells what was kept.
    pub(crate) fn finish(mut self) -> Result<Vec<Kept>> {
        self.write_record()?;
        if !self.unrecorded.is_empty() {
            self.edited.push(Kept::Unrecorded(self.unrecorded));
        }
        Ok(self.edited)
    }

    fn write_record(&self) -> Result<()> {
        let draft = Draft::new(&self.folder.join(RECORD), |file| {
            for (name, digests) in &self.written {
                for digest in digests {
                    writeln!(file, "{digest} {name}")?;
                }
            }
            Ok(())
        });
        draft?.persist()
    }

    /// `None` if there is no such file.
    fn digest(&self, name: &str) -> Result<Option<Digest>> {
        let path = self.folder.join(name);
        match File::open(&path).and_then(Digest::of_stream) {
            Ok(digest) => Ok(Some(digest)),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            Err(error) => Err(Error::unreadable(&path, error)),
        }
    }

    fn keep_if_changed(&mut self, name: &str, digest: Option<Digest>) -> Result<()> {
        let path = self.folder.join(name);
        match (digest, self.written.get(name)) {
            (None, _) => {}
            (Some(digest), Some(ours)) if ours.contains(&digest) => {}
            (Some(_), Some(_)) => {
                let copy = keep_copy(&path)?;
                self.edited.push(Kept::Edited { path, copy });
            }
            (Some(_), None) => self.unrecorded.push(keep_copy(&path)?),
        }
        Ok(())
    }
}
