//! Cuts source text into tokens. Comments, includes and imports yield none and a string yields one,
//! so nothing inside them can be mutated.

use std::ops::Range;

use super::Dialect;

/// Longest first, where one begins another.
const OPERATORS: [&str; 36] = [
    ">>>=", "<<=", ">>=", ">>>", "<=>", "===", "!==", "..=", "...", "**=", "//=", "<<", ">>", "<=",
    ">=", "==", "!=", "&&", "||", "++", "--", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "->",
    "=>", "::", ":=", "..", "**", "//",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Class {
    Word,
    Number,
    Symbol,
    /// A string, a character or a regular expression.
    Quoted,
}

#[derive(Clone, Debug)]
pub(super) struct Token<'a> {
    pub class: Class,
    pub text: &'a str,
    pub span: Range<usize>,
    pub starts_line: bool,
    /// Part of a `#define`.
    pub in_macro: bool,
}

impl Token<'_> {
    /// Whether an operator after it has a left side.
    pub(super) fn ends_operand(&self) -> bool {
        match self.class {
            Class::Symbol => matches!(self.text, ")" | "]" | "++" | "--"),
            _ => self.text != "return",
        }
    }
}

pub(super) fn tokenise(text: &str, dialect: Dialect) -> Vec<Token<'_>> {
    let mut tokens: Vec<Token> = Vec::new();
    let (mut at, mut starts_line, mut macro_end) = (0, true, 0);
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        if first.is_whitespace() {
            starts_line |= first == '\n';
            at += first.len_utf8();
        } else if let Some(length) = ignored(rest, dialect, starts_line) {
            at += length;
        } else {
            if first == '#' && starts_line && dialect.has_preprocessor() {
                macro_end = at + continued_line(rest);
            }
            let (class, length) = token(rest, first, dialect, tokens.last());
            tokens.push(Token {
                class,
                text: &rest[..length],
                span: at..at + length,
                starts_line: std::mem::take(&mut starts_line),
                in_macro: at < macro_end,
            });
            at += length;
        }
    }
    tokens
}

/// The length of the comment, directive or import with which `rest` begins.
fn ignored(rest: &str, dialect: Dialect, starts_line: bool) -> Option<usize> {
    let line = || rest.find('\n').unwrap_or(rest.len());
    let import = || rest.find(['\n', ';']).unwrap_or(rest.len());
    match (dialect, rest.as_bytes()) {
        (_, [b'\\', b'\n', ..]) => Some(2),
        (Dialect::Python, [b'#', ..]) => Some(line()),
        (Dialect::Python, [b'/', ..]) => None,
        (Dialect::C | Dialect::Cpp, [b'/', b'/', ..]) => Some(continued_line(rest)),
        (_, [b'/', b'/', ..]) => Some(line()),
        (_, [b'/', b'*', ..]) => Some(block_comment(rest, dialect == Dialect::Rust)),
        (Dialect::Rust, [b'#', b'[' | b'!', ..]) => Some(through(rest, 1, "]")),
        (Dialect::C | Dialect::Cpp, [b'#', ..]) if starts_line => {
            let length = continued_line(rest);
            // A comment that opens on this line may run past its end.
            let length = rest[..length].find("/*").unwrap_or(length);
            (!rest[1..].trim_start().starts_with("define")).then_some(length)
        }
        _ if !starts_line => None,
        _ => match (dialect, &rest[..word(rest)]) {
            (Dialect::Python, "import" | "from")
            | (Dialect::Java | Dialect::Go, "import" | "package")
            | (Dialect::JavaScript, "import")
            | (Dialect::Rust, "use") => Some(import()),
            _ => None,
        },
    }
}

fn token(rest: &str, first: char, dialect: Dialect, previous: Option<&Token>) -> (Class, usize) {
    if let Some(length) = quoted(rest, dialect, previous) {
        return (Class::Quoted, length);
    }
    match word(rest) {
        _ if first.is_ascii_digit() => (Class::Number, number(rest, dialect)),
        0 => {
            let operator = OPERATORS
                .iter()
                .find(|operator| rest.starts_with(**operator));
            (
                Class::Symbol,
                operator.map_or(first.len_utf8(), |operator| operator.len()),
            )
        }
        length => (Class::Word, length),
    }
}

