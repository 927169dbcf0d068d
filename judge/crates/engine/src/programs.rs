//! Runs a problem's own programs: its reference, validators and generators.
//!
//! They are confined like submissions, with wider limits. When one fails, that is a fault.

use std::cell::Cell;
use std::io::Read;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Once};
use std::time::Duration;

use judge_base::text::{clip, last_lines};
use judge_base::units::{GIB, MIB};
use judge_base::{Error, Result};
use judge_problem::language::Source;
use judge_problem::{Problem, Program, RunLimits};
use judge_sandbox::{Company, Ending, Job, Limit, Outcome};

use super::execute::{Cancelled, Execution, NEVER};
use super::shortcut::Shortcut;
use super::trial::ending_in_words;
use super::{Engine, Executable, Flavor};
use crate::cache::{Data, Key};

const LEAST_TIME: Duration = Duration::from_secs(10);
const LEAST_MEMORY: u64 = 2 * GIB;
/// What a generator may write. Larger tests can be stored as files.
const LARGEST_INPUT: u64 = 256 * MIB;

/// A reference's answer within a time that the caller chose.
pub enum Answer {
    Given(Vec<u8>),
    TooSlow,
}

/// A reference that is ready for many inputs.
pub struct Reference<'a> {
    problem: &'a Problem,
    /// `None` where no process answers.
    helper: Option<Helper<'a>>,
    shortcut: Option<Shortcut>,
}

pub(super) struct Helper<'a> {
    role: &'static str,
    source: &'a Source,
    executable: Arc<Executable>,
    limits: RunLimits,
    pub job: Job,
}

impl Helper<'_> {
    pub fn failure(&self, outcome: &Outcome) -> Error {
        let stderr = self.executable.tidy(&outcome.stderr);
        let stderr = self.source.with_own_names(last_lines(&stderr, 12));
        let ending = ending_in_words(outcome, &self.job.limits);
        let path = self.source.entry().path.display();
        Error::fault(
            format!(
                "the {} {path} failed: {ending}\n{}",
                self.role,
                clip(&stderr, 12, 300)
            )
            .trim_end(),
        )
    }

    fn succeeded(&self, outcome: &Outcome) -> bool {
        self.executable.succeeded(outcome) && !self.source.language.lost_a_thread(&outcome.stderr)
    }

    /// The exit code, unless it only says that an exception went uncaught.
    pub fn chosen_exit_code(&self, outcome: &Outcome) -> Option<i32> {
        match outcome.ending {
            Ending::Exited(0) if self.succeeded(outcome) => Some(0),
            Ending::Exited(code) if !self.source.language.crashed(&outcome.stderr) => Some(code),
            _ => None,
        }
    }
}

impl Engine {
    pub fn program_key(&self, program: Option<&Program>) -> Result<Key> {
        match program {
            None => Ok(Key::of(&())),
            Some(Program::Builtin { id, .. }) => Ok(Key::of(id)),
            Some(Program::Source(source)) => self.source_key(source),
        }
    }

