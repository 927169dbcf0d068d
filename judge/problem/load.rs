//! Turns a `problem.toml` and the files beside it into a checked [`Problem`].

use std::ops::Range;
use std::sync::Arc;

use toml::Spanned;

use super::files::{Files, driver_files, require_inside};
use super::overrides::{builtin_checker, check_tolerance};
use super::spec::{CheckerKind, CheckerSpec, FORMAT, GeneratorSpec, GroupSpec, Spec};
use super::stored;
use super::{
    Checker, CheckerProgram, Convention, DEFAULT_POINTS, Generator, Group, InputFormat, Problem,
    Program, SPEC_FILE, StoredFile,
};
use crate::compare::Comparison;
use crate::error::{Error, Result, closest};
use crate::input::{Description, DescriptionError};
use crate::language::{Source, SourceOptions};
use crate::text::{TomlFile, decode};
use crate::units::MIB;

/// For a group that can generate tests, has no stored ones and names no number.
const DEFAULT_GENERATED: usize = 40;
/// A compiled reference can answer this many candidates in about a second.
const NATIVE_SEARCH: usize = 2000;
const MAX_GENERATED: usize = 10_000;
const MAX_SEARCH: usize = 10_000_000;
const MAX_STATEMENT_BYTES: u64 = 4 * MIB;

pub fn load(
    name: &str,
    files: &Files,
    options: SourceOptions,
    notes: &mut Vec<String>,
) -> Result<Problem> {
    let toml = match files.get(SPEC_FILE) {
        Some(StoredFile::Disk(path)) => TomlFile::read(&path)?,
        Some(StoredFile::Memory { name, bytes }) => TomlFile::new(name, &bytes),
        _ => return Err(Error::usage(format!("{name} has no {SPEC_FILE}"))),
    };
    toml.require_format(FORMAT)?;
    let spec: Spec = toml.parse()?;
    let loader = Loader {
        toml,
        files,
        options,
    };
    let mut problem = Problem::bare(name);
    loader.fill(&mut problem, &spec)?;
    loader.add_streams(&mut problem, &spec)?;
    loader.add_drivers(&mut problem)?;
    loader.add_tests(&mut problem, notes)?;
    loader.add_groups(&mut problem, &spec)?;
    let mut astray = problem
        .stored
        .iter()
        .filter(|test| !test.is_sample && test.group.is_none() && test.name.contains('/'));
    if let Some(test) = astray.next().filter(|_| spec.group.len() > 1) {
        notes.push(format!(
            "the folder of {} names no group, so it counts in every group whose `where` it meets",
            test.input
        ));
    }
    problem.title = spec.title.unwrap_or(problem.title);
    problem.source = spec.source;
    problem.seed = spec.seed.0;
    problem.limits = spec.limits;
    Ok(problem)
}

struct Loader<'a> {
    toml: TomlFile,
    files: &'a Files<'a>,
    options: SourceOptions<'a>,
}

/// The keys that say how a group's tests are made. Without groups they stand at the top.
struct Making<'a> {
    generate: &'a Option<Spanned<usize>>,
    search: Option<usize>,
    generator: &'a Option<Spanned<GeneratorSpec>>,
}

