//! Pairs for 9019: values that wrap or rotate oddly, and enough work to stop slow searches.

use std::iter;

use super::{Random, from_families, pair_lines};
use crate::problems::dslr::{VALUES, shortest_commands, successors};

type Pair = (u16, u16);

const MOST_PAIRS: usize = 10_000;

/// As many far pairs as a plain search that copies its strings answers in under a third of the
/// time limit.
const FAR_PAIRS: usize = 3000;

const AWKWARD: [u16; 16] = [
    0, 1, 2, 9, 10, 99, 100, 999, 1000, 1001, 1111, 4999, 5000, 5001, 9998, 9999,
];

pub fn generate(seed: u64) -> String {
    let pairs = from_families(
        seed,
        &[
            |random| pairs(FAR_PAIRS, || far(random)),
            |random| pairs(MOST_PAIRS, || near(any(random), random)),
            |random| pairs(200, || near(random.pick(&AWKWARD), random)),
            |random| pairs(100, || (random.pick(&AWKWARD), random.pick(&AWKWARD))),
            |random| pairs(100, || (random.pick(&AWKWARD), any(random))),
            |random| pairs(100, || (any(random), random.pick(&AWKWARD))),
            |random| pairs(100, || (any(random) % 1000, any(random) % 100)),
            |random| pairs(300, || (any(random), any(random))),
            |random| same_start(random),
            |random| there_and_back(random),
            |random| pairs(20, || far(random)),
            |random| pairs(1, || far(random)),
        ],
    );
    pair_lines(pairs.len(), &pairs)
}

fn pairs(count: usize, pair: impl FnMut() -> Pair) -> Vec<Pair> {
    iter::repeat_with(pair)
        .filter(|(from, to)| from != to)
        .take(count)
        .collect()
}

fn any(random: &mut Random) -> u16 {
    random.below(VALUES.into()) as u16
}

fn near(from: u16, random: &mut Random) -> Pair {
    let commands = 0..random.within(1..=3);
    (
        from,
        commands.fold(from, |n, _| random.pick(&successors(n)).0),
    )
}

fn far(random: &mut Random) -> Pair {
    let redraw = |pair: &mut Pair, random: &mut Random| *pair = (any(random), any(random));
    random.climb((0, 0), 3, redraw, |&(from, to)| {
        shortest_commands(from, to).len()
    })
}

/// Catches marks that are left over from the pair before.
fn same_start(random: &mut Random) -> Vec<Pair> {
    let from = any(random);
    pairs(50, || (from, any(random)))
}

/// Catches answers that are remembered without their direction.
fn there_and_back(random: &mut Random) -> Vec<Pair> {
    let there = pairs(20, || (any(random), any(random)));
    there
        .into_iter()
        .flat_map(|(a, b)| [(a, b), (b, a), (a, b)])
        .collect()
}
