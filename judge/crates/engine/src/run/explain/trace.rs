//! Finds the submission's own line in a runtime's crash report.

use std::sync::LazyLock;

use judge_base::FailureCause;
use judge_base::text::clip;
use judge_problem::language::{Source, SourceFile};
use regex_lite::Regex;

use super::diagnosis::{Diagnosis, LONGEST_MESSAGE, line_of, own_places, words};
use super::interface;
use crate::pattern::pattern;
use crate::redact::Redactor;
use crate::run::abnormal_end::OUT_OF_STACK;

/// The languages' own errors. A program could make up any other name from a hidden test's data.
const KNOWN_ERRORS: &str = "ArithmeticException ArrayIndexOutOfBoundsException AssertionError \
    AttributeError ClassCastException ConcurrentModificationException EOFError EmptyStackException \
    FileNotFoundError FileNotFoundException IllegalArgumentException IllegalFormatConversionException \
    IllegalStateException ImportError IndexError IndexOutOfBoundsException InputMismatchException \
    KeyError ModuleNotFoundError NameError NegativeArraySizeException NoSuchElementException \
    NotImplementedError NullPointerException NumberFormatException OverflowError RangeError \
    ReferenceError RuntimeError RuntimeException StopIteration StringIndexOutOfBoundsException \
    SyntaxError TypeError UnboundLocalError UnicodeDecodeError UnsupportedOperationException \
    ValueError ZeroDivisionError";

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
    let message = message.map_or("", |found| found.as_str());
    let message = clip(message, 1, LONGEST_MESSAGE);
    if language.ran_out_of_stack(stderr) {
        let text = match &*message {
            "" => OUT_OF_STACK.into(),
            _ => format!("{OUT_OF_STACK} ({message})"),
        };
        return Some(Diagnosis::new(FailureCause::StackOverflow, text, place));
    }
    if message.is_empty() {
        return None;
    }
    let cause = language.cause_of(&message);
    if let Some(redactor) = Redactor::new(source) {
        // A function that returns nothing is there all the same.
        if place.is_none()
            && cause != FailureCause::NullValue
            && let Some(misfit) = interface::diagnose(source, &message)
        {
            return Some(misfit);
        }
        if redactor.is_quote(&message) {
            return Some(Diagnosis::new(cause, cause.in_words().into(), place));
        }
    }
    Some(Diagnosis {
        without_values: without_values(source, cause, &message, place),
        ..Diagnosis::new(cause, message, place)
    })
}

/// Our sentence for the cause, with those words of the message that are known not to be data: the
/// kind of error, and a name that stands in the line at fault.
fn without_values(
    source: &Source,
    cause: FailureCause,
    message: &str,
    place: Option<(&SourceFile, u32)>,
) -> Option<String> {
    static NAME: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?:attribute|named?|module|variable) '([A-Za-z_][\w.]*)'|([A-Za-z_]\w*) is not (?:defined|a function)",
        )
    });
    let is_known = |kind: &&str| {
        let mut own_words = source.own_files().flat_map(|file| words(&file.text));
        words(KNOWN_ERRORS).any(|known| known == *kind) || own_words.any(|own| own == *kind)
    };
    let kind = words(message).next().filter(is_known)?;
    if !kind.ends_with("Error") && !kind.ends_with("Exception") && !kind.ends_with("Iteration") {
        return None;
    }
    let line = place.and_then(|(file, line)| line_of(file, line));
    let name = NAME
        .captures_iter(message)
        .filter_map(|found| Some(found.iter().skip(1).flatten().next()?.as_str()))
        .last()
        .filter(|name| line.is_some_and(|line| line.contains(name)));
    Some(match name {
        Some(name) => format!("{} ({kind}: `{name}`)", cause.in_words()),
        None => format!("{} ({kind})", cause.in_words()),
    })
}
