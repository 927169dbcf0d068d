//! Runs a problem's own programs: its reference, validators, generators, checker and interactor.
//!
//! When one of them fails, that is a fault and never a solution's verdict.

mod builtin;
mod call;
mod checker;
mod effects;
mod generator;
mod interact;
mod package;
mod process;
mod prompts;
mod reference;
mod ruling;
mod transcript;
mod validator;

pub(crate) use call::exception;
pub(crate) use interact::{Conversation, converse};
use judge_base::{Digest, Result};
use judge_problem::language::Source;
use judge_problem::{Checker, CheckerProgram, Problem, Program, ProgramRole, Solution};
use process::ProblemProcess;
pub(crate) use reference::Behaviour;
pub use reference::{Answer, Reference};
pub(crate) use ruling::{CheckerCall, Ruling};
pub use validator::Invalid;

use crate::build::Builder;
use crate::cache::keys::VerdictsKey;
use crate::runner::Runner;

/// A problem, and the means to run its own programs.
#[derive(Clone, Copy)]
pub struct ProblemPrograms<'a> {
    pub(crate) builder: &'a Builder,
    pub(crate) problem: &'a Problem,
}

impl<'a> ProblemPrograms<'a> {
    pub(crate) fn new(builder: &'a Builder, problem: &'a Problem) -> Self {
        Self { builder, problem }
    }

    pub(crate) fn runner(self) -> &'a Runner {
        self.builder.runner()
    }

    /// Builds the programs ahead, so that a failure shows before any other work.
    pub fn require_builds(self) -> Result<()> {
        self.builder.require_means_for(self.problem)?;
        for (role, program) in self.problem.programs() {
            if let Program::Source(source) = program {
                self.process(role, source, &[])?;
            }
        }
        Ok(())
    }

    /// A digest of all that affects what a program does, for cache keys.
    pub fn digest(self, program: &Program) -> Result<Digest> {
        match program {
            Program::Builtin { id, .. } => Ok(Digest::of(id.as_bytes())),
            Program::Source(source) => self.builder.source_digest(source),
        }
    }

    /// The [`Self::digest`] of the reference, if there is one, and of how it is called.
    pub fn reference_digest(self) -> Result<Option<Digest>> {
        let digest = |program| {
            if self.problem.package.answers_by_interaction {
                let both = (self.digest(program)?, self.checking_digest()?);
                return Ok(Digest::of_value(&both));
            }
            Ok(Digest::of_value(&(
                self.digest(program)?,
                self.calls_digest(),
            )))
        };
        self.problem.reference.as_ref().map(digest).transpose()
    }

    /// Covers what a test without a call of its own asks of a driver.
    pub(crate) fn calls_digest(self) -> Option<Digest> {
        let calls = self.problem.calls.as_ref()?;
        let rules = (calls.is_python_only, calls.has_several_languages);
        Some(Digest::of_value(&(
            calls.all.first(),
            rules,
            self.problem.description_text(),
        )))
    }

    /// The [`Self::digest`] of the validator, if there is one.
    pub fn validator_digest(self) -> Result<Option<Digest>> {
        self.problem
            .validator
            .as_ref()
            .map(|program| self.digest(program))
            .transpose()
    }

    /// A digest of each generator, and of how it is called.
    pub fn generator_digests(self) -> Result<Vec<Digest>> {
        self.problem
            .generators()
            .map(|program| self.generator_digest(program))
            .collect()
    }

    /// A digest of how outputs are judged: the checker, the interactor and the named files.
    pub fn checking_digest(self) -> Result<Digest> {
        let of_program = |checker: &CheckerProgram| {
            let CheckerProgram {
                program,
                convention,
                arguments,
                full_score,
            } = checker;
            let digest = |program| Digest::of_value(&(program, convention, arguments, full_score));
            self.digest(program).map(digest)
        };
        let checker = match &self.problem.checker {
            Checker::Compare(rule) => Digest::of_value(rule),
            Checker::Program(checker) => of_program(checker)?,
        };
        let interactor = self
            .problem
            .interactor
            .as_ref()
            .map(of_program)
            .transpose()?;
        Ok(Digest::of_value(&(
            checker,
            interactor,
            &self.problem.files,
            self.calls_digest(),
            crate::unit::digest(self.problem),
            self.problem.leniency,
        )))
    }

    /// All that affects a solution's verdict on a given test.
    pub fn verdicts_key(self, solution: &Solution) -> Result<VerdictsKey> {
        let limits = self.problem.limits.for_language(&solution.language);
        Ok(VerdictsKey {
            source: self.builder.source_digest(solution)?,
            checking: self.checking_digest()?,
            limits,
            stack: judge_sandbox::largest_stack().min(2 * limits.memory),
            may_start_warm: self.problem.limits.warm_start,
        })
    }

    fn process(
        self,
        role: ProgramRole,
        source: &'a Source,
        arguments: &[String],
    ) -> Result<ProblemProcess<'a>> {
        ProblemProcess::build(self.builder, self.problem, role, source, arguments)
    }
}
