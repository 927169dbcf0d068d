//! `judge run`.

use super::{BROKEN_C, Session, crashing_c, wrong_c};
use crate::run::c_program;
use crate::support::RIGHT_C;

#[test]
fn every_verdict() {
    let Some(session) = Session::with_sum("run") else {
        return;
    };
    let work = &session.work;
    let limits = "[limits]\ntime = \"500ms\"\nmemory = \"32MiB\"\noutput = \"64B\"\n";
    work.write("sum/problem.toml", work.read("sum/problem.toml") + limits);
    // Those that pass a limit do so on one test only, to save time.
    let on_one_test = |body: &str| {
        c_program(&format!(
            r#"if (a == 99) {{ {body} }} printf("%d\n", a + b);"#
        ))
    };
    let hog = "static volatile char held[1 << 26]; for (int i = 0; i < 1 << 26; i += 4096) held[i] = 1; pause();";
    work.write("all/ac.c", RIGHT_C)
        .write("all/ce.c", BROKEN_C)
        .write("all/mle.c", on_one_test(hog))
        .write(
            "all/ole.c",
            on_one_test(r#"while (b++ < 20) puts("more");"#),
        )
        .write("all/re.c", crashing_c())
        .write("all/tle.c", on_one_test("for (;;);"))
        .write("all/wa.c", wrong_c());
    let line = "run all -p sum --no-explain";
    session.assert_formats("verdicts", line, &["human", "json", "junit"]);
    session.assert_command("verdicts_verbose", &format!("{line} -v"));
}

#[test]
fn expectations_and_choices_of_tests() {
    let Some(session) = Session::with_sum("run") else {
        return;
    };
    session
        .work
        .write("sum/submissions/accepted/right.c", RIGHT_C)
        .write("sum/submissions/run_time_error/mislabelled.c", wrong_c())
        .write("sum/submissions/wrong_answer/wrong.c", wrong_c());
    let transcripts = [
        session.judge("run sum/submissions --no-explain"),
        session.judge("run sum/submissions/wrong_answer --no-explain"),
        session.judge("run sum/submissions/accepted --samples -v"),
    ];
    session.assert_snapshot("expectations", &transcripts);
}

#[test]
fn the_line_at_fault() {
    let Some(session) = Session::with_sum("run") else {
        return;
    };
    let body = "int table[2] = {0}; volatile int cell = table[a + b]; return 3;";
    session.work.write("outside.c", c_program(body));
    session.assert_formats("explained", "run outside.c -p sum", &["human", "json"]);
}
