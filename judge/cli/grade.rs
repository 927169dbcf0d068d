//! `judge grade`: from an LMS's download to a gradebook and feedback.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::Instant;

use clap::{ArgGroup, Args, ValueEnum};
use judge_base::{Error, Result, Shard};
use judge_engine::Engine;
use judge_grade::gradebook::Reveal;
use judge_grade::marks::{self, MarksFile};
use judge_grade::shards::{ShardSelection, differing_toolchains};
use judge_grade::{Assignment, Class, Gradebook, Progress, output};
use judge_sandbox::Level;

use super::{Context, Exit, server};
use crate::report::{self, Console};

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
    #[arg(short, long, value_name = "DIR", required_unless_present = "dry_run")]
    out: Option<PathBuf>,
    /// Show which file counts for which student and problem; run and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Do not run a failed test again to find the line at fault
    #[arg(long)]
    no_explain: bool,
    /// Show students their failed hidden tests, or none; it replaces the assignment's `reveal`
    #[arg(long, value_name = "TESTS")]
    reveal: Option<Revealed>,
    /// Grade only part K of N of the students; `judge merge` joins the parts
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    server: server::Sending,
}

#[derive(Clone, Copy, ValueEnum)]
enum Revealed {
    None,
    Failed,
}

impl Arguments {
    pub fn run(&self, context: &Context) -> Result<Exit> {
        let started = Instant::now();
        let console = &*context.console;
        let assignment = self.assignment(context)?;
        let mut class = self.class(context, &assignment)?;
        let marks = self.marks(context, &assignment, &class);
        let reveal = self.reveal(context, &assignment)?;
        let selection = self
            .shard
            .map(|shard| ShardSelection::make(&mut class, shard));
        let (Some(out), Some(marks), false) = (self.out.as_deref(), &marks, self.dry_run) else {
            marks
                .iter()
                .try_for_each(|marks| check_marks(context, marks))?;
            context.print_report(
                || report::grade::matching(&class, &assignment),
                || report::grade::matching_as_json(&class, &assignment),
            );
            return Ok(Exit::AsExpected);
        };
        let folder = output::Folder::open(out, self.shard)?;
        let problems = assignment.tasks.iter().map(|task| &task.problem.name);
        folder.require_own_marks(marks, problems)?;
        check_marks(context, marks)?;
        let remote = self.server.connect(context)?;
        let runs_programs = remote.is_none() || assignment.counterexamples == Some(true);
        let engine = self.engine(context, &assignment, out, runs_programs)?;
        let mut book = judge_grade::grade(
            &engine,
            remote.as_deref(),
            &assignment,
            class,
            !self.no_explain,
            console,
        )?;
        book.reveal = reveal;
        match selection {
            Some(selection) => book.shard = Some(selection.part(&assignment, &context.languages)),
            None => {
                book.needs_a_look.extend(differing_toolchains(&book));
                console.begin("Comparing", None);
                engine.on_workers(|| judge_grade::similarity::compare(&mut book));
            }
        }
        let exit = publish(context, &folder, book, marks, Some(started))?;
        context.precompile_later(&engine);
        Ok(exit)
    }

