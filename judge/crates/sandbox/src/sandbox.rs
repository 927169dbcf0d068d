//! The pool of supervisors, and the choice of one for each job.

use std::panic::resume_unwind;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError, RwLock};

use crate::client::Supervisor;
use crate::error::SandboxError;
use crate::inherited;
use crate::job::{Job, Profile, RunOutcome, Server, Side, Warm};
use crate::level::Level;
use crate::streams::Streams;

/// Enough for the suites and languages of an assignment.
const KEPT_SERVERS: usize = 8;

/// Whether a run may share the machine with our other runs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scheduling {
    /// Beside other runs.
    Concurrent,
    /// With nothing else of ours running.
    Exclusive,
}

type WithStreams<'a> = dyn Fn(Side, &mut dyn FnMut(Streams)) + Sync + 'a;

#[derive(Default)]
struct Slot {
    main: Option<Supervisor>,
    traced: Option<Supervisor>,
    partners: Option<Supervisor>,
    /// The one used last comes last.
    servers: Vec<(ServerKey, Option<Supervisor>)>,
}

/// What the warm jobs that share a supervisor have in common.
#[derive(PartialEq)]
struct ServerKey {
    side: Side,
    /// A fork server's command, environment and stack. A resident server has none, as it gives way
    /// to the next program's.
    command: Option<(Vec<String>, Vec<String>, u64)>,
}

impl ServerKey {
    fn of(job: &Job, warm: &Warm) -> Self {
        let words = &job.argv[..warm.server_words];
        Self {
            side: warm.side,
            command: (warm.server != Server::Resident)
                .then(|| (words.to_vec(), job.env.clone(), job.limits.stack)),
        }
    }
}

impl Slot {
    fn supervisor_for(&mut self, job: &Job) -> &mut Option<Supervisor> {
        let key = match &job.warm {
            Some(warm) => ServerKey::of(job, warm),
            None if job.profile().is_traced() => return &mut self.traced,
            None => return &mut self.main,
        };
        let known = self.servers.iter().position(|(kept, _)| *kept == key);
        let entry = known.map_or((key, None), |at| self.servers.remove(at));
        if self.servers.len() == KEPT_SERVERS {
            self.servers.remove(0);
        }
        let last = self.servers.len();
        self.servers.push(entry);
        &mut self.servers[last].1
    }
}

/// Runs jobs at one level, as many at once as it has workers. Dropping it ends every run.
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
    /// It lifts the resource limits that this process inherited, as far as it may.
    /// Supervisors keep their scratch space under `folder`.
    /// With `drop_root`, a judge that is root runs programs as another user even at the `none` level.
    pub fn open(
        level: Level,
        drop_root: bool,
        folder: &Path,
        workers: usize,
    ) -> Result<Self, SandboxError> {
        inherited::lift();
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

    /// The level that it was opened at.
    pub fn level(&self) -> Level {
        self.level
    }

    /// Whether a job may be [`Warm`].
    pub fn can_keep_servers(&self) -> bool {
        self.level != Level::None
    }

    /// Fails, with the reason, if no job can be given [`Limits::processes`](crate::Limits::processes).
    pub fn require_process_cap(&self) -> Result<(), SandboxError> {
        let mut slot = lock_any(&self.run_slots);
        if slot.traced.is_none() {
            slot.traced = Some(self.start(Profile::TracedRun)?);
        }
        Ok(())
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
        let slots = if job.profile().is_build() {
            &self.build_slots
        } else {
            &self.run_slots
        };
        self.with_slot(slots, scheduling, cancelled, |slot| {
            self.run_in(slot.supervisor_for(job), job, streams, cancelled)
        })
    }

    /// Runs two jobs at once, under two supervisors. For each side, `with_streams` gets a function that runs
    /// it with the given streams.
    pub fn run_pair(
        &self,
        [main, partner]: [&Job; 2],
        scheduling: Scheduling,
        cancelled: &(dyn Fn() -> bool + Sync),
        with_streams: &WithStreams,
    ) -> Result<[RunOutcome; 2], SandboxError> {
        let run = |side, place: &mut Option<Supervisor>, job| {
            let mut outcome = Err(SandboxError::Cancelled);
            with_streams(side, &mut |streams| {
                outcome = self.run_in(place, job, streams, cancelled)
            });
            outcome
        };
        self.with_slot(&self.run_slots, scheduling, cancelled, |slot| {
            let place = if main.profile().is_traced() {
                &mut slot.traced
            } else {
                &mut slot.main
            };
            std::thread::scope(|scope| {
                let other = scope.spawn(|| run(Side::Partner, &mut slot.partners, partner));
                let own = run(Side::Main, place, main);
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
            Some(started) => started,
            None => self.start(job.profile())?,
        };
        // Any error drops the supervisor, and with it whatever it was running.
        let outcome = supervisor.run(job, streams, cancelled)?;
        *place = Some(supervisor);
        let outcome =
            outcome.ok_or_else(|| SandboxError::Failed("the server does not start".into()))?;
        inherited::require_not_at_fault(job, streams, &outcome)?;
        Ok(outcome)
    }

    fn start(&self, profile: Profile) -> Result<Supervisor, SandboxError> {
        if profile.is_traced() && self.level == Level::None && !self.as_other_user {
            let reason = "it can neither count them nor be sure to end them";
            return Err(SandboxError::Failed(reason.into()));
        }
        Supervisor::start(self.level, self.as_other_user, profile, &self.folder)
    }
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
