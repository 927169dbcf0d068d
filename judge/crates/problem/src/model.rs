//! The one model of a problem that the engine judges, whatever format it was loaded from.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use judge_base::Result;
use judge_base::text::Encoding;
use judge_compare::{Comparison, Leniency};
use judge_input::Description;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::build::BuildSettings;
use crate::build_command::BuildCommand;
use crate::call::{Call, Calls};
use crate::case::{Case, Invocation};
use crate::files::StoredFile;
use crate::language::{DataFile, Language, Source, SourceFile, SourceOptions};
use crate::limits::Limits;
use crate::package::Package;
use crate::program::{Program, ProgramRole};
use crate::rules::Rules;
use crate::stored::StoredTest;
use crate::unit::UnitSuite;

/// What a problem is worth unless it says otherwise.
pub(crate) const DEFAULT_POINTS: f64 = 100.0;

/// A problem: its tests, its limits, its own programs and its scoring.
pub struct Problem {
    /// Its name in reports: a bundled id or the name of a folder.
    pub name: String,
    /// Its title, which is its name unless one is given.
    pub title: String,
    /// Where it comes from, often a URL.
    pub source: Option<String>,
    /// Its statement, in Markdown.
    pub statement: Option<String>,
    /// The canonical path of its folder. A bundled problem has none.
    pub folder: Option<PathBuf>,
    /// What a solution may use on each test.
    pub limits: Limits,
    /// What decides whether an output is right.
    pub checker: Checker,
    /// What the checker does not see.
    pub leniency: Leniency,
    /// The program that a solution talks to, in an interactive problem.
    pub interactor: Option<CheckerProgram>,
    /// The files that stand in for the standard streams.
    pub files: NamedFiles,
    /// Files that are built with each solution, by the language's id or under `default`.
    pub drivers: BTreeMap<String, Vec<SourceFile>>,
    /// The calls that its tests make, if a solution is a set of functions.
    pub calls: Option<Calls>,
    /// The files in its folder `files/`, which every run finds in its working folder.
    pub data: Vec<DataFile>,
    /// The ids of the languages that may be used, where not all may.
    pub languages: Option<Vec<String>>,
    /// The teacher's own suite of unit tests.
    pub unit: Option<UnitSuite>,
    /// The course's own way to build a submission.
    pub build: Option<BuildSettings>,
    /// What a submission's source must and must not do.
    pub rules: Option<Rules>,
    /// What it brings as a package of another system.
    pub package: Package,
    /// The solution that answers tests without an answer file.
    pub reference: Option<Program>,
    /// The program that refuses invalid inputs.
    pub validator: Option<Program>,
    /// The description that validates, generates and shrinks inputs.
    pub input: Option<InputFormat>,
    /// The text that varies its generated tests.
    pub seed: String,
    /// Its groups. There is always one: a problem that declares none has a nameless one that is
    /// scored per test.
    pub groups: Vec<Group>,
    /// The tests that are files, or that a package's generators print.
    pub stored: Vec<StoredTest>,
    /// The tests that are written in its spec.
    pub cases: Vec<Case>,
    /// Whether it is a students' copy, which has only the visible tests.
    pub is_handout: bool,
    /// Whether its tests are those that a learner's editor keeps, so that it gives no marks.
    pub is_practice: bool,
    /// What may make its marks wrong, such as tests that are not read. Each is a sentence.
    pub warnings: Vec<String>,
    /// The encoding of its files and submissions that are not Unicode, whether named or guessed.
    pub encoding: Option<Encoding>,
    /// What may be changed in its stored inputs.
    pub input_normalisation: Normalisation,
    /// What may be changed in its stored answers.
    pub answer_normalisation: Normalisation,
    /// The encoding that was guessed for its files, and so for its submissions. A wrong guess can
    /// fail a right program.
    pub guessed_encoding: Option<Encoding>,
}

