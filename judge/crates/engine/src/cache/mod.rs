//! The content-addressed store of builds, tests and verdicts.
//!
//! An entry is a value, or a folder of files with a value that describes them. Each kind has its own
//! type of key in [`keys`]. An entry appears by one rename, so neither a second judge nor `kill -9`
//! can expose half of one. No entry that a running judge has been given is removed, and one that is
//! damaged counts as missing.

mod data;
mod error;
mod integrity;
pub mod keys;
mod kind;
#[cfg(test)]
mod tests;
mod upkeep;

use std::any::type_name;
use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

pub use data::{Data, DataFile, DataWriter};
pub use error::cache_error;
use integrity::{Condition, Manifest};
use judge_base::{Digest, IoContext, Result};
use keys::{CacheKey, Reuse};
pub use kind::CacheKind;
use kind::{LAYOUT, SESSIONS, SUMMARY};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tempfile::{NamedTempFile, TempDir};
use upkeep::Session;
pub use upkeep::{Usage, clear, usage};

use crate::settings::Settings;

/// An open cache. It is trimmed to its size when dropped.
pub struct Cache {
    root: PathBuf,
    fingerprint: &'static str,
    rerun: bool,
    size_limit: u64,
    session: Session,
    /// The bytes stored since it was opened.
    added: AtomicU64,
    /// Set when the cache lasts only as long as this process.
    _temporary: Option<TempDir>,
}

impl Cache {
    pub(crate) fn open(folder: &Path, settings: &Settings) -> io::Result<Self> {
        let mut cache = Self::in_folder(folder)?;
        (cache.fingerprint, cache.rerun) = (settings.fingerprint, settings.rerun);
        cache.size_limit = settings.cache_size;
        Ok(cache)
    }

    /// An empty cache that is removed when dropped.
    pub fn temporary() -> Result<Self> {
        let folder = TempDir::with_prefix("judge-").context("make a temporary folder")?;
        let mut cache = Self::in_folder(folder.path()).map_err(cache_error)?;
        cache._temporary = Some(folder);
        Ok(cache)
    }

    fn in_folder(folder: &Path) -> io::Result<Self> {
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
        let session = Session::begin(&root)?;
        for kind in CacheKind::ALL {
            private.create(root.join(kind.name()))?;
        }
        Ok(Self {
            root,
            fingerprint: "",
            rerun: false,
            size_limit: u64::MAX,
            session,
            added: AtomicU64::new(0),
            _temporary: None,
        })
    }

    /// Lets another user enter a build or a scratch folder whose name they are told. They can list
    /// nothing, and tests and verdicts stay closed.
    pub(crate) fn let_others_reach_builds(&self) -> Result<()> {
        let [builds, sessions] =
            [CacheKind::Builds.name(), SESSIONS].map(|name| self.root.join(name));
        [&self.root, &builds, &sessions, &self.session.folder]
            .into_iter()
            .try_for_each(|folder| fs::set_permissions(folder, fs::Permissions::from_mode(0o711)))
            .map_err(cache_error)
    }

    /// Whether the results of earlier runs are ignored.
    pub(crate) fn is_rerun(&self) -> bool {
        self.rerun
    }

    pub(crate) fn root(&self) -> &Path {
        &self.root
    }

    /// This process's scratch space, on the same file system as the entries.
    pub(crate) fn session(&self) -> &Path {
        &self.session.folder
    }

    /// A new empty folder in this process's scratch space.
    pub fn scratch_folder(&self) -> Result<TempDir> {
        TempDir::with_prefix_in("", self.session()).map_err(cache_error)
    }

    /// Bytes left on the cache's disk for this user.
    pub(crate) fn free_space(&self) -> u64 {
        rustix::fs::statvfs(&self.root).map_or(u64::MAX, |disk| disk.f_bavail * disk.f_frsize)
    }

    /// The value under `key`. One that cannot be read is missing.
    pub fn get<K: CacheKey, T: DeserializeOwned>(&self, key: &K) -> Option<T> {
        let entry = self.path(key);
        self.read::<K, T>(&entry, &entry)
    }

    /// Stores a value in place of any under `key`.
    pub fn put(&self, key: &impl CacheKey, value: &impl Serialize) -> Result<()> {
        let entry = self.path(key);
        let text = integrity::encode(&entry, value);
        self.record_growth(&entry, text.len().max(4096) as u64);
        self.write(&entry, &text).map_err(cache_error)
    }

