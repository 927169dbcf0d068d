//! 14442 Break a Wall and Move 2: the shortest route through a maze, entering at most K walls.
//!
//! Search breadth-first over (cell, breaks left). Arrivals come in order of time, so a new one
//! matters only if it has more breaks left than every earlier one: one number per cell replaces
//! K + 1 layers of marks. O(NMK) at worst, and usually close to O(NM).

use super::break_a_wall::WALL;
use crate::grid::{Grid, Pos, Size, TOP_LEFT};
use crate::search::fewest_steps;
use crate::text::{Words, line_or};

pub fn solve(input: &str) -> String {
    let (maze, breaks) = read(input);
    line_or(shortest_route(&maze, breaks, |_| true), "-1")
}

pub fn read(input: &str) -> (Grid<u8>, i8) {
    let mut words = Words::new(input);
    let size = Size::rows_first(&mut words);
    let breaks = words.number();
    (Grid::read_packed(size, &mut words), breaks)
}

/// The length of the shortest route, where `may_break(n)` tells whether action number `n` can
/// enter a wall. A walker who may not do so yet waits beside it.
pub fn shortest_route(maze: &Grid<u8>, breaks: i8, may_break: impl Fn(u32) -> bool) -> Option<u32> {
    // Starting at -1 also turns away a walker who has broken one wall too many.
    let mut most_left = Grid::filled(maze.size, -1);
    most_left[TOP_LEFT] = breaks;
    let is_goal = |(at, _): (Pos, i8)| at == maze.size.bottom_right();

    let actions = fewest_steps((TOP_LEFT, breaks), is_goal, |(at, left), action, next| {
        let mut worth_waiting = false;
        for to in maze.size.neighbours(at) {
            let is_wall = maze[to] == WALL;
            let left = left - i8::from(is_wall);
            if left <= most_left[to] {
                continue;
            }
            if is_wall && !may_break(action) {
                worth_waiting = true;
            } else {
                most_left[to] = left;
                next.push((to, left));
            }
        }
        if worth_waiting {
            next.push((at, left));
        }
    })?;
    Some(actions + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exactly_k_walls_may_be_entered() {
        assert_eq!(solve("1 5 3\n01110\n"), "5\n");
        assert_eq!(solve("1 5 2\n01110\n"), "-1\n");
        assert_eq!(solve("1 1 10\n0\n"), "1\n");
    }

    #[test]
    fn a_later_arrival_with_more_breaks_left_goes_on() {
        assert_eq!(solve("3 8 2\n01000110\n01010110\n00010110\n"), "14\n");
    }
}
