//! Everything that is printed. Results go to stdout; progress and notes go to stderr.

pub mod check;
pub mod ci;
mod console;
pub mod details;
pub mod harden;
pub mod human;
pub mod json;
pub mod stress;
pub mod style;

pub use console::Console;
