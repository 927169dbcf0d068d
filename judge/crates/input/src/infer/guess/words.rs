//! Tells numbers from words, and guesses the alphabets and lengths of words.

use std::collections::BTreeSet;

use super::Drafter;
use super::limits::{roomy, rounded_up};
use crate::infer::draft::{Bounds, Field, FieldId, Length, Part, Role, Values};
use crate::infer::formula::Formula;
use crate::infer::sample::{Column, Token, span};

const MAX_CHOICES: usize = 500;
const SMALL_ALPHABETS: [&str; 8] = [
    "abcde", "acgt", "udlr", "nsew", "rgby", "rps", "xyz", "0123",
];

impl Drafter<'_, '_> {
    /// The kind of a column's values. Whole numbers get their bounds once all roles are known.
    pub(super) fn values(&mut self, column: &Column, is_list: bool) -> Option<Values> {
        if column.is_whole() && (is_list || !self.are_digit_strings(column)) {
            return Some(Values::Whole(Bounds::between(0, 0, column.span())));
        }
        if let Some(reals) = reals(column) {
            return Some(reals);
        }
        if let Some(mut parts) = super::glued::parts(column)
            .filter(|_| !is_list && self.counted_length(column).is_none())
        {
            self.count_glued_list(&mut parts, column);
            return Some(Values::Glued(parts));
        }
        let (words, count) = (column.words(), column.tokens().count());
        let is_digits = |word: &&str| word.bytes().all(|byte| byte.is_ascii_digit());
        if !words.iter().all(is_digits) && column.numbers().next().is_some() {
            // Numbers among words are a sign of misreading.
            self.cost += 50;
        }
        let counted = self.counted_length(column).filter(|_| !is_list);
        let are_letters = words.iter().all(|word| word.len() == 1);
        // `++X` and `X--`
        let is_operation = |word: &&str| {
            word.len() <= 4 && word.contains(char::is_alphabetic) && word.contains(['+', '-', '='])
        };
        let are_keywords = !words.iter().all(is_digits)
            && words.len() <= 6
            && (count >= 2 * words.len() || words.iter().all(is_operation));
        let alphabet = alphabet(words.iter().flat_map(|word| word.bytes()));
        let Some(alphabet) =
            alphabet.filter(|_| counted.is_some() || !are_letters && !are_keywords)
        else {
            let is_quotable = |word: &&str| {
                !word.contains(char::is_control) && !word.contains(char::is_whitespace)
            };
            return (words.len() <= MAX_CHOICES && words.iter().all(is_quotable))
                .then(|| Values::Choice(words.into_iter().map(Into::into).collect()));
        };
        let seen = span(column.tokens().map(|token| token.text.len() as i64));
        let length = match counted {
            Some(count) => {
                // A second word of that length is no new evidence.
                let is_first = count
                    .names()
                    .iter()
                    .all(|&id| !self.fields[id].role.is_domain());
                self.cost -= if seen.1 >= 2 && is_first { 25 } else { 0 };
                self.cast(&count, Role::Length);
                Length::Exactly(count)
            }
            None => self.free_length(column, seen),
        };
        Some(Values::Letters(alphabet, length))
    }

    /// Gives a list such as `[5,6,7]` the earlier number that counts its values, if one does.
    fn count_glued_list(&mut self, parts: &mut [Part], column: &Column) {
        for part in parts {
            let Part::List {
                length, separator, ..
            } = part
            else {
                continue;
            };
            let cells = |text: &str| {
                text.split(*separator)
                    .filter(|cell| cell.contains(char::is_numeric))
                    .count() as i64
            };
            let counts = |&id: &FieldId| {
                column.entries.iter().all(|entry| {
                    self.fields[id].column.at(entry.line) == Some(cells(entry.tokens[0].text))
                })
            };
            if let Some(count) = self
                .earlier_numbers()
                .into_iter()
                .rfind(counts)
                .map(Formula::Name)
            {
                self.cast(&count, Role::Length);
                *length = Length::Exactly(count);
            }
        }
    }

    /// Whether numbers such as `0110` are better read as strings.
    fn are_digit_strings(&self, column: &Column) -> bool {
        let only = |letters: &str| {
            column
                .tokens()
                .all(|token| token.text.chars().all(|digit| letters.contains(digit)))
        };
        let longest = column
            .tokens()
            .map(|token| token.text.len())
            .max()
            .unwrap_or(0);
        let is_round = |token: &Token| token.text.trim_end_matches('0').len() <= 1;
        if self
            .counted_length(column)
            .is_some_and(|length| length.as_name().is_some())
        {
            only("0123456789") && (longest >= 3 || longest == 2 && only("01"))
        } else {
            only("01") && longest >= 4 && !column.tokens().all(is_round)
        }
    }

