//! The supervisor process: single-threaded, small, and the parent of every run.
//!
//! It is small because a child's peak memory starts from that of its parent. It leaves, taking its
//! run with it, as soon as the judge's end of the socket closes, which also covers SIGKILL.

pub(super) mod rlimits;
pub(super) mod scratch;
mod stderr;
pub(super) mod unconfined;
mod watch;

use std::ffi::CString;
use std::fs::{self, File};
use std::io;
use std::os::fd::{AsFd, BorrowedFd, IntoRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use rustix::process::Pid;
use scratch::ScratchUse;
use stderr::StderrPipe;
use watch::Watch;

use super::channel::Channel;
use super::job::{KEPT_JOBS, MAX_PASSED_FILES, Request, Setup};
use super::{Job, Level, RunOutcome, os};

/// The first argument that makes this binary a supervisor.
pub const SUPERVISOR_ARGUMENT: &str = "__supervise";

/// One level's way to start a program.
pub(super) trait Confinement {
    /// Starts the job as the leader of a new process group, with `files` as descriptors 0 and up.
    fn start(&mut self, job: &Job, files: &[BorrowedFd]) -> io::Result<Pid>;
    /// Ends what has left the leader's process group, at a level where something can. It may end
    /// the leader too, but does not reap it.
    fn end_strays(&self, _leader: Pid) -> io::Result<()> {
        Ok(())
    }
    /// What the current run keeps in its scratch folder. `running` is `None` once it has ended.
    fn scratch_use(&self, running: Option<Pid>) -> io::Result<ScratchUse>;
    /// Gives the next run an empty scratch folder.
    fn clear_scratch(&mut self) -> io::Result<()>;
}

/// One look at a running program.
#[derive(Default)]
pub(super) struct Sample {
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
pub(super) trait During<T> {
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

pub fn serve() -> ExitCode {
    let Ok(mut channel) = detach().map(Channel::new) else {
        return ExitCode::FAILURE;
    };
    let Err(error) = serve_until_error(&mut channel);
    // Nobody listens when the error is that the judge has gone.
    let _ = channel.send(&Err::<(), _>(error.to_string()), &[]);
    ExitCode::SUCCESS
}

fn serve_until_error(channel: &mut Channel) -> io::Result<std::convert::Infallible> {
    let (setup, _) = channel.receive::<Setup>()?;
    let (child_ended, notifier) = UnixStream::pair()?;
    child_ended.set_nonblocking(true)?;
    let mut confinement: Box<dyn Confinement> = match setup.level {
        Level::None if !setup.as_other_user => Box::new(unconfined::Unconfined::new(&setup.home)?),
        _ => os::confine(&setup)?,
    };
    signal_hook::low_level::pipe::register(libc::SIGCHLD, notifier)?;
    channel.send(&Ok::<(), String>(()), &[])?;
    let mut kept: [Option<Job>; KEPT_JOBS] = Default::default();
    loop {
        let (request, files) = channel.receive::<Request<Job>>()?;
        let place = &mut kept[request.place];
        let job = request
            .job
            .or(place.take())
            .ok_or(io::ErrorKind::InvalidData)?;
        let job = place.insert(job);
        let watch = Watch {
            judge: channel.socket(),
            child_ended: &child_ended,
        };
        let outcome = run(
            confinement.as_mut(),
            &watch,
            job,
            request.has_stdout,
            &files,
        )?;
        drop(files);
        channel.send(&Ok::<_, String>(outcome), &[])?;
    }
}

fn run(
    confinement: &mut dyn Confinement,
    watch: &Watch,
    job: &Job,
    has_stdout: bool,
    received: &[OwnedFd],
) -> io::Result<RunOutcome> {
    let (stderr, stderr_writer) = StderrPipe::open()?;
    let mut files: Vec<_> = received.iter().map(AsFd::as_fd).collect();
    let stdout = has_stdout.then(|| files[1]);
    if stdout.is_none() {
        files.insert(1, stderr_writer.as_fd());
    }
    files.insert(2, stderr_writer.as_fd());
    watch.run(confinement, job, &files, stdout, stderr)
}

/// Sheds all that was inherited from the judge's caller, so that no run can inherit it in turn.
fn detach() -> io::Result<UnixStream> {
    // Ctrl-C must reach the judge alone, or a run would seem to have crashed.
    rustix::process::setsid()?;
    let inherited: Vec<i32> = fs::read_dir(os::OWN_DESCRIPTORS)?
        .filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok())
        .filter(|descriptor| *descriptor > 2)
        .collect();
    // SAFETY: the process has just started, has one thread and owns no descriptor above 2. The
    // signal set is initialised before it is read.
    unsafe {
        for descriptor in inherited {
            libc::close(descriptor);
        }
        for signal in 1..32 {
            libc::signal(signal, libc::SIG_DFL);
        }
        let mut none = std::mem::zeroed();
        libc::sigemptyset(&mut none);
        libc::sigprocmask(libc::SIG_SETMASK, &none, std::ptr::null_mut());
    }
    // A handler, unlike SIG_IGN, does not survive into the run.
    signal_hook::flag::register(libc::SIGPIPE, Arc::default())?;
    // Keeps our descriptors above the numbers that a run's files are moved to.
    for _ in 0..MAX_PASSED_FILES {
        let _ = File::open("/dev/null")?.into_raw_fd();
    }
    rlimits::raise_own_open_files();
    Ok(io::stdin().as_fd().try_clone_to_owned()?.into())
}

/// A job's links, made ahead so that the new process needs no allocation.
pub(super) struct Links(Vec<[CString; 2]>);

impl Links {
    pub fn of(job: &Job) -> Self {
        let link = |(name, descriptor): &(String, usize)| {
            Some([
                CString::new(format!("/dev/fd/{descriptor}")).ok()?,
                CString::new(&**name).ok()?,
            ])
        };
        Self(job.links.iter().filter_map(link).collect())
    }

    /// In the current folder.
    pub fn make(&self) -> rustix::io::Result<()> {
        self.0
            .iter()
            .try_for_each(|[target, name]| rustix::fs::symlink(target, name))
    }
}

/// The whole environment of a job that works in `folder`.
pub(super) fn environment(job: &Job, folder: &Path) -> impl Iterator<Item = String> {
    let own = ["HOME", "TMPDIR"].map(|name| format!("{name}={}", folder.display()));
    job.env.iter().cloned().chain(own)
}
