//! Samplers: libraries that are loaded as a watcher is, and note a program's stack every 10 ms.
//!
//! Each appends to its file at once, so the program can be stopped at any moment. A sample
//! is a line that starts with `Stack`, then a line for each frame, the innermost first. A frame is
//! `File "a.py", line 3 in main`, or an address such as `0x11a9` in a native program's file, or
//! `library`. A first line `Folder /work/` may name the working folder.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use judge_base::Result;
use judge_problem::RunLimits;
use judge_problem::language::{Language, Source};
use judge_sandbox::Job;

use super::watcher::{FOLDER, Kind, Watcher, write_agent};
use super::workspace::write;
use super::{Builder, Executable};
use crate::cache::cache_error;
use crate::cache::keys::SamplerKey;
use crate::flavor::Flavor;

/// The JVM shows a stack only at a safepoint, and would leave none in a counted loop.
const JAVA_FLAGS: [&str; 3] = [
    "-XX:+IgnoreUnrecognizedVMOptions",
    "-XX:+UseCountedLoopSafepoints",
    "-XX:LoopStripMiningIter=100",
];

impl Builder {
    /// The build that a sampler needs. `None` for a language that has no sampler.
    pub(crate) fn sampled_flavor(language: &Language) -> Option<Flavor> {
        match Kind::of(language)? {
            Kind::Native => Some(Flavor::Sampled),
            Kind::Python | Kind::Java => Some(Flavor::Contest),
            Kind::Node => None,
        }
    }

    /// The job that runs a build of the [`Self::sampled_flavor`] under its sampler, which writes to
    /// the path `samples`.
    pub(crate) fn sampled_job(
        &self,
        program: &Executable,
        limits: RunLimits,
        samples: &str,
    ) -> Result<Job> {
        let mut job = program.job(&[], limits);
        let Some(sampler) = self.sampler(&program.language)? else {
            return Ok(job);
        };
        sampler.attach(&mut job, program.is_project());
        job.env.push(format!("JUDGE_SAMPLES={samples}"));
        if let Some(path) = program.artifact() {
            job.env
                .push(format!("JUDGE_SAMPLED_PROGRAM={}", path.display()));
        }
        if matches!(sampler.kind, Kind::Java) && !program.is_project() {
            job.argv.splice(1..1, JAVA_FLAGS.map(String::from));
        }
        Ok(job)
    }

    /// It is built once for each toolchain.
    fn sampler(&self, language: &Arc<Language>) -> Result<Option<Watcher>> {
        let source = |name: &str, text| Source::from_text(language.clone(), name.as_ref(), text);
        let key = SamplerKey {
            runtime: self.runtime(language)?.digest,
        };
        let cached = |kind, file, make: &dyn Fn(&Path, &Path) -> Result<()>| {
            let fill = |draft: &Path| make(&draft.join(FOLDER), &draft.join(FOLDER).join(file));
            let folder = self.cache().folder_or_fill(&key, fill)?.0.join(FOLDER);
            Ok(Some(Watcher { kind, folder, file }))
        };
        match Kind::of(language) {
            Some(kind @ Kind::Python) => cached(kind, "sitecustomize.py", &|_, file| {
                write(file, include_bytes!("sampler.py"))
            }),
            Some(kind @ Kind::Native) => cached(kind, "libjudge-sampler.so", &|folder, file| {
                let source = source("sampler.c", include_str!("sampler.c"));
                let flags = ["-xc", "-std=gnu11", "-w", "-shared", "-fPIC"];
                let made = self.compile_watcher(&source, &flags, folder)?;
                fs::rename(made, file).map_err(cache_error)
            }),
            Some(kind @ Kind::Java) => cached(kind, "sampler.jar", &|folder, file| {
                let source = source("JudgeSampler.java", include_str!("JudgeSampler.java"));
                let class = self.compile_watcher(&source, &[], folder)?;
                write_agent(&class, file).map_err(cache_error)
            }),
            Some(Kind::Node) | None => Ok(None),
        }
    }
}
