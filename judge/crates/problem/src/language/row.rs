//! One row of the language table. The comments on its fields explain each key, for users too:
//! `docs/languages.md` only names the rarer keys, and links here.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::LazyLock;

use judge_base::units::{Size, Time};
use judge_base::{Digest, FailureCause};
use judge_syntax::{Grammar, Tree};
use regex_lite::Regex;
use serde::Deserialize;

use super::pattern::Pattern;

/// All that is known of one language: how to recognise, build and run it, and how to read its
/// errors.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Language {
    /// The row's name in the table, such as `cpp`.
    #[serde(skip)]
    pub id: String,
    /// The digest of the whole row, for cache keys.
    #[serde(skip)]
    pub digest: Option<Digest>,
    /// The row that this one starts from. It is applied before the row is read.
    pub like: Option<String>,
    /// The ids of the rows that this one inherits from, the nearest first.
    #[serde(skip)]
    pub ancestors: Vec<String>,
    /// The name in messages, such as `C++`.
    pub name: String,
    /// Other names that `--lang` takes.
    pub aliases: Vec<String>,
    /// The language's code in Kattis packages, where that is not its id.
    pub kattis: Option<String>,
    /// The syntax by which its sources are parsed.
    pub grammar: Option<Grammar>,

    /// The extensions of its sources, the usual one first.
    pub extensions: Vec<String>,
    /// The extensions of files that are included and not compiled.
    pub headers: Vec<String>,
    /// Finds a header that a source includes. The first group is its path.
    pub local_include: Option<Pattern>,
    /// The environment variables that list more folders of headers.
    pub include_variables: Vec<String>,
    /// Finds the modules that a source imports. A group holds a name, or several with commas.
    pub module_import: Option<Pattern>,
    /// Matches a line that brings in another file. See [`Self::is_import`].
    pub imports: Option<Pattern>,
    /// The stem of the file that other files know by its folder's name, such as `__init__`.
    pub module_file: Option<String>,
    /// Matches a source that defines the main function. See [`Self::has_main_function`].
    pub main_function: Option<Pattern>,
    /// Matches the file that starts a program of several files.
    pub entry_if: Option<Pattern>,
    /// The extension that a lone file is given if its text matches.
    pub extension_if: BTreeMap<String, Pattern>,
    /// Whether Java's rules hold: a file is named for its public class, and a class starts the
    /// program.
    pub classes: bool,

    /// The names or paths of the compiler or interpreter, the preferred one first.
    pub tools: Vec<String>,
    /// How to find the real toolchain behind a shim.
    pub locate: Option<Locate>,
    /// The arguments that make the tool print its version.
    pub version: Option<Vec<String>>,
    /// More paths that programs may read. One may end in `*`.
    pub paths: Vec<String>,
    /// What to tell the user when the tool is missing.
    pub install: String,
    /// The Ubuntu packages that hold the toolchain, for a Gradescope autograder.
    pub packages: Vec<String>,
    /// Whether an autograder has it only if its assignment lists it, as the toolchain is large.
    pub on_request: bool,

    /// The command that builds a program, or checks its syntax.
    pub compile: Vec<String>,
    /// What takes the place of `compile` where a problem gives flags. It has none of our choices.
    pub course_compile: Vec<String>,
    /// The CPU time that a build may take, where the usual will not do.
    pub compile_time: Option<Time>,
    /// The command that compiles many programs in one JVM.
    pub bulk: Vec<String>,
    /// The text of files that lie beside each program, in its build and in its runs, by their names.
    pub support_files: BTreeMap<String, String>,
    /// The environment of a build.
    pub compile_env: BTreeMap<String, String>,
    /// What `{flags}` stands for in the build.
    pub flags: Vec<String>,
    /// What stands before the `NAME` of a `-D` in the compiler's flag.
    pub define: Option<String>,
    /// Flags that are added to save time where the toolchain takes them.
    pub faster: Vec<Faster>,
    /// The further tries at a build that failed.
    pub retry: Vec<Retry>,
    /// Matches the log of a build that is tried again with stand-ins for Windows' C library.
    pub windows_if: Option<Pattern>,
    /// Changes to a source's text that only the compiler sees.
    pub rewrite: Vec<Rewrite>,
    /// How to build the library of a Cargo project.
    pub cargo: Option<Cargo>,
    /// What to say of a failed build that may not be the program's fault.
    pub hints: Vec<Hint>,
    /// The headers that are worth precompiling, the most usual first.
    pub precompile: Vec<String>,
    /// The parts of one of them that are precompiled only for a source that may need them.
    pub trim: Option<Trim>,
    /// A compiler's cache folder, of which each build gets a copy.
    pub warm_folder: Option<String>,
    /// How many builds go without that folder before it is filled.
    pub warm_after: u32,
    /// What `{warm_flags}` stands for.
    pub warm_flags: WarmFlags,
    /// The flags of the build that explains a failure.
    pub sanitize: Vec<String>,
    /// The flags that make the compiler warn of the slips that may explain a failure.
    pub warnings: Vec<String>,
    /// The flags of the build in which leaks are looked for. Without them, none are.
    pub debug: Vec<String>,
    /// What the build makes. Without it, the sources are the program.
    pub artifact: Option<String>,
    /// The file with the linker's cross-reference table, or `-` if the linker prints it.
    pub link_map: Option<String>,
    /// Finds the first error in the compiler's log. The first group that matches is the message.
    pub compile_error: Option<Pattern>,

    /// The command that runs a program.
    pub run: Vec<String>,
    /// A command that starts sooner, and is tried first on short tests.
    pub quick_run: Vec<String>,
    /// Whether `run` starts a Python that the fork server can stand in for.
    pub forks: bool,
    /// Whether `run` starts a Java or a Node.js that a resident server can stand in for.
    pub resident: bool,
    /// Whether its programs hold their output back unless it goes to a terminal.
    pub buffers_output: bool,
    /// The command for a second run that shows whether recursion caused an MLE.
    pub stack_check: Vec<String>,
    /// A file that the runtime loads before some programs.
    pub startup: Option<Startup>,
    /// The environment of a run.
    pub env: BTreeMap<String, String>,
    /// Memory on top of the limit, for a runtime that enforces the limit itself.
    pub runtime_memory: Option<Size>,
    /// The extra time and memory that Baekjoon gives this language.
    pub baekjoon: Option<ExtraLimits>,
    /// Matches source text after which the exit code means nothing.
    pub any_exit_code_if: Option<Pattern>,
    /// Matches the stderr of a program that ran out of memory.
    pub out_of_memory: Option<Pattern>,
    /// Matches the stderr of a program that ran out of stack.
    pub out_of_stack: Option<Pattern>,
    /// Matches the stderr of a program that died of an uncaught exception.
    pub crash: Option<Pattern>,
    /// Matches the stderr of a program in which a thread did.
    pub thread_crash: Option<Pattern>,
    /// How to read a crash report.
    pub trace: Option<Trace>,
    /// What the message of a crash holds for each cause.
    pub causes: BTreeMap<FailureCause, Pattern>,
    /// A program that prints the sum of two numbers.
    pub self_test: Option<String>,
    /// A program that does nothing. It shows that the compiler works where the user's flags refuse
    /// the self-test.
    pub empty_program: Option<String>,
}

