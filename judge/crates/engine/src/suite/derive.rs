//! The time limit of a package that states none, from the solutions that must keep it.

use std::collections::HashSet;
use std::time::Duration;

use judge_base::units::Time;
use judge_base::{Digest, Error, Result, Verdict};
use judge_problem::language::Source;
use judge_problem::{ExpectedVerdicts, Rule, Solution};
use rayon::prelude::*;

use super::{Suite, SuiteBuilder, Test};
use crate::cache::keys::SlowestRunKey;
use crate::event::Event;
use crate::flavor::Flavor;
use crate::run::TestRunner;
use crate::runner::NEVER;

/// The time limit of a solution while it is measured.
const TIMEOUT: Duration = Duration::from_secs(60);

impl SuiteBuilder<'_> {
    /// Sets the problem's derived limit. The measurements are cached, so it stays the same from run to run.
    pub(super) fn derive_time_limit(&self, suite: &Suite) -> Result<()> {
        let problem = self.problem;
        let is_open =
            problem.limits.forced.time.is_none() && problem.limits.derived.get().is_none();
        let Some(derivation) = problem.package.derivation.as_ref().filter(|_| is_open) else {
            return Ok(());
        };
        let times: Vec<_> = self.pool.install(|| {
            (derivation.timed.par_iter())
                .map(|(source, expected)| self.slowest_run(suite, source, expected))
                .collect()
        });
        self.programs.runner().cancel().check()?;
        let measured = || times.iter().map(|time| *time.as_ref().ok()?);
        let is_accepted = derivation
            .timed
            .iter()
            .map(|(_, expected)| expected.is_accepted());
        // Wrong solutions alone may be far quicker than a right one can be.
        let has_right = is_accepted
            .zip(measured())
            .any(|(is_accepted, time)| is_accepted && time.is_some());
        let Some(slowest) = measured().flatten().max().filter(|_| has_right) else {
            return Err(times.into_iter().find_map(Result::err).unwrap_or_else(|| {
                Error::usage(format!(
                    "{} states no time limit, and has no accepted solution that passes here",
                    problem.name
                ))
                .help("give one with --time-limit, and `judge check` shows why they fail")
            }));
        };
        let steps = (slowest.as_secs_f64() * derivation.factor / derivation.resolution)
            .ceil()
            .max(1.0);
        let limit = Time(Duration::from_secs_f64(steps * derivation.resolution));
        problem.limits.derived.get_or_init(|| limit);
        let (name, slowest) = (&problem.name, Time(slowest));
        self.emit(Event::Note(&format!(
            "{name}: the time limit is {limit}, as the slowest solution that must keep it takes {slowest}"
        )));
        Ok(())
    }

    /// A solution's worst time, or `None` if it gets a verdict here that it should not.
    fn slowest_run(
        &self,
        suite: &Suite,
        source: &Source,
        expected: &ExpectedVerdicts,
    ) -> Result<Option<Duration>> {
        let solution = self.problem.prepare_solution(source);
        let mut seen = HashSet::new();
        let timed = suite.tests.iter().filter_map(|test| {
            let mut rules = expected.rules.iter();
            let rule = rules.find(|rule| rule.is_timed && rule.covers(&test.name))?;
            seen.insert(test.case.digest()).then_some((test, rule))
        });
        let timed: Vec<_> = timed.collect();
        let digests = timed
            .iter()
            .map(|(test, rule)| (test.case.digest(), &rule.permitted));
        let key = SlowestRunKey {
            solution: Digest::of_value(&self.programs.verdicts_key(&solution)?),
            tests: Digest::of_value(&Vec::from_iter(digests)),
        };
        self.cache
            .get_or_compute(&key, || self.time_solution(&timed, &solution))
    }

    fn time_solution(
        &self,
        timed: &[(&Test, &Rule)],
        solution: &Solution,
    ) -> Result<Option<Duration>> {
        let Ok(runner) = TestRunner::build(self.programs, solution, Flavor::Contest)? else {
            return Ok(None);
        };
        let runner = runner.with_time_limit(TIMEOUT);
        let mut slowest = Duration::ZERO;
        for (test, rule) in timed {
            let path = solution.own_entry().path.display();
            self.emit(Event::Activity(format_args!(
                "timing {path} on {}",
                test.name
            )));
            let result = runner.run_test(&test.case, NEVER)?.result;
            if result.verdict == Verdict::Tle || !rule.permits(result.verdict) {
                return Ok(None);
            }
            slowest = slowest.max(result.cpu);
        }
        Ok(Some(slowest))
    }
}
