//! Notices entries that were emptied, cut or overwritten, so that they are made again.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::sync::LazyLock;

use judge_base::Digest;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use walkdir::{DirEntry, WalkDir};

use super::kind::SUMMARY;

/// A value as it is stored: a checksum on one line, then its JSON. The checksum covers the entry's
/// name too, so that one entry cannot pass for another.
pub(super) fn encode(entry: &Path, value: &impl Serialize) -> String {
    let json =
        serde_json::to_string(value).expect("cached values hold only text, numbers and lists");
    format!("{}\n{json}", checksum(entry, &json))
}

/// The value that [`encode`] wrote for this entry, unless it is damaged.
pub(super) fn decode<T: DeserializeOwned>(entry: &Path, text: &str) -> Option<T> {
    let (stated, json) = text.split_once('\n')?;
    if stated != checksum(entry, json) {
        return None;
    }
    serde_json::from_str(json).ok()
}

fn checksum(entry: &Path, json: &str) -> String {
    let name = entry.file_name().unwrap_or_default().to_string_lossy();
    Digest::of_value(&(name, Digest::of(json.as_bytes()))).to_string()
}

/// What the files of an entry were when it was made.
#[derive(Serialize, Deserialize)]
pub(super) struct Manifest {
    /// Covers their names, their bytes, and whether they can be executed.
    contents: Digest,
    /// Covers their times of change, and this boot of the machine. While it holds, nothing has written
    /// to them and no power cut has lost a write, so they need not be read.
    stamp: Option<Digest>,
}

/// What a look at an entry's files has shown.
pub(super) enum Condition {
    /// Nothing has touched them.
    Untouched,
    /// They were read and are whole. Storing the manifest again spares the next judge that.
    Verified,
    Damaged,
}

impl Manifest {
    pub(super) fn of(folder: &Path) -> io::Result<Self> {
        let files = files(folder)?;
        Ok(Self {
            stamp: stamp(&files)?,
            contents: contents(folder, &files)?,
        })
    }

    /// Compares the files in `folder` with the manifest, and renews its stamp.
    pub(super) fn check(&mut self, folder: &Path) -> Condition {
        let mut check = || {
            let files = files(folder)?;
            let stamp = stamp(&files)?;
            if stamp.is_some() && stamp == self.stamp {
                return Ok(Condition::Untouched);
            }
            self.stamp = stamp;
            let is_whole = contents(folder, &files)? == self.contents;
            io::Result::Ok(if is_whole {
                Condition::Verified
            } else {
                Condition::Damaged
            })
        };
        check().unwrap_or(Condition::Damaged)
    }
}

fn files(folder: &Path) -> io::Result<Vec<DirEntry>> {
    let mut entries = WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter()
        .collect::<Result<Vec<_>, _>>()?;
    entries.retain(|entry| {
        !entry.file_type().is_dir() && (entry.depth() > 1 || entry.file_name() != SUMMARY)
    });
    Ok(entries)
}

fn contents(folder: &Path, files: &[DirEntry]) -> io::Result<Digest> {
    let describe = |entry: &DirEntry| {
        let name = entry.path().strip_prefix(folder).unwrap_or(entry.path());
        let is_executable = entry.metadata()?.mode() & 0o100 != 0;
        Ok((
            name.display().to_string(),
            is_executable,
            Digest::of_stream(File::open(entry.path())?)?,
        ))
    };
    Ok(Digest::of_value(
        &files.iter().map(describe).collect::<io::Result<Vec<_>>>()?,
    ))
}

/// `None` on a system that does not tell one boot from the next.
fn stamp(files: &[DirEntry]) -> io::Result<Option<Digest>> {
    static BOOT: LazyLock<Option<String>> =
        LazyLock::new(|| fs::read_to_string("/proc/sys/kernel/random/boot_id").ok());
    let describe = |entry: &DirEntry| {
        let file = entry.metadata()?;
        Ok((file.ino(), file.len(), file.ctime(), file.ctime_nsec()))
    };
    let files = files.iter().map(describe).collect::<io::Result<Vec<_>>>()?;
    Ok(BOOT.as_ref().map(|boot| Digest::of_value(&(boot, files))))
}
