//! Runs a built program once: feeds it its input and keeps its output.

use std::fs::{File, Permissions};
use std::io::{self, BufReader, Read, Seek, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::fs::PermissionsExt;
use std::time::Duration;

use judge_base::units::{GIB, KIB, MIB};
use judge_base::{Error, Result, interrupt};
use judge_problem::{NamedFiles, Problem, RunLimits};
use judge_sandbox::{Company, Ending, Job, Limit, Limits, Outcome, SandboxError, Streams};

use super::{Engine, Executable};
use crate::cache::Data;

/// Output that may grow beyond this is kept on disk.
const LARGEST_OUTPUT_IN_MEMORY: u64 = 64 * MIB;
/// With less than this left, a failure may be the disk's doing.
const NEARLY_FULL: u64 = MIB;

/// Asked now and then whether the result is no longer wanted.
pub type Cancelled<'a> = &'a (dyn Fn() -> bool + Sync);

pub const NEVER: Cancelled = &|| false;

pub struct Execution {
    pub outcome: Outcome,
    pub(super) stdout: Captured,
}

/// An output, in a nameless file.
pub(super) struct Captured(pub File);

impl Captured {
    /// From its start.
    pub fn reader(&self) -> io::Result<BufReader<&File>> {
        let capacity = self.length()?.clamp(1, 1 << 17) as usize;
        (&self.0).rewind()?;
        Ok(BufReader::with_capacity(capacity, &self.0))
    }

    pub fn length(&self) -> io::Result<u64> {
        Ok(self.0.metadata()?.len())
    }
}

impl Execution {
    pub(super) fn new(outcome: Outcome, stdout: File) -> Self {
        Self {
            outcome,
            stdout: Captured(stdout),
        }
    }
    /// From its start.
    pub fn stdout(&self) -> io::Result<BufReader<&File>> {
        self.stdout.reader()
    }

    pub fn into_stdout(mut self) -> io::Result<File> {
        self.stdout.0.rewind()?;
        Ok(self.stdout.0)
    }

    pub fn stdout_start(&self, length: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.stdout()?.take(length).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}

impl Executable {
    pub fn succeeded(&self, outcome: &Outcome) -> bool {
        outcome.succeeded() || (self.any_exit_code && matches!(outcome.ending, Ending::Exited(_)))
    }

    /// Takes the cache's paths out of a crash report.
    pub fn tidy(&self, stderr: &str) -> String {
        stderr.replace(&format!("{}/", self.folder.display()), "")
    }

    /// The program is stopped at `limits`; a managed runtime gets its own memory on top.
    pub fn job(&self, arguments: &[String], limits: RunLimits) -> Job {
        let mut job = self.job_of(&self.language.run, limits);
        job.argv.extend_from_slice(arguments);
        job
    }

    pub(super) fn job_of(&self, command: &[String], limits: RunLimits) -> Job {
        let language = &self.language;
        let memory = limits.memory + language.runtime_memory.map_or(0, |size| size.0);
        // A runtime must notice the end of its stack before the kernel does. The JVM's most is 1 GiB.
        let runtime_stack = limits
            .memory
            .min(GIB)
            .min(judge_sandbox::largest_stack() / 8 * 7);
        let variables = self
            .runtime
            .toolchain
            .variables()
            .word("dir", self.folder.display())
            .word("entry", &self.entry)
            .word("memory_mib", (limits.memory / MIB).max(1))
            .word("roomy_memory_mib", limits.memory / MIB + 34)
            .word("soft_memory_mib", (limits.memory / MIB * 3 / 4).max(1))
            .word("stack_mib", (runtime_stack / MIB).max(1))
            .word("stack_kib", runtime_stack / KIB);

        let mut env = self.runtime.toolchain.environment();
        env.extend(variables.environment(&language.env));
        Job {
            argv: variables.command(command),
            env,
            view: self.runtime.view.with(&self.folder),
            build_folder: None,
            wants_pipe: self.reopens_stdout,
            is_forked: false,
            links: Vec::new(),
            limits: Limits {
                cpu: limits.time,
                wall: limits.time * 2 + Duration::from_secs(1),
                memory,
                stack: memory,
                output: limits.output,
            },
        }
    }
}

impl Engine {
    /// `files` are readable as `/dev/fd/3` and up.
    pub fn execute(
        &self,
        job: &Job,
        input: &Data,
        files: &[File],
        company: Company,
        cancelled: Cancelled,
    ) -> Result<Execution> {
        self.execute_on(job, &open(input)?, files, company, cancelled)
    }

    /// A submission or a reference, with the files that the problem names. The output file, if there
    /// is one, takes the place of standard output.
    pub fn execute_solution(
        &self,
        problem: &Problem,
        job: &Job,
        input: &Data,
        company: Company,
        cancelled: Cancelled,
    ) -> Result<Execution> {
        let NamedFiles {
            input: input_name,
            output: output_name,
        } = &problem.files;
        if input_name.is_none() && output_name.is_none() {
            return self.execute(job, input, &[], company, cancelled);
        }
        let mut job = job.clone();
        job.links = [(input_name, 3), (output_name, 4)]
            .into_iter()
            .filter_map(|(name, fd)| Some((name.clone()?, fd)))
            .collect();
        let files = [open(input)?, self.capture_file(job.limits.output)?];
        let mut run = self.execute(&job, input, &files, company, cancelled)?;
        if output_name.is_some() {
            let [_, output] = files;
            run.stdout = Captured(output);
            if run.stdout.length()? > job.limits.output {
                run.outcome.ending = Ending::Exceeded(Limit::Output);
            }
        }
        Ok(run)
    }

    pub(super) fn execute_on(
        &self,
        job: &Job,
        stdin: &File,
        files: &[File],
        company: Company,
        cancelled: Cancelled,
    ) -> Result<Execution> {
        let stdout = self.capture_file(job.limits.output)?;
        let streams = Streams {
            stdin: stdin.as_fd(),
            stdout: Some(stdout.as_fd()),
            extra: &files.iter().map(AsFd::as_fd).collect::<Vec<_>>(),
        };
        let run = |streams: Streams| self.run_job(job, streams, company, cancelled);
        let outcome = match job.wants_pipe {
            true => through_pipe(&stdout, job.limits.output, |pipe| {
                run(Streams {
                    stdout: Some(pipe),
                    ..streams
                })
            })?,
            false => run(streams)?,
        };
        Ok(Execution {
            outcome,
            stdout: Captured(stdout),
        })
    }

    pub(super) fn run_job(
        &self,
        job: &Job,
        streams: Streams,
        company: Company,
        cancelled: Cancelled,
    ) -> Result<Outcome> {
        let cancelled = || interrupt::requested() || cancelled();
        self.sandbox
            .run(job, streams, company, &cancelled)
            .map_err(sandbox_error)
    }

    /// An empty, nameless file that can grow to `limit` bytes.
    pub(super) fn capture_file(&self, limit: u64) -> io::Result<File> {
        if limit <= LARGEST_OUTPUT_IN_MEMORY {
            return judge_sandbox::memory_file();
        }
        let file = tempfile::tempfile_in(self.cache.session())?;
        // A run may be another user, and opens /dev/stdout anew.
        file.set_permissions(Permissions::from_mode(0o666))?;
        Ok(file)
    }

    /// Call before blaming a program for a failure, while its files still take their space.
    pub(super) fn require_disk_space(&self) -> Result<()> {
        if self.cache.free_space() < NEARLY_FULL {
            return Err(io::Error::from(io::ErrorKind::StorageFull).into());
        }
        Ok(())
    }
}

pub(super) fn sandbox_error(error: SandboxError) -> Error {
    match error {
        SandboxError::Cancelled => Error::Cancelled,
        SandboxError::Failed(reason) => Error::machine(format!("the sandbox failed: {reason}")),
    }
}

/// Gives `run` a pipe, and copies what comes through it to `file`.
fn through_pipe(
    mut file: &File,
    limit: u64,
    run: impl FnOnce(BorrowedFd) -> Result<Outcome>,
) -> Result<Outcome> {
    let (reader, writer) = io::pipe()?;
    // A run may be another user. macOS refuses, and has no need.
    let _ = rustix::fs::fchmod(&writer, 0o666.into());
    std::thread::scope(|scope| {
        let copier = scope.spawn(move || io::copy(&mut reader.take(limit + 1), &mut file));
        let outcome = run(writer.as_fd());
        drop(writer);
        let copied = copier.join().unwrap_or(Ok(0))?;
        outcome.map(|outcome| match copied > limit {
            true => Outcome {
                ending: Ending::Exceeded(Limit::Output),
                ..outcome
            },
            false => outcome,
        })
    })
}

/// A file of the data that a run can read and cannot change.
pub fn open(data: &Data) -> io::Result<File> {
    if let Some(file) = data.open()? {
        return Ok(file);
    }
    let mut file = judge_sandbox::memory_file()?;
    file.write_all(&data.bytes()?)?;
    file.rewind()?;
    judge_sandbox::freeze(&file)?;
    Ok(file)
}
