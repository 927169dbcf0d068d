//! One call of a compiler, in the sandbox and under limits of its own.

use std::fs::File;
use std::io;
use std::os::fd::AsFd;
use std::time::Duration;

use judge_base::units::{GIB, MIB};
use judge_base::{Error, IoContext, Result};
use judge_problem::language::{Cargo, CargoLibrary, Language, Retry, Source, Variables};
use judge_sandbox::{Ending, Job, Limit, Limits, ReadablePaths, RunOutcome, Scheduling, Streams};

use super::failure::CompilerLimit;
use super::toolchain::Runtime;
use super::workspace::Workspace;
use crate::cache::cache_error;
use crate::flavor::Flavor;
use crate::runner::{NEVER, Runner};

/// The CPU time for a build, unless its language gives another.
pub(super) const BUILD_TIME: Duration = Duration::from_secs(20);
/// As a `link_map`, the compiler's standard output.
const STDOUT: &str = "-";
/// They come after the row's own flags, and so prevail. A symbol that is missing fails the build.
const LIBRARY_FLAGS: [&str; 8] = [
    "-xc",
    "-std=gnu11",
    "-O2",
    "-w",
    "-fno-builtin",
    "-fPIC",
    "-shared",
    "-Wl,-z,defs,--no-as-needed,-ldl,--as-needed",
];

/// One call of a compiler.
#[derive(Clone)]
pub(super) struct Compilation<'a> {
    language: &'a Language,
    runtime: &'a Runtime,
    /// The entry comes first.
    sources: Vec<String>,
    /// The user's `-D` and `-I`, which come before `flags`.
    own_flags: Vec<String>,
    pub(super) command: &'a [String],
    /// A course's command, which takes the place of `command` and has no placeholders.
    pub(super) verbatim: Option<&'a [String]>,
    /// A folder of the workspace in which programs are looked for first.
    pub(super) first_on_path: Option<&'a str>,
    pub(super) readable: ReadablePaths,
    pub(super) flags: Vec<String>,
    pub(super) warm_flags: &'a [String],
    pub(super) limits: Limits,
    pub(super) scheduling: Scheduling,
}

impl<'a> Compilation<'a> {
    /// The language's `compile` command, without flags and under the usual limits.
    pub(super) fn new(language: &'a Language, runtime: &'a Runtime, sources: Vec<String>) -> Self {
        let time = language.compile_time.map_or(BUILD_TIME, |time| time.0);
        Self {
            language,
            runtime,
            sources,
            own_flags: Vec::new(),
            command: &language.compile,
            verbatim: None,
            first_on_path: None,
            readable: runtime.readable.clone(),
            flags: Vec::new(),
            warm_flags: &[],
            limits: Limits {
                cpu: time,
                wall: time * 2,
                memory: 3 * GIB / 2,
                stack: 256 * MIB,
                output: 128 * MIB,
                processes: None,
            },
            scheduling: Scheduling::Concurrent,
        }
    }

    /// The same for a source's files, with the user's flags for it.
    pub(super) fn of_source(source: &'a Source, runtime: &'a Runtime) -> Self {
        let sources = source.compiled().iter();
        let sources = sources.map(|file| format!("./{}", file.name));
        Self {
            own_flags: source.own_flags.clone(),
            ..Self::new(&source.language, runtime, sources.collect())
        }
    }

    /// Runs it. A failure that is the machine's doing is an error.
    pub(super) fn run(&self, runner: &Runner, workspace: &Workspace) -> Result<RunOutcome> {
        // A whole link map takes the linker three times as long to write as the table alone.
        let prints_table = self.language.link_map.as_deref() == Some(STDOUT)
            && self.flags.iter().any(|flag| flag.contains("--cref"));
        let table = prints_table.then(|| File::create(workspace.path().join(STDOUT)));
        let table = table.transpose().map_err(cache_error)?;
        let nothing = File::open("/dev/null").context("open /dev/null")?;
        let streams = Streams {
            stdin: nothing.as_fd(),
            stdout: table.as_ref().map(AsFd::as_fd),
            extra: &[],
            folder: None,
        };
        let outcome = runner.run(&self.job(workspace), streams, self.scheduling, NEVER)?;
        if was_killed_from_outside(&outcome) {
            return Err(Error::machine(
                "the compiler was killed from outside; is the machine out of memory?",
            ));
        }
        if !outcome.succeeded() {
            runner.require_disk_space()?;
            // The compiler has removed its half-written files, so some space is free again.
            let log = outcome.stderr.to_lowercase();
            let is_tight = runner.cache().free_space() < 2 * self.limits.output;
            if (is_tight && log.contains("no space left on device"))
                || log.contains("disk quota exceeded")
            {
                return Err(cache_error(io::ErrorKind::StorageFull.into()));
            }
        }
        Ok(outcome)
    }

