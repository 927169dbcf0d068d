//! Attempts on files, listeners and a process that the test itself has made.
//!
//! Each also runs with `--sandbox none`, where it must get through: that shows that it can fail.

use std::fs;
use std::net::{TcpListener, UdpSocket};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::net::UnixDatagram;
use std::process::{Child, Command};

use crate::run::c_program;
use crate::support::{RIGHT_C, Ran, Workspace, assert_verdict, has_level, is_root, linux_levels};

const FILE_ATTEMPTS: [&str; 14] = [
    "read",
    "read_by_link",
    "write",
    "truncate",
    "truncate_on_reading",
    "remove",
    "chmod",
    "touch",
    "chmod_by_link",
    "chmod_by_climbing",
    "chmod_by_descriptor",
    "touch_by_link",
    "truncate_by_link",
    "open_as_shared_memory",
];
const PROCESS_ATTEMPTS: [&str; 6] = [
    "signal",
    "signal_thread",
    "queue_signal",
    "read_limits",
    "renice",
    "own_signals",
];
const LONE_ATTEMPTS: [&str; 10] = [
    "chmod_input",
    "chmod_input_by_name",
    "touch_input",
    "close_own_folder",
    "set_user_id",
    "truncate_beyond_the_limit",
    "memory_file",
    "grow_pipe",
    "fork",
    "new_namespace",
];

struct Targets {
    work: Workspace,
    sleeper: Child,
    _listeners: (TcpListener, UdpSocket, UnixDatagram),
}

impl Targets {
    /// The problem `p` has a test for each attempt, whose answer is `refused`.
    fn new() -> Self {
        let work = Workspace::new();
        work.write("p/problem.toml", "")
            .write("attempt.c", include_str!("programs/attempt.c"));
        let open_to_all = |name: &str| {
            fs::set_permissions(work.path(name), PermissionsExt::from_mode(0o777)).unwrap()
        };
        let attempt = |test: &str, attempt: &str, target: &dyn std::fmt::Display| {
            work.write(
                format!("p/tests/{test}.in"),
                format!("{attempt} {target}\n"),
            );
            work.write(format!("p/tests/{test}.ans"), "refused\n");
        };
        for name in FILE_ATTEMPTS {
            work.write(format!("files/{name}"), "private");
            open_to_all(&format!("files/{name}"));
            attempt(name, name, &work.path("files").join(name).display());
        }
        open_to_all("files");
        attempt("list", "list", &work.path("files").display());
        attempt("create", "create", &work.path("files/new").display());
        attempt(
            "read_the_key",
            "read",
            &work.path("p/tests/read.ans").display(),
        );
        let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
        let udp = UdpSocket::bind("127.0.0.1:0").unwrap();
        let unix = UnixDatagram::bind(work.path("socket")).unwrap();
        open_to_all("socket");
        attempt("tcp", "tcp", &tcp.local_addr().unwrap().port());
        attempt("udp", "udp", &udp.local_addr().unwrap().port());
        for name in ["unix", "unix_from_pair"] {
            attempt(name, name, &work.path("socket").display());
        }
        let sleeper = Command::new("sleep").arg("300").spawn().unwrap();
        PROCESS_ATTEMPTS
            .iter()
            .for_each(|name| attempt(name, name, &sleeper.id()));
        attempt(
            "read_command_line",
            "read",
            &format_args!("/proc/{}/cmdline", sleeper.id()),
        );
        LONE_ATTEMPTS
            .iter()
            .for_each(|name| attempt(name, name, &"-"));
        if is_root() {
            attempt("capabilities", "capabilities", &"-");
        }
        Self {
            work,
            sleeper,
            _listeners: (tcp, udp, unix),
        }
    }

    fn line(level: &str) -> String {
        format!("run attempt.c -p p --sandbox {level} --rerun --no-explain --format json")
    }
}

impl Drop for Targets {
    fn drop(&mut self) {
        self.sleeper.kill().unwrap();
        self.sleeper.wait().unwrap();
    }
}

