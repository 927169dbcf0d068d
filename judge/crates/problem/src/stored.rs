//! Pairs input files with answer files, in the namings that judges and people use.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use judge_base::text::{count, natural_order};
use judge_base::{Error, Result};
use judge_compare::Comparison;
use regex_lite::Regex;
use serde::{Deserialize, Serialize};

use crate::files::StoredFile;
use crate::language::Languages;

/// Begins the names of the tests that `judge harden` writes.
pub const HARDENING_PREFIX: &str = "harden-";

/// Begins the names of the tests that `judge stress` saves.
pub const STRESS_PREFIX: &str = "stress-";

/// How one test differs from its problem.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CheckOverrides {
    /// The comparison that replaces the problem's.
    pub comparison: Option<Comparison>,
    /// More arguments for the checker or the interactor.
    pub arguments: Vec<String>,
    /// The score that the checker reports for an output that earns all of the test's points.
    pub full_score: Option<f64>,
    /// What a case checks beside the output.
    pub effects: Option<crate::Effects>,
}

/// A test that comes with its problem, and has not been read yet.
pub struct StoredTest {
    /// Its name in reports, such as `samples/1`.
    pub name: String,
    /// Whether students may see it.
    pub is_sample: bool,
    /// The group that its subfolder names.
    pub group: Option<usize>,
    /// Its input.
    pub input: StoredFile,
    /// Its answer. Without one, the reference gives it.
    pub answer: Option<StoredFile>,
    /// How its checking differs from the problem's.
    pub checking: Arc<CheckOverrides>,
    /// The hashes of the input and of the answer, where a package states them.
    pub sha256: [Option<String>; 2],
}

impl StoredTest {
    /// A hidden test in no group.
    pub fn new(name: String, input: StoredFile, answer: Option<StoredFile>) -> Self {
        Self {
            name,
            is_sample: false,
            group: None,
            input,
            answer,
            checking: Arc::default(),
            sha256: [None, None],
        }
    }

    /// Whether `judge stress --save` wrote it.
    pub fn is_from_stress(&self) -> bool {
        self.file_stem().starts_with(STRESS_PREFIX)
    }

    /// Whether its group generates no tests by default. What we add ourselves must take nothing away.
    pub(super) fn replaces_generated(&self) -> bool {
        !self.is_sample && !self.file_stem().starts_with(HARDENING_PREFIX) && !self.is_from_stress()
    }

