//! Runs one job in the sandbox: feeds it its input and keeps its output.

mod call;
mod capture;
mod ending;
mod solution;

use std::fs::{File, Permissions};
use std::io;
use std::os::fd::AsFd;
use std::os::unix::fs::PermissionsExt;

pub(crate) use call::RAISES;
pub(crate) use capture::{CallRun, Captured, READ_OUTPUT, input_file, share_pipe};
pub use capture::{Execution, read_all};
pub(crate) use ending::{ending_in_words, signal_name, was_killed};
use judge_base::units::MIB;
use judge_base::{Cancel, Error, IoContext, Result};
use judge_sandbox::{
    Job, Level, RunOutcome, Sandbox, SandboxError, Scheduling, Side, Streams, WorkingFiles,
};

use crate::cache::{Cache, Data, cache_error};
use crate::settings::Settings;

/// How many bytes of an output a result keeps.
pub(crate) const KEPT_OUTPUT: u64 = 1024;
/// Output that may grow beyond this is kept on disk.
const LARGEST_OUTPUT_IN_MEMORY: u64 = 64 * MIB;
/// With less than this left, a failure may be the disk's doing.
const NEARLY_FULL: u64 = MIB;

/// Asked now and then during a run whether its result is no longer wanted. The engine's [`Cancel`]
/// token stops a run too.
pub type StopWhen<'a> = &'a (dyn Fn() -> bool + Sync);

/// For a run whose result is always wanted.
pub const NEVER: StopWhen = &|| false;

/// Given one side of a pair and a function that runs it, calls that with the side's streams.
type WithStreams<'a> = dyn Fn(Side, &mut dyn FnMut(Streams)) + Sync + 'a;

/// Owns the sandbox and the cache, and runs jobs. It knows nothing of languages or verdicts.
pub struct Runner {
    // Supervisors end before the cache removes their folders.
    sandbox: Sandbox,
    cache: Cache,
    cancel: Cancel,
    jobs: usize,
    passed_over: Vec<(Level, String)>,
}

impl Runner {
    /// A level that was asked for by name is never replaced by a weaker one.
    pub(crate) fn open(settings: &Settings, cache: Cache, jobs: usize) -> Result<Self> {
        let levels = settings
            .level
            .as_ref()
            .map_or(&Level::ALL[..], std::slice::from_ref);
        let mut passed_over = Vec::new();
        for &level in levels {
            match Sandbox::open(level, settings.drop_root, cache.session(), jobs) {
                Ok(sandbox) => {
                    if sandbox.runs_as_other_user() {
                        cache.let_others_reach_builds()?;
                    }
                    tracing::debug!(%level, jobs, "sandbox opened");
                    let cancel = settings.cancel.clone();
                    return Ok(Self {
                        sandbox,
                        cache,
                        cancel,
                        jobs,
                        passed_over,
                    });
                }
                Err(reason) => {
                    tracing::debug!(%level, %reason, "sandbox level does not work");
                    passed_over.push((level, reason.to_string()));
                }
            }
        }
        let failures = passed_over.iter().map(|(level, reason)| {
            format!(
                "the `{level}` sandbox does not work here: {reason}\n{}",
                level.remedy()
            )
        });
        Err(Error::machine(failures.collect::<Vec<_>>().join("\n")))
    }

    pub(crate) fn cache(&self) -> &Cache {
        &self.cache
    }

    pub(crate) fn cancel(&self) -> &Cancel {
        &self.cancel
    }

    pub(crate) fn jobs(&self) -> usize {
        self.jobs
    }

    pub(crate) fn level(&self) -> Level {
        self.sandbox.level()
    }

    pub(crate) fn can_keep_servers(&self) -> bool {
        self.sandbox.can_keep_servers()
    }

    pub(crate) fn require_process_cap(&self) -> Result<(), SandboxError> {
        self.sandbox.require_process_cap()
    }

    /// The stronger levels that were tried first, each with the reason why it does not work.
    pub fn passed_over_levels(&self) -> &[(Level, String)] {
        &self.passed_over
    }

    /// Whether only file permissions keep programs from the judge's files.
    pub fn runs_as_other_user(&self) -> bool {
        self.sandbox.runs_as_other_user()
    }

    /// Runs a job on `input`, beside other runs and to its end.
    pub fn execute(&self, job: &Job, input: &Data) -> Result<Execution> {
        self.repeat_if_killed(Scheduling::Concurrent, |scheduling| {
            self.execute_with(job, &input_file(input)?, &[], scheduling, NEVER)
        })
    }

    /// Runs a job without input, and keeps the files that it leaves in its working folder.
    pub(crate) fn execute_keeping_files(&self, job: &Job) -> Result<Execution> {
        const KEEP: &str = "keep the files that a program wrote";
        self.repeat_if_killed(Scheduling::Concurrent, |scheduling| {
            let folder = WorkingFiles::new([]).and_then(WorkingFiles::collecting);
            let (folder, stdin) = (folder.context(KEEP)?, input_file(&Data::empty())?);
            let mut run = self.execute_in(job, &stdin, &[], Some(&folder), scheduling, NEVER)?;
            run.files = folder.left().context(KEEP)?;
            Ok(run)
        })
    }

