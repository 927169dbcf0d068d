//! Chooses how a test is started: warm, by the language's quick command, or by its usual one.

use std::time::Duration;

use judge_base::{Result, Verdict};
use judge_sandbox::{Ending, Job, Scheduling, Side};

use super::{TestRun, TestRunner};
use crate::flavor::Flavor;
use crate::runner::{Execution, StopWhen};
use crate::test_case::TestCase;
use crate::warm::{Candidate, WarmStart, is_short, unless_broken};

/// A quick command may be slower in a longer run.
const LONGEST_QUICK_RUN: Duration = Duration::from_millis(250);

impl TestRunner<'_> {
    /// A runner of the same build that starts tests warm where it can. It is for many tests.
    pub fn with_warm_start(&self) -> Self {
        let candidate = Candidate {
            builder: self.programs.builder,
            problem: self.programs.problem,
            source: self.solution,
            executable: &self.executable,
            limits: self.limits,
            fresh: &self.job,
            harness: self.harness.as_ref(),
        };
        let is_timed = self.flavor == Flavor::Contest;
        Self {
            warm: is_timed
                .then(|| WarmStart::of(&candidate, Side::Main))
                .flatten(),
            executable: self.executable.clone(),
            job: self.job.clone(),
            harness: self.harness.clone(),
            ..*self
        }
    }

    /// Keeps a warm run only if it passes in full. Otherwise the result is that of a fresh one.
    pub(super) fn run_warm_or_fresh(
        &self,
        case: &TestCase,
        stop_when: StopWhen,
    ) -> Result<TestRun> {
        let mut may_be_quick = is_short(case);
        if let Some(warm) = &self.warm
            && let Some(job) = warm.job_for(case)
            && let Some(mut run) = unless_broken(self.run_warm(job, case, stop_when))?
        {
            let (result, outcome) = (&mut run.result, &run.execution.outcome);
            let has_passed = result.verdict == Verdict::Ac && result.credit >= 1.0;
            if has_passed && warm.stands(&run.execution) {
                result.start = warm.mode();
                return Ok(run);
            }
            may_be_quick = !matches!(outcome.ending, Ending::Exceeded(_));
        }
        if let Some(harness) = &self.harness {
            return self.run_unit_test(harness, &self.job, case, stop_when);
        }
        let quick = may_be_quick.then(|| self.run_quick(case, stop_when));
        let execution = match quick.transpose()?.flatten() {
            Some(execution) => execution,
            None => self.measure(case, stop_when)?,
        };
        self.judge(case, execution)
    }

    fn run_warm(&self, mut job: Job, case: &TestCase, stop_when: StopWhen) -> Result<TestRun> {
        // `stop_after` may ask for less.
        job.limits.cpu = job.limits.cpu.min(self.job.limits.cpu);
        match &self.harness {
            Some(harness) => self.run_unit_test(harness, &job, case, stop_when),
            None => self.judge(case, self.execute(&job, case, stop_when)?),
        }
    }

    /// Runs the language's `quick_run` under narrow limits, and returns `None` past them. It is a
    /// fresh process, so its failures count: a second try would favour programs that fail by chance.
    fn run_quick(&self, case: &TestCase, stop_when: StopWhen) -> Result<Option<Execution>> {
        let (builder, language) = (self.programs.builder, &self.executable.language);
        let Some(mut job) = builder.quick_job(&self.executable, self.limits) else {
            return Ok(None);
        };
        job.limits.cpu = (self.limits.time / 4)
            .min(LONGEST_QUICK_RUN)
            .min(self.job.limits.cpu);
        job.limits.wall = job.limits.cpu * 4;
        job.limits.memory = self.limits.memory / 2;
        let run = unless_broken(self.execute(&job, case, stop_when))?;
        Ok(run.filter(|run| {
            let stderr = &run.outcome.stderr;
            let has_ended = match run.outcome.ending {
                Ending::Exited(code) => code == 0 || language.crashed(stderr),
                _ => false,
            };
            has_ended && !language.ran_out_of_memory(stderr)
        }))
    }

    fn execute(&self, job: &Job, case: &TestCase, stop_when: StopWhen) -> Result<Execution> {
        let (runner, problem) = (self.programs.runner(), self.programs.problem);
        runner.execute_solution(job, problem, case, Scheduling::Concurrent, stop_when)
    }
}
