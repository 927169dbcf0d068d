//! The commands that examine a solution or a problem with the engine's help.

pub mod check;
pub mod harden;
pub mod import;
pub mod stress;
