//! Checks polygons, in exact arithmetic.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::ops::Bound::{Excluded, Unbounded};

use super::flaw::{Flaw, flaw};
use super::syntax::Polygon;

/// Products of differences between such coordinates fit in 128 bits.
pub(crate) const MAX_COORDINATE: u64 = 1 << 62;

pub(crate) type Point = [i64; 2];

/// `Greater` if `c` lies to the left of the line from `a` to `b`, and `Equal` if it lies on it.
pub(crate) fn turn(a: Point, b: Point, c: Point) -> Ordering {
    let from_a = |point: Point, axis: usize| i128::from(point[axis]) - i128::from(a[axis]);
    (from_a(b, 0) * from_a(c, 1)).cmp(&(from_a(b, 1) * from_a(c, 0)))
}

/// Whether a simple polygon goes clockwise. It cannot go straight on at its least corner.
pub(crate) fn is_clockwise(corners: &[Point]) -> bool {
    let least = (0..corners.len()).min_by_key(|&corner| corners[corner]);
    least.is_some_and(|least| turn_at(corners, least).is_lt())
}

/// A corner between its neighbours.
fn around(corners: &[Point], corner: usize) -> [Point; 3] {
    [corners.len() - 1, 0, 1].map(|step| corners[(corner + step) % corners.len()])
}

fn turn_at(corners: &[Point], corner: usize) -> Ordering {
    let [before, here, after] = around(corners, corner);
    turn(before, here, after)
}

/// `cells` holds the two coordinates of each corner.
pub(crate) fn check_polygon(polygon: Polygon, cells: &[i64]) -> Result<(), Flaw> {
    if let Some(huge) = cells
        .iter()
        .position(|cell| cell.unsigned_abs() > MAX_COORDINATE)
    {
        return flaw(Some(huge), "must have coordinates within 2^62 of 0");
    }
    let corners: Vec<Point> = cells
        .chunks_exact(2)
        .map(|pair| [pair[0], pair[1]])
        .collect();
    if corners.len() < 3 {
        return flaw(None, "must have at least 3 corners");
    }
    if let Some(corner) = first_contact(&corners) {
        return flaw(
            Some(2 * corner),
            "must be simple, but the side from this corner touches another",
        );
    }
    let clockwise = is_clockwise(&corners);
    let inward = if clockwise {
        Ordering::Less
    } else {
        Ordering::Greater
    };
    if polygon.convex
        && let Some(corner) = (0..corners.len()).find(|&corner| turn_at(&corners, corner) != inward)
    {
        return flaw(
            Some(2 * corner),
            "must be convex, but does not turn inward here",
        );
    }
    match polygon.clockwise {
        Some(true) if !clockwise => flaw(None, "must go clockwise"),
        Some(false) if clockwise => flaw(None, "must go counterclockwise"),
        _ => Ok(()),
    }
}

/// A side, from its lesser end to its greater. Sides that one upright line meets are ordered from
/// the bottom, which is a total order until two of them touch.
#[derive(Clone, Copy)]
struct Side {
    left: Point,
    right: Point,
    /// The corner at which the polygon enters it.
    corner: usize,
}

impl Side {
    fn touches(&self, other: &Self) -> bool {
        let straddles = |a: &Self, b: &Self| {
            let (first, second) = (
                turn(a.left, a.right, b.left),
                turn(a.left, a.right, b.right),
            );
            first != second || first.is_eq()
        };
        self.left <= other.right
            && other.left <= self.right
            && straddles(self, other)
            && straddles(other, self)
    }
}

impl Ord for Side {
    fn cmp(&self, other: &Self) -> Ordering {
        if self.left < other.left {
            return other.cmp(self).reverse();
        }
        let height = |end| turn(other.left, other.right, end);
        height(self.left)
            .then(height(self.right))
            .then(self.corner.cmp(&other.corner))
    }
}

impl PartialOrd for Side {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Side {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Side {}

/// A corner whose side meets another where it should not, by the sweep of Shamos and Hoey.
fn first_contact(corners: &[Point]) -> Option<usize> {
    let count = corners.len();
    let mut order = Vec::from_iter(0..count);
    order.sort_by_key(|&corner| corners[corner]);
    let twice = order
        .windows(2)
        .find(|pair| corners[pair[0]] == corners[pair[1]]);
    let doubles_back = |&corner: &usize| {
        let [before, here, after] = around(corners, corner);
        turn(before, here, after).is_eq() && (before < here) == (after < here)
    };
    if let Some(corner) = twice
        .map(|pair| pair[1])
        .or_else(|| (0..count).find(doubles_back))
    {
        return Some(corner);
    }
    let side = |corner: usize| {
        let (a, b) = (corners[corner], corners[(corner + 1) % count]);
        Side {
            left: a.min(b),
            right: a.max(b),
            corner,
        }
    };
    let contact = |a: Option<&Side>, b: Option<&Side>| {
        let (a, b) = a.zip(b)?;
        let are_neighbours = [1, count - 1].contains(&a.corner.abs_diff(b.corner));
        (!are_neighbours && a.touches(b)).then_some(a.corner.max(b.corner))
    };
    let mut crossed: BTreeSet<Side> = BTreeSet::new();
    for corner in order {
        let mut sides = [side((corner + count - 1) % count), side(corner)];
        // One that ends here goes first.
        sides.sort_by_key(|side| side.left);
        for side in sides {
            let starts = side.left == corners[corner];
            if starts {
                crossed.insert(side);
            } else {
                crossed.remove(&side);
            }
            let below = crossed.range(..side).next_back();
            let above = crossed.range((Excluded(side), Unbounded)).next();
            let found = if starts {
                contact(below, Some(&side)).or(contact(above, Some(&side)))
            } else {
                contact(below, above)
            };
            if found.is_some() {
                return found;
            }
        }
    }
    None
}