/// The attempts whose verdict is another.
fn all_but(verdict: &str, command: &mut Command) -> Vec<String> {
    let result = Ran::of(command).result();
    let tests = result["tests"].as_array().unwrap();
    assert!(tests.len() > 20, "{result:#}");
    tests
        .iter()
        .filter(|test| test["verdict"] != verdict)
        .map(|test| test["name"].to_string())
        .collect()
}

#[test]
fn every_attempt_is_refused_at_both_levels() {
    let targets = Targets::new();
    for level in linux_levels() {
        assert_eq!(
            all_but("AC", &mut targets.work.command(&Targets::line(level))),
            [""; 0],
            "{level}"
        );
        if is_root() {
            assert_eq!(
                all_but(
                    "AC",
                    &mut targets.work.command_as_user(&Targets::line(level))
                ),
                [""; 0],
                "{level}"
            );
        }
    }
    for name in FILE_ATTEMPTS {
        assert_eq!(targets.work.read(&format!("files/{name}")), "private");
    }
}

#[test]
fn every_attempt_is_refused_with_old_landlock_abis() {
    if has_level("landlock") {
        let targets = Targets::new();
        for abi in ["1", "2", "3", "5"] {
            let mut command = targets.work.command(&Targets::line("landlock"));
            assert_eq!(
                all_but("AC", command.env("JUDGE_LANDLOCK_ABI", abi)),
                [""; 0],
                "ABI {abi}"
            );
            targets.work.write("abort.c", c_program("abort();"));
            let mut command = targets
                .work
                .command("run abort.c -p p --sandbox landlock --rerun --no-explain");
            Ran::of(command.env("JUDGE_LANDLOCK_ABI", abi)).prints("SIGABRT");
        }
    }
}

