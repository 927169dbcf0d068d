//! Cargo projects whose program uses the project's own library. Dependencies are not fetched.

use std::path::{Path, PathBuf};

use judge_base::Result;

use super::folder::within;
use super::{Source, SourceFile, SourceOptions};

const MANIFEST: &str = "Cargo.toml";

/// The library crate of a Cargo project.
pub struct CargoLibrary {
    /// The name by which the program uses it.
    pub name: String,
    /// Its first file, inside the build folder.
    pub root: String,
}

impl Source {
    /// The project's library, if the program uses one.
    pub fn cargo_library(&self) -> Option<CargoLibrary> {
        let manifest = self
            .files
            .iter()
            .find(|file| Path::new(&file.name).ends_with(MANIFEST))?;
        self.library_of(manifest)
    }

    /// Adds the manifest from among `paths`, if the build needs it.
    pub(super) fn add_manifest(
        &mut self,
        folder: &Path,
        paths: &[PathBuf],
        options: SourceOptions,
    ) -> Result<()> {
        if self.language.cargo.is_none() {
            return Ok(());
        }
        for path in paths.iter().filter(|path| path.ends_with(MANIFEST)) {
            let name = path.strip_prefix(folder).unwrap_or(path).to_string_lossy();
            let manifest = SourceFile::read(path, &name, options.encoding)?;
            if self.library_of(&manifest).is_some() {
                self.files.push(manifest);
                break;
            }
        }
        Ok(())
    }

    fn library_of(&self, manifest: &SourceFile) -> Option<CargoLibrary> {
        let table: toml::Table = manifest.text.parse().ok()?;
        let get = |section: &str, key: &str| table.get(section)?.get(key)?.as_str();
        let name = get("lib", "name")
            .or(get("package", "name"))?
            .replace('-', "_");
        let root = within(
            manifest.folder(),
            get("lib", "path").unwrap_or("src/lib.rs").as_ref(),
        )?;
        let root = self.compiled().iter().find(|file| root == file.name)?;
        let is_word = !name.is_empty()
            && name
                .chars()
                .all(|letter| letter.is_alphanumeric() || letter == '_');
        let uses = [
            format!("{name}::"),
            format!("crate {name}"),
            format!("use {name}"),
        ];
        let mut others = self.compiled().iter().filter(|file| file.name != root.name);
        let is_used = others.any(|file| uses.iter().any(|words| file.text.contains(words)));
        (is_word && is_used).then(|| CargoLibrary {
            name,
            root: root.name.clone(),
        })
    }
}
