//! Climbs towards inputs on which a right solution does more than on any test.
//!
//! Some programs fail only on the longest search, the most states or the largest value on the way.
//! `probe` makes a solution report such readings, and `guide` runs it. The climb changes inputs again
//! and again to raise the `records`, and `choose` picks the holders to keep.

mod choose;
mod guide;
mod measure;
mod probe;
mod records;

use std::sync::Mutex;
use std::time::{Duration, Instant};

use judge_base::text::count;
use judge_base::units::Size;
use judge_base::{Error, Result, Verdict};
use judge_engine::cache::Data;
use judge_engine::{Engine, Event, Flavor, NEVER, TestCase, TestRunner, lock};
use judge_input::Random;
use judge_problem::language::Source;
pub use measure::{Measure, Place, Quantity};
use rayon::prelude::*;
use serde::Serialize;

use self::choose::Choice;
use self::guide::{Guide, GuideSource, Probing};
use self::records::{Observed, Records};
use super::inputs::LARGEST_INPUT;
use super::{Hardening, NewTest, Session, left_until};

const MOST_GUIDES: usize = 3;

/// How far an input goes in one measure.
#[derive(Serialize)]
pub struct Reach {
    /// The solution that was watched.
    pub file: String,
    /// What was measured.
    #[serde(flatten)]
    pub measure: Measure,
    /// The reading on the input.
    pub reading: u64,
    /// The highest reading on the problem's tests.
    pub tested: u64,
}

/// A program that passes the tests, and fails on an extreme input.
#[derive(Serialize)]
pub struct Failure {
    /// Its path.
    pub submission: String,
    /// What it gets on the input.
    pub verdict: Verdict,
}

/// An input that goes beyond the tests.
pub struct Extreme {
    /// The input and its answer.
    pub test: NewTest,
    /// Where it goes beyond the tests and the extremes before it, the greatest step first.
    pub reaches: Vec<Reach>,
    /// The programs that it catches.
    pub failures: Vec<Failure>,
}

/// All that a climb has found.
pub struct ClimbOutcome {
    /// The one that adds the most comes first.
    pub extremes: Vec<Extreme>,
    /// The paths of the solutions that were watched.
    pub guides: Vec<String>,
    /// How many new inputs they were run on.
    pub runs: u64,
    /// Whether some program could not be judged.
    pub has_faults: bool,
    /// How much of the budget was used.
    pub time: Duration,
}

/// What the workers of a climb share.
struct Progress {
    /// For each guide, its records and the time that it has had.
    guides: Vec<(Records, Duration)>,
    random: Random,
    runs: u64,
}

impl Hardening<'_> {
    /// Finds up to `count` extreme inputs.
    pub fn climb(&self, engine: &Engine, count: usize) -> Result<ClimbOutcome> {
        let session = Session::new(engine, self)?;
        let sources: Vec<_> = self
            .right_solutions()
            .into_iter()
            .chain(self.given)
            .collect();
        let passing = session.passing(&sources)?;
        let mut sources: Vec<_> = (passing.iter())
            .flat_map(|source| GuideSource::of(self.problem, source))
            .collect();
        sources.sort_by_key(|guide_source| guide_source.probing);
        let (guides, records) = engine.on_workers(|| session.guides(&sources))?;
        session.note_large_tests();

        let started = Instant::now();
        let progress = Mutex::new(Progress {
            guides: records.into_iter().map(|it| (it, Duration::ZERO)).collect(),
            random: Random::new(self.seed),
            runs: 0,
        });
        let work = |_| session.climb(&guides, &progress, started + self.budget);
        let workers = (0..engine.jobs()).into_par_iter().with_max_len(1);
        engine.on_workers(|| workers.try_for_each(work))?;
        let time = started.elapsed();

        engine.emit(Event::Activity(format_args!("choosing tests")));
        let progress = lock(&progress);
        let records: Vec<_> = progress.guides.iter().map(|(it, _)| it).collect();
        let extremes = engine.on_workers(|| {
            let mut choice = Choice::new(&guides, &records)?;
            session.extremes(&mut choice, count, &passing)
        })?;
        let has_faults = !lock(&session.faults).is_empty();
        Ok(ClimbOutcome {
            extremes,
            guides: guides.iter().map(|guide| path(guide.original)).collect(),
            runs: progress.runs,
            has_faults,
            time,
        })
    }
}

fn path(source: &Source) -> String {
    source.own_entry().path.display().to_string()
}

impl<'a> Session<'a> {
    /// Says why a climb may find nothing beyond the tests.
    fn note_large_tests(&self) {
        let is_large = |case: &&TestCase| case.input.length > LARGEST_INPUT;
        let large = self.plain_tests().filter(is_large).count();
        if large > 0 {
            self.engine.emit(Event::Note(&format!(
                "inputs over {} are not tried, so the climb may not get beyond {} of that size",
                Size(LARGEST_INPUT),
                count(large, "test")
            )));
        }
    }

