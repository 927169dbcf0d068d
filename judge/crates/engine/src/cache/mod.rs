//! The content-addressed store of builds, tests and verdicts.
//!
//! An entry appears by one rename, so neither a second judge nor `kill -9` can expose half of one.
//! Every judge holds a shared lock while it runs, and entries are removed only under the exclusive
//! one, so a path that was handed out stays valid.

mod data;
mod upkeep;

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, SystemTime};

pub use data::{Data, DataFile, DataWriter};
use judge_base::Digest;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tempfile::{NamedTempFile, TempDir};
pub use upkeep::{clear, usage};

/// Everything lies under this name, so that clearing a cache never touches a user's own files.
const LAYOUT: &str = "judge-v1";
const SESSIONS: &str = "sessions";
const SUMMARY: &str = "entry.json";
/// An entry's time of last use is renewed at most this often.
const USE_RESOLUTION: Duration = Duration::from_secs(600);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shelf {
    Builds,
    Tests,
    Verdicts,
    Toolchains,
}

impl Shelf {
    pub const ALL: [Self; 4] = [Self::Builds, Self::Tests, Self::Verdicts, Self::Toolchains];

    pub fn name(self) -> &'static str {
        match self {
            Self::Builds => "builds",
            Self::Tests => "tests",
            Self::Verdicts => "verdicts",
            Self::Toolchains => "toolchains",
        }
    }
}

/// The hash of all that affects an entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Key(Digest);

impl Key {
    pub fn of(parts: &impl Serialize) -> Self {
        Self(Digest::of_value(parts))
    }
}

pub struct Cache {
    root: PathBuf,
    fingerprint: &'static str,
    session: PathBuf,
    lock: File,
    size_limit: u64,
    added: AtomicU64,
    /// Set when the cache lasts only as long as this process.
    _temporary: Option<TempDir>,
}

impl Cache {
    pub fn open(folder: &Path, size_limit: u64, fingerprint: &'static str) -> io::Result<Self> {
        let root = folder.join(LAYOUT);
        fs::create_dir_all(folder)?;
        // Answers lie here, so other users stay out.
        let mut private = fs::DirBuilder::new();
        private.recursive(true).mode(0o700);
        private.create(&root)?;
        let root = root.canonicalize()?;
        if root.to_str().is_none() {
            return Err(io::Error::other("its path is not UTF-8"));
        }
        let lock = upkeep::lock_file(&root)?;
        lock.lock_shared()?;
        for name in Shelf::ALL.map(Shelf::name).into_iter().chain([SESSIONS]) {
            private.create(root.join(name))?;
        }
        Ok(Self {
            session: TempDir::with_prefix_in("", root.join(SESSIONS))?.keep(),
            root,
            fingerprint,
            lock,
            size_limit,
            added: AtomicU64::new(0),
            _temporary: None,
        })
    }

    pub fn temporary() -> io::Result<Self> {
        let folder = TempDir::with_prefix("judge-")?;
        let mut cache = Self::open(folder.path(), u64::MAX, "")?;
        cache._temporary = Some(folder);
        Ok(cache)
    }

    /// Lets another user enter a build or a scratch folder whose name they are told. They can list
    /// nothing, and tests and verdicts stay closed.
    pub fn let_others_reach_builds(&self) -> io::Result<()> {
        let [builds, sessions] = [Shelf::Builds.name(), SESSIONS].map(|name| self.root.join(name));
        [&self.root, &builds, &sessions, &self.session]
            .into_iter()
            .try_for_each(|folder| fs::set_permissions(folder, fs::Permissions::from_mode(0o711)))
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// This process's scratch space, on the same file system as the entries.
    pub fn session(&self) -> &Path {
        &self.session
    }

    /// A record is a value on its own. One that cannot be read is missing.
    pub fn record<T: DeserializeOwned>(&self, shelf: Shelf, key: Key) -> Option<T> {
        read_json(&self.path(shelf, key))
    }

    /// Replaces any record under the key.
    pub fn store(&self, shelf: Shelf, key: Key, value: &impl Serialize) -> io::Result<()> {
        let json = serde_json::to_vec(value)?;
        let mut file = NamedTempFile::new_in(&self.session)?;
        file.write_all(&json)?;
        file.persist(self.path(shelf, key))?;
        self.added
            .fetch_add(json.len().max(4096) as u64, Ordering::Relaxed);
        Ok(())
    }

    /// An entry is a folder of files with a value that describes them.
    pub fn entry<T: DeserializeOwned>(&self, shelf: Shelf, key: Key) -> Option<(PathBuf, T)> {
        let folder = self.path(shelf, key);
        let summary = read_json(&folder.join(SUMMARY))?;
        Some((folder, summary))
    }

    /// The entry under `key`, which `fill` writes into an empty folder if it is missing.
    pub fn entry_or_fill<T: Serialize + DeserializeOwned, E: From<io::Error>>(
        &self,
        shelf: Shelf,
        key: Key,
        fill: impl FnOnce(&Path) -> Result<T, E>,
    ) -> Result<(PathBuf, T), E> {
        if let Some(entry) = self.entry(shelf, key) {
            return Ok(entry);
        }
        let draft = self.scratch_folder()?;
        let summary = fill(draft.path())?;
        let json = serde_json::to_vec(&summary).map_err(io::Error::from)?;
        fs::write(draft.path().join(SUMMARY), json)?;
        self.added
            .fetch_add(upkeep::tree_size(draft.path()), Ordering::Relaxed);
        let folder = self.path(shelf, key);
        if fs::rename(draft.path(), &folder).is_err() {
            // Another judge was quicker, or a power cut left a damaged entry in the way.
            if let Some(entry) = self.entry(shelf, key) {
                return Ok(entry);
            }
            let _ = fs::remove_dir_all(&folder);
            fs::rename(draft.path(), &folder)?;
        }
        Ok((folder, summary))
    }

    pub fn scratch_folder(&self) -> io::Result<TempDir> {
        TempDir::with_prefix_in("", &self.session)
    }

    /// Bytes left on the cache's disk for this user.
    pub fn free_space(&self) -> u64 {
        rustix::fs::statvfs(&self.root).map_or(u64::MAX, |disk| disk.f_bavail * disk.f_frsize)
    }

    fn path(&self, shelf: Shelf, key: Key) -> PathBuf {
        self.root
            .join(shelf.name())
            .join(Digest::of_value(&(self.fingerprint, key)).to_string())
    }
}

impl Drop for Cache {
    /// Upkeep is best effort: what fails now is done by the next judge.
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.session);
        let _ = upkeep::record_growth(&self.root, *self.added.get_mut());
        if self.lock.unlock().is_ok() && self.lock.try_lock().is_ok() {
            upkeep::tidy(&self.root, self.size_limit);
        }
    }
}

fn read_json<T: DeserializeOwned>(path: &Path) -> Option<T> {
    let file = File::open(path).ok()?;
    let value = serde_json::from_str(&io::read_to_string(&file).ok()?).ok()?;
    let used = file.metadata().and_then(|file| file.modified()).ok()?;
    if used.elapsed().is_ok_and(|age| age > USE_RESOLUTION) {
        let _ = file.set_modified(SystemTime::now());
    }
    Some(value)
}
