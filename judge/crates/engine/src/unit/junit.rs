//! Finds JUnit's jars, and compiles a suite against a submission's classes.

use std::collections::HashSet;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{env, fs};

use judge_base::{Digest, Error, Result};
use judge_problem::language::Source;
use judge_problem::{Framework, UnitSuite};
use judge_sandbox::Job;
use rayon::prelude::*;
use serde::Serialize;

use super::PREPARATION;
use super::report::{Cut, Prepared};
use crate::build::{Builder, Executable};
use crate::cache::keys::{CacheKey, Reuse};
use crate::cache::{CacheKind, Data, cache_error};
use crate::flavor::Flavor;
use crate::runner::{ending_in_words, read_all};

/// Names jars, or folders of them, that are used before the system's.
pub(super) const JARS_VARIABLE: &str = "JUDGE_JUNIT_PATH";
const SYSTEM_FOLDER: &str = "/usr/share/java";
/// For each framework, the jars that it cannot do without.
const JUNIT_4: [&str; 2] = ["junit4", "hamcrest"];
const JUNIT_5: [&str; 6] = [
    "junit-jupiter-api",
    "junit-jupiter-engine",
    "junit-platform-commons",
    "junit-platform-engine",
    "junit-platform-launcher",
    "opentest4j",
];
const OPTIONAL: [&str; 4] = [
    "junit-jupiter-params",
    "apiguardian-api",
    "univocity-parsers",
    "hamcrest-core",
];
/// The JUnit team's one jar with all of both.
const STANDALONE: &str = "junit-platform-console-standalone";
const SUITE_JAR: &str = "suite.jar";

/// The jars that a suite can use.
pub(crate) struct Jars {
    /// Each under the name by which it was found, and by its canonical path.
    found: Vec<(String, PathBuf)>,
}

impl Jars {
    pub(crate) fn find() -> &'static Self {
        static JARS: LazyLock<Jars> = LazyLock::new(|| {
            let mut paths = Vec::new();
            for place in env::split_paths(&env::var_os(JARS_VARIABLE).unwrap_or_default()) {
                let children = place.read_dir().into_iter().flatten().flatten();
                let mut own: Vec<_> = children.map(|child| child.path()).chain([place]).collect();
                own.sort();
                paths.extend(own);
            }
            let mut jars = Jars::among(paths);
            // Two versions of one JUnit must not be mixed.
            let has_junit_5 = jars.main_jar(Framework::Junit5).is_ok();
            let is_wanted = |name: &&&str| !has_junit_5 || !name.starts_with("junit-");
            let names = JUNIT_4
                .iter()
                .chain(&JUNIT_5)
                .chain(&OPTIONAL)
                .filter(is_wanted);
            let system = names.map(|name| Path::new(SYSTEM_FOLDER).join(format!("{name}.jar")));
            jars.found.extend(Jars::among(system.collect()).found);
            jars
        });
        &JARS
    }

    fn among(paths: Vec<PathBuf>) -> Self {
        let jar = |path: PathBuf| {
            let name = path.file_name()?.to_str()?.strip_suffix(".jar")?.to_owned();
            Some((name, path.canonicalize().ok()?))
        };
        Self {
            found: paths.into_iter().filter_map(jar).collect(),
        }
    }

    /// The framework's main jar, or else the name of a jar that it lacks.
    pub(super) fn main_jar(&self, framework: Framework) -> Result<&Path, &'static str> {
        let named = |start: &str| {
            // Maven calls it junit-4.13.2.jar.
            let mut jars = self.found.iter();
            let found = jars.find(|(name, _)| name.replace("junit-4", "junit4").starts_with(start));
            found.map(|(_, path)| &**path)
        };
        let needed = match framework {
            Framework::Junit4 => &JUNIT_4[..],
            _ => &JUNIT_5,
        };
        let all: Result<Vec<_>, _> = needed.iter().map(|name| named(name).ok_or(*name)).collect();
        named(STANDALONE).map_or_else(|| all.map(|jars| jars[0]), Ok)
    }

    pub(crate) fn digest(&self) -> Digest {
        let stamp = |(name, path): &(String, PathBuf)| {
            let file = fs::metadata(path).ok()?;
            Some((name.clone(), file.len(), file.mtime(), file.mtime_nsec()))
        };
        Digest::of_value(&self.found.iter().map(stamp).collect::<Vec<_>>())
    }

    /// Whether they are JUnit and what it needs, and no library of the teacher's.
    pub(crate) fn are_junit_alone(&self) -> bool {
        let mut names = self.found.iter().map(|(name, _)| name);
        names.all(|name| {
            let mut known = ["junit"]
                .iter()
                .chain(&JUNIT_4)
                .chain(&JUNIT_5)
                .chain(&OPTIONAL);
            known.any(|start| name.starts_with(start))
        })
    }

    /// Lets a job read these and `more`, and gives it their class path as an argument.
    fn add_to(&self, job: &mut Job, more: Option<&Path>) {
        let class_path = self.lend_to(job, more);
        job.argv.push(class_path);
    }

    /// Lets a job read these and `more`, and returns their class path.
    pub(crate) fn lend_to(&self, job: &mut Job, more: Option<&Path>) -> String {
        let mut class_path = Vec::new();
        for path in self.found.iter().map(|(_, path)| &**path).chain(more) {
            if !job.readable.contains(path) {
                job.readable = job.readable.with(path);
            }
            class_path.push(path.to_string_lossy());
        }
        class_path.join(":")
    }
}

/// A suite's classes for one submission.
#[derive(Clone)]
pub(crate) struct CompiledSuite {
    jar: PathBuf,
    pub(super) cuts: Vec<Cut>,
}

