//! The folder in which runs work, on the host's file system.

use std::fs::{self, File};
use std::io::{self, Seek};
use std::mem::MaybeUninit;
use std::path::{Path, PathBuf};

use rustix::fs::RawDir;

use crate::confinement::scratch::{self, ScratchUse};

pub(super) struct ScratchFolder {
    pub(super) path: PathBuf,
    pub(super) open: File,
    /// Whether `open` lists files that were made after it. On btrfs, some kernels hide them.
    lists_new_files: bool,
}

impl ScratchFolder {
    /// The folder must be empty.
    pub(super) fn open(path: &Path) -> io::Result<Self> {
        let open = File::open(path)?;
        let was_empty = seems_empty(&open)?;
        let lists_new_files =
            was_empty && fs::write(path.join("trial"), "").is_ok() && !seems_empty(&open)?;
        scratch::clear(path)?;
        Ok(Self {
            path: path.to_owned(),
            open,
            lists_new_files,
        })
    }

    /// Most runs write no file, which shows without opening the folder again.
    pub(super) fn measure(&self) -> io::Result<ScratchUse> {
        Ok(if self.lists_new_files && seems_empty(&self.open)? {
            ScratchUse::default()
        } else {
            scratch::measure(&self.path, ScratchUse::RUN_LIMIT)
        })
    }
}

fn seems_empty(mut folder: &File) -> io::Result<bool> {
    folder.rewind()?;
    let mut buffer = [MaybeUninit::uninit(); 1024];
    let mut entries = RawDir::new(folder, &mut buffer);
    while let Some(entry) = entries.next() {
        if !entry.is_ok_and(|entry| [c".", c".."].contains(&entry.file_name())) {
            return Ok(false);
        }
    }
    Ok(true)
}
