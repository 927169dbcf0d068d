//! Runs a language's compiler in the sandbox, under limits of its own.

use std::collections::VecDeque;
use std::fs::File;
use std::os::fd::AsFd;
use std::path::Path;
use std::time::Duration;

use judge_base::text::clip;
use judge_base::units::{GIB, MIB, Size, Time};
use judge_base::{Error, Result};
use judge_problem::language::{Language, Retry, Source, main_class};
use judge_sandbox::{Company, Ending, Job, Limit, Limits, Outcome, Streams, View};

use super::workspace::{Workspace, take};
use super::{Flavor, Summary};
use crate::execute::NEVER;
use crate::{Engine, Runtime};

pub const BUILD_LIMITS: Limits = Limits {
    cpu: Duration::from_secs(20),
    wall: Duration::from_secs(40),
    memory: 3 * GIB / 2,
    stack: 256 * MIB,
    output: 128 * MIB,
};
/// As a `link_map`, the compiler's standard output.
const STDOUT: &str = "-";
const LOG_LINES: usize = 100;
const LOG_WIDTH: usize = 400;

/// One call of a compiler.
pub struct Compilation<'a> {
    pub language: &'a Language,
    pub command: &'a [String],
    pub runtime: &'a Runtime,
    pub view: &'a View,
    pub flags: Vec<String>,
    pub warm_flags: &'a [String],
    /// The entry comes first.
    pub sources: Vec<String>,
    pub limits: Limits,
}

impl Engine {
    /// On success, what a run needs is in `destination`.
    pub(super) fn compile(
        &self,
        source: &Source,
        flavor: Flavor,
        runtime: &Runtime,
        destination: &Path,
    ) -> Result<Summary> {
        let language = &source.language;
        let workspace = Workspace::new(&self.cache, source)?;
        if !language.compile.is_empty()
            && let Some(log) = self.compile_with_retries(source, flavor, runtime, &workspace)?
        {
            let log = log.replace(&format!("{}/", workspace.path().display()), "");
            return Ok(Summary::Failed { log });
        }
        Self::collect(source, workspace.path(), destination)
    }

    /// Takes the program from the folder in which it was compiled.
    pub(super) fn collect(source: &Source, folder: &Path, destination: &Path) -> Result<Summary> {
        let (language, entry) = (&source.language, source.entry().name.clone());
        let Some(pattern) = &language.artifact else {
            Workspace::write_sources(source, destination)?;
            return Ok(Summary::Ready { entry });
        };
        let artifacts = take(folder, pattern, destination)?;
        if !language.classes {
            if artifacts.is_empty() {
                let log = "the compiler made no program; is there a main function?".into();
                return Ok(Summary::Failed { log });
            }
            return Ok(Summary::Ready { entry });
        }
        let read = |name: String| Ok((name.clone(), std::fs::read(destination.join(name))?));
        let classes = artifacts
            .into_iter()
            .map(read)
            .collect::<Result<Vec<_>>>()?;
        let stems = source
            .files
            .iter()
            .filter_map(|file| Path::new(&file.name).file_stem()?.to_str());
        Ok(match main_class(&classes, &stems.collect::<Vec<_>>()) {
            Ok(entry) => Summary::Ready { entry },
            Err(log) => Summary::Failed { log },
        })
    }

    /// `None` on success, and else the most helpful of the logs.
    fn compile_with_retries(
        &self,
        source: &Source,
        flavor: Flavor,
        runtime: &Runtime,
        workspace: &Workspace,
    ) -> Result<Option<String>> {
        let language = &*source.language;
        let sources: Vec<_> = source
            .compiled()
            .iter()
            .map(|file| format!("./{}", file.name))
            .collect();
        let warm_flags = self.warm_up(&source.language, workspace)?;
        let mut header = self.precompiled_header(source, flavor)?;
        let mut logs: Vec<String> = Vec::new();
        let mut tries: VecDeque<_> = [None]
            .into_iter()
            .chain(language.retry.iter().map(Some))
            .collect();
        let mut is_plain = false;
        while let Some(retry) = tries.pop_front() {
            if retry.is_some_and(|retry| !logs.iter().any(|log| retry.when.is_match(log))) {
                continue;
            }
            let mut flags = flags(language, runtime, flavor, retry);
            flags.retain(|flag| !is_plain || !runtime.toolchain.faster_flags.contains(flag));
            let mut view = runtime.view.clone();
            if let Some(header) = &header {
                flags.extend(header.flags());
                view = view.with(&header.folder);
            }
            let compilation = Compilation {
                language,
                command: &language.compile,
                runtime,
                view: &view,
                flags,
                warm_flags,
                sources: sources.clone(),
                limits: BUILD_LIMITS,
            };
            let outcome = self.run_compiler(compilation, workspace)?;
            if outcome.succeeded() {
                if is_plain
                    || !language
                        .link_map
                        .as_ref()
                        .is_some_and(|map| workspace.replaces_library_symbol(map))
                {
                    return Ok(None);
                }
                is_plain = true;
                tries.push_front(retry);
                continue;
            }
            // Neither a CE nor its log may depend on what the cache happens to hold.
            if header.take().is_some() {
                tries.push_front(retry);
                continue;
            }
            if let Some(limit) = exceeded_limit(&outcome) {
                if !logs.is_empty() {
                    break;
                }
                return Ok(Some(format!(
                    "{limit}\n{}",
                    clip(&outcome.stderr, LOG_LINES, LOG_WIDTH)
                )));
            }
            // Of equal logs the first is shown, and the faster linker leaves C++ names mangled.
            let is_plain_retry = retry.is_some_and(|retry| retry.plain);
            logs.insert(if is_plain_retry { 0 } else { logs.len() }, outcome.stderr);
        }
        // The standard that the code was written for finds the fewest errors in it.
        let names_source = |log: &String| source.files.iter().any(|file| log.contains(&file.name));
        let best = logs
            .iter()
            .min_by_key(|log| (!names_source(log), log.matches("error").count()));
        Ok(best.map(|log| clip(log, LOG_LINES, LOG_WIDTH)))
    }

