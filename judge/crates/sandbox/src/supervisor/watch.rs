//! Watches one run until it ends or passes a limit, and leaves none of its processes behind.

use std::io::{self, Read};
use std::os::fd::BorrowedFd;
use std::os::unix::net::UnixStream;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;
use rustix::process::{
    Pid, Signal, WaitId, WaitIdOptions, kill_process, kill_process_group, waitid,
};

use super::stderr::StderrPipe;
use crate::confinement::{Confinement, During};
use crate::job::{MAX_THREADS, Profile};
use crate::{Ending, Job, Limit, RunOutcome, os};

/// A hog touches some 10 MiB in this time.
const RUN_TICK: Duration = Duration::from_millis(4);
const BUILD_TICK: Duration = Duration::from_millis(40);
const BUSY_FILE_RETRIES: u32 = 200;

pub(super) struct Watch<'a> {
    pub judge: &'a UnixStream,
    /// Readable after a SIGCHLD.
    pub child_ended: &'a UnixStream,
}

/// What the samples of one run add up to.
#[derive(Default)]
struct Observed {
    idle: Duration,
    cpu: Duration,
    memory: u64,
    stack: u64,
}

struct Run<'a> {
    pid: Pid,
    job: &'a Job,
    stdout: Option<BorrowedFd<'a>>,
    started: Instant,
    observed: Observed,
}

impl Watch<'_> {
    pub(super) fn run(
        &self,
        confinement: &mut dyn Confinement,
        job: &Job,
        files: &[BorrowedFd],
        stdout: Option<BorrowedFd>,
        mut stderr: StderrPipe,
    ) -> io::Result<RunOutcome> {
        let (pid, started) = start(confinement, job, files)?;
        let mut run = Run {
            pid,
            job,
            stdout,
            started,
            observed: Observed::default(),
        };
        let stopped = self.wait(&mut run, confinement, &mut stderr);
        let wall = started.elapsed();
        let strays = confinement.end_strays(pid);
        let reaped = kill_and_reap(pid);
        strays.during("ending what the program started")?;
        let scratch = confinement.scratch_use(None)?;
        if scratch.files > 0 {
            confinement.clear_scratch().during("clearing scratch")?;
        }
        let (ending, usage) = reaped?;
        let cpu = (duration(usage.ru_utime) + duration(usage.ru_stime)).max(run.observed.cpu);
        let memory = peak_memory(&usage, job.limits.memory).max(run.observed.memory);
        // A limit can also be passed between two samples.
        let exceeded = stopped?.or(first_of([
            (Limit::Output, run.output_is_over_limit()?),
            (Limit::Memory, memory > job.limits.memory),
            (Limit::Scratch, scratch.is_over_limit()),
            (Limit::Scratch, ending == Ending::Signalled(libc::SIGXFSZ)),
            (Limit::Cpu, cpu > job.limits.cpu),
        ]));
        Ok(RunOutcome {
            ending: exceeded.map_or(ending, Ending::Exceeded),
            cpu,
            wall,
            memory,
            stack: run.observed.stack,
            stderr: stderr.into_text(),
        })
    }

    /// Returns when the program has ended or must be stopped, without reaping it.
    fn wait(
        &self,
        run: &mut Run,
        confinement: &dyn Confinement,
        stderr: &mut StderrPipe,
    ) -> io::Result<Option<Limit>> {
        let tick = match run.job.profile() {
            Profile::Run | Profile::Fork => RUN_TICK,
            Profile::Build => BUILD_TICK,
        };
        let mut last_sample = run.started;
        loop {
            let timeout = Timespec::try_from(tick.saturating_sub(last_sample.elapsed()))
                .map_err(io::Error::other)?;
            let mut sources = [
                PollFd::new(self.judge, PollFlags::IN),
                PollFd::new(self.child_ended, PollFlags::IN),
                PollFd::from_borrowed_fd(stderr.reader(), PollFlags::IN),
            ];
            match poll(&mut sources, Some(&timeout)) {
                Ok(_) | Err(Errno::INTR) => {}
                Err(error) => return Err(error.into()),
            }
            let [judge_left, child_ended, wrote] = sources.map(|fd| !fd.revents().is_empty());
            if judge_left {
                return Err(io::ErrorKind::UnexpectedEof.into());
            }
            if wrote {
                stderr.drain();
            }
            if child_ended {
                let _ = (&mut &*self.child_ended).read(&mut [0; 64]);
                let peek = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
                if waitid(WaitId::Pid(run.pid), peek)?.is_some() {
                    return Ok(None);
                }
            }
            let interval = last_sample.elapsed();
            if interval >= tick {
                last_sample += interval;
                // When we were kept waiting ourselves, nothing is known of most of the interval.
                if let Some(limit) = run.sample(confinement, interval.min(tick * 3))? {
                    return Ok(Some(limit));
                }
            }
        }
    }
}

