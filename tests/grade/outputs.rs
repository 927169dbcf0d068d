//! The output folder, regrading, and the exit code.

use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process};

use super::{RIGHT, WRONG, assert_concern, graded, homework, sheet, totals};
use crate::support::{Host, RIGHT_C, Ran, repository, wait_until};

#[test]
fn grades_open_in_excel_and_run_nothing_there() {
    let work = homework("");
    work.write("class/=1+1_7_assignsubmission_file/a.py", RIGHT);
    work.write("class/학생, \"일\";@x_8_assignsubmission_file/a.py", RIGHT);
    graded(&work);
    assert_eq!(
        work.read("out/grades.csv"),
        "\u{feff}student,name,sum,total,notes\r\n\
         7,'=1+1,100,100,sum: identical to 8\r\n\
         8,\"학생, \"\"일\"\";'@x\",100,100,sum: identical to 7\r\n"
    );
}

#[test]
fn a_fault_leaves_the_mark_empty_and_the_others_are_graded() {
    let work = homework("");
    work.write(
        "config/judge/languages.toml",
        "[python]\ntools = [\"no-such-python\"]",
    );
    work.write("class/a_1_8_sum.py", RIGHT)
        .write("class/b_2_9_sum.c", RIGHT_C);
    let book = work
        .judge("grade class -p sum --out out --format json")
        .exits(3)
        .json();
    assert_eq!(totals(&book), "1=null 2=100");
    assert_concern(&book, Some("1"), "could not be judged");
    assert_eq!(sheet(&work, "out/grades.csv")[1][2..4], ["", ""]);
    let ids: Vec<_> = sheet(&work, "out/canvas.csv")
        .into_iter()
        .map(|row| row[1].clone())
        .collect();
    assert_eq!(ids, ["ID", "", "2"]);
}

#[test]
fn a_regrade_runs_only_what_changed_and_lists_the_changes() {
    let work = homework("").own_cache();
    work.write("class/s01.py", RIGHT)
        .write("class/s02.py", WRONG);
    let grade = || work.judge("grade class -p sum --out out").exits(0);
    assert!(
        !grade()
            .prints("2 programs, and took 0")
            .stdout
            .contains("Changed")
    );
    work.write("class/s03.py", "print(3)\n");
    grade()
        .prints("1 program, and took 2")
        .prints("last run\n  s03: sum none -> 100, total none -> 100\n\n");
    work.write("sum/tests/2.in", "0 0\n")
        .write("sum/tests/2.ans", "0\n");
    grade().prints(
        "the tests of sum have changed\n  s02: sum 0 -> 50, total 0 -> 50\n  s03: sum 100 -> 50",
    );
}

#[test]
fn an_interrupted_run_writes_nothing_and_resumes() {
    let work = homework("").own_cache();
    work.write("class/s01.py", RIGHT)
        .write("class/s02.py", "while True: pass\n");
    let mut command = work.command("grade class -p sum --out out -j1 --time-limit 100s");
    let child = command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    wait_until("the first verdict is kept", || {
        has_file(&work.path("cache"), "verdicts")
    });
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    Ran::from(child.wait_with_output().unwrap()).exits(130);
    assert_eq!(std::fs::read_dir(work.path("out")).unwrap().count(), 0);
    work.write("class/s02.py", WRONG);
    work.judge("grade class -p sum --out out --time-limit 100s")
        .prints("1 program, and took 1 from the cache");
}

/// Whether some file lies under a folder of this name.
fn has_file(folder: &std::path::Path, under: &str) -> bool {
    std::fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .any(|entry| match entry.path() {
            path if path.is_dir() => has_file(&path, under),
            path => path.iter().any(|part| part == under),
        })
}

#[test]
fn only_an_earlier_runs_files_are_replaced_or_removed() {
    let work = homework("");
    work.write("class/a_1_8_sum.py", RIGHT)
        .write("out/grades.csv", "mine");
    work.judge("grade class -p sum --out out")
        .exits(2)
        .says("grades.csv is in the way");
    work.judge("grade class -p sum --out class")
        .exits(2)
        .says("the download itself");
    std::fs::rename(work.path("out/grades.csv"), work.path("out/mine.csv")).unwrap();
    graded(&work);
    work.write("out/feedback/1.html", "stale")
        .write("out/feedback/mine.html", "mine");
    std::fs::remove_file(work.path("class/a_1_8_sum.py")).unwrap();
    work.write("class/s02.py", RIGHT);
    graded(&work);
    assert!(!work.path("out/feedback/1.html").exists() && !work.path("out/canvas.csv").exists());
    assert_eq!(
        work.read("out/mine.csv") + &work.read("out/feedback/mine.html"),
        "minemine"
    );
}

#[test]
fn our_own_files_in_the_class_folder_are_no_student() {
    let work = homework("");
    work.write("s01/sum.py", RIGHT).write("s02/sum.py", WRONG);
    for _ in 0..2 {
        let book = work
            .judge("grade . --assignment hw.toml --out out --format json")
            .json();
        assert_eq!(totals(&book), "s01=100 s02=0");
    }
}

#[test]
fn grading_without_a_sandbox_must_be_asked_for() {
    let work = homework("");
    work.write("class/s01.py", RIGHT);
    let grade = |flag: &str| {
        Host::WithoutEither.run(&mut work.command(&format!("grade class -p sum --out out {flag}")))
    };
    grade("").exits(3).says("--sandbox none");
    assert!(!work.path("out/results.json").exists());
    grade("--sandbox none").exits(0).prints("1 AC");
}

/// Never regenerate the fixture: it stands for the files that teachers have.
#[test]
fn results_of_format_1_still_open() {
    let work = homework("");
    let stored = include_str!("../released/0.1.0/early/moodle.json");
    work.write("class/s01.py", RIGHT)
        .write("out/results.json", stored);
    work.judge("grade class -p sum --out out")
        .exits(0)
        .prints("s01: sum 40 -> 100, total 36 -> 100");
    work.write(
        "out/results.json",
        stored.replacen("\"format\": 1", "\"format\": 2", 1),
    );
    work.judge("grade class -p sum --out out")
        .exits(2)
        .says("it has format 2");
}

#[test]
fn the_sample_class_gets_the_marks_that_the_guide_shows() {
    let work = homework("");
    work.copy_tree(&repository().join("submissions/class"), "sample");
    let line =
        "grade sample/canvas.zip --assignment sample/hw1.toml --out out --no-explain --format json";
    assert_eq!(
        totals(&work.judge(line).exits(0).json()),
        "s01=100 s02=12 s03=54 s04=18 s05=0 s06=0 s07=0"
    );
}

/// The file is as release 0.1.0 wrote it. Never regenerate it.
#[test]
fn a_stored_gradebook_of_format_1_opens() {
    let work = homework("");
    work.write(
        "out/results.json",
        include_str!("../released/0.1.0/early/plain.json"),
    );
    work.write("class/s01/sum.py", RIGHT)
        .write("class/s02/sum.py", RIGHT);
    let changes = &graded(&work)["changes"];
    assert_eq!(changes["tests"], serde_json::json!([]));
    let marks = changes["marks"].as_array().unwrap();
    assert!(
        marks.len() == 2
            && marks
                .iter()
                .all(|change| change["student"] == "s02" && change["before"] == 0),
        "{changes:#}"
    );
}
