//! The assignment file as it is written. `docs/grading.md` describes each key.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::{self, Deserializer};
use toml::Spanned;

use crate::grade::late::Deadline;
use crate::problem::Seed;

pub const FORMAT: u32 = 1;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Spec {
    #[serde(rename = "format")]
    _format: Option<u32>,
    pub title: Option<String>,
    pub seed: Option<Seed>,
    pub languages: Option<Spanned<Vec<Spanned<String>>>>,
    pub counterexamples: bool,
    pub roster: Option<String>,
    pub worksheet: Option<String>,
    pub deadline: Option<Deadline>,
    pub late_penalty: Percent,
    pub late_penalty_per_day: Percent,
    pub problem: Vec<ProblemSpec>,
    pub student: BTreeMap<Spanned<String>, StudentSpec>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ProblemSpec {
    pub id: Spanned<Id>,
    pub weight: Option<Spanned<f64>>,
    #[serde(default)]
    pub files: Vec<Spanned<String>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct StudentSpec {
    pub deadline: Option<Deadline>,
    pub days_late: Option<u32>,
    pub files: BTreeMap<Spanned<String>, Spanned<String>>,
}

/// `2206` and `"2206"` are the same.
pub struct Id(pub String);

impl<'de> Deserialize<'de> for Id {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let wrong = |_| de::Error::custom("an id is a problem's folder or a bundled id, in quotes");
        Seed::deserialize(from).map(|it| Self(it.0)).map_err(wrong)
    }
}

/// Written with its sign, so that nobody takes it for points or for a fraction.
#[derive(Default)]
pub struct Percent(pub f64);

impl<'de> Deserialize<'de> for Percent {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let written = toml::Value::deserialize(from)?;
        let number = written
            .as_str()
            .and_then(|it| it.trim().strip_suffix('%')?.trim().parse().ok());
        number
            .filter(|it| (0.0..=100.0).contains(it))
            .map(Self)
            .ok_or_else(|| {
                de::Error::custom(
                    "a penalty lies between \"0%\" and \"100%\", and is written so, in quotes",
                )
            })
    }
}
