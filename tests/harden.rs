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

#[test]
fn a_change_far_into_a_line_is_shown_and_marked() {
    let work = size("", &[0, 30]);
    let padding = format!("/* {} */ puts", "é".repeat(500));
    work.write("size/reference.c", sizing("").replace("puts", &padding));
    let (quoted, blanks) = ("é".repeat(38), " ".repeat(51));
    work.judge(HARDEN)
        .exits(1)
        .prints(&format!("was │ …{quoted} */ puts(n >= 20 ?"))
        .prints(&format!("now │ …{quoted} */ puts(n > 20 ?"))
        .prints(&format!("│ {blanks}^\n"));
}

/// Accepts the inputs of `SPEC`, with the exit codes of Kattis.
const VALIDATOR: &str = "#include <stdio.h>\nint main() { int n; char end;\n\
    return scanf(\"%9d%c\", &n, &end) == 2 && end == '\\n' && getchar() < 0 && n >= 0 && n <= 30 ? 42 : 43; }\n";

#[test]
fn a_package_is_hardened_by_edits_that_its_validator_allows() {
    let work = Workspace::new();
    work.write("size/problem.yaml", "name: Size\n")
        .write("size/input_validators/range.c", VALIDATOR)
        .write("size/submissions/accepted/a.c", sizing(""))
        .write("legal.c", sizing("if (n < 0 || n > 30) return 1;"));
    for (n, answer) in [(0, "small\n"), (30, "big\n")] {
        work.write(format!("size/data/secret/{n}.in"), format!("{n}\n"))
            .write(format!("size/data/secret/{n}.ans"), answer);
    }
    work.write("wrong.c", sizing("n++;"));
    work.judge("run wrong.c -p size").exits(0);

    let report = harden(&work, "legal.c --write", 0);
    assert_eq!(each(&report["new_tests"], "/input"), ["19\n", "20\n"]);
    assert_eq!(report["submissions"]["gaps"], 0);
    let files = each(&report["new_tests"], "/file");
    let mut answers = Vec::from_iter(files.iter().map(|it| work.read(&it.replace(".in", ".ans"))));
    answers.sort();
    assert_eq!(answers, ["big\n", "small\n"]);
    assert_eq!(work.result("wrong.c -p size")["verdict"], "WA");
}

#[test]
fn a_function_behind_a_driver_needs_only_a_validator_that_refuses_nonsense() {
    let work = Workspace::new();
    let spec = "reference = \"reference.c\"\nvalidator = \"range.c\"\n";
    let driver = "#include <stdio.h>\nint big(int);\n\
        int main() { int n; if (scanf(\"%d\", &n) == 1) printf(\"%d\\n\", big(n)); }\n";
    work.write("size/problem.toml", spec)
        .write("size/include/c/driver.c", driver)
        .write("size/reference.c", "int big(int n) { return n == 20; }\n")
        .write("size/range.c", VALIDATOR)
        .write("size/tests/1.in", "30\n");
    let report = harden(&work, "--extremes 1", 0);
    assert_eq!(each(&report["extremes"], "/input"), ["20\n"]);

    work.write("size/range.c", "int main() { return 0; }\n");
    work.judge(HARDEN).exits(2).says("accepts even nonsense");
}

/// Each counts the steps of Collatz's sequence, and holds code in which a probe would not compile.
const COLLATZ: [(&str, &str, &str); 3] = [
    (
        "c",
        "reference.c",
        "#include <stdio.h>\n#define int long long\nenum { ONE = 1 };\nsigned main() {\n\
         static int steps = ONE - 1; int n, spare[ONE + 1] = {0}; scanf(\"%lld\", &n);\n\
         for (; n != 1; steps++) switch (n % 2) { case ONE + 0: n = 3 * n + 1; break; default: n /= 2; }\n\
         printf(\"%lld\\n\", steps + spare[ONE]); }\n",
    ),
    (
        "cpp",
        "reference.cpp",
        "#include <cstdio>\n#include <vector>\nconst int one = 1;\nint main() {\n\
         constexpr int two = one + one; std::vector<int> seen; int n; std::scanf(\"%d\", &n);\n\
         if constexpr (two > one) while (n != 1) seen.push_back(n = n % two ? 3 * n + 1 : n / two);\n\
         std::printf(\"%zu\\n\", seen.size()); }\n",
    ),
    (
        "python",
        "reference.py",
        "from __future__ import annotations\nn, len = int(input()), 0\nwhile(n != 1):\n\
         \tn = 3 * n + 1 if n % 2 else n // 2\n\tlen += 1  # a step\nprint(*[] + [f'{len + 0}'])\n",
    ),
];

#[test]
fn extremes_reach_the_highest_value_on_the_way_and_the_longest_run() {
    for (_, file, text) in COLLATZ.iter().filter(|it| has_language(it.0)) {
        let work = Workspace::new();
        let spec = format!("reference = \"{file}\"\ninput = 'n: int(1, 60)'\n");
        work.write("size/problem.toml", spec)
            .write(format!("size/{file}"), text)
            .write("size/tests/1.in", "7\n");
        let report = harden(&work, "--extremes 1 --write", 0);
        let [extreme] = &report["extremes"].as_array().unwrap()[..] else {
            panic!("{report:#}")
        };
        let reach = |code: &str, quantity: &str| {
            let mut reaches = extreme["reaches"].as_array().unwrap().iter();
            let reach =
                reaches.find(|it| it["place"]["code"] == code && it["quantity"] == quantity);
            reach.map(|it| json!([it["tested"], it["reading"]]))
        };
        assert_eq!(
            reach("3 * n + 1", "highest"),
            Some(json!([52, 9232])),
            "{file}"
        );
        let condition = if file.ends_with("py") {
            "(n != 1)"
        } else {
            "n != 1"
        };
        assert_eq!(
            reach(condition, "rounds_in_a_row"),
            Some(json!([16, 112])),
            "{file}"
        );
        let written = work.read(extreme["file"].as_str().unwrap());
        assert!(["54\n", "55\n"].contains(&&*written), "{written}");
    }
}

