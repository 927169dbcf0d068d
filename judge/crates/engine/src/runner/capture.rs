//! The files through which a run gets its input and leaves its output.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, Write};
use std::os::fd::{AsFd, BorrowedFd};

use judge_base::{IoContext, Result};
use judge_problem::CallEnd;
use judge_sandbox::{Ending, Limit, RunOutcome};

use crate::cache::Data;
use crate::sync::join;

/// The step to name when reading a [`Captured`] fails.
pub(crate) const READ_OUTPUT: &str = "read a program's output";

/// A finished run and what it printed.
pub struct Execution {
    /// How it ended.
    pub outcome: RunOutcome,
    pub(crate) stdout: Captured,
    /// What a case's run left in its working folder.
    pub(crate) files: BTreeMap<String, Vec<u8>>,
    /// What became of the call, where the exercise is a function. `stdout` is then its result.
    pub(crate) call: Option<CallRun>,
}

impl Execution {
    pub(crate) fn new(outcome: RunOutcome, stdout: Captured) -> Self {
        Self {
            outcome,
            stdout,
            files: BTreeMap::new(),
            call: None,
        }
    }

    /// Reads the output from its start.
    pub fn stdout(&self) -> Result<BufReader<&File>> {
        self.stdout.reader()
    }

    /// The first `length` bytes of the output, as text.
    pub fn stdout_start(&self, length: u64) -> Result<String> {
        self.stdout.start(length)
    }
}

/// What is known of a call beside its result.
pub(crate) struct CallRun {
    pub(crate) end: CallEnd,
    /// Whether the result is a literal, and not what was printed.
    pub(crate) is_literal: bool,
    /// The start of what it printed.
    pub(crate) printed: String,
}

/// An output, in a nameless file.
pub(crate) struct Captured(pub(crate) File);

impl Captured {
    /// Reads it from its start.
    pub(crate) fn reader(&self) -> Result<BufReader<&File>> {
        let capacity = self.length()?.clamp(1, 1 << 17) as usize;
        (&self.0).rewind().context(READ_OUTPUT)?;
        Ok(BufReader::with_capacity(capacity, &self.0))
    }

    /// The first `length` bytes, as text.
    pub(crate) fn start(&self, length: u64) -> Result<String> {
        let bytes = read_all(self.reader()?.take(length))?;
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }

    pub(crate) fn length(&self) -> Result<u64> {
        Ok(self.0.metadata().context(READ_OUTPUT)?.len())
    }

    /// Another handle on the file, at its start.
    pub(crate) fn file(&self) -> Result<File> {
        (&self.0).rewind().context(READ_OUTPUT)?;
        self.0.try_clone().context(READ_OUTPUT)
    }
}

/// Reads all of a program's output into memory.
pub fn read_all(mut output: impl Read) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    output.read_to_end(&mut bytes).context(READ_OUTPUT)?;
    Ok(bytes)
}

/// A file of the data that a run can read and cannot change.
pub(crate) fn input_file(data: &Data) -> Result<File> {
    if let Some(file) = data.open()? {
        return Ok(file);
    }
    let frozen = |bytes: &[u8]| {
        let mut file = judge_sandbox::memory_file()?;
        file.write_all(bytes)?;
        file.rewind()?;
        judge_sandbox::freeze(&file).map(|()| file)
    };
    frozen(&data.bytes()?).context("hand a program its input")
}

/// Lets a run, which may be another user, open a pipe anew as `/dev/stdin` or `/dev/stdout`.
pub(crate) fn share_pipe(end: impl AsFd) {
    // macOS refuses, and has no need.
    let _ = rustix::fs::fchmod(end, 0o666.into());
}

/// Gives `run` a pipe, and copies what comes through it to `file`.
pub(super) fn through_pipe(
    mut file: &File,
    limit: u64,
    run: impl FnOnce(BorrowedFd) -> Result<RunOutcome>,
) -> Result<RunOutcome> {
    let (reader, writer) = io::pipe().context("make a pipe")?;
    share_pipe(&writer);
    std::thread::scope(|scope| {
        let copier = scope.spawn(move || io::copy(&mut reader.take(limit + 1), &mut file));
        let outcome = run(writer.as_fd());
        drop(writer);
        let copied = join(copier).context("keep a program's output")?;
        let mut outcome = outcome?;
        if copied > limit {
            outcome.ending = Ending::Exceeded(Limit::Output);
        }
        Ok(outcome)
    })
}
