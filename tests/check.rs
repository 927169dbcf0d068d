//! `judge check`: each error and each warning, and silence on a sound problem.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::Value;

use crate::support::{RIGHT_C, Ran, Workspace, has_language, is_root, skip};

const WRONG_C: &str = "#include <stdio.h>\nint main(void) { puts(\"0\"); }\n";
const DESCRIBED: &str = "reference = \"right.c\"\ninput = \"a: int(1, 9)  b: int(1, 9)\"\n";

/// `sum` with a reference, whose tests reach every bound.
fn described() -> Workspace {
    let work = Workspace::with_sum(DESCRIBED);
    work.write("sum/right.c", RIGHT_C)
        .write("sum/tests/low.in", "1 1\n")
        .write("sum/tests/high.in", "9 9\n");
    work
}

fn findings(ran: &Ran) -> Vec<Value> {
    let of_problem = |result: &Value| result["findings"].as_array().unwrap().clone();
    ran.results().iter().flat_map(of_problem).collect()
}

/// The one finding on `sum`.
#[track_caller]
fn finding(work: &Workspace, severity: &str, step: &str, words: &str) -> Value {
    let ran = work.judge("check sum --format json");
    let [only] = <[_; 1]>::try_from(findings(&ran)).unwrap();
    assert_eq!(
        [&only["severity"], &only["step"]],
        [severity, step],
        "{only:#}"
    );
    assert!(
        only["message"].as_str().unwrap().contains(words),
        "{only:#}"
    );
    ran.exits(match severity {
        "warning" => 0,
        "error" => 1,
        _ => 3,
    });
    only
}

#[test]
fn a_new_problem_is_clean_from_the_repository_and_from_its_own_folder() {
    let work = Workspace::new();
    work.judge("new problems/sum").exits(0);
    // Far from the solutions' time on any machine.
    let check = "check --strict --time-limit 20s";
    for line in [
        check,
        &format!("{check} problems"),
        &format!("{check} sum sum"),
    ] {
        work.judge(line)
            .exits(0)
            .prints("2 submissions")
            .prints("1 problem in")
            .prints("0 errors, 0 warnings");
    }
    let mut inside = work.command(&format!("{check} --format json"));
    let result = Ran::of(inside.current_dir(work.path("problems/sum")))
        .exits(0)
        .result();
    assert_eq!(result["problem"], "sum");
    assert_eq!(result["submissions"].as_array().unwrap().len(), 2);
    assert!(result["suggested_time_limit_ms"].as_f64().unwrap() >= 1000.0);
}

#[test]
fn having_checked_nothing_is_a_failure() {
    let work = Workspace::new();
    work.judge("check").exits(2).says("nothing to check");
    work.write("problems/notes/readme.txt", "");
    work.judge("check").exits(2).says("nothing to check");
    work.judge("check nowhere")
        .exits(2)
        .says("no problem `nowhere`");
}

#[test]
fn a_broken_spec_is_a_finding_and_the_others_are_still_checked() {
    let work = described();
    work.write("problems/a/problem.toml", "title = \"A\"\ntitel = 1\n")
        .write("problems/lost/problem.tml", "");
    work.copy_tree(&work.path("sum"), "problems/sum");
    let ran = work.judge("check --format json").exits(1);
    assert_eq!(ran.json()["passed"], false);
    let [broken, lost] = <[_; 2]>::try_from(findings(&ran)).unwrap();
    assert_eq!(broken["file"], "problems/a/problem.toml");
    assert_eq!(broken["line"], 2);
    assert_eq!(lost["severity"], "warning");
    assert_eq!(ran.results()[2]["tests"], 3);
}

#[test]
fn a_folder_of_tests_that_cannot_be_paired_is_an_error() {
    let work = described();
    work.write("problems/plain/1.in", "")
        .write("problems/plain/1.ans", "")
        .write("problems/plain/1.sol", "");
    work.copy_tree(&work.path("sum"), "problems/sum");
    work.judge("check")
        .exits(1)
        .prints("claim the same place")
        .prints("1 error, 0 warnings");
}

#[test]
fn every_invalid_test_is_named_with_its_line() {
    let work = described();
    work.write("sum/tests/2.in", "1 10\n")
        .write("sum/samples/1.in", "1 2\n3\n");
    let found = findings(&work.judge("check sum --format json").exits(1));
    let places: Vec<_> = found
        .iter()
        .map(|it| format!("{}:{}", it["file"].as_str().unwrap(), it["line"]))
        .collect();
    assert_eq!(places, ["sum/samples/1.in:2", "sum/tests/2.in:1"]);
}

