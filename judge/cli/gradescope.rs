//! `judge gradescope`: writes the autograder zip, and does the work of the scripts in it.

use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};
use judge_base::{Error, Result};
use judge_engine::{Engine, HiddenPaths, Settings};
use judge_grade::gradescope::{Autograder, Bundle, Results, static_binary};
use judge_grade::{Assignment, Class};
use judge_sandbox::Level;

use super::{Context, Exit};

/// Write an autograder zip for Gradescope
#[derive(Args)]
#[command(
    args_conflicts_with_subcommands = true,
    subcommand_negates_reqs = true,
    disable_help_subcommand = true,
    after_help = "Example:\n  judge gradescope --assignment hw1.toml --out autograder.zip"
)]
pub struct Arguments {
    #[command(subcommand)]
    step: Option<Step>,
    /// A TOML file with the problems and their weights
    #[arg(long, value_name = "FILE", required = true)]
    assignment: Option<PathBuf>,
    /// The zip to write
    #[arg(short, long, value_name = "ZIP", required = true)]
    out: Option<PathBuf>,
    /// A statically linked judge for x86-64 Linux [default: this one, if it is static]
    #[arg(long, value_name = "FILE")]
    binary: Option<PathBuf>,
}

/// Called only by the zip's scripts, with Gradescope's `/autograder`.
#[derive(Subcommand)]
enum Step {
    #[command(hide = true)]
    Prepare { root: PathBuf },
    #[command(hide = true)]
    Grade { root: PathBuf },
}

impl Arguments {
    pub fn run(&self, context: &Context) -> Result<Exit> {
        match (&self.step, &self.assignment, &self.out) {
            (Some(Step::Prepare { root }), ..) => prepare(context, root),
            (Some(Step::Grade { root }), ..) => grade_submission(context, root),
            (None, Some(assignment), Some(out)) => self.write_zip(context, assignment, out),
            (None, ..) => unreachable!("clap requires both flags"),
        }
    }

    fn write_zip(&self, context: &Context, path: &Path, out: &Path) -> Result<Exit> {
        if let Some(flag) = context.shared.judging_flags().first() {
            return Err(Error::usage(format!("{flag} would not reach the autograder"))
                .help("it takes limits and checkers from problem.toml, and languages from the assignment"));
        }
        let bundle = Bundle::new(
            path,
            &read_assignment(context, path)?,
            &context.languages,
            context.shared.languages_file().as_deref(),
            static_binary(self.binary.as_deref())?,
        )?;
        bundle.write(out)?;
        bundle
            .warnings
            .iter()
            .for_each(|warning| context.console.warn(warning));
        context.console.note(&format!(
            "wrote {}; it holds the hidden tests, so give it to Gradescope alone",
            out.display()
        ));
        Ok(Exit::AsExpected)
    }
}

fn prepare(context: &Context, root: &Path) -> Result<Exit> {
    let (_, assignment, engine) = start(context, root)?;
    Autograder::prepare(&engine, &assignment, &context.languages)?;
    Ok(Exit::AsExpected)
}

fn grade_submission(context: &Context, root: &Path) -> Result<Exit> {
    let (autograder, assignment, engine) = start(context, root)?;
    let class = Class::of_one(
        &autograder.submission(),
        &assignment,
        context.source_options(),
    )?;
    let book = judge_grade::grade(&engine, None, &assignment, class, true, &*context.console)?;
    context.console.end();
    autograder.publish(&Results::new(&book, engine.level()))?;
    for concern in &book.needs_a_look {
        let problem = concern.problem.as_deref().unwrap_or("the submission");
        context
            .console
            .warn(&format!("{problem}: {}", concern.reason));
    }
    Ok(match book.students[0].total {
        Some(_) => Exit::AsExpected,
        None => Exit::Fault,
    })
}

fn start(context: &Context, root: &Path) -> Result<(Autograder, Assignment, Engine)> {
    let autograder = Autograder::open(root)?;
    let assignment = read_assignment(context, &autograder.assignment())?;
    let settings = Settings {
        jobs: Some(1),
        drop_root: true,
        cache_folder: Some(autograder.cache()),
        ..context.settings()
    };
    let mut hidden_paths = HiddenPaths::default();
    hidden_paths.add(root);
    let engine = Engine::start(settings, hidden_paths, context.console.clone())?;
    if engine.level() == Level::None && !engine.runner().runs_as_other_user() {
        return Err(Error::fault(
            "no sandbox works here, so a submission could read the answers; run the autograder as root",
        ));
    }
    Ok((autograder, assignment, engine))
}

fn read_assignment(context: &Context, path: &Path) -> Result<Assignment> {
    let mut catalog = context.catalog();
    let assignment = Assignment::read(path, &mut catalog, context.source_options())?;
    context.notes(&catalog.notes);
    Ok(assignment)
}
