//! A program's source files: read as students save them, decoded, and given safe names.

mod data;
mod defect;
mod entry;
mod hidden;
mod layout;
mod project;
mod read;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use data::DataFile;
pub use defect::SourceDefect;
pub(super) use hidden::{HiddenFile, WhyHidden};
use judge_base::text::Encoding;
use judge_base::units::MIB;
use judge_base::{Cancel, Digest};
pub(crate) use layout::holds_makefile;
pub use layout::is_makefile;
pub use project::{Project, ProjectFile};

use super::{Language, Languages};
use crate::guarantee::Guarantee;

pub(super) const MAX_BYTES: u64 = 8 * MIB;
const MAX_FILES: usize = 1000;
const MAX_DEPTH: usize = 32;
/// The subfolder of the build folder that holds files from elsewhere, each under its whole path.
pub(super) const OUTSIDE: &str = ".outside";

/// How source files are read.
#[derive(Clone, Copy)]
pub struct SourceOptions<'a> {
    /// The table in which an extension is looked up.
    pub languages: &'a Languages,
    /// The language that the user named. It replaces the choice by extension.
    pub language: Option<&'a Arc<Language>>,
    /// The encoding of files that are not Unicode. `None` guesses it for each file.
    pub encoding: Option<Encoding>,
    /// Stops the reading of large archives and folders.
    pub cancel: &'a Cancel,
}

/// One file of a program, decoded.
#[derive(Clone, Debug)]
pub struct SourceFile {
    /// Its path as the user knows it.
    pub path: PathBuf,
    /// Its path inside the build folder.
    pub name: String,
    /// Its contents, with LF line ends.
    pub text: String,
    /// Whether it is the problem's, as a driver or a suite is. Such a file is never shown to a
    /// student, mutated, or held to a rule.
    pub is_driver: bool,
}

impl SourceFile {
    /// Whether it is no text, so that decoding has changed it.
    pub(crate) fn is_binary(&self) -> bool {
        self.text.contains('\0')
    }

    /// The subfolder of the build folder in which it lies.
    pub(super) fn folder(&self) -> &Path {
        Path::new(&self.name).parent().unwrap_or(Path::new(""))
    }
}

/// A program's files, ready for a build.
#[derive(Clone, Debug)]
pub struct Source {
    /// The language of all its files.
    pub language: Arc<Language>,
    /// The sources, then the headers.
    pub files: Vec<SourceFile>,
    /// The files that it reads when it runs.
    pub data: Vec<DataFile>,
    /// The course's flags, which take the place of its language's.
    pub flags: Option<Vec<String>>,
    /// The flags for the user's `-D` and `-I`, which every build of it gets.
    pub own_flags: Vec<String>,
    /// The files that it asks for and is not given.
    pub(super) hidden: Vec<HiddenFile>,
    /// Set if the course's command builds it, and not its language's compiler.
    pub project: Option<Project>,
    /// What a package promises its compiler.
    pub compiler_guarantee: Guarantee,
    /// Whether it was given as one file, so that what lies around it may be someone else's.
    pub(super) is_lone: bool,
    /// How many of `files`, from the front, are given to the compiler. The first starts the program.
    pub(super) compiled: usize,
    /// Whether it is to mark in its output each place where it asks for input.
    pub watches_input: bool,
    /// Why this cannot be built. It is the submission's fault, so a CE.
    pub defect: Option<SourceDefect>,
    /// Conversions that the user should hear of.
    pub notes: Vec<String>,
    /// The encoding that was guessed for one of its files. A wrong guess can fail a right program.
    pub guessed_encoding: Option<Encoding>,
}

impl Source {
    /// The files that are given to the compiler.
    pub fn compiled(&self) -> &[SourceFile] {
        &self.files[..self.compiled]
    }

    /// Its files without those of a driver.
    pub fn own_files(&self) -> impl Iterator<Item = &SourceFile> {
        self.files.iter().filter(|file| !file.is_driver)
    }

    /// The file that starts the program.
    pub fn entry(&self) -> &SourceFile {
        &self.files[0]
    }

    /// The digest of the names inside the build and of the contents, but not of where the files
    /// came from.
    pub fn digest(&self) -> Digest {
        let files = self
            .files
            .iter()
            .map(|file| (&file.name, Digest::of(file.text.as_bytes())));
        let data = self
            .data
            .iter()
            .map(|file| (&file.name, Digest::of(&file.bytes)));
        let all: Vec<_> = files.chain(data).collect();
        let mut own = Digest::of_value(&(all, self.compiled, &self.defect, self.watches_input));
        if !self.own_flags.is_empty() {
            own = Digest::of_value(&(own, &self.own_flags));
        }
        if !self.compiler_guarantee.is_empty() {
            own = Digest::of_value(&(own, self.compiler_guarantee));
        }
        if self.has_course_build() {
            return Digest::of_value(&(own, &self.flags, &self.project));
        }
        own
    }

    /// Whether the course says how it is built, so that none of our shortcuts and cures apply.
    pub fn has_course_build(&self) -> bool {
        self.flags.is_some() || self.project.is_some()
    }

    /// The same program, with [`Self::watches_input`] set.
    pub fn watched(&self) -> Self {
        Self {
            watches_input: true,
            ..self.clone()
        }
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
            let own = match file.path.file_name() {
                Some(own) if !file.name.starts_with(OUTSIDE) => own.to_string_lossy(),
                _ => file.path.to_string_lossy(),
            };
            // A name that is the end of the user's own needs no change.
            if file.path.ends_with(&file.name) {
                return message;
            }
            message
                .replace(&format!("./{}", file.name), &file.name)
                .replace(&file.name, &own)
        };
        // A driver may include a student's file, which is then not compiled by itself.
        let included = self.files[self.compiled..]
            .iter()
            .filter(|file| !file.is_driver);
        (self.compiled().iter().chain(included)).fold(message.to_owned(), rename)
    }

    fn empty(language: Arc<Language>) -> Self {
        Self {
            language,
            files: Vec::new(),
            data: Vec::new(),
            flags: None,
            own_flags: Vec::new(),
            hidden: Vec::new(),
            project: None,
            compiler_guarantee: Guarantee::default(),
            is_lone: false,
            watches_input: false,
            compiled: 1,
            defect: None,
            notes: Vec::new(),
            guessed_encoding: None,
        }
    }

    pub(super) fn is_header(&self, path: &Path) -> bool {
        let extension = path.extension().unwrap_or_default();
        self.language
            .headers
            .iter()
            .any(|header| extension.eq_ignore_ascii_case(header))
    }
}
