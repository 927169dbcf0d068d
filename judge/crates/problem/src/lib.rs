//! Loads problems, languages and sources. It reads files, and runs nothing.
//!
//! An [`Origin`] says where a problem lies: in a folder with a `problem.toml`, in another system's
//! package, or in the binary. A [`Catalog`] loads each into the one model, [`Problem`]. A program is
//! read as a [`Source`](language::Source), which its problem turns into a [`Solution`].
//!
//! ```
//! use judge_problem::language::{Languages, SourceOptions};
//! use judge_problem::{Bundle, Catalog, Origin, Overrides};
//!
//! let folder = tempfile::tempdir()?;
//! std::fs::write(folder.path().join("1.in"), "1 2\n")?;
//! std::fs::write(folder.path().join("1.ans"), "3\n")?;
//!
//! let options = SourceOptions {
//!     languages: Languages::built_in(),
//!     language: None,
//!     encoding: None,
//!     cancel: &judge_base::Cancel::default(),
//! };
//! let mut catalog = Catalog::new(options, Bundle::EMPTY, Overrides::default());
//! let problem = catalog.load(&Origin::named(folder.path(), Bundle::EMPTY)?)?;
//! assert_eq!(problem.stored[0].name, "1");
//! assert_eq!(problem.max_score(), 100.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! This crate is internal to `judge`. Its API may change in any release.
#![warn(missing_docs, unreachable_pub)]

mod build;
mod build_command;
mod call;
mod case;
mod catalog;
mod files;
mod foreign;
mod guarantee;
pub mod language;
mod limits;
mod load;
mod model;
mod origin;
mod overrides;
mod package;
mod packed;
mod program;
mod rules;
mod solution;
mod spec;
mod stored;
mod submission;
mod text;
mod unit;
mod unread;

pub use build::BuildSettings;
pub use build_command::BuildCommand;
pub use call::{Call, CallEnd, Calls, Observed};
pub use case::{Case, Effects, Invocation, NamedTest};
pub use catalog::Catalog;
pub use files::{Bundle, StoredFile, embedded_files, list_folder, subfolders};
pub use foreign::Format;
pub use foreign::companion::load as from_companion;
pub use guarantee::Guarantee;
pub use limits::{Allowance, Limits, RunLimits};
pub use model::{
    Checker, CheckerProgram, Convention, Generator, Group, InputFormat, Members, NamedFiles,
    Normalisation, Problem, Scoring,
};
pub use origin::{Origin, holds_tests};
pub use overrides::Overrides;
pub use package::{
    Checktestdata, Delivery, ExpectedVerdicts, GeneratorCommand, Glob, PackageGenerator,
    PackageSolution, Rule, Seeding, UnusableValidator, Validator, ValidatorKind,
};
pub use packed::PackedProblem;
pub use program::{Program, ProgramRole};
pub use rules::{Construct, Rules};
pub use solution::Solution;
pub use spec::{SPEC_FILE, Seed, Spec};
pub use stored::{CheckOverrides, HARDENING_PREFIX, STRESS_PREFIX, StoredTest};
pub use unit::{Framework, SuiteFile, UnitSuite};
