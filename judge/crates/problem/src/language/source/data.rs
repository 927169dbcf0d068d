//! Brings along the data files that a program names, such as a word list or a configuration.
//!
//! Only a file that a string in the source names comes along, so that reports, binaries and other
//! leftovers cost nothing, and an edit to them keeps the cache.

use std::collections::BTreeSet;
use std::fs::Metadata;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use judge_base::Result;
use judge_base::files::read_bounded;
use judge_base::units::{MIB, Size};
use regex_lite::Regex;

use super::{Source, SourceFile, SourceOptions, is_makefile};
use crate::language::folder::{Folder, subfolders_of, within};
use crate::language::{Languages, is_generated_folder, is_ignored_name};

const MAX_BYTES: u64 = 8 * MIB;
const MAX_FILES: usize = 200;
/// How many strings and folder entries are looked at for one program.
const MAX_LOOKUPS: usize = 2000;
const LONGEST_NAME: usize = 200;
/// What builds make, and what may hold tests or someone's whole submission.
const NOT_DATA: [&str; 14] = [
    "class", "jar", "o", "obj", "exe", "pyc", "gch", "rlib", "zip", "gz", "tgz", "7z", "rar",
    "ipynb",
];

/// A file that a program reads when it runs.
#[derive(Clone, Debug)]
pub struct DataFile {
    /// Its path as the user knows it.
    pub path: PathBuf,
    /// The relative path by which the program opens it.
    pub name: String,
    /// Its contents, unchanged.
    pub bytes: Arc<[u8]>,
}

/// One search for a program's data files.
struct Search<'a, 'b> {
    source: &'a mut Source,
    folder: &'a mut Folder<'b>,
    options: SourceOptions<'a>,
    lookups_left: usize,
}

impl Source {
    /// Puts the files of a problem's `include/` that are no code in the working folder of each run.
    pub(in crate::language) fn add_driver_data(&mut self, driver: &[SourceFile]) {
        let is_data = |file: &&SourceFile| {
            let is_other_code = Languages::built_in().of_file(file.name.as_ref()).is_some();
            !self.is_code(file) && !is_other_code && !is_makefile(&file.name) && !file.is_binary()
        };
        let data = driver.iter().filter(is_data).map(|file| DataFile {
            path: file.path.clone(),
            name: file.name.clone(),
            bytes: file.text.as_bytes().into(),
        });
        let data: Vec<_> = data.collect();
        self.data.extend(data);
    }

    /// Whether a file is a source or a header in this program's language.
    pub(super) fn is_code(&self, file: &SourceFile) -> bool {
        let name = Path::new(&file.name);
        let is_own = |known: &String| {
            name.extension()
                .is_some_and(|own| own.eq_ignore_ascii_case(known))
        };
        self.is_header(name) || self.language.extensions.iter().any(is_own)
    }

    /// Adds the files in `folder` or below that the source names, or whose folder it names.
    pub(in crate::language) fn add_data(
        &mut self,
        folder: &mut Folder,
        options: SourceOptions,
    ) -> Result<()> {
        static REDIRECT: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"^(?:freopen|stdin\s*=[^=]|setIn\s*\(|cin\.rdbuf\(\s*\w)")
                .expect("a valid pattern")
        });
        // Contest code takes its input from a file where that exists, which here it must not.
        let redirects = |text: &str| {
            let words = ["freopen", "stdin", "setIn", "cin.rdbuf"];
            let mut places = words.iter().flat_map(|word| text.match_indices(word));
            places.any(|(at, _)| REDIRECT.is_match(&text[at..text.floor_char_boundary(at + 40)]))
        };
        if self.defect.is_some() || self.files.iter().any(|file| redirects(&file.text)) {
            return Ok(());
        }
        let mut named = BTreeSet::new();
        for file in &self.files {
            named.extend(strings(&file.text).map(|string| (file.folder().to_owned(), string)));
        }
        // Those with an extension come first, in case there are more than can be looked up.
        let mut named = Vec::from_iter(named);
        named.sort_by_key(|(_, string)| extension(string).is_none());
        let endings: BTreeSet<_> = named
            .iter()
            .filter_map(|(_, string)| open_ending(string))
            .collect();
        let mut search = Search {
            source: self,
            folder,
            options,
            lookups_left: MAX_LOOKUPS,
        };
        for (own_folder, string) in &named {
            for place in BTreeSet::from([Path::new(""), own_folder]) {
                search.add_named(place, string, &endings)?;
            }
        }
        Ok(())
    }
}

