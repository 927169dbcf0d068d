//! Picks lengths for a [`Size`].

use super::pattern::{notable, scaled};
use super::plan::Role;
use super::size::{Lengths, Size};
use crate::random::Random;

impl Size {
    /// The part of `bounds` that the cap leaves to a length.
    pub(super) fn capped(self, role: Role, (low, high): (i64, i64)) -> (i64, i64) {
        let cap = i64::try_from(self.cap).unwrap_or(i64::MAX);
        let cap = if role == Role::Edges {
            cap.saturating_mul(2)
        } else {
            cap
        };
        (low, cap.clamp(low, high))
    }

    /// A length within `bounds`. `earlier` is the last one picked, to make squares.
    pub(super) fn length(
        self,
        role: Role,
        bounds: (i64, i64),
        earlier: Option<i64>,
        random: &mut Random,
    ) -> i64 {
        let (low, high) = bounds;
        let length = match self.lengths {
            Lengths::Longest | Lengths::Long if role == Role::Cases => {
                let few = scaled(bounds, random);
                random.pick(&[low, low, low, high, few])
            }
            Lengths::Longest => high,
            Lengths::Long if !random.one_in(4) => high,
            _ => match random.below(16) {
                0..=2 => high,
                3 => high.saturating_sub(1),
                4 | 5 => low,
                6 => low.saturating_add(1),
                7 | 8 => earlier.unwrap_or(high),
                9 => notable(bounds, random),
                10 => scaled(bounds, random),
                11 if high > 100 => high.isqrt(),
                12 | 13 if high > 100 => low.saturating_add(random.between(2, 8)),
                _ => random.between(low, high),
            },
        };
        length.clamp(low, high)
    }
}
