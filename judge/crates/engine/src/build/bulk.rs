//! Compiles many Java programs in one JVM, whose start costs several times as much as a small program.
//!
//! The compiler runs none of their code, and gives each a class path of its own. Only successes are
//! kept: whatever fails, or is not reached within the limits of one build, is compiled alone later.

use std::fs;
use std::path::Path;

use judge_base::Result;
use judge_problem::language::Source;
use rayon::prelude::*;

use super::compile::collect;
use super::compiler::Compilation;
use super::self_test::self_test_source;
use super::workspace::Workspace;
use super::{Builder, PROGRAM_FOLDER};
use crate::cache::cache_error;
use crate::event::Event;
use crate::flavor::Flavor;

const DRIVER: &str = include_str!("Bulk.java");
/// Fewer are quicker one by one.
const FEWEST: usize = 4;
const MOST: usize = 64;

impl Builder {
    pub(super) fn build_in_bulk(&self, mut sources: Vec<&Source>) {
        sources.retain(|source| !source.language.bulk.is_empty());
        sources.sort_by_key(|source| &source.language.id);
        for alike in sources.chunk_by(|a, b| a.language.id == b.language.id) {
            if alike.len() < FEWEST {
                continue;
            }
            // Our own programs are soon needed, and every worker would wait for them.
            let language = &alike[0].language;
            let server = (self.warm_server)(language);
            let mut ours = Vec::from_iter(self_test_source(language).into_iter().chain(server));
            ours.retain(|source| {
                let key = self.build_key(source, Flavor::Contest);
                key.is_ok_and(|key| !self.cache().has_folder(&key))
            });
            let all = Vec::from_iter(ours.iter().chain(alike.iter().copied()));
            // An error shows again, and is reported, when each is built alone.
            (all.par_chunks(self.bulk_size(all.len())))
                .for_each(|part| drop(self.build_together(part)));
        }
    }

    /// How many of `count` compilations each JVM is to do, so that the workers finish together.
    pub(crate) fn bulk_size(&self, count: usize) -> usize {
        let parts = count.div_ceil(MOST).next_multiple_of(self.runner.jobs());
        count.div_ceil(parts.min(count / FEWEST).max(1)).max(1)
    }

    fn build_together(&self, sources: &[&Source]) -> Result<()> {
        let language = &sources[0].language;
        self.emit(Event::Activity(format_args!(
            "compiling {} {} programs",
            sources.len(),
            language.name
        )));
        let driver = Source::from_text(language.clone(), Path::new("Bulk.java"), DRIVER);
        let workspace = Workspace::new(self.cache(), &driver)?;
        let mut arguments = vec![driver.entry().name.clone()];
        let folder = |number: usize| workspace.path().join(number.to_string());
        for (number, source) in sources.iter().enumerate() {
            Workspace::write_sources(source, &folder(number))?;
            let names: Vec<_> = source.compiled().iter().map(|file| &*file.name).collect();
            fs::write(folder(number).with_extension("sources"), names.join("\0"))
                .map_err(cache_error)?;
            arguments.push(number.to_string());
        }
        let runtime = self.runtime(language)?;
        let mut compilation = Compilation::new(language, &runtime, arguments);
        compilation.command = &language.bulk;
        compilation.run(&self.runner, &workspace)?;
        for (number, source) in sources.iter().enumerate() {
            if folder(number).with_extension("built").exists() {
                let key = self.build_key(source, Flavor::Contest)?;
                let draft = self.cache().scratch_folder()?;
                let program = draft.path().join(PROGRAM_FOLDER);
                if let summary @ Ok(_) = collect(source, &folder(number), &program)? {
                    _ = self.cache().put_folder(&key, draft, summary)?;
                }
            }
        }
        Ok(())
    }
}
