//! Walks blocks: fields in order, the rounds of a `repeat`, the alternatives of an `either`.

use super::pattern::Pattern;
use super::{Generator, Made, Reach, Source, Unmet, Values};
use crate::ids::{BlockId, FieldId};
use crate::random::Random;
use crate::scope::Checkpoint;
use crate::syntax::{End, Kind, Repeat};
use crate::value::{Branch, Rounds, Value};

const ROUND_TRIES: usize = 24;
const FIELD_TRIES: usize = 8;

impl Generator<'_> {
    pub(super) fn block(
        &mut self,
        id: BlockId,
        source: Source<&[Value]>,
        record: &mut Vec<Value>,
    ) -> Made<()> {
        let block = &self.syntax[id];
        self.scope.enter(block)?;
        if let Some(owner) = block.owner {
            self.reserve(owner, self.plan.pass_bytes[id.0])?;
        }
        for (place, &field) in block.fields.iter().enumerate() {
            let source = match source.and_then(|values| values.get(place)) {
                Source::Edit(old) if !self.leads_to_target(field) => Source::Keep(old),
                source => source,
            };
            if id == BlockId::ROOT {
                self.random = Random::new(self.salt.wrapping_add(place as u64));
            }
            self.field(field, source)?;
        }
        self.shift = None;
        self.scope.leave(block, record);
        Ok(())
    }

    fn leads_to_target(&self, field: FieldId) -> bool {
        let syntax = self.syntax;
        field == self.target
            || syntax
                .outward(syntax[self.target].block)
                .any(|block| syntax[block].owner == Some(field))
    }

    fn field(&mut self, id: FieldId, source: Source<&Value>) -> Made<()> {
        let value = match &self.syntax[id].kind {
            Kind::Scalar(_) => {
                return self.scalar(id, source.and_then(|old| old.cells().first().copied()));
            }
            Kind::Repeat(repeat) => {
                let source = source.and_then(|old| {
                    if let Value::Repeat(rounds) = old {
                        Some(&**rounds)
                    } else {
                        None
                    }
                });
                Value::Repeat(Box::new(self.repeat(id, repeat, source)?))
            }
            Kind::Either(blocks) => {
                let source = source.and_then(|old| {
                    if let Value::Either(branch) = old {
                        Some(&**branch)
                    } else {
                        None
                    }
                });
                Value::Either(Box::new(self.either(id, blocks, source)?))
            }
            _ => return self.collection(id, source),
        };
        Ok(self.scope.assign(id, value)?)
    }

    /// Makes a list, a grid or a graph, again if it breaks a rule that could not be steered.
    fn collection(&mut self, id: FieldId, source: Source<&Value>) -> Made<()> {
        let (was_retrying, mut tries) = (self.retrying, 0);
        let usage = self.budget.usage;
        loop {
            let (drawn, features) = (self.drawn, self.features.len());
            let made = match &self.syntax[id].kind {
                Kind::Grid(grid) => self.grid(id, grid, source),
                Kind::Graph(graph) => self.graph(id, graph, source),
                Kind::List(list) => self.list(id, list, source),
                _ => self.unmet(id, "is a list, a grid or a graph"),
            };
            let made = made.and_then(|value| {
                self.remember(value.cells());
                Ok(self.scope.assign(id, value)?)
            });
            tries += 1;
            let effort = self.drawn - drawn + 1;
            if made.is_ok() || tries == FIELD_TRIES || !self.spend_retries(effort) {
                self.earn_retries(if made.is_ok() { effort } else { 0 });
                self.retrying = was_retrying;
                return made;
            }
            self.features.truncate(features);
            self.budget.usage = usage;
            self.retrying = true;
        }
    }

    /// Keeps some of a field's values for later fields to echo.
    fn remember(&mut self, cells: &[i64]) {
        // A local copy stays in a register.
        let mut random = self.random.clone();
        for &cell in cells.iter().step_by(cells.len() / 64 + 1) {
            self.recent.note(cell, &mut random);
        }
        self.random = random;
    }

    fn repeat(&mut self, id: FieldId, repeat: &Repeat, source: Source<&Rounds>) -> Made<Rounds> {
        let count = self.count(id, &repeat.count)?;
        self.counts[id.0] = count;
        self.check_least_size(id, repeat.body, count)?;
        let start = self.budget.usage;
        repeat
            .totals
            .iter()
            .for_each(|&total| self.scope.totals[total] = 0);
        self.start_patterns(repeat.body, count);
        let (outer_round, was_retrying) = (self.round, self.retrying);
        let (marked, other) = (self.random.below(count), self.random.below(count));
        let mut values = Vec::with_capacity(
            count
                .saturating_mul(self.syntax[repeat.body].fields.len())
                .min(1 << 24),
        );
        let mut checkpoint = Checkpoint::default();
        let made = (0..count).try_for_each(|round| {
            let old = |round: usize| {
                source
                    .old()
                    .filter(|old| round < old.count)
                    .map(|old| old.round(round))
            };
            let is_edit = matches!(source, Source::Edit(_));
            let mut source = match (is_edit && round == marked, id == self.target) {
                (true, false) => old(round).map_or(Source::Fresh, Source::Edit),
                (true, true) if marked == other || other % 2 == 0 => Source::Fresh,
                (true, true) => old(other).map_or(Source::Fresh, Source::Keep),
                (false, true) if is_edit && round == other && other % 4 == 1 => {
                    old(marked).map_or(Source::Fresh, Source::Keep)
                }
                (false, _) => old(round).map_or(Source::Fresh, Source::Keep),
            };
            self.scope.save(&mut checkpoint);
            let usage = self.budget.usage;
            for tries in 1.. {
                (self.scope.rounds[id.0], self.round) = (round + 1, (round, count));
                match self.round(repeat, source, &mut values) {
                    Ok(()) => break,
                    Err(unmet) if tries == ROUND_TRIES || !self.spend_retries(1) => {
                        self.lower_ceiling(repeat, round);
                        self.count_failure();
                        return Err(unmet);
                    }
                    Err(_) => self.scope.restore(&checkpoint),
                }
                (source, self.retrying, self.budget.usage) = (Source::Fresh, true, usage);
            }
            self.retrying = was_retrying;
            self.check_trend(id, start, round + 1, count)
        });
        (self.round, self.retrying) = (outer_round, was_retrying);
        made.map(|()| Rounds { count, values })
    }

    /// Adds a round to `values`, unless it would be read as the closing line.
    fn round(
        &mut self,
        repeat: &Repeat,
        source: Source<&[Value]>,
        values: &mut Vec<Value>,
    ) -> Made<()> {
        let (syntax, start) = (self.syntax, values.len());
        self.block(repeat.body, source, values)?;
        if let Some(End::Closing(closing)) = repeat.end
            && syntax.begins_with(
                &mut self.scope,
                closing,
                &syntax.render_block(repeat.body, &values[start..]),
            )
        {
            values.truncate(start);
            return Err(Unmet("a round differs from what follows `until`".into()));
        }
        Ok(())
    }

    /// Distinct or rising rounds can run out of values; the next attempt then asks for no more than fitted.
    fn lower_ceiling(&mut self, repeat: &Repeat, rounds: usize) {
        if (self.syntax.sets > 0 || !self.syntax.running.is_empty())
            && rounds > 0
            && let Some(link) = repeat.count.link()
        {
            self.ceilings[link.field.0] = (rounds as i64).saturating_sub(link.offset);
        }
    }

    /// Gives each scalar and `either` of a block the pattern it follows over `count` rounds,
    /// and forgets how earlier rounds were steered.
    fn start_patterns(&mut self, block: BlockId, count: usize) {
        let syntax = self.syntax;
        for &field in &syntax[block].fields {
            self.steered[field.0] = None;
            match &syntax[field].kind {
                Kind::Scalar(_) => self.patterns[field.0] = Some(self.pattern(field, count)),
                Kind::Either(blocks) => {
                    // Queries of one kind alone test little, so most inputs mix them.
                    let values = if self.random.one_in(3) {
                        Values::Mixed
                    } else {
                        Values::Uniform
                    };
                    self.patterns[field.0] =
                        Some(Pattern::new(values, self.tiny, count, &mut self.random));
                    blocks
                        .iter()
                        .for_each(|&block| self.start_patterns(block, count));
                }
                _ => {}
            }
        }
    }

    fn either(&mut self, id: FieldId, blocks: &[BlockId], source: Source<&Branch>) -> Made<Branch> {
        let redraw =
            matches!(source, Source::Edit(_)) && id == self.target && self.reach == Reach::Any;
        let source = if redraw { Source::Fresh } else { source };
        let first = match (source.old(), &mut self.patterns[id.0]) {
            (Some(old), _) => old.taken,
            (None, Some(pattern)) if !redraw => pattern.draw(
                self.round.0,
                (0, blocks.len() as i64 - 1),
                &self.recent,
                &mut self.random,
            ) as usize,
            _ => self.random.below(blocks.len()),
        };
        let mut checkpoint = Checkpoint::default();
        self.scope.save(&mut checkpoint);
        let usage = self.budget.usage;
        let (mut source, mut taken) = (source.and_then(|old| Some(&old.values[..])), first);
        loop {
            let mut values = Vec::with_capacity(self.syntax[blocks[taken]].fields.len());
            let made = self.block(blocks[taken], source, &mut values);
            let next = (taken + 1) % blocks.len();
            if made.is_ok() || next == first || !self.spend_retries(1) {
                return made.map(|()| Branch { taken, values });
            }
            self.scope.restore(&checkpoint);
            (source, taken, self.budget.usage) = (Source::Fresh, next, usage);
        }
    }
}
