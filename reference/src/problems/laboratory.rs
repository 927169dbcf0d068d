//! 14502 Laboratory: build three walls so that a virus spares as many cells as possible.
//!
//! There are at most 37,820 ways to choose three cells, so try them all. The map fits in 64 bits,
//! which lets the whole virus take a step in a few shifts, with nothing to copy or undo.

use crate::bitboard::{Cells, cell, cells_holding, grown_sideways, grown_vertically};
use crate::grid::{Grid, Size};
use crate::text::{Words, line};

const EMPTY: u8 = 0;
const VIRUS: u8 = 2;

pub fn solve(input: &str) -> String {
    let mut words = Words::new(input);
    let size = Size::rows_first(&mut words);
    line(most_safe_cells(&Grid::read_spaced(size, &mut words)))
}

fn most_safe_cells(lab: &Grid<u8>) -> u32 {
    let (empty, virus) = (cells_holding(EMPTY, lab), cells_holding(VIRUS, lab));
    let sites: Vec<Cells> = lab.find_all(EMPTY).map(cell).collect();
    let mut best = 0;
    for (i, first) in sites.iter().enumerate() {
        for (j, second) in sites[..i].iter().enumerate() {
            for third in &sites[..j] {
                let safe = spared(empty & !(first | second | third), virus);
                best = best.max(safe.count_ones());
            }
        }
    }
    best
}

fn spared(mut empty: Cells, mut newly_infected: Cells) -> Cells {
    while newly_infected != 0 {
        newly_infected =
            empty & (grown_sideways(newly_infected) | grown_vertically(newly_infected));
        empty &= !newly_infected;
    }
    empty
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_three_walls_must_be_built() {
        assert_eq!(solve("3 3\n2 2 2\n1 1 1\n0 0 0\n"), "0\n");
    }

    #[test]
    fn separate_safe_regions_add_up() {
        assert_eq!(solve("3 5\n0 0 2 1 0\n0 0 2 1 0\n0 0 1 0 0\n"), "7\n");
    }

    #[test]
    fn the_virus_does_not_wrap_round_a_full_width_map() {
        let lab = "3 8\n0 0 0 0 0 0 1 2\n0 0 0 0 0 0 1 2\n0 0 0 0 0 0 1 2\n";
        assert_eq!(solve(lab), "15\n");
    }
}
