//! Asks the framework for a suite's tests, with the reference or with no submission at all.

use std::collections::HashMap;
use std::sync::Arc;

use judge_base::text::{clip, last_lines};
use judge_base::{Digest, Error, Result};
use judge_problem::language::Source;
use judge_problem::{Framework, Invocation, NamedTest, Problem, UnitSuite};
use judge_sandbox::Scheduling;
use serde::Serialize;

use super::junit::JARS_VARIABLE;
use super::report::{Cut, CutKind, Listed, Listing, Prepared};
use super::{Harness, PREPARATION, launch};
use crate::build::Builder;
use crate::cache::keys::{CacheKey, Reuse};
use crate::cache::{CacheKind, Data};
use crate::flavor::Flavor;
use crate::runner::{NEVER, ending_in_words};
use crate::test_case::{Test, TestCase};

const MAX_TESTS: usize = 10_000;
const LONGEST_NAME: usize = 120;
/// Without a reference, an import from one of these would be taken for the submission's.
const JAVA_LIBRARIES: [&str; 9] = [
    " java.",
    " javax.",
    " org.junit.",
    " org.hamcrest.",
    " org.mockito.",
    " org.assertj.",
    " com.google.",
    " com.gradescope.",
    " com.github.",
];
const NAME_A_REFERENCE: &str =
    "if the suite needs a solution in order to load, name one: reference = \"...\"";

#[derive(Serialize)]
struct ListingKey {
    /// The reference or the empty submission, with its toolchain.
    source: Digest,
    /// The suite and its jars.
    suite: Option<Digest>,
}

impl CacheKey for ListingKey {
    const KIND: CacheKind = CacheKind::Tests;
    const REUSE: Reuse = Reuse::Always;
}

/// The tests of a problem's suite, if it has one.
pub(crate) fn tests(builder: &Builder, problem: &Problem) -> Result<Vec<Test>> {
    let (Some(suite), Some(group)) = (&problem.unit, problem.unit_group()) else {
        return Ok(Vec::new());
    };
    let source = problem
        .unit_lister()
        .ok_or_else(|| Error::fault("the suite has no language"))?;
    let key = ListingKey {
        source: builder.source_digest(&source)?,
        suite: super::digest(problem),
    };
    let lister = Lister {
        builder,
        problem,
        suite,
    };
    let listings = builder
        .cache()
        .get_or_compute(&key, || lister.list(&source))?;
    let (mut listed, mut cases) = (Vec::new(), Vec::new());
    for (framework, Listing { modules, tests }) in &listings {
        for test in tests {
            let start = [framework.adapter().to_owned(), test.selector.clone()];
            listed.push(test);
            cases.push(case(suite, [&start[..], modules].concat()));
        }
    }
    let tests = names(&listed)
        .into_iter()
        .zip(cases)
        .map(|(name, case)| Test {
            name,
            is_sample: false,
            groups: vec![group],
            named: Some(NamedTest {
                hint: None,
                shows_reason: true,
            }),
            case,
        });
    Ok(tests.collect())
}

fn case(suite: &UnitSuite, arguments: Vec<String>) -> TestCase {
    TestCase {
        invocation: Arc::new(Invocation {
            arguments,
            suite: Some(suite.digest()),
            ..Invocation::default()
        }),
        ..TestCase::unanswered(&Data::empty())
    }
}

/// For each test the shortest end of its parts that no other has, or else a numbered name.
fn names(tests: &[&Listed]) -> Vec<String> {
    let endings = |test: &Listed| -> Vec<_> {
        let from = |start| {
            clip(
                &test.parts[start..].join(".").replace(char::is_control, " "),
                1,
                LONGEST_NAME,
            )
        };
        (0..test.parts.len()).rev().map(from).collect()
    };
    let mut counts = HashMap::<_, usize>::new();
    for ending in tests.iter().flat_map(|test| endings(test)) {
        *counts.entry(ending).or_default() += 1;
    }
    let name = |(index, test): (usize, &&Listed)| {
        let endings = endings(test);
        let unique = endings.iter().find(|ending| counts[*ending] == 1).cloned();
        unique.unwrap_or_else(|| {
            format!(
                "{} ({})",
                endings[..1.min(endings.len())].concat(),
                index + 1
            )
        })
    };
    tests.iter().enumerate().map(name).collect()
}

struct Lister<'a> {
    builder: &'a Builder,
    problem: &'a Problem,
    suite: &'a UnitSuite,
}

