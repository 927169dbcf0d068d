//! Ladders for 15684. Nearly every random ladder answers -1, so these start from one that works
//! and take rungs away.

use super::{Random, from_families, pair_lines};
use crate::grid::{Grid, Size, pos};
use crate::problems::ladder_rigging::{Ladder, fewest_rungs, is_free};

const LARGEST: Size = Size::new(30, 9);

pub fn generate(seed: u64) -> String {
    let ladder = from_families(
        seed,
        &[
            |random| missing(0, LARGEST, 200, random),
            |random| missing(1, any_size(random), 40, random),
            |random| missing(2, any_size(random), 40, random),
            |random| missing(3, any_size(random), 40, random),
            |random| missing(4, any_size(random), 40, random),
            |random| missing(3, LARGEST, 200, random),
            // With so few rungs, a search has almost three million triples to try.
            |random| missing(3, LARGEST, 4, random),
            |random| missing(4, LARGEST, 4, random),
        ],
    );
    let rungs = ladder.find_all(true).map(|at| (at.row + 1, at.col + 1));
    let rungs = Random::new(seed).shuffled(rungs);
    pair_lines(
        format!(
            "{} {} {}",
            ladder.size.cols + 1,
            rungs.len(),
            ladder.size.rows
        ),
        &rungs,
    )
}

fn any_size(random: &mut Random) -> Size {
    Size::new(
        random.within(8..=LARGEST.rows),
        random.within(4..=LARGEST.cols),
    )
}

/// A ladder that needs exactly this many more rungs.
fn missing(rungs: usize, size: Size, tries: u32, random: &mut Random) -> Ladder {
    let answer = (rungs <= 3).then_some(rungs as u32);
    loop {
        let mut ladder = mirrored(size, tries, random);
        for at in random
            .shuffled(ladder.find_all(true))
            .into_iter()
            .take(rungs)
        {
            ladder[at] = false;
        }
        if fewest_rungs(&ladder) == answer {
            return ladder;
        }
    }
}

/// The lower half mirrors the upper half, and so undoes it.
fn mirrored(size: Size, tries: u32, random: &mut Random) -> Ladder {
    let mut ladder = Grid::filled(size, false);
    for _ in 0..tries {
        let at = random.position(Size::new(size.rows / 2, size.cols));
        if is_free(&ladder, at) {
            ladder[at] = true;
            ladder[pos(size.rows - 1 - at.row, at.col)] = true;
        }
    }
    ladder
}
