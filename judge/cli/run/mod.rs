//! `judge run`: a verdict for each test, and why it failed.

mod submissions;
mod unanswered;
mod watch;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use clap::Args;
use judge_base::{Error, Result, Shard, Verdict};
use judge_engine::{
    Engine, Entry, Expectation, HiddenPaths, Judged, Plan, Selection, Status, redacted_stderr,
    shell_words,
};
use judge_problem::language::{Owner, Surroundings};
use judge_problem::{Origin, Problem};
use submissions::Submission;

use super::compiler_flags::CompilerFlags;
use super::context::BUNDLE;
use super::discover::discover;
use super::shared::Format;
use super::{Context, Exit};
use crate::report::ci::Case;
use crate::report::human::{self, Row, Table};
use crate::report::unjudged::RunResult;
use crate::report::{details, json};

/// Judge source files, or folders of them
#[derive(Args)]
#[command(after_help = "\
Examples:
  judge run sol.cpp -p 2206
  judge run sol.py --tests tests/ --watch
  judge run submissions/")]
pub struct Arguments {
    /// Source files, or folders to search for them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// A folder, a name under ./problems or a bundled id [default: from each submission's path]
    #[arg(short, long)]
    problem: Option<PathBuf>,
    /// A folder or a zip of tests, such as 1.in and 1.ans
    #[arg(long, value_name = "DIR|ZIP", conflicts_with = "problem")]
    tests: Option<PathBuf>,
    /// Take each folder as one submission of several files
    #[arg(long)]
    project: bool,
    /// Run only the samples
    #[arg(long)]
    samples: bool,
    /// Run also the tests that can no longer change the verdict or the score
    #[arg(long)]
    all_tests: bool,
    /// Do not run a failed test again to find the line at fault
    #[arg(long)]
    no_explain: bool,
    /// Judge only part K of N of the submissions
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    /// Run again whenever a file is saved
    #[arg(short, long)]
    watch: bool,
    /// List every test, with what it wrote to stderr
    #[arg(short, long)]
    verbose: bool,
    #[command(flatten)]
    compiler: CompilerFlags,
}

impl Submission {
    fn row<'a>(&self, entry: &'a Entry, judged: &'a Judged, flags: &[String]) -> Row<'a> {
        Row {
            judged,
            expectation: self.found.expectation.clone(),
            source: entry.source.as_deref().ok(),
            shrink: shrink_command(self, judged, flags),
        }
    }
}

impl Arguments {
    pub fn run(&self, context: &Context) -> Result<Exit> {
        if !self.watch {
            return self.run_once(context);
        }
        let found = discover(context, &self.paths, self.project)?;
        let given = self.given_problem()?;
        let origins = found.iter().filter_map(|found| {
            given
                .clone()
                .or_else(|| Origin::of_submission(&found.path, BUNDLE))
        });
        let folders = origins.filter_map(|origin| origin.folder().map(Path::to_owned));
        let watched = self
            .paths
            .iter()
            .cloned()
            .chain(folders)
            .chain(self.compiler.surroundings()?.include_folders)
            .chain(context.shared.checker.clone());
        watch::repeat(context, watched.collect(), || self.run_once(context))
    }

    fn given_problem(&self) -> Result<Option<Origin>> {
        match (&self.problem, &self.tests) {
            (Some(name), _) => Origin::named(name, BUNDLE).map(Some),
            (None, tests) => Ok(tests.as_deref().map(Origin::of_tests)),
        }
    }

