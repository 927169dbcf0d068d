//! Replaces a file whole or not at all, with a look at the new contents in between.

use std::fs::{self, File, Metadata, OpenOptions, Permissions};
use std::io::{self, BufWriter, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
use std::path::{Path, PathBuf};

use judge_base::{Error, Result};
use tempfile::NamedTempFile;

/// The next contents of a file, which lie beside it under a hidden name.
pub(crate) struct Draft {
    path: PathBuf,
    file: NamedTempFile,
}

impl Draft {
    /// Writes the contents, with the mode and the group of the file that they will replace.
    pub(crate) fn new(
        path: &Path,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<Self> {
        let write = || -> io::Result<_> {
            let folder = path.parent().unwrap_or(path);
            fs::create_dir_all(folder)?;
            let old = fs::metadata(path).ok();
            // The umask narrows this, as for any new file.
            let at_first =
                (old.as_ref()).map_or(Permissions::from_mode(0o666), Metadata::permissions);
            let file = (tempfile::Builder::new().permissions(at_first)).tempfile_in(folder)?;
            if let Some(old) = old {
                // Only a member of the group may do this, and not on every file system.
                let _ = fchown(file.as_file(), None, Some(old.gid()));
                file.as_file().set_permissions(old.permissions())?;
            }
            let mut buffered = BufWriter::new(file);
            fill(&mut buffered)?;
            Ok(buffered.into_inner()?)
        };
        Ok(Self {
            path: path.to_owned(),
            file: write().map_err(|error| unwritable(path, error))?,
        })
    }

    /// Waits until the disk has the contents.
    pub(crate) fn sync(&self) -> Result<()> {
        (self.file.as_file().sync_all()).map_err(|error| unwritable(&self.path, error))
    }

    pub(crate) fn persist(self) -> Result<()> {
        match self.file.persist(&self.path) {
            Ok(_) => Ok(()),
            Err(failure) => Err(unwritable(&self.path, failure.error)),
        }
    }
}

/// Copies `grades.csv` to `grades.kept-1.csv`, or to the next such name that is free.
pub(crate) fn keep_copy(path: &Path) -> Result<PathBuf> {
    let extension = path.extension().unwrap_or_default().display();
    let mut copies = (1..).map(|number| path.with_extension(format!("kept-{number}.{extension}")));
    let copy = copies.find(|copy| copy.symlink_metadata().is_err());
    let copy = copy.expect("there is no last number");
    fs::copy(path, &copy).map_err(|error| unwritable(&copy, error))?;
    Ok(copy)
}

/// Waits until no other `judge` writes in the folder, and keeps them out while the result lives.
/// The lock is the folder's because a file that is replaced loses its own.
pub(crate) fn lock_folder(folder: &Path) -> Result<File> {
    let file = File::open(folder).and_then(|file| file.lock().map(|()| file));
    file.map_err(|error| unwritable(folder, error))
}

/// Adds bytes to the end of a file, which it makes if need be.
pub(crate) fn append(path: &Path, bytes: &[u8]) -> Result<()> {
    let file = OpenOptions::new().append(true).create(true).open(path);
    (file.and_then(|mut file| file.write_all(bytes))).map_err(|error| unwritable(path, error))
}

/// A full disk is no fault of the call.
pub(crate) fn unwritable(path: &Path, error: io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => {
            Error::fault(Error::unwritable(path, error))
        }
        _ => Error::unwritable(path, error),
    }
}
