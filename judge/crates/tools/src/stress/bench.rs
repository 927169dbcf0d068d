//! Tries one input: is it valid, what does the reference say, and does the submission agree.

use std::time::Duration;

use judge_base::text::clip;
use judge_base::units::MIB;
use judge_base::{Error, Result};
use judge_engine::cache::Data;
use judge_engine::{
    Answer, Cancelled, Contestant, Engine, Finding, Flavor, Reference, TestResult, Verdict,
};
use judge_problem::Problem;
use judge_problem::language::Source;

use super::Hunt;

const KEPT_OUTPUT: u64 = MIB;

pub struct Bench<'a> {
    pub engine: &'a Engine,
    pub problem: &'a Problem,
    source: &'a Source,
    contestant: Contestant<'a>,
    /// The same program, for inputs that are new.
    hasty: Contestant<'a>,
    reference: Reference<'a>,
    sanitize: bool,
}

pub enum Tried {
    /// With the validator's objection.
    Invalid(String),
    ReferenceTooSlow,
    /// With the reference's answer.
    Passed(Data),
    Failed(Box<Found>),
}

#[derive(Clone)]
pub struct Found {
    pub input: Data,
    pub answer: Data,
    pub output: String,
    pub result: TestResult,
    /// What a sanitizer saw.
    pub finding: Option<Finding>,
}

impl Found {
    /// Shrinking must not slide from one bug to another.
    pub fn fails_like(&self, other: &Self) -> bool {
        let place = |found: &Self| {
            found
                .finding
                .as_ref()
                .map(|finding| finding.place().cloned())
        };
        self.result.verdict == other.result.verdict
            && (self.result.verdict != Verdict::Re || self.result.ending == other.result.ending)
            && place(self) == place(other)
    }
}

impl<'a> Bench<'a> {
    /// The inner error is the compiler's log.
    pub fn new(engine: &'a Engine, hunt: &Hunt<'a>) -> Result<Result<Self, String>> {
        let flavor = if hunt.sanitize {
            Flavor::Sanitized
        } else {
            Flavor::Contest
        };
        let program = engine.build(hunt.source, flavor)?.program;
        if let Err(log) = &program
            && hunt.sanitize
            && engine.build(hunt.source, Flavor::Contest)?.program.is_ok()
        {
            return Err(Error::fault(format!(
                "cannot build with sanitizers; are their libraries installed?\n{log}"
            )));
        }
        let reference = engine.reference(hunt.problem)?;
        Ok(program.map(|program| Self {
            engine,
            problem: hunt.problem,
            source: hunt.source,
            contestant: engine.contestant(hunt.problem, program.clone()),
            hasty: engine.hasty_contestant(hunt.problem, program),
            reference,
            sanitize: hunt.sanitize,
        }))
    }

    /// `input` must meet the description. The reference gets `patience` of CPU time.
    pub fn try_input(
        &self,
        input: Data,
        patience: Duration,
        cancelled: Cancelled,
    ) -> Result<Tried> {
        let with_input = |error| match (error, input.start(1024)) {
            (Error::Fault(reason), Ok(start)) => {
                let shown = clip(&String::from_utf8_lossy(&start), 12, 100);
                Error::fault(format!(
                    "{reason}\nThis is no fault of the submission. The input was:\n{shown}"
                ))
            }
            (other, _) => other,
        };
        if let Some(objection) = self
            .engine
            .objection(self.problem, &input)
            .map_err(with_input)?
        {
            return Ok(Tried::Invalid(objection));
        }
        self.try_valid(&input, patience, cancelled)
            .map_err(with_input)
    }

    fn try_valid(&self, input: &Data, patience: Duration, cancelled: Cancelled) -> Result<Tried> {
        let run = |answer: Vec<u8>| self.run(&self.hasty, input.clone(), answer.into(), cancelled);
        let hasty_answer = self
            .engine
            .hasty_answer(&self.reference, input, cancelled)?;
        let suspected = match hasty_answer.map(run) {
            Some(Ok(Tried::Failed(found))) => Some(found),
            Some(Ok(passed)) => return Ok(passed),
            Some(Err(_)) | None => None,
        };
        match (
            self.engine
                .answer_within(&self.reference, input, patience, cancelled)?,
            suspected,
        ) {
            (Answer::TooSlow, _) => Ok(Tried::ReferenceTooSlow),
            (Answer::Given(answer), Some(found)) if found.answer.bytes()? == answer => {
                Ok(Tried::Failed(found))
            }
            (Answer::Given(answer), _) => run(answer),
        }
    }

    pub fn try_answered(&self, input: Data, answer: Data, cancelled: Cancelled) -> Result<Tried> {
        self.run(&self.contestant, input, answer, cancelled)
    }

    fn run(
        &self,
        contestant: &Contestant,
        input: Data,
        answer: Data,
        cancelled: Cancelled,
    ) -> Result<Tried> {
        let test = [&input, &answer];
        let (result, run, finding) = if self.sanitize {
            self.engine
                .try_checked(contestant, self.source, test, cancelled)?
        } else {
            let (result, run) = self.engine.try_test(contestant, test, cancelled)?;
            (result, run, None)
        };
        if result.verdict == Verdict::Ac {
            return Ok(Tried::Passed(answer));
        }
        let output = String::from_utf8_lossy(&run.stdout_start(KEPT_OUTPUT)?).into_owned();
        Ok(Tried::Failed(Box::new(Found {
            input,
            answer,
            output,
            result,
            finding,
        })))
    }
}
