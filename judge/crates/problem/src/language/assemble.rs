//! Programs that are put together from several places: a package's shared files, or a teacher's driver.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use judge_base::Result;
use judge_base::files::read_bounded;
use judge_base::text::{Encoding, normalise};
use regex_lite::Regex;

use super::folder::within;
use super::source::MAX_BYTES;
use super::{DataFile, Language, Source, SourceDefect, SourceFile, SourceOptions};

/// What a lone submission is called beside a driver that does not know it by its own name.
const SOLUTION: &str = "solution";

impl SourceFile {
    /// Reads a driver or a shared header, which is to be called `name` in the build folder.
    pub fn read(path: &Path, name: &str, encoding: Option<Encoding>) -> Result<Self> {
        let (bytes, _) = normalise(&read_bounded(path, MAX_BYTES)?, encoding);
        let text = String::from_utf8_lossy(&bytes).into_owned();
        Ok(Self {
            path: path.to_owned(),
            name: name.to_owned(),
            text,
            is_driver: false,
        })
    }
}

impl Source {
    /// A Java program of our own, from the paths and texts of its files. The first starts it.
    pub fn java_tool(language: Arc<Language>, files: &[(&str, &str)]) -> Self {
        let files = files
            .iter()
            .enumerate()
            .map(|(index, (name, text))| SourceFile {
                path: name.into(),
                name: (*name).into(),
                text: (*text).into(),
                // A driver's `main` is preferred to any other.
                is_driver: index == 0,
            });
        Self::from_text(language, "Main.java".as_ref(), "").with_files(files.collect(), Vec::new())
    }

    /// Reads a package's program. It may include any file beneath `root`, and those of `library` by
    /// their bare names.
    pub fn in_package(
        path: &Path,
        root: &Path,
        library: &[SourceFile],
        options: SourceOptions,
    ) -> Result<Self> {
        static INCLUDE: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r#"(?m)^\s*#\s*include\s*["<]([^">]+)"#).expect("a valid pattern")
        });
        let mut source = Self::from_file(path, options)?;
        let real_root = root.canonicalize().unwrap_or_default();
        let name = path
            .strip_prefix(root)
            .ok()
            .and_then(|relative| within(Path::new(""), relative));
        let (Some(name), Some(_)) = (name, &source.language.local_include) else {
            return Ok(source);
        };
        source.files.truncate(1);
        source.data.clear();
        source.files[0].name = name.display().to_string();
        let mut next = 0;
        while let (Some(file), None) = (source.files.get(next), &source.defect) {
            let folder = Path::new(&file.name)
                .parent()
                .unwrap_or(Path::new(""))
                .to_owned();
            let wanted: Vec<_> = INCLUDE
                .captures_iter(&file.text)
                .map(|found| PathBuf::from(&found[1]))
                .collect();
            for included in wanted {
                let Some(beside) = within(&folder, &included) else {
                    continue;
                };
                let shared = library
                    .iter()
                    .find(|header| beside == header.name || included == header.name);
                let path = root.join(&beside);
                let is_own = path.is_file()
                    && path
                        .canonicalize()
                        .is_ok_and(|real| real.starts_with(&real_root));
                let has = |name: &Path| source.files.iter().any(|file| *name == *file.name);
                match shared.filter(|header| !is_own || beside == header.name) {
                    Some(file) if !has(Path::new(&file.name)) => source.files.push(file.clone()),
                    None if is_own && !has(&beside) => source.add(
                        &path,
                        beside.display().to_string(),
                        &read_bounded(&path, MAX_BYTES)?,
                        options.encoding,
                    ),
                    _ => {}
                }
            }
            next += 1;
        }
        if let [only] = &source.files[..] {
            return Ok(Self::from_text(source.language.clone(), path, &only.text));
        }
        Ok(source)
    }

    /// Adds a problem's data files, in place of any of its own that they would clash with.
    pub(crate) fn lay_over(&mut self, data: &[DataFile]) {
        let clash = |a: &str, b: &str| Path::new(a).starts_with(b) || Path::new(b).starts_with(a);
        self.data
            .retain(|own| !data.iter().any(|given| clash(&own.name, &given.name)));
        let is_free =
            |given: &&DataFile| !self.files.iter().any(|own| clash(&own.name, &given.name));
        let given: Vec<_> = data.iter().filter(is_free).cloned().collect();
        self.data.extend(given);
    }

    /// The program with a driver's files laid over its own. The driver may start it.
    pub fn with_driver(&self, driver: &[SourceFile]) -> Self {
        if self.project.is_some() {
            return self.project_with_driver(driver);
        }
        let mut fitted = self.clone();
        fitted.fit_to(driver);
        fitted.overlaid_with(driver)
    }

    fn overlaid_with(&self, driver: &[SourceFile]) -> Self {
        let mut own = self.files.clone();
        if self.compiled == 1
            && (!self.language.classes || Path::new(&own[0].name).with_extension("") == *"Main")
        {
            let stem = own[0]
                .path
                .file_stem()
                .unwrap_or_default()
                .to_string_lossy();
            let is_word = |character: char| character.is_alphanumeric() || character == '_';
            let is_known = driver.iter().any(|file| {
                file.text
                    .split(|character| !is_word(character))
                    .any(|word| word == stem)
            });
            let extension = Path::new(&own[0].name)
                .extension()
                .unwrap_or_default()
                .display();
            let name = format!("{stem}.{extension}");
            let is_free =
                !stem.eq_ignore_ascii_case("main") && driver.iter().all(|file| file.name != name);
            let is_free =
                is_free && !(driver.iter()).any(|file| file.text.contains("import solution\n"));
            let is_lone = !own[0].name.contains('/');
            if is_lone {
                own[0].name = if is_known && is_free {
                    name
                } else {
                    format!("{SOLUTION}.{extension}")
                };
            }
        }
        own.retain(|file| driver.iter().all(|given| given.name != file.name));
        own.extend(driver.iter().map(|file| SourceFile {
            is_driver: true,
            ..file.clone()
        }));
        let mut whole = Self {
            files: own,
            ..self.clone()
        };
        let is_source = |file: &SourceFile| {
            let extension = Path::new(&file.name).extension().unwrap_or_default();
            self.language
                .extensions
                .iter()
                .any(|known| extension.eq_ignore_ascii_case(known))
        };
        // With a driver no submission has a main function, so a source beside it may be another.
        if self.is_lone {
            let is_neighbour =
                |file: &SourceFile| self.files[1..].iter().any(|own| own.path == file.path);
            whole
                .files
                .retain(|file| !is_source(file) || !is_neighbour(file));
        }
        let is_replaced = |name: &Path| {
            let mut taken = whole.files.iter().map(|file| Path::new(&file.name));
            taken.any(|taken| taken.starts_with(name) || name.starts_with(taken))
        };
        whole.data.retain(|file| !is_replaced(file.name.as_ref()));
        whole.add_driver_data(driver);
        whole.files.sort_by_key(|file| !is_source(file));
        whole.compiled = whole
            .files
            .iter()
            .filter(|file| is_source(file))
            .count()
            .max(1);
        // The driver may supply the entry that was missing.
        whole.defect = whole
            .defect
            .filter(|defect| *defect == SourceDefect::TooLarge);
        whole.arrange_project();
        whole
    }
}
