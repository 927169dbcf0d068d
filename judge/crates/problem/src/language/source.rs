//! A program's source files: read as students save them, decoded, and given safe names.

use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use std::{fmt, fs};

use judge_base::text::{Encoding, natural_order, normalise};
use judge_base::units::{MIB, Size};
use judge_base::{Cancel, Digest, Error, Result};
use serde::{Deserialize, Serialize};

use super::{Language, Languages, java};

const MAX_BYTES: u64 = 8 * MIB;
const MAX_FILES: usize = 1000;
const MAX_DEPTH: usize = 32;
const ENTRY_STEMS: [&str; 5] = ["main", "__main__", "solution", "index", "app"];

#[derive(Clone, Copy)]
pub struct SourceOptions<'a> {
    pub languages: &'a Languages,
    /// Replaces the choice by extension.
    pub language: Option<&'a Arc<Language>>,
    /// Replaces the guess for files that are not Unicode.
    pub encoding: Option<Encoding>,
    /// Stops the reading of large archives and folders.
    pub cancel: &'a Cancel,
}

#[derive(Clone, Debug)]
pub struct SourceFile {
    /// As the user knows it.
    pub path: PathBuf,
    /// Inside the build folder.
    pub name: String,
    pub text: String,
}

#[derive(Clone, Debug)]
pub struct Source {
    pub language: Arc<Language>,
    pub files: Vec<SourceFile>,
    /// How many of `files`, from the front, are given to the compiler. The first starts the program.
    pub(super) compiled: usize,
    /// Why this cannot be built. It is the submission's fault, so a CE.
    pub defect: Option<SourceDefect>,
    /// Conversions that the user should hear of.
    pub notes: Vec<String>,
}

/// Why a source cannot be given to a compiler.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum SourceDefect {
    /// It has too many bytes or files.
    TooLarge,
    /// Two files need this name.
    NameClash(String),
    /// It is unclear which file, of those with this extension, starts the program.
    NoEntry(String),
    /// The problem takes only other languages.
    LanguageNotAllowed {
        /// The name of the source's language.
        language: String,
        /// The ids of those that the problem takes.
        allowed: Vec<String>,
    },
}

impl fmt::Display for SourceDefect {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::TooLarge => write!(
                f,
                "the source is over the size limit of {} or {MAX_FILES} files",
                Size(MAX_BYTES)
            ),
            Self::NameClash(name) => write!(f, "two files both need the name {name}"),
            Self::NoEntry(extension) => write!(
                f,
                "cannot tell which file starts the program: call it main.{extension}"
            ),
            Self::LanguageNotAllowed { language, allowed } => write!(
                f,
                "{language} is not allowed for this problem; use one of {}",
                allowed.join(", ")
            ),
        }
    }
}

impl Source {
    pub fn from_path(path: &Path, options: SourceOptions) -> Result<Self> {
        if path.is_dir() {
            Self::from_folder(path, options)
        } else {
            Self::from_file(path, options)
        }
    }

    /// One file, with the headers beside it that it includes.
    pub fn from_file(path: &Path, options: SourceOptions) -> Result<Self> {
        let bytes = read_bounded(path)?;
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
        source.add_local_headers(path.parent().unwrap_or(Path::new("")), options.encoding)?;
        Ok(source)
    }

    pub fn from_text(language: Arc<Language>, path: &Path, text: &str) -> Self {
        let mut source = Self::empty(language);
        source.add(path, String::new(), text.as_bytes(), None);
        source.name_lone_file();
        source
    }

