//! The comparisons that pick something out of an output, and letter case. They hold both sides in
//! memory.

use std::io::{self, BufRead};
use std::ops::Range;

use judge_base::text::count;

use crate::number::{self, Decimal};
use crate::text::{read_bytes, text_of};
use crate::{Comparison, Difference, Tolerance, compare, pattern};

/// Like [`compare`], but capital and small letters are the same, in any alphabet.
pub fn compare_in_any_case(
    answer: impl BufRead,
    output: impl BufRead,
    rule: Comparison,
) -> io::Result<Option<Difference>> {
    let (answer, output) = (read_bytes(answer)?, read_bytes(output)?);
    match rule {
        // In a pattern, `\D` is not `\d`.
        Comparison::Regex => pattern::difference(&text_of(&answer), &text_of(&output), true),
        _ => compare(&fold_case(&answer)[..], &fold_case(&output)[..], rule),
    }
}

/// Small letters in place of capitals, where they have the same length, so that offsets hold.
fn fold_case(bytes: &[u8]) -> Vec<u8> {
    let fold = |letter: char| match letter.to_lowercase().next() {
        _ if letter == 'ς' => 'σ',
        Some(small) if small.len_utf8() == letter.len_utf8() => small,
        _ => letter,
    };
    let mut folded = Vec::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        folded.extend(chunk.valid().chars().map(fold).collect::<String>().bytes());
        folded.extend(chunk.invalid());
    }
    folded
}

/// The first number that differs. An answer in words alone still wants some output.
pub(crate) fn in_numbers(
    answer: &str,
    output: &str,
    tolerance: Option<Tolerance>,
) -> Option<Difference> {
    let (mut expected, mut actual) = (number::find_all(answer), number::find_all(output));
    loop {
        let starts = match (expected.next(), actual.next()) {
            (None, None) if output.trim().is_empty() && !answer.trim().is_empty() => (0, 0),
            (None, None) => return None,
            (Some(a), Some(b)) if are_equal(&a.text, &b.text, tolerance) => continue,
            (a, b) => (
                a.map_or(answer.len(), |number| number.range.start),
                b.map_or(output.len(), |number| number.range.start),
            ),
        };
        return Some(Difference {
            in_answer: starts.0 as u64,
            in_output: starts.1 as u64,
        });
    }
}

fn are_equal(expected: &str, actual: &str, tolerance: Option<Tolerance>) -> bool {
    expected == actual
        || Decimal::parse(expected).is_some_and(|value| Some(value) == Decimal::parse(actual))
        || tolerance.is_some_and(|tolerance| tolerance.accepts(expected, actual))
}

/// The first line of the answer that the output lacks after those before it.
pub(crate) fn in_lines_contained(answer: &str, output: &str) -> Option<Difference> {
    let output = separated(output);
    let (mut rest, mut start) = (output.as_bytes(), 0);
    for line in answer.split_inclusive('\n') {
        let wanted = separated(line);
        match memchr::memmem::find(rest, wanted.as_bytes()) {
            // Its last separator is the first of the next.
            Some(at) => rest = &rest[at + wanted.len() - 1..],
            None => {
                return Some(Difference {
                    in_answer: start,
                    in_output: 0,
                });
            }
        }
        start += line.len() as u64;
    }
    None
}

/// One space around each word, number and sign, so that `42` is not found in `142` or `-42`.
fn separated(text: &str) -> String {
    // Chinese and Japanese have no spaces between words.
    let joins =
        |letter: char| letter.is_alphabetic() && !('\u{2e80}'..'\u{ac00}').contains(&letter);
    let add_words = |separated: &mut String, part: &str| {
        let mut letters = part.chars().peekable();
        while let Some(letter) = letters.next() {
            if !letter.is_whitespace() {
                separated.push(letter);
                if !(joins(letter) && letters.peek().copied().is_some_and(joins)) {
                    separated.push(' ');
                }
            }
        }
    };
    let (mut separated, mut done) = (String::from(" "), 0);
    for number in number::find_all(text) {
        add_words(&mut separated, &text[done..number.range.start]);
        separated.extend([&number.text, " "]);
        done = number.range.end;
    }
    add_words(&mut separated, &text[done..]);
    separated
}

/// A difference under a comparison of this module.
pub(crate) struct Finding {
    /// What kind of difference it is. It quotes neither side.
    pub(crate) words: String,
    /// What differs in the answer and in the output.
    pub(crate) ranges: [Range<usize>; 2],
}

