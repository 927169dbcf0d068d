//! The inputs that a search has before it makes any: the problem's own tests.

use judge_base::{Error, Result};
use judge_engine::cache::Data;
use judge_engine::{Engine, Selection, Test};
use judge_problem::Problem;

use super::corpus::SMALL_BYTES;

/// The tests that are just an input and an answer, the shortest first. A named test is more than
/// that, so it can be neither shrunk nor saved.
pub(super) fn stored_tests(
    engine: &Engine,
    problem: &Problem,
    selection: Selection,
) -> Result<Vec<Test>> {
    let mut tests = match engine.suite_builder(problem).build(selection) {
        Ok(suite) => suite.tests,
        // A problem needs no tests to be stress-tested.
        Err(Error::Usage(_)) => Vec::new(),
        Err(other) => return Err(other),
    };
    tests.retain(|test| test.named.is_none() && test.case.is_checked);
    tests.sort_by_key(|test| test.case.input.length);
    Ok(tests)
}

/// The small valid inputs that are files, the shortest first. Reading them runs no reference.
/// Without `use_tests`, only the samples count.
pub(super) fn small_stored_inputs(
    engine: &Engine,
    problem: &Problem,
    use_tests: bool,
) -> Result<Vec<Data>> {
    let mut inputs = Vec::new();
    for test in &problem.stored {
        let start = || test.input.start(SMALL_BYTES + 1);
        if (use_tests || test.is_sample)
            && start().is_ok_and(|start| start.len() as u64 <= SMALL_BYTES)
        {
            let input = (engine.suite_builder(problem)).read_input(&test.input, &mut Vec::new())?;
            if engine.programs(problem).validate_input(&input)?.is_none() {
                inputs.push(input);
            }
        }
    }
    inputs.sort_by_key(|input| input.length);
    Ok(inputs)
}
