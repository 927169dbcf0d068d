//! Says why a run failed, in plain words and with the source line. It never changes a verdict.

mod compile;
mod diagnosis;
mod interface;
mod near_miss;
mod probes;
mod sanitizer;
mod stray_text;
mod time;
mod trace;
mod warnings;

use std::time::Duration;

pub use compile::{CompileReport, compile_error};
pub use diagnosis::Diagnosis;
use judge_base::units::{GIB, MIB};
use judge_base::{Digest, Error, FailureCause, Result, Verdict};
use judge_problem::language::Source;
use judge_problem::{RunLimits, Solution};
use judge_sandbox::{Ending, Job, Scheduling};

use crate::build::Executable;
use crate::cache::keys::DiagnosisKey;
use crate::flavor::Flavor;
use crate::programs::ProblemPrograms;
use crate::result::{Explanation, TestResult};
use crate::runner::{Execution, NEVER, StopWhen};
use crate::test_case::TestCase;

/// Checks make right programs take up to ten times the time and half a gigabyte more.
const CHECKED_TIME_FACTOR: u32 = 5;
const CHECKED_TIME_MOST: Duration = Duration::from_secs(15);
const CHECKED_EXTRA_MEMORY: u64 = GIB;

/// How many of the compiler's warnings are put to the test. Each takes a build and a run.
const MOST_SUSPECTS: usize = 4;
const COMPARED_OUTPUT: u64 = MIB;

const SANITIZER_OPTIONS: [&str; 2] = [
    "ASAN_OPTIONS=detect_leaks=0:handle_abort=1:handle_sigill=1:alloc_dealloc_mismatch=0:print_legend=0",
    "UBSAN_OPTIONS=print_stacktrace=1",
];

/// Looks for the causes of one solution's failures, which can take another build and run.
pub struct Explainer<'a> {
    programs: ProblemPrograms<'a>,
    solution: &'a Solution,
}

impl<'a> Explainer<'a> {
    /// It builds nothing until it needs to.
    pub fn new(programs: ProblemPrograms<'a>, solution: &'a Solution) -> Self {
        Self { programs, solution }
    }

    /// Explains the solution's `result` on `case`, or else gives the reason that the result has.
    pub fn explain(&self, case: &TestCase, result: &TestResult) -> Result<Explanation> {
        if result.is_uncallable() {
            return Ok(Explanation::of_result(result));
        }
        let refusal = self.explain_refusal(result);
        // A C program may go on after a refused `system("pause")`, and fail for another reason.
        if let Some(refusal) = &refusal
            && refusal.line.is_some()
        {
            return Ok(refusal.clone());
        }
        let mismatch = result.mismatch.as_ref();
        if let Some(stray) = mismatch.and_then(|found| stray_text::diagnose(self.solution, found)) {
            return Ok(stray.into_explanation(self.solution));
        }
        let diagnosis = match result.verdict {
            Verdict::Re => match trace::crash(self.solution, &result.stderr) {
                Some(traced) if traced.place.is_some() => Some(traced),
                traced => self.find_undefined_behaviour(case)?.or(traced),
            },
            Verdict::Wa => self.find_undefined_behaviour(case)?,
            Verdict::Mle if result.cause == Some(FailureCause::StackOverflow) => {
                self.ask_sanitizer(case)?
            }
            Verdict::Mle => self.check_stack(case)?,
            Verdict::Tle if result.cause == Some(FailureCause::TimeLimit) => {
                self.find_hot_spot(case, result)?
            }
            _ => None,
        };
        let is_placed = diagnosis
            .as_ref()
            .is_some_and(|found| found.place.is_some());
        let diagnosis = match result.verdict {
            Verdict::Wa | Verdict::Re if !is_placed => self.ask_probes(case, result)?.or(diagnosis),
            _ => diagnosis,
        };
        let Some(diagnosis) = diagnosis else {
            let known = refusal.or_else(|| near_miss::explain(self.programs.problem, case, result));
            return Ok(known.unwrap_or_else(|| Explanation::of_result(result)));
        };
        let mut explanation = diagnosis.into_explanation(self.solution);
        if result.verdict == Verdict::Wa && explanation.cause != Some(FailureCause::WrongOutput) {
            for text in explanation
                .message
                .iter_mut()
                .chain([&mut explanation.text])
            {
                *text += ", which may explain the wrong answer";
            }
        }
        Ok(explanation)
    }

