//! What every other crate of `judge` uses: errors, text, units, digests and verdicts.
//!
//! A solution's failure is a [`Verdict`], with a [`FailureCause`]. Any other failure is an
//! [`Error`], which carries its place and its cure. [`text`] turns users' bytes into text and makes
//! text safe to show, and [`units`] reads times and sizes as users write them.
//!
//! ```
//! use judge_base::text::decode;
//! use judge_base::units::{MIB, Size};
//!
//! let (text, _) = decode(b"\xef\xbb\xbf256 MB", None);
//! assert_eq!(text.parse(), Ok(Size(256 * MIB)));
//! ```
//!
//! This crate is internal to `judge`. Its API may change in any release.
#![warn(missing_docs, unreachable_pub)]

pub mod archive;
mod cancel;
mod cause;
mod digest;
mod error;
pub mod files;
mod shard;
pub mod text;
pub mod units;
mod verdict;

pub use cancel::Cancel;
pub use cause::FailureCause;
pub use digest::Digest;
pub use error::{Diagnostic, Error, IoContext, Place, Result, closest};
pub use shard::Shard;
pub use verdict::Verdict;

/// The `proptest` configuration under which a property test tries the same cases in every run.
///
/// It is a macro so that only the tests that call it depend on `proptest`.
#[macro_export]
macro_rules! seeded_cases {
    () => {
        proptest::test_runner::Config {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            failure_persistence: None,
            ..Default::default()
        }
    };
}
