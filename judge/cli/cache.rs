//! `judge cache`: inspect and clear the cache.

use std::io::ErrorKind;

use clap::{Args, Subcommand};
use judge_base::units::Size;
use judge_base::{Error, Result};
use judge_engine::{Flavor, Header, HiddenPaths, cache};

use super::{Context, Exit};
use crate::report::cache::CacheReport;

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
    Precompile {
        language: String,
        header: String,
        #[arg(long)]
        trimmed: bool,
    },
}

impl Arguments {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let folder = context.shared.cache_folder();
        let folder = folder.ok_or_else(|| {
            Error::usage("this user has no cache folder").help("give one with --cache-dir")
        })?;
        match self.action.unwrap_or(Action::Info) {
            Action::Info => {
                let report = CacheReport {
                    folder: &folder,
                    kinds: &cache::usage(&folder),
                    limit: context.shared.cache_size,
                };
                context.print_report(|| report.human(), || report.json());
            }
            Action::Clear => {
                let freed: u64 = cache::usage(&folder).iter().map(|usage| usage.bytes).sum();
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
            Action::Precompile {
                language,
                header,
                trimmed,
            } => {
                context
                    .engine(HiddenPaths::default())?
                    .builder()
                    .precompile(&Header {
                        language: context.languages.named(&language)?,
                        names: vec![header],
                        is_trimmed: trimmed,
                        flavor: Flavor::Contest,
                    })?;
            }
        }
        Ok(Exit::AsExpected)
    }
}
