//! Tries inputs in rounds. Within a round the earliest failure wins, not the first to finish.

mod attempt;

use std::collections::{HashMap, HashSet};
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::time::{Duration, Instant};

use judge_base::{Digest, Error, Result};
use judge_engine::cache::Data;
use judge_engine::{Selection, StopWhen, Test, TestCase, lock};
use rayon::prelude::*;

use super::cap::Extent;
use super::corpus::{Corpus, SMALL_BYTES};
use super::schedule::{Made, Recipe, Schedule};
use super::tester::{FailingRun, InputTester, Tried};
use super::{IgnoredSeed, Purpose, Rejection, StressSearch, Tally, known};

const FIRST_ROUND: u64 = 16;
const LARGEST_ROUND: u64 = 128;
/// The search gives up after this many inputs in a row that were repeats or of no use.
const MOST_UNUSED_DESCRIBED: u64 = 20_000;
const MOST_UNUSED_GENERATED: u64 = 1000;
/// A generator that is seeded by the clock has one new input a second, for ever.
const MOST_UNUSED_UNSEEDED: u64 = 32;
/// After this share of the budget come the problem's own tests, and large inputs that were put off.
const TESTS_DUE: f64 = 0.4;
/// After this share, a failure that rests on guessed bounds is the best that there is.
const DOUBTFUL_DUE: f64 = 0.5;
/// How many of a generator's inputs a description is inferred from, and the largest of them.
const GUESSED_FROM: usize = 32;
const GUESSED_BYTES: u64 = 64 << 10;
/// Without a description, how many more inputs are looked at for a smaller failure, and for how long.
const SMALLER_FAILURE_INPUTS: u64 = 500;
const SMALLER_FAILURE_TIME: Duration = Duration::from_secs(3);

enum PendingInput<'a> {
    Ready(Data),
    /// Made only when its turn comes, as it may be skipped.
    Costly(u64, Recipe<'a>),
    /// A costly one that was skipped once, and must not be again.
    Overdue(u64, Recipe<'a>),
    Test(TestCase),
}

struct Search<'a> {
    tester: &'a InputTester<'a>,
    stress: &'a StressSearch<'a>,
    schedule: Schedule<'a>,
    started: Instant,
    corpus: Corpus,
    tally: Mutex<Tally>,
    /// The samples, by their inputs, where the reference is to be checked against them.
    samples: HashMap<Digest, Test>,
    put_off: Mutex<Vec<(u64, Recipe<'a>)>>,
    /// A failure on an input that is too large for the reference, and perhaps for the problem.
    doubtful: Mutex<Option<FailingRun>>,
    generated: Mutex<Vec<(u64, Data)>>,
    seen: Mutex<HashSet<Digest>>,
    /// Worker time spent on costly inputs, in microseconds.
    costly_time: AtomicU64,
    last_complaint: Mutex<Option<String>>,
    /// Only inputs shorter than this are of interest.
    shorter_than: u64,
}

pub(super) struct Searched {
    pub tally: Tally,
    pub found: Option<FailingRun>,
    /// Some of a generator's inputs, where a description is to be inferred from them.
    pub generated: Option<Vec<Data>>,
}

pub(super) fn search<'a>(tester: &'a InputTester<'a>) -> Result<Searched> {
    let mut search = Search {
        tester,
        stress: tester.stress,
        schedule: Schedule::new(tester.stress),
        started: Instant::now(),
        corpus: Corpus::default(),
        tally: Mutex::default(),
        samples: HashMap::new(),
        put_off: Mutex::default(),
        doubtful: Mutex::default(),
        generated: Mutex::default(),
        seen: Mutex::default(),
        costly_time: AtomicU64::new(0),
        last_complaint: Mutex::default(),
        shorter_than: u64::MAX,
    };
    let found = match search.run() {
        Err(Error::Cancelled) => None,
        other => other?,
    };
    let mut tally = lock(&search.tally).clone();
    tally.time = search.started.elapsed();
    let is_cancelled = tester.engine.cancel().is_cancelled();
    let found = found.or(lock(&search.doubtful).take());
    let has_compared = tally.runs > tally.unchecked_runs || !tester.has_reference();
    if (tally.runs == 0 || !has_compared) && found.is_none() && !is_cancelled {
        if let Some(Rejection { input, failure, .. }) = tally.rejection {
            return Err(Error::fault(format!("{failure}\nThe input was:\n{input}")));
        }
        if let Some(complaint) = lock(&search.last_complaint).take() {
            return Err(Error::usage(format!("no input was valid: {complaint}")));
        }
        if tally.too_slow > 0 {
            return Err(Error::fault("the reference answered no input in time"));
        }
    }
    let mut generated = std::mem::take(&mut *lock(&search.generated));
    generated.sort_by_key(|(k, _)| *k);
    generated.truncate(GUESSED_FROM);
    Ok(Searched {
        tally,
        found,
        generated: (search.will_guess())
            .then(|| generated.into_iter().map(|(_, input)| input).collect()),
    })
}