impl Search<'_, '_> {
    fn take_lookup(&mut self) -> bool {
        self.lookups_left = self.lookups_left.saturating_sub(1);
        self.lookups_left > 0
    }

    /// Adds what `string` names when the program runs in the subfolder `place`.
    fn add_named(&mut self, place: &Path, string: &str, endings: &BTreeSet<&str>) -> Result<()> {
        let slashed = string.replace('\\', "/");
        let start = slashed.split(PLACEHOLDERS).next().unwrap_or_default();
        let Some(wanted) = within(place, Path::new(start)) else {
            return Ok(());
        };
        if !self.take_lookup() {
            return Ok(());
        }
        match self.folder.find(&wanted, extension(start).is_some()) {
            Some((real, metadata)) if metadata.is_dir() => self.add_folder(&real, place),
            Some((real, metadata)) if start == slashed => {
                // On Linux a backslash is a letter like any other.
                let as_written = within(Path::new(""), Path::new(string));
                self.add_file(&real, &metadata, as_written.as_deref())
            }
            _ => self.add_numbered(&wanted, place, endings),
        }
    }

    fn add_folder(&mut self, subfolder: &Path, place: &Path) -> Result<()> {
        if subfolder == place
            || !self.is_own_folder(subfolder)
            || self.folder.may_be_a_problems(subfolder)
        {
            return Ok(());
        }
        for child in self.folder.list(subfolder).to_vec() {
            if !self.take_lookup() {
                break;
            }
            match self.folder.find(&subfolder.join(child), false) {
                Some((real, metadata)) if metadata.is_dir() => self.add_folder(&real, place)?,
                Some((real, metadata)) => {
                    self.add_file(&real, &metadata, real.strip_prefix(place).ok())?
                }
                None => {}
            }
        }
        Ok(())
    }

    /// Adds `level1.txt` for a name that is put together from `level`, a number and `.txt`.
    fn add_numbered(&mut self, start: &Path, place: &Path, endings: &BTreeSet<&str>) -> Result<()> {
        let (Some(parent), Some(stem), false) =
            (start.parent(), start.file_name(), endings.is_empty())
        else {
            return Ok(());
        };
        let stem = stem.to_string_lossy();
        let fits = |name: &&str| {
            let rest = name.strip_prefix(&*stem);
            rest.is_some_and(|rest| {
                endings.contains(rest.trim_start_matches(|letter: char| letter.is_ascii_digit()))
            })
        };
        let names = self
            .folder
            .list(parent)
            .iter()
            .filter_map(|name| name.to_str());
        let names: Vec<_> = names
            .filter(fits)
            .take(MAX_FILES + 1)
            .map(|name| parent.join(name))
            .collect();
        for name in names {
            if let Some((real, metadata)) = self.folder.find(&name, false) {
                self.add_file(&real, &metadata, real.strip_prefix(place).ok())?;
            }
        }
        Ok(())
    }

    /// Beside a lone file, a subfolder with a source in it is another submission.
    fn is_own_folder(&mut self, subfolder: &Path) -> bool {
        let languages = self.options.languages;
        let is_source = |name: &std::ffi::OsString| languages.of_file(name.as_ref()).is_some();
        if subfolder.iter().any(is_ignored_name)
            || is_generated_folder(&self.folder.root.join(subfolder))
        {
            return false;
        }
        !self.source.is_lone || !self.folder.list(subfolder).iter().any(is_source)
    }

    fn is_data(&mut self, real: &Path, metadata: &Metadata) -> bool {
        let is_other_kind = match real.extension() {
            Some(own) => NOT_DATA.iter().any(|other| own.eq_ignore_ascii_case(other)),
            None => metadata.permissions().mode() & 0o111 != 0,
        };
        metadata.is_file()
            && !is_other_kind
            && self.options.languages.of_file(real).is_none()
            && !real.iter().any(is_ignored_name)
            && subfolders_of(real).all(|subfolder| self.is_own_folder(subfolder))
    }

