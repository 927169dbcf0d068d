//! Reads stored tests: normalises and validates them, finds their groups, and fills in answers.

use std::fmt;
use std::io::{self, BufRead, Read};

use judge_base::text::{Repairs, normalise, normalise_stream, tidy_blanks};
use judge_base::units::{KIB, MIB};
use judge_base::{Digest, Error, Result};
use judge_problem::{Problem, StoredFile, StoredTest};
use rayon::prelude::*;
use sha2::{Digest as _, Sha256};

use super::{Selection, Test};
use crate::cache::{Data, DataFile, DataWriter, Key, Shelf};
use crate::{Engine, Event};

/// A file up to this size stays in memory.
const SMALL: u64 = 64 * KIB;
/// Up to this size a file is read whole, which lets its encoding be guessed.
const MEDIUM: u64 = 8 * MIB;

/// Why an input is not legal. An extra validator gives no place.
#[derive(serde::Serialize)]
pub struct Invalid {
    pub line: Option<usize>,
    column: Option<usize>,
    message: String,
}

impl fmt::Display for Invalid {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some((line, column)) = self.line.zip(self.column) {
            write!(f, "line {line}, column {column}: ")?;
        }
        f.write_str(&self.message)
    }
}

impl Engine {
    pub(super) fn stored_tests(
        &self,
        problem: &Problem,
        selection: Selection,
    ) -> Result<Vec<Test>> {
        let chosen = problem
            .stored
            .par_iter()
            .filter(|test| test.is_sample || selection == Selection::All);
        let read: Vec<_> = chosen.map(|test| self.stored_test(problem, test)).collect();
        let (tests, notes): (Vec<_>, Vec<_>) = read
            .into_iter()
            .collect::<Result<Vec<_>>>()?
            .into_iter()
            .unzip();
        match &notes.concat()[..] {
            [] => {}
            [only] => self.tell(Event::Note(only)),
            [first, rest @ ..] => self.tell(Event::Note(&format!(
                "{first}; {} more normalised too",
                rest.len()
            ))),
        }
        Ok(tests)
    }

    /// With notes on what was normalised.
    pub fn stored_test(&self, problem: &Problem, test: &StoredTest) -> Result<(Test, Vec<String>)> {
        if judge_base::interrupt::requested() {
            return Err(Error::Cancelled);
        }
        let mut notes = Vec::new();
        let input = match &test.input {
            StoredFile::Generated { source, arguments } => {
                let key = Key::of(&("input", self.source_key(source)?, arguments));
                self.kept(key, &test.sha256[0], || {
                    self.generated_input(problem, source, arguments)
                })?
            }
            file => self.read_data(file, problem.input.is_some(), &mut notes)?,
        };
        let groups = self.remembered_groups(problem, test, &input)?;
        let answer = match &test.answer {
            Some(file) => self.read_data(file, false, &mut notes)?,
            None if !problem.can_answer() => {
                return Err(Error::usage(format!("{} has no answer file", test.input))
                    .help("add a .ans file beside it, or name a `reference` in problem.toml"));
            }
            None => {
                let key = Key::of(&(
                    "answer",
                    input.digest,
                    self.program_key(problem.reference.as_ref())?,
                    &problem.files,
                    problem.interactor.is_some(),
                ));
                self.kept(key, &test.sha256[1], || self.answer(problem, &input))
                    .map_err(|it| it.during(&test.input))?
            }
        };
        let test = Test {
            name: test.name.clone(),
            is_sample: test.is_sample,
            groups,
            input,
            answer,
            terms: test.terms.clone(),
        };
        Ok((test, notes))
    }

    /// A user's file, normalised. `exact_blanks` is for an input that a description will read.
    pub fn read_data(
        &self,
        file: &StoredFile,
        exact_blanks: bool,
        notes: &mut Vec<String>,
    ) -> Result<Data> {
        let clean = |bytes: &[u8]| {
            let (bytes, mut repairs) = normalise(bytes, self.settings.encoding);
            (
                if exact_blanks {
                    tidy_blanks(&bytes, &mut repairs)
                } else {
                    bytes
                },
                repairs,
            )
        };
        let describe = |repairs: Repairs| repairs.any().then(|| repairs.to_string());
        let open = || file.open().map_err(|error| file.unreadable(error));
        let start = file.start(SMALL + 1)?;
        let (data, repairs) = if start.len() as u64 <= SMALL {
            let (bytes, repairs) = clean(&start);
            (bytes.into(), describe(repairs))
        } else {
            let digest = Digest::of_stream(open()?).map_err(|error| file.unreadable(error))?;
            let key = Key::of(&(
                "stored",
                digest,
                exact_blanks,
                self.settings.encoding.map(|it| it.name()),
            ));
            let (folder, (data, repairs)) =
                self.cache.entry_or_fill(Shelf::Tests, key, |draft| {
                    let bytes = file.start(if exact_blanks { u64::MAX } else { MEDIUM + 1 })?;
                    if exact_blanks || bytes.len() as u64 <= MEDIUM {
                        let (bytes, repairs) = clean(&bytes);
                        return Ok((
                            DataFile::write(draft, "data", &bytes[..])?,
                            describe(repairs),
                        ));
                    }
                    drop(bytes);
                    let mut writer = DataWriter::create(draft, "data")?;
                    let repairs = normalise_stream(open()?, &mut writer)?;
                    Ok::<_, Error>((writer.finish()?, describe(repairs)))
                })?;
            (data.in_entry(&folder), repairs)
        };
        notes.extend(repairs.map(|repairs| format!("{file}: {repairs}")));
        Ok(data)
    }

