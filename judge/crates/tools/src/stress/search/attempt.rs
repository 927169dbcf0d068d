//! One input's turn in a search: whether the reference is asked, and what is counted.

use std::time::Duration;

use judge_base::units::Time;
use judge_base::{Error, Result};
use judge_engine::cache::Data;
use judge_engine::{Event, StopWhen, Test, lock};

use super::Search;
use crate::stress::corpus::SMALL_BYTES;
use crate::stress::tester::{Tried, excerpt};
use crate::stress::{Legality, Purpose, Rejection};

/// What a reference gets for a small input.
const BRUTE_FORCE_TIMEOUT: Duration = Duration::from_secs(1);
/// A reference that fails on an input of this size does not do so for lack of room.
const SHORT_BYTES: u64 = 512;

impl Search<'_> {
    pub(super) fn try_input(
        &self,
        input: &Data,
        is_costly: bool,
        stop_when: StopWhen,
    ) -> Result<Option<Tried>> {
        if input.length >= self.shorter_than {
            return Ok(None);
        }
        let is_given = (self.stress.first.iter()).any(|first| first.digest == input.digest);
        let limit = self.tester.problem.limits.base_time().0;
        let timeout = match input.length {
            _ if is_given => limit * 5,
            ..=SMALL_BYTES => BRUTE_FORCE_TIMEOUT,
            _ => limit.max(BRUTE_FORCE_TIMEOUT),
        };
        if self.tester.is_within_cap(input)? {
            let tried = self.tester.try_input(input, timeout, stop_when)?;
            self.compare_with_sample(input, &tried)?;
            self.record(input, &tried, self.tester.judges_outputs())?;
            match tried {
                Tried::ReferenceTooSlow => {}
                Tried::Rejected(_) if is_costly && self.rejects_by_size() => {
                    return self.try_rejected(input, stop_when).map(|()| None);
                }
                _ => return Ok(Some(tried)),
            }
        }
        if let Some(sample) = self.samples.get(&input.digest) {
            self.count(input, true);
            return self.tester.try_known(&sample.case, stop_when).map(Some);
        }
        let mut tried = None;
        if (is_costly || is_given) && self.outgrows_reference() {
            tried = self.try_unanswered(input, is_given, stop_when)?;
        }
        if tried.is_none() && is_given && self.stress.budget.runs == Some(1) {
            return Err(Error::fault(format!(
                "the reference does not answer the given input within {}; --time-limit gives it longer",
                Time(timeout)
            )));
        }
        Ok(tried)
    }

    /// Looks for a crash or a limit on an input that is too large for the reference. Where the
    /// bounds are guessed, the failure waits: one on a small input is far more likely to be real.
    fn try_unanswered(
        &self,
        input: &Data,
        is_given: bool,
        stop_when: StopWhen,
    ) -> Result<Option<Tried>> {
        let tried = self.tester.try_unanswered(input, stop_when)?;
        self.record(input, &tried, false)?;
        let is_sure = is_given || self.stress.purpose != Purpose::Debugging(Legality::Guessed);
        Ok(match tried {
            Tried::Failed(_) if is_sure => Some(tried),
            Tried::Failed(found) => {
                lock(&self.doubtful).get_or_insert(*found);
                None
            }
            _ => None,
        })
    }

    /// Whether the reference has failed on long inputs only, as a deep recursion does.
    fn rejects_by_size(&self) -> bool {
        let shortest = lock(&self.tally).rejection.as_ref().map(|it| it.bytes);
        shortest > Some(SHORT_BYTES) && self.outgrows_reference()
    }

    /// Looks for a limit on an input that may be illegal, so the failure waits for a better one.
    fn try_rejected(&self, input: &Data, stop_when: StopWhen) -> Result<()> {
        if let Tried::Failed(found) = self.tester.try_unanswered(input, stop_when)?
            && found.is_over_a_limit()
        {
            lock(&self.doubtful).get_or_insert(*found);
        }
        Ok(())
    }

    /// A sample is legal and its answer is right, which makes it a test of the reference.
    fn compare_with_sample(&self, input: &Data, tried: &Tried) -> Result<()> {
        let Some(Test { name, case, .. }) = self.samples.get(&input.digest) else {
            return Ok(());
        };
        let answer = match tried {
            Tried::Rejected(fault) => return Err(fault.clone().during(format_args!("on {name}"))),
            Tried::Passed(answer) => answer,
            Tried::Failed(found) => &found.case.answer,
            _ => return Ok(()),
        };
        let (engine, problem) = (self.tester.engine, self.tester.problem);
        if problem.interactor.is_none()
            && let Some(reason) = engine
                .programs(problem)
                .check_output(case, &answer.bytes()?)?
        {
            engine.emit(Event::Warning(&format!(
                "the reference itself fails the test {name} ({reason}); if several answers are right, add --checker or --tolerance"
            )));
        }
        Ok(())
    }

    fn record(&self, input: &Data, tried: &Tried, is_checked: bool) -> Result<()> {
        match tried {
            Tried::Invalid(complaint) => self.count_invalid(complaint.clone()),
            Tried::Rejected(fault) => {
                let rejection = Rejection {
                    input: excerpt(&input.start(1024)?),
                    bytes: input.length,
                    failure: fault.to_string(),
                };
                let mut tally = lock(&self.tally);
                tally.rejected += 1;
                if (tally.rejection.as_ref()).is_none_or(|known| input.length < known.bytes) {
                    tally.rejection = Some(rejection);
                }
            }
            Tried::ReferenceTooSlow => lock(&self.tally).too_slow += 1,
            Tried::Passed(_) | Tried::Failed(_) => self.count(input, is_checked),
        }
        Ok(())
    }

    pub(super) fn count_invalid(&self, complaint: String) {
        lock(&self.tally).invalid += 1;
        *lock(&self.last_complaint) = Some(complaint);
    }

    pub(super) fn count(&self, input: &Data, is_checked: bool) {
        let mut tally = lock(&self.tally);
        tally.smallest_bytes = if tally.runs == 0 {
            input.length
        } else {
            tally.smallest_bytes.min(input.length)
        };
        tally.largest_bytes = tally.largest_bytes.max(input.length);
        tally.large_runs += u64::from(input.length > SMALL_BYTES);
        tally.unchecked_runs += u64::from(!is_checked);
        tally.runs += 1;
        let rate = tally.runs as f64 / self.started.elapsed().as_secs_f64();
        self.tester.engine.emit(Event::Activity(format_args!(
            "{} inputs, {rate:.0} a second",
            tally.runs
        )));
    }
}
