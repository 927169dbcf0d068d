//! One solution on one test: from how its process ended to a verdict.

mod abnormal_end;
mod call;
mod explain;
mod live;
mod start;
mod unit;

use std::sync::Arc;
use std::time::Duration;

use abnormal_end::{AbnormalEnd, both_ends};
pub use explain::{CompileReport, Diagnosis, Explainer, compile_error};
use judge_base::{FailureCause, Result, Verdict};
use judge_compare::Dialogue;
use judge_problem::{CallEnd, Checker, CheckerProgram, RunLimits, Solution};
use judge_sandbox::{Ending, Job, Limit, RunOutcome, Scheduling};
pub use live::LiveRun;

use crate::build::{Built, CompileFailure, Executable};
use crate::doubt::Doubt;
use crate::flavor::Flavor;
use crate::programs::{Conversation, ProblemPrograms, Ruling, converse};
use crate::result::TestResult;
use crate::runner::{Execution, KEPT_OUTPUT, StopWhen, cores};
use crate::test_case::TestCase;
use crate::unit::Harness;
use crate::warm::WarmStart;

/// A built solution and its limits, ready to be run on a problem's tests.
pub struct TestRunner<'a> {
    programs: ProblemPrograms<'a>,
    solution: &'a Solution,
    flavor: Flavor,
    executable: Arc<Executable>,
    limits: RunLimits,
    /// Lets the program run on past its time limit, to learn whether it was near.
    job: Job,
    warm: Option<WarmStart>,
    /// Where the tests are those of a teacher's suite.
    harness: Option<Harness>,
}

/// A solution's run on one test.
pub struct TestRun {
    /// The verdict, and what a report needs.
    pub result: TestResult,
    /// The process's end, and its whole output.
    pub execution: Execution,
    /// What the checks of a [`Flavor::Sanitized`] build found.
    pub diagnosis: Option<Diagnosis>,
    /// All that a watched solution has printed. The execution's output then lacks the prompts.
    pub(crate) dialogue: Option<Dialogue>,
    /// Whether it ended by waiting for Enter after the end of its input.
    pub(crate) has_paused: bool,
}

impl<'a> TestRunner<'a> {
    /// Builds a solution for the problem's own limits. The inner error is the solution's: a CE.
    pub fn build(
        programs: ProblemPrograms<'a>,
        solution: &'a Solution,
        flavor: Flavor,
    ) -> Result<Result<Self, CompileFailure>> {
        let Built { program, .. } = programs.builder.build(solution, flavor)?;
        let limits = programs.problem.limits.for_language(&solution.language);
        if let (Ok(executable), Some(suite)) = (&program, &programs.problem.unit) {
            return Self::for_suite(programs, solution, executable, limits, suite);
        }
        Ok(program.map(|executable| Self::new(programs, solution, flavor, executable, limits)))
    }

    fn new(
        programs: ProblemPrograms<'a>,
        solution: &'a Solution,
        flavor: Flavor,
        executable: Arc<Executable>,
        limits: RunLimits,
    ) -> Self {
        let mut runner = Self {
            programs,
            solution,
            flavor,
            job: executable.job(&[], limits),
            warm: None,
            harness: None,
            executable,
            limits,
        };
        runner.stop_after(None);
        runner
    }

    /// Replaces the problem's time limit.
    pub(crate) fn with_time_limit(self, time: Duration) -> Self {
        let limits = RunLimits {
            time,
            ..self.limits
        };
        Self::new(
            self.programs,
            self.solution,
            self.flavor,
            self.executable,
            limits,
        )
    }

    /// Gives a TLE for more CPU time than this, which must be below the limit. `None` restores the limit.
    pub fn stop_after(&mut self, time: Option<Duration>) {
        self.job.limits.cpu = time.unwrap_or(self.limits.time + self.near_margin());
    }

    /// How much slower neighbours can make a program, through shared caches and shared cores.
    fn near_margin(&self) -> Duration {
        let limit = self.limits.time;
        match self.programs.runner().jobs() {
            1 => limit / 4,
            jobs if jobs <= cores() => (limit / 2).max(limit.min(Duration::from_secs(1))),
            _ => limit,
        }
    }

