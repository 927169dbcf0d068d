//! Choosing a level on hosts that refuse some, and `judge doctor`.

use crate::support::{Host, RIGHT_C, Ran, Workspace, has_level};

fn workspace() -> Workspace {
    let work = Workspace::with_sum("");
    work.write("sol.c", RIGHT_C);
    work
}

#[test]
fn auto_falls_back_but_a_named_level_is_never_weakened() {
    if !has_level("landlock") {
        return;
    }
    let work = workspace();
    for host in [Host::WithoutNamespaces, Host::WithoutMounts] {
        let ran = host
            .run(&mut work.command("run sol.c -p sum --format json --rerun"))
            .exits(0);
        assert_eq!(ran.result()["sandbox"], "landlock", "{host:?}");
        host.run(&mut work.command("run sol.c -p sum --sandbox namespaces"))
            .exits(3)
            .says("--sandbox landlock");
    }
}

#[test]
fn without_either_level_run_warns_once() {
    let work = workspace();
    work.write("other.c", RIGHT_C);
    let ran = Host::WithoutEither
        .run(&mut work.command("run sol.c other.c -p sum"))
        .exits(0)
        .prints("sandbox: none");
    assert_eq!(ran.stderr.matches("warning: no sandbox").count(), 1);
    for level in ["namespaces", "landlock"] {
        let note = format!("note: the `{level}` sandbox does not work here: ");
        let reasons = ran
            .stderr
            .lines()
            .filter_map(|line| line.strip_prefix(&note));
        let reasons: Vec<_> = reasons.collect();
        assert!(
            matches!(reasons[..], [reason] if !reason.is_empty()),
            "{}",
            ran.stderr
        );
    }
    Host::WithoutEither
        .run(&mut work.command("run sol.c -p sum --sandbox landlock"))
        .exits(3)
        .says("Linux 5.13");
}

#[test]
fn the_doctor_tells_what_holds_and_what_does_not() {
    let work = Workspace::new();
    let doctor = || {
        let mut command = work.command("doctor");
        command.env("PATH", work.path("nowhere"));
        command
    };
    if has_level("landlock") {
        let ran = Ran::of(&mut doctor())
            .exits(0)
            .prints("ok there is no network")
            .prints("apt install golang-go");
        assert!(!ran.stdout.contains("NOT HELD"));
    }
    Host::WithoutEither
        .run(&mut doctor())
        .exits(1)
        .prints("NOT HELD other files cannot be read")
        .prints("ok memory is limited")
        .prints("Linux 5.13");
}
