//! What a student may be told of a result. Their page and Gradescope's report are made from this
//! alone, so the rule on hidden tests lives here.
//!
//! A program can copy its input into an exception's message, so nothing that a hidden test gave rise
//! to is quoted, not even in part, until the teacher reveals it. Its cause only chooses among
//! sentences of ours.

mod breakdown;
mod hand_in;
mod label;
mod shown;
mod summary;
mod text;

pub(crate) use breakdown::Breakdown;
use judge_base::units::rounded;
use judge_base::{FailureCause, Verdict};
use judge_engine::Violation;
pub(crate) use label::{Badge, Label, outcome};
pub(crate) use shown::ShownTest;
pub(crate) use summary::cause;

use super::gradebook::{GradedProblem, GradedResult, Reveal, SourceText};

pub(crate) struct Feedback<'a> {
    pub problem: &'a GradedProblem,
    pub label: Label,
    pub badge: Badge,
    pub mark: Option<f64>,
    /// What happened, in a sentence. Code in it stands between backticks.
    pub summary: String,
    /// Further sentences: what that means for the mark, and what to do.
    pub advice: Vec<String>,
    pub fault: Option<FaultyLine<'a>>,
    pub violations: &'a [Violation],
    pub breakdown: Breakdown<'a>,
    pub compiler_output: Option<&'a str>,
    /// The failures whose data the student may see, but for those of named tests.
    pub shown: Vec<ShownTest<'a>>,
    pub language: &'a str,
    pub sources: &'a [SourceText],
}

/// A line that exists in one of the student's files.
#[derive(Clone, Copy)]
pub(crate) struct FaultyLine<'a> {
    pub file: &'a str,
    pub number: usize,
    pub text: &'a str,
}

impl<'a> Feedback<'a> {
    pub(crate) fn new(
        problem: &'a GradedProblem,
        result: &'a GradedResult,
        reveal: Reveal,
    ) -> Self {
        let judged = &result.judged;
        let label = Label::of(judged);
        let badge = match label {
            _ if result.mark != result.automatic_mark => Badge::ByHand,
            Label::Judged(Verdict::Ac) if !judged.violations.is_empty() => Badge::BreaksRule,
            Label::Judged(Verdict::Ac) => Badge::Result(label),
            _ if has_full_score(result) => Badge::FullMarks,
            _ => Badge::Result(label),
        };
        let fault = FaultyLine::of(result);
        let tests = shown::Tests {
            problem,
            judged,
            reveal,
        };
        // Where the function cannot be called at all, a call that fails says nothing new.
        let cause = judged.explanation.as_ref().and_then(|known| known.cause);
        let small = result.counterexample.as_ref();
        let small = small.filter(|_| cause != Some(FailureCause::MissingFunction));
        let mut shown = tests.unnamed_failures();
        shown.extend(small.map(ShownTest::of_counterexample));
        Self {
            problem,
            label,
            badge,
            mark: result.mark,
            summary: summary::sentence(tests, fault),
            advice: summary::advice(problem, result, badge),
            fault,
            violations: &judged.violations,
            breakdown: Breakdown::new(tests),
            compiler_output: judged.compiler_output.as_deref(),
            shown,
            language: judged.language.as_deref().unwrap_or_default(),
            sources: &result.sources,
        }
    }
}

fn has_full_score(result: &GradedResult) -> bool {
    let judged = &result.judged;
    judged.max_score > 0.0 && judged.score == Some(judged.max_score)
}

impl<'a> FaultyLine<'a> {
    /// A program can forge its crash report, so a number that is no line of its own is dropped.
    fn of(result: &'a GradedResult) -> Option<Self> {
        let explanation = result.judged.explanation.as_ref()?;
        let (name, number) = (explanation.file.as_ref()?, explanation.line? as usize);
        let file = result.sources.iter().find(|file| file.name == *name)?;
        Some(Self {
            file: &file.name,
            number,
            text: file.text.lines().nth(number.checked_sub(1)?)?,
        })
    }
}

/// A mark as it is shown. One that is not known is a dash, never a zero.
pub(crate) fn shown_mark(mark: Option<f64>) -> String {
    mark.map_or("–".into(), |mark| rounded(mark, 2).to_string())
}

pub(crate) fn out_of(mark: Option<f64>, most: f64) -> String {
    format!("{} / {}", shown_mark(mark), shown_mark(Some(most)))
}

/// A place in a source, as "sum.py, line 3".
pub(crate) fn place(file: Option<&str>, line: Option<u32>) -> Option<String> {
    Some(match line {
        Some(line) => format!("{}, line {line}", file?),
        None => file?.to_owned(),
    })
}
