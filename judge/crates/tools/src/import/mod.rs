//! Writes any problem that the engine can load as a `problem.toml` folder.

mod listen;

use std::fs;
use std::path::{Path, PathBuf};

use judge_base::files::write_atomically;
use judge_base::text::is_utf8;
use judge_base::{Error, Result, Verdict};
use judge_compare::Comparison;
use judge_engine::cache::cache_error;
use judge_engine::{Engine, Selection, Suite, Test};
use judge_problem::language::{Source, SourceFile};
use judge_problem::{
    Checker, CheckerProgram, Convention, ExpectedVerdicts, Problem, Program, SPEC_FILE, Scoring,
    Validator, ValidatorKind,
};
pub use listen::{CompanionServer, Request};
use toml::{Table, Value};

/// A problem that has been written as a `problem.toml` folder.
pub struct Imported {
    /// Where it lies.
    pub folder: PathBuf,
    /// How many tests it has.
    pub tests: usize,
    /// What did not carry over.
    pub losses: Vec<String>,
}

/// Writes `problem` to `out`, which must be new or empty. It appears whole or not at all.
pub fn import(engine: &Engine, problem: &Problem, out: &Path) -> Result<Imported> {
    if out.exists()
        && !out
            .read_dir()
            .is_ok_and(|mut entries| entries.next().is_none())
    {
        return Err(
            Error::usage(format!("{} exists already", out.display())).help("choose a new folder")
        );
    }
    // A site may give no samples.
    let suite = (!problem.stored.is_empty())
        .then(|| engine.suite_builder(problem).build(Selection::All))
        .transpose()?;
    let beside = out
        .parent()
        .filter(|parent| *parent != "")
        .unwrap_or(Path::new("."));
    let draft = fs::create_dir_all(beside)
        .and_then(|()| tempfile::TempDir::with_prefix_in(".importing-", beside));
    let draft = draft.map_err(|error| Error::unwritable(out, error))?;
    let mut writer = Writer {
        problem,
        folder: draft.path(),
        spec: Table::new(),
        losses: problem.package.remarks.clone(),
    };
    writer.describe()?;
    if let Some(suite) = &suite
        && !is_all_utf8(suite)?
    {
        // A package's tests are never converted, and those of a problem.toml would be.
        writer.set("encoding", "bytes");
    }
    writer.add_programs(suite.as_ref())?;
    if let Some(suite) = &suite {
        writer.add_tests(suite)?;
    }
    writer.add_solutions()?;
    writer.write(SPEC_FILE, &writer.spec.to_string())?;
    fs::rename(draft.path(), out).map_err(|error| Error::unwritable(out, error))?;
    Ok(Imported {
        folder: out.to_owned(),
        tests: suite.map_or(0, |suite| suite.tests.len()),
        losses: writer.losses,
    })
}

struct Writer<'a> {
    problem: &'a Problem,
    folder: &'a Path,
    spec: Table,
    losses: Vec<String>,
}

fn table<const N: usize>(entries: [(&str, Option<Value>); N]) -> Table {
    entries
        .into_iter()
        .filter_map(|(key, value)| Some((key.to_owned(), value?)))
        .collect()
}

/// One name that our own loader takes for a group or a file.
fn plain(name: &str) -> String {
    let name = name.replace(
        |letter: char| !letter.is_alphanumeric() && !"-_".contains(letter),
        "-",
    );
    let is_taken = !name.starts_with(char::is_alphanumeric)
        || ["samples", "in", "out", "input", "output"].contains(&&*name);
    if is_taken { format!("x{name}") } else { name }
}

fn is_all_utf8(suite: &Suite) -> Result<bool> {
    for data in suite
        .tests
        .iter()
        .flat_map(|test| [&test.case.input, &test.case.answer])
    {
        if !is_utf8(data.reader()?).map_err(cache_error)? {
            return Ok(false);
        }
    }
    Ok(true)
}