impl Problem {
    /// A problem with every key at its default, and no tests.
    pub fn bare(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            title: name.to_owned(),
            source: None,
            statement: None,
            folder: None,
            limits: Limits::default(),
            checker: Checker::Compare(Comparison::Tokens),
            leniency: Leniency::default(),
            interactor: None,
            files: NamedFiles::default(),
            drivers: BTreeMap::new(),
            calls: None,
            data: Vec::new(),
            languages: None,
            unit: None,
            build: None,
            rules: None,
            package: Package::default(),
            reference: None,
            validator: None,
            input: None,
            seed: String::new(),
            groups: vec![Group::whole(DEFAULT_POINTS)],
            stored: Vec::new(),
            cases: Vec::new(),
            is_handout: false,
            is_practice: false,
            warnings: Vec::new(),
            encoding: None,
            input_normalisation: Normalisation::Text,
            answer_normalisation: Normalisation::Text,
            guessed_encoding: None,
        }
    }

    /// The options with which its submissions are read, so that bytes that are equal in a source
    /// and in an answer become equal text. An encoding that `options` names comes first.
    pub fn source_options<'a>(&self, options: SourceOptions<'a>) -> SourceOptions<'a> {
        SourceOptions {
            encoding: options.encoding.or(self.encoding),
            ..options
        }
    }

    /// Changes no more in its tests than `most` allows.
    pub(crate) fn limit_normalisation(&mut self, most: Normalisation) {
        self.input_normalisation = self.input_normalisation.min(most);
        self.answer_normalisation = self.answer_normalisation.min(most);
    }

    /// Whether it has a hidden test of any kind.
    pub(crate) fn has_hidden_tests(&self) -> bool {
        let generates = |group: &Group| group.described > 0 || group.generator.is_some();
        self.groups.iter().any(generates)
            || self.stored.iter().any(|test| !test.is_sample)
            || self.cases.iter().any(|case| !case.is_visible)
            || self.unit.is_some()
    }

    /// The group that holds the tests of its `[unit]` suite.
    pub fn unit_group(&self) -> Option<usize> {
        let mut groups = self.groups.iter();
        groups.position(|group| group.members == Members::UnitTests)
    }

    /// The inputs and answers of its stored tests.
    pub(crate) fn test_files(&self) -> impl Iterator<Item = &StoredFile> {
        self.stored
            .iter()
            .flat_map(|test| std::iter::once(&test.input).chain(&test.answer))
    }

    /// All the tests, samples too, become one group that is solved or not.
    pub(crate) fn make_pass_or_fail(&mut self) {
        self.groups = vec![Group {
            scoring: Scoring::AllOrNothing,
            ..Group::whole(DEFAULT_POINTS)
        }];
        self.stored.iter_mut().for_each(|test| test.group = Some(0));
    }

    /// Whether a test may lack an answer file: a reference makes one, and an interactor needs none.
    pub fn can_answer(&self) -> bool {
        self.reference.is_some() || self.interactor.is_some()
    }

    /// The text of the input's description, if there is one.
    pub fn description_text(&self) -> Option<&str> {
        self.input.as_ref().map(|format| &*format.text)
    }

    /// The input's description, if there is one.
    pub fn description(&self) -> Option<&Description> {
        self.input.as_ref().map(|format| &format.description)
    }

    /// The command that builds its submissions, if it has one.
    pub fn build_command(&self) -> Option<&BuildCommand> {
        self.build.as_ref()?.command.as_ref()
    }

    /// The call that a test makes, if the exercise is a function.
    pub fn call_of<'a>(&'a self, invocation: &'a Invocation) -> Option<&'a Call> {
        invocation
            .call
            .as_ref()
            .or(self.calls.as_ref()?.all.first())
    }

    /// What a driver is told, to make `call` with the variables in `input`.
    pub fn request(&self, call: &Call, input: &[u8]) -> Result<Vec<u8>> {
        let mut all = self.calls.iter().flat_map(|calls| &calls.all);
        let index = all.position(|own| own == call).unwrap_or_default();
        call.request(index, self.description(), input)
    }

    /// The call as a student would write it, with values in place of its variables.
    pub fn call_in_words(&self, call: &Call, language: &Language, input: &[u8]) -> Option<String> {
        let spelling = self.calls.as_ref()?.spelling();
        call.in_words(language, spelling, self.description(), input)
    }

    /// The points of all its groups.
    pub fn max_score(&self) -> f64 {
        self.groups.iter().map(|group| group.points).sum()
    }

    /// The programs that make an input from a seed: those of its groups, and a package's own.
    pub fn generators(&self) -> impl Iterator<Item = &Program> {
        let own = self.package.generators.iter();
        (self.group_generators()).chain(own.map(|generator| &generator.program))
    }

    fn group_generators(&self) -> impl Iterator<Item = &Program> {
        self.groups
            .iter()
            .filter_map(|group| Some(&group.generator.as_ref()?.program))
    }

    /// The problem's own programs, each with its role. A package's validators and generators are
    /// not among them, as they are built only when they are needed.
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
            self.group_generators()
                .map(|program| (ProgramRole::Generator, program)),
        )
    }

    /// Gives each of the problem's own programs a copy of its `files/`.
    pub(crate) fn share_data(&mut self) {
        let checker = match &mut self.checker {
            Checker::Program(checker) => Some(checker),
            Checker::Compare(_) => None,
        };
        let checkers = checker.into_iter().chain(&mut self.interactor);
        let generators = self
            .groups
            .iter_mut()
            .flat_map(|group| &mut group.generator);
        let programs = (self.reference.iter_mut().chain(&mut self.validator))
            .chain(checkers.map(|checker| &mut checker.program))
            .chain(generators.map(|generator| &mut generator.program));
        for program in programs.filter(|_| !self.data.is_empty()) {
            if let Program::Source(source) = program {
                Arc::make_mut(source).lay_over(&self.data);
            }
        }
    }

    /// The problem's own programs that have source files.
    pub fn sources(&self) -> impl Iterator<Item = &Source> {
        self.programs().filter_map(|(_, program)| match program {
            Program::Source(source) => Some(&**source),
            Program::Builtin { .. } => None,
        })
    }
}

