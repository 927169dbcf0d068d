//! Draws the cells of lists, grids and weights, and repairs them to meet their field's rules.
//! Every repair leaves cells that are already right alone, so that mutations stay small.

use std::collections::HashSet;

use super::pattern::Pattern;
use super::scalar::alternatives;
use super::{Generator, Made, Unmet};
use crate::expr::{Expr, Summary};
use crate::ids::FieldId;
use crate::syntax::{Atom, Key, Rule, Test};
use crate::value::Value;

/// How many cells may hold one value.
#[derive(Clone, Copy)]
pub(crate) struct Quota {
    pub value: i64,
    pub least: usize,
    pub most: usize,
}

/// What a field's cells must meet, one at a time.
pub(crate) struct Demands<'a> {
    pub field: FieldId,
    /// For the first cell, or for all of them unless `varies`.
    pub bounds: (i64, i64),
    pub varies: bool,
    rules: Vec<&'a Rule>,
}

impl Demands<'_> {
    /// Whether any value within `bounds` suits any cell.
    pub(crate) fn are_plain(&self) -> bool {
        !self.varies && self.rules.is_empty()
    }
}

impl<'a> Generator<'a> {
    /// The demands on a field that has at least one cell.
    #[inline(always)]
    pub(super) fn demands(&mut self, id: FieldId) -> Made<Demands<'a>> {
        let field = &self.syntax[id];
        self.scope.position = 1;
        let varies = field.kind.atom().is_some_and(Atom::varies);
        let mut demands = Demands {
            field: id,
            bounds: self.bounds(id)?,
            varies,
            rules: Vec::new(),
        };
        for rule in &field.rules {
            match &rule.test {
                // One that looks at other cells of the field can only be checked afterwards.
                Test::EachCell(condition) if condition.fields().contains(&id) => {}
                Test::EachCell(_) if varies => demands.rules.push(rule),
                Test::EachCell(condition) => {
                    let narrowed = self
                        .evaluator(id, &Expr::Element, demands.bounds, false)
                        .narrow(condition);
                    demands.bounds = narrowed.ok_or_else(|| Unmet(rule.text.clone()))?.ends();
                    if self
                        .evaluator(id, &Expr::Element, demands.bounds, false)
                        .range(condition)
                        .low
                        < 1
                    {
                        demands.rules.push(rule);
                    }
                }
                Test::Fresh {
                    key: Key::Cells, ..
                } => demands.rules.push(rule),
                _ => {}
            }
        }
        Ok(demands)
    }

    #[inline]
    pub(super) fn bounds_at(&mut self, demands: &Demands, index: usize) -> Made<(i64, i64)> {
        self.scope.position = index + 1;
        if demands.varies {
            self.bounds(demands.field)
        } else {
            Ok(demands.bounds)
        }
    }

    #[inline(always)]
    pub(super) fn draw_cells(
        &mut self,
        demands: &Demands,
        pattern: &mut Pattern,
        count: usize,
    ) -> Made<Vec<i64>> {
        let (mut cells, mut random) = (Vec::with_capacity(count), self.random.fork());
        if pattern.is_uniform() && !demands.varies {
            let (low, high) = demands.bounds;
            cells.extend((0..count).map(|_| random.between(low, high)));
            return Ok(cells);
        }
        for index in 0..count {
            let bounds = self.bounds_at(demands, index)?;
            cells.push(pattern.draw(index, bounds, &self.recent, &mut random));
        }
        Ok(cells)
    }

    /// Moves each cell that breaks a demand to a value that does not.
    pub(super) fn meet_demands(
        &mut self,
        demands: &Demands<'a>,
        cells: &mut [i64],
        distinct: bool,
    ) -> Made<()> {
        self.drawn += cells.len();
        let distinct = distinct
            || demands
                .rules
                .iter()
                .any(|rule| matches!(rule.test, Test::Fresh { .. }));
        if demands.are_plain() && !distinct {
            cells
                .iter_mut()
                .for_each(|cell| *cell = (*cell).clamp(demands.bounds.0, demands.bounds.1));
            return Ok(());
        }
        let (mut used, neighbours) = (HashSet::new(), if distinct { 2 } else { 40 });
        for (index, cell) in cells.iter_mut().enumerate() {
            let bounds = self.bounds_at(demands, index)?;
            let (first, mut refused) = ((*cell).clamp(bounds.0, bounds.1), None);
            let mut values = alternatives(
                first,
                bounds,
                neighbours,
                2000 + 16 * used.len() as u64,
                self.random.bits(),
            );
            self.earn_retries(1);
            *cell = loop {
                let value = match values.next() {
                    Some(value) if self.spend_retries(1) => value,
                    _ => {
                        return refused.map_or_else(
                            || self.unmet(demands.field, "has enough distinct values"),
                            |rule: &Rule| Err(Unmet(rule.text.clone())),
                        );
                    }
                };
                self.scope.element = value;
                match demands.rules.iter().find(|rule| !self.passes(rule)) {
                    Some(rule) => refused = Some(rule),
                    None if distinct && !used.insert(value) => {}
                    None => break value,
                }
            };
        }
        Ok(())
    }

    /// Whether a value suits the first cell.
    pub(super) fn suits(&mut self, demands: &Demands, value: i64) -> bool {
        self.scope.element = value;
        demands.rules.iter().all(|rule| self.passes(rule))
    }

    fn passes(&self, rule: &Rule) -> bool {
        match &rule.test {
            Test::Set { .. } => true,
            Test::Fresh { set, .. } => !self.scope.is_taken(*set, self.scope.element),
            Test::Holds(condition) | Test::EachCell(condition) => {
                self.scope.evaluate(condition) == Ok(1)
            }
        }
    }

    pub(super) fn aspects(&self, id: FieldId) -> &'a [Expr] {
        &self.plan.fields[id.0].aspects
    }

    /// Whether an expression can be evaluated before `field` has its value.
    fn is_settled(expr: &Expr, field: FieldId) -> bool {
        expr.fields().iter().all(|&used| used < field)
            && !expr.contains(&|part| matches!(part, Expr::Round(repeat) if *repeat > field))
    }

    /// Meets conditions on single cells, such as `s[1] != "0"`, and says which cells those are.
    pub(super) fn pin_cells(
        &mut self,
        demands: &Demands,
        value: &mut Value,
        by_swapping: bool,
    ) -> Made<Vec<usize>> {
        let id = demands.field;
        let mut pinned = Vec::new();
        for aspect in self.aspects(id) {
            let Expr::Cell(_, indices) = aspect else {
                continue;
            };
            if !indices.iter().all(|index| Self::is_settled(index, id)) {
                continue;
            }
            let Ok(index) = self.scope.locate(value, indices) else {
                continue;
            };
            let bounds = self.bounds_at(demands, index)?;
            let bounds = self.steer(id, aspect, bounds)?;
            let (cells, seed) = (value.cells_mut(), self.random.bits());
            let mut values = alternatives(
                cells[index].clamp(bounds.0, bounds.1),
                bounds,
                40,
                200,
                seed,
            );
            if let Some(wanted) =
                values.find(|&value| self.violated_constraint(id, aspect, value).is_none())
            {
                match cells.iter().position(|&cell| by_swapping && cell == wanted) {
                    Some(holder) => cells.swap(index, holder),
                    None => cells[index] = wanted,
                }
            }
            pinned.push(index);
        }
        Ok(pinned)
    }

    /// What conditions such as `count(g, "*") <= 10` allow a field of `size` cells.
    pub(super) fn quotas(&self, id: FieldId, size: usize) -> Made<Vec<Quota>> {
        let mut quotas = Vec::new();
        for aspect in self.aspects(id) {
            let value = match aspect {
                Expr::Count(_, value) if Self::is_settled(value, id) => value,
                _ => continue,
            };
            let (least, most) = self.steer(id, aspect, (0, size as i64))?;
            if let Some(value) = self
                .scope
                .evaluate(value)
                .ok()
                .and_then(|value| value.try_into().ok())
            {
                quotas.push(Quota {
                    value,
                    least: least as usize,
                    most: most as usize,
                });
            }
        }
        Ok(quotas)
    }

    /// Changes cells, other than `fixed` ones, until each value occurs as often as its quota says.
    pub(super) fn meet_quotas(
        &mut self,
        demands: &Demands,
        quotas: &[Quota],
        cells: &mut [i64],
        fixed: impl Fn(usize) -> bool,
    ) {
        let (low, high) = demands.bounds;
        let tally = |cells: &[i64], value: i64| cells.iter().filter(|&&cell| cell == value).count();
        for quota in quotas {
            let found = tally(cells, quota.value);
            if (quota.least..=quota.most).contains(&found) {
                continue;
            }
            let between = self.random.between(
                quota.least as i64,
                quota.most.min(quota.least * 2 + 8) as i64,
            ) as usize;
            let wanted = self.random.pick(&[
                if found < quota.least {
                    quota.least
                } else {
                    quota.most
                },
                between,
            ]);
            let mut spare: Vec<usize> = quotas
                .iter()
                .map(|other| tally(cells, other.value).saturating_sub(other.least))
                .collect();
            let is_roomy = |value: &i64| {
                *value != quota.value
                    && quotas
                        .iter()
                        .all(|other| other.value != *value || other.most >= cells.len())
            };
            let samples = (0..8)
                .map(|_| cells[self.random.below(cells.len())])
                .chain((low..=high).take(quotas.len() + 1));
            let filler = samples
                .into_iter()
                .find(is_roomy)
                .unwrap_or(if quota.value == low { high } else { low });
            let mut places: Vec<usize> = (0..cells.len())
                .filter(|&index| (cells[index] == quota.value) == (found > wanted) && !fixed(index))
                .collect();
            let mut missing = found.abs_diff(wanted);
            while missing > 0 && !places.is_empty() {
                let place = places.swap_remove(self.random.below(places.len()));
                match quotas
                    .iter()
                    .position(|other| other.value == cells[place] && found < wanted)
                {
                    Some(other) if spare[other] == 0 => continue,
                    Some(other) => spare[other] -= 1,
                    None => {}
                }
                cells[place] = if found > wanted { filler } else { quota.value };
                missing -= 1;
            }
        }
    }

    /// Raises or lowers cells until their sum is one that conditions such as `sum(a) <= s` allow.
    pub(super) fn meet_sum(&mut self, demands: &Demands, cells: &mut [i64]) -> Made<()> {
        let aspect = Expr::Summary(Summary::Sum, demands.field);
        if !self.aspects(demands.field).contains(&aspect) || demands.varies {
            return Ok(());
        }
        let (low, high) = demands.bounds;
        let count = cells.len() as i64;
        let (least, most) = self.steer(
            demands.field,
            &aspect,
            (low.saturating_mul(count), high.saturating_mul(count)),
        )?;
        let sum: i128 = cells.iter().map(|&cell| i128::from(cell)).sum();
        let excess = sum - sum.clamp(least.into(), most.into());
        let end = i128::from(if excess > 0 { low } else { high });
        let (mut excess, mut slack) = (excess, sum - end * i128::from(count));
        // Each cell gives its share of the excess, which keeps the pattern's shape.
        for cell in cells {
            let room = i128::from(*cell) - end;
            if excess == 0 || slack == 0 {
                break;
            }
            let share = excess.checked_mul(room).map_or(
                if excess.abs() < room.abs() {
                    excess
                } else {
                    room
                },
                |product| product / slack,
            );
            *cell = (i128::from(*cell) - share).clamp(low.into(), high.into()) as i64;
            (excess, slack) = (excess - share, slack - room);
        }
        Ok(())
    }

    /// The last word on bounds and demands, after repairs that may have undone each other.
    pub(super) fn confirm_bounds(
        &mut self,
        demands: &Demands,
        cells: &[i64],
        is_bound: impl Fn(&usize) -> bool,
    ) -> Made<()> {
        for (index, cell) in cells
            .iter()
            .enumerate()
            .filter(|(index, _)| is_bound(index))
        {
            let (low, high) = self.bounds_at(demands, index)?;
            if !(low..=high).contains(cell) {
                return self.unmet(demands.field, "has a value within its bounds");
            }
        }
        Ok(())
    }
}
