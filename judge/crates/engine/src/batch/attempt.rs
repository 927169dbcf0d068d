//! Runs one solution on those tests of a suite that can change its result.

use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use judge_base::{Error, Result};
use judge_problem::Group;

use super::score::FailureTracker;
use crate::build::Builder;
use crate::event::Event;
use crate::result::TestResult;
use crate::run::TestRunner;
use crate::runner::{NEVER, StopWhen};
use crate::suite::Suite;

/// One solution's results on a suite, as far as they are known.
pub(super) struct Attempt<'a> {
    pub(super) builder: &'a Builder,
    /// The submission's name.
    pub(super) name: &'a str,
    pub(super) suite: &'a Suite,
    pub(super) groups: &'a [Group],
    /// Whether tests that cannot change the result are run too.
    pub(super) all_tests: bool,
    /// One for each test.
    pub(super) results: Vec<OnceLock<TestResult>>,
}

/// The results that a judge with one worker would have.
pub(super) struct Counted<'a> {
    /// One for each test; `None` where it is skipped.
    pub(super) results: Vec<Option<&'a TestResult>>,
    /// The index of the test that gives the verdict. `None` for AC.
    pub(super) deciding: Option<usize>,
}

impl Attempt<'_> {
    fn tracker(&self) -> FailureTracker<'_> {
        FailureTracker::new(self.groups, &self.suite.tests, self.all_tests)
    }

    /// The results that count, if they are all known already.
    pub(super) fn known(&self) -> Option<Counted<'_>> {
        self.replay_in_order(|index| self.results[index].get())
    }

    /// Runs the tests that are missing, with the help of idle workers. It fails only when cancelled.
    pub(super) fn run(&self, runner: &TestRunner) -> Result<Counted<'_>> {
        self.run_in_parallel(runner);
        self.replay_in_order(|index| self.result(runner, index, NEVER))
            .ok_or(Error::Cancelled)
    }

    fn run_in_parallel(&self, runner: &TestRunner) {
        let tracker = self.tracker();
        let next = AtomicUsize::new(0);
        let work = || {
            while !self.builder.runner().cancel().is_cancelled() {
                let index = next.fetch_add(1, Relaxed);
                if index >= self.results.len() {
                    return;
                }
                if tracker.needs(index)
                    && let Some(result) = self.result(runner, index, &|| !tracker.needs(index))
                {
                    tracker.record(index, result.verdict, result.credit);
                }
            }
        };
        rayon::in_place_scope(|scope| {
            for _ in 1..self.builder.runner().jobs().min(self.results.len()) {
                scope.spawn(|_| work());
            }
            work();
        });
    }

    /// Goes through the tests as a judge with one worker would, so that `-j` changes nothing.
    fn replay_in_order<'a>(
        &self,
        result: impl Fn(usize) -> Option<&'a TestResult>,
    ) -> Option<Counted<'a>> {
        let tracker = self.tracker();
        let mut results = vec![None; self.results.len()];
        for (index, place) in results.iter_mut().enumerate() {
            if tracker.needs(index) {
                let result = place.insert(result(index)?);
                tracker.record(index, result.verdict, result.credit);
            }
        }
        Some(Counted {
            results,
            deciding: tracker.deciding_test(),
        })
    }

    /// The result on one test, which is run if need be. `None` if the run was stopped.
    fn result(
        &self,
        runner: &TestRunner,
        index: usize,
        stop_when: StopWhen,
    ) -> Option<&TestResult> {
        if let Some(known) = self.results[index].get() {
            return Some(known);
        }
        // Packages repeat a test in each group that it belongs to.
        if let Some(known) = self.results[self.suite.first_alike[index]].get() {
            return Some(self.results[index].get_or_init(|| known.clone()));
        }
        let (test, name, count) = (&self.suite.tests[index], self.name, self.results.len());
        self.builder.emit(Event::Activity(format_args!(
            "{name}: test {} of {count}",
            index + 1
        )));
        let result = match runner.run_test(&test.case, stop_when) {
            Ok(run) => run.result,
            Err(Error::Cancelled) => return None,
            Err(fault) => TestResult::fault(fault.to_string()),
        };
        tracing::debug!(submission = name, test = test.name, verdict = %result.verdict, "test");
        Some(self.results[index].get_or_init(|| result))
    }
}
