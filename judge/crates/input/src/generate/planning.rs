//! Works out the [`Plan`] of a description.

use std::collections::BTreeSet;

use super::constraints::constraints_of;
use super::evaluate::RangeEvaluator;
use super::footprint::{cell_bytes, pass_bytes};
use super::plan::{Constraint, FieldPlan, Plan, Role};
use super::range::Range;
use crate::expr::{Binary, Expr, Summary};
use crate::ids::{BlockId, FieldId};
use crate::syntax::{Atom, Field, Kind, Syntax, Test};

impl Plan {
    pub(crate) fn new(syntax: &Syntax) -> Self {
        let mut plan = Self {
            fields: Vec::new(),
            terms: vec![Vec::new(); syntax.totals],
            pass_bytes: syntax
                .blocks
                .iter()
                .map(|block| pass_bytes(syntax, block))
                .collect(),
        };
        for (id, field) in syntax.fields() {
            let (range, atom) = (plan.widest_range(syntax, id), field.kind.atom());
            plan.fields.push(FieldPlan {
                role: Role::Value,
                range,
                constraints: Vec::new(),
                cell_bytes: cell_bytes(&field.kind),
                is_steady: false,
                drift: plan.drift(syntax, id),
                is_steered_alike: false,
                aspects: Vec::new(),
                brackets: atom.map(Atom::bracket_pairs).unwrap_or_default(),
                blank: atom.and_then(Atom::blank),
            });
            for (total, expr) in &field.terms {
                let term = plan.evaluator(syntax).term(id, expr);
                plan.terms[*total].push(term);
            }
        }
        for (id, field) in syntax.fields() {
            plan.assign_roles(syntax, field);
            for constraint in constraints_of(syntax, id) {
                plan.spread(syntax, field.block, constraint);
            }
        }
        for (index, block) in syntax.blocks.iter().enumerate() {
            for rule in &block.rules {
                if let Test::Holds(condition) = &rule.test {
                    plan.spread(
                        syntax,
                        BlockId(index),
                        Constraint {
                            condition: condition.clone(),
                            text: Some(rule.text.clone()),
                        },
                    );
                }
            }
        }
        plan.mark_steady_fields(syntax);
        for (id, _) in syntax.fields() {
            plan.fields[id.0].is_steered_alike = plan.is_steered_alike(syntax, id);
            plan.fields[id.0].aspects = plan.aspects(syntax, id);
        }
        plan
    }

    /// Whether nothing that a round has made so far bears on the constraints of `id`.
    fn is_steered_alike(&self, syntax: &Syntax, id: FieldId) -> bool {
        let Some((repeat, _)) = syntax.repeats_around(syntax[id].block).next() else {
            return false;
        };
        let moves = |expr: &Expr| {
            expr.contains(&|part| {
                matches!(part, Expr::Total(..) | Expr::Round(_) | Expr::Running(..))
            })
        };
        let is_fixed = |source: FieldId| {
            let kind = &syntax[source].kind;
            let has_moving_bounds = matches!(kind.atom(), Some(Atom::Number { low, high, .. }) if moves(low) || moves(high));
            !(repeat..id).contains(&source)
                && !has_moving_bounds
                && !kind.counts().into_iter().any(moves)
        };
        self.fields[id.0].constraints.iter().all(|constraint| {
            let sources = self.sources(syntax, &constraint.condition);
            !moves(&constraint.condition) && sources.into_iter().all(is_fixed)
        })
    }

    fn aspects(&self, syntax: &Syntax, id: FieldId) -> Vec<Expr> {
        let mut aspects = Vec::new();
        let mut note = |part: &Expr| {
            if let Expr::Cell(field, _) | Expr::Count(field, _) | Expr::Summary(Summary::Sum, field) =
                part
                && *field == id
                && !aspects.contains(part)
            {
                aspects.push(part.clone());
            }
        };
        for constraint in &self.fields[id.0].constraints {
            constraint.condition.visit(&mut note);
        }
        for (_, term) in &syntax[id].terms {
            term.visit(&mut note);
        }
        aspects
    }

