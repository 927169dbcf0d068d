//! Crowded boards for 16928, on which random squares would clash.

use super::{Random, from_families, pair_lines};
use crate::problems::snakes_and_ladders::{Jump, fewest_turns};

const MOST_OF_A_KIND: usize = 15;

#[derive(Clone)]
struct Board {
    ladders: usize,
    snakes: usize,
    /// The squares 2 to 99. The jumps take them two by two, so that none is shared.
    squares: Vec<usize>,
}

impl Board {
    fn jumps(&self) -> Vec<Jump> {
        let spans = self
            .squares
            .chunks(2)
            .map(|ends| (ends[0].min(ends[1]), ends[0].max(ends[1])));
        let mut jumps: Vec<Jump> = spans.take(self.ladders + self.snakes).collect();
        for (low, high) in &mut jumps[self.ladders..] {
            std::mem::swap(low, high);
        }
        jumps
    }
}

/// Rates a board from its fewest turns, and from the fewest with its snakes taken away.
type Aim = fn(turns: i64, without_snakes: i64) -> i64;

const ANY_GAME: Aim = |_, _| 0;
const LONG_GAME: Aim = |turns, _| turns;
const SNAKES_HELP: Aim = |turns, without_snakes| without_snakes - turns;
const SNAKES_HINDER: Aim = |turns, without_snakes| turns - without_snakes;

pub fn generate(seed: u64) -> String {
    let board = from_families(
        seed,
        &[
            |random| board(MOST_OF_A_KIND, MOST_OF_A_KIND, ANY_GAME, random),
            |random| board(MOST_OF_A_KIND, MOST_OF_A_KIND, LONG_GAME, random),
            |random| board(some(random), some(random), LONG_GAME, random),
            |random| board(some(random), some(random), SNAKES_HELP, random),
            |random| board(some(random), MOST_OF_A_KIND, SNAKES_HINDER, random),
            |random| board(MOST_OF_A_KIND, some(random), SNAKES_HELP, random),
        ],
    );
    pair_lines(
        format!("{} {}", board.ladders, board.snakes),
        &board.jumps(),
    )
}

fn some(random: &mut Random) -> usize {
    2 + random.below(MOST_OF_A_KIND - 1)
}

fn board(ladders: usize, snakes: usize, aim: Aim, random: &mut Random) -> Board {
    let start = Board {
        ladders,
        snakes,
        squares: random.shuffled(2..=99),
    };
    let move_one_end = |board: &mut Board, random: &mut Random| {
        let (used, any) = (
            random.below(2 * (ladders + snakes)),
            random.below(board.squares.len()),
        );
        board.squares.swap(used, any);
    };
    // A board that cannot be finished scores `None`, which is below every other score.
    random.climb(start, 2000, move_one_end, |board| {
        let jumps = board.jumps();
        Some(aim(
            fewest_turns(&jumps)?.into(),
            fewest_turns(&jumps[..ladders])?.into(),
        ))
    })
}
