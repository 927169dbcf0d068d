//! Arrangements of walls on a grid: noise, mazes, rooms, and the shapes with the longest routes.

use std::collections::VecDeque;

use crate::random::Random;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Layout {
    Open,
    Solid,
    Sparse,
    /// Near the density at which open cells stop being connected.
    Scattered,
    Dense,
    Checkerboard,
    Stripes,
    /// A few walls right across.
    Barriers,
    Rooms,
    Blobs,
    Maze,
    Spiral,
    Serpentine,
    /// A serpentine of diagonal corridors, which is longer and turns at every step.
    Staircase,
    /// One winding corridor through rock.
    Tunnel,
    Rings,
}

#[rustfmt::skip]
pub(crate) const LAYOUTS: &[Layout] = {
    use Layout::*;
    &[
        Open, Solid, Sparse, Sparse, Sparse, Scattered, Scattered, Scattered, Scattered, Scattered, Dense,
        Dense, Checkerboard, Stripes, Barriers, Rooms, Blobs, Maze, Maze, Spiral, Serpentine, Serpentine,
        Staircase, Tunnel, Rings,
    ]
};

/// Which cells of a grid, which is not empty, are walls.
pub(crate) struct Walls {
    pub rows: usize,
    pub columns: usize,
    pub cells: Vec<bool>,
}

impl Walls {
    fn from_fn(rows: usize, columns: usize, mut is_wall: impl FnMut(usize, usize) -> bool) -> Self {
        let mut cells = Vec::with_capacity(rows * columns);
        (0..rows).for_each(|row| cells.extend((0..columns).map(|column| is_wall(row, column))));
        Self {
            rows,
            columns,
            cells,
        }
    }

    pub(crate) fn new(layout: Layout, rows: usize, columns: usize, random: &mut Random) -> Self {
        let mut walls = if random.one_in(2) {
            Self::upright(layout, rows, columns, &mut random.fork())
        } else {
            let turned = Self::upright(layout, columns, rows, &mut random.fork());
            Self::from_fn(rows, columns, |row, column| {
                turned.cells[column * rows + row]
            })
        };
        if random.one_in(4) {
            walls.cells.reverse();
        }
        let (is_flawed, is_carved) = (random.one_in(3), random.one_in(8));
        if is_flawed {
            for _ in 0..=random.scaled((rows + columns) as u64 / 2) {
                walls.cells[random.below(rows * columns)] ^= true;
            }
        }
        if is_carved {
            walls.carve_route(random);
        }
        walls
    }

    fn upright(layout: Layout, rows: usize, columns: usize, random: &mut Random) -> Self {
        let mut noise = |percent: std::ops::Range<usize>| {
            let percent = percent.start + random.below(percent.len());
            Self::from_fn(rows, columns, |_, _| random.below(100) < percent)
        };
        match layout {
            Layout::Open | Layout::Solid => {
                Self::from_fn(rows, columns, |_, _| layout == Layout::Solid)
            }
            Layout::Sparse => noise(2..22),
            Layout::Scattered => noise(22..48),
            Layout::Dense => noise(48..92),
            Layout::Checkerboard => {
                let (side, parity) = (random.pick(&[1, 1, 1, 2, 3]), random.below(2));
                Self::from_fn(rows, columns, |row, column| {
                    (row / side + column / side) % 2 == parity
                })
            }
            Layout::Stripes => {
                let (period, slant) = (2 + random.below(3), random.below(2));
                let spine = random.one_in(2);
                Self::from_fn(rows, columns, |row, column| {
                    (row + slant * column) % period == 1 && !(spine && column == 0)
                })
            }
            Layout::Barriers => {
                let (slant, count) = (random.below(2), 1 + random.scaled(12) as usize);
                let mut lines = vec![false; rows + slant * columns];
                (0..count).for_each(|_| lines[random.below(rows + slant * columns)] = true);
                Self::from_fn(rows, columns, |row, column| lines[row + slant * column])
            }
            Layout::Rooms => {
                let (height, width) = (
                    3 + random.scaled(rows as u64 / 3) as usize,
                    3 + random.scaled(columns as u64 / 3) as usize,
                );
                let doors = (height + width) / random.pick(&[1, 2, 3]);
                Self::from_fn(rows, columns, |row, column| {
                    (row % height == height - 1 || column % width == width - 1)
                        && !random.one_in(doors)
                })
            }
            Layout::Blobs => Self::blobs(rows, columns, random),
            Layout::Maze => Self::maze(rows, columns, random),
            Layout::Spiral => Self::spiral(rows, columns, random.pick(&[1, 1, 2])),
            Layout::Serpentine => {
                let (corridor, wall) = (
                    random.pick(&[1, 1, 1, 1, 2, 3]),
                    random.pick(&[1, 1, 1, 2, 3]),
                );
                let period = corridor + wall;
                let gap = |row: usize| {
                    if (row / period).is_multiple_of(2) {
                        columns - 1
                    } else {
                        0
                    }
                };
                Self::from_fn(rows, columns, |row, column| {
                    row % period >= corridor && column != gap(row)
                })
            }
            Layout::Staircase => Self::staircase(rows, columns),
            Layout::Tunnel => Self::tunnel(rows, columns, random),
            Layout::Rings => {
                let period = 2 + random.below(2);
                Self::from_fn(rows, columns, |row, column| {
                    row.min(column)
                        .min(rows - 1 - row)
                        .min(columns - 1 - column)
                        % period
                        == 1
                })
            }
        }
    }

