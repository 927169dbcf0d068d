//! The commands that check, read and write problems.

use super::{Session, wrong_c};
use crate::support::RIGHT_C;

const FORMATS: [&str; 2] = ["human", "json"];

#[test]
fn check() {
    let Some(session) = Session::with_sum("problems") else {
        return;
    };
    let work = &session.work;
    work.write("sum/submissions/accepted/right.c", RIGHT_C)
        .write("sum/submissions/wrong_answer/wrong.c", wrong_c());
    session.assert_formats("check_passed", "check sum", &FORMATS);

    // A warning about a bound, and errors about an answer and a submission.
    let spec = work.read("sum/problem.toml");
    work.write(
        "sum/problem.toml",
        spec.replace("b: int(0, 99)", "b: int(0, 100)"),
    )
    .write("sum/tests/large/3.in", "10 10\n")
    .write("sum/tests/large/3.ans", "21\n");
    session.assert_formats("check_failed", "check sum", &["human", "json", "junit"]);
}

#[test]
fn validate_solve_gen_and_show() {
    let Some(session) = Session::with_sum("problems") else {
        return;
    };
    let work = &session.work;
    work.write("good.txt", "4 5\n")
        .write("crlf.txt", "4 5\r\n")
        .write("large.txt", "4 100\n")
        .write("short.txt", "4\n");
    let validate = "validate -p sum good.txt crlf.txt large.txt short.txt";
    session.assert_formats("validate", validate, &FORMATS);
    session.assert_formats("solve", "solve -p sum good.txt", &FORMATS);
    session.assert_command("solve_invalid", "solve -p sum large.txt");
    session.assert_formats("show", "show sum", &FORMATS);

    let spec = work.read("sum/problem.toml") + "generate = 2\nsearch = 8\n";
    work.write("sum/problem.toml", spec);
    session.assert_formats("gen", "gen -p sum --out tests", &FORMATS);
    session.assert_snapshot("gen_files", &[session.listing("tests")]);
}

#[test]
fn new_and_list() {
    let session = Session::new("problems");
    let transcripts = [
        session.judge("new problems/fresh"),
        session.file("problems/fresh/problem.toml"),
        session.judge("new problems/fresh"),
    ];
    session.assert_snapshot("new", &transcripts);
    session.assert_formats("list", "list", &FORMATS);
}

#[test]
fn import() {
    let Some(session) = Session::judging("problems") else {
        return;
    };
    let yaml =
        "problem_format_version: 2025-09\nname: Sum of two\nlimits: {time_limit: 1, memory: 64}\n";
    session
        .work
        .write("kattis/problem.yaml", yaml)
        .write("kattis/data/sample/1.in", "1 2\n")
        .write("kattis/data/sample/1.ans", "3\n")
        .write("kattis/data/secret/1.in", "4 5\n")
        .write("kattis/data/secret/1.ans", "9\n")
        .write("kattis/submissions/accepted/right.c", RIGHT_C);
    let transcripts = [
        session.judge("import kattis --out own"),
        session.listing("own"),
        session.file("own/problem.toml"),
    ];
    session.assert_snapshot("import_human", &transcripts);
    session.assert_formats("import", "import kattis --out other", &["json"]);
}