    /// Adds a file under its real name, and under `alias` too if the program opens it by that.
    fn add_file(&mut self, real: &Path, metadata: &Metadata, alias: Option<&Path>) -> Result<()> {
        let path = self.folder.root.join(real);
        let is_included = self.source.files.iter().any(|file| file.path == path);
        if is_included || !self.is_data(real, metadata) {
            return Ok(());
        }
        if self.folder.may_be_a_problems(real) {
            self.leave_out(format!(
                "{} is not given to the program, as it is named like a test or lies in a problem",
                path.display()
            ));
            return Ok(());
        }
        for name in [real].into_iter().chain(alias) {
            if !self.is_free(name) {
                continue;
            }
            let data = &self.source.data;
            let room =
                MAX_BYTES.saturating_sub(data.iter().map(|file| file.bytes.len() as u64).sum());
            if metadata.len() > room || data.len() >= MAX_FILES {
                self.leave_out(format!(
                    "a data file is not given to the program: \
                {} may have {MAX_FILES} files of {} in all",
                    self.source.entry().path.display(),
                    Size(MAX_BYTES)
                ));
                break;
            }
            let bytes = read_bounded(&path, room)?;
            if !is_companion_problem(&bytes) {
                let (path, name) = (path.clone(), name.display().to_string());
                self.source.data.push(DataFile {
                    path,
                    name,
                    bytes: bytes.into(),
                });
            }
        }
        Ok(())
    }

    /// Whether no file of the build has this name, or needs it for a folder.
    fn is_free(&self, name: &Path) -> bool {
        let Source {
            files,
            data,
            language,
            ..
        } = &*self.source;
        let own = files
            .iter()
            .map(|file| &file.name)
            .chain(data.iter().map(|file| &file.name));
        let made = [
            &language.artifact,
            &language.link_map,
            &language.warm_folder,
        ];
        let own = own.chain(language.support_files.keys());
        let mut taken = own.chain(made.into_iter().flatten()).map(Path::new);
        !taken.any(|taken| taken.starts_with(name) || name.starts_with(taken))
    }

    fn leave_out(&mut self, note: String) {
        if !self.source.notes.contains(&note) {
            self.source.notes.push(note);
        }
    }
}

/// What begins a placeholder in a format string.
const PLACEHOLDERS: [char; 3] = ['{', '%', '$'];

/// The texts between quotes that could be paths. A line that speaks of standard input has none, as
/// in `linux ? "/dev/stdin" : "mine.txt"`.
fn strings(text: &str) -> impl Iterator<Item = String> {
    let could_be_path = |piece: &&str| {
        (1..=LONGEST_NAME).contains(&piece.len())
            && piece.trim() == *piece
            && !piece.contains([';', '=', '<', '>', '*', '?', '|', '\0'])
    };
    let lines = text.lines().filter(|line| !line.contains("stdin"));
    let quoted = lines.filter_map(|line| Some(line.split_once(QUOTES)?.1.rsplit_once(QUOTES)?.0));
    let pieces = quoted.flat_map(|inside| inside.split(QUOTES));
    pieces
        .filter(could_be_path)
        .map(|piece| piece.replace(r"\\", r"\"))
}

const QUOTES: [char; 3] = ['"', '\'', '`'];

/// The ending of a string that looks like a file's name, with its dot.
fn extension(string: &str) -> Option<&str> {
    let ending = &string[string.rfind('.')?..];
    ((2..=8).contains(&ending.len())
        && ending[1..]
            .chars()
            .all(|letter| letter.is_ascii_alphabetic()))
    .then_some(ending)
}

/// The extension of a string that is only the end of a name, as `.txt` or `level{n}.txt` is.
fn open_ending(string: &str) -> Option<&str> {
    extension(string).filter(|ending| *ending == string || string.contains(PLACEHOLDERS))
}

/// Whether this is a problem from Competitive Companion, whose file may have any name.
fn is_companion_problem(bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes);
    [r#""tests""#, r#""input""#, r#""output""#]
        .iter()
        .all(|key| text.contains(key))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(judge_base::seeded_cases!())]

        #[test]
        fn a_quoted_name_is_found_whatever_stands_around_it(
            before in "[ -~합]{0,20}", name in "[a-z합]{1,8}\\.[a-z]{1,3}", after in "[ -~합]{0,20}",
        ) {
            let line = format!("{before}\"{name}\"{after}");
            prop_assert!(line.contains("stdin") || strings(&line).any(|string| string == name));
            prop_assert_eq!(extension(&name), name.find('.').map(|dot| &name[dot..]));
        }
    }
}
