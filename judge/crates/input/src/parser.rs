//! Turns tokens into a tree that follows the text. Names mean nothing until `resolve`.

use std::ops::Range;

use super::error::DescriptionError;
use super::expr::Binary;
use super::lexer::{Decimal, Token, tokens};

/// Bounds every recursion over blocks and expressions, here and later.
const MAX_DEPTH: usize = 100;
const KEYWORDS: [&str; 7] = ["repeat", "either", "or", "and", "not", "require", "inline"];

type Parsed<T> = Result<T, DescriptionError>;

pub(crate) enum Statement<'a> {
    Field {
        name: Option<(&'a str, Range<usize>)>,
        kind: Node<'a>,
    },
    Literal(&'a str, Range<usize>),
    LineEnd,
    Glue(Range<usize>),
    Repeat(Repetition<'a>),
    Either {
        span: Range<usize>,
        inline: bool,
        bodies: Vec<Vec<Statement<'a>>>,
    },
    Require(Node<'a>),
    Let(Assignment<'a>),
    Set(Assignment<'a>),
}

pub(crate) struct Assignment<'a> {
    pub name: &'a str,
    pub span: Range<usize>,
    pub value: Node<'a>,
}

pub(crate) struct Repetition<'a> {
    pub count: Node<'a>,
    pub inline: bool,
    pub body: Vec<Statement<'a>>,
    /// What follows `until`, and where it is written.
    pub closing: Option<(Vec<Statement<'a>>, Range<usize>)>,
}

#[derive(Clone)]
pub(crate) struct Node<'a> {
    pub form: Form<'a>,
    pub span: Range<usize>,
    height: usize,
}

#[derive(Clone)]
pub(crate) enum Form<'a> {
    Number(Decimal),
    Text(&'a str),
    Name(&'a str),
    Call(&'a str, Vec<Node<'a>>),
    /// `name = value`, among a call's arguments.
    Setting(&'a str, Box<Node<'a>>),
    Index(&'a str, Vec<Node<'a>>),
    Tuple(Vec<Node<'a>>),
    Negative(Box<Node<'a>>),
    Not(Box<Node<'a>>),
    Binary(Binary, Box<Node<'a>>, Box<Node<'a>>),
}

impl<'a> Form<'a> {
    pub(crate) fn children(&self) -> Vec<&Node<'a>> {
        match self {
            Self::Number(_) | Self::Text(_) | Self::Name(_) => Vec::new(),
            Self::Call(_, nodes) | Self::Index(_, nodes) | Self::Tuple(nodes) => {
                nodes.iter().collect()
            }
            Self::Setting(_, node) | Self::Negative(node) | Self::Not(node) => vec![node],
            Self::Binary(_, left, right) => vec![left, right],
        }
    }
}

pub(crate) fn description(source: &str) -> Parsed<Vec<Statement<'_>>> {
    let mut parser = Parser::new(source)?;
    let statements = parser.statements()?;
    parser.finish("a field")?;
    Ok(statements)
}

pub(crate) fn condition(source: &str) -> Parsed<Node<'_>> {
    let mut parser = Parser::new(source)?;
    parser
        .tokens
        .retain(|(token, span)| *token != Token::LineEnd || &source[span.clone()] == ";");
    let condition = parser.expression(Precedence::Or)?;
    parser.finish("`and`, `or` or the end of the condition")?;
    Ok(condition)
}

/// How tightly operators bind, loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Precedence {
    Or,
    And,
    Comparison,
    Sum,
    Product,
    Power,
}

/// An operator, its precedence, and that of its right operand.
fn operator(token: Token) -> Option<(Binary, Precedence, Precedence)> {
    let comparison = |operator| (operator, Precedence::Comparison, Precedence::Sum);
    Some(match token {
        Token::Name("or") => (Binary::Or, Precedence::Or, Precedence::And),
        Token::Name("and") => (Binary::And, Precedence::And, Precedence::Comparison),
        Token::Symbol("<") => comparison(Binary::Less),
        Token::Symbol("<=") => comparison(Binary::AtMost),
        Token::Symbol("==") => comparison(Binary::Equal),
        Token::Symbol("!=") => comparison(Binary::Unequal),
        Token::Symbol(">=") => comparison(Binary::AtLeast),
        Token::Symbol(">") => comparison(Binary::Greater),
        Token::Symbol("+") => (Binary::Add, Precedence::Sum, Precedence::Product),
        Token::Symbol("-") => (Binary::Subtract, Precedence::Sum, Precedence::Product),
        Token::Symbol("*") => (Binary::Multiply, Precedence::Product, Precedence::Power),
        Token::Symbol("/") => (Binary::Divide, Precedence::Product, Precedence::Power),
        Token::Symbol("%") => (Binary::Remainder, Precedence::Product, Precedence::Power),
        Token::Symbol("^") => (Binary::Power, Precedence::Power, Precedence::Power),
        _ => return None,
    })
}

struct Parser<'a> {
    source: &'a str,
    tokens: Vec<(Token<'a>, Range<usize>)>,
    next: usize,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn new(source: &'a str) -> Parsed<Self> {
        Ok(Self {
            source,
            tokens: tokens(source)?,
            next: 0,
            depth: 0,
        })
    }

    fn peek(&self, ahead: usize) -> Token<'a> {
        self.tokens
            .get(self.next + ahead)
            .map_or(Token::End, |(token, _)| *token)
    }

    fn span(&self) -> Range<usize> {
        self.tokens[self.next].1.clone()
    }

    fn eat(&mut self, token: Token) -> bool {
        let found = self.peek(0) == token;
        self.next += usize::from(found);
        found
    }

    /// Takes `token` even if it stands on a later line.
    fn eat_below(&mut self, token: Token) -> bool {
        let blank = (0..)
            .take_while(|&ahead| self.peek(ahead) == Token::LineEnd)
            .count();
        let found = self.peek(blank) == token;
        self.next += if found { blank + 1 } else { 0 };
        found
    }

    fn expect(&mut self, symbol: &'static str) -> Parsed<()> {
        if self.eat(Token::Symbol(symbol)) {
            Ok(())
        } else {
            Err(self.expected(&format!("`{symbol}`")))
        }
    }

    fn finish(&self, wanted: &str) -> Parsed<()> {
        if self.peek(0) == Token::End {
            Ok(())
        } else {
            Err(self.expected(wanted))
        }
    }

    fn expected(&self, wanted: &str) -> DescriptionError {
        let found = match self.peek(0) {
            Token::End => "the end".into(),
            Token::LineEnd => "the end of the line".into(),
            _ => format!("`{}`", &self.source[self.span()]),
        };
        let error =
            DescriptionError::new(&self.span(), format!("expected {wanted}, found {found}"));
        match self.peek(0) {
            Token::Symbol("=") => error.help("`==` compares, and `:` names a field"),
            _ => error,
        }
    }

    fn too_deep(&self) -> DescriptionError {
        DescriptionError::new(
            &self.span(),
            format!("this nests more than {MAX_DEPTH} levels deep"),
        )
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth == MAX_DEPTH {
            return Err(self.too_deep());
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    /// A node that began at `start` and ends with the last token taken.
    fn node(&self, start: usize, form: Form<'a>) -> Parsed<Node<'a>> {
        let height = 1 + form
            .children()
            .iter()
            .map(|child| child.height)
            .max()
            .unwrap_or(0);
        if height > MAX_DEPTH {
            return Err(self.too_deep());
        }
        Ok(Node {
            form,
            span: start..self.tokens[self.next - 1].1.end,
            height,
        })
    }

    fn statements(&mut self) -> Parsed<Vec<Statement<'a>>> {
        let mut statements = Vec::new();
        while !matches!(self.peek(0), Token::End | Token::Symbol("}")) {
            statements.push(self.statement()?);
        }
        Ok(statements)
    }

    fn statement(&mut self) -> Parsed<Statement<'a>> {
        let span = self.span();
        if self.eat(Token::LineEnd) {
            return Ok(Statement::LineEnd);
        }
        if self.eat(Token::Name("require")) {
            return Ok(Statement::Require(self.expression(Precedence::Or)?));
        }
        if self.eat(Token::Name("repeat")) {
            let count = self.expression(Precedence::Sum)?;
            return Ok(Statement::Repeat(Repetition {
                count,
                inline: self.eat(Token::Name("inline")),
                body: self.body()?,
                closing: self.closing()?,
            }));
        }
        if self.eat(Token::Symbol("~")) {
            return Ok(Statement::Glue(span));
        }
        if self.eat(Token::Name("either")) {
            let inline = self.eat(Token::Name("inline"));
            let mut bodies = vec![self.body()?];
            while self.eat_below(Token::Name("or")) {
                bodies.push(self.body()?);
            }
            return Ok(Statement::Either {
                span,
                inline,
                bodies,
            });
        }
        match (self.peek(0), self.peek(1)) {
            (Token::Text(word), _) => {
                self.next += 1;
                Ok(Statement::Literal(word, span))
            }
            (Token::Name(name), Token::Symbol(":")) if !KEYWORDS.contains(&name) => {
                self.next += 2;
                Ok(Statement::Field {
                    name: Some((name, span)),
                    kind: self.operand()?,
                })
            }
            (Token::Name("let"), Token::Name(name)) => self.assignment(name).map(Statement::Let),
            (Token::Name("set"), Token::Name(name)) => self.assignment(name).map(Statement::Set),
            (Token::Name(name), Token::Symbol("=")) => {
                Err(
                    DescriptionError::new(&span, "expected a field, `let` or `set`").help(format!(
                        "`{name}: int(1, 100)` names a field, \
                and `set {name} = ...` changes a running value"
                    )),
                )
            }
            (Token::Name("until"), _) => Err(DescriptionError::new(
                &span,
                "`until` must follow the block of a `repeat`",
            )
            .help("for example `repeat int(1, 20) { int(1, 9) } until \"0\"`")),
            (Token::Name(_), Token::Symbol("(")) => Ok(Statement::Field {
                name: None,
                kind: self.operand()?,
            }),
            _ => Err(self
                .expected("a field, `repeat`, `either` or `require`")
                .help(
                    "a field looks like `n: int(1, 100)`; \
                fields on one line are separated by spaces",
                )),
        }
    }

    /// Takes `let` or `set`, then `name = value`.
    fn assignment(&mut self, name: &'a str) -> Parsed<Assignment<'a>> {
        self.next += 1;
        if KEYWORDS.contains(&name) {
            return Err(self.expected("a name"));
        }
        let span = self.span();
        self.next += 1;
        self.expect("=")?;
        Ok(Assignment {
            name,
            span,
            value: self.expression(Precedence::Sum)?,
        })
    }

    /// Takes `until` and what follows it. The word is no keyword, so a field may have it as its name.
    fn closing(&mut self) -> Parsed<Option<(Vec<Statement<'a>>, Range<usize>)>> {
        let before = self.next;
        if !self.eat_below(Token::Name("until")) || self.peek(0) == Token::Symbol(":") {
            self.next = before;
            return Ok(None);
        }
        let span = self.span();
        let statements = match self.peek(0) {
            Token::Text(text) => {
                self.next += 1;
                let mut words: Vec<&str> = text.split_whitespace().collect();
                words.extend(words.is_empty().then_some(""));
                let literal = |word| Statement::Literal(word, span.clone());
                words.into_iter().map(literal).collect()
            }
            Token::Symbol("{") => self.body()?,
            _ => {
                return Err(self
                    .expected("the closing line")
                    .help("for example `until \"0 0\"` or `until { int(-9, -1) }`"));
            }
        };
        Ok(Some((
            statements,
            span.start..self.tokens[self.next - 1].1.end,
        )))
    }

    fn body(&mut self) -> Parsed<Vec<Statement<'a>>> {
        if !self.eat_below(Token::Symbol("{")) {
            return Err(self.expected("`{`"));
        }
        let statements = self.nested(Self::statements)?;
        self.expect("}")?;
        Ok(statements)
    }

    fn expression(&mut self, loosest: Precedence) -> Parsed<Node<'a>> {
        let start = self.span().start;
        let mut left = self.nested(Self::operand)?;
        // The `b` of `a < b`, which `a < b < c` compares again.
        let mut compared: Option<Node> = None;
        while let Some((operator, precedence, tighter)) =
            operator(self.peek(0)).filter(|(_, precedence, _)| *precedence >= loosest)
        {
            self.next += 1;
            let right = self.nested(|parser| parser.expression(tighter))?;
            let middle = if precedence == Precedence::Comparison {
                compared.replace(right.clone())
            } else {
                compared = None;
                None
            };
            let form = match middle {
                Some(middle) if middle.height > MAX_DEPTH / 10 => return Err(self.too_deep()),
                Some(middle) => {
                    let link = self.node(
                        middle.span.start,
                        Form::Binary(operator, middle.into(), right.into()),
                    )?;
                    Form::Binary(Binary::And, left.into(), link.into())
                }
                None => Form::Binary(operator, left.into(), right.into()),
            };
            left = self.node(start, form)?;
        }
        Ok(left)
    }

    fn operand(&mut self) -> Parsed<Node<'a>> {
        let (token, start) = (self.peek(0), self.span().start);
        self.next += 1;
        let form = match token {
            Token::Number(number) => Form::Number(number),
            Token::Text(text) => Form::Text(text),
            Token::Symbol("-") => Form::Negative(self.expression(Precedence::Power)?.into()),
            Token::Name("not") => Form::Not(self.expression(Precedence::Comparison)?.into()),
            Token::Symbol("(") => match <[Node; 1]>::try_from(self.arguments()?) {
                Ok([only]) => only.form,
                Err(parts) => Form::Tuple(parts),
            },
            Token::Name(name) if !KEYWORDS.contains(&name) => self.after_name(name)?,
            _ => {
                self.next -= 1;
                return Err(self.expected("a value"));
            }
        };
        self.node(start, form)
    }

    fn after_name(&mut self, name: &'a str) -> Parsed<Form<'a>> {
        if self.eat(Token::Symbol("(")) {
            return Ok(Form::Call(name, self.arguments()?));
        }
        let mut indices = Vec::new();
        while self.eat(Token::Symbol("[")) {
            indices.push(self.expression(Precedence::Sum)?);
            self.expect("]")?;
        }
        Ok(if indices.is_empty() {
            Form::Name(name)
        } else {
            Form::Index(name, indices)
        })
    }

    /// What follows a `(`, up to and including its `)`.
    fn arguments(&mut self) -> Parsed<Vec<Node<'a>>> {
        let mut arguments = Vec::new();
        while !self.eat(Token::Symbol(")")) {
            let start = self.span().start;
            arguments.push(match (self.peek(0), self.peek(1)) {
                (Token::Name(name), Token::Symbol("=")) => {
                    self.next += 2;
                    let value = self.expression(Precedence::Or)?;
                    self.node(start, Form::Setting(name, value.into()))?
                }
                _ => self.expression(Precedence::Or)?,
            });
            if !self.eat(Token::Symbol(",")) && self.peek(0) != Token::Symbol(")") {
                return Err(self.expected("`,` or `)`"));
            }
        }
        Ok(arguments)
    }
}