/// Asks a shim for the real toolchain. The first path that it prints is the tool, or its home when
/// `tool` is given; all the paths are shown to programs.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Locate {
    /// The arguments that make the tool print its paths.
    pub arguments: Vec<String>,
    /// Picks the paths out of what it prints. A named group gives a placeholder for one more path,
    /// or the toolchain's `version`.
    pub pattern: Option<Pattern>,
    /// The tool's path within its home.
    pub tool: Option<String>,
    /// More placeholders, each with a pattern for files within the home. It stands for those in the
    /// folder of the highest version, with commas between them.
    #[serde(default)]
    pub newest: BTreeMap<String, String>,
}

/// Flags that only save time, used where the probe's output matches.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Faster {
    /// The flags to add.
    pub flags: Vec<String>,
    /// The command that shows whether they work.
    pub probe: Vec<String>,
    /// What it prints if they do.
    pub expect: Pattern,
}

/// Parts of a header that few programs use, and that slow down every build.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Trim {
    /// The header, as `#include <...>` names it.
    pub header: String,
    /// The include guards of the parts. Defining one leaves its part out.
    pub guards: Vec<String>,
    /// Matches a file or a flag of a program to which the parts could make a difference.
    pub unless: Pattern,
}

/// The flags that make a compiler fill or read its cache folder.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct WarmFlags {
    /// For the build that fills the folder.
    pub make: Vec<String>,
    /// For the builds that get a copy of it.
    pub r#use: Vec<String>,
}

/// Another try at a failed build whose log matches.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Retry {
    /// Matches the log of the failed build.
    pub when: Pattern,
    /// The flags to add.
    #[serde(default)]
    pub flags: Vec<String>,
    /// Leave out the faster flags.
    #[serde(default)]
    pub plain: bool,
    /// Leave out the row's own `flags`.
    #[serde(default)]
    pub replace: bool,
}

/// A change to a source's text.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rewrite {
    /// Matches the text to replace.
    pub find: Pattern,
    /// What takes its place. `$1` stands for the first group.
    pub replace: String,
}

/// The extra step in the build of a Cargo project that has a library.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cargo {
    /// The command that builds the library.
    pub compile: Vec<String>,
    /// The flags that give it to the program. `{library}` stands for its name.
    pub flags: Vec<String>,
}

/// A plain sentence for one kind of failed build.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Hint {
    /// Matches the compiler's log.
    pub when: Pattern,
    /// The sentence. `$1` stands for the first group.
    pub say: String,
}

