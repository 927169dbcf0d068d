//! 19236 Teenage Shark: the most that a shark can eat in a tank of moving fish.
//!
//! Only the shark has choices, at most three per meal, so try them all. Each branch gets its own
//! copy of the 16 cells, which leaves nothing to undo. The shark soon faces a wall, so there are
//! far fewer branches than the bound of 3¹⁵.

use std::iter;

use crate::grid::{Grid, Pos, Size, TOP_LEFT, pos};
use crate::text::{Words, line};

pub const TANK: Size = Size::square(4);

/// Up, then anticlockwise.
const HEADINGS: [Pos; 8] = [
    pos(-1, 0),
    pos(-1, -1),
    pos(0, -1),
    pos(1, -1),
    pos(1, 0),
    pos(1, 1),
    pos(0, 1),
    pos(-1, 1),
];

#[derive(Clone, Copy)]
pub struct Fish {
    pub number: u32,
    /// An index into [`HEADINGS`].
    pub heading: usize,
}

pub type Tank = Grid<Option<Fish>>;

pub fn solve(input: &str) -> String {
    line(best_score(read(input), TOP_LEFT))
}

fn read(input: &str) -> Tank {
    let mut words = Words::new(input);
    Grid::from_fn(TANK, |_| {
        Some(Fish {
            number: words.number(),
            heading: words.number::<usize>() - 1,
        })
    })
}

/// The most that the shark can still eat, starting with the fish in the cell that it has entered.
pub fn best_score(mut tank: Tank, shark: Pos) -> u32 {
    let Some(meal) = tank[shark].take() else {
        return 0;
    };
    for number in 1..=16 {
        swim(&mut tank, number, shark);
    }
    let step = HEADINGS[meal.heading];
    let ahead = iter::successors(Some(shark + step), |&at| Some(at + step));
    let scores = ahead
        .take_while(|&at| TANK.contains(at))
        .map(|at| best_score(tank.clone(), at));
    meal.number + scores.max().unwrap_or(0)
}

fn swim(tank: &mut Tank, number: u32, shark: Pos) {
    let Some((from, mut fish)) = find(tank, number) else {
        return;
    };
    // Even a corner has three neighbours, and the shark can block only one.
    loop {
        let to = from + HEADINGS[fish.heading];
        if TANK.contains(to) && to != shark {
            tank[from] = tank[to].replace(fish);
            return;
        }
        fish.heading = (fish.heading + 1) % HEADINGS.len();
    }
}

fn find(tank: &Tank, number: u32) -> Option<(Pos, Fish)> {
    TANK.positions()
        .find_map(|at| Some((at, tank[at].filter(|fish| fish.number == number)?)))
}

#[cfg(test)]
mod tests {
    use super::*;

    const LOWER_ROWS: &str = "5 1 6 1 7 1 8 1\n9 1 10 1 11 1 12 1\n13 1 14 1 15 1 16 1\n";

    #[test]
    fn a_shark_that_faces_the_wall_eats_once() {
        assert_eq!(solve(&format!("4 1 2 1 3 1 1 1\n{LOWER_ROWS}")), "4\n");
    }

    #[test]
    fn a_fish_turns_past_the_wall_and_the_shark_then_swaps() {
        let mut tank = read(&format!("1 1 2 1 3 1 4 1\n{LOWER_ROWS}"));
        swim(&mut tank, 2, TOP_LEFT);
        let state = |number| find(&tank, number).map(|(at, fish)| (at, fish.heading));
        assert_eq!(state(2), Some((pos(1, 0), 3)));
        assert_eq!(state(5), Some((pos(0, 1), 0)));
    }
}
