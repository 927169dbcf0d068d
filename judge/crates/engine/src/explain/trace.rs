//! Finds the submission's own line in a runtime's crash report or a compiler's log.

use std::sync::LazyLock;

use judge_base::text::clip;
use judge_problem::language::{Source, SourceFile};
use regex_lite::Regex;

use super::Finding;
use crate::Explanation;
use crate::trial::OUT_OF_STACK;

const LONGEST_MESSAGE: usize = 300;

pub fn crash(source: &Source, stderr: &str) -> Option<Finding> {
    let language = &source.language;
    let trace = language.trace.as_ref()?;
    let mut places = own_places(source, &trace.place, stderr);
    let mut messages = trace
        .message
        .captures_iter(stderr)
        .filter_map(|found| found.get(1));
    let (place, message) = match trace.innermost_last {
        true => (places.last(), messages.last()),
        false => (places.next(), messages.next()),
    };
    let message = clip(message.map_or("", |it| it.as_str()), 1, LONGEST_MESSAGE);
    let text = match (language.ran_out_of_stack(stderr), message.is_empty()) {
        (true, true) => OUT_OF_STACK.into(),
        (true, false) => format!("{OUT_OF_STACK} ({message})"),
        (false, true) => return None,
        (false, false) => message,
    };
    Some(Finding::new(text, place))
}

/// The matches of a pattern with the groups `file` and `line` that lie in the submission.
pub fn own_places<'a>(
    source: &'a Source,
    pattern: &'a Regex,
    text: &'a str,
) -> impl Iterator<Item = (&'a SourceFile, u32)> {
    pattern.captures_iter(text).filter_map(|found| {
        let file = source.file_called(found.name("file")?.as_str())?;
        Some((file, found.name("line")?.as_str().parse().ok()?))
    })
}

/// The first error of a log in which files already have the user's names.
pub fn compile_error(source: &Source, log: &str) -> Explanation {
    static MESSAGE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?m)^(?:.*?\berror(?:\[\w+\])?: |.*?\.go:\d+:\d+: )(.*)|^(\w+Error: .*)|(undefined reference.*)")
            .expect("a valid pattern")
    });
    let first_line = log.lines().next().unwrap_or("it does not compile");
    let Some(found) = MESSAGE
        .captures(log)
        .filter(|_| !first_line.starts_with("the compiler went over"))
    else {
        return Explanation::plain(clip(first_line, 1, LONGEST_MESSAGE));
    };
    let message = found
        .iter()
        .skip(1)
        .flatten()
        .next()
        .map_or("", |it| it.as_str());
    let from_error = &log[found.get(0).map_or(0, |it| it.start())..];
    let place = [from_error, log]
        .into_iter()
        .find_map(|text| first_place(source, text));
    Finding::new(clip(message, 1, LONGEST_MESSAGE), place).located(source)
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
                    .split(|it: char| !it.is_ascii_digit())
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
