//! Says whether an input is legal.

use std::fmt;

use judge_base::Result;
use judge_base::text::last_lines;
use judge_problem::language::Source;
use judge_problem::{Program, ProgramRole};
use judge_sandbox::Ending;
use serde::Serialize;

use super::ProblemPrograms;
use super::builtin::run_builtin;
use super::process::first_message;
use crate::cache::Data;
use crate::runner::Execution;

/// Why an input is not legal.
#[derive(Serialize)]
pub struct Invalid {
    /// The line at which it breaks the description. A validator program gives no place.
    pub line: Option<usize>,
    column: Option<usize>,
    message: String,
}

impl Invalid {
    fn without_place(message: String) -> Self {
        Self {
            line: None,
            column: None,
            message,
        }
    }
}

impl fmt::Display for Invalid {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some((line, column)) = self.line.zip(self.column) {
            write!(f, "line {line}, column {column}: ")?;
        }
        f.write_str(&self.message)
    }
}

impl ProblemPrograms<'_> {
    /// Returns why an input is not legal, by the description, the validator and a package's validators.
    pub fn validate_input(self, input: &Data) -> Result<Option<Invalid>> {
        match self.validate_by_description(input)? {
            None => self.validate_by_programs(input),
            invalid => Ok(invalid),
        }
    }

    /// Like [`Self::validate_input`], but without the description.
    pub fn validate_by_programs(self, input: &Data) -> Result<Option<Invalid>> {
        if let Some(message) = self.run_validator(input)? {
            return Ok(Some(Invalid::without_place(message)));
        }
        // The last test's flags are the widest, as the last group is the whole problem.
        let last = self.problem.stored.last().map_or("", |test| &test.name);
        for validator in &self.problem.package.validators {
            let arguments = validator.arguments_for(last);
            if let Some(message) = self.run_package_validator(validator, input, arguments)? {
                return Ok(Some(Invalid::without_place(message)));
            }
        }
        Ok(None)
    }

    /// Like [`Self::validate_input`], but without a package's validators: judging trusts its tests.
    pub(crate) fn validate_by_spec(self, input: &Data) -> Result<Option<Invalid>> {
        match self.validate_by_description(input)? {
            None => Ok(self.run_validator(input)?.map(Invalid::without_place)),
            invalid => Ok(invalid),
        }
    }

    /// Like [`Self::validate_input`], but by the description alone.
    pub fn validate_by_description(self, input: &Data) -> Result<Option<Invalid>> {
        let Some(description) = self.problem.description() else {
            return Ok(None);
        };
        let violation = description.read(&input.bytes()?).err();
        Ok(violation.map(|violation| Invalid {
            line: Some(violation.line),
            column: Some(violation.column),
            message: violation.message,
        }))
    }

    /// Returns the `validator`'s complaint about an input. It exits with 0 or 42 for a legal one.
    pub fn run_validator(self, input: &Data) -> Result<Option<String>> {
        match &self.problem.validator {
            None => Ok(None),
            Some(Program::Builtin { id, builtin }) => run_builtin(id, input, |text| {
                builtin.validate.and_then(|validate| validate(text).err())
            }),
            Some(Program::Source(source)) => {
                let process = self.process(ProgramRole::Validator, source, &[])?;
                let run = self.runner().execute(&process.job, input)?;
                match run.outcome.ending {
                    Ending::Exited(0 | 42) => Ok(None),
                    // A failed assertion is how many validators object.
                    Ending::Exited(_) | Ending::Signalled(libc::SIGABRT) => {
                        complaint(source, &run).map(Some)
                    }
                    _ => Err(process.failure(&run.outcome)),
                }
            }
        }
    }
}

pub(super) fn complaint(validator: &Source, run: &Execution) -> Result<String> {
    let messages = [&*run.outcome.stderr, &run.stdout_start(4096)?];
    let message = first_message(&messages, "the validator refused it");
    if validator.language.crashed(&message) {
        return Ok(last_lines(&message, 1).to_owned());
    }
    Ok(message)
}
