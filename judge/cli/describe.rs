//! `judge describe`: an input description, guessed from samples.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use clap::Args;
use judge_base::files::read_bounded;
use judge_base::text::{TomlFile, count, normalise};
use judge_base::units::{MIB, Size};
use judge_base::{Error, Result};
use judge_input::{InferError, Inferred};
use judge_problem::{Origin, StoredFile};
use serde::Serialize;

use super::{Context, Exit};
use crate::report::json;

/// How much input a description is guessed from. More would only take longer.
const SAMPLE_BYTES: u64 = 4 * MIB;

/// Guess a description of the input format from sample inputs
#[derive(Args)]
#[command(
    after_help = "Examples:\n  judge describe samples\n  judge describe 1.in 2.in --constraints '1 <= n <= 2e5, 0 <= a_i < n'"
)]
pub struct Arguments {
    /// Input files or folders of tests; `-` is standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    constraints: Constraints,
}

#[derive(Args)]
pub struct Constraints {
    /// The constraints as pasted from the statement, to replace the guessed bounds
    #[arg(long, value_name = "TEXT|@FILE", allow_hyphen_values = true)]
    constraints: Option<String>,
}

#[derive(Serialize)]
struct Report<'a> {
    description: &'a str,
    samples: Vec<&'a str>,
    notes: &'a [String],
}

impl Arguments {
    pub fn run(&self, context: &Context) -> Result<Exit> {
        let samples = read_samples(context, &self.paths)?;
        let inferred = self.constraints.infer(context, &samples)?;
        let report = Report {
            description: &inferred.text,
            samples: samples.iter().map(|sample| &*sample.name).collect(),
            notes: &inferred.notes,
        };
        context.print_report(
            || inferred.text.trim_end().to_owned(),
            || json::document(&report),
        );
        Ok(Exit::AsExpected)
    }
}

impl Constraints {
    pub fn is_given(&self) -> bool {
        self.constraints.is_some()
    }

    /// Guesses a description within these constraints, and says what it could not use.
    pub fn infer(&self, context: &Context, samples: &[impl AsRef<[u8]>]) -> Result<Inferred> {
        let text = match self
            .constraints
            .as_deref()
            .and_then(|text| text.strip_prefix('@'))
        {
            Some(path) => Some(TomlFile::read_in(Path::new(path), context.shared.encoding)?.text),
            None => self.constraints.clone(),
        };
        let decode = |sample| normalise(sample, context.shared.encoding).0;
        let samples: Vec<_> = samples.iter().map(AsRef::as_ref).map(decode).collect();
        let samples: Vec<_> = samples.iter().map(Vec::as_slice).collect();
        let inferred = judge_input::infer(&samples, text.as_deref()).map_err(|error| {
            Error::usage(&error).help(match error {
                InferError::Empty => "paste the statement's sample input into it",
                InferError::NotText(_) => "a description is guessed only from text",
                InferError::NoFit => "are they all inputs of one problem? If so, write the description yourself, as docs/input.md shows",
            })
        })?;
        context.notes(&inferred.notes);
        Ok(inferred)
    }
}

/// An input that a description is guessed from.
pub struct Sample {
    /// What messages call it.
    pub name: String,
    /// As UTF-8 with LF line ends.
    pub input: Vec<u8>,
    pub answer: Option<StoredFile>,
}

impl AsRef<[u8]> for Sample {
    fn as_ref(&self) -> &[u8] {
        &self.input
    }
}