    /// Makes a run, and repeats it alone if it is killed from outside, as memory may have been short.
    fn repeat_if_killed(
        &self,
        scheduling: Scheduling,
        run: impl Fn(Scheduling) -> Result<Execution>,
    ) -> Result<Execution> {
        let first = run(scheduling)?;
        if was_killed(&first.outcome) {
            run(Scheduling::Exclusive)
        } else {
            Ok(first)
        }
    }

    /// Runs a job that can also open `files`, as `/dev/fd/3` and up.
    pub(crate) fn execute_with(
        &self,
        job: &Job,
        stdin: &File,
        files: &[File],
        scheduling: Scheduling,
        stop_when: StopWhen,
    ) -> Result<Execution> {
        self.execute_in(job, stdin, files, None, scheduling, stop_when)
    }

    /// Like [`Self::execute_with`], with `folder` in the working folder.
    fn execute_in(
        &self,
        job: &Job,
        stdin: &File,
        files: &[File],
        folder: Option<&WorkingFiles>,
        scheduling: Scheduling,
        stop_when: StopWhen,
    ) -> Result<Execution> {
        let stdout = self.capture(job.limits.output)?;
        let streams = Streams {
            stdin: stdin.as_fd(),
            stdout: Some(stdout.0.as_fd()),
            extra: &files.iter().map(AsFd::as_fd).collect::<Vec<_>>(),
            folder,
        };
        let run = |streams: Streams| self.run(job, streams, scheduling, stop_when);
        let outcome = if job.wants_pipe {
            capture::through_pipe(&stdout.0, job.limits.output, |pipe| {
                run(Streams {
                    stdout: Some(pipe),
                    ..streams
                })
            })?
        } else {
            run(streams)?
        };
        Ok(Execution::new(outcome, stdout))
    }

    /// Runs a job on streams that the caller has opened.
    pub(crate) fn run(
        &self,
        job: &Job,
        streams: Streams,
        scheduling: Scheduling,
        stop_when: StopWhen,
    ) -> Result<RunOutcome> {
        let should_stop = || self.cancel.is_cancelled() || stop_when();
        let outcome = self.sandbox.run(job, streams, scheduling, &should_stop);
        outcome
            .map_err(sandbox_error)
            .inspect(|outcome| log_run(job, scheduling, outcome))
    }

    /// Runs two jobs at once.
    pub(crate) fn run_pair(
        &self,
        jobs: [&Job; 2],
        scheduling: Scheduling,
        stop_when: StopWhen,
        with_streams: &WithStreams,
    ) -> Result<[RunOutcome; 2]> {
        let should_stop = || self.cancel.is_cancelled() || stop_when();
        let outcomes = self
            .sandbox
            .run_pair(jobs, scheduling, &should_stop, with_streams);
        let outcomes = outcomes.map_err(sandbox_error)?;
        for (job, outcome) in jobs.into_iter().zip(&outcomes) {
            log_run(job, scheduling, outcome);
        }
        Ok(outcomes)
    }

    /// An empty, nameless file that can grow to `limit` bytes.
    pub(crate) fn capture(&self, limit: u64) -> Result<Captured> {
        if limit <= LARGEST_OUTPUT_IN_MEMORY {
            return judge_sandbox::memory_file()
                .map(Captured)
                .context("make a file for a program's output");
        }
        let file = tempfile::tempfile_in(self.cache.session()).map_err(cache_error)?;
        // A run may be another user, and opens /dev/stdout anew.
        file.set_permissions(Permissions::from_mode(0o666))
            .map_err(cache_error)?;
        Ok(Captured(file))
    }

    /// Fails if the disk is full. Call it before blaming a program, while its files still take their space.
    pub(crate) fn require_disk_space(&self) -> Result<()> {
        if self.cache.free_space() < NEARLY_FULL {
            return Err(cache_error(io::ErrorKind::StorageFull.into()));
        }
        Ok(())
    }
}

pub(crate) fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, Into::into)
}

fn log_run(job: &Job, scheduling: Scheduling, outcome: &RunOutcome) {
    let RunOutcome {
        ending,
        cpu,
        wall,
        memory,
        ..
    } = outcome;
    let is_alone = scheduling == Scheduling::Exclusive;
    match &job.warm {
        Some(warm) => {
            let (server, arguments) = (&warm.server, &job.argv[warm.server_words..]);
            tracing::debug!(
                ?ending,
                ?cpu,
                ?wall,
                memory,
                ?server,
                ?arguments,
                "warm run"
            );
        }
        None => tracing::debug!(?ending, ?cpu, ?wall, memory, is_alone, command = ?job.argv, "run"),
    }
}

fn sandbox_error(error: SandboxError) -> Error {
    match error {
        SandboxError::Cancelled => Error::Cancelled,
        SandboxError::Failed(reason) => Error::machine(format!("the sandbox failed: {reason}")),
    }
}
