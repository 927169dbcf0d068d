//! Java's warm start: one JVM for each program, and a new class loader for each test.
//!
//! [`scan`] admits only programs that can leave nothing behind in a JVM, and [`rewrite`] points them
//! at a few stand-ins. The server, in `server/`, gives up on a test whenever one of those is unsure.

mod allowed;
mod pack;
mod rewrite;
mod scan;

use std::path::Path;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use judge_base::units::{GIB, KIB, MIB};
use judge_base::{Digest, Result};
use judge_problem::language::{Language, Source};
use judge_problem::{RunLimits, UnitSuite};
use judge_sandbox::Job;
use regex_lite::Regex;
use serde::Serialize;

use super::Candidate;
use crate::cache::keys::{CacheKey, Reuse};
use crate::cache::{CacheKind, cache_error};
use crate::flavor::Flavor;
use crate::unit::{Harness, Jars};

const SERVER_FILES: [(&str, &str); 10] = [
    ("Server.java", include_str!("server/Server.java")),
    ("CheckedMap.java", include_str!("server/CheckedMap.java")),
    ("CheckedSet.java", include_str!("server/CheckedSet.java")),
    ("Keys.java", include_str!("server/Keys.java")),
    (
        "ProgramLoader.java",
        include_str!("server/ProgramLoader.java"),
    ),
    ("Run.java", include_str!("server/Run.java")),
    (
        "SolverThread.java",
        include_str!("server/SolverThread.java"),
    ),
    ("StandIns.java", include_str!("server/StandIns.java")),
    ("Streams.java", include_str!("server/Streams.java")),
    (
        "JudgeAsks.java",
        include_str!("../../build/watcher/JudgeAsks.java"),
    ),
];
const SERVER_FLAGS: [&str; 12] = [
    // This collector starts from a stored heap.
    "-XX:+UseG1GC",
    "-Xms16m",
    "-XX:-UsePerfData",
    "-XX:ActiveProcessorCount=2",
    // The server's life is short. Only the quick JIT repays its cost, and only for loops and hot methods.
    "-XX:TieredStopAtLevel=1",
    "-XX:Tier3InvocationThreshold=3000",
    "-XX:Tier3MinInvocationThreshold=1500",
    "-XX:Tier3CompileThreshold=20000",
    // A program could catch either error, and either could leave a class of the library broken.
    "-XX:+UnlockDiagnosticVMOptions",
    "-XX:AbortVMOnException=java.lang.StackOverflowError",
    "-XX:+CrashOnOutOfMemoryError",
    "-XX:+SuppressFatalErrorMessage",
];
/// The same as in `SolverThread.java`, which says why.
const STACK_DIVISOR: u64 = 8;
/// What a fresh JVM may need to start, and to load the classes that a warm one has.
const FRESH_START: Duration = Duration::from_millis(500);
/// How much slower a fresh JVM may be after that, as it has compiled nothing yet.
const FRESH_SLOWDOWN: u32 = 5;
/// A longer run is left to a fresh JVM, whose optimising JIT gives it its true time.
const LONGEST_RUN: Duration = Duration::from_millis(400);
/// The first test of a suite also loads JUnit.
const LONGEST_SUITE_RUN: Duration = Duration::from_secs(1);
/// The part of a cache entry that the server can see.
const FOLDER: &str = "resident";
const PACKED_CLASSES: &str = "classes";

/// What stands between the server and the student's code. `Server.java` has the same.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
enum Mode {
    Plain,
    Watched,
    Call,
    Suite,
}

/// A program's classes for the server, or why it is started afresh.
#[derive(Serialize)]
struct PackedClassesKey {
    /// The program, with its toolchain.
    source: Digest,
    /// The suite and its jars.
    suite: Option<Digest>,
    mode: Mode,
}

impl CacheKey for PackedClassesKey {
    const KIND: CacheKind = CacheKind::Builds;
    const REUSE: Reuse = Reuse::Always;
}

/// The server, which is built like any program.
pub(super) fn server_source(language: &Arc<Language>) -> Source {
    Source::java_tool(language.clone(), &SERVER_FILES)
}

