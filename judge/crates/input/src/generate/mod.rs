//! Makes valid inputs by construction, from nothing or by a small change to another input.
//!
//! One walk over the description does both. Each value is drawn from a `pattern`, or kept from the
//! old input, within bounds that `range` has narrowed to what later conditions allow. What cannot
//! be steered is retried: the value, then the round, then the whole input, each a bounded number
//! of times. Nothing here may use floats, hash order or the clock: seeds are portable.

mod block;
mod cells;
mod compose;
mod edit;
mod graph;
mod grid;
mod layout;
mod list;
mod pattern;
mod plan;
mod range;
mod scalar;
mod size;
mod traits;

use std::collections::BTreeMap;

use self::pattern::{Memory, Pattern};
pub(super) use self::plan::Plan;
use self::range::{Outlook, Progress, Range};
pub use self::size::{Lengths, Size, Values};
pub(super) use self::traits::{Change, Trait};
use super::expr::Expr;
use super::random::Random;
use super::scope::{Broken, Scope};
use super::syntax::{BlockId, Description, FieldId, MAX_COUNT};
use super::value::{Input, Value};

const MAX_ATTEMPTS: usize = 400;
/// After this many attempts, the size is varied too.
const FAITHFUL_ATTEMPTS: usize = 12;
/// Roughly the values that may be drawn in vain before giving up.
const MAX_WASTE: usize = 3_000_000;

/// No valid input was found.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("no input could be generated: the condition that failed most is `{condition}`")]
pub struct Unsatisfiable {
    pub condition: String,
}

/// How much a mutation may change.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Reach {
    /// One cell or value, to learn whether the answer depends on it.
    Probe,
    Any,
}

impl Description {
    /// One valid input. The same seed and size give the same input on every machine.
    pub fn generate(&self, seed: u64, size: Size) -> Result<Input, Unsatisfiable> {
        self.generate_with_traits(seed, size)
            .map(|(input, _)| input)
    }

    pub(super) fn generate_with_traits(
        &self,
        seed: u64,
        size: Size,
    ) -> Result<(Input, Vec<Trait>), Unsatisfiable> {
        let mut maker = Maker::new(self, seed, size);
        let mut failures: BTreeMap<String, usize> = BTreeMap::new();
        for attempt in 1..=MAX_ATTEMPTS {
            match maker.input(Source::Fresh) {
                Ok(input) => return Ok((input, maker.traits)),
                Err(Stuck(condition)) => *failures.entry(condition).or_default() += 1,
            }
            if maker.drawn > MAX_WASTE && attempt > FAITHFUL_ATTEMPTS {
                break;
            }
            if attempt >= FAITHFUL_ATTEMPTS || maker.drawn > MAX_WASTE {
                // Conditions that cannot be steered are met more often by small inputs.
                maker.size =
                    Size::up_to(1 + maker.random.scaled(size.cap.clamp(64, 4096) as u64) as usize);
            } else if attempt >= FAITHFUL_ATTEMPTS / 2 {
                maker.size.values = Values::Mixed;
            }
        }
        let most = failures.into_iter().max_by_key(|(_, count)| *count);
        Err(Unsatisfiable {
            condition: most.map(|(condition, _)| condition).unwrap_or_default(),
        })
    }

    /// A different valid input close to `input`, if a few tries find one.
    pub fn mutate(&self, input: &Input, seed: u64) -> Option<Input> {
        self.mutate_within(input, seed, Reach::Any)
            .map(|(mutant, _)| mutant)
    }

    pub(super) fn mutate_within(
        &self,
        input: &Input,
        seed: u64,
        reach: Reach,
    ) -> Option<(Input, Option<Change>)> {
        let mut maker = Maker::new(self, seed, Size::FULL);
        maker.reach = reach;
        (0..8).find_map(|_| {
            maker.target = maker.pick_target(input)?;
            (maker.change, maker.shift) = (None, None);
            let mutant = maker.input(Source::Edit(&input.values)).ok()?;
            (mutant != *input).then_some((mutant, maker.change))
        })
    }
}

