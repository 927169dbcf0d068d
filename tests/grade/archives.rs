//! Archives are bounded, reach nothing outside themselves, and cost no other student anything.

use std::io::{Cursor, Write};
use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::{RIGHT, WRONG, assert_concern, graded, homework, list, patched, tar_gz, totals, zip};
use crate::support::{Ran, wait_until};

/// `s01` hands in the archive, and `s02` a right program.
#[track_caller]
fn assert_refused(archive: Vec<u8>, words: &str) {
    let work = homework("");
    work.write("class/s01.zip", archive)
        .write("class/s02.py", RIGHT);
    let book = graded(&work);
    assert_eq!(totals(&book), "s01=0 s02=100");
    assert_eq!(book["results"][0]["status"], "unreadable");
    assert_concern(&book, Some("s01"), words);
}

#[test]
fn size_is_bounded() {
    let megabytes = |count: usize| vec![b' '; count << 20];
    assert_refused(zip([("sum.py", megabytes(9))]), "larger than 8 MiB");
    let part = zip([("sum.py", megabytes(7))]);
    let parts = zip((0..20).map(|number| (format!("{number}.zip"), &part)));
    assert_refused(parts, "unpacks to more than 128 MiB");
}

#[test]
fn a_size_that_is_understated_is_not_believed() {
    let archive = zip([("sum.py", vec![b' '; 0x0012_3456])]);
    assert_refused(
        patched(
            archive,
            &0x0012_3456_u32.to_le_bytes(),
            &9_u32.to_le_bytes(),
        ),
        "is damaged",
    );
}

#[test]
fn count_is_bounded() {
    assert_refused(
        zip((0..5001).map(|number| (format!("{number}.dat"), ""))),
        "more than 5000 files",
    );
}

#[test]
fn depth_is_bounded() {
    let nested = (0..4).fold(zip([("sum.py", RIGHT)]), |inner, _| {
        zip([("again.zip", inner)])
    });
    assert_refused(nested, "inside more than 3 zips");
    assert_refused(
        zip([("a/".repeat(40) + "sum.py", RIGHT)]),
        "32 folders deep",
    );
}

#[test]
fn damage_is_named() {
    let whole = zip([("sum.py", RIGHT)]);
    assert_refused(
        whole[..whole.len() / 2].to_vec(),
        "s01.zip is not a readable zip",
    );
    assert_refused(zip::<&str, &str>([]), "empty zip");
    let twice = patched(
        zip([("sum.py", RIGHT), ("mus.py", "")]),
        b"mus.py",
        b"sum.py",
    );
    assert_refused(twice, "two files of the same name");
}

#[test]
fn paths_that_leave_the_folder_are_refused_and_not_written() {
    let work = homework("");
    let absolute = work.path("escaped.py").display().to_string();
    let names = [
        "../escaped.py",
        "a/../../../escaped.py",
        "..\\..\\escaped.py",
        &absolute,
    ];
    let hostile = || names.map(|name| (name, RIGHT.as_bytes().to_vec()));
    let students = [("s01.zip", zip(hostile())), ("s02.py", RIGHT.into())];
    work.write("class", zip(hostile().into_iter().chain(students)))
        .write("temporary/kept", "");
    let mut command = work.command("grade class -p sum --out out --format json");
    let book = Ran::of(command.env("TMPDIR", work.path("temporary")))
        .exits(0)
        .json();
    assert_eq!(totals(&book), "s01=0 s02=100");
    assert_concern(&book, Some("s01"), "leaves its folder");
    assert_concern(&book, None, "leaves its folder");
    assert!(!work.path("escaped.py").exists());
    assert_eq!(
        std::fs::read_dir(work.path("temporary")).unwrap().count(),
        1
    );
}

#[test]
fn links_are_not_followed() {
    let work = homework("");
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    writer
        .add_symlink("sum.py", "../s03/sum.py", SimpleFileOptions::default())
        .unwrap();
    work.write("class/s01.zip", writer.finish().unwrap().into_inner());
    work.write("class/s02/notes.md", "")
        .write("class/s03/sum.py", RIGHT);
    std::os::unix::fs::symlink("../s03/sum.py", work.path("class/s02/sum.py")).unwrap();
    let book = graded(&work);
    assert_eq!(totals(&book), "s01=0 s02=0 s03=100");
    assert_concern(&book, Some("s01"), "is a link");
    assert_concern(&book, Some("s02"), "is a link");
}

