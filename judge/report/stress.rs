//! The reports of `stress`: a counterexample that fits on a screen, or what was tried.

use std::time::Duration;

use judge_base::Verdict;
use judge_base::text::{clip, count, last_lines};
use judge_base::units::{Size, Time, rounded};
use judge_problem::language::Source;
use judge_tools::check::Severity;
use judge_tools::stress::{
    Counterexample, Growth, IgnoredSeed, Law, Overrun, Point, Reduction, Resource, Tally,
};
use serde::Serialize;

use super::ci::{Case, Remark};
use super::details::Details;
use super::json;
use super::style::{BAD, CAUTION, GOOD, heading};

pub(super) const INPUT_LINES: usize = 24;
pub(super) const OUTPUT_LINES: usize = 9;
const WIDTH: usize = 100;

/// A description that the user did not write.
pub struct Guess {
    pub text: String,
    /// What it is guessed from, in words.
    pub source: String,
    /// The command that prints it.
    pub command: Option<String>,
    /// Whether `--constraints` would improve it.
    pub takes_constraints: bool,
}

impl Guess {
    pub fn of_generated(text: String) -> Self {
        Self {
            text,
            source: "the generator's inputs".into(),
            command: None,
            takes_constraints: false,
        }
    }

    /// For a search that ends in an error, and so has no report.
    pub fn note(&self) -> String {
        let (source, text) = (&self.source, &self.text);
        format!(
            "the input was guessed from {source} as\n{text}{}",
            self.cure()
        )
    }

    fn cure(&self) -> String {
        let edit = match &self.command {
            Some(command) => {
                format!("edit the output of `{command}`, and give it as --input @FILE")
            }
            None => "save the guess in a file, edit it, and give it as --input @FILE".into(),
        };
        if self.takes_constraints {
            format!(
                "to change it, paste the statement's bounds, as in --constraints '1 <= n <= 2e5',\nor {edit}"
            )
        } else {
            format!("to change it, {edit}")
        }
    }

    fn describe(&self, has_found: bool, details: &mut Details) {
        details.text("guessed", &self.text);
        let caveat = if has_found {
            "the counterexample is only as legal as this guess"
        } else {
            "nothing was tried beyond this guess"
        };
        details.text(
            "note",
            &format!("{caveat} from {};\n{}", self.source, self.cure()),
        );
    }
}

pub struct StressReport<'a> {
    pub guess: Option<Guess>,
    pub has_reference: bool,
    pub source: &'a Source,
    pub seed: u64,
    pub sandbox: judge_sandbox::Level,
    pub tally: &'a Tally,
    pub counterexample: Option<&'a Counterexample>,
    /// The command that repeats this search.
    pub again: String,
    pub saved_as: Option<String>,
}

