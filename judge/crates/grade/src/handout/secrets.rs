//! What a handout must not hold, however it got there: in the starter, in `files/` or by an import.

use std::collections::HashSet;
use std::fs::File;
use std::path::{Path, PathBuf};

use judge_base::text::decode;
use judge_base::units::KIB;
use judge_base::{Digest, Error, Result};
use judge_problem::{Problem, Program, SPEC_FILE, StoredFile};
use toml::{Table, Value};

use super::contents::Contents;
use super::mention::mentions;
use super::visible::Visible;
use super::{Wishes, cases, spec};

/// How much of a hidden input is searched for the names of data files.
const SEARCHED: u64 = 4 * KIB;

pub(super) struct Secrets {
    problem: String,
    /// The text of each of the reference's own files.
    reference: Vec<String>,
    /// The hidden tests, the hidden part of the suite, the spec and the assignment's files.
    files: Vec<PathBuf>,
    /// What the hidden tests say, as far as it may name a file.
    hidden_text: String,
}

impl Secrets {
    /// `written` is the problem's spec.
    pub(super) fn of(problem: &Problem, written: Option<&Table>, wishes: &Wishes) -> Result<Self> {
        let mut secrets = Self {
            problem: problem.name.clone(),
            reference: Vec::new(),
            files: wishes.private.to_vec(),
            hidden_text: String::new(),
        };
        if let Some(Program::Source(source)) = &problem.reference {
            let own = source.files.iter().filter(|file| !file.is_driver);
            // The text that is built may have been fitted to a driver.
            let as_written = own.map(|file| match std::fs::read(&file.path) {
                Ok(bytes) => decode(&bytes, problem.encoding).0.into_owned(),
                Err(_) => file.text.clone(),
            });
            secrets.reference = as_written.collect();
        }
        for test in problem.stored.iter().filter(|test| !test.is_sample) {
            for file in std::iter::once(&test.input).chain(&test.answer) {
                if let StoredFile::Disk(path) = file {
                    secrets.files.push(path.clone());
                }
            }
            if !problem.data.is_empty() {
                secrets.add_text(&String::from_utf8_lossy(&test.input.start(SEARCHED)?));
            }
        }
        let Some((written, folder)) = written.zip(problem.folder.as_ref()) else {
            return Ok(secrets);
        };
        secrets.files.push(folder.join(SPEC_FILE));
        let tables = written
            .get("case")
            .and_then(Value::as_array)
            .into_iter()
            .flatten();
        for (_, table) in problem
            .cases
            .iter()
            .zip(tables)
            .filter(|(case, _)| !case.is_visible)
        {
            secrets.add_text(&cases::strings(table).join("\n"));
        }
        for name in spec::suite_files(written)
            .iter()
            .filter(|name| !wishes.files.contains(name))
        {
            let text = StoredFile::Disk(folder.join(name)).start(u64::MAX)?;
            secrets.add_text(&String::from_utf8_lossy(&text));
            secrets.files.push(folder.join(name));
        }
        Ok(secrets)
    }

    fn add_text(&mut self, text: &str) {
        self.hidden_text.extend([text, "\n"]);
    }

    /// Adds the problem's `files/`, but for those that only hidden tests name. It gives their names.
    pub(super) fn add_public_data(
        &self,
        problem: &Problem,
        contents: &mut Contents,
    ) -> Result<Vec<String>> {
        let mut withheld = Vec::new();
        for file in &problem.data {
            let name = file.name.rsplit('/').next().unwrap_or_default();
            let is_public = || {
                let mut files = contents.files();
                files.any(|(_, bytes)| mentions(&String::from_utf8_lossy(bytes), name))
                    || self.reference.iter().any(|text| mentions(text, name))
            };
            let place = format!("files/{}", file.name);
            if contents.has(&place) {
                continue;
            } else if mentions(&self.hidden_text, name) && !is_public() {
                withheld.push(file.name.clone());
            } else {
                contents.add(&place, &*file.bytes)?;
            }
        }
        Ok(withheld)
    }

    pub(super) fn require_none_in(&self, contents: &Contents, visible: &Visible) -> Result<()> {
        let refusal = |name: &str, what: String| {
            Error::usage(format!("{name} in the handout of {} would give away {what}", self.problem))
                .help("take it out of the starter, of files/ or of `handout`; a checker must not import it")
        };
        // A header or a helper may be shared with the starter, but not every file.
        let copy_of = |text: &String| {
            let mut files = contents.files();
            files.find(|(_, bytes)| {
                decode(bytes, None)
                    .0
                    .split_whitespace()
                    .eq(text.split_whitespace())
            })
        };
        let copies: Option<Vec<_>> = self.reference.iter().map(copy_of).collect();
        if let Some([(name, _), ..]) = copies.as_deref() {
            return Err(refusal(name, "the reference".into()));
        }
        let public: HashSet<_> = visible.data().map(|data| data.digest).collect();
        for (name, bytes) in contents.files().filter(|(_, bytes)| !bytes.is_empty()) {
            // Short tests are equal by chance, so a copy must have the name too.
            let namesakes = self
                .files
                .iter()
                .filter(|path| path.file_name() == Path::new(name).file_name());
            for path in namesakes {
                let digest = File::open(path).and_then(Digest::of_stream).ok();
                if digest
                    .is_some_and(|digest| digest == Digest::of(bytes) && !public.contains(&digest))
                {
                    return Err(refusal(name, path.display().to_string()));
                }
            }
        }
        Ok(())
    }
}
