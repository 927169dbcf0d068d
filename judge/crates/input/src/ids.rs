//! The numbers by which the parts of a description refer to each other.

/// A field's place in the order written.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct FieldId(pub usize);

/// A block's place in the order written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct BlockId(pub usize);

impl BlockId {
    pub(crate) const ROOT: Self = Self(0);
}
