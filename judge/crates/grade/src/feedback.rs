//! What a student may be told of a result. Their page and Gradescope's report are made from this
//! alone, so the rule on hidden tests lives here.
//!
//! A program can copy its input into an exception's message, so nothing that a hidden test gave rise
//! to is quoted, not even in part. Its cause only chooses among sentences of ours.

use judge_base::units::rounded;
use judge_base::{FailureCause, Verdict};
use judge_engine::{Failure, Judged, Status};

use super::gradebook::{Counterexample, GradedProblem, GradedResult, SourceText};

pub(crate) struct Feedback<'a> {
    pub problem: &'a GradedProblem,
    pub label: Label,
    pub mark: Option<f64>,
    pub summary: String,
    pub fault: Option<FaultyLine<'a>>,
    /// The failure, if it was on a sample.
    pub sample: Option<&'a Failure>,
    pub compiler_output: Option<&'a str>,
    pub counterexample: Option<&'a Counterexample>,
    pub groups: Vec<GroupFeedback<'a>>,
    pub language: &'a str,
    pub sources: &'a [SourceText],
}

/// A result in a word.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Label {
    Judged(Verdict),
    Missing,
    Unreadable,
    Ambiguous,
}

/// A line that exists in one of the student's files.
#[derive(Clone, Copy)]
pub(crate) struct FaultyLine<'a> {
    pub file: &'a str,
    pub number: usize,
    pub text: &'a str,
}

pub(crate) struct GroupFeedback<'a> {
    pub name: &'a str,
    /// As "10 / 30", for a group that the problem names.
    pub points: Option<String>,
    pub tests: Vec<TestFeedback>,
}

#[derive(Clone)]
pub(crate) struct TestFeedback {
    /// A sample's own name, or a hidden test's number.
    pub name: String,
    /// `None` if it was not run.
    pub verdict: Option<Verdict>,
}

impl<'a> Feedback<'a> {
    pub(crate) fn new(problem: &'a GradedProblem, result: &'a GradedResult) -> Self {
        let judged = &result.judged;
        let label = Label::of(judged);
        let is_ours = label == Label::Judged(Verdict::Je);
        let sample = judged
            .failure
            .as_ref()
            .filter(|failure| failure.sample && !is_ours);
        let fault = FaultyLine::of(result);
        let explanation = judged.explanation.as_ref().map_or("", |known| &known.text);
        let summary = match (label, sample) {
            (Label::Judged(Verdict::Ac), _) => "Every test passed.".into(),
            (Label::Judged(Verdict::Je), _) => {
                "This could not be graded, through no fault of yours. It has no mark yet.".into()
            }
            (Label::Judged(Verdict::Ce), _) => format!("It does not compile: {explanation}"),
            (Label::Judged(_), Some(sample)) => format!("On {}: {explanation}", sample.test),
            (Label::Judged(_), None) => match fault {
                Some(line) => format!(
                    "On a hidden test, at line {}: {}.",
                    line.number,
                    cause(judged)
                ),
                None => format!("On a hidden test: {}.", cause(judged)),
            },
            (Label::Missing, _) if explanation.is_empty() => "Nothing was handed in.".into(),
            _ => format!("Not run: {explanation}"),
        };
        Self {
            problem,
            label,
            mark: result.mark,
            summary,
            fault,
            sample,
            compiler_output: judged.compiler_output.as_deref(),
            counterexample: result.counterexample.as_ref(),
            groups: groups(problem, judged),
            language: judged.language.as_deref().unwrap_or_default(),
            sources: &result.sources,
        }
    }
}

/// Why a program failed, in words that are all our own.
pub(crate) fn cause(judged: &Judged) -> &'static str {
    use FailureCause::*;

    let explanation = judged.explanation.as_ref();
    match (explanation.and_then(|known| known.cause), judged.verdict) {
        (Some(StackOverflow), _) => "the recursion is too deep, or never ends",
        (Some(IndexOutOfRange), _) => "an index is out of range",
        (Some(DivisionByZero), _) => "a number is divided by zero",
        (Some(Overflow), _) => "a number grows too large for its type",
        (Some(NullValue), _) => "a value that is not there (null, nil or None) is used",
        (Some(EmptyContainer), _) => "an element is taken from an empty container",
        (Some(MissingKey), _) => "a key is not in its dictionary",
        (Some(EndOfInput), _) => "it reads past the end of the input or of a collection",
        (Some(BadValue), _) => "a value does not have the form that the code expects",
        (Some(UndefinedName), _) => "a name is used that has not been defined",
        (Some(WrongType), _) => "a value has the wrong type for what is done with it",
        (Some(MissingReturn), _) => "a function ends without returning a value",
        (Some(UseAfterFree), _) => "memory is used after its life has ended",
        (Some(InvalidMemoryAccess), _) => "it makes an invalid memory access",
        (Some(Assertion), _) => "an assertion does not hold",
        (Some(Idle), _) => "it sleeps, or waits for something",
        (Some(ProcessRefused), _) => "it tries to start another program, which is not allowed",
        (Some(NetworkRefused), _) => "it tries to use the network, which is not allowed",
        (Some(FileRefused), _) => "it tries to open a file that is not there for it",
        (Some(ExitCode), _) => "it exits with a code other than 0",
        (_, Some(Verdict::Wa)) => "the output is not the right answer",
        (_, Some(Verdict::Tle)) => "it runs past the time limit",
        (_, Some(Verdict::Mle)) => "it goes over the memory limit",
        (_, Some(Verdict::Ole)) => "it writes more than is allowed",
        _ => "it crashes",
    }
}

