//! The command line: one module for each command, each of which says how it went as an [`Exit`].

mod cache;
mod check;
mod compiler_flags;
mod context;
mod describe;
mod discover;
mod doctor;
mod export;
mod grade;
mod gradebook;
mod gradescope;
mod handout;
mod harden;
mod help;
mod import;
mod inputs;
mod integration;
mod interrupt;
mod log;
mod merge;
mod new;
mod problems;
mod review;
mod run;
#[cfg_attr(not(feature = "nats"), path = "without_server.rs")]
mod server;
mod shared;
mod stress;
mod r#try;

use std::process::ExitCode;

use clap::{Parser, Subcommand};
use context::Context;
use judge_base::{Error, Result};
use shared::{Format, Shared};

use crate::report::Console;

/// Compile and run solutions in parallel, confined and under limits, and judge them.
#[derive(Parser)]
#[command(name = "judge", version, max_term_width = 100, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    shared: Shared,
}

const AFTER_HELP: &str = "\
Example:
  judge run sol.cpp -p 2206

Exit codes:
  0    all as expected
  1    an unexpected verdict, a counterexample, an invalid input or a finding of `check`
  2    the command line or a file that it names is wrong, or there was nothing to judge
  3    judging could not be done
  130  interrupted";

#[derive(Subcommand)]
enum Command {
    Run(run::Arguments),
    Try(r#try::Arguments),
    Stress(Box<stress::Arguments>),
    Describe(describe::Arguments),
    Handout(handout::Arguments),
    Grade(Box<grade::Arguments>),
    Merge(merge::Arguments),
    Review(review::Arguments),
    Gradebook(gradebook::Arguments),
    Worker(Box<server::Worker>),
    Gradescope(gradescope::Arguments),
    Check(check::Arguments),
    Harden(harden::Arguments),
    Validate(inputs::Validate),
    Solve(inputs::Solve),
    Gen(inputs::Generate),
    New(new::Arguments),
    Import(import::Arguments),
    Export(export::Arguments),
    List(problems::List),
    Show(problems::Show),
    Doctor(doctor::Arguments),
    Cache(cache::Arguments),
    Completions(integration::Completions),
    Schema(integration::Schema),
    #[command(hide = true)]
    Man(integration::Man),
}

/// How a command went. A later one outranks an earlier one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Exit {
    AsExpected = 0,
    Unexpected = 1,
    WrongCall = 2,
    Fault = 3,
    Interrupted = 130,
}

impl From<&Error> for Exit {
    fn from(error: &Error) -> Self {
        match error {
            Error::Usage(_) => Self::WrongCall,
            Error::Fault(_) | Error::Machine(_) => Self::Fault,
            Error::Cancelled => Self::Interrupted,
        }
    }
}

pub fn main() -> ExitCode {
    let console = std::sync::Arc::new(Console::new());
    let Cli { command, shared } = match Cli::try_parse() {
        Ok(cli) => cli,
        // It quotes the arguments, and a shell's `*` makes those of submissions' names.
        Err(error) if error.use_stderr() => {
            console.status(error.render().ansi().to_string().trim_end());
            return ExitCode::from(Exit::WrongCall as u8);
        }
        Err(help) => help::described()
            .try_get_matches()
            .err()
            .unwrap_or(help)
            .exit(),
    };
    shared.choose_colour();
    log::start();
    let result = interrupt::listen(Exit::Interrupted as u8)
        .map_err(Error::fault)
        .and_then(|cancel| Context::new(shared, console.clone(), cancel))
        .and_then(|context| {
            let result = dispatch(command, &context);
            // A probe that Ctrl-C killed looks like a fault.
            context.cancel.check().and(result)
        });
    let result = match console.write_error() {
        _ if matches!(result, Err(Error::Cancelled)) => result,
        Some(reason) => Err(Error::fault(format!("cannot write the output: {reason}"))),
        None => result,
    };
    let exit = result.unwrap_or_else(|error| {
        console.error(&error);
        Exit::from(&error)
    });
    ExitCode::from(exit as u8)
}

fn dispatch(command: Command, context: &Context) -> Result<Exit> {
    let has_junit = matches!(
        command,
        Command::Run(_) | Command::Check(_) | Command::Stress(_)
    );
    if context.shared.format == Format::Junit && !has_junit {
        return Err(Error::usage("this command has no JUnit report")
            .help("`run`, `check` and `stress` have one; here, use --format json"));
    }
    match command {
        Command::Run(arguments) => arguments.run(context),
        Command::Try(arguments) => arguments.run(context),
        Command::Stress(arguments) => arguments.run(context),
        Command::Describe(arguments) => arguments.run(context),
        Command::Handout(arguments) => arguments.run(context),
        Command::Grade(arguments) => arguments.run(context),
        Command::Merge(arguments) => arguments.run(context),
        Command::Review(arguments) => arguments.run(context),
        Command::Gradebook(arguments) => arguments.run(context),
        Command::Worker(arguments) => arguments.run(context),
        Command::Gradescope(arguments) => arguments.run(context),
        Command::Check(arguments) => arguments.run(context),
        Command::Harden(arguments) => arguments.run(context),
        Command::Validate(arguments) => arguments.run(context),
        Command::Solve(arguments) => arguments.run(context),
        Command::Gen(arguments) => arguments.run(context),
        Command::New(arguments) => arguments.run(context),
        Command::Import(arguments) => arguments.run(context),
        Command::Export(arguments) => arguments.run(context),
        Command::List(arguments) => arguments.run(context),
        Command::Show(arguments) => arguments.run(context),
        Command::Doctor(arguments) => arguments.run(context),
        Command::Cache(arguments) => arguments.run(context),
        Command::Completions(arguments) => arguments.run(context),
        Command::Schema(arguments) => arguments.run(context),
        Command::Man(arguments) => arguments.run(),
    }
}
