//! Watches one run until it ends or passes a limit, and leaves none of its processes behind.

use std::fs::File;
use std::io;
use std::os::fd::{AsFd, BorrowedFd};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::FileType;
use rustix::io::Errno;
use rustix::process::{Pid, WaitId, WaitIdOptions, waitid};

use super::feed::InputPipe;
use super::stderr::StderrPipe;
use crate::channel::{Channel, HEARTBEAT};
use crate::confinement::scratch::{self, ScratchUse};
use crate::confinement::{
    Brokered, Confinement, During, FirstFiles, HeadStart, Reaped, child_signal, reap,
};
use crate::job::{MAX_THREADS, Profile};
use crate::{Ending, Job, Limit, RunOutcome, os, working_files};

/// A hog touches some 10 MiB in this time.
const RUN_TICK: Duration = Duration::from_millis(4);
/// The tick grows by [`RUN_TICK`] for this many processes, as each must be measured.
const PROCESSES_PER_TICK: usize = 16;
const BUILD_TICK: Duration = Duration::from_millis(40);
/// After this long without a heartbeat, the judge counts as stopped.
const JUDGE_SILENCE: Duration = HEARTBEAT.saturating_mul(5);
/// A longer gap between two samples means that we were stopped, or the machine suspended.
const LONGEST_GAP: Duration = Duration::from_secs(1);
const BUSY_FILE_RETRIES: u32 = 200;

pub(super) struct Watch<'a> {
    pub judge: &'a Channel,
    pub first_files: FirstFiles,
    /// Where the files that the run leaves go, if they are wanted.
    pub left_files: Option<File>,
    pub head_start: HeadStart,
}

/// What the samples of one run add up to.
#[derive(Default)]
struct Observed {
    /// Real time, less that in which we or the judge were stopped.
    elapsed: Duration,
    idle: Duration,
    cpu: Duration,
    memory: u64,
    stack: u64,
}

/// Our side of a run's standard streams.
pub(super) struct StreamEnds<'a> {
    /// As the judge gave it.
    pub stdin: BorrowedFd<'a>,
    pub stdout: Option<BorrowedFd<'a>>,
    pub stderr: StderrPipe,
    /// Set if `stdin` reaches the run through a pipe of ours.
    pub input: Option<InputPipe>,
}

struct Run<'a> {
    pid: Pid,
    /// Set for a job with a cap on processes.
    tree: Option<os::ProcessTree>,
    job: &'a Job,
    streams: StreamEnds<'a>,
    last_heartbeat: Instant,
    /// The CPU time that its process had used before it.
    earlier_cpu: Duration,
    observed: Observed,
    brokered: Brokered,
}

