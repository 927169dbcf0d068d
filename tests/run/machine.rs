//! What the machine or the problem does to a program is not the program's fault.

use std::fs;
use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process};

use super::{c_program, printing};
use crate::support::{
    RIGHT_C, Ran, Workspace, assert_verdict, has_language, linux_levels, wait_until,
};

/// The process below `pid` that runs a built program.
#[cfg(target_os = "linux")]
fn running_program(pid: u32) -> Option<u32> {
    if fs::read(format!("/proc/{pid}/cmdline"))
        .ok()?
        .ends_with(b"program/main\0")
    {
        return Some(pid);
    }
    let tasks = fs::read_dir(format!("/proc/{pid}/task")).ok()?.flatten();
    let children: String = tasks
        .filter_map(|task| fs::read_to_string(task.path().join("children")).ok())
        .collect();
    children
        .split_whitespace()
        .find_map(|child| running_program(child.parse().ok()?))
}

#[cfg(target_os = "linux")]
#[test]
fn a_program_that_is_killed_from_outside_gets_a_second_try() {
    let work = Workspace::with_sum("");
    work.write("sol.c", c_program("usleep(900000); printf(\"%d\", a + b);"));
    let mut command = work.command("run sol.c -p sum --rerun --format json");
    let judge = command
        .env("JUDGE_LOG", "1")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    wait_until("the program is killed", || {
        let program = running_program(judge.id()).and_then(|pid| Pid::from_raw(pid as i32));
        program.is_some_and(|pid| kill_process(pid, Signal::KILL).is_ok())
    });
    let ran = Ran::from(judge.wait_with_output().unwrap()).says("ending=Signalled(9)");
    assert_verdict(&ran.result(), "AC", "");
}

/// Without a sandbox, a program that kills itself cannot be told from one that the machine kills.
#[test]
fn a_program_that_is_killed_twice_is_in_doubt_and_is_not_cached() {
    let work = Workspace::with_sum("");
    work.write(
        "sol.c",
        "#include <signal.h>\nint main() { raise(SIGKILL); }",
    );
    for _ in 0..2 {
        let result = work.result("sol.c -p sum --sandbox none --no-explain");
        assert_verdict(&result, "RE", "SIGKILL");
        assert_eq!(result["cached"], false);
        assert!(
            result["doubts"][0]
                .as_str()
                .unwrap()
                .contains("in two runs")
        );
    }
}

#[test]
fn what_the_sandbox_refuses_is_named_with_its_cure() {
    if !has_language("python") {
        return;
    }
    let work = Workspace::with_sum("");
    work.write("own/secret", "3\n");
    let secret = work.path("own/secret").display().to_string();
    let programs = [
        (
            "a.c",
            c_program("system(\"echo 3\");"),
            "process_refused",
            "--sandbox none",
        ),
        (
            "b.py",
            "import os\nos.fork()".into(),
            "process_refused",
            "use threads",
        ),
        (
            "c.py",
            "import socket\nsocket.socket()".into(),
            "network_refused",
            "in the input",
        ),
        (
            "d.py",
            format!("print(open({secret:?}).read())"),
            "file_refused",
            "standard input",
        ),
        (
            "e.c",
            c_program(&format!("if (fopen({secret:?}, \"r\")) puts(\"3\");")),
            "file_refused",
            "[files]",
        ),
    ];
    for level in linux_levels() {
        for (name, source, cause, cure) in &programs {
            work.write(name, source);
            let result = work.result(&format!("{name} -p sum --sandbox {level} --no-explain"));
            assert_eq!(result["explanation"]["cause"], *cause, "{result:#}");
            assert!(
                result["doubts"][0].as_str().unwrap().contains(cure),
                "{result:#}"
            );
        }
        work.judge(&format!("run b.py -p sum --sandbox {level}"))
            .prints("line 2: ")
            .prints("start a process, which submissions may not do")
            .prints("doubt │ the sandbox refused");
    }
}

#[test]
fn a_failure_after_a_guessed_encoding_names_the_guess() {
    let work = Workspace::with_sum("");
    let doubts = |printed: &str, flags: &str| {
        let source = [
            printing(printed).as_bytes(),
            b"// gr\xf6\xdfer als zw\xf6lf",
        ]
        .concat();
        work.write("sol.c", source);
        work.result(&format!("sol.c -p sum --no-explain {flags}"))["doubts"].to_string()
    };
    assert!(doubts("4", "").contains("read as windows-1252, which is a guess"));
    assert_eq!(
        [doubts("3", ""), doubts("4", "--encoding latin1")],
        ["[]", "[]"]
    );
}

#[test]
fn a_compiler_that_runs_out_of_time_is_tried_again_alone_and_is_not_cached() {
    let work = Workspace::with_sum("").own_cache();
    let compiler = "grep -q stall \"$0\" && sleep 30; exec gcc \"$0\" -o main";
    work.write("sol.c", format!("{RIGHT_C}// stall")).write(
        "table.toml",
        format!("[c]\ncompile_time = \"500ms\"\ncompile = ['/bin/sh', '-c', '{compiler}', '{{sources}}']"),
    );
    for (jobs, tries) in [(2, 2), (1, 1)] {
        let mut command = work.command(&format!(
            "run sol.c -p sum --languages table.toml -j {jobs} --format json"
        ));
        let ran = Ran::of(command.env("JUDGE_LOG", "1"));
        assert_eq!(ran.stderr.matches("ending=Exceeded(Idle)").count(), tries);
        assert_verdict(&ran.result(), "CE", "time limit of 500 ms");
        assert!(
            ran.result()["doubts"][0]
                .as_str()
                .unwrap()
                .contains("`compile_time`")
        );
    }
}

#[test]
fn waiting_for_a_slow_interactor_is_not_idleness() {
    let work =
        Workspace::with_sum("[limits]\ntime = \"100ms\"\n[interactor]\nprogram = \"talk.c\"");
    work.write(
        "sum/talk.c",
        "#include <stdio.h>\n#include <unistd.h>\nint main() { int n;\n\
         for (int i = 0; i < 5; i++) { usleep(300000); printf(\"%d\\n\", i); fflush(stdout);\n\
         if (scanf(\"%d\", &n) != 1 || n != i) return 1; } }",
    );
    let echo = "#include <stdio.h>\nint main() { int n; while (scanf(\"%d\", &n) == 1) printf(\"%d\\n\", n), fflush(stdout); }";
    assert_verdict(&work.submit("echo.c", echo), "AC", "");
}

#[test]
fn the_log_shows_each_build_run_and_decision_of_the_cache() {
    let work = Workspace::with_sum("").own_cache();
    work.write("sol.c", RIGHT_C);
    let log =
        |value: &str| Ran::of(work.command("run sol.c -p sum").env("JUDGE_LOG", value)).exits(0);
    log("1")
        .says("cache miss key=\"BuildKey\"")
        .says("build source=\"sol.c\"")
        .says("run ending=Exited(0)")
        .says("cache store");
    log("debug").says("cache hit key=\"VerdictsKey\"");
    assert_eq!(log("0").stderr, "");
}
