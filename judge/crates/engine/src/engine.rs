//! Puts the engine's parts together, and gives them a pool of workers.

use std::collections::HashMap;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use judge_base::units::{GIB, Size};
use judge_base::{Cancel, Error, Result};
use judge_problem::Problem;
use judge_sandbox::Level;

use crate::batch::{self, Entry};
use crate::build::Builder;
use crate::cache::Cache;
use crate::event::{Event, Listener};
use crate::programs::ProblemPrograms;
use crate::result::Judged;
use crate::runner::{Runner, cores};
use crate::settings::{HiddenPaths, Settings};
use crate::suite::{Plan, Selection, SuiteBuilder};
use crate::sync::lock;

/// What one job is taken to need: a compiler, or a run with its output.
const MEMORY_PER_JOB: u64 = GIB;
/// Workers run the built-in references and the input reader.
const WORKER_STACK: usize = 16 << 20;

/// The one engine under every command. Its parts are listed at the [top of the crate](crate).
pub struct Engine {
    builder: Builder,
    pool: rayon::ThreadPool,
    settings: Settings,
}

/// Other machines that judge with this engine's code.
pub trait Remote {
    /// Does what [`Engine::judge_all`] does. `advance` is called as each result arrives.
    fn judge_all(
        &self,
        engine: &Engine,
        entries: &[Entry],
        advance: &dyn Fn(),
    ) -> Result<Vec<Judged>>;
}

impl Engine {
    /// Opens the cache and the sandbox, and starts the workers.
    pub fn start(
        settings: Settings,
        mut hidden_paths: HiddenPaths,
        listener: Arc<dyn Listener>,
    ) -> Result<Self> {
        let cache = open_cache(&settings, &*listener)?;
        hidden_paths.add(cache.root());
        // The bundled problems' solvers lie in this binary.
        hidden_paths
            .0
            .extend(std::env::current_exe().and_then(|path| path.canonicalize()));
        let jobs = settings.jobs.unwrap_or_else(default_jobs);
        let runner = Runner::open(&settings, cache, jobs)?;
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(jobs)
            .stack_size(WORKER_STACK)
            .build()
            .map_err(|error| Error::machine(format!("cannot start workers: {error}")))?;
        Ok(Self {
            builder: Builder::new(runner, hidden_paths, listener, crate::warm::server_source),
            pool,
            settings,
        })
    }

    /// The part that runs jobs.
    pub fn runner(&self) -> &Runner {
        self.builder.runner()
    }

    /// The part that compiles.
    pub fn builder(&self) -> &Builder {
        &self.builder
    }

    /// The part that runs this problem's own programs.
    pub fn programs<'a>(&'a self, problem: &'a Problem) -> ProblemPrograms<'a> {
        ProblemPrograms::new(&self.builder, problem)
    }

    /// The part that gathers this problem's tests.
    pub fn suite_builder<'a>(&'a self, problem: &'a Problem) -> SuiteBuilder<'a> {
        SuiteBuilder::new(self.programs(problem), &self.pool, self.settings.encoding)
    }

    /// Where builds, tests and verdicts are kept.
    pub fn cache(&self) -> &Cache {
        self.runner().cache()
    }

    /// The token that stops the engine's work.
    pub fn cancel(&self) -> &Cancel {
        &self.settings.cancel
    }

    /// See [`Settings::fingerprint`].
    pub fn fingerprint(&self) -> &'static str {
        self.settings.fingerprint
    }

    /// How programs are confined.
    pub fn level(&self) -> Level {
        self.runner().level()
    }

    /// How many programs run at once.
    pub fn jobs(&self) -> usize {
        self.runner().jobs()
    }

    /// Runs `work` where rayon's parallel iterators use the engine's workers.
    pub fn on_workers<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        self.pool.install(work)
    }

    /// Passes an event to the listener.
    pub fn emit(&self, event: Event) {
        self.builder.emit(event);
    }

    /// Makes a problem's tests. A fault of the problem stays in the plan, so that other problems are
    /// still judged.
    pub fn plan(&self, problem: Arc<Problem>, selection: Selection) -> Result<Plan> {
        self.builder.require_means_for(&problem)?;
        let suite = match self.suite_builder(&problem).build(selection) {
            Err(error @ (Error::Usage(_) | Error::Cancelled)) => return Err(error),
            suite => suite,
        };
        Ok(Plan { problem, suite })
    }

    /// Judges one entry, with the help of idle workers. It fails only when cancelled: a fault is a JE.
    pub fn judge(&self, entry: &Entry) -> Result<Judged> {
        self.on_workers(|| batch::judge(&self.builder, entry))
    }

    /// Judges many entries. Results come in the order of `entries`, and are given to `report` as soon
    /// as that order allows.
    ///
    /// Each worker takes a whole entry, which keeps its supervisor's mounts warm. Workers that find
    /// none left help with the tests of those still running.
    pub fn judge_all(
        &self,
        entries: &[Entry],
        report: &(dyn Fn(usize, &Judged) + Sync),
    ) -> Result<Vec<Judged>> {
        let solutions = Vec::from_iter(
            (entries.iter()).filter_map(|entry| Some((&*entry.plan.problem, entry.solution()?))),
        );
        let sources: Vec<_> = solutions.iter().map(|(_, solution)| &**solution).collect();
        self.on_workers(|| {
            self.builder.expect_builds(&sources);
            crate::unit::expect_suites(&self.builder, &solutions);
        });
        drop(solutions);
        self.warn_of_small_stack(entries);
        let next = AtomicUsize::new(0);
        let done = Mutex::new((Vec::new(), HashMap::new()));
        self.pool.broadcast(|_| {
            loop {
                let index = next.fetch_add(1, Relaxed);
                let Some(Ok(judged)) = entries.get(index).map(|entry| self.judge(entry)) else {
                    return;
                };
                let (in_order, early) = &mut *lock(&done);
                early.insert(index, judged);
                while let Some(judged) = early.remove(&in_order.len()) {
                    report(in_order.len(), &judged);
                    in_order.push(judged);
                }
            }
        });
        self.cancel().check()?;
        Ok(std::mem::take(&mut lock(&done).0))
    }

    fn warn_of_small_stack(&self, entries: &[Entry]) {
        let stack = judge_sandbox::largest_stack();
        if entries
            .iter()
            .any(|entry| entry.plan.problem.limits.memory.0 > stack)
        {
            self.emit(Event::Warning(&format!(
                "programs get a stack of only {}, the hard limit here (ulimit -Hs); deep recursion may crash",
                Size(stack)
            )));
        }
    }
}

fn open_cache(settings: &Settings, listener: &dyn Listener) -> Result<Cache> {
    let reason = match &settings.cache_folder {
        Some(folder) => match Cache::open(folder, settings) {
            Ok(cache) => return Ok(cache),
            Err(error) => format!("cannot use the cache in {}: {error}", folder.display()),
        },
        None => "this user has no cache folder".into(),
    };
    let warning = format!("{reason}; nothing is kept from this run (--cache-dir chooses another)");
    listener.on_event(Event::Warning(&warning));
    Cache::temporary()
}

fn default_jobs() -> usize {
    let by_memory =
        judge_sandbox::available_memory().map_or(u64::MAX, |bytes| bytes / MEMORY_PER_JOB);
    (cores() as u64).min(by_memory).max(1) as usize
}
