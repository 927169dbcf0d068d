//! The results of judging. [`Judged`] is an element of `results` in the JSON report, so its fields are
//! a promise: add to them, and rename none.

use std::collections::BTreeMap;
use std::time::Duration;

use judge_base::units::rounded;
use judge_base::{FailureCause, Result, Verdict};
use judge_compare::{Loosening, Mismatch};
use judge_problem::language::Source;
use judge_sandbox::{Ending, Level, RunOutcome};
use serde::{Deserialize, Serialize, Serializer};

use crate::doubt::Doubt;
use crate::redact::redacted_stderr;
use crate::runner::KEPT_OUTPUT;
use crate::shell::shell_words;
use crate::test_case::Test;
use crate::warm::StartMode;

/// How much of a failed test's input a report holds.
const SHOWN_INPUT: u64 = 2048;

/// One run on one test, as the cache keeps it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TestResult {
    /// The verdict on this test.
    pub verdict: Verdict,
    /// The share of the test's points that it earns.
    pub credit: f64,
    /// How the process ended. `None` for a JE.
    pub ending: Option<Ending>,
    /// How the process was started, and so what its times include.
    #[serde(default)]
    pub start: StartMode,
    /// The CPU time that it used.
    pub cpu: Duration,
    /// The real time that it took.
    pub wall: Duration,
    /// Its peak memory in bytes.
    pub memory: u64,
    /// Why it failed. `None` for AC and JE.
    pub cause: Option<FailureCause>,
    /// Why it failed, in a sentence. This and the rest, but for `stderr`, are empty for AC.
    pub reason: String,
    /// The call that failed, with its arguments, where the exercise is a function.
    pub call: Option<String>,
    /// Why the failure may not be the program's own.
    pub doubt: Option<Doubt>,
    /// Where the output first differs from the answer.
    pub mismatch: Option<Box<Mismatch>>,
    /// The start of the output, where there is no mismatch to show, or an interaction's transcript.
    pub output: String,
    /// Whether `output` is a transcript.
    pub is_exchange: bool,
    /// The start and the end of standard error.
    pub stderr: String,
}

impl TestResult {
    pub(crate) fn accepted(outcome: &RunOutcome) -> Self {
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

    pub(crate) fn fail(&mut self, verdict: Verdict, cause: FailureCause, reason: String) {
        (self.verdict, self.credit) = (verdict, 0.0);
        (self.cause, self.reason) = (Some(cause), reason);
    }

    /// Whether the function is missing or has other parameters. The reason then says all there is
    /// to say, and nothing of the test.
    pub(crate) fn is_uncallable(&self) -> bool {
        matches!(
            self.cause,
            Some(FailureCause::MissingFunction | FailureCause::WrongParameters)
        )
    }

    /// Whether another run would end the same, so that the result may be cached.
    pub(crate) fn is_repeatable(&self) -> bool {
        self.verdict != Verdict::Je && !self.doubt.is_some_and(Doubt::may_pass)
    }

    pub(crate) fn fault(reason: String) -> Self {
        Self {
            verdict: Verdict::Je,
            credit: 0.0,
            ending: None,
            start: StartMode::Fresh,
            cpu: Duration::ZERO,
            wall: Duration::ZERO,
            memory: 0,
            cause: None,
            call: None,
            doubt: None,
            reason,
            mismatch: None,
            output: String::new(),
            is_exchange: false,
            stderr: String::new(),
        }
    }
}

/// Whether there was a program to judge.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// There was, and it has a verdict.
    Judged,
    /// Nothing was handed in for the problem.
    Missing,
    /// What was handed in cannot be read as a program.
    Unreadable,
    /// Several programs could be the one that was meant.
    Ambiguous,
}

