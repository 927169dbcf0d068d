//! Which of a problem's files, and of a submission's, are read.

use crate::support::{RIGHT_C, Workspace, assert_verdict};

#[test]
fn tests_are_not_hidden_by_their_folders_name() {
    for folder in ["target", "venv"] {
        let work = Workspace::with_sum("");
        work.write(format!("sum/tests/{folder}/1.in"), "2 2\n")
            .write(format!("sum/tests/{folder}/1.ans"), "5\n");
        let result = work.submit("a.c", RIGHT_C);
        assert_verdict(&result, "WA", "");
        assert_eq!(result["score"], 50);
    }
}

#[test]
fn environments_and_build_folders_are_known_by_what_they_hold() {
    let work = Workspace::with_sum("");
    work.write("project/target/main.c", RIGHT_C);
    for (folder, mark) in [
        ("env", "pyvenv.cfg"),
        ("py", "conda-meta/history"),
        ("out", "CACHEDIR.TAG"),
    ] {
        work.write(format!("project/{folder}/{mark}"), "")
            .write(format!("project/{folder}/lib/other.py"), "");
    }
    std::os::unix::fs::symlink("../sum", work.path("project/shared")).unwrap();
    work.judge("run --project project -p sum")
        .exits(0)
        .says("project/shared is a link");
}
