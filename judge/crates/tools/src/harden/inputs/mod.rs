//! Makes new legal inputs, by whatever means a problem offers.
//!
//! A description generates and mutates them. Without one, a test's text is `edit`ed, or mutated by a
//! description that is inferred from the tests, and the validators say which results are legal.

mod edit;

use std::collections::HashSet;
use std::sync::Mutex;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use judge_base::text::{Repairs, tidy_blanks};
use judge_base::{Digest, Error, Result};
use judge_engine::cache::Data;
use judge_engine::{Engine, Event, TestCase, lock};
use judge_input::{Description, Lengths, Random, Size, Values, infer};
use judge_problem::Problem;

/// A larger input changes too little with each step to repay its cost.
pub(super) const LARGEST_INPUT: u64 = 256 << 10;
/// One input in so many is made afresh, and not from a parent.
const FRESH: usize = 8;
/// No more inputs are expected after so many useless ones in a row. One that took a process to make
/// or to refuse counts `PROCESS` times.
const MOST_UNUSED: u64 = 20_000;
const PROCESS: u64 = 20;
/// A description is inferred from so many of the shortest tests.
const SAMPLES: usize = 12;
/// No format allows this, so a validator that accepts it says nothing about an edited test.
const JUNK: &[u8] = b"\x01 -x\n\n\x7f 0.-\n";

/// Whether the problem has a validator, which can say which edits of its tests are legal.
pub fn has_validators(problem: &Problem) -> bool {
    let package = &problem.package;
    problem.validator.is_some() || package.validators.len() + package.unusable_validators.len() > 0
}

pub(super) struct InputSource<'a> {
    engine: &'a Engine,
    spaces: &'a [Problem],
    /// Whether there is no description, and the validators can be trusted to do its work.
    pub edits_tests: bool,
    inferred: Option<Description>,
    /// Each input that was made, with the audience that it was made for.
    seen: Mutex<HashSet<(Digest, usize)>>,
    unused: AtomicU64,
}

impl<'a> InputSource<'a> {
    /// `tests` come shortest first.
    pub(super) fn new(
        engine: &'a Engine,
        spaces: &'a [Problem],
        tests: &[&TestCase],
    ) -> Result<Self> {
        let mut source = Self {
            engine,
            spaces,
            edits_tests: false,
            inferred: None,
            seen: Mutex::default(),
            unused: AtomicU64::new(0),
        };
        let problem = &spaces[0];
        if problem.input.is_some() || !has_validators(problem) {
            return Ok(source);
        }
        if let Some(doubt) = source.doubt_about_validators(tests)? {
            if problem.generators().next().is_none() {
                return Err(Error::usage(format!(
                    "{} has no way to make inputs, as {doubt}",
                    problem.name
                ))
                .help("mend the validator, or add an `input` description or a `generator`"));
            }
            engine.emit(Event::Note(&format!(
                "only the generators make inputs, as {doubt}"
            )));
            return Ok(source);
        }
        let small = tests
            .iter()
            .filter(|test| test.input.length <= LARGEST_INPUT);
        let samples = small.take(SAMPLES).map(|test| test.input.bytes());
        let samples = samples.collect::<Result<Vec<_>>>()?;
        let samples: Vec<&[u8]> = samples.iter().map(|sample| &**sample).collect();
        source.edits_tests = true;
        source.inferred = infer(&samples, None).ok().map(|it| it.description);
        Ok(source)
    }

    /// Why the validators cannot tell which edits of a test are legal.
    fn doubt_about_validators(&self, tests: &[&TestCase]) -> Result<Option<String>> {
        let problem = &self.spaces[0];
        if !problem.package.unusable_validators.is_empty() {
            return Ok(Some(
                "a validator cannot be run here (`judge check` says why)".into(),
            ));
        }
        let mut complaint = None;
        for test in tests.iter().take(SAMPLES) {
            complaint = self.engine.programs(problem).validate_input(&test.input)?;
            if complaint.is_none() {
                break;
            }
        }
        Ok(match complaint {
            Some(complaint) => Some(format!("the validator refuses its own tests ({complaint})")),
            None => (self.is_legal(problem, &JUNK.to_vec().into())?)
                .then(|| "the validator accepts even nonsense".into()),
        })
    }

