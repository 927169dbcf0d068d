//! 16954 Escape the Moving Maze: cross a board while its walls fall one row each second.
//!
//! Follow the set of all cells where the player could be. After eight seconds no wall is left, so
//! anyone still alive can stroll to the goal. Eight rounds of a few shifts each.

use crate::bitboard::{cell, cells_holding, grown_sideways, grown_vertically, moved_down};
use crate::grid::{Grid, Pos, Size, pos};
use crate::text::{Words, one_or_zero};

const BOARD: Size = Size::square(8);
const START: Pos = pos(7, 0);
const WALL: u8 = b'#';

pub fn solve(input: &str) -> String {
    one_or_zero(can_escape(&Grid::read_packed(
        BOARD,
        &mut Words::new(input),
    )))
}

fn can_escape(board: &Grid<u8>) -> bool {
    let mut walls = cells_holding(WALL, board);
    let mut player = cell(START);
    while walls != 0 {
        // Growing one way and then the other takes in the diagonals, and staying put.
        player = grown_sideways(grown_vertically(player)) & !walls;
        walls = moved_down(walls);
        player &= !walls;
    }
    player != 0
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with_bottom_rows(rows: &[&str]) -> String {
        solve(&("........\n".repeat(8 - rows.len()) + &rows.join("\n")))
    }

    #[test]
    fn a_full_row_cannot_be_passed() {
        assert_eq!(
            with_bottom_rows(&["########", "........", "........"]),
            "0\n"
        );
    }

    #[test]
    fn staying_put_can_be_the_only_way() {
        assert_eq!(
            with_bottom_rows(&["#.......", ".#......", ".#......"]),
            "1\n"
        );
    }

    #[test]
    fn the_player_cannot_swap_places_with_a_wall() {
        assert_eq!(with_bottom_rows(&["##......", "........"]), "0\n");
    }
}
