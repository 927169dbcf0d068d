//! Drafts a description from a layout, by what its columns hold.
//!
//! An illegal input wastes more time than a missed one, so each guess is the narrower one, unless
//! the samples are so few that it would hold by chance and hide the usual mistakes.

mod doubts;
mod glued;
mod graph;
mod grid;
mod limits;
mod lists;
mod numbers;
mod relations;
mod words;

use std::collections::BTreeMap;

pub(super) use words::alphabet;

use super::draft::{
    Bounds, Draft, Field, FieldId, Length, Node, Order, Place, Repeats, Role, Values,
};
use super::formula::Formula;
use super::layout::{Item, ListLength, Rounds, Slot, columns};
use super::price::Cost;
use super::sample::{Column, Entry, Samples};

/// How rows of two or three numbers may be read.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Pairs {
    MayBeEdges,
    ArePlain,
}

/// The draft, and what its values add to the cost of the layout. `None` if the layout does
/// not fit, or no kind reads one of its columns.
pub(super) fn draft<'a>(
    layout: &[Item],
    samples: &'a Samples<'a>,
    pairs: Pairs,
) -> Option<(Draft<'a>, Cost)> {
    let columns = &columns(layout, samples)?;
    let mut drafter = Drafter {
        columns,
        fields: Vec::new(),
        field_of: BTreeMap::new(),
        scope: Vec::new(),
        cost: 0,
        samples,
        pairs,
    };
    let nodes = drafter.block(layout)?;
    let mut draft = Draft {
        nodes,
        fields: drafter.fields,
    };
    numbers::bound_all(&mut draft.fields);
    relations::relate_all(&mut draft.fields);
    let cost = drafter.cost
        + doubts::idle_counts(&draft.nodes, &draft.fields)
        + doubts::unevenness(&draft.fields);
    Some((draft, cost))
}

struct Drafter<'c, 'a> {
    columns: &'c [Column<'a>],
    fields: Vec<Field<'a>>,
    field_of: BTreeMap<Slot, FieldId>,
    scope: Vec<FieldId>,
    cost: Cost,
    samples: &'a Samples<'a>,
    pairs: Pairs,
}

