//! Every `--help`. The schemas are compared with `schemas/` in `install.rs`.

use super::{Session, transcript};
use crate::install::commands_in;
use crate::support::Ran;

/// The commands whose help depends on the `nats` feature.
const WITH_WORKERS: [&str; 3] = ["judge", "judge_grade", "judge_worker"];

fn help(session: &Session, command: &str) -> (String, Ran) {
    let line = format!("{command} --help").trim().to_owned();
    let ran = Ran::of(session.work.command(&line).env("COLUMNS", "100"));
    (transcript(&line, &ran), ran)
}

/// From the heading of the shared options up to the blank line after them.
fn shared_options(help: &str) -> Option<&str> {
    let rest = &help[help.find("Shared options:")?..];
    rest.split("\n\n").next()
}

#[test]
fn every_command() {
    let mut session = Session::new("help");
    let (top, _) = help(&session, "");
    // `man` is hidden from the list of commands.
    let mut pending = vec![String::new(), " man".into()];
    while let Some(command) = pending.pop() {
        let (mut text, ran) = help(&session, &command);
        let subcommands = commands_in(&ran.stdout).into_iter();
        pending.extend(subcommands.map(|name| format!("{command} {name}")));
        if let Some(shared) = shared_options(&text).filter(|_| !command.is_empty()) {
            // So that a change to a shared option is one diff, and not twenty.
            let heads = shared
                .lines()
                .filter(|line| line.starts_with("  -") || line.starts_with("      --"));
            let flags =
                heads.filter_map(|line| line.split(' ').find(|word| word.starts_with("--")));
            let summary = match shared_options(&top) {
                Some(all) if all == shared => "[the shared options]".into(),
                _ => format!("[shared: {}]", Vec::from_iter(flags).join(" ")),
            };
            text = text.replace(shared, &summary);
        }
        let name = format!("judge{command}").replace(' ', "_");
        session.topic = if !cfg!(feature = "nats") && WITH_WORKERS.contains(&name.as_str()) {
            "help/without_nats"
        } else {
            "help"
        };
        session.assert_snapshot(&name, &[text]);
    }
}
