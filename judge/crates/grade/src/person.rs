//! A student, as a download or a worksheet describes them.

#[derive(Clone, Default)]
pub(crate) struct Person {
    /// What tells this student from the others in the download.
    pub key: String,
    /// Empty where the download has none.
    pub name: String,
    pub email: Option<String>,
    pub lms_id: Option<String>,
    /// Whether the key is a whole login, in which no other id is to be looked for.
    pub is_login: bool,
}
