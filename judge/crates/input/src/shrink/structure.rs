//! Passes that remove or reorder positions: cases, rows, columns, elements, vertices and edges.

use std::iter::repeat;
use std::ops::Range;

use super::Effort;
use super::dimension::Dimension;
use super::graph::spread;
use super::search::{Search, Step};
use super::select::{Repair, Selection, edges_over};
use super::snapshot::Snapshot;
use crate::value::Input;

/// A quick pass tries every block of a size only while there are at most this many.
const QUICK_BLOCKS: usize = 8;
/// When this many blocks go in a row, larger ones are tried again: another removal has freed them.
const MAX_STREAK: usize = 3;
/// Passes over all pairs of positions are for inputs with at most this many positions.
const MAX_PAIRED_POSITIONS: usize = 40;
const MAX_PAIRED_DIMENSIONS: usize = 6;
/// Two dimensions whose lengths differ by more than this are not taken to depend on each other.
const MAX_STEP_GAP: usize = 2;

/// More cuts of one size than any search has time to try, but few enough to list.
const MAX_CUTS: usize = 1 << 18;

/// What a swap moves in a square grid.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Axes {
    Both,
    Rows,
    Columns,
}

/// Neighbouring positions to remove.
#[derive(Clone)]
struct Cut {
    dimension: Dimension,
    repair: Repair,
    positions: Range<usize>,
    /// Where a square grid loses as many columns, if not at the same place.
    columns_from: Option<usize>,
}

impl Cut {
    fn new(dimension: Dimension, repair: Repair, start: usize, size: usize) -> Self {
        Self {
            dimension,
            repair,
            positions: start..start + size,
            columns_from: None,
        }
    }

    fn selection(&self) -> Selection {
        let without = |start: usize| {
            let end = start + self.positions.len();
            (0..start).chain(end..self.dimension.length).collect()
        };
        Selection {
            kept_columns: self.columns_from.map(without),
            ..Selection::new(self.dimension, self.repair, without(self.positions.start))
        }
    }

    fn apply(snapshot: &Snapshot, cut: &Self) -> Input {
        cut.selection().apply(snapshot, snapshot.input.clone())
    }

    /// The later cut goes first, since that leaves the numbering of the earlier one alone.
    fn apply_pair(snapshot: &Snapshot, (earlier, later): &(Self, Self)) -> Input {
        let mut selection = earlier.selection();
        if earlier.dimension != later.dimension {
            return selection.apply(snapshot, Self::apply(snapshot, later));
        }
        selection
            .kept
            .retain(|position| !later.positions.contains(position));
        selection.apply(snapshot, snapshot.input.clone())
    }
}

/// Removes cases and queries before time is spent on what is inside them.
pub(crate) fn remove_rounds(search: &mut Search) -> Step {
    remove_halving(search, Effort::Quick, |snapshot, dimension| {
        let is_rounds = snapshot.uses[dimension.field].counts_rounds;
        if is_rounds { &[Repair::Redirect] } else { &[] }
    })
}

/// Removes halves, then quarters and so on, from all dimensions in step.
pub(crate) fn remove_blocks(search: &mut Search, effort: Effort) -> Step {
    remove_halving(search, effort, repairs)
}

/// Five middling numbers may overflow a sum where three of the largest would.
pub(crate) fn trade_length_for_magnitude(search: &mut Search) -> Step {
    for size in halving_sizes(&search.best()) {
        let tails = |snapshot: &Snapshot| {
            let roomy = snapshot
                .dimensions
                .iter()
                .filter(|dimension| dimension.spare >= size);
            let tail = |&dimension: &Dimension| {
                Cut::new(dimension, Repair::Saturate, dimension.length - size, size)
            };
            roomy.map(tail).collect()
        };
        search.sweep(tails, Cut::apply)?;
    }
    Ok(())
}

/// Removes two positions at once: both ends of a palindrome, a row with a column, or any two
/// where parity matters. Also folds one element into the next.
pub(crate) fn remove_pairs(search: &mut Search) -> Step {
    let singles = |snapshot: &Snapshot, repair: Repair| -> Vec<Cut> {
        let dimensions = snapshot.dimensions.iter();
        dimensions
            .flat_map(|&dimension| cuts(snapshot, dimension, repair, 1, Effort::Thorough))
            .collect()
    };
    search.sweep(|snapshot| singles(snapshot, Repair::Fold), Cut::apply)?;
    let pairs = |snapshot: &Snapshot| {
        let mut singles = singles(snapshot, Repair::Redirect);
        singles.retain(|cut| cut.columns_from.is_none());
        if singles.len() > MAX_PAIRED_POSITIONS {
            singles.clear();
        }
        pairs_of(&singles)
    };
    search.sweep(pairs, Cut::apply_pair)
}

/// Shortens two dimensions by as much, for failures that need `n == m` or `n == m + 1`. Alone,
/// each could lose nothing, or they would creep down in turns.
pub(crate) fn remove_in_step(search: &mut Search) -> Step {
    for size in halving_sizes(&search.best()) {
        let pairs = |snapshot: &Snapshot| {
            let roomy = snapshot
                .dimensions
                .iter()
                .filter(|dimension| dimension.spare >= size);
            let ends = roomy.take(MAX_PAIRED_DIMENSIONS).flat_map(|&dimension| {
                [0, dimension.length - size]
                    .map(|start| Cut::new(dimension, Repair::Redirect, start, size))
            });
            let mut pairs = pairs_of(&Vec::from_iter(ends));
            pairs.retain(|(a, b)| {
                a.dimension != b.dimension
                    && a.dimension.length.abs_diff(b.dimension.length) <= MAX_STEP_GAP
            });
            pairs
        };
        search.sweep(pairs, Cut::apply_pair)?;
    }
    Ok(())
}

