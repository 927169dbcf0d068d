//! `judge handout`: what students get of an assignment.

use std::path::PathBuf;

use clap::Args;
use judge_base::{Error, Result};
use judge_engine::HiddenPaths;
use judge_grade::Assignment;
use judge_grade::handout::Handout;

use super::{Context, Exit};
use crate::report;

/// Write what students get: statements, starters and visible tests
#[derive(Args)]
#[command(after_help = "Example:\n  judge handout --assignment hw1.toml --out hw1-handout")]
pub struct Arguments {
    /// A TOML file with the problems and their starters
    #[arg(long, value_name = "FILE")]
    assignment: PathBuf,
    /// A new or empty folder, which gets a folder for each problem
    #[arg(short, long, value_name = "DIR")]
    out: PathBuf,
}

impl Arguments {
    pub fn run(&self, context: &Context) -> Result<Exit> {
        let shared = &context.shared;
        if shared.time_limit.is_some()
            || shared.memory_limit.is_some()
            || shared.checker.is_some()
            || shared.tolerance.is_some()
            || shared.prompts.is_some()
            || shared.ignore_case
        {
            return Err(Error::usage(
                "limits and checkers on the command line would not reach the handout",
            )
            .help("set them in problem.toml"));
        }
        let mut catalog = context.catalog();
        let assignment =
            Assignment::read(&self.assignment, &mut catalog, context.source_options())?;
        context.notes(&catalog.notes);
        let mut hidden_paths = HiddenPaths::default();
        for task in &assignment.tasks {
            context.warn_about(&task.problem);
            hidden_paths.add_problem(&task.problem);
        }
        let engine = context.engine(hidden_paths)?;
        context.console.begin("Preparing", None);
        let handout = Handout::write(&engine, &mut catalog, assignment, &self.out)?;
        context.console.end();
        for problem in &handout.problems {
            for warning in &problem.warnings {
                context.console.warn(&format!("{}: {warning}", problem.id));
            }
        }
        context.print_report(
            || report::handout::summary(&handout),
            || report::json::document(&handout),
        );
        Ok(Exit::AsExpected)
    }
}
