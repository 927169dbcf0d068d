//! 16928 Snakes and Ladders: the fewest turns from square 1 to square 100.
//!
//! Every turn costs the same, so search breadth-first over the squares where a turn can end.
//! A snake is just a ladder that points down. At most 100 squares with 6 throws each.

use std::array;

use crate::search::{fewest_steps, first_visit};
use crate::text::{Words, line_or};

const GOAL: usize = 100;

/// A ladder or a snake: where it starts, and where it ends.
pub type Jump = (usize, usize);

pub fn solve(input: &str) -> String {
    line_or(fewest_turns(&read(input)), "-1")
}

/// The goal can be reached.
pub fn validate(input: &str) -> Result<(), String> {
    match fewest_turns(&read(input)) {
        Some(_) => Ok(()),
        None => Err("square 100 must be reachable, but snakes block every way to it".into()),
    }
}

fn read(input: &str) -> Vec<Jump> {
    let mut words = Words::new(input);
    let (ladders, snakes): (usize, usize) = (words.number(), words.number());
    words.pairs(ladders + snakes)
}

pub fn fewest_turns(jumps: &[Jump]) -> Option<u32> {
    let mut carried_to: [usize; GOAL + 1] = array::from_fn(|square| square);
    for &(from, to) in jumps {
        carried_to[from] = to;
    }
    let mut seen = [false; GOAL + 1];
    let is_goal = |square| square == GOAL;
    fewest_steps(1, is_goal, |square, _, next| {
        let ends = carried_to[square + 1..].iter().take(6);
        next.extend(ends.filter(|&&end| first_visit(&mut seen[end])));
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_snake_can_lead_to_a_better_ladder() {
        assert_eq!(solve("2 1\n2 60\n30 99\n61 29\n"), "4\n");
    }

    #[test]
    fn the_longest_plain_game_takes_17_turns() {
        assert_eq!(solve("1 1\n2 3\n5 4\n"), "17\n");
    }

    #[test]
    fn six_snakes_in_a_row_are_invalid() {
        assert_eq!(validate("1 1\n2 3\n5 4\n"), Ok(()));
        let closed = "1 6\n2 3\n51 11\n52 12\n53 13\n54 14\n55 15\n56 16\n";
        assert!(validate(closed).unwrap_err().contains("reachable"));
    }
}
