//! Runs untrusted programs confined and under limits, and reports how they ended.
//!
//! Each worker keeps a small supervisor process (this binary, started again) that is confined
//! once and then starts every run. The sandbox knows nothing of verdicts. `docs/sandbox.md` states
//! what each level promises.
#![allow(unsafe_code)]

mod channel;
mod client;
mod job;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "macos")]
mod macos;
mod supervisor;
mod view;

use std::fmt;
use std::panic::resume_unwind;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError, RwLock};

use client::Supervisor;
use job::Profile;
pub use job::{Ending, Job, Limit, Limits, MAX_THREADS, RunOutcome, SCRATCH_BYTES, Streams};
#[cfg(target_os = "linux")]
use linux as os;
#[cfg(target_os = "macos")]
use macos as os;
pub use os::{available_memory, freeze, memory_file};
use serde::{Deserialize, Serialize};
pub use supervisor::{SUPERVISOR_ARGUMENT, serve};
pub use view::ReadablePaths;

/// A Python program. Its first argument is the script that it runs.
pub const FORK_SERVER: &str = include_str!("linux/fork_server.py");
/// Enough for a submission and its reference.
const KEPT_FORK_SERVERS: usize = 2;

/// How strongly programs are confined, strongest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Namespaces,
    Landlock,
    None,
}

impl Level {
    pub const ALL: [Self; 3] = [Self::Namespaces, Self::Landlock, Self::None];

    /// What the user can do where this level does not work.
    pub fn remedy(self) -> &'static str {
        match self {
            Self::Namespaces => {
                "it needs Linux with unprivileged user namespaces, which default Docker and \
                 Ubuntu 24.04 refuse; `--sandbox landlock` makes the same promises there"
            }
            Self::Landlock => {
                "it needs Linux 5.13 or later with `landlock` in the kernel's `lsm=` list, and \
                 Docker 23 or later inside a container"
            }
            Self::None => "check that this user may start processes and write to the cache folder",
        }
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Self::Namespaces => "namespaces",
            Self::Landlock => "landlock",
            Self::None => "none",
        })
    }
}

#[derive(Debug, thiserror::Error)]
pub enum SandboxError {
    #[error("the run was cancelled")]
    Cancelled,
    #[error("{0}")]
    Failed(String),
}

/// Whether a run may share the machine with our other runs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scheduling {
    /// Beside other runs.
    Concurrent,
    /// With nothing else of ours running.
    Exclusive,
}

/// One of two jobs that run at once.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Main,
    Partner,
}

type Around<'a> = dyn Fn(Side, &mut dyn FnMut(Streams)) + Sync + 'a;

#[derive(Default)]
struct Slot {
    main: Option<Supervisor>,
    partners: Option<Supervisor>,
    /// Each serves one command. The one used last comes last.
    forks: Vec<(Vec<String>, Option<Supervisor>)>,
}

impl Slot {
    fn place(&mut self, job: &Job) -> &mut Option<Supervisor> {
        match job.profile() {
            Profile::Run | Profile::Build => &mut self.main,
            Profile::Fork => {
                let known = self.forks.iter().position(|(argv, _)| *argv == job.argv);
                let entry =
                    known.map_or_else(|| (job.argv.clone(), None), |at| self.forks.remove(at));
                if self.forks.len() == KEPT_FORK_SERVERS {
                    self.forks.remove(0);
                }
                let last = self.forks.len();
                self.forks.push(entry);
                &mut self.forks[last].1
            }
        }
    }
}

pub struct Sandbox {
    level: Level,
    as_other_user: bool,
    folder: PathBuf,
    run_slots: Vec<Mutex<Slot>>,
    build_slots: Vec<Mutex<Slot>>,
    /// Held for reading by every run, and for writing by one that must be alone.
    machine: RwLock<()>,
}

impl Sandbox {
    /// Proves that `level` works by taking a process through all of its set-up.
    /// Supervisors keep their scratch space under `folder`.
    /// With `drop_root`, a judge that is root runs programs as another user even at the `none` level.
    pub fn open(
        level: Level,
        drop_root: bool,
        folder: &Path,
        workers: usize,
    ) -> Result<Self, SandboxError> {
        let mut sandbox = Self {
            level,
            as_other_user: drop_root
                && level == Level::None
                && rustix::process::geteuid().is_root(),
            folder: folder.to_owned(),
            run_slots: (0..workers).map(|_| Mutex::default()).collect(),
            build_slots: (0..workers).map(|_| Mutex::default()).collect(),
            machine: RwLock::new(()),
        };
        sandbox.run_slots[0] = Mutex::new(Slot {
            main: Some(sandbox.start(Profile::Run)?),
            ..Slot::default()
        });
        Ok(sandbox)
    }

