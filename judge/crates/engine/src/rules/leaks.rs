//! Finds the memory that a C or C++ solution loses, by running it under `leak_tracker.c`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use judge_base::text::clip;
use judge_base::units::GIB;
use judge_base::{Digest, Error, IoContext, Result};
use judge_problem::language::Source;
use judge_problem::{RunLimits, Solution};
use judge_sandbox::Scheduling;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::Findings;
use crate::build::Executable;
use crate::cache::Data;
use crate::cache::keys::LeaksKey;
use crate::flavor::Flavor;
use crate::programs::ProblemPrograms;
use crate::runner::NEVER;
use crate::test_case::TestCase;

const TRACKER: &str = include_str!("leak_tracker.c");
/// Begins each line of the tracker's report.
const MARK: &str = "==judge-leaks==";
/// Unoptimised C++ is often this much slower.
const TIME_FACTOR: u32 = 10;
const MAX_SYMBOL_OUTPUT: u64 = 1 << 20;

/// The calls that allocated a lost block, innermost first, as addresses in the program's file.
type Trace = Vec<u64>;
/// A file's name in the build, and a line.
type Place = (String, u32);

/// What the cache keeps of a search.
#[derive(Serialize, Deserialize)]
enum Outcome {
    Clean,
    /// Where the lost blocks of the first test that has any were allocated, as far as that is known.
    Leaks(BTreeSet<Place>),
    DoesNotBuild,
    /// No run came to the tracker's report.
    NoReport,
}

pub(super) fn check(
    programs: ProblemPrograms,
    solution: &Solution,
    cases: &[&TestCase],
    findings: &mut Findings,
) -> Result<()> {
    let key = LeaksKey {
        solution: Digest::of_value(&programs.verdicts_key(solution)?),
        tests: Digest::of_value(&Vec::from_iter(cases.iter().map(|case| case.digest()))),
    };
    let search = || match programs.builder.build(solution, Flavor::Debug)?.program {
        Ok(program) => Search::new(programs, solution, &program)?.run(cases),
        Err(_) => Ok(Outcome::DoesNotBuild),
    };
    let mut doubt = |reason| {
        findings
            .doubts
            .push(format!("it could not be checked for leaks, as {reason}"))
    };
    match programs.builder.cache().get_or_compute(&key, search)? {
        Outcome::Clean => {}
        Outcome::DoesNotBuild => doubt("it does not build without optimisation"),
        Outcome::NoReport => doubt(
            "no run of that check ended normally; it may crash, call `_exit`, leave a thread running or be linked statically",
        ),
        Outcome::Leaks(places) if places.is_empty() => {
            findings.add(
                "leaks",
                None,
                None,
                "memory is allocated and never freed".into(),
            );
        }
        Outcome::Leaks(places) => {
            for (name, line) in places {
                let text = "the memory that is allocated here is never freed".into();
                findings.add("leaks", solution.file_called(&name), Some(line), text);
            }
        }
    }
    Ok(())
}

struct Search<'a> {
    programs: ProblemPrograms<'a>,
    solution: &'a Solution,
    program: &'a Executable,
    /// The tracker's shared library.
    tracker: PathBuf,
    limits: RunLimits,
}

impl<'a> Search<'a> {
    fn new(
        programs: ProblemPrograms<'a>,
        solution: &'a Solution,
        program: &'a Executable,
    ) -> Result<Self> {
        let unfit = |log: &str| {
            Error::machine(format!(
                "leaks cannot be found on this machine; that takes Linux with glibc, and gcc or clang\n{}",
                clip(log, 10, 200)
            ))
        };
        let source = Source::from_text(
            solution.language.clone(),
            Path::new("leak_tracker"),
            TRACKER,
        );
        let tracker = programs.builder.build(&source, Flavor::Library)?.program;
        let tracker = tracker
            .map_err(|failure| unfit(&failure.to_string()))?
            .artifact();
        let own = programs.problem.limits.for_language(&solution.language);
        Ok(Self {
            programs,
            solution,
            program,
            tracker: tracker
                .ok_or_else(|| unfit("the language's `run` does not start the program itself"))?,
            limits: RunLimits {
                time: own.time * TIME_FACTOR,
                // The tracker's table takes more than the smallest blocks do.
                memory: own.memory * 4 + GIB,
                ..own
            },
        })
    }

