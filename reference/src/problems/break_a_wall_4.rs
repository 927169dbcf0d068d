//! 16946 Break a Wall and Move 4: the size of the region that opening each wall would make.
//!
//! Turn the question round. Flood each open region once, and add its size to every wall that it
//! touches. A wall remembers its last donor, so a region that touches it twice pays once. O(NM).

use super::break_a_wall::{OPEN, WALL};
use crate::grid::{Grid, Size};
use crate::search::for_each_region;
use crate::text::Words;

pub fn solve(input: &str) -> String {
    let mut words = Words::new(input);
    let size = Size::rows_first(&mut words);
    let map = Grid::read_packed(size, &mut words);

    let mut last_digit = Grid::from_fn(size, |at| u8::from(map[at] == WALL));
    let mut last_donor = Grid::filled(size, 0_u32);
    let mut donor = 0;
    let both_open = |a, b| map[a] == OPEN && map[b] == OPEN;
    for_each_region(size, both_open, |region| {
        if map[region[0]] == WALL {
            return;
        }
        donor += 1;
        let gift = (region.len() % 10) as u8;
        for beside in region.iter().flat_map(|&at| size.neighbours(at)) {
            if map[beside] == WALL && last_donor[beside] != donor {
                last_donor[beside] = donor;
                last_digit[beside] = (last_digit[beside] + gift) % 10;
            }
        }
    });
    Grid::from_fn(size, |at| b'0' + last_digit[at]).to_packed()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_region_counts_once_however_often_it_touches() {
        assert_eq!(solve("3 3\n000\n010\n000\n"), "000\n090\n000\n");
    }

    #[test]
    fn regions_of_equal_size_both_count() {
        assert_eq!(solve("1 7\n0010011\n"), "0050031\n");
    }

    #[test]
    fn only_the_last_digit_is_kept() {
        assert_eq!(solve("2 5\n10000\n00000\n"), "00000\n00000\n");
    }
}
