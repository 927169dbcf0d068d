//! `judge cache`: inspect and clear the cache.

use std::io::ErrorKind;
use std::path::Path;

use clap::{Args, Subcommand};
use judge_base::units::Size;
use judge_base::{Error, Result};
use judge_engine::{Flavor, Header, HiddenPaths, cache};
use serde_json::json;

use super::{Context, Exit};
use crate::report::human::one_line;
use crate::report::json;

/// Show or clear the cache of builds, tests and verdicts
#[derive(Args)]
#[command(after_help = "Examples:\n  judge cache\n  judge cache clear")]
pub struct Arguments {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(Subcommand)]
enum Action {
    /// Show where the cache is and what it holds (the default)
    #[command(after_help = "Example:\n  judge cache info --format json")]
    Info,
    /// Remove everything from the cache
    #[command(after_help = "Example:\n  judge cache clear")]
    Clear,
    /// Started by `run` for itself; no part of the interface.
    #[command(hide = true)]
    Precompile { language: String, header: String },
}

impl Arguments {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let folder = context.shared.cache_folder();
        let folder = folder.ok_or_else(|| {
            Error::usage("this user has no cache folder").help("give one with --cache-dir")
        })?;
        match self.action.unwrap_or(Action::Info) {
            Action::Info => show(context, &folder),
            Action::Clear => {
                let freed: u64 = cache::usage(&folder).iter().map(|shelf| shelf.bytes).sum();
                cache::clear(&folder).map_err(|error| match error.kind() {
                    ErrorKind::WouldBlock => {
                        Error::fault("another judge is using the cache; try again when it is done")
                    }
                    _ => Error::fault(format!("cannot clear {}: {error}", folder.display())),
                })?;
                context.console.note(&format!(
                    "removed {} from {}",
                    Size(freed),
                    folder.display()
                ));
            }
            Action::Precompile { language, header } => {
                context
                    .engine(HiddenPaths::default())?
                    .builder()
                    .precompile(&Header {
                        language: context.languages.named(&language)?,
                        names: vec![header],
                        flavor: Flavor::Contest,
                    })?;
            }
        }
        Ok(Exit::AsExpected)
    }
}

fn show(context: &Context, folder: &Path) {
    let shelves = cache::usage(folder);
    let (total, limit) = (
        shelves.iter().map(|shelf| shelf.bytes).sum(),
        context.shared.cache_size,
    );
    let (console, folder) = (&context.console, folder.display().to_string());
    if !context.is_human() {
        let shelves = shelves
            .iter()
            .map(|it| json!({"name": it.kind.name(), "entries": it.entries, "bytes": it.bytes}));
        let shelves: Vec<_> = shelves.collect();
        let report =
            json!({"folder": folder, "bytes": total, "limit_bytes": limit.0, "kinds": shelves});
        return console.print(json::document(&report));
    }
    console.print(one_line(&folder));
    for usage in &shelves {
        console.print(format_args!(
            "{:>12} {:>7} {:>10}",
            usage.kind.name(),
            usage.entries,
            Size(usage.bytes)
        ));
    }
    console.print(format_args!(
        "{:>12} {:>7} {:>10} of at most {limit}",
        "total",
        "",
        Size(total)
    ));
}
