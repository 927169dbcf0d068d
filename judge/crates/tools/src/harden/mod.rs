//! Measures how strong a problem's tests are, and finds the tests that they lack.
//!
//! A suspect is a program that may be wrong: a submission, or a mutant of an accepted solution.
//! `mutate` and `suspect` make them, `screen` runs the tests on them, and `pursue` stress-tests those
//! that pass. A counterexample proves a gap; `cover` picks the inputs that close the gaps, and
//! `store` writes them.

mod cover;
mod mutate;
mod pursue;
mod screen;
mod store;
mod suspect;

use std::collections::{BTreeSet, VecDeque};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use judge_base::{Error, Result};
use judge_engine::{Engine, Event, Selection, Test, lock};
use judge_problem::Problem;
use judge_problem::language::Source;
pub use pursue::{Survivor, search_spaces};
use serde::Serialize;
pub use store::{folder_for_tests, store};
pub use suspect::{Change, Suspect};

use crate::stress::Counterexample;

/// The share of the remaining time in which new suspects are taken on, before survivors get a turn.
const SCREENING_SHARE: f64 = 0.6;
/// Testing suspects ends at this share of the budget, so that the last survivors get searched too.
const LAST_SCREENING: f64 = 0.8;
/// The share of the budget that is kept for choosing the tests.
const COVER_SHARE: f64 = 0.05;

pub struct Hardening<'a> {
    pub problem: &'a Problem,
    /// From [`search_spaces`].
    pub spaces: &'a [Problem],
    /// Taken to be right: they are mutated, and stress-tested too.
    pub accepted: &'a [Source],
    /// Only stress-tested.
    pub given: &'a [Source],
    pub seed: u64,
    /// Making the tests and running the accepted solutions on them come on top.
    pub budget: Duration,
}

/// What became of the suspects of one sort.
#[derive(Clone, Copy, Default, Serialize)]
pub struct Counts {
    pub total: usize,
    /// For lack of time, or because of a fault.
    pub not_tried: usize,
    pub not_compiled: usize,
    /// Failed a test.
    pub caught: usize,
    /// Those of the caught that were stopped for being far slower than their original.
    pub cut_off: usize,
    pub gaps: usize,
    pub survivors: usize,
}

impl Counts {
    /// The percentage that the tests catch of the programs known to be wrong.
    pub fn score(&self) -> Option<f64> {
        let wrong = self.caught + self.gaps;
        (wrong > 0).then(|| 100.0 * self.caught as f64 / wrong as f64)
    }
}

/// A wrong program that the tests accept.
pub struct Gap {
    pub suspect: Suspect,
    pub counterexample: Counterexample,
}

/// An input to add to the tests.
pub struct NewTest {
    pub input: String,
    /// Indices of gaps. Each gap is listed by exactly one test.
    pub closes: Vec<usize>,
}

#[derive(Default)]
pub struct Findings {
    pub mutants: Counts,
    /// Both the accepted and the given.
    pub submissions: Counts,
    pub gaps: Vec<Gap>,
    pub survivors: Vec<Survivor>,
    pub new_tests: Vec<NewTest>,
    pub has_faults: bool,
    pub time: Duration,
}

impl Findings {
    fn counts(&mut self, suspect: &Suspect) -> &mut Counts {
        match suspect.change {
            Some(_) => &mut self.mutants,
            None => &mut self.submissions,
        }
    }
}

/// What all the stages work with.
struct Session<'a> {
    engine: &'a Engine,
    plan: &'a Hardening<'a>,
    /// Small ones first.
    tests: Vec<Test>,
    faults: Mutex<BTreeSet<String>>,
}

impl Session<'_> {
    /// One program that cannot be judged must not cost the findings about the others.
    fn unless_failed<T>(&self, source: &Source, result: Result<T>) -> Option<T> {
        if let Err(error @ (Error::Fault(_) | Error::Machine(_) | Error::Usage(_))) = &result
            && !self.engine.cancel().is_cancelled()
            && lock(&self.faults).insert(error.to_string())
        {
            let path = source.entry().path.display();
            self.engine
                .emit(Event::Warning(&format!("while trying {path}: {error}")));
        }
        result.ok()
    }

    /// Whether the deadline has passed, or the user has interrupted.
    fn is_over(&self, deadline: Instant) -> bool {
        self.engine.cancel().is_cancelled() || Instant::now() >= deadline
    }
}

fn left_until(deadline: Instant) -> Duration {
    deadline.saturating_duration_since(Instant::now())
}

impl Hardening<'_> {
    /// After an interruption it still gives what it has.
    pub fn run(&self, engine: &Engine) -> Result<Findings> {
        engine.programs(self.problem).require_builds()?;
        let mut tests = engine
            .suite_builder(self.problem)
            .build(Selection::All)?
            .tests;
        tests.sort_by_key(|test| test.case.input.length);
        let session = Session {
            engine,
            plan: self,
            tests,
            faults: Mutex::default(),
        };
        let mut findings = Findings::default();
        let originals = session.originals(&mut findings)?;
        let mutants = suspect::mutants(engine, &originals, self.seed);
        findings.mutants.total = mutants.len();
        findings.submissions.total = self.accepted.len() + self.given.len();
        let given = self.given.iter().map(suspect::Waiting::Submission);
        let mut waiting: VecDeque<_> = given.chain(mutants).collect();

        let started = Instant::now();
        let after = |share| started + self.budget.mul_f64(share);
        let deadline = after(1.0 - COVER_SHARE);
        loop {
            let turn = Instant::now() + left_until(deadline).mul_f64(SCREENING_SHARE);
            session.screen(&mut waiting, turn, after(LAST_SCREENING), &mut findings);
            session.pursue(deadline, &mut findings);
            let can_screen = !waiting.is_empty() && !session.is_over(after(LAST_SCREENING));
            let can_pursue = findings.survivors.iter().any(Survivor::is_open);
            if session.is_over(deadline) || !(can_screen || can_pursue) {
                break;
            }
        }

        findings.gaps.sort_by_key(|gap| gap.suspect.place());
        findings.survivors.sort_by_key(|it| it.suspect.place());
        let deadline = after(1.0).max(Instant::now() + self.budget.mul_f64(COVER_SHARE));
        findings.new_tests = session.cover(&findings.gaps, deadline);
        for counts in [&mut findings.mutants, &mut findings.submissions] {
            let tried = counts.not_compiled + counts.caught + counts.gaps + counts.survivors;
            counts.not_tried = counts.total - tried;
        }
        findings.has_faults = !lock(&session.faults).is_empty();
        findings.time = started.elapsed();
        Ok(findings)
    }
}
