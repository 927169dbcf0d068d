//! The files that one run finds in its working folder, and those that it leaves there.
//!
//! Both travel in nameless files that the run never sees, so the supervisor holds none of their
//! contents in its memory. Each is a row of [`records`](crate::records).

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::fs::MetadataExt;
use std::path::{Component, Path};

use rustix::fs::{AtFlags, Dir, FileType, Mode, OFlags};

use crate::job::{SCRATCH_BYTES, SCRATCH_FILES};
use crate::os::memory_file;
use crate::records::{append, index, read_range};

/// How deeply the folders that a run leaves may be nested.
const MAX_DEPTH: usize = 32;

/// What goes into the working folder of a run, and what comes out of it. See [`Streams::folder`].
///
/// [`Streams::folder`]: crate::Streams::folder
pub struct WorkingFiles {
    given: File,
    left: Option<File>,
}

impl WorkingFiles {
    /// Gives a run its own copy of each file, under a relative name that may have folders in it.
    /// They count as its scratch files. One replaces a [`Job::copies`](crate::Job::copies) of the
    /// same name, and gives way to a link.
    pub fn new<'a>(given: impl IntoIterator<Item = (&'a str, &'a [u8])>) -> io::Result<Self> {
        let mut file = memory_file()?;
        for (name, bytes) in given {
            let mut parts = Path::new(name).components();
            if name.is_empty() || !parts.all(|part| matches!(part, Component::Normal(_))) {
                let reason = format!("{name:?} is not a name inside the working folder");
                return Err(io::Error::new(io::ErrorKind::InvalidInput, reason));
            }
            append(&mut file, name, bytes)?;
        }
        Ok(Self {
            given: file,
            left: None,
        })
    }

    /// Also keeps what the run leaves, for [`Self::left`].
    pub fn collecting(mut self) -> io::Result<Self> {
        self.left = Some(memory_file()?);
        Ok(self)
    }

    /// The regular files that were in the working folder when the last run ended, by their relative
    /// names. Links are left out, and so are files that their owner may not read. A run whose files
    /// are too many, too long or too deeply nested to be collected has passed
    /// [`Limit::Scratch`](crate::Limit::Scratch).
    pub fn left(&self) -> io::Result<BTreeMap<String, Vec<u8>>> {
        let Some(file) = &self.left else {
            return Ok(BTreeMap::new());
        };
        let read = |(name, place)| Ok((name, read_range(file, place)?));
        index(file)?.into_iter().map(read).collect()
    }

    /// The given files, then the place for those that are left.
    pub(crate) fn descriptors(&self) -> impl Iterator<Item = BorrowedFd<'_>> {
        [&self.given].into_iter().chain(&self.left).map(File::as_fd)
    }
}

/// Replaces `records` with the files beneath `folder`. Returns whether they were within the bounds.
pub(crate) fn collect(folder: BorrowedFd, records: &mut File) -> io::Result<bool> {
    records.set_len(0)?;
    let mut collector = Collector {
        records,
        bytes: 0,
        entries: 0,
    };
    collector.add_folder(folder, "", 0)
}

struct Collector<'a> {
    records: &'a mut File,
    /// By the files' lengths, as a sparse file or a second name for one takes no scratch space.
    bytes: u64,
    entries: u64,
}

impl Collector<'_> {
    /// Each name is opened from its own folder and is not followed, so no path can lead outside.
    fn add_folder(&mut self, folder: BorrowedFd, prefix: &str, depth: usize) -> io::Result<bool> {
        for entry in Dir::read_from(folder)? {
            let entry = entry?;
            let own_name = entry.file_name();
            if [c".", c".."].contains(&own_name) {
                continue;
            }
            self.entries += 1;
            if self.entries > SCRATCH_FILES || depth > MAX_DEPTH {
                return Ok(false);
            }
            let is_plain = rustix::fs::statat(folder, own_name, AtFlags::SYMLINK_NOFOLLOW)
                .map(|status| FileType::from_raw_mode(status.st_mode))
                .is_ok_and(|kind| kind.is_file() || kind.is_dir());
            if !is_plain {
                continue;
            }
            let flags = OFlags::RDONLY | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
            let Ok(file) = rustix::fs::openat(folder, own_name, flags, Mode::empty()) else {
                continue;
            };
            let name = format!("{prefix}{}", own_name.to_string_lossy());
            if !self.add(file.into(), &name, depth)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn add(&mut self, file: File, name: &str, depth: usize) -> io::Result<bool> {
        let status = file.metadata()?;
        if status.is_dir() {
            return self.add_folder(file.as_fd(), &format!("{name}/"), depth + 1);
        }
        // At some levels we could read it all the same, and all levels must agree.
        if !status.is_file() || status.mode() & 0o400 == 0 {
            return Ok(true);
        }
        self.bytes = self.bytes.saturating_add(status.len());
        if self.bytes > SCRATCH_BYTES {
            return Ok(false);
        }
        append(self.records, name, file.take(status.len())).map(|()| true)
    }
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::os::unix::fs::symlink;

    use super::*;

    fn collected(folder: &Path) -> Option<BTreeMap<String, Vec<u8>>> {
        let mut files = WorkingFiles::new([]).unwrap().collecting().unwrap();
        let folder = File::open(folder).unwrap();
        let fits = collect(folder.as_fd(), files.left.as_mut().unwrap()).unwrap();
        fits.then(|| files.left().unwrap())
    }

    #[test]
    fn regular_files_are_collected_and_no_link_is_followed() {
        let temp = tempfile::tempdir().unwrap();
        let (inside, outside) = (temp.path().join("in"), temp.path().join("out"));
        fs::create_dir_all(inside.join("sub")).unwrap();
        fs::create_dir(&outside).unwrap();
        fs::write(outside.join("secret"), "no").unwrap();
        fs::write(inside.join("empty"), "").unwrap();
        fs::write(inside.join("sub/a.txt"), b"\xff\0").unwrap();
        symlink(&outside, inside.join("folder")).unwrap();
        symlink(outside.join("secret"), inside.join("file")).unwrap();
        let expected = [("empty".into(), vec![]), ("sub/a.txt".into(), vec![255, 0])];
        assert_eq!(collected(&inside), Some(expected.into()));
    }

    #[test]
    fn a_sparse_file_counts_by_its_length() {
        let temp = tempfile::tempdir().unwrap();
        let file = File::create(temp.path().join("holes")).unwrap();
        file.set_len(SCRATCH_BYTES + 1).unwrap();
        assert_eq!(collected(temp.path()), None);
    }

    #[test]
    fn a_given_name_stays_inside_the_folder() {
        for name in ["", "/a", "../a", "a/../../b"] {
            assert!(WorkingFiles::new([(name, &[][..])]).is_err(), "{name}");
        }
    }
}
