//! Asks the reference for answers.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::time::Duration;

use judge_base::{Error, Result};
use judge_problem::{CallEnd, Program, ProgramRole};
use judge_sandbox::{Ending, Limit, Scheduling, Side};

use super::builtin::run_builtin;
use super::process::ProblemProcess;
use super::{ProblemPrograms, exception};
use crate::cache::Data;
use crate::runner::{NEVER, StopWhen, read_all};
use crate::test_case::TestCase;
use crate::warm::{Candidate, WarmStart, unless_broken};

/// A reference's answer within a time that the caller chose.
pub enum Answer {
    /// What it printed.
    Given(Vec<u8>),
    /// It ran out of time or memory.
    TooSlow,
}

/// All that the reference does on a case.
pub(crate) struct Behaviour {
    pub(crate) output: Vec<u8>,
    pub(crate) exit_code: i32,
    /// What it leaves in its working folder.
    pub(crate) files: BTreeMap<String, Vec<u8>>,
}

/// A reference that is built and ready for many inputs.
pub struct Reference<'a> {
    programs: ProblemPrograms<'a>,
    /// `None` where no process answers.
    process: Option<ProblemProcess<'a>>,
    warm: Option<WarmStart>,
}

impl<'a> ProblemPrograms<'a> {
    /// Builds the reference.
    pub fn reference(self) -> Result<Reference<'a>> {
        let process = match (&self.problem.reference, &self.problem.interactor) {
            (Some(Program::Source(source)), None) => {
                Some(self.process(ProgramRole::Reference, source, &[])?)
            }
            _ => None,
        };
        Ok(Reference {
            programs: self,
            process,
            warm: None,
        })
    }
}

impl Reference<'_> {
    /// Prepares it for [`Self::provisional_answer`].
    pub fn with_warm_start(mut self) -> Self {
        let ProblemPrograms { builder, problem } = self.programs;
        self.warm = self.process.as_ref().and_then(|process| {
            let candidate = Candidate {
                builder,
                problem,
                source: process.source,
                executable: &process.executable,
                limits: process.limits,
                fresh: &process.job,
                harness: None,
            };
            WarmStart::of(&candidate, Side::Partner)
        });
        self
    }

    /// The answer to an input, which may be too large for memory. With an interactor it is empty,
    /// unless a package says otherwise.
    pub fn answer(&self, input: &Data) -> Result<Box<dyn Read>> {
        let problem = self.programs.problem;
        match (&self.process, &problem.reference) {
            (Some(process), _) => {
                let runner = self.programs.runner();
                let run = runner.execute_solution(
                    &process.job,
                    problem,
                    &TestCase::unanswered(input),
                    Scheduling::Concurrent,
                    NEVER,
                )?;
                if let Some(failure) = process.unanswered(&run)? {
                    return Err(failure);
                }
                let run = self.programs.drop_reference_prompts(run)?;
                Ok(Box::new(run.stdout.file()?))
            }
            _ if problem.interactor.is_some() => self.programs.interactive_answer(input),
            (None, Some(Program::Builtin { id, builtin })) => Ok(Box::new(io::Cursor::new(
                run_builtin(id, input, builtin.solve)?,
            ))),
            (None, _) => Err(Error::usage(format!("{} has no reference", problem.name))
                .help("name a solution in problem.toml: reference = \"reference.py\"")),
        }
    }

    /// Runs it on a case, where any exit code may be meant. The inner error is its crash.
    pub(crate) fn behaviour(&self, case: &TestCase) -> Result<Result<Behaviour>> {
        let Some(process) = &self.process else {
            return Ok(self
                .answer(&case.input)
                .and_then(read_all)
                .map(|output| Behaviour {
                    output,
                    exit_code: 0,
                    files: BTreeMap::new(),
                }));
        };
        let (runner, problem) = (self.programs.runner(), self.programs.problem);
        let run =
            runner.execute_solution(&process.job, problem, case, Scheduling::Concurrent, NEVER)?;
        let chosen = process.executable.chosen_exit_code(&run.outcome);
        let is_stated = exception(&String::from_utf8_lossy(&case.answer.start(200)?)).is_some();
        let exit_code = match (
            run.call.as_ref().map(|call| &call.end),
            process.unanswered(&run)?,
            chosen,
        ) {
            (Some(CallEnd::Raised(_)), _, _) if is_stated => 0,
            (None | Some(CallEnd::Unfinished), _, Some(code)) => code,
            (_, Some(failure), _) => return Ok(Err(failure)),
            (_, None, _) => 0,
        };
        let run = self.programs.drop_reference_prompts(run)?;
        Ok(Ok(Behaviour {
            output: read_all(run.stdout()?)?,
            exit_code,
            files: run.files,
        }))
    }

    /// The answer from a warm start, if that gives one or shows that `time` is not enough for one.
    /// Confirm a mismatch with a fresh run.
    pub fn provisional_answer(
        &self,
        input: &Data,
        time: Duration,
        stop_when: StopWhen,
    ) -> Result<Option<Answer>> {
        let case = TestCase::unanswered(input);
        let job = self.warm.as_ref().and_then(|warm| warm.job_for(&case));
        let (Some(process), Some(job)) = (&self.process, job) else {
            return Ok(None);
        };
        let (runner, problem) = (self.programs.runner(), self.programs.problem);
        let answer = || {
            let run =
                runner.execute_solution(&job, problem, &case, Scheduling::Concurrent, stop_when)?;
            if matches!(run.outcome.ending, Ending::Exceeded(Limit::Cpu)) && job.limits.cpu >= time
            {
                return Ok(Some(Answer::TooSlow));
            }
            let run = self.programs.drop_reference_prompts(run)?;
            let is_whole = process.unanswered(&run)?.is_none();
            let given = || read_all(run.stdout()?).map(Answer::Given);
            is_whole.then(given).transpose()
        };
        unless_broken(answer()).map(Option::flatten)
    }

    /// The answer within `time`. It is for a brute force, which is too slow for large inputs.
    pub fn answer_within(
        &self,
        input: &Data,
        time: Duration,
        stop_when: StopWhen,
    ) -> Result<Answer> {
        let Some(process) = &self.process else {
            return Ok(Answer::Given(read_all(self.answer(input)?)?));
        };
        let mut job = process.job.clone();
        job.limits.cpu = time;
        let (runner, problem) = (self.programs.runner(), self.programs.problem);
        let run = runner.execute_solution(
            &job,
            problem,
            &TestCase::unanswered(input),
            Scheduling::Concurrent,
            stop_when,
        )?;
        let run = self.programs.drop_reference_prompts(run)?;
        match (process.unanswered(&run)?, run.outcome.ending) {
            (None, _) => Ok(Answer::Given(read_all(run.stdout()?)?)),
            (_, Ending::Exceeded(Limit::Cpu | Limit::Memory)) => Ok(Answer::TooSlow),
            (Some(failure), _) => Err(failure),
        }
    }
}
