//! Builds a source into something that can be run, once, and keeps the result.

mod bulk;
mod compile;
mod includes;
mod precompile;
mod self_test;
mod workspace;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use judge_base::Result;
use judge_problem::language::{Language, Source};
pub use precompile::Header;
use serde::{Deserialize, Serialize};

use super::memo::Memo;
use super::{Engine, Event, Runtime};
use crate::cache::{Key, Shelf};

/// The part of a cache entry that a run can see.
const PROGRAM_FOLDER: &str = "program";
const STDOUT_NAMES: [&str; 3] = ["/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub enum Flavor {
    Contest,
    /// With the language's run-time checks, to explain a failure.
    Sanitized,
}

pub struct Executable {
    pub(super) language: Arc<Language>,
    pub(super) runtime: Arc<Runtime>,
    pub(super) folder: PathBuf,
    /// The file or class that starts the program.
    pub(super) entry: String,
    pub(super) any_exit_code: bool,
    pub(super) reopens_stdout: bool,
}

#[derive(Clone)]
pub struct Built {
    /// The program, or the compiler's complaint.
    pub program: Result<Arc<Executable>, String>,
    pub was_cached: bool,
}

/// What the cache keeps of a build: its entry point, or the compiler's complaint.
#[derive(Serialize, Deserialize)]
enum Summary {
    Ready { entry: String },
    Failed { log: String },
}

#[derive(Default)]
pub struct Builds {
    done: Memo<Key, Result<Built>>,
    warm_folders: Memo<Key, Result<PathBuf>>,
    /// How many builds have wanted each header that is not precompiled.
    header_demand: Mutex<HashMap<Key, precompile::Demand>>,
}

impl Engine {
    pub fn build(&self, source: &Source, flavor: Flavor) -> Result<Built> {
        let key = self.build_key(source, flavor)?;
        let mut built = self.builds.done.get(key, || {
            let name = source.entry().path.display();
            self.tell(Event::Activity(format_args!("compiling {name}")));
            // A broken toolchain fails everyone, and that is nobody's CE.
            self.build_once(key, source, flavor, |_| {
                self.require_working_compiler(&source.language)
            })
        })?;
        built.program = built.program.map_err(|log| source.with_own_names(&log));
        Ok(built)
    }

    /// Does ahead what the builds of a batch can share.
    pub fn expect_builds<'a>(&self, sources: impl Iterator<Item = &'a Source>) {
        let mut seen = HashSet::new();
        let unbuilt = sources.filter_map(|source| {
            let key = self.build_key(source, Flavor::Contest).ok()?;
            let is_new =
                seen.insert(key) && self.cache.entry::<Summary>(Shelf::Builds, key).is_none();
            (is_new && source.defect.is_none()).then_some((key, source))
        });
        let unbuilt: Vec<_> = unbuilt.collect();
        unbuilt
            .iter()
            .for_each(|(_, source)| self.expect_headers(source));
        self.build_in_bulk(unbuilt);
    }

    fn build_key(&self, source: &Source, flavor: Flavor) -> Result<Key> {
        Ok(Key::of(&(self.source_key(source)?, flavor)))
    }

    fn build_once(
        &self,
        key: Key,
        source: &Source,
        flavor: Flavor,
        before_failing: impl FnOnce(&str) -> Result<()>,
    ) -> Result<Built> {
        let runtime = self.runtime(&source.language)?;
        let mut was_cached = true;
        let (folder, summary) = self
            .cache
            .entry_or_fill(Shelf::Builds, key, |draft: &Path| {
                was_cached = false;
                let summary = match &source.defect {
                    Some(defect) => Summary::Failed {
                        log: defect.clone(),
                    },
                    None => self.compile(source, flavor, &runtime, &draft.join(PROGRAM_FOLDER))?,
                };
                if let Summary::Failed { log } = &summary {
                    before_failing(log)?;
                }
                Ok::<_, judge_base::Error>(summary)
            })?;
        let language = &source.language;
        let program = match summary {
            Summary::Failed { log } => Err(log),
            Summary::Ready { entry } => Ok(Arc::new(Executable {
                any_exit_code: source
                    .files
                    .iter()
                    .any(|file| language.leaves_exit_code_open(&file.text)),
                reopens_stdout: source
                    .files
                    .iter()
                    .any(|file| STDOUT_NAMES.iter().any(|name| file.text.contains(name))),
                language: language.clone(),
                runtime,
                folder: folder.join(PROGRAM_FOLDER),
                entry,
            })),
        };
        Ok(Built {
            program,
            was_cached,
        })
    }
}
