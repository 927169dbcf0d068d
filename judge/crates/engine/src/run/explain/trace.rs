//! Finds the submission's own line in a runtime's crash report or a compiler's log.

use std::sync::LazyLock;

use judge_base::FailureCause;
use judge_base::text::clip;
use judge_problem::language::{Source, SourceFile};
use regex_lite::Regex;

use super::diagnosis::{Diagnosis, LONGEST_MESSAGE, own_places};
use crate::build::CompileFailure;
use crate::result::Explanation;
use crate::run::abnormal_end::OUT_OF_STACK;

/// Reads the report that the language's runtime prints for a crash.
pub(super) fn crash(source: &Source, stderr: &str) -> Option<Diagnosis> {
    let language = &source.language;
    let trace = language.trace.as_ref()?;
    let mut places = own_places(source, &trace.place, stderr);
    let mut messages = trace
        .message
        .captures_iter(stderr)
        .filter_map(|found| found.get(1));
    let (place, message) = if trace.innermost_last {
        (places.last(), messages.last())
    } else {
        (places.next(), messages.next())
    };
    let message = clip(
        message.map_or("", |found| found.as_str()),
        1,
        LONGEST_MESSAGE,
    );
    let (cause, text) = match (language.ran_out_of_stack(stderr), message.is_empty()) {
        (true, true) => (FailureCause::StackOverflow, OUT_OF_STACK.into()),
        (true, false) => (
            FailureCause::StackOverflow,
            format!("{OUT_OF_STACK} ({message})"),
        ),
        (false, true) => return None,
        (false, false) => (language.cause_of(&message), message),
    };
    Some(Diagnosis::new(cause, text, place))
}

/// Explains a CE by the first error in the compiler's log.
pub fn compile_error(source: &Source, failure: &CompileFailure) -> Explanation {
    /// For a language whose row has no `compile_error`.
    static USUAL: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?m)^.*?\berror: (.*)").expect("a valid pattern"));
    let log = failure.to_string();
    let pattern = source.language.compile_error.as_deref().unwrap_or(&USUAL);
    let first_error = match failure {
        CompileFailure::Rejected { .. } => pattern.captures(&log),
        CompileFailure::Defect(_) | CompileFailure::OverLimit { .. } => None,
    };
    let (message, place) = match first_error {
        Some(found) => {
            let message = found.iter().skip(1).flatten().next();
            let from_error = &log[found.get(0).map_or(0, |whole| whole.start())..];
            let place = first_place(source, from_error).or_else(|| first_place(source, &log));
            (message.map_or("", |group| group.as_str()), place)
        }
        None => (log.lines().next().unwrap_or("it does not compile"), None),
    };
    Diagnosis::new(failure.cause(), clip(message, 1, LONGEST_MESSAGE), place).located(source)
}

/// The earliest `name:12` or `name", line 12`.
fn first_place<'a>(source: &'a Source, log: &str) -> Option<(&'a SourceFile, u32)> {
    let mentions = source.files.iter().filter_map(|file| {
        let own = file.path.file_name()?.to_string_lossy().into_owned();
        [&own, &file.name]
            .into_iter()
            .flat_map(|name| log.match_indices(name.as_str()))
            .find_map(|(at, name)| {
                let rest = &log[at + name.len()..];
                let rest = rest.strip_prefix(':').or(rest.strip_prefix("\", line "))?;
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
