//! The input description language: one text gives a validator, a generator and a shrinker.
//!
//! A [`Description`] reads bytes into an [`Input`], renders one back, and generates new ones.
//! [`choose_tests`] searches for a good set of tests, and [`shrink`] makes a failing input small.
//! The language is described in docs/input.md.
//!
//! ```
//! use judge_input::{Description, Size};
//!
//! let description = Description::parse("n: int(1, 100); a: array(n, int(0, 9))")?;
//! let input = description.generate(1, Size::up_to(5))?;
//! assert_eq!(description.read(&description.render(&input))?, input);
//! assert_eq!(description.read(b"2\n3 10\n").unwrap_err().line, 2);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Text goes through `lexer`, `parser` and `resolve` to become the tree of `syntax`, which `read`,
//! `render`, `generate` and `shrink` walk.
//!
//! This crate is internal to `judge`. Its API may change in any release.
#![warn(missing_docs, unreachable_pub)]

mod choose;
mod components;
mod description;
mod error;
mod expr;
mod extent;
mod flaw;
mod form;
mod generate;
mod ids;
mod infer;
mod lexer;
mod parser;
mod polygon;
mod python;
mod random;
mod read;
mod render;
mod resolve;
mod route;
mod scope;
mod shrink;
mod structure;
mod syntax;
mod value;
mod variable;

pub use choose::{ChooseError, choose_tests};
pub use description::Description;
pub use error::{DescriptionError, Violation};
pub use extent::Extents;
pub use generate::{GenerateError, Lengths, Size, Values};
pub use infer::{InferError, Inferred, infer, tidy_sample};
pub use python::{PythonValidator, python_string};
pub use random::Random;
pub use shrink::{Scale, Shrunk, Trial, is_simpler, shrink};
pub use value::Input;
pub use variable::{Argument, NoVariable, Shape, Variable};
