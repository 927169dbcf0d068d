//! 12886 Stone Groups: can three piles be made equal by doubling one at another's expense?
//!
//! A search over pairs of piles works, but an invariant is quicker. A step keeps the total, and
//! keeps or doubles the piles' greatest common divisor, which must end as a third of the total.
//! So total / divisor must be 3 times a power of two.
//!
//! That is also enough. Count in units of the divisor: while the total is even, exactly two piles
//! are odd, and a step on those two doubles the divisor. (If they are equal, a step with the third
//! pile first makes them differ.) This ends at a total of 3, which is 1 1 1. O(log(A + B + C)).

use crate::text::{Words, one_or_zero};

pub fn solve(input: &str) -> String {
    let mut words = Words::new(input);
    one_or_zero(can_be_levelled([
        words.number(),
        words.number(),
        words.number(),
    ]))
}

fn can_be_levelled([a, b, c]: [u32; 3]) -> bool {
    let units = (a + b + c) / gcd(gcd(a, b), c);
    units.is_multiple_of(3) && (units / 3).is_power_of_two()
}

fn gcd(a: u32, b: u32) -> u32 {
    if b == 0 { a } else { gcd(b, a % b) }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::search::fewest_steps;

    fn by_search(piles: [u32; 3]) -> bool {
        let mut seen = HashSet::new();
        let is_level = |[a, b, c]: [u32; 3]| a == b && b == c;
        let steps = fewest_steps(piles, is_level, |[a, b, c], _, next| {
            for (x, y, rest) in [(a, b, c), (a, c, b), (b, c, a)] {
                let after = [2 * x.min(y), x.abs_diff(y), rest];
                if x != y && seen.insert(after) {
                    next.push(after);
                }
            }
        });
        steps.is_some()
    }

    #[test]
    fn the_invariant_agrees_with_a_search() {
        for a in 1..=20 {
            for b in 1..=a {
                for c in 1..=b {
                    assert_eq!(
                        can_be_levelled([a, b, c]),
                        by_search([a, b, c]),
                        "{a} {b} {c}"
                    );
                }
            }
        }
    }
}
