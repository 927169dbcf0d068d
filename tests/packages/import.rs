//! `judge import`, from packages and from the browser extension.

use std::fs::File;
use std::io::{Read, Write};
use std::net::TcpStream;

use super::kattis::{package, score};
use super::others::polygon;
use crate::support::{RIGHT_C, Workspace, wait_until};

#[test]
fn an_imported_polygon_package_scores_the_same_and_takes_a_description() {
    let work = polygon();
    work.judge("import p --out own")
        .exits(0)
        .prints("5 tests")
        .prints("left out");
    assert_eq!(score(&work, "own"), "30/100");
    work.judge("check own").exits(0);
    work.write(
        "own/problem.toml",
        format!(
            "input = \"int(0, 9) int(0, 9)\"\n{}",
            work.read("own/problem.toml")
        ),
    );
    work.judge("stress sol.c -p own --no-explain")
        .exits(1)
        .prints("input │ 0 0\n");
    work.judge("import p --out own")
        .exits(2)
        .says("exists already");
}

#[test]
fn an_imported_kattis_package_keeps_its_comparison_and_its_limit() {
    let work = package("validator_flags: float_absolute_tolerance 2");
    work.judge("import p --out own").exits(0);
    assert!(work.read("own/problem.toml").contains("time = \"1s\""));
    assert_eq!([score(&work, "p"), score(&work, "own")], ["100/100"; 2]);
    work.write(
        "p/data/secret/b/testdata.yaml",
        "output_validator_flags: case_sensitive",
    );
    work.judge("import p --out other")
        .exits(2)
        .says("other flags");
    assert!(!work.path("other").exists());
}

#[test]
fn the_listener_writes_safe_folders_and_refuses_other_requests() {
    let work = Workspace::new();
    let log = File::create(work.path("log")).unwrap();
    let mut command = work.command("import --listen --port 0");
    let mut judge = command
        .stdout(log.try_clone().unwrap())
        .stderr(log)
        .spawn()
        .unwrap();
    wait_until("it listens", || work.read("log").contains("Ctrl-C"));
    let port: u16 = work
        .read("log")
        .split("127.0.0.1:")
        .nth(1)
        .unwrap()
        .split(';')
        .next()
        .unwrap()
        .parse()
        .unwrap();
    let post = |headers: &str, body: &str| {
        let mut stream = TcpStream::connect(("127.0.0.1", port)).unwrap();
        let request = format!(
            "POST / HTTP/1.1\r\n{headers}Content-Type: application/json\r\nContent-Length: {}\r\n\r\n{body}",
            body.len()
        );
        stream.write_all(request.as_bytes()).unwrap();
        let mut status = [0; 12];
        stream.read_exact(&mut status).unwrap();
        String::from_utf8_lossy(&status[9..]).into_owned()
    };
    let sent = r#"{"name": "../A. 합 + B", "timeLimit": 1500, "memoryLimit": 64, "tests": [{"input": "1 2\n", "output": "3\n"}]}"#;
    let statuses = [
        post("Origin: https://example.com\r\n", sent),
        post("Content-Length: 99999999999\r\n", ""),
        post("", "{"),
        post("", sent),
        post("", sent),
    ];
    wait_until("both are written", || work.read("log").contains("a-합-b-2"));
    rustix::process::kill_process(
        rustix::process::Pid::from_child(&judge),
        rustix::process::Signal::INT,
    )
    .unwrap();
    assert_eq!(judge.wait().unwrap().code(), Some(130));
    assert_eq!(statuses, ["403", "413", "200", "200", "200"]);
    assert_eq!(work.path("problems").read_dir().unwrap().count(), 2);
    work.write("sol.c", RIGHT_C)
        .judge("run sol.c -p a-합-b")
        .exits(0);
}

#[test]
fn tests_that_are_not_utf8_stay_as_they_are() {
    let work = Workspace::new();
    work.write("p/problem.yaml", "limits: {time_limit: 1}\nproblem_format_version: 2025-09\n")
        .write("p/data/secret/1.in", b"caf\xe9\n")
        .write("p/data/secret/1.ans", "4\n")
        .write("sol.c", "#include <stdio.h>\n#include <string.h>\nint main() { char s[9]; scanf(\"%s\", s); printf(\"%d\", (int) strlen(s)); }");
    work.judge("import p --out copy").exits(0);
    work.judge("run sol.c -p copy").exits(0);
}
