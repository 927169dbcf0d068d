//! A problem's limits, and the extra that it grants to slow languages.

use std::collections::BTreeMap;
use std::sync::OnceLock;
use std::time::Duration;

use judge_base::units::{MIB, Size, Time};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use toml::Spanned;

use crate::guarantee::Guarantee;
use crate::language::Language;

/// The `[limits]` table.
#[derive(Clone, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    /// CPU time, "2s" by default.
    pub time: Time,
    /// Peak memory, "256MiB" by default.
    pub memory: Size,
    /// The size of standard output, "64MiB" by default.
    pub output: Size,
    /// How many processes a program may have at once, 1 by default. They share the other limits.
    #[schemars(with = "u32", range(min = 1, max = 128))]
    pub processes: ProcessCount,
    /// Whether tests may start from a runtime that is already running, true by default.
    pub warm_start: bool,
    /// `baekjoon` gives slow languages extra time and memory.
    pub allowance: Allowance,
    /// Limits of single languages, by their ids.
    #[schemars(with = "BTreeMap<String, OwnLimits>")]
    pub language: BTreeMap<Spanned<String>, OwnLimits>,
    /// The limits from the command line, which are the last word for every language.
    #[serde(skip)]
    pub forced: OwnLimits,
    /// Replaces `time` once a package's solutions have been measured.
    #[serde(skip)]
    pub derived: OnceLock<Time>,
    /// What a package promises its checker or interactor.
    #[serde(skip)]
    pub checker_guarantee: Guarantee,
}

/// A number of processes that a problem may allow.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "i64")]
pub struct ProcessCount(pub u32);

impl TryFrom<i64> for ProcessCount {
    type Error = String;

    fn try_from(count: i64) -> Result<Self, String> {
        const MOST: i64 = 128;
        if (1..=MOST).contains(&count) {
            return Ok(Self(count as u32));
        }
        Err(format!(
            "`processes` must be from 1 to {MOST}; count the program itself and all that it starts"
        ))
    }
}

/// The extra time and memory that slow languages get.
#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Allowance {
    /// Every language has the same limits.
    None,
    /// Each language gets what Baekjoon gives it.
    Baekjoon,
}

/// Limits that replace the problem's.
#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct OwnLimits {
    /// CPU time.
    pub time: Option<Time>,
    /// Peak memory.
    pub memory: Option<Size>,
}

/// What one program gets. Sizes are in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct RunLimits {
    /// CPU time.
    pub time: Duration,
    /// Peak memory.
    pub memory: u64,
    /// The size of standard output.
    pub output: u64,
    /// How many processes it may have at once.
    pub processes: u32,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            time: Time(Duration::from_secs(2)),
            memory: Size(256 * MIB),
            output: Size(64 * MIB),
            processes: ProcessCount(1),
            warm_start: true,
            allowance: Allowance::None,
            language: BTreeMap::new(),
            forced: OwnLimits::default(),
            derived: OnceLock::new(),
            checker_guarantee: Guarantee::default(),
        }
    }
}

impl Limits {
    /// The limits that give each language just what is listed for it.
    pub fn of_languages(listed: BTreeMap<String, RunLimits>) -> Self {
        let mut limits = Self::default();
        for (id, own) in listed {
            limits.output = Size(own.output);
            limits.processes = ProcessCount(own.processes);
            let own = OwnLimits {
                time: Some(Time(own.time)),
                memory: Some(Size(own.memory)),
            };
            limits.language.insert(Spanned::new(0..0, id), own);
        }
        limits
    }

    /// What a solution in this language gets.
    pub fn for_language(&self, language: &Language) -> RunLimits {
        let (mut time, mut memory) = (self.base_time().0, self.memory.0);
        if let (Allowance::Baekjoon, Some(extra)) = (self.allowance, language.baekjoon) {
            time = time * extra.time[0].into() + Duration::from_secs(extra.time[1].into());
            memory = memory * u64::from(extra.memory[0]) + u64::from(extra.memory[1]) * MIB;
        }
        let own = self
            .language
            .get(language.id.as_str())
            .copied()
            .unwrap_or_default();
        RunLimits {
            time: self.forced.time.or(own.time).map_or(time, |time| time.0),
            memory: self
                .forced
                .memory
                .or(own.memory)
                .map_or(memory, |size| size.0),
            output: self.output.0,
            processes: self.processes.0,
        }
    }

    /// The time limit before any language's extra.
    pub fn base_time(&self) -> Time {
        self.forced
            .time
            .or(self.derived.get().copied())
            .unwrap_or(self.time)
    }

    /// The memory limit before any language's extra.
    pub fn base_memory(&self) -> Size {
        self.forced.memory.unwrap_or(self.memory)
    }

    /// Whether slow languages get Baekjoon's extra.
    pub fn is_baekjoon(&self) -> bool {
        self.allowance == Allowance::Baekjoon
    }
}
