//! `judge try`: one run of a program, on the user's own streams.

use std::io;
use std::os::fd::AsFd;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use judge_base::units::Time;
use judge_base::{Error, Result, Verdict};
use judge_engine::cache::Data;
use judge_engine::{
    CompileReport, Engine, Explainer, Explanation, Flavor, HiddenPaths, TestCase, TestRunner,
};
use judge_problem::Problem;
use judge_problem::language::Owner;

use super::compiler_flags::CompilerFlags;
use super::inputs::read_input;
use super::{Context, Exit};
use crate::report::unjudged;

/// Enough for a brute force, and soon enough for a loop that never ends.
const TIME_LIMIT: Duration = Duration::from_secs(10);

/// Build a program and run it once, on a file or on what you type
#[derive(Args)]
#[command(after_help = "\
The program gets 10 s of CPU time and 256 MiB, unless --time-limit or --memory-limit says otherwise.

Examples:
  judge try sol.py
  judge try sol.cpp big.in -D LOCAL -I ~/ac-library")]
pub struct Arguments {
    /// A source file, or a folder that is one program
    file: PathBuf,
    /// The input [default: standard input]
    input: Option<PathBuf>,
    #[command(flatten)]
    compiler: CompilerFlags,
    /// Do not run a failed input again to find the line at fault
    #[arg(long)]
    no_explain: bool,
}

impl Arguments {
    pub fn run(&self, context: &Context) -> Result<Exit> {
        if !context.is_human() {
            return Err(Error::usage("this command has no JSON report")
                .help("its output is the program's own; `judge run` has one"));
        }
        let mut problem = Problem::bare("try");
        problem.limits.time = Time(TIME_LIMIT);
        problem.limits.forced.time = context.shared.time_limit;
        problem.limits.forced.memory = context.shared.memory_limit;
        let (surroundings, options) = (self.compiler.surroundings()?, context.source_options());
        let source =
            problem.read_with_surroundings(&self.file, &surroundings, Owner::User, options)?;
        context.notes(&source.notes);
        let solution = problem.prepare_solution(&source);
        let mut hidden_paths = HiddenPaths::default();
        hidden_paths.add(&self.file);
        let engine = context.engine(hidden_paths)?;
        let input = self.stored_input(context, &engine, &problem)?;

        let (console, programs) = (&context.console, engine.programs(&problem));
        console.begin("Building", None);
        let built = engine.on_workers(|| {
            engine.builder().expect_builds(&[&solution]);
            TestRunner::build(programs, &solution, Flavor::Contest)
        });
        console.end();
        let runner = match built? {
            Ok(runner) => runner,
            Err(failure) => {
                let report = CompileReport::new(&solution, &failure);
                console.status(unjudged::compile_error(&self.file, &report, &source));
                return Ok(Exit::Unexpected);
            }
        };
        context.precompile_later(&engine);
        let run = runner.run_live(input)?;
        if run.leaves_line_open {
            console.status("");
        }
        console.status(unjudged::ending(
            &self.file.display().to_string(),
            &run.result,
        ));
        if run.result.verdict == Verdict::Ac {
            return Ok(Exit::AsExpected);
        }
        console.begin("Explaining", None);
        let explanation = match run.input.filter(|_| !self.no_explain) {
            Some(input) => Explainer::new(programs, &solution)
                .explain(&TestCase::unanswered(&input), &run.result)?,
            None => Explanation::of_result(&run.result),
        };
        console.end();
        console.status(unjudged::crash(&run.result, &explanation, &source));
        Ok(Exit::Unexpected)
    }

    /// The input, if it lies in a file. It is then read as a test would be.
    fn stored_input(
        &self,
        context: &Context,
        engine: &Engine,
        problem: &Problem,
    ) -> Result<Option<Data>> {
        let path = self.input.as_deref().unwrap_or(Path::new("-"));
        let is_live = path == "-" && !stdin_is_file();
        (!is_live)
            .then(|| read_input(context, engine, problem, path))
            .transpose()
    }
}

fn stdin_is_file() -> bool {
    let stdin = io::stdin().as_fd().try_clone_to_owned();
    let metadata = stdin.and_then(|stdin| std::fs::File::from(stdin).metadata());
    metadata.is_ok_and(|metadata| metadata.is_file())
}