    /// The value under `key`, which `compute` gives if it is missing. An error is not kept.
    pub fn get_or_compute<T: Serialize + DeserializeOwned>(
        &self,
        key: &impl CacheKey,
        compute: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        if let Some(known) = self.get(key) {
            return Ok(known);
        }
        let value = compute()?;
        // Forgetting it costs only time.
        let _ = self.put(key, &value);
        Ok(value)
    }

    /// Whether there is a folder under `key`. It may yet turn out to be damaged.
    pub(crate) fn has_folder(&self, key: &impl CacheKey) -> bool {
        self.path(key).is_dir()
    }

    /// The folder under `key`, and the value that describes its files.
    pub(crate) fn folder<K: CacheKey, T: Serialize + DeserializeOwned>(
        &self,
        key: &K,
    ) -> Option<(PathBuf, T)> {
        let folder = self.path(key);
        let summary_file = folder.join(SUMMARY);
        let (mut manifest, summary) = self.read::<K, (Manifest, T)>(&folder, &summary_file)?;
        match manifest.check(&folder) {
            Condition::Untouched => {}
            Condition::Verified => drop(self.write(
                &summary_file,
                &integrity::encode(&folder, &(manifest, &summary)),
            )),
            Condition::Damaged => {
                tracing::debug!(entry = ?folder, "cache entry is damaged");
                return None;
            }
        }
        Some((folder, summary))
    }

    /// The folder under `key` and its value. If it is missing, `fill` writes it into an empty folder.
    pub fn folder_or_fill<T: Serialize + DeserializeOwned>(
        &self,
        key: &impl CacheKey,
        fill: impl FnOnce(&Path) -> Result<T>,
    ) -> Result<(PathBuf, T)> {
        if let Some(known) = self.folder(key) {
            return Ok(known);
        }
        let draft = self.scratch_folder()?;
        let summary = fill(draft.path())?;
        self.put_folder(key, draft, summary)
    }

    /// Makes a [`Self::scratch_folder`] the entry under `key`, unless another judge was quicker.
    pub(crate) fn put_folder<T: Serialize + DeserializeOwned>(
        &self,
        key: &impl CacheKey,
        draft: TempDir,
        summary: T,
    ) -> Result<(PathBuf, T)> {
        let folder = self.path(key);
        let manifest = Manifest::of(draft.path()).map_err(cache_error)?;
        let text = integrity::encode(&folder, &(manifest, &summary));
        fs::write(draft.path().join(SUMMARY), text).map_err(cache_error)?;
        self.record_growth(&folder, upkeep::tree_size(draft.path()));
        if fs::rename(draft.path(), &folder).is_err() {
            if let Some(known) = self.folder(key) {
                return Ok(known);
            }
            // A damaged entry is in the way.
            let _ = fs::remove_dir_all(&folder).or_else(|_| fs::remove_file(&folder));
            fs::rename(draft.path(), &folder).map_err(cache_error)?;
        }
        Ok((folder, summary))
    }

    fn path<K: CacheKey>(&self, key: &K) -> PathBuf {
        let digest = Digest::of_value(&(self.fingerprint, type_name::<K>(), key));
        self.root.join(K::KIND.name()).join(digest.to_string())
    }

    /// Reads the value of `entry` from `file`.
    fn read<K: CacheKey, T: DeserializeOwned>(&self, entry: &Path, file: &Path) -> Option<T> {
        let key = type_name::<K>().rsplit("::").next();
        if self.rerun && K::REUSE == Reuse::UnlessRerun {
            tracing::debug!(key, ?entry, "cache ignored for --rerun");
            return None;
        }
        let text = self.read_and_renew(file).ok();
        let value = text.and_then(|text| integrity::decode(entry, &text));
        tracing::debug!(
            key,
            ?entry,
            "cache {}",
            if value.is_some() { "hit" } else { "miss" }
        );
        value
    }

    fn read_and_renew(&self, path: &Path) -> io::Result<String> {
        let file = File::open(path)?;
        upkeep::renew(&self.root, path, &file)?;
        io::read_to_string(file)
    }

    fn write(&self, path: &Path, text: &str) -> io::Result<()> {
        let mut file = NamedTempFile::new_in(self.session())?;
        file.write_all(text.as_bytes())?;
        file.persist(path)?;
        Ok(())
    }

    fn record_growth(&self, entry: &Path, bytes: u64) {
        tracing::debug!(entry = ?entry.display(), bytes, "cache store");
        self.added.fetch_add(bytes, Ordering::Relaxed);
    }
}

impl Drop for Cache {
    fn drop(&mut self) {
        self.session
            .end(&self.root, *self.added.get_mut(), self.size_limit);
    }
}
