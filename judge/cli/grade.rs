//! `judge grade`: from an LMS's download to a gradebook and feedback.

mod show;

use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::Instant;

use clap::{ArgGroup, Args};

use super::{Context, Exit};
use crate::engine::{Engine, Secrets};
use crate::error::{Error, Result};
use crate::grade::{self, Assignment, Class, Progress, output};
use crate::report::Console;
use crate::sandbox::Level;

/// Grade a whole class, from a folder or from the zip that an LMS gave
#[derive(Args)]
#[command(group = ArgGroup::new("problems").required(true), after_help = "\
Examples:
  judge grade export.zip --assignment hw1.toml --dry-run
  judge grade export.zip --assignment hw1.toml --out graded
  judge grade class/ -p 2206 -p 1261 --out graded")]
pub struct Arguments {
    /// From Canvas, Moodle, Blackboard, Brightspace or Gradescope; or a folder, a zip or a file for each student
    #[arg(value_name = "DIR|ZIP")]
    download: PathBuf,
    /// A folder, a name under ./problems or a bundled id; there may be several
    #[arg(short, long, group = "problems")]
    problem: Vec<PathBuf>,
    /// A TOML file with the problems, their weights, the deadline and the roster
    #[arg(long, value_name = "FILE", group = "problems")]
    assignment: Option<PathBuf>,
    /// Where the gradebook and the feedback go
    #[arg(long, value_name = "DIR", required_unless_present = "dry_run")]
    out: Option<PathBuf>,
    /// Show which file counts for which student and problem; run and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Do not run a failed test again to find the line at fault
    #[arg(long)]
    no_explain: bool,
}

impl Arguments {
    pub fn run(&self, context: &Context) -> Result<Exit> {
        let started = Instant::now();
        let console = &*context.console;
        let assignment = self.assignment(context)?;
        let class = self.class(context, &assignment)?;
        let Some(out) = self.out.as_deref().filter(|_| !self.dry_run) else {
            console.print(match context.is_human() {
                true => show::matching(&class, &assignment),
                false => show::matching_as_json(&class, &assignment),
            });
            return Ok(Exit::AsExpected);
        };
        let folder = output::Folder::open(out)?;
        let engine = self.engine(context, &assignment, out)?;
        let mut book = grade::grade(&engine, &assignment, class, !self.no_explain, console)?;
        console.begin("Writing", None);
        folder.replace(&mut book)?;
        console.end();
        if context.is_human() {
            console.print(show::summary(&book, out, started.elapsed()));
        } else {
            let results = out.join(output::RESULTS);
            console.copy_json(
                File::open(&results).map_err(|error| Error::unreadable(&results, error))?,
            );
        }
        context.precompile_later(&engine);
        let is_complete = book.students.iter().all(|student| student.total.is_some());
        Ok(if is_complete {
            Exit::AsExpected
        } else {
            Exit::Fault
        })
    }

    fn assignment(&self, context: &Context) -> Result<Assignment> {
        let mut catalog = context.catalog();
        let assignment = match &self.assignment {
            Some(file) => Assignment::read(file, &mut catalog, context.source_options())?,
            None => Assignment::of_problems(&self.problem, &mut catalog)?,
        };
        context.notes(&catalog.notes);
        Ok(assignment)
    }

    fn class(&self, context: &Context, assignment: &Assignment) -> Result<Class> {
        let real = |path: &Path| path.canonicalize().ok();
        if self
            .out
            .as_deref()
            .and_then(real)
            .is_some_and(|out| Some(out) == real(&self.download))
        {
            return Err(Error::usage("--out is the folder of the download itself")
                .help("give the results a folder of their own, so that no later run takes them for a student's"));
        }
        let ours: Vec<_> = self
            .out
            .iter()
            .cloned()
            .chain(context.shared.cache_folder())
            .collect();
        context.console.begin("Reading", None);
        let class = Class::read(&self.download, assignment, context.source_options(), &ours)?;
        context.console.end();
        context.notes(&class.notes);
        Ok(class)
    }

    fn engine(&self, context: &Context, assignment: &Assignment, out: &Path) -> Result<Engine> {
        let mut secrets = Secrets::default();
        secrets.add(&self.download);
        secrets.add(out);
        assignment.files.iter().for_each(|file| secrets.add(file));
        assignment
            .tasks
            .iter()
            .for_each(|task| secrets.add_problem(&task.problem));
        let engine = context.engine(secrets)?;
        if engine.level() == Level::None && context.shared.level() != Some(Level::None) {
            return Err(Error::fault(
                "no sandbox works here, so students' programs could read the answers and change your files\n\
                 `judge doctor` says how to get one; --sandbox none grades all the same",
            ));
        }
        Ok(engine)
    }
}

impl Progress for Console {
    fn begin(&self, verb: &str, steps: Option<usize>) {
        Console::begin(self, verb, steps);
    }

    fn advance(&self) {
        Console::advance(self);
    }
}
