//! An assignment: its problems and weights, and the rules for the class.

mod hand_in;
mod reader;
mod spec;
mod starter;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glob::Pattern;
use jiff::Timestamp;
use judge_base::text::Encoding;
use judge_base::{Error, Result};
use judge_problem::language::{Language, SourceOptions};
use judge_problem::{Catalog, Origin, Problem};
use reader::Reader;
pub use spec::Spec;
pub use starter::Starter;

use super::gradebook::{ManualItem, Reveal, Worksheet};
use super::late::{Exception, Policy};
use super::names::nfc;
use super::problem_names::ProblemNames;
use super::roster::Roster;

/// The problems that a class is graded on, and the rules for its marks.
#[derive(Default)]
pub struct Assignment {
    /// The title of the pages, and of Canvas's column.
    pub title: String,
    /// The problems, in the order in which they are listed.
    pub tasks: Vec<Task>,
    /// The parts that are marked by hand.
    pub manual: Vec<ManualItem>,
    /// The file of marks by hand, if the assignment names one. It need not exist.
    pub marks: Option<PathBuf>,
    /// What students are shown of the hidden tests, once it [is closed](Self::is_open).
    pub reveal: Reveal,
    /// The languages that are allowed. `None` allows all.
    pub(crate) languages: Option<Vec<Arc<Language>>>,
    /// Whether students are shown a small input that they fail on. With `None`, only those are who
    /// have no other failure to look at.
    pub counterexamples: Option<bool>,
    /// The encoding of files that are not Unicode, if the file names one.
    pub(crate) encoding: Option<Encoding>,
    pub(crate) late: Policy,
    pub(crate) roster: Option<Roster>,
    /// A list of students with their groups.
    pub(crate) groups: Option<Roster>,
    pub(crate) worksheet: Option<Worksheet>,
    /// By the id under which the file lists them.
    pub(crate) students: Vec<(String, Overrides)>,
    /// The files that all this was read from.
    pub files: Vec<PathBuf>,
}

/// A problem as part of an assignment.
pub struct Task {
    /// The problem.
    pub problem: Arc<Problem>,
    /// The mark for a full score.
    pub weight: f64,
    /// What students start from.
    pub starter: Option<Starter>,
    /// The files that are listed to be handed out, by their names in the problem's folder.
    pub(crate) handout: Vec<String>,
    pub(crate) patterns: Vec<Pattern>,
}

#[derive(Clone, Default)]
pub(crate) struct Overrides {
    pub(crate) late: Exception,
    /// The file or folder that counts, by the index of the task.
    pub files: HashMap<usize, String>,
}

impl Assignment {
    /// An assignment of these problems and no rules. Each problem weighs its own points.
    pub fn of_problems(names: &[PathBuf], catalog: &mut Catalog) -> Result<Self> {
        let mut assignment = Self::default();
        for name in names {
            let problem = catalog.load(&Origin::named(name, catalog.bundle)?)?;
            assignment.add(Task::of(problem))?;
        }
        let titles = assignment.tasks.iter().map(|task| &task.problem.title);
        assignment.title = super::names::listed(titles);
        Ok(assignment)
    }

