//! `judge review`: marking a graded class in the browser.

use std::io::IsTerminal;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use clap::Args;
use judge_base::Result;
use judge_base::text::printable;
use judge_grade::review::Review;
use serde_json::json;

use super::{Context, Exit};

/// The program that opens an address in the user's browser.
const OPENER: &str = if cfg!(target_os = "macos") {
    "open"
} else {
    "xdg-open"
};

/// Mark a graded class by hand, in the browser
#[derive(Args)]
#[command(after_help = "\
Example:
  judge review graded

Each mark and comment is saved to marks.csv at once. Ctrl-C stops the server.")]
pub struct Arguments {
    /// The --out folder of `judge grade` or `judge merge`
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Listen on this port of 127.0.0.1, instead of any that is free
    #[arg(long, value_name = "PORT")]
    port: Option<u16>,
    /// Only print the address, and start no browser
    #[arg(long)]
    no_open: bool,
}

impl Arguments {
    pub fn run(&self, context: &Context) -> Result<Exit> {
        let review = Review::start(&self.folder, self.port.unwrap_or(0))?;
        let (address, marks) = (review.address(), review.marks_path().display().to_string());
        context.print_report(
            || {
                let marks = printable(&marks);
                format!("Open {address}\nEach change is saved to {marks}. Press Ctrl-C to stop.")
            },
            || json!({"address": address, "marks": marks}).to_string(),
        );
        if !self.no_open && context.is_human() && std::io::stdout().is_terminal() {
            open_browser(&review.invitation());
        }
        review.run(&context.cancel, &|warning| context.console.warn(warning))?;
        Ok(Exit::AsExpected)
    }
}

/// Where there is no browser, the printed address will do.
fn open_browser(address: &str) {
    let mut opener = Command::new(OPENER);
    opener.arg(address).stdin(Stdio::null());
    opener.stdout(Stdio::null()).stderr(Stdio::null());
    // Ctrl-C is for the server, and must not reach a browser that the opener starts.
    std::os::unix::process::CommandExt::process_group(&mut opener, 0);
    std::thread::spawn(move || opener.status());
}