    fn run_once(&self, context: &Context) -> Result<Exit> {
        let started = Instant::now();
        let mut submissions = self.submissions(context)?;
        let mut hidden_paths = HiddenPaths::default();
        self.paths.iter().for_each(|path| hidden_paths.add(path));
        submissions
            .iter()
            .for_each(|submission| hidden_paths.add_problem(&submission.problem));
        context.keep_shard(self.shard, &mut submissions, "submission", |submission| {
            self.portable_name(&submission.found.path)
        });
        let engine = context.engine(hidden_paths)?;
        let console = &*context.console;
        console.begin("Preparing", None);
        let entries = self.entries(context, &engine, &submissions)?;

        let widths = submissions
            .iter()
            .map(|submission| submission.problem.name.chars().count());
        let table = Table {
            problem_width: widths.max().unwrap_or(0),
            verbose: self.verbose,
        };
        let (is_human, mut flags) = (context.is_human(), context.shared.judging_flags());
        flags.extend(self.compiler.words());
        console.begin("Judging", Some(entries.len()));
        let mut results = engine.judge_all(&entries, &|index, judged| {
            console.advance();
            if is_human {
                let (entry, mut judged) = (&entries[index], judged.clone());
                complete(entry, &mut judged);
                console.print(table.submission(&submissions[index].row(entry, &judged, &flags)));
            }
        })?;
        let (mut shown, mut cases) = (Vec::new(), Vec::new());
        let mut failed_inputs = 0;
        for ((submission, entry), judged) in submissions.iter().zip(&entries).zip(&mut results) {
            complete(entry, judged);
            let mut runs = match judged.verdict {
                None | Some(Verdict::Ce | Verdict::Je) => Vec::new(),
                _ => unanswered::run(&engine, entry, &submission.unanswered)?,
            };
            if entries.len() > 1 && is_human {
                (runs.iter_mut())
                    .for_each(|run| run.name = format!("{} on {}", entry.name, run.name));
            }
            if is_human && let Ok(source) = &entry.source {
                runs.iter()
                    .for_each(|run| console.print(run.in_words(source)));
            }
            let mut case = Case::of_submission(&submission.row(entry, judged, &flags));
            // A crash or a time-out needs no answer to be wrong.
            if submission.found.expectation == Expectation::ACCEPTED {
                for run in runs.iter().filter(|run| run.result.verdict != Verdict::Ac) {
                    case.remarks.push(run.remark(&judged.submission));
                    failed_inputs += 1;
                }
            }
            cases.push(case);
            shown.push(RunResult::new(judged, runs, self.verbose));
        }
        console.end();
        if context.shared.format == Format::Json {
            console.print(json::document(&json::Results { results: &shown }));
        }
        let expectations: Vec<_> = submissions
            .iter()
            .map(|submission| submission.found.expectation.clone())
            .collect();
        if is_human {
            console.print(human::summary(
                &results,
                &expectations,
                failed_inputs,
                started.elapsed(),
            ));
        }
        context.report_to_ci("run", &cases);
        context.precompile_later(&engine);
        Ok(results
            .iter()
            .zip(expectations)
            .map(|(judged, expectation)| exit(judged, expectation))
            .chain((failed_inputs > 0).then_some(Exit::Unexpected))
            .max()
            .unwrap_or(Exit::AsExpected))
    }

    /// The same on machines that keep the files in different places.
    fn portable_name(&self, path: &Path) -> String {
        let here = std::env::current_dir().unwrap_or_default();
        let given = self.paths.iter().filter_map(|given| given.parent());
        let bases = [Path::new("."), &here]
            .into_iter()
            .chain(given.filter(|parent| parent.is_absolute()));
        let short = bases.filter_map(|base| path.strip_prefix(base).ok()).next();
        short.unwrap_or(path).to_string_lossy().into_owned()
    }

    fn selection(&self, origin: &Origin, problem: &Problem) -> Selection {
        if self.samples && !origin.holds_only_samples(&problem.stored) {
            Selection::Samples
        } else {
            Selection::All
        }
    }

    /// No submission may take another along.
    fn surroundings(&self, submissions: &[Submission]) -> Result<Surroundings> {
        let named = submissions.iter().filter(|it| !it.found.was_searched);
        Ok(Surroundings {
            withheld: Vec::from_iter(named.filter_map(|it| it.found.path.canonicalize().ok())),
            ..self.compiler.surroundings()?
        })
    }

