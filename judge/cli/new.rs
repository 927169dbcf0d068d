//! `judge new`: a small working problem to edit.

use std::fs;
use std::path::{Path, PathBuf};

use clap::Args;
use clap::builder::PossibleValuesParser;
use include_dir::{Dir, include_dir};
use judge_base::files::write_atomically;
use judge_base::{Error, Result};
use judge_engine::shell_words;
use judge_input::tidy_sample;
use judge_problem::{SPEC_FILE, embedded_files};

use super::describe::{Constraints, read_samples};
use super::{Context, Exit};
use crate::report::progress;

/// A folder for each kind of problem.
static TEMPLATES: Dir = include_dir!("$CARGO_MANIFEST_DIR/judge/cli/template");

/// Write a small working problem to edit
#[derive(Args)]
#[command(
    after_help = "Examples:\n  judge new problems/sum\n  judge new problems/top --kind function\n  judge new problems/maze --samples tests --reference sol.py"
)]
pub struct Arguments {
    /// The new problem's folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// What students hand in, and how it is tested
    #[arg(long, default_value = "program", value_parser = kinds())]
    kind: String,
    /// Start from these inputs or folders of tests, and guess the input's description from them
    #[arg(long, value_name = "PATH", num_args = 1.., conflicts_with = "kind")]
    samples: Vec<PathBuf>,
    #[command(flatten)]
    constraints: Constraints,
    /// A correct solution, to copy beside the samples
    #[arg(long, value_name = "FILE", requires = "samples")]
    reference: Option<PathBuf>,
}

fn kinds() -> PossibleValuesParser {
    PossibleValuesParser::new(TEMPLATES.dirs().filter_map(|kind| kind.path().to_str()))
}

/// A file to write: its path within the problem, and its contents.
type NewFile = (PathBuf, Vec<u8>);

impl Arguments {
    pub fn run(&self, context: &Context) -> Result<Exit> {
        let (files, next) = if !self.samples.is_empty() {
            (self.guessed(context)?, command("check", &self.folder))
        } else if self.constraints.is_given() {
            return Err(Error::usage(
                "--constraints corrects a description that is guessed from samples",
            )
            .help("name them with --samples"));
        } else {
            (
                self.template(),
                command("run", &self.folder.join("submissions")),
            )
        };
        let mut paths = files.iter().map(|(name, _)| self.folder.join(name));
        if let Some(path) = paths.find(|path| path.exists()) {
            return Err(Error::usage(format!("{} exists already", path.display()))
                .help("choose a new folder"));
        }
        for (name, contents) in &files {
            let path = self.folder.join(name);
            write_atomically(&path, &contents[..])?;
            context.console.status(progress::wrote(&path));
        }
        context.console.note(&format!(
            "edit problem.toml and the files that it names, then try: {next}"
        ));
        Ok(Exit::AsExpected)
    }

    fn template(&self) -> Vec<NewFile> {
        let files = embedded_files(&TEMPLATES).into_iter().filter_map(|file| {
            let name = file.path().strip_prefix(&self.kind).ok()?;
            Some((name.to_owned(), file.contents().to_vec()))
        });
        files.collect()
    }

    /// A problem around the user's samples, with a description that is guessed from them.
    fn guessed(&self, context: &Context) -> Result<Vec<NewFile>> {
        let samples = read_samples(context, &self.samples)?;
        let description = self.constraints.infer(context, &samples)?.text;
        let mut files = Vec::new();
        let reference = match &self.reference {
            Some(path) => {
                let name = path.file_name().unwrap_or_default();
                let source = fs::read(path).map_err(|error| Error::unreadable(path, error))?;
                files.push((name.into(), source));
                format!("reference = {}", serde_json::Value::from(name.to_string_lossy()))
            }
            None => "# With a correct solution, tests are generated and answered.\n# reference = \"reference.py\"".into(),
        };
        let spec = format!(
            "format = 1\n{reference}\n\n\
             # Guessed from the samples. Check each guess against the statement.\n\
             input = '''\n{description}'''\n"
        );
        files.push((SPEC_FILE.into(), spec.into_bytes()));
        for (number, sample) in (1..).zip(samples) {
            files.push((
                format!("samples/{number}.in").into(),
                tidy_sample(&sample.input),
            ));
            if let Some(answer) = sample.answer {
                files.push((
                    format!("samples/{number}.ans").into(),
                    answer.start(u64::MAX)?,
                ));
            }
        }
        Ok(files)
    }
}

fn command(verb: &str, path: &Path) -> String {
    shell_words(["judge", verb, &path.display().to_string()])
}
