//! Landlock's three system calls.
//!
//! They are made directly. The `landlock` crate allocates, which the new process may not, and cannot
//! pass the secret that the system call filter asks for.

use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, FromRawFd, OwnedFd};

use rustix::fs::{Mode, OFlags};

use crate::linux::privileged;
use crate::linux::seccomp::SignalFilter;
use crate::linux::spawn::{ChildCode, StepResult, step};

// Access rights and scopes, from the kernel's `uapi/linux/landlock.h`.
pub(super) const EXECUTE: u64 = 1 << 0;
const WRITE_FILE: u64 = 1 << 1;
pub(super) const READ_FILE: u64 = 1 << 2;
pub(super) const READ_DIR: u64 = 1 << 3;
const ALL_OF_ABI_1: u64 = (1 << 13) - 1;
const REFER: u64 = 1 << 13;
const TRUNCATE: u64 = 1 << 14;
const SCOPE_SIGNAL: u64 = 1 << 1;
pub(super) const SIGNAL_SCOPE_ABI: u32 = 6;

pub(super) const FILE_RIGHTS: u64 = EXECUTE | WRITE_FILE | READ_FILE | TRUNCATE;
pub(super) const READ: u64 = EXECUTE | READ_FILE | READ_DIR;
pub(super) const REWRITE: u64 = READ_FILE | WRITE_FILE | TRUNCATE;
pub(super) const EVERYTHING: u64 = ALL_OF_ABI_1 | REFER | TRUNCATE;

/// The version of Landlock that the kernel has.
pub(super) fn kernel_abi() -> io::Result<u32> {
    const ASK_VERSION: [usize; 3] = [0, 0, 1];
    // SAFETY: asking for the version takes no pointers.
    Ok(unsafe { privileged::call(libc::SYS_landlock_create_ruleset, &ASK_VERSION) }? as u32)
}

pub(super) struct Ruleset {
    descriptor: OwnedFd,
    handled: u64,
}

impl Ruleset {
    pub(super) fn new(abi: u32) -> io::Result<Self> {
        let handled = match abi {
            1 => ALL_OF_ABI_1,
            2 => ALL_OF_ABI_1 | REFER,
            _ => EVERYTHING,
        };
        let scopes = if abi >= SIGNAL_SCOPE_ABI {
            SCOPE_SIGNAL
        } else {
            0
        };
        // Files, network and scopes. The network is left to the filter, which admits no socket.
        let attributes = [handled, 0, scopes];
        let arguments = [attributes.as_ptr() as usize, size_of_val(&attributes)];
        // SAFETY: the pointer and the size describe a live local; the result is a new descriptor.
        let descriptor = unsafe {
            let created = privileged::call(libc::SYS_landlock_create_ruleset, &arguments)?;
            OwnedFd::from_raw_fd(created as i32)
        };
        Ok(Self {
            descriptor,
            handled,
        })
    }

    /// Returns whether that took a rule. Pipes and memory files have no path, and need none.
    pub(super) fn allow(&self, beneath: BorrowedFd, rights: u64) -> io::Result<bool> {
        #[repr(C, packed)]
        struct PathBeneath(u64, i32);
        const PATH_BENEATH: usize = 1;
        let rule = PathBeneath(rights & self.handled, beneath.as_raw_fd());
        let ruleset = self.descriptor.as_raw_fd() as usize;
        let arguments = [ruleset, PATH_BENEATH, &raw const rule as usize];
        // SAFETY: the rule has the kernel's layout and outlives the call.
        match unsafe { privileged::call(libc::SYS_landlock_add_rule, &arguments) } {
            Err(error) if error.raw_os_error() == Some(libc::EBADFD) => Ok(false),
            result => result.map(|_| true),
        }
    }

    /// The code with which a new process enters this ruleset's domain.
    pub(super) fn entry(
        &self,
        signals: &mut Option<SignalFilter>,
    ) -> ChildCode<impl FnMut() -> StepResult> {
        // SAFETY: `enter` makes only system calls, and its errors are plain numbers.
        unsafe { ChildCode::new(move || self.enter(signals)) }
    }

    /// Runs in the new process, the only one that can name its own part of `/proc` in time.
    fn enter(&self, signals: &mut Option<SignalFilter>) -> StepResult {
        let flags = OFlags::PATH | OFlags::CLOEXEC;
        let own = rustix::fs::open(c"/proc/self", flags, Mode::empty())
            .map_err(|error| ("opening /proc", error.into()))?;
        step(
            "showing /proc",
            self.allow(own.as_fd(), READ_FILE | READ_DIR),
        )?;
        let ruleset = self.descriptor.as_raw_fd() as usize;
        // SAFETY: takes no pointers.
        let entered = unsafe { privileged::call(libc::SYS_landlock_restrict_self, &[ruleset]) };
        step("entering the Landlock domain", entered)?;
        match signals {
            Some(filter) => step("limiting signals", filter.install()),
            None => Ok(()),
        }
    }
}
