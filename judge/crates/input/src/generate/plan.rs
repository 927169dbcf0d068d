//! What generation works out once for a description: the part each field plays, and the
//! conditions to look ahead to when choosing its value.

use super::range::Range;
use crate::expr::Expr;
use crate::ids::FieldId;

/// All that is worked out for one description.
#[derive(Debug, Clone, Default)]
pub(crate) struct Plan {
    pub fields: Vec<FieldPlan>,
    /// For each total, the fields that add to it and what they add.
    pub terms: Vec<Vec<Term>>,
    /// For each block, the memory that a pass through it takes, apart from cells and inner blocks.
    pub pass_bytes: Vec<u64>,
}

/// What is worked out for one field.
#[derive(Debug, Clone)]
pub(crate) struct FieldPlan {
    pub role: Role,
    /// Holds every value of the field's cells in any valid input.
    pub range: Range,
    pub constraints: Vec<Constraint>,
    /// The memory that each of its cells or edges takes.
    pub cell_bytes: u64,
    /// Whether its size is drawn alike in every round, so that early rounds foretell the rest.
    pub is_steady: bool,
    pub drift: Option<Drift>,
    /// Whether its constraints say the same in every round of the innermost `repeat`.
    pub is_steered_alike: bool,
    /// The cells, counts and sums of the field that its constraints and totals look at.
    pub aspects: Vec<Expr>,
    /// The pairs of brackets in its alphabet, and the blank.
    pub brackets: Vec<(i64, i64)>,
    pub blank: Option<i64>,
}

/// The way in which a value must move from round to round.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Drift {
    Up,
    Down,
}

/// What later fields use a field's value for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Role {
    Value,
    /// It bounds other values, like the side of a board that is not in the input.
    Limit,
    /// It counts edges.
    Edges,
    /// It counts elements, rows, vertices or rounds.
    Length,
    /// It counts rounds that share a total, so fewer of them can each be larger.
    Cases,
}

/// A condition that a field's value bears on.
#[derive(Debug, Clone)]
pub(crate) struct Constraint {
    pub condition: Expr,
    /// `None` for a mere preference, which is dropped when it cannot be met.
    pub text: Option<String>,
}

/// What a field adds to a total.
#[derive(Debug, Clone)]
pub(crate) struct Term {
    pub field: FieldId,
    pub expr: Expr,
    /// The blocks' owners around it, innermost first, and what one pass through each may add.
    pub owners: Vec<(FieldId, Range)>,
}
