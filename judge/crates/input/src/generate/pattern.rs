//! Patterns for a run of values: an array, or one field over the rounds of its block.
//!
//! A pattern is told the bounds afresh for each value, so it also shapes values whose bounds move:
//! on a parent array, "highest" is a path, "lowest" a star and "middle" a binary tree.

use super::size::Values;
use crate::expr::is_prime;
use crate::random::Random;

/// The part of its bounds that a pattern keeps to.
#[derive(Debug, Clone, Copy)]
enum Window {
    Whole,
    Bottom(u64),
    Top(u64),
    /// Around the value nearest to zero.
    Simplest(u64),
    /// Around a fraction of the way up.
    Around(u64, u64),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shape {
    Uniform,
    Lowest,
    Highest,
    Middle,
    Constant,
    /// Only the two ends.
    Ends,
    /// A few distinct values.
    Few,
    /// Each magnitude as likely as any other.
    Scaled,
    /// Bounds, powers, squares, primes and their neighbours.
    Notable,
    Ascending,
    Descending,
    Zigzag,
    Mountain,
    Valley,
    Runs,
    Periodic,
    /// Each value close to the one before.
    Walk,
    /// Values that occurred earlier in the input.
    Echo,
    /// Multiples of one number: shared divisors, and collisions in hash tables.
    Multiples,

    /// The Thue-Morse sequence, which defeats polynomial hashes modulo 2^64.
    ThueMorse,
}

#[rustfmt::skip]
const MIXED_RUN: &[Shape] = {
    use Shape::*;
    &[
        Uniform, Uniform, Uniform, Uniform, Uniform, Uniform, Uniform, Uniform, Lowest, Lowest, Highest,
        Highest, Middle, Constant, Ends, Ends, Few, Few, Scaled, Scaled, Notable, Notable, Ascending,
        Ascending, Descending, Descending, Zigzag, Mountain, Valley, Runs, Periodic, Walk, Echo, Echo,
        Multiples,  ThueMorse,
    ]
};
#[rustfmt::skip]
const MIXED_SINGLE: &[Shape] = {
    use Shape::*;
    &[Uniform, Uniform, Uniform, Uniform, Scaled, Scaled, Notable, Notable, Lowest, Highest, Highest, Echo, Echo]
};
const EXTREME: &[Shape] = {
    use Shape::*;
    &[Highest, Highest, Highest, Lowest, Ends, Zigzag, Uniform]
};

/// Prime bucket counts of the GNU C++ hash tables, and small common divisors.
const FACTORS: [i64; 9] = [107_897, 126_271, 85_229, 172_933, 1 << 16, 2, 3, 6, 10];

/// Values from earlier in the input, the latest last.
#[derive(Default)]
pub(crate) struct RecentValues {
    values: Vec<i64>,
}

impl RecentValues {
    const CAPACITY: usize = 256;

    #[inline]
    pub(crate) fn note(&mut self, value: i64, random: &mut Random) {
        if let Ok(full) = <&mut [i64; Self::CAPACITY]>::try_from(&mut self.values[..]) {
            full[random.below(Self::CAPACITY)] = full[Self::CAPACITY - 1];
            full[Self::CAPACITY - 1] = value;
        } else {
            self.values.push(value);
        }
    }

    pub(crate) fn latest(&self) -> Option<i64> {
        self.values.last().copied()
    }