    /// The first few sources that work, of the best kind that there is, with their records. Named
    /// programs come last. They may be wrong, which does no harm, as the reference gives the answers.
    fn guides(&self, sources: &'a [GuideSource]) -> Result<(Vec<Guide<'a>>, Vec<Records>)> {
        for equals in sources.chunk_by(|one, other| one.probing == other.probing) {
            let working =
                (equals.iter()).filter_map(|guide_source| self.guide(guide_source).transpose());
            let guides: Vec<_> = working.take(MOST_GUIDES).collect::<Result<_>>()?;
            if guides.is_empty() {
                continue;
            }
            if equals[0].probing == Probing::None {
                self.engine.emit(Event::Note(
                    "only time, memory and the answer steer the climb; a right solution in C, C++ or Python also shows its loops and values",
                ));
            }
            return Ok(guides.into_iter().unzip());
        }
        Err(Error::usage("no program passes the tests")
            .help("the climb watches one that does; name it, or put it in submissions/accepted/"))
    }

    /// `None` if the probes break the solution.
    fn guide(&self, guide_source: &'a GuideSource) -> Result<Option<(Guide<'a>, Records)>> {
        let give_up = |verdict| {
            let path = path(guide_source.original);
            let why = match verdict {
                Verdict::Ac => "it ends without their report".into(),
                verdict => format!("it then gets {verdict}"),
            };
            let note = format!("{path} does not work with probes, as {why}");
            self.engine.emit(Event::Note(&note));
            Ok(None)
        };
        let Some(guide) = Guide::build(self.engine, self.hardening.problem, guide_source)? else {
            return give_up(Verdict::Ce);
        };
        let inputs: Vec<_> = self.plain_tests().map(|case| &case.input).collect();
        let observations = inputs.par_iter().map(|input| guide.observe(input, NEVER));
        let observations: Vec<_> = observations.collect::<Result<_>>()?;
        // Without a test's readings, lesser inputs would pass for extremes.
        if let Some(broken) =
            (observations.iter()).find(|it| !it.is_whole || it.verdict != Verdict::Ac)
        {
            return give_up(broken.verdict);
        }
        let mut records = Records::new(guide.measures);
        for (input, observation) in inputs.into_iter().zip(observations) {
            records.add_test(Observed {
                input: input.clone(),
                readings: observation.readings,
            });
        }
        Ok(Some((guide, records)))
    }

    /// One worker's steps. The guide that has had the least time takes the next.
    fn climb(&self, guides: &[Guide], progress: &Mutex<Progress>, deadline: Instant) -> Result<()> {
        while !self.is_over(deadline) && !self.inputs.is_dry() {
            let started = Instant::now();
            let (turn, mut random, aim) = {
                let mut progress = lock(progress);
                let turns = 0..guides.len();
                let turn = turns
                    .min_by_key(|&turn| progress.guides[turn].1)
                    .unwrap_or(0);
                let random = progress.random.fork();
                let aim = progress.guides[turn].0.next_aim();
                (turn, random, aim)
            };
            let parent = aim.as_ref().map(|aim| &aim.parent);
            let step = |random: &mut Random| -> Result<Option<Observed>> {
                let Some(input) = self.inputs.next(parent, turn, random)? else {
                    return Ok(None);
                };
                let readings = guides[turn]
                    .observe(&input, &|| self.is_over(deadline))?
                    .readings;
                Ok(Some(Observed { input, readings }))
            };
            let observed = match step(&mut random) {
                Err(Error::Cancelled) => break,
                observed => observed?,
            };
            let mut progress = lock(progress);
            progress.runs += u64::from(observed.is_some());
            let (records, spent) = &mut progress.guides[turn];
            *spent += started.elapsed();
            if let Some(aim) = &aim {
                records.charge(aim, started.elapsed());
            }
            if let Some(observed) = observed {
                let time_left = left_until(deadline).div_duration_f64(self.hardening.budget);
                records.add(observed, parent, time_left, &mut random);
            }
        }
        self.engine.cancel().check()
    }

    fn extremes(
        &self,
        choice: &mut Choice,
        count: usize,
        programs: &[&Source],
    ) -> Result<Vec<Extreme>> {
        let mut extremes = Vec::new();
        while extremes.len() < count
            && let Some((case, reaches)) = choice.next(|input| self.answered(input))?
        {
            let failure = |source: &&Source| {
                let problem = self.hardening.problem;
                let solution = problem.prepare_solution(source);
                let verdict = || {
                    let programs = self.engine.programs(problem);
                    Ok(
                        match TestRunner::build(programs, &solution, Flavor::Contest)? {
                            Ok(runner) => runner.run_test(&case, NEVER)?.result.verdict,
                            Err(_) => Verdict::Ce,
                        },
                    )
                };
                let verdict = self.ok_or_warn(source, verdict())?;
                (verdict != Verdict::Ac).then(|| Failure {
                    submission: path(source),
                    verdict,
                })
            };
            let text = |data: &Data| data.bytes().map(|it| String::from_utf8_lossy(&it).into());
            extremes.push(Extreme {
                test: NewTest {
                    input: text(&case.input)?,
                    answer: text(&case.answer)?,
                    closes: Vec::new(),
                },
                reaches,
                failures: programs.par_iter().filter_map(failure).collect(),
            });
        }
        Ok(extremes)
    }
}