    fn assignment(&self, context: &Context) -> Result<Assignment> {
        let mut catalog = context.catalog();
        let assignment = match &self.assignment {
            Some(file) => Assignment::read(file, &mut catalog, context.source_options())?,
            None => Assignment::of_problems(&self.problem, &mut catalog)?,
        };
        context.notes(&catalog.notes);
        for task in &assignment.tasks {
            context.warn_about(&task.problem);
        }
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
        if let Some(out) = self.out.as_deref()
            && self.shard.is_some()
        {
            let out = std::path::absolute(out).map_err(|error| Error::unwritable(out, error))?;
            let lies_inside = out.ancestors().find_map(real).zip(real(&self.download));
            if lies_inside.is_some_and(|(out, download)| out.starts_with(download)) {
                return Err(
                    Error::usage("a shard's --out lies inside the download").help(
                        "put it elsewhere, or the other shards will take it for a student's folder",
                    ),
                );
            }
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

    /// `None` in a dry run that has neither a named file nor an output folder.
    fn marks(
        &self,
        context: &Context,
        assignment: &Assignment,
        class: &Class,
    ) -> Option<MarksFile> {
        let beside =
            (self.assignment.as_ref()).map(|file| file.with_file_name(marks::DEFAULT_NAME));
        match (&assignment.marks, beside) {
            (Some(path), _) if !path.exists() => context.console.note(&format!(
                "{} does not exist yet, so there are no marks by hand",
                path.display()
            )),
            (None, Some(path)) if path.exists() => context.console.note(&format!(
                "{} is read only if the assignment says `marks = \"{}\"`",
                path.display(),
                marks::DEFAULT_NAME
            )),
            _ => {}
        }
        let folder = (self.out.as_deref()).or(assignment.marks.as_deref())?;
        let encoding = context.source_options().encoding;
        Some(MarksFile::of_class(assignment, class, folder, encoding))
    }

    /// The flag counts at once, and the key when no deadline is still to come.
    fn reveal(&self, context: &Context, assignment: &Assignment) -> Result<Reveal> {
        let wanted = match self.reveal {
            Some(Revealed::None) => Reveal::None,
            Some(Revealed::Failed) => Reveal::Failed,
            None => assignment.reveal,
        };
        if wanted == Reveal::None || !assignment.is_open()? {
            return Ok(wanted);
        }
        if self.reveal.is_some() {
            (context.console).warn("the pages show hidden tests, and a deadline is still to come");
            return Ok(wanted);
        }
        context.console.note(
            "hidden tests stay hidden, as a deadline is still to come; --reveal failed shows them now",
        );
        Ok(Reveal::None)
    }

    fn engine(
        &self,
        context: &Context,
        assignment: &Assignment,
        out: &Path,
        runs_programs: bool,
    ) -> Result<Engine> {
        let mut hidden_paths = self.server.hidden_paths();
        hidden_paths.add(&self.download);
        hidden_paths.add(out);
        assignment
            .files
            .iter()
            .for_each(|file| hidden_paths.add(file));
        assignment
            .tasks
            .iter()
            .for_each(|task| hidden_paths.add_problem(&task.problem));
        let engine = context.engine(hidden_paths)?;
        if runs_programs
            && engine.level() == Level::None
            && context.shared.level() != Some(Level::None)
        {
            return Err(Error::fault(
                "no sandbox works here, so students' programs could read the answers and change your files\n\
                 `judge doctor` says how to get one; --sandbox none grades all the same",
            ));
        }
        Ok(engine)
    }
}

/// Finds a wrong row of the marks by hand before any work is done.
pub(super) fn check_marks(context: &Context, marks: &MarksFile) -> Result<()> {
    if let Some(guess) = marks.check()? {
        context.console.note(&format!(
            "{} was read as {}, which is a guess; if it is wrong, name the `encoding`",
            marks.path.display(),
            guess.name()
        ));
    }
    Ok(())
}

/// Writes the outputs, and reports on them. `started` is `None` where the judging was done earlier.
pub(super) fn publish(
    context: &Context,
    folder: &output::Folder,
    mut book: Gradebook,
    marks: &MarksFile,
    started: Option<Instant>,
) -> Result<Exit> {
    let console = &*context.console;
    console.begin("Writing", None);
    let kept = folder.replace(&mut book, marks)?;
    console.end();
    for kept in &kept {
        console.warn(&kept.to_string());
    }
    let is_edited = |kept: &output::Kept| matches!(kept, output::Kept::Edited { .. });
    if kept.iter().any(is_edited) {
        console.note(&format!(
            "marks and comments outlast a regrade if they are in {}, which `judge review` writes",
            marks.path.display()
        ));
    }
    if context.is_human() {
        console.print(report::grade::summary(
            &book,
            &folder.path,
            started.map(|started| started.elapsed()),
        ));
    } else {
        let results = folder.path.join(output::RESULTS);
        console
            .copy_json(File::open(&results).map_err(|error| Error::unreadable(&results, error))?);
    }
    Ok(if book.unjudged_students() == 0 {
        Exit::AsExpected
    } else {
        Exit::Fault
    })
}

impl Progress for Console {
    fn begin(&self, verb: &str, steps: Option<usize>) {
        Console::begin(self, verb, steps);
    }

    fn advance(&self) {
        Console::advance(self);
    }
}
