//! `judge harden`: finds wrong programs that a problem's tests accept, and the tests that catch them.

use std::path::PathBuf;

use clap::Args;
use judge_base::units::Time;
use judge_base::{Error, Result};
use judge_engine::{Expectation, HiddenPaths};
use judge_problem::language::{Source, SourceOptions};
use judge_problem::{Origin, Problem, Program};
use judge_tools::harden::{Hardening, NewTest, TestFolder, has_validators, search_spaces};

use super::context::BUNDLE;
use super::discover::{discover, submission_folders};
use super::stress::{any_seed, seed_parser};
use super::{Context, Exit};
use crate::report::harden::{Findings, HardenReport};

/// Find wrong programs that a problem's tests accept, and add tests that catch them
#[derive(Args)]
#[command(after_help = "\
Examples:
  judge harden problems/maze
  judge harden problems/maze class/ --for 5m --write
  judge harden problems/maze --extremes 5 --write")]
pub struct Arguments {
    /// A folder, a name under ./problems or a bundled id
    problem: PathBuf,
    /// More programs to stress-test if they pass the tests: files, or folders to search
    submissions: Vec<PathBuf>,
    /// Instead of making mutants, find up to N inputs on which a right solution does more than on any test
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    extremes: Option<u16>,
    /// Add the new tests to the problem's folder
    #[arg(long)]
    write: bool,
    /// How long to work, once the tests are made and the accepted solutions have passed them
    #[arg(long = "for", value_name = "TIME", default_value = "1m")]
    duration: Time,
    /// Repeat the order of mutants and inputs of an earlier call [default: a new one each time]
    #[arg(long, value_name = "N", value_parser = seed_parser())]
    seed: Option<u64>,
}

impl Arguments {
    pub fn run(&self, context: &Context) -> Result<Exit> {
        let origin = Origin::named(&self.problem, BUNDLE)?;
        let problem = context.problem(&self.problem)?;
        require_search(&problem)?;
        let folder = self.write.then(|| TestFolder::of(&origin, &problem));
        let folder = folder.transpose()?;
        let accepted = accepted(context, &origin, &problem)?;
        let given = self.given(context, &problem, &accepted)?;
        let has_own_source = matches!(problem.reference, Some(Program::Source(_)));
        if accepted.is_empty() && given.is_empty() && !has_own_source {
            let name = &problem.name;
            return Err(
                Error::usage(format!("{name} has no solution to mutate")).help(format!(
                    "put one in submissions/{name}/accepted/, or name submissions to stress-test"
                )),
            );
        }
        let mut hidden_paths = HiddenPaths::default();
        hidden_paths.add_problem(&problem);
        for source in accepted.iter().chain(&given) {
            hidden_paths.add(&source.own_entry().path);
        }
        let engine = context.engine(hidden_paths)?;
        let hardening = Hardening {
            problem: &problem,
            spaces: &search_spaces(&problem, || context.catalog().load(&origin))?,
            accepted: &accepted,
            given: &given,
            seed: self.seed.unwrap_or_else(any_seed),
            budget: self.duration.0,
        };
        context.console.begin("Hardening", None);
        let findings = match self.extremes {
            Some(count) => Findings::Extremes(hardening.climb(&engine, count.into())?),
            None => Findings::Gaps(hardening.run(&engine)?),
        };
        context.console.end();
        let (written, stored) = store(context, folder, findings.new_tests());
        let report = HardenReport {
            problem: &problem.name,
            seed: hardening.seed,
            sandbox: engine.level(),
            outcome: &findings,
            written: &written,
        };
        context.print_report(|| report.human(), || report.json());
        stored?;
        self.exit(&findings)
    }

    /// A folder of submissions may hold the accepted solutions too.
    fn given(
        &self,
        context: &Context,
        problem: &Problem,
        accepted: &[Source],
    ) -> Result<Vec<Source>> {
        let options = problem.source_options(context.source_options());
        let found = discover(context, &self.submissions, false)?;
        if let Some(folder) = self.submissions.first()
            && found.is_empty()
        {
            let message = format!("{} holds no source file", folder.display());
            return Err(Error::usage(message));
        }
        let real = |source: &Source| source.own_entry().path.canonicalize().ok();
        let known: Vec<_> = accepted.iter().map(real).collect();
        let mut given = Vec::new();
        for found in found {
            match problem.read_submission(&found.path, options) {
                Ok(source) if known.contains(&real(&source)) => {}
                Ok(source) => given.push(source),
                Err(error) if found.was_searched => context.console.warn(&error.to_string()),
                Err(error) => return Err(error),
            }
        }
        Ok(given)
    }

    fn exit(&self, findings: &Findings) -> Result<Exit> {
        let (has_faults, has_wrong_program, has_learned) = match findings {
            Findings::Gaps(it) => {
                let tried = it.mutants.caught + it.gaps.len() + it.survivors.len();
                (it.has_faults, !it.gaps.is_empty(), tried > 0)
            }
            Findings::Extremes(it) => {
                let mut failures = it.extremes.iter().flat_map(|extreme| &extreme.failures);
                (it.has_faults, failures.next().is_some(), true)
            }
        };
        if has_faults {
            Ok(Exit::Fault)
        } else if has_wrong_program && !self.write {
            Ok(Exit::Unexpected)
        } else if !has_learned {
            Err(Error::usage("nothing was learned about the tests")
                .help("that takes a program that passes them, and enough time (--for)"))
        } else {
            Ok(Exit::AsExpected)
        }
    }
}

/// Writes the tests, and gives their files beside any error, which must not cost the report.
fn store(
    context: &Context,
    folder: Option<TestFolder>,
    tests: Vec<&NewTest>,
) -> (Vec<PathBuf>, Result<()>) {
    let mut written = Vec::new();
    let Some(folder) = folder.filter(|_| !context.cancel.is_cancelled()) else {
        return (written, Ok(()));
    };
    let mut tests = tests.into_iter();
    let stored = tests.try_for_each(|test| folder.store(test).map(|file| written.push(file)));
    if let Some(caveat) = folder.caveat.filter(|_| !written.is_empty()) {
        context.console.note(caveat);
    }
    (written, stored)
}

fn require_search(problem: &Problem) -> Result<()> {
    let name = &problem.name;
    if problem.interactor.is_some() {
        return Err(Error::usage(format!(
            "{} has an interactor, which hardening does not support",
            problem.name
        ))
        .help("`judge stress` finds inputs that break a given solution"));
    }
    if problem.reference.is_none() {
        Err(
            Error::usage(format!("{name} has no reference to compare with"))
                .help("name a solution in problem.toml: reference = \"reference.py\""),
        )
    } else if problem.input.is_none()
        && problem.generators().next().is_none()
        && !has_validators(problem)
    {
        Err(Error::usage(format!("{name} has no way to make inputs"))
            .help("it needs a generator, a validator, or an `input` description, which `judge describe` drafts"))
    } else {
        Ok(())
    }
}

fn accepted(context: &Context, origin: &Origin, problem: &Problem) -> Result<Vec<Source>> {
    // `--lang` speaks of the submissions that are named.
    let options = SourceOptions {
        language: None,
        ..problem.source_options(context.source_options())
    };
    let in_package = problem
        .package
        .accepted()
        .map(|source| Ok(Source::clone(source)));
    discover(context, &submission_folders(origin, &problem.name), false)?
        .into_iter()
        .filter(|found| found.expectation == Expectation::ACCEPTED)
        .map(|found| problem.read_submission(&found.path, options))
        .chain(in_package)
        .collect()
}