    /// Where and why an input is not legal, if it is not.
    pub fn violation(&self, problem: &Problem, input: &Data) -> Result<Option<Invalid>> {
        if let Some(own) = self.own_violation(problem, input)? {
            return Ok(Some(own));
        }
        // The last test's flags are the widest, as the last group is the whole problem.
        let arguments = problem
            .stored
            .last()
            .map_or(&[][..], |test| &test.terms.validator_arguments);
        let objection = self.package_objection(problem, input, arguments)?;
        Ok(objection.map(|message| Invalid {
            line: None,
            column: None,
            message,
        }))
    }

    fn own_violation(&self, problem: &Problem, input: &Data) -> Result<Option<Invalid>> {
        if let Some(format) = &problem.input
            && let Err(violation) = format.description.read(&input.bytes()?)
        {
            return Ok(Some(Invalid {
                line: Some(violation.line),
                column: Some(violation.column),
                message: violation.message,
            }));
        }
        let objection = self.objection(problem, input)?;
        Ok(objection.map(|message| Invalid {
            line: None,
            column: None,
            message,
        }))
    }

    /// Validating is remembered where it takes longer than looking it up.
    fn remembered_groups(
        &self,
        problem: &Problem,
        test: &StoredTest,
        input: &Data,
    ) -> Result<Vec<usize>> {
        if problem.validator.is_none() && (input.length <= SMALL || problem.input.is_none()) {
            return self.groups_of(problem, test, input);
        }
        let formats = problem
            .groups
            .iter()
            .map(|group| &group.condition)
            .chain([&problem.input]);
        let texts: Vec<_> = formats.map(|format| Some(&format.as_ref()?.text)).collect();
        let validator = self.program_key(problem.validator.as_ref())?;
        let key = Key::of(&(
            "groups",
            input.digest,
            texts,
            validator,
            test.group,
            test.is_sample,
        ));
        if let Some(groups) = self.cache.record(Shelf::Tests, key) {
            return Ok(groups);
        }
        let groups = self.groups_of(problem, test, input)?;
        self.cache.store(Shelf::Tests, key, &groups)?;
        Ok(groups)
    }

    /// A test that breaks the problem's promises would fail right programs, so it is an error.
    fn groups_of(&self, problem: &Problem, test: &StoredTest, input: &Data) -> Result<Vec<usize>> {
        if let Some(violation) = self.own_violation(problem, input)? {
            return Err(
                Error::usage(format!("the test {} is not valid: {violation}", test.input))
                    .help("correct the test, or the problem's `input`"),
            );
        }
        let objection = |group: usize| {
            let Some(condition) = &problem.groups[group].condition else {
                return Ok(None);
            };
            Ok::<_, Error>(condition.description.read(&input.bytes()?).err())
        };
        if test.is_sample {
            return Ok(test.group.into_iter().collect());
        }
        if let Some(group) = test.group {
            return match objection(group)? {
                None => Ok(vec![group]),
                Some(violation) => Err(Error::usage(format!(
                    "the test {} does not fit its group: {violation}",
                    test.input
                ))
                .help("move the test, or widen the group's `where`")),
            };
        }
        let mut groups = Vec::new();
        for group in 0..problem.groups.len() {
            groups.extend(objection(group)?.is_none().then_some(group));
        }
        if groups.is_empty() {
            return Err(
                Error::usage(format!("the test {} meets no group's `where`", test.input))
                    .help("add a group without `where`, or remove the test"),
            );
        }
        Ok(groups)
    }

    /// What a program prints, made once. A package may state what its SHA-256 must be.
    fn kept<R: Read>(
        &self,
        key: Key,
        sha256: &Option<String>,
        make: impl FnOnce() -> Result<R>,
    ) -> Result<Data> {
        let (folder, file) =
            self.cache
                .entry_or_fill(Shelf::Tests, Key::of(&(key, sha256)), |draft| {
                    let file = DataFile::write(draft, "data", make()?)?;
                    match sha256 {
                        Some(stated) if *stated != sha256_of(&file.clone().in_entry(draft))? => {
                            Err(Error::fault(
                                "a test that was made here is not the one that hash.json states",
                            ))
                        }
                        _ => Ok(file),
                    }
                })?;
        Ok(file.in_entry(&folder))
    }
}

fn sha256_of(data: &Data) -> io::Result<String> {
    let (mut reader, mut hasher) = (data.reader()?, Sha256::new());
    while let chunk @ [_, ..] = reader.fill_buf()? {
        hasher.update(chunk);
        let length = chunk.len();
        reader.consume(length);
    }
    Ok(hasher
        .finalize()
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect())
}
