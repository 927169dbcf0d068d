//! Validation: reads text into an [`Input`], or says where and why it breaks the description.

mod blocks;
mod cursor;

use self::cursor::{Cursor, Reading, complain};
use super::error::Violation;
use super::expr::{EvalError, Expr};
use super::flaw::Flaw;
use super::ids::{BlockId, FieldId};
use super::render::spelling;
use super::route::check_route;
use super::scope::{BrokenRule, Scope};
use super::structure::{check_graph, check_grid, check_list};
use super::syntax::{Atom, Graph, Grid, Item, Kind, Length, List, MAX_COUNT, Syntax, Test};
use super::value::{Cells, Edges, Input, Value};

impl Syntax {
    /// Reads an input in the exact format: single spaces, and a newline after every line.
    pub(crate) fn read(&self, bytes: &[u8]) -> Result<Input, Violation> {
        Reader::new(self, &mut Scope::new(self), bytes)
            .input()
            .map_err(|complaint| Violation::at(bytes, complaint.offset, complaint.message))
    }

    /// Whether `bytes` begin with a pass through `block`, given the values in `scope`.
    pub(crate) fn begins_with<'a>(
        &'a self,
        scope: &mut Scope<'a>,
        block: BlockId,
        bytes: &[u8],
    ) -> bool {
        Reader::new(self, scope, bytes).is_at(block, false)
    }
}

// Rounds that read nothing and nested alternatives could otherwise take for ever on a short input.
const PASSES_PER_BYTE: usize = 64;
const SPARE_PASSES: usize = 1_000_000;

struct Reader<'a, 'r> {
    syntax: &'a Syntax,
    scope: &'r mut Scope<'a>,
    cursor: Cursor<'r>,
    passes_left: usize,
}

impl<'a, 'r> Reader<'a, 'r> {
    fn new(syntax: &'a Syntax, scope: &'r mut Scope<'a>, bytes: &'r [u8]) -> Self {
        Self {
            syntax,
            scope,
            cursor: Cursor::new(bytes),
            passes_left: bytes
                .len()
                .saturating_mul(PASSES_PER_BYTE)
                .saturating_add(SPARE_PASSES),
        }
    }

    fn input(&mut self) -> Reading<Input> {
        let mut values = Vec::new();
        self.block(BlockId::ROOT, false, &mut values)?;
        if !self.cursor.rest().is_empty() {
            return self
                .cursor
                .expected(self.cursor.offset, "the end of the input");
        }
        Ok(Input { values })
    }

    /// Reads one pass through a block, to whose last word more is glued if it `has_tail`.
    fn block(&mut self, id: BlockId, has_tail: bool, record: &mut Vec<Value>) -> Reading<()> {
        let block = &self.syntax[id];
        if self.passes_left == 0 {
            return complain(
                self.cursor.offset,
                "the description repeats too often without reading anything".into(),
            );
        }
        self.passes_left -= 1;
        if let Err(broken) = self.scope.enter(block) {
            return complain(self.cursor.word_start(), self.explain(&broken, None));
        }
        for (place, item) in block.items.iter().enumerate() {
            self.cursor.has_tail = block
                .items
                .get(place + 1)
                .map_or(has_tail, |next| matches!(next, Item::Glue));
            match item {
                Item::Field(field) => self.field(*field)?,
                // Its `repeat` gives it a value.
                Item::Unwritten => {}
                Item::Literal(literal) => self.cursor.literal(literal)?,
                Item::Glue => self.cursor.is_glued = true,
                Item::LineEnd => self.cursor.end_line()?,
            }
        }
        self.scope.leave(block, record);
        Ok(())
    }

    fn field(&mut self, id: FieldId) -> Reading<()> {
        let field = &self.syntax[id];
        let (name, start) = (field.name.as_str(), self.cursor.word_start());
        let value = match &field.kind {
            Kind::Scalar(atom) => {
                let bounds = self.bounds(atom, name)?;
                Value::Scalar(self.cursor.value(atom, bounds, || name.into())?)
            }
            Kind::List(list) => Value::List(self.list(list, name)?),
            Kind::Grid(grid) => Value::Grid(Box::new(self.grid(grid, name)?)),
            Kind::Graph(graph) => Value::Graph(Box::new(self.graph(graph, name)?)),
            Kind::Repeat(repeat) => Value::Repeat(Box::new(self.repeat(id, repeat)?)),
            Kind::Either(blocks) => Value::Either(Box::new(self.either(blocks)?)),
        };
        self.assign(id, value, start)
    }

