//! `judge new`: a small working problem to edit.

use std::path::PathBuf;

use clap::Args;
use include_dir::{Dir, include_dir};
use judge_base::files::write_atomically;
use judge_base::{Error, Result};
use judge_problem::embedded_files;

use super::context::shell_command;
use super::{Context, Exit};
use crate::report::progress;

static TEMPLATE: Dir = include_dir!("$CARGO_MANIFEST_DIR/judge/cli/template");

/// Write a small working problem to edit
#[derive(Args)]
#[command(after_help = "Example:\n  judge new problems/sum")]
pub struct Arguments {
    /// The new problem's folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

impl Arguments {
    pub fn run(&self, context: &Context) -> Result<Exit> {
        let files: Vec<_> = embedded_files(&TEMPLATE)
            .into_iter()
            .map(|file| (self.folder.join(file.path()), file))
            .collect();
        if let Some((path, _)) = files.iter().find(|(path, _)| path.exists()) {
            return Err(Error::usage(format!("{} exists already", path.display()))
                .help("choose a new folder"));
        }
        for (path, file) in &files {
            write_atomically(path, file.contents())?;
            context.console.status(progress::wrote(path));
        }
        let command = shell_command([
            "judge",
            "run",
            &self.folder.join("submissions").display().to_string(),
        ]);
        context.console.note(&format!(
            "edit problem.toml and reference.rs, then try: {command}"
        ));
        Ok(Exit::AsExpected)
    }
}
