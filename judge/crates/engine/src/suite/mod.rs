//! Gathers a problem's tests, stored, named and generated, in their fixed order.

mod cases;
mod derive;
mod generated;
mod patterns;
mod stored;
mod test;

use std::collections::HashSet;

use judge_base::text::Encoding;
use judge_base::{Error, Result};
use judge_problem::{Group, Problem};
use rayon::ThreadPool;
use rayon::prelude::*;
pub use test::{Plan, Suite};

use crate::cache::Cache;
use crate::event::Event;
use crate::programs::ProblemPrograms;
pub use crate::test_case::Test;

/// Which of a problem's tests are wanted.
#[derive(Clone, Copy, PartialEq)]
pub enum Selection {
    /// The samples, the other stored tests and the generated ones.
    All,
    /// Only the samples, which then share all the points.
    Samples,
}

/// Reads and generates the tests of one problem.
pub struct SuiteBuilder<'a> {
    programs: ProblemPrograms<'a>,
    problem: &'a Problem,
    cache: &'a Cache,
    pool: &'a ThreadPool,
    encoding: Option<Encoding>,
}

impl<'a> SuiteBuilder<'a> {
    pub(crate) fn new(
        programs: ProblemPrograms<'a>,
        pool: &'a ThreadPool,
        encoding: Option<Encoding>,
    ) -> Self {
        Self {
            programs,
            problem: programs.problem,
            cache: programs.builder.cache(),
            pool,
            encoding,
        }
    }

    /// Makes the suite. For a package that states no time limit, it also derives one.
    pub fn build(&self, selection: Selection) -> Result<Suite> {
        let problem = self.problem;
        self.emit(Event::Activity(format_args!(
            "preparing the tests of {}",
            problem.name
        )));
        let groups = match selection {
            Selection::All => &problem.groups[..],
            Selection::Samples => &[],
        };
        let (stored, generated) = self.pool.join(
            || self.stored_tests(selection),
            || {
                groups
                    .par_iter()
                    .map(|group| self.generated_tests(group))
                    .collect::<Vec<_>>()
            },
        );
        let mut tests = stored?;
        tests.extend(self.case_tests(selection)?);
        if selection == Selection::All {
            tests.extend(crate::unit::tests(
                self.programs.builder,
                self.programs.problem,
            )?);
        }
        let mut taken: HashSet<_> = tests.iter().map(|test| test.name.clone()).collect();
        for (index, cases) in generated.into_iter().enumerate() {
            let folder = problem.groups[index].name.as_deref().unwrap_or("generated");
            let cases = cases?;
            let width = cases.len().to_string().len().max(2);
            let names = (1..).map(|number| format!("{folder}/{number:0width$}"));
            for (name, case) in names.filter(|name| taken.insert(name.clone())).zip(cases) {
                tests.push(Test {
                    name,
                    is_sample: false,
                    groups: vec![index],
                    named: None,
                    case,
                });
            }
        }
        tests.sort_by_key(|test| {
            let group = test.groups.first().copied();
            // A failed case makes the better example, as it has a name and a hint.
            (
                !test.is_sample,
                !test.is_sample && test.named.is_none(),
                group,
            )
        });
        patterns::require_patterns(problem, &tests)?;
        let has_no_groups =
            tests.iter().all(|test| test.groups.is_empty()) && problem.groups[0].name.is_none();
        let suite = if tests.iter().all(|test| test.is_sample)
            && (selection == Selection::Samples || has_no_groups)
        {
            Suite::of_samples(tests, Group::whole(problem.max_score()))
        } else {
            Suite::new(tests)
        };
        require_tests(problem, &suite, selection)?;
        if selection == Selection::All {
            self.derive_time_limit(&suite)?;
        }
        Ok(suite)
    }

    fn emit(&self, event: Event) {
        self.programs.builder.emit(event);
    }
}

/// Refuses an empty group, which would hand out its points for nothing.
fn require_tests(problem: &Problem, suite: &Suite, selection: Selection) -> Result<()> {
    let is_empty = |index: usize| !suite.tests.iter().any(|test| test.groups.contains(&index));
    let mut groups = suite.groups(problem).iter().enumerate();
    let Some((_, empty)) = groups.find(|(index, _)| is_empty(*index)) else {
        return Ok(());
    };
    let name = &problem.name;
    Err(match (&empty.name, selection) {
        _ if problem.is_handout => Error::usage(format!("the handout {name} has no visible tests"))
            .help("add your own, as pairs such as samples/1.in and samples/1.ans"),
        (_, Selection::Samples) => Error::usage(format!("{name} has no samples")).help("leave out --samples"),
        (Some(group), _) => Error::usage(format!("the group `{group}` of {name} has no tests"))
            .help(format!("put some in tests/{group}/, or give the group `generate = 20`")),
        (None, _) => Error::usage(format!("{name} has no tests"))
            .help("add pairs such as tests/1.in and tests/1.ans, or an `input` description and a `reference`"),
    })
}