/// The result of one submission on one problem.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Judged {
    /// The submission's path.
    pub submission: String,
    /// The problem's name.
    pub problem: String,
    /// The id of the submission's language.
    pub language: Option<String>,
    /// The version of the compiler or the interpreter.
    #[serde(default)]
    pub toolchain: Option<String>,
    /// Whether there was a program to judge.
    pub status: Status,
    /// How it was confined.
    pub sandbox: Level,
    /// A digest of the tests, unless they could not be made.
    pub tests_hash: Option<String>,
    /// The verdict, if there was a program.
    pub verdict: Option<Verdict>,
    /// The points earned. `None` for a JE.
    #[serde(serialize_with = "optional_points")]
    pub score: Option<f64>,
    /// The points that the problem has.
    #[serde(serialize_with = "points")]
    pub max_score: f64,
    /// Whether the result came from the cache without any run.
    pub cached: bool,
    /// Why the verdict is not AC.
    pub explanation: Option<Explanation>,
    /// Reasons to think that we, the machine or the set-up caused a failure, each as a sentence.
    #[serde(default)]
    pub doubts: Vec<String>,
    /// Each set of `[checker]` keys under which it would pass every test, from the least lenient.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub would_pass_with: Vec<Loosening>,
    /// What the compiler printed, for a CE.
    pub compiler_output: Option<String>,
    /// The test that gave the verdict.
    pub failure: Option<Failure>,
    /// The first failed tests, hidden ones too, where the entry asks for them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub failures: Vec<Failure>,
    /// The outcome of each named test.
    #[serde(default)]
    pub cases: Vec<CaseReport>,
    /// The rules on the source that it breaks.
    #[serde(default)]
    pub violations: Vec<Violation>,
    /// The points that those cost. They are taken off `score`, and not off a group's or a case's.
    #[serde(default, serialize_with = "points")]
    pub deducted: f64,
    /// The points of each named group.
    pub groups: Vec<GroupScore>,
    /// Every test, in order.
    pub tests: Vec<TestReport>,
}

impl Judged {
    /// Whether it passes every test and breaks no rule.
    pub fn is_faultless(&self) -> bool {
        self.verdict == Some(Verdict::Ac) && self.violations.is_empty()
    }

    /// Makes the result a JE, which has no score.
    pub fn set_fault(&mut self, reason: String) {
        (self.verdict, self.score, self.cached) = (Some(Verdict::Je), None, false);
        self.explanation = Some(Explanation::plain(reason));
    }
}

/// The best that is known of why a submission failed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Explanation {
    /// A sentence, which begins with the place if that is known.
    pub text: String,
    /// The source file at fault.
    pub file: Option<String>,
    /// The line at fault.
    pub line: Option<u32>,
    /// The sentence without its place, where it has one.
    #[serde(default)]
    pub message: Option<String>,
    /// The cause, where the program is at fault.
    #[serde(default)]
    pub cause: Option<FailureCause>,
    /// The sentence without its place and without anything that the test gave rise to, where that
    /// says more than the cause. A student may read it of a hidden test.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub without_values: Option<String>,
}

impl Explanation {
    /// A sentence without a place or a cause.
    pub fn plain(text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            file: None,
            line: None,
            message: None,
            cause: None,
            without_values: None,
        }
    }

    /// What a result says by itself, without a further run.
    pub fn of_result(result: &TestResult) -> Self {
        Self {
            cause: result.cause,
            without_values: result.is_uncallable().then(|| result.reason.clone()),
            ..Self::plain(&result.reason)
        }
    }
}

/// The test that gave the verdict. Long texts are cut.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Failure {
    /// The test's name.
    pub test: String,
    /// Whether it is a sample, which students may see.
    pub sample: bool,
    /// Why it failed. `None` for a JE.
    #[serde(default)]
    pub cause: Option<FailureCause>,
    /// Why it failed, in a sentence.
    pub reason: String,
    /// The call that the test makes, where the exercise is a function.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub call: Option<String>,
    /// The program's arguments.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub arguments: Vec<String>,
    /// The start of each file that a case puts in the working folder.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub files: BTreeMap<String, String>,
    /// The start of the input.
    pub input: String,
    /// The size of the whole input.
    pub input_bytes: u64,
    /// See [`TestResult::mismatch`].
    pub mismatch: Option<Box<Mismatch>>,
    /// The start of the answer, where a wrong output has no mismatch to show.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub answer: String,
    /// See [`TestResult::output`].
    pub output: String,
    /// See [`TestResult::is_exchange`].
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_exchange: bool,
    /// See [`TestResult::stderr`].
    pub stderr: String,
}

impl Failure {
    /// The arguments, quoted for a shell.
    pub fn arguments_as_typed(&self) -> String {
        shell_words(&self.arguments)
    }

    /// Whether its `answer`, or one of its `files`, is as long as a report allows.
    pub fn may_lack_end(text: &str) -> bool {
        text.len() + char::MAX.len_utf8() > SHOWN_INPUT as usize
    }

    /// Whether `output` is as long as a report allows.
    pub fn may_lack_end_of_output(&self) -> bool {
        !self.is_exchange && self.output.len() as u64 >= KEPT_OUTPUT
    }

