//! A right solution that is watched while it runs, so that its readings can steer the climb.

use judge_base::{Result, Verdict};
use judge_engine::cache::Data;
use judge_engine::{Engine, Flavor, StopWhen, TestCase, TestRunner};
use judge_problem::language::Source;
use judge_problem::{Problem, Solution};
use judge_syntax::Grammar;

use super::measure::{LEAST_MEMORY, LEAST_TIME, Measure, Quantity};
use super::probe::{self, with_probes};
use crate::harden::mutate::grammar_of;

/// Of an answer, only the numbers in this many bytes are read.
const READ_OUTPUT: u64 = 1 << 16;
/// What is measured of every run, before the readings of any probes.
const OF_EVERY_RUN: [Quantity; 6] = {
    use Quantity::*;
    [Crash, Time, Memory, Highest, Lowest, Size]
};

/// Whether a solution has probes, and of what kind. The first steers best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Probing {
    /// It gets through the most inputs.
    Compiled,
    Interpreted,
    /// It shows only its time, its memory and its answer.
    None,
}

/// What a [`Guide`] is built from: a solution, with or without probes.
pub(super) struct GuideSource<'a> {
    pub original: &'a Source,
    pub probing: Probing,
    solution: Solution,
    measures: Vec<Option<Measure>>,
}

impl<'a> GuideSource<'a> {
    /// The solution with probes if it takes any, and without.
    pub(super) fn of(problem: &Problem, original: &'a Source) -> Vec<Self> {
        let guide_source = |probing, source: &Source, probes: Vec<_>| Self {
            original,
            probing,
            solution: problem.prepare_solution(source),
            measures: (OF_EVERY_RUN
                .map(|quantity| Some(quantity.into()))
                .into_iter())
            .chain(probes)
            .collect(),
        };
        let probing = match grammar_of(original) {
            Some(Grammar::Python) => Probing::Interpreted,
            _ => Probing::Compiled,
        };
        let probed = with_probes(original).map(|it| guide_source(probing, &it.source, it.measures));
        let plain = guide_source(Probing::None, original, Vec::new());
        probed.into_iter().chain([plain]).collect()
    }
}

pub(super) struct Guide<'a> {
    pub original: &'a Source,
    /// What each place of a run's readings means.
    pub measures: &'a [Option<Measure>],
    runner: TestRunner<'a>,
}

/// What a guide did on one input.
pub(super) struct Observation {
    pub verdict: Verdict,
    /// One for each of the guide's measures. They are 0 where a run ended without a report.
    pub readings: Vec<u64>,
    pub is_whole: bool,
}

impl<'a> Guide<'a> {
    /// `None` if it does not compile.
    pub(super) fn build(
        engine: &'a Engine,
        problem: &'a Problem,
        guide_source: &'a GuideSource,
    ) -> Result<Option<Self>> {
        let built = TestRunner::build(
            engine.programs(problem),
            &guide_source.solution,
            Flavor::Contest,
        )?;
        Ok(built.ok().map(|runner| Self {
            original: guide_source.original,
            measures: &guide_source.measures,
            runner: runner.with_warm_start(),
        }))
    }

    pub(super) fn observe(&self, input: &Data, stop_when: StopWhen) -> Result<Observation> {
        let run = self
            .runner
            .run_test(&TestCase::unchecked(input), stop_when)?;
        let (result, output) = (&run.result, run.execution.stdout_start(READ_OUTPUT)?);
        let words = output.split_ascii_whitespace();
        let numbers = words.filter_map(|word| word.split('.').next()?.parse::<i64>().ok());
        let (lowest, highest) = numbers.fold((0, 0), |(lowest, highest), number| {
            (number.min(lowest), number.max(highest))
        });
        let mut readings = vec![
            u64::from(result.verdict == Verdict::Re),
            LEAST_TIME.max(result.cpu.as_millis() as u64),
            LEAST_MEMORY.max(result.memory),
            highest.unsigned_abs(),
            lowest.unsigned_abs(),
            output.len() as u64,
        ];
        readings.extend(probe::readings(&run.execution.outcome.stderr).unwrap_or_default());
        let is_whole = readings.len() == self.measures.len();
        readings.resize(self.measures.len(), 0);
        Ok(Observation {
            verdict: result.verdict,
            readings,
            is_whole,
        })
    }
}
