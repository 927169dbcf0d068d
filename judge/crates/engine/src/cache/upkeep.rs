//! Measures, trims and clears the cache.

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use super::{LAYOUT, SESSIONS, SUMMARY, Shelf};

/// One size a line. Their sum estimates the whole, so that most runs need not walk the cache.
const LEDGER: &str = "growth";
const LONGEST_LEDGER: usize = 1000;

pub struct Usage {
    pub shelf: Shelf,
    pub entries: usize,
    pub bytes: u64,
}

pub fn usage(folder: &Path) -> Vec<Usage> {
    let measure = |shelf: Shelf| {
        let entries = children(&folder.join(LAYOUT).join(shelf.name()));
        Usage {
            shelf,
            entries: entries.len(),
            bytes: entries.iter().map(|entry| tree_size(entry)).sum(),
        }
    };
    Shelf::ALL.map(measure).into()
}

/// Fails with `WouldBlock` while a judge is using the cache.
pub fn clear(folder: &Path) -> io::Result<()> {
    let root = folder.join(LAYOUT);
    if !root.exists() {
        return Ok(());
    }
    let lock = lock_file(&root)?;
    lock.try_lock()?;
    let names = Shelf::ALL
        .map(Shelf::name)
        .into_iter()
        .chain([SESSIONS, LEDGER]);
    names
        .map(|name| root.join(name))
        .filter(|path| path.exists())
        .try_for_each(|path| remove(&root, &path))
}

pub(super) fn lock_file(root: &Path) -> io::Result<File> {
    File::options()
        .append(true)
        .read(true)
        .create(true)
        .open(root.join("lock"))
}

pub(super) fn record_growth(root: &Path, bytes: u64) -> io::Result<()> {
    if bytes == 0 {
        return Ok(());
    }
    let mut ledger = File::options()
        .append(true)
        .create(true)
        .open(root.join(LEDGER))?;
    ledger.write_all(format!("{bytes}\n").as_bytes())
}

/// Removes what killed judges left, and the entries used longest ago. Needs the exclusive lock.
pub(super) fn tidy(root: &Path, size_limit: u64) {
    let abandoned = children(&root.join(SESSIONS));
    for session in &abandoned {
        let _ = fs::remove_dir_all(session);
    }
    let ledger = fs::read_to_string(root.join(LEDGER)).unwrap_or_default();
    let estimate: u64 = ledger
        .lines()
        .filter_map(|line| line.parse::<u64>().ok())
        .sum();
    // A killed judge did not record what it added.
    if estimate <= size_limit && abandoned.is_empty() && ledger.lines().count() < LONGEST_LEDGER {
        return;
    }
    let mut entries: Vec<_> = Shelf::ALL
        .iter()
        .flat_map(|shelf| children(&root.join(shelf.name())))
        .map(|path| {
            let summary = fs::metadata(path.join(SUMMARY)).or_else(|_| fs::metadata(&path));
            (
                summary.and_then(|file| file.modified()).ok(),
                tree_size(&path),
                path,
            )
        })
        .collect();
    entries.sort();
    let mut total: u64 = entries.iter().map(|(_, size, _)| size).sum();
    // Going well below the limit keeps the next runs from having to trim again.
    let goal = if total > size_limit {
        size_limit / 4 * 3
    } else {
        total
    };
    for (_, size, path) in entries {
        if total > goal && remove(root, &path).is_ok() {
            total -= size;
        }
    }
    let _ = fs::write(root.join(LEDGER), format!("{total}\n"));
}

/// A folder is moved away first, so that being killed cannot leave half an entry in its place.
fn remove(root: &Path, path: &Path) -> io::Result<()> {
    if !path.is_dir() {
        return fs::remove_file(path);
    }
    let doomed = root.join("doomed");
    let _ = fs::remove_dir_all(&doomed);
    fs::rename(path, &doomed)?;
    fs::remove_dir_all(doomed)
}

pub(super) fn tree_size(path: &Path) -> u64 {
    let Ok(file) = fs::symlink_metadata(path) else {
        return 0;
    };
    let inside = if file.is_dir() {
        children(path)
    } else {
        Vec::new()
    };
    file.blocks() * 512 + inside.iter().map(|child| tree_size(child)).sum::<u64>()
}

fn children(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(|entry| entry.path()).collect()
}
