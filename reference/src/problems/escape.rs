//! 3055 Escape: lead a hedgehog to its den ahead of a flood.
//!
//! The water ignores the hedgehog, so first find when each cell floods, by one breadth-first
//! search from all the sources together. A second search walks the hedgehog, which may enter a
//! cell only before that minute. O(RC).

use crate::grid::{Grid, Size};
use crate::search::{distances, fewest_steps, first_visit};
use crate::text::{Words, line_or};

const HEDGEHOG: u8 = b'S';
const DEN: u8 = b'D';
const WATER: u8 = b'*';
const ROCK: u8 = b'X';

pub fn solve(input: &str) -> String {
    let mut words = Words::new(input);
    let size = Size::rows_first(&mut words);
    line_or(
        fewest_minutes(&Grid::read_packed(size, &mut words)),
        "KAKTUS",
    )
}

fn fewest_minutes(forest: &Grid<u8>) -> Option<u32> {
    let size = forest.size;
    let floods_at = distances(size, forest.find_all(WATER), |to| {
        !matches!(forest[to], ROCK | DEN)
    });

    let mut seen = Grid::filled(size, false);
    let is_den = |at| forest[at] == DEN;
    fewest_steps(forest.locate(HEDGEHOG), is_den, |at, minute, next| {
        let dry = size
            .neighbours(at)
            .filter(|&to| forest[to] != ROCK && minute < floods_at[to]);
        next.extend(dry.filter(|&to| first_visit(&mut seen[to])));
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_water_wins_a_tie() {
        assert_eq!(solve("2 3\nS.D\nX*X\n"), "KAKTUS\n");
    }

    #[test]
    fn a_cell_can_be_left_as_it_floods() {
        assert_eq!(solve("1 5\n*S..D\n"), "3\n");
    }

    #[test]
    fn the_den_holds_the_water_back() {
        assert_eq!(solve("1 6\nS...D*\n"), "4\n");
    }
}
