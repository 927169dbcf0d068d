//! Signs that a failure may not be the program's own.

use std::fmt;

use judge_sandbox::{Ending, RunOutcome};
use serde::{Deserialize, Serialize};

use crate::runner::signal_name;

/// A reason to think that we, the machine or the set-up made a run fail. The verdict stands, but
/// someone should look at it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Doubt {
    /// This signal ended it twice, and we did not send it.
    Killed(i32),
}

impl Doubt {
    /// The doubt that the end of a run gives rise to, once it has been repeated.
    pub(crate) fn of_ending(outcome: &RunOutcome) -> Option<Self> {
        match outcome.ending {
            Ending::Signalled(signal) if crate::runner::was_killed(outcome) => {
                Some(Self::Killed(signal))
            }
            _ => None,
        }
    }

    /// Whether another run might end otherwise, so that the result must not be cached.
    pub(crate) fn may_pass(self) -> bool {
        matches!(self, Self::Killed(_))
    }
}

impl fmt::Display for Doubt {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Killed(signal) => write!(
                f,
                "it was ended by {} in two runs; unless it sends that to itself, the machine is out of memory or something else is killing programs",
                signal_name(signal)
            ),
        }
    }
}