/// A file of ours that a runtime finds through a search path.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Startup {
    /// Matches the sources that need it.
    pub when: Pattern,
    /// The environment variable at whose front its folder is put.
    pub search_path: String,
    /// Its name.
    pub file: String,
    /// Its contents.
    pub text: String,
}

/// How a language's limits follow from the problem's.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ExtraLimits {
    /// A factor, and an addition in seconds.
    pub time: [u8; 2],
    /// A factor, and an addition in MiB.
    pub memory: [u16; 2],
}

/// How to read a crash report.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Trace {
    /// Finds a frame. It has the groups `file` and `line`.
    pub place: Pattern,
    /// Finds the error's message, as its first group.
    pub message: Pattern,
    /// Whether the frame that failed is printed last.
    #[serde(default)]
    pub innermost_last: bool,
}

impl Language {
    /// The extension that a file in this language is given for a build.
    pub(super) fn extension(&self) -> &str {
        self.extensions.first().unwrap_or(&self.id)
    }

    /// A source's text as the compiler is to see it.
    pub fn rewritten(&self, source: &str) -> String {
        self.rewrite
            .iter()
            .fold(source.to_owned(), |text, rewrite| {
                rewrite
                    .find
                    .replace_all(&text, &rewrite.replace)
                    .into_owned()
            })
    }

    /// Whether a build's log shows that the source was written for Windows.
    pub fn needs_windows(&self, log: &str) -> bool {
        matches(&self.windows_if, log)
    }

    /// The first of the row's hints that fits a failed build's log.
    pub fn hint(&self, log: &str) -> Option<String> {
        self.hints.iter().find_map(|hint| {
            let mut sentence = String::new();
            hint.when.captures(log)?.expand(&hint.say, &mut sentence);
            Some(sentence)
        })
    }

    /// Whether a line of source brings in another file.
    pub fn is_import(&self, line: &str) -> bool {
        static USUAL: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(
                r#"^\s*(#\s*include\s*"|(from|import|use|(pub )?mod)\b)|\brequire\s*\(|\bfrom\s*['"]|;\s*import\b"#,
            )
            .expect("a valid pattern")
        });
        self.imports.as_deref().unwrap_or(&USUAL).is_match(line)
    }

    /// Whether a source defines the function that starts a program.
    pub fn has_main_function(&self, source: &str) -> bool {
        static USUAL: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"(?m)^[^/\n]*\b(_t|w)?main\s*\(").expect("a valid pattern")
        });
        let pattern = self.main_function.as_deref().unwrap_or(&USUAL);
        pattern.is_match(source) && pattern.is_match(&self.code_only(source))
    }

    /// A source's syntax tree, unless the row has no grammar or the source is beyond its bounds.
    pub fn parse<'a>(&self, source: &'a str) -> Option<Tree<'a>> {
        judge_syntax::parse(source, self.grammar?).ok()
    }

    /// A source without its comments and strings, as far as it can be parsed.
    pub fn code_only<'a>(&self, source: &'a str) -> Cow<'a, str> {
        self.parse(source)
            .map_or(source.into(), |tree| tree.code_only().into())
    }

    /// A source without its comments, as far as it can be parsed. Offsets stay the same.
    pub fn without_comments<'a>(&self, source: &'a str) -> Cow<'a, str> {
        self.parse(source)
            .map_or(source.into(), |tree| tree.without_comments().into())
    }

    /// The cause that the message of a crash points to.
    pub fn cause_of(&self, message: &str) -> FailureCause {
        let known = self
            .causes
            .iter()
            .find(|(_, pattern)| pattern.is_match(message));
        known.map_or(FailureCause::Crash, |(cause, _)| *cause)
    }

    /// Whether a program's stderr shows that it ran out of memory.
    pub fn ran_out_of_memory(&self, stderr: &str) -> bool {
        matches(&self.out_of_memory, stderr)
    }

    /// Whether a program's stderr shows that it ran out of stack.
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
            && matches(&self.any_exit_code_if, &self.code_only(source))
    }

    /// Whether the toolchain is told which of a project's files starts it.
    pub fn starts_from_a_file(&self) -> bool {
        let mut templates = self.compile.iter().chain(&self.run);
        !self.starts_from_a_class() && templates.any(|argument| argument.contains("{entry}"))
    }

    /// Whether the build makes classes for the JVM, of which one starts the program.
    pub fn starts_from_a_class(&self) -> bool {
        self.classes || self.artifact.as_deref() == Some("*.class")
    }

    /// The command that builds a program with a problem's flags.
    pub fn command_for_course_flags(&self) -> &[String] {
        if self.course_compile.is_empty() {
            return &self.compile;
        }
        &self.course_compile
    }

    /// Whether a problem can give it flags.
    pub fn takes_course_flags(&self) -> bool {
        let mut words = self.command_for_course_flags().iter();
        words.any(|word| word == "{flags}")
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
