//! The `landlock` level: each run enters a Landlock domain of its own, as our user but without
//! capabilities.

mod ruleset;
mod scratch_folder;

use std::collections::hash_map::Entry;
use std::collections::{HashMap, VecDeque};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::{Path, PathBuf};
use std::{fs, io};

use ruleset::{
    EVERYTHING, EXECUTE, FILE_RIGHTS, READ, READ_DIR, READ_FILE, REWRITE, Ruleset, SIGNAL_SCOPE_ABI,
};
use rustix::fs::{FileType, Mode, OFlags};
use rustix::process::Pid;
use rustix::thread::{CapabilitySet, CapabilitySets};
use scratch_folder::ScratchFolder;

use super::broker::Broker;
use super::scratch_files::ScratchFiles;
use super::seccomp::{self, SignalFilter};
use super::{DEVICES, add_removed_files, prepare_supervisor, spawn};
use crate::confinement::scratch::{self, ScratchUse};
use crate::confinement::{Brokered, Confinement, During, FirstFiles};
use crate::job::{KEPT_JOBS, Setup};
use crate::{Job, ReadablePaths};

/// Bounds the descriptors kept open for rules.
const REMEMBERED_PATHS: usize = 256;
/// Each run adds a rule for its own folder in `/proc`. That grants nothing once the run has ended,
/// but the kernel still copies it for every later one.
const RUNS_PER_RULESET: usize = 12;

/// A job's ruleset, kept for its next runs.
struct KeptRuleset {
    readable: ReadablePaths,
    build_folder: Option<PathBuf>,
    ruleset: Ruleset,
    runs: usize,
}

struct OpenPath {
    descriptor: OwnedFd,
    possible_rights: u64,
}

pub(super) struct Landlock {
    abi: u32,
    scratch: ScratchFolder,
    broker: Option<Broker>,
    paths: HashMap<PathBuf, OpenPath>,
    /// The last used comes first.
    rulesets: VecDeque<KeptRuleset>,
    signals: Option<SignalFilter>,
}

impl Landlock {
    pub(super) fn enter(setup: &Setup) -> io::Result<Self> {
        let abi = ruleset::kernel_abi().during("asking the kernel for Landlock")?;
        let abi = abi.min(setup.landlock_abi_cap.unwrap_or(abi)).max(1);
        drop_capabilities().during("dropping capabilities")?;
        prepare_supervisor()?;
        let broker = seccomp::install(setup.profile)?.map(Broker);
        // The tracer checks the signals of a traced job.
        let mut signals = (abi < SIGNAL_SCOPE_ABI && !setup.profile.is_traced())
            .then(SignalFilter::new)
            .transpose()?;
        let ruleset = Ruleset::new(abi).during("creating a Landlock ruleset")?;
        spawn::rehearse(&setup.home, ruleset.entry(&mut signals))?;
        Ok(Self {
            abi,
            scratch: ScratchFolder::open(&setup.home)?,
            broker,
            paths: HashMap::new(),
            rulesets: VecDeque::new(),
            signals,
        })
    }

    fn allow(&mut self, ruleset: &Ruleset, path: &Path, rights: u64) -> io::Result<()> {
        if !self.paths.contains_key(path) && self.paths.len() >= REMEMBERED_PATHS {
            self.paths.clear();
        }
        let open = match self.paths.entry(path.to_owned()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => {
                let flags = OFlags::PATH | OFlags::CLOEXEC;
                let descriptor = rustix::fs::open(path, flags, Mode::empty())
                    .during(format_args!("opening {}", path.display()))?;
                let kind = FileType::from_raw_mode(rustix::fs::fstat(&descriptor)?.st_mode);
                let possible_rights = if kind.is_dir() {
                    EVERYTHING
                } else {
                    FILE_RIGHTS
                };
                place.insert(OpenPath {
                    descriptor,
                    possible_rights,
                })
            }
        };
        let rights = rights & open.possible_rights;
        ruleset.allow(open.descriptor.as_fd(), rights).map(drop)
    }

