//! What the judge asks of a supervisor, and what it gets back.

use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::level::Level;
use crate::readable::ReadablePaths;

/// The first argument that makes this binary a supervisor.
pub const SUPERVISOR_ARGUMENT: &str = "__supervise";

/// The name of the user that a program runs as.
pub const USER_NAME: &str = "judge";

/// The most that a run may keep in scratch files.
pub const SCRATCH_BYTES: u64 = 64 << 20;
pub(super) const SCRATCH_FILES: u64 = 1024;
/// The most that a build with a cap on processes may keep in its folder.
pub const BUILD_FOLDER_BYTES: u64 = 512 << 20;
pub(super) const BUILD_FOLDER_FILES: u64 = 10_000;
/// The most threads that one process may have, or all those of a run with a cap on processes.
pub const MAX_THREADS: u64 = 256;
/// Also bounds what can be parked in pipes and socket pairs.
pub(super) const MAX_OPEN_FILES: u64 = 128;
/// Standard input and output, and up to eight more.
pub(super) const MAX_PASSED_FILES: usize = 10;

/// Enough for a submission, a reference, a checker, a validator and a generator to take turns.
pub(super) const KEPT_JOBS: usize = 6;

/// The first message to a new supervisor.
#[derive(Serialize, Deserialize)]
pub(super) struct Setup {
    pub level: Level,
    pub as_other_user: bool,
    pub profile: Profile,
    /// An empty folder that belongs to this supervisor.
    pub home: PathBuf,
    pub landlock_abi_cap: Option<u32>,
}

/// What a supervisor's system call filter admits, and so which jobs it can run.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Profile {
    /// One process.
    Run,
    /// A fork server, and its copies.
    Fork,
    /// One process that makes many runs.
    Resident,
    /// A compiler, which starts what it likes.
    Build,
    /// A run whose processes are traced and counted.
    TracedRun,
    /// A build whose processes are, as its commands come from a submission.
    TracedBuild,
}

impl Profile {
    pub(super) fn is_build(self) -> bool {
        matches!(self, Self::Build | Self::TracedBuild)
    }

    pub(super) fn is_traced(self) -> bool {
        matches!(self, Self::TracedRun | Self::TracedBuild)
    }
}

/// A command, with all that it may read and use.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Job {
    /// The program's absolute path, then its arguments.
    pub argv: Vec<String>,
    /// `NAME=value`. `HOME` and `TMPDIR` are added, and name the working folder.
    pub env: Vec<String>,
    /// The files that it can read.
    pub readable: ReadablePaths,
    /// A build works in this folder and may start processes. A run gets empty scratch space.
    pub build_folder: Option<PathBuf>,
    /// Where it is stopped.
    pub limits: Limits,
    /// Whether standard output must be a pipe, as opening `/dev/stdout` would empty a file. A file
    /// is faster otherwise.
    pub wants_pipe: bool,
    /// Set if `argv` starts a server, which is kept and makes the run.
    pub warm: Option<Warm>,
    /// Names in the working folder that lead to descriptors, so that no file is ever taken from there.
    pub links: Vec<(String, usize)>,
    /// Names in the working folder, each with a readable file that is copied there for every run. A
    /// link of the same name comes first.
    pub copies: Vec<(String, PathBuf)>,
    /// Names in the working folder that lead to readable programs, as no file in it can be run.
    pub programs: Vec<(String, PathBuf)>,
}

/// How a kept server makes a job's runs. `linux/warm/` describes what each kind of server must do.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Warm {
    /// The kind of server.
    pub server: Server,
    /// How many words of [`Job::argv`] start the server. The rest are the arguments of one run.
    pub server_words: usize,
    /// Programs that take turns, as a solution and its reference do, must be on different sides.
    /// Otherwise each would displace the other.
    pub side: Side,
}

/// One of two jobs that run at once, or by turns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Side {
    /// The first job.
    Main,
    /// The second job.
    Partner,
}

/// A process that is kept, so that a run need not wait for its runtime to start.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Server {
    /// It serves many programs and runs none: each run is a copy of it.
    Forking {
        /// The program's folder, which must not be among the job's readable paths. The server is
        /// shown a copy of it.
        folder: PathBuf,
        /// What else the server is told of the program.
        words: Vec<String>,
    },
    /// It serves one program, and makes its runs itself, one after another.
    Resident,
}

