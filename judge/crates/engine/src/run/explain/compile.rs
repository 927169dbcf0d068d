//! What a student is told of a build that failed.

use std::sync::LazyLock;

use judge_base::text::clip;
use judge_problem::language::{Source, SourceFile};
use regex_lite::Regex;

use super::diagnosis::{Diagnosis, LONGEST_MESSAGE};
use super::interface;
use crate::build::CompileFailure;
use crate::pattern::pattern;
use crate::redact::Redactor;
use crate::result::Explanation;

const DOES_NOT_FIT: &str = "the tests' code does not compile together with it: check the names and \
    types that the exercise asks for, and that every bracket is closed";

/// A CE in words that quote no driver.
pub struct CompileReport {
    /// The first error, with its line if that is the student's.
    pub explanation: Explanation,
    /// The compiler's log. `None` where the error lies in a driver.
    pub log: Option<String>,
    /// Why the failure may not be the source's own.
    pub doubts: Vec<String>,
}

impl CompileReport {
    /// Reads the failure of a source that has its driver, if there is one.
    pub fn new(source: &Source, failure: &CompileFailure) -> Self {
        let mut doubts = Vec::from_iter(failure.hint(&source.language));
        let mut log = failure.to_string();
        if let Some(redactor) = Redactor::new(source) {
            let divided = redactor.divide(&log);
            if matches!(failure, CompileFailure::Rejected { .. })
                && !divided.drivers.is_empty()
                && first_error(source, &divided.own).is_none()
            {
                let diagnosis =
                    interface::diagnose(source, &divided.drivers).unwrap_or_else(|| {
                        // The driver itself may be wrong, and only the teacher can tell.
                        let error = first_error(source, &divided.drivers);
                        doubts.extend(error.map(|(message, _)| {
                            format!("the compiler stopped in the problem's own code: {message}")
                        }));
                        Diagnosis::new(failure.cause(), DOES_NOT_FIT.into(), None)
                    });
                return Self {
                    explanation: diagnosis.located(source),
                    log: None,
                    doubts,
                };
            }
            log = divided.shown;
        }
        let error = match failure {
            CompileFailure::Rejected { .. } => first_error(source, &log),
            _ => None,
        };
        let (message, place) = match error {
            Some((message, at)) => {
                let place = first_place(source, &log[at..]).or_else(|| first_place(source, &log));
                (message, place)
            }
            None => {
                let first_line = log.lines().next().unwrap_or("it does not compile");
                (clip(first_line, 1, LONGEST_MESSAGE), None)
            }
        };
        Self {
            explanation: Diagnosis::new(failure.cause(), message, place).located(source),
            log: Some(log),
            doubts,
        }
    }

    /// The log, or else the sentence that stands for it.
    pub fn text(&self) -> &str {
        self.log.as_ref().unwrap_or(&self.explanation.text)
    }
}

/// Explains a CE by the first error in the compiler's log.
pub fn compile_error(source: &Source, failure: &CompileFailure) -> Explanation {
    CompileReport::new(source, failure).explanation
}

/// The message of the first error, and where in the log that begins.
fn first_error(source: &Source, log: &str) -> Option<(String, usize)> {
    /// For a language whose row has no `compile_error`.
    static USUAL: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)^.*?\berror: (.*)"));
    let pattern = source.language.compile_error.as_deref().unwrap_or(&USUAL);
    let found = pattern.captures(log)?;
    let message = found.iter().skip(1).flatten().next();
    let message = message.map_or("", |group| group.as_str());
    Some((clip(message, 1, LONGEST_MESSAGE), found.get(0)?.start()))
}

/// The earliest `name:12`, `name(12` or `name", line 12` of the student's files.
fn first_place<'a>(source: &'a Source, log: &str) -> Option<(&'a SourceFile, u32)> {
    let mentions = source.own_files().filter_map(|file| {
        let own = file.path.file_name()?.to_string_lossy().into_owned();
        [&own, &file.name]
            .into_iter()
            .flat_map(|name| log.match_indices(name.as_str()))
            .find_map(|(at, name)| {
                let rest = &log[at + name.len()..];
                let rest = rest
                    .strip_prefix([':', '('])
                    .or(rest.strip_prefix("\", line "))?;
                let line = rest
                    .split(|digit: char| !digit.is_ascii_digit())
                    .next()?
                    .parse()
                    .ok()?;
                Some((at, file, line))
            })
    });
    mentions
        .min_by_key(|(at, ..)| *at)
        .map(|(_, file, line)| (file, line))
}
