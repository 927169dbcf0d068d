//! 16933 Break a Wall and Move 3: as 14442, but walls break only by day, and one may wait.
//!
//! Day and night need no place in the state, because the number of the action tells which it is.
//! Waiting is always allowed, so an earlier arrival is never worse and the pruning of 14442 still
//! holds. The only useful wait is one night beside a wall. O(NMK) at worst.

use super::break_a_wall_2::{read, shortest_route};
use crate::text::line_or;

pub fn solve(input: &str) -> String {
    let (maze, breaks) = read(input);
    let is_by_day = |action| action % 2 == 1;
    line_or(shortest_route(&maze, breaks, is_by_day), "-1")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_action_is_by_day() {
        assert_eq!(solve("1 3 1\n010\n"), "3\n");
        assert_eq!(solve("1 4 1\n0010\n"), "5\n");
    }

    #[test]
    fn a_night_can_be_spent_inside_a_wall() {
        assert_eq!(solve("1 5 3\n01110\n"), "7\n");
        assert_eq!(solve("1 5 2\n01110\n"), "-1\n");
    }
}
