//! Verifies a problem: its tests, its reference, its checker and its submissions.
//!
//! An error is something that would give a wrong verdict. A warning is a weakness that is certainly
//! there, and only `limits` looks at a clock. All that takes time is cached.

mod answers;
mod bounds;
mod checker;
mod finding;
mod limits;
mod package;
mod reference;

use std::path::PathBuf;
use std::sync::Arc;

pub use finding::{Finding, Severity, Step};
use judge_base::{Error, Result, Verdict};
use judge_engine::{
    Engine, Entry, Expectation, Flavor, Judged, Plan, Selection, Suite, compile_error,
};
use judge_problem::language::Source;
use judge_problem::{Problem, StoredFile, StoredTest};
pub use limits::Timing;
use rayon::prelude::*;
use serde::Serialize;

pub struct Submission {
    pub name: String,
    /// The program, or why it could not be read.
    pub source: Result<Arc<Source>, String>,
    pub expectation: Expectation,
}

/// An element of `results` in the JSON report.
#[derive(Default, Serialize)]
pub struct Checked {
    pub problem: String,
    pub tests: usize,
    /// Those that were taken. A broken spec or test ends the checks early.
    pub steps: Vec<Step>,
    pub submissions: Vec<String>,
    #[serde(flatten)]
    pub timing: Timing,
    pub findings: Vec<Finding>,
}

impl Checked {
    /// Of a problem that could not be loaded.
    pub fn unloaded(name: String, finding: Finding) -> Self {
        Self {
            problem: name,
            steps: vec![Step::Spec],
            findings: vec![finding],
            ..Self::default()
        }
    }

    pub fn worst(&self) -> Option<Severity> {
        self.findings.iter().map(|finding| finding.severity).max()
    }

    /// A step that fails is a finding. Gives whether it went without an error.
    fn take(&mut self, step: Step, findings: Result<Vec<Finding>>) -> Result<bool> {
        let findings = match findings {
            Ok(findings) => findings,
            Err(Error::Cancelled) => return Err(Error::Cancelled),
            Err(error) => vec![Finding::of_error(step, error)],
        };
        let is_sound = findings.iter().all(|it| it.severity == Severity::Warning);
        self.steps.push(step);
        self.findings.extend(findings);
        Ok(is_sound)
    }
}

/// What the steps after `tests` look at.
struct Subject<'a> {
    engine: &'a Engine,
    problem: &'a Problem,
    suite: &'a Suite,
}

/// `spec` is the problem's `problem.toml`, for findings to point into. Fails only when interrupted.
pub fn check(
    engine: &Engine,
    problem: Arc<Problem>,
    spec: Option<PathBuf>,
    submissions: &[Submission],
) -> Result<Checked> {
    let mut checked = Checked {
        problem: problem.name.clone(),
        ..Checked::default()
    };
    if checked.take(Step::Spec, build_programs(engine, &problem))? {
        match engine.suite_builder(&problem).build(Selection::All) {
            Ok(suite) => {
                let plan = Arc::new(Plan {
                    problem,
                    suite: Ok(suite),
                });
                check_plan(engine, &plan, submissions, &mut checked)?;
            }
            Err(error) => drop(checked.take(Step::Tests, broken_tests(engine, &problem, error))?),
        }
    }
    if let Some(spec) = spec {
        finding::place_in_spec(&mut checked.findings, &spec);
    }
    Ok(checked)
}

fn check_plan(
    engine: &Engine,
    plan: &Arc<Plan>,
    submissions: &[Submission],
    checked: &mut Checked,
) -> Result<()> {
    let suite = plan.suite.as_ref().map_err(Error::clone)?;
    let subject = Subject {
        engine,
        problem: &plan.problem,
        suite,
    };
    checked.tests = suite.tests.len();
    let findings = package::check(&subject)
        .and_then(|own| Ok(own.into_iter().chain(bounds::check(&subject)?).collect()));
    checked.take(Step::Tests, findings)?;
    checked.take(Step::Answers, answers::check(&subject))?;
    let has_sound_checker = checked.take(Step::Checker, checker::check(&subject))?;
    let mut right = Vec::new();
    let has_right = submissions
        .iter()
        .any(|it| it.expectation == Expectation::ACCEPTED);
    let findings = reference::check(&subject, has_right, &mut right);
    checked.take(Step::Reference, findings)?;

    let entries = submissions.iter().map(|submission| Entry {
        name: submission.name.clone(),
        source: submission.source.clone(),
        plan: plan.clone(),
        all_tests: false,
        rerun: false,
        explain: submission.expectation == Expectation::ACCEPTED,
    });
    let results = engine.judge_all(&entries.collect::<Vec<_>>(), &|_, _| {})?;
    let results: Vec<_> = submissions.iter().zip(results).collect();
    checked.submissions = submissions.iter().map(|it| it.name.clone()).collect();
    let unexpected = results
        .iter()
        .filter_map(|(it, judged)| unexpected(it, judged, has_sound_checker));
    checked.take(Step::Submissions, Ok(unexpected.collect()))?;

    let findings = limits::check(&subject, right, &results, &mut checked.timing);
    checked.take(Step::Limits, findings).map(drop)
}

