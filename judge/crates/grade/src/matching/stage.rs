//! Makes a [`Source`] of a program's files. They are copied to a folder of their own first, with the
//! student's data files, so that nothing of another student's or another problem's lies beside them.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use judge_base::archive::{Budget, scratch_error};
use judge_base::units::MIB;
use judge_base::{Error, Result};
use judge_problem::language::{Source, SourceOptions};

use super::file::{File, file_name_words};
use super::program::cargo_package;
use crate::download::Content;
use crate::names::{file_name, shared_start, split_name, split_path, without_suffix};

/// For the data files that are put beside one program.
const DATA: Budget = Budget::new(200, 8 * MIB);
/// Where more files than this end like `util-1.h`, they were named so and not handed in again.
const MAX_RESUBMITTED: usize = 64;

pub(super) enum Staged {
    Loaded {
        source: Arc<Source>,
        /// The data files that came along.
        carried: Vec<usize>,
        /// The files that the program names, and that did not.
        lost: Vec<usize>,
    },
    /// Why these files cannot be a program.
    Unfit(String),
}

/// A program, and the rest of the attempt that it is part of.
pub(super) struct Stage<'a> {
    files: &'a [File],
    /// The entry first.
    program: &'a [usize],
    task: usize,
    /// The folder that is copied, with its closing slash.
    root: &'a str,
    /// What could be the names of files in the program's text.
    named: HashSet<&'a str>,
}

impl<'a> Stage<'a> {
    pub(super) fn new(files: &'a [File], program: &'a [usize], task: usize) -> Self {
        let parts = program.iter().map(|index| &files[*index]);
        let package = cargo_package(files, &files[program[0]]);
        let root = shared_start(parts.clone().map(File::path).chain(package), '/');
        let mut named = HashSet::new();
        if files.len() > program.len() {
            named.extend(parts.flat_map(File::file_names));
        }
        Self {
            files,
            program,
            task,
            root,
            named,
        }
    }

