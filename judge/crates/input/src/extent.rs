//! How far a set of inputs goes towards the bounds of its description.

use super::description::Description;
use super::expr::Expr;
use super::ids::{BlockId, FieldId};
use super::render::spelling;
use super::syntax::{Atom, Kind, Length, List};
use super::value::{Input, Value};

/// The least and the greatest.
type Span = [i64; 2];

#[derive(Clone, Copy)]
enum Measure {
    Cells,
    /// Of a list whose length is not in the input.
    Length,
}

/// The least and the greatest value that each field has had in some inputs.
pub struct Extents<'a> {
    description: &'a Description,
    /// For each field, by `Measure`. `None` until a value is seen.
    spans: Vec<[Option<Span>; 2]>,
}

impl<'a> Extents<'a> {
    /// The extents of no input at all.
    pub fn new(description: &'a Description) -> Self {
        Self {
            description,
            spans: vec![[None; 2]; description.syntax.fields.len()],
        }
    }

    /// Widens the extents to take in `input`.
    pub fn add(&mut self, input: &Input) {
        self.add_block(BlockId::ROOT, &input.values);
    }

    fn add_block(&mut self, block: BlockId, values: &[Value]) {
        let description = self.description;
        // The rounds of a block lie end to end.
        for (&id, value) in description.syntax[block].fields.iter().cycle().zip(values) {
            match (&description.syntax[id].kind, value) {
                (Kind::Repeat(repeat), Value::Repeat(rounds)) => {
                    self.add_block(repeat.body, &rounds.values)
                }
                (Kind::Either(blocks), Value::Either(branch)) => {
                    self.add_block(blocks[branch.taken], &branch.values)
                }
                (kind, _) => {
                    let cells = value.cells();
                    if let Some(Atom::Number { .. }) = kind.atom() {
                        cells
                            .iter()
                            .for_each(|&cell| self.widen(id, Measure::Cells, cell));
                    }
                    if let Kind::List(List {
                        length: Length::Between(..),
                        ..
                    }) = kind
                    {
                        self.widen(id, Measure::Length, cells.len() as i64);
                    }
                }
            }
        }
    }

    fn widen(&mut self, id: FieldId, measure: Measure, value: i64) {
        let [least, most] = self.spans[id.0][measure as usize].get_or_insert([value; 2]);
        (*least, *most) = (value.min(*least), value.max(*most));
    }

    /// Whether no valid input could go any farther. `false` does not mean that one can.
    pub fn is_complete(&self) -> bool {
        self.description.syntax.fields().all(|(id, _)| {
            let [cells, length] = self.spans[id.0];
            let is_at = |measure, span: Span| self.stated_bounds(id, measure) == span.map(Some);
            cells.is_none_or(|span| span.map(i128::from) == self.description.plan.outer_bounds(id))
                && length.is_none_or(|span| is_at(Measure::Length, span))
        })
    }

    /// Where `wider` goes farther in a way that matters, in words: to a bound that is written as a
    /// number, or over more than twice the range.
    pub fn shortfalls(&self, wider: &Self) -> Vec<String> {
        let mut found = Vec::new();
        for (id, field) in self.description.syntax.fields() {
            for measure in [Measure::Cells, Measure::Length] {
                let span = |extents: &Self| extents.spans[id.0][measure as usize];
                let Some((ours, theirs)) = span(self).zip(span(wider)) else {
                    continue;
                };
                let whole = [ours[0].min(theirs[0]), ours[1].max(theirs[1])];
                let stated = self.stated_bounds(id, measure);
                let (subject, atom) = match measure {
                    Measure::Cells => (format!("`{}`", field.name), field.kind.atom()),
                    Measure::Length => (format!("the length of `{}`", field.name), None),
                };
                let spell =
                    |value: i64| atom.map_or(value.to_string(), |atom| spelling(atom, value));
                for (end, side) in ["below", "above"].into_iter().enumerate() {
                    let gap = ours[end].abs_diff(whole[end]);
                    let is_wide = gap > whole[0].abs_diff(whole[1]) / 2;
                    if gap > 0 && (stated[end] == Some(whole[end]) || is_wide) {
                        let (reached, valid) = (spell(ours[end]), spell(whole[end]));
                        found.push(format!(
                            "{subject} is never {side} {reached}, but may be {valid}"
                        ));
                    }
                }
            }
        }
        found
    }

    /// Those that are constants.
    fn stated_bounds(&self, id: FieldId, measure: Measure) -> [Option<i64>; 2] {
        let kind = &self.description.syntax[id].kind;
        let bounds = match (measure, kind, kind.atom()) {
            (Measure::Cells, _, Some(Atom::Number { low, high, .. }))
            | (
                Measure::Length,
                Kind::List(List {
                    length: Length::Between(low, high),
                    ..
                }),
                _,
            ) => [low, high],
            _ => return [None; 2],
        };
        bounds.map(|bound| match bound {
            Expr::Constant(value) => i64::try_from(*value).ok(),
            _ => None,
        })
    }
}
