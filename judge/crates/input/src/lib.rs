//! The input description language: one text gives a validator, a generator and a shrinker.
//!
//! Text goes through `lexer`, `parser` and `resolve` to become a [`Description`] (see `syntax`).
//! A description reads bytes into an [`Input`] (see `value`), renders one back, and generates new
//! ones. The grammar is published in docs/input.md.

mod choose;
mod error;
mod expr;
mod extent;
mod generate;
mod lexer;
mod parser;
mod random;
mod read;
mod render;
mod resolve;
mod scope;
mod shrink;
mod structure;
mod syntax;
mod value;

#[cfg(test)]
mod tests;

pub use choose::{ChooseError, choose_tests};
pub use error::DescriptionError;
pub use extent::Extents;
pub use generate::{Lengths, Size, Values};
pub use random::Random;
pub use shrink::{Trial, shrink};
pub use syntax::Description;
pub use value::Input;
