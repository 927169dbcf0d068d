//! The resource limits (`ulimit`) that the judge inherited. They are the machine's and not the
//! problem's, so they are lifted, and a failure that one of the rest may have caused is no verdict.

use std::sync::OnceLock;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use crate::error::SandboxError;
use crate::job::{Ending, Job, Limit, MAX_OPEN_FILES, MAX_THREADS, RunOutcome, SCRATCH_BYTES};
use crate::streams::Streams;

/// Removing deeply nested scratch folders takes a descriptor for each level.
const AMPLE_OPEN_FILES: u64 = 65536;
/// A process's share of its user's limit is unknown. From here on, the limit is taken to be no bar.
const AMPLE_PROCESSES: u64 = 4 * MAX_THREADS;

/// What C libraries and runtimes say when a reservation fails, in lower case.
const NO_MEMORY: &[&str] = &[
    "out of memory",
    "outofmemory",
    "memoryerror",
    "bad_alloc",
    "memory exhausted",
    "insufficient memory",
    "cannot allocate",
    "could not allocate",
    "failed to allocate",
    "unable to allocate",
    "allocation failed",
    "could not reserve",
    "failed to reserve",
    "failed to map",
    "initialization of vm",
];
const NO_THREAD: &[&str] = &[
    "temporarily unavailable",
    "new thread",
    "native thread",
    "os thread",
    "eagain",
];
const NO_DESCRIPTOR: &[&str] = &["too many open files", "error 24"];
const NO_ROOM: &[&str] = &["file too large", "file size limit"];

#[derive(Clone, Copy)]
enum Kind {
    AddressSpace,
    Data,
    Cpu,
    FileSize,
    OpenFiles,
    Processes,
}

impl Kind {
    const ALL: [Self; 6] = [
        Self::AddressSpace,
        Self::Data,
        Self::Cpu,
        Self::FileSize,
        Self::OpenFiles,
        Self::Processes,
    ];

    /// The resource, what it limits, its flag for `ulimit`, and the unit in which that counts.
    fn row(self) -> (Resource, &'static str, char, u64) {
        match self {
            Self::AddressSpace => (Resource::As, "address space", 'v', 1024),
            Self::Data => (Resource::Data, "data", 'd', 1024),
            Self::Cpu => (Resource::Cpu, "CPU time", 't', 1),
            Self::FileSize => (Resource::Fsize, "file size", 'f', 1024),
            Self::OpenFiles => (Resource::Nofile, "open files", 'n', 1),
            Self::Processes => (Resource::Nproc, "processes and threads", 'u', 1),
        }
    }

    /// Lifts the limit as far as we may, and returns it if it can still get in a job's way.
    fn lift(self) -> Option<u64> {
        let (resource, ..) = self.row();
        let hard = getrlimit(resource).maximum;
        let set = |current, maximum| setrlimit(resource, Rlimit { current, maximum });
        let ample = match self {
            Self::OpenFiles => MAX_OPEN_FILES,
            Self::Processes => AMPLE_PROCESSES,
            _ => u64::MAX,
        };
        let wanted = |most: Option<u64>| match self {
            Self::OpenFiles => Some(most.unwrap_or(u64::MAX).min(AMPLE_OPEN_FILES)),
            _ => most,
        };
        // Only a privileged user may raise a hard limit, and macOS may refuse even a soft one.
        let is_low = hard.is_some_and(|hard| hard < ample);
        if !is_low || set(wanted(None), wanted(None)).is_err() {
            let _ = set(wanted(hard), hard);
        }
        // macOS writes "unlimited" as the largest signed number.
        getrlimit(resource)
            .maximum
            .filter(|hard| *hard < ample.min(i64::MAX as u64))
    }

    fn describe(self, hard: u64) -> String {
        let (_, name, flag, unit) = self.row();
        format!("{name} (`ulimit -{flag} {}`)", hard / unit)
    }

