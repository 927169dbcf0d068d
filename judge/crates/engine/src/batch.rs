//! Judges many submissions at once.
//!
//! Each worker takes a whole submission, which keeps its supervisor's mounts warm. Workers that
//! find none left help with the tests of those still running.

use std::collections::HashMap;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Mutex, OnceLock};

use judge_base::units::Size;
use judge_base::{Digest, Error, Result, interrupt};
use judge_problem::language::Source;
use judge_problem::{Checker, CheckerProgram, Jury, Problem};

use super::execute::{Cancelled, NEVER};
use super::memo::lock;
use super::result::GroupScore;
use super::score::{Standing, group_scores};
use super::{
    Contestant, Engine, Event, Expectation, Explanation, Failure, Flavor, Judged, Status, Suite,
    Test, TestReport, TestResult, Verdict,
};
use crate::cache::{Data, Key, Shelf};

const SHOWN_INPUT: u64 = 2048;

/// A problem and its tests, or the fault that kept them from being made.
pub struct Plan {
    pub problem: Arc<Problem>,
    pub suite: Result<Suite, String>,
}

pub struct Entry {
    /// As reports name it.
    pub name: String,
    /// The program, or why it could not be read.
    pub source: Result<Arc<Source>, String>,
    pub plan: Arc<Plan>,
    /// Run also the tests that cannot change the result.
    pub all_tests: bool,
    /// Look for the cause of a failure, which can take another build and run.
    pub explain: bool,
}

/// Other machines that judge with this engine's code.
pub trait Remote {
    /// Results come in the order of `entries`. `advance` hears of each as it arrives.
    fn judge_all(
        &self,
        engine: &Engine,
        entries: &[Entry],
        advance: &dyn Fn(),
    ) -> Result<Vec<Judged>>;
}

/// A submission's results under one set of conditions, by the digest of each test.
type Remembered = HashMap<Digest, TestResult>;

