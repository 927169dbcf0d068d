//! The machine's doing is not the program's: inherited limits, a stopped judge, a kernel that refuses.
#![cfg(target_os = "linux")]

use std::collections::BTreeMap;
use std::process::{Command, Stdio};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule,
};

use crate::run::c_program;
use crate::support::{JUDGE, RIGHT_C, Ran, Workspace, assert_verdict, linux_levels, wait_until};

/// It reserves 3 GB, keeps 100 files open and writes 4 MiB.
const ROOMY: &str = r#"volatile char *room = malloc(3000000000); *room = 0; FILE *file;
    for (int i = 0; i < 100; i++) if (!(file = fopen("f", "w"))) abort();
    if (ftruncate(fileno(file), 4 << 20)) abort();
    printf("%d", a + b);"#;

fn run_under(work: &Workspace, limits: &str, arguments: &str) -> Ran {
    let line = format!(
        "-c '{limits} && exec {JUDGE} run {arguments} -p sum -j 1 --no-explain --format json'"
    );
    Ran::of(&mut work.command_of("bash".as_ref(), &line))
}

#[test]
fn soft_limits_are_lifted() {
    let work = Workspace::with_sum("");
    work.write("roomy.c", c_program(ROOMY));
    for level in linux_levels().chain(["none"]) {
        let limits = "ulimit -S -v 2000000 -d 2000000 -f 1 -n 40";
        run_under(&work, limits, &format!("roomy.c --rerun --sandbox {level}")).exits(0);
    }
}

#[test]
fn a_hard_limit_is_named_and_leaves_no_verdict_behind() {
    let work = Workspace::with_sum("");
    work.write("roomy.c", c_program(ROOMY));
    let mut raising = Command::new("bash");
    let raised = raising
        .args(["-c", "ulimit -t 1000 && ulimit -t 2000"])
        .output();
    let can_be_lifted = raised.unwrap().status.success();
    for limit in [
        "ulimit -v 2000000",
        "ulimit -d 2000000",
        "ulimit -f 3000",
        "ulimit -n 80",
    ] {
        let result = run_under(&work, limit, "roomy.c").result();
        if can_be_lifted {
            assert_verdict(&result, "AC", "");
        } else {
            assert_verdict(&result, "JE", limit);
        }
    }
    assert_verdict(&work.result("roomy.c -p sum"), "AC", "");
}

#[test]
fn a_hard_limit_excuses_only_what_it_can_cause() {
    let work = Workspace::with_sum("");
    let hiding = r#"char *volatile room = malloc(3000000000); printf("%d", room ? a + b : 0);"#;
    work.write("hiding.c", c_program(hiding))
        .write("failing.c", c_program("return 1;"));
    assert_verdict(
        &run_under(&work, "ulimit -v 2000000", "failing.c").result(),
        "RE",
        "code 1",
    );
    run_under(&work, "ulimit -v 2000000", "hiding.c").result();
    assert_verdict(&work.result("hiding.c -p sum"), "AC", "");
}

/// Without the sandbox a program can tell the test that it has started.
#[test]
fn a_program_that_waits_for_a_stopped_judge_is_not_idle() {
    let work = Workspace::with_sum("[limits]\ntime = \"200ms\"");
    let body = r#"FILE *out = fopen("/dev/stdout", "w"); fclose(fopen("FOLDER/started", "w"));
        while (access("FOLDER/stopped", F_OK)) usleep(1000);
        fprintf(out, "%1000000d", a + b);"#;
    work.write(
        "sol.c",
        c_program(&body.replace("FOLDER", work.path("").to_str().unwrap())),
    );
    let mut command = work.command("run sol.c -p sum --sandbox none");
    let judge = command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    wait_until("the program runs", || work.path("started").exists());
    kill_process(Pid::from_child(&judge), Signal::STOP).unwrap();
    work.write("stopped", "");
    std::thread::sleep(Duration::from_millis(2500));
    kill_process(Pid::from_child(&judge), Signal::CONT).unwrap();
    Ran::from(judge.wait_with_output().unwrap()).exits(0);
}

/// Runs `command` as on a kernel that refuses `call` when any of `rules` holds, or always.
fn run_refusing(call: i64, rules: Vec<SeccompRule>, command: &mut Command) -> Ran {
    let arch = std::env::consts::ARCH.try_into().unwrap();
    let refusal = SeccompAction::Errno(libc::EPERM as u32);
    let filter = SeccompFilter::new(
        BTreeMap::from([(call, rules)]),
        SeccompAction::Allow,
        refusal,
        arch,
    );
    let filter = BpfProgram::try_from(filter.unwrap()).unwrap();
    std::thread::scope(|scope| {
        let filtered = scope.spawn(|| {
            seccompiler::apply_filter(&filter).unwrap();
            Ran::of(command)
        });
        filtered.join().unwrap()
    })
}

/// gVisor refuses only for a pipe, so the program is built beforehand.
#[test]
fn none_works_where_fchmod_is_refused() {
    let work = Workspace::with_sum("");
    let line = "run sol.c -p sum --sandbox none --rerun";
    work.write("sol.c", RIGHT_C).judge(line).exits(0);
    run_refusing(libc::SYS_fchmod, Vec::new(), &mut work.command(line)).exits(0);
}

#[test]
fn both_levels_work_where_the_host_allows_no_listener() {
    let work = Workspace::with_sum("");
    work.write("private", "");
    let private = work.path("private");
    let body = format!(
        r#"chmod({private:?}, 0); fclose(fopen("own", "w")); printf("%d", chmod("own", 0600) + a + b);"#
    );
    work.write(
        "sol.c",
        format!("#include <sys/stat.h>\n{}", c_program(&body)),
    );
    let before = private.metadata().unwrap().permissions();
    let listener = libc::SECCOMP_FILTER_FLAG_NEW_LISTENER;
    for level in linux_levels() {
        let asks = SeccompCondition::new(
            1,
            SeccompCmpArgLen::Dword,
            SeccompCmpOp::MaskedEq(listener),
            listener,
        );
        let rules = vec![SeccompRule::new(vec![asks.unwrap()]).unwrap()];
        let mut command = work.command(&format!("run sol.c -p sum --sandbox {level}"));
        run_refusing(libc::SYS_seccomp, rules, &mut command).exits(0);
    }
    assert_eq!(private.metadata().unwrap().permissions(), before);
}
