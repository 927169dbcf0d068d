//! `new`, `validate`, `solve` and `gen`, and a teacher's own generators and validators.

use std::fs::File;

use crate::run::c_program;
use crate::support::{RIGHT_C, Ran, Workspace, assert_verdict};

const DESCRIBED: &str = "reference = \"ref.c\"\ninput = \"a: int(1, 1000) b: int(1, 1000)\"\n";

fn problem(spec: &str) -> Workspace {
    let work = Workspace::new();
    work.write("p/problem.toml", spec).write("p/ref.c", RIGHT_C);
    work
}

fn inputs(work: &Workspace, folder: &str, count: usize) -> Vec<String> {
    (1..=count)
        .map(|number| work.read(&format!("{folder}/{number:02}.in")))
        .collect()
}

#[test]
fn a_new_problem_works_and_replaces_nothing() {
    let work = Workspace::new();
    work.judge("new problems/sum").exits(0);
    work.judge("run problems/sum")
        .exits(0)
        .prints("1 AC, 1 WA; all as expected");
    work.judge("list").prints("Sum of an Array");
    work.judge("new problems/sum")
        .exits(2)
        .says("exists already");
}

#[test]
fn validate_gives_the_line_the_column_and_the_rule() {
    let work = Workspace::new();
    work.write("good", "2 2\r\n01 \r\n00")
        .write("bad", "2 2\n01\n0x\n")
        .write("unreachable", "3 1\nC*C\n");
    work.judge("validate -p 2206 good")
        .exits(0)
        .says("changed CRLF line ends to LF, removed trailing blanks, added the last newline");
    work.judge("validate -p 2206 good bad")
        .exits(1)
        .prints("valid good")
        .prints("invalid bad: line 3, column 2");
    let result = work.judge("validate -p 2206 bad --format json").result();
    assert_eq!(
        (&result["line"], &result["column"], &result["valid"]),
        (&3.into(), &2.into(), &false.into())
    );
    work.judge("validate -p 6087 unreachable").exits(1);
    work.judge("validate -p 2206 absent")
        .exits(2)
        .says("cannot read absent");
}

#[test]
fn solve_answers_valid_inputs_only() {
    let work = Workspace::new();
    work.write("good", "1 2 3").write("bad", "1 2 501\n");
    let piped = Ran::of(
        work.command("solve -p 12886")
            .stdin(File::open(work.path("good")).unwrap()),
    );
    assert_eq!(piped.exits(0).stdout, "1\n");
    work.judge("solve -p 12886 bad")
        .exits(1)
        .says("line 1, column 5");
}

#[test]
fn the_seed_varies_tests_and_editing_one_group_leaves_the_others_alone() {
    let generated = |top: &str, second: &str, jobs: usize| {
        let groups =
            format!("[[group]]\nname = \"a\"\ngenerate = 8\n[[group]]\nname = \"b\"\n{second}");
        let work = problem(&format!("{top}{DESCRIBED}{groups}")).own_cache();
        work.judge(&format!("gen -p p --out out -j {jobs}"))
            .exits(0);
        inputs(&work, "out/a", 8)
    };
    let original = generated("", "generate = 3", 1);
    assert_eq!(
        generated("", "generate = 9\nwhere = \"a < 50\"", 4),
        original
    );
    assert_ne!(
        generated("seed = \"secret\"\n", "generate = 3", 2),
        original
    );
}

#[test]
fn frozen_tests_are_the_same_tests() {
    let work = problem(&format!("{DESCRIBED}[[group]]\nname = \"all\"\n"));
    let hash = work
        .judge("gen -p p --out p/tests --format json")
        .exits(0)
        .json()["tests_hash"]
        .clone();
    assert_eq!(
        work.write("sol.c", RIGHT_C).result("sol.c -p p")["tests_hash"],
        hash
    );
    work.write("other/all/01.in", "precious");
    work.judge("gen -p p --out other").exits(2).says("--force");
    assert_eq!(work.read("other/all/01.in"), "precious");
}

#[test]
fn a_saved_counterexample_adds_to_the_generated_tests() {
    let work = problem(DESCRIBED);
    work.write("sol.c", c_program("puts(\"0\");"))
        .judge("stress sol.c -p p --save p/tests --no-explain")
        .exits(1);
    work.judge("gen -p p --out out").exits(0).prints("41 tests");
}

#[test]
fn source_files_serve_as_generator_and_validator() {
    let work = problem(&format!(
        "{DESCRIBED}validator = \"even.c\"\ngenerate = 5\ngenerator = {{ program = \"gen.c\", tests = 3 }}"
    ));
    work.write(
        "p/even.c",
        c_program("if (a % 2) return fputs(\"a is odd\", stderr), 1;"),
    );
    work.write("p/gen.c", "#include <stdio.h>\n#include <stdlib.h>\nint main(int n, char **v) { printf(\"%d 777 \\n\", atoi(v[1]) % 900 + 1); }");
    work.judge("gen -p p --out out").exits(0).prints("8 tests");
    let inputs = inputs(&work, "out/generated", 8);
    assert!(
        inputs
            .iter()
            .all(|input| input.split(' ').next().unwrap().parse::<i32>().unwrap() % 2 == 0),
        "{inputs:?}"
    );
    assert!(
        inputs[5..].iter().all(|input| input.ends_with(" 777\n")),
        "{inputs:?}"
    );
    work.write("odd", "1 1\n")
        .judge("validate -p p odd")
        .exits(1)
        .prints("a is odd");
    work.write("p/gen.c", c_program("puts(\"0 0\");"));
    assert_verdict(
        &work.write("sol.c", RIGHT_C).result("sol.c -p p"),
        "JE",
        "too few valid inputs",
    );
}

#[test]
fn a_description_that_nothing_satisfies_names_the_condition() {
    let work = problem(
        "reference = \"ref.c\"\ninput = \"a: int(1, 9) b: int(1, 9); require a * b == 11\"",
    );
    work.judge("gen -p p --out out")
        .exits(2)
        .says("a * b == 11");
}

#[test]
fn a_borrowed_builtin_never_panics() {
    let work = Workspace::with_sum("reference = \"builtin:2206\"");
    work.write("input", "no maze");
    let ran = work
        .judge("solve -p sum input")
        .exits(3)
        .says("judge validate -p 2206");
    assert!(!ran.stderr.contains("panicked"));
}
