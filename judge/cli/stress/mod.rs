//! `judge stress`: the smallest valid input that breaks a program.

mod setup;

use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use judge_base::files::{require_no_file, write_atomically};
use judge_base::units::Time;
use judge_base::{Digest, Error, Result};
use judge_engine::{CompileReport, HiddenPaths, shell_words};
use judge_problem::STRESS_PREFIX;
use judge_problem::language::Owner;
use judge_tools::stress::{
    Budget, Counterexample, Legality, Purpose, SavedCounterexamples, StressOutcome, StressSearch,
};

use super::compiler_flags::CompilerFlags;
use super::describe::Constraints;
use super::shared::Format;
use super::{Context, Exit};
use crate::report::ci::Case;
use crate::report::stress::{Guess, StressReport};

const DEFAULT_SEARCH: Duration = Duration::from_secs(10);
const SHRINKING: Duration = Duration::from_secs(20);
/// JSON readers keep numbers as doubles.
const SEED_BOUND: u64 = 1 << 53;
/// Fits the `int` in which many generators keep their seed.
const CHOSEN_SEED_BOUND: u64 = 1_000_000;

/// Search for an input that breaks a program, and shrink it
#[derive(Args)]
#[command(after_help = "\
Examples:
  judge stress sol.py --against brute.py
  judge stress sol.cpp -p 2206
  judge stress sol.py --against brute.py --input 'n: int(1, 8); a: array(n, int(-9, 9))'
  judge stress sol.cpp --against brute.cpp --gen gen.py")]
pub struct Arguments {
    /// A source file, or a folder that is one program
    file: PathBuf,
    /// A brute force without its flag, which is taken only to say so.
    #[arg(hide = true)]
    second_file: Option<PathBuf>,
    /// A folder, a name under ./problems or a bundled id [default: from the file's path]
    #[arg(short, long)]
    problem: Option<PathBuf>,
    /// A folder or a zip of samples to guess the input's format from [default: those beside the file]
    #[arg(long, value_name = "DIR|ZIP", conflicts_with = "problem")]
    tests: Option<PathBuf>,
    /// A program that is right, however slow. Without one, only crashes, limits and --checker count
    #[arg(long, value_name = "FILE")]
    against: Option<PathBuf>,
    /// A description of the input [default: guessed from the samples]
    #[arg(long, value_name = "TEXT|@FILE")]
    input: Option<String>,
    #[command(flatten)]
    constraints: Constraints,
    /// A program that exits with an error on an illegal input, which is then skipped
    #[arg(long, value_name = "FILE")]
    validator: Option<PathBuf>,
    /// A program that prints an input; its argument is a seed
    #[arg(long = "gen", value_name = "FILE")]
    generator: Option<PathBuf>,
    /// Shrink this failing input, a file or the name of one of the problem's tests
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// How long to search, not counting builds and shrinking [default: 10s, unless --runs is given]
    #[arg(long = "for", value_name = "TIME")]
    duration: Option<Time>,
    /// How many inputs to try at most
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    runs: Option<u64>,
    /// Repeat an earlier search [default: a new one each time]
    #[arg(long, value_name = "N", value_parser = seed_parser())]
    seed: Option<u64>,
    /// Write the counterexample there, as a test
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,
    #[command(flatten)]
    compiler: CompilerFlags,
    /// Build with run-time checks, and count undefined behaviour as a failure
    #[arg(long)]
    sanitize: bool,
    /// Do not run a failed input again to find the line at fault
    #[arg(long)]
    no_explain: bool,
}

