//! The debug log: a line on stderr for each build, run and decision of the cache.

use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::fmt::time::uptime;
use tracing_subscriber::layer::SubscriberExt;
use tracing_subscriber::util::SubscriberInitExt;

/// Turns the log on when it is set to anything but nothing, `0` or `off`.
const VARIABLE: &str = "JUDGE_LOG";

/// Starts the log if the environment asks for it.
pub fn start() {
    if std::env::var_os(VARIABLE)
        .is_none_or(|value| ["", "0", "off"].iter().any(|off| value == *off))
    {
        return;
    }
    // Libraries stay out, as theirs could show a password.
    let ours = Targets::new().with_target("judge", LevelFilter::DEBUG);
    tracing_subscriber::fmt()
        .with_writer(std::io::stderr)
        .with_max_level(LevelFilter::DEBUG)
        .with_timer(uptime())
        .with_level(false)
        .with_target(false)
        .finish()
        .with(ours)
        .init();
}
