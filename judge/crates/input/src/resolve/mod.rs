//! Gives a parsed description its meaning: lays out lines, resolves names and checks types.

mod expression;
mod kinds;
mod rules;

use std::ops::Range;

use super::error::DescriptionError;
use super::ids::{BlockId, FieldId};
use super::parser::{self, Statement};
use super::syntax::{Block, Field, Item, Kind, Length, List, Repeat, Syntax};

const MAX_FIELDS: usize = 500;

type Resolved<T> = Result<T, DescriptionError>;

impl Syntax {
    pub(crate) fn parse(source: &str) -> Result<Self, DescriptionError> {
        let empty = Self {
            fields: Vec::new(),
            blocks: vec![Block::default()],
            totals: 0,
            sets: 0,
        };
        let mut resolver = Resolver {
            source,
            syntax: empty,
        };
        resolver.block(BlockId::ROOT, &parser::description(source)?, false)?;
        if resolver.syntax[BlockId::ROOT].items.is_empty() {
            return Err(
                DescriptionError::new(&(0..source.len()), "the description is empty")
                    .help("a first field looks like `n: int(1, 100)`"),
            );
        }
        Ok(resolver.syntax)
    }

    /// The same format with one more condition, as if it ended with `require condition`.
    pub(crate) fn restrict(&self, condition: &str) -> Result<Self, DescriptionError> {
        let mut resolver = Resolver {
            source: condition,
            syntax: self.clone(),
        };
        resolver.require(&parser::condition(condition)?, BlockId::ROOT)?;
        Ok(resolver.syntax)
    }
}

struct Resolver<'a> {
    source: &'a str,
    syntax: Syntax,
}

/// The place from which names are looked up.
#[derive(Clone, Copy)]
struct Lookup {
    /// Where the expression is written.
    site: BlockId,
    /// Whose names it sees: `site`, or a finished block within it.
    block: BlockId,
    cells: CellUse,
}

/// Whether an expression speaks of one cell at a time.
#[derive(Clone, Copy, PartialEq, Eq)]
enum CellUse {
    None,
    /// It bounds the cells of the field being declared.
    Bound,
    /// It is a condition on each cell of this field.
    Each(FieldId),
}

impl Lookup {
    fn of(block: BlockId) -> Self {
        Self {
            site: block,
            block,
            cells: CellUse::None,
        }
    }
}