impl Writer<'_> {
    fn write(&self, name: &str, text: &str) -> Result<()> {
        write_atomically(&self.folder.join(name), text.as_bytes())
    }

    fn set(&mut self, key: &str, value: impl Into<Value>) {
        self.spec.insert(key.to_owned(), value.into());
    }

    fn describe(&mut self) -> Result<()> {
        let problem = self.problem;
        self.spec = table([
            ("format", Some(1.into())),
            ("title", Some(problem.title.clone().into())),
            ("source", problem.source.clone().map(Into::into)),
        ]);
        let size = |size: judge_base::units::Size| Some(size.exactly().into());
        let limits = &problem.limits;
        let time = format!("{}s", limits.base_time().0.as_secs_f64());
        let memory = limits.base_memory();
        self.set(
            "limits",
            table([
                ("time", Some(time.into())),
                ("memory", size(memory)),
                ("output", size(limits.output)),
            ]),
        );
        let [input, output] =
            [&problem.files.input, &problem.files.output].map(|name| name.clone().map(Value::from));
        if input.is_some() || output.is_some() {
            self.set("files", table([("input", input), ("output", output)]));
        }
        match &problem.statement {
            Some(statement) => self.write("statement.md", statement)?,
            None => self
                .losses
                .push("there is no statement in Markdown; write statement.md".into()),
        }
        let package = &problem.package;
        if package.code_limit.is_some()
            || !package.compiler_guarantee.is_empty()
            || !limits.checker_guarantee.is_empty()
        {
            self.losses
                .push("the limits on code, compilation and validation".into());
        }
        if !package.generators.is_empty() {
            self.losses
                .push("the generators; the tests that they make are stored".into());
        }
        if problem.languages.is_some() {
            self.losses
                .push("the list of allowed languages; an assignment can set one".into());
        }
        Ok(())
    }

    fn write_files(&self, folder: &str, files: &[SourceFile]) -> Result<()> {
        files
            .iter()
            .try_for_each(|file| self.write(&format!("{folder}/{}", file.name), &file.text))
    }

    /// As one file, or as a folder where it has several. Returns the name.
    fn write_source(&self, stem: &str, source: &Source) -> Result<String> {
        let [only] = &source.files[..] else {
            return self
                .write_files(stem, &source.files)
                .map(|()| stem.to_owned());
        };
        let name = format!(
            "{stem}.{}",
            source
                .language
                .extensions
                .first()
                .unwrap_or(&source.language.id)
        );
        self.write(&name, &only.text).map(|()| name)
    }

    fn write_program(&self, stem: &str, program: &Program) -> Result<String> {
        match program {
            Program::Builtin { id, .. } => Ok(format!("builtin:{id}")),
            Program::Source(source) => self.write_source(stem, source),
        }
    }

    fn add_programs(&mut self, suite: Option<&Suite>) -> Result<()> {
        let problem = self.problem;
        if let Some(reference) = &problem.reference {
            self.set("reference", self.write_program("reference", reference)?);
        }
        let tests = suite.map_or(&[][..], |suite| &suite.tests);
        let checking = tests
            .last()
            .map(|test| (*test.case.checking).clone())
            .unwrap_or_default();
        // A spec has one checker for all tests, and any one choice would misjudge some of them.
        let differs = |test: &Test| {
            let has_other_scale = test.case.checking.full_score.is_some()
                && test.case.checking.full_score != checking.full_score;
            let reads_scale = matches!(&problem.checker, Checker::Program(it) if it.convention == Convention::Kattis);
            test.case.checking.comparison != checking.comparison
                || test.case.checking.arguments != checking.arguments
                || (has_other_scale && reads_scale)
        };
        if let Some(test) = tests.iter().find(|test| differs(test)) {
            return Err(Error::usage(format!("{} is checked with other flags or another score than the last test, which problem.toml cannot say", test.name))
                .help("judge the package as it is, with -p"));
        }
        let is_one_scale = tests.iter().all(|test| {
            test.case
                .checking
                .full_score
                .is_none_or(|score| Some(score) == checking.full_score)
        });
        let program = |writer: &Self, stem: &str, checker: &CheckerProgram| {
            let kind = match checker.convention {
                Convention::Testlib | Convention::LibraryChecker => "testlib",
                Convention::Kattis => "kattis",
                Convention::Cms => "cms",
            };
            let is_plain = stem == "interactor" && checker.convention == Convention::Testlib;
            let arguments = if is_plain || checking.arguments.is_empty() {
                checker.arguments.clone()
            } else {
                checking.arguments.clone()
            };
            Ok::<_, Error>(table([
                ("kind", Some(kind.into())),
                (
                    "program",
                    Some(writer.write_program(stem, &checker.program)?.into()),
                ),
                (
                    "arguments",
                    (!arguments.is_empty()).then(|| arguments.into()),
                ),
                (
                    "full_score",
                    if is_one_scale {
                        checking.full_score.map(Into::into)
                    } else {
                        None
                    },
                ),
            ]))
        };
        if let Some(interactor) = &problem.interactor {
            self.set("interactor", program(self, "interactor", interactor)?);
        }
        match &problem.checker {
            Checker::Program(checker) => self.set("checker", program(self, "checker", checker)?),
            Checker::Compare(_) if problem.interactor.is_some() => {}
            Checker::Compare(rule) => {
                self.set("checker", comparison(checking.comparison.unwrap_or(*rule)))
            }
        }
        for (language, files) in &problem.drivers {
            self.write_files(&format!("include/{language}"), files)?;
        }
        for (language, files) in &problem.package.included_data {
            for file in files {
                if language == "default" {
                    write_atomically(&self.folder.join("files").join(&file.name), &*file.bytes)?;
                } else {
                    self.losses
                        .push(format!("{}; put it in files/", file.path.display()));
                }
            }
        }
        self.add_validator()
    }

    fn add_validator(&mut self) -> Result<()> {
        let package = &self.problem.package;
        let needs_flags = |validator: &Validator| {
            let mut words = validator.arguments.values().flatten();
            words.any(|word| !["--testset", "tests"].contains(&word.as_str()))
        };
        match &package.validators[..] {
            [] => {}
            [
                only @ Validator {
                    kind: ValidatorKind::Program { source, .. },
                    ..
                },
            ] if !needs_flags(only) => {
                self.set("validator", self.write_source("validator", source)?);
            }
            _ => self.losses.push(
                "the input validators, as they are not one program without flags; \
                describe the `input` instead"
                    .into(),
            ),
        }
        let unusable = package.unusable_validators.iter();
        self.losses
            .extend(unusable.map(|own| format!("an input validator: {}", own.reason)));
        Ok(())
    }

    fn add_tests(&mut self, suite: &Suite) -> Result<()> {
        let groups = &self.problem.groups;
        let name = |index: usize| plain(groups[index].name.as_deref().unwrap_or("all"));
        let is_implicit = groups[0].name.is_none() && groups[0].scoring == Scoring::PerTest;
        let width = suite.tests.len().to_string().len().max(2);
        for (number, test) in (1..).zip(&suite.tests) {
            // The number keeps the order. A sample that also scores is written twice.
            let own = plain(test.name.rsplit('/').next().unwrap_or_default());
            let file = if own.parse::<u64>().is_ok() {
                format!("{number:0width$}")
            } else {
                format!("{number:0width$}-{own}")
            };
            let mut folders = Vec::from_iter(test.is_sample.then(|| "samples".to_owned()));
            if is_implicit {
                folders.extend((!test.is_sample).then(|| "tests".to_owned()));
            } else {
                folders.extend(
                    test.groups
                        .iter()
                        .map(|group| format!("tests/{}", name(*group))),
                )
            }
            for folder in folders {
                for (extension, data) in [("in", &test.case.input), ("ans", &test.case.answer)] {
                    write_atomically(
                        &self.folder.join(format!("{folder}/{file}.{extension}")),
                        data.reader()?,
                    )?;
                }
            }
        }
        let group = |(index, group): (usize, &judge_problem::Group)| {
            let depends: Vec<_> = group.depends.iter().map(|index| name(*index)).collect();
            table([
                ("name", Some(name(index).into())),
                ("points", Some(group.points.into())),
                (
                    "scoring",
                    if group.scoring == Scoring::AllOrNothing {
                        None
                    } else {
                        Value::try_from(group.scoring).ok()
                    },
                ),
                ("depends", (!depends.is_empty()).then(|| depends.into())),
            ])
        };
        if !is_implicit {
            self.set(
                "group",
                groups.iter().enumerate().map(group).collect::<Vec<_>>(),
            );
        }
        Ok(())
    }

    fn add_solutions(&mut self) -> Result<()> {
        for jury in &self.problem.package.solutions {
            let stem = plain(&jury.path.file_stem().unwrap_or_default().to_string_lossy());
            match (&jury.source, verdict_folder(&jury.expected)) {
                (Ok(source), Some(folder)) => {
                    // Java's and a driver's modules go by the file's name, so that stays.
                    let own = format!("submissions/{folder}/{stem}");
                    let stem = if self.folder.join(&own).exists() {
                        format!("{own}-{}", source.language.id)
                    } else {
                        own
                    };
                    self.write_source(&stem, source)?;
                    let (path, label) = (jury.path.display(), &jury.expected.label);
                    if folder == "rejected" && label != folder {
                        self.losses.push(format!(
                            "the label `{label}` of {path}, which is now under rejected/"
                        ));
                    } else if jury
                        .expected
                        .rules
                        .iter()
                        .any(|rule| rule.tests.is_some() || rule.score.is_some())
                    {
                        self.losses.push(format!(
                            "what is expected of {path} on single tests, or of its score"
                        ));
                    }
                }
                (Err(reason), _) => self.losses.push(format!("a solution: {reason}")),
                (_, None) => self.losses.push(format!(
                    "{}: no folder of ours expects `{}`",
                    jury.path.display(),
                    jury.expected.label
                )),
            }
        }
        Ok(())
    }
}