impl Loader<'_> {
    fn fill(&self, problem: &mut Problem, spec: &Spec) -> Result<()> {
        if let Some(statement) = self.files.get("statement.md") {
            self.require_inside(&statement)?;
            problem.statement = Some(
                decode(&statement.start(MAX_STATEMENT_BYTES)?, None)
                    .0
                    .into_owned(),
            );
        }
        if let Some(name) = &spec.reference {
            problem.reference =
                Some(self.program(name.get_ref(), name.span(), "reference", |_| true)?);
        }
        if let Some(name) = &spec.validator {
            let has = |builtin: &judge_reference::Builtin| builtin.validate.is_some();
            problem.validator =
                Some(self.program(name.get_ref(), name.span(), "validator", has)?);
        }
        if let Some(checker) = &spec.checker {
            problem.checker = self.checker(checker)?;
        }
        if let Some(text) = &spec.input {
            problem.input = Some(InputFormat {
                description: Description::parse(text.get_ref())
                    .map_err(|it| self.misdescribed(text, it))?,
                text: text.get_ref().clone(),
            });
        }
        for id in spec.limits.language.keys() {
            if !self
                .options
                .languages
                .all()
                .iter()
                .any(|it| it.id == *id.get_ref())
            {
                let error = self
                    .toml
                    .error(id.span(), format!("unknown language `{id}`"));
                return Err(error.help(format!(
                    "the languages are {}",
                    self.options.languages.ids()
                )));
            }
        }
        Ok(())
    }

    fn require_inside(&self, file: &StoredFile) -> Result<()> {
        match (self.files, file) {
            (Files::Folder(folder), StoredFile::Disk(path)) => require_inside(path, folder),
            _ => Ok(()),
        }
    }

    fn program(
        &self,
        name: &str,
        span: Range<usize>,
        role: &str,
        has_role: impl Fn(&judge_reference::Builtin) -> bool,
    ) -> Result<Program> {
        if let Some(id) = name.strip_prefix("builtin:") {
            let builtin = judge_reference::find(id).filter(|builtin| has_role(builtin));
            let missing = || {
                self.toml
                    .error(span, format!("there is no built-in {role} `{id}`"))
            };
            let builtin =
                builtin.ok_or_else(|| missing().help("`judge list` shows the bundled problems"))?;
            return Ok(Program::Builtin {
                id: id.to_owned(),
                builtin,
            });
        }
        let Files::Folder(folder) = self.files else {
            return Err(self
                .toml
                .error(span, "a bundled problem has only built-in programs"));
        };
        // Specs are also written on Windows.
        let path = folder.join(name.replace('\\', "/"));
        if !path.exists() {
            let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
            let names: Vec<_> = entries
                .filter_map(|entry| entry.file_name().into_string().ok())
                .collect();
            let help = match closest(name, names.iter().map(String::as_str)) {
                Some(meant) => format!("did you mean `{meant}`?"),
                None => format!("create it in {}, or correct the name", folder.display()),
            };
            return Err(self
                .toml
                .error(span, format!("the {role} `{name}` does not exist"))
                .help(help));
        }
        let source =
            require_inside(&path, folder).and_then(|()| Source::from_path(&path, self.options));
        let source = source.map_err(|error| error.at(&self.toml.name, &self.toml.text, span))?;
        Ok(Program::Source(Arc::new(source)))
    }

    fn checker(&self, table: &Spanned<CheckerSpec>) -> Result<Checker> {
        let spec = table.get_ref();
        let wrong = |message: &str| self.toml.error(table.span(), message);
        let has_float_keys = spec.tolerance.is_some() || spec.exact_integers;
        let kind = spec.kind.unwrap_or(match (&spec.program, has_float_keys) {
            (Some(_), _) => CheckerKind::Testlib,
            (None, true) => CheckerKind::Float,
            (None, false) => CheckerKind::Tokens,
        });
        if has_float_keys && kind != CheckerKind::Float {
            return Err(
                wrong("only the `float` checker has a tolerance").help("set kind = \"float\"")
            );
        }
        spec.tolerance
            .map(check_tolerance)
            .transpose()
            .map_err(|reason| wrong(&reason))?;
        if spec
            .full_score
            .is_some_and(|score| !(score.is_finite() && score > 0.0))
        {
            return Err(wrong("`full_score` must be above 0"));
        }
        let convention = match kind {
            CheckerKind::Testlib => Some(Convention::Testlib),
            CheckerKind::Kattis => Some(Convention::Kattis),
            CheckerKind::Cms => Some(Convention::Cms),
            _ => None,
        };
        match (convention, &spec.program) {
            (Some(convention), Some(name)) => {
                let program = self.program(name.get_ref(), name.span(), "checker", |it| {
                    it.check.is_some()
                })?;
                let (arguments, full_score) = (spec.arguments.clone(), spec.full_score);
                Ok(Checker::Program(CheckerProgram {
                    program,
                    convention,
                    arguments,
                    full_score,
                }))
            }
            (Some(Convention::Kattis), None) => Comparison::of_kattis_flags(&spec.arguments)
                .map(Checker::Compare)
                .map_err(|it| wrong(&it)),
            (None, None) if spec.arguments.is_empty() && spec.full_score.is_none() => {
                Ok(Checker::Compare(
                    builtin_checker(kind, spec.tolerance, spec.exact_integers)
                        .unwrap_or(Comparison::Tokens),
                ))
            }
            (Some(_), None) => {
                Err(wrong("this kind of checker needs a program")
                    .help("add program = \"checker.cpp\""))
            }
            (None, _) => Err(
                wrong("this kind of checker takes no program, arguments or score")
                    .help("set kind to \"testlib\", \"kattis\" or \"cms\""),
            ),
        }
    }

    fn add_streams(&self, problem: &mut Problem, spec: &Spec) -> Result<()> {
        if let Some(table) = &spec.interactor {
            problem.interactor = match self.checker(table)? {
                Checker::Program(it)
                    if it.convention != Convention::Cms
                        && matches!(it.program, Program::Source(_))
                        && spec.files.is_none() =>
                {
                    Some(it)
                }
                _ => {
                    let error = self.toml.error(
                        table.span(),
                        "an interactor is a testlib or kattis program, and has no [files]",
                    );
                    return Err(error.help("add program = \"interactor.cpp\""));
                }
            };
        }
        if let Some(files) = &spec.files {
            problem.files = files.get_ref().clone();
            problem
                .files
                .check()
                .map_err(|reason| self.toml.error(files.span(), reason))?;
        }
        Ok(())
    }

    fn add_drivers(&self, problem: &mut Problem) -> Result<()> {
        let Files::Folder(root) = self.files else {
            return Ok(());
        };
        for folder in super::subfolders(&root.join("include")).unwrap_or_default() {
            let name = folder.file_name().unwrap_or_default().to_string_lossy();
            let unknown = |error| {
                Error::usage(format!("{}: {error}", folder.display()))
                    .help("name the folder for a language's id, or `default`")
            };
            let id = if name == "default" {
                name.into()
            } else {
                self.options
                    .languages
                    .named(&name)
                    .map_err(unknown)?
                    .id
                    .clone()
            };
            problem.drivers.insert(id, driver_files(&folder, root)?);
        }
        Ok(())
    }

    /// Points into the string where it is written without escapes, and else at the whole of it.
    fn misdescribed(&self, text: &Spanned<String>, error: DescriptionError) -> Error {
        let span = match self.toml.text[text.span()].find(text.get_ref()) {
            Some(offset) => {
                let start = text.span().start + offset;
                start + error.span.start..start + error.span.end
            }
            None => text.span(),
        };
        let located = self.toml.error(span, error.message);
        error.help.into_iter().fold(located, Error::help)
    }

    fn add_tests(&self, problem: &mut Problem, notes: &mut Vec<String>) -> Result<()> {
        for folder in ["samples", "tests"] {
            let paired = stored::pair(self.files.beneath(folder)?)?;
            notes.extend(paired.notes());
            for mut test in paired.tests {
                if folder == "samples" {
                    test.name = format!("samples/{}", test.name);
                }
                // `judge gen` writes the samples to a subfolder, and its files may be frozen here.
                test.is_sample = test.name.starts_with("samples/");
                if problem
                    .stored
                    .iter()
                    .take_while(|it| it.is_sample)
                    .any(|it| it.name == test.name)
                {
                    test.name = format!("tests/{}", test.name);
                }
                problem.stored.push(test);
            }
        }
        Ok(())
    }

    fn add_groups(&self, problem: &mut Problem, spec: &Spec) -> Result<()> {
        let total = spec
            .points
            .as_ref()
            .map(|points| self.points(points))
            .transpose()?;
        if spec.group.is_empty() {
            let making = Making {
                generate: &spec.generate,
                search: spec.search,
                generator: &spec.generator,
            };
            let mut group = Group::whole(total.unwrap_or(DEFAULT_POINTS));
            let has_stored = problem.stored.iter().any(|test| test.replaces_generated());
            self.plan_generation(problem, &mut group, &making, has_stored)?;
            problem.groups = vec![group];
            return Ok(());
        }
        let stray = spec
            .generate
            .as_ref()
            .map(Spanned::span)
            .or(spec.generator.as_ref().map(Spanned::span));
        if let Some(span) = stray {
            return Err(self
                .toml
                .error(span, "with groups, each group makes its own tests")
                .help("move this key into a [[group]]"));
        }
        for test in problem.stored.iter_mut().filter(|test| !test.is_sample) {
            let subfolder = test
                .name
                .split_once('/')
                .map(|(subfolder, _)| subfolder.to_lowercase());
            test.group = spec
                .group
                .iter()
                .position(|it| Some(it.name.get_ref().to_lowercase()) == subfolder);
        }
        problem.groups.clear();
        let share = self.share_of_points(spec, total)?;
        for group in &spec.group {
            let group = self.group(problem, group, share)?;
            problem.groups.push(group);
        }
        Ok(())
    }

    fn points(&self, points: &Spanned<f64>) -> Result<f64> {
        Some(*points.get_ref())
            .filter(|points| (0.0..=1e9).contains(points))
            .ok_or_else(|| {
                self.toml
                    .error(points.span(), "points must lie between 0 and 1e9")
            })
    }

    /// What each group without `points` gets: an equal part of what the others leave.
    fn share_of_points(&self, spec: &Spec, total: Option<f64>) -> Result<f64> {
        let stated = spec.group.iter().filter_map(|group| group.points.as_ref());
        let sum = stated
            .map(|points| self.points(points))
            .sum::<Result<f64>>()?;
        let unstated: Vec<_> = spec
            .group
            .iter()
            .filter(|group| group.points.is_none())
            .collect();
        let left = total.unwrap_or(DEFAULT_POINTS) - sum;
        match (unstated.first(), &spec.points) {
            (None, Some(points)) if left.abs() > 1e-9 => Err(self
                .toml
                .error(points.span(), format!("the groups' points add up to {sum}"))
                .help("remove this key, or correct the groups")),
            (Some(group), _) if left < 0.0 => Err(self
                .toml
                .error(group.name.span(), "no points are left for this group")
                .help("give it `points`")),
            _ => Ok(left / unstated.len().max(1) as f64),
        }
    }

    fn group(&self, problem: &Problem, spec: &GroupSpec, share: f64) -> Result<Group> {
        let name = spec.name.get_ref();
        let earlier = |name: &str| {
            let mut names = problem.groups.iter().map(|group| group.name.as_deref());
            names.position(|it| it.is_some_and(|it| it.eq_ignore_ascii_case(name)))
        };
        let is_plain = |it: char| it.is_alphanumeric() || "-_. ".contains(it);
        if !name.starts_with(char::is_alphanumeric)
            || !name.chars().all(is_plain)
            || name == "samples"
        {
            let error = self
                .toml
                .error(spec.name.span(), "this cannot be a group's name");
            return Err(error.help("use letters, digits, `-` and `_`; `samples` is taken"));
        }
        if earlier(name).is_some() {
            return Err(self
                .toml
                .error(
                    spec.name.span(),
                    format!("there are two groups called `{name}`"),
                )
                .help("rename one"));
        }
        let mut group = Group::whole(spec.points.as_ref().map_or(share, |it| *it.get_ref()));
        group.name = Some(name.clone());
        group.scoring = spec.scoring;
        for wanted in &spec.depends {
            let index = earlier(wanted.get_ref()).ok_or_else(|| {
                let error = self.toml.error(
                    wanted.span(),
                    format!("no earlier group is called `{wanted}`"),
                );
                error.help("a group can depend only on groups above it")
            })?;
            group
                .depends
                .extend(problem.groups[index].depends.iter().chain([&index]));
        }
        group.depends.sort_unstable();
        group.depends.dedup();
        if let Some(condition) = &spec.condition {
            let format = problem.input.as_ref().ok_or_else(|| {
                let error = self.toml.error(
                    condition.span(),
                    "`where` needs the problem's `input` description",
                );
                error.help(format!(
                    "add one, or put this group's tests in tests/{name}/"
                ))
            })?;
            let narrowed = format.description.restrict(condition.get_ref());
            group.condition = Some(InputFormat {
                description: narrowed.map_err(|error| self.misdescribed(condition, error))?,
                text: format!("{}\nwhere {condition}", format.text),
            });
        }
        let making = Making {
            generate: &spec.generate,
            search: spec.search,
            generator: &spec.generator,
        };
        let has_stored = problem.stored.iter().any(|test| {
            test.replaces_generated() && test.group.is_none_or(|own| own == problem.groups.len())
        });
        self.plan_generation(problem, &mut group, &making, has_stored)?;
        Ok(group)
    }

    fn plan_generation(
        &self,
        problem: &Problem,
        group: &mut Group,
        making: &Making,
        has_stored: bool,
    ) -> Result<()> {
        let asked = making.generate.as_ref();
        let can_describe = problem.input.is_some() && problem.can_answer();
        let by_default = if can_describe && !has_stored {
            DEFAULT_GENERATED
        } else {
            0
        };
        group.described = asked.map_or(by_default, |count| *count.get_ref());
        let is_native = match &problem.reference {
            Some(Program::Source(source)) => source.language.is_native(),
            _ => true,
        };
        let search = making.search.or(is_native.then_some(NATIVE_SEARCH));
        group.search = search.map(|search| search.min(MAX_SEARCH));
        let mut span = asked.map(Spanned::span);
        if let Some(spec) = making.generator {
            let GeneratorSpec { program, tests } = spec.get_ref();
            let tests = tests.unwrap_or_else(|| {
                group.described = 0;
                asked.map_or(DEFAULT_GENERATED, |count| *count.get_ref())
            });
            let program = self.program(program, spec.span(), "generator", |it| {
                it.generate.is_some()
            })?;
            group.generator = Some(Generator { program, tests });
            span = span.or(Some(spec.span()));
        }
        let wrong = |message: &str| self.toml.error(span.clone().unwrap_or_default(), message);
        let count = group
            .described
            .saturating_add(group.generator.as_ref().map_or(0, |it| it.tests));
        if count > MAX_GENERATED {
            Err(wrong(&format!(
                "a group can generate at most {MAX_GENERATED} tests"
            )))
        } else if group.described > 0 && problem.input.is_none() {
            Err(wrong("there is nothing to generate tests from")
                .help("add an `input` description or a `generator`"))
        } else if count > 0 && !problem.can_answer() {
            Err(wrong("generated tests need a reference to answer them")
                .help("add reference = \"reference.rs\""))
        } else {
            Ok(())
        }
    }
}
