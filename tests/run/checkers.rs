//! The built-in comparisons, and checker programs.

use super::{c_program, printing};
use crate::support::{RIGHT_C, Workspace, assert_verdict, has_language};

/// Accepts any output whose bytes are the sum and a line feed.
const STRICT_CHECKER: &str = r#"
#include <stdio.h>
#include <string.h>
int main(int argc, char **argv) {
    int a, b, answer; char expected[32], got[32] = "";
    fscanf(fopen(argv[1], "r"), "%d %d", &a, &b);
    fread(got, 1, 31, fopen(argv[2], "r"));
    fscanf(fopen(argv[3], "r"), "%d", &answer);
    if (answer != a + b) return 3;
    sprintf(expected, "%d\n", answer);
    if (strcmp(expected, got)) return fputs("not the sum", stderr), 1;
}"#;

#[test]
fn flags_choose_the_comparison() {
    let work = Workspace::with_sum("");
    work.write("near.c", printing("3.0001 \\n"))
        .write("blank.c", printing("3 \\n"));
    let cases = [
        ("near.c", "WA"),
        ("near.c --tolerance 1e-3", "AC"),
        ("near.c --checker float", "WA"),
        ("blank.c --checker lines", "AC"),
        ("blank.c --checker exact", "WA"),
    ];
    for (arguments, verdict) in cases {
        assert_verdict(
            &work.result(&format!("{arguments} -p sum --no-explain")),
            verdict,
            "",
        );
    }
}

#[test]
fn crlf_passes_and_a_bom_is_shown_with_either_kind_of_checker() {
    let work = Workspace::with_sum("");
    work.write("check.c", STRICT_CHECKER)
        .write("crlf.c", printing("3\\r\\n"))
        .write("bom.c", printing("\\357\\273\\2773\\n"));
    for checker in ["tokens", "check.c"] {
        work.judge(&format!("run crlf.c -p sum --checker {checker}"))
            .exits(0);
        work.judge(&format!(
            "run bom.c -p sum --checker {checker} --no-explain"
        ))
        .exits(1)
        .prints("<BOM>3");
    }
}

#[test]
fn a_checkers_message_explains_the_wrong_answer() {
    let work = Workspace::with_sum("[checker]\nprogram = \"check.c\"");
    work.write("sum/check.c", STRICT_CHECKER);
    assert_verdict(&work.submit("right.c", RIGHT_C), "AC", "");
    assert_verdict(&work.submit("wrong.c", printing("4")), "WA", "not the sum");
}

#[test]
fn a_failing_checker_is_a_fault_and_other_problems_are_still_judged() {
    let mut checkers = vec![
        (
            "check.c",
            c_program("fputs(\"gave up\", stderr); abort();"),
            "gave up",
        ),
        ("check.c", c_program("return 77;"), "code 77"),
        (
            "check.c",
            c_program("for (time_t end = time(0) + 60; time(0) < end;);").replace("unistd", "time"),
            "time limit",
        ),
        ("check.c", "syntax error".into(), "does not compile"),
    ];
    if has_language("python") {
        checkers.push((
            "check.py",
            "raise ValueError('oops')".into(),
            "ValueError: oops",
        ));
    }
    let others = [
        (
            "go",
            "check.go",
            "package main\nfunc main() { panic(\"oops\") }",
        ),
        ("javascript", "check.js", "throw 'oops'"),
        (
            "java",
            "Check.java",
            "class Check { public static void main(String[] a) { new Thread(() -> { throw new Error(\"oops\"); }).start(); } }",
        ),
    ];
    let others = others
        .into_iter()
        .filter(|(language, ..)| has_language(language));
    checkers.extend(others.map(|(_, name, source)| (name, source.into(), "oops")));
    for (name, source, message) in checkers {
        let work = Workspace::with_sum("");
        work.copy_tree(&work.path("sum"), "bad");
        work.write(
            "bad/problem.toml",
            format!("[checker]\nprogram = \"{name}\""),
        )
        .write(format!("bad/{name}"), source);
        work.write("bad/sol.c", RIGHT_C).write("sum/sol.c", RIGHT_C);
        let results = work.judge("run bad sum --format json").exits(3).results();
        assert_verdict(&results[0], "JE", message);
        assert_verdict(&results[1], "AC", "");
    }
}

#[test]
fn large_streams_do_not_block() {
    let work = Workspace::with_sum("");
    let text = "1234567 89\n".repeat(1_000_000);
    work.write("sum/tests/1.in", &text)
        .write("sum/tests/1.ans", &text);
    let echo = "#include <unistd.h>\nchar b[65536]; int main() { for (long n; (n = read(0, b, sizeof b)) > 0;) write(1, b, n); }";
    let result = work
        .write("echo.c", echo)
        .result("echo.c -p sum --memory-limit 16MiB");
    assert_verdict(&result, "AC", "");
    work.write("sum/tests/1.ans", "3\n");
    assert_verdict(
        &work.submit("deaf.c", "#include <stdio.h>\nint main() { puts(\"3\"); }"),
        "AC",
        "",
    );
}
