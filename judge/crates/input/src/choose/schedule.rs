//! Decides which inputs to try next.

use std::collections::BTreeMap;

use super::candidate::{Candidate, Proposal};
use crate::generate::{Lengths, Reach, Size, Values};
use crate::random::Random;

/// Probes of one parent in a batch: enough to tell fragile from sturdy.
const PROBES: usize = 8;
/// Inputs up to this size are cheap, and are where logic goes wrong.
const SMALL_CAP: usize = 32;

const SMALL_VALUES: &[Values] = {
    use Values::*;
    &[
        Mixed, Mixed, Mixed, Mixed, Tiny, Tiny, Tiny, Uniform, Extreme,
    ]
};
/// Lineages climb in this many separate groups, so that one lucky line cannot take over.
const ISLANDS: usize = 4;

/// The size of fresh input number `turn`, when no length can exceed `longest`. `None` asks for a
/// small candidate to be made again at full size.
pub(crate) type Sizes = fn(turn: usize, longest: usize, &mut Random) -> Option<Size>;

/// The corners of the bounds first; after them, every other input is an enlargement.
pub(crate) fn large_size(turn: usize, longest: usize, random: &mut Random) -> Option<Size> {
    let full = |lengths, values| Size {
        cap: longest,
        lengths,
        values,
    };
    Some(match (turn, turn % 10) {
        (0, _) => full(Lengths::Longest, Values::Highest),
        (2, _) => full(Lengths::Longest, Values::Uniform),
        (4, _) => full(Lengths::Longest, Values::Lowest),
        (_, 0) => full(Lengths::Longest, Values::Mixed),
        (_, 2) => full(Lengths::Mixed, Values::Mixed),
        (_, 7) => full(Lengths::Mixed, Values::Tiny),
        (_, 4) => full(Lengths::Long, Values::Extreme),
        (_, 8) => Size {
            cap: SMALL_CAP + random.scaled(longest as u64 / 4) as usize,
            ..full(Lengths::Long, Values::Mixed)
        },
        _ => return None,
    })
}

pub(crate) fn small_size(turn: usize, _: usize, random: &mut Random) -> Option<Size> {
    let widest = random.pick(&[4, 10, 10, SMALL_CAP]);
    Some(match turn {
        0 => Size {
            values: Values::Lowest,
            ..Size::up_to(0)
        },
        1 => Size {
            values: Values::Highest,
            ..Size::up_to(random.below(3))
        },
        _ if turn % 8 == 7 => Size {
            values: random.pick(SMALL_VALUES),
            ..Size::up_to(SMALL_CAP * 2)
        },
        _ => Size {
            cap: 2 + random.below(widest),
            lengths: random.pick(&[Lengths::Mixed, Lengths::Long, Lengths::Long]),
            values: random.pick(SMALL_VALUES),
        },
    })
}

/// The candidates with each kind of answer, among `members`.
fn grouped<K: Ord>(members: &[usize], kind: impl Fn(usize) -> K) -> Vec<Vec<usize>> {
    let mut groups: BTreeMap<K, Vec<usize>> = BTreeMap::new();
    members
        .iter()
        .for_each(|&index| groups.entry(kind(index)).or_default().push(index));
    groups.into_values().collect()
}

/// Makes a promising small candidate again at full size: a seed keeps its shapes, and a shape that
/// gave a high or a rare answer tends to give one again.
pub(crate) fn enlargement(
    pool: &mut [Candidate],
    turn: usize,
    longest: usize,
    random: &mut Random,
) -> Proposal {
    let mut fresh: Vec<usize> = (0..pool.len())
        .filter(|&index| {
            pool[index]
                .recipe
                .is_some_and(|(size, _)| size.cap < longest)
        })
        .collect();
    // In the very smallest inputs, answers owe more to chance than to shape.
    fresh.sort_by_key(|&index| pool[index].text.len());
    let fresh = &fresh[fresh.len() / 2..];
    let outcomes = grouped(fresh, |index| pool[index].answer.outcome());
    let has_slope = grouped(fresh, |index| pool[index].answer.class).len() > 3;
    let chosen = if has_slope && turn % 4 != 3 {
        fresh
            .iter()
            .max_by_key(|&&index| pool[index].answer.highest)
    } else {
        let rarest = outcomes.iter().min_by_key(|members| members.len());
        rarest.and_then(|members| {
            members.get(random.below(members.len()).max(random.below(members.len())))
        })
    };
    let recipe = chosen.and_then(|&index| pool[index].recipe.take());
    let (size, seed) = recipe.unwrap_or((Size::FULL, random.bits()));
    // Some answers depend on one length staying short beside another.
    let lengths = if size.lengths == Lengths::Mixed && turn % 4 == 1 {
        size.lengths
    } else {
        Lengths::Longest
    };
    Proposal::Fresh {
        size: Size {
            cap: longest,
            lengths,
            ..size
        },
        seed,
    }
}

/// A batch of mutations of candidates no longer than `largest`.
pub(crate) fn mutations(
    pool: &[Candidate],
    largest: usize,
    budget: usize,
    random: &mut Random,
) -> Vec<Proposal> {
    let parents: Vec<usize> = (0..pool.len())
        .filter(|&index| pool[index].text.len() <= largest)
        .collect();
    let classes = grouped(&parents, |index| pool[index].answer.class);
    let outcomes = grouped(&parents, |index| pool[index].answer.outcome());
    let mut proposals = Vec::new();
    // With few kinds of answer there is no slope to climb, but fragility still gives one.
    let has_slope = classes.len() > 3;
    let (batch, can_probe) = ((budget / 16).clamp(8, 64), budget > 50 * PROBES);
    while proposals.len() < batch && !parents.is_empty() {
        let aim = random.below(if has_slope { 18 } else { 5 });
        let (one, other) = (
            &outcomes[random.below(outcomes.len())],
            &outcomes[random.below(outcomes.len())],
        );
        let island = random.below(ISLANDS) as u64;
        let on_island = |index: &usize| pool[*index].lineage % ISLANDS as u64 == island;
        let limit = if random.one_in(2) {
            largest
        } else {
            pool[random.pick(&parents)].text.len()
        };
        let fitting = parents
            .iter()
            .copied()
            .filter(|&index| pool[index].text.len() <= limit);
        // Ties go to the newest, so that the climb drifts across level ground.
        let parent = match aim {
            0..=1 if can_probe => one
                .iter()
                .copied()
                .filter(|index| on_island(index) && !random.one_in(4))
                .max_by_key(|&index| pool[index].fragility()),
            0..=4 => Some(random.pick(if one.len() < other.len() { one } else { other })),
            5..=7 => {
                let class = random.below(classes.len());
                Some(random.pick(&classes[class]))
            }
            8 => fitting.max_by_key(|&index| pool[index].answer.lowest.map(i128::saturating_neg)),
            9..=12 => fitting
                .filter(on_island)
                .max_by_key(|&index| pool[index].answer.highest),
            _ => fitting.max_by_key(|&index| pool[index].answer.highest),
        };
        let (reach, times) = match aim {
            0..=1 if can_probe => (Reach::Probe, PROBES),
            2 if can_probe => (Reach::Probe, PROBES / 2),
            0..=2 => (Reach::Probe, 2),
            _ => (Reach::Any, 1),
        };
        for parent in parent.into_iter().cycle().take(times) {
            proposals.push(Proposal::Mutate {
                parent,
                reach,
                seed: random.bits(),
            });
        }
    }
    proposals
}