impl Resolver<'_> {
    /// The text of a span on one line.
    fn quote(&self, span: &Range<usize>) -> String {
        self.source[span.clone()]
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
    }

    /// Fills a block. An `inline` one stays on the line where it starts.
    fn block(&mut self, block: BlockId, statements: &[Statement], inline: bool) -> Resolved<()> {
        let mut line_open = false;
        for statement in statements {
            let (item, span, own_lines) = match statement {
                Statement::Require(condition) => {
                    self.require(condition, block)?;
                    continue;
                }
                Statement::LineEnd => {
                    if !inline && std::mem::take(&mut line_open) {
                        self.syntax[block].items.push(Item::LineEnd);
                    }
                    continue;
                }
                Statement::Literal(word, span) => {
                    (Item::Literal(kinds::word(word, span)?), span, false)
                }
                Statement::Field { name, kind: node } => {
                    let kind = self.kind(node, block)?;
                    let own_lines = matches!(kind, Kind::Grid(_) | Kind::Graph(_));
                    let name = match name {
                        Some((name, span)) => self.unused(name, span, block)?,
                        None => self.quote(&node.span),
                    };
                    (
                        Item::Field(self.declare(name, kind, block, &node.span)?),
                        &node.span,
                        own_lines,
                    )
                }
                Statement::Repeat {
                    count,
                    inline,
                    body: statements,
                } => {
                    let (name, body) = (
                        format!("repeat {}", self.quote(&count.span)),
                        BlockId(self.syntax.blocks.len()),
                    );
                    let repeat = Repeat {
                        count: self.count(count, block)?,
                        body,
                        totals: Vec::new(),
                    };
                    let id = self.declare(name, Kind::Repeat(repeat), block, &count.span)?;
                    self.body(id, statements, *inline, &count.span)?;
                    (Item::Field(id), &count.span, !inline)
                }
                Statement::Either {
                    span,
                    inline,
                    bodies,
                } => {
                    let id =
                        self.declare("either or".into(), Kind::Either(Vec::new()), block, span)?;
                    let blocks = bodies
                        .iter()
                        .map(|body| self.body(id, body, *inline, span))
                        .collect::<Resolved<_>>()?;
                    self.syntax[id].kind = Kind::Either(blocks);
                    (Item::Field(id), span, !inline)
                }
            };
            if own_lines && inline {
                return Err(DescriptionError::new(
                    span,
                    "this takes lines of its own, so it cannot be in an `inline` block",
                ));
            }
            if line_open && !own_lines && self.ends_open_ended(block) {
                return Err(DescriptionError::new(
                    span,
                    "nothing can follow a list whose length is not in the input",
                )
                .help("start a new line here"));
            }
            let items = &mut self.syntax[block].items;
            items.extend((own_lines && line_open).then_some(Item::LineEnd));
            items.push(item);
            line_open = !own_lines;
        }
        if line_open && !inline {
            self.syntax[block].items.push(Item::LineEnd);
        }
        Ok(())
    }

    /// Whether the block so far ends with an array that runs to the end of its line.
    fn ends_open_ended(&self, block: BlockId) -> bool {
        let Some(Item::Field(last)) = self.syntax[block].items.last() else {
            return false;
        };
        matches!(&self.syntax[*last].kind, Kind::List(List { length: Length::Between(..), atom, .. }) if !atom.is_packed())
    }

    fn body(
        &mut self,
        owner: FieldId,
        statements: &[Statement],
        inline: bool,
        span: &Range<usize>,
    ) -> Resolved<BlockId> {
        let block = BlockId(self.syntax.blocks.len());
        self.syntax.blocks.push(Block {
            owner: Some(owner),
            ..Block::default()
        });
        self.block(block, statements, inline)?;
        if self.syntax[block].items.is_empty() {
            return Err(DescriptionError::new(span, "this has an empty block")
                .help("put a field between its braces"));
        }
        Ok(block)
    }

    fn declare(
        &mut self,
        name: String,
        kind: Kind,
        block: BlockId,
        span: &Range<usize>,
    ) -> Resolved<FieldId> {
        let id = FieldId(self.syntax.fields.len());
        if id.0 == MAX_FIELDS {
            return Err(DescriptionError::new(
                span,
                format!("a description may have at most {MAX_FIELDS} fields"),
            )
            .help("use `array` or `repeat`"));
        }
        self.syntax.fields.push(Field {
            name,
            span: span.clone(),
            line: self.source[..span.start].matches('\n').count() + 1,
            block,
            kind,
            rules: Vec::new(),
            terms: Vec::new(),
        });
        self.syntax[block].fields.push(id);
        Ok(id)
    }

    fn unused(&self, name: &str, span: &Range<usize>, block: BlockId) -> Resolved<String> {
        match self.visible(name, block) {
            Some(_) => Err(
                DescriptionError::new(span, format!("`{name}` is already a name here"))
                    .help("choose another"),
            ),
            None => Ok(name.into()),
        }
    }

    /// The field that `name` means in `block` or around it.
    fn visible(&self, name: &str, block: BlockId) -> Option<FieldId> {
        let syntax = &self.syntax;
        let mut fields = syntax
            .outward(block)
            .flat_map(|block| &syntax[block].fields);
        fields.find(|&&field| syntax[field].name == name).copied()
    }

    fn lookup(&self, name: &str, span: &Range<usize>, block: BlockId) -> Resolved<FieldId> {
        self.visible(name, block).ok_or_else(|| {
            let names = self.syntax.fields.iter().map(|field| field.name.as_str());
            let mut names: Vec<&str> = names.filter(|name| !name.contains([' ', '('])).collect();
            if names.contains(&name) {
                return DescriptionError::new(
                    span,
                    format!("`{name}` belongs to another block, so it has no single value here"),
                )
                .help(format!(
                    "`total({name})` adds it over the rounds of its block"
                ));
            }
            names.sort_unstable();
            names.dedup();
            DescriptionError::new(span, format!("no earlier field is named `{name}`"))
                .suggest(name, &names)
        })
    }
}
