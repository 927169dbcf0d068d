//! 16234 Population Movement: for how many days do neighbouring countries even out?
//!
//! Simulate it. Each day is one flood fill that reads the morning's map and writes the evening's,
//! so that no group sees another's changes. O(N²) per day.

use std::iter;
use std::ops::RangeInclusive;

use crate::grid::{Grid, Size};
use crate::search::for_each_region;
use crate::text::{Words, line};

const PROMISED_DAYS: usize = 2000;

pub fn solve(input: &str) -> String {
    line(evenings(input).count())
}

/// The movement ends as soon as promised.
pub fn validate(input: &str) -> Result<(), String> {
    match evenings(input).nth(PROMISED_DAYS) {
        Some(_) => Err(format!("the movement must end within {PROMISED_DAYS} days")),
        None => Ok(()),
    }
}

/// The map after each day on which people move.
fn evenings(input: &str) -> impl Iterator<Item = Grid<u32>> {
    let mut words = Words::new(input);
    let size = Size::square(words.number());
    let opens_border = words.number()..=words.number();
    let first_morning = Grid::read_spaced(size, &mut words);
    iter::successors(Some(first_morning), move |morning| {
        after_a_day(morning, &opens_border)
    })
    .skip(1)
}

fn after_a_day(morning: &Grid<u32>, opens_border: &RangeInclusive<u32>) -> Option<Grid<u32>> {
    let mut evening = None;
    let linked = |a, b| opens_border.contains(&morning[a].abs_diff(morning[b]));
    for_each_region(morning.size, linked, |group| {
        if group.len() > 1 {
            let mean = group.iter().map(|&at| morning[at]).sum::<u32>() / group.len() as u32;
            let evening = evening.get_or_insert_with(|| morning.clone());
            for &at in group {
                evening[at] = mean;
            }
        }
    });
    evening
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_bounds_are_inclusive() {
        assert_eq!(solve("2 5 5\n0 5\n50 90\n"), "1\n");
        assert_eq!(solve("2 6 9\n0 5\n50 90\n"), "0\n");
    }

    #[test]
    fn the_mean_is_rounded_down() {
        // 0 and 5 become 2, which is exactly 5 from the 7.
        assert_eq!(solve("2 5 5\n0 5\n7 90\n"), "2\n");
    }

    #[test]
    fn two_groups_on_one_day_count_once() {
        assert_eq!(solve("2 1 2\n0 2\n50 52\n"), "1\n");
    }
}