impl Watch<'_> {
    pub(super) fn run(
        mut self,
        confinement: &mut dyn Confinement,
        job: &Job,
        files: &[BorrowedFd],
        streams: StreamEnds,
    ) -> io::Result<RunOutcome> {
        let (pid, started) = start(confinement, job, files, &self.first_files)?;
        let follow = |most| os::ProcessTree::follow(pid, most);
        let mut run = Run {
            pid,
            tree: job.limits.processes.map(follow).transpose()?,
            job,
            streams,
            last_heartbeat: started,
            earlier_cpu: self.head_start.clock,
            observed: Observed {
                memory: self.head_start.memory,
                ..Observed::default()
            },
            brokered: Brokered::default(),
        };
        let stopped = self.wait(&mut run, confinement);
        let wall = started.elapsed();
        let reaped = confinement
            .end_resident_run(files, matches!(stopped, Ok(None)))
            .unwrap_or_else(|| run.end(confinement));
        let scratch = confinement.scratch_use(&[])?;
        let all_collected = match &mut self.left_files {
            Some(records) => working_files::collect(confinement.open_scratch()?.as_fd(), records)
                .during("collecting the program's files")?,
            None => true,
        };
        if scratch.files > 0 {
            confinement.clear_scratch().during("clearing scratch")?;
        }
        let Reaped { ending, usage } = reaped?;
        let cpu = (duration(usage.ru_utime) + duration(usage.ru_stime)).max(run.observed.cpu)
            + run.brokered.cpu;
        let memory = peak_memory(&usage, job.limits.memory).max(run.observed.memory);
        // A limit can also be passed between two samples.
        let exceeded = stopped?.or(first_of([
            (Limit::Output, run.output_is_over_limit()?),
            (Limit::Memory, memory > job.limits.memory),
            (
                Limit::Scratch,
                scratch.is_over(ScratchUse::RUN_LIMIT) || !all_collected,
            ),
            (Limit::Scratch, run.build_folder_is_over_limit(&[])),
            (Limit::Scratch, ending == Ending::Signalled(libc::SIGXFSZ)),
            (Limit::Cpu, cpu > job.limits.cpu),
        ]));
        Ok(RunOutcome {
            ending: exceeded.map_or(ending, Ending::Exceeded),
            cpu,
            start_cpu: self.head_start.cpu,
            wall,
            memory,
            stack: run.observed.stack,
            stderr: run.streams.stderr.into_text(),
            signalled_itself: run.brokered.signal.map(Ending::Signalled) == Some(ending),
            attempts: run.brokered.attempts,
        })
    }

    /// Returns when the program has ended or must be stopped, without reaping it.
    fn wait(&self, run: &mut Run, confinement: &dyn Confinement) -> io::Result<Option<Limit>> {
        let mut last_sample = run.last_heartbeat;
        let calls = confinement.waiting_calls();
        loop {
            let tick = run.tick();
            let timeout = Timespec::try_from(tick.saturating_sub(last_sample.elapsed()))
                .map_err(io::Error::other)?;
            let stderr = run.streams.stderr.reader();
            // A source that this run lacks is stood in for by one that is never ready.
            let optional = |source: Option<_>, flags| match source {
                Some(source) => PollFd::from_borrowed_fd(source, flags),
                None => PollFd::from_borrowed_fd(stderr, PollFlags::empty()),
            };
            let input = run.streams.input.as_ref().and_then(InputPipe::writer);
            let mut sources = [
                PollFd::new(self.judge.socket(), PollFlags::IN),
                optional(child_signal::notices(), PollFlags::IN),
                PollFd::from_borrowed_fd(stderr, PollFlags::IN),
                optional(calls, PollFlags::IN),
                optional(input, PollFlags::OUT),
                optional(confinement.resident_replies(), PollFlags::IN),
            ];
            match poll(&mut sources, Some(&timeout)) {
                Ok(_) | Err(Errno::INTR) => {}
                Err(error) => return Err(error.into()),
            }
            let [heard, child_ended, wrote, called, has_read, has_replied] =
                sources.map(|source| !source.revents().is_empty());
            if heard {
                self.judge.receive_heartbeats()?;
                run.last_heartbeat = Instant::now();
            }
            if called {
                confinement
                    .answer_call(run.pid, run.job, &mut run.brokered)
                    .during("answering a system call")?;
            }
            if wrote {
                run.streams.stderr.drain();
            }
            if has_read && let Some(input) = &mut run.streams.input {
                input.fill().during("passing the input on")?;
            }
            if has_replied {
                return Ok(None);
            }
            if child_ended {
                child_signal::clear();
                if run.has_ended()? {
                    let is_over_cap = run.tree.as_ref().is_some_and(|tree| tree.is_over_cap());
                    return Ok(is_over_cap.then_some(Limit::Processes));
                }
            }
            let interval = last_sample.elapsed();
            if interval >= tick {
                last_sample += interval;
                let counted = if run.may_wait_for_stopped_judge()? {
                    Duration::ZERO
                } else {
                    interval
                };
                run.observed.elapsed += counted.min(LONGEST_GAP);
                // When we were kept waiting ourselves, nothing is known of most of the interval.
                if let Some(limit) = run.sample(confinement, counted.min(tick * 3))? {
                    // Processes that only sleep on after the program's end do not fail it.
                    let has_ended = run
                        .tree
                        .as_ref()
                        .is_some_and(|tree| tree.has_leader_ended());
                    return Ok((limit != Limit::Idle || !has_ended).then_some(limit));
                }
            }
        }
    }
}

