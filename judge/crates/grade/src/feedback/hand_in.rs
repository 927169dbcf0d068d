//! Tells a student what to hand in for a problem.

use crate::gradebook::HandIn;

impl HandIn {
    pub(super) fn in_words(&self, id: &str) -> String {
        let language = match &self.languages[..] {
            [] => String::new(),
            names => format!(" in {}", names.join(" or ")),
        };
        let name = match &self.files[..] {
            [] => format!("`{id}` with its language's ending, such as `{id}.py` or `{id}.c`"),
            names => format!("`{}`", names.join("` or `")),
        };
        format!(
            "Hand in the source code{language}, as a file called {name}. It may be in a zip. A PDF, \
             a picture or a name that ends in `.txt` cannot be run."
        )
    }
}
