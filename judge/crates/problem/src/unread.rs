//! Finds tests that would be left out, so that no mark rests on fewer tests than its setter meant.

use std::collections::HashSet;
use std::path::Path;

use judge_base::text::count;
use judge_base::{Error, Result};

use crate::files::{StoredFile, name_within, walk};
use crate::model::Problem;
use crate::stored::likely_tests;

/// A problem's folder may hold much else, such as a class's work, so the search is bounded.
const MAX_DEPTH: usize = 6;
const MAX_ENTRIES_IN_FOLDER: usize = 10_000;

/// Reports tests that lie in a spec's folder, but not under `tests/` or `samples/`.
pub(crate) fn report_beside_spec(problem: &mut Problem, folder: &Path) -> Result<()> {
    // Solutions often have their authors' own tests beside them.
    let skipped = ["tests", "samples", "include", "submissions", "solutions"];
    let cure = format!("move hidden tests to {}", folder.join("tests").display());
    report(problem, folder, &skipped, &cure)
}

/// Reports tests under a Kattis package's `data/` that lie, or are named, outside the format.
pub(crate) fn report_in_kattis_data(problem: &mut Problem, data: &Path) -> Result<()> {
    let skipped = [
        "invalid_input",
        "invalid_inputs",
        "invalid_answer",
        "invalid_answers",
        "invalid_output",
        "invalid_outputs",
        "valid_output",
        "valid_outputs",
        "bad",
    ];
    let cure = "hidden tests are pairs such as data/secret/1.in and data/secret/1.ans";
    report(problem, data, &skipped, cure)
}

/// It is an error if no hidden test is left, as a program that prints a sample's answer would get
/// full marks.
fn report(problem: &mut Problem, folder: &Path, skipped: &[&str], cure: &str) -> Result<()> {
    let read: HashSet<_> = problem.test_files().map(ToString::to_string).collect();
    let mut paths = Vec::new();
    for top in walk(folder, 1).flatten() {
        let is_skipped = |name: &&str| top.file_name().eq_ignore_ascii_case(name);
        if top.file_type().is_file() {
            paths.push(top.into_path());
        } else if !skipped.iter().any(is_skipped) {
            let beneath = walk(top.path(), MAX_DEPTH)
                .take(MAX_ENTRIES_IN_FOLDER)
                .flatten();
            let files = beneath.filter(|entry| entry.file_type().is_file());
            paths.extend(files.map(walkdir::DirEntry::into_path));
        }
    }
    let files = paths.into_iter().map(|path| name_within(folder, path));
    let unread = likely_tests(files.filter(|(_, file)| !read.contains(&file.to_string())));
    let message = match &unread[..] {
        [] => return Ok(()),
        [only] => format!("the test {only} is not read"),
        [first, rest @ ..] => format!(
            "{first} and {} are not read",
            count(rest.len(), "more test")
        ),
    };
    if !problem.has_hidden_tests() {
        return Err(Error::usage(format!(
            "{message}, and {} has no other hidden test",
            problem.name
        ))
        .help(cure));
    }
    problem.warnings.push(format!("{message}; {cure}"));
    Ok(())
}

/// Warns if all of a problem's tests are samples.
pub(crate) fn report_only_samples(problem: &mut Problem) {
    if !problem.stored.is_empty() && !problem.has_hidden_tests() {
        problem.warnings.push(format!(
            "only samples score in {}, so a program that prints their answers gets full marks; add hidden tests",
            problem.name
        ));
    }
}

/// Fails on a test that Git LFS has not fetched, and that is still the few lines that point to it.
pub(crate) fn refuse_lfs_pointers(problem: &Problem) -> Result<()> {
    const POINTER: &[u8] = b"version https://git-lfs.github.com/spec/";
    for file in problem.test_files() {
        if matches!(file, StoredFile::Disk(_)) && file.start(POINTER.len() as u64)? == POINTER {
            return Err(Error::usage(format!("{file} is a Git LFS pointer, and not the test itself"))
                .help("fetch it with `git lfs pull`; on GitHub Actions, give the checkout step `lfs: true`"));
        }
    }
    Ok(())
}
