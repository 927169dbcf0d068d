//! What comes with the binary: help, completions, manual pages and schemas.

use std::fs;

use crate::support::{Workspace, repository};

/// The commands that `help` lists, without `help` itself.
pub fn commands_in(help: &str) -> Vec<String> {
    let listed = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .take_while(|line| !line.is_empty());
    let names = listed.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    names
        .filter(|name| !["", "help"].contains(name))
        .map(Into::into)
        .collect()
}

#[test]
fn every_help_has_an_example_of_its_own_command() {
    let work = Workspace::new();
    let (mut pending, mut seen) = (vec![String::new()], 0);
    while let Some(command) = pending.pop() {
        let help = work.judge(&format!("{command} --help")).exits(0).stdout;
        let examples = help
            .split_once("\nExample")
            .map_or("", |(_, examples)| examples);
        assert!(
            examples.contains(&format!("judge{command}")),
            "judge{command} --help:\n{help}"
        );
        pending.extend(
            commands_in(&help)
                .iter()
                .map(|name| format!("{command} {name}")),
        );
        seen += 1;
    }
    assert!(seen > 12, "only {seen} commands were found");
}

#[test]
fn completions_and_manual_pages_cover_every_command() {
    let work = Workspace::new();
    let commands = commands_in(&work.judge("--help").stdout);
    for shell in ["bash", "zsh", "fish"] {
        let script = work
            .judge(&format!("completions {shell}"))
            .exits(0)
            .prints("time-limit")
            .stdout;
        assert!(
            commands.iter().all(|command| script.contains(command)),
            "{shell}"
        );
    }
    work.judge("completions cmd").exits(2).says("bash");
    work.judge("man pages").exits(0);
    assert!(work.read("pages/judge.1").contains("Exit codes"));
    for command in commands {
        assert!(
            work.read(&format!("pages/judge-{command}.1"))
                .contains("Example"),
            "{command}"
        );
    }
}

#[test]
fn the_stored_schemas_are_those_of_the_binary() {
    for kind in ["problem", "assignment"] {
        let file = format!("schemas/{kind}.schema.json");
        let printed = Workspace::new()
            .judge(&format!("schema {kind}"))
            .exits(0)
            .stdout;
        let stored = fs::read_to_string(repository().join(&file)).unwrap();
        assert!(printed == stored, "run: judge schema {kind} > {file}");
    }
}
