//! `judge list` and `show`: read about problems.

use std::path::PathBuf;

use clap::Args;
use judge_base::Result;
use judge_engine::Selection;
use judge_problem::{Origin, Problem};

use super::context::BUNDLE;
use super::{Context, Exit};
use crate::report::problem::Sample;
use crate::report::{self};

const SAMPLE_BYTES: u64 = 16 << 10;

/// List the bundled problems, and those under ./problems
#[derive(Args)]
#[command(after_help = "Example:\n  judge list")]
pub struct List {}

/// Print a problem's statement, limits and samples
#[derive(Args)]
#[command(after_help = "Example:\n  judge show 2206")]
pub struct Show {
    /// A folder, a name under ./problems or a bundled id
    problem: PathBuf,
}

impl List {
    pub fn run(&self, context: &Context) -> Result<Exit> {
        let mut catalog = context.catalog();
        let mut exit = Exit::AsExpected;
        let mut problems = Vec::new();
        for origin in Origin::all(BUNDLE) {
            match catalog.load(&origin) {
                Ok(problem) => problems.push(problem),
                Err(error) => {
                    context.console.error(&error);
                    exit = exit.max(Exit::from(&error));
                }
            }
        }
        context.print_report(
            || report::problem::list(&problems),
            || report::problem::list_as_json(&problems),
        );
        Ok(exit)
    }
}

impl Show {
    pub fn run(&self, context: &Context) -> Result<Exit> {
        let problem = context.problem(&self.problem)?;
        let samples = samples(context, &problem)?;
        context.print_report(
            || report::problem::page(&problem, &samples),
            || report::problem::page_as_json(&problem, &samples),
        );
        Ok(Exit::AsExpected)
    }
}

/// Reads the samples through the engine, as a sample may leave its answer to the reference.
fn samples(context: &Context, problem: &Problem) -> Result<Vec<Sample>> {
    if !problem.stored.iter().any(|test| test.is_sample) {
        return Ok(Vec::new());
    }
    let engine = context.engine_for(problem)?;
    let text = |data: &judge_engine::cache::Data| {
        data.start(SAMPLE_BYTES)
            .map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
    };
    let tests = engine
        .suite_builder(problem)
        .build(Selection::Samples)?
        .tests;
    tests
        .iter()
        .map(|test| {
            Ok(Sample {
                input: text(&test.case.input)?,
                answer: text(&test.case.answer)?,
            })
        })
        .collect()
}
