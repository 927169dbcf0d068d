//! What every level has in common: the trait that it implements, and the parts that it is made of.

pub(crate) mod rlimits;
pub(crate) mod scratch;
pub(crate) mod unconfined;

use std::collections::BTreeSet;
use std::ffi::{CStr, CString};
use std::io;
use std::os::fd::BorrowedFd;
use std::path::Path;
use std::time::Duration;

use rustix::fs::{Mode, OFlags};
use rustix::process::Pid;
use scratch::ScratchUse;

use crate::job::{Attempts, Job};

/// One level's way to start a program.
pub(crate) trait Confinement {
    /// Starts the job as the leader of a new process group, with `files` as descriptors 0 and up.
    fn start(&mut self, job: &Job, files: &[BorrowedFd]) -> io::Result<Pid>;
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
    /// What the current run keeps in its scratch folder. `running` is `None` once it has ended.
    fn scratch_use(&self, running: Option<Pid>) -> io::Result<ScratchUse>;
    /// Gives the next run an empty scratch folder.
    fn clear_scratch(&mut self) -> io::Result<()>;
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
#[derive(Default)]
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

/// A job's links and copies, named ahead so that the new process needs no allocation.
pub(crate) struct Links {
    /// Each target, and its name.
    links: Vec<[CString; 2]>,
    /// Those that the copies lie in, each after its parent.
    folders: BTreeSet<CString>,
    /// Each original, and its name.
    copies: Vec<[CString; 2]>,
}

impl Links {
    pub(crate) fn of(job: &Job) -> Self {
        let link = |(name, descriptor): &(String, usize)| {
            Some([
                CString::new(format!("/dev/fd/{descriptor}")).ok()?,
                CString::new(&**name).ok()?,
            ])
        };
        let c_string = |path: &Path| CString::new(path.as_os_str().as_encoded_bytes()).ok();
        let (mut folders, mut copies) = (BTreeSet::new(), Vec::new());
        for (name, original) in &job.copies {
            let name = Path::new(name);
            if job.links.iter().all(|(link, _)| !name.starts_with(link)) {
                let parents = name.ancestors().skip(1).filter(|folder| *folder != "");
                folders.extend(parents.filter_map(c_string));
                copies.extend(c_string(original).zip(c_string(name)).map(<[_; 2]>::from));
            }
        }
        Self {
            links: job.links.iter().filter_map(link).collect(),
            folders,
            copies,
        }
    }

    /// Makes them in the current folder.
    pub(crate) fn make(&self) -> rustix::io::Result<()> {
        for [target, name] in &self.links {
            rustix::fs::symlink(target, name)?;
        }
        for folder in &self.folders {
            rustix::fs::mkdir(folder, Mode::RWXU)?;
        }
        self.copies
            .iter()
            .try_for_each(|[original, name]| copy(original, name))
    }
}

/// Copies a file with system calls alone, and with little stack.
fn copy(original: &CStr, name: &CStr) -> rustix::io::Result<()> {
    let from = rustix::fs::open(original, OFlags::RDONLY, Mode::empty())?;
    let to = rustix::fs::open(
        name,
        OFlags::WRONLY | OFlags::CREATE,
        Mode::RUSR | Mode::WUSR,
    )?;
    let mut buffer = [0; 8192];
    loop {
        let length = rustix::io::read(&from, &mut buffer)?;
        if length == 0 {
            return Ok(());
        }
        let mut written = 0;
        while written < length {
            written += rustix::io::write(&to, &buffer[written..length])?;
        }
    }
}

/// The whole environment of a job that works in `folder`.
pub(crate) fn environment(job: &Job, folder: &Path) -> impl Iterator<Item = String> {
    let own = ["HOME", "TMPDIR"].map(|name| format!("{name}={}", folder.display()));
    job.env.iter().cloned().chain(own)
}
