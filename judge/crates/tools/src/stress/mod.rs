//! Searches for an input that breaks a submission, and shrinks it.
//!
//! `schedule` says what input number k is, `search` tries them in order, `bench` runs one, and
//! `reduce` makes a failure small.

mod bench;
mod cap;
mod corpus;
mod reduce;
mod schedule;
mod search;

use std::time::Duration;

use bench::{Bench, Found};
use judge_base::units::MIB;
use judge_base::{Error, Result};
use judge_engine::cache::{Data, Key, Shelf};
use judge_engine::{Engine, Explanation, Verdict};
use judge_problem::Problem;
use judge_problem::compare::Mismatch;
use judge_problem::language::Source;
pub use reduce::Reduction;
pub use search::{Budget, Tally};
use serde::{Deserialize, Serialize};

const REMEMBERED: usize = 16;
const LARGEST_REMEMBERED: u64 = 4 * MIB;

pub struct Hunt<'a> {
    pub problem: &'a Problem,
    pub source: &'a Source,
    pub seed: u64,
    pub budget: Budget,
    /// Undefined behaviour counts as a failure.
    pub sanitize: bool,
    pub explain: bool,
    /// Tried before anything is generated.
    pub first: Vec<Data>,
    /// Also try the problem's own tests, and mutations of them.
    pub use_tests: bool,
    /// Make inputs with the problem's generators alone.
    pub generators_only: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Counterexample {
    pub verdict: Verdict,
    pub input: String,
    pub expected: String,
    pub actual: String,
    pub reason: String,
    pub mismatch: Option<Box<Mismatch>>,
    pub stderr: String,
    pub explanation: Explanation,
    pub reduction: Reduction,
    /// The size of the first failing input.
    pub original_bytes: u64,
}

pub enum Outcome {
    DoesNotCompile(String),
    Searched {
        tally: Tally,
        counterexample: Option<Box<Counterexample>>,
    },
}

impl Hunt<'_> {
    /// After an interruption it still gives what it has.
    pub fn run(&self, engine: &Engine) -> Result<Outcome> {
        engine.require_builds(self.problem)?;
        let bench = match Bench::new(engine, self)? {
            Ok(bench) => bench,
            Err(log) => return Ok(Outcome::DoesNotCompile(log)),
        };
        let (tally, found) = engine.on_workers(|| search::search(&bench, self))?;
        let Some(found) = found else {
            return Ok(Outcome::Searched {
                tally,
                counterexample: None,
            });
        };
        let original_bytes = found.input.length;
        let (found, reduction) =
            engine.on_workers(|| reduce::reduce(&bench, found, self.budget.shrinking))?;
        let text = |data: &Data| {
            data.bytes()
                .map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
        };
        let counterexample = Counterexample {
            verdict: found.result.verdict,
            input: text(&found.input)?,
            expected: text(&found.answer)?,
            explanation: self.explanation(engine, &found)?,
            actual: found.output,
            reason: found.result.reason,
            mismatch: found.result.mismatch,
            stderr: self.source.with_own_names(&found.result.stderr),
            reduction,
            original_bytes,
        };
        Ok(Outcome::Searched {
            tally,
            counterexample: Some(Box::new(counterexample)),
        })
    }

    fn explanation(&self, engine: &Engine, found: &Found) -> Result<Explanation> {
        let plain = || Explanation::plain(&found.result.reason);
        match &found.finding {
            Some(finding) => Ok(finding.clone().into_explanation(self.source)),
            None if !self.explain => Ok(plain()),
            None => match engine.explain(self.problem, self.source, &found.input, &found.result) {
                Err(Error::Cancelled) => Ok(plain()),
                explained => explained,
            },
        }
    }
}

/// The counterexamples that were found for a file, by its path, so that they outlast edits.
pub struct Memory<'a> {
    engine: &'a Engine,
    key: Key,
    inputs: Vec<String>,
}

impl<'a> Memory<'a> {
    pub fn open(engine: &'a Engine, problem: &Problem, source: &Source) -> Result<Self> {
        let path = source.entry().path.canonicalize().unwrap_or_default();
        let generators = problem
            .generators()
            .map(|program| engine.program_key(Some(program)));
        let format = problem.input.as_ref().map(|format| &format.text);
        let inputs_come_from = (
            &problem.name,
            format,
            generators.collect::<Result<Vec<_>>>()?,
        );
        let key = Key::of(&("counterexamples", path.to_string_lossy(), inputs_come_from));
        let inputs = engine.cache().record(Shelf::Tests, key).unwrap_or_default();
        Ok(Self {
            engine,
            key,
            inputs,
        })
    }

    /// The latest comes first.
    pub fn inputs(&self) -> Vec<Data> {
        self.inputs
            .iter()
            .map(|input| input.clone().into_bytes().into())
            .collect()
    }

    pub fn add(mut self, input: &str) {
        if input.len() as u64 <= LARGEST_REMEMBERED {
            self.inputs.retain(|known| known != input);
            self.inputs.insert(0, input.to_owned());
            self.inputs.truncate(REMEMBERED);
            // Forgetting it costs only time.
            let _ = self
                .engine
                .cache()
                .store(Shelf::Tests, self.key, &self.inputs);
        }
    }
}

/// A counterexample fit for a student's page: small, the same in every run, and made without the
/// problem's hidden tests. `None` also where the problem cannot be stress-tested.
pub fn small_counterexample(
    engine: &Engine,
    problem: &Problem,
    source: &Source,
) -> Result<Option<Counterexample>> {
    const RUNS: u64 = 300;
    const LARGEST: usize = 2048;
    let Some(format) = problem
        .input
        .as_ref()
        .filter(|_| problem.reference.is_some())
    else {
        return Ok(None);
    };
    let source = &*problem.completed(source);
    let programs = [&problem.reference, &problem.validator]
        .map(Option::as_ref)
        .into_iter()
        .chain(problem.generators().map(Some));
    let programs = programs
        .map(|program| engine.program_key(program))
        .collect::<Result<Vec<_>>>()?;
    let key = Key::of(&(
        "counterexample",
        engine.verdict_key(problem, source)?,
        &format.text,
        programs,
    ));
    if let Some(known) = engine.cache().record(Shelf::Verdicts, key) {
        return Ok(known);
    }
    let hunt = Hunt {
        problem,
        source,
        seed: 1,
        budget: Budget {
            time: None,
            runs: Some(RUNS),
            large_inputs: false,
            shrinking: Duration::from_secs(10),
        },
        sanitize: false,
        explain: false,
        first: Vec::new(),
        use_tests: false,
        generators_only: false,
    };
    let found = match hunt.run(engine)? {
        _ if judge_base::interrupt::requested() => return Err(Error::Cancelled),
        Outcome::Searched { counterexample, .. } => counterexample.map(|it| *it),
        Outcome::DoesNotCompile(_) => None,
    };
    let found = found.filter(|it| it.input.len() <= LARGEST && it.reduction != Reduction::Flaky);
    // Forgetting it costs only time.
    let _ = engine.cache().store(Shelf::Verdicts, key, &found);
    Ok(found)
}
