//! The command's contract: what it finds, what it prints and how it exits.

use std::fs::{self, File};

use serde_json::json;

use super::printing;
use crate::support::{RIGHT_C, Ran, Workspace, assert_verdict, wait_until};

#[test]
fn the_json_report_has_the_promised_fields() {
    let work = Workspace::with_sum("");
    work.write("sol.c", RIGHT_C);
    let report = work
        .judge("run sol.c -p sum --format json --rerun")
        .exits(0)
        .json();
    assert_eq!(report["format"], 1);
    let result = &report["results"][0];
    let promised = json!({"submission": "sol.c", "problem": "sum", "language": "c", "status": "judged",
        "verdict": "AC", "score": 100, "max_score": 100, "cached": false, "explanation": null});
    for (field, value) in promised.as_object().unwrap() {
        assert_eq!(result.get(field), Some(value), "{field}");
    }
    assert!(result["sandbox"].is_string() && result["tests_hash"].is_string());
    let test = &result["tests"][0];
    assert_eq!(
        (&test["name"], &test["verdict"]),
        (&json!("1"), &json!("AC"))
    );
    assert!(
        test["cpu_ms"].is_number() && test["wall_ms"].is_number() && test["memory_kib"].is_u64()
    );
}

#[test]
fn a_wrong_answer_shows_the_input_the_place_and_a_diff() {
    let work = Workspace::with_sum("");
    work.write("sol.c", printing("4 \\n"));
    let ran = work.judge("run sol.c -p sum --no-explain").exits(1);
    assert!(!ran.stdout.contains('\x1b'));
    ran.prints("1: line 1, column 1: expected `3`, got `4`")
        .prints("   input │ 1 2\n  expected │ - 3↵\n       got │ + 4·↵\n");
}

#[test]
fn colour_follows_the_flag_and_no_color() {
    let work = Workspace::with_sum("");
    work.write("sol.c", RIGHT_C);
    work.judge("run sol.c -p sum --color always")
        .prints("\x1b[");
    let mut forced = work.command("run sol.c -p sum");
    Ran::of(forced.env("CLICOLOR_FORCE", "1").env_remove("NO_COLOR")).prints("\x1b[");
    assert!(!Ran::of(forced.env("NO_COLOR", "1")).stdout.contains('\x1b'));
}

#[test]
fn a_programs_text_cannot_steer_the_terminal() {
    let work = Workspace::with_sum("");
    let steering = "\\033[2J\\r::error::x\\n::error::y\\n";
    work.write(
        "a\x1b[31m.c",
        super::c_program(&format!(
            "fputs(\"{steering}\", stderr); printf(\"{steering}\");"
        )),
    );
    let ran = work
        .judge("run . -p sum --no-explain --color always")
        .exits(1)
        .prints("\\x1b[2J\\r");
    assert!(
        !ran.stdout.contains("\x1b[2J")
            && !ran.stdout.contains("a\x1b[31m.c")
            && !ran.stdout.contains('\r')
    );
    let plain = work.judge("run . -p sum --no-explain").stdout;
    assert!(
        plain
            .lines()
            .all(|line| !line.trim_start().starts_with("::")),
        "{plain}"
    );
}

#[test]
fn folders_name_the_problem_and_the_expected_verdict() {
    let work = Workspace::with_sum("");
    work.write("sum/submissions/accepted/a.c", RIGHT_C)
        .write("sum/submissions/wrong_answer/b.c", printing("4"))
        .write("sum/submissions/rejected/c.c", "syntax error")
        .write(
            "sum/submissions/accepted/parts/main.c",
            "#include \"add.h\"\n#include <stdio.h>\nint main() { printf(\"%d\", add(1, 2)); }",
        )
        .write("sum/submissions/accepted/parts/add.h", "int add(int, int);")
        .write(
            "sum/submissions/accepted/parts/add.c",
            "int add(int a, int b) { return a + b; }",
        )
        .write("sum/submissions/notes.txt", "not a program");
    work.judge("run sum")
        .exits(0)
        .prints("4 submissions")
        .prints("all as expected");
    work.write("sum/submissions/wrong_answer/d.c", RIGHT_C);
    work.judge("run sum").exits(1).prints("d.c (expected WA)");
}

