//! Pairs of primes for 1963. Every other family has at most five, for the `small` group.

use super::{Random, from_families, pair_lines};
use crate::problems::prime_path::{FOUR_DIGITS, fewest_changes, is_four_digit_prime};

type Pair = (usize, usize);

const MOST_PAIRS: i32 = 100;

pub fn generate(seed: u64) -> String {
    let pairs = from_families(
        seed,
        &[
            |random| (0..random.within(1..=5)).map(|_| any(random)).collect(),
            |random| (0..MOST_PAIRS).map(|_| any(random)).collect(),
            |random| (0..random.within(1..=5)).map(|_| far(random)).collect(),
            |random| (0..MOST_PAIRS).map(|_| far(random)).collect(),
            every_order,
            |random| {
                (0..random.within(2..=20))
                    .flat_map(|_| every_order(random))
                    .collect()
            },
        ],
    );
    pair_lines(pairs.len(), &pairs)
}

fn prime(random: &mut Random) -> usize {
    loop {
        let n = random.below(FOUR_DIGITS.end);
        if is_four_digit_prime(n) {
            return n;
        }
    }
}

fn any(random: &mut Random) -> Pair {
    (prime(random), prime(random))
}

fn far(random: &mut Random) -> Pair {
    let start = any(random);
    let move_one_end = |pair: &mut Pair, random: &mut Random| *pair = (pair.1, prime(random));
    random.climb(start, 6, move_one_end, |&(from, to)| {
        fewest_changes(from, to)
    })
}

/// Catches equal ends, and marks that are left over from the pair before.
fn every_order(random: &mut Random) -> Vec<Pair> {
    let (a, b) = any(random);
    random.shuffled([(a, a), (a, b), (b, a), (b, b)])
}
