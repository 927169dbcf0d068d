//! The assignment file, the roster and Moodle's worksheet.

use super::{RIGHT, WRONG, assert_concern, graded, homework, list, sheet, totals};
use crate::support::{RIGHT_C, Workspace};

#[test]
fn mistakes_in_the_file_are_pointed_at() {
    for (text, words) in [
        ("format = 2\nnew = 1", "format 2 is not known"),
        ("title = \"x\"", "lists no problem"),
        ("dedline = 2026-03-02", "did you mean `deadline`"),
        ("deadline = \"03/02/2026\"", "a deadline is written as"),
        ("time_zone = \"New York\"", "not a known time zone"),
        ("encoding = \"korean-ish\"", "try cp949"),
        ("late_penalty = 0.1", "between \"0%\" and \"100%\""),
        ("languages = [\"cobol\"]", "unknown language `cobol`"),
        ("[[problem]]\nid = \"sun\"", "hw.toml:2:6"),
        (
            "[[problem]]\nid = 2206\nweight = nan",
            "a weight lies between",
        ),
        ("[[problem]]\nid = 2206\nfiles = [\"[\"]", "a wrong pattern"),
        (
            "[[problem]]\nid = 2206\n[[problem]]\nid = \"2206\"",
            "two problems are called",
        ),
        (
            "[[problem]]\nid = 2206\n[student.s01]\nfiles.sum = \"a.py\"",
            "has no problem `sum`",
        ),
        (
            "[[problem]]\nid = 2206\n[student.s011]\ndays_late = 0",
            "did you mean `s01`",
        ),
    ] {
        let work = Workspace::new();
        work.write("hw.toml", text).write("class/s01.py", RIGHT);
        work.judge("grade class --assignment hw.toml --dry-run")
            .exits(2)
            .says(words);
    }
}

#[test]
fn only_allowed_languages_count() {
    let work = homework("languages = [\"c\"]");
    work.write("class/s01.c", RIGHT_C)
        .write("class/s02.py", RIGHT);
    let book = graded(&work);
    assert_eq!(totals(&book), "s01=100 s02=0");
    assert_concern(&book, Some("s02"), "does not allow");
}

#[test]
fn lateness_costs_by_the_day_unless_a_student_is_excepted() {
    let work = homework(
        "deadline = 2026-03-02\nlate_penalty = \"5%\"\nlate_penalty_per_day = \"10%\"\n\
         student.s03.deadline = 2026-03-04\nstudent.s04.days_late = 0",
    );
    for (student, day) in [("s01", 2), ("s02", 5), ("s03", 5), ("s04", 5)] {
        work.write(
            format!("class/hw_{student}_attempt_2026-03-0{day}-23-59-59_a.py"),
            RIGHT,
        );
    }
    let book = graded(&work);
    assert_eq!(totals(&book), "s01=100 s02=65 s03=85 s04=100");
    assert_eq!(book["students"][1]["late_penalty"], 35);
    assert_eq!(
        book["students"][1]["notes"][0],
        "3 days late, so 35% is taken off"
    );
}

#[test]
fn canvas_does_not_say_how_late_and_the_teacher_is_told() {
    let work = homework("late_penalty_per_day = \"10%\"\nstudent.2.deadline = 2026-03-04");
    work.write("class/a_LATE_1_8_a.py", RIGHT)
        .write("class/b_LATE_2_9_a.py", RIGHT);
    let book = graded(&work);
    assert_eq!(totals(&book), "1=90 2=100");
    assert_concern(&book, Some("1"), "one day is counted");
    assert_concern(&book, Some("2"), "whether the extension was kept");
}

#[test]
fn a_source_that_notepad_renamed_counts_once_the_teacher_chooses_it() {
    let work = homework("student.s01.files.sum = 'sum.py.txt'\nstudent.s02.files.sum = 'sum.txt'");
    work.write("class/s01/sum.py.txt", RIGHT)
        .write("class/s01/sum.py", WRONG)
        .write("class/s02/sum.txt", RIGHT)
        .write("class/s03/sum.py.txt", RIGHT);
    let book = graded(&work);
    assert_eq!(totals(&book), "s01=100 s02=0 s03=0");
    assert_concern(&book, Some("s02"), "sum.txt, which is not a program");
}

#[test]
fn the_teacher_can_say_which_file_counts() {
    let work = homework(
        "student.s01.files.sum = \"sum-1.py\"\nstudent.s02.files.sum = \"new/\"\nstudent.s03.files.sum = \"b.py\"",
    );
    work.write("class/s01/sum.py", WRONG)
        .write("class/s01/sum-1.py", RIGHT);
    work.write("class/s02/old/sum.py", WRONG)
        .write("class/s02/new/sum.py", RIGHT);
    work.write("class/s03/a.py", RIGHT);
    let book = graded(&work);
    assert_eq!(totals(&book), "s01=100 s02=100 s03=0");
    assert_concern(&book, Some("s03"), "the assignment names b.py");
    assert_eq!(
        list(&book, "needs_a_look")
            .iter()
            .filter(|concern| concern["student"] != "s03")
            .count(),
        0
    );
}

