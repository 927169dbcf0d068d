//! End-to-end tests. They drive the real binary, real compilers and the real sandbox.

mod grade;
mod problems;
mod run;
mod sandbox;
mod stress;
mod support;
