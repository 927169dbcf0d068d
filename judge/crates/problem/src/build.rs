//! How a course builds its submissions: with flags of its own, or with a command such as `make`.

use std::collections::BTreeMap;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use toml::Spanned;

use crate::build_command::BuildCommand;
use crate::language::Language;

/// The `[build]` table. Its keys include the languages' ids, so the loader checks them.
pub(crate) type BuildTable = BTreeMap<Spanned<String>, Spanned<toml::Value>>;

/// The `[build]` table: the course's own way to build a submission.
#[derive(JsonSchema)]
#[expect(dead_code, reason = "it describes `BuildTable` for the schema")]
pub(crate) struct BuildSpec {
    /// The command that builds a submission in its folder, such as ["make"].
    command: Option<Vec<String>>,
    /// The program that the command makes, as a path in that folder.
    artifact: Option<String>,
    /// Settings of single languages, by their ids.
    #[serde(flatten)]
    languages: BTreeMap<String, LanguageBuildSpec>,
}

/// How one language is compiled.
#[derive(JsonSchema)]
#[serde(deny_unknown_fields)]
#[expect(dead_code, reason = "it describes `BuildTable` for the schema")]
struct LanguageBuildSpec {
    /// The compiler's flags, in place of the judge's. With `command`, they are added to each call.
    flags: Vec<String>,
}

/// How a course builds its submissions.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BuildSettings {
    /// The compiler's flags, by the language's id.
    pub flags: BTreeMap<String, Vec<String>>,
    /// What is run in place of our compiler.
    pub command: Option<BuildCommand>,
    /// The rows that `flags` names. They stay on the machine that read the problem.
    #[serde(skip)]
    pub(crate) languages: Vec<Arc<Language>>,
}

impl BuildSettings {
    /// Each language that has a table of its own, with its flags.
    pub fn flags_by_language(&self) -> impl Iterator<Item = (&Arc<Language>, &Vec<String>)> {
        let rows = self.languages.iter();
        rows.filter_map(|row| Some((row, self.flags.get(&row.id)?)))
    }

    /// The flags of a language, or else of the nearest one that it is like.
    pub fn flags_for(&self, language: &Language) -> Option<&Vec<String>> {
        let mut lineage = std::iter::once(&language.id).chain(&language.ancestors);
        lineage.find_map(|id| self.flags.get(id))
    }
}