impl Run<'_> {
    fn sample(
        &mut self,
        confinement: &dyn Confinement,
        interval: Duration,
    ) -> io::Result<Option<Limit>> {
        let limits = &self.job.limits;
        if self.started.elapsed() > limits.busy_timeout() {
            return Err(io::Error::other(
                "the machine is too busy: the program was hardly given any time",
            ));
        }
        let sample = match self.job.profile() {
            Profile::Run | Profile::Fork => os::sample_process(self.pid),
            Profile::Build => os::sample_group(self.pid),
        };
        let seen = &mut self.observed;
        if !sample.busy {
            seen.idle += interval;
        }
        seen.cpu = seen.cpu.max(sample.cpu);
        seen.memory = seen.memory.max(sample.memory);
        seen.stack = seen.stack.max(sample.stack);
        let seen = &self.observed;
        let scratch = confinement.scratch_use(Some(self.pid))?;
        Ok(first_of([
            (Limit::Output, self.output_is_over_limit()?),
            (Limit::Memory, seen.memory > limits.memory),
            (Limit::Scratch, scratch.is_over_limit()),
            (Limit::Threads, sample.threads > MAX_THREADS),
            (Limit::Cpu, seen.cpu > limits.cpu),
            (
                Limit::Idle,
                !sample.busy && seen.cpu + seen.idle > limits.wall,
            ),
        ]))
    }

    fn output_is_over_limit(&self) -> io::Result<bool> {
        Ok(match self.stdout {
            Some(file) => rustix::fs::fstat(file)?.st_size as u64 > self.job.limits.output,
            None => false,
        })
    }
}

/// The kernel's figure starts from our own peak, and up to there says nothing of the program. Page
/// faults then stand in. They count reused memory twice, so only a sample can show a passed limit.
fn peak_memory(usage: &libc::rusage, limit: u64) -> u64 {
    let peak = usage.ru_maxrss as u64 * os::MAXRSS_UNIT;
    if !os::may_be_inherited(peak) {
        return peak;
    }
    let touched = usage.ru_minflt as u64 * rustix::param::page_size() as u64;
    touched.min(peak).min(limit)
}

fn first_of<const N: usize>(checks: [(Limit, bool); N]) -> Option<Limit> {
    checks
        .into_iter()
        .find_map(|(limit, exceeded)| exceeded.then_some(limit))
}

/// A program that was just written stays busy while a process that the judge forked at that moment
/// still holds a copy of the descriptor.
fn start(
    confinement: &mut dyn Confinement,
    job: &Job,
    files: &[BorrowedFd],
) -> io::Result<(Pid, Instant)> {
    let mut retries = 0;
    loop {
        let started = Instant::now();
        match confinement.start(job, files) {
            Err(error)
                if error.kind() == io::ErrorKind::ExecutableFileBusy
                    && retries < BUSY_FILE_RETRIES =>
            {
                retries += 1;
                std::thread::sleep(RUN_TICK);
            }
            result => return Ok((result?, started)),
        }
    }
}

/// The leader is not yet reaped, so its id cannot have passed to another process.
fn kill_and_reap(leader: Pid) -> io::Result<(Ending, libc::rusage)> {
    // Both fail only where there is nothing left to kill.
    let _ = kill_process_group(leader, Signal::KILL);
    let _ = kill_process(leader, Signal::KILL);
    let id = leader.as_raw_nonzero().get();
    let (status, usage) = wait4(id)?;
    while wait4(-id).is_ok() {}
    let ending = if libc::WIFSIGNALED(status) {
        Ending::Signalled(libc::WTERMSIG(status))
    } else {
        Ending::Exited(libc::WEXITSTATUS(status))
    };
    Ok((ending, usage))
}

fn wait4(id: i32) -> io::Result<(i32, libc::rusage)> {
    let mut status = 0;
    // SAFETY: `rusage` is plain integers.
    let mut usage = unsafe { std::mem::zeroed() };
    // SAFETY: both pointers are to live locals.
    while unsafe { libc::wait4(id, &mut status, 0, &mut usage) } < 0 {
        let error = io::Error::last_os_error();
        if error.kind() != io::ErrorKind::Interrupted {
            return Err(error);
        }
    }
    Ok((status, usage))
}

fn duration(time: libc::timeval) -> Duration {
    Duration::from_secs(time.tv_sec as u64) + Duration::from_micros(time.tv_usec as u64)
}
