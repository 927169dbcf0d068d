//! Makes a failing input small, and finds out whether the failure can be relied on.

use std::collections::VecDeque;
use std::sync::Mutex;
use std::time::Instant;

use judge_base::units::Size;
use judge_base::{Digest, Error, FailureCause, Result, Verdict};
use judge_engine::cache::Data;
use judge_engine::{Event, NEVER, lock};
use judge_input::{Description, Trial, shrink};
use serde::{Deserialize, Serialize};

use super::Purpose;
use super::overrun::{Overrun, Prober};
use super::tester::{FailingRun, InputTester, Tried};

/// How often a failure must repeat before and after shrinking.
const CONFIRMATIONS: usize = 4;
/// The shrinker's best is among its latest failures, since it tries only a few inputs ahead.
const KEPT_FAILURES: usize = 64;

/// How far the counterexample was made smaller.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reduction {
    /// No single step makes it smaller. A smaller input of another shape may exist.
    LocalMinimum,
    /// Shrinking was stopped before that was known.
    Unfinished,
    /// The submission does not fail on it every time.
    Flaky,
    /// There is no description to shrink by.
    NoDescription,
    /// A smaller input would go over its limit only some of the time, or nothing can judge one.
    NotAttempted,
}

/// A failure as it is reported.
pub(super) struct Reduced {
    pub found: FailingRun,
    pub reduction: Reduction,
    pub overrun: Option<Overrun>,
}

impl Reduced {
    fn new(found: &FailingRun, reduction: Reduction) -> Self {
        Self {
            found: found.clone(),
            reduction,
            overrun: None,
        }
    }
}

type Attempt<'a> = &'a (dyn Fn(&Data) -> Result<Tried> + Sync);

pub(super) fn reduce(
    tester: &InputTester,
    description: Option<&Description>,
    found: &FailingRun,
) -> Result<Reduced> {
    let is_hopeless = if found.is_over_a_limit() {
        // A program that sleeps cannot be cut short by its CPU time.
        tester.stress.purpose == Purpose::Test || found.result.cause == Some(FailureCause::Idle)
    } else {
        found.result.verdict == Verdict::Wa && !tester.judges_outputs()
    };
    if is_hopeless {
        return Ok(Reduced::new(found, Reduction::NotAttempted));
    }
    if !found.is_over_a_limit() && is_flaky(tester, found)? {
        return Ok(Reduced::new(found, Reduction::Flaky));
    }
    let Some(description) = description else {
        return Ok(Reduced::new(found, Reduction::NoDescription));
    };
    let reducer = Reducer {
        tester,
        description,
        found,
        started: Instant::now(),
    };
    if found.is_over_a_limit() {
        return match reducer.overrun() {
            Err(Error::Cancelled) => Ok(Reduced::new(found, Reduction::Unfinished)),
            reduced => reduced,
        };
    }
    let mut reduced = match found.result.verdict {
        Verdict::Wa => reducer.wrong_answer()?,
        _ => reducer.crash()?,
    };
    if is_flaky(tester, &reduced.found)? {
        reduced.reduction = Reduction::Flaky;
    }
    Ok(reduced)
}

fn is_flaky(tester: &InputTester, found: &FailingRun) -> Result<bool> {
    for _ in 0..CONFIRMATIONS {
        match tester.try_known(&found.case, NEVER) {
            Ok(Tried::Passed(_)) => return Ok(true),
            Err(Error::Cancelled) => break,
            other => drop(other?),
        }
    }
    Ok(false)
}

struct Reducer<'a> {
    tester: &'a InputTester<'a>,
    description: &'a Description,
    found: &'a FailingRun,
    started: Instant,
}