    /// Whether it has been long since a new input turned up.
    pub(super) fn is_dry(&self) -> bool {
        self.unused.load(Relaxed) > MOST_UNUSED
    }

    /// One try at a legal input, as a rule close to `parent`, that this `audience` has not had yet.
    pub(super) fn next(
        &self,
        parent: Option<&Data>,
        audience: usize,
        random: &mut Random,
    ) -> Result<Option<Data>> {
        let space = &self.spaces[random.below(self.spaces.len())];
        let can_change = space.input.is_some() || self.edits_tests;
        let made = match parent {
            Some(parent) if can_change && !random.one_in(FRESH) => {
                self.changed(space, &parent.bytes()?, random)
            }
            _ => self.fresh(space, random)?,
        };
        self.unused.fetch_add(1, Relaxed);
        // A test is stored and reported as text.
        let made = made.filter(|it| it.len() as u64 <= LARGEST_INPUT && str::from_utf8(it).is_ok());
        let is_new = |input: &Data| lock(&self.seen).insert((input.digest, audience));
        let Some(input) = made.map(Data::from).filter(is_new) else {
            return Ok(None);
        };
        if !self.is_legal(space, &input)? {
            self.unused.fetch_add(PROCESS, Relaxed);
            return Ok(None);
        }
        self.unused.store(0, Relaxed);
        Ok(Some(input))
    }

    /// A validator that is only ever shown good inputs may well crash on a bad one.
    fn is_legal(&self, space: &Problem, input: &Data) -> Result<bool> {
        match self.engine.programs(space).validate_input(input) {
            Err(Error::Fault(_)) if space.input.is_none() => Ok(false),
            complaint => Ok(complaint?.is_none()),
        }
    }

    fn changed(&self, space: &Problem, parent: &[u8], random: &mut Random) -> Option<Vec<u8>> {
        // Near a peak, each further step is one more chance to spoil what a good one gains.
        let steps = if random.one_in(3) {
            2 + random.scaled(2)
        } else {
            1
        };
        let inferred = self.inferred.as_ref().filter(|_| random.one_in(3));
        let Some(description) = space.description().or(inferred) else {
            return edit::edited(str::from_utf8(parent).ok()?, steps, random).map(Vec::from);
        };
        let parent = description.read(parent).ok()?;
        let child =
            (0..steps).try_fold(parent, |input, _| description.mutate(&input, random.bits()));
        Some(description.render(&child?))
    }

    fn fresh(&self, space: &Problem, random: &mut Random) -> Result<Option<Vec<u8>>> {
        let generators: Vec<_> = space.generators().collect();
        let description = space.description().or(self.inferred.as_ref());
        if !generators.is_empty() && (description.is_none() || random.one_in(2)) {
            self.unused.fetch_add(PROCESS, Relaxed);
            // The seed fits the `int` in which many generators keep it.
            let (generator, seed) = (random.pick(&generators), random.below(1 << 30) as u64);
            let text = self.engine.programs(space).generate(generator, seed)?;
            let tidied = |description: &Description| {
                let verbatim = description.verbatim(&text);
                verbatim.unwrap_or_else(|| tidy_blanks(&text, &mut Repairs::default()))
            };
            return Ok(Some(space.description().map(tidied).unwrap_or(text)));
        }
        Ok(description.and_then(|description| {
            let size = Size {
                cap: 1 + random.scaled(description.longest().clamp(1, 256) as u64) as usize,
                lengths: random.pick(&[Lengths::Mixed, Lengths::Long, Lengths::Longest]),
                values: random.pick(&[Values::Mixed, Values::Uniform, Values::Extreme]),
            };
            let input = description.generate(random.bits(), size).ok()?;
            Some(description.render(&input))
        }))
    }
}
