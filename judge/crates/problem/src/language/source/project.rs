//! A submission that the course's own command builds: its sources, and all else in its folder.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use judge_base::files::read_bounded;
use judge_base::text::normalise;
use judge_base::units::Size;
use judge_base::{Error, Result};
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::layout::{MAKEFILES, folder_of, has_built_contents, has_built_name, is_makefile};
use super::read::list_files;
use super::{MAX_BYTES, MAX_DEPTH, MAX_FILES, Source, SourceFile, SourceOptions};
use crate::build_command::BuildCommand;
use crate::language::folder::Folder;
use crate::language::{Language, is_ignored_name};

/// What a build command needs beside the sources.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Project {
    /// The command, and the program that it makes.
    pub command: BuildCommand,
    /// The Makefile, scripts and whatever else is not in the source's language.
    pub files: Vec<ProjectFile>,
    /// The folders that were handed in, as a Makefile may count on an empty one.
    pub folders: BTreeSet<String>,
}

/// A file of a project that is not one of its sources.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ProjectFile {
    /// Its path inside the build folder.
    pub name: String,
    /// Its contents. A Makefile or a script has LF line ends.
    pub bytes: Vec<u8>,
    /// Whether it is the problem's, and so not to be shown to a student.
    pub is_driver: bool,
}

impl Project {
    fn makefiles(&self) -> impl Iterator<Item = &ProjectFile> {
        self.files.iter().filter(|file| is_for_make(&file.name))
    }

    fn makefiles_text(&self) -> String {
        let texts = self
            .makefiles()
            .map(|file| String::from_utf8_lossy(&file.bytes));
        texts.collect::<Vec<_>>().join("\n")
    }
}

impl Source {
    /// Reads a folder, or a lone file, as a project that `command` builds. What an earlier build
    /// has left is not read, so that the program always comes from the sources.
    pub fn from_project(
        path: &Path,
        command: &BuildCommand,
        options: SourceOptions,
    ) -> Result<Self> {
        let mut project = Project {
            command: command.clone(),
            files: Vec::new(),
            folders: BTreeSet::new(),
        };
        if !path.is_dir() {
            let mut source = Self::from_file(path, options)?;
            source.files[0].name = path.file_name().unwrap_or_default().display().to_string();
            source.project = Some(project);
            return Ok(source);
        }
        let mut notes = Vec::new();
        let (root, names) = list_project(path, command, options, &mut notes)?;
        let mut source = Self::empty(main_language(path, &names, options)?);
        source.notes = notes;
        let others = source.add_sources(&root, names, options)?;
        if source.defect.is_some() {
            return Ok(source);
        }
        let folder = &mut Folder::new(&root);
        source.add_included(folder, options)?;
        source.add_data(folder, options)?;
        let is_stale =
            |name: &str, bytes: &[u8]| name == command.artifact || has_built_contents(bytes);
        source
            .data
            .retain(|file| !is_stale(&file.name, &file.bytes));
        source.add_project_files(&mut project, &root, others, options)?;
        source.mend_makefile_name(&mut project);
        source.mend_letter_case(&project);
        // A plain `mkdir` fails where the folder is left from an earlier build.
        let text = project.makefiles_text();
        let makes_folders = |line: &str| line.contains("mkdir") && !line.contains(" -p");
        if !text.lines().any(makes_folders) {
            project.folders = subfolders(&root, &command.artifact);
        }
        source.project = Some(project);
        Ok(source)
    }

    /// The project with the problem's own files laid over it, such as the teacher's Makefile.
    pub(crate) fn project_with_driver(&self, driver: &[SourceFile]) -> Self {
        let mut whole = self.clone();
        let is_replaced = |name: &str| {
            driver.iter().any(|given| {
                let (own, other) = (Path::new(name), Path::new(&given.name));
                let are_makefiles = is_makefile(name) && is_makefile(&given.name);
                own.starts_with(other)
                    || other.starts_with(own)
                    || (are_makefiles && own.parent() == other.parent())
            })
        };
        let given = |file: &SourceFile| SourceFile {
            is_driver: true,
            ..file.clone()
        };
        let (code, others): (Vec<_>, Vec<_>) = driver
            .iter()
            .map(given)
            .partition(|file| self.is_code(file));
        whole.files.retain(|file| !is_replaced(&file.name));
        whole.files.extend(code);
        whole.data.retain(|file| !is_replaced(&file.name));
        whole.add_driver_data(driver);
        if let Some(project) = &mut whole.project {
            project.files.retain(|file| !is_replaced(&file.name));
            project.folders.retain(|name| {
                let name = Path::new(name);
                !driver.iter().any(|given| name.starts_with(&given.name))
            });
            project
                .files
                .extend(others.into_iter().map(|file| ProjectFile {
                    name: file.name,
                    bytes: file.text.into(),
                    is_driver: true,
                }));
        }
        if whole.files.is_empty() {
            return self.clone();
        }
        whole.put_entry_first();
        whole
    }

