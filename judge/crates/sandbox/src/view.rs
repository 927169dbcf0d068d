//! The part of the file system that a confined program can read.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

/// Everything appears at its own path, so one command line serves every level.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ReadablePaths {
    /// Canonical paths, none beneath another.
    pub(super) readable: Vec<PathBuf>,
    /// Symbolic links that lead into `readable`, as (link, target).
    pub(super) links: Vec<(PathBuf, PathBuf)>,
    /// Folders that were split up around something hidden.
    pub(super) split: Vec<PathBuf>,
}

impl ReadablePaths {
    /// Shows what exists of `shown`, except for the canonical `hidden` paths strictly beneath it.
    pub fn new(shown: &[PathBuf], hidden: &BTreeSet<PathBuf>) -> Self {
        let mut view = Self::default();
        for path in shown {
            let Ok(real) = path.canonicalize() else {
                continue;
            };
            if *path != real {
                view.links.push((path.clone(), real.clone()));
            }
            view.show(real, hidden);
        }
        view.readable.sort();
        view.readable.dedup_by(|next, kept| next.starts_with(kept));
        view.links.sort();
        view.links
            .dedup_by(|next, kept| next.0.starts_with(&kept.0));
        let readable = &view.readable;
        view.links
            .retain(|(link, _)| !readable.iter().any(|path| link.starts_with(path)));
        view
    }

    /// Adds a canonical folder of ours, such as a finished build.
    pub fn with(&self, folder: &Path) -> Self {
        let mut view = self.clone();
        view.readable.push(folder.to_owned());
        view
    }

    /// Neither a mount nor a Landlock rule can leave a child out, so a folder that holds something
    /// hidden is shown entry by entry.
    fn show(&mut self, path: PathBuf, hidden: &BTreeSet<PathBuf>) {
        let holds_hidden = hidden
            .range::<PathBuf, _>(&path..)
            .find(|secret| **secret != path)
            .is_some_and(|secret| secret.starts_with(&path));
        if !holds_hidden {
            self.readable.push(path);
            return;
        }
        for entry in fs::read_dir(&path).into_iter().flatten().flatten() {
            let child = entry.path();
            // A name that is not UTF-8 cannot be sent to the supervisor, and no toolchain needs one.
            if hidden.contains(&child) || child.to_str().is_none() {
                continue;
            }
            match fs::read_link(&child) {
                Ok(target) => self.links.push((child, target)),
                Err(_) => self.show(child, hidden),
            }
        }
        self.split.push(path);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hidden_folder_is_cut_out_of_a_shown_one() {
        let temp = tempfile::tempdir().unwrap();
        let root = temp.path().canonicalize().unwrap();
        for folder in ["lib/a", "lib/b/course", "lib/b/c", "bin"] {
            fs::create_dir_all(root.join(folder)).unwrap();
        }
        std::os::unix::fs::symlink("bin", root.join("sbin")).unwrap();
        let shown = ["lib", "lib/a", "sbin", "absent"].map(|name| root.join(name));
        let view = ReadablePaths::new(&shown, &[root.join("lib/b/course")].into());
        assert_eq!(
            view.readable,
            ["bin", "lib/a", "lib/b/c"].map(|name| root.join(name))
        );
        assert_eq!(view.links, [(root.join("sbin"), root.join("bin"))]);
    }
}
