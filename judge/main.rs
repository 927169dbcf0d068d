//! `judge`: an online-judge style grader. `docs/architecture.md` is the map of these modules.

mod cache;
mod check;
mod cli;
mod compare;
mod doctor;
mod engine;
mod error;
mod files;
mod grade;
mod harden;
mod import;
mod input;
mod interrupt;
mod language;
mod problem;
#[cfg(feature = "nats")]
mod queue;
mod report;
mod sandbox;
mod shard;
mod stress;
mod text;
mod units;
mod verdict;

use std::process::ExitCode;

fn main() -> ExitCode {
    // Before anything else, as a supervisor must stay small and have one thread.
    match std::env::args_os()
        .nth(1)
        .as_ref()
        .and_then(|first| first.to_str())
    {
        Some(sandbox::SUPERVISOR_ARGUMENT) => sandbox::serve(),
        Some(doctor::PROBE_ARGUMENT) => doctor::serve(),
        _ => cli::main(),
    }
}

/// Property tests try the same cases in every run.
#[cfg(test)]
fn seeded_cases() -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}
