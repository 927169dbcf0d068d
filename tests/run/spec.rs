//! `problem.toml` and stored tests, as people write and save them.

use super::c_program;
use crate::support::{RIGHT_C, Workspace, assert_verdict};

#[test]
fn a_mistake_gets_its_line_and_its_cure() {
    let mistakes = [
        (
            "title = \"x\"\n[limits]\ntme = \"1s\"",
            3,
            "did you mean `time`?",
        ),
        ("[limits]\ntime = \"2 fortnights\"", 2, "such as \"2s\""),
        ("[limits]\ntime = 2", 2, "with its unit"),
        ("[limits]\nmemory = \"0MiB\"", 2, "must lie between"),
        (
            "[limits.language.pyton]\ntime = \"5s\"",
            1,
            "unknown language `pyton`",
        ),
        (
            "\nreference = \"refrence.c\"",
            2,
            "did you mean `reference.c`?",
        ),
        (
            "reference = \"../sol.c\"",
            1,
            "copy the file into the problem's folder",
        ),
        ("reference = \"builtin:1\"", 1, "judge list"),
        ("format = 2\nnovelty = true", 1, "upgrade judge"),
        ("[checker]\nkind = \"token\"", 2, "did you mean `tokens`?"),
        (
            "[checker]\nkind = \"lines\"\ntolerance = 0.1",
            1,
            "kind = \"float\"",
        ),
        ("encoding = \"korean-ish\"", 1, "try cp949"),
        ("points = nan", 1, "between 0 and"),
        (
            "input = \"\"\"\na: int(1, 9)\nb: itn(1, 9)\n\"\"\"",
            3,
            "did you mean `int`?",
        ),
        (
            "[[group]]\nname = \"a\"\ndepends = [\"b\"]",
            3,
            "groups above it",
        ),
        (
            "[[group]]\nname = \"a\"\nwhere = \"n < 5\"",
            3,
            "`input` description",
        ),
        ("[[group]]\nname = \"../a\"", 2, "use letters"),
        ("generate = 5", 1, "nothing to generate tests from"),
        ("title = \"unclosed", 1, "string"),
    ];
    for (spec, line, cure) in mistakes {
        let work = Workspace::with_sum(spec);
        work.write("sol.c", RIGHT_C)
            .write("sum/reference.c", RIGHT_C);
        work.judge("run sol.c -p sum")
            .exits(2)
            .says(&format!("sum/problem.toml:{line}:"))
            .says(cure);
    }
}

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect()
}

#[test]
fn files_saved_on_windows_give_the_clean_result_with_a_note() {
    let clean = Workspace::with_sum("").submit("sol.c", RIGHT_C);
    type Save = fn(&str) -> Vec<u8>;
    // `exact` converts no encoding.
    let forms: [(Save, &str); 3] = [
        (|text| text.into(), "exact"),
        (|text| format!("\u{feff}{text}").into(), "exact"),
        (utf16, "lines"),
    ];
    for (save, kind) in forms {
        let work = Workspace::with_sum("");
        work.write("sum/problem.toml", save(&format!("input = \"\"\"\r\na: int(1, 9) b: int(1, 9)\r\n\"\"\"\r\n[checker]\r\nkind = \"{kind}\"\r\n")));
        work.write("sum/tests/1.in", save("1 2 \r\n\r\n"))
            .write("sum/tests/1.ans", save("3\r\n"))
            .write("sol.c", RIGHT_C);
        let ran = work
            .judge("run sol.c -p sum --format json")
            .exits(0)
            .says("1.in: ")
            .says("CRLF");
        assert_eq!(ran.result()["tests_hash"], clean["tests_hash"]);
    }
}

#[test]
fn the_reference_answers_tests_without_an_answer() {
    let work = Workspace::with_sum("reference = \"ref.c\"");
    work.write("sum/ref.c", RIGHT_C)
        .write("sum/tests/2.in", "5 5\n");
    assert_verdict(
        &work.submit("three.c", super::printing("3")),
        "WA",
        "expected `10`",
    );
    work.write("sum/ref.c", c_program("abort();"));
    let result = work
        .judge("run three.c -p sum --format json")
        .exits(3)
        .result();
    assert_verdict(&result, "JE", "the reference sum/ref.c failed");
    assert!(result["score"].is_null());
}

#[test]
fn tests_that_would_misjudge_are_refused_by_name() {
    let cases = [
        ("", "sum/tests/2.in", "2.in has no answer file"),
        ("", "sum/tests/2.ans", "2.ans has no input"),
        (
            "input = \"a: int(5, 9) b: int(1, 9)\"",
            "unused",
            "1.in is not valid: line 1, column 1",
        ),
        (
            "input = \"a: int(1, 9) b: int(1, 9)\"\n[[group]]\nname = \"g\"\nwhere = \"a > 5\"",
            "unused",
            "meets no group",
        ),
    ];
    for (spec, file, message) in cases {
        let work = Workspace::with_sum(spec);
        work.write(file, "1 2\n").write("sol.c", RIGHT_C);
        work.judge("run sol.c -p sum").exits(2).says(message);
    }
}

#[test]
fn a_link_out_of_the_problem_is_refused() {
    let work = Workspace::with_sum("");
    work.write("private", "1 2\n")
        .write("sum/tests/2.ans", "3\n")
        .write("sol.c", RIGHT_C);
    std::os::unix::fs::symlink(work.path("private"), work.path("sum/tests/2.in")).unwrap();
    work.judge("run sol.c -p sum")
        .exits(2)
        .says("2.in leads out of sum");
}
