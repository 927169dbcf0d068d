//! Makes valid inputs by construction, from nothing or by a small change to another input.
//!
//! One walk over the description does both. Each value is drawn from a `pattern`, or kept from the
//! old input, within bounds that `evaluate` has narrowed to what later conditions allow. What cannot
//! be steered is retried: the value, then the round, then the whole input, each a bounded number
//! of times. Nothing here may use floats, hash order or the clock: seeds are portable.

mod block;
mod budget;
mod cells;
mod compose;
mod constraints;
mod edit;
mod evaluate;
mod features;
mod footprint;
mod graph;
mod grid;
mod layout;
mod length;
mod list;
mod pattern;
mod plan;
mod planning;
mod polygon;
mod range;
mod route;
mod running;
mod scalar;
mod size;
mod text;

use std::collections::BTreeMap;

use self::budget::Budget;
use self::evaluate::{Progress, RangeEvaluator};
pub(super) use self::features::{Change, InputFeature};
pub(super) use self::footprint::MAX_INPUT_GIB;
use self::pattern::{Pattern, RecentValues};
pub(super) use self::plan::Plan;
use self::range::Range;
pub use self::size::{Lengths, Size, Values};
use super::expr::Expr;
use super::ids::{BlockId, FieldId};
use super::random::Random;
use super::scope::{BrokenRule, Scope};
use super::syntax::{Field, MAX_COUNT, Syntax};
use super::value::{Input, Value};

const MAX_ATTEMPTS: usize = 400;
/// After this many attempts, the size is varied too.
const FAITHFUL_ATTEMPTS: usize = 12;
/// Roughly the values that may be drawn in vain before giving up.
const MAX_WASTE: usize = 3_000_000;

/// Why no input was generated.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum GenerateError {
    /// No valid input was found.
    #[error("no input could be generated: the condition that failed most is `{condition}`")]
    Unsatisfiable {
        /// The condition as written, or in words if a kind implies it.
        condition: String,
    },
    /// The input was given up, since it would not fit in memory.
    #[error(
        "`{field}`, on line {line} of the description, makes an input take more than {MAX_INPUT_GIB} GiB of memory; lower the sizes and counts in and around it, or bound their sum with `require total(...) <= ...`"
    )]
    TooLarge {
        /// The name of the field that passes the limit, or its text.
        field: String,
        /// Where it is written, from 1.
        line: usize,
    },
}

/// How much a mutation may change.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Reach {
    /// One cell or value, to learn whether the answer depends on it.
    Probe,
    Any,
}

impl Generator<'_> {
    /// One valid input of about `size`, and what sets it apart.
    pub(crate) fn generate(
        syntax: &Syntax,
        plan: &Plan,
        seed: u64,
        size: Size,
    ) -> Result<(Input, Vec<InputFeature>), GenerateError> {
        let mut generator = Generator::new(syntax, plan, seed, size);
        let mut failures: BTreeMap<String, usize> = BTreeMap::new();
        for attempt in 1..=MAX_ATTEMPTS {
            match generator.input(Source::Fresh) {
                Ok(input) => return Ok((input, generator.features)),
                Err(Unmet(condition)) => *failures.entry(condition).or_default() += 1,
            }
            if let Some(field) = generator.budget.oversized {
                let Field { name, line, .. } = &syntax[field];
                return Err(GenerateError::TooLarge {
                    field: name.clone(),
                    line: *line,
                });
            }
            if generator.drawn > MAX_WASTE && attempt > FAITHFUL_ATTEMPTS {
                break;
            }
            if attempt >= FAITHFUL_ATTEMPTS || generator.drawn > MAX_WASTE {
                // Conditions that cannot be steered are met more often by small inputs.
                generator.size = Size::up_to(
                    1 + generator.random.scaled(size.cap.clamp(64, 4096) as u64) as usize,
                );
            } else if attempt >= FAITHFUL_ATTEMPTS / 2 {
                generator.size.values = Values::Mixed;
            }
        }
        let most = failures.into_iter().max_by_key(|(_, count)| *count);
        Err(GenerateError::Unsatisfiable {
            condition: most.map(|(condition, _)| condition).unwrap_or_default(),
        })
    }

    /// A different valid input close to `input`, and the change if it was a slight one.
    pub(crate) fn mutate(
        syntax: &Syntax,
        plan: &Plan,
        input: &Input,
        seed: u64,
        reach: Reach,
    ) -> Option<(Input, Option<Change>)> {
        let mut generator = Generator::new(syntax, plan, seed, Size::FULL);
        generator.reach = reach;
        (0..8).find_map(|_| {
            generator.target = generator.pick_target(input)?;
            (generator.change, generator.shift) = (None, None);
            let mutant = generator.input(Source::Edit(&input.values)).ok()?;
            (mutant != *input).then_some((mutant, generator.change))
        })
    }
}