impl Engine {
    /// Results come in the order of `entries`, and are given to `report` as soon as that order allows.
    pub fn judge_all(
        &self,
        entries: &[Entry],
        report: &(dyn Fn(usize, &Judged) + Sync),
    ) -> Result<Vec<Judged>> {
        self.expect_builds(
            entries
                .iter()
                .filter(|entry| entry.plan.problem.drivers.is_empty())
                .filter_map(|entry| entry.source.as_deref().ok()),
        );
        self.warn_of_small_stack(entries);
        let next = AtomicUsize::new(0);
        let done = Mutex::new((Vec::new(), HashMap::new()));
        self.pool.broadcast(|_| {
            loop {
                let index = next.fetch_add(1, Relaxed);
                let judge = |entry| self.judge(entry, self.settings.rerun);
                let Some(judged) = entries.get(index).and_then(judge) else {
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
        if interrupt::requested() {
            return Err(Error::Cancelled);
        }
        Ok(std::mem::take(&mut lock(&done).0))
    }

    fn warn_of_small_stack(&self, entries: &[Entry]) {
        let stack = judge_sandbox::largest_stack();
        if entries
            .iter()
            .any(|entry| entry.plan.problem.limits.memory.0 > stack)
        {
            self.tell(Event::Warning(&format!(
                "programs get a stack of only {}, the hard limit here (ulimit -Hs); deep recursion may crash",
                Size(stack)
            )));
        }
    }

    /// Call on a worker. `rerun` ignores cached verdicts. `None` when interrupted.
    pub fn judge(&self, entry: &Entry, rerun: bool) -> Option<Judged> {
        let Plan { problem, suite } = &*entry.plan;
        let mut judged = Judged::unjudged(&entry.name, &entry.plan, self.level());
        let source = match &entry.source {
            Ok(source) => source,
            Err(reason) => {
                judged.status = Status::Unreadable;
                judged.explanation = Some(Explanation::plain(reason));
                return Some(judged);
            }
        };
        judged.language = Some(source.language.id.clone());
        let result = suite.as_ref().map_err(Error::fault).and_then(|suite| {
            judged.tests = suite
                .tests
                .iter()
                .map(|test| TestReport::new(&test.name, None))
                .collect();
            judged.toolchain = Some(self.runtime(&source.language)?.toolchain.version.clone());
            let whole = problem.completed(source);
            self.judge_source(entry, entry.all_tests, rerun, &whole, suite, &mut judged)?;
            // What a package requires of its solution may happen on a test that was skipped.
            let is_own =
                |jury: &&Jury| jury.source.as_ref().is_ok_and(|it| Arc::ptr_eq(it, source));
            match problem
                .package
                .jury
                .iter()
                .find(is_own)
                .map(|jury| &jury.demands)
            {
                Some(demands)
                    if !demands.is_accepted()
                        && !Expectation::Jury(demands.clone()).is_met(&judged) =>
                {
                    self.judge_source(entry, true, rerun, &whole, suite, &mut judged)
                }
                _ => Ok(()),
            }
        });
        match result {
            Err(Error::Cancelled) => return None,
            Err(fault) => judged.set_fault(fault.to_string()),
            Ok(()) => {}
        }
        Some(judged)
    }

    fn judge_source(
        &self,
        entry: &Entry,
        all_tests: bool,
        rerun: bool,
        source: &Source,
        suite: &Suite,
        judged: &mut Judged,
    ) -> Result<()> {
        let problem = &*entry.plan.problem;
        let key = self.verdict_key(problem, source)?;
        let mut remembered: Remembered =
            self.cache.record(Shelf::Verdicts, key).unwrap_or_default();
        let known = |test: &Test| remembered.get(&test.digest()).filter(|_| !rerun).cloned();
        let attempt = Attempt {
            engine: self,
            all_tests,
            entry,
            suite,
            results: suite
                .tests
                .iter()
                .map(|test| known(test).map_or_else(OnceLock::new, OnceLock::from))
                .collect(),
        };
        let mut counted = attempt.settle(None)?;
        judged.cached = counted.is_some();
        if counted.is_none() {
            let built = self.build(source, Flavor::Contest)?;
            let contestant = match built.program {
                Ok(executable) => self.contestant(problem, executable),
                Err(log) => {
                    judged.verdict = Some(Verdict::Ce);
                    judged.cached = built.was_cached && !rerun;
                    judged.explanation = Some(super::explain::compile_error(source, &log));
                    judged.compiler_output = Some(log);
                    fill_scores(judged, problem, suite, |_| 0.0);
                    return Ok(());
                }
            };
            attempt.run_in_parallel(&contestant);
            let settled = attempt.settle(Some(&contestant));
            // Also after Ctrl-C, so that the next run resumes.
            for (test, result) in suite.tests.iter().zip(&attempt.results) {
                if let Some(result) = result.get().filter(|result| result.verdict != Verdict::Je) {
                    remembered.insert(test.digest(), result.clone());
                }
            }
            self.remember(key, &remembered);
            counted = settled?;
        }
        let (counted, deciding) = counted.unwrap_or_default();
        judged.tests = suite
            .tests
            .iter()
            .zip(&counted)
            .map(|(test, it)| TestReport::new(&test.name, *it))
            .collect();
        let credit = |test: usize| counted[test].map_or(0.0, |result| result.credit);
        fill_scores(judged, problem, suite, credit);
        judged.verdict = Some(Verdict::Ac);
        if let Some((test, result)) =
            deciding.and_then(|index| Some((&suite.tests[index], counted[index]?)))
        {
            judged.verdict = Some(result.verdict);
            if result.verdict == Verdict::Je {
                (judged.score, judged.groups) = (None, Vec::new());
            }
            judged.failure = Some(Failure::new(
                source,
                &test.name,
                test.is_sample,
                &test.input,
                result,
            )?);
            judged.explanation = Some(match entry.explain {
                true => self.explain(problem, source, &test.input, result)?,
                false => Explanation::plain(&result.reason),
            });
        }
        Ok(())
    }

    /// Covers all that affects a source's verdict on a given test.
    pub fn verdict_key(&self, problem: &Problem, source: &Source) -> Result<Key> {
        let checker = self.checker_key(problem)?;
        let limits = problem.limits.for_language(&source.language);
        let stack = judge_sandbox::largest_stack().min(2 * limits.memory);
        Ok(Key::of(&(self.source_key(source)?, checker, limits, stack)))
    }

    pub fn checker_key(&self, problem: &Problem) -> Result<Key> {
        let of_program = |it: &CheckerProgram| {
            Ok::<_, Error>(Key::of(&(
                self.program_key(Some(&it.program))?,
                it.convention,
                &it.arguments,
                it.full_score,
            )))
        };
        let checker = match &problem.checker {
            Checker::Compare(rule) => Key::of(rule),
            Checker::Program(checker) => of_program(checker)?,
        };
        Ok(Key::of(&(
            checker,
            problem.interactor.as_ref().map(of_program).transpose()?,
            &problem.files,
        )))
    }

    fn remember(&self, key: Key, results: &Remembered) {
        static HAS_WARNED: AtomicBool = AtomicBool::new(false);
        if let Err(error) = self.cache.store(Shelf::Verdicts, key, results)
            && !HAS_WARNED.swap(true, Relaxed)
        {
            self.tell(Event::Warning(&format!(
                "cannot keep verdicts in the cache: {error}"
            )));
        }
    }
}

struct Attempt<'a> {
    engine: &'a Engine,
    entry: &'a Entry,
    all_tests: bool,
    suite: &'a Suite,
    results: Vec<OnceLock<TestResult>>,
}

/// The results that count, and the test that gives the verdict.
type Settled<'a> = (Vec<Option<&'a TestResult>>, Option<usize>);

impl Attempt<'_> {
    fn standing(&self) -> Standing<'_> {
        Standing::new(
            self.suite.groups(&self.entry.plan.problem),
            &self.suite.tests,
            self.all_tests,
        )
    }