impl Run<'_> {
    fn tick(&self) -> Duration {
        match &self.tree {
            _ if self.job.profile().is_build() => BUILD_TICK,
            Some(tree) => RUN_TICK * (1 + tree.living().len() / PROCESSES_PER_TICK) as u32,
            None => RUN_TICK,
        }
    }

    /// Call it after a SIGCHLD. A run lasts until all its processes have ended, so that it does not
    /// depend on a race whether a child's last output counts.
    fn has_ended(&mut self) -> io::Result<bool> {
        let Some(tree) = &mut self.tree else {
            let peek = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
            return Ok(waitid(WaitId::Pid(self.pid), peek)?.is_some());
        };
        tree.advance().during("following the program's processes")?;
        let is_done = self.job.profile().is_build() || tree.living().is_empty();
        Ok(tree.is_over_cap() || (tree.has_leader_ended() && is_done))
    }

    /// Kills and reaps all that is left of it.
    fn end(&mut self, confinement: &dyn Confinement) -> io::Result<Reaped> {
        const STEP: &str = "ending what the program started";
        let Some(tree) = &mut self.tree else {
            let strays = confinement.end_strays(self.pid);
            let reaped = kill_and_reap(self.pid);
            return strays.during(STEP).and(reaped);
        };
        let (reaped, cpu) = tree.end().during(STEP)?;
        self.observed.cpu = self.observed.cpu.max(cpu);
        self.brokered.signal = tree.signal_to_leader();
        Ok(reaped)
    }

    fn sample(
        &mut self,
        confinement: &dyn Confinement,
        interval: Duration,
    ) -> io::Result<Option<Limit>> {
        let limits = &self.job.limits;
        if self.observed.elapsed > limits.busy_timeout() {
            return Err(io::Error::other(
                "the machine is too busy: the program was hardly given any time",
            ));
        }
        let (sample, processes) = match &mut self.tree {
            Some(tree) => (tree.sample(limits.memory), tree.living()),
            None if self.job.profile().is_build() => (os::sample_group(self.pid), Vec::new()),
            None => (os::sample_process(self.pid), vec![self.pid]),
        };
        let seen = &mut self.observed;
        if !sample.busy {
            seen.idle += interval;
        }
        seen.cpu = seen.cpu.max(sample.cpu.saturating_sub(self.earlier_cpu));
        seen.memory = seen.memory.max(sample.memory);
        seen.stack = seen.stack.max(sample.stack);
        let seen = &self.observed;
        let cpu = seen.cpu + self.brokered.cpu;
        let scratch = confinement.scratch_use(&processes)?;
        Ok(first_of([
            (Limit::Output, self.output_is_over_limit()?),
            (Limit::Memory, seen.memory > limits.memory),
            (Limit::Scratch, scratch.is_over(ScratchUse::RUN_LIMIT)),
            (Limit::Scratch, self.build_folder_is_over_limit(&processes)),
            (Limit::Threads, sample.threads > MAX_THREADS),
            (Limit::Cpu, cpu > limits.cpu),
            (Limit::Idle, !sample.busy && cpu + seen.idle > limits.wall),
        ]))
    }

    /// A compiler writes a few files of bounded size, but a submission's own commands could write any number.
    fn build_folder_is_over_limit(&self, running: &[Pid]) -> bool {
        let (Some(folder), Profile::TracedBuild) = (&self.job.build_folder, self.job.profile())
        else {
            return false;
        };
        let mut used = scratch::measure(folder, ScratchUse::BUILD_LIMIT);
        os::add_removed_files(running, folder, &mut used);
        used.is_over(ScratchUse::BUILD_LIMIT)
    }

    /// A stopped judge (Ctrl-Z) neither fills nor drains a pipe. A run on files needs nothing of it.
    fn may_wait_for_stopped_judge(&self) -> io::Result<bool> {
        if self.last_heartbeat.elapsed() < JUDGE_SILENCE {
            return Ok(false);
        }
        for file in [Some(self.streams.stdin), self.streams.stdout]
            .into_iter()
            .flatten()
        {
            let kind = FileType::from_raw_mode(rustix::fs::fstat(file)?.st_mode);
            if matches!(kind, FileType::Fifo | FileType::Socket) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn output_is_over_limit(&self) -> io::Result<bool> {
        Ok(match self.streams.stdout {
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
    first: &FirstFiles,
) -> io::Result<(Pid, Instant)> {
    let mut retries = 0;
    loop {
        let started = Instant::now();
        match confinement.start(job, files, first) {
            Err(error)
                if error.kind() == io::ErrorKind::ExecutableFileBusy
                    && retries < BUSY_FILE_RETRIES =>
            {
                retries += 1;
                if confinement.scratch_use(&[])?.files > 0 {
                    confinement.clear_scratch()?;
                }
                std::thread::sleep(RUN_TICK);
            }
            result => return Ok((result?, started)),
        }
    }
}

/// The leader is not yet reaped, so its id cannot have passed to another process.
fn kill_and_reap(leader: Pid) -> io::Result<Reaped> {
    let id = leader.as_raw_nonzero().get();
    os::kill(-id);
    os::kill(id);
    let reaped = reap(id, 0)?;
    while reap(-id, 0).is_ok() {}
    Ok(reaped)
}

fn duration(time: libc::timeval) -> Duration {
    Duration::from_secs(time.tv_sec as u64) + Duration::from_micros(time.tv_usec as u64)
}
