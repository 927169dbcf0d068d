//! What tools leave behind costs nothing, and no student or problem is taken for it.

use super::{RIGHT, WRONG, graded, homework, list, tar_gz, totals, zip};

/// The same class as a folder, a zip and a tar archive gives these totals, and needs no look.
#[track_caller]
fn assert_totals(files: &[(&str, &str)], expected: &str) {
    let files = || files.iter().copied();
    for archive in [
        None,
        Some(("class.zip", zip(files()))),
        Some(("class.tar.gz", tar_gz(files()))),
    ] {
        let work = homework("");
        let book = if let Some((name, bytes)) = archive {
            work.write(format!("class/{name}"), bytes);
            graded(&work)
        } else {
            files().for_each(|(name, text)| _ = work.write(format!("class/{name}"), text));
            graded(&work)
        };
        assert_eq!(totals(&book), expected);
        assert!(
            list(&book, "needs_a_look").is_empty(),
            "{}",
            book["needs_a_look"]
        );
    }
}

#[test]
fn students_and_folders_may_have_a_tools_name() {
    assert_totals(
        &[
            ("target/a.py", RIGHT),
            ("venv/a.py", RIGHT),
            ("s01/target/sum.py", RIGHT),
            ("s02/venv/lib/sum.py", RIGHT),
        ],
        "s01=100 s02=100 target=100 venv=100",
    );
}

#[test]
fn a_tools_folder_is_known_by_what_it_holds() {
    assert_totals(
        &[
            ("s01/a.py", RIGHT),
            ("s01/env/pyvenv.cfg", ""),
            ("s01/env/Scripts/activate_this.py", WRONG),
            ("s01/env/Lib/site-packages/kit/sum.py", WRONG),
            // The environment was made in the project's own folder.
            ("s02/a.py", RIGHT),
            ("s02/pyvenv.cfg", ""),
            ("s02/bin/activate_this.py", WRONG),
            ("s03/a.py", RIGHT),
            ("s03/out/CACHEDIR.TAG", ""),
            ("s03/out/debug/build/sum.rs", "fn main() {}"),
            ("s04/a.py", RIGHT),
            ("s04/tempCodeRunnerFile.py", WRONG),
            ("s04/a.py~", WRONG),
            ("s04/Thumbs.db", ""),
        ],
        "s01=100 s02=100 s03=100 s04=100",
    );
}