/// Numbers vertices breadth first and sorts the edges, so that a path reads 1 2, 2 3, 3 4.
pub(crate) fn renumber_vertices(search: &mut Search) -> Step {
    let renumberings = |snapshot: &Snapshot| {
        let graphs = snapshot.dimensions.iter().filter(|dimension| {
            snapshot.uses[dimension.field].counts_vertices && dimension.length > 0
        });
        graphs
            .flat_map(|&dimension| [(dimension, true), (dimension, false)])
            .collect()
    };
    search.sweep(renumberings, |snapshot, &(dimension, is_breadth_first)| {
        let mut order = Vec::from_iter(0..dimension.length);
        if is_breadth_first {
            let ends = edges_over(snapshot, &snapshot.input, dimension);
            let mut ranks = vec![usize::MAX; dimension.length];
            for (rank, (vertex, _)) in spread(dimension.length, &ends, &[0])
                .into_iter()
                .enumerate()
            {
                ranks[vertex] = rank;
            }
            order.sort_by_key(|&vertex| ranks[vertex]);
        }
        Selection::new(dimension, Repair::SortEdges, order).apply(snapshot, snapshot.input.clone())
    })
}

/// Swaps whole cases, rows or vertices, so that the simpler one comes first.
pub(crate) fn swap_positions(search: &mut Search) -> Step {
    let swaps = |snapshot: &Snapshot| {
        let mut swaps = Vec::new();
        for &dimension in &snapshot.dimensions {
            if dimension.length <= MAX_PAIRED_POSITIONS {
                let axes: &[Axes] = if snapshot.uses[dimension.field].is_square_side {
                    &[Axes::Both, Axes::Rows, Axes::Columns]
                } else {
                    &[Axes::Both]
                };
                for (later, &axes) in
                    (0..dimension.length).flat_map(|later| repeat(later).zip(axes))
                {
                    swaps.extend((0..later).map(|earlier| (dimension, axes, earlier, later)));
                }
            }
        }
        swaps
    };
    search.sweep(swaps, |snapshot, &(dimension, axes, earlier, later)| {
        let order_unless = |other: Axes| {
            let mut order = Vec::from_iter(0..dimension.length);
            if axes != other {
                order.swap(earlier, later);
            }
            order
        };
        let selection = Selection {
            kept_columns: Some(order_unless(Axes::Rows)),
            ..Selection::new(dimension, Repair::SortEdges, order_unless(Axes::Columns))
        };
        selection.apply(snapshot, snapshot.input.clone())
    })
}

/// The repairs that can give different results for a dimension.
fn repairs(snapshot: &Snapshot, dimension: Dimension) -> &'static [Repair] {
    let role = snapshot.uses[dimension.field];
    if role.is_indexed || role.counts_vertices {
        &[Repair::Redirect, Repair::Discard, Repair::Clamp]
    } else {
        &[Repair::Redirect]
    }
}

fn remove_halving(
    search: &mut Search,
    effort: Effort,
    repairs: fn(&Snapshot, Dimension) -> &'static [Repair],
) -> Step {
    let mut size = halving_sizes(&search.best()).next().unwrap_or(0);
    while size > 0 {
        let list = |snapshot: &Snapshot| {
            let mut list = Vec::new();
            for &dimension in &snapshot.dimensions {
                for &repair in repairs(snapshot, dimension) {
                    list.extend(cuts(snapshot, dimension, repair, size, effort));
                }
            }
            list
        };
        let is_creeping = search.sweep_until_streak(MAX_STREAK, list, Cut::apply)?;
        size = if is_creeping { size * 4 } else { size / 2 };
    }
    Ok(())
}

fn pairs_of(cuts: &[Cut]) -> Vec<(Cut, Cut)> {
    let mut pairs = Vec::new();
    for (place, later) in cuts.iter().enumerate() {
        pairs.extend(
            cuts[..place]
                .iter()
                .map(|earlier| (earlier.clone(), later.clone())),
        );
    }
    pairs
}

/// Powers of two, from the most that any dimension can spare down to 1.
fn halving_sizes(snapshot: &Snapshot) -> impl Iterator<Item = usize> + use<> {
    let most = snapshot
        .dimensions
        .iter()
        .map(|dimension| dimension.spare)
        .max();
    let bits = most.and_then(usize::checked_ilog2).map_or(0, |bit| bit + 1);
    (0..bits).rev().map(|bit| 1 << bit)
}

/// The ways to remove `size` neighbours from a dimension.
fn cuts(
    snapshot: &Snapshot,
    dimension: Dimension,
    repair: Repair,
    size: usize,
    effort: Effort,
) -> Vec<Cut> {
    if dimension.spare < size {
        return Vec::new();
    }
    let last = dimension.length - size;
    let is_few = dimension.length <= size * QUICK_BLOCKS;
    let stride = match effort {
        Effort::Quick if !is_few => last,
        // Two neighbours, such as a pair of brackets, may start anywhere.
        Effort::Thorough if size == 2 => 1,
        _ => size,
    };
    // A block that nearly coincides with the last one is not worth a trial of its own.
    let starts = || {
        (0..last.saturating_sub(size / 4))
            .step_by(stride)
            .take(MAX_CUTS)
            .chain([last])
    };
    let cut = |start: usize, columns_from| Cut {
        columns_from,
        ..Cut::new(dimension, repair, start, size)
    };
    let mut cuts: Vec<Cut> = starts().map(|start| cut(start, None)).collect();
    if snapshot.uses[dimension.field].is_square_side && (is_few || effort == Effort::Quick) {
        for row in starts() {
            let others = starts().filter(|&column| column != row);
            cuts.extend(others.map(|column| cut(row, Some(column))));
        }
    }
    cuts
}
