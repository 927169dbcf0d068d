//! What a package from another system brings beyond the keys of `problem.toml`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glob::{MatchOptions, Pattern};
use judge_base::Verdict;
use tempfile::TempDir;

use crate::language::Source;

#[derive(Default)]
pub struct Package {
    /// Run by `check` and `validate`. Judging trusts a package's tests.
    pub validators: Vec<Validator>,
    pub solutions: Vec<PackageSolution>,
    /// Set where the time limit follows from the accepted solutions.
    pub derivation: Option<Derivation>,
    /// The ids of the languages that may be used, where not all may.
    pub languages: Option<Vec<String>>,
    /// What the package holds that is not used.
    pub remarks: Vec<String>,
    /// Holds the files of a zip for as long as the problem lives.
    pub unpacked: Option<TempDir>,
}

pub struct Validator {
    pub source: Arc<Source>,
    /// The exit code for a valid input.
    pub valid: i32,
}

/// The limit is the slowest accepted run times `factor`, rounded up to a multiple of `resolution` seconds.
#[derive(Clone, Copy, serde::Serialize)]
pub struct Derivation {
    pub factor: f64,
    pub resolution: f64,
}

/// A solution that comes with the package.
pub struct PackageSolution {
    pub path: PathBuf,
    /// The program, or why it cannot be judged here.
    pub source: Result<Arc<Source>, String>,
    pub expected: Arc<ExpectedVerdicts>,
}

/// What a package expects of one of its solutions.
#[derive(Debug, Default, PartialEq)]
pub struct ExpectedVerdicts {
    /// In the package's own words, such as a folder's name.
    pub label: String,
    pub rules: Vec<Rule>,
    /// Some of the points, but not all.
    pub is_partial: bool,
    /// It is enough that the first failure is one that the rules require.
    pub first_failure_suffices: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rule {
    /// The tests that it speaks of, by their names or those of folders above them. `None` is all.
    pub tests: Option<Glob>,
    /// What any test may get. `None` is anything.
    pub permitted: Option<Vec<Verdict>>,
    /// What some test must get, unless this is empty.
    pub required: Vec<Verdict>,
    pub score: Option<[f64; 2]>,
}

/// `*` stops at `/`, and `{a,b}` is either.
#[derive(Clone, Debug, PartialEq)]
pub struct Glob(Vec<Pattern>);

impl Glob {
    pub fn new(text: &str) -> Option<Self> {
        const MOST_ALTERNATIVES: usize = 1000;
        let (mut open, mut patterns) = (vec![text.to_owned()], Vec::new());
        while let Some(text) = open.pop() {
            match text
                .split_once('}')
                .and_then(|(head, end)| Some((head.rsplit_once('{')?, end)))
            {
                _ if open.len() + patterns.len() > MOST_ALTERNATIVES => return None,
                Some(((start, choices), end)) => {
                    open.extend(choices.split(',').map(|it| format!("{start}{it}{end}")))
                }
                None => patterns.push(Pattern::new(&text).ok()?),
            }
        }
        Some(Self(patterns))
    }

    /// Whether it matches the path, or a folder above it.
    pub fn covers(&self, path: &Path) -> bool {
        let options = MatchOptions {
            require_literal_separator: true,
            ..MatchOptions::new()
        };
        let mut paths = path.ancestors().filter(|it| *it != "");
        paths.any(|path| {
            self.0
                .iter()
                .any(|pattern| pattern.matches_path_with(path, options))
        })
    }
}

impl Rule {
    /// AC is always permitted.
    pub fn new(required: &[Verdict], also_permitted: &[Verdict]) -> Self {
        Self {
            permitted: Some([&[Verdict::Ac], required, also_permitted].concat()),
            required: required.to_vec(),
            ..Self::default()
        }
    }

    pub fn covers(&self, test: &str) -> bool {
        self.tests
            .as_ref()
            .is_none_or(|glob| glob.covers(Path::new(test)))
    }
}

impl ExpectedVerdicts {
    pub fn of(label: &str, rule: Rule) -> Self {
        Self {
            label: label.to_owned(),
            rules: vec![rule],
            ..Self::default()
        }
    }

    /// Whether every test must be passed.
    pub fn is_accepted(&self) -> bool {
        let is_strict =
            |rule: &Rule| rule.tests.is_none() && rule.permitted.as_deref() == Some(&[Verdict::Ac]);
        self.rules.iter().any(is_strict)
    }
}

impl Package {
    pub fn solution_at(&self, path: &Path) -> Option<&PackageSolution> {
        let real = self
            .solutions
            .first()
            .and_then(|_| path.canonicalize().ok())?;
        self.solutions
            .iter()
            .find(|jury| jury.path.canonicalize().is_ok_and(|it| it == real))
    }

    pub fn accepted(&self) -> impl Iterator<Item = &Arc<Source>> {
        let accepted = self
            .solutions
            .iter()
            .filter(|jury| jury.expected.is_accepted());
        accepted.filter_map(|jury| jury.source.as_ref().ok())
    }
}