    pub(super) fn run_compiler(
        &self,
        compilation: Compilation,
        workspace: &Workspace,
    ) -> Result<Outcome> {
        let Compilation {
            language,
            command,
            runtime,
            view,
            flags,
            warm_flags,
            sources,
            limits,
        } = compilation;
        // A whole link map takes the linker three times as long to write as the table alone.
        let table = (language.link_map.as_deref() == Some(STDOUT)
            && flags.iter().any(|it| it.contains("--cref")))
        .then(|| File::create(workspace.path().join(STDOUT)))
        .transpose()?;
        let variables = runtime
            .toolchain
            .variables()
            .word("dir", workspace.path().display())
            .word("entry", &sources[0])
            .list("flags", flags)
            .list("warm_flags", warm_flags.to_vec())
            .list("sources", sources);
        let mut env = runtime.toolchain.environment();
        env.extend(variables.environment(&language.compile_env));
        let job = Job {
            argv: variables.command(command),
            env,
            view: view.clone(),
            build_folder: Some(workspace.path().to_owned()),
            wants_pipe: false,
            is_forked: false,
            links: Vec::new(),
            limits,
        };
        let nothing = File::open("/dev/null")?;
        let streams = Streams {
            stdin: nothing.as_fd(),
            stdout: table.as_ref().map(AsFd::as_fd),
            extra: &[],
        };
        let outcome = self.run_job(&job, streams, Company::Shared, NEVER)?;
        if was_killed_from_outside(&outcome) {
            return Err(Error::machine(
                "the compiler was killed from outside; is the machine out of memory?",
            ));
        }
        if !outcome.succeeded() {
            self.require_disk_space()?;
            // The compiler has removed its half-written files, so some space is free again.
            let log = outcome.stderr.to_lowercase();
            let is_tight = self.cache.free_space() < 2 * limits.output;
            if (is_tight && log.contains("no space left on device"))
                || log.contains("disk quota exceeded")
            {
                return Err(std::io::Error::from(std::io::ErrorKind::StorageFull).into());
            }
        }
        Ok(outcome)
    }
}

pub fn flags(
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
    let special = match flavor {
        Flavor::Sanitized => &language.sanitize[..],
        Flavor::Contest if retry.is_some_and(|retry| retry.plain) => &[],
        Flavor::Contest => &runtime.toolchain.faster_flags,
    };
    [own, special, retry.map_or(&[], |retry| &retry.flags)].concat()
}

fn was_killed_from_outside(outcome: &Outcome) -> bool {
    // Lines about the source start with a place or an indent, and not with the driver's name.
    let reports_kill = |line: &str| {
        line.split_once(": fatal error: Killed signal terminated program")
            .is_some_and(|(driver, _)| !driver.contains([':', ' ']))
    };
    match outcome.ending {
        Ending::Signalled(signal) => signal == libc::SIGKILL,
        // At a limit we kill them all, and the driver may live long enough to report it.
        Ending::Exited(0) | Ending::Exceeded(_) => false,
        Ending::Exited(_) => outcome.stderr.lines().any(reports_kill),
    }
}

fn exceeded_limit(outcome: &Outcome) -> Option<String> {
    let size = format!("file size limit of {}", Size(BUILD_LIMITS.output));
    let limit = match outcome.ending {
        Ending::Exceeded(Limit::Cpu | Limit::Idle) => {
            format!("time limit of {}", Time(BUILD_LIMITS.cpu))
        }
        Ending::Exceeded(Limit::Memory) => format!("memory limit of {}", Size(BUILD_LIMITS.memory)),
        Ending::Exceeded(Limit::Threads) => "limit on threads".into(),
        Ending::Exceeded(Limit::Output | Limit::Scratch) => size,
        // The limit struck a process that the compiler started.
        _ if ["File size limit exceeded", "File too large"]
            .iter()
            .any(|it| outcome.stderr.contains(it)) =>
        {
            size
        }
        _ => return None,
    };
    Some(format!("the compiler went over its {limit}"))
}
