//! The one engine under every command: plan tests, build, run, check, score.
//!
//! It prints nothing. What happens along the way leaves as [`Event`]s.

mod batch;
mod build;
pub mod cache;
mod checker;
mod execute;
mod expectation;
mod explain;
mod interact;
mod memo;
mod programs;
mod result;
mod score;
mod shortcut;
mod suite;
mod toolchain;
mod trial;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use batch::{Entry, Plan, Remote};
pub use build::{Executable, Flavor, Header};
pub use execute::{Cancelled, NEVER};
pub use expectation::Expectation;
pub use explain::{Finding, compile_error};
use judge_base::text::Encoding;
use judge_base::units::GIB;
use judge_base::{Digest, Error, Result};
use judge_problem::Problem;
use judge_problem::language::{Language, Source};
use judge_sandbox::{Level, Sandbox, View};
use memo::Memo;
pub use memo::lock;
pub use programs::{Answer, Reference, read_all};
pub use result::{
    Explanation, Failure, Judged, Status, TestReport, TestResult, Verdict, optional_points, points,
};
use serde::Serialize;
use serde::de::DeserializeOwned;
pub use suite::{Invalid, Selection, Suite, Test};
pub use toolchain::{SYSTEM_PATHS, Toolchain};
pub use trial::Contestant;

use crate::cache::{Cache, Key, Shelf};

/// What one job is taken to need: a compiler, or a run with its output.
const MEMORY_PER_JOB: u64 = GIB;
/// Workers run the built-in references and the input reader.
const WORKER_STACK: usize = 16 << 20;