impl Arguments {
    pub fn run(&self, context: &Context) -> Result<Exit> {
        if let Some(second) = &self.second_file {
            let flag = shell_words(["--against", &second.to_string_lossy()]);
            return Err(Error::usage("`stress` tests one program")
                .help(format!("to compare it with the second, write {flag}")));
        }
        // A mistake in the file's name is reported before its problem is looked for.
        std::fs::metadata(&self.file).map_err(|error| Error::unreadable(&self.file, error))?;
        let origin = self.origin()?;
        let mut problem = self.load(context, origin.as_ref())?;
        let (path, surroundings) = (
            problem.project_of(&self.file),
            self.compiler.surroundings()?,
        );
        let source = problem.read_with_surroundings(
            &path,
            &surroundings,
            Owner::User,
            context.source_options(),
        )?;
        context.notes(&source.notes);
        let source = problem.prepare_solution(&source);
        let mut hidden_paths = HiddenPaths::default();
        hidden_paths.add(&self.file);
        hidden_paths.add_problem(&problem);
        let engine = context.engine(hidden_paths)?;
        let sanitize = self.sanitizes(context, &problem, &source);
        self.save.as_deref().map(require_no_file).transpose()?;
        let read_given = |from: &PathBuf| setup::given_input(context, &engine, &problem, from);
        let mut given = self.from.as_ref().map(read_given).transpose()?;
        let guess = self.guess(context, &mut problem, origin.as_ref(), &mut given)?;
        context.console.begin("Searching", None);
        let earlier = SavedCounterexamples::open(&engine, &problem, &source)?;
        let is_own_problem =
            self.against.is_none() && self.input.is_none() && self.generator.is_none();
        let legality = match guess {
            Some(_) => Legality::Guessed,
            None if is_own_problem => Legality::Certain,
            None => Legality::Described,
        };
        let stress = StressSearch {
            known_answers: None,
            problem: &problem,
            solution: &source,
            purpose: Purpose::Debugging(legality),
            seed: self.seed.unwrap_or_else(any_seed),
            budget: self.budget(),
            sanitize,
            explain: !self.no_explain,
            use_tests: is_own_problem || guess.is_some(),
            generators_only: self.generator.is_some(),
            first: match given {
                Some(input) => vec![input],
                None if context.shared.rerun => Vec::new(),
                None => earlier.inputs(),
            },
        };
        let outcome = stress.run(&engine);
        context.console.end();
        if let (Err(_), Some(guess)) = (&outcome, &guess) {
            context.console.note(&guess.note());
        }
        let (tally, counterexample) = match outcome? {
            StressOutcome::Searched {
                tally,
                counterexample,
            } => (tally, counterexample),
            StressOutcome::DoesNotCompile(failure) => {
                context.console.error(&Error::usage(format!(
                    "{} does not compile:\n{}",
                    self.file.display(),
                    CompileReport::new(&source, &failure).text()
                )));
                context.report_to_ci(
                    "stress",
                    &[Case::of_compile_error(&problem.name, &source, &failure)],
                );
                return Ok(Exit::Unexpected);
            }
        };
        if tally.runs == 0 && !context.cancel.is_cancelled() {
            return Err(
                Error::usage("no input was tried").help("give the search more time with --for")
            );
        }
        // A folder that cannot be written must not cost the counterexample.
        let saved = counterexample
            .as_deref()
            .zip(self.save.as_ref())
            .map(|(found, folder)| save(found, folder));
        let shrunk_by =
            (counterexample.as_ref()).and_then(|found| found.guessed_description.clone());
        let report = StressReport {
            guess: guess.or(shrunk_by.map(Guess::of_generated)),
            has_reference: problem.can_answer(),
            source: &source,
            seed: stress.seed,
            sandbox: engine.level(),
            tally: &tally,
            counterexample: counterexample.as_deref(),
            again: self.again(stress.seed),
            saved_as: saved.clone().and_then(Result::ok),
        };
        match context.shared.format {
            Format::Human => context.console.print(report.human()),
            Format::Json => context.console.print(report.json()),
            Format::Junit => {}
        }
        context.report_to_ci("stress", &[report.case(&problem.name)]);
        context.precompile_later(&engine);
        let Some(found) = counterexample else {
            return Ok(Exit::AsExpected);
        };
        earlier.add(&found.input);
        saved.transpose().map(|_| Exit::Unexpected)
    }

    fn is_bounded(&self) -> bool {
        self.duration.is_some() || self.runs.is_some()
    }

    /// `--from` alone tries just that input.
    fn budget(&self) -> Budget {
        let is_bounded = self.is_bounded();
        Budget {
            time: self
                .duration
                .map(|time| time.0)
                .or((!is_bounded && self.from.is_none()).then_some(DEFAULT_SEARCH)),
            runs: self
                .runs
                .or((!is_bounded && self.from.is_some()).then_some(1)),
            large_inputs: true,
            shrinking: SHRINKING,
        }
    }

    /// The same call, which tries the counterexample first.
    fn again(&self, seed: u64) -> String {
        let given = std::env::args_os()
            .skip(1)
            .map(|word| word.to_string_lossy().into_owned());
        let seed = (self.seed.is_none() && self.from.is_none())
            .then(|| ["--seed".to_owned(), seed.to_string()]);
        shell_words(
            ["judge".to_owned()]
                .into_iter()
                .chain(given)
                .chain(seed.into_iter().flatten()),
        )
    }
}

pub fn seed_parser() -> clap::builder::RangedU64ValueParser {
    clap::value_parser!(u64).range(..SEED_BOUND)
}

pub fn any_seed() -> u64 {
    RandomState::new().hash_one(()) % CHOSEN_SEED_BOUND
}

/// Named for its contents, so that saving again adds nothing and replaces nothing.
fn save(found: &Counterexample, folder: &Path) -> Result<String> {
    let name = format!(
        "{STRESS_PREFIX}{}",
        &Digest::of(found.input.as_bytes()).to_string()[..8]
    );
    let input = folder.join(format!("{name}.in"));
    write_atomically(&input, found.input.as_bytes())?;
    if !found.unanswered {
        write_atomically(&input.with_extension("ans"), found.expected.as_bytes())?;
    }
    Ok(input.display().to_string())
}