fn quoted(rest: &str, dialect: Dialect, previous: Option<&Token>) -> Option<usize> {
    let (prefix, after) = rest.split_at(word(rest));
    match (dialect, prefix, after.chars().next()?) {
        (Dialect::Cpp, "R" | "LR" | "uR" | "UR" | "u8R", '"') => {
            let (mark, _) = after[1..].split_once('(')?;
            let opening = prefix.len() + mark.len() + 2;
            Some(through(rest, opening, &format!("){mark}\"")))
        }
        (Dialect::Rust, "r" | "br" | "cr", '"' | '#') => {
            let marks = &after[..after.find(|letter| letter != '#')?];
            let opening = prefix.len() + marks.len() + 1;
            after[marks.len()..]
                .starts_with('"')
                .then(|| through(rest, opening, &format!("\"{marks}")))
        }
        (Dialect::Rust, "", '\'') => {
            let is_character = rest[1..].starts_with('\\') || rest.chars().nth(2) == Some('\'');
            is_character.then(|| escaped(rest, "'"))
        }
        (Dialect::Go, "", '`') => Some(through(rest, 1, "`")),
        (Dialect::JavaScript, "", '`') => Some(escaped(rest, "`")),
        (Dialect::JavaScript, "", '/') if !previous.is_some_and(Token::ends_operand) => {
            Some(escaped(rest, "/"))
        }
        (Dialect::Python | Dialect::Java, "", _)
            if rest.starts_with("\"\"\"") || rest.starts_with("'''") =>
        {
            Some(escaped(rest, &rest[..3]))
        }
        (_, "", '"' | '\'') => Some(escaped(rest, &rest[..1])),
        _ => None,
    }
}

/// The length of a text that opens and closes with `quote`, and in which a backslash escapes.
fn escaped(rest: &str, quote: &str) -> usize {
    let mut characters = rest.char_indices().skip(quote.len());
    while let Some((at, character)) = characters.next() {
        if character == '\\' {
            characters.next();
        } else if rest[at..].starts_with(quote) {
            return at + quote.len();
        }
    }
    rest.len()
}

/// Up to the end of the first `closing` from `start` on.
fn through(rest: &str, start: usize, closing: &str) -> usize {
    rest[start..]
        .find(closing)
        .map_or(rest.len(), |at| start + at + closing.len())
}

fn block_comment(rest: &str, nests: bool) -> usize {
    let (mut at, mut depth) = (2, 1);
    while depth > 0 && at < rest.len() {
        match rest.as_bytes()[at..] {
            [b'*', b'/', ..] => (at, depth) = (at + 2, depth - 1),
            [b'/', b'*', ..] if nests => (at, depth) = (at + 2, depth + 1),
            _ => at += 1,
        }
    }
    at
}

/// A backslash at the end of a line carries it on.
fn continued_line(rest: &str) -> usize {
    let mut ends = rest.match_indices('\n').map(|(at, _)| at);
    ends.find(|at| !rest[..*at].ends_with('\\'))
        .unwrap_or(rest.len())
}

fn word(rest: &str) -> usize {
    rest.find(|letter: char| !letter.is_alphanumeric() && letter != '_' && letter != '$')
        .unwrap_or(rest.len())
}

fn number(rest: &str, dialect: Dialect) -> usize {
    let mut at = word(rest);
    loop {
        let carries_on = match rest.as_bytes()[at - 1..] {
            [_, b'.', b'0'..=b'9', ..] => true,
            [b'e' | b'E', b'-' | b'+', b'0'..=b'9', ..] => !rest.starts_with("0x"),
            [_, b'\'', next, ..] => dialect.has_preprocessor() && next.is_ascii_alphanumeric(),
            _ => false,
        };
        if !carries_on {
            return at;
        }
        at += 1 + word(&rest[at + 1..]);
    }
}
