//! Runs whose output nobody checks: `judge try`, and inputs without an answer.

use std::collections::BTreeMap;
use std::path::Path;

use judge_base::Verdict;
use judge_base::units::{Size, Time, rounded};
use judge_engine::{CompileReport, Explanation, Judged, TestResult};
use judge_problem::language::Source;
use judge_tools::check::Severity;
use serde::{Serialize, Serializer};

use super::ci::Remark;
use super::details::Details;
use super::human::one_line;
use super::style::{BAD, NOTE, heading, of_verdict};

const INPUT_LINES: usize = 12;
const OUTPUT_LINES: usize = 40;

/// An element of `results` in the JSON report of `run`.
#[derive(Serialize)]
pub struct RunResult<'a> {
    #[serde(flatten)]
    judged: &'a Judged,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    unanswered: Vec<UnansweredRun>,
    /// By the test's name.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    stderr: BTreeMap<&'a str, &'a str>,
}

impl<'a> RunResult<'a> {
    pub fn new(judged: &'a Judged, unanswered: Vec<UnansweredRun>, with_stderr: bool) -> Self {
        let tests = judged
            .tests
            .iter()
            .filter(|test| with_stderr && !test.stderr.is_empty());
        Self {
            judged,
            unanswered,
            stderr: tests.map(|test| (&*test.name, &*test.stderr)).collect(),
        }
    }
}

/// A run on an input that has no answer. It is an element of `unanswered` in the JSON report.
#[derive(Serialize)]
pub struct UnansweredRun {
    pub name: String,
    /// The start of the input.
    pub input: String,
    /// The start of the output.
    pub output: String,
    pub explanation: Option<Explanation>,
    #[serde(flatten, serialize_with = "serialize_ending")]
    pub result: TestResult,
}

fn serialize_ending<S: Serializer>(result: &TestResult, to: S) -> Result<S::Ok, S::Error> {
    let ending = serde_json::json!({
        "stderr": result.stderr,
        "verdict": Some(result.verdict).filter(|verdict| *verdict != Verdict::Ac),
        "cpu_ms": rounded(result.cpu.as_secs_f64() * 1e3, 3),
        "memory_kib": result.memory / 1024,
    });
    ending.serialize(to)
}

impl UnansweredRun {
    /// What CI is told of a run that failed.
    pub fn remark(&self, submission: &str) -> Remark {
        let plain = Explanation::of_result(&self.result);
        let explanation = self.explanation.as_ref().unwrap_or(&plain);
        let (verdict, name) = (self.result.verdict, &self.name);
        let message = format!("{verdict} on {name}: {}", explanation.text);
        Remark::new(Severity::Error, message, "").at_explanation(explanation, submission)
    }

    pub fn in_words(&self, source: &Source) -> String {
        let mut details = Details::default();
        details.clipped("input", &self.input, INPUT_LINES);
        details.clipped("output", &self.output, OUTPUT_LINES);
        details.stderr(&source.with_own_names(&self.result.stderr));
        if self.result.verdict != Verdict::Ac {
            let plain = Explanation::of_result(&self.result);
            add_crash(
                &mut details,
                &self.result,
                self.explanation.as_ref().unwrap_or(&plain),
                source,
            );
        }
        let first = ending(
            &format!("{} (no answer to compare with)", self.name),
            &self.result,
        );
        let lines = [first].into_iter().chain(details.into_lines());
        lines.map(|line| line + "\n").collect()
    }
}

/// One line on how a run ended and what it used.
pub fn ending(name: &str, result: &TestResult) -> String {
    let word = match result.verdict {
        Verdict::Ac => heading(NOTE, "Ran"),
        verdict => heading(of_verdict(verdict), verdict),
    };
    let (time, memory) = (
        Time(result.cpu).to_string(),
        Size(result.memory).to_string(),
    );
    format!("{word} [{time:>7} {memory:>9}]  {}", one_line(name))
}

/// Why a run failed.
pub fn crash(result: &TestResult, explanation: &Explanation, source: &Source) -> String {
    let mut details = Details::default();
    add_crash(&mut details, result, explanation, source);
    details.into_lines().join("\n")
}

fn add_crash(
    details: &mut Details,
    result: &TestResult,
    explanation: &Explanation,
    source: &Source,
) {
    details.explanation(explanation, Some(source));
    let doubts = result.doubt.map(|doubt| doubt.to_string()).into_iter();
    for doubt in doubts.chain(source.hidden_files_named_in(&result.stderr)) {
        details.text("doubt", &doubt);
    }
}

/// The compiler's whole log.
pub fn compile_error(file: &Path, report: &CompileReport, source: &Source) -> String {
    let mut details = Details::default();
    let log = report.log.as_ref().unwrap_or(&report.explanation.text);
    details.text("compiler", log);
    let hidden = source.hidden_files_named_in(log);
    for doubt in if hidden.is_empty() {
        &report.doubts
    } else {
        &hidden
    } {
        details.text("doubt", doubt);
    }
    let name = one_line(&file.display().to_string());
    format!(
        "{} {name}\n{}",
        heading(BAD, Verdict::Ce),
        details.into_lines().join("\n")
    )
}
