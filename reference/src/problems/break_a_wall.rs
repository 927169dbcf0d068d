//! 2206 Break a Wall and Move: the shortest route through a maze, entering at most one wall.
//!
//! A route is a wall-free walk from the start, one cell of any kind, and a wall-free walk to the
//! goal. One breadth-first search from each end prices both walks for every cell at once. O(NM).

use crate::grid::{Grid, Pos, Size, TOP_LEFT};
use crate::search::{UNREACHED, distances};
use crate::text::{Words, line_or};

pub const OPEN: u8 = b'0';
pub const WALL: u8 = b'1';

pub fn solve(input: &str) -> String {
    let mut words = Words::new(input);
    let size = Size::rows_first(&mut words);
    line_or(shortest_route(&Grid::read_packed(size, &mut words)), "-1")
}

fn shortest_route(maze: &Grid<u8>) -> Option<u32> {
    let size = maze.size;
    let from_start = distances(size, [TOP_LEFT], |to| maze[to] == OPEN);
    let from_goal = distances(size, [size.bottom_right()], |to| maze[to] == OPEN);

    let steps_onto = |wall: Pos, walk: &Grid<u32>| {
        let beside = size.neighbours(wall).map(|at| walk[at]);
        beside.fold(UNREACHED, u32::min).saturating_add(1)
    };
    let steps = maze
        .find_all(WALL)
        .map(|wall| steps_onto(wall, &from_start).saturating_add(steps_onto(wall, &from_goal)))
        .fold(from_goal[TOP_LEFT], u32::min);
    // A route has one more cell than steps.
    (steps != UNREACHED).then(|| steps + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_route_counts_both_ends() {
        assert_eq!(solve("1 1\n0\n"), "1\n");
        assert_eq!(solve("1 3\n010\n"), "3\n");
    }

    #[test]
    fn two_walls_are_too_many() {
        assert_eq!(solve("1 4\n0110\n"), "-1\n");
    }

    #[test]
    fn the_break_is_saved_for_the_wall_that_needs_it() {
        assert_eq!(solve("3 7\n0100010\n0101010\n0001010\n"), "13\n");
    }
}