    /// The rules that all runs of a job share.
    fn take_ruleset(&mut self, job: &Job) -> io::Result<KeptRuleset> {
        let fits = |kept: &KeptRuleset| {
            kept.readable == job.readable && kept.build_folder == job.build_folder
        };
        let place = self.rulesets.iter().position(fits);
        if let Some(kept) = place.and_then(|place| self.rulesets.remove(place)) {
            return Ok(kept);
        }
        let ruleset = Ruleset::new(self.abi)?;
        for path in &job.readable.paths {
            self.allow(&ruleset, path, READ)?;
        }
        for path in &job.readable.split {
            self.allow(&ruleset, path, READ_DIR)?;
        }
        for device in DEVICES {
            self.allow(&ruleset, Path::new(device), REWRITE)?;
        }
        match &job.build_folder {
            Some(folder) => self.allow(&ruleset, folder, EVERYTHING)?,
            None => self.allow(&ruleset, &self.scratch.path.clone(), EVERYTHING & !EXECUTE)?,
        }
        Ok(KeptRuleset {
            readable: job.readable.clone(),
            build_folder: job.build_folder.clone(),
            ruleset,
            runs: 0,
        })
    }
}

impl Confinement for Landlock {
    fn start(&mut self, job: &Job, files: &[BorrowedFd], first: &FirstFiles) -> io::Result<Pid> {
        let mut kept = self.take_ruleset(job)?;
        let mut grants_a_stream = false;
        // Programs open these again by name, as `/dev/stdin`.
        for (number, file) in files.iter().enumerate() {
            let is_output = number > 0
                && rustix::fs::fcntl_getfl(file)?.intersects(OFlags::WRONLY | OFlags::RDWR);
            let rights = if is_output { REWRITE } else { READ_FILE };
            grants_a_stream |= kept.ruleset.allow(*file, rights)?;
        }
        let folder = job.build_folder.as_ref().unwrap_or(&self.scratch.path);
        let entry = kept.ruleset.entry(&mut self.signals);
        let pid = spawn::spawn(job, folder, files, first, entry)?;
        kept.runs += 1;
        // No rule can be taken back, and the next run must not open this one's test.
        if !grants_a_stream && kept.runs < RUNS_PER_RULESET {
            self.rulesets.truncate(KEPT_JOBS - 1);
            self.rulesets.push_front(kept);
        }
        Ok(pid)
    }

    fn waiting_calls(&self) -> Option<BorrowedFd<'_>> {
        self.broker.as_ref().map(Broker::listener)
    }

    fn answer_call(&self, leader: Pid, job: &Job, log: &mut Brokered) -> io::Result<()> {
        let scratch = ScratchFiles {
            folder: self.scratch.open.as_fd(),
            path: &self.scratch.path,
        };
        self.broker
            .as_ref()
            .map_or(Ok(()), |broker| broker.answer(leader, job, scratch, log))
    }

    fn scratch_use(&self, running: &[Pid]) -> io::Result<ScratchUse> {
        let mut used = self.scratch.measure()?;
        add_removed_files(running, &self.scratch.path, &mut used);
        Ok(used)
    }

    fn open_scratch(&self) -> io::Result<fs::File> {
        self.scratch.open.try_clone()
    }

    fn clear_scratch(&mut self) -> io::Result<()> {
        scratch::clear(&self.scratch.path)
    }
}

/// Another uid could not enter a toolchain in root's home, so root stays root, with no powers.
/// The filter's "no new privileges" keeps `execve` from giving them back.
fn drop_capabilities() -> io::Result<()> {
    for bit in 0..u64::BITS {
        // Only root may, and only root needs to.
        let capability = CapabilitySet::from_bits_retain(1 << bit);
        if rustix::thread::remove_capability_from_bounding_set(capability).is_err() {
            break;
        }
    }
    let none = CapabilitySets {
        effective: CapabilitySet::empty(),
        permitted: CapabilitySet::empty(),
        inheritable: CapabilitySet::empty(),
    };
    Ok(rustix::thread::set_capabilities(None, none)?)
}
