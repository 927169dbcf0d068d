//! Recognises words that are numbers with signs between them, such as `04:30` and `[5,6,7]`.

use super::limits::{of_cells, roomy, rounded_up};
use crate::infer::draft::{Bounds, Part};
use crate::infer::sample::{Column, span};
use crate::infer::search::common;

const MAX_PARTS: usize = 12;

pub(super) fn parts(column: &Column) -> Option<Vec<Part>> {
    let words: Vec<_> = column.tokens().map(|token| token.text).collect();
    let is_plain = |word: &&str| {
        word.bytes()
            .all(|byte| byte.is_ascii_graphic() && byte != b'"')
    };
    words.iter().all(is_plain).then_some(())?;
    let is_bracketed = words.iter().all(|word| word.starts_with('['));
    fixed(&words)
        .filter(|_| !is_bracketed)
        .or_else(|| separated(&words))
}

/// Words that all have the same signs between their numbers.
fn fixed(words: &[&str]) -> Option<Vec<Part>> {
    let split: Vec<_> = words.iter().map(|word| runs(word)).collect();
    let length =
        common(split.iter().map(Vec::len)).filter(|length| (2..=MAX_PARTS).contains(length))?;
    let mut parts = Vec::new();
    for place in 0..length {
        let texts: Vec<_> = split.iter().map(|runs| runs[place]).collect();
        let sign = common(texts.iter()).filter(|text| !is_digits(text));
        parts.push(match sign {
            // One word cannot show that its letters are fixed.
            Some(text) if words.len() == 1 && text.contains(char::is_alphabetic) => return None,
            Some(text) => Part::Fixed(text.to_string()),
            None if texts.iter().all(|text| is_digits(text)) => number(&texts)?,
            None if texts.iter().any(|text| is_digits(text)) => return None,
            None => Part::choice(&texts),
        });
    }
    narrow_calendar(&mut parts);
    Some(parts)
}

/// The runs of digits in a word, and the runs between them.
fn runs(mut word: &str) -> Vec<&str> {
    let mut runs = Vec::new();
    while !word.is_empty() {
        let end = word.find(|letter: char| letter.is_ascii_digit() != is_digits(word));
        let (run, rest) = word.split_at(end.unwrap_or(word.len()));
        runs.push(run);
        word = rest;
    }
    runs
}

/// Whether a run is one of digits.
fn is_digits(run: &str) -> bool {
    run.starts_with(|letter: char| letter.is_ascii_digit())
}

fn number(texts: &[&str]) -> Option<Part> {
    let values: Option<Vec<i64>> = texts.iter().map(|text| text.parse().ok()).collect();
    let seen = span(values?.into_iter());
    let is_padded = texts
        .iter()
        .any(|text| text.len() > 1 && text.starts_with('0'));
    let width = common(texts.iter().map(|text| text.len()));
    (!is_padded || width.is_some()).then_some(())?;
    Some(Part::Number {
        bounds: Bounds::between(seen.0.min(1), rounded_up(seen.1), seen),
        width: width.filter(|_| is_padded),
    })
}

/// Gives `HH:MM`, `HH:MM:SS` and `YYYY-MM-DD` the bounds of a clock and a calendar.
fn narrow_calendar(parts: &mut [Part]) {
    let sign = match parts {
        [Part::Number { .. }, Part::Fixed(sign), ..] => sign.clone(),
        _ => return,
    };
    let ranges: &[(i64, i64)] = match (&*sign, &*parts) {
        (":", [_, _, _] | [_, _, _, _, _]) => &[(0, 23), (0, 59), (0, 59)],
        ("-" | "/" | ".", [Part::Number { bounds, .. }, _, _, _, _]) if bounds.seen.0 >= 1000 => {
            &[bounds.seen, (1, 12), (1, 28)]
        }
        _ => return,
    };
    for (place, (part, &(low, high))) in parts.iter_mut().step_by(2).zip(ranges).enumerate() {
        if let Part::Number { bounds, width } = part {
            let seen = bounds.seen;
            *bounds = Bounds::between(low.min(seen.0), high.max(seen.1), seen);
            let has_two_digits = seen.0 >= 10 && seen.1 < 100 && (place > 0 || sign == ":");
            *width = width.or(has_two_digits.then_some(2));
        }
    }
}

/// Words that are lists of numbers, perhaps in brackets.
fn separated(words: &[&str]) -> Option<Vec<Part>> {
    let encloses = |(open, close): &(&str, &str)| {
        words
            .iter()
            .all(|word| word.starts_with(open) && word.ends_with(close))
    };
    let (open, close) = [("[", "]"), ("(", ")"), ("{", "}"), ("", "")]
        .into_iter()
        .find(encloses)?;
    let separator = [",", "+", ";", "|"]
        .into_iter()
        .find(|sign| words.iter().any(|word| word.contains(sign)))?;
    let list = |word: &&str| {
        let cells = word[open.len()..word.len() - close.len()].split_terminator(separator);
        cells
            .map(|cell| cell.parse().ok())
            .collect::<Option<Vec<i64>>>()
    };
    let lists: Vec<_> = words.iter().map(list).collect::<Option<_>>()?;
    let lengths = span(lists.iter().map(|list| list.len() as i64));
    let seen = span(lists.iter().flatten().copied());
    let count = lists.iter().map(Vec::len).sum::<usize>() as i64;
    let list = Part::List {
        length: crate::infer::draft::Length::Between(Bounds::between(
            lengths.0.min(1),
            roomy(lengths.1, 8),
            lengths,
        )),
        bounds: of_cells(seen, count),
        separator,
    };
    Some(match open {
        "" => vec![list],
        _ => vec![Part::Fixed(open.into()), list, Part::Fixed(close.into())],
    })
}