/// The inputs at these paths, as far as there is room for them.
pub fn read_samples(context: &Context, paths: &[PathBuf]) -> Result<Vec<Sample>> {
    let mut reader = Reader {
        context,
        samples: Vec::new(),
        room: SAMPLE_BYTES,
        too_large: Vec::new(),
    };
    for path in paths {
        reader.read(path)?;
    }
    let limit = Size(SAMPLE_BYTES);
    match (&reader.samples[..], &reader.too_large[..]) {
        ([], []) => Err(Error::usage("there is no input to guess from")
            .help("name input files, or a folder of them such as 1.in and 2.in")),
        ([], [first, ..]) => Err(Error::usage(format!("{first} is larger than {limit}"))
            .help("give a smaller input, such as the statement's sample")),
        (_, []) => Ok(reader.samples),
        (_, left_out) => {
            let inputs = count(left_out.len(), "input");
            context.console.note(&format!(
                "only {limit} of input is read, which leaves out {inputs}, from {} on",
                left_out[0]
            ));
            Ok(reader.samples)
        }
    }
}

struct Reader<'a> {
    context: &'a Context,
    samples: Vec<Sample>,
    room: u64,
    too_large: Vec<String>,
}

impl Reader<'_> {
    fn read(&mut self, path: &Path) -> Result<()> {
        let (context, name) = (self.context, path.display().to_string());
        let origin = Origin::of_tests(path);
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        if path == "-" {
            if io::stdin().is_terminal() {
                context.console.note("paste the input, then Ctrl-D");
            }
            let bytes = super::interrupt::read_stdin(&context.cancel);
            self.add(
                "standard input".into(),
                &bytes.map_err(|error| Error::unreadable(path, error))?,
                None,
            )
        } else if path.is_dir() || !matches!(origin, Origin::Tests(_)) {
            self.read_tests(&origin)
        } else if extension == "ans"
            || extension == "out"
            || context.source_options().languages.of_file(path).is_some()
        {
            // A shell's `*` names these too.
            context.console.note(&format!(
                "{name} is not named like an input, and is left out"
            ));
            Ok(())
        } else {
            let answers = ["ans", "out"].map(|extension| path.with_extension(extension));
            let answer = answers.into_iter().find(|answer| answer.is_file());
            self.add(
                name,
                &read_bounded(path, self.room)?,
                answer.map(StoredFile::Disk),
            )
        }
    }

    fn read_tests(&mut self, origin: &Origin) -> Result<()> {
        let mut catalog = self.context.catalog();
        let mut problem = catalog.load(origin)?;
        self.context.notes(&catalog.notes);
        problem.stored.sort_by_key(|test| !test.is_sample);
        for test in &problem.stored {
            // What `stress` saved is only as legal as an earlier guess.
            if !test.is_from_stress() && !matches!(test.input, StoredFile::Generated { .. }) {
                // A zip's files go with its problem.
                let answer = test
                    .answer
                    .as_ref()
                    .map(|answer| self.copy(answer))
                    .transpose()?;
                self.add(
                    test.input.to_string(),
                    &test.input.start(self.room + 1)?,
                    answer.flatten(),
                )?;
            }
        }
        Ok(())
    }

    /// An answer in memory, unless it is too large for a sample.
    fn copy(&self, answer: &StoredFile) -> Result<Option<StoredFile>> {
        let bytes = answer.start(self.room + 1)?;
        Ok(
            (bytes.len() as u64 <= self.room).then(|| StoredFile::Memory {
                name: answer.to_string(),
                bytes: bytes.into(),
            }),
        )
    }

    fn add(&mut self, name: String, bytes: &[u8], answer: Option<StoredFile>) -> Result<()> {
        let Some(room) = self.room.checked_sub(bytes.len() as u64) else {
            self.too_large.push(name);
            return Ok(());
        };
        let (input, _) = normalise(bytes, self.context.shared.encoding);
        if input.contains(&0) {
            return Err(
                Error::usage(format!("{name} is not text")).help("name only the input files")
            );
        }
        if input.trim_ascii().is_empty() {
            self.context
                .console
                .note(&format!("{name} is empty, and is left out"));
            return Ok(());
        }
        self.room = room;
        self.samples.push(Sample {
            name,
            input,
            answer,
        });
        Ok(())
    }
}