#[test]
fn a_leading_id_names_the_problem_and_a_source_folder_shadows_nothing() {
    let work = Workspace::new();
    work.write("12886 - stones.c", "syntax error")
        .write("2206/sol.c", "syntax error")
        .write("2206/input.txt", "1");
    assert_eq!(
        work.result("'12886 - stones.c' --samples")["problem"],
        "12886"
    );
    for arguments in ["2206 --samples", "2206/sol.c -p 2206 --samples"] {
        assert_eq!(work.result(arguments)["tests"][0]["name"], "samples/1");
    }
}

#[test]
fn a_plain_folder_of_tests_is_a_problem() {
    let work = Workspace::new();
    work.write("t/input1.txt", "1 2\r\n")
        .write("t/output1.txt", "3\r\n")
        .write("sol.c", RIGHT_C);
    work.write("t/a.out", "a program")
        .write("t/case2.dat", "5 5");
    work.judge("run sol.c --tests t")
        .exits(0)
        .says("is not named like a test, and is left out, with 1 more file");
    for arguments in ["sol.c --tests t", "sol.c -p t"] {
        assert_verdict(&work.result(arguments), "AC", "");
    }
}

#[test]
fn a_wrong_call_exits_with_2_and_names_the_cure() {
    let work = Workspace::with_sum("");
    work.write("sol.c", RIGHT_C)
        .write("sol.xyz", "")
        .write("empty/readme.md", "");
    let calls = [
        ("run absent.c -p sum", "cannot read absent.c"),
        ("run sol.c", "name it with -p"),
        ("run sol.c -p 2207", "did you mean `2206`"),
        ("run empty -p sum", "nothing to judge"),
        ("run sol.xyz -p sum", "--lang"),
        ("run sol.c -p sum --lang cobol", "the languages are c, cpp"),
        ("run sol.c -p sum --samples", "has no samples"),
        ("run sol.c --tests empty", "has no tests"),
        ("run sol.c -p sum --time-limit 0s", "must lie between"),
        ("run sol.c -p sum --memory-limit -1MiB", "must lie between"),
        ("run sol.c -p sum --tolerance nan", "tolerance"),
        ("run sol.c -p sum --checker fuzzy", "the kinds are"),
        ("run sol.c -p sum -j 0", "--jobs"),
    ];
    for (call, cure) in calls {
        work.judge(call).exits(2).says(cure);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_report_that_cannot_be_written_is_no_success() {
    let work = Workspace::with_sum("");
    work.write("sol.c", RIGHT_C);
    let full = File::options().write(true).open("/dev/full").unwrap();
    Ran::of(work.command("run sol.c -p sum --format json").stdout(full))
        .exits(3)
        .says("cannot write the output");
}

#[test]
fn watch_runs_again_when_an_editor_saves_by_renaming() {
    let work = Workspace::with_sum("");
    work.write("sol.c", printing("4"));
    let mut command = work.command("run sol.c -p sum --watch --no-explain");
    let log = File::create(work.path("log")).unwrap();
    let mut judge = command
        .stdout(log.try_clone().unwrap())
        .stderr(log)
        .spawn()
        .unwrap();
    wait_until("the first run is done", || {
        work.read("log").contains("Watching")
    });
    work.write("draft", RIGHT_C);
    fs::rename(work.path("draft"), work.path("sol.c")).unwrap();
    wait_until("the second run is done", || {
        work.read("log").contains("1 AC")
    });
    rustix::process::kill_process(
        rustix::process::Pid::from_child(&judge),
        rustix::process::Signal::INT,
    )
    .unwrap();
    assert_eq!(judge.wait().unwrap().code(), Some(130));
    assert_eq!(work.read("log").matches("1 WA").count(), 1);
}
