//! The promise that a graph has a route from one vertex to another, or to all.

use super::expr::Expr;
use super::flaw::{Flaw, flaw};
use super::scope::Scope;
use super::syntax::{Graph, Route};
use super::value::Edges;

impl Route {
    /// Its start and its end, counted from 0, unless one of them is no vertex.
    pub(crate) fn ends(
        &self,
        graph: &Graph,
        scope: &Scope,
        vertices: usize,
    ) -> Option<(u32, Option<u32>)> {
        let vertex = |name: &Expr| {
            let vertex = scope.evaluate(name).ok()?.checked_sub(graph.base.into())?;
            u32::try_from(vertex)
                .ok()
                .filter(|&vertex| (vertex as usize) < vertices)
        };
        let to = match &self.to {
            Some(name) => Some(vertex(name)?),
            None => None,
        };
        Some((vertex(&self.from)?, to))
    }
}

pub(crate) fn check_route(
    graph: &Graph,
    scope: &Scope,
    vertices: usize,
    edges: &Edges,
) -> Result<(), Flaw> {
    let Some(route) = &graph.route else {
        return Ok(());
    };
    let Some((from, to)) = route.ends(graph, scope, vertices) else {
        return flaw(None, "must have the ends of its `route` among its vertices");
    };
    let mut reached = reached(graph, vertices, edges, from);
    reached.sort_unstable();
    let mut goals = to.map_or(0..vertices as u32, |to| to..to + 1);
    match goals.find(|goal| reached.binary_search(goal).is_err()) {
        Some(goal) => {
            let [from, goal] = [from, goal].map(|vertex| graph.base + i64::from(vertex));
            flaw(None, format!("must have a route from {from} to {goal}"))
        }
        None => Ok(()),
    }
}

/// The vertices that `from` leads to, nearest first.
pub(crate) fn reached(graph: &Graph, vertices: usize, edges: &Edges, from: u32) -> Vec<u32> {
    let mut arcs = edges.ends.clone();
    if !graph.directed {
        arcs.extend(edges.ends.iter().map(|&[from, to]| [to, from]));
    }
    arcs.sort_unstable();
    let (mut is_reached, mut order, mut done) = (vec![false; vertices], vec![from], 0);
    is_reached[from as usize] = true;
    while let Some(&vertex) = order.get(done) {
        let leaving = &arcs[arcs.partition_point(|arc| arc[0] < vertex)..];
        for &[_, next] in leaving.iter().take_while(|arc| arc[0] == vertex) {
            if !std::mem::replace(&mut is_reached[next as usize], true) {
                order.push(next);
            }
        }
        done += 1;
    }
    order
}
