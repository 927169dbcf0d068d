//! Widens the values that the samples show to the limits that a statement would give.

use crate::infer::draft::Bounds;

/// Greatest values that are more likely limits than accidents.
const USUAL_LIMITS: [i64; 7] = [12, 23, 24, 26, 31, 59, 255];

/// A bound for a size that is at least `usual`. Small limits such as 13 or 18 are common.
pub(super) fn roomy(greatest: i64, usual: i64) -> i64 {
    if greatest <= 20 {
        greatest.max(usual)
    } else {
        rounded_up(greatest)
    }
}

/// The nearest number from here up that a statement would give as a limit.
pub(super) fn rounded_up(value: i64) -> i64 {
    let is_nines = value.to_string().bytes().all(|digit| digit == b'9');
    if value <= 9 || is_nines || USUAL_LIMITS.contains(&value) {
        return value.max(9);
    }
    let power = 10i64.pow(value.ilog10());
    if value % power == 0 {
        return value;
    }
    if value >= 900 && value / (power / 10) == 99 {
        return power.saturating_mul(10) - 1;
    }
    let steps = [1, 2, 3, 5, 10]
        .into_iter()
        .filter_map(|step| power.checked_mul(step));
    steps
        .into_iter()
        .find(|limit| *limit >= value)
        .unwrap_or(value)
}

/// The bounds of `count` values that lie within `seen`, and are the cells of lists.
pub(super) fn of_cells(seen: (i64, i64), count: i64) -> Bounds {
    let high = highest(seen, count);
    Bounds::between(
        if seen.0 < 0 {
            seen.0.min(-high)
        } else {
            seen.0.min(1)
        },
        high,
        seen,
    )
}

/// Whether so many values of so few kinds show all that there are.
pub(super) fn is_full_range((least, greatest): (i64, i64), count: i64) -> bool {
    let kinds = greatest.saturating_sub(least.min(1)).saturating_add(1);
    kinds <= 3 && count > kinds.max(2) || kinds <= 9 && count >= 3 * kinds
}

pub(super) fn highest((least, greatest): (i64, i64), count: i64) -> i64 {
    match is_full_range((least, greatest), count) && greatest > least {
        true => greatest,
        false => rounded_up(greatest.max(least.saturating_abs())),
    }
}