    /// Adds the sources and the headers among `names`, and gives the other names back.
    fn add_sources(
        &mut self,
        root: &Path,
        names: Vec<String>,
        options: SourceOptions,
    ) -> Result<Vec<String>> {
        let own = self.language.clone();
        // C and C++ are linked together, and share their headers.
        let goes_with_own = |other: Arc<Language>| {
            other.id == own.id
                || own.ancestors.contains(&other.id)
                || (other.local_include.is_some() && own.local_include.is_some())
        };
        let (sources, others): (Vec<_>, Vec<_>) = names.into_iter().partition(|name| {
            let language = options.languages.of_file(name.as_ref());
            language.is_some_and(goes_with_own) || self.is_header(name.as_ref())
        });
        if sources.is_empty() {
            let message = format!("{} holds no {} source", root.display(), own.name);
            return Err(Error::usage(message));
        }
        for name in sources {
            let path = root.join(&name);
            self.add(
                &path,
                name,
                &read_bounded(&path, MAX_BYTES)?,
                options.encoding,
            );
            if self.defect.is_some() {
                break;
            }
        }
        self.put_entry_first();
        Ok(others)
    }

    /// The command decides what is compiled. The order serves those who read the sources.
    fn put_entry_first(&mut self) {
        let mut files = std::mem::take(&mut self.files);
        let is_header = |file: &SourceFile| self.is_header(file.name.as_ref());
        files.sort_by_cached_key(|file| {
            let has_main = self.language.has_main_function(&file.text);
            let depth = file.name.matches('/').count();
            (is_header(file), file.is_driver, !has_main, depth)
        });
        self.compiled = files.iter().filter(|file| !is_header(file)).count().max(1);
        self.files = files;
    }

    /// Makefiles come first and then the smallest, so that a large report takes no room from them.
    fn add_project_files(
        &mut self,
        project: &mut Project,
        root: &Path,
        mut names: Vec<String>,
        options: SourceOptions,
    ) -> Result<()> {
        let size = |name: &String| root.join(name).metadata().map_or(0, |file| file.len());
        names.retain(|name| self.files.iter().all(|file| file.name != *name));
        names.sort_by_cached_key(|name| (!is_for_make(name), size(name)));
        let mut room = MAX_BYTES;
        for name in names {
            let path = root.join(&name);
            if size(&name) > room || project.files.len() >= MAX_FILES {
                self.notes.push(format!(
                    "{} and any larger files are left out of the build, which takes {MAX_FILES} files of {} in all beside the sources",
                    path.display(),
                    Size(MAX_BYTES)
                ));
                break;
            }
            let mut bytes = read_bounded(&path, room)?;
            let is_script = bytes.starts_with(b"#!") || name.ends_with(".sh");
            let is_artifact = name.eq_ignore_ascii_case(&project.command.artifact);
            if has_built_contents(&bytes) || (is_artifact && !is_script) {
                continue;
            }
            room = room.saturating_sub(bytes.len() as u64);
            if is_script || is_for_make(&name) {
                bytes = normalise(&bytes, options.encoding).0;
            }
            project.files.push(ProjectFile {
                name,
                bytes,
                is_driver: false,
            });
        }
        Ok(())
    }

    /// Gives `Makefile.txt` or `MAKEFILE` the name that `make` looks for, where no file has it.
    fn mend_makefile_name(&mut self, project: &mut Project) {
        let mut names: HashSet<_> = project.files.iter().map(|file| file.name.clone()).collect();
        names.extend(
            project
                .files
                .iter()
                .map(|file| folder_of(&file.name).trim_end_matches('/').into()),
        );
        let text = project.makefiles_text() + &project.command.words.join(" ");
        for file in project
            .files
            .iter_mut()
            .filter(|file| is_makefile(&file.name))
        {
            let folder = folder_of(&file.name);
            let proper = MAKEFILES.map(|name| format!("{folder}{name}"));
            let is_included = file.name.ends_with(".mk") && text.contains(&file.name);
            if !is_included && proper.iter().all(|name| !names.contains(name)) {
                let [.., usual] = proper;
                self.notes
                    .push(format!("{} is taken for {usual}", file.name));
                names.insert(usual.clone());
                file.name = usual;
            }
        }
    }

