//! End-to-end tests. They drive the real binary, real compilers and the real sandbox.

mod support;
