//! A built program, and the jobs that run it.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use judge_base::units::{GIB, KIB, MIB};
use judge_problem::RunLimits;
use judge_problem::language::{Language, Source, Startup};
use judge_sandbox::{Ending, Job, Limits, RunOutcome};
use object::read::elf::{FileHeader, ProgramHeader};
use object::{LittleEndian, ReadCache};

use super::project::{kept_names, start_command};
use super::toolchain::Runtime;
use super::watcher::Watcher;

const STDOUT_NAMES: [&str; 3] = ["/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"];

/// A program in the cache that is ready to run.
#[derive(Clone)]
pub struct Executable {
    pub(crate) language: Arc<Language>,
    runtime: Arc<Runtime>,
    folder: PathBuf,
    /// The file or class that starts the program.
    entry: String,
    /// Its exit code is garbage, as after `void main()`.
    any_exit_code: bool,
    reopens_stdout: bool,
    /// Its data files, of which each run gets a copy that it may change.
    data: Vec<(String, PathBuf)>,
    /// The programs that a course's command has made. Each run finds them in its working folder.
    programs: Vec<(String, PathBuf)>,
    /// What starts it in that case.
    own_command: Option<Vec<String>>,
    /// The folder of its language's start-up file, if it needs that.
    startup_folder: Option<PathBuf>,
    /// What marks its asks for input, where prompts are ignored.
    pub(super) watcher: Option<Watcher>,
}

/// The start-up file that a source needs, and its folder. That lies beside the program's own, so that
/// it takes no name from the program.
pub(super) fn startup_of<'a>(source: &'a Source, program: &Path) -> Option<(&'a Startup, PathBuf)> {
    let startup = source.language.startup.as_ref()?;
    let is_needed = source
        .files
        .iter()
        .any(|file| startup.when.is_match(&file.text));
    is_needed.then(|| (startup, program.with_file_name("startup")))
}

impl Executable {
    pub(super) fn new(
        source: &Source,
        runtime: Arc<Runtime>,
        folder: PathBuf,
        entry: String,
    ) -> Self {
        let texts = || source.files.iter().map(|file| &file.text);
        let made = source.project.iter().flat_map(|_| kept_names(&folder));
        Self {
            programs: made.map(|name| (name.clone(), folder.join(name))).collect(),
            own_command: source
                .project
                .as_ref()
                .map(|_| start_command(&folder, &entry)),
            any_exit_code: texts().any(|text| source.language.leaves_exit_code_open(text)),
            reopens_stdout: texts().any(|text| STDOUT_NAMES.iter().any(|name| text.contains(name))),
            startup_folder: startup_of(source, &folder)
                .filter(|_| source.project.is_none())
                .map(|(_, folder)| folder),
            data: source
                .data
                .iter()
                .map(|file| (file.name.clone(), folder.join(&file.name)))
                .collect(),
            watcher: None,
            language: source.language.clone(),
            runtime,
            folder,
            entry,
        }
    }

    /// Whether a course's command has made it, so that its language's commands do not start it.
    pub(crate) fn is_project(&self) -> bool {
        self.own_command.is_some()
    }

    /// Whether a run of it ended normally.
    pub(crate) fn succeeded(&self, outcome: &RunOutcome) -> bool {
        outcome.succeeded() || (self.any_exit_code && matches!(outcome.ending, Ending::Exited(_)))
    }

    /// Takes the cache's paths out of a crash report.
    pub(crate) fn without_cache_paths(&self, stderr: &str) -> String {
        // Most runs print none, and preparing the search is a hundredth of a tiny test.
        if stderr.is_empty() {
            return String::new();
        }
        stderr.replace(&format!("{}/", self.folder.display()), "")
    }

    /// The job that runs the program. It is stopped at `limits`; a managed runtime gets its own memory
    /// on top.
    pub fn job(&self, arguments: &[String], limits: RunLimits) -> Job {
        let mut job = self.job_with_command(&self.language.run, limits);
        job.argv.extend_from_slice(arguments);
        job
    }

