//! Solvers for the bundled problems.
