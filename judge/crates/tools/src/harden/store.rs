//! Adds new tests to a problem's folder.

use std::path::PathBuf;

use judge_base::files::write_atomically;
use judge_base::{Digest, Error, Result};
use judge_problem::{Format, HARDENING_PREFIX, Origin, Problem};

use super::NewTest;

/// Where a problem's new tests belong.
pub struct TestFolder {
    path: PathBuf,
    /// Other systems do not ask the reference for a missing answer.
    needs_answers: bool,
    /// What the user must do to keep a new test.
    pub caveat: Option<&'static str>,
}

impl TestFolder {
    /// Fails for a problem to which no test can be added by writing a file.
    pub fn of(origin: &Origin, problem: &Problem) -> Result<Self> {
        let name = &problem.name;
        let Some(folder) = origin.folder() else {
            let what = match origin {
                Origin::Bundled(_) => "a bundled problem",
                _ => "a file",
            };
            return Err(
                Error::usage(format!("{name} is {what}, and has no folder to write to"))
                    .help("leave out --write, or give the folder of your own copy of the problem"),
            );
        };
        match Format::of(folder) {
            None | Some(Format::Native) => {
                let mut path = folder.join("tests");
                // A loose test would count in all of these groups, whose promises only the statement knows.
                let unconditional =
                    (problem.groups.iter()).filter(|group| group.condition.is_none());
                if let Some(last) = unconditional.skip(1).last() {
                    path.extend(&last.name);
                }
                Ok(Self {
                    path,
                    needs_answers: false,
                    caveat: None,
                })
            }
            Some(Format::Kattis) => {
                // New inputs are validated with the last test's arguments, so they go beside it.
                let last = problem.stored.last().filter(|test| !test.is_sample);
                let group = last.and_then(|test| test.name.rsplit_once('/'));
                Ok(Self {
                    path: folder
                        .join("data")
                        .join(group.map_or("secret", |(group, _)| group)),
                    needs_answers: true,
caveat: folder.join("generators/generators.yaml").is_file().then_some(
"list the new tests in generators/generators.yaml, as `bt generate` removes all others from data/"),
                })
            }
            Some(_) => Err(Error::usage(format!(
                "{name} lists its tests in its own files, which --write does not edit"
            ))
            .help("leave out --write; --format json gives each new input in full")),
        }
    }

    /// Writes a test, under a name made from its contents so that no other is replaced.
    pub fn store(&self, test: &NewTest) -> Result<PathBuf> {
        let digest = Digest::of(test.input.as_bytes()).to_string();
        let path = (self.path).join(format!("{HARDENING_PREFIX}{}.in", &digest[..8]));
        if self.needs_answers {
            write_atomically(&path.with_extension("ans"), test.answer.as_bytes())?;
        }
        write_atomically(&path, test.input.as_bytes())?;
        Ok(path)
    }
}
