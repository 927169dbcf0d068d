//! Sets of cells on a board of up to 8 by 8, one bit each, so that a whole set moves at once.
//!
//! Cell (row, col) is bit `8 * row + col`. What moves off the board is dropped.

use crate::grid::{Grid, Pos};

pub type Cells = u64;

const LEFT_COLUMN: Cells = 0x0101_0101_0101_0101;
const RIGHT_COLUMN: Cells = LEFT_COLUMN << 7;

pub fn cell(at: Pos) -> Cells {
    1 << (8 * at.row + at.col)
}

pub fn cells_holding(value: u8, grid: &Grid<u8>) -> Cells {
    grid.find_all(value).map(cell).sum()
}

pub fn moved_down(cells: Cells) -> Cells {
    cells << 8
}

/// The cells, and those directly above and below them.
pub fn grown_vertically(cells: Cells) -> Cells {
    cells | cells >> 8 | moved_down(cells)
}

/// The cells, and those directly to their left and right.
pub fn grown_sideways(cells: Cells) -> Cells {
    cells | (cells & !LEFT_COLUMN) >> 1 | (cells & !RIGHT_COLUMN) << 1
}
