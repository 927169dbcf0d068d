//! 2580 Sudoku: fill in the blanks.
//!
//! Backtrack through the cells in reading order, trying small digits first. A bit mask for each
//! row, column and box gives a cell's candidates in one step. Cleverer orders are usually faster,
//! but the problem promises that this one needs under ten million calls.

use crate::grid::{Grid, Pos, Size, pos};
use crate::text::{Words, quote};

pub const BOARD: Size = Size::square(9);
pub const BLANK: u8 = 0;
const PROMISED_CALLS: u32 = 10_000_000;

/// Bit `d` stands for the digit `d`.
type Digits = u16;
const ALL_DIGITS: Digits = 0b11_1111_1110;

/// The 27 units, each of which holds every digit once, are the rows, the columns, then the boxes.
const UNIT_KINDS: [&str; 3] = ["row", "column", "box"];

fn units(at: Pos) -> [usize; 3] {
    [at.row, 9 + at.col, 18 + at.row / 3 * 3 + at.col / 3].map(|unit| unit as usize)
}

/// The digits in each unit, unless one of them repeats.
fn digits_by_unit(board: &Grid<u8>) -> Result<[Digits; 27], String> {
    let mut used = [0; 27];
    for at in BOARD.positions().filter(|&at| board[at] != BLANK) {
        let digit = board[at];
        for unit in units(at) {
            if used[unit] & 1 << digit != 0 {
                let (kind, number) = (UNIT_KINDS[unit / 9], unit % 9 + 1);
                return Err(format!(
                    "{}: a second {digit} in {kind} {number}",
                    place(at)
                ));
            }
            used[unit] |= 1 << digit;
        }
    }
    Ok(used)
}

fn place(at: Pos) -> String {
    format!("row {}, column {}", at.row + 1, at.col + 1)
}

struct Backtracker {
    board: Grid<u8>,
    used: [Digits; 27],
    calls_left: u32,
}

impl Backtracker {
    /// Fills the cells from this one on. Given cells cost a call too, as the promise counts them.
    fn fill(&mut self, cell: i32) -> bool {
        self.calls_left = self.calls_left.saturating_sub(1);
        if self.calls_left == 0 {
            return false;
        }
        let at = pos(cell / 9, cell % 9);
        match self.board.get(at) {
            None => true,
            Some(BLANK) => {
                let units = units(at);
                let mut candidates = units
                    .iter()
                    .fold(ALL_DIGITS, |free, &unit| free & !self.used[unit]);
                while candidates != 0 {
                    let digit = candidates.trailing_zeros() as u8;
                    self.toggle(units, digit);
                    if self.fill(cell + 1) {
                        self.board[at] = digit;
                        return true;
                    }
                    self.toggle(units, digit);
                    candidates ^= 1 << digit;
                }
                false
            }
            Some(_) => self.fill(cell + 1),
        }
    }

    fn toggle(&mut self, units: [usize; 3], digit: u8) {
        for unit in units {
            self.used[unit] ^= 1 << digit;
        }
    }
}

/// The first completion, if fewer than `call_limit` calls find it.
pub fn complete(board: Grid<u8>, call_limit: u32) -> Result<Grid<u8>, String> {
    let used = digits_by_unit(&board)?;
    let mut search = Backtracker {
        board,
        used,
        calls_left: call_limit,
    };
    if search.fill(0) {
        Ok(search.board)
    } else if search.calls_left == 0 {
        Err(format!(
            "backtracking in reading order must finish in under {call_limit} calls; give more digits"
        ))
    } else {
        Err("the puzzle must have a solution, but it has none".into())
    }
}

fn read(input: &str) -> Grid<u8> {
    Grid::read_spaced(BOARD, &mut Words::new(input))
}

pub fn solve(input: &str) -> String {
    complete(read(input), PROMISED_CALLS)
        .expect("a valid puzzle has a solution")
        .to_spaced()
}

