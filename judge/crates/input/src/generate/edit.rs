//! The small changes that a mutation makes, and where it makes them.

use super::features::{Change, Place};
use super::grid::MAX_SYMBOLS;
use super::pattern::{notable, scaled};
use super::plan::Role;
use super::{Generator, Reach};
use crate::ids::{BlockId, FieldId};
use crate::syntax::Kind;
use crate::value::{Cells, Input, Value};

impl Generator<'_> {
    /// A field to change. One with many values is likelier, but not in proportion.
    pub(super) fn pick_target(&mut self, input: &Input) -> Option<FieldId> {
        let mut sizes = vec![0; self.syntax.fields.len()];
        self.measure(BlockId::ROOT, &input.values, &mut sizes);
        let weight = |(id, &size): (usize, &usize)| match (
            self.plan.fields[id].role,
            &self.syntax.fields[id].kind,
        ) {
            (Role::Edges | Role::Length | Role::Cases, _)
            | (_, Kind::Repeat(_) | Kind::Either(_))
                if self.reach == Reach::Probe =>
            {
                0
            }
            (Role::Edges | Role::Length | Role::Cases, _) => size.min(1),
            _ => 2 * size.isqrt().min(16),
        };
        let weights: Vec<usize> = sizes.iter().enumerate().map(weight).collect();
        let mut ticket = self.random.below(weights.iter().sum());
        weights
            .iter()
            .position(|&weight| {
                ticket
                    .checked_sub(weight)
                    .inspect(|&rest| ticket = rest)
                    .is_none()
            })
            .map(FieldId)
    }

    /// Adds up how many values each field has, from a sample of the rounds.
    fn measure(&self, block: BlockId, values: &[Value], sizes: &mut [usize]) {
        for (&field, value) in self.syntax[block].fields.iter().zip(values) {
            sizes[field.0] += match (&self.syntax[field].kind, value) {
                (Kind::Repeat(repeat), Value::Repeat(rounds)) => {
                    (0..rounds.count.min(256))
                        .for_each(|round| self.measure(repeat.body, rounds.round(round), sizes));
                    rounds.count
                }
                (Kind::Either(blocks), Value::Either(branch)) => {
                    self.measure(blocks[branch.taken], &branch.values, sizes);
                    1
                }
                (_, Value::Graph(edges)) => edges.ends.len(),
                _ => value.cells().len(),
            };
        }
    }

    /// A value within `bounds` to replace `old`.
    pub(super) fn nudged(&mut self, old: i64, bounds: (i64, i64)) -> i64 {
        let (low, high) = bounds;
        let random = &mut self.random;
        let value = match random.below(9) {
            8 => self.recent.echo(bounds, random).unwrap_or(old),
            0 | 1 => old.saturating_add(random.pick(&[1, -1])),
            2 | 3 => {
                let reach = (high.abs_diff(low) / 2) as i64;
                old.saturating_add(scaled((-reach, reach), random))
            }
            4 => notable(bounds, random),
            _ => random.between(low, high),
        };
        if value == old || !(low..=high).contains(&value) {
            random.between(low, high)
        } else {
            value
        }
    }

    /// Changes a list that is not empty. If its bounds vary, repair will bring new values within them.
    pub(super) fn edit_cells(&mut self, cells: &mut [i64], bounds: (i64, i64), varies: bool) {
        let (last, anywhere) = (cells.len() - 1, self.random.below(cells.len()));
        let at = if self.random.one_in(4) {
            self.random.pick(&[0, last])
        } else {
            anywhere
        };
        let other = self.random.below(cells.len());
        let end = (at + 2 + self.random.scaled(cells.len() as u64 / 2) as usize).min(cells.len());
        let bounds = if varies {
            (bounds.0, bounds.1.max(cells[at]).saturating_add(1))
        } else {
            bounds
        };
        let edit = self
            .random
            .below(if self.reach == Reach::Probe { 9 } else { 15 });
        match edit {
            0..=3 => cells[at] = self.nudged(cells[at], bounds),
            4 => cells[at] = cells[other],
            5 => cells[at] = cells[other].saturating_add(self.random.pick(&[1, -1])),
            6 => {
                cells[at] = self
                    .complement(cells[other], at == other, bounds)
                    .unwrap_or(cells[other])
            }
            7 => cells.swap(at, other),
            8 | 9 => cells.swap(at, end.min(at + 2) - 1),
            10 => cells[at..end].reverse(),
            11 => cells[at..end].sort_unstable(),
            12 => cells[at..end].rotate_left(1),
            13 => {
                // The sum stays the same.
                let new = self.nudged(cells[at], bounds);
                cells[other] = cells[other].saturating_sub(new.saturating_sub(cells[at]));
                cells[at] = new;
            }
            _ => {
                let value = self.nudged(cells[at], bounds);
                cells[at..end].fill(value);
            }
        }
        self.change = match (edit, at) {
            (0..=6, 0) => Some(Change::Cell(self.target, Place::Lowest)),
            (0..=6, _) if at == last => Some(Change::Cell(self.target, Place::Highest)),
            (0..=6, _) => Some(Change::Cell(self.target, Place::Inside)),
            (7..=9, _) => Some(Change::Swap(self.target)),
            _ => None,
        };
    }

    /// Changes a grid that is not empty. Values that are `scarce` are moved rather than painted.
    pub(super) fn edit_grid(
        &mut self,
        grid: &mut Cells,
        bounds: (i64, i64),
        margin: usize,
        scarce: &[i64],
    ) {
        let (rows, columns) = (grid.rows, grid.columns);
        let edits = if self.reach == Reach::Probe {
            1
        } else {
            self.random.pick(&[1, 1, 1, 2, 2, 3, 5])
        };
        for _ in 0..edits {
            let mut inside = |side: usize| {
                (margin + self.random.below(side.saturating_sub(2 * margin))).min(side - 1)
            };
            let (row, column, other) = (
                inside(rows),
                inside(columns),
                inside(rows) * columns + inside(columns),
            );
            let (at, cells) = (row * columns + column, &mut grid.cells);
            let paints = (0..8).map(|attempt| {
                if attempt % 2 == (at ^ other) % 2 {
                    self.nudged(cells[at], bounds)
                } else {
                    cells[self.random.below(cells.len())]
                }
            });
            let paint = paints
                .into_iter()
                .find(|paint| *paint != cells[at] && !scarce.contains(paint))
                .unwrap_or(bounds.0);
            let mut paint_over = |index: usize| {
                if !scarce.contains(&cells[index]) {
                    cells[index] = paint;
                }
            };
            match if self.reach == Reach::Probe {
                self.random.pick(&[0, 0, 10])
            } else {
                self.random.below(13)
            } {
                0..=5 => {
                    paint_over(at);
                    self.change = Some(Change::Paint(self.target, symbol_number(paint, bounds)));
                }
                6 | 7 => {
                    let mut extent = |side: usize| 1 + self.random.scaled(side as u64 / 2) as usize;
                    let (height, width) = (extent(rows), extent(columns));
                    let (height, width) =
                        self.random
                            .pick(&[(1, width), (height, 1), (height, width)]);
                    for row in row..(row + height).min(rows) {
                        (column..(column + width).min(columns))
                            .for_each(|column| paint_over(row * columns + column));
                    }
                }
                8 | 9 if !scarce.is_empty() => {
                    let holders: Vec<usize> = (0..cells.len())
                        .filter(|&index| scarce.contains(&cells[index]))
                        .collect();
                    cells.swap(
                        at,
                        holders
                            .get(self.random.below(holders.len()))
                            .copied()
                            .unwrap_or(other),
                    );
                }
                10 | 11 => self.slide(cells, columns, bounds),
                _ => cells.swap(at, other),
            }
        }
        if edits != 1 {
            self.change = None;
        }
    }

    /// Moves a cell one step. Each symbol is as likely, so a lone piece moves as often as a wall.
    fn slide(&mut self, cells: &mut [i64], columns: usize, (low, high): (i64, i64)) {
        let (symbol, start) = (
            self.random.between(low, high),
            self.random.below(cells.len()),
        );
        let at = (start..cells.len())
            .chain(0..start)
            .find(|&index| cells[index] == symbol)
            .unwrap_or(start);
        let mut beside = [
            at.saturating_sub(1),
            at.saturating_sub(columns),
            at + 1,
            at + columns,
        ]
        .map(|index| index.min(cells.len() - 1));
        self.random.shuffle(&mut beside);
        // The first symbol is the likeliest floor, and a step onto the floor changes nothing else.
        let floor = beside.into_iter().find(|&index| cells[index] == low);
        self.change =
            floor.map(|_| Change::Slide(self.target, symbol_number(cells[at], (low, high))));
        cells.swap(at, floor.unwrap_or(beside[0]));
    }
}

/// Tells a grid's symbols apart. Quantities all count as one.
fn symbol_number(value: i64, (low, high): (i64, i64)) -> u8 {
    if high.abs_diff(low) < MAX_SYMBOLS {
        value.abs_diff(low) as u8
    } else {
        0
    }
}
