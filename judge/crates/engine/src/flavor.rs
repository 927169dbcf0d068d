//! The kinds of build of one source. The builder makes them, and the cache keeps them apart.

use serde::Serialize;

/// What a build is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub enum Flavor {
    /// Optimised, for verdicts.
    Contest,
    /// With the language's run-time checks, to explain a failure.
    Sanitized,
    /// Unoptimised, linked dynamically and with line numbers, to find leaks.
    Debug,
    /// Optimised, linked dynamically and with line numbers, to find where the time goes.
    Sampled,
    /// A shared library of our own, in C, that is loaded into a program.
    Library,
}
