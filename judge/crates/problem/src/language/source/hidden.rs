//! The files that were kept from a source, and how a failed build or run explains them.

use std::path::PathBuf;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::Source;

/// A file that a source asks for and that exists, but that it is not given.
#[derive(Clone, Debug)]
pub(in crate::language) struct HiddenFile {
    /// What the source calls it.
    pub wanted_as: String,
    pub path: PathBuf,
    pub reason: WhyHidden,
}

#[derive(Clone, Copy, Debug)]
pub(in crate::language) enum WhyHidden {
    OtherProgram,
    MayBeATest,
    NoHeader,
    HeaderElsewhere,
    ModuleBeside,
}

impl WhyHidden {
    fn in_words(self) -> &'static str {
        match self {
            Self::OtherProgram => "it is another program, or a part of the problem",
            Self::MayBeATest => "it is named like a test, or lies in a problem",
            Self::NoHeader => "it lies elsewhere and is no header; name its folder with -I",
            Self::HeaderElsewhere => {
                "it lies outside the program's folder; name its folder with -I"
            }
            Self::ModuleBeside => {
                "it may be someone else's; name the program's folder, with --project"
            }
        }
    }
}

impl Source {
    /// A sentence for each file that exists but was kept from it, if `log` speaks of that file.
    pub fn hidden_files_named_in(&self, log: &str) -> Vec<String> {
        static MISSING: LazyLock<Regex> = LazyLock::new(|| {
            let words = "(?i)no such file|not found|no module|cannot find|symbol:|not exist|denied";
            Regex::new(words).expect("a valid pattern")
        });
        let is_named = |file: &&HiddenFile| {
            let mut lines = log.lines().filter(|line| line.contains(&file.wanted_as));
            lines.any(|line| MISSING.is_match(line))
        };
        let named = self.hidden.iter().filter(is_named);
        let mut sentences = Vec::from_iter(named.map(|file| {
            let (path, reason) = (file.path.display(), file.reason.in_words());
            format!("{path} exists, but the judge hid it: {reason}")
        }));
        sentences.sort();
        sentences.dedup();
        sentences
    }
}
