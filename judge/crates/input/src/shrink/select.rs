//! The one structural edit: keeps some positions of a dimension, in some order, in every list,
//! grid axis, graph and block that shares it, and repairs the counts and indices that name them.

use super::dimension::{Dimension, FieldUses, Reference, sequence_count};
use super::snapshot::Snapshot;
use super::walk::visit;
use super::{graph, grid};
use crate::expr::Link;
use crate::ids::{BlockId, FieldId};
use crate::syntax::{Atom, Graph, Kind, List, Repeat, Syntax};
use crate::value::{Edges, Input, Rounds, Value};

/// What happens to the things that stay.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Repair {
    /// Indices follow their positions. One whose position goes moves to a neighbour, so ranges
    /// and edges contract.
    Redirect,
    /// A round, element or edge that names a removed position goes too.
    Discard,
    /// Indices keep their numbers, as suits the `k` of `k <= n`. Vertices merge by number.
    Clamp,
    /// As `Redirect`, and a removed number is added to its neighbour, which keeps a sum.
    Fold,
    /// As `Redirect`, and numbers grow to their bounds, so that fewer of them overflow a sum.
    Saturate,
    /// As `Redirect`, and edges are sorted.
    SortEdges,
}

pub(crate) struct Selection {
    pub dimension: Dimension,
    pub repair: Repair,
    /// The old positions that stay, in their new order.
    pub kept: Vec<usize>,
    /// For a square grid, the columns that stay, if they differ from the rows.
    pub kept_columns: Option<Vec<usize>>,
}

impl Selection {
    pub(crate) fn new(dimension: Dimension, repair: Repair, kept: Vec<usize>) -> Self {
        Self {
            dimension,
            repair,
            kept,
            kept_columns: None,
        }
    }

    /// Edits `input`, which is the snapshot's or differs from it in another dimension.
    pub(crate) fn apply(&self, snapshot: &Snapshot, mut input: Input) -> Input {
        let mut selector = Selector {
            syntax: snapshot.syntax,
            uses: &snapshot.uses,
            selection: self,
            new_positions: self.new_positions(snapshot, &input),
            occurrences: 0,
        };
        selector.block(BlockId::ROOT, &mut input.values);
        input
    }

    fn new_positions(&self, snapshot: &Snapshot, input: &Input) -> Vec<NewPosition> {
        let length = self.dimension.length;
        let mut new_positions = vec![NewPosition::Removed { next: 0 }; length];
        for (new, &old) in self.kept.iter().enumerate() {
            new_positions[old] = NewPosition::Kept(new);
        }
        let mut kept_before = 0;
        for new_position in &mut new_positions {
            match new_position {
                NewPosition::Removed { next } => *next = kept_before,
                _ => kept_before += 1,
            }
        }
        if !matches!(self.repair, Repair::Discard | Repair::Clamp) {
            let ends = edges_over(snapshot, input, self.dimension);
            if !ends.is_empty() {
                for (vertex, source) in graph::spread(length, &ends, &self.kept) {
                    new_positions[vertex] = new_positions[source];
                }
            }
        }
        new_positions
    }
}

/// The edges of the graphs, and of the lists of parents, whose vertices are `dimension`.
pub(crate) fn edges_over(
    snapshot: &Snapshot,
    input: &Input,
    dimension: Dimension,
) -> Vec<[u32; 2]> {
    let (mut occurrences, mut ends) = (0, Vec::new());
    let is_here = |link: &Link| link.field == dimension.field;
    visit(snapshot.syntax, input, |field, value| {
        occurrences += usize::from(field == dimension.field);
        if occurrences != dimension.occurrence + 1 {
            return;
        }
        match (snapshot.kind(field), value) {
            (Kind::Graph(graph), Value::Graph(edges))
                if graph.vertices.link().as_ref().is_some_and(is_here) =>
            {
                ends.extend_from_slice(&edges.ends);
            }
            (kind @ Kind::List(list), Value::List(parents)) if list.atom.varies() => {
                if sequence_count(kind).is_some_and(|link| is_here(&link) && link.offset == -1)
                    && let Some(Reference { base, .. }) = snapshot.uses[field].reference
                {
                    let parents = parents
                        .iter()
                        .map(|parent| parent.wrapping_sub(base) as u32);
                    ends.extend(parents.zip(1..).map(<[u32; 2]>::from));
                }
            }
            _ => {}
        }
    });
    ends
}