    /// An exit code alone is no sign: checkers answer with theirs, and compilers reject with theirs.
    fn may_explain(self, hard: u64, job: &Job, run: &Finished) -> bool {
        let limits = &job.limits;
        let ending = run.outcome.ending;
        let crashed = matches!(ending, Ending::Signalled(_));
        let failed = crashed || matches!(ending, Ending::Exited(1..));
        let says =
            |phrases: &[&str]| failed && phrases.iter().any(|phrase| run.text.contains(phrase));
        match self {
            // Reserving is free, so no finite limit is known to be enough.
            Self::AddressSpace | Self::Data => {
                crashed
                    || says(NO_MEMORY)
                    || says(NO_THREAD)
                    || (failed && hard < limits.memory && job.build_folder.is_none())
            }
            // The kernel counts by timer ticks, and may run ahead of the true time.
            Self::Cpu => failed && run.outcome.cpu.as_secs_f64() * 1.5 >= hard as f64,
            // A runtime may swallow the error, and leave its output cut short.
            Self::FileSize => {
                hard <= limits.output.max(SCRATCH_BYTES)
                    && (ending == Ending::Exceeded(Limit::Scratch)
                        || says(NO_ROOM)
                        || (run.output_bytes >= hard && hard <= limits.output))
            }
            Self::OpenFiles => crashed || says(NO_DESCRIPTOR),
            Self::Processes => crashed || says(NO_THREAD),
        }
    }
}

/// Lifts the limits of this process, once, and returns the hard ones that remain.
fn remaining() -> &'static [(Kind, u64)] {
    static REMAINING: OnceLock<Vec<(Kind, u64)>> = OnceLock::new();
    REMAINING.get_or_init(|| {
        // SAFETY: takes no pointers. A write of ours that is too large then fails with an error,
        // instead of ending us without a word. Supervisors restore the default.
        unsafe { libc::signal(libc::SIGXFSZ, libc::SIG_IGN) };
        let lifted = Kind::ALL.map(|kind| Some((kind, kind.lift()?)));
        lifted.into_iter().flatten().collect()
    })
}

/// Lifts the limits of this process, and so of all that it starts.
pub(crate) fn lift() {
    remaining();
}

/// The inherited hard limits that cannot be lifted and may get in a program's way, in words, such as
/// ``address space (`ulimit -v 2000000`)``. A result that was reached under them holds only under them.
pub fn inherited_limits() -> Vec<String> {
    remaining()
        .iter()
        .map(|(kind, hard)| kind.describe(*hard))
        .collect()
}

struct Finished<'a> {
    outcome: &'a RunOutcome,
    /// Standard error and the start of standard output, where the JVM reports, in lower case.
    text: String,
    output_bytes: u64,
}

/// Fails if an inherited limit may be why the run went wrong.
pub(crate) fn require_not_at_fault(
    job: &Job,
    streams: Streams,
    outcome: &RunOutcome,
) -> Result<(), SandboxError> {
    if remaining().is_empty() {
        return Ok(());
    }
    // A pipe has neither a start nor a size.
    let mut start = [0; 1024];
    let length = streams
        .stdout
        .and_then(|file| rustix::io::pread(file, &mut start, 0).ok());
    let start = String::from_utf8_lossy(&start[..length.unwrap_or(0)]);
    let status = streams.stdout.and_then(|file| rustix::fs::fstat(file).ok());
    let run = Finished {
        outcome,
        text: format!("{}\n{start}", outcome.stderr).to_lowercase(),
        output_bytes: status.map_or(0, |status| status.st_size as u64),
    };
    let suspects: Vec<_> = remaining()
        .iter()
        .filter(|(kind, hard)| kind.may_explain(*hard, job, &run))
        .map(|(kind, hard)| kind.describe(*hard))
        .collect();
    if suspects.is_empty() {
        return Ok(());
    }
    Err(SandboxError::Failed(format!(
        "a program failed, perhaps only because `judge` was started with a hard limit on {}; start it \
         from a shell without that limit, or have the administrator raise it",
        suspects.join(" and on ")
    )))
}
