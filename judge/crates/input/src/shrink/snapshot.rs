//! An input laid out for the passes: its cells in one row, its dimensions, and how complex it is.

use std::ops::Range;
use std::rc::Rc;

use super::dimension::{Dimension, FieldUses, is_open_ended};
use super::walk::{edited, visit};
use super::{fit, grid};
use crate::ids::FieldId;
use crate::syntax::{Atom, Kind, Syntax};
use crate::value::{Input, Value};

/// The strict order of inputs: fewer parts first, then simpler values from the left.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Complexity {
    parts: usize,
    values: Vec<u64>,
}

impl Complexity {
    pub(crate) fn of(syntax: &Syntax, input: &Input) -> Self {
        let (mut rounds, mut values) = (0, Vec::new());
        visit(syntax, input, |_, value| {
            match value {
                Value::Repeat(repeat) => rounds += repeat.count,
                Value::Either(branch) => values.push(branch.taken as u64),
                Value::Graph(edges) => {
                    values.extend(edges.ends.as_flattened().iter().map(|&end| u64::from(end)));
                }
                _ => {}
            }
            values.extend(value.cells().iter().map(|&cell| zigzag(cell)));
        });
        Self {
            parts: rounds + values.len(),
            values,
        }
    }
}

/// Orders values as 0, 1, -1, 2, -2 and so on.
pub(crate) fn zigzag(value: i64) -> u64 {
    value.unsigned_abs().saturating_mul(2) - u64::from(value > 0)
}

/// The cells of one value.
pub(crate) struct Span {
    pub field: FieldId,
    pub cells: Range<usize>,
    /// The length of a row, if it is a grid.
    pub columns: Option<usize>,
}

pub(crate) struct Snapshot<'a> {
    pub syntax: &'a Syntax,
    pub uses: Rc<FieldUses>,
    pub input: Input,
    pub complexity: Complexity,
    pub cells: Vec<i64>,
    /// The simplest value of each cell. One that cannot change, as on a border, is its own floor.
    pub floors: Vec<i64>,
    /// Of everything but counts, which change only with what they count.
    pub spans: Vec<Span>,
    pub dimensions: Vec<Dimension>,
    /// The length of the longest dimension. An edit costs that much even where the text is short,
    /// as with many vertices and few edges.
    pub positions: usize,
}

impl<'a> Snapshot<'a> {
    pub(crate) fn new(syntax: &'a Syntax, uses: Rc<FieldUses>, input: Input) -> Self {
        let mut floors = fit::floors(syntax, &input);
        let (mut cells, mut spans, mut dimensions) = (Vec::new(), Vec::new(), Vec::new());
        let mut occurrences = vec![0; syntax.fields.len()];
        visit(syntax, &input, |field, value| {
            let (start, kind) = (cells.len(), &syntax[field].kind);
            cells.extend_from_slice(value.cells());
            if floors.len() < cells.len() {
                floors.resize(cells.len(), 0);
            }
            let (mut extent, mut columns) = (None, None);
            match value {
                Value::Scalar(count) => {
                    extent = usize::try_from(*count)
                        .ok()
                        .filter(|&length| uses.is_dimension(field, length))
                        .map(|length| (length, count.abs_diff(floors[start]) as usize));
                }
                Value::List(list) if is_open_ended(kind) => extent = Some((list.len(), list.len())),
                Value::Grid(value) => {
                    grid::pin(syntax, field, value, &mut floors[start..]);
                    columns = Some(value.columns);
                }
                _ => {}
            }
            dimensions.extend(extent.map(|(length, spare)| Dimension {
                field,
                occurrence: occurrences[field.0],
                length,
                spare,
            }));
            occurrences[field.0] += 1;
            if !uses[field].is_count && start < cells.len() {
                spans.push(Span {
                    field,
                    cells: start..cells.len(),
                    columns,
                });
            }
        });
        Self {
            positions: dimensions
                .iter()
                .map(|dimension| dimension.length)
                .max()
                .unwrap_or(0),
            complexity: Complexity::of(syntax, &input),
            syntax,
            uses,
            input,
            cells,
            floors,
            spans,
            dimensions,
        }
    }

    /// The input with some cells changed.
    pub(crate) fn with(&self, changes: impl IntoIterator<Item = (usize, i64)>) -> Input {
        let mut cells = self.cells.clone();
        for (place, value) in changes {
            cells[place] = value;
        }
        let mut rest = cells.as_slice();
        edited(self.syntax, &self.input, |_, value| {
            let target = value.cells_mut();
            let (own, later) = rest.split_at(target.len());
            target.copy_from_slice(own);
            rest = later;
        })
    }

    /// How far a cell is from its simplest value.
    pub(crate) fn excess(&self, place: usize) -> u64 {
        self.cells[place].abs_diff(self.floors[place])
    }

    /// The places of the cells whose field is `wanted`.
    pub(crate) fn places(&self, wanted: impl Fn(FieldId) -> bool) -> Vec<usize> {
        let spans = self.spans.iter().filter(|span| wanted(span.field));
        spans.flat_map(|span| span.cells.clone()).collect()
    }

    pub(crate) fn kind(&self, field: FieldId) -> &'a Kind {
        &self.syntax[field].kind
    }

    pub(crate) fn is_number(&self, field: FieldId) -> bool {
        matches!(self.kind(field).atom(), Some(Atom::Number { .. }))
    }
}