#[test]
fn a_stored_answer_must_match_the_reference() {
    let work = described();
    work.write("sum/samples/1.in", "2 2\n")
        .write("sum/samples/1.ans", "5\n");
    assert_eq!(
        finding(&work, "error", "reference", "disagrees")["file"],
        "sum/samples/1.ans"
    );

    let work = Workspace::new();
    work.write("sum/problem.toml", "reference = \"builtin:12886\"")
        .write("sum/tests/1.in", "1 1 1\n")
        .write("sum/tests/1.ans", "0\n");
    finding(&work, "error", "reference", "disagrees");
}

#[test]
fn a_reference_must_compile_finish_and_be_deterministic() {
    let work = Workspace::with_sum("reference = \"right.c\"");
    work.write("sum/right.c", "int main(void) {\n  return missing;\n}\n");
    assert_eq!(
        finding(&work, "error", "spec", "does not compile")["line"],
        2
    );

    work.write("sum/right.c", "int main(void) { return 3; }\n");
    finding(&work, "error", "reference", "gets RE on the test 1");

    let clock = "#include <stdio.h>\n#include <time.h>\n\
        int main(void) { struct timespec t; clock_gettime(CLOCK_REALTIME, &t); printf(\"%ld %ld\\n\", (long) t.tv_sec, t.tv_nsec); }\n";
    work.write("sum/right.c", clock);
    finding(&work, "error", "reference", "not deterministic");
    std::fs::remove_file(work.path("sum/tests/1.ans")).unwrap();
    finding(&work, "error", "reference", "not deterministic");
}

#[test]
fn a_checker_must_accept_the_answer_and_reject_empty_cut_and_junk_output() {
    if !has_language("python") {
        return;
    }
    let messages = |body: &str| {
        let work = Workspace::with_sum("[checker]\nprogram = \"checker.py\"");
        let checker = format!(
            "import sys\nout, ans = (open(it).read().split() for it in sys.argv[2:])\n{body}\n"
        );
        work.write("sum/checker.py", checker)
            .write("sum/tests/1.ans", "3 4\n");
        let mut found = findings(&work.judge("check sum --format json"));
        found.retain(|it| it["step"] == "checker");
        assert!(
            found
                .iter()
                .all(|it| it["severity"] == "error" && it["file"] == "sum/checker.py")
        );
        let first_words = |it: &Value| {
            it["message"]
                .as_str()
                .unwrap()
                .split(" on ")
                .next()
                .unwrap()
                .to_owned()
        };
        found.iter().map(first_words).collect::<Vec<_>>()
    };
    assert!(messages("sys.exit(out != ans)").is_empty());
    assert_eq!(messages("sys.exit(1)"), ["the checker rejects the answer"]);
    assert_eq!(
        messages("sys.exit(any(a != b for a, b in zip(out, ans)))"),
        [
            "the checker accepts an empty output",
            "the checker accepts the first half of the answer"
        ]
    );
    assert_eq!(
        messages("sys.exit(out != ans and len(out) <= len(ans))"),
        ["the checker accepts junk"]
    );
    assert_eq!(
        messages("sys.exit(list(map(int, out)) != list(map(int, ans)))"),
        ["given junk"]
    );
}

#[test]
fn submissions_in_both_places_must_get_the_verdict_of_their_folder() {
    let work = described();
    work.write("sum/submissions/wrong_answer/zero.c", WRONG_C)
        .write("submissions/sum/accepted/right.c", RIGHT_C);
    work.judge("check sum").exits(0).prints("2 submissions");

    work.write("sum/submissions/wrong_answer/right.c", RIGHT_C)
        .write("submissions/sum/accepted/zero.c", WRONG_C);
    work.judge("check sum")
        .exits(1)
        .prints("sum/submissions/wrong_answer/right.c gets AC, but its folder expects WA")
        .prints("submissions/sum/accepted/zero.c gets WA, but its folder expects AC")
        .prints("expected │ - 3");
}

#[test]
fn a_missing_compiler_is_a_fault_and_no_error_of_the_problem() {
    let work = described();
    let mut command = work.command("check sum --format json");
    let ran = Ran::of(command.env("PATH", work.path("nothing"))).exits(3);
    assert_eq!(findings(&ran)[0]["severity"], "fault");
}

#[test]
fn a_cache_that_takes_no_tests_is_a_fault_too() {
    if !is_root() {
        return skip("root, to become another user,");
    }
    let work = described();
    let check = || Ran::of(&mut work.command_as_user("check sum --format json"));
    check().exits(0);
    let shelves = work.path("home/cache/*/tests");
    let shelf = glob::glob(shelves.to_str().unwrap()).unwrap().next();
    let shelf = shelf.unwrap().unwrap();
    fs::remove_dir_all(&shelf).unwrap();
    fs::create_dir(&shelf).unwrap();
    fs::set_permissions(&shelf, fs::Permissions::from_mode(0o555)).unwrap();
    let finding = &findings(&check().exits(3))[0];
    assert_eq!([&finding["severity"], &finding["step"]], ["fault", "tests"]);
}

