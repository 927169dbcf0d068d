//! Whose a file is, and which problem it counts for.

use super::{RIGHT, WRONG, assert_concern, graded, homework, list, totals, zip};
use crate::support::{RIGHT_C, Workspace, has_language};

/// With the problems `sum` and `2206`; `expected` has a line for each match that is not missing.
#[track_caller]
fn assert_matches(files: &[&str], expected: &[&str]) {
    let work = Workspace::with_sum("");
    work.write(
        "class",
        zip(files.iter().map(|name| (name, format!("# {name}\n")))),
    );
    let found = work
        .judge("grade class -p sum -p 2206 --dry-run --format json")
        .exits(0)
        .json();
    let matches = list(&found, "matches")
        .iter()
        .filter(|found| found["status"] != "missing");
    let lines = matches.map(|found| {
        let what = found["files"].get(0).unwrap_or(&found["status"]);
        [&found["student"], &found["problem"], what]
            .map(|found| found.as_str().unwrap())
            .join(" ")
    });
    assert_eq!(lines.collect::<Vec<_>>(), expected);
}

#[test]
fn a_file_for_each_student_and_problem() {
    assert_matches(
        &[
            "hw/s01_sum.py",
            "hw/2206-s01.py",
            "hw/s02 sum.py",
            "hw/s03_sum.pdf",
        ],
        &[
            "s01 sum s01_sum.py",
            "s01 2206 2206-s01.py",
            "s02 sum s02 sum.py",
            "s03 sum unreadable",
        ],
    );
}

#[test]
fn a_folder_for_each_problem() {
    assert_matches(
        &["sum/s01.py", "2206/s01.py", "2206/s02/main.py"],
        &[
            "s01 sum sum/s01.py",
            "s01 2206 2206/s01.py",
            "s02 2206 2206/s02/main.py",
        ],
    );
}

#[test]
fn a_folder_for_each_problem_inside_a_wrapper() {
    assert_matches(
        &[
            "hw/sum/s01.py",
            "hw/sum/s02.py",
            "hw/sum/s03.py",
            "hw/2206/s01.py",
        ],
        &[
            "s01 sum sum/s01.py",
            "s01 2206 2206/s01.py",
            "s02 sum sum/s02.py",
            "s03 sum sum/s03.py",
        ],
    );
}

#[test]
fn a_class_of_one_is_not_taken_for_a_wrapper() {
    assert_matches(
        &["hw/s01/sum.py", "hw/s01/2206.py"],
        &["s01 sum sum.py", "s01 2206 2206.py"],
    );
}

#[test]
fn numbers_in_a_name_do_not_make_it_canvas() {
    assert_matches(
        &["a_2026_1_sum.py", "b_2026_1_sum.py"],
        &[
            "a_2026_1 sum a_2026_1_sum.py",
            "b_2026_1 sum b_2026_1_sum.py",
        ],
    );
}

#[test]
fn doubts_are_not_settled_by_a_guess() {
    assert_matches(
        &[
            "s01/sum.py",
            "s01/sum_final.py",
            "s02/sum_2206.py",
            "s03/main.py",
        ],
        &[
            "s01 sum ambiguous",
            "s02 sum ambiguous",
            "s02 2206 ambiguous",
        ],
    );
}

#[test]
fn a_dry_run_shows_the_matching_and_does_nothing() {
    let work = homework("").own_cache();
    work.write("class/s01/whatever.py", RIGHT)
        .write("class/s02/sum.pdf", "");
    work.judge("grade class --assignment hw.toml --out out --dry-run")
        .exits(0)
        .prints("s01\n  sum  whatever.py (Python")
        .prints("Needs a look\n  s02, sum: sum.pdf is not a program");
    assert!(!work.path("out").exists() && !work.path("cache").exists());
}

#[test]
fn each_file_that_does_not_count_is_named() {
    let work = homework("");
    work.write("class/s01/sum.py", RIGHT)
        .write("class/s01/other.py", WRONG)
        .write("class/s01/report.pdf", "");
    work.write("class/s02/sum.py", RIGHT)
        .write("class/s02/sum-1.py", RIGHT);
    work.write("class/s03/.DS_Store", "")
        .write("class/notes.md", "");
    let book = graded(&work);
    assert_eq!(totals(&book), "s01=100 s02=100 s03=0");
    assert_eq!(
        book["students"][0]["notes"][0],
        "not graded: other.py, report.pdf"
    );
    assert_concern(&book, Some("s01"), "other.py");
    assert_concern(&book, Some("s03"), "nothing was handed in");
    assert_concern(&book, None, "notes.md belongs to no student");
    assert_eq!(list(&book, "needs_a_look").len(), 3);
}

#[test]
fn a_header_is_found_only_among_the_students_own_files() {
    let work = homework("");
    let program = "#include \"a_1_2_all.h\"\n";
    work.write("class/a_1_2_all.h", RIGHT_C)
        .write("class/a_1_3_sum.c", "#include \"all.h\"\n");
    work.write("class/b_4_5_sum.c", program);
    work.write("class/c_6_7_sum.c", "#include \"all.h\"\n");
    work.write("class/d_8_9_sum-1.c", "#include \"all.h\"\n")
        .write("class/d_8_10_all-1.h", RIGHT_C);
    let book = graded(&work);
    assert_eq!(totals(&book), "1=100 4=0 6=0 8=100");
    assert_eq!(book["results"][1]["verdict"], "CE");
}

