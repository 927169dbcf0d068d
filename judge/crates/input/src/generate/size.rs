//! How large an input should be.

/// What to aim for. The description's own bounds always win.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Size {
    /// The most elements, rows, columns, vertices or rounds. A graph may have twice as many edges.
    pub cap: usize,
    /// How long the lengths are, up to the cap.
    pub lengths: Lengths,
    /// What the other values are like.
    pub values: Values,
}

/// Where lengths fall between their minimum and the cap.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Lengths {
    /// Any length, with the ends and their neighbours favoured.
    Mixed,
    /// Most are as long as they can be.
    Long,
    /// All are as long as they can be.
    Longest,
}

/// Where the other values fall within their bounds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Values {
    /// Any pattern, tiny and extreme ones included.
    Mixed,
    /// No pattern: every value is as likely as any other.
    Uniform,
    /// Within a few of zero, or of the bound nearest to it.
    Tiny,
    /// At and just inside the bounds.
    Extreme,
    /// At the lower bound.
    Lowest,
    /// At the upper bound.
    Highest,
}

impl Size {
    /// Anything that the description allows.
    pub const FULL: Self = Self::up_to(usize::MAX);

    /// Any input with no length above `cap`.
    pub const fn up_to(cap: usize) -> Self {
        Self {
            cap,
            lengths: Lengths::Mixed,
            values: Values::Mixed,
        }
    }
}
