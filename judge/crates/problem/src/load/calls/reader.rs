//! Checks each call against the description and the reference, and finds what counts as its result.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use judge_base::text::{Repairs, tidy_blanks};
use judge_base::{Error, Result, closest};
use judge_compare::Literal;
use judge_input::{Description, NoVariable, Shape};
use judge_syntax::Grammar;
use toml::Spanned;

use crate::call::{ANY_LANGUAGE, Definitions, Expression};
use crate::language::{Language, Source};
use crate::load::Loader;
use crate::spec::{CallResult, CallSpec, CaseSpec, ObserveSpec};
use crate::{Call, Case, Observed};

/// Lower-case words that can be an argument by themselves, and are no variables.
const CONSTANTS: [&str; 18] = [
    "true",
    "false",
    "null",
    "nullptr",
    "undefined",
    "len",
    "abs",
    "min",
    "max",
    "sum",
    "int",
    "float",
    "str",
    "list",
    "tuple",
    "set",
    "stdin",
    "stdout",
];

/// Checks the calls of one problem.
pub(super) struct CallReader<'a> {
    pub(super) loader: &'a Loader<'a>,
    /// Those of solutions, and the reference's.
    pub(super) languages: Vec<Arc<Language>>,
    pub(super) reference: Option<(&'a Source, Definitions<'a>)>,
    pub(super) required: BTreeSet<String>,
    /// The key at the top.
    pub(super) usual_observe: Option<&'a Spanned<ObserveSpec>>,
}

