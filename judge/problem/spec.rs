//! `problem.toml` as it is written. `docs/problems.md` describes each key.

use std::fmt;

use serde::Deserialize;
use serde::de::{self, Deserializer, MapAccess, Visitor};
use toml::Spanned;

use super::{Limits, Scoring};

pub const FORMAT: u32 = 1;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Spec {
    #[serde(rename = "format")]
    _format: Option<u32>,
    pub title: Option<String>,
    pub source: Option<String>,
    pub reference: Option<Spanned<String>>,
    pub validator: Option<Spanned<String>>,
    pub input: Option<Spanned<String>>,
    pub seed: Seed,
    pub points: Option<Spanned<f64>>,
    pub generate: Option<Spanned<usize>>,
    pub search: Option<usize>,
    pub generator: Option<Spanned<GeneratorSpec>>,
    pub limits: Limits,
    pub checker: Option<Spanned<CheckerSpec>>,
    pub group: Vec<GroupSpec>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CheckerSpec {
    pub kind: Option<CheckerKind>,
    pub program: Option<Spanned<String>>,
    pub tolerance: Option<f64>,
    pub exact_integers: bool,
}

#[derive(Clone, Copy, PartialEq, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum CheckerKind {
    Tokens,
    Lines,
    Exact,
    Float,
    Testlib,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GroupSpec {
    pub name: Spanned<String>,
    pub points: Option<Spanned<f64>>,
    #[serde(default)]
    pub scoring: Scoring,
    #[serde(default)]
    pub depends: Vec<Spanned<String>>,
    #[serde(rename = "where")]
    pub condition: Option<Spanned<String>>,
    pub generate: Option<Spanned<usize>>,
    pub search: Option<usize>,
    pub generator: Option<Spanned<GeneratorSpec>>,
}

/// `"gen.py"` makes all of a group's tests; `{ program = "gen.py", tests = 4 }` adds to them.
pub struct GeneratorSpec {
    pub program: String,
    pub tests: Option<usize>,
}

impl<'de> Deserialize<'de> for GeneratorSpec {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Table {
            program: String,
            tests: usize,
        }
        struct Either;
        impl<'de> Visitor<'de> for Either {
            type Value = GeneratorSpec;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str(r#"a file name, or { program = "gen.py", tests = 4 }"#)
            }

            fn visit_str<E: de::Error>(self, program: &str) -> Result<GeneratorSpec, E> {
                let program = program.to_owned();
                Ok(GeneratorSpec {
                    program,
                    tests: None,
                })
            }

            fn visit_map<M: MapAccess<'de>>(self, map: M) -> Result<GeneratorSpec, M::Error> {
                let Table { program, tests } =
                    Table::deserialize(de::value::MapAccessDeserializer::new(map))?;
                Ok(GeneratorSpec {
                    program,
                    tests: Some(tests),
                })
            }
        }
        from.deserialize_any(Either)
    }
}

/// A number or any text. `7` and `"7"` are the same seed.
#[derive(Default)]
pub struct Seed(pub String);

impl<'de> Deserialize<'de> for Seed {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        match toml::Value::deserialize(from)? {
            toml::Value::String(text) => Ok(Self(text)),
            toml::Value::Integer(number) => Ok(Self(number.to_string())),
            _ => Err(de::Error::custom(
                "a seed is a whole number, or text in quotes",
            )),
        }
    }
}
