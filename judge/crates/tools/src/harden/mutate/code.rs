//! A program's tokens, and what their brackets tell about them.

use super::Dialect;
use super::token::{Class, Token, tokenise};

/// Type arguments are looked for this many tokens ahead.
const LONGEST_TYPE: usize = 64;

pub(super) struct Code<'a> {
    pub dialect: Dialect,
    pub tokens: Vec<Token<'a>>,
    /// For a bracket, the one that matches it.
    partners: Vec<Option<usize>>,
    /// The opening bracket around each token.
    enclosing: Vec<Option<usize>>,
    type_brackets: Vec<bool>,
}

impl<'a> Code<'a> {
    pub(super) fn new(text: &'a str, dialect: Dialect) -> Self {
        let tokens = tokenise(text, dialect);
        let mut partners = vec![None; tokens.len()];
        let (mut open, mut enclosing) = (Vec::new(), Vec::new());
        for (at, token) in tokens.iter().enumerate() {
            enclosing.push(open.last().copied());
            if matches!(token.text, "(" | "[" | "{") {
                open.push(at);
            } else if matches!(token.text, ")" | "]" | "}")
                && let Some(opening) = open.pop()
            {
                (partners[opening], partners[at]) = (Some(at), Some(opening));
            }
        }
        let mut code = Self {
            dialect,
            type_brackets: vec![false; tokens.len()],
            tokens,
            partners,
            enclosing,
        };
        if matches!(dialect, Dialect::Cpp | Dialect::Rust | Dialect::Java) {
            for at in 0..code.tokens.len() {
                if let Some(end) = code.end_of_type_arguments(at) {
                    code.type_brackets[at..=end].fill(true);
                }
            }
        }
        code
    }

    /// Empty past the end.
    pub(super) fn text(&self, at: usize) -> &'a str {
        self.tokens.get(at).map_or("", |token| token.text)
    }

    pub(super) fn before(&self, at: usize) -> Option<&Token<'a>> {
        self.tokens.get(at.checked_sub(1)?)
    }

    pub(super) fn text_before(&self, at: usize) -> &'a str {
        self.before(at).map_or("", |token| token.text)
    }

    pub(super) fn ends_file(&self, at: usize) -> bool {
        at + 1 == self.tokens.len()
    }

    pub(super) fn partner(&self, at: usize) -> Option<usize> {
        self.partners[at]
    }

    /// The bracket that is open at a token.
    pub(super) fn enclosing(&self, at: usize) -> Option<&'a str> {
        self.enclosing[at].map(|opening| self.text(opening))
    }

    /// As in `vector<int>`, where `<` and `>` compare nothing.
    pub(super) fn is_type_bracket(&self, at: usize) -> bool {
        self.type_brackets[at] && matches!(self.text(at), "<" | ">")
    }

    fn end_of_type_arguments(&self, start: usize) -> Option<usize> {
        if self.text(start) != "<" {
            return None;
        }
        let (mut at, mut depth) = (start, 0_usize);
        while at < start + LONGEST_TYPE {
            let token = self.tokens.get(at)?;
            match token.text {
                "<" => depth += 1,
                ">" | ">>" | ">>>" => depth = depth.checked_sub(token.text.len())?,
                "(" | "[" => at = self.partner(at)?,
                "::" | "," | "." | "*" | "&" | "?" | "'" | ":" | "=" => {}
                "and" | "or" => return None,
                _ if token.class == Class::Symbol => return None,
                _ => {}
            }
            if depth == 0 {
                return Some(at);
            }
            at += 1;
        }
        None
    }
}
