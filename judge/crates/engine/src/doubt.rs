//! Signs that a failure may not be the program's own.

use std::fmt;
use std::sync::LazyLock;

use judge_base::FailureCause;
use judge_problem::language::Source;
use judge_sandbox::{Ending, Level, RunOutcome};
use regex_lite::Regex;
use serde::{Deserialize, Serialize};

use crate::pattern::pattern;
use crate::runner::{signal_name, was_killed};

/// A reason to think that we, the machine or the set-up made a run fail. The verdict stands, but
/// someone should look at it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Doubt {
    /// This signal ended it twice, and we did not send it.
    Killed(i32),
    /// It tried to start a process.
    ProcessRefused,
    /// It tried to use the network.
    NetworkRefused,
    /// It tried to open a file that the sandbox does not show.
    FileRefused,
}

impl Doubt {
    /// The doubt about a failed run of `source`, if there is one.
    pub(crate) fn about(
        source: &Source,
        outcome: &RunOutcome,
        has_printed: bool,
        level: Level,
    ) -> Option<Self> {
        static NETWORK_ERROR: LazyLock<Regex> =
            LazyLock::new(|| pattern("(?i)socket|connect|network|url|host|getaddrinfo"));
        static FILE_ERROR: LazyLock<Regex> = LazyLock::new(|| {
            pattern(
                "(?i)no such file|permission denied|read-only file system|NoSuchFile|AccessDenied",
            )
        });
        let is_native = source.language.is_native();
        match outcome.ending {
            Ending::Signalled(signal) if was_killed(outcome) => Some(Self::Killed(signal)),
            _ if outcome.attempts.process => Some(Self::ProcessRefused),
            // A virtual machine may open a socket for its own ends.
            _ if outcome.attempts.network
                && (is_native || NETWORK_ERROR.is_match(&outcome.stderr)) =>
            {
                Some(Self::NetworkRefused)
            }
            _ if FILE_ERROR.is_match(&outcome.stderr) => Some(Self::FileRefused),
            // `fopen` fails without a word.
            _ if level != Level::None
                && is_native
                && !has_printed
                && opens_outside_path(source) =>
            {
                Some(Self::FileRefused)
            }
            _ => None,
        }
    }

    /// Whether another run might end otherwise, so that the result must not be cached.
    pub(crate) fn may_pass(self) -> bool {
        matches!(self, Self::Killed(_))
    }

    /// For a call that the sandbox refused: its cause, and what the program did in a few words.
    pub(crate) fn refusal(self) -> Option<(FailureCause, &'static str)> {
        match self {
            Self::Killed(_) => None,
            Self::ProcessRefused => Some((
                FailureCause::ProcessRefused,
                "it tried to start a process, which submissions may not do",
            )),
            Self::NetworkRefused => Some((
                FailureCause::NetworkRefused,
                "it tried to use the network, which submissions may not do",
            )),
            Self::FileRefused => Some((
                FailureCause::FileRefused,
                "it tried to open a file that submissions cannot reach",
            )),
        }
    }
}

impl fmt::Display for Doubt {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Killed(signal) => write!(
                f,
                "it was ended by {} in two runs; the machine may be out of memory, or something else is killing programs",
                signal_name(signal)
            ),
            Self::ProcessRefused => f.write_str(
                "the sandbox refused it a new process; use threads, set `processes` under [limits] in problem.toml if the exercise needs them, or run code that you trust with --sandbox none",
            ),
            Self::NetworkRefused => f.write_str(
                "the sandbox refused it the network; put the data in the input, or run code that you trust with --sandbox none",
            ),
            Self::FileRefused => f.write_str(
                "it can open only the files that came with it and those that it writes; read standard input, or name the files under [files] in problem.toml",
            ),
        }
    }
}

/// Whether a line of code, and not a comment, opens a path that leads out of the working folder.
fn opens_outside_path(source: &Source) -> bool {
    static OPENING: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r#"(?m)^[^/\n]*(?:open|stream\s+\w+)\s*\(\s*"((?:/|\.\./|[A-Za-z]:[\\/])[^"]*)"#)
    });
    let mut paths = source
        .files
        .iter()
        .flat_map(|file| OPENING.captures_iter(&file.text));
    paths.any(|found| !found[1].starts_with("/dev/"))
}
