//! A failure's cause and its place in the source.

use judge_base::FailureCause;
use judge_problem::language::{Source, SourceFile};
use regex_lite::Regex;
use serde::{Deserialize, Serialize};

use crate::result::Explanation;

/// The most characters that are quoted of a runtime's or a compiler's message.
pub(super) const LONGEST_MESSAGE: usize = 300;

/// A cause, and where it lies among the files as they were built.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Diagnosis {
    pub(crate) cause: FailureCause,
    pub(crate) text: String,
    /// See [`Explanation::without_values`].
    pub(super) without_values: Option<String>,
    /// The file's name in the build, and the line.
    pub place: Option<(String, u32)>,
}

impl Diagnosis {
    pub(super) fn new(
        cause: FailureCause,
        text: String,
        place: Option<(&SourceFile, u32)>,
    ) -> Self {
        Self {
            cause,
            text,
            without_values: None,
            place: place.map(|(file, line)| (file.name.clone(), line)),
        }
    }

    /// Declares that the text holds nothing that a test gave rise to.
    pub(super) fn without_values(self) -> Self {
        Self {
            without_values: Some(self.text.clone()),
            ..self
        }
    }

    /// Puts it in the user's terms: their file names, and the place before the sentence.
    pub fn into_explanation(mut self, source: &Source) -> Explanation {
        self.text = source.with_own_names(&self.text);
        self.located(source)
    }

    /// Like [`Self::into_explanation`], for a text that has the user's names already.
    pub(super) fn located(self, source: &Source) -> Explanation {
        let Self {
            cause,
            text,
            without_values,
            place,
        } = self;
        let place = place.and_then(|(name, line)| Some((source.file_called(&name)?, line)));
        let Some((file, line)) = place else {
            return Explanation {
                cause: Some(cause),
                without_values,
                ..Explanation::plain(text)
            };
        };
        let name = file.path.file_name().unwrap_or_default().display();
        Explanation {
            text: match source.own_files().count() {
                1 => format!("line {line}: {text}"),
                _ => format!("{name}, line {line}: {text}"),
            },
            file: Some(file.path.display().to_string()),
            line: Some(line),
            message: Some(text),
            cause: Some(cause),
            without_values,
        }
    }
}

/// The matches of a pattern with the groups `file` and `line` that lie in the student's files.
pub(super) fn own_places<'a>(
    source: &'a Source,
    pattern: &'a Regex,
    text: &'a str,
) -> impl Iterator<Item = (&'a SourceFile, u32)> {
    pattern.captures_iter(text).filter_map(|found| {
        let file = source.file_called(found.name("file")?.as_str())?;
        let line = found.name("line")?.as_str().parse().ok()?;
        (!file.is_driver).then_some((file, line))
    })
}

/// A file's line, counted from 1.
pub(super) fn line_of(file: &SourceFile, number: u32) -> Option<&str> {
    file.text.lines().nth((number as usize).checked_sub(1)?)
}

/// The names, keywords and numbers in a text.
pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
        .filter(|word| !word.is_empty())
}