    /// Reads an assignment file, and the problems, roster and worksheet that it names.
    pub fn read(path: &Path, catalog: &mut Catalog, options: SourceOptions) -> Result<Self> {
        let (mut reader, mut spec) = Reader::open(path, options.encoding)?;
        let encoding = spec
            .encoding
            .as_ref()
            .map(|name| reader.encoding(name))
            .transpose()?;
        let encoding = options.encoding.or(encoding);
        if encoding != options.encoding {
            // The key speaks of its own file too.
            (reader, spec) = Reader::open(path, encoding)?;
        }
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let mut assignment = Self {
            title: spec.title.unwrap_or_else(|| stem.into_owned()),
            languages: spec
                .languages
                .map(|names| reader.languages(&names, options))
                .transpose()?,
            counterexamples: spec.counterexamples,
            encoding,
            late: Policy {
                time_zone: spec
                    .time_zone
                    .map(|name| reader.time_zone(&name))
                    .transpose()?,
                deadline: spec.deadline,
                once: spec.late_penalty.0,
                per_day: spec.late_penalty_per_day.0,
                cap: spec.late_penalty_cap.map(|cap| cap.0),
                grace: spec.grace.0,
            },
            marks: spec.marks.map(|name| reader.marks(&name)).transpose()?,
            reveal: spec.reveal,
            files: vec![path.to_owned()],
            ..Self::default()
        };
        catalog.set_encoding(encoding);
        for listed in &spec.problem {
            let origin = reader.origin(listed, catalog.bundle)?;
            let mut problem = catalog.load(&origin)?;
            if let Some(seed) = &spec.seed {
                problem.seed.clone_from(&seed.0);
            }
            let weight = listed.weight.as_ref().map(|weight| reader.weight(weight));
            let options = assignment.source_options(options);
            let starter = (listed.starter.as_ref())
                .map(|name| reader.starter(name, &problem, options))
                .transpose()?;
            (assignment.files).extend(starter.as_ref().map(|starter| starter.path.clone()));
            let task = Task {
                weight: weight.transpose()?.unwrap_or_else(|| problem.max_score()),
                patterns: reader.patterns(listed)?,
                handout: reader.handout(&listed.handout, &problem)?,
                starter,
                problem: Arc::new(problem),
            };
            (assignment.add(task)).map_err(|error| reader.at(error, &listed.id))?;
        }
        if assignment.tasks.is_empty() {
            return Err(Error::usage(format!("{} lists no problem", path.display()))
                .help("add a `[[problem]]` table with an `id` for each"));
        }
        assignment.manual = reader.manual(&spec.manual, &assignment.tasks)?;
        assignment.files.extend(assignment.marks.clone());
        for (id, student) in &spec.student {
            let overrides = reader.overrides(student, &assignment.tasks)?;
            assignment.students.push((nfc(id.get_ref()), overrides));
        }
        if let Some(path) = spec.roster.map(|name| reader.path(&name)) {
            assignment.roster = Some(Roster::read(&path, encoding)?);
            assignment.files.push(path);
        }
        if let Some(path) = spec.groups.map(|name| reader.path(&name)) {
            assignment.groups = Some(Roster::read_groups(&path, encoding)?);
            assignment.files.push(path);
        }
        if let Some(path) = spec.worksheet.map(|name| reader.path(&name)) {
            assignment.worksheet = Some(Worksheet::read(&path, encoding)?);
            assignment.files.push(path);
        }
        Ok(assignment)
    }

    /// The sum of the weights, with those of the manual items.
    pub fn max_total(&self) -> f64 {
        let problems = self.tasks.iter().map(|task| task.weight);
        (problems.chain(self.manual.iter().map(|item| item.weight))).sum()
    }

    /// Whether the deadline, or someone's extension, is still to come.
    pub fn is_open(&self) -> Result<bool> {
        let extensions = self
            .students
            .iter()
            .filter_map(|(_, own)| own.late.deadline);
        for deadline in extensions.chain(self.late.deadline) {
            if self.late.is_open(deadline, Timestamp::now())? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The options with which the download is read. An encoding that `options` names comes first.
    pub(crate) fn source_options<'a>(&self, options: SourceOptions<'a>) -> SourceOptions<'a> {
        SourceOptions {
            encoding: options.encoding.or(self.encoding),
            ..options
        }
    }

    pub(crate) fn problem_names(&self) -> ProblemNames {
        let tasks = self.tasks.iter();
        ProblemNames::new(tasks.map(|task| {
            (
                &*task.problem.name,
                &*task.problem.title,
                task.patterns.clone(),
            )
        }))
    }

    pub(crate) fn allows(&self, language: &Language) -> bool {
        let allowed = self.languages.as_ref();
        allowed.is_none_or(|allowed| allowed.iter().any(|one| one.id == language.id))
    }

    /// Whether its autograder gets the language's toolchain.
    pub(crate) fn installs(&self, language: &Language) -> bool {
        self.allows(language) && (self.languages.is_some() || !language.on_request)
    }

    fn add(&mut self, task: Task) -> Result<()> {
        let name = &task.problem.name;
        if self.tasks.iter().any(|other| other.problem.name == *name) {
            return Err(Error::usage(format!("two problems are called `{name}`")));
        }
        self.tasks.push(task);
        Ok(())
    }
}

impl Task {
    /// A problem that weighs its own points.
    fn of(problem: Problem) -> Self {
        Self {
            weight: problem.max_score(),
            problem: Arc::new(problem),
            starter: None,
            handout: Vec::new(),
            patterns: Vec::new(),
        }
    }
}
