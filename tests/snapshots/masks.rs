//! Hides what differs between machines and between runs. Limits, scores and hashes of tests stay.

use std::sync::LazyLock;

use regex_lite::Regex;

use crate::support::Workspace;

/// Patterns and their replacements. `TIME`, `SIZE` and `STRING` stand for the patterns below.
const MASKS: &[(&str, &str)] = &[
    // Measurements. In JSON a null stays, as it says that a test was skipped.
    (r"\[ *TIME +SIZE\]", "[TIME MEMORY]"),
    (r"( in|slowest right|search │) TIME", "$1 [TIME]"),
    (r"\(\d+ a second", "([RATE] a second"),
    (r#"time="[\d.]+""#, r#"time="[TIME]""#),
    (
        r#""(cpu_ms|wall_ms|slowest_right_ms|seconds)": [\d.]+"#,
        r#""$1": [TIME]"#,
    ),
    (r#""memory_kib": \d+"#, r#""memory_kib": [MEMORY]"#),
    // Under its clock, `harden` tries as many inputs on a survivor as there is time for.
    (r"right on \d+ inputs", "right on [RUNS] inputs"),
    (r#""runs": \d+(,\s+"flaky")"#, r#""runs": [RUNS]$1"#),
    // The sizes in the cache, which depend on the compiler and the file system.
    (
        r"(?m)^( +(?:builds|tests|verdicts|toolchains) +\d+| +total) +SIZE",
        "$1 [SIZE]",
    ),
    (r"removed SIZE", "removed [SIZE]"),
    (r#""bytes": \d+"#, r#""bytes": [SIZE]"#),
    // The machine.
    (r#"(sandbox"?: "?)(?:namespaces|landlock)"#, "${1}[LEVEL]"),
    (r"jobs \d+ at once", "jobs [JOBS] at once"),
    (r#""jobs": \d+"#, r#""jobs": [JOBS]"#),
    (r"(?m)^( +stack) (?:as large as|at most) .*", "$1 [LIMIT]"),
    (r"warning: programs get a stack of only .*\n", ""),
    (r"--- stderr\n(--- exit)", "$1"),
    // The compiler. `undeclared_name` is the mistake in `BROKEN_C`.
    (r#""toolchain": STRING"#, r#""toolchain": [VERSION]"#),
    (
        r#""compiler_output": STRING"#,
        r#""compiler_output": [LOG]"#,
    ),
    (r"compiler │[^<\n]*(?:\n +│[^<\n]*)*", "compiler │ [LOG]"),
    (
        r#"(line \d+: )[^"\n]*undeclared_name[^"\n]*"#,
        "${1}[MESSAGE]",
    ),
    // These only tell whether shards belong together, and cover the whole language table.
    (r#""(class_hash|rules_hash)": STRING"#, r#""$1": [HASH]"#),
];

const TIME: &str = r"[\d.]+ m?s\b";
const SIZE: &str = r"[\d.]+ (?:[KMG]i)?B";
const STRING: &str = r#""(?:[^"\\]|\\.)*""#;

static COMPILED: LazyLock<Vec<(Regex, &str)>> = LazyLock::new(|| {
    let compile = |&(pattern, replacement): &(&str, &'static str)| {
        let pattern = pattern
            .replace("TIME", TIME)
            .replace("SIZE", SIZE)
            .replace("STRING", STRING);
        (Regex::new(&pattern).unwrap(), replacement)
    };
    MASKS.iter().map(compile).collect()
});

pub fn apply(text: &str, work: &Workspace) -> String {
    let folder = work.path("").display().to_string();
    let text = text.replace(folder.trim_end_matches('/'), "[WORKSPACE]");
    COMPILED.iter().fold(text, |text, (pattern, replacement)| {
        pattern.replace_all(&text, *replacement).into_owned()
    })
}