    /// Runs the solution on one test and judges it.
    pub fn run_test(&self, case: &TestCase, stop_when: StopWhen) -> Result<TestRun> {
        if self.flavor == Flavor::Sanitized {
            let mut run = self.run_sanitized(case, stop_when)?;
            self.describe_call(case, &mut run)?;
            return Ok(run);
        }
        let mut run = match &self.programs.problem.interactor {
            Some(interactor) => self.run_interactive(interactor, case, stop_when)?,
            None => self.run_warm_or_fresh(case, stop_when)?,
        };
        if run.result.verdict != Verdict::Ac {
            self.examine_failure(&mut run)?;
        } else {
            let stderr = &run.execution.outcome.stderr;
            run.result.stderr = both_ends(&self.executable.without_cache_paths(stderr));
        }
        self.describe_call(case, &mut run)?;
        Ok(run)
    }

    /// Judges a run of a whole program or of a call.
    fn judge(&self, case: &TestCase, execution: Execution) -> Result<TestRun> {
        let mut run = self.without_prompts(case, execution)?;
        match self.abnormal_end(&run.execution.outcome) {
            Some(end) if end.verdict != Verdict::Re || !self.may_end_so(case, &run.execution) => {
                end.apply_to(&mut run.result);
            }
            _ => self.check_output(case, &mut run)?,
        }
        Ok(run)
    }

    /// Runs the solution. A run that ends just over the time limit is repeated with nothing else of
    /// ours running. Load can only slow a program down, so one within the limit needs no second try.
    fn measure(&self, case: &TestCase, stop_when: StopWhen) -> Result<Execution> {
        let (runner, problem) = (self.programs.runner(), self.programs.problem);
        let first =
            runner.execute_solution(&self.job, problem, case, Scheduling::Concurrent, stop_when)?;
        let was_stopped = matches!(
            first.outcome.ending,
            Ending::Exceeded(Limit::Cpu | Limit::Idle)
        );
        if first.outcome.cpu <= self.limits.time || was_stopped {
            return Ok(first);
        }
        let mut job = self.job.clone();
        job.limits.cpu = self.limits.time;
        let second =
            runner.execute_solution(&job, problem, case, Scheduling::Exclusive, stop_when)?;
        Ok(if second.outcome.cpu <= self.limits.time {
            second
        } else {
            first
        })
    }

    /// An interactor that rejects first is right, whatever the solution did once it was cut off.
    fn run_interactive(
        &self,
        interactor: &'a CheckerProgram,
        case: &TestCase,
        stop_when: StopWhen,
    ) -> Result<TestRun> {
        let Conversation {
            solution,
            ruling,
            interactor_ended_first,
            transcript,
        } = converse(
            self.programs,
            interactor,
            &self.job,
            self.limits,
            case,
            stop_when,
        )?;
        let mut run = TestRun::accepted(solution);
        match self.abnormal_end(&run.execution.outcome) {
            Some(mut end) if !interactor_ended_first || ruling.is_accepted => {
                if end.cause == FailureCause::Idle {
                    end.reason += "; does it flush its output after each query?";
                }
                end.apply_to(&mut run.result);
            }
            _ => run.apply(ruling),
        }
        if run.result.verdict == Verdict::Ac
            && matches!(self.programs.problem.checker, Checker::Program(_))
        {
            self.check_output(case, &mut run)?;
        }
        if run.result.verdict != Verdict::Ac {
            (run.result.output, run.result.is_exchange) = (transcript, true);
        }
        Ok(run)
    }

    /// A sanitized build's time and memory say nothing of the program's, so passing a limit is no failure.
    fn run_sanitized(&self, case: &TestCase, stop_when: StopWhen) -> Result<TestRun> {
        let explainer = Explainer::new(self.programs, self.solution);
        let (execution, diagnosis) = explainer.run_sanitized(&self.executable, case, stop_when)?;
        let mut run = TestRun {
            diagnosis,
            ..self.without_prompts(case, execution)?
        };
        let outcome = &run.execution.outcome;
        if self.executable.succeeded(outcome)
            || (run.diagnosis.is_none() && self.may_end_so(case, &run.execution))
        {
            self.check_output(case, &mut run)?;
        } else if !matches!(outcome.ending, Ending::Exceeded(_)) {
            let end = match &run.diagnosis {
                Some(found) => AbnormalEnd::new(Verdict::Re, found.cause, &found.text),
                None => AbnormalEnd::of_ending(Verdict::Re, outcome, &self.job.limits),
            };
            end.apply_to(&mut run.result);
            run.result.stderr = both_ends(&self.executable.without_cache_paths(&outcome.stderr));
        }
        Ok(run)
    }

