//! `judge grade`, `merge` and `gradescope`.

use std::fs::File;
use std::io::read_to_string;

use super::{BROKEN_C, Session, crashing_c, wrong_c};
use crate::support::RIGHT_C;

const ASSIGNMENT: &str = r#"title = "Homework 1"
languages = ["c"]
roster = "roster.csv"
deadline = 2026-03-02T23:59:59+09:00
late_penalty = "10%"
counterexamples = true

[[problem]]
id = "sum"
weight = 10
"#;

const GRADE: &str = "grade class --assignment hw.toml --no-explain";

/// A Canvas download with each status, a late copy of another's program, and an absent student.
fn course() -> Option<Session> {
    let session = Session::with_sum("grade")?;
    let rows = (1..=8).map(|number| format!("s0{number},s0{number},10{number}\n"));
    let roster = format!("id,name,lms id\n{}", rows.collect::<String>());
    session
        .work
        .write("hw.toml", ASSIGNMENT)
        .write("roster.csv", roster)
        .write("class/s01_101_9001_sum.c", RIGHT_C)
        .write("class/s02_102_9002_sum.c", wrong_c())
        .write("class/s03_LATE_103_9003_sum.c", RIGHT_C)
        .write("class/s04_104_9004_sum.c", crashing_c())
        .write("class/s05_105_9005_sum.c", BROKEN_C)
        .write("class/s06_106_9006_sum.c", RIGHT_C)
        .write("class/s06_106_9007_sum-1.c", wrong_c())
        .write("class/s07_107_9008_sum.pdf", "%PDF-1.4\n");
    Some(session)
}

#[test]
fn grade_and_merge() {
    let Some(session) = course() else { return };
    session.assert_formats("dry_run", &format!("{GRADE} --dry-run"), &["human", "json"]);

    let grade = format!("{GRADE} --out out");
    let transcripts = [
        session.judge(&grade),
        session.listing("out"),
        session.file("out/grades.csv"),
        session.file("out/canvas.csv"),
    ];
    session.assert_snapshot("graded", &transcripts);
    session.assert_snapshot("results", &[session.file("out/results.json")]);

    let transcripts = [
        session.judge(&format!("{GRADE} --shard 1/2 --out part-1")),
        session.judge(&format!("{GRADE} --shard 2/2 --out part-2")),
        session.judge("merge part-1 --out merged"),
        session.judge("merge part-2 part-1 --out merged"),
        session.file("merged/grades.csv"),
    ];
    session.assert_snapshot("merged", &transcripts);

    session.work.write("class/s02_102_9002_sum.c", RIGHT_C);
    session.assert_command("regraded", &grade);
}

/// One student is enough, as `results.snap` has the other kinds of result.
#[test]
fn grade_and_merge_as_json() {
    let Some(session) = Session::with_sum("grade") else {
        return;
    };
    session.work.write("class/s01.c", RIGHT_C);
    let grade = "grade class -p sum --shard 1/1 --out part";
    session.assert_formats("shard", grade, &["json"]);
    session.assert_formats("merged", "merge part --out merged", &["json"]);
}

#[test]
fn gradescope() {
    let Some(session) = course() else { return };
    // The header of a static 64-bit ELF file with one segment, which is all that is looked at.
    let mut binary = [0; 120];
    binary[..7].copy_from_slice(b"\x7fELF\x02\x01\x01");
    (binary[0x20], binary[0x36], binary[0x38]) = (64, 56, 1);
    session.work.write("static-judge", binary);
    let packing =
        session.judge("gradescope --assignment hw.toml --binary static-judge --out hw.zip");

    let mut zip = zip::ZipArchive::new(File::open(session.work.path("hw.zip")).unwrap()).unwrap();
    let entries = (0..zip.len()).map(|index| {
        let entry = zip.by_index(index).unwrap();
        let (name, mode) = (entry.enclosed_name().unwrap(), entry.unix_mode().unwrap());
        format!("{} {mode:o}\n", name.display())
    });
    let entries: Vec<_> = entries.collect();
    let listing = format!("$ zipinfo hw.zip\n{}", entries.concat());
    let [assignment, packages] = ["assignment.toml", "packages.txt"].map(|name| {
        let text = read_to_string(zip.by_name(name).unwrap()).unwrap();
        format!("$ unzip -p hw.zip {name}\n{text}")
    });
    session.assert_snapshot("gradescope", &[packing, listing, assignment, packages]);
}
