//! Promises that tie the cells of a list or a square grid together: how to check each, and how to
//! mend cells so that they keep it. Mending leaves valid cells as they are, and draws nothing at
//! random, so the generator and the shrinker share it.

use super::components::Components;
use super::flaw::{Flaw, flaw};
use super::render::spelling;
use super::syntax::{Atom, Grid, List, ListForm};
use super::value::Cells;

pub(crate) fn check_form(list: &List, cells: &[i64]) -> Result<(), Flaw> {
    match &list.form {
        None => Ok(()),
        Some(ListForm::Balanced) => check_brackets(&list.atom, cells),
        Some(ListForm::Without(run)) => {
            match cells.windows(run.len()).position(|window| window == run) {
                Some(start) => {
                    let text: String = run.iter().map(|&cell| spelling(&list.atom, cell)).collect();
                    flaw(Some(start), format!("may not hold \"{text}\""))
                }
                None => Ok(()),
            }
        }
        Some(ListForm::Parents { base, root }) => {
            let tops = unattached(cells, *base);
            let is_root = |vertex: usize| cells[vertex] == root.unwrap_or(base + vertex as i64);
            match (tops.iter().find(|&&top| !is_root(top)), tops.get(1)) {
                (Some(&top), _) => flaw(
                    Some(top),
                    "must be a tree, but this parent does not lead to a root",
                ),
                (None, Some(&second)) => flaw(Some(second), "must have one root, but has another"),
                (None, None) => Ok(()),
            }
        }
    }
}

/// Changes few cells, which are within their bounds, so that the list has its form.
pub(crate) fn mend_form(list: &List, cells: &mut Vec<i64>) {
    match (&list.form, &list.atom) {
        (Some(ListForm::Balanced), Atom::Letter(letters)) => {
            balance(&list.atom.bracket_pairs(), letters.len() as i64, cells)
        }
        (Some(ListForm::Without(run)), Atom::Letter(letters)) => {
            for end in run.len()..=cells.len() {
                if cells[..end].ends_with(run) {
                    cells[end - 1] = (cells[end - 1] + 1) % letters.len() as i64;
                }
            }
        }
        (Some(ListForm::Parents { base, root }), _) => {
            if let Some((&first, others)) = unattached(cells, *base).split_first() {
                let name = base + first as i64;
                cells[first] = root.unwrap_or(name);
                others.iter().for_each(|&other| cells[other] = name);
            }
        }
        _ => {}
    }
}

fn check_brackets(atom: &Atom, cells: &[i64]) -> Result<(), Flaw> {
    let (pairs, mut open) = (atom.bracket_pairs(), Vec::new());
    for (place, &cell) in cells.iter().enumerate() {
        match pairs.iter().find(|pair| cell == pair.0 || cell == pair.1) {
            Some(&(opening, _)) if cell == opening => open.push(place),
            Some(&(opening, _)) if open.pop().is_none_or(|start| cells[start] != opening) => {
                return flaw(
                    Some(place),
                    format!(
                        "must be balanced, but this `{}` has no partner",
                        spelling(atom, cell)
                    ),
                );
            }
            _ => {}
        }
    }
    open.pop().map_or(Ok(()), |start| {
        flaw(
            Some(start),
            "must be balanced, but this bracket is never closed",
        )
    })
}

/// Turns brackets round where they cannot match. With nothing but brackets, an odd one goes.
fn balance(pairs: &[(i64, i64)], letters: i64, cells: &mut Vec<i64>) {
    let pair_of = |cell: i64| {
        pairs
            .iter()
            .copied()
            .find(|pair| cell == pair.0 || cell == pair.1)
    };
    let filler = (0..letters).find(|&letter| pair_of(letter).is_none());
    if filler.is_none() {
        cells.truncate(cells.len() & !1);
    }
    let (length, mut awaited) = (cells.len(), Vec::new());
    for (place, cell) in cells.iter_mut().enumerate() {
        let (spare, pair) = (length - place - awaited.len(), pair_of(*cell));
        let closes = spare == 0 || pair.is_some_and(|(_, closing)| *cell == closing);
        *cell = match (awaited.pop_if(|_| closes), pair) {
            (Some(closing), _) => closing,
            (None, Some((opening, closing))) if spare >= 2 => {
                awaited.push(closing);
                opening
            }
            (None, Some(_)) => filler.unwrap_or(*cell),
            (None, None) => *cell,
        };
    }
}

/// The vertices whose parent is no vertex or closes a cycle: one for each tree that the rest form.
fn unattached(parents: &[i64], base: i64) -> Vec<usize> {
    let mut components = Components::new(parents.len());
    let mut is_attached = |vertex: usize| {
        usize::try_from(parents[vertex].saturating_sub(base)).is_ok_and(|parent| {
            parent < parents.len() && components.join(vertex as u32, parent as u32)
        })
    };
    (0..parents.len())
        .filter(|&vertex| !is_attached(vertex))
        .collect()
}

/// What `symmetric` and `diagonal` ask of one cell, given those before it.
fn implied(grid: &Grid, value: &Cells, row: usize, column: usize) -> Option<i64> {
    if row == column {
        grid.diagonal
    } else {
        (grid.symmetric && column < row).then(|| value.cells[column * value.columns + row])
    }
}

/// The cells on and below the diagonal, if anything is asked of them.
fn lower_half(grid: &Grid, value: &Cells) -> impl Iterator<Item = (usize, usize)> + use<> {
    let is_bound = grid.symmetric || grid.diagonal.is_some();
    let side = if is_bound {
        value.rows.min(value.columns)
    } else {
        0
    };
    (0..side).flat_map(|row| (0..=row).map(move |column| (row, column)))
}

pub(crate) fn check_square(grid: &Grid, value: &Cells) -> Result<(), Flaw> {
    for (row, column) in lower_half(grid, value) {
        let place = row * value.columns + column;
        if let Some(wanted) =
            implied(grid, value, row, column).filter(|&wanted| wanted != value.cells[place])
        {
            let reason = if row == column {
                "on its diagonal"
            } else {
                "here to be symmetric"
            };
            return flaw(
                Some(place),
                format!("must have `{}` {reason}", spelling(&grid.atom, wanted)),
            );
        }
    }
    Ok(())
}

pub(crate) fn mend_square(grid: &Grid, value: &mut Cells) {
    for (row, column) in lower_half(grid, value) {
        if let Some(wanted) = implied(grid, value, row, column) {
            value.cells[row * value.columns + column] = wanted;
        }
    }
}
