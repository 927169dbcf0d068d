//! What students get: statements, starters and visible tests, as problems that `judge run` takes.
//!
//! Nothing is copied and then pruned. Each part is put in because it is known to be public, so a
//! new key or file of a problem stays secret until it is added here. Two checks follow: that no
//! file is a secret under another name, and that the copy has the very tests that were meant.

mod cases;
mod contents;
mod mention;
mod package;
mod readme;
mod secrets;
mod spec;
mod statement;
mod visible;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use judge_base::files::{require_no_file, write_atomically};
use judge_base::{Error, Result};
use judge_engine::Engine;
use judge_problem::{Catalog, Problem, SPEC_FILE};
use serde::Serialize;

use self::contents::{Contents, STARTER};
use self::secrets::Secrets;
use self::spec::SpecCopy;
use self::visible::Visible;
use crate::Assignment;
use crate::assignment::Starter;
use crate::names::listed;

/// A handout that has been written. It is also the JSON report.
#[derive(Serialize)]
pub struct Handout {
    /// Where it lies.
    pub folder: PathBuf,
    /// Its problems, in the assignment's order.
    pub problems: Vec<HandedOut>,
}

/// One problem of a handout.
#[derive(Default, Serialize)]
pub struct HandedOut {
    /// The problem's id, and the name of its folder.
    pub id: String,
    /// How many samples it has.
    pub samples: usize,
    /// How many `[[case]]` tables it has.
    pub cases: usize,
    /// The files of its `[unit]` suite.
    pub suite: Vec<String>,
    /// All its files, by their names in its folder.
    pub files: Vec<String>,
    /// What the teacher should check before it goes out. Each is a sentence.
    pub warnings: Vec<String>,
}

/// What the assignment says about handing out one problem.
struct Wishes<'a> {
    starter: Option<&'a Starter>,
    /// The names of more files in the problem's folder.
    files: &'a [String],
    /// The ids of the languages that the assignment allows, where not all are.
    languages: Option<&'a [String]>,
    /// The assignment's own files.
    private: &'a [PathBuf],
}

impl Handout {
    /// Writes the handout to `out`, which must be new or empty. It appears whole or not at all.
    pub fn write(
        engine: &Engine,
        catalog: &mut Catalog,
        mut assignment: Assignment,
        out: &Path,
    ) -> Result<Self> {
        require_no_file(out)?;
        if out
            .read_dir()
            .is_ok_and(|mut entries| entries.next().is_some())
        {
            return Err(Error::usage(format!("{} is not empty", out.display()))
                .help("remove it or choose a new folder, so that nothing else goes out with the handout"));
        }
        let unwritable = |error| Error::unwritable(out, error);
        let beside = out.parent().filter(|parent| *parent != "");
        let beside = beside.unwrap_or(Path::new("."));
        fs::create_dir_all(beside).map_err(unwritable)?;
        let scratch = tempfile::TempDir::with_prefix_in(".handout-", beside).map_err(unwritable)?;
        // The scratch folder itself is closed to other users.
        let draft = scratch.path().join("draft");
        write_atomically(
            &draft.join(readme::FILE),
            readme::text(&assignment).as_bytes(),
        )?;

        let languages: Option<Vec<_>> = (assignment.languages.as_ref())
            .map(|rows| rows.iter().map(|row| row.id.clone()).collect());
        let starters = assignment.tasks.iter().flat_map(|task| &task.starter);
        let mut private = assignment.files.clone();
        private.retain(|file| starters.clone().all(|starter| starter.path != *file));
        let mut problems = Vec::new();
        for task in &mut assignment.tasks {
            let problem = Arc::get_mut(&mut task.problem).expect("nothing has shared it yet");
            let wishes = Wishes {
                starter: task.starter.as_ref(),
                files: &task.handout,
                languages: languages.as_deref(),
                private: &private,
            };
            let folder = draft.join(&problem.name);
            problems.push(hand_out(engine, catalog, problem, &wishes, &folder)?);
        }
        fs::rename(&draft, out).map_err(unwritable)?;
        Ok(Self {
            folder: out.to_owned(),
            problems,
        })
    }
}

fn hand_out(
    engine: &Engine,
    catalog: &mut Catalog,
    original: &mut Problem,
    wishes: &Wishes,
    folder: &Path,
) -> Result<HandedOut> {
    let mut handed = HandedOut {
        id: original.name.clone(),
        ..HandedOut::default()
    };
    let mut contents = Contents::default();
    let written = spec::read(original, catalog.bundle)?;
    let secrets = Secrets::of(original, written.as_ref(), wishes)?;
    contents.add_wishes(original, wishes)?;
    if !statement::add(original, &mut contents)? {
        (handed.warnings).push("it has no statement; write statement.md in its folder".into());
    }
    let mut converted;
    let (problem, written) = match written {
        Some(written) => (original, written),
        None => {
            converted = package::convert(engine, catalog, original)?;
            let written = spec::read(&converted.problem, catalog.bundle)?.unwrap_or_default();
            (&mut converted.problem, written)
        }
    };
    let mut visible = Visible::of(engine, problem, &mut handed.warnings)?;
    let mut copy = SpecCopy::new(problem, &written, wishes)?;
    copy.add_programs(&mut contents, &mut handed.warnings)?;
    handed.cases = copy.add_cases(&mut visible.tests, &mut handed.warnings)?;
    handed.suite = copy.add_suite(wishes.files);
    handed.samples = visible.add_samples(&mut contents)?;
    if visible.needs_bytes()? {
        copy.set("encoding", "bytes");
    }
    contents.add(SPEC_FILE, copy.finish(&mut handed.warnings))?;
    let withheld = secrets.add_public_data(problem, &mut contents)?;
    if !withheld.is_empty() {
        handed.warnings.push(format!(
            "only hidden tests name these in files/, so they are left out: {}",
            listed(&withheld)
        ));
    }
    secrets.require_none_in(&contents, &visible)?;
    contents.write(folder)?;
    if handed.samples + handed.cases + handed.suite.len() == 0 {
        let cure = match problem.unit {
            Some(_) => "list a file of its suite under `handout` in the assignment",
            None => "add samples/, or make a case `visible`",
        };
        let warning = format!("it has no visible test, so students cannot run it; {cure}");
        handed.warnings.push(warning);
    } else {
        visible.require_same_in(engine, catalog, problem, folder)?;
    }
    handed.files = contents.names().map(str::to_owned).collect();
    Ok(handed)
}

impl HandedOut {
    /// Whether it has a starter.
    pub fn has_starter(&self) -> bool {
        self.files
            .iter()
            .any(|name| Path::new(name).starts_with(STARTER))
    }
}