impl CallReader<'_> {
    fn error(&self, span: Range<usize>, message: impl std::fmt::Display) -> Error {
        self.loader.toml.error(span, message)
    }

    /// The call that stored and generated tests make.
    pub(super) fn usual_call(
        &mut self,
        key: &Spanned<CallSpec>,
        description: Option<&Description>,
    ) -> Result<Call> {
        let Some(description) = description else {
            return Err(self.error(key.span(), "`call` takes its variables from `input`, and there is none")
                .help("add a description such as input = \"n: int(0, 20)\", or give each [[case]] its own `call`"));
        };
        let mut call = self.call(key, Some(description))?;
        if call.variables.is_empty() {
            return Err(self
                .error(key.span(), "this call uses none of the names in `input`")
                .help("name the fields, as in input = \"n: int(0, 20)\" and call = \"f(n)\""));
        }
        let stated = self.stated_observed(self.usual_observe, &call)?;
        call.observed = stated
            .or_else(|| self.observed(&call, Some(description)))
            .ok_or_else(|| {
                self.error(
                    key.span(),
                    "the reference's function returns nothing, prints nothing \
                and can change none of its arguments",
                )
                .help("make it return its result")
            })?;
        Ok(call)
    }

    /// The call of a case, which also gets the answer that it states.
    pub(super) fn case_call(
        &mut self,
        case: &mut Case,
        table: &CaseSpec,
        usual: Option<&Call>,
        description: Option<&Description>,
    ) -> Result<Call> {
        let mut call = match (&table.call, usual.zip(description)) {
            (Some(key), _) => self.call(key, None)?,
            (None, Some((usual, description))) => {
                let input = description
                    .verbatim(case.input.as_bytes())
                    .unwrap_or_else(|| tidy_blanks(case.input.as_bytes(), &mut Repairs::default()));
                let span = table.input.as_ref().unwrap_or(&table.name).span();
                description.read(&input).map_err(|violation| {
                    self.error(
                        span,
                        format!("this case does not give the call its variables: {violation}"),
                    )
                    .help("write the case's own `call`, which can have any arguments")
                })?;
                case.input = String::from_utf8_lossy(&input).into_owned();
                usual.clone()
            }
            (None, None) => {
                return Err(self
                    .error(table.name.span(), "this case calls nothing")
                    .help("add its `call`"));
            }
        };
        let stated = [
            table.returns.is_some(),
            table.raises.is_some(),
            table.output.is_some(),
        ];
        if stated.into_iter().filter(|is_stated| *is_stated).count() > 1 {
            return Err(self
                .error(
                    table.name.span(),
                    "a case states only one of `returns`, `raises` and `output`",
                )
                .help("make it two cases"));
        }
        let own = self.stated_observed(table.observe.as_ref(), &call)?;
        let inherited = self.usual_observe.filter(|_| table.call.is_none());
        let by_reference = (own.clone().or(self.stated_observed(inherited, &call)?))
            .or_else(|| self.observed(&call, description));
        if let Some(returns) = &table.returns {
            (case.answer, case.ignores_output) = (Some(self.literal(returns)?), false);
            call.observed = Observed::Value;
        } else if let Some(raises) = &table.raises {
            let class = raises
                .get_ref()
                .rsplit(['.', ':'])
                .next()
                .unwrap_or_default();
            if class.is_empty()
                || !class
                    .chars()
                    .all(|character| character.is_alphanumeric() || character == '_')
            {
                return Err(self
                    .error(raises.span(), "this is not the name of a class")
                    .help("write a name such as \"ValueError\", without a message"));
            }
            (case.answer, case.ignores_output) = (Some(format!("raises {class}\n")), false);
            // As a statement, a call compiles whatever its type.
            call.observed = by_reference.unwrap_or(Observed::Output);
        } else if table.output.is_some() || case.ignores_output {
            call.observed = Observed::Output;
        } else {
            let has_effects = case.exit_code.is_some() || case.output_files.is_some();
            case.ignores_output = has_effects && by_reference.is_none();
            call.observed = by_reference
                .or(has_effects.then_some(Observed::Output))
                .ok_or_else(|| {
                    self.error(
                        table.name.span(),
                        "this call returns and prints nothing, so nothing would be checked",
                    )
                    .help(
                        "end it with the value to compare, as in \"a = [2, 1]; sort(a); a\", \
                or state its `output_files`",
                    )
                })?;
        }
        call.observed = own.unwrap_or(call.observed);
        Ok(call)
    }

    /// What an `observe` key says of `call`.
    fn stated_observed(
        &self,
        key: Option<&Spanned<ObserveSpec>>,
        call: &Call,
    ) -> Result<Option<Observed>> {
        let read = |key: &Spanned<ObserveSpec>| match key.get_ref() {
            ObserveSpec::Result(CallResult::Value) => Ok(Observed::Value),
            ObserveSpec::Result(CallResult::Output) => Ok(Observed::Output),
            ObserveSpec::Arguments(names)
                if !names.is_empty() && names.iter().all(|name| call.variables.contains(name)) =>
            {
                Ok(Observed::Arguments(names.clone()))
            }
            ObserveSpec::Arguments(_) => Err(self
                .error(
                    key.span(),
                    "these are not variables that the call takes from `input`",
                )
                .help("name some that it does, or write \"value\" or \"output\"")),
        };
        key.map(read).transpose()
    }

    fn literal(&self, returns: &Spanned<toml::Value>) -> Result<String> {
        let text = match returns.get_ref() {
            toml::Value::String(text) => text.clone(),
            other => serde_json::to_string(other)
                .ok()
                .filter(|_| !other.is_float())
                .unwrap_or_else(|| other.to_string()),
        };
        let wrong = |reason: String| {
            self.error(returns.span(), format!("this is not a value: {reason}"))
                .help("write it as Python or JSON would, as in \"[1, 'a']\"; a string goes in its own quotation marks")
        };
        match text
            .parse::<Literal>()
            .map_err(|error| wrong(error.to_string()))?
            .opaque_part()
        {
            Some(name) => Err(wrong(format!("nothing equals <{name}>"))),
            None => Ok(text + "\n"),
        }
    }

    /// Checks a key's expression for each language, and notes what it needs of a solution.
    fn call(&mut self, key: &Spanned<CallSpec>, description: Option<&Description>) -> Result<Call> {
        let placed = self.loader.expressions(key)?;
        let mut call = Call {
            expressions: placed
                .iter()
                .map(|(id, text)| (id.clone(), text.get_ref().trim().to_owned()))
                .collect(),
            variables: BTreeSet::new(),
            observed: Observed::Value,
        };
        for language in self.languages.clone() {
            let own = placed
                .values()
                .find(|text| call.expression(&language) == Some(text.get_ref().trim()));
            let Some(text) = own else {
                return Err(self
                    .error(
                        key.span(),
                        format!("there is no call for {}", language.name),
                    )
                    .help(format!(
                        "add call.{}, or call.{ANY_LANGUAGE} for all other languages",
                        language.id
                    )));
            };
            let unreadable = |reason: &str| {
                self.error(
                    text.span(),
                    format!("this cannot be read as {}: {reason}", language.name),
                )
            };
            let expression = Expression::parse(text.get_ref(), &language)
                .map_err(|reason| unreadable(&reason).help("correct the call"))?;
            let is_script = matches!(
                language.grammar,
                Some(Grammar::Python | Grammar::JavaScript)
            );
            if is_script
                && language
                    .parse(text.get_ref().trim())
                    .is_some_and(|tree| tree.has_errors())
            {
                return Err(unreadable("it has a syntax error").help("correct the call"));
            }
            call.variables
                .extend(self.variables(&expression, description, text.span())?);
            self.require_names(&expression, &language, text.span())?;
        }
        Ok(call)
    }

    fn variables(
        &self,
        expression: &Expression,
        description: Option<&Description>,
        span: Range<usize>,
    ) -> Result<Vec<String>> {
        let Some(description) = description else {
            return Ok(Vec::new());
        };
        let arguments = expression
            .callees()
            .flat_map(|callee| callee.arguments.iter().flatten());
        let bare: Vec<_> = arguments.map(|range| expression.part(range)).collect();
        let mut variables = Vec::new();
        for name in expression.operands().map(|name| name.text) {
            let is_lost = || {
                let is_elsewhere = expression
                    .names
                    .iter()
                    .filter(|other| other.text == name)
                    .count()
                    > 1;
                let is_function = self
                    .reference
                    .as_ref()
                    .is_some_and(|(_, own)| own.names().any(|own| own == name));
                bare.contains(&name)
                    && name.starts_with(char::is_lowercase)
                    && !CONSTANTS.contains(&name)
                    && !is_elsewhere
                    && !is_function
            };
            let (message, help) = match description.variable(name) {
                Ok(_) => {
                    variables.push(name.to_owned());
                    continue;
                }
                Err(NoVariable::Unknown) if !is_lost() => continue,
                Err(NoVariable::Unknown) => (
                    "`input` has no field called",
                    closest(name, description.names())
                        .map_or(format!("name one, as in `{name}: int(0, 9)`"), |meant| {
                            format!("did you mean `{meant}`?")
                        }),
                ),
                Err(NoVariable::Ambiguous) => (
                    "`input` has several fields called",
                    "rename all but one".into(),
                ),
                Err(NoVariable::Optional) => (
                    "only some inputs have",
                    "move it out of its `either`".into(),
                ),
            };
            return Err(self.error(span, format!("{message} `{name}`")).help(help));
        }
        Ok(variables)
    }

    /// A solution must define what the reference does. Where that is no guide, it must define the
    /// function of an expression that calls only one.
    fn require_names(
        &mut self,
        expression: &Expression,
        language: &Language,
        span: Range<usize>,
    ) -> Result<()> {
        let names = expression.names.iter().map(|name| name.text);
        let defined: Vec<_> = match &self.reference {
            Some((_, own)) => names
                .filter(|name| own.names().any(|own| own == *name))
                .collect(),
            None => Vec::new(),
        };
        let first = expression
            .callees()
            .map(|callee| callee.text)
            .find(|name| !self.required.contains(*name));
        let is_known = !defined.is_empty()
            || expression
                .callees()
                .any(|callee| self.required.contains(callee.text));
        if let (Some(name), false) = (first, is_known) {
            if let Some((source, own)) = self
                .reference
                .as_ref()
                .filter(|(source, _)| source.language.id == language.id)
                && !expression.callees().any(|callee| own.mentions(callee.text))
            {
                let help = closest(name, own.names())
                    .map_or("define it there, or correct the call".into(), |meant| {
                        format!("did you mean `{meant}`?")
                    });
                let path = source.entry().path.display();
                return Err(self
                    .error(
                        span,
                        format!("the reference {path} does not define `{name}`"),
                    )
                    .help(help));
            }
            self.required
                .extend((expression.callees().count() == 1).then(|| name.to_owned()));
        }
        self.required.extend(defined.into_iter().map(String::from));
        Ok(())
    }

    /// What the reference's function gives. `None` if it gives nothing that could be compared.
    fn observed(&self, call: &Call, description: Option<&Description>) -> Option<Observed> {
        let Some((source, own)) = &self.reference else {
            return Some(Observed::Value);
        };
        let expression =
            Expression::parse(call.expression(&source.language)?, &source.language).ok()?;
        let is_procedure = |name: &&str| {
            let mut functions = own.named(name).peekable();
            functions
                .peek()
                .is_some_and(|first| first.class() != Some(name))
                && functions.all(|function| !function.returns_value)
        };
        let Some(name) = expression
            .outermost()
            .map(|callee| callee.text)
            .filter(is_procedure)
        else {
            return Some(Observed::Value);
        };
        if own.prints(name) {
            return Some(Observed::Output);
        }
        let has_mutable_text = source.language.is_native();
        let mut used: Vec<_> = expression
            .operands()
            .filter_map(|name| description?.variable(name.text).ok())
            .collect();
        used.retain(|variable| call.variables.contains(&variable.name));
        let is_container = |shape: &Shape| {
            matches!(shape, Shape::List(_)) || (has_mutable_text && *shape == Shape::Text)
        };
        // A native function may also change a number, as `swap(&a, &b)` does.
        if !has_mutable_text || used.iter().any(|variable| is_container(&variable.shape)) {
            used.retain(|variable| is_container(&variable.shape));
        }
        let mut seen = BTreeSet::new();
        let names: Vec<_> = used
            .into_iter()
            .map(|variable| variable.name)
            .filter(|name| seen.insert(name.clone()))
            .collect();
        (!names.is_empty()).then_some(Observed::Arguments(names))
    }
}
