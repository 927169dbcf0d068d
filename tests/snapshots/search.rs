//! `judge stress` and `judge harden`.

use super::Session;
use crate::run::c_program;
use crate::support::RIGHT_C;

#[test]
fn stress() {
    let Some(session) = Session::with_sum("search") else {
        return;
    };
    let work = &session.work;
    // It first fails on the test `20 99`, which can be shrunk.
    let wrong = c_program(r#"printf("%d\n", a + b % 50);"#);
    work.write("right.c", RIGHT_C).write("wrong.c", wrong);
    // A number of runs, unlike a time, gives the same search on every machine.
    let flags = "-p sum --runs 20 --seed 1 --no-explain";
    let formats = ["human", "json", "junit"];
    session.assert_formats("stress_right", &format!("stress right.c {flags}"), &formats);
    session.assert_formats("stress_wrong", &format!("stress wrong.c {flags}"), &formats);
    let saving = session.judge(&format!("stress wrong.c {flags} --save found"));
    session.assert_snapshot("stress_saved", &[saving, session.listing("found")]);
}

/// With ten inputs the search ends by itself, and each gap has only one counterexample.
#[test]
fn harden() {
    let Some(session) = Session::judging("search") else {
        return;
    };
    let reference = "#include <stdio.h>\nint main(void) {\n  int n = 0;\n  \
                     if (scanf(\"%d\", &n))\n    puts(n >= 5 ? \"big\" : \"small\");\n}\n";
    session
        .work
        .write(
            "size/problem.toml",
            "reference = 'reference.c'\ninput = 'int(0, 9)'\n",
        )
        .write("size/reference.c", reference)
        .write("size/tests/1.in", "0\n")
        .write("size/tests/2.in", "9\n");
    let line = "harden size --for 1h --seed 1";
    session.assert_formats("harden", line, &["human", "json"]);
    session.assert_command("harden_written", &format!("{line} --write"));
}