    /// Names the call that the sandbox refused, with the line at which the program then crashed.
    pub(crate) fn explain_refusal(&self, result: &TestResult) -> Option<Explanation> {
        let (cause, refusal) = result.doubt?.refusal()?;
        let diagnosis = match trace::crash(self.solution, &result.stderr) {
            Some(crash) => Diagnosis {
                cause,
                text: format!("{}; {refusal}", crash.text),
                ..crash
            },
            None => Diagnosis::new(cause, refusal.into(), None),
        };
        Some(diagnosis.into_explanation(self.solution))
    }

    /// Asks the sanitizer, and then the compiler if that may know better: a wrong format looks like
    /// a bad access to the sanitizer, and an unset variable like nothing at all.
    fn find_undefined_behaviour(&self, case: &TestCase) -> Result<Option<Diagnosis>> {
        let found = self.ask_sanitizer(case)?;
        let Some((name, number)) = found.as_ref().and_then(|found| found.place.as_ref()) else {
            return Ok(self.ask_compiler(case)?.or(found));
        };
        let file = self.solution.file_called(name);
        let line = file.and_then(|file| diagnosis::line_of(file, *number));
        if !line.is_some_and(|line| line.contains("scanf") || line.contains("printf")) {
            return Ok(found);
        }
        let is_same_line = |warned: &Diagnosis| warned.place == Some((name.clone(), *number));
        Ok(self.ask_compiler(case)?.filter(is_same_line).or(found))
    }

    /// The first of the compiler's warnings that makes a difference on this input.
    fn ask_compiler(&self, case: &TestCase) -> Result<Option<Diagnosis>> {
        if self.solution.language.warnings.is_empty() {
            return Ok(None);
        }
        self.second_run(case, Flavor::Contest, |_| {
            let log = self.programs.builder.warnings(self.solution)?;
            let suspects = warnings::suspects(self.solution, &log);
            if suspects.is_empty() {
                return Ok(None);
            }
            let behaviour = |on_trial| {
                self.behaviour(&warnings::variant(self.solution, &suspects, on_trial), case)
            };
            // A program that varies by itself proves nothing by varying.
            let usual = behaviour(None)?;
            if usual.is_none() || behaviour(None)? != usual {
                return Ok(None);
            }
            for (index, suspect) in suspects.iter().enumerate().take(MOST_SUSPECTS) {
                let on_trial = behaviour(Some(index))?;
                if on_trial.is_some() && on_trial != usual {
                    return Ok(Some(suspect.diagnosis.clone()));
                }
            }
            Ok(None)
        })
    }

    /// How a variant of the solution ends, and what it prints. `None` if it does not compile.
    fn behaviour(&self, variant: &Source, case: &TestCase) -> Result<Option<(Ending, String)>> {
        let Ok(program) = self
            .programs
            .builder
            .build(variant, Flavor::Contest)?
            .program
        else {
            return Ok(None);
        };
        let run = self.execute(&program.job(&[], self.limits()), case, NEVER)?;
        Ok(Some(match run.outcome.ending {
            // The code may be garbage, and the output of a run that was stopped is a matter of timing.
            _ if program.succeeded(&run.outcome) => {
                (Ending::Exited(0), run.stdout_start(COMPARED_OUTPUT)?)
            }
            ending => (ending, String::new()),
        }))
    }

    /// What a build that watches its own input and output finds.
    fn ask_probes(&self, case: &TestCase, result: &TestResult) -> Result<Option<Diagnosis>> {
        let Some(probed) = probes::probed(self.solution) else {
            return Ok(None);
        };
        let given = Digest::of_value(&(case.digest(), &result.mismatch));
        self.second_run_of(&probed, given, Flavor::Contest, |program| {
            let job = program.job(&[], widened(self.limits()));
            let output = self
                .execute(&job, case, NEVER)?
                .stdout_start(COMPARED_OUTPUT)?;
            Ok(probes::diagnose(self.solution, &output, result))
        })
    }

