//! End-to-end tests. They drive the real binary, real compilers and the real sandbox.

mod problems;
mod run;
mod sandbox;
mod stress;
mod support;