impl StressReport<'_> {
    pub fn json(&self) -> String {
        #[derive(Serialize)]
        struct Report<'a> {
            runs: u64,
            seconds: f64,
            seed: u64,
            sandbox: judge_sandbox::Level,
            largest_input_bytes: u64,
            #[serde(skip_serializing_if = "Option::is_none")]
            guessed_description: Option<&'a str>,
            #[serde(skip_serializing_if = "is_zero")]
            invalid: u64,
            #[serde(skip_serializing_if = "is_zero")]
            rejected: u64,
            #[serde(skip_serializing_if = "is_zero")]
            unchecked_runs: u64,
            #[serde(skip_serializing_if = "Option::is_none")]
            ignored_seed: Option<IgnoredSeed>,
            counterexample: Option<&'a Counterexample>,
        }
        fn is_zero(number: &u64) -> bool {
            *number == 0
        }
        json::document(&Report {
            runs: self.tally.runs,
            seconds: rounded(self.tally.time.as_secs_f64(), 3),
            seed: self.seed,
            sandbox: self.sandbox,
            largest_input_bytes: self.tally.largest_bytes,
            guessed_description: self.guess.as_ref().map(|guess| &*guess.text),
            invalid: self.tally.invalid,
            rejected: self.tally.rejected,
            unchecked_runs: self.tally.unchecked_runs,
            ignored_seed: self.tally.ignored_seed,
            counterexample: self.counterexample,
        })
    }

    pub fn case(&self, problem: &str) -> Case {
        let mut case = Case::new(problem, &self.source.own_entry().path.display().to_string());
        case.time = self.tally.time;
        case.remarks.extend(self.counterexample.map(|found| {
            let message = format!("{}: {}", found.verdict, found.explanation.text);
            Remark::new(Severity::Error, message, &self.human())
                .at_explanation(&found.explanation, &case.name)
        }));
        case
    }

    pub fn human(&self) -> String {
        let tally = self.tally;
        let rate = tally.runs as f64 / tally.time.as_secs_f64();
        let tried = format!(
            "{} in {} ({rate:.0} a second, seed {})",
            count(tally.runs as usize, "input"),
            Time(tally.time),
            self.seed
        );
        let mut details = Details::default();
        let headline = match self.counterexample {
            Some(found) => {
                self.describe(found, &mut details);
                let is_flaky = found.reduction == Reduction::Flaky;
                let word = if is_flaky {
                    heading(CAUTION, "FLAKY")
                } else {
                    heading(BAD, found.verdict)
                };
                format!("{word} found after {tried}")
            }
            None => {
                self.describe_search(&mut details);
                format!("{} after {tried}", heading(GOOD, "No failure"))
            }
        };
        [vec![headline], details.into_lines()].concat().join("\n")
    }

    fn describe(&self, found: &Counterexample, details: &mut Details) {
        let is_cut = |text: &str, lines| clip(text, lines, WIDTH).len() + 1 < text.len();
        match &found.call {
            Some(call) => details.clipped("call", call, INPUT_LINES),
            None => details.clipped("input", &found.input, INPUT_LINES),
        }
        let bytes = found.input.len() as u64;
        if is_cut(&found.input, INPUT_LINES) && self.saved_as.is_none() {
            details.text(
                "",
                &format!("({} in all; --save DIR writes it out)", Size(bytes)),
            );
        }
        let is_long = is_cut(&found.expected, OUTPUT_LINES) || is_cut(&found.actual, OUTPUT_LINES);
        let is_subtle = is_long || found.expected.trim() == found.actual.trim();
        match (&found.exchange, &found.mismatch) {
            (Some(exchange), _) => details.text("exchange", or_nothing(exchange)),
            (None, Some(mismatch)) if is_subtle => details.difference(mismatch),
            _ => {
                details.clipped("expected", &found.expected, OUTPUT_LINES);
                let got = match found.verdict {
                    Verdict::Wa => or_nothing(&found.actual),
                    _ => &found.actual,
                };
                details.clipped("got", got, OUTPUT_LINES);
            }
        }
        if found.verdict != Verdict::Wa && found.explanation.line.is_none() {
            details.stderr(&found.stderr);
        }
        details.explanation(&found.explanation, Some(self.source));
        describe_overrun(found, details);
        describe_reduction(found, details);
        if found.unanswered && self.has_reference {
            details.text(
                "note",
                "this input is too much for the reference, so there is no answer",
            );
        }
        describe_skipped(self.tally, details);
        if let Some(guess) = &self.guess {
            guess.describe(true, details);
        }
        details.text("saved", self.saved_as.as_deref().unwrap_or_default());
        details.text("again", &self.again);
    }

    fn describe_search(&self, details: &mut Details) {
        let tally = self.tally;
        let (smallest, largest) = (Size(tally.smallest_bytes), Size(tally.largest_bytes));
        details.text(
            "sizes",
            &format!("{smallest} to {largest}; {} over 4 KiB", tally.large_runs),
        );
        if tally.too_slow > 0 {
            let slow = count(tally.too_slow as usize, "input");
            details.text(
                "",
                &format!("the reference was too slow for {slow}, so the comparison stayed smaller"),
            );
        }
        if tally.unchecked_runs > 0 {
            let cure = if self.has_reference {
                ""
            } else {
                "; --against FILE also finds wrong answers"
            };
            let runs = count(tally.unchecked_runs as usize, "input");
            details.text(
                "",
                &format!("on {runs} only crashes and limits were looked for{cure}"),
            );
        }
        describe_skipped(tally, details);
        if let Some(guess) = &self.guess {
            guess.describe(false, details);
        }
        details.text(
            "note",
            if tally.ran_dry {
                "the search ran out of new inputs; this is no proof that the program is right"
            } else {
                "this is no proof that the program is right; --for 1m searches longer"
            },
        );
    }
}

fn or_nothing(text: &str) -> &str {
    if text.trim().is_empty() {
        "(nothing)"
    } else {
        text
    }
}

