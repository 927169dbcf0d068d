//! Compares line by line, without the blanks around each line and around the whole.

use std::io::{self, BufRead};

use crate::text::{read_bytes, text_of};
use crate::{Difference, common_length};

/// The first difference. Both sides are held in memory.
pub(crate) fn difference(
    answer: impl BufRead,
    output: impl BufRead,
) -> io::Result<Option<Difference>> {
    let bytes = [read_bytes(answer)?, read_bytes(output)?];
    let texts = bytes.each_ref().map(|bytes| text_of(bytes));
    let mut lines = texts.each_ref().map(|text| trimmed_lines(text));
    loop {
        let [answer, output] = lines.each_mut().map(Iterator::next);
        let at = |in_answer: usize, in_output: usize| {
            Ok(Some(Difference {
                in_answer: in_answer as u64,
                in_output: in_output as u64,
            }))
        };
        match (answer, output) {
            (None, None) => return Ok(None),
            (Some(answer), None) => return at(answer.start, bytes[1].len()),
            (None, Some(output)) => return at(bytes[0].len(), output.start),
            (Some(answer), Some(output)) => {
                let (wanted, got) = (&bytes[0][answer.clone()], &bytes[1][output.clone()]);
                if wanted != got {
                    let equal = common_length(wanted, got);
                    let token = wanted[..equal].iter().rposition(u8::is_ascii_whitespace);
                    let skipped = token.map_or(0, |blank| blank + 1);
                    return at(answer.start + skipped, output.start + skipped);
                }
            }
        }
    }
}

/// Where each line lies, without its blanks.
fn trimmed_lines(text: &str) -> impl Iterator<Item = std::ops::Range<usize>> {
    let mut next = text.len() - text.trim_start_matches(is_blank).len();
    text.trim_matches(is_blank).split('\n').map(move |line| {
        let start = next + line.len() - line.trim_start_matches(is_blank).len();
        next += line.len() + 1;
        start..start + line.trim_matches(is_blank).len()
    })
}

/// What JavaScript's `trim` removes.
fn is_blank(character: char) -> bool {
    character == '\u{feff}' || (character.is_whitespace() && character != '\u{85}')
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use crate::{Comparison, compare, describe};

    proptest! {
        #![proptest_config(judge_base::seeded_cases!())]

        #[test]
        fn it_agrees_with_trimming_twice(a in "[aé \u{a0}\r\n]{0,6}", b in "[aé \u{a0}\r\n]{0,6}") {
            let lines = |text: &str| Vec::from_iter(text.trim().split('\n').map(|line| line.trim().to_owned()));
            let (answer, output) = (a.as_bytes(), b.as_bytes());
            let found = compare(answer, output, Comparison::Trimmed).unwrap();
            prop_assert_eq!(found.is_none(), lines(&a) == lines(&b));
            if let Some(found) = found {
                prop_assert!(describe(answer, output, found, Comparison::Trimmed).is_ok());
            }
        }
    }
}
