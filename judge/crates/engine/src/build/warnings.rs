//! Asks the compiler for its warnings.

use judge_base::Result;
use judge_problem::language::Source;

use super::Builder;
use super::compiler::{Compilation, flags};
use super::workspace::Workspace;
use crate::flavor::Flavor;

impl Builder {
    /// Compiles a source once more, with its language's `warnings` flags, and gives the log. The
    /// program is thrown away, and nothing is cached.
    pub(crate) fn warnings(&self, source: &Source) -> Result<String> {
        let language = &*source.language;
        let runtime = self.runtime(language)?;
        let mut compilation = Compilation::of_source(source, &runtime);
        compilation.flags = flags(language, &runtime, Flavor::Contest, None);
        compilation.flags.extend_from_slice(&language.warnings);
        if let Some(header) = self.precompiled_header(source, Flavor::Contest)? {
            compilation.flags.extend(header.flags());
            compilation.readable = runtime.readable.with(&header.folder);
        }
        let workspace = Workspace::new(self.cache(), source)?;
        Ok(compilation.run(&self.runner, &workspace)?.stderr)
    }
}
