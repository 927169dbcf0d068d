//! Makes other people's text safe and short enough to show.

use std::fmt::Write;

/// Spells out characters that could steer a terminal or that cannot be seen. Tabs and line feeds stay.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\n' | '\t' => shown.push(character),
            '\r' => shown.push_str("\\r"),
            '\u{feff}' => shown.push_str("<BOM>"),
            '\u{a0}'
            | '\u{200b}'..='\u{200f}'
            | '\u{2028}'..='\u{202e}'
            | '\u{2066}'..='\u{2069}'
            | '\u{fffe}'
            | '\u{ffff}' => shown.extend(character.escape_unicode()),
            _ if character.is_control() => {
                let _ = write!(shown, "\\x{:02x}", character as u32);
            }
            _ => shown.push(character),
        }
    }
    shown
}

/// Like `printable`, and whitespace can be seen too.
pub fn visible(text: &str) -> String {
    printable(text)
        .replace(' ', "·")
        .replace('\t', "→")
        .replace('\n', "↵")
}

/// At most `lines` lines of at most `width` characters, with a mark wherever something is left out.
pub fn clip(text: &str, lines: usize, width: usize) -> String {
    let mut clipped = String::new();
    for (number, line) in text.lines().enumerate() {
        if number == lines {
            clipped.push_str("…\n");
            break;
        }
        let mut characters = line.chars();
        clipped.extend(characters.by_ref().take(width));
        clipped.push_str(if characters.next().is_some() {
            "…\n"
        } else {
            "\n"
        });
    }
    clipped.pop();
    clipped
}

/// The last `lines` lines, without the blanks at the end.
pub fn last_lines(text: &str, lines: usize) -> &str {
    let text = text.trim_end();
    let start = text.rmatch_indices('\n').nth(lines.saturating_sub(1));
    &text[start.map_or(0, |(at, _)| at + 1)..]
}

/// A number with its noun: "1 test", "2 tests".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