#[test]
fn a_seed_varies_the_tests_and_counterexamples_are_given_only_when_allowed() {
    let work = homework("");
    work.write("sum/problem.toml", "input = \"a: int(1, 999) b: int(1, 999)\"\nreference = \"right.c\"\ngenerate = 12\nsearch = 30");
    work.write("sum/right.c", RIGHT_C)
        .write("class/s01.c", RIGHT_C.replace("a + b", "a > 4 ? 0 : a + b"));
    work.write(
        "hw.toml",
        "counterexamples = false\n[[problem]]\nid = \"sum\"",
    );
    let first = graded(&work);
    assert!(first["results"][0]["counterexample"].is_null());
    work.write(
        "hw.toml",
        "seed = \"private\"\ncounterexamples = true\n[[problem]]\nid = \"sum\"",
    );
    let second = graded(&work);
    assert_eq!(second["changes"]["tests"][0], "sum");
    let smallest = &second["results"][0]["counterexample"];
    let texts = ["input", "expected", "actual"].map(|field| &smallest[field]);
    assert_eq!(texts, ["5 1\n", "6\n", "0\n"]);
}

#[test]
fn a_roster_is_read_as_spreadsheets_save_it() {
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let rosters: [Vec<u8>; 5] = [
        "id,name\n01,학생 일\n02,학생 이\n".into(),
        "sep=;\r\nClass list;;\r\n;;\r\nNo.;Name ;Student ID\r\n1;학생 일;'01\r\n2;\"학생 이\";02 \r\n;;\r\n".into(),
        encoding_rs::EUC_KR.encode("학번,이름\r01,학생 일\r02,학생 이").0.into(),
        utf16("\u{feff}First name\tSurname\tUsername\n학생\t일\t01\n학생\t이\t02\n"),
        "Student,ID,Section\n    Points Possible,,\n학생 일,01,A\n학생 이,02,A\n".into(),
    ];
    for roster in rosters {
        let work = homework("roster = \"roster.csv\"");
        work.write("roster.csv", roster)
            .write("class/1.py", RIGHT)
            .write("class/3.py", RIGHT);
        let book = graded(&work);
        assert_eq!(totals(&book), "01=100 02=0 3=100");
        assert_eq!(book["students"][1]["name"], "학생 이");
        assert_concern(&book, Some("3"), "not on the roster");
    }
}

#[test]
fn a_roster_that_cannot_be_trusted_is_refused() {
    for (roster, words) in [
        ("s01,one\n", "no row names the columns"),
        ("id,name\ns01,a\nS01,b\n", "line 3: `S01` is on line 2 too"),
        ("id,name\n2.02E+09,a\n", "rounded the id"),
        ("id,name\n,a\n", "has no id"),
        ("id,name\ns01,a,b\n", "more cells than the header"),
        ("id,name\ns01,\"a\ns02,b\n", "close its quotes"),
        ("PK\x03\x04", "save it as CSV"),
    ] {
        let work = homework("roster = \"roster.csv\"");
        work.write("roster.csv", roster)
            .write("class/s01.py", RIGHT);
        work.judge("grade class --assignment hw.toml --dry-run")
            .exits(2)
            .says(words);
    }
}

#[test]
fn a_shared_name_or_an_lms_number_gives_nobody_anothers_marks() {
    let work = homework("roster = \"roster.csv\"");
    work.write(
        "roster.csv",
        "id,name\n1,\"One, Student\"\n2,Student Two\n3,Student Twin\n4,Student Twin\n",
    );
    for (label, program) in [
        ("Student One_2", RIGHT),
        ("Student Two_1", WRONG),
        ("Student Twin_9", RIGHT),
    ] {
        work.write(format!("class/{label}_assignsubmission_file/a.py"), program);
    }
    let book = graded(&work);
    assert_eq!(totals(&book), "1=100 2=0 3=0 4=0 9=100");
    assert_concern(&book, Some("9"), "shares a name");
}

#[test]
fn moodles_worksheet_comes_back_with_only_its_grades_changed() {
    for (header, maximum, grade) in [
        (
            "Identifier,Full name,Email address,Status,Grade,Maximum Grade,Last modified (grade),Feedback comments",
            "12.50",
            "12.5",
        ),
        (
            "ID,Vollständiger Name,E-Mail-Adresse,Status,Bewertung,Bestwertung,Zuletzt geändert,Kommentar",
            "\"12,50\"",
            "12,5",
        ),
    ] {
        let work = homework("worksheet = \"sheet.csv\"");
        let row = |id: u8| {
            format!("Participant {id},Student {id},s{id}@example.org,\"a, b\",,{maximum},-,good\n")
        };
        work.write(
            "sheet.csv",
            format!("\u{feff}{header}\n{}{}", row(8), row(7)),
        );
        work.write("class/Student 7_7_assignsubmission_file/a.py", RIGHT);
        let book = graded(&work);
        assert_eq!(totals(&book), "7=100 8=0");
        assert_eq!(book["students"][1]["name"], "Student 8");
        let mut expected = sheet(&work, "sheet.csv");
        (expected[1][4], expected[2][4]) = ("0".into(), grade.into());
        assert_eq!(sheet(&work, "out/moodle.csv"), expected);
    }
}

#[test]
fn a_file_in_the_wrong_place_is_named_for_what_it_is() {
    let work = homework("");
    work.write("class.zip", super::zip([("s01/sum.py", RIGHT)]));
    work.judge("grade hw.toml --assignment class.zip --out out")
        .exits(2)
        .says("swapped");
    work.judge("grade class.zip --assignment hw.toml --out hw.toml")
        .exits(2)
        .says("hw.toml is a file");
}