    /// Builds a Cargo project's library with the same flags, and then the program against it.
    pub(super) fn run_after_library(
        &self,
        cargo: &'a Cargo,
        library: &CargoLibrary,
        runner: &Runner,
        workspace: &Workspace,
    ) -> Result<RunOutcome> {
        let first = Self {
            command: &cargo.compile,
            sources: vec![format!("./{}", library.root)],
            ..self.clone()
        };
        let outcome = first.run(runner, workspace)?;
        if !outcome.succeeded() {
            return Ok(outcome);
        }
        let mut program = self.clone();
        program.flags.extend(
            Variables::default()
                .word("library", &library.name)
                .command(&cargo.flags),
        );
        program.run(runner, workspace)
    }

    fn job(&self, workspace: &Workspace) -> Job {
        let toolchain = &self.runtime.toolchain;
        let variables = toolchain
            .variables()
            .word("dir", workspace.path().display())
            .word("entry", &self.sources[0])
            .list("flags", [&self.own_flags[..], &self.flags].concat())
            .list("warm_flags", self.warm_flags.to_vec())
            .list("sources", self.sources.clone());
        let mut env = toolchain.environment();
        env.extend(variables.environment(&self.language.compile_env));
        if let Some(folder) = self.first_on_path {
            let start = format!("PATH={}:", workspace.path().join(folder).display());
            let paths = env.iter_mut().filter(|entry| entry.starts_with("PATH="));
            paths.for_each(|entry| *entry = entry.replacen("PATH=", &start, 1));
        }
        Job {
            argv: self
                .verbatim
                .map_or_else(|| variables.command(self.command), Vec::from),
            env,
            readable: self.readable.clone(),
            build_folder: Some(workspace.path().to_owned()),
            wants_pipe: false,
            warm: None,
            links: Vec::new(),
            copies: Vec::new(),
            programs: Vec::new(),
            limits: self.limits,
        }
    }

    /// The limit that ended a failed run of it, if one did.
    pub(super) fn exceeded_limit(&self, outcome: &RunOutcome) -> Option<CompilerLimit> {
        let file_size = CompilerLimit::FileSize(self.limits.output);
        match outcome.ending {
            Ending::Exceeded(Limit::Cpu | Limit::Idle) => {
                Some(CompilerLimit::Time(self.limits.cpu))
            }
            Ending::Exceeded(Limit::Memory) => Some(CompilerLimit::Memory(self.limits.memory)),
            Ending::Exceeded(Limit::Threads) => Some(CompilerLimit::Threads),
            Ending::Exceeded(Limit::Processes) => {
                self.limits.processes.map(CompilerLimit::Processes)
            }
            Ending::Exceeded(Limit::Scratch) if self.limits.processes.is_some() => {
                Some(CompilerLimit::Disk)
            }
            Ending::Exceeded(Limit::Output | Limit::Scratch) => Some(file_size),
            // The limit may have struck a process that the compiler started.
            _ => ["File size limit exceeded", "File too large"]
                .iter()
                .any(|words| outcome.stderr.contains(words))
                .then_some(file_size),
        }
    }
}

/// The flags for a first try at a build, or for a `retry`.
pub(super) fn flags(
    language: &Language,
    runtime: &Runtime,
    flavor: Flavor,
    retry: Option<&Retry>,
) -> Vec<String> {
    let own = if retry.is_some_and(|retry| retry.replace) {
        &[][..]
    } else {
        &language.flags
    };
    let library = LIBRARY_FLAGS.map(String::from);
    let mut line_numbers = language.debug.clone();
    line_numbers.retain(|flag| flag.starts_with("-g"));
    let special = match flavor {
        Flavor::Debug => &language.debug[..],
        Flavor::Sampled => &line_numbers,
        Flavor::Library => &library,
        Flavor::Sanitized => &language.sanitize[..],
        Flavor::Contest if retry.is_some_and(|retry| retry.plain) => &[],
        Flavor::Contest => &runtime.toolchain.faster_flags,
    };
    [own, special, retry.map_or(&[], |retry| &retry.flags)].concat()
}

/// The flags that a flavor adds to a course's. Its checks must not bring warnings that stop the build.
pub(super) fn check_flags(language: &Language, runtime: &Runtime, flavor: Flavor) -> Vec<String> {
    if flavor == Flavor::Contest {
        return Vec::new();
    }
    let mut added = flags(language, runtime, flavor, None).split_off(language.flags.len());
    added.extend(language.local_include.iter().map(|_| "-w".into()));
    added
}

fn was_killed_from_outside(outcome: &RunOutcome) -> bool {
    // Lines about the source start with a place or an indent, and not with the driver's name.
    let reports_kill = |line: &str| {
        line.split_once(": fatal error: Killed signal terminated program")
            .is_some_and(|(driver, _)| !driver.contains([':', ' ']))
    };
    match outcome.ending {
        Ending::Signalled(signal) => signal == libc::SIGKILL && !outcome.signalled_itself,
        // At a limit we kill them all, and the driver may live long enough to report it.
        Ending::Exited(0) | Ending::Exceeded(_) => false,
        Ending::Exited(_) => outcome.stderr.lines().any(reports_kill),
    }
}
