//! Compiles many Java programs in one JVM, whose start costs several times as much as a small program.
//!
//! The compiler runs none of their code, and gives each a class path of its own. Only successes are
//! kept: whatever fails, or is not reached within the limits of one build, is compiled alone later.

use std::fs;
use std::path::Path;

use judge_base::Result;
use judge_problem::language::Source;
use rayon::prelude::*;

use super::PROGRAM_FOLDER;
use super::compile::{BUILD_LIMITS, Compilation};
use super::workspace::Workspace;
use crate::cache::{Key, Shelf};
use crate::{Engine, Event};

const DRIVER: &str = include_str!("Bulk.java");
/// Fewer are quicker one by one.
const FEWEST: usize = 4;
const MOST: usize = 50;

impl Engine {
    pub(super) fn build_in_bulk(&self, mut builds: Vec<(Key, &Source)>) {
        builds.retain(|(_, source)| !source.language.bulk.is_empty());
        builds.sort_by_key(|(_, source)| &source.language.id);
        for alike in builds.chunk_by(|a, b| a.1.language.id == b.1.language.id) {
            let size = alike.len().div_ceil(self.jobs()).clamp(FEWEST, MOST);
            let parts = alike.par_chunks(size).filter(|part| part.len() >= FEWEST);
            // An error shows again, and is reported, when each is built alone.
            self.on_workers(|| parts.for_each(|part| drop(self.build_together(part))));
        }
    }

    fn build_together(&self, builds: &[(Key, &Source)]) -> Result<()> {
        let language = &builds[0].1.language;
        self.tell(Event::Activity(format_args!(
            "compiling {} {} programs",
            builds.len(),
            language.name
        )));
        let driver = Source::from_text(language.clone(), Path::new("Bulk.java"), DRIVER);
        let workspace = Workspace::new(&self.cache, &driver)?;
        let mut arguments = vec![driver.entry().name.clone()];
        let folder = |number: usize| workspace.path().join(number.to_string());
        for (number, (_, source)) in builds.iter().enumerate() {
            Workspace::write_sources(source, &folder(number))?;
            let names: Vec<_> = source.compiled().iter().map(|file| &*file.name).collect();
            fs::write(folder(number).with_extension("sources"), names.join("\0"))?;
            arguments.push(number.to_string());
        }
        let runtime = self.runtime(language)?;
        let compilation = Compilation {
            language,
            command: &language.bulk,
            runtime: &runtime,
            view: &runtime.view,
            flags: Vec::new(),
            warm_flags: &[],
            sources: arguments,
            limits: BUILD_LIMITS,
        };
        self.run_compiler(compilation, &workspace)?;
        for (number, (key, source)) in builds.iter().enumerate() {
            if folder(number).with_extension("built").exists() {
                self.cache.entry_or_fill(Shelf::Builds, *key, |draft| {
                    Self::collect(source, &folder(number), &draft.join(PROGRAM_FOLDER))
                })?;
            }
        }
        Ok(())
    }
}