    fn run(&self, cases: &[&TestCase]) -> Result<Outcome> {
        let has_report = AtomicBool::new(false);
        let leaks_on = |case: &TestCase| {
            let Some(traces) = self.lost_blocks(case)? else {
                return Ok(None);
            };
            has_report.store(true, Relaxed);
            if traces.is_empty() {
                return Ok(None);
            }
            // What a driver loses without any call of the student's is not held against them.
            let places = self.own_places(&traces)?;
            let has_driver = self.solution.files.iter().any(|file| file.is_driver);
            Ok((!places.is_empty() || !has_driver).then_some(Outcome::Leaks(places)))
        };
        let first = cases
            .par_iter()
            .find_map_first(|case| leaks_on(case).transpose());
        first.unwrap_or_else(|| {
            Ok(match has_report.load(Relaxed) {
                true => Outcome::Clean,
                false => Outcome::NoReport,
            })
        })
    }

    /// Runs one test. `None` if it ends without a report.
    fn lost_blocks(&self, case: &TestCase) -> Result<Option<Vec<Trace>>> {
        let mut job = self.program.job(&[], self.limits);
        let folder = self.tracker.parent().unwrap_or(&self.tracker);
        let name = self.tracker.file_name().unwrap_or_default();
        job.readable = job.readable.with(folder);
        // A whole path in `LD_PRELOAD` could not have a space in it.
        job.env
            .push(format!("LD_LIBRARY_PATH={}", folder.display()));
        job.env.push(format!("LD_PRELOAD={}", name.display()));
        let checked = self.program.artifact().unwrap_or_default();
        job.env
            .push(format!("JUDGE_CHECKED_PROGRAM={}", checked.display()));
        let (runner, problem) = (self.programs.runner(), self.programs.problem);
        let run = runner.execute_solution(&job, problem, case, Scheduling::Concurrent, NEVER)?;
        Ok(read_report(&run.outcome.stderr))
    }

    /// For each trace, the innermost call that lies in one of the student's files.
    fn own_places(&self, traces: &[Trace]) -> Result<BTreeSet<Place>> {
        let mut job = self.program.job(&[], self.limits);
        let file = self
            .program
            .artifact()
            .unwrap_or_default()
            .display()
            .to_string();
        job.argv = ["/usr/bin/env", "addr2line", "-a", "-i", "-e", &file]
            .map(String::from)
            .into();
        job.limits.output = MAX_SYMBOL_OUTPUT;
        let addresses: String = traces
            .iter()
            .flatten()
            .map(|address| format!("{address:x}\n"))
            .collect();
        let run = self
            .programs
            .runner()
            .execute(&job, &Data::from(addresses.into_bytes()))?;
        if !run.outcome.succeeded() {
            return Err(Error::machine(format!(
                "`addr2line` failed to name the line of a leak; install binutils\n{}",
                clip(&run.outcome.stderr, 5, 200)
            )));
        }
        let output = std::io::read_to_string(run.stdout()?).context("read the lines of a leak")?;
        // Each address is repeated on a line of its own, before its places.
        let mut of_addresses = output.split("\n0x");
        let of_trace = |trace: &Trace| {
            let answers: Vec<_> = of_addresses.by_ref().take(trace.len()).collect();
            let mut lines = answers.into_iter().flat_map(str::lines);
            lines.find_map(|line| self.own_place(line))
        };
        Ok(traces.iter().filter_map(of_trace).collect())
    }

    /// Reads `/build/./list.c:12 (discriminator 3)`.
    fn own_place(&self, text: &str) -> Option<Place> {
        let (path, rest) = text.rsplit_once(':')?;
        let file = self
            .solution
            .file_called(path)
            .filter(|file| !file.is_driver)?;
        Some((file.name.clone(), rest.split(' ').next()?.parse().ok()?))
    }
}

/// The traces in a run's standard error, if the report is there to its end.
fn read_report(stderr: &str) -> Option<Vec<Trace>> {
    let trace = |line: &str| -> Option<Trace> {
        let addresses = line.strip_prefix(MARK)?.split_whitespace();
        addresses
            .map(|address| u64::from_str_radix(address, 16).ok())
            .collect()
    };
    let mut traces: Vec<_> = stderr.lines().filter_map(trace).collect();
    traces.pop_if(|last| last.is_empty())?;
    Some(traces)
}
