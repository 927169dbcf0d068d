//! Everything that is printed. Results go to stdout; progress and notes go to stderr.

mod console;
pub mod details;
mod expectation;
pub mod human;
pub mod json;
pub mod stress;
pub mod style;

pub use console::Console;
pub use expectation::Expectation;
