//! The reports of `harden`: each gap with its mutation and input, the survivors, and the score.

mod extremes;

use std::path::PathBuf;

use judge_base::Verdict;
use judge_base::text::{count, printable};
use judge_base::units::{Time, rounded};
use judge_sandbox::Level;
use judge_tools::harden::{
    Candidate, Change, ClimbOutcome, Counts, Gap, HardenOutcome, NewTest, Survivor, around_change,
};
use judge_tools::stress::Counterexample;
use serde::Serialize;

use super::details::Details;
use super::json;
use super::stress::{INPUT_LINES, OUTPUT_LINES};
use super::style::{BAD, CAUTION, GOOD, STRONG, heading};

const CODE_LINES: usize = 3;
/// A change is shown within so many columns.
const CODE_WIDTH: usize = 100;

/// The outcome of a search for gaps, or of a climb to extreme inputs.
pub enum Findings {
    Gaps(HardenOutcome),
    Extremes(ClimbOutcome),
}

impl Findings {
    /// The tests that `--write` adds, in the report's order.
    pub fn new_tests(&self) -> Vec<&NewTest> {
        match self {
            Self::Gaps(outcome) => outcome.new_tests.iter().collect(),
            Self::Extremes(outcome) => outcome.extremes.iter().map(|it| &it.test).collect(),
        }
    }
}

/// The report of either kind of outcome.
pub struct HardenReport<'a, Outcome> {
    pub problem: &'a str,
    pub seed: u64,
    pub sandbox: Level,
    pub outcome: &'a Outcome,
    /// The files of the new tests, as far as they were written.
    pub written: &'a [PathBuf],
}

impl<'a> HardenReport<'a, Findings> {
    pub fn human(&self) -> String {
        match self.outcome {
            Findings::Gaps(outcome) => self.of(outcome).human(),
            Findings::Extremes(outcome) => self.of(outcome).human(),
        }
    }

    pub fn json(&self) -> String {
        match self.outcome {
            Findings::Gaps(outcome) => self.of(outcome).json(),
            Findings::Extremes(outcome) => self.of(outcome).json(),
        }
    }

    fn of<Outcome>(&self, outcome: &'a Outcome) -> HardenReport<'a, Outcome> {
        HardenReport {
            problem: self.problem,
            seed: self.seed,
            sandbox: self.sandbox,
            outcome,
            written: self.written,
        }
    }
}

#[derive(Serialize)]
struct Program<'a> {
    submission: String,
    mutation: Option<&'a Change>,
}

impl<'a> From<&'a Candidate> for Program<'a> {
    fn from(candidate: &'a Candidate) -> Self {
        Self {
            submission: candidate.source.own_entry().path.display().to_string(),
            mutation: candidate.change.as_ref(),
        }
    }
}

#[derive(Serialize)]
struct GapEntry<'a> {
    #[serde(flatten)]
    program: Program<'a>,
    counterexample: &'a Counterexample,
}

#[derive(Serialize)]
struct SurvivorEntry<'a> {
    #[serde(flatten)]
    program: Program<'a>,
    runs: u64,
    flaky: bool,
}

#[derive(Serialize)]
struct TestEntry<'a> {
    input: &'a str,
    closes: &'a [usize],
    file: Option<String>,
}

#[derive(Serialize)]
struct Document<'a> {
    problem: &'a str,
    seed: u64,
    seconds: f64,
    sandbox: Level,
    score: Option<f64>,
    mutants: Counts,
    submissions: Counts,
    gaps: Vec<GapEntry<'a>>,
    survivors: Vec<SurvivorEntry<'a>>,
    new_tests: Vec<TestEntry<'a>>,
}

