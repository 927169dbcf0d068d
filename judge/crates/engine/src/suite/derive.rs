//! The time limit of a package that states none, from its accepted solutions.

use std::collections::HashSet;
use std::time::Duration;

use judge_base::units::Time;
use judge_base::{Error, Result};
use judge_problem::language::Source;
use judge_problem::{Problem, RunLimits};
use rayon::prelude::*;

use super::Suite;
use crate::cache::{Key, Shelf};
use crate::{Engine, Event, Flavor, NEVER, Verdict};

/// What an accepted solution gets while it is measured.
const PATIENCE: Duration = Duration::from_secs(60);

impl Engine {
    /// The measurements are cached, so the limit stays the same from run to run.
    pub(super) fn derive_time_limit(&self, problem: &Problem, suite: &Suite) -> Result<()> {
        let is_open =
            problem.limits.forced.time.is_none() && problem.limits.derived.get().is_none();
        let Some(derivation) = problem.package.derivation.filter(|_| is_open) else {
            return Ok(());
        };
        let sources: Vec<_> = problem.package.accepted().collect();
        let times: Vec<_> = self.on_workers(|| {
            sources
                .par_iter()
                .map(|it| self.slowest_run(problem, suite, it))
                .collect()
        });
        if times
            .iter()
            .any(|time| matches!(time, Err(Error::Cancelled)))
        {
            return Err(Error::Cancelled);
        }
        let Some(slowest) = times.iter().filter_map(|time| *time.as_ref().ok()?).max() else {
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
        self.tell(Event::Note(&format!(
            "{name}: the time limit is {limit}, as the slowest accepted solution takes {slowest}"
        )));
        Ok(())
    }

    /// `None` for a solution that does not pass here.
    fn slowest_run(
        &self,
        problem: &Problem,
        suite: &Suite,
        source: &Source,
    ) -> Result<Option<Duration>> {
        let source = problem.completed(source);
        let key = Key::of(&("slowest", self.verdict_key(problem, &source)?, suite.digest));
        if let Some(known) = self
            .cache
            .record(Shelf::Tests, key)
            .filter(|_| !self.settings.rerun)
        {
            return Ok(known);
        }
        let Ok(program) = self.build(&source, Flavor::Contest)?.program else {
            return Ok(None);
        };
        let limits = RunLimits {
            time: PATIENCE,
            ..problem.limits.for_language(&source.language)
        };
        let contestant = self.contestant_within(problem, program, limits);
        let mut seen = HashSet::new();
        let mut slowest = Some(Duration::ZERO);
        for test in suite.tests.iter().filter(|test| seen.insert(test.digest())) {
            self.tell(Event::Activity(format_args!(
                "timing {} on {}",
                source.entry().path.display(),
                test.name
            )));
            let (result, _) = self.try_case(&contestant, test, NEVER)?;
            slowest = slowest
                .max(Some(result.cpu))
                .filter(|_| result.verdict == Verdict::Ac);
            if slowest.is_none() {
                break;
            }
        }
        self.cache.store(Shelf::Tests, key, &slowest)?;
        Ok(slowest)
    }
}