#[test]
fn names_in_cp949_are_read() {
    let work = homework("");
    let korean = |text| encoding_rs::EUC_KR.encode(text).0;
    let archive = zip([("FIRST_/QZ.py", RIGHT), ("SECOND/QZ.py", RIGHT)]);
    let archive = patched(archive, b"FIRST_", &korean("학생일"));
    let archive = patched(archive, b"SECOND", &korean("학생이"));
    work.write("class", patched(archive, b"QZ", &korean("합")));
    let ran = work
        .judge("grade class -p sum --out out --format json")
        .says("read as CP949");
    assert_eq!(totals(&ran.json()), "학생이=100 학생일=100");
    assert_eq!(ran.results()[0]["submission"], "학생이/합.py");
}

#[test]
fn a_download_without_work_is_a_wrong_call() {
    let work = homework("");
    work.write("broken.zip", "<html>")
        .write("class/README.md", "");
    work.judge("grade broken.zip -p sum --out out")
        .exits(2)
        .says("broken.zip is not a readable zip");
    work.judge("grade class -p sum --out out")
        .exits(2)
        .says("README.md belongs to no student");
    assert!(!work.path("out").exists());
}

#[test]
fn tar_archives_and_bzip2_are_read() {
    let work = homework("");
    let mut bzip2 = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Bzip2);
    bzip2.start_file("sum.py", options).unwrap();
    bzip2.write_all(RIGHT.as_bytes()).unwrap();
    let tar = tar_gz([("./hw/sum.py", RIGHT)]);
    let class = tar_gz([
        ("s01.tar.gz", &tar[..]),
        ("s02/hw.tar-1.gz", &tar),
        ("s03.tgz", &tar[..tar.len() - 9]),
        ("s04.zip", bzip2.finish().unwrap().get_ref()),
    ]);
    work.write("class.tgz", class);
    let book = work
        .judge("grade class.tgz -p sum --out out --format json")
        .exits(0)
        .json();
    assert_eq!(totals(&book), "s01=100 s02=100 s03=0 s04=100");
    assert_concern(&book, Some("s03"), "s03.tgz is not a readable tar archive");
}

#[test]
fn one_odd_entry_does_not_stop_the_class() {
    let work = homework("");
    let class = zip([
        ("s01/sum.py", WRONG.into()),
        ("s01/mus.py", RIGHT.into()),
        ("s02/sum.py", RIGHT.into()),
        ("s02/mus.py", RIGHT.into()),
        ("s03.zip", vec![0; 0x0001_2345]),
        ("s04.zip", vec![0; 0x0001_2345]),
        ("s05.zip", vec![0; 0x0001_2345]),
        ("s06.zip", zip([("sum.py", RIGHT)])),
    ]);
    // Together these three claim more than a download may hold.
    let huge = patched(
        class,
        &0x0001_2345_u32.to_le_bytes(),
        &0xffff_0000_u32.to_le_bytes(),
    );
    work.write("class", patched(huge, b"mus.py", b"sum.py"));
    let book = graded(&work);
    assert_eq!(totals(&book), "s01=0 s02=100 s03=0 s04=0 s05=0 s06=100");
    assert_concern(
        &book,
        Some("s01"),
        "sum.py is one of two files of the same name",
    );
    assert_concern(&book, Some("s05"), "more than 8 GiB");
    assert_eq!(list(&book, "needs_a_look").len(), 4);
}

#[test]
fn scratch_space_is_private_and_cleared_after_a_killed_run() {
    let work = homework("");
    let many = (0..4000).map(|number| (format!("s{number}.py"), RIGHT));
    work.write("large.zip", zip(many))
        .write("class/s01.py", RIGHT)
        .write("temporary/judge-download-notes/kept", "");
    let command = |download: &str| {
        let mut command = work.command(&format!("grade {download} -p sum --dry-run"));
        command.env("TMPDIR", work.path("temporary"));
        command
    };
    let folders = || {
        std::fs::read_dir(work.path("temporary"))
            .unwrap()
            .map(|entry| entry.unwrap().path())
    };
    let mut child = command("large.zip").stdout(Stdio::null()).spawn().unwrap();
    let mut scratch = None;
    wait_until("a source is unpacked", || {
        scratch = folders().find(|folder| folder.join("1").exists());
        scratch.is_some()
    });
    let (scratch, pid) = (scratch.unwrap(), rustix::process::Pid::from_child(&child));
    rustix::process::kill_process(pid, rustix::process::Signal::STOP).unwrap();
    let beside_a_live_run = command("class").output();
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(beside_a_live_run.unwrap().status.success());
    assert_eq!(
        scratch.metadata().unwrap().permissions().mode() & 0o777,
        0o700
    );
    Ran::of(&mut command("class")).exits(0);
    assert_eq!(
        folders().collect::<Vec<_>>(),
        [work.path("temporary/judge-download-notes")]
    );
}
