//! Whose a file is, and when it came, as far as the name that an LMS gave it tells.

use crate::late::HandedIn;
use crate::person::Person;

/// What the name of a file or a folder says.
pub(super) struct Label {
    pub person: Person,
    pub handed_in: HandedIn,
    /// The student's own name for it, where the label is put before that.
    pub file: Option<String>,
    /// What may have been misread.
    pub doubt: Option<String>,
}

/// Someone whom the LMS knows by a number.
pub(super) fn numbered(id: &str, name: &str) -> Person {
    Person {
        key: id.into(),
        name: name.into(),
        lms_id: Some(id.into()),
        ..Person::default()
    }
}