fn describe_reduction(found: &Counterexample, details: &mut Details) {
    let bytes = found.input.len() as u64;
    let from = match found.original_bytes {
        original if original > bytes => format!("from {} to {}; ", Size(original), Size(bytes)),
        _ => String::new(),
    };
    let (label, remark) = match found.reduction {
        Reduction::LocalMinimum => ("shrunk", format!("{from}no single step makes it smaller")),
        Reduction::Unfinished => (
            "shrunk",
            format!("{from}stopped early, so it may shrink further"),
        ),
        Reduction::Flaky => (
            "flaky",
            format!(
                "it gives {} on this input only some of the time; look for randomness, clocks or uninitialised memory",
                found.verdict
            ),
        ),
        Reduction::NoDescription => (
            "not shrunk",
            "this is the smallest failure seen; describe the input with --input to have it shrunk"
                .into(),
        ),
        Reduction::NotAttempted if found.overrun.is_some() => return,
        Reduction::NotAttempted if found.verdict == Verdict::Wa => (
            "not shrunk",
            "smaller inputs have no answers; name a brute force with --against".into(),
        ),
        Reduction::NotAttempted => (
            "not shrunk",
            "a smaller input would be so near the limit that it fails only some of the time".into(),
        ),
    };
    details.text(label, &remark);
}

fn describe_overrun(found: &Counterexample, details: &mut Details) {
    match &found.overrun {
        Some(Overrun::Growth(growth)) => details.text("growth", &growth_in_words(growth)),
        Some(Overrun::Endless) => details.text(
            "endless",
            "on so small an input, this is most likely a loop or a recursion that never ends",
        ),
        Some(Overrun::Sudden) => details.text(
            "growth",
            "none was measured: this is an endless loop, or a case that is far harder than most",
        ),
        None => {}
    }
}

fn growth_in_words(growth: &Growth) -> String {
    let name = &growth.name;
    let at = |point: &Point| {
        let cost = two_digits(point.cost);
        let cost = match growth.resource {
            Resource::Time if cost >= 1e6 => format!("{cost:e} s"),
            Resource::Time => Time(Duration::from_secs_f64(cost)).to_string(),
            Resource::Memory => Size(point.cost as u64).to_string(),
        };
        format!("{cost} at {name} = {}", point.size)
    };
    let law = match growth.law {
        Law::Power(0.5) => format!("like √{name}"),
        Law::Power(1.0) => format!("like {name}"),
        Law::Power(1.5) => format!("like {name}√{name}"),
        Law::Power(2.0) => format!("like {name}²"),
        Law::Power(3.0) => format!("like {name}³"),
        Law::Power(power) => format!("like {name}^{power}"),
        Law::Exponential(factor) => {
            format!(
                "exponentially, about {} times for each step of {name}",
                two_digits(factor)
            )
        }
    };
    let resource = match growth.resource {
        Resource::Time => "time",
        Resource::Memory => "memory",
    };
    let predicted =
        (growth.predicted.as_ref()).map_or(String::new(), |point| format!(", about {}", at(point)));
    let ends = growth
        .measured
        .first()
        .into_iter()
        .chain(growth.measured.last());
    let measured = Vec::from_iter(ends.map(at)).join(" and ");
    let in_step = match &growth.in_step[..] {
        [] => String::new(),
        names => format!(", with {} in step", names.join(" and ")),
    };
    format!("{resource} grows {law}{predicted}\nmeasured: {measured}{in_step}")
}

/// A measurement is good for no more.
fn two_digits(value: f64) -> f64 {
    format!("{value:.1e}").parse().unwrap_or(value)
}

fn describe_skipped(tally: &Tally, details: &mut Details) {
    let inputs = |number: u64| count(number as usize, "input");
    if tally.invalid > 0 {
        details.text("skipped", &count(tally.invalid as usize, "invalid input"));
    }
    if let Some(rejection) = &tally.rejection {
        let input = clip(&rejection.input.replace('\n', " ↵ "), 1, WIDTH / 2);
        let why = clip(last_lines(&rejection.failure, 1), 1, WIDTH);
        let rejected = inputs(tally.rejected);
        details.text(
            "skipped",
            &format!("{rejected} on which the reference failed, such as `{input}`:\n{why}"),
        );
    }
    if let Some(ignored) = tally.ignored_seed {
        details.text("generator", &format!("{ignored};\n{}", IgnoredSeed::HELP));
    }
}
