//! Measures, trims and clears the cache.
//!
//! Every judge holds a shared lock while it runs. The last to leave takes it exclusively, and may
//! remove any entry. One that leaves while others run removes only what was last used before the
//! oldest of them began, so a path that was handed out stays valid.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use tempfile::TempDir;
use walkdir::WalkDir;

use super::kind::{CacheKind, LAYOUT, SESSIONS, SUMMARY};

/// Held shared by every running judge.
const USE_LOCK: &str = "lock";
/// Held exclusively while trimming, and shared while an entry's time of last use is renewed.
const TRIM_LOCK: &str = "trim-lock";
/// In a session's folder: locked while its judge runs, and as old as the session.
const SESSION_LOCK: &str = "running";
/// One size a line. Their sum estimates the whole, so that most runs need not walk the cache.
const LEDGER: &str = "growth";
const LONGEST_LEDGER: usize = 1000;
/// An entry's time of last use is renewed at most this often.
const USE_RESOLUTION: Duration = Duration::from_secs(600);

/// What one of the cache's subfolders holds.
pub struct Usage {
    /// The subfolder.
    pub kind: CacheKind,
    /// How many entries lie in it.
    pub entries: usize,
    /// The disk space that they take.
    pub bytes: u64,
}

/// Measures the cache in `folder`.
pub fn usage(folder: &Path) -> Vec<Usage> {
    let measure = |kind: CacheKind| {
        let entries = children(&folder.join(LAYOUT).join(kind.name()));
        Usage {
            kind,
            entries: entries.len(),
            bytes: entries.iter().map(|entry| tree_size(entry)).sum(),
        }
    };
    CacheKind::ALL.map(measure).into()
}

/// Empties the cache in `folder`. Fails with `WouldBlock` while a judge is using it.
pub fn clear(folder: &Path) -> io::Result<()> {
    let root = folder.join(LAYOUT);
    if !root.exists() {
        return Ok(());
    }
    let lock = lock_file(&root.join(USE_LOCK))?;
    lock.try_lock()?;
    let names = CacheKind::ALL
        .map(CacheKind::name)
        .into_iter()
        .chain([SESSIONS, LEDGER]);
    names
        .map(|name| root.join(name))
        .filter(|path| path.exists())
        .try_for_each(|path| remove(&root, &path))
}

/// One judge's use of the cache.
pub(super) struct Session {
    pub(super) folder: PathBuf,
    use_lock: File,
    _running: File,
}

impl Session {
    pub(super) fn begin(root: &Path) -> io::Result<Self> {
        let use_lock = lock_file(&root.join(USE_LOCK))?;
        use_lock.lock_shared()?;
        let sessions = root.join(SESSIONS);
        fs::DirBuilder::new()
            .recursive(true)
            .mode(0o700)
            .create(&sessions)?;
        let folder = TempDir::with_prefix_in("", sessions)?.keep();
        let running = lock_file(&folder.join(SESSION_LOCK))?;
        running.lock()?;
        Ok(Self {
            folder,
            use_lock,
            _running: running,
        })
    }

    /// Cleans up and trims. That is best effort: what fails now is done by the next judge.
    pub(super) fn end(&self, root: &Path, added_bytes: u64, size_limit: u64) {
        let _ = fs::remove_dir_all(&self.folder);
        let _ = record_growth(root, added_bytes);
        let _ = self.use_lock.unlock();
        let is_alone = self.use_lock.try_lock().is_ok();
        let sessions = children(&root.join(SESSIONS));
        // A killed judge did not record what it added.
        let has_abandoned = is_alone && !sessions.is_empty();
        if has_abandoned {
            sessions
                .iter()
                .for_each(|session| _ = fs::remove_dir_all(session));
        }
        if has_abandoned || ledger_asks_for_trim(root, size_limit) {
            let in_use_since = (!is_alone).then(|| oldest_start(&sessions) - USE_RESOLUTION * 2);
            let _ = trim(root, size_limit, in_use_since);
        }
    }
}

/// Marks the entry whose value is `file` as used now. Fails if it has just been trimmed away.
pub(super) fn renew(root: &Path, path: &Path, file: &File) -> io::Result<()> {
    if file
        .metadata()?
        .modified()?
        .elapsed()
        .is_ok_and(|age| age > USE_RESOLUTION)
    {
        let trim_lock = lock_file(&root.join(TRIM_LOCK))?;
        trim_lock.lock_shared()?;
        fs::metadata(path)?;
        file.set_modified(SystemTime::now())?;
    }
    Ok(())
}

