//! 1963 Prime Path: change one digit at a time from one four-digit prime to another.
//!
//! The 1,061 primes form a graph, with an edge where two differ in one digit. Build it once, then
//! answer each pair by a breadth-first search over its roughly 9,000 links.

use std::ops::Range;
use std::sync::LazyLock;

use crate::search::{fewest_steps, first_visit};
use crate::text::{Words, line_or};

pub const FOUR_DIGITS: Range<usize> = 1000..10_000;

/// For each prime, the primes that differ from it in one digit.
static NEIGHBOURS: LazyLock<Vec<Vec<usize>>> = LazyLock::new(|| {
    let allowed: Vec<bool> = (0..FOUR_DIGITS.end).map(is_four_digit_prime).collect();
    let neighbours = |n| {
        one_digit_away(n)
            .filter(|&other| allowed[n] && allowed[other])
            .collect()
    };
    (0..FOUR_DIGITS.end).map(neighbours).collect()
});

pub fn is_four_digit_prime(n: usize) -> bool {
    FOUR_DIGITS.contains(&n) && (2..=n.isqrt()).all(|divisor| !n.is_multiple_of(divisor))
}

fn one_digit_away(n: usize) -> impl Iterator<Item = usize> {
    let every_digit_at = move |place: usize| {
        let cleared = n - n / place % 10 * place;
        (0..10).map(move |digit| cleared + digit * place)
    };
    [1, 10, 100, 1000]
        .into_iter()
        .flat_map(every_digit_at)
        .filter(move |&other| other != n)
}

pub fn fewest_changes(from: usize, to: usize) -> Option<u32> {
    let mut seen = [false; FOUR_DIGITS.end];
    let is_goal = |prime| prime == to;
    fewest_steps(from, is_goal, |prime, _, next| {
        next.extend(
            NEIGHBOURS[prime]
                .iter()
                .filter(|&&other| first_visit(&mut seen[other])),
        );
    })
}

pub fn solve(input: &str) -> String {
    let pairs = Words::new(input).counted_pairs();
    pairs
        .into_iter()
        .map(|(from, to)| line_or(fewest_changes(from, to), "Impossible"))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_changed_digits() {
        assert_eq!(solve("3\n1009 1009\n1009 1019\n1009 1013\n"), "0\n1\n2\n");
    }

    #[test]
    fn every_prime_is_within_eight_steps_of_the_first() {
        let primes: Vec<_> = FOUR_DIGITS.filter(|&n| is_four_digit_prime(n)).collect();
        assert_eq!(primes.len(), 1061);
        assert!(
            primes
                .iter()
                .all(|&to| matches!(fewest_changes(1009, to), Some(..=8)))
        );
    }
}
