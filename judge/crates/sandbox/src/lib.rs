//! Runs untrusted programs confined and under limits, and reports how they ended.
//!
//! A [`Sandbox`] is opened at a [`Level`], and turns each [`Job`] into a [`RunOutcome`]. It knows
//! nothing of languages or verdicts. `docs/sandbox.md` states what each level promises.
//!
//! Each worker keeps a small supervisor process that is confined once and then starts every run.
//! A supervisor is the running binary started again (see [`serve`]), so only `judge` itself can open
//! a sandbox. [`ReadablePaths`], which says what a job may read, works anywhere:
//!
//! ```
//! use judge_sandbox::ReadablePaths;
//!
//! let folder = tempfile::tempdir()?;
//! let tools = folder.path().canonicalize()?;
//! let [library, answers] = ["library", "answers"].map(|name| tools.join(name));
//! std::fs::create_dir(&library)?;
//! std::fs::create_dir(&answers)?;
//!
//! let readable = ReadablePaths::new(&[tools], &[answers.clone()].into());
//! assert!(readable.contains(&library.join("list.h")));
//! assert!(!readable.contains(&answers.join("1.ans")));
//! # Ok::<(), std::io::Error>(())
//! ```
//!
//! This crate is internal to `judge`. Its API may change in any release.
#![warn(missing_docs, unreachable_pub)]
#![allow(unsafe_code)]

mod channel;
mod client;
mod confinement;
mod error;
mod inherited;
mod job;
mod level;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "macos")]
mod macos;
mod readable;
mod records;
mod sandbox;
mod stage;
mod streams;
mod supervisor;
mod working_files;

pub use confinement::rlimits::largest_stack;
pub use error::SandboxError;
pub use inherited::inherited_limits;
pub use job::{
    Attempts, BUILD_FOLDER_BYTES, Ending, Job, Limit, Limits, MAX_THREADS, RunOutcome,
    SCRATCH_BYTES, SUPERVISOR_ARGUMENT, Server, Side, USER_NAME, Warm,
};
pub use level::Level;
#[cfg(target_os = "linux")]
use linux as os;
#[cfg(target_os = "macos")]
use macos as os;
pub use os::{available_memory, freeze, memory_file};
pub use readable::ReadablePaths;
pub use sandbox::{Sandbox, Scheduling};
pub use streams::Streams;
pub use supervisor::serve;
pub use working_files::WorkingFiles;
