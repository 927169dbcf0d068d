//! Keeps a grid's border, corners and required symbols while rows and columns go.

use crate::expr::{Binary, Expr};
use crate::ids::FieldId;
use crate::syntax::{Grid, Kind, Syntax, Test};
use crate::value::Cells;

/// How many steps farther a moved symbol goes to find a blank, since a wall may matter.
const OVERWRITE_COST: usize = 3;

/// A symbol of which a grid must hold at least so many.
struct Quota {
    symbol: i64,
    least: usize,
}

/// The cells where `rows` and `columns` cross.
pub(crate) fn pick(grid: &Cells, rows: &[usize], columns: &[usize]) -> Cells {
    let mut cells = Vec::with_capacity(rows.len() * columns.len());
    for row in rows {
        cells.extend(
            columns
                .iter()
                .map(|column| grid.cells[row * grid.columns + column]),
        );
    }
    Cells {
        rows: rows.len(),
        columns: columns.len(),
        cells,
    }
}

pub(crate) fn paint_fixed_cells(kind: &Grid, grid: &mut Cells) {
    for place in rim(grid) {
        if let Some(symbol) = fixed_symbol(kind, grid, place) {
            grid.cells[place] = symbol;
        }
    }
}

/// Like `pick`, but a required symbol that would be lost moves to the nearest free cell.
pub(crate) fn pick_keeping_symbols(
    syntax: &Syntax,
    field: FieldId,
    old: &Cells,
    (rows, columns): (&[usize], &[usize]),
) -> Cells {
    let mut new = pick(old, rows, columns);
    let Kind::Grid(kind) = &syntax[field].kind else {
        return new;
    };
    paint_fixed_cells(kind, &mut new);
    let quotas = quotas(syntax, field, kind);
    let width = columns.len();
    let origin = |place: usize| rows[place / width] * old.columns + columns[place % width];
    for quota in &quotas {
        let mut lost = vec![true; old.cells.len()];
        let mut missing = quota.least;
        for place in places_of(&new, quota.symbol) {
            lost[origin(place)] = false;
            missing = missing.saturating_sub(1);
        }
        for from in places_of(old, quota.symbol)
            .filter(|&from| lost[from])
            .take(missing)
        {
            let scarce = scarce_symbols(&quotas, &new);
            let row = rows.partition_point(|&row| row < from / old.columns);
            let column = columns.partition_point(|&column| column < from % old.columns);
            let cost = |&place: &usize| {
                let penalty = if new.cells[place] == 0 {
                    0
                } else {
                    OVERWRITE_COST
                };
                penalty + row.abs_diff(place / width) + column.abs_diff(place % width)
            };
            let nearest = (0..new.cells.len())
                .filter(|&place| is_free(kind, &new, &scarce, place))
                .min_by_key(cost);
            if let Some(place) = nearest {
                new.cells[place] = quota.symbol;
            }
        }
    }
    new
}

/// Makes each cell that cannot be simplified its own floor.
pub(crate) fn pin(syntax: &Syntax, field: FieldId, grid: &Cells, floors: &mut [i64]) {
    let Kind::Grid(kind) = &syntax[field].kind else {
        return;
    };
    let scarce = scarce_symbols(&quotas(syntax, field, kind), grid);
    let fixed = rim(grid).filter(|&place| fixed_symbol(kind, grid, place).is_some());
    for place in fixed.chain(scarce.iter().flat_map(|&symbol| places_of(grid, symbol))) {
        floors[place] = grid.cells[place];
    }
}

/// The places along the edge, some of them twice.
fn rim(grid: &Cells) -> impl Iterator<Item = usize> + use<> {
    let (size, columns) = (grid.cells.len(), grid.columns);
    let across = (0..columns.min(size)).flat_map(move |column| [column, size - 1 - column]);
    let down = (0..size).step_by(columns.max(1));
    across.chain(down.flat_map(move |start| [start, start + columns - 1]))
}

fn fixed_symbol(kind: &Grid, grid: &Cells, place: usize) -> Option<i64> {
    match (kind.first, kind.last, kind.border) {
        (Some(value), _, _) if place == 0 => Some(value),
        (_, Some(value), _) if place + 1 == grid.cells.len() => Some(value),
        (_, _, Some(value)) if grid.on_border(place) => Some(value),
        _ => None,
    }
}

fn is_free(kind: &Grid, grid: &Cells, scarce: &[i64], place: usize) -> bool {
    fixed_symbol(kind, grid, place).is_none() && !scarce.contains(&grid.cells[place])
}

fn places_of(grid: &Cells, symbol: i64) -> impl Iterator<Item = usize> {
    (0..grid.cells.len()).filter(move |&place| grid.cells[place] == symbol)
}

/// The symbols of which the grid has none to spare.
fn scarce_symbols(quotas: &[Quota], grid: &Cells) -> Vec<i64> {
    let is_scarce = |quota: &&Quota| places_of(grid, quota.symbol).nth(quota.least).is_none();
    quotas
        .iter()
        .filter(is_scarce)
        .map(|quota| quota.symbol)
        .collect()
}

/// From `once`, and from conditions such as `count(lab, 2) >= 2`.
fn quotas(syntax: &Syntax, field: FieldId, kind: &Grid) -> Vec<Quota> {
    let once = kind.once.iter().map(|&symbol| Quota { symbol, least: 1 });
    let counted = syntax[field].rules.iter().filter_map(|rule| {
        let Test::Holds(Expr::Binary(operator, left, right)) = &rule.test else {
            return None;
        };
        quota(field, left, *operator, right)
            .or_else(|| quota(field, right, operator.mirrored()?, left))
    });
    once.chain(counted).collect()
}

fn quota(field: FieldId, left: &Expr, operator: Binary, right: &Expr) -> Option<Quota> {
    let (Expr::Count(counted, symbol), Expr::Constant(bound)) = (left, right) else {
        return None;
    };
    let Expr::Constant(symbol) = **symbol else {
        return None;
    };
    let least = match operator {
        Binary::Equal | Binary::AtLeast => *bound,
        Binary::Greater => bound.checked_add(1)?,
        _ => return None,
    };
    (*counted == field).then_some(Quota {
        symbol: symbol.try_into().ok()?,
        least: least.try_into().ok()?,
    })
}
