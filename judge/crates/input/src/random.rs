//! The seeded source behind every random choice: SplitMix64, in integer arithmetic alone, so that
//! a seed means the same on every machine.

/// A reproducible stream of random choices.
#[derive(Debug, Clone)]
pub struct Random {
    state: u64,
}

impl Random {
    /// The stream that `seed` names.
    pub fn new(seed: u64) -> Self {
        // Scrambled, so that the streams of related seeds do not overlap.
        Self {
            state: Self { state: seed }.bits(),
        }
    }

    /// 64 random bits.
    pub fn bits(&mut self) -> u64 {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.state ^ (self.state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    /// A stream of its own: however much it is used, this one goes on the same way.
    pub fn fork(&mut self) -> Self {
        Self::new(self.bits())
    }

    /// A number in `0..bound`, or 0 if that is empty.
    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.bits()) * bound as u128) >> 64) as usize
    }

    /// A number in `low..=high`, which must not be empty.
    pub fn between(&mut self, low: i64, high: i64) -> i64 {
        let width = u128::from(high.abs_diff(low)) + 1;
        low.wrapping_add(((u128::from(self.bits()) * width) >> 64) as i64)
    }

    /// A number in `0..=most` whose length in bits is uniform, so that every scale is as likely.
    pub fn scaled(&mut self, most: u64) -> u64 {
        let length = self.below((u64::BITS - most.leading_zeros()) as usize + 1);
        let least = (1u128 << length >> 1) as u64;
        least + self.between(0, (most - least).min(least.saturating_sub(1)) as i64) as u64
    }

    /// True once in `times`.
    pub fn one_in(&mut self, times: usize) -> bool {
        self.below(times) == 0
    }

    /// One of `options`, which must not be empty.
    pub fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())]
    }

    /// Puts `items` in a random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}
