//! One row of the language table. `docs/languages.md` is the user's description of these keys.

use std::collections::BTreeMap;
use std::ops::Deref;

use judge_base::units::{Size, Time};
use judge_base::{Digest, FailureCause};
use regex_lite::Regex;
use serde::Deserialize;

use super::java::code_only;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Language {
    #[serde(skip)]
    pub id: String,
    /// Of the whole row, for cache keys.
    #[serde(skip)]
    pub digest: Option<Digest>,
    /// Applied before the row is read.
    pub like: Option<String>,
    /// The ids of the rows that this one inherits from, the nearest first.
    #[serde(skip)]
    pub ancestors: Vec<String>,
    pub name: String,
    pub aliases: Vec<String>,

    pub extensions: Vec<String>,
    pub headers: Vec<String>,
    pub local_include: Option<Pattern>,
    pub entry_if: Option<Pattern>,
    pub extension_if: BTreeMap<String, Pattern>,
    pub classes: bool,

    pub tools: Vec<String>,
    pub locate: Option<Locate>,
    pub version: Option<Vec<String>>,
    pub paths: Vec<String>,
    pub install: String,

    pub compile: Vec<String>,
    /// The CPU time that a build may take, where the usual will not do.
    pub compile_time: Option<Time>,
    pub bulk: Vec<String>,
    pub compile_env: BTreeMap<String, String>,
    pub flags: Vec<String>,
    pub faster: Vec<Faster>,
    pub retry: Vec<Retry>,
    pub precompile: Vec<String>,
    pub warm_folder: Option<String>,
    pub warm_flags: WarmFlags,
    pub sanitize: Vec<String>,
    pub artifact: Option<String>,
    pub link_map: Option<String>,
    /// Finds the first error in the compiler's log. The first group that matches is the message.
    pub compile_error: Option<Pattern>,

    pub run: Vec<String>,
    pub quick_run: Vec<String>,
    pub forks: bool,
    pub stack_check: Vec<String>,
    pub env: BTreeMap<String, String>,
    pub runtime_memory: Option<Size>,
    pub baekjoon: Option<Allowance>,
    pub any_exit_code_if: Option<Pattern>,
    pub out_of_memory: Option<Pattern>,
    pub out_of_stack: Option<Pattern>,
    pub crash: Option<Pattern>,
    pub thread_crash: Option<Pattern>,
    pub trace: Option<Trace>,
    /// What the message of a crash holds for each cause.
    pub causes: BTreeMap<FailureCause, Pattern>,
    /// A program that prints the sum of two numbers.
    pub self_test: Option<String>,
}

/// Asks a shim for the real toolchain. The first path that it prints is the tool, or its home when
/// `tool` is given; all the paths are shown to programs.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Locate {
    pub arguments: Vec<String>,
    pub pattern: Option<Pattern>,
    pub tool: Option<String>,
}

/// Flags that only save time, used where the probe's output matches.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Faster {
    pub flags: Vec<String>,
    pub probe: Vec<String>,
    pub expect: Pattern,
}

/// For the build that fills the warm folder, and for those that get a copy with something in it.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct WarmFlags {
    pub make: Vec<String>,
    pub r#use: Vec<String>,
}

/// Another try at a failed build whose log matches.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Retry {
    pub when: Pattern,
    #[serde(default)]
    pub flags: Vec<String>,
    /// Leave out the faster flags.
    #[serde(default)]
    pub plain: bool,
    /// Leave out the row's own `flags`.
    #[serde(default)]
    pub replace: bool,
}

/// A factor and an addition, to seconds and to MiB.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Allowance {
    pub time: [u8; 2],
    pub memory: [u16; 2],
}

/// How to read a crash report.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Trace {
    /// Has the groups `file` and `line`.
    pub place: Pattern,
    pub message: Pattern,
    #[serde(default)]
    pub innermost_last: bool,
}

#[derive(Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Pattern(Regex);

impl TryFrom<String> for Pattern {
    type Error = regex_lite::Error;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        Regex::new(&text).map(Self)
    }
}

impl Deref for Pattern {
    type Target = Regex;

    fn deref(&self) -> &Regex {
        &self.0
    }
}

impl Language {
    /// The cause that the message of a crash points to.
    pub fn cause_of(&self, message: &str) -> FailureCause {
        let known = self
            .causes
            .iter()
            .find(|(_, pattern)| pattern.is_match(message));
        known.map_or(FailureCause::Crash, |(cause, _)| *cause)
    }

    pub fn ran_out_of_memory(&self, stderr: &str) -> bool {
        matches(&self.out_of_memory, stderr)
    }

    pub fn ran_out_of_stack(&self, stderr: &str) -> bool {
        matches(&self.out_of_stack, stderr)
    }

    /// Whether an exit code came from an uncaught exception and not from the program's choice.
    pub fn crashed(&self, stderr: &str) -> bool {
        matches(&self.crash, stderr)
    }

    /// Whether a thread died of an exception, which leaves the exit code at 0.
    pub fn lost_a_thread(&self, stderr: &str) -> bool {
        matches(&self.thread_crash, stderr)
    }

    /// Whether the exit code is garbage, as after `void main()`.
    pub fn leaves_exit_code_open(&self, source: &str) -> bool {
        matches(&self.any_exit_code_if, source)
            && matches(&self.any_exit_code_if, &code_only(source))
    }

    /// Whether the toolchain is told which of a project's files starts it.
    pub fn starts_from_a_file(&self) -> bool {
        let mut templates = self.compile.iter().chain(&self.run);
        !self.classes && templates.any(|argument| argument.contains("{entry}"))
    }

    /// Whether programs run by themselves, without an interpreter or a virtual machine.
    pub fn is_native(&self) -> bool {
        self.run[0].starts_with("{dir}")
    }
}

fn matches(pattern: &Option<Pattern>, text: &str) -> bool {
    pattern
        .as_ref()
        .is_some_and(|pattern| pattern.is_match(text))
}

/// Values for the `{placeholders}` of a row.
#[derive(Clone, Default)]
pub struct Variables {
    words: Vec<(&'static str, String)>,
    lists: Vec<(&'static str, Vec<String>)>,
}

impl Variables {
    pub fn word(mut self, name: &'static str, value: impl ToString) -> Self {
        self.words.push((name, value.to_string()));
        self
    }

    /// A list takes the place of a whole argument.
    pub fn list(mut self, name: &'static str, values: Vec<String>) -> Self {
        self.lists.push((name, values));
        self
    }

    pub fn command(&self, template: &[String]) -> Vec<String> {
        let expand = |argument: &String| {
            let name = argument
                .strip_prefix('{')
                .and_then(|rest| rest.strip_suffix('}'));
            match self.lists.iter().find(|(list, _)| Some(*list) == name) {
                Some((_, values)) => values.clone(),
                None => vec![self.text(argument)],
            }
        };
        template.iter().flat_map(expand).collect()
    }

    pub fn environment(&self, template: &BTreeMap<String, String>) -> Vec<String> {
        let variables = template.iter();
        variables
            .map(|(name, value)| format!("{name}={}", self.text(value)))
            .collect()
    }

    /// One pass, so that braces in a file's name stay as they are.
    fn text(&self, template: &str) -> String {
        let mut pieces = template.split('{');
        let mut text = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let known = piece.split_once('}').and_then(|(name, rest)| {
                let (_, value) = self.words.iter().find(|(word, _)| *word == name)?;
                Some([value.as_str(), rest])
            });
            text.extend(known.unwrap_or(["{", piece]));
        }
        text
    }
}
