//! The input with the highest reading of each measure, and which input to change next.
//!
//! Each measure is raised by simulated annealing: a walker steps to a changed input if that reads
//! higher or only a little lower, and it allows less and less as the time runs out.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use judge_engine::cache::Data;
use judge_input::Random;

use super::Measure;
use super::measure::Family;
use crate::harden::inputs::LARGEST_INPUT;

/// Beyond this many improvements, a measure earns no more time.
const MOST_CREDIT: u32 = 5;
/// A highest reading that so many tests share is most likely a bound, as in `i < n`.
const TIES_AT_A_BOUND: u32 = 3;
/// The credit of such a measure, until an input proves that it can rise.
const CREDIT_AT_A_BOUND: f64 = 0.05;
/// A walker's usual step down at the start, as a share of the record.
const LARGEST_STEP_DOWN: f64 = 0.015;
/// A walker stays above this share of the record.
const FLOOR: f64 = 0.8;

/// An input with a guide's readings on it.
pub(super) struct Observed {
    pub input: Data,
    pub readings: Vec<u64>,
}

/// A measure to raise, and the input to change for that.
pub(super) struct Aim {
    record: usize,
    pub parent: Data,
}

struct Record {
    /// Its place in the readings.
    place: usize,
    measure: Measure,
    /// The highest reading on any of the problem's tests, and how many of them have it.
    tested: u64,
    ties: u32,
    /// The best, and then the shortest, of the inputs that are small enough to be changed.
    holder: Option<Arc<Observed>>,
    /// The input that is changed next.
    walker: Option<Arc<Observed>>,
    /// The time spent on changes of its walkers.
    spent: Duration,
    /// How often it rose beyond the tests.
    improvements: u32,
}

impl Record {
    fn reading(&self, observed: &Option<Arc<Observed>>) -> u64 {
        observed.as_ref().map_or(0, |it| it.readings[self.place])
    }

    /// Takes the input if it beats the holder.
    fn challenge(&mut self, observed: &Arc<Observed>) {
        let (reading, best) = (observed.readings[self.place], self.reading(&self.holder));
        let is_shorter =
            (self.holder.as_ref()).is_none_or(|holder| observed.input.length < holder.input.length);
        if reading > best || reading == best && is_shorter {
            self.holder = Some(observed.clone());
        }
        // A short input has little room to grow, so a tie does not move the walker.
        if reading > best || self.walker.is_none() {
            self.walker = Some(observed.clone());
        }
        self.improvements += u32::from(reading > best.max(self.tested));
    }

    /// Whether the walker takes a step to `child`. `leeway` is about 1 at the start, and 0 at the end.
    fn accepts(&self, child: &Observed, leeway: f64) -> bool {
        let (reading, best) = (child.readings[self.place], self.reading(&self.holder));
        // One change to a long input is a small share of it.
        let share = LARGEST_STEP_DOWN.min(1.5 / child.input.length as f64);
        let step_down = (0.2 + best as f64 * share) * leeway;
        let least = (self.reading(&self.walker) as f64 - step_down).max(best as f64 * FLOOR);
        reading as f64 >= least
    }

    /// Its claim on the time. One far below a test too large to change will not catch up with that.
    fn credit(&self) -> Option<f64> {
        let credit = match self.improvements {
            0 if self.ties >= TIES_AT_A_BOUND => CREDIT_AT_A_BOUND,
            improvements => f64::from(1 + improvements.min(MOST_CREDIT)),
        };
        (self.walker.is_some() && self.reading(&self.holder) >= self.tested / 2).then_some(credit)
    }
}

/// One guide's records.
pub(super) struct Records {
    records: Vec<Record>,
    /// How many readings a run has. Some of them mean nothing.
    places: usize,
}

impl Records {
    pub(super) fn new(measures: &[Option<Measure>]) -> Self {
        let record = |(place, measure): (usize, &Option<Measure>)| {
            Some(Record {
                place,
                measure: measure.clone()?,
                tested: 0,
                ties: 0,
                holder: None,
                walker: None,
                spent: Duration::ZERO,
                improvements: 0,
            })
        };
        Self {
            records: measures.iter().enumerate().filter_map(record).collect(),
            places: measures.len(),
        }
    }

    pub(super) fn add_test(&mut self, test: Observed) {
        let test = Arc::new(test);
        for record in &mut self.records {
            let reading = test.readings[record.place];
            if reading > record.tested {
                (record.tested, record.ties) = (reading, 0);
            }
            record.ties += u32::from(reading == record.tested);
            if test.input.length <= LARGEST_INPUT {
                record.challenge(&test);
            }
        }
    }

    /// Every walker that stands on `parent` may follow, so measures that rise together share the
    /// work. `time_left` is a share of the budget.
    pub(super) fn add(
        &mut self,
        child: Observed,
        parent: Option<&Data>,
        time_left: f64,
        random: &mut Random,
    ) {
        let child = Arc::new(child);
        let chance = (1 + random.below(1 << 20)) as f64 / f64::from(1 << 20);
        let leeway = -chance.ln() * time_left;
        for record in &mut self.records {
            let is_on_parent = (record.walker.as_ref().zip(parent))
                .is_some_and(|(walker, parent)| walker.input.digest == parent.digest);
            if is_on_parent && record.accepts(&child, leeway) {
                record.walker = Some(child.clone());
            }
            record.challenge(&child);
        }
    }

    /// The time is shared out among the families first, so that a program's one queue is not lost
    /// among its fifty branches. More goes to measures that have been rising.
    pub(super) fn next_aim(&self) -> Option<Aim> {
        let mut families: BTreeMap<Family, Vec<_>> = BTreeMap::new();
        for (index, record) in self.records.iter().enumerate() {
            if let Some(credit) = record.credit() {
                let member = (index, record.spent.as_secs_f64(), credit);
                (families.entry(record.measure.family()).or_default()).push(member);
            }
        }
        let cheapest_member = |(family, members): (Family, Vec<(usize, f64, f64)>)| {
            let spent: f64 = members.iter().map(|&(_, spent, _)| spent).sum();
            let credit = members.iter().map(|it| it.2).fold(0.0, f64::max);
            let prices =
                (members.into_iter()).map(|(index, spent, credit)| (index, spent / credit));
            Some((cheapest(prices)?, spent / (credit * family.weight())))
        };
        let record = cheapest(families.into_iter().filter_map(cheapest_member))?;
        let parent = self.records[record].walker.as_ref()?.input.clone();
        Some(Aim { record, parent })
    }

    pub(super) fn charge(&mut self, aim: &Aim, time: Duration) {
        self.records[aim.record].spent += time;
    }

    /// The highest reading at each place on the problem's tests.
    pub(super) fn tested(&self) -> Vec<u64> {
        let mut tested = vec![0; self.places];
        for record in &self.records {
            tested[record.place] = record.tested;
        }
        tested
    }

    /// The inputs that go beyond the tests in some measure.
    pub(super) fn holders(&self) -> impl Iterator<Item = &Data> {
        self.records.iter().filter_map(|record| {
            let holder = record.holder.as_ref()?;
            let gain = (record.measure).gain(record.tested, holder.readings[record.place]);
            (gain > 0.0).then_some(&holder.input)
        })
    }
}

fn cheapest(prices: impl Iterator<Item = (usize, f64)>) -> Option<usize> {
    let cheapest = prices.min_by(|(_, one), (_, other)| one.total_cmp(other));
    cheapest.map(|(index, _)| index)
}
