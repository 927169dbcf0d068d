//! Fingerprints the engine's sources, so that no cached result outlives the code that made it.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::{fs, io};

fn main() -> io::Result<()> {
    let mut hasher = DefaultHasher::new();
    env!("CARGO_PKG_VERSION").hash(&mut hasher);
    // A published package has no `reference/`; its version stands for it.
    for folder in ["judge", "reference/src"].map(Path::new) {
        if folder.exists() {
            println!("cargo::rerun-if-changed={}", folder.display());
            hash_tree(folder, &mut hasher)?;
        }
    }
    println!("cargo::rustc-env=JUDGE_FINGERPRINT={:x}", hasher.finish());
    // Embedding notices changed files by itself, but not new ones.
    println!("cargo::rerun-if-changed=problems");
    Ok(())
}

fn hash_tree(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    if !path.is_dir() {
        fs::read(path)?.hash(hasher);
        return Ok(());
    }
    let mut children = fs::read_dir(path)?
        .map(|entry| Ok(entry?.path()))
        .collect::<io::Result<Vec<_>>>()?;
    children.sort();
    children
        .iter()
        .try_for_each(|child| hash_tree(child, hasher))
}
