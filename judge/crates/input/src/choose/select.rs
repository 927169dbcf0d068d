//! Picks the candidates that together cover the most: sizes, bounds, shapes and answers.
//!
//! Each goal is worth less every time it is covered again, so a greedy choice spreads out.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap};

use super::answer::TokenClass;
use super::candidate::Candidate;
use crate::generate::{Change, InputFeature};

const UNIT: u64 = 1 << 12;
/// With more outcomes than this, the words are computed strings and their variety means nothing.
const MAX_OUTCOMES: usize = 12;

/// Size relative to the rest of the pool.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Tier {
    Tiny,
    Small,
    Medium,
    Large,
}

const TIERS: [Tier; 4] = [Tier::Tiny, Tier::Small, Tier::Medium, Tier::Large];

/// Something that the chosen tests should cover.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Goal {
    Size(Tier),
    Lineage(u64),
    Input(InputFeature),
    /// A feature of a large input, or on another.
    SizedInput(InputFeature, bool),
    Class(Option<(TokenClass, TokenClass)>),
    /// The sign of the answer or its word, and how many outcomes the pool has.
    Outcome(Option<TokenClass>, u64),
    /// The same for a lone answer such as `-1` beside many others, which needs fewer tests.
    Sentinel(Option<TokenClass>),
    SizedOutcome(Option<TokenClass>, Tier),
    /// A mutation turned this class into that outcome.
    Beside((TokenClass, TokenClass), Option<TokenClass>),
    /// This sort of change led to that outcome from another.
    Threshold(Change, Option<TokenClass>),
}

impl Goal {
    /// What covering it is worth when `times` of the `keep` tests already do.
    fn worth(self, times: u64, keep: u64) -> u64 {
        let (weight, fading) = match self {
            // Each size and outcome is owed its share, and gains little beyond it.
            Self::Size(Tier::Large) if times * 10 < keep * 3 => (100, 1),
            Self::Size(Tier::Medium) if times * 5 < keep => (5, 1),
            Self::Size(Tier::Tiny) => (2, times + 1),
            Self::Size(_) => (2, 1),
            Self::Outcome(_, outcomes) if times * outcomes * 10 < keep * 7 => (24, 1),
            Self::Outcome(..) => (80, times + 5),
            Self::Sentinel(Some(TokenClass::Number(0))) => (6, times + 2),
            Self::Sentinel(_) if times * 4 < keep => (12, 1),
            Self::Sentinel(_) => (24, times + 2),
            Self::SizedOutcome(..) => (8, times + 2),
            Self::Threshold(..) => (5, times + 1),
            Self::Class(_) | Self::Lineage(_) | Self::Beside(..) => (2, times + 1),
            Self::Input(InputFeature::Corner(_) | InputFeature::Number(..)) => (3, 1 + 4 * times),
            Self::SizedInput(InputFeature::Layout(..) | InputFeature::Pattern(..), true) => {
                (2, 1 + 2 * times)
            }
            Self::Input(_) | Self::SizedInput(..) => (1, 1 + 2 * times),
        };
        weight * UNIT / fading
    }
}

/// The classes of answer that the pool has for each outcome.
type Variety = BTreeMap<Option<TokenClass>, BTreeSet<Option<(TokenClass, TokenClass)>>>;

/// Says of each candidate whether it is among the best `keep`.
pub(crate) fn best(pool: &[Candidate], keep: usize) -> Vec<bool> {
    let tiers = tiers(pool);
    let bonuses = bonuses(pool, &tiers);
    let mut variety = Variety::new();
    for Candidate { answer, .. } in pool {
        variety
            .entry(answer.outcome())
            .or_default()
            .insert(answer.class);
    }
    // Features are numbered once, so that scoring needs no hashing.
    let (mut numbers, mut covered) = (HashMap::new(), Vec::<(Goal, u64)>::new());
    let mut number = |goal| {
        *numbers.entry(goal).or_insert_with(|| {
            covered.push((goal, 0));
            covered.len() - 1
        })
    };
    let numbered: Vec<Vec<usize>> = pool
        .iter()
        .zip(&tiers)
        .map(|(candidate, &tier)| {
            goals(candidate, tier, &variety)
                .into_iter()
                .map(&mut number)
                .collect()
        })
        .collect();
    let score = |index: usize, covered: &[(Goal, u64)]| {
        bonuses[index]
            + numbered[index]
                .iter()
                .map(|&number| covered[number].0.worth(covered[number].1, keep as u64))
                .sum::<u64>()
    };
    let mut queue: BinaryHeap<(u64, usize)> = (0..pool.len())
        .map(|index| (score(index, &covered), index))
        .collect();
    let (mut chosen, mut left) = (vec![false; pool.len()], keep);
    // Scores only fall, so one that is still ahead when worked out again is the best.
    while left > 0
        && let Some((_, index)) = queue.pop()
    {
        let current = (score(index, &covered), index);
        if queue.peek().is_some_and(|next| *next > current) {
            queue.push(current);
            continue;
        }
        numbered[index]
            .iter()
            .for_each(|&number| covered[number].1 += 1);
        (chosen[index], left) = (true, left - 1);
    }
    chosen
}