    /// Renames `Main.c` where the Makefile says `main.c` or `main.o`, as works on Windows and macOS.
    fn mend_letter_case(&mut self, project: &Project) {
        let text = project.makefiles_text();
        let is_gap = |letter: char| !letter.is_alphanumeric() && !"_-.".contains(letter);
        let words: BTreeSet<_> = text
            .split(is_gap)
            .filter(|word| word.contains('.'))
            .collect();
        let mut names: HashSet<_> = self.files.iter().map(|file| file.name.clone()).collect();
        for file in &mut self.files[..self.compiled] {
            let (folder, own) = file.name.split_at(folder_of(&file.name).len());
            let Some((stem, extension)) = own.rsplit_once('.') else {
                continue;
            };
            let object = format!("{stem}.o");
            if words.contains(own) || words.contains(&*object) {
                continue;
            }
            let meant = words.iter().find_map(|word| match word {
                _ if word.eq_ignore_ascii_case(own) => Some(format!("{folder}{word}")),
                _ if word.eq_ignore_ascii_case(&object) => {
                    Some(format!("{folder}{}.{extension}", &word[..stem.len()]))
                }
                _ => None,
            });
            if let Some(meant) = meant.filter(|name| names.insert(name.clone())) {
                let note = format!(
                    "{} is taken for {meant}, as the Makefile calls it",
                    file.name
                );
                self.notes.push(note);
                file.name = meant;
            }
        }
    }
}

fn is_for_make(name: &str) -> bool {
    is_makefile(name) || name.ends_with(".mk") || name.ends_with(".mak")
}

/// The project's own folder in `top`, and the names of the files in it that no build has made.
fn list_project(
    top: &Path,
    command: &BuildCommand,
    options: SourceOptions,
    notes: &mut Vec<String>,
) -> Result<(PathBuf, Vec<String>)> {
    let (paths, folder) = (list_files(top, notes)?, Folder::new(top));
    let names = paths.iter().filter_map(|path| path.strip_prefix(top).ok());
    let names = names.filter(|name| !folder.lies_in_a_problem(name));
    let mut names: Vec<_> = names.filter_map(Path::to_str).collect();
    names.retain(|name| !has_built_name(name));
    let mut sources = names.clone();
    sources.retain(|name| options.languages.of_file(name.as_ref()).is_some());
    match command.project_roots(&names, &sources)[..] {
        [] => Err(Error::usage(format!(
            "{} holds no source file",
            top.display()
        ))),
        [root] => {
            let inside = names.iter().filter_map(|name| name.strip_prefix(root));
            Ok((top.join(root), inside.map(Into::into).collect()))
        }
        ref several => {
            let (top, several) = (top.display(), several.join(", "));
            Err(
                Error::usage(format!("{top} holds several projects: {several}"))
                    .help("name the folder of one"),
            )
        }
    }
}

/// A project may hold a script for its tests, so a compiled language comes first.
fn main_language(top: &Path, names: &[String], options: SourceOptions) -> Result<Arc<Language>> {
    let count = |language: &Language| {
        let own = names
            .iter()
            .filter_map(|name| options.languages.of_file(name.as_ref()));
        own.filter(|own| own.id == language.id).count()
    };
    let rows = options.languages.all().iter().rev();
    let best = rows
        .filter(|row| count(row) > 0)
        .max_by_key(|row| (row.artifact.is_some(), count(row)));
    let language = options.language.or(best).cloned();
    language.ok_or_else(|| Error::usage(format!("{} holds no source file", top.display())))
}

fn subfolders(root: &Path, artifact: &str) -> BTreeSet<String> {
    let walk = WalkDir::new(root).min_depth(1).max_depth(MAX_DEPTH);
    let folders = walk
        .sort_by_file_name()
        .into_iter()
        .filter_entry(|entry| entry.file_type().is_dir() && !is_ignored_name(entry.file_name()));
    let name = |path: &Path| Some(path.strip_prefix(root).ok()?.to_str()?.to_owned());
    let names = folders.flatten().filter_map(|entry| name(entry.path()));
    let names =
        names.filter(|name| !name.contains(".dSYM") && !Path::new(name).starts_with(artifact));
    names.take(MAX_FILES).collect()
}
