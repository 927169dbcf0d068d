//! Starts a confined program in a process that borrows our memory, so that no page tables are copied.

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, BorrowedFd};
use std::path::Path;
use std::{io, ptr};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, WaitOptions};

use super::privileged::{self, c_string};
use super::ptrace;
use crate::Job;
use crate::confinement::rlimits::Rlimits;
use crate::confinement::{During, FirstFiles, child_signal, environment};

const CHILD_STACK_BYTES: usize = 64 << 10;
/// How long a new program is left alone. It is less than the time to its first sample.
const UNATTENDED: Timespec = Timespec {
    tv_sec: 0,
    tv_nsec: 3_000_000,
};

/// The step that failed in the new process.
pub(super) type StepResult = Result<(), (&'static str, io::Error)>;

pub(super) fn step<T>(name: &'static str, result: Result<T, impl Into<io::Error>>) -> StepResult {
    result.map(drop).map_err(|error| (name, error.into()))
}

/// Code for a new process, which borrows our memory and runs on a small stack.
pub(super) struct ChildCode<F>(F);

impl<F: FnMut() -> StepResult> ChildCode<F> {
    /// # Safety
    /// `code` must not allocate, free, take a lock or panic, as the child may be killed at any point
    /// and would leave our state half changed. It must use well under `CHILD_STACK_BYTES` of
    /// stack, which has no guard page.
    pub(super) unsafe fn new(code: F) -> Self {
        Self(code)
    }
}

/// Starts `job` in `folder`, once `confine` has run in the new process. For a job without a command,
/// the process only fills the folder.
pub(super) fn spawn(
    job: &Job,
    folder: &Path,
    files: &[BorrowedFd],
    first: &FirstFiles,
    ChildCode(mut confine): ChildCode<impl FnMut() -> StepResult>,
) -> io::Result<Pid> {
    let arguments = job
        .argv
        .iter()
        .map(c_string)
        .collect::<io::Result<Vec<_>>>()?;
    let variables = environment(job, folder)
        .map(c_string)
        .collect::<io::Result<Vec<_>>>()?;
    let (argv, envp) = (pointers(&arguments), pointers(&variables));
    let folder = c_string(folder)?;
    let rlimits = Rlimits::for_job(job);
    let start = || {
        confine()?;
        prepare(&folder, files)?;
        step("filling the working folder", first.make())?;
        if arguments.is_empty() {
            return Ok(());
        }
        step("setting limits", rlimits.apply())?;
        if job.profile().is_traced() {
            step("asking to be traced", ptrace::trace_me())?;
        }
        // SAFETY: both arrays end with a null pointer and point at live C strings.
        unsafe { libc::execve(argv[0], argv.as_ptr(), envp.as_ptr()) };
        Err(("running it", io::Error::last_os_error()))
    };
    // SAFETY: beyond `confine`, it makes only system calls, on values that were made above.
    let started = start_child(unsafe { ChildCode::new(start) });
    let name = job.argv.first().map_or("a process", String::as_str);
    started.during(format_args!("cannot start {name}"))
}

/// Takes a process through the set-up and no further.
pub(super) fn rehearse(
    folder: &Path,
    ChildCode(mut confine): ChildCode<impl FnMut() -> StepResult>,
) -> io::Result<()> {
    let folder = c_string(folder)?;
    let set_up = || {
        confine()?;
        prepare(&folder, &[])
    };
    // SAFETY: beyond `confine`, it makes only system calls.
    try_in_child(unsafe { ChildCode::new(set_up) })
}

/// Proves that the machine lets us trace our children.
pub(super) fn rehearse_tracing() -> io::Result<()> {
    let ask = || step("it may not trace programs (ptrace)", ptrace::trace_me());
    // SAFETY: it makes one system call.
    try_in_child(unsafe { ChildCode::new(ask) })
}

fn try_in_child(code: ChildCode<impl FnMut() -> StepResult>) -> io::Result<()> {
    let pid = start_child(code)?;
    match rustix::process::waitpid(Some(pid), WaitOptions::empty())? {
        Some((_, status)) if status.exit_status() == Some(0) => Ok(()),
        _ => Err(io::Error::other("a process was killed during its set-up")),
    }
}

fn prepare(folder: &CStr, files: &[BorrowedFd]) -> StepResult {
    step(
        "entering the working folder",
        rustix::process::chdir(folder),
    )?;
    let die_with_parent = [libc::PR_SET_PDEATHSIG as usize, libc::SIGKILL as usize];
    // SAFETY: none of these calls takes a pointer, and this process has its own descriptor table.
    unsafe {
        step(
            "leading a group",
            privileged::call(libc::SYS_setpgid, &[0, 0]),
        )?;
        step(
            "tying it to the supervisor",
            privileged::call(libc::SYS_prctl, &die_with_parent),
        )?;
        for (target, file) in (0..).zip(files) {
            if libc::dup2(file.as_raw_fd(), target) < 0 {
                return Err(("passing files", io::Error::last_os_error()));
            }
        }
    }
    Ok(())
}

fn pointers(strings: &[CString]) -> Vec<*const c_char> {
    let strings = strings.iter().map(|string| string.as_ptr());
    strings.chain([ptr::null()]).collect()
}

/// Runs `body` in a new process that borrows our memory until it calls `execve` or returns.
///
/// `vfork` would wake us at the `execve`, only to sleep again. That takes the core from the program,
/// and costs nearly a tenth of a tiny run. So we sleep on for a moment, in which such a run ends.
fn start_child(ChildCode(mut body): ChildCode<impl FnMut() -> StepResult>) -> io::Result<Pid> {
    struct Shared<'a> {
        body: &'a mut dyn FnMut() -> StepResult,
        result: StepResult,
    }
    extern "C" fn enter(shared: *mut c_void) -> c_int {
        // SAFETY: the parent only waits, so this is the only use of its `Shared`.
        let shared = unsafe { &mut *shared.cast::<Shared>() };
        shared.result = (shared.body)();
        0
    }
    let mut shared = Shared {
        body: &mut body,
        result: Ok(()),
    };
    let mut stack = MaybeUninit::<[u128; CHILD_STACK_BYTES / size_of::<u128>()]>::uninit();
    let flags = libc::CLONE_VM | libc::SIGCHLD;
    // The kernel closes the child's copy of `borrowing` after it has left our memory.
    let (returned, borrowing) = io::pipe()?;
    let secret = privileged::secret();
    // SAFETY: we have one thread, which does nothing but wait until the child is done with `stack` and
    // `shared`. The flags make the kernel ignore the last three arguments, whose order differs by
    // architecture.
    let id = unsafe {
        let top = stack.as_mut_ptr().add(1).cast();
        libc::clone(
            enter,
            top,
            flags,
            (&raw mut shared).cast(),
            0usize,
            secret,
            secret,
        )
    };
    let pid = Pid::from_raw(id.max(0))
        .ok_or_else(io::Error::last_os_error)
        .during("creating a process")?;
    drop(borrowing);
    if let Some(notices) = child_signal::notices() {
        // It only saves time, so an error is no matter.
        let _ = poll(
            &mut [PollFd::new(&notices, PollFlags::IN)],
            Some(&UNATTENDED),
        );
    }
    // Nothing may end this wait early. The child shares `errno` too, which rustix leaves alone and
    // the signal handler restores.
    while rustix::io::read(&returned, &mut [0]) != Ok(0) {}
    if let Err((step, error)) = shared.result {
        rustix::process::waitpid(Some(pid), WaitOptions::empty())?;
        return Err(error).during(step);
    }
    Ok(pid)
}
