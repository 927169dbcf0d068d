//! `judge doctor` and `judge cache`.

use super::{Session, transcript};
use crate::support::{Host, RIGHT_C, has_level};

/// One language that works and one that does not, both with a tool that every machine has.
const LANGUAGES: &str = r#"[shell]
tools = ["/bin/sh"]
version = ["-c", "echo shell 1.0"]
run = ["{tool}", "{dir}/{entry}"]
extensions = ["sh"]
self_test = "read a b; echo $((a + b))"

[broken]
like = "shell"
extensions = ["broken"]
self_test = "echo 0"
"#;

/// Without namespaces and with nothing on `PATH`, every machine with Landlock gives one report.
#[test]
fn doctor() {
    if !has_level("landlock") {
        return;
    }
    let session = Session::new("machine");
    let work = &session.work;
    work.write("config/judge/languages.toml", LANGUAGES);
    for format in ["human", "json"] {
        let line = format!("doctor --format {format}");
        let mut command = work.command(&line);
        let ran = Host::WithoutNamespaces.run(command.env("PATH", work.path("nowhere")));
        session.assert_snapshot(&format!("doctor_{format}"), &[transcript(&line, &ran)]);
    }
}

#[test]
fn cache() {
    let Some(session) = Session::with_sum("machine") else {
        return;
    };
    let work = &session.work;
    work.write("right.c", RIGHT_C);
    work.judge("run right.c -p sum").exits(0);
    session.assert_formats("cache", "cache", &["human", "json"]);
    let transcripts = [session.judge("cache clear"), session.judge("cache info")];
    session.assert_snapshot("cache_cleared", &transcripts);
}
