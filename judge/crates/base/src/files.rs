//! Reads users' files within a bound, and writes those that they ask for whole or not at all.

use std::fs::{self, Permissions};
use std::io::{self, BufWriter, Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use crate::units::Size;
use crate::{Error, Result};

/// Reads a file, but no more than one byte past `limit`, so that the length shows whether it is
/// too large.
pub fn read_bounded(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    fs::File::open(path)
        .and_then(|file| file.take(limit + 1).read_to_end(&mut bytes))
        .map_err(|error| Error::unreadable(path, error))?;
    Ok(bytes)
}

/// Fails if the `bytes` that [`read_bounded`] gave for `path` pass `limit`.
pub fn require_at_most(path: &Path, bytes: &[u8], limit: u64) -> Result<()> {
    if bytes.len() as u64 > limit {
        let reason = format!("it is larger than {}", Size(limit));
        return Err(Error::unreadable(path, reason));
    }
    Ok(())
}

/// Fails if a path that is to be a folder is a file.
pub fn require_no_file(path: &Path) -> Result<()> {
    if path.is_file() {
        return Err(Error::usage(format!("{} is a file", path.display())).help("give a folder"));
    }
    Ok(())
}

/// Writes a file whole or not at all, and makes the folders above it.
pub fn write_atomically(path: &Path, mut contents: impl Read) -> Result<()> {
    stream_atomically(path, |file| io::copy(&mut contents, file).map(drop))
}

/// As [`write_atomically`], for contents that are made as they are written.
pub fn stream_atomically(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let write = || -> io::Result<()> {
        let folder = path
            .parent()
            .filter(|parent| *parent != "")
            .unwrap_or(Path::new("."));
        fs::create_dir_all(folder)?;
        // The umask narrows this, as for any new file.
        let draft = tempfile::Builder::new()
            .permissions(Permissions::from_mode(0o666))
            .tempfile_in(folder)?;
        let mut buffered = BufWriter::new(draft);
        fill(&mut buffered)?;
        buffered.into_inner()?.persist(path)?;
        Ok(())
    };
    write().map_err(|error| match error.kind() {
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => {
            Error::fault(Error::unwritable(path, error))
        }
        _ => Error::unwritable(path, error),
    })
}
