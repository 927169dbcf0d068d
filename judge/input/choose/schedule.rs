//! Decides which inputs to try next.

use std::collections::BTreeMap;

use super::candidate::Candidate;
use crate::input::generate::{Lengths, Reach, Size, Values};
use crate::input::random::Random;

/// Probes of one parent in a batch: enough to tell fragile from sturdy.
const PROBES: usize = 8;
/// Inputs up to this size are cheap, and are where logic goes wrong.
const SMALL_CAP: usize = 32;

pub enum Job {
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

/// The size of fresh input number `turn`, when no length can exceed `longest`.
pub type Sizes = fn(turn: usize, longest: usize, &mut Random) -> Size;

/// The corners of the bounds first, then a cycle in which half the inputs are large.
pub fn any_size(turn: usize, longest: usize, random: &mut Random) -> Size {
    let full = |lengths, values| Size {
        cap: longest,
        lengths,
        values,
    };
    match (turn, turn % 10) {
        (0, _) => full(Lengths::Longest, Values::Highest),
        (1, _) => Size {
            values: Values::Lowest,
            ..Size::up_to(0)
        },
        (2, _) => full(Lengths::Longest, Values::Uniform),
        (4, _) => full(Lengths::Longest, Values::Lowest),
        (5, _) => Size {
            values: Values::Highest,
            ..Size::up_to(random.below(3))
        },
        (_, 0 | 6) => full(Lengths::Longest, Values::Mixed),
        (_, 2) => full(Lengths::Long, Values::Mixed),
        (_, 4) => full(Lengths::Mixed, Values::Mixed),
        (_, 8) => full(
            Lengths::Longest,
            random.pick(&[
                Values::Extreme,
                Values::Extreme,
                Values::Tiny,
                Values::Uniform,
            ]),
        ),
        (_, 9) => Size {
            cap: (SMALL_CAP + random.scaled(longest as u64 / 4) as usize),
            ..full(Lengths::Long, Values::Mixed)
        },
        _ => small_size(turn, longest, random),
    }
}

pub fn small_size(_: usize, _: usize, random: &mut Random) -> Size {
    let widest = random.pick(&[4, 10, SMALL_CAP]);
    Size {
        cap: 2 + random.below(widest),
        lengths: random.pick(&[Lengths::Mixed, Lengths::Long]),
        values: random.pick(&[
            Values::Mixed,
            Values::Mixed,
            Values::Mixed,
            Values::Tiny,
            Values::Tiny,
            Values::Uniform,
            Values::Extreme,
        ]),
    }
}

/// A batch of mutations of candidates no longer than `largest`.
pub fn mutations(
    pool: &[Candidate],
    largest: usize,
    budget: usize,
    random: &mut Random,
) -> Vec<Job> {
    let mut classes: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    let parents: Vec<usize> = (0..pool.len())
        .filter(|&index| pool[index].text.len() <= largest)
        .collect();
    parents.iter().for_each(|&index| {
        classes
            .entry(pool[index].answer.class)
            .or_default()
            .push(index)
    });
    let classes: Vec<Vec<usize>> = classes.into_values().collect();
    let mut jobs = Vec::new();
    if classes.is_empty() {
        return jobs;
    }
    // With few kinds of answer there is no slope to climb, but fragility still gives one.
    let has_slope = classes.len() > 3;
    let batch = (budget / 16).clamp(8, 64);
    while jobs.len() < batch {
        let class = &classes[random.below(classes.len())];
        let aim = random.below(if has_slope { 24 } else { 4 });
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
            0..=2 => {
                let rivals = (0..class.len().min(12)).map(|_| random.pick(class));
                rivals.max_by_key(|&index| pool[index].fragility())
            }
            3..=6 => Some(random.pick(class)),
            7 => fitting.max_by_key(|&index| pool[index].answer.lowest.map(i128::saturating_neg)),
            _ => fitting.max_by_key(|&index| pool[index].answer.highest),
        };
        let (reach, times) = if aim < 2 && budget > 16 * PROBES {
            (Reach::Probe, PROBES)
        } else {
            (Reach::Any, 1)
        };
        for parent in parent.into_iter().cycle().take(times) {
            jobs.push(Job::Mutate {
                parent,
                reach,
                seed: random.bits(),
            });
        }
    }
    jobs
}
