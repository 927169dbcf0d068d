//! 16948 Death Knight: the fewest moves of an odd chess piece between two squares.
//!
//! Plain breadth-first search over the squares, with six moves from each. O(N²).

use crate::grid::{Grid, Pos, Size, pos};
use crate::search::{fewest_steps, first_visit};
use crate::text::{Words, line_or};

const MOVES: [Pos; 6] = [
    pos(-2, -1),
    pos(-2, 1),
    pos(0, -2),
    pos(0, 2),
    pos(2, -1),
    pos(2, 1),
];

pub fn solve(input: &str) -> String {
    let mut words = Words::new(input);
    let board = Size::square(words.number());
    let start = pos(words.number(), words.number());
    let target = pos(words.number(), words.number());

    let mut seen = Grid::filled(board, false);
    let is_target = |at| at == target;
    let moves = fewest_steps(start, is_target, |at, _, next| {
        let landings = MOVES.iter().map(|&jump| at + jump);
        next.extend(landings.filter(|&to| board.contains(to) && first_visit(&mut seen[to])));
    });
    line_or(moves, "-1")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_the_closed_form_on_a_whole_board() {
        let board = Size::square(6);
        for from in board.positions() {
            for to in board.positions() {
                let (down, across) = (from.row.abs_diff(to.row), from.col.abs_diff(to.col));
                let moves = (down % 2 == 0 && (down / 2 + across) % 2 == 0)
                    .then(|| down / 2 + across.saturating_sub(down / 2) / 2);
                let input = format!("6\n{} {} {} {}\n", from.row, from.col, to.row, to.col);
                assert_eq!(solve(&input), line_or(moves, "-1"), "{input}");
            }
        }
    }
}