impl<'a> Search<'a> {
    fn run(&mut self) -> Result<Option<FailingRun>> {
        let most_unused = self.examine_generators()?;
        let known = self.known_inputs()?;
        let (mut k, mut last_progress) = (0, (0, 0));
        let mut found = self.try_round(known)?;
        let mut tests_are_due = true;
        while found.is_none() && self.spent() < self.share_to_spend() {
            let runs = lock(&self.tally).runs;
            if runs > last_progress.0 {
                last_progress = (runs, k);
            }
            let ran_dry = k - last_progress.1 > most_unused;
            let round = if tests_are_due && (self.spent() > TESTS_DUE || ran_dry) {
                tests_are_due = false;
                self.due_inputs()?
            } else if ran_dry {
                lock(&self.tally).ran_dry = true;
                break;
            } else {
                self.next_round(&mut k)?
            };
            found = self.try_round(round)?;
        }
        match found {
            Some(found) if self.tester.problem.input.is_none() => {
                self.smallest_failure(found, k).map(Some)
            }
            found => Ok(found),
        }
    }

    fn is_debugging(&self) -> bool {
        self.stress.purpose != Purpose::Test
    }

    /// Notes a generator that ignores its seed. Returns how many inputs in a row may be of no use.
    fn examine_generators(&self) -> Result<u64> {
        let (engine, problem) = (self.tester.engine, self.tester.problem);
        let mut ignored = None;
        let mut generators = problem.groups.iter().flat_map(|group| &group.generator);
        if let Some(generator) = generators.next()
            && self.is_debugging()
        {
            let programs = engine.programs(problem);
            ignored = IgnoredSeed::of(programs, &generator.program, self.stress.seed)?;
            lock(&self.tally).ignored_seed = ignored;
        }
        Ok(match ignored {
            _ if !self.schedule.has_only_generators() => MOST_UNUSED_DESCRIBED,
            Some(_) if self.stress.budget.time.is_none() => MOST_UNUSED_UNSEEDED,
            _ => MOST_UNUSED_GENERATED,
        })
    }

