//! The three searches that the solvers share: breadth-first, 0-1 and flood fill.

use std::collections::VecDeque;
use std::mem;

use crate::grid::{Grid, Pos, Size};

/// The distance of what no route reaches. Sums of distances must saturate.
pub const UNREACHED: u32 = u32::MAX;

/// Sets a mark, and tells whether it was clear until now.
pub fn first_visit(seen: &mut bool) -> bool {
    !mem::replace(seen, true)
}

/// Breadth-first search: the fewest steps from `start` to a goal.
///
/// `expand(state, step, next)` pushes the states that step number `step`, counted from 1, leads
/// to. It must leave out those already visited: what counts as "already" is the heart of most
/// problems here, so the marks belong to the caller.
pub fn fewest_steps<S: Copy>(
    start: S,
    is_goal: impl Fn(S) -> bool,
    mut expand: impl FnMut(S, u32, &mut Vec<S>),
) -> Option<u32> {
    let (mut frontier, mut next) = (vec![start], Vec::new());
    let mut steps = 0;
    while !frontier.is_empty() {
        for state in frontier.drain(..) {
            if is_goal(state) {
                return Some(steps);
            }
            expand(state, steps + 1, &mut next);
        }
        mem::swap(&mut frontier, &mut next);
        steps += 1;
    }
    None
}

/// Each cell's walking distance from the nearest source, or [`UNREACHED`].
pub fn distances(
    size: Size,
    sources: impl IntoIterator<Item = Pos>,
    can_enter: impl Fn(Pos) -> bool,
) -> Grid<u32> {
    let mut distance = Grid::filled(size, UNREACHED);
    let mut queue: VecDeque<Pos> = sources.into_iter().collect();
    for &source in &queue {
        distance[source] = 0;
    }
    while let Some(at) = queue.pop_front() {
        for to in size.neighbours(at) {
            if distance[to] == UNREACHED && can_enter(to) {
                distance[to] = distance[at] + 1;
                queue.push_back(to);
            }
        }
    }
    distance
}

/// The queue of a search whose moves cost 0 or 1. A free move jumps the queue, which keeps it
/// sorted by cost without a heap; so the first time that a state comes out, its cost is final.
pub struct ZeroOneQueue<S>(VecDeque<(S, u32)>);

impl<S> ZeroOneQueue<S> {
    pub fn new(starts: impl IntoIterator<Item = S>) -> Self {
        Self(starts.into_iter().map(|start| (start, 0)).collect())
    }

    /// The cheapest waiting state, with its cost.
    pub fn pop(&mut self) -> Option<(S, u32)> {
        self.0.pop_front()
    }

    pub fn push_free(&mut self, state: S, cost_so_far: u32) {
        self.0.push_front((state, cost_so_far));
    }

    pub fn push_paid(&mut self, state: S, cost_so_far: u32) {
        self.0.push_back((state, cost_so_far + 1));
    }
}

/// Flood fill: shows `visit` the cells of each region, where `linked` says which neighbours
/// belong together. A cell without links is a region of its own.
pub fn for_each_region(
    size: Size,
    linked: impl Fn(Pos, Pos) -> bool,
    mut visit: impl FnMut(&[Pos]),
) {
    let mut seen = Grid::filled(size, false);
    let mut region = Vec::new();
    for start in size.positions() {
        if !first_visit(&mut seen[start]) {
            continue;
        }
        // The region doubles as the queue: cells from `expanded` on are still waiting.
        region.clear();
        region.push(start);
        let mut expanded = 0;
        while let Some(&at) = region.get(expanded) {
            for to in size.neighbours(at) {
                if linked(at, to) && first_visit(&mut seen[to]) {
                    region.push(to);
                }
            }
            expanded += 1;
        }
        visit(&region);
    }
}