    /// All the sources and headers in a folder, as one program.
    pub fn from_folder(folder: &Path, options: SourceOptions) -> Result<Self> {
        let mut paths = Vec::new();
        list_files(folder, MAX_DEPTH, &mut paths)
            .map_err(|error| Error::unreadable(folder, error))?;
        paths.sort_by(|a, b| natural_order(&a.to_string_lossy(), &b.to_string_lossy()));
        let mut source = Self::empty(project_language(folder, &paths, options)?);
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
                &read_bounded(path)?,
                options.encoding,
            );
            if source.defect.is_some() {
                return Ok(source);
            }
        }
        source.compiled = sources.len();
        source.arrange_project();
        Ok(source)
    }

    pub fn compiled(&self) -> &[SourceFile] {
        &self.files[..self.compiled]
    }

    pub fn entry(&self) -> &SourceFile {
        &self.files[0]
    }

    /// Of the names inside the build and the contents, but not of where the files came from.
    pub fn digest(&self) -> Digest {
        let files = self
            .files
            .iter()
            .map(|file| (&file.name, Digest::of(file.text.as_bytes())));
        Digest::of_value(&(files.collect::<Vec<_>>(), self.compiled, &self.defect))
    }

    /// The file that a compiler or a crash report means by `name`.
    pub fn file_called(&self, name: &str) -> Option<&SourceFile> {
        let name = Path::new(name.trim_start_matches("./"));
        let exact = self.files.iter().find(|file| name.ends_with(&file.name));
        exact.or_else(|| {
            self.files
                .iter()
                .find(|file| Path::new(&file.name).ends_with(name))
        })
    }

    /// Puts the user's file names in place of ours in a compiler's or a runtime's message.
    pub fn with_own_names(&self, message: &str) -> String {
        let rename = |message: String, file: &SourceFile| {
            let own = file.path.file_name().unwrap_or_default().to_string_lossy();
            // A name that is the end of the user's own needs no change.
            match file.path.ends_with(&file.name) {
                true => message,
                false => message
                    .replace(&format!("./{}", file.name), &file.name)
                    .replace(&file.name, &own),
            }
        };
        self.compiled().iter().fold(message.to_owned(), rename)
    }

    fn empty(language: Arc<Language>) -> Self {
        Self {
            language,
            files: Vec::new(),
            compiled: 1,
            defect: None,
            notes: Vec::new(),
        }
    }

    pub(super) fn add(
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
            self.notes.push(format!(
                "{} was read as {} (--encoding overrides this)",
                path.display(),
                encoding.name()
            ));
        }
        retire_coding_comment(&mut text);
        self.files.push(SourceFile {
            path: path.to_owned(),
            name,
            text,
        });
    }

    /// A lone file's own name could look like an option, or shadow a module such as `random`.
    fn name_lone_file(&mut self) {
        let (language, file) = (&self.language, &mut self.files[0]);
        let mut special = language.extension_if.iter();
        let extension = match special.find(|(_, pattern)| pattern.is_match(&file.text)) {
            Some((extension, _)) => extension,
            None => {
                let own = language
                    .extension_if
                    .keys()
                    .find(|it| file.path.extension() == Some(it.as_ref()));
                own.or(language.extensions.first()).unwrap_or(&language.id)
            }
        };
        let stem = match language.classes {
            true => {
                // Where several classes can start the program, the file's name picks one.
                let own = file.path.file_stem().unwrap_or_default().to_string_lossy();
                let is_class = own.chars().all(char::is_alphanumeric)
                    && file.text.contains(&format!("class {own}"));
                java::public_class(&file.text).unwrap_or(if is_class {
                    own.into()
                } else {
                    "Main".into()
                })
            }
            false => "main".into(),
        };
        file.name = format!("{stem}.{extension}");
    }

    fn is_header(&self, path: &Path) -> bool {
        let extension = path.extension().unwrap_or_default();
        self.language
            .headers
            .iter()
            .any(|header| extension.eq_ignore_ascii_case(header))
    }

    /// What `file` includes, relative to the build folder.
    fn includes(&self, file: &SourceFile) -> Vec<PathBuf> {
        let folder = Path::new(&file.name).parent().unwrap_or(Path::new(""));
        let patterns = self.language.local_include.iter();
        patterns
            .flat_map(|pattern| pattern.captures_iter(&file.text))
            .filter_map(|found| within(folder, Path::new(found.get(1)?.as_str())))
            .collect()
    }

    /// Only headers at or below the file's folder, so that `#include` reaches no answer file and no
    /// other submission.
    fn add_local_headers(&mut self, folder: &Path, legacy: Option<Encoding>) -> Result<()> {
        let real_folder = folder.join(".").canonicalize().unwrap_or_default();
        let mut next = 0;
        while next < self.files.len() && self.defect.is_none() {
            for name in self.includes(&self.files[next]) {
                let path = folder.join(&name);
                let is_plain = path
                    .canonicalize()
                    .is_ok_and(|real| real == real_folder.join(&name));
                let is_new = !self.files.iter().any(|file| Path::new(&file.name) == name);
                if self.is_header(&name) && is_plain && is_new && path.is_file() {
                    self.add(
                        &path,
                        name.display().to_string(),
                        &read_bounded(&path)?,
                        legacy,
                    );
                }
            }
            next += 1;
        }
        Ok(())
    }

    pub(super) fn arrange_project(&mut self) {
        if self.language.classes {
            for file in &mut self.files {
                if let Some(class) = java::public_class(&file.text) {
                    let name = Path::new(&file.name).with_file_name(format!("{class}.java"));
                    file.name = name.display().to_string();
                }
            }
        }
        let mut names: Vec<_> = self.files.iter().map(|file| &file.name).collect();
        names.sort();
        if let Some([twice, _]) = names.windows(2).find(|pair| pair[0] == pair[1]) {
            self.defect = Some(SourceDefect::NameClash(twice.to_string()));
        }
        // A source that another one includes must not be compiled a second time.
        let included: Vec<_> = self
            .files
            .iter()
            .flat_map(|file| self.includes(file))
            .collect();
        let is_included = |file: &SourceFile| included.contains(&PathBuf::from(&file.name));
        self.files[..self.compiled].sort_by_key(is_included);
        self.compiled = self
            .compiled()
            .iter()
            .filter(|file| !is_included(file))
            .count()
            .max(1);

        if self.language.starts_from_a_file() {
            match self.find_entry() {
                Some(entry) => self.files[..=entry].rotate_right(1),
                None => {
                    let extension = self
                        .language
                        .extensions
                        .first()
                        .unwrap_or(&self.language.id);
                    self.defect = Some(SourceDefect::NoEntry(extension.clone()));
                }
            }
        }
    }

    /// The only file that passes one of these tests, tried in order.
    fn find_entry(&self) -> Option<usize> {
        let stem = |file: &SourceFile| {
            let stem = Path::new(&file.name).file_stem().unwrap_or_default();
            stem.to_string_lossy().into_owned()
        };
        let is_mentioned = |file: &SourceFile| {
            let stem = stem(file);
            let mut others = self.files.iter().filter(|other| other.name != file.name);
            others.any(|other| {
                other
                    .text
                    .split(|it: char| !it.is_alphanumeric() && it != '_')
                    .any(|word| word == stem)
            })
        };
        let tests: [&dyn Fn(&SourceFile) -> bool; 4] = [
            &|file| ENTRY_STEMS[..2].contains(&&*stem(file).to_lowercase()),
            &|file| !file.text.trim().is_empty() && !is_mentioned(file),
            &|file| {
                self.language
                    .entry_if
                    .as_ref()
                    .is_some_and(|it| it.is_match(&file.text))
            },
            &|file| ENTRY_STEMS.contains(&&*stem(file).to_lowercase()) || self.compiled == 1,
        ];
        tests.iter().find_map(|test| {
            let mut passing = (0..self.compiled).filter(|index| test(&self.files[*index]));
            passing.next().filter(|_| passing.next().is_none())
        })
    }
}

