//! Adds new tests to a problem's folder.

use std::path::{Path, PathBuf};

use judge_base::files::write_atomically;
use judge_base::{Digest, Error, Result};
use judge_problem::{HARDENING_PREFIX, Origin, Problem};

use super::NewTest;

/// The folder in which a problem's new tests belong.
pub fn folder_for_tests(origin: &Origin, problem: &Problem) -> Result<PathBuf> {
    let folder = origin.folder().ok_or_else(|| {
        Error::usage(format!(
            "{} is a bundled problem, and has no folder to write to",
            problem.name
        ))
        .help("leave out --write, or give the folder of your own copy of the problem")
    })?;
    let mut folder = folder.join("tests");
    // A loose test would count in all of these groups, whose promises only the statement knows.
    let unconditional = problem
        .groups
        .iter()
        .filter(|group| group.condition.is_none());
    if let Some(last) = unconditional.skip(1).last() {
        folder.extend(&last.name);
    }
    Ok(folder)
}

/// Writes a test's input, under a name made from its contents so that no other is replaced.
pub fn store(test: &NewTest, folder: &Path) -> Result<PathBuf> {
    let digest = Digest::of(test.input.as_bytes()).to_string();
    let path = folder.join(format!("{HARDENING_PREFIX}{}.in", &digest[..8]));
    write_atomically(&path, test.input.as_bytes())?;
    Ok(path)
}