    /// The folder that holds its files.
    pub(crate) fn folder(&self) -> &Path {
        &self.folder
    }

    /// The file or class that starts it.
    pub(crate) fn entry(&self) -> &str {
        &self.entry
    }

    /// Its job without what is this program's alone: its folder and its start-up file.
    pub(crate) fn shared_job(&self, limits: RunLimits) -> Job {
        let bare = Self {
            startup_folder: None,
            ..self.clone()
        };
        let mut job = bare.job(&[], limits);
        job.readable = job.readable.without(&self.folder);
        job
    }

    /// The job that runs the program with another of its row's commands.
    pub(crate) fn job_with_command(&self, command: &[String], limits: RunLimits) -> Job {
        let language = &self.language;
        let memory = limits.memory + language.runtime_memory.map_or(0, |size| size.0);
        // A runtime must notice the end of its stack before the kernel does. The JVM's most is 1 GiB.
        let runtime_stack = limits
            .memory
            .min(GIB)
            .min(judge_sandbox::largest_stack() / 8 * 7);
        let mut variables = self
            .runtime
            .toolchain
            .variables()
            .word("dir", self.folder.display())
            .word("entry", &self.entry)
            .word("memory_mib", (limits.memory / MIB).max(1))
            .word("roomy_memory_mib", limits.memory / MIB + 34)
            .word(
                "roomy_memory_hex",
                format_args!("{:x}", limits.memory + 34 * MIB),
            )
            .word("soft_memory_mib", (limits.memory / MIB * 3 / 4).max(1))
            .word("stack_mib", (runtime_stack / MIB).max(1))
            .word("stack_kib", runtime_stack / KIB);

        let mut env = self.runtime.toolchain.environment();
        let (mut own_env, mut readable) = (
            language.env.clone(),
            self.runtime.readable.with(&self.folder),
        );
        if let Some((startup, folder)) = language.startup.as_ref().zip(self.startup_folder.as_ref())
        {
            let search_path = own_env.entry(startup.search_path.clone());
            search_path
                .and_modify(|rest| rest.insert_str(0, "{startup}:"))
                .or_insert("{startup}".into());
            variables = variables.word("startup", folder.display());
            readable = readable.with(folder);
        }
        env.extend(variables.environment(&own_env));
        let argv = self
            .own_command
            .clone()
            .unwrap_or_else(|| variables.command(command));
        let mut job = Job {
            argv,
            env,
            readable,
            build_folder: None,
            // Processes that write to one file in memory at once would overwrite each other.
            wants_pipe: self.reopens_stdout || limits.processes > 1,
            warm: None,
            links: Vec::new(),
            copies: self.data.clone(),
            programs: self.programs.clone(),
            limits: Limits {
                cpu: limits.time,
                wall: limits.time * 2 + Duration::from_secs(1),
                memory,
                stack: memory,
                output: limits.output,
                processes: (limits.processes > 1).then_some(limits.processes),
            },
        };
        if let Some(watcher) = &self.watcher {
            watcher.attach(&mut job, self.is_project());
        }
        job
    }

    /// The file that its build made, if it is a native program.
    pub(crate) fn artifact(&self) -> Option<PathBuf> {
        if self.is_project() {
            return Some(self.folder.join(&self.entry));
        }
        let name = self.language.artifact.as_ref()?;
        self.language.is_native().then(|| self.folder.join(name))
    }

    /// The size in memory of a native program's largest segment, which holds its static arrays.
    pub(crate) fn static_size(&self) -> Option<u64> {
        let file = ReadCache::new(File::open(self.artifact()?).ok()?);
        let header = object::elf::FileHeader64::<LittleEndian>::parse(&file).ok()?;
        let segments = header.program_headers(LittleEndian, &file).ok()?;
        segments
            .iter()
            .map(|segment| segment.p_memsz(LittleEndian))
            .max()
    }
}