    pub(super) fn helper<'a>(
        &self,
        problem: &Problem,
        role: &'static str,
        source: &'a Source,
        arguments: &[String],
    ) -> Result<Helper<'a>> {
        let executable = self
            .build(source, Flavor::Contest)?
            .program
            .map_err(|log| {
                let path = source.entry().path.display();
                Error::fault(format!("the {role} {path} does not compile:\n{log}"))
            })?;
        let own = problem.limits.for_language(&source.language);
        let limits = RunLimits {
            time: (own.time * 3).max(LEAST_TIME),
            memory: own.memory.max(LEAST_MEMORY),
            output: if role == "generator" {
                LARGEST_INPUT
            } else {
                own.output
            },
        };
        Ok(Helper {
            role,
            source,
            job: executable.job(arguments, limits),
            executable,
            limits,
        })
    }

    /// Builds the programs ahead, so that a failure shows before any other work.
    pub fn require_builds(&self, problem: &Problem) -> Result<()> {
        problem
            .sources()
            .try_for_each(|source| self.helper(problem, "program", source, &[]).map(drop))
    }

    /// The reference's output, which may be too large for memory.
    pub fn answer(&self, problem: &Problem, input: &Data) -> Result<Box<dyn Read>> {
        if problem.interactor.is_some() {
            return Ok(Box::new(std::io::empty()));
        }
        match reference_of(problem)? {
            Program::Builtin { id, builtin } => {
                let answer = run_builtin(id, input, builtin.solve)?;
                Ok(Box::new(std::io::Cursor::new(answer)))
            }
            Program::Source(source) => {
                let helper = self.helper(problem, "reference", source, &[])?;
                let run =
                    self.execute_solution(problem, &helper.job, input, Company::Shared, NEVER)?;
                if !helper.succeeded(&run.outcome) {
                    return Err(helper.failure(&run.outcome));
                }
                Ok(Box::new(run.into_stdout()?))
            }
        }
    }

    pub fn reference<'a>(&self, problem: &'a Problem) -> Result<Reference<'a>> {
        let helper = match (&problem.reference, &problem.interactor) {
            (Some(Program::Source(source)), None) => {
                Some(self.helper(problem, "reference", source, &[])?)
            }
            _ => None,
        };
        let shortcut = helper.as_ref().and_then(|it| {
            self.forked(problem, &it.executable, it.limits)
                .or_else(|| self.quick(&it.executable, it.limits))
        });
        Ok(Reference {
            problem,
            helper,
            shortcut,
        })
    }

    /// An answer that is good enough to pass a program on, but not to fail one.
    pub fn hasty_answer(
        &self,
        reference: &Reference,
        input: &Data,
        cancelled: Cancelled,
    ) -> Result<Option<Vec<u8>>> {
        let Reference {
            problem,
            helper,
            shortcut,
        } = reference;
        self.try_shortcut(shortcut.as_ref(), problem, input, cancelled, |run| {
            let is_whole = helper.as_ref().is_some_and(|it| it.succeeded(&run.outcome));
            is_whole.then(|| read_all(run.stdout()?)).transpose()
        })
    }

    /// For a brute force, which is expected to be too slow for large inputs.
    pub fn answer_within(
        &self,
        reference: &Reference,
        input: &Data,
        time: Duration,
        cancelled: Cancelled,
    ) -> Result<Answer> {
        let problem = reference.problem;
        let Some(helper) = &reference.helper else {
            return Ok(Answer::Given(read_all(self.answer(problem, input)?)?));
        };
        let mut job = helper.job.clone();
        job.limits.cpu = time;
        let run = self.execute_solution(problem, &job, input, Company::Shared, cancelled)?;
        match run.outcome.ending {
            _ if helper.succeeded(&run.outcome) => Ok(Answer::Given(read_all(run.stdout()?)?)),
            Ending::Exceeded(Limit::Cpu | Limit::Memory) => Ok(Answer::TooSlow),
            _ => Err(helper.failure(&run.outcome)),
        }
    }

    /// The extra validator's objection, if it has one. It exits with 0 or 42 for a valid input.
    pub fn objection(&self, problem: &Problem, input: &Data) -> Result<Option<String>> {
        match &problem.validator {
            None => Ok(None),
            Some(Program::Builtin { id, builtin }) => run_builtin(id, input, |text| {
                builtin.validate.and_then(|validate| validate(text).err())
            }),
            Some(Program::Source(source)) => {
                let helper = self.helper(problem, "validator", source, &[])?;
                let run = self.execute(&helper.job, input, &[], Company::Shared, NEVER)?;
                match run.outcome.ending {
                    Ending::Exited(0 | 42) => Ok(None),
                    // A failed assertion is how many validators object.
                    Ending::Exited(_) | Ending::Signalled(libc::SIGABRT) => {
                        objection_of(source, &run).map(Some)
                    }
                    _ => Err(helper.failure(&run.outcome)),
                }
            }
        }
    }

    /// The seed is the generator's only argument.
    pub fn generate(&self, problem: &Problem, generator: &Program, seed: u64) -> Result<Vec<u8>> {
        let nothing = Data::from(Vec::new());
        match generator {
            Program::Builtin { id, builtin } => {
                let text = run_builtin(id, &nothing, |_| {
                    builtin.generate.map(|generate| generate(seed))
                })?;
                Ok(text.unwrap_or_default().into())
            }
            Program::Source(source) => {
                read_all(self.generated_input(problem, source, &[seed.to_string()])?)
            }
        }
    }

    /// What a package's generator prints for these arguments.
    pub(super) fn generated_input(
        &self,
        problem: &Problem,
        source: &Source,
        arguments: &[String],
    ) -> Result<std::fs::File> {
        let helper = self.helper(problem, "generator", source, arguments)?;
        let run = self.execute(&helper.job, &Vec::new().into(), &[], Company::Shared, NEVER)?;
        if !helper.succeeded(&run.outcome) {
            return Err(helper
                .failure(&run.outcome)
                .during(format_args!("with `{}`", arguments.join(" "))));
        }
        Ok(run.into_stdout()?)
    }

    /// The first objection of a package's own validators.
    pub fn package_objection(
        &self,
        problem: &Problem,
        input: &Data,
        arguments: &[String],
    ) -> Result<Option<String>> {
        for validator in &problem.package.validators {
            let helper = self.helper(problem, "validator", &validator.source, arguments)?;
            let run = self.execute(&helper.job, input, &[], Company::Shared, NEVER)?;
            match run.outcome.ending {
                Ending::Exited(code) if code == validator.valid => {}
                Ending::Exceeded(_) => return Err(helper.failure(&run.outcome)),
                _ => return objection_of(&validator.source, &run).map(Some),
            }
        }
        Ok(None)
    }
}

