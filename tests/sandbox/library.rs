//! Ordinary library calls work when confined, as they do without the sandbox.
#![cfg(target_os = "linux")]

use std::path::Path;

use crate::run::c_program;
use crate::support::{
    Ran, Workspace, assert_verdict, has_language, has_level, is_root, linux_levels, skip,
};

fn passes_at_every_level(name: &str, source: &str) -> Workspace {
    let work = Workspace::with_sum("[limits]\ntime = \"10s\"");
    // The second test must find none of the first one's files.
    work.write("sum/tests/2.in", "2 1\n")
        .write("sum/tests/2.ans", "3\n")
        .write(name, source);
    for level in linux_levels().chain(["none"]) {
        work.judge(&format!(
            "run {name} -p sum -j 1 --rerun --no-explain --sandbox {level}"
        ))
        .exits(0);
    }
    work
}

#[test]
fn the_c_library_works() {
    let work = passes_at_every_level("library.c", include_str!("programs/library.c"));
    if is_root() {
        for level in linux_levels() {
            Ran::of(&mut work.command_as_user(&format!("run library.c -p sum --sandbox {level}")))
                .exits(0);
        }
    }
}

#[test]
fn pythons_library_works() {
    if has_language("python") {
        passes_at_every_level("library.py", include_str!("programs/library.py"));
    }
}

#[test]
fn time_zones_can_be_read() {
    if !Path::new("/usr/share/zoneinfo/Asia/Seoul").exists() {
        return skip("the time zone database");
    }
    let body = r#"setenv("TZ", "Asia/Seoul", 1); printf("%d", localtime(&(time_t){1704067200})->tm_hour / 3);"#;
    passes_at_every_level("zone.c", &format!("#include <time.h>\n{}", c_program(body)));
}

#[test]
fn the_user_has_a_name_and_the_hosts_users_have_none() {
    if has_level("namespaces") {
        let work = Workspace::with_sum("");
        let body =
            r#"puts(strcmp(getpwuid(getuid())->pw_name, "judge") || getpwuid(0) ? "0" : "3");"#;
        work.write(
            "who.c",
            format!("#include <pwd.h>\n#include <string.h>\n{}", c_program(body)),
        );
        assert_verdict(&work.result("who.c -p sum --sandbox namespaces"), "AC", "");
    }
}
