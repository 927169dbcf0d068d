//! Reads a program from a file or a folder, and decodes its files.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use judge_base::files::read_bounded;
use judge_base::text::{Encoding, natural_order, normalise};
use judge_base::{Error, Result};
use walkdir::{DirEntry, WalkDir};

use super::{MAX_BYTES, MAX_DEPTH, MAX_FILES, Source, SourceDefect, SourceFile, SourceOptions};
use crate::language::folder::Folder;
use crate::language::{Language, is_generated_folder, is_ignored_name};

impl Source {
    /// Reads a file or a folder as one program.
    pub fn from_path(path: &Path, options: SourceOptions) -> Result<Self> {
        if path.is_dir() {
            Self::from_folder(path, options)
        } else {
            Self::from_file(path, options)
        }
    }

    /// Reads one file, with the files beside or below it that it includes or names.
    pub fn from_file(path: &Path, options: SourceOptions) -> Result<Self> {
        let bytes = read_bounded(path, MAX_BYTES)?;
        let language = options
            .language
            .cloned()
            .or_else(|| options.languages.of_file(path));
        let language = language.ok_or_else(|| {
            Error::usage(format!("cannot tell the language of {}", path.display()))
                .help(format!("give it with --lang: {}", options.languages.ids()))
        })?;
        let mut source = Self::empty(language);
        source.add(path, String::new(), &bytes, options.encoding);
        source.name_lone_file();
        source.is_lone = true;
        let folder = &mut Folder::new(path.parent().unwrap_or(Path::new("")));
        source.add_included(folder, options)?;
        source.add_data(folder, options)?;
        Ok(source)
    }

    /// Makes a program of one file that is not read from disk. `path` names it in messages.
    pub fn from_text(language: Arc<Language>, path: &Path, text: &str) -> Self {
        let mut source = Self::empty(language);
        source.add(path, String::new(), text.as_bytes(), None);
        source.name_lone_file();
        source
    }

    /// Reads all the sources and headers in a folder as one program, with the other files there
    /// that they include or name.
    pub fn from_folder(folder: &Path, options: SourceOptions) -> Result<Self> {
        let mut notes = Vec::new();
        let paths = list_files(folder, &mut notes)?;
        let mut source = Self::empty(project_language(folder, &paths, options)?);
        source.notes = notes;
        let language = source.language.clone();
        let is_source = |path: &Path| match options.languages.of_file(path) {
            Some(own) => options.language.is_some() || own.id == language.id,
            None => false,
        };
        let (sources, others): (Vec<_>, Vec<_>) = paths.iter().partition(|path| is_source(path));
        let headers = others.into_iter().filter(|path| source.is_header(path));
        for path in sources.iter().copied().chain(headers.collect::<Vec<_>>()) {
            let name = path.strip_prefix(folder).unwrap_or(path).to_string_lossy();
            source.add(
                path,
                name.into_owned(),
                &read_bounded(path, MAX_BYTES)?,
                options.encoding,
            );
            if source.defect.is_some() {
                return Ok(source);
            }
        }
        source.compiled = sources.len();
        let own_folder = &mut Folder::new(folder);
        source.add_included(own_folder, options)?;
        source.arrange_project();
        source.add_manifest(folder, &paths, options)?;
        source.add_data(own_folder, options)?;
        Ok(source)
    }

    pub(in crate::language) fn add(
        &mut self,
        path: &Path,
        name: String,
        bytes: &[u8],
        legacy: Option<Encoding>,
    ) {
        let so_far: usize = self.files.iter().map(|file| file.text.len()).sum();
        let too_large = (so_far + bytes.len()) as u64 > MAX_BYTES || self.files.len() >= MAX_FILES;
        if too_large {
            self.defect = Some(SourceDefect::TooLarge);
        }
        let (bytes, repairs) = normalise(if too_large { &[] } else { bytes }, legacy);
        // DOS editors end a file with Ctrl-Z.
        let mut text = String::from_utf8_lossy(&bytes)
            .trim_end_matches('\x1a')
            .to_owned();
        if let Some(encoding) = repairs.encoding {
            if legacy.is_none() && !encoding.is_unicode() {
                self.guessed_encoding = Some(encoding);
            }
            self.notes.push(format!(
                "{} was read as {} (--encoding overrides this)",
                path.display(),
                encoding.name()
            ));
        }
        disable_coding_comment(&mut text);
        self.files.push(SourceFile {
            path: path.to_owned(),
            name,
            text,
            is_driver: false,
        });
    }
}

/// The files beneath `folder`, in natural order. Links are left out with a note: a submission must
/// not reach files that are not its own.
pub(super) fn list_files(folder: &Path, notes: &mut Vec<String>) -> Result<Vec<PathBuf>> {
    let is_own = |entry: &DirEntry| {
        let is_generated = entry.file_type().is_dir() && is_generated_folder(entry.path());
        !is_generated && !is_ignored_name(entry.file_name())
    };
    let mut paths = Vec::new();
    let walk = WalkDir::new(folder)
        .min_depth(1)
        .sort_by_file_name()
        .into_iter();
    for entry in walk.filter_entry(is_own) {
        let entry = entry.map_err(|error| Error::unreadable(folder, error))?;
        if entry.file_type().is_file() {
            paths.push(entry.into_path());
        } else if entry.path_is_symlink() {
            notes.push(format!(
                "{} is a link, and is left out",
                entry.path().display()
            ));
        } else if entry.file_type().is_dir() && entry.depth() > MAX_DEPTH {
            let reason = format!("it is nested more than {MAX_DEPTH} deep");
            return Err(Error::unreadable(folder, reason));
        }
    }
    paths.sort_by(|a, b| natural_order(&a.to_string_lossy(), &b.to_string_lossy()));
    Ok(paths)
}

fn project_language(
    folder: &Path,
    paths: &[PathBuf],
    options: SourceOptions,
) -> Result<Arc<Language>> {
    let mut found: Vec<_> = paths
        .iter()
        .filter_map(|path| options.languages.of_file(path))
        .collect();
    found.sort_by(|a, b| a.id.cmp(&b.id));
    found.dedup_by(|a, b| a.id == b.id);
    match (&found[..], options.language) {
        ([], _) => Err(Error::usage(format!(
            "{} holds no source file",
            folder.display()
        ))),
        (_, Some(language)) | ([language], None) => Ok(language.clone()),
        (several, None) => {
            let names: Vec<_> = several.iter().map(|language| &*language.name).collect();
            let message = format!("{} mixes {}", folder.display(), names.join(" and "));
            Err(Error::usage(message).help("a submission has one language; choose it with --lang"))
        }
    }
}

/// Disables a declaration of the encoding.
/// Python would obey `# coding: cp949` and misread what is by now UTF-8.
fn disable_coding_comment(text: &mut String) {
    let mut offset = 0;
    for line in text.split_inclusive('\n').take(2) {
        let declaration = ["coding:", "coding="]
            .iter()
            .find_map(|mark| line.find(mark));
        if let Some(at) = declaration
            && line.starts_with('#')
            && !line.contains("utf")
        {
            let mark = offset + at + "coding".len();
            text.replace_range(mark..=mark, " ");
            return;
        }
        offset += line.len();
    }
}
