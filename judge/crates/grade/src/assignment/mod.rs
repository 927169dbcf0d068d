//! An assignment: its problems and weights, and the rules for the class.

mod spec;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glob::Pattern;
use jiff::tz::TimeZone;
use judge_base::text::{Encoding, TomlFile};
use judge_base::{Error, Result};
use judge_problem::language::{Language, SourceOptions};
use judge_problem::{Bundle, Catalog, Origin, Problem};
pub use spec::Spec;
use spec::{ProblemSpec, StudentSpec};
use toml::Spanned;

use super::gradebook::Worksheet;
use super::late::{Exception, Policy};
use super::names::nfc;
use super::problem_names::ProblemNames;
use super::roster::Roster;

const MAX_WEIGHT: f64 = 1e6;

/// The problems that a class is graded on, and the rules for its marks.
#[derive(Default)]
pub struct Assignment {
    /// The title of the pages, and of Canvas's column.
    pub title: String,
    /// The problems, in the order in which they are listed.
    pub tasks: Vec<Task>,
    /// The languages that are allowed. `None` allows all.
    pub(crate) languages: Option<Vec<Arc<Language>>>,
    /// Whether students are shown a small input that they fail on.
    pub counterexamples: bool,
    /// The encoding of files that are not Unicode, if the file names one.
    pub(crate) encoding: Option<Encoding>,
    pub(crate) late: Policy,
    pub(crate) roster: Option<Roster>,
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
    pub(crate) patterns: Vec<Pattern>,
}

#[derive(Default)]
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
            assignment.add(problem, None, Vec::new())?;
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
            },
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
            assignment
                .add(problem, reader.weight(listed)?, reader.patterns(listed)?)
                .map_err(|error| reader.at(error, &listed.id))?;
        }
        if assignment.tasks.is_empty() {
            return Err(Error::usage(format!("{} lists no problem", path.display()))
                .help("add a `[[problem]]` table with an `id` for each"));
        }
        for (id, student) in &spec.student {
            let overrides = reader.overrides(student, &assignment.tasks)?;
            assignment.students.push((nfc(id.get_ref()), overrides));
        }
        if let Some(path) = spec.roster.map(|name| reader.path(&name)) {
            assignment.roster = Some(Roster::read(&path, encoding)?);
            assignment.files.push(path);
        }
        if let Some(path) = spec.worksheet.map(|name| reader.path(&name)) {
            assignment.worksheet = Some(Worksheet::read(&path, encoding)?);
            assignment.files.push(path);
        }
        Ok(assignment)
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

    fn add(&mut self, problem: Problem, weight: Option<f64>, patterns: Vec<Pattern>) -> Result<()> {
        if self
            .tasks
            .iter()
            .any(|task| task.problem.name == problem.name)
        {
            return Err(Error::usage(format!(
                "two problems are called `{}`",
                problem.name
            )));
        }
        let weight = weight.unwrap_or_else(|| problem.max_score());
        self.tasks.push(Task {
            problem: Arc::new(problem),
            weight,
            patterns,
        });
        Ok(())
    }
}

struct Reader<'a> {
    toml: TomlFile,
    /// Paths in the file start here.
    folder: &'a Path,
}

impl<'a> Reader<'a> {
    fn open(path: &'a Path, encoding: Option<Encoding>) -> Result<(Self, Spec)> {
        let toml = TomlFile::read_in(path, encoding)?;
        toml.require_format(spec::FORMAT)?;
        let spec = toml.parse()?;
        let folder = path.parent().unwrap_or(Path::new(""));
        Ok((Self { toml, folder }, spec))
    }

    fn encoding(&self, name: &Spanned<String>) -> Result<Encoding> {
        let unknown = |reason| {
            self.toml
                .error(name.span(), format!("`{name}` is {reason}"))
        };
        name.get_ref().parse().map_err(unknown)
    }

    fn time_zone(&self, name: &Spanned<String>) -> Result<TimeZone> {
        TimeZone::get(name.get_ref()).map_err(|_| {
            self.toml
                .error(name.span(), format!("`{name}` is not a known time zone"))
                .help("give a name from the IANA database, such as America/New_York or Asia/Seoul")
        })
    }

    fn path(&self, written: &str) -> PathBuf {
        self.folder.join(written.replace('\\', "/"))
    }

    fn at<T>(&self, error: Error, value: &Spanned<T>) -> Error {
        error.at(&self.toml.name, &self.toml.text, value.span())
    }

    fn languages(
        &self,
        names: &Spanned<Vec<Spanned<String>>>,
        options: SourceOptions,
    ) -> Result<Vec<Arc<Language>>> {
        if names.get_ref().is_empty() {
            let error = self.toml.error(names.span(), "no language is allowed");
            return Err(error.help("leave the key out to allow all"));
        }
        let named = |name: &Spanned<String>| {
            options
                .languages
                .named(name.get_ref())
                .map_err(|error| self.at(error, name))
        };
        names.get_ref().iter().map(named).collect()
    }

    /// Beside the file, or under `problems` beside it, before wherever `-p` would look.
    fn origin(&self, listed: &ProblemSpec, bundle: Bundle) -> Result<Origin> {
        let id = &listed.id.get_ref().0;
        let beside = [self.path(id), self.path(&format!("problems/{id}"))];
        let mut origins = beside
            .iter()
            .filter(|path| path.exists())
            .map(|path| Origin::named(path, bundle));
        let own = origins.find_map(|origin| origin.ok().filter(|origin| origin.folder().is_some()));
        own.map_or_else(|| Origin::named(Path::new(id), bundle), Ok)
            .map_err(|error| self.at(error, &listed.id))
    }

    fn weight(&self, listed: &ProblemSpec) -> Result<Option<f64>> {
        match &listed.weight {
            Some(weight) if !(0.0..=MAX_WEIGHT).contains(weight.get_ref()) => {
                let message = format!("a weight lies between 0 and {MAX_WEIGHT}");
                Err(self.toml.error(weight.span(), message))
            }
            weight => Ok(weight.as_ref().map(|weight| *weight.get_ref())),
        }
    }

    fn patterns(&self, listed: &ProblemSpec) -> Result<Vec<Pattern>> {
        let compile = |text: &Spanned<String>| {
            Pattern::new(&nfc(text.get_ref())).map_err(|error| {
                self.toml
                    .error(text.span(), format!("a wrong pattern: {}", error.msg))
            })
        };
        listed.files.iter().map(compile).collect()
    }

    fn overrides(&self, student: &StudentSpec, tasks: &[Task]) -> Result<Overrides> {
        let ids: Vec<_> = tasks
            .iter()
            .map(|task| task.problem.name.as_str())
            .collect();
        let mut files = HashMap::new();
        for (problem, file) in &student.files {
            let task = ids
                .iter()
                .position(|id| id == problem.get_ref())
                .ok_or_else(|| {
                    self.toml
                        .error(
                            problem.span(),
                            format!("the assignment has no problem `{problem}`"),
                        )
                        .help(format!("its problems are {}", ids.join(", ")))
                })?;
            let path = nfc(file.get_ref()).replace('\\', "/");
            files.insert(
                task,
                path.trim_start_matches("./")
                    .trim_end_matches('/')
                    .to_owned(),
            );
        }
        let late = Exception {
            deadline: student.deadline,
            days_late: student.days_late,
        };
        Ok(Overrides { late, files })
    }
}
