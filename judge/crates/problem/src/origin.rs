//! Finds a problem by what the user calls it, or by where a submission lies.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use judge_base::text::natural_order;
use judge_base::{Error, Result, closest};
use regex_lite::Regex;

use crate::files::{Bundle, list_folder, subfolders};
use crate::foreign::{Format, companion};
use crate::spec::SPEC_FILE;
use crate::stored::{self, StoredTest};

const LOCAL_PROBLEMS: &str = "problems";
/// The folders beside a source in which its tests are looked for, in this order.
const TEST_FOLDERS: [&str; 4] = ["test", "tests", "samples", "sample"];

/// Where a problem lies.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    /// A folder with a `problem.toml`, or a package of another system.
    Spec(PathBuf),
    /// A folder of input and answer files.
    Tests(PathBuf),
    /// A zip of either, or a problem in Competitive Companion's JSON.
    File(PathBuf),
    /// The id of a problem in the binary.
    Bundled(String),
}

impl Origin {
    /// The problem that `-p` means: a folder that holds a spec or tests, else a name under
    /// `./problems`, else a bundled id.
    pub fn named(name: &Path, bundle: Bundle) -> Result<Self> {
        let spec_given = name.ends_with(SPEC_FILE) && name.is_file();
        let folder = if spec_given {
            name.parent()
                .filter(|parent| *parent != "")
                .unwrap_or(Path::new("."))
        } else {
            name
        };
        if Format::of(folder).is_some() {
            return Ok(Self::Spec(folder.to_owned()));
        }
        if let Some(file) = Self::of_file(name) {
            return Ok(file);
        }
        let listed = name
            .to_str()
            .and_then(|name| Self::listed(name.trim_end_matches('/'), bundle));
        match (holds_tests(folder), listed) {
            (Ok(true), _) => Ok(Self::Tests(folder.to_owned())),
            (_, Some(listed)) => Ok(listed),
            (Err(error), None) if folder.is_dir() => Err(error),
            _ => Err(unknown_problem(name, bundle)),
        }
    }

    /// A folder or a zip that is to be taken for tests, whatever else it holds.
    pub fn of_tests(path: &Path) -> Self {
        match Format::of(path) {
            Some(_) => Self::Spec(path.to_owned()),
            None => Self::of_file(path).unwrap_or(Self::Tests(path.to_owned())),
        }
    }

    fn of_file(path: &Path) -> Option<Self> {
        let extension = path.extension()?.to_ascii_lowercase();
        let is_known = ["zip", "kpp", "json", "prob"]
            .iter()
            .any(|known| extension == *known);
        (is_known && path.is_file()).then(|| Self::File(path.to_owned()))
    }

    /// Whether it is a `problem.toml` problem.
    pub fn is_native(&self) -> bool {
        matches!(self, Self::Bundled(_))
            || self
                .folder()
                .is_some_and(|folder| folder.join(SPEC_FILE).is_file())
    }

    /// The problem that a submission's path or a leading id in its name points to.
    pub fn of_submission(path: &Path, bundle: Bundle) -> Option<Self> {
        let absolute = path.canonicalize().ok()?;
        let listed = |path: &Path| Self::listed(path.file_name()?.to_str()?, bundle);
        let with_leading_id = |path: &Path| {
            let stem = path.file_stem()?.to_str()?;
            let word = stem
                .split(|character: char| !character.is_alphanumeric())
                .next()?;
            let number = stem
                .split(|character: char| !character.is_ascii_digit())
                .next()?;
            [stem, word, number]
                .into_iter()
                .find_map(|name| Self::listed(name, bundle))
        };
        let with_spec = |folder: &Path| {
            let here = std::env::current_dir().unwrap_or_default();
            let short = folder
                .strip_prefix(&here)
                .map_or(folder.to_owned(), |rest| Path::new(".").join(rest));
            Format::of(folder).map(|_| Self::Spec(short))
        };
        let mut folders = absolute.ancestors();
        let named = folders
            .find_map(|folder| with_spec(folder).or_else(|| listed(folder)))
            .or_else(|| absolute.ancestors().take(2).find_map(with_leading_id));
        match named {
            Some(Self::Bundled(_))
                if absolute.ancestors().take(2).any(is_named_as_on_codeforces) =>
            {
                Self::beside(path).or(named)
            }
            Some(_) => named,
            None => Self::beside(path),
        }
    }

    /// The tests that an editor's plug-in, or the user, keeps beside a source.
    fn beside(source: &Path) -> Option<Self> {
        companion::file_of_source(source)
            .map(Self::File)
            .or_else(|| {
                let mut folders = TEST_FOLDERS
                    .map(|name| source.with_file_name(name))
                    .into_iter();
                folders
                    .find(|folder| folder.is_dir() && holds_tests(folder).unwrap_or(true))
                    .map(Self::Tests)
            })
    }

