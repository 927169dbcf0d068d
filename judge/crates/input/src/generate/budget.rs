//! Bounds the memory and the time of one attempt at an input.
//!
//! Memory is counted before it is taken. To give up early, a `repeat` also looks ahead: to the
//! least that its rounds can take, and to what they will take if they go on as they began.
//! Nothing here draws a random number, so inputs within the budget do not depend on it.

use super::footprint::MAX_INPUT_BYTES;
use super::{Generator, Made};
use crate::expr::Expr;
use crate::ids::{BlockId, FieldId};

/// Rounds foretell the rest once there are this many, and they have taken this much.
const SAMPLE_ROUNDS: usize = 8;
const SAMPLE_BYTES: u64 = 64 << 20;
/// An attempt ends after this many failed `repeat`s in a row that got no farther than before.
/// Each level retries the one inside it, so their number would grow exponentially with the depth.
const MAX_FAILURES: u64 = 20_000;
/// The same once an attempt has ended in that way.
const MAX_FAILURES_AFTER_STALL: u64 = 600;
/// Making this much in vain counts as one more failure.
const BYTES_PER_FAILURE: u64 = 16 << 10;

/// The memory that the input takes so far.
#[derive(Clone, Copy, Default)]
pub(super) struct Usage {
    bytes: u64,
    /// The part that is in steady fields.
    steady_bytes: u64,
}

/// What one attempt has spent.
#[derive(Default)]
pub(super) struct Budget {
    /// Set back whenever a part of the input is thrown away.
    pub usage: Usage,
    /// The field that passed the limit on memory.
    pub oversized: Option<FieldId>,
    /// The most bytes so far, and what was made and what failed since then.
    peak_bytes: u64,
    wasted_bytes: u64,
    failures: u64,
    /// Whether this attempt or an earlier one had too many failures.
    has_stalled: bool,
}

impl Budget {
    pub(super) fn start_attempt(&mut self) {
        *self = Self {
            has_stalled: self.has_stalled,
            ..Self::default()
        };
    }
}

impl Generator<'_> {
    /// Counts memory that `field` is about to take.
    #[inline]
    pub(super) fn reserve(&mut self, field: FieldId, bytes: u64) -> Made<()> {
        let budget = &mut self.budget;
        budget.usage.bytes += bytes;
        if self.plan.fields[field.0].is_steady {
            budget.usage.steady_bytes += bytes;
        }
        if budget.usage.bytes > budget.peak_bytes {
            (budget.peak_bytes, budget.wasted_bytes, budget.failures) = (budget.usage.bytes, 0, 0);
        } else {
            budget.wasted_bytes += bytes;
        }
        if budget.usage.bytes > MAX_INPUT_BYTES {
            return self.refuse(field);
        }
        Ok(())
    }

    /// Counts cells or edges that `field` is about to get.
    pub(super) fn reserve_cells(&mut self, field: FieldId, cells: usize) -> Made<()> {
        self.reserve(field, cells as u64 * self.plan.fields[field.0].cell_bytes)
    }

    /// Refuses `count` rounds of `body` if even the smallest would take too much.
    pub(super) fn check_least_size(
        &mut self,
        repeat: FieldId,
        body: BlockId,
        count: usize,
    ) -> Made<()> {
        if count < 2 {
            return Ok(());
        }
        let evaluator = self.evaluator(repeat, &Expr::Element, (i64::MIN, i64::MAX), false);
        match evaluator.oversized_field(body, count as u64, self.budget.usage.bytes) {
            Some(field) => self.refuse(field),
            None => Ok(()),
        }
    }

    /// Refuses a `repeat` whose first `done` rounds of `count`, made since `start`, foretell far
    /// too much.
    #[inline]
    pub(super) fn check_trend(
        &mut self,
        repeat: FieldId,
        start: Usage,
        done: usize,
        count: usize,
    ) -> Made<()> {
        let bytes = self.budget.usage.steady_bytes - start.steady_bytes;
        if done >= SAMPLE_ROUNDS
            && bytes >= SAMPLE_BYTES
            && bytes / done as u64 * count as u64 > 2 * MAX_INPUT_BYTES
        {
            return self.refuse(repeat);
        }
        Ok(())
    }

    /// Counts a `repeat` that could not be finished, and ends an attempt that gets nowhere.
    pub(super) fn count_failure(&mut self) {
        let budget = &mut self.budget;
        budget.failures += 1;
        let most = if budget.has_stalled {
            MAX_FAILURES_AFTER_STALL
        } else {
            MAX_FAILURES
        };
        if budget.failures + budget.wasted_bytes / BYTES_PER_FAILURE > most {
            (budget.has_stalled, self.retries_left) = (true, 0);
        }
    }

    #[cold]
    fn refuse(&mut self, field: FieldId) -> Made<()> {
        (self.budget.oversized, self.retries_left) = (Some(field), 0);
        self.unmet(field, "fits in memory")
    }
}