    fn entries(
        &self,
        context: &Context,
        engine: &Engine,
        submissions: &[Submission],
    ) -> Result<Vec<Entry>> {
        let mut plans = HashMap::<_, Arc<Plan>>::new();
        let mut entries = Vec::new();
        let surroundings = self.surroundings(submissions)?;
        for Submission {
            found,
            origin,
            problem,
            ..
        } in submissions
        {
            // One bad file in a folder must not keep the others from their verdicts.
            let is_as_packaged = found.was_searched || context.source_options().language.is_none();
            let read = match problem
                .package
                .solution_at(&found.path)
                .filter(|_| is_as_packaged)
            {
                Some(solution) => solution.source.clone().map_err(Error::usage),
                None => {
                    let owner = if found.was_searched {
                        Owner::Anyone
                    } else {
                        Owner::User
                    };
                    let options = context.source_options();
                    let read =
                        problem.read_with_surroundings(&found.path, &surroundings, owner, options);
                    read.map(Arc::new)
                }
            };
            let source = match read {
                Err(error) if !found.was_searched => return Err(error),
                read => read.map_err(|error| error.to_string()),
            };
            source
                .iter()
                .for_each(|source| context.notes(&source.notes));
            if !plans.contains_key(origin) {
                context.warn_about(problem);
                plans.insert(
                    origin,
                    Arc::new(engine.plan(problem.clone(), self.selection(origin, problem))?),
                );
            }
            let is_shown =
                self.verbose || !context.is_human() || found.expectation == Expectation::ACCEPTED;
            entries.push(Entry {
                name: found.path.display().to_string(),
                source,
                plan: plans[origin].clone(),
                all_tests: self.all_tests,
                lists_failures: false,
                rerun: false,
                explain: is_shown && !self.no_explain,
            });
        }
        Ok(entries)
    }
}

/// Names the hidden files that a failure speaks of, and makes each test's stderr fit to be shown.
fn complete(entry: &Entry, judged: &mut Judged) {
    let Ok(source) = &entry.source else { return };
    let stderr = judged.failure.as_ref().map(|failure| &failure.stderr);
    if let Some(log) = judged.compiler_output.as_ref().or(stderr) {
        let hidden = source.hidden_files_named_in(log);
        // The hint for a CE would say that the file does not exist.
        if !hidden.is_empty() && judged.verdict == Some(Verdict::Ce) {
            judged.doubts.clear();
        }
        judged.doubts.extend(hidden);
    }
    let mut solution = None;
    for test in judged
        .tests
        .iter_mut()
        .filter(|test| !test.stderr.is_empty())
    {
        let solution = solution.get_or_insert_with(|| entry.plan.problem.prepare_solution(source));
        test.stderr = redacted_stderr(solution, &test.stderr);
    }
}

fn exit(judged: &Judged, expectation: Expectation) -> Exit {
    match (judged.verdict, judged.status) {
        (Some(Verdict::Je), _) => Exit::Fault,
        (_, Status::Unreadable) => Exit::WrongCall,
        _ if expectation.is_met(judged) => Exit::AsExpected,
        _ => Exit::Unexpected,
    }
}

fn shrink_command(submission: &Submission, judged: &Judged, flags: &[String]) -> Option<String> {
    let failure = judged
        .failure
        .as_ref()
        .filter(|failure| details::is_cut(failure))?;
    let problem = &submission.problem;
    let can_shrink = problem.input.is_some() && problem.reference.is_some();
    let name = submission.origin.argument();
    let words = [
        "judge",
        "stress",
        &judged.submission,
        "-p",
        &name,
        "--from",
        &failure.test,
    ];
    (can_shrink && matches!(judged.verdict?, Verdict::Wa | Verdict::Re))
        .then(|| shell_words(words.into_iter().chain(flags.iter().map(String::as_str))))
}