#[test]
fn projects_start_from_the_right_file() {
    if !["java", "rust"].into_iter().all(has_language) {
        return;
    }
    let work = homework("");
    let files = [
        ("s01/sum.py", "from tools import total\nprint(total())\n"),
        (
            "s01/tools/__init__.py",
            "def total(): return sum(map(int, input().split()))\n",
        ),
        (
            "s02/App.java",
            "public class App { public static void main(String[] x) { System.out.println(Sum.get()); } }",
        ),
        (
            "s02/Sum.java",
            "class Sum { static int get() { return 3; } }",
        ),
        (
            "s03/src/main.rs",
            "mod sum;\nfn main() { println!(\"{}\", sum::get()); }",
        ),
        ("s03/src/sum.rs", "pub fn get() -> u8 { 3 }"),
        (
            "s04/run.c",
            "#include <stdio.h>\nint get(void);\nint main(void) { printf(\"%d\", get()); }",
        ),
        ("s04/sum.c", "int get(void) { return 3; }"),
    ];
    work.write("class", zip(files));
    let book = graded(&work);
    assert_eq!(totals(&book), "s01=100 s02=100 s03=100 s04=100");
    assert_eq!(list(&book, "needs_a_look").len(), 0);
}

#[test]
fn a_later_attempt_without_a_program_does_not_undo_an_earlier_one() {
    let work = homework("deadline = 2026-03-02\nlate_penalty = \"50%\"");
    work.write("class/1-9 - s01 - Mar 1, 2026 900 AM/sum.py", WRONG);
    work.write("class/1-9 - s01 - Mar 2, 2026 900 AM/sum.py", RIGHT);
    work.write("class/1-9 - s01 - Mar 3, 2026 900 AM/report.pdf", "");
    let book = graded(&work);
    assert_eq!(totals(&book), "1=100");
    assert_concern(&book, Some("1"), "an earlier one (2026-03-02 09:00) counts");
}

#[test]
fn ids_that_differ_only_in_case_stay_apart() {
    let work = homework("");
    work.write("class", zip([("S01/sum.py", RIGHT), ("s01/sum.py", WRONG)]));
    let book = graded(&work);
    assert_eq!(totals(&book), "S01=100 s01~2=0");
    assert_concern(&book, Some("s01~2"), "as someone else is");
}

#[test]
fn a_gradescope_group_shares_its_submission() {
    let work = homework("deadline = 2026-03-02");
    let metadata = "submission_1:\n  :submitters:\n  - :name: s01\n    :sid: 007\n  - :name: s02\n    :sid: \n    :email: s02@example.org\n  :created_at: 2026-03-02 01:00:00.000000000 Z\n";
    work.write("class/submission_metadata.yml", metadata)
        .write("class/submission_1/a.py", RIGHT);
    work.judge("grade class --assignment hw.toml --dry-run")
        .exits(2)
        .says("no time zone");
    let book = work
        .judge("grade class -p sum --out out --format json")
        .json();
    assert_eq!(totals(&book), "007=100 s02@example.org=100");
}

#[test]
fn unit_tests_and_other_problems_stay_out_of_a_program() {
    let work = Workspace::with_sum("");
    let java = |name: &str| {
        format!(
            "public class {name} {{ public static void main(String[] x) {{ int Sum, Maze2206; }} }}"
        )
    };
    let files = [
        ("s01/sum.py", RIGHT.to_owned()),
        ("s01/test_sum.py", "import sum\n".into()),
        ("s02/Sum.java", java("Sum")),
        ("s02/Maze2206.java", java("Maze2206")),
        ("s03/sum/a.py", "import queue, util\n".into()),
        ("s03/sum/util.py", "A = 1\n".into()),
        ("s03/2206/queue.py", "import util\n".into()),
        ("s03/2206/util.py", "B = 1\n".into()),
    ];
    work.write("class", zip(files));
    work.judge("grade class -p sum -p 2206 --dry-run")
        .prints("s01\n  sum   sum.py (")
        .prints("sum   Sum.java (Java)\n  2206  Maze2206.java (")
        .prints("sum   sum/a.py, sum/util.py (Python)\n  2206  2206/queue.py, 2206/util.py (");
}

#[test]
fn a_stray_source_is_reported_whatever_its_name() {
    let work = Workspace::with_sum("");
    work.write("mul/tests/1.in", "2 3\n")
        .write("mul/tests/1.ans", "6\n")
        .write("class/s01/sum.py", RIGHT)
        .write("class/s01/mul.py", "print(6)")
        .write("class/s01/mul-1.py", "print(7)")
        .write("class/s01/l.py", "print(8)")
        .write("class/s02/sum.py", RIGHT);
    let found = work.judge("grade class -p sum -p mul --dry-run --format json");
    assert_concern(&found.json(), Some("s01"), "was not graded: l.py");
}
