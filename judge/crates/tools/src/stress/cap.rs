//! How large an input the reference can answer in time. A brute force lowers it.

/// With no more values than this, a slow run is blamed on their magnitude.
const FEW_VALUES: usize = 12;
const MODEST_NUMBER: u64 = 1000;
/// A loop over this many steps is quick in any language.
const QUICK_LOOP: u64 = 100_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Extent {
    /// Numbers, and characters of other words.
    pub values: usize,
    /// Of the largest number.
    pub magnitude: u64,
}

impl Extent {
    pub(super) const UNLIMITED: Self = Self {
        values: usize::MAX,
        magnitude: u64::MAX,
    };

    pub(super) fn of(input: &[u8]) -> Self {
        let mut extent = Self {
            values: 0,
            magnitude: 0,
        };
        for word in input.split(u8::is_ascii_whitespace) {
            match number(word) {
                Some(number) => {
                    extent.values += 1;
                    extent.magnitude = extent.magnitude.max(number.unsigned_abs());
                }
                None => extent.values += word.len(),
            }
        }
        extent
    }

    pub(super) fn admits(self, input: Self) -> bool {
        input.values <= self.values && input.magnitude <= self.magnitude
    }

    /// Leaves out `slow`, and what is nearly as large.
    pub(super) fn stay_below(&mut self, slow: Self) {
        if slow.values <= FEW_VALUES && slow.magnitude > MODEST_NUMBER {
            self.magnitude = self.magnitude.min((slow.magnitude / 10).min(QUICK_LOOP));
        } else if slow.values <= 3 {
            self.magnitude = self.magnitude.min(slow.magnitude * 2 / 3);
        } else {
            self.values = self.values.min(slow.values * 2 / 3);
        }
    }
}

/// A row such as `0110` is no number.
pub(super) fn number(word: &[u8]) -> Option<i64> {
    let is_padded = word.len() > 1 && word[0] == b'0';
    if is_padded {
        return None;
    }
    str::from_utf8(word).ok()?.parse().ok()
}