/// What editors, archivers and build tools leave among a student's files.
pub fn is_ignored_name(name: &std::ffi::OsStr) -> bool {
    let name = name.to_string_lossy();
    name.starts_with('.')
        || name.starts_with("cmake-build-")
        || matches!(
            &*name,
            "__MACOSX" | "__pycache__" | "node_modules" | "CMakeFiles" | "venv" | "target"
        )
}

/// Links are left out: a submission must not reach files that are not its own.
fn list_files(folder: &Path, depth_left: usize, paths: &mut Vec<PathBuf>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let kind = entry.file_type()?;
        if is_ignored_name(&entry.file_name()) {
            continue;
        } else if kind.is_file() {
            paths.push(entry.path());
        } else if kind.is_dir() {
            let deeper = depth_left.checked_sub(1);
            let too_deep = || io::Error::other(format!("it is nested more than {MAX_DEPTH} deep"));
            list_files(&entry.path(), deeper.ok_or_else(too_deep)?, paths)?;
        }
    }
    Ok(())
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

/// Reads one byte past the limit, so that passing it shows.
pub(super) fn read_bounded(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    fs::File::open(path)
        .and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|error| Error::unreadable(path, error))?;
    Ok(bytes)
}

/// `folder/relative` without dots, unless it leaves the top folder.
pub(super) fn within(folder: &Path, relative: &Path) -> Option<PathBuf> {
    let mut path = folder.to_owned();
    for component in relative.components() {
        match component {
            Component::Normal(name) => path.push(name),
            Component::CurDir => {}
            Component::ParentDir if path.pop() => {}
            _ => return None,
        }
    }
    Some(path)
}

/// Python would obey `# coding: cp949` and misread what is by now UTF-8.
fn retire_coding_comment(text: &mut String) {
    let mut offset = 0;
    for line in text.split_inclusive('\n').take(2) {
        let declaration = ["coding:", "coding="]
            .iter()
            .find_map(|mark| line.find(mark));
        if let Some(at) = declaration.filter(|_| line.starts_with('#') && !line.contains("utf")) {
            let mark = offset + at + "coding".len();
            text.replace_range(mark..=mark, " ");
            return;
        }
        offset += line.len();
    }
}
