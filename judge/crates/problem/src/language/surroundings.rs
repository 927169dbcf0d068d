//! What the plain compiler would find around a user's own program: headers in other folders, and
//! modules beside it.
//!
//! The files are copied into the source, so the sandbox shows no more than it did, and the source's
//! digest covers their contents.

use std::fs;
use std::path::{Path, PathBuf};

use judge_base::files::read_bounded;
use judge_base::{Error, Result};
use walkdir::WalkDir;

use super::folder::{Folder, within};
use super::source::{HiddenFile, MAX_BYTES, OUTSIDE, WhyHidden};
use super::{Source, SourceDefect, SourceOptions, is_ignored_name};

/// A folder with more sources than this is a collection of solutions, and no package.
const LARGEST_PACKAGE: usize = 200;

/// How the user wants their own programs built, and what those may take along.
#[derive(Clone, Default)]
pub struct Surroundings {
    /// `-D`: each a `NAME` or a `NAME=VALUE`.
    pub defines: Vec<String>,
    /// `-I`.
    pub include_folders: Vec<PathBuf>,
    /// The real paths of files that are some other program's, and never come along.
    pub withheld: Vec<PathBuf>,
}

/// Whose a program is taken to be.
#[derive(Clone, Copy, PartialEq)]
pub enum Owner {
    /// The user has named it, so the files around it are theirs too.
    User,
    /// It was met in a folder, or gets a driver. Its neighbours may be other people's work.
    Anyone,
}

/// One search around a program.
struct Search<'a> {
    source: &'a mut Source,
    surroundings: &'a Surroundings,
    owner: Owner,
    options: SourceOptions<'a>,
    /// The real path of the program's folder.
    root: PathBuf,
    /// The real paths of the folders in which includes are looked for.
    searched: Vec<PathBuf>,
}

impl Source {
    /// Adds the user's definitions, and the headers and modules that the source needs from around it.
    pub fn add_surroundings(
        &mut self,
        surroundings: &Surroundings,
        owner: Owner,
        options: SourceOptions,
    ) -> Result<()> {
        self.add_defines(&surroundings.defines);
        if self.defect.is_some() || self.project.is_some() {
            return Ok(());
        }
        let entry = self.entry();
        let depth = Path::new(&entry.name).iter().count();
        let folder = entry.path.ancestors().nth(depth).unwrap_or(Path::new(""));
        let folder = folder.to_owned();
        let root = folder.join(".").canonicalize();
        let mut search = Search {
            root: root.map_err(|error| Error::unreadable(&folder, error))?,
            searched: self.searched_folders(surroundings),
            source: self,
            surroundings,
            owner,
            options,
        };
        search.add_headers()?;
        if search.source.is_lone {
            search.add_modules(&folder)?;
        }
        if self.defect == Some(SourceDefect::TooLarge) && owner == Owner::User {
            let name = self.entry().path.display();
            return Err(Error::usage(format!("{name}: with all that it includes, {}", SourceDefect::TooLarge))
                .help("list a large library's folder under `paths` in a --languages file, so that it is not copied"));
        }
        Ok(())
    }

    fn add_defines(&mut self, defines: &[String]) {
        match &self.language.define {
            Some(flag) if self.project.is_none() => {
                let flags = defines.iter().map(|define| format!("{flag}{define}"));
                self.own_flags.extend(flags);
            }
            _ if defines.is_empty() => {}
            _ => self.notes.push(format!(
                "-D has no effect on {}",
                self.entry().path.display()
            )),
        }
    }

    /// Those of `-I`, of the row's own flags and of the environment, in the compiler's order.
    fn searched_folders(&self, surroundings: &Surroundings) -> Vec<PathBuf> {
        let language = &self.language;
        let in_row = language
            .flags
            .iter()
            .filter_map(|flag| flag.strip_prefix("-I"));
        let mut folders = surroundings.include_folders.clone();
        folders.extend(in_row.map(PathBuf::from).filter(|path| path.is_absolute()));
        for list in language
            .include_variables
            .iter()
            .filter_map(std::env::var_os)
        {
            folders.extend(std::env::split_paths(&list));
        }
        let real = folders.iter().filter_map(|path| path.canonicalize().ok());
        real.collect()
    }
}

