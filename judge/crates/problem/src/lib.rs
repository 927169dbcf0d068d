//! The one model of a problem that the engine judges, and the ways to load it.

mod catalog;
mod files;
mod foreign;
pub mod language;
mod limits;
mod load;
mod overrides;
mod package;
mod packed;
mod solution;
mod spec;
mod stored;

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

pub use catalog::{Catalog, Origin, SPEC_FILE, holds_tests, subfolders};
pub use files::{Bundle, StoredFile, embedded_files, list_folder};
pub use foreign::Format;
pub use foreign::companion::load as from_companion;
use judge_base::text::Encoding;
use judge_compare::Comparison;
use judge_input::Description;
use judge_reference::Builtin;
pub use limits::{Limits, RunLimits};
pub use overrides::Overrides;
pub use package::{ExpectedVerdicts, Package, PackageSolution, Rule};
pub use packed::PackedProblem;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
pub use solution::Solution;
pub use spec::{Seed, Spec};
pub use stored::{HARDENING_PREFIX, STRESS_PREFIX, StoredTest};

use crate::language::{Source, SourceFile};

const DEFAULT_POINTS: f64 = 100.0;

pub struct Problem {
    /// As in reports: a bundled id or the name of a folder.
    pub name: String,
    pub title: String,
    pub source: Option<String>,
    pub statement: Option<String>,
    /// Canonical. A bundled problem has none.
    pub folder: Option<PathBuf>,
    pub limits: Limits,
    pub checker: Checker,
    pub interactor: Option<CheckerProgram>,
    pub files: NamedFiles,
    /// Files that are built with each solution, by the language's id or under `default`.
    pub drivers: BTreeMap<String, Vec<SourceFile>>,
    pub package: Package,
    pub reference: Option<Program>,
    pub validator: Option<Program>,
    pub input: Option<InputFormat>,
    pub seed: String,
    /// Never empty: a problem without groups has one that is nameless and scored per test.
    pub groups: Vec<Group>,
    pub stored: Vec<StoredTest>,
    /// What may make its marks wrong, such as tests that are not read. Each is a sentence.
    pub warnings: Vec<String>,
    /// The encoding that was guessed for its files, and so for its submissions. A wrong guess can
    /// fail a right program.
    pub guessed_encoding: Option<Encoding>,
}

impl Problem {
    /// Every key at its default, and no tests.
    pub fn bare(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            title: name.to_owned(),
            source: None,
            statement: None,
            folder: None,
            limits: Limits::default(),
            checker: Checker::Compare(Comparison::Tokens),
            interactor: None,
            files: NamedFiles::default(),
            drivers: BTreeMap::new(),
            package: Package::default(),
            reference: None,
            validator: None,
            input: None,
            seed: String::new(),
            groups: vec![Group::whole(DEFAULT_POINTS)],
            stored: Vec::new(),
            warnings: Vec::new(),
            guessed_encoding: None,
        }
    }

    /// All the tests, samples too, become one group that is solved or not.
    fn make_pass_or_fail(&mut self) {
        self.groups = vec![Group {
            scoring: Scoring::AllOrNothing,
            ..Group::whole(DEFAULT_POINTS)
        }];
        self.stored.iter_mut().for_each(|test| test.group = Some(0));
    }

    /// An interactor needs no answer file.
    pub fn can_answer(&self) -> bool {
        self.reference.is_some() || self.interactor.is_some()
    }

    /// The text of the input's description, if there is one.
    pub fn description_text(&self) -> Option<&str> {
        self.input.as_ref().map(|format| &*format.text)
    }

    pub fn max_score(&self) -> f64 {
        self.groups.iter().map(|group| group.points).sum()
    }

    pub fn generators(&self) -> impl Iterator<Item = &Program> {
        self.groups
            .iter()
            .filter_map(|group| Some(&group.generator.as_ref()?.program))
    }

    /// The problem's own programs, each with its role.
    pub fn programs(&self) -> impl Iterator<Item = (ProgramRole, &Program)> {
        let checker = match &self.checker {
            Checker::Program(checker) => Some(&checker.program),
            Checker::Compare(_) => None,
        };
        let interactor = self
            .interactor
            .as_ref()
            .map(|interactor| &interactor.program);
        [
            (ProgramRole::Reference, self.reference.as_ref()),
            (ProgramRole::Validator, self.validator.as_ref()),
            (ProgramRole::Checker, checker),
            (ProgramRole::Interactor, interactor),
        ]
        .into_iter()
        .filter_map(|(role, program)| Some((role, program?)))
        .chain(
            self.generators()
                .map(|program| (ProgramRole::Generator, program)),
        )
    }

    /// The problem's own programs that have source files.
    pub fn sources(&self) -> impl Iterator<Item = &Source> {
        self.programs().filter_map(|(_, program)| match program {
            Program::Source(source) => Some(&**source),
            Program::Builtin { .. } => None,
        })
    }
}

