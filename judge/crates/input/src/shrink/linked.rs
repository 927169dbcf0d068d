//! A pass for numbers that are tied to each other, so that none can get smaller alone.

use std::rc::Rc;

use super::search::{Search, Step};
use super::snapshot::Snapshot;
use super::values::lowered;
use crate::expr::gcd;
use crate::value::Input;

/// A number this near to its simplest value is readable as it is.
const SMALL_EXCESS: u64 = 12;
/// How many of the simplest places are tried for all the numbers, and for a pair of them.
const STARTS_FOR_ALL: u64 = 32;
const STARTS_FOR_A_PAIR: u64 = 12;
/// With more large numbers than this, pairs would take too many trials.
const MOST_PAIRED: usize = 4;
/// A shift by a multiple of one of these keeps the last digits or the lowest bits.
const MODULI: [u64; 6] = [100, 256, 1000, 10_000, 65_536, 1_000_000];
const MULTIPLES: i64 = 12;
/// Numbers are close if they differ by this many times less than they are large.
const CLOSENESS: u64 = 2;
/// The largest term of a ratio that is unlikely to be chance.
const SIMPLE_RATIO: u64 = 1000;

/// Moves large numbers together: by one amount, which keeps their differences, or by one factor,
/// which keeps their ratios.
pub(crate) fn lower_linked_values(search: &mut Search) -> Step {
    let best = search.best();
    let mut large = best.places(|field| best.is_number(field));
    large.retain(|&place| best.excess(place) > SMALL_EXCESS);
    if large.len() < 2 {
        return Ok(());
    }
    let mut moves = moves_of(&best, &large, STARTS_FOR_ALL);
    if (3..=MOST_PAIRED).contains(&large.len()) {
        for (index, &first) in large.iter().enumerate() {
            for &second in &large[index + 1..] {
                moves.extend(moves_of(&best, &[first, second], STARTS_FOR_A_PAIR));
            }
        }
    }
    search
        .adopt_first(moves, |step| step.apply(&best))
        .map(drop)
}

struct Move {
    places: Rc<[usize]>,
    change: Change,
}

#[derive(Clone, Copy)]
enum Change {
    Shift(u64),
    Rescale { divisor: i64, factor: i64 },
}

impl Move {
    fn apply(&self, snapshot: &Snapshot) -> Input {
        snapshot.with(self.places.iter().map(|&place| {
            let value = match self.change {
                Change::Shift(amount) => lowered(snapshot, place, amount),
                Change::Rescale { divisor, factor } => snapshot.cells[place] / divisor * factor,
            };
            (place, value)
        }))
    }
}

/// Many moves are tried only where the numbers look tied: they are close, or in a simple ratio.
fn moves_of(snapshot: &Snapshot, places: &[usize], starts: u64) -> Vec<Move> {
    let excesses = places.iter().map(|&place| snapshot.excess(place));
    let most = excesses.min().unwrap_or(0);
    let sizes = || places.iter().map(|&at| snapshot.cells[at].unsigned_abs());
    let largest = sizes().max().unwrap_or(0);
    let spread = largest - sizes().min().unwrap_or(0);
    let mut rests = vec![0];
    if (1..=most / CLOSENESS).contains(&spread) {
        rests.extend((1..starts).chain(MODULI.map(|modulus| most % modulus)));
    }
    let shifts = (rests.into_iter())
        .filter(|&rest| rest < most)
        .map(|rest| Change::Shift(most - rest));
    let divisor = match sizes().map(u128::from).fold(0, gcd).max(1) as u64 {
        divisor if spread > 0 && largest / divisor <= SIMPLE_RATIO => divisor as i64,
        _ => 1,
    };
    let exact = (1..divisor.min(MULTIPLES + 1)).map(|factor| Change::Rescale { divisor, factor });
    let rough = [1000, 2].map(|divisor| Change::Rescale { divisor, factor: 1 });
    let places = Rc::<[usize]>::from(places);
    (exact.chain(shifts).chain(rough))
        .map(|change| Move {
            places: places.clone(),
            change,
        })
        .collect()
}
