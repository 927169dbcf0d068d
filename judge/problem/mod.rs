//! The one model of a problem that the engine judges, and the ways to load it.

mod catalog;
mod files;
mod limits;
mod load;
mod overrides;
mod spec;
mod stored;

use std::path::PathBuf;
use std::sync::Arc;

use judge_reference::Builtin;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::compare::Comparison;
use crate::input::Description;
use crate::language::Source;
pub use catalog::{Catalog, Origin, SPEC_FILE, holds_tests, subfolders};
pub use files::{StoredFile, list_folder};
pub use limits::{Limits, RunLimits};
pub use overrides::Overrides;
pub use spec::{Seed, Spec};
pub use stored::{HARDENING_PREFIX, StoredTest};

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
    pub reference: Option<Program>,
    pub validator: Option<Program>,
    pub input: Option<InputFormat>,
    pub seed: String,
    /// Never empty: a problem without groups has one that is nameless and scored per test.
    pub groups: Vec<Group>,
    pub stored: Vec<StoredTest>,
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
            reference: None,
            validator: None,
            input: None,
            seed: String::new(),
            groups: vec![Group::whole(DEFAULT_POINTS)],
            stored: Vec::new(),
        }
    }

    pub fn max_score(&self) -> f64 {
        self.groups.iter().map(|group| group.points).sum()
    }

    pub fn generators(&self) -> impl Iterator<Item = &Program> {
        self.groups
            .iter()
            .filter_map(|group| Some(&group.generator.as_ref()?.program))
    }

    /// The problem's own programs that have source files.
    pub fn sources(&self) -> impl Iterator<Item = &Source> {
        let checker = match &self.checker {
            Checker::Program(program) => Some(program),
            Checker::Compare(_) => None,
        };
        [self.reference.as_ref(), self.validator.as_ref(), checker]
            .into_iter()
            .chain(self.generators().map(Some))
            .filter_map(|program| match program? {
                Program::Source(source) => Some(&**source),
                Program::Builtin { .. } => None,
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
    /// Called as testlib's checkers are.
    Program(Program),
}

pub struct InputFormat {
    /// What the description was made from, for seeds and cache keys.
    pub text: String,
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

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Scoring {
    #[default]
    AllOrNothing,
    PerTest,
}
