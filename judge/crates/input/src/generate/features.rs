//! What sets one input apart from another, for choosing tests that differ.

use super::plan::{Plan, Role};
use crate::expr::is_prime;
use crate::ids::{BlockId, FieldId};
use crate::syntax::{Atom, Kind, Length, List, MAX_COUNT, Syntax};
use crate::value::Input;

/// Something about an input that another may lack.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum InputFeature {
    /// The shape of a field's values.
    Pattern(FieldId, u8),
    /// The layout of a grid or a graph, or the form of a list.
    Layout(FieldId, u8),
    /// A field has a value at or next to one of its bounds.
    Bound(FieldId, Place),
    /// A single value is a number of some special sort.
    Number(FieldId, NumberClass),
    /// Where the first single values lie, taken together: smallest, largest, thin, square.
    Corner(u64),
}

/// Where a value lies between its bounds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Place {
    Lowest,
    NextToLowest,
    Inside,
    NextToHighest,
    Highest,
}

/// A sort of number that programs treat specially.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum NumberClass {
    Zero,
    Prime,
    PrimeSquared,
    Square,
    PowerOfTwo,
}

/// A mutation so slight that, if it changes the outcome, its result lies on a boundary.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Change {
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

impl NumberClass {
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

impl Plan {
    /// No cell of the field lies outside these, though the rules may keep it from reaching them.
    pub(crate) fn outer_bounds(&self, field: FieldId) -> [i128; 2] {
        let range = self.fields[field.0].range;
        [range.low, range.high]
    }

    /// The greatest length that a `Size` can cap, or 0 if every size is fixed.
    pub(crate) fn longest(&self, syntax: &Syntax) -> usize {
        let lengths = syntax.fields().map(|(id, field)| match &field.kind {
            Kind::List(List {
                length: Length::Between(_, most),
                ..
            }) => self.evaluator(syntax).range(most).high,
            Kind::Scalar(_) if self.fields[id.0].role >= Role::Edges => {
                self.fields[id.0].range.high
            }
            _ => 0,
        });
        lengths.max().unwrap_or(0).clamp(0, MAX_COUNT as i128) as usize
    }

    /// The bounds that the values outside any block reach.
    pub(crate) fn bounds_met(&self, syntax: &Syntax, input: &Input) -> Vec<InputFeature> {
        let (mut features, mut corner) = (Vec::new(), 1u64);
        for (&id, value) in syntax[BlockId::ROOT].fields.iter().zip(&input.values) {
            let (low, high) = self.fields[id.0].range.ends();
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
                if features.last() != Some(&InputFeature::Bound(id, place)) {
                    features.push(InputFeature::Bound(id, place));
                }
            }
            if let Kind::Scalar(Atom::Number { digits: 0, .. }) = syntax[id].kind
                && self.fields[id.0].role == Role::Value
            {
                features
                    .extend(NumberClass::of(cells[0]).map(|sort| InputFeature::Number(id, sort)));
            }
            if matches!(syntax[id].kind, Kind::Scalar(_)) && corner < 3u64.pow(4) {
                corner = corner * 3
                    + u64::from(cells[0] == low)
                    + 2 * u64::from(cells[0] == high && low < high);
            }
        }
        features.push(InputFeature::Corner(corner));
        features
    }
}
