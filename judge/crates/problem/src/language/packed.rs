//! A source in the form in which it travels to another machine.

use std::path::{Component, Path};

use judge_base::{Digest, Error, Result};
use serde::{Deserialize, Serialize};

use super::{DataFile, Languages, Project, Source, SourceDefect, SourceFile};
use crate::guarantee::Guarantee;

/// A [`Source`] that can be serialized. It names its language's row, and does not hold it.
#[derive(Serialize, Deserialize)]
pub struct PackedSource {
    language: String,
    /// The digest of the language's row, which must be the same on both sides.
    row: Option<Digest>,
    files: Vec<PackedFile>,
    /// The name and the contents of each data file.
    data: Vec<(String, Vec<u8>)>,
    flags: Option<Vec<String>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    own_flags: Vec<String>,
    project: Option<Project>,
    #[serde(default, skip_serializing_if = "Guarantee::is_empty")]
    compiler_guarantee: Guarantee,
    compiled: usize,
    defect: Option<SourceDefect>,
}

#[derive(Serialize, Deserialize)]
struct PackedFile {
    path: String,
    name: String,
    text: String,
    is_driver: bool,
}

impl PackedSource {
    /// Packs a source.
    pub fn of(source: &Source) -> Self {
        let files = source.files.iter().map(|file| PackedFile {
            path: file.path.display().to_string(),
            name: file.name.clone(),
            text: file.text.clone(),
            is_driver: file.is_driver,
        });
        Self {
            language: source.language.id.clone(),
            row: source.language.digest,
            files: files.collect(),
            data: source
                .data
                .iter()
                .map(|file| (file.name.clone(), file.bytes.to_vec()))
                .collect(),
            flags: source.flags.clone(),
            own_flags: source.own_flags.clone(),
            project: source.project.clone(),
            compiler_guarantee: source.compiler_guarantee,
            compiled: source.compiled,
            defect: source.defect.clone(),
        }
    }

    /// Clears the files' paths, so that the digest is the same on every machine.
    pub fn clear_paths(&mut self) {
        self.files.iter_mut().for_each(|file| file.path.clear());
    }

    /// Makes the source again. Fails if `languages` defines its language in another way.
    pub fn unpack(self, languages: &Languages) -> Result<Source> {
        let language = languages
            .all()
            .iter()
            .find(|row| row.id == self.language && row.digest == self.row);
        let language = language.cloned().ok_or_else(|| {
            Error::fault(format!(
                "the worker defines the language `{}` in another way; give both sides the same --languages file",
                self.language
            ))
        })?;
        // The worker writes these files before anything is confined.
        let stays_inside = |name: &String| {
            Path::new(name)
                .components()
                .all(|part| matches!(part, Component::Normal(_)))
        };
        let data_names = self.data.iter().map(|(name, _)| name);
        let project_names = self.project.iter().flat_map(|project| {
            let files = project.files.iter().map(|file| &file.name);
            files
                .chain(&project.folders)
                .chain([&project.command.artifact])
        });
        let names = self.files.iter().map(|file| &file.name);
        let are_inside = names
            .chain(data_names)
            .chain(project_names)
            .all(stays_inside);
        if !(1..=self.files.len()).contains(&self.compiled) || !are_inside {
            return Err(Error::fault(
                "the job's source has no file, or one outside its folder",
            ));
        }
        let files = self.files.into_iter().map(|file| SourceFile {
            path: file.path.into(),
            name: file.name,
            text: file.text,
            is_driver: file.is_driver,
        });
        let data = self.data.into_iter().map(|(name, bytes)| DataFile {
            path: (&name).into(),
            name,
            bytes: bytes.into(),
        });
        Ok(Source {
            data: data.collect(),
            flags: self.flags,
            own_flags: self.own_flags,
            hidden: Vec::new(),
            project: self.project,
            compiler_guarantee: self.compiler_guarantee,
            is_lone: false,
            watches_input: false,
            language,
            files: files.collect(),
            compiled: self.compiled,
            defect: self.defect,
            notes: Vec::new(),
            guessed_encoding: None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_file_may_leave_the_build_folder() {
        let languages = Languages::load(None).unwrap();
        let source = Source::from_text(languages.named("c").unwrap(), "a.c".as_ref(), "");
        for (name, is_taken) in [
            ("lib/a.c", true),
            ("../a.c", false),
            ("/a.c", false),
            ("b/../../a.c", false),
        ] {
            let mut packed = PackedSource::of(&source);
            packed.files[0].name = name.into();
            assert_eq!(packed.unpack(&languages).is_ok(), is_taken, "{name}");
            let mut packed = PackedSource::of(&source);
            packed.data.push((name.into(), Vec::new()));
            assert_eq!(packed.unpack(&languages).is_ok(), is_taken, "{name}");
        }
    }

    #[test]
    fn data_files_travel_as_bytes_and_count_in_the_digest() {
        let languages = Languages::load(None).unwrap();
        let bare = Source::from_text(languages.named("c").unwrap(), "a.c".as_ref(), "");
        let mut source = bare.clone();
        source.data.push(DataFile {
            path: "t.bin".into(),
            name: "t.bin".into(),
            bytes: [0xff, b'\r', 0].into(),
        });
        let arrived = PackedSource::of(&source).unpack(&languages).unwrap();
        assert_eq!(*arrived.data[0].bytes, [0xff, b'\r', 0]);
        assert_eq!(arrived.digest(), source.digest());
        assert_ne!(arrived.digest(), bare.digest());
    }
}
