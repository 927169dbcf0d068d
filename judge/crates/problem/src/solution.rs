//! A source as a problem wants it built.

use std::ops::Deref;

use crate::language::{Source, SourceDefect};
use crate::model::Problem;
use crate::program::Program;

/// A source together with its problem's driver.
///
/// Only a [`Problem`] makes one, and the engine judges nothing else, so that no caller can forget
/// the driver or the list of allowed languages.
#[derive(Clone, Debug)]
pub struct Solution(Source);

impl Deref for Solution {
    type Target = Source;

    fn deref(&self) -> &Source {
        &self.0
    }
}

impl Solution {
    /// The same solution, made to mark its asks for input whatever its problem says.
    pub fn watched(&self) -> Self {
        Self(self.0.watched())
    }
}

impl Problem {
    /// Adds the problem's files, and its driver for the source's language. A source in a language
    /// that the problem does not allow, or over its limit on code, gets a defect, and so a CE.
    pub fn prepare_solution(&self, source: &Source) -> Solution {
        let language = &source.language;
        if let Some(allowed) = &self.languages
            && !allowed.contains(&language.id)
            && !self.is_reference(source)
        {
            let mut refused = source.clone();
            refused.defect = Some(SourceDefect::LanguageNotAllowed {
                language: language.name.clone(),
                allowed: allowed.clone(),
            });
            return Solution(refused);
        }
        let texts = source.own_files().map(|file| file.text.len());
        let size: usize = texts
            .chain(source.data.iter().map(|file| file.bytes.len()))
            .sum();
        if let Some(limit) = self.package.code_limit
            && size as u64 > limit.0
        {
            let mut refused = source.clone();
            refused.defect = Some(SourceDefect::OverCodeLimit(limit.0));
            return Solution(refused);
        }
        Solution(self.with_own_files(source))
    }

    /// Whether a source is the reference, or a mutant of it.
    fn is_reference(&self, source: &Source) -> bool {
        let path = &source.own_entry().path;
        matches!(&self.reference, Some(Program::Source(own)) if own.own_entry().path == *path)
    }

    /// The source with the driver and the data, whatever its language.
    pub(crate) fn with_own_files(&self, source: &Source) -> Source {
        let language = &source.language;
        let lineage = std::iter::once(&language.id).chain(&language.ancestors);
        let mut folders = lineage.map(String::as_str).chain(["default"]);
        let folder = folders.find(|name| self.drivers.contains_key(*name));
        let mut whole = match folder.map(|name| &self.drivers[name]) {
            Some(driver) if !source.files.iter().any(|file| file.is_driver) => {
                source.with_driver(driver)
            }
            _ => source.clone(),
        };
        if let Some(calls) = &self.calls {
            whole = calls.with_driver(&whole, self.description());
        }
        if let Some(suite) = &self.unit {
            whole = suite.around(whole);
        }
        whole.lay_over(&self.data);
        if let Some(data) = folder.and_then(|name| self.package.included_data.get(name)) {
            whole.lay_over(data);
        }
        whole.compiler_guarantee = self.package.compiler_guarantee;
        whole.watches_input = self.leniency.ignores_prompts;
        whole.flags = self
            .build
            .as_ref()
            .and_then(|build| build.flags_for(language).cloned());
        whole
    }

    /// The reference, if it has source files. It got its driver when the problem was loaded.
    pub fn reference_solution(&self) -> Option<Solution> {
        match self.reference.as_ref()? {
            Program::Source(source) => Some(Solution(Source::clone(source))),
            Program::Builtin { .. } => None,
        }
    }

    /// The program that lists its suite's tests: the reference, or else an empty submission.
    pub fn unit_lister(&self) -> Option<Solution> {
        let nothing = self.unit.as_ref()?.empty_submission()?;
        Some(
            self.reference_solution()
                .unwrap_or_else(|| self.prepare_solution(&nothing)),
        )
    }
}
