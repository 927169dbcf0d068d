//! An input that might become a test, and what the search has learnt about it.

use super::answer::{AnswerSummary, TokenClass, digest};
use crate::description::Description;
use crate::generate::{Change, GenerateError, Generator, InputFeature, Reach, Size};

/// How many probes a parent's fragility is worth to its child.
const INHERITED_PROBES: u64 = 6;
/// The fixed-point unit of a rate.
const ALWAYS: u64 = 1 << 10;

/// How to make a candidate.
pub(crate) enum Proposal {
    Fresh {
        size: Size,
        seed: u64,
    },
    Mutate {
        parent: usize,
        reach: Reach,
        seed: u64,
    },
}

/// An input, with its answer once the reference has given one.
pub(crate) struct Candidate {
    pub text: Vec<u8>,
    pub digest: u64,
    pub features: Vec<InputFeature>,
    /// What generated it, until that is used to enlarge it. A mutant has none.
    pub recipe: Option<(Size, u64)>,
    /// The seed of the fresh input that it descends from.
    pub lineage: u64,
    pub output: Vec<u8>,
    pub answer: AnswerSummary,
    /// The class of its parent's answer, if that differs: it lies just across a threshold.
    pub beside: Option<(TokenClass, TokenClass)>,
    /// The sorts of slight change known to tip the outcome, between it and a parent or a child.
    pub tipping: Vec<Change>,
    /// How many changes to one value were tried, and how many of them changed the answer. One
    /// that changed its outcome counts twice.
    probes: u64,
    flips: u64,
    /// The rate of flips expected before any probe.
    prior: u64,
}

impl Candidate {
    /// The proposal's input, not yet answered. `None` if this one cannot be made, but another may.
    pub(crate) fn make(
        description: &Description,
        proposal: &Proposal,
        pool: &[Self],
    ) -> Result<Option<Self>, GenerateError> {
        let (syntax, plan) = (&description.syntax, &description.plan);
        let (input, mut features, change) = match *proposal {
            Proposal::Fresh { size, seed } => match Generator::generate(syntax, plan, seed, size) {
                Ok((input, features)) => (input, features, None),
                Err(GenerateError::Unsatisfiable { .. }) => return Ok(None),
                Err(too_large) => return Err(too_large),
            },
            Proposal::Mutate {
                parent,
                reach,
                seed,
            } => {
                let old = description.read(&pool[parent].text).ok();
                let Some((input, change)) =
                    old.and_then(|old| Generator::mutate(syntax, plan, &old, seed, reach))
                else {
                    return Ok(None);
                };
                let shapes = pool[parent].features.iter().filter(|feature| {
                    matches!(
                        feature,
                        InputFeature::Pattern(..) | InputFeature::Layout(..)
                    )
                });
                (input, shapes.copied().collect(), change)
            }
        };
        features.extend(plan.bounds_met(syntax, &input));
        let text = description.render(&input);
        let text_length = text.len() as u64;
        let (recipe, lineage) = match *proposal {
            Proposal::Fresh { size, seed } => (Some((size, seed)), seed),
            Proposal::Mutate { parent, .. } => (None, pool[parent].lineage),
        };
        Ok(Some(Self {
            digest: digest(&text),
            text,
            features,
            recipe,
            lineage,
            output: Vec::new(),
            answer: AnswerSummary::default(),
            beside: None,
            tipping: Vec::from_iter(change),
            probes: 0,
            flips: 0,
            prior: (ALWAYS * 8 / text_length.max(128)),
        }))
    }

    pub(crate) fn answer_with(&mut self, output: Vec<u8>) {
        self.answer = AnswerSummary::of(&output);
        self.output = output;
    }

    /// Lets a mutant, just answered, and its parent learn from each other.
    pub(crate) fn compare(&mut self, parent: &mut Self, reach: Reach) {
        let tipped = parent.answer.outcome() != self.answer.outcome();
        if reach == Reach::Probe {
            parent.probes += 1;
            parent.flips += u64::from(tipped) + u64::from(parent.output != self.output);
        }
        self.prior = parent.flip_rate() * 7 / 8;
        if parent.answer.class != self.answer.class {
            self.beside = parent.answer.class;
        }
        if !tipped {
            self.tipping.clear();
        }
        let new = self
            .tipping
            .first()
            .filter(|change| !parent.tipping.contains(change));
        parent.tipping.extend(new);
    }

    fn flip_rate(&self) -> u64 {
        (self.flips * ALWAYS + self.prior * INHERITED_PROBES) / (self.probes + INHERITED_PROBES)
    }

    /// Grows with the number of values that the answer depends on. The more there are, the more a
    /// program has to get right.
    pub(crate) fn fragility(&self) -> u64 {
        self.flip_rate() * self.text.len().isqrt() as u64
    }
}