    /// An earlier value, one beside it, or the sum or difference of two, if that is within `bounds`.
    pub(crate) fn echo(&self, (low, high): (i64, i64), random: &mut Random) -> Option<i64> {
        let last = self.values.len().checked_sub(1)?;
        let mut recall = || {
            let age = random.pick(&[2, last + 1]);
            self.values[last - random.below(age).min(last)]
        };
        let (a, b) = (recall(), recall());
        let echo = match random.below(10) {
            0 => a.saturating_add(1),
            1 => a.saturating_sub(1),
            2 | 3 => a.saturating_add(b),
            4 => a.saturating_sub(b),
            _ => a,
        };
        (low..=high).contains(&echo).then_some(echo)
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Pattern {
    pub shape: Shape,
    window: Window,
    count: usize,
    /// Fixes the pattern's own constants.
    salt: u64,
    /// How many distinct values, or how long a run, period or step.
    grain: usize,
    /// One value in this many is drawn from the whole range instead; 0 for none.
    noise: usize,
    /// A position that gets an end of the whole range.
    outlier: Option<usize>,
    previous: Option<i64>,
}

impl Pattern {
    /// Values spread evenly over their bounds.
    pub(crate) fn uniform() -> Self {
        Self {
            shape: Shape::Uniform,
            window: Window::Whole,
            count: 1,
            salt: 0,
            grain: 1,
            noise: 0,
            outlier: None,
            previous: None,
        }
    }

    /// The lowest values, the highest, or else uniform ones.
    pub(crate) fn plain(values: Values) -> Self {
        let shape = match values {
            Values::Lowest => Shape::Lowest,
            Values::Highest => Shape::Highest,
            _ => Shape::Uniform,
        };
        Self {
            shape,
            ..Self::uniform()
        }
    }

    /// A random pattern for `count` values. Tiny ones stay within `tiny` of the simplest.
    pub(crate) fn new(values: Values, tiny: u64, count: usize, random: &mut Random) -> Self {
        let reaches = [tiny, 1 + random.scaled(count as u64 + 30)];
        let reach = random.pick(&reaches);
        let mixed = if count > 1 { MIXED_RUN } else { MIXED_SINGLE };
        let (shape, window) = match values {
            Values::Lowest | Values::Highest | Values::Uniform => return Self::plain(values),
            Values::Tiny => {
                let shapes = [Shape::Uniform, random.pick(mixed)];
                (random.pick(&shapes), Window::Simplest(tiny))
            }
            Values::Extreme => match random.pick(EXTREME) {
                Shape::Uniform => (
                    Shape::Uniform,
                    random.pick(&[
                        Window::Top(reach),
                        Window::Top(reach),
                        Window::Bottom(reach),
                    ]),
                ),
                shape => (shape, Window::Whole),
            },
            Values::Mixed => {
                let narrow = [
                    Window::Bottom(reach),
                    Window::Top(reach),
                    Window::Simplest(reach),
                    Window::Simplest(reach),
                    Window::Around(random.bits(), reach),
                ];
                let shape = random.pick(mixed);
                let keeps_whole = matches!(
                    shape,
                    Shape::Lowest | Shape::Highest | Shape::Echo | Shape::Multiples
                );
                (
                    shape,
                    if !keeps_whole && random.one_in(3) {
                        random.pick(&narrow)
                    } else {
                        Window::Whole
                    },
                )
            }
        };
        let is_spiced = count > 2 && values != Values::Tiny;
        let places = [0, count.saturating_sub(1), random.below(count)];
        Self {
            shape,
            window,
            count: count.max(1),
            salt: random.bits(),
            grain: 2 + random.scaled(count.isqrt() as u64) as usize,
            noise: if is_spiced && random.one_in(6) {
                3 + random.scaled(count as u64) as usize
            } else {
                0
            },
            outlier: (is_spiced && random.one_in(5)).then(|| random.pick(&places)),
            previous: None,
        }
    }

    /// Whether [`Self::draw`] does nothing but draw between the bounds.
    pub(crate) fn is_uniform(&self) -> bool {
        matches!((self.shape, self.window), (Shape::Uniform, Window::Whole))
            && (self.noise, self.outlier) == (0, None)
    }

    /// Value number `index`, within `bounds`, which must not be empty.
    #[inline]
    pub(crate) fn draw(
        &mut self,
        index: usize,
        bounds: (i64, i64),
        recent: &RecentValues,
        random: &mut Random,
    ) -> i64 {
        if self.noise > 0 && random.one_in(self.noise) {
            return random.between(bounds.0, bounds.1);
        }
        let (low, high) = self.window.within(bounds);
        let value = match self.shape {
            Shape::Uniform => random.between(low, high),
            _ => self
                .feature(index, (low, high), recent, random)
                .clamp(low, high),
        };
        self.previous = Some(value);
        match self.outlier {
            Some(place)
                if place == index && value.abs_diff(bounds.0) < value.abs_diff(bounds.1) =>
            {
                bounds.1
            }
            Some(place) if place == index => bounds.0,
            _ => value,
        }
    }

    fn feature(
        &mut self,
        index: usize,
        bounds: (i64, i64),
        recent: &RecentValues,
        random: &mut Random,
    ) -> i64 {
        let (low, high) = bounds;
        let (width, last) = (high.abs_diff(low), self.count - 1);
        let palette =
            |colour: usize| Random::new(self.salt.wrapping_add(colour as u64)).between(low, high);
        let slope = |step: usize, steps: usize| {
            let rise = (u128::from(width) + 1) * step.min(steps) as u128 / steps.max(1) as u128;
            low.wrapping_add_unsigned(rise.min(width.into()) as u64)
        };
        let end = |is_high: bool| if is_high { high } else { low };
        let from_edge = index.min(last.saturating_sub(index));
        match self.shape {
            Shape::Uniform => random.between(low, high),
            Shape::Lowest => low,
            Shape::Highest => high,
            Shape::Middle => low.midpoint(high),
            Shape::Constant => palette(0),
            Shape::Ends => end(random.one_in(self.grain.min(8)) == (self.salt & 1 == 0)),
            Shape::Few => palette(random.below(self.grain)),
            Shape::Scaled => scaled(bounds, random),
            Shape::Notable => notable(bounds, random),
            Shape::Ascending => slope(index, last),
            Shape::Descending => slope(last.saturating_sub(index), last),
            Shape::Zigzag => end((index as u64 ^ self.salt) & 1 == 0),
            Shape::Mountain => slope(from_edge, last / 2),
            Shape::Valley => slope((last / 2).saturating_sub(from_edge), last / 2),
            Shape::Runs => match self.previous {
                Some(previous) if !random.one_in(self.grain) => previous,
                _ => random.between(low, high),
            },
            Shape::Periodic => palette(index % self.grain),
            Shape::Walk => {
                let step = self.grain as i64 - 1;
                self.previous
                    .unwrap_or_else(|| palette(0))
                    .saturating_add(random.between(-step, step))
            }
            Shape::Echo => recent
                .echo(bounds, random)
                .unwrap_or_else(|| random.between(low, high)),
            Shape::Multiples => {
                let factor = FACTORS[(self.salt % FACTORS.len() as u64) as usize];
                let value = random.between(low, high);
                Some(value - value % factor)
                    .filter(|multiple| (low..=high).contains(multiple))
                    .unwrap_or(value)
            }
            Shape::ThueMorse => low.saturating_add((index.count_ones() & 1).into()),
        }
    }
}

impl Window {
    #[inline]
    fn within(self, (low, high): (i64, i64)) -> (i64, i64) {
        let (centre, reach) = match self {
            Self::Whole => return (low, high),
            Self::Bottom(reach) => (low, reach),
            Self::Top(reach) => (high, reach),
            Self::Simplest(reach) => (0.clamp(low, high), reach),
            Self::Around(salt, reach) => (Random::new(salt).between(low, high), reach),
        };
        (
            centre.saturating_sub_unsigned(reach).max(low),
            centre.saturating_add_unsigned(reach).min(high),
        )
    }
}

/// A value whose distance from the simplest one has a uniform number of bits.
pub(crate) fn scaled((low, high): (i64, i64), random: &mut Random) -> i64 {
    let simplest = 0.clamp(low, high);
    if simplest == low || (simplest < high && random.one_in(2)) {
        simplest.wrapping_add_unsigned(random.scaled(high.abs_diff(simplest)))
    } else {
        simplest.wrapping_sub_unsigned(random.scaled(low.abs_diff(simplest)))
    }
}

/// A value at or beside one where programs tend to change their behaviour.
pub(crate) fn notable((low, high): (i64, i64), random: &mut Random) -> i64 {
    let samples = [scaled((low, high), random), random.between(low, high), high];
    let sample = random.pick(&samples);
    let size = sample.unsigned_abs().max(1);
    let prime_up_to = |most: u64| {
        (2..=most)
            .rev()
            .find(|&number| is_prime(number))
            .unwrap_or(1)
    };
    let signed = |size: u64| (size.min(i64::MAX as u64) as i64) * sample.signum();
    let landmark = match random.below(14) {
        0 | 1 => low,
        2..=4 => high,
        5 => 0,
        6 | 7 => signed(1 << size.ilog2()),
        8 => signed(10u64.pow(size.ilog10())),
        9 => signed(size.isqrt().pow(2)),
        10 | 11 => return signed(prime_up_to(size)).clamp(low, high),
        _ => return signed(prime_up_to(size.isqrt()).pow(2)).clamp(low, high),
    };
    landmark
        .saturating_add(random.pick(&[0, 0, 1, -1]))
        .clamp(low, high)
}