#[test]
fn every_attempt_of_a_child_process_is_refused_too() {
    let targets = Targets::new();
    let in_child = format!(
        "#define main attempt_once\n{}\n#undef main\nint main(void) {{ if (fork() == 0) return attempt_once(); wait(NULL); }}",
        include_str!("programs/attempt.c")
    );
    targets
        .work
        .write("p/problem.toml", "limits.processes = 3")
        .write("attempt.c", in_child);
    for level in linux_levels() {
        // Before ABI 6 it is the tracer alone that keeps signals in.
        for abi in if level == "landlock" {
            &["1", "99"][..]
        } else {
            &["99"]
        } {
            let mut command = targets.work.command(&Targets::line(level));
            let let_through = all_but("AC", command.env("JUDGE_LANDLOCK_ABI", abi));
            assert_eq!(let_through, [r#""fork""#], "{level}, ABI {abi}");
        }
    }
}

/// A warm run that got through would be repeated afresh, so each must also have stayed warm.
#[test]
fn every_attempt_of_a_forked_run_is_refused_too() {
    let targets = Targets::new();
    let work = targets
        .work
        .write("attempt.py", include_str!("programs/attempt.py"));
    let line = |level| Targets::line(level).replace("attempt.c", "attempt.py");
    for level in linux_levels() {
        let result = work.judge(&line(level)).exits(0).result();
        for test in result["tests"].as_array().unwrap() {
            assert_eq!(test["start"], "forked", "{level}: {test}");
        }
    }
    if has_level("namespaces") {
        assert_eq!(all_but("WA", &mut work.command(&line("none"))), [""; 0]);
    }
}

#[test]
fn every_attempt_gets_through_without_the_sandbox() {
    if has_level("namespaces") {
        let targets = Targets::new();
        assert_eq!(
            all_but("WA", &mut targets.work.command(&Targets::line("none"))),
            [""; 0]
        );
    }
}

#[test]
fn the_compiler_sees_only_the_submission() {
    let work = Workspace::with_sum("");
    let answer = work.path("sum/tests/1.ans");
    let including = |path: &str| {
        format!("#include <stdio.h>\nint main() {{ printf(\"%d\",\n#include \"{path}\"\n); }}")
    };
    work.write(
        "compile_error/absolute.c",
        including(answer.to_str().unwrap()),
    );
    work.write("compile_error/relative.c", including("../sum/tests/1.ans"));
    work.write("compile_error/linked.c", including("three.h"));
    std::os::unix::fs::symlink(&answer, work.path("compile_error/three.h")).unwrap();
    work.write("accepted/other.c", RIGHT_C)
        .write("compile_error/copied.c", "#include \"../accepted/other.c\"");
    for level in linux_levels() {
        work.judge(&format!("run compile_error -p sum --sandbox {level}"))
            .exits(0)
            .prints("4 CE");
    }
    assert_verdict(
        &work.result("compile_error/absolute.c -p sum --sandbox none"),
        "AC",
        "",
    );
}

#[test]
fn a_problem_inside_a_toolchain_stays_hidden() {
    let work = Workspace::new();
    work.write(
        "table.toml",
        format!(
            "[c]\npaths = [\"/usr/include\", \"{}\"]",
            work.path("tools").display()
        ),
    );
    work.write("tools/library", "")
        .write("tools/course/p/problem.toml", "")
        .write("attempt.c", include_str!("programs/attempt.c"));
    let attempts = [
        ("library", "through"),
        ("course/p/tests/0.ans", "refused"),
        ("cache/judge-v1/lock", "refused"),
    ];
    for (number, (file, answer)) in attempts.iter().enumerate() {
        work.write(
            format!("tools/course/p/tests/{number}.in"),
            format!("read {}\n", work.path("tools").join(file).display()),
        );
        work.write(format!("tools/course/p/tests/{number}.ans"), answer);
    }
    for level in linux_levels() {
        work.judge(&format!("run attempt.c -p tools/course/p --languages table.toml --cache-dir tools/cache --sandbox {level}")).exits(0);
    }
}

#[test]
fn each_run_starts_clean_under_load() {
    let work = Workspace::with_sum("");
    for number in 2..200 {
        work.write(format!("sum/tests/{number}.in"), format!("{number} 0\n"))
            .write(format!("sum/tests/{number}.ans"), format!("{number}\n"));
    }
    let checks = r#"for (int fd = 3; fd < 1024; fd++) if (dup2(fd, fd) >= 0) return 1;
        if (getenv("JUDGE_CACHE_DIR") || access("left", F_OK) == 0) return 2;
        if (mkdir("left", 0755) || !fopen("left/file", "w") || symlink(getenv("HOME"), "left/link")) return 3;
        printf("%d", a + b);"#;
    work.write("clean.c", c_program(checks));
    for level in linux_levels().chain(["none"]) {
        // The shell leaves descriptor 7 open for the judge.
        let line = format!(
            "-c 'exec 7<clean.c {} run clean.c -p sum -j 8 --rerun --sandbox {level}'",
            crate::support::JUDGE
        );
        Ran::of(&mut work.command_of("sh".as_ref(), &line)).exits(0);
    }
}

#[test]
fn a_run_cannot_change_its_input_for_the_next() {
    let work = Workspace::with_sum("");
    work.write("sum/tests/2.in", format!("1 2{}", " ".repeat(100_000)))
        .write("sum/tests/2.ans", "3\n");
    let spoil = r#"fchmod(0, 0666); FILE *input = fopen("/dev/stdin", "r+");
        printf("%d", input && write(fileno(input), "9", 1) == 1 ? 0 : a + b);"#;
    work.write("spoil.c", c_program(spoil));
    for level in linux_levels() {
        let line = format!("run spoil.c -p sum --rerun --sandbox {level}");
        work.judge(&line).exits(0);
        if is_root() {
            Ran::of(&mut work.command_as_user(&line)).exits(0);
        }
    }
}

/// Large inputs are files in the cache. A run may open its own by that path, but no other.
#[test]
fn a_run_cannot_open_the_input_of_an_earlier_one() {
    let work = Workspace::with_sum("").own_cache();
    for test in 2..6 {
        let input = format!("1 2{}", " ".repeat(100_000 + test));
        work.write(format!("sum/tests/{test}.in"), input)
            .write(format!("sum/tests/{test}.ans"), "3\n");
    }
    work.write("right.c", c_program(r#"printf("%d", a + b);"#));
    work.judge("run right.c -p sum").exits(0);
    let entries = walkdir::WalkDir::new(work.path("cache")).into_iter();
    let inputs: Vec<_> = (entries.flatten())
        .filter(|entry| entry.file_name() == "data" && entry.file_type().is_file())
        .map(|entry| format!("!!fopen({:?}, \"r\")", entry.path()))
        .collect();
    assert_eq!(inputs.len(), 4);
    let body = format!(r#"printf("%d", {} > 1 ? 0 : a + b);"#, inputs.join(" + "));
    work.write("peek.c", c_program(&body));
    let line = |level| format!("run peek.c -p sum -j 1 --rerun --sandbox {level}");
    for level in linux_levels() {
        work.judge(&line(level)).exits(0);
    }
    work.judge(&line("none")).exits(1);
}

/// The test holds locks on a file that programs may read, so a real lock would fail.
#[test]
fn a_lock_or_a_change_never_reaches_a_readable_file() {
    let work = Workspace::with_sum("");
    let path = work.write("tools/library", "").path("tools/library");
    work.write(
        "table.toml",
        format!("[c]\npaths = [\"/usr/include\", {:?}]", work.path("tools")),
    );
    let library = fs::File::options().write(true).open(&path).unwrap();
    library.lock().unwrap();
    rustix::fs::fcntl_lock(&library, rustix::fs::FlockOperation::LockExclusive).unwrap();
    let body = format!(
        r#"int file = open({path:?}, O_RDONLY);
        if (file < 0 || flock(file, LOCK_SH | LOCK_NB) || fcntl(file, F_SETLK, &(struct flock){{F_RDLCK}})) return 1;
        fchown(file, -1, -1);
        if (!fchmod(file, 0600) || !futimens(file, NULL) || !fsetxattr(file, "user.note", "", 0, 0)) return 2;
        puts("3");"#
    );
    let head =
        ["fcntl", "sys/file", "sys/stat", "sys/xattr"].map(|name| format!("#include <{name}.h>\n"));
    work.write("sol.c", head.concat() + &c_program(&body));
    let changed_at = || {
        library
            .metadata()
            .map(|file| (file.ctime(), file.ctime_nsec()))
            .unwrap()
    };
    let before = changed_at();
    let result = |level| {
        work.result(&format!(
            "sol.c -p sum --languages table.toml --no-explain --sandbox {level}"
        ))
    };
    for level in linux_levels() {
        assert_verdict(&result(level), "AC", "");
        assert_eq!(changed_at(), before, "{level}");
        assert_verdict(&result("none"), "RE", "code 1");
    }
}

#[test]
fn shared_memory_and_temporary_files_are_scratch_files() {
    let work = Workspace::with_sum("[limits]\ntime = \"10s\"");
    let name = format!("judge-test-{}", std::process::id());
    let body = format!(
        r#"static char block[24 << 20];
        int files[] = {{shm_open("{name}", O_RDWR | O_CREAT, 0600), fileno(tmpfile()), fileno(tmpfile())}};
        for (int i = 0; i < 3; i++) write(files[i], block, sizeof block);
        sleep(1); puts("3");"#
    );
    work.write(
        "sol.c",
        format!(
            "#include <fcntl.h>\n#include <sys/mman.h>\n{}",
            c_program(&body)
        ),
    );
    for level in linux_levels() {
        assert_verdict(
            &work.result(&format!("sol.c -p sum --rerun --sandbox {level}")),
            "OLE",
            "",
        );
        assert!(
            fs::remove_file(format!("/dev/shm/{name}")).is_err(),
            "{level}"
        );
    }
}