#[derive(Serialize)]
struct CompiledSuiteKey {
    /// The submission, with its toolchain.
    source: Digest,
    suite: Digest,
    jars: Digest,
}

impl CacheKey for CompiledSuiteKey {
    const KIND: CacheKind = CacheKind::Builds;
    const REUSE: Reuse = Reuse::Always;
}

impl CompiledSuiteKey {
    fn new(builder: &Builder, suite: &UnitSuite, source: &Source) -> Result<Self> {
        Ok(Self {
            source: builder.source_digest(source)?,
            suite: suite.digest(),
            jars: Jars::find().digest(),
        })
    }
}

/// What the compiler has made of a suite for one submission.
struct Compiled {
    report: Prepared<Vec<Cut>>,
    jar: Vec<u8>,
}

impl Compiled {
    /// Takes the next from the compiler's output, unless that is cut short.
    fn read(output: &mut &[u8]) -> Option<Self> {
        let mut next = || {
            let length = u32::from_be_bytes(output.split_off(..4)?.try_into().ok()?);
            output.split_off(..length as usize)
        };
        Some(Self {
            report: serde_json::from_slice(next()?).ok()?,
            jar: next()?.to_vec(),
        })
    }

    fn store(self, folder: &Path) -> Result<Prepared<Vec<Cut>>> {
        fs::write(folder.join(SUITE_JAR), self.jar).map_err(cache_error)?;
        Ok(self.report)
    }
}

/// Compiles a suite for each of these programs in one JVM, which runs none of their code. Where that
/// ends early, there are results for only the first few. Having none is an error.
fn compile(
    builder: &Builder,
    suite: &UnitSuite,
    programs: &[&Executable],
) -> Result<Vec<Compiled>> {
    let source = UnitSuite::java_compiler(programs[0].language.clone());
    let compiler = builder
        .build(&source, Flavor::Contest)?
        .program
        .map_err(|failure| {
            Error::machine(format!("JUnit suites need Java 11 or later:\n{failure}"))
        })?;
    let mut job = compiler.job(&[], PREPARATION);
    // The compiler's run is too short to repay an optimising JIT.
    job.argv.insert(1, "-XX:TieredStopAtLevel=1".into());
    Jars::find().add_to(&mut job, None);
    job.argv.push(suite.subjects.join(","));
    for folder in programs.iter().map(|program| program.folder()) {
        job.readable = job.readable.with(folder);
        job.argv.push(folder.to_string_lossy().into());
    }
    let sources = suite.java_sources();
    let parts: Vec<_> = sources
        .iter()
        .flat_map(|file| [&*file.name, &file.text])
        .collect();
    let run = (builder.runner()).execute(&job, &Data::from(parts.join("\0").into_bytes()))?;
    let mut output = &read_all(run.stdout()?)?[..];
    let compiled = Vec::from_iter(std::iter::from_fn(|| Compiled::read(&mut output)));
    if compiled.is_empty() {
        let ending = ending_in_words(&run.outcome, &job.limits);
        let stderr = &run.outcome.stderr;
        return Err(Error::fault(format!(
            "compiling the suite failed: {ending}\n{stderr}"
        )));
    }
    Ok(compiled)
}

/// Compiles a suite ahead for many submissions, with few starts of the compiler. Call it on the
/// engine's workers. An error shows again, and is reported, when each submission is judged.
pub(super) fn compile_in_bulk(builder: &Builder, suite: &UnitSuite, sources: &[&Source]) {
    let mut seen = HashSet::new();
    let mut wanted = Vec::from_iter(sources.iter().filter_map(|source| {
        let key = CompiledSuiteKey::new(builder, suite, source).ok()?;
        (seen.insert(key.source) && !builder.cache().has_folder(&key)).then_some((key, *source))
    }));
    // Submissions in several of the user's languages may have several JDKs.
    let language = wanted.first().map(|(_, source)| source.language.id.clone());
    wanted.retain(|(_, source)| Some(&source.language.id) == language.as_ref());
    let build = |(key, source)| {
        Some((
            key,
            builder.build(source, Flavor::Contest).ok()?.program.ok()?,
        ))
    };
    let built: Vec<_> = wanted.into_par_iter().filter_map(build).collect();
    built
        .par_chunks(builder.bulk_size(built.len()))
        .for_each(|part| {
            let programs: Vec<_> = part.iter().map(|(_, program)| &**program).collect();
            let compiled = compile(builder, suite, &programs).unwrap_or_default();
            for ((key, _), compiled) in part.iter().zip(compiled) {
                _ = builder
                    .cache()
                    .folder_or_fill(key, |folder| compiled.store(folder));
            }
        });
}

impl CompiledSuite {
    /// The inner error says why not even a part of the suite compiles.
    pub(super) fn new(
        builder: &Builder,
        suite: &UnitSuite,
        source: &Source,
        executable: &Executable,
    ) -> Result<Result<Self, String>> {
        let key = CompiledSuiteKey::new(builder, suite, source)?;
        let fill = |folder: &Path| {
            compile(builder, suite, &[executable])?
                .remove(0)
                .store(folder)
        };
        let (folder, report) = builder.cache().folder_or_fill(&key, fill)?;
        Ok(match report {
            Prepared::Done(cuts) => Ok(Self {
                jar: folder.join(SUITE_JAR),
                cuts,
            }),
            Prepared::Error(reason) => Err(reason),
        })
    }

    /// The suite's classes, with those of its adapters.
    pub(crate) fn jar(&self) -> &Path {
        &self.jar
    }

    pub(super) fn add_to(&self, job: &mut Job) {
        Jars::find().add_to(job, Some(&self.jar));
    }
}
