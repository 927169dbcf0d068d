//! Says in one sentence why a driver cannot call a student's code. The compiler or the runtime
//! blames the driver's line for that, which the student has never seen and must not see.

use std::sync::LazyLock;

use judge_base::{FailureCause, closest};
use judge_problem::language::Source;
use regex_lite::Regex;

use super::diagnosis::{Diagnosis, words};
use crate::pattern::pattern;
use crate::redact::drivers;

/// How a student's code fails to fit a driver.
#[derive(Clone, Copy)]
enum Misfit {
    MissingName,
    MissingFile,
    Parameters,
    NotStatic,
    Private,
    Duplicate,
}

/// What compilers and runtimes say of each. The first group that matches is the name, and `Q`
/// stands for a quotation mark. The match that comes first in a report counts.
const MESSAGES: &[(Misfit, &str)] = &[
    (
        Misfit::MissingName,
        r#"undefined reference to Q(?:\w+::)*(\w+)|"_?(\w+)[^"\n]*", referenced from|Q(\w+)Q (?:was not declared|has not been declared|undeclared|is not a member|does not name a type|is not defined)|(?:undeclared identifier|member named|unknown type name|import name|export named|no attribute|no method named|cannot find \w+) Q(\w+)|symbol:\s+\w+ (\w+)|package (\w+) does not exist|undefined: (\w+)|(\w+) is not (?:defined|a function|a constructor)"#,
    ),
    (
        Misfit::MissingFile,
        r"fatal error: Q?([\w./-]+)(?:: No such file|Q file not found)|(?:No module named|Cannot find module) Q(?:\./)?([\w./-]+)",
    ),
    (
        Misfit::Parameters,
        r"(?:arguments to function|new declaration of) Q[^(\n]*?(\w+)(?:\(|Q)|(?:conflicting types for|for argument \d+ of|function for call to) Q(?:\w+::)*(\w+)|(\w+) in class \S+ cannot be applied|no suitable \w+ found for (\w+)|(\w+)\(\) (?:takes|missing \d|got an unexpected)|arguments in call to (\w+)",
    ),
    (
        Misfit::Parameters,
        r"error[^:\n]*: (?:incompatible types|incomparable types|bad operand type|cannot convert|could not convert|cannot bind|invalid conversion|invalid initialization|invalid use of void|void value not ignored|Qvoid|mismatched types|this function takes|too \w+ arguments to function call)",
    ),
    (Misfit::NotStatic, r"non-static method (\w+)"),
    (
        Misfit::Private,
        r"(\w+)(?:\([^)\n]*\))?(?: const)?Q? (?:has private access|is private|is not public)",
    ),
    (
        Misfit::Duplicate,
        r"(?:multiple definition|redefinition) of Q[^(\n]*?(\w+)(?:\(|Q)|duplicate class: (\w+)",
    ),
];

/// Reads what a compiler or a runtime has said about a line of a driver.
pub(super) fn diagnose(source: &Source, report: &str) -> Option<Diagnosis> {
    static PATTERNS: LazyLock<Vec<(Misfit, Regex)>> = LazyLock::new(|| {
        let compiled = |text: &str| pattern(&text.replace('Q', "[`'‘’]"));
        let messages = MESSAGES.iter();
        messages
            .map(|(kind, text)| (*kind, compiled(text)))
            .collect()
    });
    let (misfit, found) = PATTERNS
        .iter()
        .filter_map(|(misfit, pattern)| Some((*misfit, pattern.captures(report)?)))
        .min_by_key(|(_, found)| found.get(0).map(|whole| whole.start()))?;
    let name = found.iter().skip(1).flatten().next();
    let (cause, text) = match name.map(|name| name.as_str()) {
        // A program can print any report, and so could pass a hidden value off as a name.
        Some(name) if !is_used_by_driver(source, name) => return None,
        Some(name) => misfit.in_words(source, name),
        None => (
            FailureCause::WrongParameters,
            "a function's parameters or its result do not have the types that the tests need"
                .into(),
        ),
    };
    Some(Diagnosis::new(cause, text, None).without_values())
}

fn is_used_by_driver(source: &Source, name: &str) -> bool {
    !name.starts_with(|first: char| first.is_ascii_digit())
        && drivers(source).any(|file| file.text.contains(name))
}

impl Misfit {
    fn in_words(self, source: &Source, name: &str) -> (FailureCause, String) {
        use FailureCause::{CompileError, MissingFunction, WrongParameters};

        let own_words = || source.own_files().flat_map(|file| words(&file.text));
        let call = format!("{name}(");
        match self {
            Self::MissingName if source.own_files().any(|file| file.text.contains(&call)) => (
                MissingFunction,
                format!(
                    "the tests cannot reach `{name}`: check its parameters, and where and how it is defined"
                ),
            ),
            Self::MissingName => {
                let other = closest(name, own_words().filter(|word| *word != name));
                let remark = other.map_or(String::new(), |other| format!("; it has `{other}`"));
                let text = format!("the tests need `{name}`, which the code does not define");
                (MissingFunction, text + &remark)
            }
            Self::MissingFile => (
                MissingFunction,
                format!("the tests need a file called `{name}`, and there is none"),
            ),
            Self::Parameters => (
                WrongParameters,
                format!("`{name}` does not have the parameters or the type that the tests need"),
            ),
            Self::NotStatic => (
                WrongParameters,
                format!("`{name}` must be static for the tests to call it"),
            ),
            Self::Private => (
                WrongParameters,
                format!("`{name}` must be public for the tests to use it"),
            ),
            Self::Duplicate => (
                CompileError,
                format!("the tests bring their own `{name}`, so the code must not define one"),
            ),
        }
    }
}
