//! What sets one input apart from another, for choosing tests that differ.

use super::plan::{Plan, Role};
use crate::input::syntax::{BlockId, Description, FieldId, Kind, Length, List};
use crate::input::value::Input;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Trait {
    /// The shape of a field's values.
    Pattern(FieldId, u8),
    /// The layout of a grid or a graph.
    Layout(FieldId, u8),
    /// A field has a value at or next to one of its bounds.
    Bound(FieldId, Place),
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

impl Description {
    pub(super) fn plan(&self) -> &Plan {
        self.plan.get_or_init(|| Plan::new(self))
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
        lengths
            .max()
            .unwrap_or(0)
            .clamp(0, crate::input::syntax::MAX_COUNT as i128) as usize
    }

    /// The bounds that the values outside any block reach.
    pub(in crate::input) fn bounds_met(&self, input: &Input) -> Vec<Trait> {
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
