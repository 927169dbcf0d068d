//! Gathers a problem's tests, stored and generated, in their fixed order.

mod derive;
mod generated;
mod stored;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use judge_base::{Digest, Error, Result};
use judge_problem::{Group, Problem, Terms};
use rayon::prelude::*;
pub use stored::Invalid;

use super::{Engine, Event, Plan};
use crate::cache::Data;

#[derive(Clone, Copy, PartialEq)]
pub enum Selection {
    All,
    Samples,
}

#[derive(Clone)]
pub struct Test {
    pub name: String,
    pub is_sample: bool,
    /// The groups in which it counts.
    pub groups: Vec<usize>,
    pub input: Data,
    pub answer: Data,
    pub terms: Arc<Terms>,
}

impl Test {
    pub fn digest(&self) -> Digest {
        let data =
            Digest::of([self.input.digest.bytes(), self.answer.digest.bytes()].as_flattened());
        let Terms {
            comparison,
            arguments,
            full_score,
            ..
        } = &*self.terms;
        match (comparison, &arguments[..], full_score) {
            (None, [], None) => data,
            own => Digest::of_value(&(data, own)),
        }
    }
}

pub struct Suite {
    /// Samples first, then group by group.
    pub tests: Vec<Test>,
    /// Changes whenever a test does.
    pub digest: Digest,
    /// For each test, the first that is the same.
    pub(super) first_alike: Vec<usize>,
    /// Stands in for the problem's groups when the samples are the only tests.
    samples_only: Option<[Group; 1]>,
}

impl Suite {
    pub fn new(tests: Vec<Test>) -> Self {
        let digests: Vec<_> = tests
            .iter()
            .map(|test| (&test.name, test.digest(), &test.groups))
            .collect();
        let mut firsts = HashMap::new();
        let first_alike = digests
            .iter()
            .enumerate()
            .map(|(index, it)| *firsts.entry(it.1).or_insert(index));
        Self {
            first_alike: first_alike.collect(),
            digest: Digest::of_value(&digests),
            tests,
            samples_only: None,
        }
    }

    pub fn groups<'a>(&'a self, problem: &'a Problem) -> &'a [Group] {
        self.samples_only
            .as_ref()
            .map_or(&problem.groups, |only| only)
    }
}

impl Engine {
    /// A fault of the problem stays in the plan, so that other problems are still judged.
    pub fn plan(&self, problem: Arc<Problem>, selection: Selection) -> Result<Plan> {
        let suite = match self.suite(&problem, selection) {
            Ok(suite) => Ok(suite),
            Err(Error::Fault(reason) | Error::Machine(reason)) => Err(reason),
            Err(other) => return Err(other),
        };
        Ok(Plan { problem, suite })
    }

    pub fn suite(&self, problem: &Problem, selection: Selection) -> Result<Suite> {
        self.tell(Event::Activity(format_args!(
            "preparing the tests of {}",
            problem.name
        )));
        let (stored, generated) = self.on_workers(|| {
            let stored = || self.stored_tests(problem, selection);
            let groups = if selection == Selection::All {
                &problem.groups[..]
            } else {
                &[]
            };
            let generated = || {
                groups
                    .par_iter()
                    .map(|group| self.generated_tests(problem, group))
                    .collect::<Vec<_>>()
            };
            rayon::join(stored, generated)
        });
        let mut tests = stored?;
        let mut taken: HashSet<_> = tests.iter().map(|test| test.name.clone()).collect();
        for (index, pairs) in generated.into_iter().enumerate() {
            let folder = problem.groups[index].name.as_deref().unwrap_or("generated");
            let pairs = pairs?;
            let width = pairs.len().to_string().len().max(2);
            let names = (1..).map(|number| format!("{folder}/{number:0width$}"));
            for (name, [input, answer]) in
                names.filter(|name| taken.insert(name.clone())).zip(pairs)
            {
                tests.push(Test {
                    name,
                    is_sample: false,
                    groups: vec![index],
                    input,
                    answer,
                    terms: Arc::default(),
                });
            }
        }
        tests.sort_by_key(|test| (!test.is_sample, test.groups.first().copied()));
        let mut samples_only = None;
        if tests.iter().all(|test| test.is_sample)
            && (selection == Selection::Samples
                || tests.iter().all(|test| test.groups.is_empty())
                    && problem.groups[0].name.is_none())
        {
            samples_only = Some([Group::whole(problem.max_score())]);
            tests.iter_mut().for_each(|test| test.groups = vec![0]);
        }
        let suite = Suite {
            samples_only,
            ..Suite::new(tests)
        };
        require_tests(problem, &suite, selection)?;
        if selection == Selection::All {
            self.derive_time_limit(problem, &suite)?;
        }
        Ok(suite)
    }
}

/// An empty group would hand out its points for nothing.
fn require_tests(problem: &Problem, suite: &Suite, selection: Selection) -> Result<()> {
    let is_empty = |index: usize| !suite.tests.iter().any(|test| test.groups.contains(&index));
    let mut groups = suite.groups(problem).iter().enumerate();
    let Some((_, empty)) = groups.find(|(index, _)| is_empty(*index)) else {
        return Ok(());
    };
    let name = &problem.name;
    Err(match (&empty.name, selection) {
        (_, Selection::Samples) => Error::usage(format!("{name} has no samples")).help("leave out --samples"),
        (Some(group), _) => Error::usage(format!("the group `{group}` of {name} has no tests"))
            .help(format!("put some in tests/{group}/, or give the group `generate = 20`")),
        (None, _) => Error::usage(format!("{name} has no tests"))
            .help("add pairs such as tests/1.in and tests/1.ans, or an `input` description and a `reference`"),
    })
}