fn objection_of(validator: &Source, run: &Execution) -> Result<String> {
    let stdout = run.stdout_start(4096)?;
    let said = message(
        &[&run.outcome.stderr, &String::from_utf8_lossy(&stdout)],
        "the validator refused it",
    );
    Ok(if validator.language.crashed(&said) {
        last_lines(&said, 1).to_owned()
    } else {
        said
    })
}

fn reference_of(problem: &Problem) -> Result<&Program> {
    problem.reference.as_ref().ok_or_else(|| {
        Error::usage(format!("{} has no reference", problem.name))
            .help("name a solution in problem.toml: reference = \"reference.rs\"")
    })
}

pub fn read_all(mut from: impl Read) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    from.read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The first of the things that a program said.
pub(super) fn message(said: &[&str], otherwise: &str) -> String {
    clip(
        said.iter()
            .map(|text| text.trim())
            .find(|text| !text.is_empty())
            .unwrap_or(otherwise),
        20,
        300,
    )
}

/// A built-in program panics on an input that its own problem does not allow. That is a fault of
/// the problem that borrowed it, and no crash of ours.
pub(super) fn run_builtin<T>(id: &str, input: &Data, program: impl FnOnce(&str) -> T) -> Result<T> {
    thread_local!(static IN_BUILTIN: Cell<bool> = const { Cell::new(false) });
    static QUIETEN: Once = Once::new();
    QUIETEN.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !IN_BUILTIN.get() {
                usual(panic);
            }
        }));
    });
    let bytes = input.bytes()?;
    let text = String::from_utf8_lossy(&bytes);
    IN_BUILTIN.set(true);
    let result = panic::catch_unwind(AssertUnwindSafe(|| program(&text)));
    IN_BUILTIN.set(false);
    result.map_err(|_| {
        Error::fault(format!(
            "builtin:{id} cannot take this input; `judge validate -p {id}` says why"
        ))
    })
}
