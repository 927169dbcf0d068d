//! One of a problem's own programs that has source files.

use std::sync::Arc;
use std::time::Duration;

use judge_base::text::{clip, last_lines};
use judge_base::units::{GIB, MIB};
use judge_base::{Error, Result};
use judge_compare::Literal;
use judge_problem::language::Source;
use judge_problem::{CallEnd, Problem, ProgramRole, RunLimits};
use judge_sandbox::{Ending, Job, RunOutcome};

use crate::build::{Builder, Executable};
use crate::flavor::Flavor;
use crate::runner::{Execution, ending_in_words, read_all};

const LEAST_TIME: Duration = Duration::from_secs(10);
const LEAST_MEMORY: u64 = 2 * GIB;
/// What a generator may write. Larger tests can be stored as files.
const LARGEST_INPUT: u64 = 256 * MIB;

/// A problem's program, built and ready to run. It is confined like a submission, with wider limits.
pub(crate) struct ProblemProcess<'a> {
    role: ProgramRole,
    pub(super) source: &'a Source,
    pub(super) executable: Arc<Executable>,
    pub(super) limits: RunLimits,
    pub(crate) job: Job,
}

impl<'a> ProblemProcess<'a> {
    /// Builds the program. That it does not compile is a fault of the problem.
    pub(super) fn build(
        builder: &Builder,
        problem: &Problem,
        role: ProgramRole,
        source: &'a Source,
        arguments: &[String],
    ) -> Result<Self> {
        let executable = builder
            .build(source, Flavor::Contest)?
            .program
            .map_err(|failure| {
                let path = source.own_entry().path.display();
                Error::fault(format!("the {role} {path} does not compile:\n{failure}"))
            })?;
        let own = problem.limits.for_language(&source.language);
        let mut limits = RunLimits {
            time: (own.time * 3).max(LEAST_TIME),
            memory: own.memory.max(LEAST_MEMORY),
            output: match role {
                ProgramRole::Generator => LARGEST_INPUT,
                _ => own.output,
            },
            processes: match role {
                ProgramRole::Reference => own.processes,
                _ => 1,
            },
        };
        if matches!(role, ProgramRole::Checker | ProgramRole::Interactor) {
            let promised = problem.limits.checker_guarantee;
            limits.time = limits.time.max(promised.time);
            limits.memory = limits.memory.max(promised.memory);
            limits.output = limits.output.max(promised.output);
        }
        Ok(Self {
            role,
            source,
            job: executable.job(arguments, limits),
            executable,
            limits,
        })
    }

    /// The fault for a run of it that went wrong.
    pub(super) fn failure(&self, outcome: &RunOutcome) -> Error {
        let stderr = self.executable.without_cache_paths(&outcome.stderr);
        let stderr = clip(
            &self.source.with_own_names(last_lines(&stderr, 12)),
            12,
            300,
        );
        let ending = ending_in_words(outcome, &self.job.limits);
        let (role, path) = (self.role, self.source.own_entry().path.display());
        Error::fault(format!("the {role} {path} failed: {ending}\n{stderr}").trim_end())
    }

    /// Says why a reference's run gives no answer, if it does not. An exception is an answer only
    /// if the reference names its class, and so means it.
    pub(super) fn unanswered(&self, run: &Execution) -> Result<Option<Error>> {
        let path = self.source.own_entry().path.display();
        let is_named = |class: &str| {
            self.source
                .own_files()
                .any(|file| file.text.contains(class))
        };
        Ok(match run.call.as_ref().map(|call| &call.end) {
            Some(CallEnd::Raised(classes)) if is_named(&classes[0]) => None,
            Some(CallEnd::Missing(name) | CallEnd::Misfit(name)) => Some(Error::fault(format!(
                "the reference {path} has no `{name}` that fits the call"
            ))),
            _ if !self.succeeded(&run.outcome) => Some(self.failure(&run.outcome)),
            Some(CallEnd::Unfinished) => Some(Error::fault(format!(
                "the reference {path} ended the program in place of returning"
            ))),
            Some(_) if run.call.as_ref().is_some_and(|call| call.is_literal) => {
                let result = String::from_utf8_lossy(&read_all(run.stdout()?)?).parse::<Literal>();
                let flaw = result.map_or_else(
                    |error| Some(error.to_string()),
                    |value| Some(format!("it holds <{}>", value.opaque_part()?)),
                );
                flaw.map(|flaw| Error::fault(format!(
                    "the result of the reference {path} cannot be compared, as {flaw}; end the call with a plain value, as in `f(a).size`, or in C with a length, as in `f(a, n)[:n]`"
                )))
            }
            _ => None,
        })
    }

    pub(super) fn succeeded(&self, outcome: &RunOutcome) -> bool {
        self.executable.succeeded(outcome) && !self.source.language.lost_a_thread(&outcome.stderr)
    }

    /// The exit code, unless it only says that an exception went uncaught.
    pub(super) fn chosen_exit_code(&self, outcome: &RunOutcome) -> Option<i32> {
        match outcome.ending {
            Ending::Exited(0) if self.succeeded(outcome) => Some(0),
            Ending::Exited(code) if !self.source.language.crashed(&outcome.stderr) => Some(code),
            _ => None,
        }
    }
}

/// The first of a program's messages that is not empty, cut to a length that can be shown.
pub(super) fn first_message(messages: &[&str], otherwise: &str) -> String {
    let mut messages = messages.iter().map(|text| text.trim());
    clip(
        messages.find(|text| !text.is_empty()).unwrap_or(otherwise),
        20,
        300,
    )
}
