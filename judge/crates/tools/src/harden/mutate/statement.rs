//! Finds the statements that a program can lose and still compile: assignments, calls and jumps,
//! but no declarations.

use std::collections::HashSet;

use super::code::Code;
use super::token::Class;
use super::{Dialect, Kind, Mutation};

/// In tokens outside of brackets.
const LONGEST_STATEMENT: usize = 200;
/// Words that look like a call or an assignment at the start of a statement, and are none.
const KEYWORDS: [&str; 19] = [
    "if", "elif", "else", "for", "while", "do", "switch", "match", "case", "catch", "except",
    "with", "let", "const", "var", "auto", "func", "assert", "super",
];

pub(super) fn dropped_statements(code: &Code) -> Vec<Mutation> {
    let is_python = code.dialect == Dialect::Python;
    let mut names = HashSet::new();
    let mut found = Vec::new();
    for (at, token) in code.tokens.iter().enumerate() {
        // Python declares a name by assigning to it.
        let declares = names.insert(token.text) && is_python && code.text(at + 1) == "=";
        if !declares
            && starts_statement(code, at)
            && can_be_dropped(code, at)
            && let Some(last) = last_token(code, at)
        {
            let span = token.span.start..code.tokens[last].span.end;
            let nothing = match code.dialect {
                Dialect::Python => "pass",
                _ if code.text(last + 1) == ";" => "",
                _ => ";",
            };
            found.push(Mutation::new(Kind::DroppedStatement, &span, nothing));
        }
    }
    found
}

/// Whether a line's end can stand for a semicolon.
fn ends_at_line(dialect: Dialect) -> bool {
    matches!(dialect, Dialect::Python | Dialect::JavaScript | Dialect::Go)
}

fn starts_statement(code: &Code, at: usize) -> bool {
    let token = &code.tokens[at];
    let is_in_block = match code.dialect {
        Dialect::Python => code.enclosing(at).is_none(),
        Dialect::JavaScript => matches!(code.enclosing(at), None | Some("{")),
        _ => code.enclosing(at) == Some("{"),
    };
    let is_first = match (code.dialect, code.text_before(at)) {
        (Dialect::Python, before) => token.starts_line || matches!(before, ";" | ":"),
        (_, "" | ";" | "{" | "}" | "else") => true,
        (dialect, _) => {
            let follows_operand = code.before(at).is_some_and(|token| token.ends_operand());
            matches!(header_before(code, at), Some("if" | "for" | "while"))
                || (ends_at_line(dialect) && token.starts_line && follows_operand)
        }
    };
    is_in_block && is_first && !token.in_macro
}

/// The word before the parentheses that end just before `at`.
fn header_before<'a>(code: &Code<'a>, at: usize) -> Option<&'a str> {
    let closing = at.checked_sub(1).filter(|index| code.text(*index) == ")")?;
    Some(code.text_before(code.partner(closing)?))
}

fn can_be_dropped(code: &Code, at: usize) -> bool {
    match code.text(at) {
        "break" | "continue" | "++" | "--" | "*" => true,
        "return" => header_before(code, at) == Some("if"),
        word if KEYWORDS.contains(&word) || code.tokens[at].class != Class::Word => false,
        _ => {
            // As in `std::sort`.
            let next = at + if code.text(at + 1) == "::" { 3 } else { 1 };
            match code.text(next) {
                "[" => code.text(next + 1) != "]",
                "(" | "." | "->" | "++" | "--" | "<<" | ">>" | "!" => true,
                "==" | "!=" | "<=" | ">=" | ":=" => false,
                operator => operator.ends_with('='),
            }
        }
    }
}

/// Its semicolon aside. `None` for a statement that holds a block.
fn last_token(code: &Code, first: usize) -> Option<usize> {
    let is_python = code.dialect == Dialect::Python;
    let mut at = first;
    for _ in 0..LONGEST_STATEMENT {
        match code.text(at) {
            "{" if !is_python => return None,
            "(" | "[" | "{" => at = code.partner(at)?,
            ")" | "]" | "}" | "" => return None,
            _ => {}
        }
        let next = code.tokens.get(at + 1);
        let ends_line = next.is_none_or(|token| token.starts_line || token.text == "}")
            && (is_python || (code.tokens[at].ends_operand() && code.text(at + 1) != "."));
        if code.text(at + 1) == ";" || (ends_at_line(code.dialect) && ends_line) {
            return Some(at);
        }
        at += 1;
    }
    None
}
