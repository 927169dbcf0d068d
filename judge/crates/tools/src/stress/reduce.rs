//! Makes a failing input small, and finds out whether the failure can be relied on.

use std::collections::VecDeque;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use judge_base::units::Size;
use judge_base::{Digest, Error, Result, Verdict};
use judge_engine::{Event, NEVER, lock};
use judge_input::{Description, Trial, shrink};
use serde::{Deserialize, Serialize};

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
    /// Time and memory failures would only settle on a noisy threshold.
    NotAttempted,
}

pub(super) fn reduce(
    tester: &InputTester,
    found: FailingRun,
    timeout: Duration,
) -> Result<(FailingRun, Reduction)> {
    if !matches!(found.result.verdict, Verdict::Wa | Verdict::Re) {
        return Ok((found, Reduction::NotAttempted));
    }
    if is_flaky(tester, &found)? {
        return Ok((found, Reduction::Flaky));
    }
    let Some(format) = &tester.problem.input else {
        return Ok((found, Reduction::NoDescription));
    };
    let started = Instant::now();
    let is_over = || tester.engine.cancel().is_cancelled() || started.elapsed() > timeout;
    let (smallest, reduction) = shrink_found(tester, &format.description, &found, &is_over)?;
    let reduction = if is_flaky(tester, &smallest)? {
        Reduction::Flaky
    } else {
        reduction
    };
    Ok((smallest, reduction))
}

fn is_flaky(tester: &InputTester, found: &FailingRun) -> Result<bool> {
    for _ in 0..CONFIRMATIONS {
        match tester.try_answered(&found.case, NEVER) {
            Ok(Tried::Passed(_)) => return Ok(true),
            Err(Error::Cancelled) => break,
            other => drop(other?),
        }
    }
    Ok(false)
}

fn shrink_found(
    tester: &InputTester,
    description: &Description,
    found: &FailingRun,
    is_over: &(dyn Fn() -> bool + Sync),
) -> Result<(FailingRun, Reduction)> {
    let Ok(start) = description.read(&found.case.input.bytes()?) else {
        return Ok((found.clone(), Reduction::Unfinished));
    };
    let (failures, fault) = (Mutex::new(VecDeque::<FailingRun>::new()), Mutex::new(None));
    let kept = KEPT_FAILURES + 4 * rayon::current_num_threads();
    let attempt = |bytes: &[u8]| {
        if is_over() {
            return Trial::Stop;
        }
        match tester.try_input(
            bytes.to_vec().into(),
            tester.problem.limits.base_time().0,
            NEVER,
        ) {
            Ok(Tried::Failed(other)) if other.fails_like(found) => {
                tester.engine.emit(Event::Activity(format_args!(
                    "shrinking: now {}",
                    Size(other.case.input.length)
                )));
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
    let shrunk = shrink(description, start, &attempt);
    // The counterexample stands all the same.
    if let Some(fault) = lock(&fault).take() {
        tester
            .engine
            .emit(Event::Warning(&format!("while shrinking, {fault}")));
    }
    tester.engine.emit(Event::Activity(format_args!(
        "confirming, after {} tries at shrinking",
        shrunk.trials
    )));
    let digest = Digest::of(&description.render(&shrunk.input));
    let best = lock(&failures)
        .iter()
        .chain([found])
        .find(|failure| failure.case.input.digest == digest)
        .cloned();
    Ok(match (best, shrunk.is_local_minimum) {
        (Some(best), true) => (best, Reduction::LocalMinimum),
        (best, _) => (best.unwrap_or_else(|| found.clone()), Reduction::Unfinished),
    })
}
