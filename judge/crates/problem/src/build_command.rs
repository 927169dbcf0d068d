//! A course's own command that builds a submission, such as `make`.

use serde::{Deserialize, Serialize};

/// A command that builds a submission in its own folder.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BuildCommand {
    /// The program and its arguments. There is at least one.
    pub words: Vec<String>,
    /// The program that it makes, as a plain path in that folder.
    pub artifact: String,
}

impl BuildCommand {
    /// Whether the program that it starts is `make`.
    pub fn is_make(&self) -> bool {
        self.words.first().is_some_and(|word| word == "make")
    }

    /// Whether it reads the Makefile of the folder in which it is started.
    pub fn reads_own_makefile(&self) -> bool {
        const REDIRECTING: [&str; 5] = ["-C", "-f", "--directory", "--file", "--makefile"];
        let redirects = |word: &String| REDIRECTING.iter().any(|flag| word.starts_with(flag));
        self.is_make() && !self.words.iter().any(redirects)
    }
}
