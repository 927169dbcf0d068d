//! Numbers as they are written: where they lie in a text, and their exact value.

use std::ops::Range;

use crate::text::text_of;

/// A decimal number of any length, so that `2.50` equals `2.5` and no two integers are confused.
#[derive(Debug, PartialEq)]
pub(crate) struct Decimal {
    is_negative: bool,
    /// Without zeros at either end. Zero has none.
    digits: String,
    /// The power of ten of the last digit.
    exponent: i64,
}

impl Decimal {
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
        let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let written = [whole, fraction].concat();
        if written.is_empty() || !written.bytes().all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        let zeros_at_end = written.len() - written.trim_end_matches('0').len();
        let exponent =
            i64::from(exponent.parse::<i32>().ok()?) + zeros_at_end as i64 - fraction.len() as i64;
        let digits = written.trim_matches('0').to_owned();
        Some(Self {
            is_negative: text.starts_with('-') && !digits.is_empty(),
            exponent: if digits.is_empty() { 0 } else { exponent },
            digits,
        })
    }
}

/// A number in running text.
pub(crate) struct Found {
    pub(crate) range: Range<usize>,
    /// In a form that [`Decimal::parse`] takes.
    pub(crate) text: String,
}

/// The numbers of a text, in order. The dash of `1-10` and the dots of `1...10` belong to neither,
/// and the codes that colour a terminal hold none.
pub(crate) fn find_all(text: &str) -> impl Iterator<Item = Found> {
    let bytes = text.as_bytes();
    let after = move |start: usize, belongs: fn(&u8) -> bool| {
        start + bytes[start..].iter().take_while(|b| belongs(b)).count()
    };
    let is_digit = move |at: usize| bytes.get(at).is_some_and(u8::is_ascii_digit);
    let (mut next, mut free) = (0, 0);
    std::iter::from_fn(move || {
        loop {
            let start = next
                + bytes[next..]
                    .iter()
                    .position(|byte| byte.is_ascii_digit() || *byte == 0x1b)?;
            if !is_digit(start) {
                next = after(start + 1, |byte| b"[;0123456789".contains(byte));
                free = next + usize::from(bytes.get(next) == Some(&b'm'));
                continue;
            }
            let follows_number = free > 0 && is_digit(free - 1);
            let before = &text[free..start];
            let stands_free = |front: &&str| match front.chars().next_back() {
                Some(last) => !last.is_ascii_alphanumeric() && !"-.".contains(last),
                None => !follows_number,
            };
            let before_point = before.strip_suffix('.').filter(stands_free);
            let mut end = after(start, u8::is_ascii_digit);
            if before_point.is_none() && bytes.get(end) == Some(&b'.') && is_digit(end + 1) {
                end = after(end + 1, u8::is_ascii_digit);
            }
            let exponent = end + 1 + usize::from(matches!(bytes.get(end + 1), Some(b'-' | b'+')));
            if matches!(bytes.get(end), Some(b'e' | b'E')) && is_digit(exponent) {
                end = after(exponent, u8::is_ascii_digit);
            }
            let unsigned = before_point.unwrap_or(before);
            let before_sign = (unsigned.trim_end_matches(['$', '€', '£', '¥']))
                .strip_suffix(['-', '−'])
                .filter(stands_free);
            let sign = if before_sign.is_some() { "-" } else { "" };
            let found = Found {
                range: free + before_sign.unwrap_or(unsigned).len()..end,
                text: [sign, &text[free + unsigned.len()..end]].concat(),
            };
            (next, free) = (end, end);
            return Some(found);
        }
    })
}

/// Whether a text holds a number.
pub fn has_number(text: &[u8]) -> bool {
    find_all(&text_of(text)).next().is_some()
}
