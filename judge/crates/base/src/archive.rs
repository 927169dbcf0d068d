//! The rules for unpacking an archive that someone else made: which paths are safe, how much may
//! come out, and where it goes. Downloads and zipped problems share them.

use std::fmt;
use std::fs::{self, File, Permissions};
use std::io::{self, Read, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use tempfile::{NamedTempFile, TempDir};

use crate::units::Size;
use crate::{Cancel, Error, Result};

/// The most names that a path in an archive may have.
pub const MAX_DEPTH: usize = 32;
const SCRATCH_PREFIX: &str = "judge-";
/// A file in each scratch folder, locked for as long as its process lives.
const LOCK_FILE: &str = ".judge-scratch-lock";

/// Why an archive or an entry is not unpacked. It is shown after the name of either.
#[derive(Clone, Debug, PartialEq)]
pub enum Refusal {
    /// The path is absolute, or has `..` in it.
    LeavesFolder,
    /// The path has more than [`MAX_DEPTH`] names.
    TooDeep,
    /// It is neither a file nor a folder.
    NotAFile,
    /// It is encrypted.
    Encrypted,
    /// Another entry has the same path.
    Repeated,
    /// It is no archive of the format with this name.
    NotAnArchive(&'static str),
    /// Its data is wrong, in this way.
    Damaged(String),
    /// It cannot be opened, for this reason.
    Unreadable(String),
    /// It has more files than this.
    TooManyFiles(usize),
    /// It has more bytes than this.
    TooLarge(u64),
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::LeavesFolder => f.write_str("has a path that leaves its folder"),
            Self::TooDeep => write!(f, "lies more than {MAX_DEPTH} folders deep"),
            Self::NotAFile => f.write_str("is a link or a special file"),
            Self::Encrypted => f.write_str("needs a password"),
            Self::Repeated => f.write_str("is one of two files of the same name"),
            Self::NotAnArchive(format) => write!(f, "is not a readable {format}"),
            Self::Damaged(how) => write!(f, "is damaged ({how})"),
            Self::Unreadable(why) => write!(f, "cannot be read ({why})"),
            Self::TooManyFiles(most) => write!(f, "holds more than {most} files"),
            Self::TooLarge(most) => write!(f, "unpacks to more than {}", Size(*most)),
        }
    }
}

/// Why unpacking stopped.
#[derive(Debug)]
pub enum UnpackError {
    /// The archive is at fault, so work on others can go on.
    Refused(Refusal),
    /// The machine is at fault, or the work was cancelled.
    Failed(Error),
}

impl From<Refusal> for UnpackError {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

impl From<Error> for UnpackError {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// Counts files and bytes against their limits.
#[derive(Clone, Debug)]
pub struct Budget {
    max_files: usize,
    max_bytes: u64,
    files: usize,
    bytes: u64,
}

impl Budget {
    /// A budget of which nothing is spent.
    pub const fn new(max_files: usize, max_bytes: u64) -> Self {
        Self {
            max_files,
            max_bytes,
            files: 0,
            bytes: 0,
        }
    }

    /// Counts files and bytes, and fails if the totals are then over a limit.
    pub fn spend(&mut self, files: usize, bytes: u64) -> Result<(), Refusal> {
        self.files += files;
        self.bytes = self.bytes.saturating_add(bytes);
        self.check()
    }