fn lock_file(path: &Path) -> io::Result<File> {
    File::options()
        .append(true)
        .read(true)
        .create(true)
        .open(path)
}

fn record_growth(root: &Path, bytes: u64) -> io::Result<()> {
    if bytes == 0 {
        return Ok(());
    }
    lock_file(&root.join(LEDGER))?.write_all(format!("{bytes}\n").as_bytes())
}

fn ledger_asks_for_trim(root: &Path, size_limit: u64) -> bool {
    let ledger = fs::read_to_string(root.join(LEDGER)).unwrap_or_default();
    let estimate: u64 = ledger
        .lines()
        .filter_map(|line| line.parse::<u64>().ok())
        .sum();
    estimate > size_limit || ledger.lines().count() >= LONGEST_LEDGER
}

/// When the oldest of the sessions that are still running began.
fn oldest_start(sessions: &[PathBuf]) -> SystemTime {
    let start = |session: &PathBuf| {
        let lock = File::open(session.join(SESSION_LOCK)).ok()?;
        let is_running = matches!(lock.try_lock_shared(), Err(TryLockError::WouldBlock));
        lock.metadata().ok().filter(|_| is_running)?.modified().ok()
    };
    sessions
        .iter()
        .filter_map(start)
        .fold(SystemTime::now(), SystemTime::min)
}

/// Removes the entries used longest ago, but none that was used after `in_use_since`.
fn trim(root: &Path, size_limit: u64, in_use_since: Option<SystemTime>) -> io::Result<()> {
    let trim_lock = lock_file(&root.join(TRIM_LOCK))?;
    trim_lock.try_lock()?;
    let last_use = |path: &Path| {
        let value = fs::metadata(path.join(SUMMARY)).or_else(|_| fs::metadata(path));
        value.and_then(|file| file.modified()).ok()
    };
    let mut entries: Vec<_> = CacheKind::ALL
        .iter()
        .flat_map(|kind| children(&root.join(kind.name())))
        .map(|path| (last_use(&path), tree_size(&path), path))
        .collect();
    entries.sort();
    let mut total: u64 = entries.iter().map(|(_, size, _)| size).sum();
    // Going well below the limit keeps the next runs from having to trim again.
    let goal = if total > size_limit {
        size_limit / 4 * 3
    } else {
        total
    };
    for (used, size, path) in entries {
        let is_unused = in_use_since.is_none() || used < in_use_since;
        if total > goal && is_unused && remove(root, &path).is_ok() {
            tracing::debug!(entry = ?path.display(), "cache trim");
            total -= size;
        }
    }
    fs::write(root.join(LEDGER), format!("{total}\n"))
}

/// A folder is moved away first, so that being killed cannot leave half an entry in its place.
fn remove(root: &Path, path: &Path) -> io::Result<()> {
    if !path.is_dir() {
        return fs::remove_file(path);
    }
    let trash = root.join("trash");
    let _ = fs::remove_dir_all(&trash);
    fs::rename(path, &trash)?;
    fs::remove_dir_all(trash)
}

pub(super) fn tree_size(path: &Path) -> u64 {
    let files = WalkDir::new(path).into_iter().flatten();
    files
        .filter_map(|file| file.metadata().ok())
        .map(|file| file.blocks() * 512)
        .sum()
}

fn children(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(|entry| entry.path()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn beside_a_running_judge_only_entries_that_it_cannot_hold_are_trimmed() {
        let folder = TempDir::new().unwrap();
        let root = folder.path();
        let _running = Session::begin(root).unwrap();
        fs::create_dir(root.join("tests")).unwrap();
        let paths = ["old", "renewed", "new"].map(|name| root.join("tests").join(name));
        paths.iter().for_each(|path| fs::write(path, "1").unwrap());
        let yesterday = SystemTime::now() - Duration::from_secs(86_400);
        let files = paths.each_ref().map(|path| File::open(path).unwrap());
        files[..2]
            .iter()
            .for_each(|file| file.set_modified(yesterday).unwrap());
        renew(root, &paths[1], &files[1]).unwrap();

        Session::begin(root).unwrap().end(root, 100, 1);
        assert_eq!(
            paths.each_ref().map(|path| path.exists()),
            [false, true, true]
        );
        assert!(renew(root, &paths[0], &files[0]).is_err());
    }
}
