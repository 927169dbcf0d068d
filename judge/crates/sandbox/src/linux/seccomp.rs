//! The system calls that a run may make. All others fail with ENOSYS, which runtimes take for an
//! older kernel and work around. Paths are left to the mounts or to Landlock.

use std::collections::BTreeMap;
use std::ffi::c_long;
use std::io;

use libc::*;
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule, TargetArch,
};

use super::privileged::{self, CLONE_SECRET_ARGUMENT, SECRET_ARGUMENT};
use crate::confinement::During;
use crate::job::Profile;

#[rustfmt::skip]
const ALLOWED: &[c_long] = &[
    // Open files.
    SYS_read, SYS_write, SYS_readv, SYS_writev, SYS_pread64, SYS_pwrite64, SYS_preadv, SYS_pwritev,
    SYS_lseek, SYS_close, SYS_close_range, SYS_dup, SYS_dup3, SYS_pipe2, SYS_ftruncate, SYS_fsync,
    SYS_fdatasync, SYS_sendfile, SYS_copy_file_range, SYS_splice, SYS_fstat, SYS_fstatfs,
    SYS_getdents64,
    // Paths.
    SYS_newfstatat, SYS_statx, SYS_statfs, SYS_faccessat, SYS_faccessat2, SYS_readlinkat,
    SYS_getcwd, SYS_chdir, SYS_fchdir, SYS_unlinkat, SYS_renameat2, SYS_linkat, SYS_symlinkat,
    // Memory.
    SYS_brk, SYS_mmap, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_msync, SYS_mincore,
    SYS_membarrier,
    // Threads and waiting.
    SYS_futex, SYS_set_tid_address, SYS_set_robust_list, SYS_rseq, SYS_sched_yield,
    SYS_sched_getaffinity, SYS_sched_getparam, SYS_sched_getscheduler, SYS_sched_get_priority_max,
    SYS_sched_get_priority_min, SYS_getcpu, SYS_ppoll, SYS_pselect6, SYS_epoll_create1,
    SYS_epoll_ctl, SYS_epoll_pwait, SYS_eventfd2, SYS_restart_syscall,
    // Time.
    SYS_clock_gettime, SYS_clock_getres, SYS_clock_nanosleep, SYS_nanosleep, SYS_gettimeofday,
    SYS_times, SYS_getitimer, SYS_setitimer, SYS_timer_create, SYS_timer_settime, SYS_timer_gettime,
    SYS_timer_delete, SYS_timerfd_create, SYS_timerfd_settime, SYS_timerfd_gettime,
    // Signals. Their targets are limited by the level.
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigsuspend, SYS_rt_sigpending,
    SYS_rt_sigtimedwait, SYS_sigaltstack, SYS_kill, SYS_tkill, SYS_tgkill,
    // The process itself.
    SYS_execve, SYS_exit, SYS_exit_group, SYS_wait4, SYS_waitid, SYS_getpid, SYS_getppid,
    SYS_gettid, SYS_getpgid, SYS_getsid, SYS_getuid, SYS_geteuid, SYS_getgid, SYS_getegid,
    SYS_getresuid, SYS_getresgid, SYS_getgroups, SYS_capget, SYS_getpriority, SYS_getrusage,
    SYS_uname, SYS_sysinfo, SYS_getrandom,
    // Socket pairs, the only sockets that can exist.
    SYS_recvfrom, SYS_recvmsg, SYS_sendto, SYS_shutdown, SYS_getsockname, SYS_getsockopt,
];

#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
const ALLOWED_HERE: &[c_long] = &[
    SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_unlink, SYS_rmdir, SYS_rename, SYS_renameat,
    SYS_link, SYS_symlink, SYS_creat, SYS_getdents, SYS_dup2, SYS_pipe, SYS_poll, SYS_select,
    SYS_epoll_create, SYS_epoll_wait, SYS_eventfd, SYS_time, SYS_alarm, SYS_pause, SYS_getpgrp,
    SYS_getrlimit, SYS_setrlimit, SYS_arch_prctl, SYS_fadvise64,
];
/// `renameat`, `getrlimit`, `setrlimit` and `fadvise64`, which libc does not name for every target.
#[cfg(not(target_arch = "x86_64"))]
const ALLOWED_HERE: &[c_long] = &[38, 163, 164, 223];

#[rustfmt::skip]
const SUPERVISOR_ONLY: &[c_long] = &[
    SYS_mount, SYS_mount_setattr, SYS_umount2, SYS_pivot_root, SYS_unshare, SYS_setns,
    SYS_setresuid, SYS_setresgid, SYS_setpgid, SYS_prctl, SYS_seccomp, SYS_fchmod, SYS_fchownat,
    SYS_landlock_create_ruleset, SYS_landlock_add_rule, SYS_landlock_restrict_self,
];