    /// Treats as a length each number that may set the scale of an input without counting anything:
    /// one that bounds other values, or that a length must keep up with.
    pub(crate) fn cap_limits(&mut self, syntax: &Syntax) {
        let is_size = |field: FieldId| self.fields[field.0].role > Role::Value;
        let mut limits = Vec::new();
        for (id, field) in syntax.fields() {
            if is_size(id) {
                limits.extend(self.sources(syntax, &Expr::Scalar(id)));
            }
            for rule in &field.rules {
                // Like `k <= n` before a length `n`, or `u <= n` for a later index `u`.
                if let Test::Holds(condition) | Test::EachCell(condition) = &rule.test
                    && let Expr::Binary(operator, left, right) = condition
                {
                    let (lesser, greater) = match operator {
                        Binary::Less | Binary::AtMost => (left, right),
                        Binary::Greater | Binary::AtLeast => (right, left),
                        _ => continue,
                    };
                    if greater.fields().into_iter().any(is_size) {
                        limits.extend(lesser.fields());
                    }
                    limits.extend(greater.fields().into_iter().filter(|&limit| {
                        syntax[limit].block != field.block || matches!(rule.test, Test::EachCell(_))
                    }));
                }
            }
        }
        for id in limits {
            let planned = &mut self.fields[id.0];
            let is_integer = matches!(
                syntax[id].kind,
                Kind::Scalar(Atom::Number { digits: 0, .. })
            );
            if is_integer && planned.range.low >= 0 && planned.role < Role::Edges {
                planned.role = Role::Length;
            }
        }
    }

    /// A size is steady unless a total, which runs out, or the number of the round bears on it.
    /// Alternatives are not, since they are taken in patterns.
    fn mark_steady_fields(&mut self, syntax: &Syntax) {
        let terms = self.terms.iter().flatten();
        let totalled: BTreeSet<FieldId> = terms
            .flat_map(|term| self.sources(syntax, &term.expr))
            .collect();
        let uses_round =
            |expr: &Expr| expr.contains(&|part| matches!(part, Expr::Round(_) | Expr::Running(..)));
        let drifts: Vec<bool> = syntax.fields().map(|(id, field)| {
            totalled.contains(&id)
|| matches!(field.kind, Kind::Either(_))
|| adds_to_outer_total(syntax, id)
                || field.kind.counts().into_iter().any(uses_round)
                || matches!(field.kind.atom(), Some(Atom::Number { low, high, .. }) if uses_round(low) || uses_round(high))
                || self.fields[id.0].constraints.iter().any(|constraint| uses_round(&constraint.condition))
        }).collect();
        for (id, field) in syntax.fields() {
            let sources = self.sources(syntax, &Expr::Summary(Summary::Length, id));
            let owner = syntax[field.block].owner;
            self.fields[id.0].is_steady = sources.iter().all(|source| !drifts[source.0])
                && owner.is_none_or(|owner| self.fields[owner.0].is_steady);
        }
    }