    /// The earlier number that gives the length of each word. One that counts nothing yet comes first.
    fn counted_length(&self, column: &Column) -> Option<Formula> {
        let mut counts = self.earlier_numbers();
        counts.retain(|&id| self.fields[id].role != Role::Cases);
        // The width of a grid is given beside its height.
        let height = counts
            .iter()
            .map(|&id| &self.fields[id])
            .find(|field| field.role == Role::Counter);
        let is_apart = |field: &Field| height.is_some_and(|height| !height.shares_line_with(field));
        counts.sort_by_key(|&id| {
            (
                is_apart(&self.fields[id]),
                self.fields[id].role != Role::Value,
            )
        });
        let forms = |id| {
            let name = Formula::Name(id);
            [
                name.clone(),
                name.clone().plus(-1),
                Formula::number(2).join("*", name),
            ]
        };
        (0..3).find_map(|form| {
            counts
                .iter()
                .map(|&id| forms(id)[form].clone())
                .find(|count| {
                    let fits = column.entries.iter().all(|entry| {
                        let length = count.value(0, &|id| self.fields[id].column.at(entry.line));
                        entry
                            .tokens
                            .iter()
                            .all(|token| Some(token.text.len() as i128) == length)
                    });
                    // A formula that is not plain needs a length that chance would not give.
                    let is_long = column.tokens().any(|token| token.text.len() >= 3);
                    fits && (form == 0 || is_long && column.entries.len() >= form)
                })
        })
    }

    fn free_length(&self, column: &Column, seen: (i64, i64)) -> Length {
        let count = column.tokens().count();
        let is_as_long = |&&id: &&usize| {
            let earlier = &self.fields[id];
            let length = |line| earlier.column.token_at(line).map(|token| token.text.len());
            matches!(earlier.values, Values::Letters(_, Length::Between(_)))
                && earlier.list.is_none()
                && column.entries.iter().all(|entry| {
                    entry
                        .tokens
                        .iter()
                        .all(|token| Some(token.text.len()) == length(entry.line))
                })
        };
        if seen.0 == seen.1 && (count >= 3 || count == 2 && self.scope.is_empty()) {
            return Length::Exactly(Formula::number(seen.0));
        }
        match self.scope.iter().rev().find(is_as_long) {
            Some(&earlier) => Length::Exactly(Formula::Call("len", vec![Formula::Name(earlier)])),
            None => {
                let least = if count >= 2 && seen.0 >= 3 {
                    3
                } else {
                    seen.0.min(2)
                };
                Length::Between(Bounds::between(least, roomy(seen.1, 8), seen))
            }
        }
    }
}

/// Brackets that always match, or are always as many of one kind as of the other.
pub(super) fn brackets(field: &mut Field, id: FieldId) {
    let texts = || {
        field
            .column
            .entries
            .iter()
            .map(|entry| entry.tokens.iter().flat_map(|token| token.text.chars()))
    };
    let depths = || {
        texts().map(|text| {
            let steps = text.map(|letter| i64::from(letter == '(') - i64::from(letter == ')'));
            steps.fold((0, 0), |(depth, least), step| {
                (depth + step, i64::min(least, depth + step))
            })
        })
    };
    let opened = texts().flatten().filter(|letter| *letter == '(').count();
    if opened < 3
        || field.list.is_some()
        || field.place == crate::infer::draft::Place::Grid
        || depths().any(|(depth, _)| depth != 0)
    {
        return;
    }
    if depths().all(|(_, least)| least == 0) {
        field.is_balanced = true;
    } else if field.column.entries.len() >= 3 {
        let count = |bracket: &str| {
            Formula::Call(
                "count",
                vec![
                    Formula::Name(id),
                    Formula::Verbatim(format!("\"{bracket}\"")),
                ],
            )
        };
        field.guess_that(count("(").join("==", count(")")), false);
    }
}

