//! Names a wrong answer that is nearly right. That takes no further run.

use judge_base::Verdict;
use judge_compare::NearMiss;
use judge_problem::{Checker, Problem};

use crate::result::{Explanation, TestResult};
use crate::runner::KEPT_OUTPUT;
use crate::test_case::TestCase;

pub(super) fn explain(
    problem: &Problem,
    case: &TestCase,
    result: &TestResult,
) -> Option<Explanation> {
    let near_miss = match (&result.mismatch, &problem.checker) {
        _ if result.verdict != Verdict::Wa => None,
        (Some(mismatch), _) => mismatch.near_miss,
        // A returned value has no mismatch, but the result holds all of a short one.
        (None, Checker::Compare(rule))
            if result.call.is_some()
                && case.answer.length.max(result.output.len() as u64) < KEPT_OUTPUT =>
        {
            let answer = case.answer.bytes().ok()?;
            NearMiss::between(&String::from_utf8_lossy(&answer), &result.output, *rule)
        }
        _ => None,
    }?;
    Some(Explanation {
        text: format!("{}; {near_miss}", result.reason),
        without_values: Some(near_miss.without_values().into()),
        ..Explanation::of_result(result)
    })
}
