//! 15684 Ladder Rigging: add at most three rungs so that every walker ends on its own pole.
//!
//! A new rung makes the two walkers who pass its ends trade their finishing poles. One walk down
//! the ladder notes those two for every free place; rungs are then tried from the bottom up, so
//! that each leaves the notes above it true. Trying a rung is thus one swap, and a branch ends
//! once more walkers are astray than its remaining rungs could move. O((NH)³) without that cut.

use crate::grid::{Grid, Pos, Size, pos};
use crate::text::{Words, line_or};

const MOST_RUNGS: u32 = 3;

/// A row for each level and a column for each gap between poles; true where there is a rung.
pub type Ladder = Grid<bool>;

/// A free place for a rung, and the two walkers that it would send each other's way.
struct Place {
    at: Pos,
    walkers: (usize, usize),
}

pub fn solve(input: &str) -> String {
    line_or(fewest_rungs(&read(input)), "-1")
}

fn read(input: &str) -> Ladder {
    let mut words = Words::new(input);
    let (poles, rungs, levels): (i32, usize, i32) =
        (words.number(), words.number(), words.number());
    let mut ladder = Grid::filled(Size::new(levels, poles - 1), false);
    for (level, pole) in words.pairs::<i32>(rungs) {
        ladder[pos(level - 1, pole - 1)] = true;
    }
    ladder
}

pub fn is_free(ladder: &Ladder, at: Pos) -> bool {
    (-1..=1).all(|aside| ladder.get(at + pos(0, aside)) != Some(true))
}

pub fn fewest_rungs(ladder: &Ladder) -> Option<u32> {
    let mut walker_on: Vec<usize> = (0..=ladder.size.cols as usize).collect();
    let mut places = Vec::new();
    for at in ladder.size.positions() {
        let pole = at.col as usize;
        if ladder[at] {
            walker_on.swap(pole, pole + 1);
        } else if is_free(ladder, at) {
            places.push(Place {
                at,
                walkers: (walker_on[pole], walker_on[pole + 1]),
            });
        }
    }
    let mut finish = vec![0; walker_on.len()];
    for (pole, &walker) in walker_on.iter().enumerate() {
        finish[walker] = pole;
    }
    (0..=MOST_RUNGS).find(|&rungs| can_rig(&mut finish, &places, rungs))
}

/// Whether at most `rungs` of these places bring every walker's `finish` back to its own pole.
fn can_rig(finish: &mut [usize], places: &[Place], rungs: u32) -> bool {
    let astray = finish
        .iter()
        .enumerate()
        .filter(|&(walker, &pole)| walker != pole)
        .count();
    if astray == 0 || astray > 2 * rungs as usize {
        return astray == 0;
    }
    places.iter().enumerate().any(
        |(
            index,
            &Place {
                at,
                walkers: (a, b),
            },
        )| {
            let earlier = match &places[..index] {
                [apart @ .., touching] if touching.at + pos(0, 1) == at => apart,
                all => all,
            };
            finish.swap(a, b);
            let rigged = can_rig(finish, earlier, rungs - 1);
            finish.swap(a, b);
            rigged
        },
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn by_trial(ladder: &mut Ladder, rungs: u32) -> bool {
        let mut walkers: Vec<_> = (0..=ladder.size.cols).collect();
        for rung in ladder.find_all(true) {
            walkers.swap(rung.col as usize, rung.col as usize + 1);
        }
        if rungs == 0 {
            return walkers.is_sorted();
        }
        ladder.size.positions().any(|at| {
            is_free(ladder, at) && {
                ladder[at] = true;
                let rigged = by_trial(ladder, rungs - 1);
                ladder[at] = false;
                rigged
            }
        })
    }

    #[test]
    fn agrees_with_plain_trial_on_every_ladder_of_four_poles_and_five_levels() {
        let size = Size::new(5, 3);
        for bits in 0..1 << size.area() {
            let mut ladder = Grid::from_fn(size, |at| bits >> size.rank(at) & 1 == 1);
            if ladder
                .find_all(true)
                .all(|at| ladder.get(at + pos(0, 1)) != Some(true))
            {
                let expected = (0..=MOST_RUNGS).find(|&rungs| by_trial(&mut ladder, rungs));
                assert_eq!(fewest_rungs(&ladder), expected, "{bits:b}");
            }
        }
    }

    #[test]
    fn odd_counts_in_every_gap_can_already_be_right() {
        assert_eq!(solve("3 6 6\n1 1\n2 2\n3 1\n4 2\n5 1\n6 2\n"), "0\n");
    }
}
