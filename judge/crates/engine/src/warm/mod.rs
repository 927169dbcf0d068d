//! Warm starts: runs that do not wait for their runtime to start. See `docs/warm-starts.md`.
//!
//! A warm run can pass a test and never fail one: whatever else happens, the test is repeated in a
//! fresh process. Whether one is tried depends on the program and the test alone.

mod java;
mod node;
mod python;

use std::sync::Arc;
use std::time::Duration;

use judge_base::units::{KIB, MIB};
use judge_base::{Error, Result};
use judge_problem::language::{Language, Source};
use judge_problem::{Problem, RunLimits};
use judge_sandbox::{Ending, Job, Server, Side, Warm};
use judge_syntax::Grammar;
use serde::{Deserialize, Serialize};

use crate::build::{Builder, Executable};
use crate::runner::Execution;
use crate::test_case::TestCase;
use crate::unit::Harness;

/// With fewer tests, starting a server costs more than it saves.
pub(crate) const FEWEST_TESTS: usize = 4;
/// In a longer run the start hardly matters.
const LONGEST_RUN: Duration = Duration::from_secs(1);
/// Python and Node.js start sooner than a JVM, and the time of a warm run that is stopped is lost.
const LONGEST_SCRIPT_RUN: Duration = Duration::from_millis(250);
/// A larger input makes for a long run.
const LARGEST_INPUT: u64 = 256 * KIB;
const LARGEST_OUTPUT: u64 = 16 * MIB;

/// How the process that ran a test was started.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum StartMode {
    /// For this test alone. Its time includes the runtime's start.
    #[default]
    Fresh,
    /// As a copy of an interpreter that has run no submission. Its time leaves out the start.
    Forked,
    /// Once for many tests of this one program. Its time leaves out the start.
    Resident,
}

/// The source of a language's server, if that has to be built.
pub(crate) fn server_source(language: &Arc<Language>) -> Option<Source> {
    language.resident.then(|| java::server_source(language))
}

/// A built program that might be started warm.
pub(crate) struct Candidate<'a> {
    pub(crate) builder: &'a Builder,
    pub(crate) problem: &'a Problem,
    pub(crate) source: &'a Source,
    pub(crate) executable: &'a Executable,
    pub(crate) limits: RunLimits,
    /// The job that starts it afresh, without the arguments of a test.
    pub(crate) fresh: &'a Job,
    /// Set where the tests are those of a teacher's suite.
    pub(crate) harness: Option<&'a Harness>,
}

impl Candidate<'_> {
    /// The job that starts its language's server, and the kind of that. `None` is for a program that
    /// might behave differently there.
    fn server(&self) -> Result<Option<(Job, Server)>> {
        let language = &self.source.language;
        if language.forks {
            return Ok(python::server(self));
        }
        let job = match language.grammar {
            _ if !language.resident => None,
            _ if language.classes => java::server(self)?,
            Some(Grammar::JavaScript) => node::server(self),
            _ => None,
        };
        Ok(job.map(|job| (job, Server::Resident)))
    }
}

/// The warm start of one program.
pub(crate) struct WarmStart {
    /// It has half of each limit at most, so a run that comes near one is stopped.
    job: Job,
    mode: StartMode,
    /// The most CPU time that a run and the start of its server may take together.
    budget: Duration,
}

impl WarmStart {
    /// Returns `None` for a program that is always started afresh.
    pub(crate) fn of(candidate: &Candidate, side: Side) -> Option<Self> {
        let Candidate { problem, fresh, .. } = candidate;
        let is_possible = problem.limits.warm_start
            && candidate.builder.runner().can_keep_servers()
            && problem.interactor.is_none()
            && !candidate.executable.is_project()
            && !fresh.wants_pipe
            && fresh.limits.processes.is_none();
        let (mut job, server) = is_possible
            .then(|| candidate.server())?
            .inspect_err(|error| tracing::debug!(%error, "no warm start"))
            .ok()??;
        let budget = candidate.limits.time / 2;
        job.limits.cpu = job.limits.cpu.min(budget).min(LONGEST_RUN);
        job.limits.wall = (LONGEST_RUN * 2).min(fresh.limits.wall / 2);
        job.limits.memory = fresh.limits.memory / 2;
        job.limits.output = LARGEST_OUTPUT.min(fresh.limits.output / 2);
        let mode = match server {
            Server::Forking { .. } => StartMode::Forked,
            Server::Resident => StartMode::Resident,
        };
        job.warm = Some(Warm {
            server,
            server_words: job.argv.len(),
            side,
        });
        Some(Self { job, mode, budget })
    }

    pub(crate) fn mode(&self) -> StartMode {
        self.mode
    }

    /// The job for a test, unless that is always started afresh.
    pub(crate) fn job_for(&self, case: &TestCase) -> Option<Job> {
        let mut job = is_short(case).then(|| self.job.clone())?;
        if case.invocation.suite.is_some() {
            python::choose_test_file(&mut job, &case.invocation.arguments);
        }
        Some(job)
    }

    /// Whether a run ended by itself, far from every limit even if the start is counted.
    pub(crate) fn stands(&self, Execution { outcome, call, .. }: &Execution) -> bool {
        // A resident server prints no trace, so a crash would pass for an exit code that a case wants.
        let may_hide_crash =
            self.mode == StartMode::Resident && !outcome.succeeded() && call.is_none();
        matches!(outcome.ending, Ending::Exited(_))
            && !may_hide_crash
            && outcome.cpu + outcome.start_cpu <= self.budget
    }
}

/// Whether a test is small enough for the start of its runtime to matter.
pub(crate) fn is_short(case: &TestCase) -> bool {
    case.input.length <= LARGEST_INPUT && case.answer.length <= LARGEST_OUTPUT
}

/// Turns a fault of a warm run into `None`. If it is a true one, the fresh run has it too.
pub(crate) fn unless_broken<T>(tried: Result<T>) -> Result<Option<T>> {
    match tried {
        Ok(value) => Ok(Some(value)),
        Err(Error::Cancelled) => Err(Error::Cancelled),
        Err(error) => {
            tracing::debug!(%error, "warm run failed");
            Ok(None)
        }
    }
}
