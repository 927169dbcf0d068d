//! Validation: reads text into an [`Input`], or says where and why it breaks the description.

mod cursor;

use self::cursor::{Cursor, ReadError, Reading, complain};
use super::error::Violation;
use super::expr::{EvalError, Expr};
use super::ids::{BlockId, FieldId};
use super::render::spelling;
use super::scope::{BrokenRule, Checkpoint, Scope};
use super::structure::{Flaw, check_graph, check_grid, check_list};
use super::syntax::{Atom, Graph, Grid, Item, Kind, Length, List, MAX_COUNT, Repeat, Syntax, Test};
use super::value::{Branch, Cells, Edges, Input, Rounds, Value};

impl Syntax {
    /// Reads an input in the exact format: single spaces, and a newline after every line.
    pub(crate) fn read(&self, bytes: &[u8]) -> Result<Input, Violation> {
        let mut reader = Reader {
            syntax: self,
            scope: Scope::new(self),
            cursor: Cursor { bytes, offset: 0 },
            passes_left: bytes
                .len()
                .saturating_mul(PASSES_PER_BYTE)
                .saturating_add(SPARE_PASSES),
        };
        reader
            .input()
            .map_err(|complaint| Violation::at(bytes, complaint.offset, complaint.message))
    }
}

// Rounds that read nothing and nested alternatives could otherwise take for ever on a short input.
const PASSES_PER_BYTE: usize = 64;
const SPARE_PASSES: usize = 1_000_000;

struct Reader<'a> {
    syntax: &'a Syntax,
    scope: Scope<'a>,
    cursor: Cursor<'a>,
    passes_left: usize,
}

impl<'a> Reader<'a> {
    fn input(&mut self) -> Reading<Input> {
        let mut values = Vec::new();
        self.block(BlockId::ROOT, &mut values)?;
        if !self.cursor.rest().is_empty() {
            return self
                .cursor
                .expected(self.cursor.offset, "the end of the input");
        }
        Ok(Input { values })
    }

    fn block(&mut self, id: BlockId, record: &mut Vec<Value>) -> Reading<()> {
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
        for item in &block.items {
            match item {
                Item::Field(field) => self.field(*field)?,
                Item::LineEnd => self.cursor.end_line()?,
                Item::Literal(literal) => {
                    let start = self.cursor.word_start();
                    if self.cursor.word() != Some(literal.as_bytes()) {
                        return self.cursor.expected(start, &format!("`{literal}`"));
                    }
                }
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
        self.scope.assign(id, value).or_else(|broken| {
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
        self.row(&list.atom, length, name, &mut cells, |index| {
            format!("{name}[{}]", index + 1)
        })?;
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
            self.row(&grid.atom, (columns, columns), name, &mut cells, label)?;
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
        (least, most): (usize, usize),
        name: &str,
        cells: &mut Vec<i64>,
        label: impl Fn(usize) -> String,
    ) -> Reading<()> {
        if let Atom::Letter(alphabet) = atom {
            return self.cursor.letters(alphabet, (least, most), name, cells);
        }
        let (varies, mut bounds) = (atom.varies(), (0, 0));
        for column in 0..most {
            if column >= least && self.cursor.at_line_end() {
                break;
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
        self.blame(check_graph(graph, vertices, &edges), name, |edge| {
            self.cursor.cell_offset(start, edge * words, false)
        })?;
        Ok(edges)
    }

    fn repeat(&mut self, id: FieldId, repeat: &Repeat) -> Reading<Rounds> {
        let count = self.count(&repeat.count, &self.syntax[id].name)?;
        let width = self.syntax[repeat.body].fields.len();
        let mut values =
            Vec::with_capacity(count.saturating_mul(width).min(self.cursor.rest().len()));
        repeat
            .totals
            .iter()
            .for_each(|&total| self.scope.totals[total] = 0);
        for round in 1..=count {
            self.scope.rounds[id.0] = round;
            self.block(repeat.body, &mut values)?;
        }
        Ok(Rounds { count, values })
    }

    /// Takes the first alternative that reads, or reports the one that got farthest.
    fn either(&mut self, blocks: &[BlockId]) -> Reading<Branch> {
        let (start, mut checkpoint) = (self.cursor.offset, Checkpoint::default());
        let first_word = self.cursor.word();
        self.scope.save(&mut checkpoint);
        let mut farthest: Option<Box<ReadError>> = None;
        for (taken, &block) in blocks.iter().enumerate() {
            self.cursor.offset = start;
            if self
                .opening(block)
                .is_some_and(|word| first_word != Some(word.as_bytes()))
            {
                continue;
            }
            let mut values = Vec::with_capacity(self.syntax[block].fields.len());
            match self.block(block, &mut values) {
                Ok(()) => return Ok(Branch { taken, values }),
                Err(complaint)
                    if farthest
                        .as_ref()
                        .is_none_or(|best| complaint.offset > best.offset) =>
                {
                    farthest = Some(complaint)
                }
                Err(_) => {}
            }
            self.scope.restore(&checkpoint);
        }
        farthest.map(Err).unwrap_or_else(|| {
            let openings: Vec<_> = blocks
                .iter()
                .filter_map(|&block| self.opening(block))
                .collect();
            self.cursor.expected(
                self.cursor.word_start(),
                &format!("one of {}", openings.join(", ")),
            )
        })
    }

    fn opening(&self, block: BlockId) -> Option<&'a str> {
        match self.syntax[block].items.first() {
            Some(Item::Literal(word)) => Some(word),
            _ => None,
        }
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
