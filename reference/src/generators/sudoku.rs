//! Solvable puzzles for 2580. Every other family has at most 30 blanks, for the `small` group.

use std::ops::RangeInclusive;

use super::{Random, from_families};
use crate::grid::{Grid, Pos, pos};
use crate::problems::sudoku::{BLANK, BOARD, complete};

/// Well inside the promised ten million, so that plain backtracking passes in any language.
const MOST_CALLS: u32 = 400_000;

pub fn generate(seed: u64) -> String {
    let puzzle = from_families(
        seed,
        &[
            |random| scattered_blanks(1..=30, random),
            deep_search,
            blank_band,
            |random| scattered_blanks(45..=58, random),
            blank_digits,
            deep_search,
            |random| scattered_blanks(28..=30, random),
            |random| scattered_blanks(59..=78, random),
        ],
    );
    puzzle.to_spaced()
}

/// The three boxes on a diagonal share no row or column, so they can be filled freely.
fn full_grid(random: &mut Random) -> Grid<u8> {
    loop {
        let mut board = Grid::filled(BOARD, BLANK);
        for corner in [0, 3, 6] {
            for (cell, digit) in (0..).zip(random.shuffled(1..=9)) {
                board[pos(corner + cell / 3, corner + cell % 3)] = digit;
            }
        }
        if let Ok(full) = complete(board, MOST_CALLS) {
            return full;
        }
    }
}

fn blanked(full: &Grid<u8>, is_blank: impl Fn(Pos) -> bool) -> Grid<u8> {
    Grid::from_fn(BOARD, |at| if is_blank(at) { BLANK } else { full[at] })
}

fn scattered_blanks(count: RangeInclusive<i32>, random: &mut Random) -> Grid<u8> {
    loop {
        let (turns, blanks) = (random.shuffled(0..81), random.within(count.clone()));
        let puzzle = blanked(&full_grid(random), |at| turns[BOARD.rank(at)] < blanks);
        if complete(puzzle.clone(), MOST_CALLS).is_ok() {
            return puzzle;
        }
    }
}

/// Early guesses that turn out wrong only much later.
fn deep_search(random: &mut Random) -> Grid<u8> {
    loop {
        let puzzle = scattered_blanks(52..=58, random);
        if complete(puzzle.clone(), MOST_CALLS / 4).is_err() {
            return puzzle;
        }
    }
}

/// Three whole rows: no cell is forced, and there are many solutions.
fn blank_band(random: &mut Random) -> Grid<u8> {
    let band = random.within(0..=2);
    blanked(&full_grid(random), |at| at.row / 3 == band)
}

/// Three digits that appear nowhere: only the boxes rule out most ways to place them.
fn blank_digits(random: &mut Random) -> Grid<u8> {
    let (full, digits) = (full_grid(random), random.shuffled(1..=9));
    blanked(&full, |at| digits[..3].contains(&full[at]))
}