/// The condition that could not be met.
struct Stuck(String);

impl From<Broken<'_>> for Stuck {
    fn from(broken: Broken) -> Self {
        Self(broken.rule.text.clone())
    }
}

type Made<T> = Result<T, Stuck>;

/// Where a part of the input comes from.
#[derive(Clone, Copy)]
enum Source<T> {
    Fresh,
    /// This old part, repaired if what came before it has changed.
    Keep(T),
    /// The same, but changed if it is the target of the mutation or leads to it.
    Edit(T),
}

impl<T> Source<T> {
    fn and_then<U>(self, part: impl FnOnce(T) -> Option<U>) -> Source<U> {
        match self {
            Self::Fresh => Source::Fresh,
            Self::Keep(old) => part(old).map_or(Source::Fresh, Source::Keep),
            Self::Edit(old) => part(old).map_or(Source::Fresh, Source::Edit),
        }
    }

    fn old(self) -> Option<T> {
        match self {
            Self::Fresh => None,
            Self::Keep(old) | Self::Edit(old) => Some(old),
        }
    }
}

/// The state of one walk.
struct Maker<'a> {
    description: &'a Description,
    plan: &'a Plan,
    scope: Scope<'a>,
    random: Random,
    size: Size,
    /// For each scalar in a `repeat` under way, its pattern over the rounds.
    patterns: Vec<Option<Pattern>>,
    /// For each `repeat` under way, how many rounds it will have.
    counts: Vec<usize>,
    /// The current round of the innermost `repeat`, from 0, and its count.
    round: (usize, usize),
    /// For each count, the most that its rounds turned out to have room for.
    ceilings: Vec<i64>,
    memory: Memory,
    last_length: Option<i64>,
    /// Whether rounds share totals evenly, rather than the first taking what it likes.
    even: bool,
    /// Set while a round is tried again, when its patterns are what failed.
    retrying: bool,
    /// Values drawn so far, and how many more misses this attempt may have.
    drawn: usize,
    patience: usize,
    /// Seeds each outermost field afresh, so that a seed keeps its shapes at every size.
    salt: u64,
    /// How far tiny values stray. Fields share it, so that their values meet.
    tiny: u64,
    traits: Vec<Trait>,
    target: FieldId,
    reach: Reach,
    change: Option<Change>,
    /// How far the target moved, if later values of its block should move as far. That can keep a
    /// sum or a difference on which a rare answer depends.
    shift: Option<i64>,
}

impl<'a> Maker<'a> {
    fn new(description: &'a Description, seed: u64, size: Size) -> Self {
        let fields = description.fields.len();
        Self {
            description,
            plan: description.plan(),
            scope: Scope::new(description),
            random: Random::new(seed),
            size,
            patterns: vec![None; fields],
            counts: vec![0; fields],
            round: (0, 1),
            ceilings: vec![i64::MAX; fields],
            memory: Memory::default(),
            last_length: None,
            even: false,
            retrying: false,
            drawn: 0,
            patience: 0,
            salt: 0,
            tiny: 0,
            traits: Vec::new(),
            target: FieldId(0),
            reach: Reach::Any,
            change: None,
            shift: None,
        }
    }

    fn input(&mut self, source: Source<&[Value]>) -> Made<Input> {
        self.even = matches!(source, Source::Fresh) && !self.random.one_in(3);
        (self.round, self.retrying, self.patience) = ((0, 1), false, 100_000);
        (self.salt, self.tiny) = (
            self.random.bits(),
            self.random.pick(&[1, 1, 1, 2, 2, 3, 3, 5, 9, 20]),
        );
        self.traits.clear();
        let mut values = Vec::new();
        self.block(BlockId::ROOT, source, &mut values)?;
        Ok(Input { values })
    }

    /// Counts values that were made, each of which earns some more tries.
    fn progress(&mut self, values: usize) {
        self.drawn += values;
        self.patience += values * 64;
    }

    /// Counts tries that failed, and says whether to go on.
    fn persevere(&mut self, tries: usize) -> bool {
        self.drawn += tries;
        self.patience = self.patience.saturating_sub(tries);
        self.patience > 0
    }