/// The puzzle has a solution, and backtracking finds it as soon as promised.
pub fn validate(input: &str) -> Result<(), String> {
    complete(read(input), PROMISED_CALLS).map(drop)
}

/// Accepts any full grid that obeys the rules and keeps the given digits.
pub fn check(input: &str, output: &str, _answer: &str) -> Result<(), String> {
    let mut board = read(input);
    let mut printed = output.split_ascii_whitespace();
    for at in BOARD.positions() {
        let word = printed
            .next()
            .ok_or_else(|| format!("the output ends before {}", place(at)))?;
        let &[character @ b'1'..=b'9'] = word.as_bytes() else {
            return Err(format!(
                "{}: {} is not a digit from 1 to 9",
                place(at),
                quote(word)
            ));
        };
        let (given, digit) = (board[at], character - b'0');
        if given != BLANK && given != digit {
            return Err(format!(
                "{}: the given {given} was changed to {digit}",
                place(at)
            ));
        }
        board[at] = digit;
    }
    match printed.next() {
        Some(extra) => Err(format!(
            "the output goes on after the ninth row: {}",
            quote(extra)
        )),
        None => digits_by_unit(&board).map(drop),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn puzzle(givens: &[(i32, i32, u8)]) -> String {
        let mut board = Grid::filled(BOARD, BLANK);
        for &(row, col, digit) in givens {
            board[pos(row, col)] = digit;
        }
        board.to_spaced()
    }

    /// A full grid whose rows are shifted copies of 1 to 9.
    fn shifted(shift_of_row: fn(i32) -> i32) -> String {
        Grid::from_fn(BOARD, |at| (shift_of_row(at.row) + at.col) % 9 + 1).to_spaced()
    }

    #[test]
    fn any_completion_is_accepted() {
        let input = puzzle(&[(0, 0, 1)]);
        let (ours, other) = (solve(&input), shifted(|row| row * 3 + row / 3));
        assert_ne!(ours, other);
        assert_eq!(check(&input, &ours, &ours), Ok(()));
        assert_eq!(check(&input, &other.replace('\n', " \r\n"), &ours), Ok(()));
    }

    #[test]
    fn each_fault_is_named() {
        let input = puzzle(&[(0, 0, 1)]);
        let fault = |output: &str| check(&input, output, "").unwrap_err();
        assert_eq!(
            fault(&shifted(|row| row)),
            "row 2, column 1: a second 2 in box 1"
        );
        assert_eq!(
            fault(&shifted(|_| 0)),
            "row 2, column 1: a second 1 in column 1"
        );
        assert_eq!(
            fault("1 ".repeat(81).as_str()),
            "row 1, column 2: a second 1 in row 1"
        );
        assert_eq!(fault("2"), "row 1, column 1: the given 1 was changed to 2");
        assert_eq!(fault("1 2"), "the output ends before row 1, column 3");
        assert!(fault(&input).ends_with("\"0\" is not a digit from 1 to 9"));
        assert!(fault(&solve(&input).repeat(2)).contains("goes on"));
    }

    #[test]
    fn puzzles_without_a_solution_are_invalid() {
        assert!(
            validate(&puzzle(&[(0, 0, 5), (8, 0, 5)]))
                .unwrap_err()
                .contains("a second 5")
        );
        let no_room_for_1 = puzzle(&[(0, 0, 2), (0, 1, 3), (0, 2, 4), (1, 3, 1), (2, 6, 1)]);
        assert!(validate(&no_room_for_1).unwrap_err().contains("has none"));
    }

    #[test]
    fn a_full_grid_takes_one_call_per_cell_and_one_more() {
        let full = read(&shifted(|row| row * 3 + row / 3));
        assert!(complete(full.clone(), 83).is_ok());
        assert!(complete(full, 82).is_err_and(|fault| fault.contains("under 82 calls")));
    }
}
