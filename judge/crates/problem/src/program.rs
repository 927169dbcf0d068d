//! A problem's own programs, and the roles that they play.

use std::fmt;
use std::sync::Arc;

use judge_reference::Builtin;

use crate::language::Source;

/// A reference, checker, validator or generator.
#[derive(Clone)]
pub enum Program {
    /// Trusted code in this binary.
    Builtin {
        /// The id of the bundled problem that it is written for.
        id: String,
        /// Its functions.
        builtin: &'static Builtin,
    },
    /// Source files, which are built and run in the sandbox.
    Source(Arc<Source>),
}

/// What one of a problem's own programs is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProgramRole {
    /// Gives the right answer to an input.
    Reference,
    /// Says whether an input is legal.
    Validator,
    /// Prints an input.
    Generator,
    /// Says whether an output is right.
    Checker,
    /// Talks with the solution while it runs.
    Interactor,
}

impl fmt::Display for ProgramRole {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Reference => "reference",
            Self::Validator => "validator",
            Self::Generator => "generator",
            Self::Checker => "checker",
            Self::Interactor => "interactor",
        })
    }
}