    /// Records a trait, unless it belongs to just one round of many.
    fn note(&mut self, shaped: Trait) {
        if self.round.1 == 1 && !self.traits.contains(&shaped) {
            self.traits.push(shaped);
        }
    }

    fn pattern(&mut self, field: FieldId, count: usize) -> Pattern {
        let values = if self.retrying && self.size.values != Values::Tiny {
            Values::Mixed
        } else {
            self.size.values
        };
        let pattern = Pattern::new(values, self.tiny, count, &mut self.random.fork());
        if count > 1 {
            self.note(Trait::Pattern(field, pattern.shape as u8));
        }
        pattern
    }

    fn stuck<T>(&self, field: FieldId, complaint: &str) -> Made<T> {
        Err(Stuck(format!(
            "{} {complaint}",
            self.description[field].name
        )))
    }

    fn count(&self, field: FieldId, count: &Expr) -> Made<usize> {
        let count = self
            .scope
            .evaluate(count)
            .ok()
            .and_then(|count| usize::try_from(count).ok());
        count.filter(|&count| count <= MAX_COUNT).map_or_else(
            || self.stuck(field, &format!("has a size from 0 to {MAX_COUNT}")),
            Ok,
        )
    }

    /// The bounds of the field's next cell, which are not empty.
    #[inline]
    fn bounds(&self, field: FieldId) -> Made<(i64, i64)> {
        let bounds = self.description[field]
            .kind
            .atom()
            .and_then(|atom| self.scope.bounds(atom).ok());
        match bounds.map(Range::of).filter(|now| now.low <= now.high) {
            Some(now) => Ok(now
                .meet(self.plan.fields[field.0].range)
                .unwrap_or(now)
                .ends()),
            None => self.stuck(field, "has a value within its bounds"),
        }
    }

    fn outlook<'s>(
        &'s self,
        field: FieldId,
        subject: &'s Expr,
        bounds: (i64, i64),
        even: bool,
    ) -> Outlook<'s> {
        let progress = Progress {
            scope: &self.scope,
            field,
            counts: &self.counts,
            even,
        };
        Outlook {
            description: self.description,
            plan: self.plan,
            progress: Some(progress),
            subject,
            guess: Range::of(bounds),
        }
    }

    /// Narrows `bounds` to the values of `subject`, an aspect of `field`, that its guides allow.
    fn steer(&self, field: FieldId, subject: &Expr, bounds: (i64, i64)) -> Made<(i64, i64)> {
        let guides = &self.plan.fields[field.0].guides;
        let narrow = |bounds, even| {
            let mut outlook = self.outlook(field, subject, bounds, even);
            for guide in guides {
                if let Some(text) = &guide.text {
                    outlook.guess = outlook
                        .narrow(&guide.condition)
                        .ok_or_else(|| Stuck(text.clone()))?;
                }
            }
            Ok(outlook.guess.ends())
        };
        let shares = self.even && self.round.1 > 1 && self.description.totals > 0;
        let share = shares
            .then(|| {
                narrow(bounds, true)
                    .and_then(|share| narrow(share, false))
                    .ok()
            })
            .flatten();
        let allowed: Made<(i64, i64)> = share.map_or_else(|| narrow(bounds, false), Ok);
        let preferences = guides.iter().filter(|guide| guide.text.is_none());
        Ok(preferences.fold(allowed?, |bounds, guide| {
            let preferred = self
                .outlook(field, subject, bounds, false)
                .narrow(&guide.condition);
            preferred.map_or((bounds.0, bounds.0), Range::ends)
        }))
    }

    /// The guide, if any, that rules out this one value of `subject`.
    fn objection(&self, field: FieldId, subject: &Expr, value: i64) -> Option<&'a str> {
        let outlook = self.outlook(field, subject, (value, value), false);
        let mut guides = self.plan.fields[field.0].guides.iter();
        guides.find_map(|guide| {
            guide
                .text
                .as_deref()
                .filter(|_| !outlook.allows(&guide.condition, outlook.guess))
        })
    }
}
