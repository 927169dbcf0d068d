//! Builds a source into something that can be run, once, and keeps the result.

mod bulk;
mod compile;
mod compiler;
mod course;
mod executable;
mod failure;
mod includes;
mod libraries;
mod precompile;
mod project;
mod sampler;
mod self_test;
mod toolchain;
mod warnings;
mod watcher;
mod windows;
mod workspace;

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

pub use executable::Executable;
pub use failure::CompileFailure;
use judge_base::{Digest, Result};
use judge_problem::RunLimits;
use judge_problem::language::{Language, Source};
use judge_sandbox::{Job, ReadablePaths};
use libraries::Libraries;
pub use precompile::Header;
use toolchain::Runtime;
pub use toolchain::{SYSTEM_PATHS, Toolchain};
pub(crate) use watcher::can_watch;

use crate::cache::Cache;
use crate::cache::keys::BuildKey;
use crate::event::{Event, Listener};
use crate::flavor::Flavor;
use crate::runner::Runner;
use crate::settings::HiddenPaths;
use crate::sync::Memo;

/// The part of a cache entry that a run can see.
const PROGRAM_FOLDER: &str = "program";

/// The result of a build.
#[derive(Clone)]
pub struct Built {
    /// The program, or why there is none.
    pub program: Result<Arc<Executable>, CompileFailure>,
    /// Whether it came from the cache of an earlier command.
    pub was_cached: bool,
}

/// What the cache keeps of a build: the file or class that starts it, or why there is none.
type Summary = Result<String, CompileFailure>;

/// Gives the source of a language's warm server, if that has to be built.
type WarmServer = fn(&Arc<Language>) -> Option<Source>;

/// Finds toolchains and compiles. It does each piece of work once, however many workers ask for it.
pub struct Builder {
    runner: Runner,
    hidden_paths: HiddenPaths,
    listener: Arc<dyn Listener>,
    /// A build in bulk takes the server along.
    warm_server: WarmServer,
    /// By the language's id.
    runtimes: Memo<String, Arc<Runtime>>,
    /// By the language's id.
    libraries: Memo<String, Arc<Libraries>>,
    builds: Memo<(Digest, Flavor), Built>,
    /// By the language's id.
    self_test_builds: Memo<String, Option<Arc<Executable>>>,
    /// By the language's id and the memory limit.
    self_tests: Memo<(String, u64), ()>,
    /// By the language's id.
    working_quick_runs: Memo<String, bool>,
    /// By the language's id.
    warm_folders: Memo<String, PathBuf>,
    /// By the language's id.
    watchers: Memo<String, watcher::Watcher>,
    /// How many builds have wanted each header that is not precompiled.
    header_demand: Mutex<HashMap<Digest, precompile::Demand>>,
}

impl Builder {
    pub(crate) fn new(
        runner: Runner,
        hidden_paths: HiddenPaths,
        listener: Arc<dyn Listener>,
        warm_server: WarmServer,
    ) -> Self {
        Self {
            runner,
            hidden_paths,
            listener,
            warm_server,
            runtimes: Memo::default(),
            libraries: Memo::default(),
            builds: Memo::default(),
            self_test_builds: Memo::default(),
            self_tests: Memo::default(),
            working_quick_runs: Memo::default(),
            warm_folders: Memo::default(),
            watchers: Memo::default(),
            header_demand: Mutex::default(),
        }
    }

    pub(crate) fn runner(&self) -> &Runner {
        &self.runner
    }

    pub(crate) fn cache(&self) -> &Cache {
        self.runner.cache()
    }

    pub(crate) fn emit(&self, event: Event) {
        self.listener.on_event(event);
    }

    /// The language's toolchain. That it is missing is a fault of the machine.
    pub fn toolchain(&self, language: &Language) -> Result<Arc<Toolchain>> {
        Ok(self.runtime(language)?.toolchain.clone())
    }

    fn runtime(&self, language: &Language) -> Result<Arc<Runtime>> {
        self.runtimes.get(language.id.clone(), || {
            let toolchain = Toolchain::find(language, self.cache())?;
            tracing::debug!(language = language.id, tool = ?toolchain.tool.display(), version = toolchain.version, "toolchain");
            let libraries = self.libraries(language, &toolchain)?;
            Ok(Arc::new(Runtime {
                readable: ReadablePaths::new(&toolchain.paths(), &self.hidden_paths.0),
                digest: Digest::of_value(&(language.digest, &toolchain, libraries.digest, self.runner.level())),
                toolchain: Arc::new(toolchain),
            }))
        })
    }

