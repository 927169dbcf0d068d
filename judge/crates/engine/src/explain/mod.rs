//! Says why a run failed, in plain words and with the source line. It never changes a verdict.

mod sanitizer;
mod trace;

use std::time::Duration;

use judge_base::units::GIB;
use judge_base::{Error, Result};
use judge_problem::language::{Source, SourceFile};
use judge_problem::{Problem, RunLimits, Terms};
use judge_sandbox::{Company, Ending};
use serde::{Deserialize, Serialize};
pub use trace::compile_error;

use super::execute::{Cancelled, Execution, NEVER};
use super::trial::{OUT_OF_STACK, both_ends, ending_in_words};
use super::{Contestant, Engine, Executable, Explanation, Flavor, TestResult, Verdict};
use crate::cache::{Data, Key, Shelf};

/// Checks make right programs take up to ten times the time and half a gigabyte more.
const CHECKED_TIME_FACTOR: u32 = 5;
const CHECKED_TIME_MOST: Duration = Duration::from_secs(15);
const CHECKED_EXTRA_MEMORY: u64 = GIB;

const SANITIZER_OPTIONS: [&str; 2] = [
    "ASAN_OPTIONS=detect_leaks=0:handle_abort=1:handle_sigill=1:alloc_dealloc_mismatch=0:print_legend=0",
    "UBSAN_OPTIONS=print_stacktrace=1",
];

/// A cause, and where it lies among the files as they were built.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    text: String,
    place: Option<(String, u32)>,
}

impl Finding {
    fn new(text: impl Into<String>, place: Option<(&SourceFile, u32)>) -> Self {
        Self {
            text: text.into(),
            place: place.map(|(file, line)| (file.name.clone(), line)),
        }
    }

    pub fn place(&self) -> Option<&(String, u32)> {
        self.place.as_ref()
    }

    pub fn into_explanation(mut self, source: &Source) -> Explanation {
        self.text = source.with_own_names(&self.text);
        self.located(source)
    }

    fn located(self, source: &Source) -> Explanation {
        let place = self
            .place
            .and_then(|(name, line)| Some((source.file_called(&name)?, line)));
        let text = self.text;
        let Some((file, line)) = place else {
            return Explanation::plain(text);
        };
        let name = file.path.file_name().unwrap_or_default().display();
        Explanation {
            text: match source.files.len() {
                1 => format!("line {line}: {text}"),
                _ => format!("{name}, line {line}: {text}"),
            },
            file: Some(file.path.display().to_string()),
            line: Some(line),
        }
    }
}

impl Engine {
    /// Falls back on the reason that the result already has.
    pub fn explain(
        &self,
        problem: &Problem,
        source: &Source,
        input: &Data,
        result: &TestResult,
    ) -> Result<Explanation> {
        let plain = Explanation::plain(&result.reason);
        let is_stack = result.reason.starts_with(OUT_OF_STACK);
        let traced = (result.verdict == Verdict::Re)
            .then(|| trace::crash(source, &result.stderr))
            .flatten();
        let finding = match (traced, result.verdict) {
            (Some(traced), _) if traced.place.is_some() || source.language.sanitize.is_empty() => {
                Some(traced)
            }
            (traced, Verdict::Re | Verdict::Wa) => {
                self.checked_run(problem, source, input)?.or(traced)
            }
            (_, Verdict::Mle) if is_stack => self.checked_run(problem, source, input)?,
            (_, Verdict::Mle) => self.stack_check(problem, source, input)?,
            _ => None,
        };
        let Some(finding) = finding else {
            return Ok(plain);
        };
        let mut explanation = finding.into_explanation(source);
        if result.verdict == Verdict::Wa {
            explanation.text = format!("{}, which may explain the wrong answer", explanation.text);
        }
        Ok(explanation)
    }

    /// What a build with run-time checks finds on this input.
    fn checked_run(
        &self,
        problem: &Problem,
        source: &Source,
        input: &Data,
    ) -> Result<Option<Finding>> {
        if source.language.sanitize.is_empty() {
            return Ok(None);
        }
        self.second_run(problem, source, input, Flavor::Sanitized, |program| {
            Ok(self.run_checked(problem, source, program, input, NEVER)?.1)
        })
    }