/// Where an old position ends up.
#[derive(Clone, Copy)]
enum NewPosition {
    /// It is this new position, or has merged into it.
    Kept(usize),
    /// `next` is the new position of the first one after it that stays.
    Removed { next: usize },
}

struct Selector<'a> {
    syntax: &'a Syntax,
    uses: &'a FieldUses,
    selection: &'a Selection,
    new_positions: Vec<NewPosition>,
    /// How often the dimension's field has been met.
    occurrences: usize,
}

impl Selector<'_> {
    /// Edits one pass through a block, and says whether it names a removed position.
    fn block(&mut self, block: BlockId, values: &mut [Value]) -> bool {
        let (fields, mut is_orphan) = (&self.syntax[block].fields, false);
        for (place, &field) in fields.iter().enumerate() {
            let before = sequence_length(&values[place]);
            is_orphan |= self.field(field, &mut values[place]);
            let after = sequence_length(&values[place]);
            if after != before
                && let Some(link) = sequence_count(&self.syntax[field].kind)
                && let Some(count) = fields.iter().position(|&other| other == link.field)
            {
                values[count] = Value::Scalar((after as i64).saturating_sub(link.offset));
            }
        }
        is_orphan
    }

    fn field(&mut self, id: FieldId, value: &mut Value) -> bool {
        let Selection {
            dimension, kept, ..
        } = self.selection;
        self.occurrences += usize::from(id == dimension.field);
        let kind = &self.syntax[id].kind;
        let reference = self.uses[id]
            .reference
            .filter(|reference| self.is_selected(reference.dimension));
        match (kind, &mut *value) {
            (_, Value::Scalar(count)) if self.is_selected(id) => *count = kept.len() as i64,
            (_, Value::List(cells)) if self.is_selected(id) => self.pick(id, cells, kept),
            (Kind::List(list), Value::List(cells)) => {
                self.list(id, list, cells, reference);
                return false;
            }
            (Kind::Grid(kind), Value::Grid(cells)) => {
                let columns = self.selection.kept_columns.as_ref().unwrap_or(kept);
                let rows = self.align(kind.rows.link(), kept, cells.rows);
                let columns = self.align(kind.columns.link(), columns, cells.columns);
                if rows.is_some() || columns.is_some() {
                    let rows = rows.unwrap_or_else(|| (0..cells.rows).collect());
                    let columns = columns.unwrap_or_else(|| (0..cells.columns).collect());
                    **cells = grid::pick_keeping_symbols(self.syntax, id, cells, (&rows, &columns));
                    self.saturate(id, &mut cells.cells);
                }
            }
            (Kind::Graph(graph), Value::Graph(edges)) => self.graph(id, graph, edges),
            (Kind::Repeat(repeat), Value::Repeat(rounds)) => self.repeat(repeat, rounds),
            (Kind::Either(blocks), Value::Either(branch)) => {
                return self.block(blocks[branch.taken], &mut branch.values);
            }
            _ => {}
        }
        reference.is_some_and(|reference| self.redirect(reference, value.cells_mut()))
    }

    fn list(&self, id: FieldId, list: &List, cells: &mut Vec<i64>, reference: Option<Reference>) {
        let count = sequence_count(&self.syntax[id].kind);
        let kept = self.align(count, &self.selection.kept, cells.len());
        let is_permutation = list.distinct && kept.is_some();
        match (reference, kept) {
            (Some(reference), _) if self.selection.repair == Repair::Discard => {
                cells.retain_mut(|cell| !self.redirect(reference, std::slice::from_mut(cell)));
            }
            (Some(reference), Some(kept)) if is_permutation => {
                self.pick(id, cells, &kept);
                let mut sorted = cells.clone();
                sorted.sort_unstable();
                for cell in cells {
                    *cell = reference.base + sorted.partition_point(|other| other < cell) as i64;
                }
            }
            (reference, kept) => {
                if let Some(kept) = kept {
                    self.pick(id, cells, &kept);
                }
                if let Some(reference) = reference {
                    self.redirect(reference, cells);
                }
            }
        }
    }

    fn graph(&self, id: FieldId, kind: &Graph, edges: &mut Edges) {
        let Selection { kept, repair, .. } = self.selection;
        if kind
            .vertices
            .link()
            .is_some_and(|link| self.is_selected(link.field))
        {
            graph::rename(kind, edges, |vertex| {
                match self.new_positions.get(vertex as usize) {
                    Some(NewPosition::Removed { .. }) if *repair == Repair::Discard => None,
                    Some(NewPosition::Removed { next }) => Some(next.saturating_sub(1) as u32),
                    Some(NewPosition::Kept(new)) => Some(*new as u32),
                    None => Some(vertex - (self.new_positions.len() - kept.len()) as u32),
                }
            });
            if *repair == Repair::SortEdges {
                graph::sort(kind, edges);
            }
        } else if let Some(kept) = self.align(kind.edges.link(), kept, edges.ends.len()) {
            graph::keep_edges(kind, edges, kept);
        } else {
            return;
        }
        self.saturate(id, &mut edges.weights);
    }

    fn repeat(&mut self, repeat: &Repeat, rounds: &mut Rounds) {
        let width = self.syntax[repeat.body].fields.len();
        let by_position = self.align(repeat.count.link(), &self.selection.kept, rounds.count);
        let span = |round: usize| round * width..(round + 1) * width;
        let intact: Vec<usize> = (0..rounds.count)
            .filter(|&round| !self.block(repeat.body, &mut rounds.values[span(round)]))
            .collect();
        let discards = self.selection.repair == Repair::Discard && intact.len() < rounds.count;
        if let Some(kept) = discards.then_some(intact).or(by_position) {
            let values = kept.iter().flat_map(|&round| &rounds.values[span(round)]);
            *rounds = Rounds {
                count: kept.len(),
                values: values.cloned().collect(),
            };
        }
    }

    /// Whether `field` is the dimension's, and its latest value the one being edited.
    fn is_selected(&self, field: FieldId) -> bool {
        let dimension = self.selection.dimension;
        field == dimension.field && self.occurrences == dimension.occurrence + 1
    }

    /// Which of `length` items stay, if `count` ties them to the dimension. The ends line up, so
    /// that each of `n - 1` parents goes with its child.
    fn align(&self, count: Option<Link>, kept: &[usize], length: usize) -> Option<Vec<usize>> {
        let offset = count.filter(|link| self.is_selected(link.field))?.offset as isize;
        let extra = 0..length.min(offset.max(0).unsigned_abs());
        let shared = kept.iter().skip(offset.min(0).unsigned_abs());
        let shared = shared.map(|position| position.saturating_add_signed(offset));
        Some(extra.chain(shared.filter(|&item| item < length)).collect())
    }

    fn pick(&self, id: FieldId, cells: &mut Vec<i64>, kept: &[usize]) {
        let mut picked: Vec<i64> = kept.iter().map(|&place| cells[place]).collect();
        if self.selection.repair == Repair::Fold && self.is_quantity(id) && !kept.is_empty() {
            for (place, &cell) in cells.iter().enumerate() {
                if let Err(next) = kept.binary_search(&place) {
                    let heir = &mut picked[next.min(kept.len() - 1)];
                    *heir = heir.saturating_add(cell);
                }
            }
        }
        self.saturate(id, &mut picked);
        *cells = picked;
    }

    fn saturate(&self, id: FieldId, cells: &mut [i64]) {
        if self.selection.repair == Repair::Saturate && self.is_quantity(id) {
            let sum: i128 = cells.iter().map(|&cell| i128::from(cell)).sum();
            cells.fill(if sum < 0 { i64::MIN } else { i64::MAX });
        }
    }

    fn is_quantity(&self, id: FieldId) -> bool {
        let atom = self.syntax[id].kind.atom();
        matches!(atom, Some(Atom::Number { .. })) && self.uses[id].reference.is_none()
    }

    /// Renumbers indices, and says whether one named a removed position.
    fn redirect(&self, reference: Reference, cells: &mut [i64]) -> bool {
        let mut is_orphan = false;
        if self.selection.repair == Repair::Clamp {
            return false;
        }
        for cell in cells {
            let Ok(position) = usize::try_from(cell.saturating_sub(reference.base)) else {
                continue;
            };
            let new = match self.new_positions.get(position) {
                Some(NewPosition::Kept(new)) => *new,
                Some(NewPosition::Removed { next }) => {
                    is_orphan = true;
                    next.saturating_sub(usize::from(reference.ends_range))
                }
                None => position - (self.new_positions.len() - self.selection.kept.len()),
            };
            *cell = reference.base + new as i64;
        }
        is_orphan
    }
}

/// How many of what `sequence_count` counts the value has.
fn sequence_length(value: &Value) -> usize {
    match value {
        Value::List(cells) => cells.len(),
        Value::Graph(edges) => edges.ends.len(),
        Value::Repeat(rounds) => rounds.count,
        _ => 0,
    }
}