    fn libraries(&self, language: &Language, toolchain: &Toolchain) -> Result<Arc<Libraries>> {
        let find = || Ok(Arc::new(Libraries::find(language, &toolchain.paths())));
        self.libraries.get(language.id.clone(), find)
    }

    /// A digest of all that affects what a source builds to, for cache keys.
    pub fn source_digest(&self, source: &Source) -> Result<Digest> {
        let runtime = self.runtime(&source.language)?;
        let packages = self
            .libraries(&source.language, &runtime.toolchain)?
            .used_by(source);
        Ok(Digest::of_value(&(
            runtime.digest,
            source.digest(),
            packages,
        )))
    }

    /// Builds a source, unless the cache has it. A broken toolchain is an error, and nobody's CE.
    pub fn build(&self, source: &Source, flavor: Flavor) -> Result<Built> {
        let key = self.build_key(source, flavor)?;
        let mut built = self.builds.get((key.source, flavor), || {
            let name = source.entry().path.display();
            self.emit(Event::Activity(format_args!("compiling {name}")));
            self.build_or_fetch(source, flavor, |_| {
                self.require_working_compiler(&source.language)
            })
        })?;
        built.program = built
            .program
            .map_err(|failure| failure.with_own_names(source));
        Ok(built)
    }

    /// Does ahead what the builds of these sources can share. Call it on the engine's workers.
    pub fn expect_builds(&self, sources: &[&Source]) {
        let mut seen = HashSet::new();
        let mut unbuilt = sources.to_vec();
        unbuilt.retain(|source| {
            let is_new = |key: BuildKey| seen.insert(key.source) && !self.cache().has_folder(&key);
            let is_ours = source.defect.is_none() && !source.has_course_build();
            is_ours && self.build_key(source, Flavor::Contest).is_ok_and(is_new)
        });
        unbuilt
            .iter()
            .for_each(|source| self.expect_headers(source));
        self.build_in_bulk(unbuilt);
    }

    /// The job of the language's `quick_run`, if that works here.
    pub(crate) fn quick_job(&self, program: &Executable, limits: RunLimits) -> Option<Job> {
        let command = &program.language.quick_run;
        (!command.is_empty()
            && !program.is_project()
            && self.has_working_quick_run(&program.language))
        .then(|| program.job_with_command(command, limits))
    }

    fn build_key(&self, source: &Source, flavor: Flavor) -> Result<BuildKey> {
        Ok(BuildKey {
            source: self.source_digest(source)?,
            flavor,
        })
    }

    /// A new failure is shown to `confirm` before it is believed and cached.
    fn build_or_fetch(
        &self,
        source: &Source,
        flavor: Flavor,
        confirm: impl FnOnce(&CompileFailure) -> Result<()>,
    ) -> Result<Built> {
        let (key, runtime) = (
            self.build_key(source, flavor)?,
            self.runtime(&source.language)?,
        );
        let cached = self.cache().folder::<_, Summary>(&key);
        let was_cached = cached.is_some();
        let (folder, summary) = match cached {
            Some(entry) => entry,
            None => {
                let draft = self.cache().scratch_folder()?;
                let summary =
                    self.compile(source, flavor, &runtime, &draft.path().join(PROGRAM_FOLDER))?;
                if let Err(failure) = &summary {
                    confirm(failure)?;
                    if failure.is_timeout() {
                        return Ok(Built {
                            program: Err(failure.clone()),
                            was_cached,
                        });
                    }
                }
                self.cache().put_folder(&key, draft, summary)?
            }
        };
        let (path, failure) = (source.entry().path.display(), summary.as_ref().err());
        tracing::debug!(source = ?path, ?flavor, was_cached, failure = ?failure.map(CompileFailure::cause), "build");
        let is_judged = summary.is_ok() && matches!(flavor, Flavor::Contest | Flavor::Sanitized);
        let watcher = is_judged.then(|| self.watcher(source)).transpose()?;
        let executable = |entry| {
            let mut program = Executable::new(source, runtime, folder.join(PROGRAM_FOLDER), entry);
            program.watcher = watcher.flatten();
            program
        };
        Ok(Built {
            program: summary.map(executable).map(Arc::new),
            was_cached,
        })
    }
}
