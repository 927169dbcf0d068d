//! Verdicts and results. [`Judged`] is an element of `results` in the JSON report, so its fields are
//! a promise: add to them, and rename none.

use std::time::Duration;

pub use judge_base::Verdict;
use judge_base::units::rounded;
use judge_problem::compare::Mismatch;
use judge_sandbox::{Ending, Level, Outcome};
use serde::{Deserialize, Serialize, Serializer};

/// One run on one test, as the cache keeps it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TestResult {
    pub verdict: Verdict,
    /// The share of the test's points that it earns.
    pub credit: f64,
    /// `None` for a JE.
    pub ending: Option<Ending>,
    pub cpu: Duration,
    pub wall: Duration,
    pub memory: u64,
    /// Why it failed, in a sentence. This and the rest are empty for AC.
    pub reason: String,
    pub mismatch: Option<Box<Mismatch>>,
    /// The start of the output, where there is no mismatch to show, or an interaction's transcript.
    pub output: String,
    pub stderr: String,
}

impl TestResult {
    pub fn accepted(outcome: &Outcome) -> Self {
        Self {
            verdict: Verdict::Ac,
            credit: 1.0,
            ending: Some(outcome.ending),
            cpu: outcome.cpu,
            wall: outcome.wall,
            memory: outcome.memory,
            ..Self::fault(String::new())
        }
    }

    pub(super) fn fail(&mut self, verdict: Verdict, reason: String) {
        (self.verdict, self.credit, self.reason) = (verdict, 0.0, reason);
    }

    pub fn fault(reason: String) -> Self {
        Self {
            verdict: Verdict::Je,
            credit: 0.0,
            ending: None,
            cpu: Duration::ZERO,
            wall: Duration::ZERO,
            memory: 0,
            reason,
            mismatch: None,
            output: String::new(),
            stderr: String::new(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Judged,
    /// Nothing was handed in for the problem.
    Missing,
    Unreadable,
    /// Several programs could be the one that was meant.
    Ambiguous,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Judged {
    pub submission: String,
    pub problem: String,
    pub language: Option<String>,
    /// The version of the compiler or the interpreter.
    #[serde(default)]
    pub toolchain: Option<String>,
    pub status: Status,
    pub sandbox: Level,
    pub tests_hash: Option<String>,
    pub verdict: Option<Verdict>,
    #[serde(serialize_with = "optional_points")]
    pub score: Option<f64>,
    #[serde(serialize_with = "points")]
    pub max_score: f64,
    pub cached: bool,
    pub explanation: Option<Explanation>,
    pub compiler_output: Option<String>,
    pub failure: Option<Failure>,
    pub groups: Vec<GroupScore>,
    pub tests: Vec<TestReport>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Explanation {
    pub text: String,
    pub file: Option<String>,
    pub line: Option<u32>,
}

impl Explanation {
    pub fn plain(text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            file: None,
            line: None,
        }
    }
}

/// The test that gave the verdict. Long texts are cut.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Failure {
    pub test: String,
    pub sample: bool,
    pub reason: String,
    pub input: String,
    pub input_bytes: u64,
    pub mismatch: Option<Box<Mismatch>>,
    pub output: String,
    pub stderr: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GroupScore {
    pub name: String,
    #[serde(serialize_with = "points")]
    pub score: f64,
    #[serde(serialize_with = "points")]
    pub max_score: f64,
}

/// All but the name is null for a test that was not run.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TestReport {
    pub name: String,
    pub verdict: Option<Verdict>,
    pub cpu_ms: Option<f64>,
    pub wall_ms: Option<f64>,
    pub memory_kib: Option<u64>,
}

impl TestReport {
    pub fn new(name: &str, result: Option<&TestResult>) -> Self {
        let measured = result.filter(|result| result.ending.is_some());
        let milliseconds = |time: Duration| rounded(time.as_secs_f64() * 1e3, 3);
        Self {
            name: name.to_owned(),
            verdict: result.map(|result| result.verdict),
            cpu_ms: measured.map(|result| milliseconds(result.cpu)),
            wall_ms: measured.map(|result| milliseconds(result.wall)),
            memory_kib: measured.map(|result| result.memory / 1024),
        }
    }
}

/// Whole points are written as `30`, not `30.0`.
pub fn points<S: Serializer>(points: &f64, to: S) -> Result<S::Ok, S::Error> {
    let points = rounded(*points, 6);
    if points.fract() == 0.0 {
        to.serialize_i64(points as i64)
    } else {
        to.serialize_f64(points)
    }
}

pub fn optional_points<S: Serializer>(value: &Option<f64>, to: S) -> Result<S::Ok, S::Error> {
    match value {
        Some(value) => points(value, to),
        None => to.serialize_none(),
    }
}