impl Search<'_> {
    /// Follows the includes of every file, and gives the compiler the folders that it then needs.
    fn add_headers(&mut self) -> Result<()> {
        let language = self.source.language.clone();
        if language.local_include.is_none() {
            return Ok(());
        }
        let mut next = 0;
        while next < self.source.files.len() && self.source.defect.is_none() {
            let file = self.source.files[next].clone();
            let (mut mended, mut copied) = (String::new(), 0);
            for (span, is_quoted) in language.all_includes(&file.text) {
                let written = &file.text[span.clone()];
                let own_folder = is_quoted.then(|| file.folder());
                let Some(name) = self.add_header(written, own_folder)? else {
                    continue;
                };
                if !self.leads_to(written, own_folder, &name) {
                    mended += &file.text[copied..span.start];
                    mended += &"../".repeat(own_folder.map_or(0, |folder| folder.iter().count()));
                    mended += &name.to_string_lossy();
                    copied = span.end;
                }
            }
            self.source.files[next].text = mended + &file.text[copied..];
            next += 1;
        }
        for folder in &self.searched {
            let name = self.name_in_build(folder);
            let mut files = self.source.files.iter();
            if self.is_installed(folder) {
                self.source
                    .own_flags
                    .push(format!("-I{}", folder.display()));
            } else if files.any(|file| Path::new(&file.name).starts_with(&name)) {
                self.source
                    .own_flags
                    .push(format!("-I./{}", name.display()));
            }
        }
        Ok(())
    }

    /// Gives the header's name in the build folder, if the program now has it. `own_folder` is that
    /// of the including file, where the compiler looks there.
    fn add_header(&mut self, written: &str, own_folder: Option<&Path>) -> Result<Option<PathBuf>> {
        let beside = own_folder.map(|folder| self.real_path(folder));
        // As on AtCoder, `<atcoder/dsu>` is found without a flag. `<queue>` may be a built program.
        let is_own_too = own_folder.is_some() || written.contains(['/', '.']);
        let own = [self.root.clone(), self.root.join("include")];
        let places = beside.iter().chain(&self.searched);
        let places = places.chain(own.iter().filter(|_| is_own_too));
        let mut found = places.filter_map(|place| place.join(written).canonicalize().ok());
        let Some(real) = found.find(|real| real.is_file()) else {
            return Ok(None);
        };
        let name = self.name_in_build(&real);
        if self.has(&name) {
            return Ok(Some(name));
        }
        if self.is_installed(&real) || self.source.defect.is_some() {
            return Ok(None);
        }
        // The compiler will say what it misses.
        let Ok(bytes) = read_bounded(&real, MAX_BYTES) else {
            return Ok(None);
        };
        if let Some(reason) = self.reason_to_hide_header(&real, &bytes) {
            self.hide(written, real, reason);
            return Ok(None);
        }
        if !self.source.is_header(&real) && bytes.contains(&0) {
            return Ok(None);
        }
        let (path, encoding) = (short_path(&real), self.options.encoding);
        self.source
            .add(&path, name.display().to_string(), &bytes, encoding);
        Ok(Some(name))
    }

    fn reason_to_hide_header(&self, real: &Path, bytes: &[u8]) -> Option<WhyHidden> {
        let language = self.options.languages.of_file(real);
        let is_program = language.as_ref().is_some_and(|language| {
            language.local_include.is_none()
                || language.has_main_function(&String::from_utf8_lossy(bytes))
        });
        if is_program || self.is_withheld(real) {
            return Some(WhyHidden::OtherProgram);
        }
        // The AtCoder Library has `dsu` beside `dsu.hpp`, and `all`, which includes the others.
        let is_code = self.source.is_header(real)
            || language.is_some()
            || (real.extension().is_none() && bytes.starts_with(b"#include"));
        let mut open_folders = self.searched.iter().chain([&self.root]);
        match open_folders.find_map(|top| Some((top, real.strip_prefix(top).ok()?))) {
            Some((top, name)) if !is_code && Folder::new(top).may_be_a_problems(name) => {
                Some(WhyHidden::MayBeATest)
            }
            Some(_) => None,
            None if !is_code => Some(WhyHidden::NoHeader),
            None => (self.owner == Owner::Anyone).then_some(WhyHidden::HeaderElsewhere),
        }
    }

    /// Whether the compiler finds the file `name` by the include as it is written.
    fn leads_to(&self, written: &str, own_folder: Option<&Path>, name: &Path) -> bool {
        let searched = self.searched.iter().map(|real| self.name_in_build(real));
        let places = own_folder.map(Path::to_owned).into_iter().chain(searched);
        let mut places = places.chain(["", "include"].map(PathBuf::from));
        places.any(|place| {
            // `a/../b` needs the folder `a`, which exists only if a file lies in it.
            let mut files = self.source.files.iter();
            within(&place, Path::new(written)).is_some_and(|found| found == name)
                && files.any(|file| Path::new(&file.name).starts_with(&place))
        })
    }

    /// Adds the modules that the files import from `folder`, which is the program's.
    fn add_modules(&mut self, folder: &Path) -> Result<()> {
        let (language, own_files) = (self.source.language.clone(), self.source.files.len());
        let mut next = 0;
        while next < self.source.files.len() && self.source.defect.is_none() {
            let file = self.source.files[next].clone();
            for module in language.imported_modules(&file.text) {
                for name in self.files_of_module(file.folder(), &module) {
                    self.add_module(&module, &name)?;
                }
            }
            next += 1;
        }
        if self.source.files.len() > own_files {
            let notes = self.source.notes.clone();
            self.source.data.clear();
            self.source
                .add_data(&mut Folder::new(folder), self.options)?;
            self.source.notes = notes;
        }
        Ok(())
    }

    /// The sources that an import of `module` may mean: a file, or all of a package.
    fn files_of_module(&self, importing_folder: &Path, module: &str) -> Vec<PathBuf> {
        let language = &self.source.language;
        let is_source = |path: &Path| {
            let row = self.options.languages.of_file(path);
            row.is_some_and(|row| row.id == language.id || language.ancestors.contains(&row.id))
        };
        let top_level = module.split('.').next().unwrap_or_default();
        let mut names = Vec::new();
        for place in [importing_folder, Path::new("")] {
            let Some(stem) = within(place, top_level.as_ref()).filter(|stem| stem != place) else {
                continue;
            };
            let extensions = language.extensions.iter().map(String::as_str);
            let extensions = extensions.chain(self.extension_of_entry());
            names.extend(within(place, module.as_ref()));
            names.extend(extensions.map(|extension| stem.with_extension(extension)));
            let walk = WalkDir::new(self.root.join(&stem)).sort_by_file_name();
            let package = (walk.into_iter())
                .filter_entry(|entry| !is_ignored_name(entry.file_name()))
                .flatten()
                .filter_map(|entry| Some(entry.path().strip_prefix(&self.root).ok()?.to_owned()))
                .filter(|name| is_source(name));
            let package = Vec::from_iter(package.take(LARGEST_PACKAGE + 1));
            if package.len() <= LARGEST_PACKAGE {
                names.extend(package);
            }
        }
        names.retain(|name| is_source(name) && self.root.join(name).is_file());
        names
    }

    /// It is not its language's own after `--lang pypy`.
    fn extension_of_entry(&self) -> Option<&str> {
        self.source.entry().path.extension()?.to_str()
    }

    fn add_module(&mut self, module: &str, name: &Path) -> Result<()> {
        let path = self.root.join(name);
        let is_itself = |real: &Path| {
            self.source
                .entry()
                .path
                .canonicalize()
                .is_ok_and(|own| own == real)
        };
        let Some(real) = fs::canonicalize(&path).ok().filter(|real| !is_itself(real)) else {
            return Ok(());
        };
        if self.has(name) || self.source.defect.is_some() {
            return Ok(());
        }
        let bytes = read_bounded(&path, MAX_BYTES)?;
        let language = &self.source.language;
        // A script may be both a module and a program.
        let is_program = language.artifact.is_some()
            && language.has_main_function(&String::from_utf8_lossy(&bytes));
        let is_link_to_no_source = self.options.languages.of_file(&real).is_none();
        if is_program || is_link_to_no_source || self.is_withheld(&real) {
            self.hide(module, path, WhyHidden::OtherProgram);
        } else if self.owner == Owner::Anyone {
            self.hide(module, path, WhyHidden::ModuleBeside);
        } else {
            let (path, encoding) = (short_path(&path), self.options.encoding);
            self.source
                .add(&path, name.display().to_string(), &bytes, encoding);
        }
        Ok(())
    }

    fn hide(&mut self, wanted_as: &str, path: PathBuf, reason: WhyHidden) {
        self.source.hidden.push(HiddenFile {
            wanted_as: wanted_as.to_owned(),
            path: short_path(&path),
            reason,
        });
    }

    fn has(&self, name: &Path) -> bool {
        self.source.files.iter().any(|file| *name == *file.name)
    }

    fn is_withheld(&self, real: &Path) -> bool {
        self.surroundings.withheld.iter().any(|path| path == real)
    }

    /// Whether the compiler can read it where it is.
    fn is_installed(&self, real: &Path) -> bool {
        let shown = self.source.language.paths.iter().map(Path::new);
        let mut shown = shown.chain(["/usr/lib", "/nix/store"].map(Path::new));
        !real.starts_with(&self.root) && shown.any(|path| real.starts_with(path))
    }

    /// Each file has one name, or `#pragma once` would let it in twice.
    fn name_in_build(&self, real: &Path) -> PathBuf {
        match real.strip_prefix(&self.root) {
            Ok(own) => own.to_owned(),
            Err(_) => Path::new(OUTSIDE).join(real.strip_prefix("/").unwrap_or(real)),
        }
    }

    /// The reverse of [`Self::name_in_build`].
    fn real_path(&self, name: &Path) -> PathBuf {
        match name.strip_prefix(OUTSIDE) {
            Ok(outside) => Path::new("/").join(outside),
            Err(_) => self.root.join(name),
        }
    }
}

/// A real path as the user would write it.
fn short_path(real: &Path) -> PathBuf {
    let here = std::env::current_dir().unwrap_or_default();
    real.strip_prefix(here).unwrap_or(real).to_owned()
}
