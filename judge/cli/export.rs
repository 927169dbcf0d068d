//! `judge export`: a problem as a package for other judges.

use std::path::PathBuf;

use clap::Args;
use judge_base::{Error, Result};
use judge_engine::{HiddenPaths, Selection};
use judge_problem::Origin;
use judge_tools::export::{export, require_exportable};

use super::context::BUNDLE;
use super::discover::labelled_submissions;
use super::{Context, Exit};
use crate::report;

/// Write a problem as a Kattis package, which DOMjudge imports too
#[derive(Args)]
#[command(after_help = "Example:\n  judge export problems/sum --out sum.zip")]
pub struct Arguments {
    /// A folder, a name under ./problems or a bundled id
    problem: PathBuf,
    /// The zip to write
    #[arg(short, long, value_name = "ZIP")]
    out: PathBuf,
}

impl Arguments {
    pub fn run(&self, context: &Context) -> Result<Exit> {
        let is_zip = (self.out.extension()).is_some_and(|own| own.eq_ignore_ascii_case("zip"));
        let is_the_problem = (self.out.canonicalize().ok())
            .is_some_and(|out| self.problem.canonicalize().is_ok_and(|own| own == out));
        if !is_zip || is_the_problem {
            let out = self.out.display();
            return Err(
                Error::usage(format!("the package cannot be written to {out}"))
                    .help("give --out a name of its own that ends in .zip"),
            );
        }
        let origin = Origin::named(&self.problem, BUNDLE)?;
        let problem = context.problem(&self.problem)?;
        require_exportable(&problem)?;
        let mut hidden_paths = HiddenPaths::default();
        hidden_paths.add_problem(&problem);
        let submissions = labelled_submissions(context, &origin, &problem, &mut hidden_paths)?;
        let engine = context.engine(hidden_paths)?;
        context.console.begin("Exporting", None);
        let plan = engine.plan(problem.into(), Selection::All)?;
        let exported = export(&plan.problem, &plan.suite?, &submissions, &self.out)?;
        context.console.end();
        for warning in &exported.warnings {
            context.console.warn(warning);
        }
        context.print_report(
            || report::export::summary(&exported),
            || report::json::document(&exported),
        );
        Ok(Exit::AsExpected)
    }
}