/// The folder whose meaning is nearest, and no stricter than the package's own tool.
fn verdict_folder(expected: &ExpectedVerdicts) -> Option<&'static str> {
    let rule = expected.rules.first()?;
    let permits_only = |verdict| {
        rule.permitted.as_ref().is_some_and(|all| {
            all.iter()
                .all(|allowed| [Verdict::Ac, Verdict::Ole, verdict].contains(allowed))
        })
    };
    Some(match rule.required.first() {
        _ if expected.is_accepted() => "accepted",
        _ if expected.is_partial => "partially_accepted",
        Some(Verdict::Wa) if permits_only(Verdict::Wa) => "wrong_answer",
        Some(Verdict::Tle) if permits_only(Verdict::Tle) || expected.first_failure_suffices => {
            "time_limit_exceeded"
        }
        Some(Verdict::Mle) if permits_only(Verdict::Mle) => "memory_limit_exceeded",
        Some(_) => "rejected",
        None => return None,
    })
}

fn comparison(rule: Comparison) -> Table {
    let kind = |name: &str| ("kind", Some(name.into()));
    match rule {
        Comparison::Tokens => table([kind("tokens")]),
        Comparison::Lines => table([kind("lines")]),
        Comparison::Trimmed => table([kind("trimmed")]),
        Comparison::TokensByLine => table([kind("cms")]),
        Comparison::Exact => table([kind("exact")]),
        Comparison::Float(tolerance) => {
            table([kind("float"), ("tolerance", Some(tolerance.error.into()))])
        }
        Comparison::Numbers(tolerance) => {
            let error = tolerance.map(|tolerance| tolerance.error.into());
            table([kind("numbers"), ("tolerance", error)])
        }
        Comparison::Contains => table([kind("contains")]),
        Comparison::Regex => table([kind("regex")]),
        Comparison::Kattis(flags) => {
            table([kind("kattis"), ("arguments", Some(flags.words().into()))])
        }
    }
}
