//! 6087 Laser Communication: join two cells with a beam that turns as seldom as possible.
//!
//! What a beam can do next depends on its heading, so search over (cell, heading). Going straight
//! on is free and a quarter turn costs one mirror, which makes it a 0-1 search. O(WH).

use crate::grid::{Grid, SIDES, Size};
use crate::search::{ZeroOneQueue, first_visit};
use crate::text::{Words, line_or};

const ENDPOINT: u8 = b'C';
const WALL: u8 = b'*';

pub fn solve(input: &str) -> String {
    line_or(fewest_mirrors(&read(input)), "-1")
}

/// The endpoints can be connected.
pub fn validate(input: &str) -> Result<(), String> {
    match fewest_mirrors(&read(input)) {
        Some(_) => Ok(()),
        None => Err("the two C cells must be connected, but walls keep them apart".into()),
    }
}

fn read(input: &str) -> Grid<u8> {
    let mut words = Words::new(input);
    Grid::read_packed(Size::columns_first(&mut words), &mut words)
}

fn fewest_mirrors(map: &Grid<u8>) -> Option<u32> {
    let source = map.locate(ENDPOINT);
    let mut settled = Grid::filled(map.size, [false; 4]);
    let mut queue = ZeroOneQueue::new((0..4).map(|heading| (source, heading)));
    while let Some(((at, heading), mirrors)) = queue.pop() {
        if map[at] == ENDPOINT && at != source {
            return Some(mirrors);
        }
        if !first_visit(&mut settled[at][heading]) {
            continue;
        }
        let ahead = at + SIDES[heading];
        if map.get(ahead).is_some_and(|cell| cell != WALL) {
            queue.push_free((ahead, heading), mirrors);
        }
        queue.push_paid((at, (heading + 1) % 4), mirrors);
        queue.push_paid((at, (heading + 3) % 4), mirrors);
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn turns_count_and_length_does_not() {
        assert_eq!(solve("4 1\nC..C\n"), "0\n");
        assert_eq!(solve("5 4\nC.*..\n...*.\n.*..C\n.....\n"), "2\n");
    }

    #[test]
    fn of_two_equally_cheap_arrivals_the_right_heading_wins() {
        assert_eq!(solve("3 2\nC.*\n..C\n"), "1\n");
        assert_eq!(solve("2 3\nC.\n..\n*C\n"), "1\n");
    }

    #[test]
    fn separated_endpoints_are_invalid() {
        assert_eq!(validate("2 1\nCC\n"), Ok(()));
        assert!(validate("3 1\nC*C\n").unwrap_err().contains("connected"));
    }
}