pub(super) fn server(candidate: &Candidate) -> Result<Option<Job>> {
    let Candidate {
        builder,
        problem,
        source,
        executable,
        limits,
        fresh,
        harness,
    } = *candidate;
    let suite_jar = match harness {
        Some(Harness::Java(compiled)) => Some(compiled.jar()),
        _ => None,
    };
    let mode = match (suite_jar, problem.calls.is_some(), source.watches_input) {
        (None, false, false) => Mode::Plain,
        (None, false, true) => Mode::Watched,
        (None, true, false) => Mode::Call,
        (Some(_), _, false) if problem.unit.as_ref().is_some_and(can_share_junit) => Mode::Suite,
        _ => return Ok(None),
    };
    if limits.time < 2 * FRESH_START {
        return Ok(None);
    }
    let key = PackedClassesKey {
        source: builder.source_digest(source)?,
        suite: crate::unit::digest(problem),
        mode,
    };
    let fill = |draft: &Path| {
        let packed = pack::pack(executable, suite_jar, mode).map_err(cache_error)?;
        let store = |bytes| {
            std::fs::create_dir(draft.join(FOLDER))?;
            std::fs::write(draft.join(FOLDER).join(PACKED_CLASSES), bytes)
        };
        packed.map_or_else(
            |refusal| Ok(Some(refusal)),
            |bytes| store(bytes).map(|()| None).map_err(cache_error),
        )
    };
    let (entry, refusal) = builder.cache().folder_or_fill(&key, fill)?;
    if let Some(refusal) = refusal {
        tracing::debug!(source = ?source.entry().path, refusal, "no resident JVM");
        return Ok(None);
    }
    // Before Java 11 it does not compile.
    let Ok(server) = builder
        .build(&server_source(&source.language), Flavor::Contest)?
        .program
    else {
        return Ok(None);
    };

    let folder = entry.join(FOLDER);
    let mut job = Job {
        argv: jvm_command(fresh, limits),
        readable: fresh.readable.with(server.folder()).with(&folder),
        ..fresh.clone()
    };
    job.argv.push("-cp".into());
    let mut class_path = server.folder().to_string_lossy().into_owned();
    let mut longest = LONGEST_RUN;
    if mode == Mode::Suite {
        class_path = format!("{class_path}:{}", Jars::find().lend_to(&mut job, None));
        longest = LONGEST_SUITE_RUN;
    }
    job.argv.extend([
        class_path,
        server.entry().into(),
        folder.join(PACKED_CLASSES).to_string_lossy().into(),
        executable.entry().into(),
        format!("{mode:?}").to_uppercase(),
    ]);
    job.limits.cpu = longest.min((limits.time - FRESH_START) / FRESH_SLOWDOWN);
    Ok(Some(job))
}

/// A JVM with the properties of the fresh one, and a part of its heap and its stack.
fn jvm_command(fresh: &Job, limits: RunLimits) -> Vec<String> {
    let stack = limits.memory.min(GIB).min(judge_sandbox::largest_stack()) / STACK_DIVISOR;
    let properties = fresh.argv.iter().filter(|word| word.starts_with("-D"));
    let mut command = Vec::from_iter(fresh.argv.iter().take(1).chain(properties).cloned());
    command.extend(SERVER_FLAGS.map(String::from));
    command.push(format!("-Xmx{}m", limits.memory / MIB / 2));
    command.push(format!("-Xss{}k", stack / KIB));
    command
}

/// Nothing is known of another library's state, and a time-out below a second may be met only by a
/// warm JVM. The scan finds the time-outs of JUnit 4's `@Test`.
fn can_share_junit(suite: &UnitSuite) -> bool {
    static SHORT_TIME: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r"([mM]illis|new Timeout)\(\s*(\d{1,3}L?\s*[,)]|[^\d\s)])|ofNanos|(MILLI|MICRO|NANO)SECONDS";
        Regex::new(pattern).expect("the pattern is valid")
    });
    Jars::find().are_junit_alone()
        && !suite
            .files
            .iter()
            .any(|file| SHORT_TIME.is_match(&file.text))
}