impl Lister<'_> {
    fn list(&self, source: &Source) -> Result<Vec<(Framework, Listing)>> {
        let does_not_compile = |failure| self.error(&format!("it does not compile:\n{failure}"));
        let program = self.builder.build(source, Flavor::Contest)?.program;
        let program = program.map_err(does_not_compile)?;
        let harness = Harness::prepare(self.builder, self.suite, source, &program)?;
        let harness = harness.map_err(does_not_compile)?;
        let subjects = match &harness {
            Harness::Python => self.suite.subjects.clone(),
            Harness::Java(compiled) => {
                self.require_harmless(&compiled.cuts)?;
                self.suite.classes()
            }
        };
        let mut listings = Vec::new();
        for framework in &self.suite.frameworks {
            let arguments = [&[framework.adapter().to_owned()], &subjects[..]].concat();
            let job = harness.job(program.job(&[], PREPARATION), "list", &arguments);
            let (runner, nothing) = (self.builder.runner(), Data::empty());
            let (run, report) = launch(runner, &job, &nothing, Scheduling::Concurrent, NEVER)?;
            match report {
                Some(Prepared::<Listing>::Done(listing)) => listings.push((*framework, listing)),
                Some(Prepared::Error(reason)) => return Err(self.error_in_loading(&reason)),
                None => {
                    let ending = ending_in_words(&run.outcome, &job.limits);
                    let stderr = program.without_cache_paths(&run.outcome.stderr);
                    return Err(
                        self.error_in_loading(&format!("{ending}\n{}", last_lines(&stderr, 12)))
                    );
                }
            }
        }
        match listings
            .iter()
            .map(|(_, listing)| listing.tests.len())
            .sum()
        {
            0 => Err(self.error("it has no test that is not switched off").help(
                "name in `files` the files with the tests, such as `def test_mean` or `@Test`",
            )),
            1..=MAX_TESTS => Ok(listings),
            count => Err(self
                .error(&format!(
                    "it has {count} tests, and the most is {MAX_TESTS}"
                ))
                .help("let one test check many values")),
        }
    }

    /// With a reference all of a JUnit suite must compile, and without one all that declares tests.
    fn require_harmless(&self, cuts: &[Cut]) -> Result<()> {
        let error = |cut: &Cut| self.error(&format!("{}:{}: {}", cut.file, cut.line, cut.message));
        let is_library = |cut: &&Cut| {
            let is_ours = self.suite.files.iter().all(|file| file.name != cut.file);
            is_ours
                || JAVA_LIBRARIES
                    .iter()
                    .any(|start| cut.imported.contains(start))
        };
        if let Some(cut) = cuts.iter().find(is_library) {
            let help = format!(
                "correct the import, or set {JARS_VARIABLE} to a folder with the library's jars"
            );
            return Err(error(cut).help(help));
        }
        if self.problem.reference.is_some() {
            let help = "the suite must compile with the reference";
            return cuts
                .first()
                .map_or(Ok(()), |cut| Err(error(cut).help(help)));
        }
        if let Some(cut) = cuts.iter().find(|cut| cut.kind == CutKind::Test) {
            return Err(error(cut).help(NAME_A_REFERENCE));
        }
        if cuts.is_empty() && self.suite.subjects.is_empty() {
            return Err(self
                .error("it compiles without a submission, so it is unclear what it tests")
                .help("name the submission's classes in [unit], as in classes = [\"Stack\"]"));
        }
        Ok(())
    }

    fn error(&self, reason: &str) -> Error {
        let reason = clip(reason.trim_end(), 30, 300);
        Error::usage(format!(
            "cannot list the suite of {}: {reason}",
            self.problem.name
        ))
    }

    fn error_in_loading(&self, reason: &str) -> Error {
        self.error(reason).help(match self.problem.reference {
            Some(_) => "correct the suite or the reference",
            None => NAME_A_REFERENCE,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_as_short_as_tells_its_test_apart() {
        let tests = [
            "a.py A one",
            "a.py A two",
            "a.py B two",
            "b.py B two",
            "c.py x",
            "c.py x",
        ]
        .map(|parts| Listed {
            selector: String::new(),
            parts: parts.split(' ').map(Into::into).collect(),
        });
        assert_eq!(
            names(&tests.each_ref()),
            ["one", "A.two", "a.py.B.two", "b.py.B.two", "x (5)", "x (6)"]
        );
    }
}
