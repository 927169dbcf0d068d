//! The verdict that a submission's folder asks of it.

use std::fmt;
use std::path::Path;

use super::{Judged, Verdict};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Expectation {
    Verdict(Verdict),
    /// Some of the points, but not all.
    Partial,
    /// Any verdict but AC.
    Rejected,
}

impl Expectation {
    pub const ACCEPTED: Self = Self::Verdict(Verdict::Ac);

    pub fn of_folder(folder: &Path) -> Option<Self> {
        Some(Self::Verdict(match folder.file_name()?.to_str()? {
            "accepted" => Verdict::Ac,
            "wrong_answer" => Verdict::Wa,
            "time_limit_exceeded" => Verdict::Tle,
            "memory_limit_exceeded" => Verdict::Mle,
            "output_limit_exceeded" => Verdict::Ole,
            "run_time_error" => Verdict::Re,
            "compile_error" => Verdict::Ce,
            "partially_accepted" => return Some(Self::Partial),
            "rejected" => return Some(Self::Rejected),
            _ => return None,
        }))
    }

    pub fn is_met(self, judged: &Judged) -> bool {
        match (self, judged.verdict) {
            (_, None | Some(Verdict::Je)) => false,
            (Self::Verdict(expected), Some(verdict)) => verdict == expected,
            (Self::Rejected, Some(verdict)) => verdict != Verdict::Ac,
            (Self::Partial, _) => judged
                .score
                .is_some_and(|score| score > 0.0 && score < judged.max_score),
        }
    }
}

impl fmt::Display for Expectation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Verdict(verdict) => verdict.fmt(f),
            Self::Partial => f.write_str("a partial score"),
            Self::Rejected => f.write_str("a rejection"),
        }
    }
}
