//! Tests of the language through its public face.

mod choosing;
mod generation;
mod reading;

use proptest::test_runner::{Config, RngSeed};

use crate::Description;

fn described(source: &str) -> Description {
    Description::parse(source).unwrap_or_else(|error| panic!("{source}: {error:?}"))
}

fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}
