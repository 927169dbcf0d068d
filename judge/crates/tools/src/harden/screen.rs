//! Runs the problem's tests on suspects, each up to its first failure.

use std::collections::VecDeque;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use judge_base::{Error, Result, Verdict};
use judge_engine::{Event, Flavor, NEVER, StopWhen, TestRunner, lock};
use judge_problem::Program;
use judge_problem::language::Source;
use rayon::prelude::*;

use super::suspect::{Original, Waiting};
use super::{Findings, Session, Survivor, Suspect};

/// A mutant is taken to loop for ever once it needs this many times its original's time on a test,
/// and `SLACK` on top.
const SLOWDOWN: u32 = 10;
const SLACK: Duration = Duration::from_millis(100);
/// So many of the first suspects are announced to the engine, which then precompiles their headers.
const ANNOUNCED: usize = 32;

enum Screened {
    NotCompiled,
    Failed {
        test: String,
        verdict: Verdict,
    },
    CutOff,
    /// With the CPU time on each test.
    Passed(Vec<Duration>),
}

impl<'a> Session<'a> {
    /// The accepted solutions and the reference, as far as they pass the tests.
    pub(super) fn originals(&self, findings: &mut Findings) -> Result<Vec<Original<'a>>> {
        let reference = match &self.plan.problem.reference {
            Some(Program::Source(source)) => Some(&**source),
            _ => None,
        };
        let accepted = self.plan.accepted;
        let is_copy = |it: &Source| accepted.iter().any(|other| other.digest() == it.digest());
        let sources: Vec<_> = accepted
            .iter()
            .chain(reference.filter(|it| !is_copy(it)))
            .collect();
        let screened: Vec<_> = self.engine.on_workers(|| {
            let screen = |source: &&Source| self.run_tests(source, None, NEVER);
            sources.par_iter().map(screen).collect()
        });
        let mut originals = Vec::new();
        for (number, (source, screened)) in sources.into_iter().zip(screened).enumerate() {
            let Some(screened) = self.unless_failed(source, screened) else {
                continue;
            };
            let warn = |reason: &str| {
                let path = source.entry().path.display();
                let warning = format!("{path} is not mutated, as it {reason}");
                self.engine.emit(Event::Warning(&warning));
            };
            match &screened {
                Screened::Passed(times) => originals.push(Original {
                    source,
                    times: times.clone(),
                }),
                Screened::Failed { test, verdict } => warn(&format!("gets {verdict} on {test}")),
                Screened::NotCompiled | Screened::CutOff => warn("does not compile"),
            }
            // The reference cannot disagree with itself.
            if number < accepted.len() {
                record(Suspect::unchanged(source), &screened, findings);
            }
        }
        self.engine.cancel().check()?;
        Ok(originals)
    }

    /// Takes on suspects until `turn_ends`. One that is still running at `deadline` stays untried.
    pub(super) fn screen(
        &self,
        waiting: &mut VecDeque<Waiting>,
        turn_ends: Instant,
        deadline: Instant,
        findings: &mut Findings,
    ) {
        let first: Vec<_> = waiting
            .iter()
            .take(ANNOUNCED)
            .map(Waiting::suspect)
            .collect();
        let first: Vec<_> = first.iter().map(|suspect| &suspect.source).collect();
        self.engine
            .on_workers(|| self.engine.builder().expect_builds(&first));
        let (waiting, findings) = (Mutex::new(waiting), Mutex::new(findings));
        let take = || {
            let mut waiting = lock(&waiting);
            let left = waiting.len();
            self.engine
                .emit(Event::Activity(format_args!("{left} programs to test")));
            waiting.pop_front()
        };
        let work = |_| {
            while !self.is_over(turn_ends.min(deadline))
                && let Some(next) = take()
            {
                let original = match next {
                    Waiting::Mutant { original, .. } => Some(original),
                    Waiting::Submission(_) => None,
                };
                let suspect = next.suspect();
                let screened =
                    self.run_tests(&suspect.source, original, &|| self.is_over(deadline));
                if let Some(screened) = self.unless_failed(&suspect.source, screened) {
                    record(suspect, &screened, &mut lock(&findings));
                }
            }
        };
        let workers = (0..self.engine.jobs()).into_par_iter().with_max_len(1);
        self.engine.on_workers(|| workers.for_each(work));
    }

    fn run_tests(
        &self,
        source: &Source,
        original: Option<&Original>,
        stop_when: StopWhen,
    ) -> Result<Screened> {
        let (engine, problem) = (self.engine, self.plan.problem);
        let solution = problem.prepare_solution(source);
        let Ok(mut runner) =
            TestRunner::build(engine.programs(problem), &solution, Flavor::Contest)?
        else {
            return Ok(Screened::NotCompiled);
        };
        let limit = problem.limits.for_language(&source.language).time;
        let mut times = Vec::new();
        for (number, test) in self.tests.iter().enumerate() {
            if stop_when() {
                return Err(Error::Cancelled);
            }

            let patience = original
                .map(|original| original.times[number] * SLOWDOWN + SLACK)
                .filter(|patience| *patience < limit);
            runner.stop_after(patience);
            let result = runner.run_test(&test.case, stop_when)?.result;
            match result.verdict {
                Verdict::Ac => times.push(result.cpu),
                Verdict::Tle if patience.is_some() => return Ok(Screened::CutOff),
                verdict => {
                    let test = test.name.clone();
                    return Ok(Screened::Failed { test, verdict });
                }
            }
        }
        Ok(Screened::Passed(times))
    }
}

fn record(suspect: Suspect, screened: &Screened, findings: &mut Findings) {
    let counts = findings.counts(&suspect);
    match screened {
        Screened::NotCompiled => counts.not_compiled += 1,
        Screened::Failed { .. } => counts.caught += 1,
        Screened::CutOff => {
            counts.caught += 1;
            counts.cut_off += 1;
        }
        Screened::Passed(_) => {
            counts.survivors += 1;
            findings.survivors.push(Survivor::new(suspect));
        }
    }
}
