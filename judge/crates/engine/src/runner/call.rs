//! Has a driver make a call, and puts the call's result in the place of the program's output.

use std::fs::File;
use std::io::Write;

use judge_base::{IoContext, Result};
use judge_problem::{Call, CallEnd, Observed, Problem};
use judge_sandbox::{Ending, Job, Limit};

use super::{CallRun, Captured, Execution, KEPT_OUTPUT, READ_OUTPUT, Runner, input_file, read_all};
use crate::test_case::TestCase;

/// How the result of a call that threw begins. The exception's class follows.
pub(crate) const RAISES: &str = "raises ";
/// The class that stands for any exception. Every driver reports it.
const ANY_EXCEPTION: &str = "Exception";

impl Runner {
    /// `execute` runs the job with these as its descriptors 3 and up.
    pub(super) fn make_call(
        &self,
        job: &Job,
        problem: &Problem,
        call: &Call,
        case: &TestCase,
        execute: impl FnOnce(&[File]) -> Result<Execution>,
    ) -> Result<Execution> {
        let request = problem.request(call, &case.input.bytes()?)?;
        let files = [
            self.capture(job.limits.output)?.0,
            input_file(&request.into())?,
        ];
        let mut run = execute(&files)?;
        let [report, _] = files.map(Captured);
        if report.length()? > job.limits.output {
            run.outcome.ending = Ending::Exceeded(Limit::Output);
        }
        let report = read_all(report.reader()?)?;
        let (end, literal) = CallEnd::read(&report, call);
        let printed = run.stdout_start(KEPT_OUTPUT)?;
        let result = match (&end, &call.observed) {
            (CallEnd::Raised(classes), _) => Some(raised(problem, case, classes)?.into_bytes()),
            (_, Observed::Output) => None,
            _ => Some(literal.to_vec()),
        };
        if let Some(mut result) = result {
            result.push(b'\n');
            run.stdout = self.capture(result.len() as u64)?;
            run.stdout.0.write_all(&result).context(READ_OUTPUT)?;
        }
        let is_literal = end == CallEnd::Returned && call.observed != Observed::Output;
        run.call = Some(CallRun {
            end,
            is_literal,
            printed,
        });
        Ok(run)
    }
}

/// Names an exception by the class that the answer has, if it is one of that class.
fn raised(problem: &Problem, case: &TestCase, classes: &[String]) -> Result<String> {
    let answer = case.answer.start(200)?;
    let answer = String::from_utf8_lossy(&answer);
    let wanted = answer.trim().strip_prefix(RAISES);
    let is_unanswered = case.answer.length == 0;
    let class = match classes.iter().find(|class| wanted == Some(class)) {
        Some(class) => class,
        None if is_unanswered
            && problem
                .calls
                .as_ref()
                .is_some_and(|calls| calls.has_several_languages) =>
        {
            ANY_EXCEPTION
        }
        None => &classes[0],
    };
    Ok(format!("{RAISES}{class}"))
}
