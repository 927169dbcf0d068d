//! A seeded source of choices (SplitMix64) that is the same on every machine, and hill climbing.

use std::ops::RangeInclusive;

use crate::grid::{Pos, Size, pos};

pub struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    fn word(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    /// Bounds here are tiny beside 2⁶⁴, so the remainder's bias does not matter.
    pub fn below(&mut self, bound: usize) -> usize {
        (self.word() % bound as u64) as usize
    }

    pub fn within(&mut self, range: RangeInclusive<i32>) -> i32 {
        range.start() + self.below((range.end() - range.start() + 1) as usize) as i32
    }

    pub fn percent(&mut self, chance: i32) -> bool {
        self.within(1..=100) <= chance
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    pub fn position(&mut self, size: Size) -> Pos {
        pos(
            self.within(0..=size.rows - 1),
            self.within(0..=size.cols - 1),
        )
    }

    pub fn shuffled<T>(&mut self, items: impl IntoIterator<Item = T>) -> Vec<T> {
        let mut items: Vec<T> = items.into_iter().collect();
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
        items
    }

    /// Tries `rounds` changes in turn, and keeps each one that does not lower the score.
    pub fn climb<T: Clone, Score: Ord>(
        &mut self,
        mut best: T,
        rounds: u32,
        change: impl Fn(&mut T, &mut Self),
        score: impl Fn(&T) -> Score,
    ) -> T {
        let mut best_score = score(&best);
        for _ in 0..rounds {
            let mut candidate = best.clone();
            change(&mut candidate, self);
            let candidate_score = score(&candidate);
            if candidate_score >= best_score {
                (best, best_score) = (candidate, candidate_score);
            }
        }
        best
    }
}
