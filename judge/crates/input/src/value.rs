//! A parsed input: a tree of values that mirrors its description.
//!
//! Every value is an `i64`. An integer is itself, a real is counted in units of its last digit,
//! and a letter or a choice is its position in its list, so 0 is always the first one.

/// One value for each field of the description's root block, in order.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Input {
    pub(super) values: Vec<Value>,
}

/// The value of one field. The variants match those of `Kind`.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) enum Value {
    Scalar(i64),
    /// An array, a permutation or a string.
    List(Vec<i64>),
    Grid(Box<Cells>),
    Graph(Box<Edges>),
    Repeat(Box<Rounds>),
    Either(Box<Branch>),
}

/// A grid's cells, row by row.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Cells {
    pub rows: usize,
    pub columns: usize,
    pub cells: Vec<i64>,
}

/// An edge list. Vertices count from 0 here, whatever the text counts from.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Edges {
    pub ends: Vec<[u32; 2]>,
    /// One for each edge, or none.
    pub weights: Vec<i64>,
}

/// The rounds of a `repeat`, stored end to end to save an allocation for each.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Rounds {
    pub count: usize,
    /// Each round gives one value for each field of the block.
    pub values: Vec<Value>,
}

/// The alternative that an `either` took, and one value for each of its fields.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Branch {
    pub taken: usize,
    pub values: Vec<Value>,
}

impl Value {
    /// The numbers that the field holds directly; for a graph, its weights.
    pub(crate) fn cells(&self) -> &[i64] {
        match self {
            Self::Scalar(value) => std::slice::from_ref(value),
            Self::List(cells) => cells,
            Self::Grid(grid) => &grid.cells,
            Self::Graph(edges) => &edges.weights,
            Self::Repeat(_) | Self::Either(_) => &[],
        }
    }

    pub(crate) fn cells_mut(&mut self) -> &mut [i64] {
        match self {
            Self::Scalar(value) => std::slice::from_mut(value),
            Self::List(cells) => cells,
            Self::Grid(grid) => &mut grid.cells,
            Self::Graph(edges) => &mut edges.weights,
            Self::Repeat(_) | Self::Either(_) => &mut [],
        }
    }
}

impl Rounds {
    /// The values of one round, counted from 0.
    pub(crate) fn round(&self, index: usize) -> &[Value] {
        let width = self.values.len() / self.count;
        &self.values[index * width..][..width]
    }
}

impl Cells {
    pub(crate) fn on_border(&self, index: usize) -> bool {
        let (row, column) = (index / self.columns, index % self.columns);
        row == 0 || column == 0 || row + 1 == self.rows || column + 1 == self.columns
    }
}
