//! Keeps out of a command's help the shared flags that do nothing there. It still accepts them.

use clap::{Command, CommandFactory};

use super::Cli;

const OUTPUT: &[&str] = &["format", "color"];
const READING: &[&str] = &["languages", "encoding"];
const CACHE: &[&str] = &["cache_dir", "cache_size"];
const RUNNING: &[&str] = &["jobs", "sandbox", "cache_dir", "cache_size"];
const LIMITS: &[&str] = &["time_limit", "memory_limit"];

/// The ids of the shared flags that a command heeds, or `None` for one that judges and heeds all.
fn heeded_by(command: &str) -> Option<Vec<&'static str>> {
    let groups: &[&[&str]] = match command {
        "try" => &[READING, CACHE, LIMITS, &["sandbox", "lang", "color"]],
        "gen" | "solve" => &[OUTPUT, READING, RUNNING, LIMITS, &["prompts"]],
        "handout" | "validate" => &[OUTPUT, READING, RUNNING],
        "show" => &[OUTPUT, READING, RUNNING, LIMITS],
        "doctor" | "worker" => &[OUTPUT, RUNNING, &["languages"]],
        "describe" | "gradescope" | "list" | "new" => &[OUTPUT, READING],
        "cache" => &[OUTPUT, CACHE],
        "gradebook" | "merge" | "review" => &[OUTPUT],
        "completions" | "man" | "schema" => &[],
        _ => return None,
    };
    Some(groups.concat())
}

/// The command line as it is described to users.
pub fn described() -> Command {
    let top = Cli::command();
    let shared = Vec::from_iter(top.get_arguments().cloned());
    top.mut_subcommands(|command| {
        let Some(heeded) = heeded_by(command.get_name()) else {
            return command;
        };
        // A command's own copy of a flag takes the place of the shared one.
        let idle = (shared.iter()).filter(|flag| !heeded.contains(&flag.get_id().as_str()));
        command.args(idle.map(|flag| flag.clone().hide(true)))
    })
}