/// What one of a problem's own programs is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProgramRole {
    /// Gives the right answer to an input.
    Reference,
    /// Says whether an input is legal.
    Validator,
    /// Prints an input.
    Generator,
    /// Says whether an output is right.
    Checker,
    /// Talks with the solution while it runs.
    Interactor,
}

impl fmt::Display for ProgramRole {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Reference => "reference",
            Self::Validator => "validator",
            Self::Generator => "generator",
            Self::Checker => "checker",
            Self::Interactor => "interactor",
        })
    }
}

/// A reference, checker, validator or generator.
#[derive(Clone)]
pub enum Program {
    /// Trusted code in this binary.
    Builtin {
        id: String,
        builtin: &'static Builtin,
    },
    Source(Arc<Source>),
}

#[derive(Clone)]
pub enum Checker {
    Compare(Comparison),
    Program(CheckerProgram),
}

/// A checker or an interactor.
#[derive(Clone)]
pub struct CheckerProgram {
    pub program: Program,
    pub convention: Convention,
    /// After those that the convention gives.
    pub arguments: Vec<String>,
    /// The score that it reports for an output that earns all of a test's points.
    pub full_score: Option<f64>,
}

impl CheckerProgram {
    pub fn new(program: Program, convention: Convention) -> Self {
        Self {
            program,
            convention,
            arguments: Vec::new(),
            full_score: None,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Convention {
    Testlib,
    /// As testlib, but every exit code other than 0 rejects.
    LibraryChecker,
    Kattis,
    Cms,
}

/// How one test differs from its problem.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CheckOverrides {
    pub comparison: Option<Comparison>,
    /// For the checker or the interactor.
    pub arguments: Vec<String>,
    pub full_score: Option<f64>,
    pub validator_arguments: Vec<String>,
}

/// The `[files]` table: names that stand in for the standard streams.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NamedFiles {
    /// The file that holds the input, which is on standard input too.
    pub input: Option<String>,
    /// The file that is judged in place of standard output.
    pub output: Option<String>,
}

impl NamedFiles {
    /// Whether the problem uses only the standard streams.
    pub fn is_empty(&self) -> bool {
        self.input.is_none() && self.output.is_none()
    }

    pub fn check(&self) -> Result<(), String> {
        let is_bad = |name: &&String| {
            matches!(name.as_str(), "" | "." | "..")
                || name.contains(['/', '\0'])
                || name.len() > 200
        };
        match self.input.iter().chain(&self.output).find(is_bad) {
            Some(name) => Err(format!("`{name}` is not a plain file name")),
            None if self.input.is_some() && self.input == self.output => {
                Err("the input and the output need different names".into())
            }
            None => Ok(()),
        }
    }
}

pub struct InputFormat {
    /// What the description was made from, for seeds and cache keys.
    pub text: String,
    /// The `where` of a group, as it is written. A problem's own description has none.
    pub condition: Option<String>,
    pub description: Description,
}

pub struct Group {
    /// `None` for the one group of a problem that declares none.
    pub name: Option<String>,
    pub points: f64,
    pub scoring: Scoring,
    /// The earlier groups, direct or not, that must pass in full for this one to score.
    pub depends: Vec<usize>,
    /// The problem's description narrowed by the group's `where`.
    pub condition: Option<InputFormat>,
    /// How many tests to make from the description.
    pub described: usize,
    /// How many candidates the reference may answer while they are chosen.
    pub search: Option<usize>,
    pub generator: Option<Generator>,
}

impl Group {
    pub fn whole(points: f64) -> Self {
        Self {
            name: None,
            points,
            scoring: Scoring::PerTest,
            depends: Vec::new(),
            condition: None,
            described: 0,
            search: None,
            generator: None,
        }
    }
}

pub struct Generator {
    pub program: Program,
    pub tests: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Scoring {
    #[default]
    AllOrNothing,
    PerTest,
    UntilFailure,
}