    /// What a build with run-time checks finds on this input.
    fn ask_sanitizer(&self, case: &TestCase) -> Result<Option<Diagnosis>> {
        if self.solution.language.sanitize.is_empty() {
            return Ok(None);
        }
        self.second_run(case, Flavor::Sanitized, |program| {
            Ok(self.run_sanitized(program, case, NEVER)?.1)
        })
    }

    /// Finds out whether it is recursion that filled the memory, where frames lie on the heap.
    fn check_stack(&self, case: &TestCase) -> Result<Option<Diagnosis>> {
        let language = &self.solution.language;
        if language.stack_check.is_empty() {
            return Ok(None);
        }
        self.second_run(case, Flavor::Contest, |program| {
            let (own, wide) = (self.limits(), widened(self.limits()));
            let mut job = program.job_with_command(
                &language.stack_check,
                RunLimits {
                    time: wide.time,
                    ..own
                },
            );
            job.limits.memory = wide.memory;
            let stderr = self.execute(&job, case, NEVER)?.outcome.stderr;
            Ok(trace::crash(self.solution, &stderr)
                .filter(|found| found.cause == FailureCause::StackOverflow))
        })
    }

    /// Builds the solution for `run`, and caches what that finds.
    fn second_run(
        &self,
        case: &TestCase,
        flavor: Flavor,
        run: impl FnOnce(&Executable) -> Result<Option<Diagnosis>>,
    ) -> Result<Option<Diagnosis>> {
        self.second_run_of(self.solution, case.given_digest(), flavor, run)
    }

    /// `input` covers all that `run` knows of the test.
    fn second_run_of(
        &self,
        source: &Source,
        input: Digest,
        flavor: Flavor,
        run: impl FnOnce(&Executable) -> Result<Option<Diagnosis>>,
    ) -> Result<Option<Diagnosis>> {
        let ProblemPrograms { builder, problem } = self.programs;
        // The test alone does not say what the program would be told.
        if problem.interactor.is_some() {
            return Ok(None);
        }
        let key = DiagnosisKey {
            source: builder.source_digest(source)?,
            is_sanitized: flavor == Flavor::Sanitized,
            input: Digest::of_value(&(input, self.programs.calls_digest())),
            files: &problem.files,
            limits: self.limits(),
        };
        let diagnose = || {
            let built = builder.build(source, flavor)?;
            built.program.map_or(Ok(None), |program| run(&program))
        };
        match builder.cache().get_or_compute(&key, diagnose) {
            Err(Error::Cancelled) => Err(Error::Cancelled),
            // The verdict stands without an explanation.
            found => Ok(found.unwrap_or(None)),
        }
    }

    /// Runs a [`Flavor::Sanitized`] build under wider limits, and reads its report.
    pub(super) fn run_sanitized(
        &self,
        program: &Executable,
        case: &TestCase,
        stop_when: StopWhen,
    ) -> Result<(Execution, Option<Diagnosis>)> {
        let mut job = program.job(&[], widened(self.limits()));
        // Frames are larger here. Overflow must still come before the memory limit, to be reported.
        job.limits.stack = self.limits().memory * 3;
        job.env.extend(SANITIZER_OPTIONS.map(Into::into));
        let run = self.execute(&job, case, stop_when)?;
        if program.succeeded(&run.outcome) {
            return Ok((run, None));
        }
        let report = &run.outcome.stderr;
        let diagnosis = trace::crash(self.solution, report)
            .or_else(|| sanitizer::diagnose(self.solution, report));
        Ok((run, diagnosis))
    }

    fn limits(&self) -> RunLimits {
        self.programs
            .problem
            .limits
            .for_language(&self.solution.language)
    }

    fn execute(&self, job: &Job, case: &TestCase, stop_when: StopWhen) -> Result<Execution> {
        let (runner, problem) = (self.programs.runner(), self.programs.problem);
        runner.execute_solution(job, problem, case, Scheduling::Concurrent, stop_when)
    }
}

fn widened(own: RunLimits) -> RunLimits {
    RunLimits {
        time: (own.time * CHECKED_TIME_FACTOR).min(CHECKED_TIME_MOST),
        memory: own.memory * 4 + CHECKED_EXTRA_MEMORY,
        ..own
    }
}
