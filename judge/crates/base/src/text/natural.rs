//! The order in which people number files: `2` before `10`.

use std::cmp::Ordering;

/// Compares names with their numbers by value, and without regard to letter case.
pub fn natural_order(a: &str, b: &str) -> Ordering {
    pieces(a).cmp(pieces(b)).then_with(|| a.cmp(b))
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Piece<'a> {
    /// The count of significant digits, then those digits, so that no length overflows.
    Number(usize, &'a [u8]),
    Other(u8),
}

fn pieces(text: &str) -> impl Iterator<Item = Piece<'_>> {
    let runs = text
        .as_bytes()
        .chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit());
    runs.map(|run| {
        if !run[0].is_ascii_digit() {
            return Piece::Other(run[0].to_ascii_lowercase());
        }
        let digits = &run[run.iter().take_while(|digit| **digit == b'0').count()..];
        Piece::Number(digits.len(), digits)
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn numbers_sort_by_value() {
        let mut names = ["b1", "a10", "A2", "a02x", "10", "9"];
        names.sort_by(|a, b| super::natural_order(a, b));
        assert_eq!(names, ["9", "10", "A2", "a02x", "a10", "b1"]);
    }
}
