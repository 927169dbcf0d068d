//! Groups, points, and the tests that are skipped.

use serde_json::Value;

use super::c_program;
use crate::support::Workspace;

/// Right unless `a` is 0, and crashes when it is 9.
fn workspace(spec: &str, tests: &[(&str, i32)]) -> Workspace {
    let work = Workspace::new();
    work.write("p/problem.toml", spec);
    work.write(
        "sol.c",
        c_program("if (a == 9) abort(); printf(\"%d\\n\", a ? a + b : -1);"),
    );
    for (b, (name, a)) in (0..).zip(tests) {
        work.write(format!("p/{name}.in"), format!("{a} {b}\n"))
            .write(format!("p/{name}.ans"), format!("{}\n", a + b));
    }
    work
}

fn summary(result: &Value) -> String {
    let tests = result["tests"].as_array().unwrap().iter();
    let verdicts: Vec<_> = tests
        .map(|test| test["verdict"].as_str().unwrap_or("-"))
        .collect();
    format!(
        "{} {}: {}",
        result["verdict"].as_str().unwrap(),
        result["score"],
        verdicts.join(" ")
    )
}

fn judged(work: &Workspace, flags: &str) -> String {
    summary(&work.result(&format!("sol.c -p p --no-explain --rerun {flags}")))
}

#[test]
fn without_groups_tests_share_the_points_and_samples_score_nothing() {
    let work = workspace(
        "",
        &[
            ("samples/1", 1),
            ("tests/1", 1),
            ("tests/2", 0),
            ("tests/3", 9),
            ("tests/10", 1),
        ],
    );
    assert_eq!(judged(&work, ""), "WA 50: AC AC WA RE AC");
    assert_eq!(judged(&work, "--samples"), "AC 100: AC");
}

#[test]
fn samples_score_when_they_are_the_only_tests() {
    let work = workspace("points = 10", &[("samples/1", 0), ("samples/2", 1)]);
    assert_eq!(judged(&work, ""), "WA 5: WA AC");
}

#[test]
fn groups_skip_what_cannot_matter_whatever_the_number_of_jobs() {
    let spec = r#"group = [
        { name = "a", points = 10 },
        { name = "b", points = 20 },
        { name = "c", points = 30, scoring = "per-test", depends = ["a"] },
        { name = "d", points = 40, depends = ["b"] },
    ]"#;
    let tests = [
        ("tests/a/1", 1),
        ("tests/b/1", 0),
        ("tests/b/2", 9),
        ("tests/c/1", 9),
        ("tests/c/2", 1),
        ("tests/d/1", 1),
    ];
    let work = workspace(spec, &tests);
    for jobs in [1, 2, 8] {
        assert_eq!(
            judged(&work, &format!("-j {jobs}")),
            "WA 25: AC WA - RE AC -"
        );
    }
    assert_eq!(judged(&work, "--all-tests"), "WA 25: AC WA RE RE AC AC");
    work.write("partially_accepted/sol.c", work.read("sol.c"));
    work.judge("run partially_accepted -p p").exits(0);
}

#[test]
fn a_stored_test_counts_in_every_group_whose_condition_it_meets() {
    let spec = r#"input = "a: int(0, 9) b: int(0, 9)"
        group = [{ name = "low", points = 30, where = "a <= 1" }, { name = "odd", points = 20, where = "a == 1" }, { name = "all", points = 50 }]"#;
    let work = workspace(spec, &[("tests/1", 0), ("tests/2", 1), ("tests/3", 5)]);
    assert_eq!(judged(&work, ""), "WA 20: WA AC -");
}