    /// A folder of inputs near a source, where [`Self::of_submission`] finds no problem. They may
    /// have no answers, or lie in the source's own folder and be meant for another program there.
    pub fn inputs_beside(source: &Path) -> Option<Self> {
        let holds_inputs = |folder: &PathBuf| {
            let is_input =
                |path: &Path| path.extension().is_some_and(|extension| extension == "in");
            let mut entries = folder.read_dir().into_iter().flatten().flatten();
            entries.any(|entry| is_input(&entry.path()))
        };
        let folders = TEST_FOLDERS.map(|name| source.with_file_name(name));
        let own = || Some(source.with_file_name(".")).filter(holds_inputs);
        // Samples come first here, since `stress --save test` makes a folder that holds none.
        let found = folders.into_iter().rfind(|folder| folder.is_dir());
        found.or_else(own).map(Self::Tests)
    }

    /// Whether these are a learner's samples: a plain folder of tests that marks none as samples.
    pub fn holds_only_samples(&self, tests: &[StoredTest]) -> bool {
        matches!(self, Self::Tests(_)) && !tests.iter().any(|test| test.is_sample)
    }

    /// The problems under `./problems`, and the bundled ones that they do not replace.
    pub fn all(bundle: Bundle) -> Vec<Self> {
        all_names(bundle)
            .iter()
            .filter_map(|name| Self::listed(name, bundle))
            .collect()
    }

    /// The problem in the current folder, else what lies in `./problems`. Never a bundled one.
    pub fn of_repository() -> Result<Vec<PathBuf>> {
        match Path::new(LOCAL_PROBLEMS) {
            _ if Format::of(Path::new(".")).is_some() => Ok(vec![".".into()]),
            local if local.is_dir() => subfolders(local),
            _ => Ok(Vec::new()),
        }
    }

    /// Its folder, if it is one.
    pub fn folder(&self) -> Option<&Path> {
        match self {
            Self::Spec(folder) | Self::Tests(folder) => Some(folder),
            Self::File(_) | Self::Bundled(_) => None,
        }
    }

    /// What to give to `-p` for it.
    pub fn argument(&self) -> String {
        match self {
            Self::Spec(path) | Self::Tests(path) | Self::File(path) => path.display().to_string(),
            Self::Bundled(id) => id.clone(),
        }
    }

    fn listed(name: &str, bundle: Bundle) -> Option<Self> {
        let local = Path::new(LOCAL_PROBLEMS).join(name);
        if name.is_empty() || name.starts_with('.') {
            None
        } else if Format::of(&local).is_some() {
            Some(Self::Spec(local))
        } else if holds_tests(&local).unwrap_or(false) {
            Some(Self::Tests(local))
        } else {
            bundle.problem(name).map(|_| Self::Bundled(name.to_owned()))
        }
    }
}

/// Whether a folder holds an input with its answer. A learner's lone `input.txt` does not make
/// their source folder a problem.
pub fn holds_tests(folder: &Path) -> Result<bool> {
    let paired = stored::pair(list_folder(folder, Path::new("/"))?)?;
    Ok(paired.tests.iter().any(|test| test.answer.is_some()))
}

/// Whether a name is like `1963A`, `1963_b2`, `1963AWatermelon` or `A`. The number in it, or in its
/// folder's name, is then a contest's and not a bundled problem's.
fn is_named_as_on_codeforces(path: &Path) -> bool {
    static NAME: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^(?:\d+[A-Z]|(?:\d+[-_ .]?[A-Za-z]|[A-Z])(?:$|[^A-Za-z]))")
            .expect("a valid pattern")
    });
    NAME.is_match(&path.file_stem().unwrap_or_default().to_string_lossy())
}

fn all_names(bundle: Bundle) -> Vec<String> {
    let local = fs::read_dir(LOCAL_PROBLEMS).into_iter().flatten().flatten();
    let mut names: Vec<_> = local
        .filter_map(|entry| entry.file_name().into_string().ok())
        .collect();
    names.extend(bundle.ids());
    names.sort_by(|a, b| natural_order(a, b));
    names.dedup();
    names
}

/// The error for a name that is no problem.
pub(crate) fn unknown_problem(name: &Path, bundle: Bundle) -> Error {
    if name.is_dir() {
        return Error::usage(format!(
            "{} holds neither a {SPEC_FILE} nor tests",
            name.display()
        ))
        .help("tests are pairs such as 1.in and 1.ans; `judge new` starts a problem");
    }
    let name = name.to_string_lossy();
    let names = all_names(bundle);
    let guess = closest(&name, names.iter().map(String::as_str));
    let guess = guess
        .map(|meant| format!("did you mean `{meant}`? "))
        .unwrap_or_default();
    Error::usage(format!("there is no problem `{name}`"))
        .help(format!("{guess}`judge list` shows them all"))
}
