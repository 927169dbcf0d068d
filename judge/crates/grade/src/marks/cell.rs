//! The cells of `marks.csv`: numbers with either decimal mark, and text that no spreadsheet runs.

use std::ops::RangeInclusive;

use judge_base::units::rounded;
use judge_base::{Error, Result};
use unicode_normalization::UnicodeNormalization;

/// Reads a number that must lie in `range`. `what` names it in messages.
pub(super) fn number(written: &str, range: RangeInclusive<f64>, what: &str) -> Result<f64> {
    let plain = |letter| match letter {
        ',' | '٫' => '.',
        '−' | '–' => '-',
        _ => letter,
    };
    let text: String = written.trim_start_matches('\'').nfkc().map(plain).collect();
    let digits = text.strip_prefix(['+', '-']).unwrap_or(&text);
    let (whole, decimals) = digits.split_once('.').unwrap_or((digits, ""));
    let is_decimal = (whole.bytes().chain(decimals.bytes())).all(|byte| byte.is_ascii_digit());
    let (least, most) = (rounded(*range.start(), 6), rounded(*range.end(), 6));
    let Some(value) = text.parse::<f64>().ok().filter(|_| is_decimal) else {
        return Err(
            Error::usage(format!("`{written}` is not a mark")).help(format!(
                "{what} takes a plain number from {least} to {most}"
            )),
        );
    };
    let range = least..=most;
    let may_be_thousands =
        decimals.len() == 3 && (1..=3).contains(&whole.len()) && !whole.starts_with('0');
    let thousands = (value * 1000.0).round();
    if may_be_thousands && range.contains(&thousands) {
        return Err(
            Error::usage(format!("`{written}` could be {value} or {thousands}"))
                .help(format!("write {thousands} or {written}0")),
        );
    }
    // A maximum of 33.333 is shown as 33.33, and one of 66.667 as 66.67.
    if !range.contains(&value) && value != rounded(most, 2) {
        return Err(Error::usage(format!(
            "the mark {written} is out of range: {what} takes {least} to {most}"
        )));
    }
    Ok(rounded(value.min(most), 6))
}

/// Writes a number so that [`number`] cannot take its decimals for thousands.
pub(super) fn written(value: f64, decimal_mark: char) -> String {
    let text = value.to_string();
    match text.split_once('.') {
        Some((whole, decimals)) if decimals.len() == 3 => {
            format!("{whole}{decimal_mark}{decimals}0")
        }
        Some((whole, decimals)) => format!("{whole}{decimal_mark}{decimals}"),
        None => text,
    }
}

/// Puts a `'` before what a spreadsheet would run as a formula. Where `;` separates cells, one
/// starts after it.
pub(super) fn escaped(text: &str) -> String {
    map_formulas(text, |formula| format!("'{formula}"))
}

/// Undoes [`escaped`].
pub(super) fn unescaped(text: &str) -> String {
    map_formulas(text, |formula| {
        formula.strip_prefix('\'').unwrap_or(formula).to_owned()
    })
}

fn map_formulas(text: &str, change: impl Fn(&str) -> String) -> String {
    let parts = text.split(';').map(|part| {
        let start = part.trim_start_matches('\'').trim_start();
        if start.starts_with(['=', '+', '-', '@']) {
            change(part)
        } else {
            part.to_owned()
        }
    });
    parts.collect::<Vec<_>>().join(";")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(judge_base::seeded_cases!())]

        #[test]
        fn a_written_number_reads_as_itself(thousandths in -9_999_999..9_999_999, has_comma: bool) {
            let value = f64::from(thousandths) / 1000.0;
            let text = written(value, if has_comma { ',' } else { '.' });
            prop_assert_eq!(number(&text, -1e6..=1e6, "it").unwrap(), value);
        }

        #[test]
        fn escaped_text_comes_back_and_starts_no_formula(text in "[a ';=+@-]{0,8}") {
            let cell = escaped(&text);
            prop_assert_eq!(unescaped(&cell), text);
            prop_assert!(!cell.split(';').any(|part| part.trim().starts_with(['=', '+', '-', '@'])));
        }
    }
}
