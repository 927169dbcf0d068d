//! Makes the small mistakes that people make, by editing a program's tokens.
//!
//! It parses nothing, so some mutants do not compile. That costs a build and no more.

mod code;
mod statement;
#[cfg(test)]
mod tests;
mod token;

use std::ops::Range;

use code::Code;
use judge_problem::language::{Grammar, Languages, Source};
use serde::Serialize;
use token::Class;

/// A constant from here on is taken for a size or a bound, which a mistake may miss by far.
const LARGE_CONSTANT: u64 = 50;

/// A syntax that the mutator can split into tokens.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Dialect {
    C,
    Cpp,
    Rust,
    Python,
    Java,
    JavaScript,
    Go,
}

impl Dialect {
    /// The dialect for a source's `grammar`. A row without one goes by the file's extension.
    pub(super) fn of(source: &Source) -> Option<Self> {
        let by_extension = || Languages::built_in().of_file(&source.entry().path)?.grammar;
        Some(match source.language.grammar.or_else(by_extension)? {
            Grammar::C => Self::C,
            Grammar::Cpp => Self::Cpp,
            Grammar::Rust => Self::Rust,
            Grammar::Python => Self::Python,
            Grammar::Java => Self::Java,
            Grammar::JavaScript => Self::JavaScript,
            Grammar::Go => Self::Go,
        })
    }

    fn has_preprocessor(self) -> bool {
        matches!(self, Self::C | Self::Cpp)
    }

    /// Wide types, each with the next narrower one.
    fn narrowings(self) -> &'static [(&'static str, &'static str)] {
        match self {
            Self::C | Self::Cpp => &[
                ("__int128", "long long"),
                ("long", "int"),
                ("int", "short"),
                ("int64_t", "int32_t"),
                ("uint64_t", "uint32_t"),
                ("double", "float"),
            ],
            Self::Java => &[("long", "int"), ("double", "float")],
            Self::Rust => &[
                ("i128", "i64"),
                ("u128", "u64"),
                ("i64", "i32"),
                ("u64", "u32"),
                ("i32", "i16"),
                ("u32", "u16"),
                ("f64", "f32"),
            ],
            Self::Go => &[
                ("int64", "int32"),
                ("uint64", "uint32"),
                ("int32", "int16"),
                ("float64", "float32"),
            ],
            Self::JavaScript => &[
                ("Int32Array", "Int16Array"),
                ("Uint32Array", "Uint16Array"),
                ("Float64Array", "Float32Array"),
            ],
            Self::Python => &[],
        }
    }
}

/// The kind of mistake that a mutation makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// A comparison is changed, as from `<` to `<=`.
    Comparison,
    /// A logical operator is changed.
    Logic,
    /// A value is one too large or too small.
    OffByOne,
    /// A constant is changed.
    Constant,
    /// A type is replaced by a narrower one.
    NarrowerType,
    /// A statement is left out.
    DroppedStatement,
}

/// One mistake, as an edit of a source's text.
#[derive(Clone, Debug)]
pub(super) struct Mutation {
    pub kind: Kind,
    /// In order, and never empty. Each is replaced.
    pub spans: Vec<Range<usize>>,
    pub replacement: String,
}

impl Mutation {
    fn new(kind: Kind, span: &Range<usize>, replacement: impl Into<String>) -> Self {
        Self {
            kind,
            spans: vec![span.clone()],
            replacement: replacement.into(),
        }
    }

    /// The text with this mistake in it.
    pub(super) fn apply(&self, text: &str) -> String {
        let mut mutant = text.to_owned();
        for span in self.spans.iter().rev() {
            mutant.replace_range(span.clone(), &self.replacement);
        }
        mutant
    }
}

pub(super) fn mutations(text: &str, dialect: Dialect) -> Vec<Mutation> {
    let code = Code::new(text, dialect);
    let mut found = narrower_types(&code);
    for at in 0..code.tokens.len() {
        found.extend(operator_slips(&code, at));
        found.extend(constant_slips(&code, at));
        found.extend(shorter_range(&code, at));
    }
    found.extend(statement::dropped_statements(&code));
    found
}

