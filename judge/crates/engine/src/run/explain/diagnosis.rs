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
            place: place.map(|(file, line)| (file.name.clone(), line)),
        }
    }

    /// Puts it in the user's terms: their file names, and the place before the sentence.
    pub fn into_explanation(mut self, source: &Source) -> Explanation {
        self.text = source.with_own_names(&self.text);
        self.located(source)
    }

    /// Like [`Self::into_explanation`], for a text that has the user's names already.
    pub(super) fn located(self, source: &Source) -> Explanation {
        let Self { cause, text, place } = self;
        let place = place.and_then(|(name, line)| Some((source.file_called(&name)?, line)));
        let Some((file, line)) = place else {
            return Explanation {
                cause: Some(cause),
                ..Explanation::plain(text)
            };
        };
        let name = file.path.file_name().unwrap_or_default().display();
        Explanation {
            text: match source.files.len() {
                1 => format!("line {line}: {text}"),
                _ => format!("{name}, line {line}: {text}"),
            },
            file: Some(file.path.display().to_string()),
            line: Some(line),
            message: Some(text),
            cause: Some(cause),
        }
    }
}

/// The matches of a pattern with the groups `file` and `line` that lie in the submission.
pub(super) fn own_places<'a>(
    source: &'a Source,
    pattern: &'a Regex,
    text: &'a str,
) -> impl Iterator<Item = (&'a SourceFile, u32)> {
    pattern.captures_iter(text).filter_map(|found| {
        let file = source.file_called(found.name("file")?.as_str())?;
        Some((file, found.name("line")?.as_str().parse().ok()?))
    })
}