impl<'a> Drafter<'_, 'a> {
    fn block(&mut self, items: &[Item]) -> Option<Vec<Node>> {
        let outer = self.scope.len();
        let mut nodes = Vec::new();
        for item in items {
            let node = match item {
                Item::Line {
                    first,
                    singles,
                    list,
                } => self.line(*first, *singles, list.as_ref(), |_| Place::Header)?,
                Item::Tagged { .. } => return None,
                Item::Repeat { slot, rounds, body } => self.repeat(*slot, rounds, body, &nodes)?,
            };
            nodes.push(node);
        }
        self.scope.truncate(outer);
        Some(nodes)
    }

    fn line(
        &mut self,
        first: Slot,
        singles: usize,
        list: Option<&ListLength>,
        place: impl Fn(usize) -> Place,
    ) -> Option<Node> {
        let mut fields = Vec::new();
        for position in 0..singles {
            let column = self.columns[first + position].clone();
            let field = self.field(column, place(position), None)?;
            self.field_of.insert(first + position, field);
            fields.push(field);
        }
        if let Some(length) = list {
            let column = self.columns[first + singles].clone();
            let is_text = column.tokens().any(|token| token.decimals().is_none());
            fields.push(match length {
                ListLength::ToLineEnd if is_text => {
                    let values = words::text(&column)?;
                    self.add(column, place(singles), values, None)
                }
                ListLength::ToLineEnd => {
                    let seen = column.sizes();
                    let bounds = Bounds::between(seen.0.min(2), limits::roomy(seen.1, 8), seen);
                    self.field(column, place(singles), Some(Length::Between(bounds)))?
                }
                ListLength::Counted(count) => {
                    let count = self.count(count, Role::Length)?;
                    self.field(column, place(singles), Some(Length::Exactly(count)))?
                }
            });
        }
        Some(Node::Line(None, fields))
    }

    fn field(&mut self, column: Column<'a>, place: Place, list: Option<Length>) -> Option<FieldId> {
        let values = self.values(&column, list.is_some())?;
        Some(self.add(column, place, values, list))
    }

    fn add(
        &mut self,
        column: Column<'a>,
        place: Place,
        values: Values,
        list: Option<Length>,
    ) -> FieldId {
        let id = self.fields.len();
        self.fields.push(Field {
            column,
            scope: self.scope.clone(),
            place,
            role: Role::Value,
            values,
            list,
            order: Order::default(),
            is_balanced: false,
            rows_differ: false,
            stated_name: None,
            conditions: Vec::new(),
        });
        self.scope.push(id);
        id
    }

    /// A layout's count in terms of fields, each of which now has this role.
    fn count(&mut self, count: &Formula, role: Role) -> Option<Formula> {
        let count = count.replace(&|slot| self.field_of.get(&slot).copied().map(Formula::Name))?;
        self.cast(&count, role);
        let is_number = |id: &FieldId| self.fields[*id].is_single_number();
        count.names().iter().all(is_number).then_some(count)
    }

    fn cast(&mut self, count: &Formula, role: Role) {
        let role = if matches!(count, Formula::Binary(_, "^", _)) {
            Role::Exponent
        } else {
            role
        };
        for id in count.names() {
            let field = &mut self.fields[id];
            field.role = field.role.max(role);
            // Room for one value in `n - 2`.
            if let (Some((_, offset)), Values::Whole(bounds)) =
                (count.as_shifted(), &mut field.values)
                && bounds.low.formula.value(0, &|_| None) < Some((1 - offset).into())
            {
                bounds.low.formula = Formula::number(1 - offset);
            }
        }
    }

    /// The single numbers in scope, in the order of the text.
    fn earlier_numbers(&self) -> Vec<FieldId> {
        let scope = self.scope.iter().copied();
        scope
            .filter(|&id| self.fields[id].is_single_number())
            .collect()
    }

    /// `before` is what precedes it in its block.
    fn repeat(
        &mut self,
        slot: Slot,
        rounds: &Rounds,
        body: &[Item],
        before: &[Node],
    ) -> Option<Node> {
        let runs = &self.columns[slot];
        let opens_input = slot == 1 && *rounds == Rounds::Counted(Formula::Name(0));
        let open = |until| Repeats::Open {
            most: limits::roomy(runs.sizes().1, 5),
            until,
        };
        let repeats = match rounds {
            Rounds::Counted(count) => Repeats::Counted(self.count(
                count,
                if opens_input && body.len() > 1 {
                    Role::Cases
                } else {
                    Role::Counter
                },
            )?),
            Rounds::ToEnd => open(None),
            Rounds::Until(words) => open(Some(words.join(" "))),
        };
        let count = match &repeats {
            Repeats::Counted(count) => Some(count),
            Repeats::Open { .. } => None,
        };
        let follows_data = before.iter().any(|node| match node {
            Node::Line(_, fields) => fields.iter().any(|&id| !self.fields[id].is_single_number()),
            _ => true,
        });
        let counter = count.and_then(|count| count.names().first().copied());
        let outer = self.scope.len();
        let (role, nodes) = match body {
            [Item::Tagged { slot }] => (
                Role::Queries,
                vec![self.either(&self.columns[*slot].entries, runs, counter)?],
            ),
            [
                Item::Line {
                    first,
                    singles,
                    list,
                },
            ] => {
                let special = count.and_then(|count| match list {
                    None => (self.graph(count, runs, *first, *singles, before))
                        .or_else(|| self.letter_grid(count, runs, *first, *singles)),
                    Some(length) => self.number_grid(count, runs, *first, *singles, length),
                });
                if special.is_some() {
                    return special;
                }
                // One sample with a lone count is a batch of cases, as on Codeforces.
                let closes_input = body[0].next_slot() == self.columns.len();
                let is_batch = opens_input
                    && closes_input
                    && (self.samples.extents.len() == 1 || list.is_some());
                let width = singles + usize::from(list.is_some());
                let place = |position| Place::Row {
                    position,
                    width,
                    count: counter,
                };
                let node = match self
                    .tagged_rows(*first, *singles, follows_data)
                    .filter(|_| list.is_none())
                {
                    Some(rows) => self.either(&rows, runs, counter)?,
                    None if is_batch || count.is_none() => {
                        self.line(*first, *singles, list.as_ref(), |_| Place::Header)?
                    }
                    None => self.line(*first, *singles, list.as_ref(), place)?,
                };
                let role = match &node {
                    Node::Either(_) => Role::Queries,
                    _ if is_batch => Role::Cases,
                    _ if follows_data => Role::Queries,
                    _ => Role::Rows,
                };
                if role != Role::Cases && count.is_some() {
                    self.distinct_rows(&node, runs, role);
                    self.rising_rows(&node, runs);
                }
                (role, vec![node])
            }
            _ => (
                if opens_input { Role::Cases } else { Role::Rows },
                self.block(body)?,
            ),
        };
        self.scope.truncate(outer);
        if let Some(count) = count {
            self.cast(count, role);
        }
        Some(Node::Repeat(repeats, nodes))
    }

    /// Rows of equal width as whole lines, if their first values look like kinds of query.
    fn tagged_rows(
        &self,
        first: Slot,
        singles: usize,
        follows_data: bool,
    ) -> Option<Vec<Entry<'a>>> {
        let tags = self.columns.get(first).filter(|_| singles >= 2)?;
        let kinds = tags.words();
        let are_numbered = [&["1", "2"][..], &["0", "1"], &["1", "2", "3"]]
            .iter()
            .any(|usual| kinds.iter().eq(*usual));
        // `l r x` may have few values of `l`.
        let are_ranges =
            kinds.len() == 3 && self.columns[first + 1].always(tags, |right, left| right >= left);
        let are_tags = are_numbered
            && !are_ranges
            && follows_data
            && singles >= 3
            && tags.entries.len() > kinds.len();
        // After a word, each kind may have values of another type.
        let rest = &self.columns[first + 1..first + singles];
        let is_mixed = |column: &Column| !column.is_whole() && column.numbers().next().is_some();
        let are_words = (2..=8).contains(&kinds.len())
            && tags.entries.len() > kinds.len()
            && rest.iter().any(is_mixed);
        (are_tags || are_words).then(|| {
            tags.entries
                .iter()
                .map(|entry| Entry::new(entry.line, self.samples.line(entry.line)))
                .collect()
        })
    }

    /// One alternative for each first word.
    fn either(
        &mut self,
        rows: &[Entry<'a>],
        runs: &Column,
        count: Option<FieldId>,
    ) -> Option<Node> {
        let mut kinds = BTreeMap::<_, Vec<Entry>>::new();
        for row in rows {
            let tag = row.tokens.first()?;
            kinds.entry((tag.number, tag.text)).or_default().push(*row);
        }
        let all = Column {
            entries: rows.to_vec(),
        };
        let last_tags = all.runs(runs).map(|run| run.last()?.tokens[0].number);
        // Most statements promise a query that prints, and samples end with one.
        let asking = super::search::common(last_tags)
            .flatten()
            .filter(|tag| *tag > 0);
        let mut alternatives = Vec::new();
        for ((number, tag), rows) in kinds {
            let outer = self.scope.len();
            let column = |place: usize| Column {
                entries: rows
                    .iter()
                    .map(|row| Entry::new(row.line, &row.tokens[place..=place]))
                    .collect(),
            };
            let (mut tag, mut fields) = (Some(tag.to_owned()), Vec::new());
            if number.is_some() && number == asking {
                let id = self.add(
                    column(0),
                    Place::Header,
                    Values::Choice(Vec::from_iter(tag.take())),
                    None,
                );
                let asked =
                    Formula::Call("total", vec![Formula::Name(id)]).join(">", Formula::number(0));
                self.fields[id].role = Role::Tag;
                self.fields[id].guess_that(asked, true);
                fields.push(id);
            }
            let width = rows[0].size - 1;
            for position in 0..width {
                fields.push(self.field(
                    column(position + 1),
                    Place::Row {
                        position,
                        width,
                        count,
                    },
                    None,
                )?);
            }
            self.scope.truncate(outer);
            alternatives.push(Node::Line(tag, fields));
        }
        Some(Node::Either(alternatives))
    }

    /// Rows in the order of their first values, such as times or places.
    fn rising_rows(&mut self, row: &Node, runs: &Column) {
        let Node::Line(_, ids) = row else { return };
        let Some(field) = ids.first().map(|&id| &mut self.fields[id]) else {
            return;
        };
        let lists = || {
            field
                .column
                .runs(runs)
                .map(|run| run.iter().flat_map(Entry::numbers).collect::<Vec<_>>())
        };
        let rise =
            lists().all(|list| list.is_sorted_by(|a, b| a < b)) && lists::seem_sorted(lists());
        if rise && field.is_single_number() && field.role == Role::Value {
            (field.order.sorted, field.order.distinct) = (true, true);
        }
    }

    /// Names and points that never repeat. Where repeats matter, a sample shows one.
    fn distinct_rows(&mut self, row: &Node, runs: &Column, role: Role) {
        let Node::Line(_, ids) = row else { return };
        let is_word = |id: FieldId| matches!(self.fields[id].values, Values::Letters(..));
        let key = match ids[..] {
            [word, other] if is_word(word) && !is_word(other) => &ids[..1],
            [_] | [_, _] => &ids[..],
            _ => return,
        };
        let (first, last) = (key[0], key[key.len() - 1]);
        let columns = [first, last].map(|id| &self.fields[id].column);
        let never_repeats =
            columns[0]
                .runs(runs)
                .zip(columns[1].runs(runs))
                .all(|(left, right)| {
                    let text = |entry: &Entry<'a>| entry.tokens.first().map(|token| token.text);
                    lists::is_distinct(left.iter().map(text).zip(right.iter().map(text)))
                });
        if !never_repeats
            || runs.sizes().1 < 2
            || key.iter().any(|&id| self.fields[id].list.is_some())
        {
            return;
        }
        let is_coordinate = |id: FieldId| {
            self.fields[id].is_single_number() && self.fields[id].column.span().0 <= 0
        };
        let subject = match *key {
            [word] if is_word(word) => Some(Formula::Name(word)),
            [x, y] if role == Role::Rows && is_coordinate(x) && is_coordinate(y) => {
                Some(Formula::Call("", vec![Formula::Name(x), Formula::Name(y)]))
            }
            _ => None,
        };
        self.fields[last].rows_differ = true;
        if let Some(subject) = subject {
            self.fields[last].guess_that(Formula::Call("distinct", vec![subject]), true);
        }
    }
}
