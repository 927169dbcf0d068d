//! Checker conventions, named files and drivers in `problem.toml`.

use super::{CMS, KATTIS, TESTLIB, checker};
use crate::run::{c_program, printing};
use crate::support::{RIGHT_C, Workspace, assert_verdict, has_language, linux_levels};

#[test]
fn each_convention_accepts_rejects_and_gives_partial_scores() {
    let conventions = [
        (
            "testlib",
            TESTLIB,
            "WA",
            r#"if (output == 2) return fputs("points 2.5 near", stderr), 7; if (output != answer) return fputs("far", stderr), 1;"#,
        ),
        (
            "testlib",
            TESTLIB,
            "WA",
            r#"if (output == 2) return fputs("partially correct (25) near", stderr), 25; if (output != answer) return fputs("far", stderr), 1;"#,
        ),
        (
            "cms",
            CMS,
            "WA",
            r#"puts(output == answer ? "1.0" : output == 2 ? "0.25" : "0"); fputs("far", stderr);"#,
        ),
        (
            "kattis",
            KATTIS,
            "AC",
            r#"if (strcmp(given[4], "flag")) return 1; feedback("score.txt", output == 2 ? "2.5" : "10"); feedback("judgemessage.txt", "far"); return output == answer || output == 2 ? 42 : 43;"#,
        ),
    ];
    for (kind, order, partial, body) in conventions {
        let work = Workspace::with_sum(&format!(
            "[checker]\nkind = \"{kind}\"\nprogram = \"check.c\"\nfull_score = 10\narguments = [\"flag\"]"
        ));
        work.write("sum/check.c", checker(order, body))
            .write("class/1.c", RIGHT_C)
            .write("class/2.c", printing("2"))
            .write("class/3.c", printing("9"));
        for level in linux_levels().chain(["none"]) {
            let results = work
                .judge(&format!(
                    "run class -p sum --no-explain --format json --sandbox {level}"
                ))
                .results();
            let marks: Vec<_> = results
                .iter()
                .map(|it| format!("{} {}", it["verdict"].as_str().unwrap(), it["score"]))
                .collect();
            assert_eq!(
                marks,
                ["AC 100", &format!("{partial} 25"), "WA 0"],
                "{kind} {level}: {results:#?}"
            );
            assert_verdict(&results[2], "WA", "far");
        }
    }
}

#[test]
fn an_end_outside_the_convention_is_a_fault() {
    let faults = [
        ("kattis", "return 0;", "code 0"),
        ("cms", "puts(\"1.5\");", "between 0 and 1"),
        ("cms", "puts(\"yes\");", "did not print a score"),
    ];
    for (kind, body, message) in faults {
        let work = Workspace::with_sum(&format!(
            "[checker]\nkind = \"{kind}\"\nprogram = \"check.c\""
        ));
        assert_verdict(
            &work
                .write("sum/check.c", checker(CMS, body).replace("first(3)", "0"))
                .submit("sol.c", RIGHT_C),
            "JE",
            message,
        );
    }
}

#[test]
fn a_problem_can_name_its_files() {
    let work = Workspace::with_sum(
        "reference = \"ref.c\"\n[files]\ninput = \"sum.in\"\noutput = \"sum.out\"",
    );
    let with_files = RIGHT_C.replace("int a, b;", "int a, b; puts(\"debug\"); freopen(\"sum.in\", \"r\", stdin); freopen(\"sum.out\", \"w\", stdout);");
    work.write("sum/ref.c", &with_files)
        .write("sum/tests/2.in", "4 5\n")
        .write("files.c", with_files);
    for level in linux_levels().chain(["none"]) {
        work.judge(&format!("run files.c -p sum --sandbox {level}"))
            .exits(0);
    }
    assert_verdict(
        &work.submit("streams.c", RIGHT_C),
        "WA",
        "nothing was written to sum.out",
    );
    work.write("sum/problem.toml", "[files]\ninput = \"../x\"")
        .judge("run files.c -p sum")
        .exits(2)
        .says("not a plain file name");
}

#[test]
fn a_driver_is_built_with_the_submission() {
    let exercises = [
        ("c", "main.c", c_program("int add(int, int); printf(\"%d\", add(a, b));"), "my add.c", "int add(int a, int b) { return a + b; }"),
        ("python", "main.py", "from solution import add\nprint(add(1, 2))".into(), "main.py", "def add(a, b): return a + b"),
        ("rust", "main.rs", "mod solution; fn main() { println!(\"{}\", solution::add(1, 2)); }".into(), "hw.rs", "pub fn add(a: i32, b: i32) -> i32 { a + b }"),
        ("java", "Main.java", "class Main { public static void main(String[] a) { System.out.println(Solution.add(1, 2)); } }".into(), "hw-1.java", "class Solution { static int add(int a, int b) { return a + b; } }"),
    ];
    for (language, driver, text, name, function) in exercises
        .into_iter()
        .filter(|(language, ..)| has_language(language))
    {
        let work = Workspace::with_sum("");
        work.write(format!("sum/include/{language}/{driver}"), text);
        assert_verdict(&work.submit(name, function), "AC", "");
        assert_verdict(
            &work.submit(name, function.replace("a + b", "a * b")),
            "WA",
            "got `2`",
        );
    }
}

#[test]
fn an_unreadable_driver_is_an_error_of_the_problem() {
    let work = Workspace::with_sum("");
    work.write("sol.c", "int sum(int a, int b) { return a + b; }");
    std::os::unix::fs::symlink("moved", work.path("sum/include")).unwrap();
    work.judge("run sol.c -p sum")
        .exits(2)
        .says("cannot read sum/include");
}