/// Landlock does not cover modes, times and locks. Build tools insist on setting them, though they
/// do not need to, so there these calls succeed and do nothing.
const PRETENDED_IN_BUILDS: &[c_long] = &[
    SYS_fchmod,
    SYS_fchmodat,
    SYS_utimensat,
    SYS_flock,
    #[cfg(target_arch = "x86_64")]
    SYS_chmod,
];

const NEW_NAMESPACES: c_int = CLONE_NEWUSER
    | CLONE_NEWNS
    | CLONE_NEWPID
    | CLONE_NEWNET
    | CLONE_NEWIPC
    | CLONE_NEWUTS
    | CLONE_NEWCGROUP;

/// A test of one argument: its position, its width and the comparison.
struct Test(u8, SeccompCmpArgLen, SeccompCmpOp, u64);

fn equals(argument: u8, value: impl Into<i64>) -> Test {
    let value = value.into() as u32;
    Test(
        argument,
        SeccompCmpArgLen::Dword,
        SeccompCmpOp::Eq,
        value.into(),
    )
}

fn masked(argument: u8, mask: c_int, value: c_int) -> Test {
    let operator = SeccompCmpOp::MaskedEq(mask as u64);
    Test(argument, SeccompCmpArgLen::Dword, operator, value as u64)
}

fn secret(argument: u8, operator: SeccompCmpOp) -> Test {
    let secret = privileged::secret() as u64;
    Test(argument, SeccompCmpArgLen::Qword, operator, secret)
}

/// Calls that match: always, or when all the tests of any one entry hold.
#[derive(Default)]
struct Rules {
    always: Vec<c_long>,
    tested: Vec<(c_long, Vec<Test>)>,
}

impl Rules {
    fn any_of(&mut self, call: c_long, tests: impl IntoIterator<Item = Test>) {
        self.tested
            .extend(tests.into_iter().map(|test| (call, vec![test])));
    }

    /// The program also kills a process that switches to another architecture's calls.
    fn compile(self, matched: SeccompAction, otherwise: SeccompAction) -> io::Result<BpfProgram> {
        let compile = || {
            let mut calls = BTreeMap::<_, Vec<_>>::new();
            for (call, tests) in self.tested {
                let conditions = tests
                    .into_iter()
                    .map(|Test(at, width, operator, value)| {
                        SeccompCondition::new(at, width, operator, value)
                    })
                    .collect::<Result<_, _>>()?;
                calls
                    .entry(call)
                    .or_default()
                    .push(SeccompRule::new(conditions)?);
            }
            calls.extend(self.always.into_iter().map(|call| (call, Vec::new())));
            let arch = TargetArch::try_from(std::env::consts::ARCH)?;
            BpfProgram::try_from(SeccompFilter::new(calls, otherwise, matched, arch)?)
        };
        compile().map_err(io::Error::other)
    }
}

fn allowed(profile: Profile) -> Rules {
    let mut rules = Rules::default();
    rules.always.extend(ALLOWED.iter().chain(ALLOWED_HERE));
    for call in SUPERVISOR_ONLY {
        rules.any_of(*call, [secret(SECRET_ARGUMENT, SeccompCmpOp::Eq)]);
    }
    let thread = masked(0, CLONE_THREAD | NEW_NAMESPACES, CLONE_THREAD);
    rules.any_of(
        SYS_clone,
        [thread, secret(CLONE_SECRET_ARGUMENT, SeccompCmpOp::Eq)],
    );

    // Linux truncates on O_RDONLY | O_TRUNC, which Landlock before ABI 3 takes for reading.
    let open = |flags| {
        let access = [O_WRONLY, O_RDWR].map(|mode| masked(flags, O_ACCMODE, mode));
        access.into_iter().chain([masked(flags, O_TRUNC, 0)])
    };
    rules.any_of(SYS_openat, open(2));
    // A folder that its owner cannot enter could be neither measured nor removed.
    rules.any_of(SYS_mkdirat, [masked(2, 0o700, 0o700)]);
    rules.any_of(SYS_umask, [masked(0, 0o700, 0)]);
    #[cfg(target_arch = "x86_64")]
    {
        rules.any_of(SYS_open, open(1));
        rules.any_of(SYS_mkdir, [masked(1, 0o700, 0o700)]);
    }
    // Other modes allocate beyond the file size limit.
    rules.any_of(SYS_fallocate, [equals(1, 0)]);
    // A datagram socket could send to a named one.
    for kind in [SOCK_STREAM, SOCK_SEQPACKET] {
        let tests = vec![equals(0, AF_UNIX), masked(1, 0xf, kind)];
        rules.tested.push((SYS_socketpair, tests));
    }
    // Not locks, leases, pipe sizes, or owners that receive signals.
    let descriptor_flags = [F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL, F_SETFL];
    rules.any_of(
        SYS_fcntl,
        descriptor_flags.map(|command| equals(1, command)),
    );
    let queries = [
        TCGETS, TCGETS2, TIOCGWINSZ, FIONREAD, FIONBIO, FIOCLEX, FIONCLEX,
    ];
    rules.any_of(SYS_ioctl, queries.map(|request| equals(1, request as i64)));
    let naming = [PR_SET_NAME, PR_GET_NAME, PR_SET_VMA];
    rules.any_of(SYS_prctl, naming.map(|option| equals(0, option)));
    for on_itself in [SYS_prlimit64, SYS_sched_setaffinity] {
        rules.any_of(on_itself, [equals(0, 0)]);
    }

    if profile == Profile::Fork {
        add_fork_server_calls(&mut rules);
    }
    if profile == Profile::Build {
        rules.any_of(SYS_clone, [masked(0, NEW_NAMESPACES, 0)]);
        #[cfg(target_arch = "x86_64")]
        rules.always.extend([SYS_fork, SYS_vfork]);
        rules.always.extend(PRETENDED_IN_BUILDS);
    }
    rules
}

