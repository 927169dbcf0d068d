//! The inputs in a learner's folder of tests that have no answer. They are run and shown.

use judge_base::{Error, Result, Verdict};
use judge_engine::cache::Data;
use judge_engine::{Engine, Entry, Explainer, Flavor, TestCase, TestRunner};
use judge_problem::{Origin, Problem, StoredTest};

use crate::report::unjudged::UnansweredRun;

/// How much of an input and of its output is kept for the report.
const KEPT: u64 = 16 << 10;

/// Takes those inputs out of a plain folder's tests. In a problem, a missing answer is a mistake.
pub fn set_aside(origin: &Origin, problem: &mut Problem) -> Result<Vec<StoredTest>> {
    if !matches!(origin, Origin::Tests(_)) || problem.can_answer() {
        return Ok(Vec::new());
    }
    let unanswered = Vec::from_iter(problem.stored.extract_if(.., |test| test.answer.is_none()));
    match unanswered.first() {
        Some(test) if problem.stored.is_empty() => {
            Err(Error::usage(format!("{} has no answer file", test.input))
                .help("add a .ans file beside it, or see the output with `judge try FILE INPUT`"))
        }
        _ => Ok(unanswered),
    }
}

/// Runs an entry on each of them, if it builds.
pub fn run(engine: &Engine, entry: &Entry, tests: &[StoredTest]) -> Result<Vec<UnansweredRun>> {
    let Some(solution) = entry.solution().filter(|_| !tests.is_empty()) else {
        return Ok(Vec::new());
    };
    let problem = &*entry.plan.problem;
    let programs = engine.programs(problem);
    let Ok(runner) = TestRunner::build(programs, &solution, Flavor::Contest)? else {
        return Ok(Vec::new());
    };
    let run_one = |test: &StoredTest| {
        let input: Data =
            (engine.suite_builder(problem)).read_input(&test.input, &mut Vec::new())?;
        let run = runner.run_unanswered(&input)?;
        let explainer = Explainer::new(programs, &solution);
        let explanation = (entry.explain && run.result.verdict != Verdict::Ac)
            .then(|| explainer.explain(&TestCase::unanswered(&input), &run.result));
        Ok(UnansweredRun {
            name: test.name.clone(),
            input: String::from_utf8_lossy(&input.start(KEPT)?).into_owned(),
            output: run.execution.stdout_start(KEPT)?,
            explanation: explanation.transpose()?,
            result: run.result,
        })
    };
    tests.iter().map(run_one).collect()
}