    fn run_in_parallel(&self, contestant: &Contestant) {
        let standing = self.standing();
        let next = AtomicUsize::new(0);
        let work = || {
            while !interrupt::requested() {
                let index = next.fetch_add(1, Relaxed);
                if index >= self.results.len() {
                    return;
                }
                if standing.needs(index)
                    && let Ok(result) = self.result(contestant, index, &|| !standing.needs(index))
                {
                    standing.record(index, result.verdict, result.credit);
                }
            }
        };
        rayon::in_place_scope(|scope| {
            for _ in 1..self.engine.jobs().min(self.results.len()) {
                scope.spawn(|_| work());
            }
            work();
        });
    }

    /// Goes through the tests as a judge with one worker would, so that `-j` changes nothing.
    /// Without a contestant it gives `None` at the first result that is not known.
    fn settle(&self, contestant: Option<&Contestant>) -> Result<Option<Settled<'_>>> {
        let standing = self.standing();
        let mut counted = vec![None; self.results.len()];
        for (index, place) in counted
            .iter_mut()
            .enumerate()
            .filter(|(index, _)| standing.needs(*index))
        {
            let result = match (self.results[index].get(), contestant) {
                (Some(known), _) => known,
                (None, Some(contestant)) => self.result(contestant, index, NEVER)?,
                (None, None) => return Ok(None),
            };
            standing.record(index, result.verdict, result.credit);
            *place = Some(result);
        }
        Ok(Some((counted, standing.deciding_test())))
    }

    /// Fails only when cancelled.
    fn result(
        &self,
        contestant: &Contestant,
        index: usize,
        cancelled: Cancelled,
    ) -> Result<&TestResult> {
        if let Some(known) = self.results[index].get() {
            return Ok(known);
        }
        // Packages repeat a test in each group that it belongs to.
        if let Some(known) = self.results[self.suite.first_alike[index]].get() {
            return Ok(self.results[index].get_or_init(|| known.clone()));
        }
        let (test, name, count) = (
            &self.suite.tests[index],
            &self.entry.name,
            self.results.len(),
        );
        self.engine.tell(Event::Activity(format_args!(
            "{name}: test {} of {count}",
            index + 1
        )));
        let result = match self.engine.try_case(contestant, test, cancelled) {
            Ok((result, _)) => result,
            Err(Error::Cancelled) => return Err(Error::Cancelled),
            Err(fault) => TestResult::fault(fault.to_string()),
        };
        Ok(self.results[index].get_or_init(|| result))
    }
}

fn fill_scores(
    judged: &mut Judged,
    problem: &Problem,
    suite: &Suite,
    credit: impl Fn(usize) -> f64,
) {
    let groups = suite.groups(problem);
    let scores = group_scores(groups, &suite.tests, credit);
    judged.score = Some(scores.iter().sum());
    let named = groups.iter().zip(scores).filter_map(|(group, score)| {
        Some(GroupScore {
            name: group.name.clone()?,
            score,
            max_score: group.points,
        })
    });
    judged.groups = named.collect();
}

impl Judged {
    pub fn set_fault(&mut self, reason: String) {
        (self.verdict, self.score, self.cached) = (Some(Verdict::Je), None, false);
        self.explanation = Some(Explanation::plain(reason));
    }

    pub fn unjudged(
        submission: &str,
        Plan { problem, suite }: &Plan,
        sandbox: judge_sandbox::Level,
    ) -> Self {
        Self {
            submission: submission.to_owned(),
            problem: problem.name.clone(),
            language: None,
            toolchain: None,
            status: Status::Judged,
            sandbox,
            tests_hash: suite.as_ref().ok().map(|suite| suite.digest.to_string()),
            verdict: None,
            score: Some(0.0),
            max_score: problem.max_score(),
            cached: false,
            explanation: None,
            compiler_output: None,
            failure: None,
            groups: Vec::new(),
            tests: Vec::new(),
        }
    }
}

impl Failure {
    pub fn new(
        source: &Source,
        test: &str,
        sample: bool,
        input: &Data,
        result: &TestResult,
    ) -> Result<Self> {
        Ok(Self {
            test: test.to_owned(),
            sample,
            reason: result.reason.clone(),
            input: String::from_utf8_lossy(&input.start(SHOWN_INPUT)?).into_owned(),
            input_bytes: input.length,
            mismatch: result.mismatch.clone(),
            output: result.output.clone(),
            stderr: source.with_own_names(&result.stderr),
        })
    }
}