    /// Gives a field the value that was read from `start` on, and checks its rules.
    #[inline]
    fn assign(&mut self, id: FieldId, value: Value, start: usize) -> Reading<()> {
        self.scope.assign(id, value).or_else(|broken| {
            let field = &self.syntax[id];
            let offset = match (broken.cell, &field.kind) {
                (None, _) => start,
                (Some(edge), Kind::Graph(_)) => self.cursor.cell_offset(start, edge * 3 + 2, false),
                (Some(cell), kind) => {
                    self.cursor
                        .cell_offset(start, cell, kind.atom().is_some_and(Atom::is_packed))
                }
            };
            complain(offset, self.explain(&broken, Some(id)))
        })
    }

    fn list(&mut self, list: &List, name: &str) -> Reading<Vec<i64>> {
        let start = self.cursor.word_start();
        let length = match &list.length {
            Length::Exactly(length) => self.count(length, name).map(|length| (length, length))?,
            Length::Between(least, most) => (self.count(least, name)?, self.count(most, name)?),
        };
        let mut cells = Vec::with_capacity(length.0.min(self.cursor.rest().len()));
        self.row(
            &list.atom,
            list.separator.as_deref(),
            length,
            name,
            &mut cells,
            |index| format!("{name}[{}]", index + 1),
        )?;
        self.blame(check_list(list, &cells), name, |at| {
            self.cursor.cell_offset(start, at, list.atom.is_packed())
        })?;
        Ok(cells)
    }

    fn grid(&mut self, grid: &Grid, name: &str) -> Reading<Cells> {
        let start = self.cursor.offset;
        let (rows, columns) = (
            self.count(&grid.rows, name)?,
            self.count(&grid.columns, name)?,
        );
        let mut cells =
            Vec::with_capacity(rows.saturating_mul(columns).min(self.cursor.rest().len()));
        for row in 1..=rows {
            let label = |index: usize| format!("{name}[{row}][{}]", index % columns + 1);
            let atom = &grid.atom;
            match grid.diagonal {
                Some(diagonal) if matches!(atom, Atom::Number { .. }) => {
                    let (before, after) = (row - 1, columns.saturating_sub(row));
                    self.row(atom, None, (before, before), name, &mut cells, label)?;
                    let place = cells.len();
                    cells.push(
                        self.cursor
                            .value(atom, (diagonal, diagonal), || label(place))?,
                    );
                    self.row(atom, None, (after, after), name, &mut cells, label)?;
                }
                _ => self.row(atom, None, (columns, columns), name, &mut cells, label)?,
            }
            self.cursor.end_line()?;
        }
        let value = Cells {
            rows,
            columns,
            cells,
        };
        self.blame(check_grid(grid, &value), name, |at| {
            self.cursor.cell_offset(start, at, grid.atom.is_packed())
        })?;
        Ok(value)
    }

    /// Appends `least..=most` cells from the current line.
    fn row(
        &mut self,
        atom: &Atom,
        separator: Option<&str>,
        (least, most): (usize, usize),
        name: &str,
        cells: &mut Vec<i64>,
        label: impl Fn(usize) -> String,
    ) -> Reading<()> {
        self.cursor.has_tail |= separator.is_some();
        if most == 0 || (least == 0 && !self.cursor.at_value(atom)) {
            self.cursor.is_glued = false;
            return Ok(());
        }
        if let Atom::Letter(alphabet) = atom {
            return self.cursor.letters(alphabet, (least, most), name, cells);
        }
        let (varies, mut bounds) = (atom.varies(), (0, 0));
        for column in 0..most {
            let is_optional = column >= least;
            match separator {
                _ if column == 0 => {}
                None if is_optional && !self.cursor.at_space() => break,
                None => {}
                Some(text) if is_optional && !self.cursor.rest().starts_with(text.as_bytes()) => {
                    break;
                }
                Some(text) => self.cursor.separator(text)?,
            }
            let index = cells.len();
            if varies || column == 0 {
                self.scope.position = index + 1;
                bounds = self.bounds(atom, name)?;
            }
            cells.push(self.cursor.value(atom, bounds, || label(index))?);
        }
        Ok(())
    }