/// The condition that could not be met.
struct Unmet(String);

impl From<BrokenRule<'_>> for Unmet {
    fn from(broken: BrokenRule) -> Self {
        Self(broken.rule.text.clone())
    }
}

type Made<T> = Result<T, Unmet>;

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

/// Bounds before and after steering.
#[derive(Clone, Copy)]
struct Steered {
    from: (i64, i64),
    to: (i64, i64),
}

/// The state of one walk.
pub(crate) struct Generator<'a> {
    syntax: &'a Syntax,
    plan: &'a Plan,
    scope: Scope<'a>,
    random: Random,
    size: Size,
    /// For each scalar in a `repeat` under way, its pattern over the rounds.
    patterns: Vec<Option<Pattern>>,
    /// For each field that is steered alike in every round, what the last round worked out.
    steered: Vec<Option<Steered>>,
    /// For each `repeat` under way, how many rounds it will have.
    counts: Vec<usize>,
    /// The current round of the innermost `repeat`, from 0, and its count.
    round: (usize, usize),
    /// For each count, the most that its rounds turned out to have room for.
    ceilings: Vec<i64>,
    recent: RecentValues,
    last_length: Option<i64>,
    /// Whether rounds share totals evenly, rather than the first taking what it likes.
    even: bool,
    /// Set while a round is tried again, when its patterns are what failed.
    retrying: bool,
    /// Values drawn so far, and how many more misses this attempt may have.
    drawn: usize,
    retries_left: usize,
    budget: Budget,
    /// Seeds each outermost field afresh, so that a seed keeps its shapes at every size.
    salt: u64,
    /// How far tiny values stray. Fields share it, so that their values meet.
    tiny: u64,
    features: Vec<InputFeature>,
    target: FieldId,
    reach: Reach,
    change: Option<Change>,
    /// How far the target moved, if later values of its block should move as far. That can keep a
    /// sum or a difference on which a rare answer depends.
    shift: Option<i64>,
}

impl<'a> Generator<'a> {
    fn new(syntax: &'a Syntax, plan: &'a Plan, seed: u64, size: Size) -> Self {
        let fields = syntax.fields.len();
        Self {
            syntax,
            plan,
            scope: Scope::new(syntax),
            random: Random::new(seed),
            size,
            patterns: vec![None; fields],
            steered: vec![None; fields],
            counts: vec![0; fields],
            round: (0, 1),
            ceilings: vec![i64::MAX; fields],
            recent: RecentValues::default(),
            last_length: None,
            even: false,
            retrying: false,
            drawn: 0,
            retries_left: 0,
            budget: Budget::default(),
            salt: 0,
            tiny: 0,
            features: Vec::new(),
            target: FieldId(0),
            reach: Reach::Any,
            change: None,
            shift: None,
        }
    }

    fn input(&mut self, source: Source<&[Value]>) -> Made<Input> {
        self.even = matches!(source, Source::Fresh) && !self.random.one_in(3);
        (self.round, self.retrying, self.retries_left) = ((0, 1), false, 100_000);
        (self.salt, self.tiny) = (
            self.random.bits(),
            self.random.pick(&[1, 1, 1, 2, 2, 3, 3, 5, 9, 20]),
        );
        self.features.clear();
        self.budget.start_attempt();
        let mut values = Vec::new();
        self.block(BlockId::ROOT, source, &mut values)?;
        if !self.syntax.may_be_ambiguous {
            return Ok(Input { values });
        }
        let text = self.syntax.render(&Input { values });
        self.syntax
            .read(&text)
            .map_err(|_| Unmet("the text shows where each field and round ends".into()))
    }

    /// Counts values that were made, each of which earns some more tries.
    fn earn_retries(&mut self, values: usize) {
        self.drawn += values;
        self.retries_left += values * 64;
    }

    /// Counts tries that failed, and says whether to go on.
    fn spend_retries(&mut self, tries: usize) -> bool {
        self.drawn += tries;
        self.retries_left = self.retries_left.saturating_sub(tries);
        self.retries_left > 0
    }

    /// Records a feature, unless it belongs to just one round of many.
    fn record_feature(&mut self, feature: InputFeature) {
        if self.round.1 == 1 && !self.features.contains(&feature) {
            self.features.push(feature);
        }
    }