/// Says what [`compare`] has found at these offsets.
pub(crate) fn finding(sides: [&str; 2], at: [usize; 2], rule: Comparison) -> Finding {
    let rest_of_line = at[0] + sides[0][at[0]..].lines().next().map_or(0, str::len);
    let (words, ranges) = match rule {
        Comparison::Numbers(_) => {
            let [expected, actual] = sides.map(|side| number::find_all(side).count());
            let ranges = [0, 1].map(|side| {
                let mut numbers = number::find_all(sides[side]).map(|number| number.range);
                let found = numbers.find(|range| range.start == at[side]);
                found.unwrap_or(at[side]..at[side])
            });
            let before = |number: &number::Found| number.range.start < at[1];
            let place = number::find_all(sides[1]).take_while(before).count() + 1;
            let words = match (expected, actual) {
                (0, 0) => "nothing was printed".to_owned(),
                (1, 1) => "the number in the output is wrong".to_owned(),
                _ if expected == actual => format!("number {place} of the output is wrong"),
                _ => format!(
                    "the output has {} in place of {expected}",
                    count(actual, "number")
                ),
            };
            (words, ranges)
        }
        Comparison::Contains => {
            let line = sides[0][..at[0]].matches('\n').count() + 1;
            let is_there = in_lines_contained(&sides[0][at[0]..rest_of_line], sides[1]).is_none();
            let words = if is_there {
                format!("line {line} of the answer is in the output, but too early")
            } else {
                format!("line {line} of the answer is not in the output")
            };
            (words, [at[0]..rest_of_line, 0..0])
        }
        _ => (
            "the output does not match the answer's pattern".to_owned(),
            sides.map(|side| 0..side.trim_end().len()),
        ),
    };
    Finding { words, ranges }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::describe;

    const NUMBERS: Comparison = Comparison::Numbers(None);

    #[track_caller]
    fn assert_accepts(rule: Comparison, answer: &str, right: &[&str], wrong: &[&str]) {
        for (outputs, is_right) in [(right, true), (wrong, false)] {
            for output in outputs {
                assert_eq!(rule.accepts(answer, output), is_right, "{output:?}");
            }
        }
    }

    #[test]
    fn numbers_are_compared_by_their_exact_value() {
        let right = [
            "x=-5, y=2.50.",
            "−5 and 25e-1",
            "-$5 (+2.5)",
            "\x1b[31m-5\x1b[0m 2.5kg",
        ];
        let wrong = ["5 2.5", "2.5 -5", "-5", "-5 2.5 0", "-5 2,5", "---5 2.5"];
        assert_accepts(NUMBERS, "-5 2.5\n", &right, &wrong);
        assert_accepts(NUMBERS, "1 10 0.5", &["1-10: .5", "1...10 0.5"], &[]);
        assert_accepts(NUMBERS, "9007199254740993", &[], &["9007199254740992"]);
        assert_accepts(NUMBERS, "impossible", &["no way"], &["", " \n", "0"]);
    }

    #[test]
    fn contained_lines_are_whole_words_in_order() {
        let right = ["The sum:42, so it is\neven.", "sum: 42 even"];
        let wrong = [
            "sum: 421 even",
            "sum: 42.5 even",
            "checksum: 42 even",
            "sum: 42 uneven",
            "even sum: 42",
        ];
        assert_accepts(Comparison::Contains, "sum: 42\n\neven\n", &right, &wrong);
        assert_accepts(Comparison::Contains, "7\n7", &["7 7"], &["7", "7 -7"]);
        assert_accepts(Comparison::Contains, "偶数", &["这是偶数。"], &["这是奇数"]);
    }

    #[test]
    fn a_pattern_matches_all_of_the_output() {
        let right = ["Zoë has 12\r\nbye \n\n", "x has 1\nbye"];
        let wrong = ["x has 1\nbye now", "so x has 1\nbye", "x has one\nbye"];
        assert_accepts(Comparison::Regex, "\\w+ has \\d+\nbye\n", &right, &wrong);
        assert_accepts(Comparison::Regex, "a|ab", &["a", "ab"], &["abc", "ca"]);
        assert!(pattern::check_pattern(b"a)|(b").is_err());
    }

    #[test]
    fn case_is_ignored_in_any_alphabet() {
        let accepts = |answer: &str, output: &str, rule| {
            compare_in_any_case(answer.as_bytes(), output.as_bytes(), rule)
                .unwrap()
                .is_none()
        };
        assert!(accepts("Да Été ΟΔΟΣ", "дА éTÉ οδος", Comparison::Tokens));
        assert!(!accepts("été", "ete", Comparison::Tokens));
        assert!(accepts(r"É\D", "éx", Comparison::Regex));
        assert!(!accepts(r"É\D", "é1", Comparison::Regex));
    }

    proptest! {
        #![proptest_config(judge_base::seeded_cases!())]

        #[test]
        fn any_text_holds_itself_and_any_difference_can_be_described(
            a in "[-−+$.e01İé \n\x1b\\[m]{0,12}",
            b in prop::collection::vec(any::<u8>(), 0..4),
            c in "[-−+$.e01İé \n\x1b\\[m]{0,12}",
        ) {
            let output = [&b, c.as_bytes()].concat();
            for rule in [NUMBERS, Comparison::Contains] {
                prop_assert!(rule.accepts(&a, &a));
                if let Some(found) = compare_in_any_case(a.as_bytes(), &output[..], rule)? {
                    let (sentence, mismatch) = describe(a.as_bytes(), &output[..], found, rule)?;
                    mismatch.panes();
                    prop_assert!(sentence.starts_with(&mismatch.in_words.unwrap()));
                }
            }
        }
    }
}
