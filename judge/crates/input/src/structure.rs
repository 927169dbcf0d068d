//! Checks what the options of lists, grids and graphs promise about a value as a whole.

use super::components::Components;
use super::flaw::{Flaw, flaw};
use super::form::{check_form, check_square};
use super::polygon::check_polygon;
use super::render::spelling;
use super::syntax::{Graph, Grid, List};
use super::value::{Cells, Edges};

pub(crate) fn check_list(list: &List, cells: &[i64]) -> Result<(), Flaw> {
    check_form(list, cells)?;
    let shown = |index: usize| spelling(&list.atom, cells[index]);
    if list.sorted
        && let Some(before) = cells.windows(2).position(|pair| pair[0] > pair[1])
    {
        return flaw(
            Some(before + 1),
            format!(
                "must be sorted, but {} follows {}",
                shown(before + 1),
                shown(before)
            ),
        );
    }
    if list.distinct
        && let Some(again) = first_repeat(cells)
    {
        return flaw(
            Some(again),
            format!(
                "must have distinct values, but {} appears again",
                shown(again)
            ),
        );
    }
    Ok(())
}

pub(crate) fn check_grid(grid: &Grid, value: &Cells) -> Result<(), Flaw> {
    let cells = &value.cells;
    if let Some(polygon) = grid.polygon {
        return check_polygon(polygon, cells);
    }
    check_square(grid, value)?;
    let expect = |index: usize, wanted: Option<i64>, place: &str| match (wanted, cells.get(index)) {
        (Some(wanted), Some(&found)) if found != wanted => {
            let (wanted, found) = (spelling(&grid.atom, wanted), spelling(&grid.atom, found));
            flaw(
                Some(index),
                format!("must have `{wanted}` {place}, but has `{found}`"),
            )
        }
        _ => Ok(()),
    };
    expect(0, grid.first, "in its first cell")?;
    expect(cells.len().saturating_sub(1), grid.last, "in its last cell")?;
    if grid.border.is_some() {
        let mut border = (0..cells.len()).filter(|&index| value.on_border(index));
        border.try_for_each(|index| expect(index, grid.border, "all along its border"))?;
    }
    for &symbol in &grid.once {
        let mut places = (0..cells.len()).filter(|&index| cells[index] == symbol);
        let (at, found) = match (places.next(), places.next()) {
            (Some(_), None) => continue,
            (None, _) => (None, "none"),
            (_, again) => (again, "another"),
        };
        return flaw(
            at,
            format!(
                "must have exactly one `{}`, but has {found}",
                spelling(&grid.atom, symbol)
            ),
        );
    }
    Ok(())
}

pub(crate) fn check_graph(graph: &Graph, vertices: usize, edges: &Edges) -> Result<(), Flaw> {
    let ends = &edges.ends;
    if !graph.loops
        && let Some(edge) = ends.iter().position(|[from, to]| from == to)
    {
        return flaw(Some(edge), "may not have an edge from a vertex to itself");
    }
    if graph.ordered
        && let Some(edge) = ends.iter().position(|[from, to]| from > to)
    {
        return flaw(Some(edge), "must name the smaller end of each edge first");
    }
    let is_forest = graph.acyclic && !graph.directed;
    if !graph.multi && !is_forest {
        let keys: Vec<u64> = ends.iter().map(|&edge| edge_key(graph, edge)).collect();
        if let Some(edge) = first_repeat(&keys) {
            return flaw(Some(edge), "may not have the same edge twice");
        }
    }
    if graph.connected || is_forest {
        let mut components = Components::new(vertices);
        for (edge, &[from, to]) in ends.iter().enumerate() {
            if !components.join(from, to) && is_forest {
                return flaw(Some(edge), "may not have a cycle, but this edge closes one");
            }
        }
        if graph.connected
            && let Some(apart) = (1..vertices as u32).find(|&vertex| components.join(0, vertex))
        {
            let (first, apart) = (graph.base, graph.base + i64::from(apart));
            return flaw(
                None,
                format!("must be connected, but nothing links {first} and {apart}"),
            );
        }
    }
    if graph.acyclic && graph.directed && has_directed_cycle(vertices, ends) {
        return flaw(None, "must be acyclic, but has a cycle");
    }
    Ok(())
}

/// Equal for two edges exactly when they are the same edge of this graph.
pub(crate) fn edge_key(graph: &Graph, [from, to]: [u32; 2]) -> u64 {
    let (first, second) = if graph.directed || from < to {
        (from, to)
    } else {
        (to, from)
    };
    u64::from(first) << 32 | u64::from(second)
}

/// The place of the second copy of the least value that occurs twice.
fn first_repeat<T: Ord + Copy>(values: &[T]) -> Option<usize> {
    let mut sorted = values.to_vec();
    sorted.sort_unstable();
    let repeated = sorted.windows(2).find(|pair| pair[0] == pair[1])?[0];
    (0..values.len())
        .filter(|&index| values[index] == repeated)
        .nth(1)
}

/// Peels off vertices that no edge enters; a cycle is what cannot be peeled.
fn has_directed_cycle(vertices: usize, ends: &[[u32; 2]]) -> bool {
    const NONE: u32 = u32::MAX;
    let mut entering = vec![0u32; vertices];
    let mut latest_leaving = vec![NONE; vertices];
    let mut earlier_leaving = Vec::with_capacity(ends.len());
    for (edge, &[from, to]) in ends.iter().enumerate() {
        entering[to as usize] += 1;
        earlier_leaving.push(std::mem::replace(
            &mut latest_leaving[from as usize],
            edge as u32,
        ));
    }
    let mut free: Vec<usize> = (0..vertices)
        .filter(|&vertex| entering[vertex] == 0)
        .collect();
    while let Some(vertex) = free.pop() {
        let mut edge = latest_leaving[vertex];
        while edge != NONE {
            let to = ends[edge as usize][1] as usize;
            entering[to] -= 1;
            if entering[to] == 0 {
                free.push(to);
            }
            edge = earlier_leaving[edge as usize];
        }
    }
    entering.iter().any(|&count| count > 0)
}