    /// The field that takes even the smallest input past the limit on memory, if one does.
    pub(crate) fn oversized_field<'a>(&self, syntax: &'a Syntax) -> Option<&'a Field> {
        let field = self
            .evaluator(syntax)
            .oversized_field(BlockId::ROOT, 1, 0)?;
        Some(&syntax[field])
    }

    pub(super) fn evaluator<'a>(&'a self, syntax: &'a Syntax) -> RangeEvaluator<'a> {
        RangeEvaluator {
            syntax,
            plan: self,
            progress: None,
            subject: &Expr::Element,
            guess: Range::ANY,
        }
    }

    fn widest_range(&self, syntax: &Syntax, id: FieldId) -> Range {
        let (field, scalar) = (&syntax[id], Expr::Scalar(id));
        field
            .rules
            .iter()
            .fold(self.evaluator(syntax).cell(id, 1), |guess, rule| {
                let (subject, condition) = match (&rule.test, &field.kind) {
                    (Test::Holds(condition), Kind::Scalar(_)) => (&scalar, condition),
                    (Test::EachCell(condition), _) => (&Expr::Element, condition),
                    _ => return guess,
                };
                // Totals are not planned yet, and an empty range is reported when it is met.
                let has_total = condition.contains(&|part| matches!(part, Expr::Total(..)));
                let evaluator = RangeEvaluator {
                    subject,
                    guess,
                    ..self.evaluator(syntax)
                };
                let sane = guess.meet(Range::of((i64::MIN, i64::MAX))) == Some(guess);
                (sane && !has_total)
                    .then(|| evaluator.narrow(condition))
                    .flatten()
                    .unwrap_or(guess)
            })
    }

    fn assign_roles(&mut self, syntax: &Syntax, field: &Field) {
        let mut cast = |expr: &Expr, role: Role| {
            let counted = syntax
                .running
                .iter()
                .filter(|running| role > Role::Limit && expr.uses_running(running.slot));
            let updates = counted.flat_map(|running| &running.updates);
            for used in updates
                .flat_map(|update| update.value.fields())
                .chain(expr.fields())
            {
                self.fields[used.0].role = self.fields[used.0].role.max(role);
            }
        };
        match &field.kind {
            Kind::Graph(graph) => {
                cast(&graph.vertices, Role::Length);
                cast(&graph.edges, Role::Edges);
            }
            Kind::Repeat(repeat) if !repeat.totals.is_empty() => cast(&repeat.count, Role::Cases),
            kind => kind
                .counts()
                .into_iter()
                .for_each(|count| cast(count, Role::Length)),
        }
        if let Some(Atom::Number { high, .. }) = field.kind.atom() {
            cast(high, Role::Limit);
        }
    }

    /// Hands a condition that is checked in `block` to every field that bears on it.
    fn spread(&mut self, syntax: &Syntax, block: BlockId, constraint: Constraint) {
        if self.evaluator(syntax).range(&constraint.condition).low > 0 {
            return;
        }
        let direct = self.sources(syntax, &constraint.condition);
        let mut bearing = direct.clone();
        for (_, repeat) in syntax.repeats_around(block) {
            bearing.extend(repeat.count.fields());
        }
        bearing.sort();
        bearing.dedup();
        'fields: for field in bearing {
            let mut condition = constraint.condition.clone();
            let entered_later = syntax
                .outward(block)
                .take_while(|&outer| !syntax.encloses(outer, syntax[field].block));
            for owner in entered_later.filter_map(|inner| syntax[inner].owner) {
                // The condition binds only if its block is reached.
                let Kind::Repeat(repeat) = &syntax[owner].kind else {
                    continue 'fields;
                };
                if self.evaluator(syntax).range(&repeat.count).low < 1 {
                    condition = repeat
                        .count
                        .clone()
                        .join(Binary::Less, Expr::Constant(1))
                        .join(Binary::Or, condition);
                }
            }
            if direct.contains(&field) || condition.fields().contains(&field) {
                self.fields[field.0].constraints.push(Constraint {
                    condition,
                    text: constraint.text.clone(),
                });
            }
        }
    }

    /// The fields that an expression uses, and those that bound or size them.
    fn sources(&self, syntax: &Syntax, expr: &Expr) -> Vec<FieldId> {
        let mut found = Vec::new();
        let mut pending = vec![expr];
        while let Some(expr) = pending.pop() {
            expr.visit(&mut |part| {
                if let Expr::Total(total, _) = part {
                    pending.extend(self.terms[*total].iter().map(|term| &term.expr));
                }
            });
            for field in expr.fields() {
                if !found.contains(&field) {
                    found.push(field);
                    pending.extend(syntax[field].kind.counts());
                    if let Some(Atom::Number { low, high, .. }) = syntax[field].kind.atom() {
                        pending.extend([low, high]);
                    }
                }
            }
        }
        found
    }
}

/// Whether the rounds of `repeat` add to a total that a `repeat` around it keeps.
fn adds_to_outer_total(syntax: &Syntax, repeat: FieldId) -> bool {
    let Kind::Repeat(inner) = &syntax[repeat].kind else {
        return false;
    };
    let mut around = syntax.repeats_around(syntax[repeat].block);
    around.any(|(_, outer)| !outer.totals.is_empty())
        && syntax
            .fields()
            .any(|(_, field)| !field.terms.is_empty() && syntax.encloses(inner.body, field.block))
}
