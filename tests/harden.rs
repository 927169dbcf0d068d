//! `judge harden`. The problems have so few inputs that every search ends by itself.

use std::fs::File;

use serde_json::{Value, json};

use crate::support::{Workspace, has_language, wait_until};

const SPEC: &str = "reference = \"reference.c\"\ninput = 'n: int(0, 30)'\n";
const HARDEN: &str = "harden size --for 1h --seed 1";

/// Says whether `n` is big, after `twist`.
fn sizing(twist: &str) -> String {
    format!(
        "#include <stdio.h>\nint main() {{ int n; if (scanf(\"%d\", &n)) {{ {twist}\n\
         puts(n >= 20 ? \"big\" : \"small\"); }} }}\n"
    )
}

/// The problem `size`, with `more` in its spec and these stored tests.
fn size(more: &str, tests: &[u32]) -> Workspace {
    let work = Workspace::new();
    work.write("size/problem.toml", format!("{SPEC}{more}"))
        .write("size/reference.c", sizing(""));
    for n in tests {
        work.write(format!("size/tests/{n}.in"), format!("{n}\n"));
    }
    work
}

fn harden(work: &Workspace, flags: &str, code: i32) -> Value {
    let line = format!("{HARDEN} --format json {flags}");
    work.judge(&line).exits(code).json()
}

/// A field of each element of a list, sorted.
fn each<'a>(list: &'a Value, field: &str) -> Vec<&'a str> {
    let elements = list.as_array().unwrap().iter();
    let mut found: Vec<_> = elements
        .map(|it| it.pointer(field).unwrap().as_str().unwrap())
        .collect();
    found.sort_unstable();
    found
}

#[test]
fn gaps_are_shown_and_the_fewest_tests_close_them() {
    let work = size("", &[0, 30]);
    work.judge(HARDEN)
        .exits(1)
        .prints("size/reference.c:3:8 passes the tests, but gets WA")
        .prints("now │ puts(n > 20 ?")
        .prints("input │ 20\n")
        .prints("25%: the tests catch 1 of 4 mutants")
        .prints("3 gaps, which --write closes with 2 tests");
    assert_eq!(work.path("size/tests").read_dir().unwrap().count(), 2);

    let report = harden(&work, "--write", 0);
    let files = each(&report["new_tests"], "/file");
    let mut written: Vec<_> = files.iter().map(|file| work.read(file)).collect();
    written.sort();
    assert_eq!(written, ["19\n", "20\n"]);

    let report = harden(&work, "", 0);
    assert_eq!(
        (&report["score"], &report["gaps"]),
        (&json!(100.0), &json!([]))
    );
}

#[test]
fn solutions_are_mutated_in_every_language_and_both_places() {
    let solutions = [
        ("cpp", "size/submissions/accepted/a.cpp", sizing("")),
        (
            "rust",
            "size/submissions/accepted/a.rs",
            "fn main() { let text = std::io::read_to_string(std::io::stdin()).unwrap();\n\
             print!(\"{}\", if text.trim().parse::<u8>().unwrap() >= 20 { \"big\" } else { \"small\" }) }"
                .into(),
        ),
        (
            "python",
            "submissions/size/accepted/a.py",
            "print('big' if int(input()) >= 20 else 'small')".into(),
        ),
        (
            "java",
            "submissions/size/accepted/Main.java",
            "class Main { public static void main(String[] a) {\n\
             System.out.print(new java.util.Scanner(System.in).nextInt() >= 20 ? \"big\" : \"small\"); } }"
                .into(),
        ),
    ];
    let work = size("", &[0, 30]);
    work.write(
        "size/problem.toml",
        SPEC.replace("int(0, 30)", "choice(\"0\", \"19\", \"20\", \"30\")"),
    );
    work.write("size/submissions/wrong_answer/w.c", sizing("n++;"));
    let mut expected = vec!["size/reference.c"; 3];
    for (_, file, text) in solutions.iter().filter(|it| has_language(it.0)) {
        work.write(file, text);
        expected.extend([*file; 3]);
    }
    expected.sort_unstable();
    let report = harden(&work, "", 1);
    assert_eq!(each(&report["gaps"], "/submission"), expected);
    assert_eq!(each(&report["new_tests"], "/input"), ["19\n", "20\n"]);
}

#[test]
fn endless_uncompilable_and_equivalent_mutants_are_told_apart() {
    let work = size("[limits]\ntime = \"1h\"\n", &[0, 19, 20, 30]);
    let twist = "_Static_assert(sizeof(char) - 0, \"\"); volatile char busy = 'a'; while (busy) busy--; n = n;";
    work.write("size/reference.c", sizing(twist));
    let report = harden(&work, "", 0);
    assert_eq!(
        report["mutants"],
        json!({"total": 8, "not_tried": 0, "not_compiled": 1, "caught": 5, "cut_off": 1, "gaps": 0, "survivors": 2})
    );
    assert_eq!(
        report["survivors"][0]["mutation"]["kind"],
        "dropped_statement"
    );
    assert_eq!(report["survivors"][0]["runs"], 31);
    work.judge(HARDEN).prints("is possibly equivalent");
}

