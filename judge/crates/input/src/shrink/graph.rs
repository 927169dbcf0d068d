//! Edits of edge lists that keep a graph simple and connected.

use std::collections::HashSet;

use crate::components::Components;
use crate::structure::edge_key;
use crate::syntax::Graph;
use crate::value::Edges;

/// The vertices that `sources` reach, breadth first and ignoring directions, each with the source
/// that is nearest to it.
pub(crate) fn spread(vertices: usize, ends: &[[u32; 2]], sources: &[usize]) -> Vec<(usize, usize)> {
    let mut neighbours = vec![Vec::new(); vertices];
    for edge in ends {
        let [from, to] = edge.map(|end| end as usize);
        if from.max(to) < vertices {
            neighbours[from].push(to);
            neighbours[to].push(from);
        }
    }
    let mut is_reached = vec![false; vertices];
    sources.iter().for_each(|&source| is_reached[source] = true);
    let mut queue: Vec<_> = sources.iter().map(|&source| (source, source)).collect();
    let mut done = 0;
    while let Some(&(vertex, source)) = queue.get(done) {
        for &next in &neighbours[vertex] {
            if !std::mem::replace(&mut is_reached[next], true) {
                queue.push((next, source));
            }
        }
        done += 1;
    }
    queue
}

/// Renames vertices. An edge goes if an end has no new name, if its two ends merge, or if it
/// repeats another where that is not allowed.
pub(crate) fn rename(graph: &Graph, edges: &mut Edges, name: impl Fn(u32) -> Option<u32>) {
    let (mut kept, mut keys) = (Vec::new(), HashSet::new());
    for (edge, ends) in edges.ends.iter_mut().enumerate() {
        let [Some(from), Some(to)] = ends.map(&name) else {
            continue;
        };
        let was_loop = ends[0] == ends[1];
        *ends = if graph.ordered && from > to {
            [to, from]
        } else {
            [from, to]
        };
        if (was_loop || from != to) && (graph.multi || keys.insert(edge_key(graph, *ends))) {
            kept.push(edge);
        }
    }
    pick(edges, &kept);
}

/// Keeps the edges in `kept`, and as many others as a connected graph needs to stay so.
pub(crate) fn keep_edges(graph: &Graph, edges: &mut Edges, mut kept: Vec<usize>) {
    if graph.connected {
        let last = edges.ends.as_flattened().iter().max();
        let mut components = Components::new(last.map_or(0, |&last| last as usize + 1));
        let mut joins = |edge: usize| components.join(edges.ends[edge][0], edges.ends[edge][1]);
        for &edge in &kept {
            joins(edge);
        }
        let bridges: Vec<usize> = (0..edges.ends.len()).filter(|&edge| joins(edge)).collect();
        if !bridges.is_empty() {
            kept.extend(bridges);
            kept.sort_unstable();
        }
    }
    pick(edges, &kept);
}

/// Sorts the edges, each undirected one with its smaller end first.
pub(crate) fn sort(graph: &Graph, edges: &mut Edges) {
    if !graph.directed {
        edges.ends.iter_mut().for_each(|ends| ends.sort_unstable());
    }
    let mut order = Vec::from_iter(0..edges.ends.len());
    order.sort_by_key(|&edge| edges.ends[edge]);
    pick(edges, &order);
}

fn pick(edges: &mut Edges, kept: &[usize]) {
    edges.ends = kept.iter().map(|&edge| edges.ends[edge]).collect();
    edges.weights = kept
        .iter()
        .filter_map(|&edge| edges.weights.get(edge).copied())
        .collect();
}
