//! The layout of the cache's folder.

/// Everything lies under this name, so that clearing a cache never touches a user's own files.
pub(super) const LAYOUT: &str = "judge-v1";
/// Holds a scratch folder for each running judge.
pub(super) const SESSIONS: &str = "sessions";
/// The value that describes an entry with files.
pub(super) const SUMMARY: &str = "entry.json";

/// One of the cache's subfolders, by which `judge cache` reports its size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CacheKind {
    /// Compiled programs, and what speeds compilers up.
    Builds,
    /// Inputs and answers, and facts about them.
    Tests,
    /// The results of runs.
    Verdicts,
    /// Where compilers and interpreters are.
    Toolchains,
}

impl CacheKind {
    pub(super) const ALL: [Self; 4] = [Self::Builds, Self::Tests, Self::Verdicts, Self::Toolchains];

    /// The subfolder's name.
    pub fn name(self) -> &'static str {
        match self {
            Self::Builds => "builds",
            Self::Tests => "tests",
            Self::Verdicts => "verdicts",
            Self::Toolchains => "toolchains",
        }
    }
}