fn goals(candidate: &Candidate, tier: Tier, variety: &Variety) -> Vec<Goal> {
    let outcome = candidate.answer.outcome();
    let is_sentinel =
        variety[&outcome].len() == 1 && variety.values().any(|classes| classes.len() > 2);

    let mut goals = vec![Goal::Size(tier), Goal::Lineage(candidate.lineage)];
    if variety.len() <= MAX_OUTCOMES {
        goals.push(if is_sentinel {
            Goal::Sentinel(outcome)
        } else {
            Goal::Outcome(outcome, variety.len() as u64)
        });
        goals.extend([
            Goal::Class(candidate.answer.class),
            Goal::SizedOutcome(outcome, tier),
        ]);
        goals.extend(candidate.beside.map(|class| Goal::Beside(class, outcome)));
        goals.extend(
            candidate
                .tipping
                .iter()
                .map(|&change| Goal::Threshold(change, outcome)),
        );
    }
    for &feature in &candidate.features {
        goals.push(Goal::Input(feature));
        if !matches!(feature, InputFeature::Bound(..)) {
            goals.push(Goal::SizedInput(feature, tier == Tier::Large));
        }
    }
    goals
}

/// Large is within a factor of the longest; the others split the rest by magnitude.
fn tiers(pool: &[Candidate]) -> Vec<Tier> {
    let lengths = || pool.iter().map(|candidate| candidate.text.len().max(1));
    let (shortest, longest) = (lengths().min().unwrap_or(1), lengths().max().unwrap_or(1));
    let span = (longest / shortest).max(1);
    // Digits alone can make one input of full size five times as long as another.
    let large = if span < 64 {
        longest - (longest - shortest) / 3
    } else {
        longest / 6
    };
    let small = (shortest * span.isqrt()).clamp(
        shortest + (large - shortest.min(large)).min(64) / 2,
        shortest + 4096,
    );
    let tiny = shortest + ((small - shortest) / 3).min(64);
    let tier = |length| match length {
        _ if length >= large => Tier::Large,
        _ if length > small => Tier::Medium,
        _ if length > tiny => Tier::Small,
        _ => Tier::Tiny,
    };
    lengths().map(tier).collect()
}

/// What a candidate is worth on its own: for holding a record, and for a fragile answer.
fn bonuses(pool: &[Candidate], tiers: &[Tier]) -> Vec<u64> {
    let mut most_fragile = BTreeMap::new();
    for candidate in pool {
        let most = most_fragile.entry(candidate.answer.class).or_insert(1);
        *most = candidate.fragility().max(*most);
    }
    let mut bonuses: Vec<u64> = pool
        .iter()
        .map(|candidate| candidate.fragility() * 5 * UNIT / most_fragile[&candidate.answer.class])
        .collect();
    // A higher answer usually took more steps to reach.
    for tier in TIERS {
        let members = || (0..pool.len()).filter(|&index| tiers[index] == tier);
        let answers: BTreeSet<Option<i128>> =
            members().map(|index| pool[index].answer.highest).collect();
        let answers = Vec::from_iter(answers);
        if answers.len() <= 3 {
            continue;
        }
        for index in members() {
            let rank = answers.partition_point(|&answer| answer < pool[index].answer.highest);
            bonuses[index] +=
                3 * UNIT * rank.min(answers.len() / 2) as u64 / (answers.len() / 2) as u64;
        }
    }
    let mut award = |weight: u64, winner: Option<usize>| {
        winner
            .into_iter()
            .for_each(|index| bonuses[index] += weight * UNIT)
    };
    let all = || 0..pool.len();
    let (highest, lowest) = (
        |index: &usize| pool[*index].answer.highest,
        |index: &usize| pool[*index].answer.lowest.map(Reverse),
    );
    let length = |index: &usize| pool[*index].text.len();
    award(
        40,
        all().max_by_key(|index| (highest(index), length(index))),
    );
    award(20, all().max_by_key(|index| (lowest(index), length(index))));
    award(20, all().max_by_key(length));
    award(
        20,
        all().min_by_key(|index| (length(index), &pool[*index].text)),
    );
    award(
        8,
        all().max_by_key(|&index| (pool[index].output.len(), length(&index))),
    );
    for tier in TIERS {
        award(
            4,
            all()
                .filter(|&index| tiers[index] == tier)
                .max_by_key(highest),
        );
    }
    bonuses
}