    pub(super) fn load(&self, scratch: &Path, options: SourceOptions) -> Result<Staged> {
        let folder = tempfile::tempdir_in(scratch).map_err(scratch_error)?;
        let folder = folder.path();
        // Each copy, and the index of its file.
        let mut copies = HashMap::new();
        let mut entry = PathBuf::new();
        for (index, name) in self.program.iter().zip(self.names_in_build()) {
            options.cancel.check()?;
            let (file, path) = (&self.files[*index], folder.join(&name[self.root.len()..]));
            match create(&path, &file.bytes) {
                Ok(()) => {}
                Err(error) if is_full(&error) => return Err(scratch_error(error)),
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                    return Ok(Staged::Unfit(format!("two files are both {}", file.path())));
                }
                Err(error) => {
                    return Ok(Staged::Unfit(format!(
                        "{} cannot be a file's name ({error})",
                        file.path()
                    )));
                }
            }
            if copies.is_empty() {
                entry.clone_from(&path);
            }
            copies.insert(path, *index);
        }
        self.copy_data(folder, &mut copies)?;
        let as_handed_in = |text: &str| text.replace(&format!("{}/", folder.display()), self.root);
        let mut source = match self.read(folder, &entry, &mut copies, options) {
            Ok(source) => source,
            Err(error @ (Error::Usage(_) | Error::Fault(_))) => {
                return Ok(Staged::Unfit(as_handed_in(&error.to_string())));
            }
            Err(error) => return Err(error),
        };
        let mut carried = HashSet::new();
        let data = source.data.iter_mut().map(|file| &mut file.path);
        for path in source
            .files
            .iter_mut()
            .map(|file| &mut file.path)
            .chain(data)
        {
            if let Some(index) = copies.get(path) {
                *path = self.files[*index].path().into();
                carried.insert(*index);
            }
        }
        source.notes = source.notes.iter().map(|note| as_handed_in(note)).collect();
        let is_lost = |index: &usize| {
            let file = &self.files[*index];
            !carried.contains(index) && file.language.is_none() && self.is_named(file)
        };
        Ok(Staged::Loaded {
            source: Arc::new(source),
            lost: (0..self.files.len()).filter(is_lost).collect(),
            carried: carried.into_iter().collect(),
        })
    }

    fn read(
        &self,
        folder: &Path,
        entry: &Path,
        copies: &mut HashMap<PathBuf, usize>,
        options: SourceOptions,
    ) -> Result<Source> {
        let (first, rest) = (&self.files[self.program[0]], &self.program[1..]);
        let options = SourceOptions {
            language: first.language.as_ref(),
            ..options
        };
        if rest
            .iter()
            .all(|index| self.files[*index].language.is_none())
            && entry.parent() == Some(folder)
        {
            return Source::from_file(entry, options);
        }
        let source = Source::from_folder(folder, options)?;
        let is_misread = source.language.starts_from_a_file()
            && (source.defect.is_some() || source.entry().path != entry);
        // The name that leaves no doubt about where a project starts.
        let main = entry
            .with_file_name("main")
            .with_extension(entry.extension().unwrap_or_default());
        if !is_misread || main.exists() {
            return Ok(source);
        }
        fs::rename(entry, &main).map_err(scratch_error)?;
        copies.insert(main, self.program[0]);
        Source::from_folder(folder, options)
    }

    /// `util-1.h` becomes `util.h` again, unless the program asks for it by the longer name.
    fn names_in_build(&self) -> Vec<String> {
        let parts = || self.program.iter().map(|index| &self.files[*index]);
        let paths: HashSet<_> = parts().map(File::path).collect();
        let resubmitted = parts()
            .filter(|file| original_path(file.path()) != file.path())
            .count();
        let name = |file: &File| {
            let (original, stem) = (
                original_path(file.path()),
                split_name(file_name(file.path())).0,
            );
            let is_meant = resubmitted > MAX_RESUBMITTED
                || paths.contains(&*original)
                || parts().any(|other| other.spells(stem));
            let name = if is_meant { file.path() } else { &original };
            match &file.notebook_extension {
                Some(extension) => format!("{}{extension}", split_name(name).0),
                None if file.has_added_txt => split_name(name).0.to_owned(),
                None => name.to_owned(),
            }
        };
        parts().map(name).collect()
    }

    /// Whether the program's text has the file's name, or the name that it had before a resubmission.
    fn is_named(&self, file: &File) -> bool {
        let is_spelled = |path: &str| {
            let last = file_name_words(file_name(path)).next_back();
            last.is_some_and(|word| word.contains('.') && self.named.contains(word))
        };
        is_spelled(file.path()) || is_spelled(&original_path(file.path()))
    }

    /// Copies the data files, with those that the program names first, for as long as they fit.
    fn copy_data(&self, folder: &Path, copies: &mut HashMap<PathBuf, usize>) -> Result<()> {
        // An IDE keeps the sources in `src/`, and runs them from the folder above.
        let project = self.root.strip_suffix("src/").unwrap_or(self.root);
        let mut data = Vec::new();
        for (index, file) in self.files.iter().enumerate() {
            let name = file
                .path()
                .strip_prefix(self.root)
                .or(file.path().strip_prefix(project));
            let is_anothers =
                !file.claim.tasks.is_empty() && !file.claim.tasks.contains(&self.task);
            let is_named = self.is_named(file);
            if let (Content::Data(stored), Some(name)) = (&file.item.content, name)
                && (is_named || !is_anothers)
            {
                let is_needed = is_named || name == "Cargo.toml";
                let size = stored.metadata().map_or(0, |metadata| metadata.len());
                data.push((!is_needed, size, index, name));
            }
        }
        data.sort();
        let mut budget = DATA;
        for (_, size, index, name) in data {
            if budget.spend(1, size).is_err() {
                break;
            }
            let original = original_path(name);
            let is_renamed =
                self.named.contains(file_name(&original)) && !self.named.contains(file_name(name));
            let is_shadowed = || {
                self.files
                    .iter()
                    .any(|other| other.path() == original_path(self.files[index].path()))
            };
            let path = folder.join(if is_renamed && !is_shadowed() {
                &original
            } else {
                name
            });
            match self.files[index]
                .item
                .bytes()
                .and_then(|bytes| create(&path, &bytes))
            {
                Ok(()) => _ = copies.insert(path, index),
                Err(error) if is_full(&error) => return Err(scratch_error(error)),
                // It is then reported as a file that did not come along.
                Err(_) => {}
            }
        }
        Ok(())
    }
}

/// The path without the suffix of a resubmission.
pub(super) fn original_path(path: &str) -> String {
    let (folder, name) = split_path(path);
    let (stem, extension) = split_name(name);
    format!("{folder}{}{extension}", without_suffix(stem))
}

pub(super) fn create(path: &Path, bytes: &[u8]) -> io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    fs::File::create_new(path)?.write_all(bytes)
}

pub(super) fn is_full(error: &io::Error) -> bool {
    matches!(
        error.kind(),
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded
    )
}
