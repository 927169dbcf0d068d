//! Takes the place of `server.rs` in a build without the `nats` feature, and says how to get it.

use clap::Args;
use judge_base::{Error, Result};
use judge_engine::{HiddenPaths, Remote};

use super::{Context, Exit};

#[derive(Args)]
pub struct Sending {
    /// Send the programs to workers (needs a build with the `nats` feature)
    #[arg(long, value_name = "URL")]
    server: Option<String>,
}

/// Judge for `judge grade --server` (needs a build with the `nats` feature)
#[derive(Args)]
#[command(after_help = "Example:\n  judge worker --server nats://grader.example.org")]
pub struct Worker {
    #[arg(hide = true, allow_hyphen_values = true)]
    _flags: Vec<String>,
}

impl Sending {
    pub fn connect(&self, _: &Context) -> Result<Option<Box<dyn Remote>>> {
        self.server.as_ref().map_or(Ok(None), |_| Err(lacking()))
    }

    pub fn hidden_paths(&self) -> HiddenPaths {
        HiddenPaths::default()
    }
}

impl Worker {
    pub fn run(&self, _: &Context) -> Result<Exit> {
        Err(lacking())
    }
}

fn lacking() -> Error {
    Error::usage("this judge was built without support for workers")
        .help("install it with `cargo install --locked --features nats --path .`")
}