    pub(crate) fn new(source: &Source, test: &Test, result: &TestResult) -> Result<Self> {
        let input = &test.case.input;
        let answer = match (result.verdict, &result.mismatch) {
            (Verdict::Wa, None) => test.case.answer.start(SHOWN_INPUT)?,
            _ => Vec::new(),
        };
        let start_of_file = |(name, text): (&String, &String)| {
            let end = text.floor_char_boundary(SHOWN_INPUT as usize);
            (name.clone(), text[..end].to_owned())
        };
        Ok(Self {
            test: test.name.clone(),
            sample: test.is_sample,
            call: result.call.clone(),
            arguments: match test.case.invocation.suite {
                Some(_) => Vec::new(),
                None => test.case.invocation.arguments.clone(),
            },
            files: test
                .case
                .invocation
                .files
                .iter()
                .map(start_of_file)
                .collect(),
            cause: result.cause,
            reason: result.reason.clone(),
            input: String::from_utf8_lossy(&input.start(SHOWN_INPUT)?).into_owned(),
            input_bytes: input.length,
            mismatch: result.mismatch.clone(),
            answer: String::from_utf8_lossy(&answer).into_owned(),
            output: result.output.clone(),
            is_exchange: result.is_exchange,
            stderr: redacted_stderr(source, &result.stderr),
        })
    }
}

/// The outcome of a `[[case]]` or a unit test. A student may see all of it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CaseReport {
    /// The test's name.
    pub name: String,
    /// The verdict on it. `None` if it was not run.
    pub verdict: Option<Verdict>,
    /// The points earned.
    #[serde(serialize_with = "points")]
    pub score: f64,
    /// The points that it has.
    #[serde(serialize_with = "points")]
    pub max_score: f64,
    /// The teacher's hint, if it failed.
    pub hint: Option<String>,
    /// Why it failed, if that gives away nothing hidden.
    pub message: Option<String>,
    /// Its data, if it failed and is visible.
    pub failure: Option<Failure>,
}

/// A place where a source breaks one of the problem's rules.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Violation {
    /// The rule's name.
    pub rule: String,
    /// The source file, unless the rule asks for something that is nowhere.
    pub file: Option<String>,
    /// The line in that file.
    pub line: Option<u32>,
    /// What is wrong, in a sentence.
    pub text: String,
}

/// The points that a submission earned in one group.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GroupScore {
    /// The group's name.
    pub name: String,
    /// The points earned.
    #[serde(serialize_with = "points")]
    pub score: f64,
    /// The points that the group has.
    #[serde(serialize_with = "points")]
    pub max_score: f64,
}

/// One test in a report. All but the name is null for a test that was not run.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TestReport {
    /// The test's name.
    pub name: String,
    /// The verdict on this test.
    pub verdict: Option<Verdict>,
    /// The CPU time used.
    pub cpu_ms: Option<f64>,
    /// The real time taken.
    pub wall_ms: Option<f64>,
    /// The peak memory.
    pub memory_kib: Option<u64>,
    /// How its process was started, and so what its times include.
    #[serde(default)]
    pub start: Option<StartMode>,
    /// See [`TestResult::stderr`]. It may quote a driver, so it is in no report as it is.
    #[serde(skip)]
    pub stderr: String,
}

impl TestReport {
    pub(crate) fn new(name: &str, result: Option<&TestResult>) -> Self {
        let measured = result.filter(|result| result.ending.is_some());
        let milliseconds = |time: Duration| rounded(time.as_secs_f64() * 1e3, 3);
        Self {
            name: name.to_owned(),
            verdict: result.map(|result| result.verdict),
            cpu_ms: measured.map(|result| milliseconds(result.cpu)),
            wall_ms: measured.map(|result| milliseconds(result.wall)),
            memory_kib: measured.map(|result| result.memory / 1024),
            start: measured.map(|result| result.start),
            stderr: result.map_or_else(String::new, |result| result.stderr.clone()),
        }
    }
}

/// Serializes points, whole ones as `30`, not `30.0`.
pub fn points<S: Serializer>(points: &f64, to: S) -> Result<S::Ok, S::Error> {
    let points = rounded(*points, 6);
    if points.fract() == 0.0 {
        to.serialize_i64(points as i64)
    } else {
        to.serialize_f64(points)
    }
}

/// Like [`points`], for points that may be null.
pub fn optional_points<S: Serializer>(value: &Option<f64>, to: S) -> Result<S::Ok, S::Error> {
    match value {
        Some(value) => points(value, to),
        None => to.serialize_none(),
    }
}