    /// The cell `distance` steps from `cell` in one of four directions, clockwise from the right.
    fn step(&self, cell: usize, direction: usize, distance: usize) -> Option<usize> {
        match direction % 4 {
            0 => (cell % self.columns + distance < self.columns).then(|| cell + distance),
            1 => Some(cell + distance * self.columns).filter(|&next| next < self.cells.len()),
            2 => (cell % self.columns >= distance).then(|| cell - distance),
            _ => cell.checked_sub(distance * self.columns),
        }
    }

    fn neighbours(&self, cell: usize) -> impl Iterator<Item = usize> {
        (0..4).filter_map(move |direction| self.step(cell, direction, 1))
    }

    fn rock(rows: usize, columns: usize) -> Self {
        Self::from_fn(rows, columns, |row, column| row + column > 0)
    }

    fn blobs(rows: usize, columns: usize, random: &mut Random) -> Self {
        let side = 2 + random.scaled(rows.min(columns) as u64 / 4) as usize;
        let coarse = Self::from_fn(rows / side + 2, columns / side + 2, |_, _| {
            random.below(5) < 2
        });
        Self::from_fn(rows, columns, |row, column| {
            coarse.cells[(row + random.below(2)) / side * coarse.columns
                + (column + random.below(2)) / side]
        })
    }

    /// A depth-first maze on the cells with even coordinates.
    fn maze(rows: usize, columns: usize, random: &mut Random) -> Self {
        let (mut walls, mut trail) = (Self::rock(rows, columns), vec![0]);
        while let Some(&cell) = trail.last() {
            let first = random.below(4);
            let onward = (first..first + 4).find_map(|direction| {
                walls
                    .step(cell, direction, 2)
                    .filter(|&next| walls.cells[next])
            });
            match onward {
                Some(next) => {
                    (walls.cells[next], walls.cells[cell.midpoint(next)]) = (false, false);
                    trail.push(next);
                }
                None => drop(trail.pop()),
            }
        }
        // With an even side, the far corner lies off the lattice.
        let last = rows * columns - 1;
        walls.cells[last] = false;
        walls.cells[last - usize::from(columns.is_multiple_of(2))] = false;
        walls
    }

    fn spiral(rows: usize, columns: usize, thickness: usize) -> Self {
        let (mut walls, mut cell) = (Self::rock(rows, columns), 0);
        for direction in 0.. {
            let start = cell;
            let is_clear = |walls: &Self, cell| {
                (1..=thickness + 1).all(|ahead| {
                    walls
                        .step(cell, direction, ahead)
                        .is_none_or(|next| walls.cells[next])
                })
            };
            while let Some(next) = walls.step(cell, direction, 1)
                && is_clear(&walls, cell)
            {
                (walls.cells[next], cell) = (false, next);
            }
            if cell == start && direction > 0 {
                break;
            }
        }
        walls
    }

    fn staircase(rows: usize, columns: usize) -> Self {
        Self::from_fn(rows, columns, |row, column| {
            let diagonal = row + column;
            let is_gap = if (diagonal / 3).is_multiple_of(2) {
                row == 0 || column + 1 == columns
            } else {
                column == 0 || row + 1 == rows
            };
            diagonal % 3 == 2 && !is_gap
        })
    }

    /// Digs wherever that touches no other corridor, so the open cells form a tree.
    fn tunnel(rows: usize, columns: usize, random: &mut Random) -> Self {
        let (mut walls, mut trail, mut heading) = (Self::rock(rows, columns), vec![0], 0);
        let straightness = random.pick(&[1, 2, 6]);
        while let Some(&cell) = trail.last() {
            heading = if random.one_in(straightness) {
                random.below(4)
            } else {
                heading % 4
            };
            let is_lonely = |next: &usize| {
                walls.cells[*next]
                    && walls
                        .neighbours(*next)
                        .all(|beside| beside == cell || walls.cells[beside])
            };
            match (heading..heading + 4).find_map(|direction| {
                Some((direction, walls.step(cell, direction, 1).filter(is_lonely)?))
            }) {
                Some((direction, next)) => {
                    (walls.cells[next], heading) = (false, direction);
                    trail.push(next);
                }
                None => drop(trail.pop()),
            }
        }
        walls
    }

    /// Opens a route from the first cell to the last.
    fn carve_route(&mut self, random: &mut Random) {
        let (mut row, mut column) = (0, 0);
        while row < self.rows && column < self.columns {
            self.cells[row * self.columns + column] = false;
            let (down, right) = (self.rows - 1 - row, self.columns - 1 - column);
            if random.below(down + right) < down {
                row += 1
            } else {
                column += 1
            }
        }
    }

    /// The open cell that is the longest walk from `start`.
    pub(crate) fn farthest(&self, start: usize) -> usize {
        let (mut closed, mut queue, mut last) =
            (self.cells.clone(), VecDeque::from([start]), start);
        closed[start] = true;
        while let Some(cell) = queue.pop_front() {
            last = cell;
            queue.extend(
                self.neighbours(cell)
                    .filter(|&next| !std::mem::replace(&mut closed[next], true)),
            );
        }
        last
    }
}
