//! What can be measured of a run, and how much a higher reading is worth.

use serde::Serialize;

/// Readings of time, in milliseconds, and of memory, in bytes, count from these on.
pub(super) const LEAST_TIME: u64 = 100;
pub(super) const LEAST_MEMORY: u64 = 16 << 20;
/// The frames of two functions may differ by this many bytes without any recursion.
const LEAST_STACK: u64 = 512;

/// Something of which more is more extreme.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Quantity {
    /// How often a loop's condition holds.
    Rounds,
    /// How often it holds without a break.
    RoundsInARow,
    /// How often a branch's condition holds.
    TimesTrue,
    /// How often it does not.
    TimesFalse,
    /// The highest value of an expression, or without a place, the highest number in the answer.
    Highest,
    /// How far below zero the lowest one lies.
    Lowest,
    /// The size of a container when something is added to it, or without a place, of the answer.
    Size,
    /// The depth of the stack in bytes.
    Stack,
    /// CPU time in milliseconds.
    Time,
    /// Peak memory in bytes.
    Memory,
    /// 1 if the program crashes.
    Crash,
}

/// An expression in a program.
#[derive(Clone, Debug, Serialize)]
pub struct Place {
    /// Its line, from 1.
    pub line: u32,
    /// The start of its text.
    pub code: String,
}

/// A quantity of one expression, or of the whole run.
#[derive(Clone, Debug, Serialize)]
pub struct Measure {
    /// What is measured.
    pub quantity: Quantity,
    /// Where it is measured.
    pub place: Option<Place>,
}

impl From<Quantity> for Measure {
    fn from(quantity: Quantity) -> Self {
        Self {
            quantity,
            place: None,
        }
    }
}

/// Measures that tend to rise together. A program has many of some families, and one of others.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Family {
    /// What a container must hold at once.
    Capacity,
    /// What a type or a table must hold.
    Value,
    /// The length of one search.
    Streak,
    /// The work of the whole run.
    Work,
    Branch,
    Answer,
    /// Time, memory, stack and a crash.
    Resource,
}

impl Family {
    /// Programs mostly fail by a limit on a size, a value or a length, and seldom by how often they
    /// take a branch.
    pub(super) fn weight(self) -> f64 {
        match self {
            Self::Capacity | Self::Value | Self::Streak | Self::Answer => 1.0,
            Self::Work | Self::Resource => 0.5,
            Self::Branch => 0.2,
        }
    }
}

impl Measure {
    pub(super) fn family(&self) -> Family {
        use Quantity::*;
        match (self.quantity, &self.place) {
            (Highest | Lowest | Size, None) => Family::Answer,
            (Highest | Lowest, _) => Family::Value,
            (Size, _) => Family::Capacity,
            (RoundsInARow, _) => Family::Streak,
            (Rounds, _) => Family::Work,
            (TimesTrue | TimesFalse, _) => Family::Branch,
            (Stack | Time | Memory | Crash, _) => Family::Resource,
        }
    }

    /// From 0 to 1: what a test with `reading` adds to tests that reach `reached`. The root favours
    /// small steps, as the last few percent below a bound are where tables are too short.
    pub(super) fn gain(&self, reached: u64, reading: u64) -> f64 {
        let negligible = match self.quantity {
            Quantity::Time | Quantity::Memory => reached / 2,
            Quantity::Stack => LEAST_STACK.saturating_sub(reached).max(reached / 20),
            Quantity::TimesTrue | Quantity::TimesFalse => reached / 4,
            Quantity::Rounds => reached / 20,
            Quantity::RoundsInARow => reached / 100,
            Quantity::Highest | Quantity::Lowest | Quantity::Size | Quantity::Crash => 0,
        };
        if reading <= reached.saturating_add(negligible) {
            return 0.0;
        }
        // A branch that no test takes at all matters as much as anything.
        let weight = if reached == 0 {
            1.0
        } else {
            self.family().weight()
        };
        weight * ((reading - reached) as f64 / reading as f64).sqrt()
    }
}
