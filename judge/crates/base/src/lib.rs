//! What every other crate of `judge` uses: errors, text, units, digests and verdicts.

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