impl Reducer<'_> {
    /// Shrinks in haste, and again with care if the result does not hold in normal runs.
    fn wrong_answer(&self) -> Result<Reduced> {
        let (tester, timeout) = (self.tester, self.tester.problem.limits.base_time().0);
        let careful = |input: &Data| tester.try_input(input, timeout, NEVER);
        let hasty = self.shrink(&|input| {
            if tester.is_within_cap(input)? {
                tester.try_hastily(input, timeout)
            } else {
                Ok(Tried::ReferenceTooSlow)
            }
        })?;
        if hasty.found.case.input.digest == self.found.case.input.digest {
            return Ok(hasty);
        }
        match careful(&hasty.found.case.input) {
            Ok(Tried::Failed(found)) if found.fails_like(self.found) => Ok(Reduced {
                found: *found,
                ..hasty
            }),
            Err(Error::Cancelled) => Ok(hasty),
            _ => self.shrink(&careful),
        }
    }

    fn crash(&self) -> Result<Reduced> {
        self.shrink(&|input| match self.tester.try_unanswered(input, NEVER)? {
            Tried::Failed(run) => self.answered_if_alike(run),
            other => Ok(other),
        })
    }

    /// Measures a cost that grows. One that does not is shrunk, with runs that are cut short.
    fn overrun(&self) -> Result<Reduced> {
        let mut prober = Prober::new(self.tester);
        let unshrunk = |overrun| Reduced {
            overrun,
            ..Reduced::new(self.found, Reduction::NotAttempted)
        };
        if let Some(growth) = prober.growth(self.description, self.found)? {
            return Ok(unshrunk(Some(Overrun::Growth(growth))));
        }
        let run_for = |input: &Data, time| {
            let run = self.tester.run_briefly(input, time)?;
            self.answered_if_alike(run)
        };
        let mut reduced = self.shrink(&|input| run_for(input, prober.runaway_time()))?;
        let input = reduced.found.case.input.clone();
        if input.digest != self.found.case.input.digest {
            match run_for(&input, self.tester.limits().time)? {
                Tried::Failed(found) => reduced.found = *found,
                _ => return Ok(unshrunk(None)),
            }
        }
        reduced.overrun = Some(Overrun::of_runaway(&input)?);
        Ok(reduced)
    }

    /// The reference is asked only once the solution has failed, to see that the input is legal.
    fn answered_if_alike(&self, run: Box<FailingRun>) -> Result<Tried> {
        if !run.fails_like(self.found) {
            return Ok(Tried::Passed(Data::empty()));
        }
        let timeout = self.tester.problem.limits.base_time().0;
        Ok(match self.tester.answer_failure(run, timeout)? {
            Tried::Failed(run)
                if self.tester.has_reference()
                    && self.found.case.is_checked
                    && !run.case.is_checked =>
            {
                Tried::ReferenceTooSlow
            }
            tried => tried,
        })
    }

    fn shrink(&self, attempt: Attempt) -> Result<Reduced> {
        let (engine, found) = (self.tester.engine, self.found);
        let Some(start) = found.read_by(self.description)? else {
            return Ok(Reduced::new(found, Reduction::Unfinished));
        };
        let start_digest = Digest::of(&self.description.render(&start));
        let (failures, fault) = (Mutex::new(VecDeque::<FailingRun>::new()), Mutex::new(None));
        let kept = KEPT_FAILURES + 4 * rayon::current_num_threads();
        let trial = |bytes: &[u8]| {
            let is_late = self.started.elapsed() > self.tester.stress.budget.shrinking;
            if is_late || engine.cancel().is_cancelled() {
                return Trial::Stop;
            }
            match attempt(&bytes.to_vec().into()) {
                Ok(Tried::Failed(other)) if other.fails_like(found) => {
                    let size = Size(other.case.input.length);
                    engine.emit(Event::Activity(format_args!("shrinking: now {size}")));
                    let mut failures = lock(&failures);
                    failures.truncate(kept);
                    failures.push_front(*other);
                    Trial::Fails
                }
                Ok(_) => Trial::Passes,
                Err(Error::Cancelled) => Trial::Stop,
                Err(error) => {
                    lock(&fault).get_or_insert(error);
                    Trial::Passes
                }
            }
        };
        let shrunk = shrink(self.description, start, &trial);
        // The counterexample stands all the same.
        if let Some(fault) = lock(&fault).take() {
            engine.emit(Event::Warning(&format!("while shrinking, {fault}")));
        }
        engine.emit(Event::Activity(format_args!(
            "confirming, after {} tries at shrinking",
            shrunk.trials
        )));
        let digest = Digest::of(&self.description.render(&shrunk.input));
        let failures = lock(&failures);
        let smaller = (failures.iter()).find(|failure| failure.case.input.digest == digest);
        let best = (digest == start_digest).then_some(found).or(smaller);
        Ok(match (best, shrunk.is_local_minimum) {
            (Some(best), true) => Reduced::new(best, Reduction::LocalMinimum),
            (best, _) => Reduced::new(best.unwrap_or(found), Reduction::Unfinished),
        })
    }
}
