//! What the judge and a driver say to each other.
//!
//! The driver reads a request on descriptor 4, so that standard input stays the solution's:
//!
//! ```text
//! index 0
//! arguments a
//! call.default "736f7274286129
//! .a [3 5 -1 2
//! ```
//!
//! `index` is the place of the call in the problem's list, and `arguments` names the variables
//! whose values are reported in place of the result. An interpreted driver takes the expression from
//! here, so that a hidden case is in no file. A line that begins with `.` is a variable. `[3` and
//! `(3` begin a list and a tuple of three values, and a string is `"` and its bytes in hexadecimal.
//!
//! The driver reports on descriptor 3, so that standard output stays the solution's too. The report
//! is `returned` and a literal, `raised` and the names of the exception's class and those above it,
//! or `missing` or `parameters` and the name of a function.

use std::fmt::Write;

use judge_base::{Error, Result};
use judge_compare::{Literal, Spelling};
use judge_input::{Argument, Description, Variable};

use super::definitions::words;
use super::{Call, Expression, Observed};
use crate::language::Language;

/// How much of each argument a message shows.
const SHOWN_ARGUMENT: usize = 200;

/// What became of a call.
#[derive(Clone, Debug, PartialEq)]
pub enum CallEnd {
    /// It returned.
    Returned,
    /// It threw an exception of the first of these classes. The others are above that.
    Raised(Vec<String>),
    /// The solution does not define this.
    Missing(String),
    /// This function of the solution cannot take the arguments.
    Misfit(String),
    /// The program ended first.
    Unfinished,
}

impl CallEnd {
    /// Reads a driver's report, and also gives the literal in it.
    pub fn read<'a>(report: &'a [u8], call: &Call) -> (Self, &'a [u8]) {
        if let Some(literal) = report.strip_prefix(b"returned ") {
            return (Self::Returned, literal);
        }
        let text = String::from_utf8_lossy(&report[..report.len().min(1024)]);
        // A solution can write a report too, and must not pass a hidden value off as a name.
        let is_named = |name: &str| {
            let mut used = call.expressions.values().flat_map(|text| words(text));
            !name.starts_with(|first: char| first.is_ascii_digit()) && used.any(|word| word == name)
        };
        let end = match text.split_once(' ') {
            Some(("raised", names)) if words(names).next().is_some() => {
                Self::Raised(words(names).map(String::from).collect())
            }
            Some(("missing", name)) if is_named(name) => Self::Missing(name.into()),
            Some(("parameters", name)) if is_named(name) => Self::Misfit(name.into()),
            _ => Self::Unfinished,
        };
        (end, &[])
    }
}

impl Call {
    /// What a driver is told, to make this call with the variables in `input`. `index` is its place
    /// in the problem's list.
    pub(crate) fn request(
        &self,
        index: usize,
        description: Option<&Description>,
        input: &[u8],
    ) -> Result<Vec<u8>> {
        let mut text = format!("index {index}\narguments");
        if let Observed::Arguments(names) = &self.observed {
            text.extend(names.iter().flat_map(|name| [" ", name]));
        }
        for (key, expression) in &self.expressions {
            _ = write!(text, "\ncall.{key}");
            encode(&Argument::Text(expression.clone()), &mut text);
        }
        for (variable, argument) in self.arguments(description, input)? {
            _ = write!(text, "\n.{}", variable.name);
            encode(&argument, &mut text);
        }
        Ok((text + "\n").into_bytes())
    }

    /// The call as a student would write it, with values in place of its variables.
    pub(crate) fn in_words(
        &self,
        language: &Language,
        spelling: Spelling,
        description: Option<&Description>,
        input: &[u8],
    ) -> Option<String> {
        let expression = Expression::parse(self.expression(language)?, language).ok()?;
        let arguments = self.arguments(description, input).ok()?;
        let edits: Vec<_> = (expression.operands().filter(|name| !name.is_assigned))
            .filter_map(|name| {
                let (_, argument) = arguments
                    .iter()
                    .find(|(variable, _)| variable.name == name.text)?;
                Some((
                    name.range.clone(),
                    literal(argument).spelled(spelling, SHOWN_ARGUMENT),
                ))
            })
            .collect();
        Some(expression.edited(expression.whole(), &edits))
    }

    fn arguments(
        &self,
        description: Option<&Description>,
        input: &[u8],
    ) -> Result<Vec<(Variable, Argument)>> {
        let Some(description) = description.filter(|_| !self.variables.is_empty()) else {
            return Ok(Vec::new());
        };
        let unfit = |violation| {
            Error::fault(format!(
                "the input does not give the call its variables: {violation}"
            ))
        };
        let input = description.read(input).map_err(unfit)?;
        let with_value = |variable| {
            let argument = description.argument(&variable, &input);
            (variable, argument)
        };
        Ok(self
            .variables_of(Some(description))
            .into_iter()
            .map(with_value)
            .collect())
    }
}

fn encode(argument: &Argument, text: &mut String) {
    match argument {
        Argument::Number(digits) => text.extend([" ", digits]),
        Argument::Boolean(truth) => _ = write!(text, " {truth}"),
        Argument::Text(own) => {
            text.push_str(" \"");
            own.bytes().for_each(|byte| _ = write!(text, "{byte:02x}"));
        }
        Argument::List(items) | Argument::Tuple(items) => {
            let open = if matches!(argument, Argument::List(_)) {
                '['
            } else {
                '('
            };
            _ = write!(text, " {open}{}", items.len());
            items.iter().for_each(|item| encode(item, text));
        }
    }
}

/// As much of an argument as can be shown.
fn literal(argument: &Argument) -> Literal {
    let shown = |items: &[Argument]| items.iter().take(SHOWN_ARGUMENT).map(literal).collect();
    match argument {
        Argument::Number(digits) => digits.parse().unwrap_or(Literal::Nothing),
        Argument::Boolean(truth) => Literal::Boolean(*truth),
        Argument::Text(text) => Literal::Text(text.clone()),
        Argument::List(items) => Literal::List(shown(items)),
        Argument::Tuple(items) => Literal::Tuple(shown(items)),
    }
}