    pub fn level(&self) -> Level {
        self.level
    }

    /// Whether a job may be forked.
    pub fn can_fork(&self) -> bool {
        self.level != Level::None
    }

    /// Whether only file permissions keep programs from the judge's files.
    pub fn runs_as_other_user(&self) -> bool {
        self.as_other_user
    }

    /// Runs one job to its end. `cancelled` is asked now and then whether the result is still wanted.
    pub fn run(
        &self,
        job: &Job,
        streams: Streams,
        scheduling: Scheduling,
        cancelled: &dyn Fn() -> bool,
    ) -> Result<RunOutcome, SandboxError> {
        let slots = match job.profile() {
            Profile::Build => &self.build_slots,
            Profile::Run | Profile::Fork => &self.run_slots,
        };
        self.with_slot(slots, scheduling, cancelled, |slot| {
            self.run_in(slot.place(job), job, streams, cancelled)
        })
    }

    /// Runs two jobs at once, under two supervisors. For each side, `around` gets a function that runs
    /// it with the given streams.
    pub fn run_pair(
        &self,
        [main, partner]: [&Job; 2],
        scheduling: Scheduling,
        cancelled: &(dyn Fn() -> bool + Sync),
        around: &Around,
    ) -> Result<[RunOutcome; 2], SandboxError> {
        let run = |side, place: &mut Option<Supervisor>, job| {
            let mut outcome = Err(SandboxError::Cancelled);
            around(side, &mut |streams| {
                outcome = self.run_in(place, job, streams, cancelled)
            });
            outcome
        };
        self.with_slot(&self.run_slots, scheduling, cancelled, |slot| {
            std::thread::scope(|scope| {
                let other = scope.spawn(|| run(Side::Partner, &mut slot.partners, partner));
                let own = run(Side::Main, &mut slot.main, main);
                let other = other.join().unwrap_or_else(|panic| resume_unwind(panic));
                Ok([own?, other?])
            })
        })
    }

    fn with_slot<T>(
        &self,
        slots: &[Mutex<Slot>],
        scheduling: Scheduling,
        cancelled: &dyn Fn() -> bool,
        work: impl FnOnce(&mut Slot) -> Result<T, SandboxError>,
    ) -> Result<T, SandboxError> {
        let (_shared, _alone);
        match scheduling {
            Scheduling::Concurrent => _shared = self.machine.read(),
            Scheduling::Exclusive => _alone = self.machine.write(),
        }
        if cancelled() {
            return Err(SandboxError::Cancelled);
        }
        work(&mut lock_any(slots))
    }

    fn run_in(
        &self,
        place: &mut Option<Supervisor>,
        job: &Job,
        streams: Streams,
        cancelled: &dyn Fn() -> bool,
    ) -> Result<RunOutcome, SandboxError> {
        let mut supervisor = match place.take() {
            Some(warm) => warm,
            None => self.start(job.profile())?,
        };
        // Any error drops the supervisor, and with it whatever it was running.
        let outcome = supervisor.run(job, streams, cancelled)?;
        *place = Some(supervisor);
        Ok(outcome)
    }

    fn start(&self, profile: Profile) -> Result<Supervisor, SandboxError> {
        Supervisor::start(self.level, self.as_other_user, profile, &self.folder)
    }
}

/// The largest stack that a program can be given here, in bytes.
pub fn largest_stack() -> u64 {
    let hard = rustix::process::getrlimit(rustix::process::Resource::Stack).maximum;
    hard.unwrap_or(u64::MAX)
}

/// Locks a free slot, or waits for one if there is none. A worker of the pool tries its own first,
/// whose supervisor still has the mounts of the program that it ran last.
fn lock_any<T>(slots: &[Mutex<T>]) -> MutexGuard<'_, T> {
    let own = rayon::current_thread_index().unwrap_or(0) % slots.len();
    let mut in_order = slots[own..].iter().chain(&slots[..own]);
    in_order
        .find_map(|slot| slot.try_lock().ok())
        .unwrap_or_else(|| slots[own].lock().unwrap_or_else(PoisonError::into_inner))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_thread_outside_the_pool_takes_a_free_slot() {
        let slots = [Mutex::new(0), Mutex::new(1)];
        let _busy = slots[0].lock().unwrap();
        assert_eq!(*lock_any(&slots), 1);
    }
}
