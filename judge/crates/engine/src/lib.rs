//! Judges solutions: makes a problem's tests, builds, runs, checks and scores.
//!
//! [`Engine::plan`] makes the tests, and [`Engine::judge_all`] runs solutions on them. A solution's
//! failure is a [`Verdict`](judge_base::Verdict); only our own is an [`Error`](judge_base::Error).
//! The engine prints nothing: what happens along the way leaves as [`Event`]s.
//!
//! An engine is made of five parts. Each owns its state, and uses only those above it.
//!
//! | part | job |
//! |---|---|
//! | [`Runner`] | runs one job in the sandbox, and keeps its output |
//! | [`Builder`] | finds toolchains, and compiles each source once |
//! | [`ProblemPrograms`] | runs a problem's reference, validators, generators and checker |
//! | [`TestRunner`] | gives one built solution its verdict on one [`TestCase`] |
//! | [`SuiteBuilder`] | gathers a problem's stored and generated tests |
//!
//! The sandbox starts the running binary again, so only `judge` itself can start an engine. The
//! [`cache`] in which the parts keep their results works anywhere:
//!
//! ```
//! use judge_base::Digest;
//! use judge_engine::cache::Cache;
//! use judge_engine::cache::keys::RemoteObjectKey;
//!
//! let cache = Cache::temporary()?;
//! let key = RemoteObjectKey { digest: Digest::of(b"1 2") };
//! assert_eq!(cache.get_or_compute(&key, || Ok(3))?, 3);
//! assert_eq!(cache.get_or_compute(&key, || Ok(4))?, 3);
//! # Ok::<(), judge_base::Error>(())
//! ```
//!
//! This crate is internal to `judge`. Its API may change in any release.
#![warn(missing_docs, unreachable_pub)]

mod batch;
mod build;
pub mod cache;
mod doubt;
mod engine;
mod event;
mod expectation;
mod flavor;
mod pattern;
mod programs;
mod redact;
mod result;
mod rules;
mod run;
mod runner;
mod settings;
mod shell;
mod suite;
mod sync;
mod test_case;
mod unit;
mod warm;

pub use batch::Entry;
pub use build::{Builder, Built, CompileFailure, Executable, Header, SYSTEM_PATHS, Toolchain};
pub use doubt::Doubt;
pub use engine::{Engine, Remote};
pub use event::{Event, Listener};
pub use expectation::Expectation;
pub use flavor::Flavor;
pub use programs::{Answer, Invalid, ProblemPrograms, Reference};
pub use redact::redacted_stderr;
pub use result::{
    CaseReport, Explanation, Failure, GroupScore, Judged, Status, TestReport, TestResult,
    Violation, optional_points, points,
};
pub use rules::RuleCheck;
pub use run::{CompileReport, Diagnosis, Explainer, LiveRun, TestRun, TestRunner, compile_error};
pub use runner::{Execution, NEVER, Runner, StopWhen, read_all};
pub use settings::{HiddenPaths, Settings};
pub use shell::shell_words;
pub use suite::{Plan, Selection, Suite, SuiteBuilder, Test};
pub use sync::lock;
pub use test_case::TestCase;
pub use unit::{Installation, find_framework};
pub use warm::StartMode;
