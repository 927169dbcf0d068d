//! The `[build]` table of a spec.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use judge_base::{Error, Result, closest};
use toml::{Spanned, Value};

use super::Loader;
use crate::build::BuildSettings;
use crate::build_command::BuildCommand;
use crate::files::{Files, require_inside};
use crate::language::{Language, Source};
use crate::spec::Spec;
use crate::{Problem, Program};

const COMMAND: &str = "command";
const ARTIFACT: &str = "artifact";
const FLAGS: &str = "flags";
/// With these a compiler would make no program where the judge looks for it.
const OUTPUT_FLAGS: [&str; 7] = ["-o", "-c", "-d", "-E", "-S", "-shared", "-fsyntax-only"];
const OLD_STANDARDS: [&str; 9] = [
    "-ansi",
    "-std=c89",
    "-std=c90",
    "-std=gnu89",
    "-std=gnu90",
    "-std=c++98",
    "-std=c++03",
    "-std=gnu++98",
    "-std=gnu++03",
];
const LONGEST_ARTIFACT: usize = 200;

impl Loader<'_> {
    pub(super) fn add_build(&self, problem: &mut Problem, spec: &Spec) -> Result<()> {
        let Some(table) = &spec.build else {
            return Ok(());
        };
        let (mut flags, mut command, mut artifact) = (BTreeMap::new(), None, None);
        for (key, value) in table.get_ref() {
            match (key.get_ref().as_str(), value.get_ref()) {
                (COMMAND, _) => command = Some(value),
                (ARTIFACT, _) => artifact = Some(value),
                (_, Value::Table(keys)) => {
                    let language = self.language(key)?;
                    let own = self.flags(&language, keys, key.span())?;
                    let is_old = |flag: &&String| OLD_STANDARDS.contains(&flag.as_str());
                    if let Some(flag) = own.iter().find(is_old).filter(|_| has_calls(spec)) {
                        let message = format!("the driver for `call` does not build with `{flag}`");
                        let error = self.toml.error(key.span(), message);
                        return Err(error.help("use -std=c99, -std=c++11 or a later standard"));
                    }
                    if flags.insert(language.id.clone(), own).is_some() {
                        let message = format!("{} is given flags twice", language.name);
                        return Err(self.toml.error(key.span(), message).help("keep one table"));
                    }
                }
                _ => return Err(self.unknown_build_key(key)),
            }
        }
        let command = match (command, artifact) {
            (Some(command), Some(artifact)) => Some(BuildCommand {
                words: self.command(command, spec)?,
                artifact: self.artifact(artifact)?,
            }),
            (Some(command), None) => {
                let error = self
                    .toml
                    .error(command.span(), "`command` needs an `artifact`");
                return Err(error.help("name the program that it makes: artifact = \"prog\""));
            }
            (None, Some(artifact)) => {
                let error = self
                    .toml
                    .error(artifact.span(), "`artifact` needs a `command`");
                return Err(error.help("say what makes it: command = [\"make\"]"));
            }
            (None, None) if flags.is_empty() => return Ok(()),
            (None, None) => None,
        };
        if let Some((command, (folder, path))) = command.as_ref().zip(self.reference_project(spec))
        {
            require_inside(&path, folder)?;
            let source = Source::from_project(&path, command, self.options)?;
            problem.reference = Some(Program::Source(Arc::new(source)));
        }
        let mut languages = self.options.languages.all().to_vec();
        languages.retain(|row| flags.contains_key(&row.id));
        problem.build = Some(BuildSettings {
            flags,
            command,
            languages,
        });
        Ok(())
    }

    /// The problem's folder and its reference's, if `[build]`'s command is to build that.
    pub(super) fn reference_project(&self, spec: &Spec) -> Option<(&Path, PathBuf)> {
        let Files::Folder(folder) = self.files else {
            return None;
        };
        let path = folder.join(spec.reference.as_ref()?.get_ref().replace('\\', "/"));
        let has_command = spec.build.as_ref()?.get_ref().contains_key(COMMAND);
        (has_command && path.is_dir()).then_some((folder, path))
    }

    fn unknown_build_key(&self, key: &Spanned<String>) -> Error {
        let name = key.get_ref();
        let help = match closest(name, [COMMAND, ARTIFACT]) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => format!(
                "the keys here are {COMMAND} and {ARTIFACT}; `{FLAGS}` go under a language, as in [build.c]"
            ),
        };
        let error = self.toml.error(key.span(), format!("unknown key `{name}`"));
        error.help(help)
    }

    /// The list of strings that is the value of `key`.
    fn words(&self, key: &str, value: &Value, span: Range<usize>) -> Result<Vec<String>> {
        let words = value.clone().try_into::<Vec<String>>().ok();
        let words = words.filter(|words| words.iter().all(|word| !word.contains('\0')));
        words.ok_or_else(|| {
            let example = match value.as_str().and_then(shlex::split) {
                Some(words) => format!("write {key} = {}", Value::from(words)),
                None => format!("write each word in quotes: {key} = [\"one\", \"two\"]"),
            };
            let message = format!("`{key}` must be a list of words");
            self.toml.error(span, message).help(example)
        })
    }

    fn flags(
        &self,
        language: &Language,
        keys: &toml::Table,
        span: Range<usize>,
    ) -> Result<Vec<String>> {
        let error = |message: String| self.toml.error(span.clone(), message);
        if let Some(other) = keys.keys().find(|key| *key != FLAGS) {
            return Err(
                error(format!("unknown key `{other}` in this table")).help(format!(
                    "its only key is `{FLAGS}`; `{COMMAND}` and `{ARTIFACT}` go under [build]"
                )),
            );
        }
        let Some(flags) = keys.get(FLAGS) else {
            return Err(error(format!("this table has no `{FLAGS}`"))
                .help("add them, as in flags = [\"-Wall\"], or remove the table"));
        };
        if !language.takes_course_flags() {
            let rows = self.options.languages.all().iter();
            let rows = rows.filter(|row| row.takes_course_flags());
            let ids: Vec<_> = rows.map(|row| &*row.id).collect();
            return Err(error(format!("{} takes no flags", language.name))
                .help(format!("the languages that do are {}", ids.join(", "))));
        }
        let flags = self.words(FLAGS, flags, span.clone())?;
        for flag in &flags {
            if flag.trim().is_empty() || flag.contains(" -") {
                let words = flags.iter().flat_map(|flag| flag.split_whitespace());
                let words = Value::from(words.collect::<Vec<_>>());
                return Err(error(format!("`{flag}` is not one flag"))
                    .help(format!("write {FLAGS} = {words}")));
            }
            if OUTPUT_FLAGS.contains(&flag.as_str()) {
                return Err(error(format!("`{flag}` cannot be among the flags"))
                    .help("remove it: the judge names the sources and the program itself"));
            }
        }
        Ok(flags)
    }

    fn command(&self, value: &Spanned<Value>, spec: &Spec) -> Result<Vec<String>> {
        let error = |message: &str| self.toml.error(value.span(), message);
        let words = self.words(COMMAND, value.get_ref(), value.span())?;
        let program = words.first().map_or("", |word| word.trim());
        if program.is_empty() {
            return Err(error("`command` names no program").help("write command = [\"make\"]"));
        }
        if program.contains(' ') || words.iter().any(|word| ["&&", ";", "|"].contains(&&**word)) {
            let line = Value::from(words.join(" "));
            return Err(error("`command` is not read by a shell").help(format!(
                "give each word by itself, or write command = [\"sh\", \"-c\", {line}]"
            )));
        }
        if has_calls(spec) || spec.unit.is_some() {
            return Err(error(
                "a build command makes a whole program, so it cannot go with `call` or `[unit]`",
            )
            .help("give the compiler's flags under [build.c] or another language instead"));
        }
        Ok(words)
    }

    fn artifact(&self, value: &Spanned<Value>) -> Result<String> {
        let name = value.get_ref().as_str().unwrap_or_default();
        let name = name.replace('\\', "/");
        let name = name.trim_start_matches("./");
        let is_plain = |part: &str| {
            let mut components = Path::new(part).components();
            matches!(components.next(), Some(Component::Normal(_))) && !part.contains('\0')
        };
        if name.len() <= LONGEST_ARTIFACT && name.split('/').all(is_plain) {
            return Ok(name.to_owned());
        }
        let message = "`artifact` must be a file's path inside the submission's folder";
        let error = self.toml.error(value.span(), message);
        Err(error.help("write it as artifact = \"prog\" or artifact = \"bin/prog\""))
    }
}

fn has_calls(spec: &Spec) -> bool {
    spec.call.is_some() || spec.case.iter().any(|case| case.call.is_some())
}