    fn known_inputs(&mut self) -> Result<Vec<PendingInput<'a>>> {
        let (engine, problem) = (self.tester.engine, self.tester.problem);
        let given = self.stress.first.iter().filter(|input| self.is_new(input));
        let mut round: Vec<_> = given.cloned().map(PendingInput::Ready).collect();
        if !self.tester.has_reference() {
            // Their answers are the only ones that there are.
            round.extend(self.own_tests()?);
        } else if self.stress.purpose.doubts_legality() {
            let samples = known::stored_tests(engine, problem, Selection::Samples)?.into_iter();
            self.samples = samples.map(|test| (test.case.input.digest, test)).collect();
        }
        let stored =
            known::small_stored_inputs(engine, problem, self.stress.use_tests)?.into_iter();
        round.extend(
            stored
                .filter(|input| self.is_new(input))
                .map(PendingInput::Ready),
        );
        Ok(round)
    }

    fn due_inputs(&mut self) -> Result<Vec<PendingInput<'a>>> {
        let mut round = self.own_tests()?;
        let mut put_off = std::mem::take(&mut *lock(&self.put_off));
        put_off.sort_by_key(|(k, _)| *k);
        round.extend(
            put_off
                .into_iter()
                .map(|(k, recipe)| PendingInput::Overdue(k, recipe)),
        );
        Ok(round)
    }

    fn share_to_spend(&self) -> f64 {
        match *lock(&self.doubtful) {
            Some(_) => DOUBTFUL_DUE,
            None => 1.0,
        }
    }

    /// Whether large inputs are run even where the reference has no time for them.
    fn outgrows_reference(&self) -> bool {
        self.is_debugging() && lock(&self.doubtful).is_none()
    }

    /// The share of the budget that is gone.
    fn spent(&self) -> f64 {
        let budget = self.stress.budget;
        let time = budget
            .time
            .map(|time| self.started.elapsed().div_duration_f64(time));
        let runs = budget
            .runs
            .map(|runs| lock(&self.tally).runs as f64 / runs as f64);
        time.into_iter().chain(runs).fold(0.0, f64::max)
    }

    fn is_new(&self, input: &Data) -> bool {
        lock(&self.seen).insert(input.digest)
    }

    /// Whatever fails `judge run` must fail here too. Making the tests counts as building.
    fn own_tests(&mut self) -> Result<Vec<PendingInput<'a>>> {
        if !self.stress.use_tests {
            return Ok(Vec::new());
        }
        let preparing = Instant::now();
        let (engine, problem) = (self.tester.engine, self.tester.problem);
        let tests = known::stored_tests(engine, problem, Selection::All)?.into_iter();
        self.started += preparing.elapsed();
        let new = tests.filter(|test| self.is_new(&test.case.input));
        Ok(new.map(|test| PendingInput::Test(test.case)).collect())
    }

    fn next_round(&self, k: &mut u64) -> Result<Vec<PendingInput<'a>>> {
        let numbers = *k..*k + (*k / 2).clamp(FIRST_ROUND, LARGEST_ROUND);
        *k = numbers.end;
        let (cap, outgrows_reference) = (self.tester.cap(), self.outgrows_reference());
        let pending = |k| {
            let recipe = self.schedule.recipe(k, cap, outgrows_reference);
            if recipe.is_costly() {
                Ok(Some(PendingInput::Costly(k, recipe)))
            } else {
                Ok(self.make(k, recipe)?.map(PendingInput::Ready))
            }
        };
        let mut round: Vec<_> = numbers
            .into_par_iter()
            .map(pending)
            .collect::<Result<Vec<_>>>()?;
        round.retain(
            |pending| !matches!(pending, Some(PendingInput::Ready(input)) if !self.is_new(input)),
        );
        Ok(round.into_iter().flatten().collect())
    }

    fn make(&self, k: u64, recipe: Recipe) -> Result<Option<Data>> {
        Ok(
            match self.schedule.make(self.tester, &self.corpus, k, recipe)? {
                Made::Input(bytes) => Some(bytes.into()),
                Made::Invalid(complaint) => {
                    self.count_invalid(complaint);
                    None
                }
                Made::Nothing => None,
            },
        )
    }

    fn try_round(&mut self, mut round: Vec<PendingInput<'a>>) -> Result<Option<FailingRun>> {
        if let Some(runs) = self.stress.budget.runs {
            round.truncate(
                runs.saturating_sub(lock(&self.tally).runs)
                    .try_into()
                    .unwrap_or(usize::MAX),
            );
        }
        let (next, first_failure) = (AtomicUsize::new(0), AtomicUsize::new(usize::MAX));
        let work = |_| {
            let mut results = Vec::new();
            loop {
                let index = next.fetch_add(1, Relaxed);
                let is_superseded = || first_failure.load(Relaxed) < index;
                // A run is never cut off by the clock: it may be the one that hangs.
                let is_late = self
                    .stress
                    .budget
                    .time
                    .is_some_and(|time| self.started.elapsed() > time);
                if index >= round.len() || is_superseded() || is_late {
                    return results;
                }
                let pending = &round[index];
                let result = self.try_pending(pending, &is_superseded);
                if matches!(result, Err(_) | Ok(Some(Tried::Failed(_)))) {
                    first_failure.fetch_min(index, Relaxed);
                }
                results.push((index, result));
            }
        };
        let workers = (0..rayon::current_num_threads())
            .into_par_iter()
            .with_max_len(1);
        let mut results: Vec<_> = workers.flat_map_iter(work).collect();
        results.sort_by_key(|(index, _)| *index);
        for (index, result) in results {
            match (result?, &round[index]) {
                (Some(Tried::Failed(found)), _) => return Ok(Some(*found)),
                (Some(Tried::Passed(answer)), PendingInput::Ready(input))
                    if input.length <= SMALL_BYTES =>
                {
                    self.corpus.add(input, &answer.start(SMALL_BYTES)?);
                }
                _ => {}
            }
        }
        self.tester.engine.cancel().check().map(|()| None)
    }

    /// `None` for an input that was passed over.
    fn try_pending(
        &self,
        pending: &PendingInput<'a>,
        stop_when: StopWhen,
    ) -> Result<Option<Tried>> {
        let (k, recipe) = match pending {
            PendingInput::Ready(input) => return self.try_input(input, false, stop_when),
            PendingInput::Test(case) => {
                let tried = self.tester.try_known(case, stop_when)?;
                self.count(&case.input, true);
                return Ok(Some(tried));
            }
            PendingInput::Costly(k, recipe) if self.are_costly_over_share() => {
                if self.is_debugging() && Schedule::is_first_of_full_size(*k) {
                    lock(&self.put_off).push((*k, *recipe));
                }
                return Ok(None);
            }
            PendingInput::Costly(k, recipe) | PendingInput::Overdue(k, recipe) => (*k, *recipe),
        };
        let started = Instant::now();
        // Only a generator's repeats are skipped here: among others, that would depend on timing.
        let is_wanted = |input: &Data| {
            if self.schedule.has_only_generators() {
                self.is_new(input)
            } else {
                !lock(&self.seen).contains(&input.digest)
            }
        };
        let tried = match self.make(k, recipe)?.filter(is_wanted) {
            Some(input) => {
                if self.will_guess() && input.length <= GUESSED_BYTES && k < 4 * GUESSED_FROM as u64
                {
                    lock(&self.generated).push((k, input.clone()));
                }
                self.try_input(&input, true, stop_when)
            }
            None => Ok(None),
        };
        self.costly_time
            .fetch_add(started.elapsed().as_micros() as u64, Relaxed);
        tried
    }

    /// Under a clock, costly inputs get at most a third of the time.
    fn are_costly_over_share(&self) -> bool {
        let all_time = self.started.elapsed() * rayon::current_num_threads() as u32;
        Duration::from_micros(self.costly_time.load(Relaxed)) > all_time / 3
            && self.stress.budget.time.is_some()
            && !self.schedule.has_only_generators()
    }

    /// Whether a description will be inferred from the generator's inputs.
    fn will_guess(&self) -> bool {
        let problem = self.tester.problem;
        self.is_debugging() && problem.input.is_none() && problem.generators().next().is_some()
    }

    /// Without a description, the generator may still hit on something smaller. Its further inputs
    /// also make a better guess at one.
    fn smallest_failure(&mut self, mut best: FailingRun, mut k: u64) -> Result<FailingRun> {
        let last = match self.will_guess() {
            _ if self.tester.problem.generators().next().is_none() => k,
            true => k.max(GUESSED_FROM as u64),
            false => k + SMALLER_FAILURE_INPUTS,
        };
        let started = Instant::now();
        while k < last && self.spent() < 1.0 && started.elapsed() < SMALLER_FAILURE_TIME {
            let numbers = k..k + FIRST_ROUND;
            k = numbers.end;
            self.shorter_than = best.case.input.length;
            let round = numbers.map(|k| {
                PendingInput::Costly(k, self.schedule.recipe(k, Extent::UNLIMITED, false))
            });
            match self.try_round(round.collect()) {
                Err(Error::Cancelled) => break,
                smaller => best = smaller?.unwrap_or(best),
            }
        }
        Ok(best)
    }
}