/// A copy that is the supervisor's child, like any run.
pub(super) const FORK_FLAGS: c_int = CLONE_PARENT | SIGCHLD;

/// What a fork server and its supervisor may do beyond a run.
fn add_fork_server_calls(rules: &mut Rules) {
    rules.always.push(SYS_sendmsg);
    rules.any_of(SYS_clone, [equals(0, FORK_FLAGS)]);
    rules.any_of(
        SYS_prctl,
        [equals(0, PR_SET_PDEATHSIG), equals(0, PR_SET_SECCOMP)],
    );
}

/// The filter with which a copy of a fork server gives those calls up, in the kernel's layout.
pub(super) fn after_fork() -> io::Result<Vec<u8>> {
    let mut rules = Rules::default();
    add_fork_server_calls(&mut rules);
    let program = rules.compile(SeccompAction::Errno(ENOSYS as u32), SeccompAction::Allow)?;
    let bytes = program.iter().flat_map(|instruction| {
        [
            &instruction.code.to_ne_bytes()[..],
            &[instruction.jt, instruction.jf],
            &instruction.k.to_ne_bytes(),
        ]
        .concat()
    });
    Ok(bytes.collect())
}

/// Filters this process and all that it starts.
pub(super) fn install(profile: Profile) -> io::Result<()> {
    let mut programs = Vec::new();
    if profile == Profile::Build {
        let mut pretended = Rules::default();
        for call in PRETENDED_IN_BUILDS {
            pretended.any_of(*call, [secret(SECRET_ARGUMENT, SeccompCmpOp::Ne)]);
        }
        programs.push(pretended.compile(SeccompAction::Errno(0), SeccompAction::Allow)?);
    }
    let unknown = SeccompAction::Errno(ENOSYS as u32);
    programs.push(allowed(profile).compile(SeccompAction::Allow, unknown)?);
    programs
        .iter()
        .try_for_each(|program| seccompiler::apply_filter(program).map_err(io::Error::other))
        .during("installing the system call filter")
}

/// Keeps signals within one process where Landlock cannot (before ABI 6). It holds the process id,
/// so it is installed for each run.
pub(super) struct SignalFilter {
    program: BpfProgram,
    /// The instructions that compare with the process id.
    id_places: Vec<usize>,
}

impl SignalFilter {
    pub(super) fn new() -> io::Result<Self> {
        const PLACEHOLDER: u32 = 0x7e57_1d00;
        let mut to_others = Rules::default();
        for call in [SYS_kill, SYS_tkill, SYS_tgkill] {
            let test = Test(
                0,
                SeccompCmpArgLen::Dword,
                SeccompCmpOp::Ne,
                PLACEHOLDER.into(),
            );
            to_others.any_of(call, [test]);
        }
        let program =
            to_others.compile(SeccompAction::Errno(EPERM as u32), SeccompAction::Allow)?;
        let id_places = (0..program.len())
            .filter(|place| program[*place].k == PLACEHOLDER)
            .collect();
        Ok(Self { program, id_places })
    }

    /// Does not allocate.
    pub(super) fn install(&mut self) -> io::Result<()> {
        let id = rustix::process::getpid().as_raw_nonzero().get() as u32;
        for place in &self.id_places {
            self.program[*place].k = id;
        }
        let program = sock_fprog {
            len: self.program.len() as u16,
            filter: self.program.as_mut_ptr().cast(),
        };
        let arguments = [
            SECCOMP_SET_MODE_FILTER as usize,
            0,
            &raw const program as usize,
        ];
        // SAFETY: seccompiler's instructions have the kernel's layout, and outlive the call.
        unsafe { privileged::call(SYS_seccomp, &arguments) }.map(drop)
    }
}