    /// Whether it is recursion that filled the memory, where frames lie on the heap.
    fn stack_check(
        &self,
        problem: &Problem,
        source: &Source,
        input: &Data,
    ) -> Result<Option<Finding>> {
        let language = &source.language;
        if language.stack_check.is_empty() {
            return Ok(None);
        }
        self.second_run(problem, source, input, Flavor::Contest, |program| {
            let own = problem.limits.for_language(language);
            let mut job = program.job_of(
                &language.stack_check,
                RunLimits {
                    time: widened(own).time,
                    ..own
                },
            );
            job.limits.memory = widened(own).memory;
            let stderr = self
                .execute_solution(problem, &job, input, Company::Shared, NEVER)?
                .outcome
                .stderr;
            Ok(trace::crash(source, &stderr).filter(|_| language.ran_out_of_stack(&stderr)))
        })
    }

    /// Remembers what `run` finds.
    fn second_run(
        &self,
        problem: &Problem,
        source: &Source,
        input: &Data,
        flavor: Flavor,
        run: impl FnOnce(&Executable) -> Result<Option<Finding>>,
    ) -> Result<Option<Finding>> {
        // The test alone does not say what the program would be told.
        if problem.interactor.is_some() {
            return Ok(None);
        }
        let limits = problem.limits.for_language(&source.language);
        let key = Key::of(&(
            "finding",
            &problem.files,
            self.source_key(source)?,
            flavor,
            input.digest,
            limits,
        ));
        if let Some(known) = self
            .cache
            .record(Shelf::Verdicts, key)
            .filter(|_| !self.settings.rerun)
        {
            return Ok(known);
        }
        let built = self.build(source, flavor);
        match built.and_then(|built| built.program.map_or(Ok(None), |program| run(&program))) {
            Ok(finding) => {
                // Forgetting it costs only time.
                let _ = self.cache.store(Shelf::Verdicts, key, &finding);
                Ok(finding)
            }
            Err(Error::Cancelled) => Err(Error::Cancelled),
            // The verdict stands without an explanation.
            Err(_) => Ok(None),
        }
    }

    /// Like `try_test`, for a [`Flavor::Sanitized`] build. Its time and memory say nothing of the
    /// program's, so passing a limit is no failure.
    pub fn try_checked(
        &self,
        contestant: &Contestant,
        source: &Source,
        test: [&Data; 2],
        cancelled: Cancelled,
    ) -> Result<(TestResult, Execution, Option<Finding>)> {
        let program = &contestant.executable;
        let (run, finding) =
            self.run_checked(contestant.problem, source, program, test[0], cancelled)?;
        let mut result = TestResult::accepted(&run.outcome);
        if program.succeeded(&run.outcome) {
            self.judge_output(
                contestant.problem,
                test,
                &Terms::default(),
                &run.stdout,
                &mut result,
            )?;
        } else if !matches!(run.outcome.ending, Ending::Exceeded(_)) {
            (result.verdict, result.credit) = (Verdict::Re, 0.0);
            result.reason = match &finding {
                Some(finding) => finding.text.clone(),
                None => ending_in_words(&run.outcome, &contestant.job.limits),
            };
            result.stderr = both_ends(&program.tidy(&run.outcome.stderr));
        }
        Ok((result, run, finding))
    }

    fn run_checked(
        &self,
        problem: &Problem,
        source: &Source,
        program: &Executable,
        input: &Data,
        cancelled: Cancelled,
    ) -> Result<(Execution, Option<Finding>)> {
        let own = problem.limits.for_language(&source.language);
        let mut job = program.job(&[], widened(own));
        // Frames are larger here. Overflow must still come before the memory limit, to be reported.
        job.limits.stack = own.memory * 3;
        job.env.extend(SANITIZER_OPTIONS.map(Into::into));
        let run = self.execute_solution(problem, &job, input, Company::Shared, cancelled)?;
        let stderr = &run.outcome.stderr;
        let finding = match program.succeeded(&run.outcome) {
            true => None,
            false => trace::crash(source, stderr).or_else(|| sanitizer::finding(source, stderr)),
        };
        Ok((run, finding))
    }
}

fn widened(own: RunLimits) -> RunLimits {
    RunLimits {
        time: (own.time * CHECKED_TIME_FACTOR).min(CHECKED_TIME_MOST),
        memory: own.memory * 4 + CHECKED_EXTRA_MEMORY,
        ..own
    }
}