#[test]
fn a_bound_that_no_test_reaches_is_a_warning_which_fails_only_when_strict() {
    let work = described();
    work.write("sum/tests/high.in", "9 8\n");
    let warning = finding(
        &work,
        "warning",
        "tests",
        "`b` is never above 8, but may be 9",
    );
    assert!(!warning["message"].as_str().unwrap().contains("`a`"));
    assert_eq!(warning["file"], "sum/problem.toml");
    assert_eq!(warning["line"], 2);
    work.judge("check sum --strict")
        .exits(1)
        .prints("0 errors, 1 warning");
}

#[test]
fn bounds_are_followed_into_blocks_and_lengths() {
    let input =
        "t: int(1, 2)\nrepeat t { x: real(0, 1, digits = 2)  s: string(int(1, 50), \"ab\") }";
    let work = Workspace::with_sum(&format!("input = '''\n{input}\n'''"));
    work.write("sum/tests/1.in", "2\n0.00 a\n0.50 abab\n");
    work.judge("check sum")
        .prints("`t` is never below 2, but may be 1")
        .prints("`x` is never above 0.50, but may be 1.00")
        .prints("the length of `s` is never above 4, but may be 50");
}

#[test]
fn a_bound_that_no_valid_input_reaches_is_no_warning() {
    let work = described();
    work.write("sum/tests/high.in", "9 8\n");
    let refuses_nine = "#include <stdio.h>\nint main(void) { int a, b; scanf(\"%d %d\", &a, &b); return b == 9; }\n";
    work.write(
        "sum/problem.toml",
        format!("{DESCRIBED}validator = \"valid.c\""),
    )
    .write("sum/valid.c", refuses_nine);
    assert_eq!(
        findings(&work.judge("check sum --format json")),
        [] as [Value; 0]
    );
    work.write(
        "sum/problem.toml",
        DESCRIBED.replace("9)\"", "9); require b * b != 81\""),
    );
    assert_eq!(
        findings(&work.judge("check sum --format json")),
        [] as [Value; 0]
    );
}

#[test]
fn nearly_equal_answers_are_a_warning() {
    let work = Workspace::with_sum("reference = \"right.c\"");
    work.write("sum/right.c", RIGHT_C)
        .write("sum/tests/other.in", "5 5\n");
    for a in 2..10 {
        work.write(format!("sum/tests/{a}.in"), format!("{a} {}\n", 3 - a));
    }
    finding(
        &work,
        "warning",
        "answers",
        "9 of 10 tests have the same answer, `3`",
    );
    work.write("sum/tests/2.in", "2 2\n");
    assert!(findings(&work.judge("check sum --format json")).is_empty());
}

#[test]
fn a_tolerance_that_lets_a_wrong_integer_pass_is_a_warning() {
    let spec = "reference = \"right.c\"\n[checker]\ntolerance = 1e-6\n";
    let work = Workspace::with_sum(spec);
    work.write("sum/right.c", RIGHT_C);
    assert!(findings(&work.judge("check sum --format json")).is_empty());
    work.write("sum/tests/2.in", "999999999 1\n");
    finding(
        &work,
        "warning",
        "answers",
        "1000000001 pass for the integer 1000000000",
    );
    work.write("sum/problem.toml", format!("{spec}exact_integers = true"));
    assert!(findings(&work.judge("check sum --format json")).is_empty());
}

#[test]
fn answers_that_no_program_confirms_are_a_warning() {
    let work = Workspace::with_sum("");
    finding(&work, "warning", "reference", "no program confirms");
    work.write("sum/submissions/accepted/right.c", RIGHT_C);
    assert!(findings(&work.judge("check sum --format json")).is_empty());
}

/// The programs count their own CPU time, so the machine's speed and load do not matter.
#[test]
fn right_and_slow_solutions_near_the_limit_are_a_warning() {
    let taking = |ms: u32| {
        format!(
            "#include <stdio.h>\n#include <time.h>\nint main(void) {{ while (clock() < {ms} * (CLOCKS_PER_SEC / 1000)) {{}} puts(\"3\"); }}\n"
        )
    };
    let work = Workspace::with_sum("[limits]\ntime = \"500ms\"");
    work.write("sum/submissions/accepted/right.c", taking(260));
    let warning = finding(&work, "warning", "limits", "accepted/right.c takes");
    assert_eq!(warning["help"], "try a limit of 1 s");
    assert_eq!(warning["line"], 2);

    work.write("sum/submissions/accepted/right.c", RIGHT_C)
        .write("sum/submissions/time_limit_exceeded/near.c", taking(520))
        .write("sum/submissions/time_limit_exceeded/far.c", taking(60_000));
    let warning = finding(&work, "warning", "limits", "near.c takes");
    assert!(!warning["message"].as_str().unwrap().contains("far.c"));
    assert_eq!(warning["help"], "try a limit of 300 ms");
}
