//! 1261 Algospot: cross a maze through the fewest walls.
//!
//! Entering a wall costs 1 and entering an open cell nothing, so this is a 0-1 search. The price
//! depends only on the cell entered, which makes the first offer for a cell its best. O(NM).

use super::break_a_wall::WALL;
use crate::grid::{Grid, Size, TOP_LEFT};
use crate::search::{ZeroOneQueue, first_visit};
use crate::text::{Words, line};

pub fn solve(input: &str) -> String {
    let mut words = Words::new(input);
    let size = Size::columns_first(&mut words);
    line(fewest_walls(&Grid::read_packed(size, &mut words)))
}

fn fewest_walls(maze: &Grid<u8>) -> u32 {
    let mut seen = Grid::filled(maze.size, false);
    seen[TOP_LEFT] = true;
    let mut queue = ZeroOneQueue::new([TOP_LEFT]);
    while let Some((at, walls)) = queue.pop() {
        if at == maze.size.bottom_right() {
            return walls;
        }
        for to in maze
            .size
            .neighbours(at)
            .filter(|&to| first_visit(&mut seen[to]))
        {
            match maze[to] {
                WALL => queue.push_paid(to, walls),
                _ => queue.push_free(to, walls),
            }
        }
    }
    unreachable!("every cell can be entered")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_way_round_is_free() {
        assert_eq!(solve("5 3\n01000\n01010\n00010\n"), "0\n");
    }

    #[test]
    fn every_wall_in_a_corridor_counts() {
        assert_eq!(solve("6 1\n011010\n"), "3\n");
        assert_eq!(solve("1 1\n0\n"), "0\n");
    }
}