impl HardenReport<'_, HardenOutcome> {
    pub fn json(&self) -> String {
        let outcome = self.outcome;
        let gaps = outcome.gaps.iter().map(|gap| GapEntry {
            program: (&gap.candidate).into(),
            counterexample: &gap.counterexample,
        });
        let survivors = outcome.survivors.iter().map(|survivor| SurvivorEntry {
            program: (&survivor.candidate).into(),
            runs: survivor.runs,
            flaky: survivor.is_flaky,
        });
        let tests = outcome.new_tests.iter().enumerate();
        let tests = tests.map(|(number, test)| TestEntry {
            input: &test.input,
            closes: &test.closes,
            file: self
                .written
                .get(number)
                .map(|path| path.display().to_string()),
        });
        json::document(&Document {
            problem: self.problem,
            seed: self.seed,
            seconds: rounded(outcome.time.as_secs_f64(), 3),
            sandbox: self.sandbox,
            score: outcome.mutants.score().map(|score| rounded(score, 1)),
            mutants: outcome.mutants,
            submissions: outcome.submissions,
            gaps: gaps.collect(),
            survivors: survivors.collect(),
            new_tests: tests.collect(),
        })
    }

    pub fn human(&self) -> String {
        let survivors = self.outcome.survivors.iter().flat_map(survivor_lines);
        let gaps = self.outcome.gaps.iter().flat_map(gap_lines);
        let lines: Vec<_> = survivors
            .chain(gaps)
            .chain(self.summary())
            .chain(self.new_tests())
            .collect();
        lines.join("\n")
    }

    fn summary(&self) -> Vec<String> {
        let outcome = self.outcome;
        let mutants = outcome.mutants;
        let score = match mutants.score() {
            // Rounded down, so that 100% means no gap.
            Some(score) => format!(
                "{}%: the tests catch {} of {} known to be wrong",
                score.floor(),
                mutants.caught,
                count(mutants.caught + mutants.gaps, "mutant")
            ),
            None => "none: no mutant is known to be wrong".into(),
        };
        let mut details = Details::default();
        details.text("mutants", &breakdown(mutants, "possibly equivalent"));
        details.text("programs", &breakdown(outcome.submissions, "not broken"));
        let mut search = format!("{}, seed {}", Time(outcome.time), self.seed);
        if mutants.not_tried + outcome.submissions.not_tried > 0 {
            search.push_str("; a longer --for tries more");
        }
        details.text("search", &search);
        let headline = format!("{} {score}", heading(STRONG, "Score"));
        [vec![headline], details.into_lines()].concat()
    }

    fn new_tests(&self) -> Vec<String> {
        let tests = &self.outcome.new_tests;
        if self.written.is_empty() && !tests.is_empty() {
            return vec![format!(
                "{} {}, which --write closes with {}",
                heading(BAD, "Open"),
                count(self.outcome.gaps.len(), "gap"),
                count(tests.len(), "test")
            )];
        }
        let written = self.written.iter().zip(tests).map(|(file, test)| {
            format!(
                "{} {}, which closes {}",
                heading(GOOD, "Wrote"),
                printable(&file.display().to_string()),
                count(test.closes.len(), "gap")
            )
        });
        written.collect()
    }
}

/// Empty where there are none.
fn breakdown(counts: Counts, survivors: &str) -> String {
    let parts = [
        (counts.caught - counts.cut_off, "caught"),
        (counts.cut_off, "cut off as too slow"),
        (counts.gaps, "wrong but accepted"),
        (counts.survivors, survivors),
        (counts.not_compiled, "not compiled"),
        (counts.not_tried, "not tried"),
    ];
    let parts = parts.iter().filter(|(number, _)| *number > 0);
    let parts: Vec<_> = parts
        .map(|(number, what)| format!("{number} {what}"))
        .collect();
    parts.join(", ")
}

fn place(candidate: &Candidate) -> String {
    printable(&match &candidate.change {
        Some(change) => format!("{}:{}:{}", change.file, change.line, change.column),
        None => candidate.source.own_entry().path.display().to_string(),
    })
}

fn mutation(candidate: &Candidate) -> Details {
    let mut details = Details::default();
    if let Some(change) = &candidate.change {
        let ([before, after], column) = around_change(&change.before, &change.after, CODE_WIDTH);
        details.clipped("was", &before, CODE_LINES);
        details.clipped("now", &after, CODE_LINES);
        if after.lines().count() == 1 {
            let above = printable(&String::from_iter(after.chars().take(column)));
            let blank = |character| if character == '\t' { '\t' } else { ' ' };
            details.text(
                "",
                &String::from_iter(above.chars().map(blank).chain(['^'])),
            );
        }
        if change.places > 1 {
            let others = count(change.places - 1, "more place");
            details.text("", &format!("(and alike in {others})"));
        }
    }
    details
}

/// A submission that nothing broke is as it should be, and is only counted.
fn survivor_lines(survivor: &Survivor) -> Vec<String> {
    let remark = match survivor.runs {
        _ if survivor.is_flaky => "fails on some input, but only some of the time".into(),
        0 => "passes the tests, and was not stress-tested".into(),
        _ if survivor.candidate.change.is_none() => return Vec::new(),
        runs => format!(
            "is possibly equivalent: right on {}",
            count(runs as usize, "input")
        ),
    };
    let place = place(&survivor.candidate);
    let headline = format!("{} {place} {remark}", heading(CAUTION, "Survivor"));
    [vec![headline], mutation(&survivor.candidate).into_lines()].concat()
}

fn gap_lines(gap: &Gap) -> Vec<String> {
    let found = &gap.counterexample;
    let headline = format!(
        "{} {} passes the tests, but gets {} on this input",
        heading(BAD, "Gap"),
        place(&gap.candidate),
        found.verdict
    );
    let mut details = mutation(&gap.candidate);
    details.clipped("input", &found.input, INPUT_LINES);
    details.clipped("expected", &found.expected, OUTPUT_LINES);
    if found.verdict == Verdict::Wa && !found.actual.trim().is_empty() {
        details.clipped("got", &found.actual, OUTPUT_LINES);
    } else {
        details.text("why", &found.reason);
    }
    [vec![headline], details.into_lines()].concat()
}
