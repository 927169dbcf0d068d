//! Makes arrays, permutations, strings and lines.

use super::plan::Role;
use super::{Generator, Made, Source, Values};
use crate::expr::{Expr, Summary};
use crate::form::mend_form;
use crate::ids::FieldId;
use crate::structure::check_list;
use crate::syntax::{Length, List, ListForm};
use crate::value::Value;

impl Generator<'_> {
    #[inline]
    pub(super) fn list(&mut self, id: FieldId, list: &List, source: Source<&Value>) -> Made<Value> {
        let source = source.and_then(|old| Some(old.cells()).filter(|cells| !cells.is_empty()));
        let length = self.list_length(id, list, source)?;
        if length == 0 {
            return Ok(Value::List(Vec::new()));
        }
        self.reserve_cells(id, length)?;
        let demands = self.demands(id)?;
        let mut cells = match (source.old(), &list.form) {
            (Some(old), _) => old.iter().cycle().take(length).copied().collect(),
            (None, &Some(ListForm::Parents { base, root })) => self.parents(id, length, base, root),
            (None, _) => {
                let mut pattern = self.pattern(id, length);
                let mut cells = self.draw_cells(&demands, &mut pattern, length)?;
                if matches!(self.size.values, Values::Mixed | Values::Tiny)
                    && !demands.varies
                    && length > 1
                {
                    self.compose(id, &list.atom, &mut cells, demands.bounds);
                }
                if let Some(blank) = self.plan.fields[id.0].blank {
                    self.cut_into_words(&mut cells, blank);
                }
                cells
            }
        };
        if let Source::Edit(_) = source {
            self.edit_cells(&mut cells, demands.bounds, demands.varies);
        }
        let can_spread = list.distinct && demands.are_plain();
        self.meet_demands(&demands, &mut cells, list.distinct && !can_spread)?;
        // An input may hold millions of short words, for which none of the later steps does anything.
        let has_options = list.distinct || list.sorted || list.form.is_some();
        if !has_options && demands.are_plain() && self.aspects(id).is_empty() {
            return Ok(Value::List(cells));
        }
        if can_spread {
            self.spread_out(&mut cells, demands.bounds);
        }
        self.meet_sum(&demands, &mut cells)?;
        let mut value = Value::List(cells);
        let pinned = self.pin_cells(&demands, &mut value, list.distinct)?;
        self.meet_quotas(
            &demands,
            &self.quotas(id, length)?,
            value.cells_mut(),
            |index| pinned.contains(&index),
        );
        if list.sorted {
            value.cells_mut().sort_unstable();
        }
        if let Value::List(cells) = &mut value {
            mend_form(list, cells);
        }
        self.confirm_bounds(&demands, value.cells(), |_| true)?;
        match check_list(list, value.cells()) {
            Ok(()) if value.cells().len() < length => self.unmet(id, "has an even length")?,
            Ok(()) => {}
            Err(flaw) if list.form.is_some() => self.unmet(id, &flaw.complaint)?,
            Err(_) => self.unmet(id, "has enough distinct values")?,
        }
        Ok(value)
    }

    fn list_length(&mut self, id: FieldId, list: &List, source: Source<&[i64]>) -> Made<usize> {
        let (least, most) = match &list.length {
            Length::Exactly(length) => return self.count(id, length),
            Length::Between(least, most) => {
                (self.count(id, least)? as i64, self.count(id, most)? as i64)
            }
        };
        if least > most {
            return self.unmet(id, "has a length within its bounds");
        }
        let (least, most) =
            self.steer_once(id, &Expr::Summary(Summary::Length, id), (least, most))?;
        let length = match source {
            Source::Fresh => self.length(Role::Length, (least, most)),
            Source::Keep(old) => old.len() as i64,
            Source::Edit(old) => old.len() as i64 + self.random.pick(&[0, 0, 0, 1, -1]),
        };
        let length = length.clamp(least, most);
        let is_paired =
            matches!(list.form, Some(ListForm::Balanced)) && list.atom.is_all_brackets();
        Ok(if is_paired {
            (length + length % 2).min(most)
        } else {
            length
        } as usize)
    }

    /// Makes the cells distinct while keeping their order, by pushing equal ones apart.
    fn spread_out(&mut self, cells: &mut [i64], (low, high): (i64, i64)) {
        let mut ranked: Vec<(i64, u32, u32)> = Vec::with_capacity(cells.len());
        // Among equal cells, the later one ends up larger, smaller, or either.
        let tie_break = self.random.below(4);
        for (index, &cell) in (0u32..).zip(cells.iter()) {
            let tie = [index, !index]
                .get(tie_break)
                .copied()
                .unwrap_or_else(|| self.random.bits() as u32);
            ranked.push((cell, tie, index));
        }
        ranked.sort_unstable();
        let mut floor = low;
        for (rank, &(cell, _, index)) in ranked.iter().enumerate() {
            let ceiling = high.saturating_sub((ranked.len() - 1 - rank) as i64);
            cells[index as usize] = cell.max(floor).min(ceiling);
            floor = cells[index as usize].saturating_add(1);
        }
    }
}
