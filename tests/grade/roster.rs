//! A mark goes to the student who earned it, and to nobody on a guess.

use serde_json::Value;

use super::{
    RIGHT, assert_concern, export_from_gradescope, graded, homework, list, matched, sheet, zip,
};
use crate::support::Workspace;

const ROSTER: &str =
    "id,name,email,lms id\n1001,Student One,s01@example.edu\n1002,Student Two,s02@example.edu\n";

fn with_roster(roster: impl AsRef<[u8]>) -> Workspace {
    let work = homework("roster = \"roster\"");
    work.write("roster", roster);
    work
}

/// The ids that have a program.
fn credited(found: &Value) -> Vec<&str> {
    let judged = list(found, "matches")
        .iter()
        .filter(|found| found["status"] != "missing");
    judged
        .map(|found| found["student"].as_str().unwrap())
        .collect()
}

#[test]
fn a_name_a_number_and_an_email_must_fit_one_row() {
    for ([name, sid, email], id, doubt) in [
        (
            ["Student One", "1002", "s01@home.example"],
            "1002~2",
            "the id 1002 fits 1002, the name Student One fits 1001",
        ),
        (
            ["Student One", "1001", "s02@example.edu"],
            "1001~2",
            "the email s02@example.edu fits 1002",
        ),
        (
            ["Student One", "1009", "s09@home.example"],
            "1009",
            "the id 1009 and not 1001",
        ),
        (
            ["Student Nine", "1002", "s09@home.example"],
            "1002~2",
            "another name (Student Nine)",
        ),
        (
            ["Student One", "1002", "s01@example.edu"],
            "1001",
            "the id 1002 fits 1002",
        ),
        (
            ["Student Nine", "1002", "s02@example.edu"],
            "1002",
            "but the name Student Nine",
        ),
        (["Student B. Two", "1002", "s02@home.example"], "1002", ""),
    ] {
        let work = with_roster(ROSTER);
        export_from_gradescope(&work, &[[name, sid, email, "2026-03-02 10:00"]]);
        let found = matched(&work);
        assert_eq!(credited(&found), [id], "{name} {sid} {email}");
        if doubt.is_empty() {
            assert!(
                list(&found, "needs_a_look")
                    .iter()
                    .all(|concern| concern["student"] != id)
            );
        } else {
            assert_concern(&found, Some(id), doubt);
        }
    }
}

#[test]
fn the_column_lms_id_settles_a_doubt() {
    let work = with_roster(ROSTER.replace("s01@example.edu", "s01@example.edu,1002"));
    export_from_gradescope(
        &work,
        &[[
            "Student One",
            "1002",
            "s01@home.example",
            "2026-03-02 10:00",
        ]],
    );
    let found = matched(&work);
    assert_eq!(credited(&found), ["1001"]);
    assert_eq!(list(&found, "needs_a_look").len(), 1);
}

#[test]
fn a_folders_name_may_hold_an_id_but_a_login_is_whole() {
    let work = with_roster(ROSTER);
    work.write("class/1001_Student Two/sum.py", RIGHT)
        .write("class/hw_1002/sum.py", RIGHT);
    assert_eq!(credited(&matched(&work)), ["1001_Student Two", "1002"]);

    let work = with_roster("identifier,github_username\n1001,s01\n1002,\n1003,dev\n");
    work.write("class/hw1-submissions/hw1-s01/sum.py", RIGHT)
        .write("class/hw1-submissions/hw1-s02-dev/sum.py", RIGHT);
    let found = matched(&work);
    assert_eq!(credited(&found), ["1001", "s02-dev"]);
    assert_concern(&found, Some("s02-dev"), "not on the roster");
}

#[test]
fn an_absent_row_does_not_replace_a_mark_in_canvas() {
    let work = with_roster("Student,ID\nStudent One,5001\nStudent Two,5002\nStudent Six,5006\n");
    work.write("class/studenttwo_5001_1_a.py", RIGHT)
        .write("class/studentsix_5006_2_a.py", RIGHT);
    assert_concern(&graded(&work), Some("5001~2"), "fits no one row");
    let rows = sheet(&work, "out/canvas.csv");
    let marks: Vec<_> = rows
        .iter()
        .filter(|row| row[1] == "5001")
        .map(|row| &row[5])
        .collect();
    assert_eq!(marks, ["100"]);
}

#[test]
fn an_unknown_heading_of_ids_is_named() {
    let work = with_roster("Roll No,Name\ns01,Student One\n");
    work.write("class/s01.py", RIGHT);
    assert_eq!(list(&matched(&work), "students").len(), 1);
    work.write("roster", "Kennung,Name\ns01,Student One\n");
    assert_concern(&matched(&work), None, "head it `id`: Kennung");
}

#[test]
fn a_roster_may_be_a_workbook() {
    let text = |place: &str, text: &str| {
        format!(r#"<c r="{place}" t="inlineStr"><is><t>{text}</t></is></c>"#)
    };
    let rows = [
        text("A1", "Class list"),
        text("B3", "학번") + &text("C3", "Name"),
        r#"<c r="B4"><v>202600001234</v></c>"#.to_owned() + &text("C4", "학생 일"),
        text("XFD1048576", "a stray note"),
    ];
    let sheet = format!(
        "<worksheet><sheetData><row>{}</row></sheetData></worksheet>",
        rows.join("</row><row>")
    );
    let office = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let relation = |kind: &str, target: &str| {
        format!(
            r#"<Relationships><Relationship Id="r1" Type="{office}/{kind}" Target="{target}"/></Relationships>"#
        )
    };
    let work = with_roster(zip([
        ("_rels/.rels", relation("officeDocument", "xl/workbook.xml")),
        (
            "xl/_rels/workbook.xml.rels",
            relation("worksheet", "worksheets/sheet1.xml"),
        ),
        (
            "xl/workbook.xml",
            format!(
                r#"<workbook xmlns:r="{office}"><sheets><sheet name="A" sheetId="1" r:id="r1"/></sheets></workbook>"#
            ),
        ),
        ("xl/worksheets/sheet1.xml", sheet),
    ]));
    work.write("class/학생 일.py", RIGHT);
    assert_eq!(credited(&matched(&work)), ["202600001234"]);
}
