//! What sets one input apart from another, for choosing tests that differ.

use super::plan::{Plan, Role};
use crate::expr::is_prime;
use crate::syntax::{Atom, BlockId, Description, FieldId, Kind, Length, List, MAX_COUNT};
use crate::value::Input;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Trait {
    /// The shape of a field's values.
    Pattern(FieldId, u8),
    /// The layout of a grid or a graph, or the form of a list.
    Layout(FieldId, u8),
    /// A field has a value at or next to one of its bounds.
    Bound(FieldId, Place),
    /// A single value is a number of some special sort.
    Number(FieldId, Sort),
    /// Where the first single values lie, taken together: smallest, largest, thin, square.
    Corner(u64),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Place {
    Lowest,
    NextToLowest,
    Inside,
    NextToHighest,
    Highest,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Sort {
    Zero,
    Prime,
    PrimeSquared,
    Square,
    PowerOfTwo,
}

/// A mutation so slight that, if it changes the outcome, its result lies on a boundary.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Change {
    /// A value went up or down by one.
    Step(FieldId),
    /// A cell with this symbol moved by one.
    Slide(FieldId, u8),
    /// One cell of a grid became this symbol.
    Paint(FieldId, u8),
    /// One cell of a list got another value, in the first, a middle or the last place.
    Cell(FieldId, Place),
    /// Cells traded places, or an edge moved.
    Swap(FieldId),
}

impl Sort {
    fn of(number: i64) -> Option<Self> {
        let (size, root) = (number.unsigned_abs(), number.unsigned_abs().isqrt());
        match size {
            0 => Some(Self::Zero),
            1 => None,
            _ if size.is_power_of_two() => Some(Self::PowerOfTwo),
            _ if root * root == size => Some(if is_prime(root) {
                Self::PrimeSquared
            } else {
                Self::Square
            }),
            _ => is_prime(size).then_some(Self::Prime),
        }
    }
}

impl Description {
    pub(super) fn plan(&self) -> &Plan {
        self.plan.get_or_init(|| Plan::new(self))
    }

    /// No cell of the field lies outside these, though the rules may keep it from reaching them.
    pub(crate) fn outer_bounds(&self, field: FieldId) -> [i128; 2] {
        let range = self.plan().fields[field.0].range;
        [range.low, range.high]
    }

    /// The greatest length that a `Size` can cap, or 0 if every size is fixed.
    pub fn longest(&self) -> usize {
        let lengths = self.fields().map(|(id, field)| match &field.kind {
            Kind::List(List {
                length: Length::Between(_, most),
                ..
            }) => self.plan().outlook(self).range(most).high,
            Kind::Scalar(_) if self.plan().fields[id.0].role >= Role::Edges => {
                self.plan().fields[id.0].range.high
            }
            _ => 0,
        });
        lengths.max().unwrap_or(0).clamp(0, MAX_COUNT as i128) as usize
    }

    /// The bounds that the values outside any block reach.
    pub(crate) fn bounds_met(&self, input: &Input) -> Vec<Trait> {
        let (mut traits, mut corner) = (Vec::new(), 1u64);
        for (&id, value) in self[BlockId::ROOT].fields.iter().zip(&input.values) {
            let (low, high) = self.plan().fields[id.0].range.ends();
            let place = |value: &i64| match (value.abs_diff(low), value.abs_diff(high)) {
                (_, 0) => Place::Highest,
                (0, _) => Place::Lowest,
                (_, 1) => Place::NextToHighest,
                (1, _) => Place::NextToLowest,
                _ => Place::Inside,
            };
            let cells = value.cells();
            let places = [cells.iter().min(), cells.iter().max()]
                .into_iter()
                .flatten()
                .map(place);
            for place in places.filter(|&place| place != Place::Inside) {
                if traits.last() != Some(&Trait::Bound(id, place)) {
                    traits.push(Trait::Bound(id, place));
                }
            }
            if let Kind::Scalar(Atom::Number { digits: 0, .. }) = self[id].kind
                && self.plan().fields[id.0].role == Role::Value
            {
                traits.extend(Sort::of(cells[0]).map(|sort| Trait::Number(id, sort)));
            }
            if matches!(self[id].kind, Kind::Scalar(_)) && corner < 3u64.pow(4) {
                corner = corner * 3
                    + u64::from(cells[0] == low)
                    + 2 * u64::from(cells[0] == high && low < high);
            }
        }
        traits.push(Trait::Corner(corner));
        traits
    }
}