#[test]
fn a_class_is_searched_for_wrong_programs_that_pass() {
    let work = size("", &[0, 19, 20, 30]);
    work.write("class/s01.c", sizing("n += 0;"))
        .write("class/s02.c", sizing("if (n == 7) n = 25;"))
        .write("class/s03.c", sizing("n++;"))
        .write("class/s04.c", "not C")
        .write("late.c", sizing("if (n % 20 == 7) return 1;"));
    let report = harden(&work, "class late.c --write", 0);
    assert_eq!(
        each(&report["gaps"], "/submission"),
        ["class/s02.c", "late.c"]
    );
    assert_eq!(report["gaps"][0]["mutation"], Value::Null);
    assert_eq!(each(&report["new_tests"], "/input"), ["7\n"]);
    assert_eq!(
        report["submissions"],
        json!({"total": 5, "not_tried": 0, "not_compiled": 1, "caught": 1, "cut_off": 0, "gaps": 2, "survivors": 1})
    );
    assert_eq!(work.result("late.c -p size")["verdict"], "RE");
}

#[test]
fn the_first_stored_test_leaves_the_generated_ones_in_place() {
    for groups in ["", "[[group]]\nname = \"all\"\n"] {
        let work = size(groups, &[]);
        let tests = || work.result("size/reference.c -p size")["tests"].clone();
        let before = tests().as_array().unwrap().len();
        work.write("size/tests/harden-00000000.in", "7\n");
        assert!(before > 10);
        assert_eq!(tests().as_array().unwrap().len(), before + 1);
    }
}

#[test]
fn new_tests_fit_a_group() {
    let groups = "[[group]]\nname = \"low\"\nwhere = \"n <= 5\"\n[[group]]\nname = \"high\"\nwhere = \"n >= 20\"\n";
    let work = size(groups, &[0, 30]);
    work.write("wrong.c", sizing("if (n == 3 || n == 9) n = 25;"));
    let report = harden(&work, "wrong.c --write", 0);
    assert_eq!(each(&report["new_tests"], "/input"), ["20\n", "3\n"]);
    work.judge("run size/reference.c -p size").exits(0);

    let work = size(
        "[[group]]\nname = \"easy\"\n[[group]]\nname = \"hard\"\n",
        &[0, 19],
    );
    let report = harden(&work, "--write", 0);
    let [file] = each(&report["new_tests"], "/file")[..] else {
        panic!("{report:#}")
    };
    assert!(file.starts_with("size/tests/hard/harden-"), "{file}");
}

#[test]
fn what_cannot_be_hardened_is_refused_with_the_cure() {
    let work = size("", &[0, 30]);
    work.judge("harden 2206 --write")
        .exits(2)
        .says("no folder to write to");
    work.judge("harden 2206")
        .exits(2)
        .says("submissions/2206/accepted/");
    work.judge("harden size absent.c")
        .exits(2)
        .says("cannot read absent.c");
    work.write("size/tests/0.ans", "big\n");
    work.judge(HARDEN)
        .exits(2)
        .says("gets WA on 0")
        .says("nothing was learned");
    work.write("size/problem.toml", "reference = \"reference.c\"");
    work.judge(HARDEN).exits(2).says("no way to make inputs");
    Workspace::with_sum("")
        .judge("harden sum")
        .exits(2)
        .says("no reference");
}

#[test]
fn the_budget_ends_a_search_that_never_runs_dry() {
    let work = size("", &[0, 19, 20, 30]);
    work.write("size/problem.toml", SPEC.replace("30", "1e9"))
        .write("size/submissions/accepted/a.c", sizing(""));
    let report = work
        .judge("harden size --for 1s --format json")
        .exits(0)
        .json();
    assert_eq!(
        each(&report["survivors"], "/submission"),
        ["size/submissions/accepted/a.c"]
    );
}

/// Without the sandbox a program can say that it has been reached.
#[test]
fn ctrl_c_reports_what_is_known_and_writes_nothing() {
    let work = size("[limits]\ntime = \"1m\"\n", &[0, 30]);
    let stalled = work.path("stalled");
    let stall = format!("if (n == 7) fclose(fopen({stalled:?}, \"w\")), sleep(100);");
    work.write("slow.c", sizing(&stall));
    let mut judge = work
        .command(&format!(
            "{HARDEN} slow.c --write --sandbox none --format json"
        ))
        .stdout(File::create(work.path("out")).unwrap())
        .stderr(File::create(work.path("err")).unwrap())
        .spawn()
        .unwrap();
    wait_until("the search has begun", || stalled.exists());
    let id = rustix::process::Pid::from_child(&judge);
    rustix::process::kill_process(id, rustix::process::Signal::INT).unwrap();
    assert_eq!(judge.wait().unwrap().code(), Some(130));
    let report: Value = serde_json::from_str(&work.read("out")).unwrap();
    assert_eq!(report["mutants"]["caught"], 1);
    assert_eq!(work.path("size/tests").read_dir().unwrap().count(), 2);
}
