//! The cache gives what an empty one would, and stays sound and bounded.

use std::process::Stdio;

use super::c_program;
use crate::support::{RIGHT_C, Ran, Workspace, assert_verdict, wait_until};

fn cache_bytes(work: &Workspace) -> u64 {
    work.judge("cache --format json").exits(0).json()["bytes"]
        .as_u64()
        .unwrap()
}

#[test]
fn a_second_run_is_cached_unless_told_otherwise() {
    let work = Workspace::with_sum("").own_cache();
    work.write("sol.c", RIGHT_C).write("renamed.c", RIGHT_C);
    let cached = |arguments: &str| work.result(&format!("{arguments} -p sum"))["cached"].clone();
    assert_eq!(
        [
            "sol.c",
            "sol.c",
            "renamed.c",
            "sol.c --rerun",
            "sol.c --sandbox none"
        ]
        .map(cached),
        [false, true, true, false, false]
    );
    assert!(cache_bytes(&work) > 0);
    work.write("cache/mine.txt", "not the judge's");
    work.judge("cache clear").exits(0);
    assert_eq!((cache_bytes(&work), cached("sol.c")), (0, false.into()));
    assert_eq!(work.read("cache/mine.txt"), "not the judge's");
}

#[test]
fn each_change_that_matters_is_noticed() {
    let work = Workspace::with_sum("reference = \"ref.c\"").own_cache();
    let solution = "#include <stdio.h>\n#include <string.h>\n#include \"n.h\"\nchar big[32 << 20];\n\
        int main() { memset(big, 1, sizeof big);\n#ifdef WRONG\nputs(\"0\");\n#endif\nprintf(\"%d\\n\", N * big[getchar()]); }";
    let compiler = |flags: &str| format!("#!/bin/sh\nexec /usr/bin/cc {flags} \"$@\"\n");
    let table = |keys: &str| format!("[c]\ntools = [\"{}\"]\n{keys}", work.path("cc").display());
    let spec = |more: &str| format!("reference = \"ref.c\"\n{more}");
    std::fs::remove_file(work.path("sum/tests/1.ans")).unwrap();
    let right = [
        ("n.h", "#define N 3".into()),
        ("sum/ref.c", RIGHT_C.into()),
        ("sum/tests/1.in", "1 2\n".into()),
        ("sum/problem.toml", spec("")),
        ("table.toml", table("")),
        ("cc", compiler("")),
    ];
    let changes = [
        ("n.h", "#define N 4".into(), "WA"),
        ("sum/ref.c", c_program("puts(\"5\");"), "WA"),
        ("sum/tests/1.in", "2 2\n".into(), "WA"),
        (
            "sum/problem.toml",
            spec("[limits]\nmemory = \"16MiB\""),
            "MLE",
        ),
        (
            "sum/problem.toml",
            spec("[checker]\nprogram = \"no.c\""),
            "WA",
        ),
        ("table.toml", table("flags = [\"-DWRONG\"]"), "WA"),
        ("cc", compiler("-DWRONG"), "WA"),
    ];
    work.write("sol.c", solution)
        .write("sum/no.c", c_program("return 1;"));
    let judged = || work.result("sol.c -p sum --languages table.toml --no-explain");
    right
        .iter()
        .for_each(|(name, text): &(_, String)| _ = work.write(name, text));
    std::fs::set_permissions(
        work.path("cc"),
        std::os::unix::fs::PermissionsExt::from_mode(0o755),
    )
    .unwrap();
    for (name, changed, verdict) in changes {
        assert_verdict(&judged(), "AC", "");
        let before = work.read(name);
        work.write(name, changed);
        assert_verdict(&judged(), verdict, "");
        work.write(name, before);
    }
}

#[test]
fn a_fault_is_never_cached() {
    let work = Workspace::with_sum("[checker]\nprogram = \"check.c\"");
    work.write("sum/check.c", c_program("return 3;"));
    for _ in 0..2 {
        let result = work.submit("sol.c", RIGHT_C);
        assert_eq!(
            (&result["verdict"], &result["cached"]),
            (&"JE".into(), &false.into())
        );
    }
}

fn class(size: usize) -> Workspace {
    let work = Workspace::with_sum("").own_cache();
    (0..size).for_each(|number| {
        _ = work.write(format!("class/{number}.c"), format!("{RIGHT_C}// {number}"))
    });
    work
}

#[test]
fn several_judges_share_one_cache_even_a_tiny_one() {
    let work = class(10);
    let start = |_| {
        work.command("run class -p sum --cache-size 1KiB")
            .stdout(Stdio::piped())
            .spawn()
            .unwrap()
    };
    for judge in [0; 3].map(start) {
        Ran::from(judge.wait_with_output().unwrap())
            .exits(0)
            .prints("10 AC");
    }
}

#[test]
fn kill_9_leaves_nothing_that_is_believed() {
    let work = class(24);
    let count = |folder: &str| {
        std::fs::read_dir(work.path("cache/judge-v1").join(folder)).map_or(0, Iterator::count)
    };
    for builds in [1, 5, 11] {
        let mut judge = work
            .command("run class -p sum")
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        wait_until("some programs are built", || count("builds") >= builds);
        judge.kill().unwrap();
        judge.wait().unwrap();
    }
    work.judge("run class -p sum").exits(0).prints("24 AC");
    assert_eq!(count("sessions"), 0);
}

#[test]
fn the_cache_is_trimmed_to_its_size() {
    let work = class(8);
    work.judge("run class -p sum").exits(0);
    let limit = cache_bytes(&work) / 2;
    work.judge(&format!("run class -p sum --cache-size {limit}B"))
        .exits(0);
    assert!((1..=limit).contains(&cache_bytes(&work)));
    work.judge("run class -p sum --rerun").exits(0);
}

#[test]
fn an_unusable_cache_is_a_warning() {
    let work = Workspace::with_sum("");
    work.write("file", "").write("sol.c", RIGHT_C);
    work.judge("run sol.c -p sum --cache-dir file/cache")
        .exits(0)
        .says("warning: cannot use the cache in file/cache");
}

/// The small disk is a tmpfs in a mount namespace of the test's own.
#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_a_fault_and_not_a_verdict() {
    if !crate::support::has_level("namespaces") {
        return;
    }
    let work = Workspace::with_sum("").own_cache();
    work.write("sol.c", RIGHT_C).write("cache/unused", "");
    for size in ["64k", "512k", "1200k"] {
        let script = format!(
            "mount -t tmpfs -o size={size} tmpfs cache && {} run sol.c -p sum --format json",
            crate::support::JUDGE
        );
        let ran =
            Ran::of(&mut work.command_of("unshare".as_ref(), &format!("-Urm sh -c '{script}'")));
        assert_verdict(&ran.exits(3).result(), "JE", "free some space");
    }
}

#[test]
fn generated_answers_are_made_again_once_the_interactor_is_gone() {
    let spec = "reference = \"ref.c\"\ninput = \"a: int(1, 9) b: int(1, 9)\"\ngenerate = 2\n";
    let work = Workspace::new();
    work.write("sum/ref.c", RIGHT_C)
        .write("sum/talk.c", c_program("return 0;"))
        .write(
            "sum/problem.toml",
            format!("{spec}[interactor]\nprogram = \"talk.c\""),
        );
    work.judge("gen -p sum --out tests").exits(0);
    work.write("sum/problem.toml", spec);
    assert_verdict(&work.submit("sol.c", RIGHT_C), "AC", "");
}