/// The samples, each named group, and the hidden tests that are in none.
fn groups<'a>(problem: &GradedProblem, judged: &'a Judged) -> Vec<GroupFeedback<'a>> {
    if judged.tests.iter().all(|test| test.verdict.is_none()) {
        return Vec::new();
    }
    let plain = |name| GroupFeedback {
        name,
        points: None,
        tests: Vec::new(),
    };
    let (mut samples, mut others) = (plain("Samples"), plain("Hidden tests"));
    let mut named: Vec<_> = judged
        .groups
        .iter()
        .map(|group| GroupFeedback {
            points: Some(out_of(Some(group.score), group.max_score)),
            ..plain(&group.name)
        })
        .collect();
    let mut hidden = 0;
    for (outline, report) in problem.tests.iter().zip(&judged.tests) {
        hidden += usize::from(!outline.sample);
        let test = TestFeedback {
            name: if outline.sample {
                outline.name.clone()
            } else {
                format!("hidden test {hidden}")
            },
            verdict: report.verdict,
        };
        let mut is_placed = false;
        for group in &mut named {
            if outline.groups.iter().any(|name| name == group.name) {
                group.tests.push(test.clone());
                is_placed = true;
            }
        }
        if outline.sample {
            samples.tests.push(test);
        } else if !is_placed {
            others.tests.push(test);
        }
    }
    let all = [samples].into_iter().chain(named).chain([others]);
    all.filter(|group| !group.tests.is_empty()).collect()
}

impl GroupFeedback<'_> {
    /// As "3 passed, 1 WA, 16 not run".
    pub(crate) fn tally(&self) -> String {
        let mut counts = std::collections::BTreeMap::new();
        for test in &self.tests {
            *counts
                .entry((test.verdict.is_none(), test.verdict))
                .or_insert(0) += 1;
        }
        let parts = counts.iter().map(|((_, verdict), count)| match verdict {
            Some(Verdict::Ac) => format!("{count} passed"),
            Some(verdict) => format!("{count} {verdict}"),
            None => format!("{count} not run"),
        });
        parts.collect::<Vec<_>>().join(", ")
    }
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

impl Label {
    pub(crate) fn of(judged: &Judged) -> Self {
        match judged.status {
            Status::Judged => Self::Judged(judged.verdict.unwrap_or(Verdict::Je)),
            Status::Missing => Self::Missing,
            Status::Unreadable => Self::Unreadable,
            Status::Ambiguous => Self::Ambiguous,
        }
    }

    /// The verdict's letters, or the status.
    pub(crate) fn code(self) -> String {
        match self {
            Self::Judged(verdict) => verdict.to_string(),
            _ => self.words().to_lowercase(),
        }
    }

    pub(crate) fn words(self) -> &'static str {
        match self {
            Self::Judged(Verdict::Ac) => "Accepted",
            Self::Judged(Verdict::Wa) => "Wrong answer",
            Self::Judged(Verdict::Tle) => "Time limit exceeded",
            Self::Judged(Verdict::Mle) => "Memory limit exceeded",
            Self::Judged(Verdict::Ole) => "Output limit exceeded",
            Self::Judged(Verdict::Re) => "Run-time error",
            Self::Judged(Verdict::Ce) => "Compile error",
            Self::Judged(Verdict::Je) => "Not graded",
            Self::Missing => "Missing",
            Self::Unreadable => "Unreadable",
            Self::Ambiguous => "Ambiguous",
        }
    }
}

/// A mark as it is shown. One that is not known is a dash, never a zero.
pub(crate) fn shown_mark(mark: Option<f64>) -> String {
    mark.map_or("–".into(), |mark| rounded(mark, 2).to_string())
}

pub(crate) fn out_of(mark: Option<f64>, most: f64) -> String {
    format!("{} / {}", shown_mark(mark), shown_mark(Some(most)))
}

/// The labelled texts that show a failure.
pub(crate) fn exhibits(failure: &Failure) -> Vec<(&'static str, &str)> {
    let is_cut = (failure.input.len() as u64) < failure.input_bytes;
    let mut texts = vec![(
        if is_cut {
            "Start of the input"
        } else {
            "Input"
        },
        &*failure.input,
    )];
    match &failure.mismatch {
        Some(mismatch) => texts.extend([
            ("Expected", &*mismatch.expected),
            ("Printed", &mismatch.actual),
        ]),
        None if failure.output.is_empty() => {}
        None => texts.push(("Printed", &failure.output)),
    }
    if !failure.stderr.trim().is_empty() {
        texts.push(("Standard error", &failure.stderr));
    }
    texts
}

impl Counterexample {
    pub(crate) fn exhibits(&self) -> Vec<(&'static str, &str)> {
        vec![
            ("Input", &self.input),
            ("Expected", &self.expected),
            ("Printed", &self.actual),
        ]
    }
}