    /// A run that is not yet judged, and whose output holds only what counts.
    fn without_prompts(&self, case: &TestCase, mut execution: Execution) -> Result<TestRun> {
        let ending = execution.outcome.ending;
        let dialogue = (self.programs).drop_prompts(self.solution, case, &mut execution)?;
        Ok(TestRun {
            dialogue,
            has_paused: execution.outcome.ending != ending,
            ..TestRun::accepted(execution)
        })
    }

    fn abnormal_end(&self, outcome: &RunOutcome) -> Option<AbnormalEnd> {
        AbnormalEnd::of(outcome, &self.executable, self.limits, self.job.limits)
    }

    /// Whether an end that would be an RE is for the test to rule on, as a case rules on exit codes.
    fn may_end_so(&self, case: &TestCase, run: &Execution) -> bool {
        if let Some(CallEnd::Raised(_)) = run.call.as_ref().map(|call| &call.end) {
            return call::wants_exception(case);
        }
        case.checking.effects.is_some() && self.executable.chosen_exit_code(&run.outcome).is_some()
    }

    fn check_output(&self, case: &TestCase, run: &mut TestRun) -> Result<()> {
        let Execution {
            outcome,
            stdout,
            files,
            call,
        } = &run.execution;
        let wanted = case
            .checking
            .effects
            .as_ref()
            .map(|effects| effects.exit_code);
        // After `void main()` any code counts as 0.
        let exit_code = match outcome.ending {
            _ if call
                .as_ref()
                .is_some_and(|call| matches!(call.end, CallEnd::Raised(_))) =>
            {
                0
            }
            Ending::Exited(code) if wanted != Some(0) || !self.executable.succeeded(outcome) => {
                code
            }
            _ => 0,
        };
        let mut ruling = self.programs.rule_on_run(case, stdout, exit_code, files)?;
        if let Some(dialogue) = &run.dialogue
            && ruling.mismatch.is_some()
            && stdout.length()? < dialogue.whole().len() as u64
        {
            ruling.reason += " (prompts are left out)";
        }
        run.apply(ruling);
        Ok(())
    }

    /// Makes sure that a failure is the solution's own, and adds what a report shows of it.
    fn examine_failure(
        &self,
        TestRun {
            result, execution, ..
        }: &mut TestRun,
    ) -> Result<()> {
        self.programs.runner().require_disk_space()?;
        let (language, outcome) = (&self.executable.language, &execution.outcome);
        let (has_printed, level) = (
            execution.stdout.length()? > 0,
            self.programs.runner().level(),
        );
        result.doubt = Doubt::about(self.solution, outcome, has_printed, level);
        if result.verdict == Verdict::Wa
            && outcome.succeeded()
            && language.lost_a_thread(&outcome.stderr)
        {
            let died = || {
                AbnormalEnd::new(
                    Verdict::Re,
                    FailureCause::Crash,
                    "a thread ended with an uncaught exception",
                )
            };
            let end = AbnormalEnd::of_exhaustion(outcome, &self.executable, self.limits);
            end.unwrap_or_else(died).apply_to(result);
        }
        if matches!(result.verdict, Verdict::Re | Verdict::Mle) && !language.is_native() {
            self.programs.builder.self_test(language, self.limits)?;
        }
        if result.mismatch.is_none() && self.programs.problem.interactor.is_none() {
            result.output = execution.stdout_start(KEPT_OUTPUT)?;
        }
        result.stderr = both_ends(&self.executable.without_cache_paths(&outcome.stderr));
        Ok(())
    }
}

impl TestRun {
    fn accepted(execution: Execution) -> Self {
        Self {
            result: TestResult::accepted(&execution.outcome),
            execution,
            diagnosis: None,
            dialogue: None,
            has_paused: false,
        }
    }

    fn apply(&mut self, ruling: Ruling) {
        if !ruling.is_accepted {
            self.result.fail(Verdict::Wa, ruling.cause, ruling.reason);
        }
        (self.result.credit, self.result.mismatch) = (ruling.credit, ruling.mismatch);
    }
}