fn operator_slips(code: &Code, at: usize) -> Vec<Mutation> {
    use Kind::{Comparison, Constant, Logic, OffByOne};
    let token = &code.tokens[at];
    let is_binary = code.before(at).is_some_and(|before| before.ends_operand());
    let is_call = code.text(at + 1) == "(";
    let slips: &[(Kind, &str)] = match token.text {
        _ if code.is_type_bracket(at) || code.text_before(at) == "operator" => &[],
        "<" => &[(Comparison, "<="), (OffByOne, "+ 1 <")],
        ">" => &[(Comparison, ">="), (OffByOne, "> 1 +")],
        "<=" => &[(Comparison, "<")],
        ">=" => &[(Comparison, ">")],
        "==" => &[(Comparison, "!="), (Comparison, ">=")],
        "!=" => &[(Comparison, "=="), (Comparison, "<")],
        "===" => &[(Comparison, "!=="), (Comparison, ">=")],
        "!==" => &[(Comparison, "==="), (Comparison, "<")],
        "&&" if is_binary => &[(Logic, "||")],
        "||" if is_binary => &[(Logic, "&&")],
        "and" => &[(Logic, "or")],
        "or" => &[(Logic, "and")],
        "min" if is_call => &[(Logic, "max")],
        "max" if is_call => &[(Logic, "min")],
        "..=" => &[(OffByOne, "..")],
        ".." if is_binary && !matches!(code.text(at + 1), "]" | ")") => {
            &[(OffByOne, "..="), (OffByOne, " + 1..")]
        }
        "true" => &[(Constant, "false")],
        "false" => &[(Constant, "true")],
        "True" => &[(Constant, "False")],
        "False" => &[(Constant, "True")],
        _ => &[],
    };
    let mutation = |&(kind, replacement)| Mutation::new(kind, &token.span, replacement);
    slips.iter().map(mutation).collect()
}

fn constant_slips(code: &Code, at: usize) -> Vec<Mutation> {
    let (token, before) = (&code.tokens[at], code.text_before(at));
    // A field of a tuple is no constant, and every test sees a changed exit code.
    let is_exit_code = before == "return" && token.text == "0" && code.ends_file(at + 2);
    if token.class != Class::Number || before == "." || is_exit_code {
        return Vec::new();
    }
    let digits = token.text.replace(['_', '\''], "");
    if let Some((mantissa, exponent)) = digits.split_once(['e', 'E'])
        && let (Ok(_), Ok(exponent @ (..=-1 | 1..))) =
            (mantissa.parse::<f64>(), exponent.parse::<i32>())
    {
        let smaller = format!("{mantissa}e{}", exponent / 2);
        return vec![Mutation::new(Kind::Constant, &token.span, smaller)];
    }
    let Some((value, suffix)) = integer(&digits) else {
        return Vec::new();
    };
    let kind = match (before, value) {
        ("+" | "-", 1) => Kind::OffByOne,
        _ => Kind::Constant,
    };
    let values = [
        value.checked_add(1),
        value.checked_sub(1),
        (value >= LARGE_CONSTANT).then_some(value / 2),
    ];
    let changed = |value| Mutation::new(kind, &token.span, format!("{value}{suffix}"));
    let mut slips: Vec<_> = values.into_iter().flatten().map(changed).collect();
    if suffix.ends_with(['l', 'L']) {
        let plain = value.to_string();
        slips.push(Mutation::new(Kind::NarrowerType, &token.span, plain));
    }
    slips
}

/// The value and the suffix of a decimal or hexadecimal literal.
fn integer(literal: &str) -> Option<(u64, &str)> {
    let (radix, rest) = match literal.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &literal[2..]),
        [b'0', b'0'..=b'9' | b'b' | b'o', ..] => return None,
        _ => (10, literal),
    };
    let end = rest.find(|character: char| !character.is_digit(radix));
    let (digits, suffix) = rest.split_at(end.unwrap_or(rest.len()));
    let value = u64::from_str_radix(digits, radix).ok()?;
    (!suffix.starts_with(['.', 'e', 'E'])).then_some((value, suffix))
}

/// Python's loops have no comparison to get wrong.
fn shorter_range(code: &Code, at: usize) -> Option<Mutation> {
    if code.dialect != Dialect::Python || (code.text_before(at), code.text(at)) != ("range", "(") {
        return None;
    }
    let closing = &code.tokens[code.partner(at)?];
    Some(Mutation::new(Kind::OffByOne, &closing.span, " - 1)"))
}

fn narrower_types(code: &Code) -> Vec<Mutation> {
    let is_part_of_type = |word| matches!(word, "long" | "short" | "int" | "double");
    let mut found = Vec::new();
    for (wide, narrow) in code.dialect.narrowings() {
        let mut spans = Vec::new();
        for (at, token) in code.tokens.iter().enumerate() {
            if token.text != *wide || is_part_of_type(code.text_before(at)) {
                continue;
            }
            // As in `long long int`.
            let rest = code.tokens[at + 1..].iter();
            let last = rest.take_while(|next| is_part_of_type(next.text)).last();
            // People save memory with a `short` only in tables.
            let is_table = code.text(at + 2) == "[" || code.text(at + 1).starts_with('>');
            if (*wide != "int" || is_table) && last.is_none_or(|last| last.text != "double") {
                spans.push(token.span.start..last.unwrap_or(token).span.end);
            }
        }
        let narrowed = |spans: &[Range<usize>]| Mutation {
            kind: Kind::NarrowerType,
            spans: spans.to_vec(),
            replacement: (*narrow).to_owned(),
        };
        // Where integers do not convert by themselves, one narrowed alone would not compile.
        let together = match code.dialect {
            Dialect::Rust | Dialect::Go => usize::MAX,
            _ => 1,
        };
        found.extend(spans.chunks(together).map(narrowed));
    }
    found
}