fn build_programs(engine: &Engine, problem: &Problem) -> Result<Vec<Finding>> {
    let mut findings = Vec::new();
    for source in problem.sources() {
        let path = source.entry().path.display().to_string();
        match engine
            .builder()
            .build(source, Flavor::Contest)
            .map(|built| built.program)
        {
            Ok(Ok(_)) => {}
            Ok(Err(failure)) => {
                let line = compile_error(source, &failure).line;
                let message = format!("{path} does not compile\n{failure}");
                findings.push(Finding::error(Step::Spec, message).at(path, line));
            }
            Err(Error::Cancelled) => return Err(Error::Cancelled),
            // The machine's doing, such as a missing compiler.
            Err(fault) => {
                findings.push(Finding::new(Severity::Fault, Step::Spec, fault).at(path, None))
            }
        }
    }
    Ok(findings)
}

/// Making a suite stops at the first bad test, and the setter wants to hear of them all.
fn broken_tests(engine: &Engine, problem: &Problem, first: Error) -> Result<Vec<Finding>> {
    if matches!(first, Error::Machine(_)) {
        return Err(first);
    }
    let examine = |test: &StoredTest| match engine.suite_builder(problem).stored_test(test) {
        Ok(_) => None,
        Err(Error::Cancelled) => Some(Err(Error::Cancelled)),
        Err(error) => {
            let input = engine
                .suite_builder(problem)
                .read_input(&test.input, &mut Vec::new());
            let violation = input.and_then(|input| engine.programs(problem).validate_input(&input));
            let line = violation
                .ok()
                .flatten()
                .and_then(|it| u32::try_from(it.line?).ok());
            Some(Ok(
                Finding::of_error(Step::Tests, error).in_file(&test.input, line)
            ))
        }
    };
    let findings: Result<Vec<_>> =
        engine.on_workers(|| problem.stored.par_iter().filter_map(examine).collect());
    findings.and_then(|findings| {
        if findings.is_empty() {
            Err(first)
        } else {
            Ok(findings)
        }
    })
}

fn unexpected(
    submission: &Submission,
    judged: &Judged,
    has_sound_checker: bool,
) -> Option<Finding> {
    let Submission {
        name, expectation, ..
    } = submission;
    if expectation.is_met(judged) {
        return None;
    }
    let (severity, message) = match judged.verdict {
        None => (Severity::Error, format!("{name} cannot be read")),
        Some(Verdict::Je) if has_sound_checker => {
            (Severity::Fault, format!("{name} could not be judged"))
        }
        Some(verdict) => (
            Severity::Error,
            format!("{name} gets {verdict}, but its folder expects {expectation}"),
        ),
    };
    let mut finding = Finding::new(severity, Step::Submissions, message).at(name, None);
    if let Some(explanation) = &judged.explanation
        && let Some(file) = &explanation.file
    {
        finding = finding.at(file, explanation.line);
    }
    if judged.verdict == Some(Verdict::Ac) {
        finding = finding.help("add a test that it fails; `judge stress` looks for one");
    }
    finding.result = Some(Box::new(judged.clone()));
    Some(finding)
}

impl Subject<'_> {
    /// The file that holds a test's answer, unless the reference gave it.
    fn answer_file(&self, test: &str) -> Option<&StoredFile> {
        self.problem
            .stored
            .iter()
            .find(|stored| stored.name == test)?
            .answer
            .as_ref()
    }
}