/// What may be changed in a stored test before it is used, from the least to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub enum Normalisation {
    /// Nothing: it stays byte for byte.
    Bytes,
    /// Its line ends and its BOM, but not its encoding.
    LineEnds,
    /// Its encoding too, which becomes UTF-8.
    Text,
}

/// What decides whether an output is right.
#[derive(Clone)]
pub enum Checker {
    /// A built-in comparison with the answer.
    Compare(Comparison),
    /// A program of the problem's own.
    Program(CheckerProgram),
}

/// A checker or an interactor.
#[derive(Clone)]
pub struct CheckerProgram {
    /// The program to run.
    pub program: Program,
    /// How it is called, and how it gives its verdict.
    pub convention: Convention,
    /// Its arguments, after those that the convention gives.
    pub arguments: Vec<String>,
    /// The score that it reports for an output that earns all of a test's points.
    pub full_score: Option<f64>,
}

impl CheckerProgram {
    /// A program without arguments or a score of its own.
    pub fn new(program: Program, convention: Convention) -> Self {
        Self {
            program,
            convention,
            arguments: Vec::new(),
            full_score: None,
        }
    }
}

/// How a checker or an interactor is called, and how it gives its verdict.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Convention {
    /// As with testlib.h: the exit code gives the verdict.
    Testlib,
    /// As testlib, but every exit code other than 0 rejects.
    LibraryChecker,
    /// As a Kattis output validator: 42 accepts and 43 rejects.
    Kattis,
    /// As in CMS: it prints a score between 0 and 1.
    Cms,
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

    /// Fails, with the reason, unless the names are plain and differ.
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

/// A description of the valid inputs, with the text that it was made from.
pub struct InputFormat {
    /// What the description was made from, for seeds and cache keys.
    pub text: String,
    /// The `where` of a group, as it is written. A problem's own description has none.
    pub condition: Option<String>,
    /// The parsed description, narrowed by the condition if there is one.
    pub description: Description,
}

/// Tests that are scored together.
pub struct Group {
    /// Its name, unless it is a group that the problem does not declare.
    pub name: Option<String>,
    /// What kind of tests it holds.
    pub members: Members,
    /// What it is worth.
    pub points: f64,
    /// How its tests' results make its score.
    pub scoring: Scoring,
    /// The earlier groups, direct or not, that must pass in full for this one to score.
    pub depends: Vec<usize>,
    /// The problem's description narrowed by the group's `where`.
    pub condition: Option<InputFormat>,
    /// How many tests to make from the description.
    pub described: usize,
    /// How many candidates the reference may answer while they are chosen.
    pub search: Option<usize>,
    /// The program that makes more of its tests.
    pub generator: Option<Generator>,
}

/// The kind of tests in a group.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Members {
    /// Stored and generated tests.
    Inputs,
    /// One `[[case]]`.
    Case,
    /// The tests of the `[unit]` suite.
    UnitTests,
}

impl Group {
    /// The nameless group of a problem that declares none.
    pub fn whole(points: f64) -> Self {
        Self {
            name: None,
            members: Members::Inputs,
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

/// A program that prints inputs, and how many a group takes from it.
pub struct Generator {
    /// The program. Its argument is a seed.
    pub program: Program,
    /// How many tests it makes.
    pub tests: usize,
}

/// How the results of a group's tests make its score.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Scoring {
    /// The worst test decides.
    #[default]
    AllOrNothing,
    /// Each test earns an equal share.
    PerTest,
    /// Each test earns an equal share, up to the first that earns nothing.
    UntilFailure,
}
