//! A mark is whole, and one that may not be earned needs a look.

use super::{RIGHT, assert_concern, export_from_gradescope, graded, homework, list, sheet, totals};
use crate::support::Workspace;

#[test]
fn a_change_of_the_clocks_makes_nobody_late() {
    let keys = "deadline = 2026-10-31T23:59:59-04:00\nlate_penalty_per_day = \"10%\"\nstudent.s01.deadline = 2026-11-05";
    // In New York these are 23:30 on 5 November, 23:30 on 1 November, and either side of the deadline.
    let submissions = [
        ["s01", "s01", "s01@example.edu", "2026-11-06 04:30"],
        ["s02", "s02", "s02@example.edu", "2026-11-02 04:30"],
        ["s03", "s03", "s03@example.edu", "2026-11-01 03:59"],
        ["s04", "s04", "s04@example.edu", "2026-11-01 04:00"],
    ];
    let work = homework(&format!("{keys}\ntime_zone = \"America/New_York\""));
    export_from_gradescope(&work, &submissions);
    let book = graded(&work);
    assert_eq!(totals(&book), "s01=100 s02=90 s03=100 s04=90");
    assert!(list(&book, "needs_a_look").is_empty());

    let work = homework(keys);
    export_from_gradescope(&work, &submissions);
    let book = graded(&work);
    assert_concern(&book, Some("s01"), "`time_zone`");
    assert_concern(&book, Some("s02"), "an hour decides a day");
    assert_eq!(list(&book, "needs_a_look").len(), 2);
}

#[test]
fn a_total_is_rounded_once() {
    let work = Workspace::new();
    let mut assignment = String::from("worksheet = \"sheet.csv\"\n");
    for problem in ["p", "q", "r"] {
        work.write(format!("{problem}/1.in"), "1 2\n")
            .write(format!("{problem}/1.ans"), "3\n");
        work.write(
            format!("class/s01_1_assignsubmission_file/{problem}.py"),
            RIGHT,
        );
        assignment += &format!("[[problem]]\nid = \"{problem}\"\nweight = 0.3333333333\n");
    }
    work.write("class/s02_2_assignsubmission_file/p.py", RIGHT)
        .write("hw.toml", assignment);
    work.write(
        "sheet.csv",
        "Identifier,Grade,Maximum Grade\nParticipant 1,,100\nParticipant 2,,100\n",
    );
    assert_eq!(totals(&graded(&work)), "1=1 2=0.33");
    let rows = sheet(&work, "out/moodle.csv");
    assert_eq!([&rows[1][1], &rows[2][1]], ["100", "33.33"]);
}

#[test]
fn full_marks_after_a_failed_sample_need_a_look() {
    let work = homework("");
    work.write("sum/samples/1.in", "2 2\n")
        .write("sum/samples/1.ans", "4\n")
        .write("class/s01.py", "print(3)\n");
    let book = graded(&work);
    assert_eq!(totals(&book), "s01=100");
    assert_concern(&book, Some("s01"), "fails a sample");
    assert!(work.read("out/grades.csv").contains("sum: fails a sample"));
}

#[test]
fn a_problems_warning_needs_one_look_for_the_class() {
    let work = homework("");
    std::fs::rename(work.path("sum/tests"), work.path("sum/samples")).unwrap();
    work.write("class/s01.py", RIGHT)
        .write("class/s02.py", RIGHT);
    let book = graded(&work);
    assert_concern(&book, None, "only samples score");
    assert_eq!(list(&book, "needs_a_look").len(), 1);
}

#[test]
fn a_failure_that_the_set_up_may_have_caused_needs_a_look() {
    let work = homework("");
    work.write("class/s01.py", b"print('caf\xe9')\n");
    let book = graded(&work);
    let doubts = list(&book["results"][0], "doubts");
    assert!(!doubts.is_empty(), "{book:#}");
    for doubt in doubts {
        assert_concern(&book, Some("s01"), doubt.as_str().unwrap());
    }
}

#[test]
fn an_assignment_names_the_encoding_of_all_its_files() {
    // Too short for a right guess.
    let thai = |text: &str| encoding_rs::WINDOWS_874.encode(text).0.into_owned();
    let work = homework("");
    work.write("hw.toml", thai("encoding = \"windows-874\"\ntitle = \"ก\"\nroster = \"roster.csv\"\n[[problem]]\nid = \"sum\""))
        .write("roster.csv", thai("id,name\ns01,ข\ns02,ค\n"))
        .write("sum/tests/1.ans", thai("ง\n"))
        .write("class/s01.py", thai("print('ง')\n"))
        .write("class/s02.py", "print('ง')\n");
    let book = graded(&work);
    assert_eq!(totals(&book), "s01=100 s02=100");
    assert_eq!([&book["title"], &book["students"][0]["name"]], ["ก", "ข"]);
}
