//! An input that might become a test, and what the search has learnt about it.

use super::answer::{Answer, Class, digest};
use super::schedule::Job;
use crate::input::generate::Trait;
use crate::input::syntax::Description;

/// How many probes a parent's fragility is worth to its child.
const INHERITED_PROBES: u64 = 6;
/// The fixed-point unit of a rate.
const ALWAYS: u64 = 1 << 10;

pub struct Candidate {
    pub text: Vec<u8>,
    pub digest: u64,
    pub traits: Vec<Trait>,
    pub output: Vec<u8>,
    pub answer: Answer,
    /// The class of its parent's answer, if that differs: it lies just across a threshold.
    pub beside: Option<(Class, Class)>,
    /// How many changes to one value were tried, and how many of them changed the answer.
    probes: u64,
    flips: u64,
    /// The rate of flips expected before any probe.
    prior: u64,
}

impl Candidate {
    /// The job's input, not yet answered.
    pub fn make(description: &Description, job: &Job, pool: &[Self]) -> Option<Self> {
        let (input, mut traits) = match *job {
            Job::Fresh { size, seed } => description.generate_with_traits(seed, size).ok()?,
            Job::Mutate {
                parent,
                reach,
                seed,
            } => {
                let old = description.read(&pool[parent].text).ok()?;
                let shapes = pool[parent]
                    .traits
                    .iter()
                    .filter(|shaped| !matches!(shaped, Trait::Corner(_) | Trait::Bound(..)));
                (
                    description.mutate_within(&old, seed, reach)?,
                    shapes.copied().collect(),
                )
            }
        };
        traits.extend(description.bounds_met(&input));
        let text = description.render(&input);
        Some(Self {
            digest: digest(&text),
            text,
            traits,
            output: Vec::new(),
            answer: Answer::default(),
            beside: None,
            probes: 0,
            flips: 0,
            prior: ALWAYS / 16,
        })
    }

    pub fn answer_with(&mut self, output: Vec<u8>) {
        self.answer = Answer::of(&output);
        self.output = output;
    }

    pub fn note_probe(&mut self, probe: &Self) {
        self.probes += 1;
        self.flips += u64::from(probe.output != self.output);
    }

    pub fn inherit(&mut self, parent: &Self) {
        self.prior = parent.flip_rate() * 7 / 8;
        self.beside = parent
            .answer
            .class
            .filter(|_| parent.answer.class != self.answer.class);
    }

    fn flip_rate(&self) -> u64 {
        (self.flips * ALWAYS + self.prior * INHERITED_PROBES) / (self.probes + INHERITED_PROBES)
    }

    /// Grows with the number of values that the answer depends on. The more there are, the more a
    /// program has to get right.
    pub fn fragility(&self) -> u64 {
        self.flip_rate() * self.text.len() as u64
    }
}