    /// Fails once a limit has been passed.
    pub fn check(&self) -> Result<(), Refusal> {
        if self.files > self.max_files {
            Err(Refusal::TooManyFiles(self.max_files))
        } else if self.bytes > self.max_bytes {
            Err(Refusal::TooLarge(self.max_bytes))
        } else {
            Ok(())
        }
    }
}

/// An entry's path with `/` between its names, and without `.` or empty names. A folder keeps its
/// closing slash. Decode the name first: a backslash's byte can be half of a Japanese character.
pub fn relative_path(name: &str) -> Result<String, Refusal> {
    let name = name.replace('\\', "/");
    let names = name.split('/').filter(|part| !matches!(*part, "" | "."));
    let names: Vec<_> = names.collect();
    let has_drive = matches!(name.as_bytes(), [b'A'..=b'Z' | b'a'..=b'z', b':', b'/', ..]);
    if name.starts_with('/') || has_drive || names.contains(&"..") {
        return Err(Refusal::LeavesFolder);
    }
    let is_folder = name.ends_with('/') && !names.is_empty();
    Ok(names.join("/") + if is_folder { "/" } else { "" })
}

/// Fails for a [`relative_path`] that has more than [`MAX_DEPTH`] names.
pub fn check_depth(path: &str) -> Result<(), Refusal> {
    if path.split_terminator('/').count() > MAX_DEPTH {
        return Err(Refusal::TooDeep);
    }
    Ok(())
}

/// Copies an entry that declares `size` bytes. No more is written, as no more was budgeted.
pub fn copy_entry(
    entry: &mut dyn Read,
    size: u64,
    file: &mut File,
    cancel: &Cancel,
) -> Result<(), UnpackError> {
    let wrong_size = || Refusal::Damaged("its archive gives another size for it".into());
    let (mut buffer, mut left) = ([0; 16 << 10], size);
    loop {
        let read = entry.read(&mut buffer);
        cancel.check()?;
        let length = match read {
            Ok(0) if left == 0 => return Ok(()),
            Ok(0) => return Err(wrong_size().into()),
            Ok(length) => length,
            Err(error) => return Err(Refusal::Damaged(error.to_string()).into()),
        };
        left = left.checked_sub(length as u64).ok_or_else(wrong_size)?;
        file.write_all(&buffer[..length]).map_err(scratch_error)?;
    }
}

/// The error for a scratch folder that cannot be made or written.
pub fn scratch_error(error: io::Error) -> Error {
    Error::machine(format!("cannot unpack into a temporary folder: {error}"))
        .help("free some space, or set TMPDIR to another folder")
}

/// Makes a temporary folder `judge-{purpose}-…` that only this user can enter, and removes those
/// that killed runs have left.
pub fn scratch_folder(purpose: &str) -> Result<TempDir> {
    static LOCKS: Mutex<Vec<File>> = Mutex::new(Vec::new());
    let folder = tempfile::Builder::new()
        .prefix(&format!("{SCRATCH_PREFIX}{purpose}-"))
        .permissions(Permissions::from_mode(0o700))
        .tempdir()
        .map_err(scratch_error)?;
    // It is named only once it is locked, so no other run can find it free. A folder on a file
    // system without locks has no such file, and is never taken for abandoned.
    let draft = NamedTempFile::new_in(&folder).map_err(scratch_error)?;
    if draft.as_file().try_lock().is_ok() {
        let lock = draft.persist(folder.path().join(LOCK_FILE));
        let lock = lock.map_err(|failure| scratch_error(failure.error))?;
        let mut locks = LOCKS.lock().unwrap_or_else(PoisonError::into_inner);
        locks.retain(|lock| lock.metadata().is_ok_and(|file| file.nlink() > 0));
        locks.push(lock);
    }
    remove_abandoned(folder.path());
    Ok(folder)
}

/// Removes this user's unlocked scratch folders beside `own`. What fails is left to the next run.
fn remove_abandoned(own: &Path) -> Option<()> {
    let user = own.metadata().ok()?.uid();
    for entry in fs::read_dir(own.parent()?).ok()?.flatten() {
        let is_ours = entry
            .file_name()
            .to_string_lossy()
            .starts_with(SCRATCH_PREFIX)
            && entry
                .metadata()
                .is_ok_and(|found| found.is_dir() && found.uid() == user);
        if is_ours
            && let Ok(lock) = File::options()
                .write(true)
                .open(entry.path().join(LOCK_FILE))
            && lock.try_lock().is_ok()
        {
            let _ = fs::remove_dir_all(entry.path());
        }
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use std::path::Component;

    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded_cases!())]

        #[test]
        fn an_accepted_path_has_only_plain_names(name in r"(\.|\.\.|/|\\|a|C:){0,8}") {
            if let Ok(path) = relative_path(&name) {
                let mut parts = Path::new(&path).components();
                prop_assert!(parts.all(|part| matches!(part, Component::Normal(_))), "{path}");
                prop_assert_eq!(path.matches('a').count(), name.matches('a').count());
            }
        }
    }
}
