//! Marks and comments by hand, which live in `marks.csv`.
//!
//! [`MarksFile`] reads that file against a class, and changes single rows of it. The rows are then
//! copied into the gradebook, and the totals follow from the gradebook alone, so new marks run no
//! program.

mod apply;
mod cell;
mod concerns;
mod edit;
mod file;
mod removed;
mod scheme;
mod sheet;
mod version;

pub(crate) use apply::{History, apply};
pub use edit::{Change, Edit};
pub use file::{DEFAULT_NAME, MarksFile};
pub(crate) use removed::keep_rows;
pub(crate) use sheet::Marks;
pub use version::is_outdated;

pub use crate::gradebook::{ADJUST, HandMark, ManualItem, Mark, TOTAL};
