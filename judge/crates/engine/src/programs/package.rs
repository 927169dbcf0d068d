//! Runs the programs that only packages have: their input validators, and what makes their tests.

use std::io::{self, Cursor, Read};
use std::sync::Arc;

use judge_base::{Digest, Error, Result};
use judge_problem::language::Source;
use judge_problem::{Delivery, GeneratorCommand, Program, ProgramRole, Validator, ValidatorKind};
use judge_sandbox::Ending;

use super::ProblemPrograms;
use super::interact::converse;
use super::validator::complaint;
use crate::cache::Data;
use crate::runner::{Execution, NEVER, read_all};
use crate::test_case::TestCase;

/// What a package's generator has made.
pub(crate) struct MadeTest {
    pub(crate) input: Box<dyn Read>,
    /// The answer, if it wrote one too.
    pub(crate) answer: Option<Vec<u8>>,
}

impl<'a> ProblemPrograms<'a> {
    /// Returns the complaint of one of a package's validators about an input.
    pub fn run_package_validator(
        self,
        validator: &'a Validator,
        input: &Data,
        arguments: &[String],
    ) -> Result<Option<String>> {
        let (source, valid) = match &validator.kind {
            ValidatorKind::Program { source, valid } => (source, *valid),
            ValidatorKind::Script(script) => {
                let complaint = script.complaint(&input.bytes()?, self.runner().cancel());
                return complaint.map_err(|error| error.during(validator.path.display()));
            }
        };
        let process = self.process(ProgramRole::Validator, source, arguments)?;
        let run = self.runner().execute(&process.job, input)?;
        match run.outcome.ending {
            Ending::Exited(code) if code == valid => Ok(None),
            Ending::Exceeded(_) => Err(process.failure(&run.outcome)),
            _ => complaint(source, &run).map(Some),
        }
    }

    /// The digest of a generator, with its commands if it is a package's.
    pub(super) fn generator_digest(self, program: &Program) -> Result<Digest> {
        let (own, commands) = (
            self.digest(program)?,
            self.problem.package.commands_of(program),
        );
        if commands.is_empty() {
            return Ok(own);
        }
        let calls = (commands.iter()).map(|call| (&call.arguments, call.seeding, &call.delivery));
        Ok(Digest::of_value(&(own, Vec::from_iter(calls))))
    }

    /// A new input from the command that the seed picks. A generator that refuses the seed gives the
    /// package's own test.
    pub(super) fn vary(self, commands: &'a [Arc<GeneratorCommand>], seed: u64) -> Result<Vec<u8>> {
        let mixed = Digest::of_value(&seed).bytes();
        let command =
            &commands[usize::from(u16::from_le_bytes([mixed[0], mixed[1]])) % commands.len()];
        let tries = [vec![command.with_seed(seed)], command.own_tries()].concat();
        read_all(self.make_test(command, &tries)?.input)
    }

    /// Runs a generator with each of these arguments, until it succeeds.
    pub(crate) fn make_test(
        self,
        command: &'a GeneratorCommand,
        tries: &[Vec<String>],
    ) -> Result<MadeTest> {
        let mut failure = Error::fault(format!("{command} is never run"));
        for arguments in tries {
            let process = self.process(ProgramRole::Generator, &command.source, arguments)?;
            let run = match command.delivery {
                Delivery::Printed => self.runner().execute(&process.job, &Data::empty())?,
                _ => self.runner().execute_keeping_files(&process.job)?,
            };
            if process.succeeded(&run.outcome) {
                return delivered(command, run);
            }
            failure = (process.failure(&run.outcome))
                .during(format_args!("with `{}`", arguments.join(" ")));
            if matches!(run.outcome.ending, Ending::Exceeded(_)) {
                break;
            }
        }
        Err(failure)
    }

    /// What a program that stands in for the reference prints for an input.
    pub(crate) fn answer_of(self, source: &'a Source, input: &Data) -> Result<Box<dyn Read>> {
        let process = self.process(ProgramRole::Reference, source, &[])?;
        let run = self.runner().execute(&process.job, input)?;
        match process.unanswered(&run)? {
            Some(failure) => Err(failure),
            None => Ok(Box::new(run.stdout.file()?)),
        }
    }

    /// The answer in an interactive problem. It is empty, unless the package takes the log that the
    /// interactor writes when it talks with the reference.
    pub(super) fn interactive_answer(self, input: &Data) -> Result<Box<dyn Read>> {
        let problem = self.problem;
        let interactor = problem.interactor.as_ref();
        let Some(interactor) = interactor.filter(|_| problem.package.answers_by_interaction) else {
            return Ok(Box::new(io::empty()));
        };
        let Some(Program::Source(source)) = &problem.reference else {
            return Err(
                Error::usage("no main solution can be run to make its answer")
                    .help("use the full package"),
            );
        };
        let process = self.process(ProgramRole::Reference, source, &[])?;
        let case = TestCase::unanswered(input);
        let talk = converse(self, interactor, &process.job, process.limits, &case, NEVER)?;
        if !talk.ruling.is_accepted && talk.ruling.credit == 0.0 {
            let (path, reason) = (source.own_entry().path.display(), talk.ruling.reason);
            return Err(Error::fault(format!(
                "the interactor rejects {path}: {reason}"
            )));
        }
        if !process.succeeded(&talk.solution.outcome) {
            return Err(process.failure(&talk.solution.outcome));
        }
        Ok(Box::new(talk.solution.stdout.file()?))
    }
}

/// Takes the test from where a generator has put it.
fn delivered(command: &GeneratorCommand, mut run: Execution) -> Result<MadeTest> {
    let fault = |reason: &str| Error::fault(format!("{command} {reason}"));
    let mut take = |name: &str| run.files.remove(name);
    let (input, answer) = match &command.delivery {
        Delivery::Printed => (None, None),
        Delivery::File(name) => {
            let input = take(name).ok_or_else(|| fault(&format!("wrote no file `{name}`")))?;
            (Some(input), None)
        }
        Delivery::Testcase => {
            let settings =
                String::from_utf8_lossy(&take("testcase.yaml").unwrap_or_default()).into_owned();
            let sets_arguments = |line: &str| {
                line.split(':')
                    .next()
                    .is_some_and(|key| key.ends_with("args"))
            };
            if settings.lines().any(sets_arguments) {
                return Err(
                    fault("writes arguments to testcase.yaml, which is not supported")
                        .help("generate the tests with the package's own tool"),
                );
            }
            (take("testcase.in"), take("testcase.ans"))
        }
    };
    let input: Box<dyn Read> = match input {
        Some(bytes) => Box::new(Cursor::new(bytes)),
        None => Box::new(run.stdout.file()?),
    };
    Ok(MadeTest { input, answer })
}
