//! 13460 Marble Escape 2: the fewest tilts that drop the red marble but not the blue one.
//!
//! Search breadth-first over the positions of both marbles. In a tilt the marble in front rolls
//! first, and then stands in the other's way like a wall. At most 64² states with four tilts each.

use crate::grid::{Grid, Pos, SIDES, Size};
use crate::search::{fewest_steps, first_visit};
use crate::text::{Words, line_or};

const MOST_TILTS: u32 = 10;
const WALL: u8 = b'#';
const HOLE: u8 = b'O';
const RED: u8 = b'R';
const BLUE: u8 = b'B';

#[derive(Clone, Copy)]
struct Marbles {
    red: Pos,
    blue: Pos,
}

pub fn solve(input: &str) -> String {
    line_or(tilts_within_limit(input), "-1")
}

pub fn tilts_within_limit(input: &str) -> Option<u32> {
    let mut words = Words::new(input);
    let board = Grid::read_packed(Size::rows_first(&mut words), &mut words);
    fewest_tilts(&board).filter(|&tilts| tilts <= MOST_TILTS)
}

fn fewest_tilts(board: &Grid<u8>) -> Option<u32> {
    let size = board.size;
    let start = Marbles {
        red: board.locate(RED),
        blue: board.locate(BLUE),
    };
    let mut seen = vec![false; size.area() * size.area()];
    let is_won = |marbles: Marbles| board[marbles.red] == HOLE;
    fewest_steps(start, is_won, |marbles, _, next| {
        for side in SIDES {
            let after = tilt(board, marbles, side);
            let state = size.rank(after.red) * size.area() + size.rank(after.blue);
            if board[after.blue] != HOLE && first_visit(&mut seen[state]) {
                next.push(after);
            }
        }
    })
}

fn tilt(board: &Grid<u8>, Marbles { mut red, mut blue }: Marbles, side: Pos) -> Marbles {
    let lead = |at: Pos| at.row * side.row + at.col * side.col;
    let (front, back) = if lead(red) > lead(blue) {
        (&mut red, &mut blue)
    } else {
        (&mut blue, &mut red)
    };
    *front = roll(board, *front, side, *back);
    *back = roll(board, *back, side, *front);
    Marbles { red, blue }
}

fn roll(board: &Grid<u8>, mut at: Pos, side: Pos, other: Pos) -> Pos {
    // A marble in the hole has dropped out, and blocks nothing.
    let is_blocked = |to: Pos| board[to] == WALL || (to == other && board[to] != HOLE);
    while board[at] != HOLE && !is_blocked(at + side) {
        at = at + side;
    }
    at
}

#[cfg(test)]
pub mod tests {
    use super::*;

    /// A staircase that takes this many tilts, from 9 to 11, with the blue marble walled in.
    pub fn staircase(tilts: usize) -> String {
        let mut rows = [
            "#########",
            "#R.####B#",
            "##..#####",
            "###..####",
            "####..###",
            "#####..##",
            "######..#",
            "#########",
        ]
        .map(String::from);
        let col = 1 + tilts.div_ceil(2);
        rows[1 + tilts / 2].replace_range(col..=col, "O");
        format!("8 9\n{}\n", rows.join("\n"))
    }

    #[test]
    fn ten_tilts_count_and_eleven_do_not() {
        assert_eq!(
            [9, 10, 11].map(|tilts| solve(&staircase(tilts))),
            ["9\n", "10\n", "-1\n"]
        );
    }

    #[test]
    fn blue_must_not_follow_red_into_the_hole() {
        assert_eq!(solve("3 5\n#####\n#ORB#\n#####\n"), "-1\n");
        assert_eq!(solve("3 5\n#####\n#ROB#\n#####\n"), "1\n");
    }

    #[test]
    fn blue_can_stop_red_above_the_hole() {
        assert_eq!(solve("4 6\n######\n#R.B.#\n###O##\n######\n"), "2\n");
    }
}