#[test]
fn an_extreme_names_the_programs_that_it_catches() {
    let (_, file, text) = COLLATZ[0];
    let work = Workspace::new();
    work.write("size/problem.toml", SPEC.replace("0, 30", "1, 30"))
        .write(format!("size/{file}"), text)
        .write("size/tests/1.in", "7\n")
        .write(
            "class/s01.c",
            text.replace("3 * n + 1", "(3 * n + 1) % 8192"),
        )
        .write("class/s02.c", text.replace("3 * n", "n * 3"));
    work.judge(&format!("{HARDEN} class --extremes 1"))
        .exits(1)
        .prints("input │ 27\n")
        .prints("(tests: ")
        .prints("catches │ class/s01.c, which gets WA\n     Found 1 input");
    assert_eq!(work.path("size/tests").read_dir().unwrap().count(), 1);
}

/// Counts the numbers up to 60 that `n` reaches by doubling and by taking 7 away.
const ARRAY_QUEUE: &str = r#"#include <stdio.h>
int queue[64], seen[64], head, tail;
void push(int n) { if (n > 0 && n <= 60 && !seen[n]) seen[n] = 1, queue[tail++] = n; }
int main(void) {
    int n;
    scanf("%d", &n);
    push(n);
    while (head < tail) { n = queue[head++]; push(2 * n); push(n - 7); }
    printf("%d\n", tail);
}
"#;

#[test]
fn a_named_program_steers_beside_the_reference_and_shows_its_queue_in_an_array() {
    let work = Workspace::new();
    let spec = "reference = \"reference.c\"\ninput = 'n: int(1, 60)'\n";
    work.write("size/problem.toml", spec)
        .write(
            "size/reference.c",
            ARRAY_QUEUE.replace("head < tail", "tail - head"),
        )
        .write("size/tests/1.in", "7\n")
        .write("s01.c", ARRAY_QUEUE);
    let report = harden(&work, "s01.c --extremes 3", 0);
    assert_eq!(report["watched"], json!(["size/reference.c", "s01.c"]));
    let extremes = report["extremes"].as_array().unwrap().iter();
    let reaches = extremes.flat_map(|extreme| extreme["reaches"].as_array().unwrap());
    let longest = reaches
        .filter(|it| it["quantity"] == "size" && it["place"]["code"] == "tail - head")
        .max_by_key(|it| it["reading"].as_u64())
        .map(|it| json!([it["file"], it["tested"], it["reading"]]));
    assert_eq!(longest, Some(json!(["s01.c", 2, 5])));
}

#[test]
fn a_streak_ends_when_its_loop_is_left_by_a_break() {
    let in_c = "#include <stdio.h>\nint main(void) { int n, k; scanf(\"%d\", &n);\n\
        for (int i = 0; i < 3; i++) if (n) for (k = 1; k < 99; k++) { if (k == n) break; } else k = 0;\n\
        printf(\"%d\\n\", k); }\n";
    let in_python = "n = int(input())\nfor i in range(3):\n\tk = 1\n\twhile k < 99:\n\
        \t\tif k == n: break\n\t\tk += 1\nprint(k)\n";
    let programs = [
        ("c", "reference.c", in_c),
        ("python", "reference.py", in_python),
    ];
    for (_, file, text) in programs.iter().filter(|it| has_language(it.0)) {
        let work = Workspace::new();
        let spec = format!("reference = \"{file}\"\ninput = 'n: int(1, 5)'\n");
        work.write("size/problem.toml", spec)
            .write(format!("size/{file}"), text)
            .write("size/tests/1.in", "2\n");
        let report = harden(&work, "--extremes 1", 0);
        let mut reaches = report["extremes"][0]["reaches"].as_array().unwrap().iter();
        let streak = reaches.find(|it| it["quantity"] == "rounds_in_a_row");
        let streak = streak.map(|it| json!([it["tested"], it["reading"]]));
        assert_eq!(streak, Some(json!([2, 5])), "{file}");
    }
}

#[test]
fn a_package_is_climbed_with_its_own_generator_and_told_to_list_the_new_test() {
    let work = Workspace::new();
    let generator = "#include <stdio.h>\n#include <stdlib.h>\n\
        int main(int count, char **words) { printf(\"%d\\n\", atoi(words[1]) % 16 ? 0 : 20); }\n";
    let list =
        "data:\n  secret:\n    data:\n      - long: {copy: long}\n      - any: any.c {seed}\n";
    work.write("size/problem.yaml", "name: Size\n")
        .write("size/generators/any.c", generator)
        .write("size/generators/generators.yaml", list)
        .write(
            "size/generators/long.in",
            format!("0{}\n", " 0".repeat(1 << 17)),
        )
        .write("size/submissions/accepted/right.c", sizing(""));
    work.judge("harden size --for 1h --seed 1 --extremes 1 --write")
        .exits(0)
        .prints("input │ 20\n")
        .says("beyond 1 test of that size")
        .says("list the new tests in generators/generators.yaml");
}
