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

/// With one sample, which `print(3)` passes, and one test in `folder`.
fn with_hidden_test_in(folder: &str) -> Workspace {
    let work = Workspace::new();
    work.write("sum/problem.toml", "")
        .write("sum/samples/1.in", "1 2\n")
        .write("sum/samples/1.ans", "3\n")
        .write(format!("sum/{folder}1.in"), "10 20\n")
        .write(format!("sum/{folder}1.ans"), "30\n")
        .write("class/s01.c", RIGHT_C);
    work
}

#[test]
fn hidden_tests_that_are_all_out_of_place_give_no_marks() {
    for folder in ["test/", "testcases/big/", "data/secret/", ""] {
        let work = with_hidden_test_in(folder);
        for command in ["run class -p sum", "grade class -p sum --out out"] {
            work.judge(command)
                .exits(2)
                .says(&format!("sum/{folder}1.in is not read"))
                .says("move hidden tests to sum/tests");
        }
        assert_ne!(work.judge("check sum").code, Some(0));
    }
}

#[test]
fn a_broken_link_to_tests_or_drivers_is_an_error() {
    for (marker, link) in [
        ("problem.toml", "tests"),
        ("problem.toml", "include/c"),
        ("problem.yaml", "include"),
        ("problem.yaml", "data/secret"),
    ] {
        let work = Workspace::new();
        work.write(format!("p/{marker}"), "").write("a.c", RIGHT_C);
        let path = work.path(format!("p/{link}"));
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::os::unix::fs::symlink("gone", path).unwrap();
        work.judge("run a.c -p p")
            .exits(2)
            .says(&format!("cannot read p/{link}:"));
    }
}

#[test]
fn a_linked_folder_of_tests_is_followed_and_an_editors_lock_is_not() {
    let work = with_hidden_test_in("tests/a/");
    work.write("sum/tests/a/1.ans", "31\n");
    std::os::unix::fs::symlink("a", work.path("sum/tests/b")).unwrap();
    std::os::unix::fs::symlink("s01@host.1", work.path("sum/tests/.#1.in")).unwrap();
    work.write("sum/tests/2.in", "1 1\n")
        .write("sum/tests/2.ans", "2\n")
        .write("sum/tests/3.in", "1 3\n")
        .write("sum/tests/3.ans", "4\n");
    assert_eq!(work.result("class/s01.c -p sum")["score"], 50);
}

#[test]
fn a_git_lfs_pointer_is_no_test() {
    let pointer = format!(
        "version https://git-lfs.github.com/spec/v1\noid sha256:{:064}\nsize 9\n",
        0
    );
    for (marker, stem, extension) in [
        ("problem.toml", "tests/1", "in"),
        ("problem.yaml", "data/secret/1", "ans"),
        ("README.md", "1", "ans"),
    ] {
        let work = Workspace::new();
        work.write(format!("p/{marker}"), "")
            .write(format!("p/{stem}.in"), "1 2\n")
            .write(format!("p/{stem}.ans"), "3\n")
            .write(format!("p/{stem}.{extension}"), &pointer)
            .write("class/s01.c", RIGHT_C);
        work.judge("grade class -p p --out out")
            .exits(2)
            .says(&format!("p/{stem}.{extension} is a Git LFS pointer"))
            .says("git lfs pull");
    }
}

#[test]
fn a_codeforces_name_takes_the_tests_beside_it() {
    let work = Workspace::new();
    for source in [
        "w/1963A.c",
        "w/1963_b2.c",
        "w/1963AWatermelon.c",
        "1963/A.c",
        "1963A/main.c",
    ] {
        let tests = std::path::Path::new(source).with_file_name("tests");
        work.write(source, RIGHT_C)
            .write(tests.join("1.in"), "1 2\n")
            .write(tests.join("1.ans"), "3\n");
        assert_verdict(&work.result(source), "AC", "");
    }
    assert_verdict(&work.result("w/1963A.c --samples"), "AC", "");
    work.write("w/1963_bfs.c", RIGHT_C);
    assert_eq!(
        work.result("w/1963_bfs.c --samples --no-explain")["problem"],
        "1963"
    );
}

#[test]
fn what_may_make_marks_wrong_is_a_warning_in_each_command() {
    let misplaced = with_hidden_test_in("tests/");
    misplaced
        .write("sum/hidden/input2.txt", "5 5\n")
        .write("sum/hidden/output2.txt", "10\n");
    let only_samples = with_hidden_test_in("samples/more/");
    let search = with_hidden_test_in("tests/");
    search.write("sum/problem.toml", "search = 5\n[[group]]\nname = \"all\"");
    let kattis = Workspace::new();
    kattis
        .write("sum/problem.yaml", "limits: {time_limit: 2}")
        .write("class/s01.c", RIGHT_C);
    for (name, text) in [
        ("1.in", "1 2\n"),
        ("1.ans", "3\n"),
        ("2.IN", "2 2\n"),
        ("2.ans", "4\n"),
    ] {
        kattis.write(format!("sum/data/secret/{name}"), text);
    }
    for (work, warning) in [
        (misplaced, "the test sum/hidden/input2.txt is not read"),
        (only_samples, "only samples score in sum"),
        (search, "`search` has no effect beside groups"),
        (kattis, "the test sum/data/secret/2.IN is not read"),
    ] {
        work.judge("run class -p sum").exits(0).says(warning);
        work.judge("check sum").prints(warning);
        let graded = work.judge("grade class -p sum --out out");
        assert!([graded.stdout, graded.stderr].concat().contains(warning));
    }
}

#[test]
fn scratch_files_beside_a_spec_are_not_taken_for_tests() {
    let work = with_hidden_test_in("tests/");
    for name in [
        "input.txt",
        "a.out",
        "sol",
        "sol.out",
        "Makefile.in",
        "submissions/s01/1.in",
    ] {
        work.write(format!("sum/{name}"), "");
    }
    assert_eq!(work.judge("run class -p sum").exits(0).stderr, "");
}
