//! Ways to start a program sooner. Where a run goes past the narrow limits of one, the program is run
//! again in the ordinary way.
//!
//! A language's `quick_run` is a real run, so a failure counts too: a second try would favour programs
//! that fail now and then. A forked interpreter is not, so only `stress` uses it, and only to pass inputs.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use judge_base::{Error, Result};
use judge_problem::{Problem, RunLimits};
use judge_sandbox::{Company, FORK_SERVER, Job};

use super::execute::{Cancelled, Execution};
use super::{Engine, Executable};
use crate::cache::Data;

/// In a longer run the start hardly matters.
const LONGEST: Duration = Duration::from_millis(250);
/// A miss wastes about as much time as this many hits save.
const HITS_FOR_A_MISS: u64 = 8;
const FREE_MISSES: u64 = 2;

pub struct Shortcut {
    job: Job,
    hits: AtomicU64,
    misses: AtomicU64,
}

impl Shortcut {
    fn new(mut job: Job, limits: RunLimits) -> Self {
        job.limits.cpu = LONGEST.min(limits.time / 4);
        job.limits.wall = job.limits.cpu * 4;
        job.limits.memory = limits.memory / 2;
        Self {
            job,
            hits: AtomicU64::new(0),
            misses: AtomicU64::new(0),
        }
    }

    fn pays_off(&self) -> bool {
        self.misses.load(Relaxed) < FREE_MISSES + self.hits.load(Relaxed) / HITS_FOR_A_MISS
    }
}

impl Engine {
    pub(super) fn quick(&self, program: &Executable, limits: RunLimits) -> Option<Shortcut> {
        let command = &program.language.quick_run;
        (!command.is_empty() && self.has_working_quick_run(&program.language))
            .then(|| Shortcut::new(program.job_of(command, limits), limits))
    }

    /// Its times leave out the interpreter's start, so they are not fit for a report.
    pub(super) fn forked(
        &self,
        problem: &Problem,
        program: &Executable,
        limits: RunLimits,
    ) -> Option<Shortcut> {
        let has_files = problem.files.input.is_some() || problem.files.output.is_some();
        if !program.language.forks || has_files || !self.sandbox.can_fork() {
            return None;
        }
        let mut job = program.job(&[], limits);
        let script = job.argv.pop()?;
        job.argv.extend(["-c".into(), FORK_SERVER.into(), script]);
        job.is_forked = true;
        Some(Shortcut::new(job, limits))
    }

    /// What `accept` makes of the run, or `None` where the ordinary run is needed.
    pub(super) fn try_shortcut<T>(
        &self,
        shortcut: Option<&Shortcut>,
        problem: &Problem,
        input: &Data,
        cancelled: Cancelled,
        accept: impl FnOnce(Execution) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        let Some(shortcut) = shortcut.filter(|it| it.pays_off()) else {
            return Ok(None);
        };
        let tried = self
            .execute_solution(problem, &shortcut.job, input, Company::Shared, cancelled)
            .and_then(accept);
        match tried {
            Err(Error::Cancelled) => return tried,
            Ok(Some(_)) => shortcut.hits.fetch_add(1, Relaxed),
            _ => shortcut.misses.fetch_add(1, Relaxed),
        };
        Ok(tried.unwrap_or(None))
    }
}
