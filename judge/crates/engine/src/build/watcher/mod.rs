//! Watchers: small libraries that a program starts with where its prompts are to be ignored.
//!
//! Whenever the program asks for input, the watcher flushes its output and prints
//! [`judge_compare::ASK`]. That happens in the program's own thread, so the place of each mark
//! depends neither on buffers nor on timing, and is the same at every sandbox level.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use judge_base::{Error, Result};
use judge_problem::language::{Language, Source};
use judge_sandbox::Job;
use zip::write::SimpleFileOptions;

use super::Builder;
use super::compiler::Compilation;
use super::workspace::{Workspace, take, write};
use crate::cache::cache_error;
use crate::cache::keys::WatcherKey;

/// The part of its cache entry that a run can see.
pub(super) const FOLDER: &str = "watcher";
const JAVA_CLASS: &str = "JudgeAsks";

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Native,
    Python,
    Java,
    Node,
}

impl Kind {
    /// A row that is `like` one of these has its watcher.
    pub(super) fn of(language: &Language) -> Option<Self> {
        let mut lineage = std::iter::once(&language.id).chain(&language.ancestors);
        lineage.find_map(|id| match id.as_str() {
            "c" | "cpp" if cfg!(target_os = "linux") => Some(Self::Native),
            "python" => Some(Self::Python),
            "java" => Some(Self::Java),
            "javascript" => Some(Self::Node),
            _ => None,
        })
    }

    /// The name of the file that a program loads.
    fn file(self) -> &'static str {
        match self {
            Self::Native => "libjudge-asks.so",
            Self::Python => "sitecustomize.py",
            Self::Java => "asks.jar",
            Self::Node => "asks.cjs",
        }
    }
}

/// Whether the asks of a program in this language can be seen.
pub(crate) fn can_watch(language: &Language) -> bool {
    Kind::of(language).is_some()
}

/// A watcher in the cache.
#[derive(Clone)]
pub(super) struct Watcher {
    pub(super) kind: Kind,
    pub(super) folder: PathBuf,
    /// The name of the file in it that a program loads.
    pub(super) file: &'static str,
}

impl Watcher {
    /// Makes the job's program start with it. A project starts its runtime from a script of its own.
    pub(super) fn attach(&self, job: &mut Job, is_project: bool) {
        let (folder, name) = (self.folder.display(), self.file);
        let mut put_first = |variable: &str, value: String| {
            let start = format!("{variable}=");
            match job.env.iter_mut().find(|entry| entry.starts_with(&start)) {
                Some(entry) => entry.insert_str(start.len(), &format!("{value}:")),
                None => job.env.push(start + &value),
            }
        };
        match self.kind {
            // A path in `LD_PRELOAD` cannot hold a space.
            Kind::Native => {
                put_first("LD_LIBRARY_PATH", folder.to_string());
                put_first("LD_PRELOAD", name.into());
            }
            Kind::Python => put_first("PYTHONPATH", folder.to_string()),
            Kind::Java if is_project => {
                put_first(
                    "JAVA_TOOL_OPTIONS",
                    format!("\"-javaagent:{folder}/{name}\""),
                );
            }
            Kind::Node if is_project => {
                put_first("NODE_OPTIONS", format!("--require=\"{folder}/{name}\""));
            }
            Kind::Java => job.argv.insert(1, format!("-javaagent:{folder}/{name}")),
            Kind::Node => job.argv.insert(1, format!("--require={folder}/{name}")),
        }
        job.readable = job.readable.with(&self.folder);
    }
}

impl Builder {
    /// The watcher that a source needs, which is built once for each toolchain.
    pub(super) fn watcher(&self, source: &Source) -> Result<Option<Watcher>> {
        let language = &source.language;
        let Some(kind) = Kind::of(language).filter(|_| source.watches_input) else {
            return Ok(None);
        };
        let make = || {
            let key = WatcherKey {
                runtime: self.runtime(language)?.digest,
            };
            let fill = |draft: &Path| self.make_watcher(kind, language, &draft.join(FOLDER));
            let folder = self.cache().folder_or_fill(&key, fill)?.0.join(FOLDER);
            let file = kind.file();
            Ok(Watcher { kind, folder, file })
        };
        self.watchers.get(language.id.clone(), make).map(Some)
    }

    fn make_watcher(&self, kind: Kind, language: &Arc<Language>, folder: &Path) -> Result<()> {
        let file = folder.join(kind.file());
        match kind {
            Kind::Python => write(&file, include_bytes!("asks.py")),
            Kind::Node => write(&file, include_bytes!("asks.cjs")),
            Kind::Native => {
                let flags = ["-w", "-shared", "-fPIC", "-Wl,--no-as-needed,-ldl"];
                let source =
                    Source::from_text(language.clone(), "asks.c".as_ref(), include_str!("asks.c"));
                let made = self.compile_watcher(&source, &flags, folder)?;
                fs::rename(made, file).map_err(cache_error)
            }
            Kind::Java => {
                let name = format!("{JAVA_CLASS}.java");
                let source = Source::from_text(
                    language.clone(),
                    name.as_ref(),
                    include_str!("JudgeAsks.java"),
                );
                let class = self.compile_watcher(&source, &[], folder)?;
                write_agent(&class, &file).map_err(cache_error)
            }
        }
    }

    /// Compiles by the row's own command, and returns the one file that it makes.
    pub(super) fn compile_watcher(
        &self,
        source: &Source,
        flags: &[&str],
        folder: &Path,
    ) -> Result<PathBuf> {
        let (language, workspace) = (&source.language, Workspace::new(self.cache(), source)?);
        let runtime = self.runtime(language)?;
        let sources = vec![format!("./{}", source.entry().name)];
        let mut compilation = Compilation::new(language, &runtime, sources);
        compilation.flags = flags.iter().map(ToString::to_string).collect();
        let outcome = compilation.run(&self.runner, &workspace)?;
        let artifact = language.artifact.as_deref().unwrap_or_default();
        match &take(workspace.path(), artifact, folder)?[..] {
            [made] if outcome.succeeded() => Ok(folder.join(made)),
            _ => Err(Error::machine(format!(
                "prompts cannot be ignored in {}, as its compiler does not build the library that finds them:\n{}",
                language.name,
                outcome.stderr.trim_end()
            ))),
        }
    }
}

pub(super) fn write_agent(class: &Path, jar: &Path) -> io::Result<()> {
    let name = class.file_stem().unwrap_or_default().display();
    let mut archive = zip::ZipWriter::new(File::create(jar)?);
    archive.start_file("META-INF/MANIFEST.MF", SimpleFileOptions::default())?;
    writeln!(archive, "Premain-Class: {name}")?;
    archive.start_file(format!("{name}.class"), SimpleFileOptions::default())?;
    archive.write_all(&fs::read(class)?)?;
    archive.finish()?;
    Ok(())
}