    #[inline]
    fn pattern(&mut self, field: FieldId, count: usize) -> Pattern {
        let values = if self.retrying && self.size.values != Values::Tiny {
            Values::Mixed
        } else {
            self.size.values
        };
        let mut random = self.random.fork();
        let pattern = match values {
            Values::Lowest | Values::Highest | Values::Uniform => Pattern::plain(values),
            _ => Pattern::new(values, self.tiny, count, &mut random),
        };
        if count > 1 {
            self.record_feature(InputFeature::Pattern(field, pattern.shape as u8));
        }
        pattern
    }

    fn unmet<T>(&self, field: FieldId, complaint: &str) -> Made<T> {
        Err(Unmet(format!("{} {complaint}", self.syntax[field].name)))
    }

    #[inline]
    fn count(&self, field: FieldId, count: &Expr) -> Made<usize> {
        let count = self
            .scope
            .evaluate(count)
            .ok()
            .and_then(|count| usize::try_from(count).ok());
        count.filter(|&count| count <= MAX_COUNT).map_or_else(
            || self.unmet(field, &format!("has a size from 0 to {MAX_COUNT}")),
            Ok,
        )
    }

    /// The bounds of the field's next cell, which are not empty.
    #[inline]
    fn bounds(&self, field: FieldId) -> Made<(i64, i64)> {
        let bounds = self.syntax[field]
            .kind
            .atom()
            .and_then(|atom| self.scope.bounds(atom).ok());
        match bounds.map(Range::of).filter(|now| now.low <= now.high) {
            Some(now) => Ok(now
                .meet(self.plan.fields[field.0].range)
                .unwrap_or(now)
                .ends()),
            None => self.unmet(field, "has a value within its bounds"),
        }
    }

    fn evaluator<'s>(
        &'s self,
        field: FieldId,
        subject: &'s Expr,
        bounds: (i64, i64),
        even: bool,
    ) -> RangeEvaluator<'s> {
        let progress = Progress {
            scope: &self.scope,
            field,
            counts: &self.counts,
            even,
        };
        RangeEvaluator {
            syntax: self.syntax,
            plan: self.plan,
            progress: Some(progress),
            subject,
            guess: Range::of(bounds),
        }
    }

    /// Narrows `bounds` to the values of `subject`, an aspect of `field`, that its constraints allow.
    fn steer(&self, field: FieldId, subject: &Expr, bounds: (i64, i64)) -> Made<(i64, i64)> {
        let constraints = &self.plan.fields[field.0].constraints;
        let narrow = |bounds, even| {
            let mut evaluator = self.evaluator(field, subject, bounds, even);
            for constraint in constraints {
                if let Some(text) = &constraint.text {
                    evaluator.guess = evaluator
                        .narrow(&constraint.condition)
                        .ok_or_else(|| Unmet(text.clone()))?;
                }
            }
            Ok(evaluator.guess.ends())
        };
        let shares = self.even && self.round.1 > 1 && self.syntax.totals > 0;
        let share = shares
            .then(|| {
                narrow(bounds, true)
                    .and_then(|share| narrow(share, false))
                    .ok()
            })
            .flatten();
        let allowed: Made<(i64, i64)> = share.map_or_else(|| narrow(bounds, false), Ok);
        let preferences = constraints
            .iter()
            .filter(|constraint| constraint.text.is_none());
        Ok(preferences.fold(allowed?, |bounds, constraint| {
            let preferred = self
                .evaluator(field, subject, bounds, false)
                .narrow(&constraint.condition);
            preferred.map_or((bounds.0, bounds.0), Range::ends)
        }))
    }

    /// [`Self::steer`] for a scalar or a list's length. Steering costs more than making a short
    /// word, so it is done once for all rounds if they cannot differ.
    #[inline]
    fn steer_once(&mut self, field: FieldId, subject: &Expr, from: (i64, i64)) -> Made<(i64, i64)> {
        if let Some(steered) = self.steered[field.0].filter(|steered| steered.from == from) {
            return Ok(steered.to);
        }
        let to = self.steer(field, subject, from)?;
        if self.plan.fields[field.0].is_steered_alike {
            self.steered[field.0] = Some(Steered { from, to });
        }
        Ok(to)
    }

    /// The constraint, if any, that rules out this one value of `subject`.
    fn violated_constraint(&self, field: FieldId, subject: &Expr, value: i64) -> Option<&'a str> {
        let evaluator = self.evaluator(field, subject, (value, value), false);
        let mut constraints = self.plan.fields[field.0].constraints.iter();
        constraints.find_map(|constraint| {
            let text = constraint.text.as_deref()?;
            (!evaluator.allows(&constraint.condition, evaluator.guess)).then_some(text)
        })
    }
}
