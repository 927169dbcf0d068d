//! 10026 Red-Green Colour Blindness: count a picture's regions as two viewers see them.
//!
//! Flood fill twice. Only the test for "the same colour" differs: to the second viewer a cell is
//! either blue or not. O(N²).

use crate::grid::{Grid, Size};
use crate::search::for_each_region;
use crate::text::Words;

pub fn solve(input: &str) -> String {
    let mut words = Words::new(input);
    let picture = Grid::read_packed(Size::square(words.number()), &mut words);
    let ordinary = count_regions(&picture, |a, b| a == b);
    let colour_blind = count_regions(&picture, |a, b| (a == b'B') == (b == b'B'));
    format!("{ordinary} {colour_blind}\n")
}

fn count_regions(picture: &Grid<u8>, look_alike: impl Fn(u8, u8) -> bool) -> u32 {
    let mut regions = 0;
    for_each_region(
        picture.size,
        |a, b| look_alike(picture[a], picture[b]),
        |_| regions += 1,
    );
    regions
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn red_and_green_merge_but_diagonals_do_not() {
        assert_eq!(solve("2\nRG\nGR\n"), "4 1\n");
        assert_eq!(solve("2\nRB\nBG\n"), "4 4\n");
        assert_eq!(solve("1\nB\n"), "1 1\n");
    }
}