impl Job {
    pub(super) fn profile(&self) -> Profile {
        match (&self.build_folder, self.limits.processes) {
            (Some(_), None) => Profile::Build,
            (Some(_), Some(_)) => Profile::TracedBuild,
            (None, Some(_)) => Profile::TracedRun,
            (None, None) => match self.warm.as_ref().map(|warm| &warm.server) {
                Some(Server::Forking { .. }) => Profile::Fork,
                Some(Server::Resident) => Profile::Resident,
                None => Profile::Run,
            },
        }
    }
}

/// The points at which a program is stopped. Sizes are in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Limits {
    /// User and system time of all threads.
    pub cpu: Duration,
    /// Time spent running or asleep. Waiting for a busy machine does not count.
    pub wall: Duration,
    /// Peak resident memory.
    pub memory: u64,
    /// The main thread's stack.
    pub stack: u64,
    /// Standard output of a run; any one file of a build.
    pub output: u64,
    /// How many processes it may have at once, which then share the other limits. Without a cap, a
    /// run has one process and a build any number. See [`Sandbox::require_process_cap`].
    ///
    /// [`Sandbox::require_process_cap`]: crate::Sandbox::require_process_cap
    pub processes: Option<u32>,
}

impl Limits {
    /// Real time after which the machine counts as too busy to judge on.
    pub(super) fn busy_timeout(&self) -> Duration {
        self.wall * 20 + Duration::from_secs(60)
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct Request<J> {
    /// One of the places in which the supervisor keeps a job, as most are run many times.
    pub place: usize,
    /// `None` for the one that is there.
    pub job: Option<J>,
    pub has_stdout: bool,
    /// How many of the descriptors, at the end, are those of [`WorkingFiles`](crate::WorkingFiles).
    pub folder_files: usize,
}

/// A limit that a run can pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Limit {
    /// [`Limits::cpu`].
    Cpu,
    /// [`Limits::wall`], passed while asleep.
    Idle,
    /// [`Limits::memory`].
    Memory,
    /// [`Limits::output`].
    Output,
    /// The size or the number of scratch files, or of those in a capped build's folder.
    Scratch,
    /// [`MAX_THREADS`].
    Threads,
    /// [`Limits::processes`].
    Processes,
}

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    /// By itself, with this exit code.
    Exited(i32),
    /// By this signal, which the sandbox did not send.
    Signalled(i32),
    /// It passed a limit, and was stopped if it was still running.
    Exceeded(Limit),
}

/// How a run ended, and what it used.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RunOutcome {
    /// How it ended.
    pub ending: Ending,
    /// User and system time of all threads.
    pub cpu: Duration,
    /// What the server of a warm run had used to get ready, which a fresh run would have in `cpu`.
    pub start_cpu: Duration,
    /// Real time from its start to its end.
    pub wall: Duration,
    /// Peak resident bytes.
    pub memory: u64,
    /// The main thread's stack at the last sample.
    pub stack: u64,
    /// The start and the end of standard error.
    pub stderr: String,
    /// Whether the program itself sent the SIGKILL, SIGTERM, SIGHUP or SIGINT that ended it. Where
    /// [`Self::attempts`] are not seen this is not either, so `false` does not prove an outside cause.
    pub signalled_itself: bool,
    /// What it tried and was refused. They are seen in plain runs at the two Linux levels, if the
    /// host allows: not in builds, and not at [`Level::None`].
    pub attempts: Attempts,
}

/// Refused system calls. A program may well go on without them, so they can explain a failure but
/// never make one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Attempts {
    /// It tried to start a process. Sanitizers do so by themselves when they report.
    pub process: bool,
    /// It tried to open an IPv4 or IPv6 socket. The JVM does so by itself when a program first uses
    /// a file channel.
    pub network: bool,
}

impl RunOutcome {
    /// Whether it exited with code 0.
    pub fn succeeded(&self) -> bool {
        self.ending == Ending::Exited(0)
    }
}
