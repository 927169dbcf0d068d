//! `judge run`: finding, building, comparing, scoring and reporting.

mod cache;
mod cache_damage;
mod checkers;
mod command;
mod discovery;
mod explanations;
mod flags;
mod handed_in;
mod languages;
mod machine;
mod scoring;
mod spec;

/// A C program that reads `a` and `b`, then does `body`.
pub fn c_program(body: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>\nint main(void) {{\n  int a, b; scanf(\"%d %d\", &a, &b);\n  {body}\n}}\n"
    )
}

/// A C program that prints `text`, which is written as in a C string.
pub fn printing(text: &str) -> String {
    c_program(&format!("fputs(\"{text}\", stdout);"))
}
