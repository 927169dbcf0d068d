//! One solution on one test of a teacher's suite: from the launcher's report to a verdict.

use std::sync::Arc;

use judge_base::text::clip;
use judge_base::{FailureCause, Result, Verdict};
use judge_problem::{RunLimits, Solution, UnitSuite};
use judge_sandbox::{Ending, Job, Limit, RunOutcome, Scheduling};

use super::abnormal_end::AbnormalEnd;
use super::{TestRun, TestRunner};
use crate::build::{CompileFailure, Executable};
use crate::flavor::Flavor;
use crate::programs::ProblemPrograms;
use crate::runner::{StopWhen, was_killed};
use crate::test_case::TestCase;
use crate::unit::{Harness, Outcome, OutcomeKind, launch};

const MESSAGE_LINES: usize = 20;
const MESSAGE_WIDTH: usize = 400;
const LEFT_EARLY: &str = "the program ended before the test had finished";

impl<'a> TestRunner<'a> {
    /// The inner error is the solution's: a CE.
    pub(super) fn for_suite(
        programs: ProblemPrograms<'a>,
        solution: &'a Solution,
        executable: &Arc<Executable>,
        limits: RunLimits,
        suite: &UnitSuite,
    ) -> Result<Result<Self, CompileFailure>> {
        let harness = Harness::prepare(programs.builder, suite, solution, executable)?;
        Ok(harness.map(|harness| {
            let limits = harness.widen(limits);
            Self {
                harness: Some(harness),
                ..Self::new(
                    programs,
                    solution,
                    Flavor::Contest,
                    executable.clone(),
                    limits,
                )
            }
        }))
    }

    pub(super) fn run_unit_test(
        &self,
        harness: &Harness,
        job: &Job,
        case: &TestCase,
        stop_when: StopWhen,
    ) -> Result<TestRun> {
        let runner = self.programs.runner();
        let job = harness.job(job.clone(), "run", &case.invocation.arguments);
        let run = |scheduling| launch::<Outcome>(runner, &job, &case.input, scheduling, stop_when);
        let (mut execution, mut report) = run(Scheduling::Concurrent)?;
        if job.warm.is_none() && self.may_owe_to_load(&execution.outcome) {
            (execution, report) = run(Scheduling::Exclusive)?;
        }
        if let Some(Outcome { trace, .. }) =
            report.as_ref().filter(|report| !report.trace.is_empty())
        {
            // From there on a crash is read like that of a whole program.
            execution.outcome.stderr.clone_from(trace);
        }
        let mut run = TestRun::accepted(execution);
        match self.unit_failure(harness, &run.execution.outcome, report) {
            Some(end) => end.apply_to(&mut run.result),
            // What a test prints is no part of its answer.
            None => run.execution.stdout = runner.capture(0)?,
        }
        Ok(run)
    }

    /// Whether it was killed from outside, or ended by itself just over the time limit.
    fn may_owe_to_load(&self, outcome: &RunOutcome) -> bool {
        let was_stopped = matches!(outcome.ending, Ending::Exceeded(Limit::Cpu | Limit::Idle));
        was_killed(outcome) || (outcome.cpu > self.limits.time && !was_stopped)
    }

    fn unit_failure(
        &self,
        harness: &Harness,
        outcome: &RunOutcome,
        report: Option<Outcome>,
    ) -> Option<AbnormalEnd> {
        let left = |reason: String| AbnormalEnd::new(Verdict::Re, FailureCause::ExitCode, reason);
        match self.abnormal_end(outcome) {
            Some(end) if end.cause == FailureCause::ExitCode => {
                return Some(left(format!("{LEFT_EARLY}: {}", end.reason)));
            }
            Some(mut end) if end.cause == FailureCause::TimeLimit => {
                end.reason += ", which includes the framework's start";
                return Some(end);
            }
            Some(end) => return Some(end),
            None => {}
        }
        let Some(Outcome { kind, message, .. }) = report else {
            return Some(left(LEFT_EARLY.into()));
        };
        let message = clip(message.trim(), MESSAGE_LINES, MESSAGE_WIDTH);
        let after = |start: &str, rest: &str| match rest {
            "" => start.to_owned(),
            rest => format!("{start}: {rest}"),
        };
        let wrong = |reason| AbnormalEnd::new(Verdict::Wa, FailureCause::Assertion, reason);
        let missing = |reason| AbnormalEnd::new(Verdict::Re, FailureCause::UndefinedName, reason);
        Some(match kind {
            OutcomeKind::Passed => return None,
            OutcomeKind::Failed => wrong(message),
            OutcomeKind::Skipped => {
                wrong(after("the test was skipped, which earns nothing", &message))
            }
            OutcomeKind::Left => left(after(LEFT_EARLY, &message)),
            OutcomeKind::Missing => missing(message),
            OutcomeKind::NotFound => missing(after(
                "the test cannot be set up with this submission",
                harness.first_misfit().unwrap_or_default(),
            )),
            OutcomeKind::Crashed => {
                AbnormalEnd::of_exhaustion(outcome, &self.executable, self.limits).unwrap_or_else(
                    || {
                        let cause = self.executable.language.cause_of(&message);
                        AbnormalEnd::new(Verdict::Re, cause, message)
                    },
                )
            }
        })
    }
}