/// A line's first and last letters are no blanks.
pub(super) fn trim(field: &mut Field, id: FieldId) {
    if matches!(&field.values, Values::Text(_, Length::Between(bounds)) if bounds.seen.0 > 0) {
        let is_letter =
            |place| Formula::Cell(id, vec![place]).join("!=", Formula::Verbatim("\" \"".into()));
        let ends = is_letter(Formula::number(1)).join("and", is_letter(field.measure(id)));
        field.guess_that(ends, false);
    }
}

/// Whole lines of words.
pub(super) fn text(column: &Column) -> Option<Values> {
    let letters = alphabet(column.tokens().flat_map(|token| token.text.bytes()))?;
    let length = |tokens: &[Token]| {
        tokens
            .iter()
            .map(|token| token.text.len() + 1)
            .sum::<usize>()
    };
    let seen = span(
        column
            .entries
            .iter()
            .map(|entry| length(entry.tokens).saturating_sub(1) as i64),
    );
    let bounds = Bounds::between(seen.0.min(1), roomy(seen.1, 20), seen);
    // A `-` is itself only at an end.
    let letters = match letters.strip_suffix('-') {
        Some(rest) => format!("{rest} -"),
        None => format!("{letters} "),
    };
    Some(Values::Text(letters, Length::Between(bounds)))
}

fn reals(column: &Column) -> Option<Values> {
    let digits = column
        .tokens()
        .try_fold(0, |most, token| Some(token.decimals()?.max(most)))?;
    let values = || {
        column
            .tokens()
            .filter_map(|token| token.text.parse::<f64>().ok())
    };
    let seen = (
        span(values().map(|value| value.floor() as i64)).0,
        span(values().map(|value| value.ceil() as i64)).1,
    );
    let widest = seen.0.saturating_abs().max(seen.1);
    let high = if widest <= 1 { 1 } else { rounded_up(widest) };
    let low = match seen.0 {
        ..0 => Formula::number(-high),
        0 if values().all(|value| value > 0.0) => Formula::Verbatim(format!("0.{:0>digits$}", 1)),
        least => Formula::number(least.min(1)),
    };
    // A real is held as a 64-bit count of its last place.
    let fits = high
        .checked_mul(10i64.checked_pow(digits.try_into().ok()?)?)
        .is_some();
    (digits > 0 && fits)
        .then(|| Values::Real(Bounds::guessed(low, Formula::number(high), seen), digits))
}

/// The letters that were seen. A class of which many were seen is taken whole.
pub(in crate::infer) fn alphabet(letters: impl Iterator<Item = u8>) -> Option<String> {
    let mut total = 0;
    let mut seen: BTreeSet<u8> = letters.inspect(|_| total += 1).collect();
    // Letters that seldom come twice are some of many, unless they are a known set.
    let is_within = |set: &&str| {
        seen.iter()
            .all(|letter| set.contains(char::from(letter.to_ascii_lowercase())))
    };
    let is_sparse = 2 * seen.len() >= total
        && !SMALL_ALPHABETS.iter().any(is_within)
        && seen.iter().all(u8::is_ascii_alphanumeric);
    if !seen.iter().all(u8::is_ascii_graphic) || seen.contains(&b'"') && seen.contains(&b'\'') {
        return None;
    }
    let count = |seen: &BTreeSet<u8>, first: u8, last: u8| seen.range(first..=last).count();
    let is_prose = count(&seen, b'a', b'z') >= 6;
    for (first, last, enough) in [
        (b'a', b'z', 6),
        (b'A', b'Z', if is_prose { 2 } else { 7 }),
        (b'1', b'9', 4),
    ] {
        if count(&seen, first, last)
            >= if is_sparse {
                usize::min(enough, 3)
            } else {
                enough
            }
        {
            seen.extend(first..=last);
        }
    }
    let has_dash = seen.remove(&b'-');
    let mut letters: Vec<u8> = seen.into_iter().collect();
    // The background of a map comes first, since shrinking heads for the first letter.
    letters.sort_by_key(|&letter| {
        (
            !letter.is_ascii_lowercase(),
            letter != b'.',
            letter.is_ascii_alphabetic(),
        )
    });
    let mut alphabet = String::new();
    for run in letters
        .chunk_by(|a, b| a.is_ascii_alphanumeric() && b.is_ascii_alphanumeric() && a + 1 == *b)
    {
        match run {
            [first, _, _, .., last] => alphabet.extend([*first, b'-', *last].map(char::from)),
            _ => alphabet.extend(run.iter().copied().map(char::from)),
        }
    }
    alphabet.extend(has_dash.then_some('-'));
    Some(alphabet)
}
