//! Why a source did not become a program.

use std::fmt;
use std::sync::LazyLock;
use std::time::Duration;

use judge_base::FailureCause;
use judge_base::units::{Size, Time};
use judge_problem::language::{Language, Source, SourceDefect};
use regex_lite::Regex;
use serde::{Deserialize, Serialize};

/// The reason for a CE. It is displayed as the compiler's output.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum CompileFailure {
    /// The files could not be given to the compiler.
    Defect(SourceDefect),
    /// The compiler refused them, or made nothing that can be started.
    Rejected {
        /// What it printed.
        log: String,
    },
    /// The compiler was stopped.
    OverLimit {
        /// The limit that it went over.
        limit: CompilerLimit,
        /// What it had printed by then.
        log: String,
    },
}

/// One of the limits under which a compiler runs.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum CompilerLimit {
    /// CPU time, or twice as much asleep.
    Time(Duration),
    /// Bytes of memory.
    Memory(u64),
    /// Bytes in one file.
    FileSize(u64),
    /// The number of threads.
    Threads,
    /// The number of processes at once.
    Processes(u32),
    /// The size or the number of all its files.
    Disk,
}

impl CompileFailure {
    /// The cause for reports.
    pub fn cause(&self) -> FailureCause {
        match self {
            Self::Defect(_) => FailureCause::SourceDefect,
            Self::Rejected { .. } => FailureCause::CompileError,
            Self::OverLimit { .. } => FailureCause::CompilerLimit,
        }
    }

    /// A sentence on why the failure may not be the source's own, with the cure.
    pub(crate) fn hint(&self, language: &Language) -> Option<String> {
        if let Self::Rejected { log } = self {
            return missing_tool(log).or_else(|| language.hint(log));
        }
        self.is_timeout().then(|| {
            format!("the compiler ran out of time; if this machine is slow, raise `compile_time` for `{}` in a --languages file", language.id)
        })
    }

    /// Whether a busy machine could be the cause, so that it must not be cached.
    pub(super) fn is_timeout(&self) -> bool {
        matches!(
            self,
            Self::OverLimit {
                limit: CompilerLimit::Time(_),
                ..
            }
        )
    }

    /// Puts the user's file names in place of ours.
    pub(super) fn with_own_names(mut self, source: &Source) -> Self {
        if let Self::Rejected { log } | Self::OverLimit { log, .. } = &mut self {
            *log = source.with_own_names(log);
        }
        self
    }
}

impl fmt::Display for CompileFailure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Defect(defect) => defect.fmt(f),
            Self::Rejected { log } => f.write_str(log),
            Self::OverLimit { limit, log } => {
                write!(f, "the compiler went over its {limit}\n{log}")
            }
        }
    }
}

impl fmt::Display for CompilerLimit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Time(time) => write!(f, "time limit of {}", Time(time)),
            Self::Memory(bytes) => write!(f, "memory limit of {}", Size(bytes)),
            Self::FileSize(bytes) => write!(f, "file size limit of {}", Size(bytes)),
            Self::Threads => f.write_str("limit on threads"),
            Self::Processes(most) => write!(f, "limit of {most} processes at once"),
            Self::Disk => write!(
                f,
                "limit on the number or the size of its files ({} in all)",
                Size(judge_sandbox::BUILD_FOLDER_BYTES)
            ),
        }
    }
}

/// Says so if a build called a program that this machine lacks. That may not be the student's fault.
pub(super) fn missing_tool(log: &str) -> Option<String> {
    static MISSING: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?m)^(?:make(?:\[\d+\])?|/bin/sh(?:: (?:line )?\d+)?): ([\w+.-]+): (?:No such file or directory|(?:[Cc]ommand )?not found)\n.*Error 127")
            .expect("a valid pattern")
    });
    let tool = &MISSING.captures(log)?[1];
    Some(format!(
        "its build calls `{tool}`, which is not installed here"
    ))
}
