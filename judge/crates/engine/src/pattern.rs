//! Regular expressions that are part of our code.

use regex_lite::Regex;

/// Compiles a pattern that no user can influence, so that a mistake in it is a bug.
pub(crate) fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a valid pattern")
}
