//! `judge`: an online-judge style grader. `docs/architecture.md` is the map of the code.

mod cli;
mod doctor;
mod report;

use std::process::ExitCode;

fn main() -> ExitCode {
    // Before anything else, as a supervisor must stay small and have one thread.
    match std::env::args_os()
        .nth(1)
        .as_ref()
        .and_then(|first| first.to_str())
    {
        Some(judge_sandbox::SUPERVISOR_ARGUMENT) => judge_sandbox::serve(),
        Some(doctor::PROBE_ARGUMENT) => doctor::serve(),
        _ => cli::main(),
    }
}
