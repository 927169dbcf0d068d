//! The colours of the terminal output. The streams drop them where colour is off.

use std::fmt::Display;

use anstyle::{AnsiColor, Style};
use judge_base::Verdict;

pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const CAUTION: Style = AnsiColor::Yellow.on_default().bold();
pub const FAULT: Style = AnsiColor::Magenta.on_default().bold();
pub const NOTE: Style = AnsiColor::Cyan.on_default().bold();
pub const STRONG: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();
pub const EXPECTED: Style = AnsiColor::Green.on_default();
pub const ACTUAL: Style = AnsiColor::Red.on_default();

pub fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

/// A word right-aligned in the margin, as cargo prints them.
pub fn heading(style: Style, word: impl Display) -> String {
    paint(style, format_args!("{word:>10}"))
}

pub fn of_verdict(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Ac => GOOD,
        Verdict::Je => FAULT,
        _ => BAD,
    }
}
