//! What every level has in common: the trait that it implements, and the parts that it is made of.

pub(crate) mod child_signal;
mod first_files;
pub(crate) mod rlimits;
pub(crate) mod scratch;
pub(crate) mod unconfined;

use std::fs::File;
use std::io;
use std::os::fd::BorrowedFd;
use std::path::Path;
use std::time::Duration;

pub(crate) use first_files::FirstFiles;
use rustix::process::Pid;
use scratch::ScratchUse;

use crate::job::{Attempts, Ending, Job};

/// One level's way to start a program.
pub(crate) trait Confinement {
    /// Has the job's server ready, if it needs one. Returns `None` if that does not start.
    fn warm_up(&mut self, _job: &Job) -> io::Result<Option<HeadStart>> {
        Ok(Some(HeadStart::default()))
    }
    /// Starts the job as the leader of a new process group, with `files` as descriptors 0 and up.
    fn start(&mut self, job: &Job, files: &[BorrowedFd], first: &FirstFiles) -> io::Result<Pid>;
    /// Readable once a resident server has finished the run.
    fn resident_replies(&self) -> Option<BorrowedFd<'_>> {
        None
    }
    /// Ends the run, if it is a resident server's. That is kept only if it `has_finished` the run.
    fn end_resident_run(
        &mut self,
        _files: &[BorrowedFd],
        _has_finished: bool,
    ) -> Option<io::Result<Reaped>> {
        None
    }
    /// Ends what has left the leader's process group, at a level where something can. It may end
    /// the leader too, but does not reap it.
    fn end_strays(&self, _leader: Pid) -> io::Result<()> {
        Ok(())
    }
    /// Readable while a system call of the run waits for [`Self::answer_call`].
    fn waiting_calls(&self) -> Option<BorrowedFd<'_>> {
        None
    }
    /// Answers one waiting system call.
    fn answer_call(&self, _leader: Pid, _job: &Job, _log: &mut Brokered) -> io::Result<()> {
        Ok(())
    }
    /// What the current run keeps in its scratch folder. `running` are its processes.
    fn scratch_use(&self, running: &[Pid]) -> io::Result<ScratchUse>;
    /// Opens the scratch folder of the run that has just ended.
    fn open_scratch(&self) -> io::Result<File>;
    /// Gives the next run an empty scratch folder.
    fn clear_scratch(&mut self) -> io::Result<()>;
    /// Empties the scratch folder, and leaves it in place for a server that stands in it.
    #[cfg(target_os = "linux")]
    fn empty_scratch(&mut self) -> io::Result<()> {
        self.clear_scratch()
    }
}

/// What a server has used before a warm run.
#[derive(Clone, Copy, Default)]
pub(crate) struct HeadStart {
    /// The time that it took to get ready.
    pub cpu: Duration,
    /// Its peak memory by then.
    pub memory: u64,
    /// What the clock of the run's process shows when the run begins.
    pub clock: Duration,
}

/// What the system calls that the supervisor answered for one run add up to.
#[derive(Default)]
pub(crate) struct Brokered {
    pub attempts: Attempts,
    /// The last signal that the run sent, of those that could also come from outside.
    pub signal: Option<i32>,
    /// The supervisor's time, which is charged to the run.
    pub cpu: Duration,
}

/// One measurement of a running program.
#[derive(Clone, Copy, Default)]
pub(crate) struct Sample {
    pub cpu: Duration,
    pub memory: u64,
    pub stack: u64,
    pub threads: u64,
    /// Running, or waiting for a core or a disk: not asleep by its own choice.
    pub busy: bool,
}

impl std::iter::Sum for Sample {
    fn sum<I: Iterator<Item = Self>>(processes: I) -> Self {
        processes.fold(Self::default(), |sum, one| Self {
            cpu: sum.cpu + one.cpu,
            memory: sum.memory + one.memory,
            stack: sum.stack.max(one.stack),
            // The bound is on each process, as a compiler's threads grow with the number of cores.
            threads: sum.threads.max(one.threads),
            busy: sum.busy || one.busy,
        })
    }
}

/// How a process ended, and what it and the children that it waited for have used.
pub(crate) struct Reaped {
    pub ending: Ending,
    pub usage: libc::rusage,
}

/// Waits for the end of a child, or of one in the group `-id`.
pub(crate) fn reap(id: i32, options: i32) -> io::Result<Reaped> {
    let mut status = 0;
    // SAFETY: `rusage` is plain integers.
    let mut usage = unsafe { std::mem::zeroed() };
    // SAFETY: both pointers are to live locals.
    while unsafe { libc::wait4(id, &mut status, options, &mut usage) } < 0 {
        let error = io::Error::last_os_error();
        if error.kind() != io::ErrorKind::Interrupted {
            return Err(error);
        }
    }
    let ending = if libc::WIFSIGNALED(status) {
        Ending::Signalled(libc::WTERMSIG(status))
    } else {
        Ending::Exited(libc::WEXITSTATUS(status))
    };
    Ok(Reaped { ending, usage })
}

/// Says which step an error belongs to.
pub(crate) trait During<T> {
    fn during(self, step: impl std::fmt::Display) -> io::Result<T>;
}

impl<T, E: Into<io::Error>> During<T> for Result<T, E> {
    fn during(self, step: impl std::fmt::Display) -> io::Result<T> {
        self.map_err(|error| {
            let error = error.into();
            io::Error::new(error.kind(), format!("{step}: {error}"))
        })
    }
}

/// The whole environment of a job that works in `folder`.
pub(crate) fn environment(job: &Job, folder: &Path) -> impl Iterator<Item = String> {
    let own = ["HOME", "TMPDIR"].map(|name| format!("{name}={}", folder.display()));
    job.env.iter().cloned().chain(own)
}
