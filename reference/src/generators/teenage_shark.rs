//! Tanks for 19236. In most random tanks the shark eats once or twice, so these climb towards
//! long games. Every other family has no diagonal heading, for the `small` group.

use super::{Random, from_families};
use crate::grid::{Grid, TOP_LEFT};
use crate::problems::teenage_shark::{Fish, TANK, Tank, best_score};

const STRAIGHT: &[usize] = &[0, 2, 4, 6];
const ANY: &[usize] = &[0, 1, 2, 3, 4, 5, 6, 7];

pub fn generate(seed: u64) -> String {
    let fish = from_families(
        seed,
        &[
            |random| climbed(STRAIGHT, 10, random),
            |random| climbed(ANY, 30, random),
            |random| climbed(STRAIGHT, 200, random),
            |random| climbed(ANY, 1000, random),
        ],
    );
    let words: Vec<_> = fish
        .iter()
        .map(|fish| format!("{} {}", fish.number, fish.heading + 1))
        .collect();
    words
        .chunks(TANK.cols as usize)
        .map(|row| row.join(" ") + "\n")
        .collect()
}

/// The fish in reading order.
fn climbed(headings: &[usize], rounds: u32, random: &mut Random) -> Vec<Fish> {
    let numbers = random.shuffled(1..=16).into_iter();
    let start = numbers
        .map(|number| Fish {
            number,
            heading: random.pick(headings),
        })
        .collect();
    let turn_and_swap = |fish: &mut Vec<Fish>, random: &mut Random| {
        let (a, b) = (random.below(fish.len()), random.below(fish.len()));
        fish[a].heading = random.pick(headings);
        fish.swap(a, b);
    };
    random.climb(start, rounds, turn_and_swap, |fish| {
        let tank: Tank = Grid::from_fn(TANK, |at| Some(fish[TANK.rank(at)]));
        best_score(tank, TOP_LEFT)
    })
}
