//! What the check of a list, a grid or a graph reports when a promise is broken.

/// A broken promise.
pub(crate) struct Flaw {
    /// The cell or edge to blame, counted from 0.
    pub at: Option<usize>,
    pub complaint: String,
}

pub(crate) fn flaw(at: Option<usize>, complaint: impl Into<String>) -> Result<(), Flaw> {
    Err(Flaw {
        at,
        complaint: complaint.into(),
    })
}