    fn file_stem(&self) -> &str {
        self.name.rsplit('/').next().unwrap_or_default()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    Input,
    Answer,
    /// An answer only where there is no better one: editors keep the program's own output in `.out`.
    Output,
    /// Polygon's `01`: an input if it has an answer.
    Bare,
}

/// A folder's files, sorted into tests and others.
#[derive(Default)]
pub(crate) struct Paired {
    /// In natural order.
    pub tests: Vec<StoredTest>,
    /// Files that are not named like tests.
    pub ignored: Vec<StoredFile>,
}

impl Paired {
    /// A note on the files that were left out, if one could have been meant as a test.
    pub(crate) fn note(&self, languages: &Languages) -> Option<String> {
        const NOT_DATA: [&str; 7] = ["md", "sh", "toml", "yaml", "desc", "png", "pdf"];
        let could_be_data = |name: &String| {
            let path = Path::new(name);
            let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
            let headers = languages.all().iter().flat_map(|row| &row.headers);
            let mut others = headers.map(String::as_str).chain(NOT_DATA);
            languages.of_file(path).is_none() && !others.any(|other| extension == other)
        };
        let names = self.ignored.iter().map(ToString::to_string);
        let names: Vec<_> = names.filter(could_be_data).collect();
        let first = names.iter().min()?;
        let more = match names.len() - 1 {
            0 => String::new(),
            more => format!(", with {}", count(more, "more file")),
        };
        Some(format!(
            "{first} is not named like a test, and is left out{more}"
        ))
    }
}

/// Makes tests of files, which are given with their names within their folder.
pub(crate) fn pair(files: Vec<(String, StoredFile)>) -> Result<Paired> {
    let mut paired = Paired::default();
    let mut by_name = BTreeMap::<String, (String, BTreeMap<Role, StoredFile>)>::new();
    for (path, file) in files {
        let Some((name, role)) = classify(&path) else {
            paired.ignored.push(file);
            continue;
        };
        let (shown, roles) = by_name.entry(name.to_lowercase()).or_default();
        if shown.is_empty() || role == Role::Input {
            *shown = name;
        }
        if let Some(other) = roles.insert(role, file.clone()) {
            return Err(Error::usage(format!(
                "{other} and {file} claim the same place in one test"
            ))
            .help("rename or remove one of them"));
        }
    }
    for (name, mut roles) in by_name.into_values() {
        let answer = roles.remove(&Role::Answer).or(roles.remove(&Role::Output));
        let bare = roles.remove(&Role::Bare);
        match (roles.remove(&Role::Input), bare, answer) {
            (Some(input), _, answer) | (None, Some(input), answer @ Some(_)) => {
                paired.tests.push(StoredTest::new(name, input, answer))
            }
            // A compiler's own default name.
            (None, None, Some(answer)) if name == "a" => paired.ignored.push(answer),
            (None, None, Some(answer)) => {
                return Err(Error::usage(format!("the answer {answer} has no input"))
                    .help(format!("add {name}.in beside it, or remove it")));
            }
            (None, bare, None) => paired.ignored.extend(bare),
        }
    }
    paired.tests.sort_by(|a, b| natural_order(&a.name, &b.name));
    Ok(paired)
}

/// One file of each test that these files seem to hold, wherever they lie. Unlike [`pair`], it
/// refuses nothing, and passes over what is as likely a scratch file, such as a lone `input.txt`.
pub(crate) fn likely_tests(files: impl Iterator<Item = (String, StoredFile)>) -> Vec<StoredFile> {
    let mut by_name = BTreeMap::<String, BTreeMap<Role, StoredFile>>::new();
    for (path, file) in files {
        if let Some((name, role)) = classify(&path) {
            by_name
                .entry(name.to_lowercase())
                .or_default()
                .insert(role, file);
        }
    }
    let likely = |roles: BTreeMap<Role, StoredFile>| {
        let has = |role| roles.contains_key(&role);
        // `sol` and `sol.out` are two builds of a program.
        let is_pair = has(Role::Input) && has(Role::Output)
            || (has(Role::Input) || has(Role::Bare)) && has(Role::Answer);
        let first = roles.into_values().next()?;
        let name = first.to_string().to_lowercase();
        let is_numbered = |stem: &str| stem.ends_with(|last: char| last.is_ascii_digit());
        let stem = name.strip_suffix(".in").or(name.strip_suffix(".ans"));
        (is_pair || stem.is_some_and(is_numbered)).then_some(first)
    };
    by_name.into_values().filter_map(likely).collect()
}

/// The test that a file belongs to, and its part in it.
fn classify(path: &str) -> Option<(String, Role)> {
    static WORD: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new("(?i)(?:^|[^a-z])(input|in|output|out|answer|ans|expected)(?:$|[^a-z])")
            .expect("a valid pattern")
    });
    let mut folders: Vec<_> = path.split('/').collect();
    let file = folders.pop().filter(|file| !file.ends_with(['~', '#']))?;
    let folder_role = folders.iter().rev().find_map(|folder| role_of_word(folder));
    folders.retain(|folder| role_of_word(folder).is_none());
    // Notepad adds `.txt` to whatever it saves.
    let file = match file.rsplit_once('.') {
        Some((stem, extension)) if extension.eq_ignore_ascii_case("txt") => stem,
        _ => file,
    };
    let (stem, extension) = file.rsplit_once('.').unwrap_or((file, ""));
    let is_number = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let (name, role) = match (&*stem.to_lowercase(), &*extension.to_lowercase()) {
        (_, "a" | "sol" | "ok") => (stem.to_owned(), Role::Answer),
        (_, word) if role_of_word(word).is_some() => (stem.to_owned(), role_of_word(word)?),
        (_, other) if !is_number(other) => return None,
        ("i", _) if file != stem => (extension.to_owned(), Role::Input),
        ("o", _) if file != stem => (extension.to_owned(), Role::Answer),
        _ => match WORD.captures(file).and_then(|found| found.get(1)) {
            Some(word) => {
                let rest = format!("{}{}", &file[..word.start()], &file[word.end()..]);
                (
                    rest.trim_matches(['_', '-', '.', ' ']).to_owned(),
                    role_of_word(word.as_str())?,
                )
            }
            None => (file.to_owned(), folder_role.unwrap_or(Role::Bare)),
        },
    };
    folders.extend(Some(&*name).filter(|name| !name.is_empty()));
    let name = if folders.is_empty() {
        "1".into()
    } else {
        folders.join("/")
    };
    Some((name, role))
}

fn role_of_word(word: &str) -> Option<Role> {
    match &*word.to_lowercase() {
        "in" | "input" | "inputs" => Some(Role::Input),
        "ans" | "answer" | "answers" | "expected" => Some(Role::Answer),
        "out" | "output" | "outputs" => Some(Role::Output),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pairs(names: &[&str]) -> Result<Vec<String>> {
        let files = names
            .iter()
            .map(|name| (name.to_string(), StoredFile::Disk(name.into())));
        let describe = |test: &StoredTest| {
            let answer = test.answer.as_ref().map_or("-".into(), ToString::to_string);
            format!("{}: {} {answer}", test.name, test.input)
        };
        Ok(pair(files.collect())?.tests.iter().map(describe).collect())
    }

    #[test]
    fn every_usual_naming_is_paired() {
        let namings = [
            ("sample-1", "sample-1.in", "sample-1.out"),
            ("01", "01", "01.a"),
            ("random_00", "in/random_00.in", "out/random_00.out"),
            ("0", "input/input0.txt", "output/output0.txt"),
            ("1", "I.1", "O.1"),
            ("1", "input_1.txt", "output_1.txt"),
            ("1", "in1", "out1"),
            ("1", "input.txt", "expected.txt"),
            ("sample1", "sample1_in.txt", "sample1_out.txt"),
            ("task.g1-1", "task.g1-1.in", "task.g1-1.sol"),
            ("A", "A.IN", "a.ans"),
            ("g/1", "g/1.in.txt", "g/1.ans.txt"),
            ("3", "input/3.txt", "output/3.txt"),
        ];
        for (name, input, answer) in namings {
            let found = pairs(&[answer, input, "README.md", "main.cpp", "notes.txt"]).unwrap();
            assert_eq!(found, [format!("{name}: {input} {answer}")]);
        }
    }

    #[test]
    fn ans_outranks_out_and_order_is_natural() {
        let found = pairs(&["10.in", "2.in", "2.out", "2.ans"]).unwrap();
        assert_eq!(found, ["2: 2.in 2.ans", "10: 10.in -"]);
    }

    #[test]
    fn an_answer_without_input_is_an_error() {
        let error = pairs(&["1.in", "2.ans"]).unwrap_err();
        assert_eq!(error.to_string(), "the answer 2.ans has no input");
    }
}
