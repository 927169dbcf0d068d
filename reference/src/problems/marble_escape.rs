//! 13459 Marble Escape: can the red marble be dropped, alone, within ten tilts?
//!
//! The breadth-first search of 13460 finds the fewest tilts, and so also whether ten are enough.

use super::marble_escape_2::tilts_within_limit;
use crate::text::one_or_zero;

pub fn solve(input: &str) -> String {
    one_or_zero(tilts_within_limit(input).is_some())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problems::marble_escape_2::tests::staircase;

    #[test]
    fn says_only_whether_ten_tilts_are_enough() {
        assert_eq!(solve(&staircase(10)), "1\n");
        assert_eq!(solve(&staircase(11)), "0\n");
    }
}