pub enum Event<'a> {
    Note(&'a str),
    Warning(&'a str),
    /// What is being worked on, for a live display.
    Activity(std::fmt::Arguments<'a>),
}

pub trait Listener: Send + Sync {
    fn hear(&self, event: Event);
}

#[derive(Clone)]
pub struct Settings {
    pub fingerprint: &'static str,
    pub jobs: Option<usize>,
    /// `None` picks the strongest level that works.
    pub level: Option<Level>,
    /// At the `none` level, root runs programs as another user. It needs one job, as two programs
    /// of one user can read each other.
    pub leave_root: bool,
    pub cache_folder: Option<PathBuf>,
    pub cache_size: u64,
    /// Ignore cached verdicts.
    pub rerun: bool,
    pub encoding: Option<Encoding>,
}

/// Paths that no program may read, even where they lie inside a toolchain.
#[derive(Default)]
pub struct Secrets(BTreeSet<PathBuf>);

impl Secrets {
    /// A file takes its neighbours with it: they may be other students' work.
    pub fn add(&mut self, path: &Path) {
        if let Ok(real) = path.canonicalize() {
            self.0
                .extend(real.parent().filter(|_| real.is_file()).map(Path::to_owned));
            self.0.insert(real);
        }
    }

    pub fn add_problem(&mut self, problem: &Problem) {
        self.0.extend(problem.folder.clone());
        for source in problem.sources() {
            self.add(&source.entry().path);
        }
    }
}

/// A language's toolchain, and what its programs can see.
pub struct Runtime {
    pub toolchain: Toolchain,
    view: View,
    /// Of the language's row, the toolchain and the sandbox level.
    digest: Digest,
}

pub struct Engine {
    // Supervisors end before the cache removes their folders.
    sandbox: Sandbox,
    cache: Cache,
    pool: rayon::ThreadPool,
    settings: Settings,
    secrets: Secrets,
    listener: Arc<dyn Listener>,
    runtimes: Memo<String, Result<Arc<Runtime>>>,
    builds: build::Builds,
    self_tests: Memo<Key, Result<()>>,
}

impl Engine {
    pub fn start(
        settings: Settings,
        mut secrets: Secrets,
        listener: Arc<dyn Listener>,
    ) -> Result<Self> {
        let cache = open_cache(&settings, &*listener)?;
        secrets.add(cache.root());
        // The bundled problems' solvers lie in this binary.
        secrets
            .0
            .extend(std::env::current_exe().and_then(|path| path.canonicalize()));
        let jobs = settings.jobs.unwrap_or_else(default_jobs);
        let sandbox = open_sandbox(&settings, cache.session(), jobs)?;
        if sandbox.runs_as_other_user() {
            cache.let_others_reach_builds()?;
        }
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(jobs)
            .stack_size(WORKER_STACK);
        Ok(Self {
            sandbox,
            cache,
            pool: pool
                .build()
                .map_err(|error| Error::machine(format!("cannot start workers: {error}")))?,
            settings,
            secrets,
            listener,
            runtimes: Memo::default(),
            builds: build::Builds::default(),
            self_tests: Memo::default(),
        })
    }

    pub fn level(&self) -> Level {
        self.sandbox.level()
    }

    pub fn runs_as_other_user(&self) -> bool {
        self.sandbox.runs_as_other_user()
    }

    pub fn jobs(&self) -> usize {
        self.pool.current_num_threads()
    }

    pub fn cache(&self) -> &Cache {
        &self.cache
    }

    /// Runs `work` where rayon's parallel iterators use the engine's workers.
    pub fn on_workers<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        self.pool.install(work)
    }

    pub fn tell(&self, event: Event) {
        self.listener.hear(event);
    }

    pub fn runtime(&self, language: &Language) -> Result<Arc<Runtime>> {
        self.runtimes.get(language.id.clone(), || {
            let toolchain = Toolchain::find(language, &self.cache)?;
            Ok(Arc::new(Runtime {
                view: View::new(&toolchain.paths(), &self.secrets.0),
                digest: Digest::of_value(&(language.digest, &toolchain, self.level())),
                toolchain,
            }))
        })
    }

    /// A result kept beside the verdicts, and ignored like them after `--rerun`.
    pub fn remembered<T: Serialize + DeserializeOwned>(
        &self,
        key: Key,
        compute: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        if !self.settings.rerun
            && let Some(known) = self.cache.record(Shelf::Verdicts, key)
        {
            return Ok(known);
        }
        let value = compute()?;
        // Forgetting it costs only time.
        let _ = self.cache.store(Shelf::Verdicts, key, &value);
        Ok(value)
    }

    /// Covers all that affects what a source builds to.
    pub fn source_key(&self, source: &Source) -> Result<Key> {
        Ok(Key::of(&(
            self.runtime(&source.language)?.digest,
            source.digest(),
        )))
    }
}

fn open_cache(settings: &Settings, listener: &dyn Listener) -> Result<Cache> {
    let reason = match &settings.cache_folder {
        Some(folder) => match Cache::open(folder, settings.cache_size, settings.fingerprint) {
            Ok(cache) => return Ok(cache),
            Err(error) => format!("cannot use the cache in {}: {error}", folder.display()),
        },
        None => "this user has no cache folder".into(),
    };
    let warning = format!("{reason}; nothing is kept from this run (--cache-dir chooses another)");
    listener.hear(Event::Warning(&warning));
    Ok(Cache::temporary()?)
}

/// A level that was asked for by name is never replaced by a weaker one.
fn open_sandbox(settings: &Settings, folder: &Path, jobs: usize) -> Result<Sandbox> {
    let open = |level: Level| {
        Sandbox::open(level, settings.leave_root, folder, jobs).map_err(|reason| {
            let remedy = level.remedy();
            Error::machine(format!(
                "the `{level}` sandbox does not work here: {reason}\n{remedy}"
            ))
        })
    };
    match settings.level {
        Some(level) => open(level),
        None => open(Level::Namespaces)
            .or_else(|_| open(Level::Landlock))
            .or_else(|_| open(Level::None)),
    }
}

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, Into::into)
}

fn default_jobs() -> usize {
    let by_memory =
        judge_sandbox::available_memory().map_or(u64::MAX, |bytes| bytes / MEMORY_PER_JOB);
    (cores() as u64).min(by_memory).max(1) as usize
}
