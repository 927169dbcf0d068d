//! `judge completions`, `schema` and `man`: files that teach shells, editors and `man` about us.

use std::fs;
use std::path::PathBuf;

use clap::{Args, CommandFactory, ValueEnum};
use clap_complete::Shell;
use judge_base::{Error, Result};
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use serde_json::Value;

use super::{Cli, Context, Exit, help};

/// Print a completion script for a shell
#[derive(Args)]
#[command(after_help = "\
Examples:
  judge completions bash > ~/.local/share/bash-completion/completions/judge
  judge completions fish > ~/.config/fish/completions/judge.fish")]
pub struct Completions {
    /// The shell to complete in
    shell: Shell,
}

/// Print the JSON Schema of one of our TOML files, for an editor
#[derive(Args)]
#[command(after_help = "Example:\n  judge schema problem > problem.schema.json")]
pub struct Schema {
    /// The kind of file
    kind: Kind,
}

#[derive(Clone, Copy, ValueEnum)]
enum Kind {
    Problem,
    Assignment,
}

/// Writes the manual pages for a release archive; no part of the interface.
#[derive(Args)]
pub struct Man {
    folder: PathBuf,
}

impl Completions {
    pub fn run(&self, context: &Context) -> Result<Exit> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "judge", &mut script);
        context.console.copy(&script[..]);
        Ok(Exit::AsExpected)
    }
}

impl Schema {
    pub fn run(&self, context: &Context) -> Result<Exit> {
        let schema = match self.kind {
            Kind::Problem => schema_of::<judge_problem::Spec>(),
            Kind::Assignment => schema_of::<judge_grade::Spec>(),
        };
        context.console.print(format_args!("{schema:#}"));
        Ok(Exit::AsExpected)
    }
}

/// In draft 7, which the TOML editors read.
fn schema_of<T: JsonSchema>() -> Value {
    let settings = SchemaSettings::draft07().with_transform(RecursiveTransform(fit_to_toml));
    settings
        .into_generator()
        .into_root_schema_for::<T>()
        .to_value()
}

/// TOML has no null, and our types do not serialise their defaults as a user would write them.
fn fit_to_toml(schema: &mut schemars::Schema) {
    schema.remove("default");
    for key in ["type", "anyOf"] {
        if let Some(Value::Array(options)) = schema.get_mut(key) {
            options.retain(|option| option != "null" && option["type"] != "null");
        }
    }
}

impl Man {
    pub fn run(&self) -> Result<Exit> {
        fs::create_dir_all(&self.folder)
            .and_then(|()| clap_mangen::generate_to(help::described(), &self.folder))
            .map_err(|error| Error::unwritable(&self.folder, error))?;
        Ok(Exit::AsExpected)
    }
}
