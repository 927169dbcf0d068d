//! What a student's page tells, and what it keeps back.

use super::{RIGHT, assert_keeps_secrets, course, grade, on_large};
use crate::support::{Workspace, has_language};

fn page(workspace: &Workspace, student: &str) -> String {
    workspace.read(&format!("graded/feedback/{student}.html"))
}

#[track_caller]
fn assert_holds(page: &str, texts: &[&str]) {
    for text in texts {
        assert!(page.contains(text), "no {text:?} in:\n{page}");
    }
}

#[test]
fn nothing_of_a_hidden_test_is_shown_however_it_fails() {
    if !has_language("python") || !has_language("c") {
        return;
    }
    let overflows = "#include <stdio.h>\nint main(void) { int a, b; scanf(\"%d %d\", &a, &b);\n\
        printf(\"%d\\n\", a * 1000 / (a > 99 ? 999 : 1000) + b); }\n";
    let forged = r#"exit(f'File "{__file__}", line {a}\nValueError: {b}')"#;
    let cases = [
        ("sum.py", on_large("print(a)"), "not the right answer"),
        (
            "sum.py",
            on_large("raise IndexError(a, b)"),
            "at line 3: an index is out of range",
        ),
        (
            "sum.py",
            on_large("raise type(f'E{a}Error', (Exception,), {})"),
            "at line 3: it crashes",
        ),
        (
            "sum.py",
            on_large("print(b); exit(str(a))"),
            "exits with a code other than 0",
        ),
        ("sum.py", on_large(forged), "On a hidden test: a value"),
        (
            "sum.c",
            overflows.into(),
            "at line 3: a number grows too large",
        ),
    ];
    let workspace = course();
    for (number, (file, source, _)) in cases.iter().enumerate() {
        workspace.write(format!("class/s0{number}/{file}"), source);
    }
    grade(&workspace, 0);
    let results = workspace.read("graded/results.json");
    assert_holds(
        &results,
        &["IndexError: (7654321, 1111111)", "7654321 * 1000 overflows"],
    );
    for (number, (.., words)) in cases.iter().enumerate() {
        let page = page(&workspace, &format!("s0{number}"));
        assert_holds(&page, &[words, "4 / 10", "40 / 40 points", "0 / 60 points"]);
        assert_keeps_secrets(&page);
    }
}

#[test]
fn a_checkers_words_on_a_hidden_test_are_not_shown() {
    if !has_language("python") {
        return;
    }
    let checker = "import os, sys\ngot, wanted = (int(open(it).read()) for it in sys.argv[2:4])\n\
        if got != wanted: print('wanted', wanted, file=sys.stderr, flush=True); os.abort() if got < 0 else exit(1)\n";
    let workspace = course();
    let spec = workspace.read("sum/problem.toml") + "[checker]\nprogram = 'check.py'\n";
    workspace
        .write("sum/problem.toml", spec)
        .write("sum/check.py", checker)
        .write("class/s01/sum.py", on_large("a = 0"))
        .write("class/s02/sum.py", on_large("a = -a"));
    grade(&workspace, 3);
    assert_holds(&workspace.read("graded/index.html"), &["wanted 8765432"]);
    for (student, words) in [
        ("s01", "not the right answer"),
        ("s02", "no fault of yours"),
    ] {
        assert_holds(&page(&workspace, student), &[words]);
        assert_keeps_secrets(&page(&workspace, student));
    }
    assert_holds(&page(&workspace, "s02"), &["– / 10"]);
}

#[test]
fn a_sample_and_a_compile_error_are_shown_in_full_and_no_other_student_is() {
    if !has_language("python") {
        return;
    }
    let workspace = course();
    workspace
        .write(
            "class/s01/sum.py",
            "import sys\nprint('half', 'way')\nraise KeyError(input())\n",
        )
        .write("class/s02/sum.py", "print(1\n")
        .write("class/s03/sum.py", RIGHT)
        .write("class/s04/sum.py", RIGHT);
    grade(&workspace, 0);
    let crashed = page(&workspace, "s01");
    assert_holds(
        &crashed,
        &["line 3: KeyError: &#39;1 2&#39;", "half way", "Traceback"],
    );
    assert_holds(
        &page(&workspace, "s02"),
        &["What the compiler said", "SyntaxError", "<mark"],
    );
    let copy = page(&workspace, "s03");
    assert_holds(&copy, &["Every test passed", "10 / 10"]);
    assert!(
        !["s01", "s02", "s04"]
            .iter()
            .any(|other| copy.contains(other)),
        "{copy}"
    );
}

#[test]
fn a_counterexample_is_shown_where_the_assignment_allows_it() {
    if !has_language("python") {
        return;
    }
    let workspace = course();
    let described = "reference = 'right.py'\ninput = 'a: int(0, 1e7)  b: int(0, 1e7)'\n";
    let spec = described.to_owned() + &workspace.read("sum/problem.toml");
    let assignment = "counterexamples = true\n".to_owned() + &workspace.read("hw.toml");
    workspace
        .write("sum/problem.toml", spec)
        .write("sum/right.py", RIGHT)
        .write("hw.toml", assignment)
        .write("class/s01/sum.py", on_large("a = 0"))
        .write("class/s02/sum.py", RIGHT);
    grade(&workspace, 0);
    let page = page(&workspace, "s01");
    assert_holds(&page, &["A small input that it fails on", "<pre>\n100 0\n"]);
    assert_keeps_secrets(&page);
}