    fn graph(&mut self, graph: &Graph, name: &str) -> Reading<Edges> {
        const VERTEX: Atom = Atom::Number {
            low: Expr::Constant(0),
            high: Expr::Constant(0),
            digits: 0,
            width: None,
        };
        let start = self.cursor.offset;
        let (vertices, count) = (
            self.count(&graph.vertices, name)?,
            self.count(&graph.edges, name)?,
        );
        let (vertex, labels) = (VERTEX, (graph.base, graph.base + vertices as i64 - 1));
        let mut edges = Edges {
            ends: Vec::new(),
            weights: Vec::new(),
        };
        for edge in 1..=count {
            let mut ends = [0; 2];
            for end in &mut ends {
                *end = (self
                    .cursor
                    .value(&vertex, labels, || format!("{name}[{edge}].vertex"))?
                    - graph.base) as u32;
            }
            edges.ends.push(ends);
            if let Some(atom) = &graph.weight {
                self.scope.position = edge;
                let bounds = self.bounds(atom, name)?;
                edges.weights.push(
                    self.cursor
                        .value(atom, bounds, || format!("{name}[{edge}].weight"))?,
                );
            }
            self.cursor.end_line()?;
        }
        let words = 2 + usize::from(graph.weight.is_some());
        let checked = check_graph(graph, vertices, &edges)
            .and_then(|()| check_route(graph, self.scope, vertices, &edges));
        self.blame(checked, name, |edge| {
            self.cursor.cell_offset(start, edge * words, false)
        })?;
        Ok(edges)
    }

    fn count(&self, count: &Expr, name: &str) -> Reading<usize> {
        let count = self
            .scope
            .evaluate(count)
            .or_else(|fault| self.incomputable("size", name, fault))?;
        match usize::try_from(count) {
            Ok(count) if count <= MAX_COUNT => Ok(count),
            _ => complain(
                self.cursor.offset,
                format!("the size of `{name}` must be between 0 and {MAX_COUNT}, but is {count}"),
            ),
        }
    }

    #[inline]
    fn bounds(&self, atom: &Atom, name: &str) -> Reading<(i64, i64)> {
        self.scope
            .bounds(atom)
            .or_else(|fault| self.incomputable("range", name, fault))
    }

    fn incomputable<T>(&self, what: &str, name: &str, fault: EvalError) -> Reading<T> {
        complain(
            self.cursor.word_start(),
            format!("the {what} of `{name}` cannot be computed: {fault}"),
        )
    }

    fn blame(
        &self,
        checked: Result<(), Flaw>,
        name: &str,
        offset: impl Fn(usize) -> usize,
    ) -> Reading<()> {
        checked.or_else(|flaw| {
            complain(
                offset(flaw.at.unwrap_or(0)),
                format!("`{name}` {}", flaw.complaint),
            )
        })
    }

    /// Quotes a broken rule with the values that broke it.
    fn explain(&self, broken: &BrokenRule, field: Option<FieldId>) -> String {
        let text = &broken.rule.text;
        if let Some(fault) = broken.fault {
            return format!("`{text}` cannot be computed: {fault}");
        }
        let mut facts = Vec::new();
        let mut note =
            |fact: Option<String>| facts.extend(fact.filter(|fact| !facts.contains(fact)));
        note(
            field
                .zip(broken.cell)
                .and_then(|(field, cell)| self.fact(field, cell)),
        );
        match &broken.rule.test {
            Test::Holds(condition) | Test::EachCell(condition) => {
                condition.visit(&mut |part| match part {
                    Expr::Scalar(field) => note(self.fact(*field, 0)),
                    Expr::Total(..) => note(
                        self.scope
                            .evaluate(part)
                            .ok()
                            .map(|total| format!("the total is {total}")),
                    ),
                    Expr::Count(..) => note(
                        self.scope
                            .evaluate(part)
                            .ok()
                            .map(|count| format!("the count is {count}")),
                    ),
                    _ => {}
                })
            }
            Test::Set { .. } => {}
            Test::Fresh { .. } => note(Some("this one appeared before".into())),
        }
        let colon = if facts.is_empty() { "" } else { ": " };
        format!("`{text}` does not hold{colon}{}", facts.join(", "))
    }

    fn fact(&self, id: FieldId, cell: usize) -> Option<String> {
        let field = &self.syntax[id];
        let value = spelling(field.kind.atom()?, *self.scope.value(id).cells().get(cell)?);
        Some(match field.kind {
            Kind::Scalar(_) => format!("{} = {value}", field.name),
            _ => format!("{} has {value}", field.name),
        })
    }
}
