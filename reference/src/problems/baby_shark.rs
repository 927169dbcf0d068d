//! 16236 Baby Shark: how long a growing shark keeps swimming to its nearest meal.
//!
//! Simulate it, with one breadth-first search per meal. Ties are settled by comparing
//! (distance, row, column), never by the order in which the search meets the fish. There are
//! fewer than N² meals, so O(N⁴).

use crate::grid::{Grid, Pos, Size};
use crate::search::{UNREACHED, distances};
use crate::text::{Words, line};

const EMPTY: u8 = 0;
const SHARK: u8 = 9;

pub fn solve(input: &str) -> String {
    let mut words = Words::new(input);
    let size = Size::square(words.number());
    line(seconds_swum(Grid::read_spaced(size, &mut words)))
}

fn seconds_swum(mut sea: Grid<u8>) -> u32 {
    let mut shark = sea.locate(SHARK);
    sea[shark] = EMPTY;
    let (mut shark_size, mut eaten, mut seconds) = (2, 0, 0);
    while let Some((distance, meal)) = next_meal(&sea, shark, shark_size) {
        seconds += distance;
        shark = meal;
        sea[meal] = EMPTY;
        eaten += 1;
        if eaten == shark_size {
            (shark_size, eaten) = (shark_size + 1, 0);
        }
    }
    seconds
}

fn next_meal(sea: &Grid<u8>, shark: Pos, shark_size: u8) -> Option<(u32, Pos)> {
    let distance = distances(sea.size, [shark], |to| sea[to] <= shark_size);
    let is_food = |&at: &Pos| (1..shark_size).contains(&sea[at]) && distance[at] != UNREACHED;
    sea.size
        .positions()
        .filter(is_food)
        .map(|at| (distance[at], at))
        .min()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_equal_fish_is_passed_and_a_larger_one_blocks() {
        assert_eq!(solve("2\n9 2\n3 1\n"), "2\n");
        assert_eq!(solve("2\n9 3\n3 1\n"), "0\n");
    }

    #[test]
    fn the_upper_fish_wins_a_tie() {
        // The fish to the right comes first, which leaves 4 steps and then 1 for the others.
        assert_eq!(solve("4\n0 9 0 1\n1 0 0 0\n1 0 0 0\n0 0 0 0\n"), "7\n");
    }
}
