//! A language's own small program. It tells a broken toolchain from a broken submission, and fills
//! the compiler's cache.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use judge_base::text::clip;
use judge_base::{Error, Result};
use judge_problem::language::{Language, Source};
use judge_problem::{Limits, RunLimits};

use super::compiler::{BUILD_TIME, Compilation, flags};
use super::workspace::{Workspace, take};
use super::{Builder, CompileFailure, Executable};
use crate::cache::cache_error;
use crate::cache::keys::{ColdBuildsKey, QuickRunKey, WarmFolderKey};
use crate::flavor::Flavor;
use crate::runner::ending_in_words;

pub(super) fn self_test_source(language: &Arc<Language>) -> Option<Source> {
    let text = language.self_test.as_ref()?;
    Some(Source::from_text(
        language.clone(),
        Path::new("self-test"),
        text,
    ))
}

impl Builder {
    pub(super) fn require_working_compiler(&self, language: &Arc<Language>) -> Result<()> {
        self.build_self_test(language).map(drop)
    }

    fn build_self_test(&self, language: &Arc<Language>) -> Result<Option<Arc<Executable>>> {
        let broken = |failure: &CompileFailure| {
            Error::machine(format!(
                "the {} compiler cannot build even a trivial program; {}\n{}",
                language.name,
                language.install,
                clip(&failure.to_string(), 10, 200)
            ))
        };
        let build = |source| {
            // Failing keeps the result out of the cache.
            let built =
                self.build_or_fetch(&source, Flavor::Contest, |failure| Err(broken(failure)))?;
            built.program.map_err(|failure| broken(&failure))
        };
        self.self_test_builds.get(language.id.clone(), || {
            let built = self_test_source(language).map(build).transpose();
            // A teacher's flags may forbid what the self-test does.
            if let (Err(Error::Machine(_)), Some(text)) = (&built, &language.empty_program) {
                let source = Source::from_text(language.clone(), Path::new("self-test"), text);
                return build(source).map(|_| None);
            }
            built
        })
    }

    /// Succeeds when a trivial program of the language builds, and runs under these limits.
    pub fn self_test(&self, language: &Arc<Language>, limits: RunLimits) -> Result<()> {
        self.self_tests
            .get((language.id.clone(), limits.memory), || {
                self.run_self_test(language, &language.run, limits)
            })
    }

    pub(super) fn has_working_quick_run(&self, language: &Arc<Language>) -> bool {
        let limits = Limits::default().for_language(language);
        let test = || {
            let key = QuickRunKey {
                runtime: self.runtime(language)?.digest,
            };
            let run = || self.run_self_test(language, &language.quick_run, limits);
            Ok(self.cache().get_or_compute(&key, run).is_ok())
        };
        self.working_quick_runs
            .get(language.id.clone(), test)
            .unwrap_or(false)
    }

    fn run_self_test(
        &self,
        language: &Arc<Language>,
        command: &[String],
        limits: RunLimits,
    ) -> Result<()> {
        let Some(program) = self.build_self_test(language)? else {
            return Ok(());
        };
        // Only starting is in question, not how long it takes.
        let job = program.job_with_command(
            command,
            RunLimits {
                time: BUILD_TIME,
                ..limits
            },
        );
        let run = self.runner.execute(&job, &b"1 2\n".to_vec().into())?;
        let output = run.stdout_start(1024)?;
        if output.trim() == "3" && run.outcome.succeeded() {
            return Ok(());
        }
        Err(Error::machine(format!(
            "{} cannot run even a trivial program here: {}\n{}",
            language.name,
            ending_in_words(&run.outcome, &job.limits),
            clip(&(output + &run.outcome.stderr), 10, 200)
        )))
    }

    /// Copies the language's warm folder into a workspace, and returns the flags that use it. A shared
    /// folder would let one submission change another's build.
    pub(super) fn warm_up<'a>(
        &self,
        language: &'a Arc<Language>,
        workspace: &Workspace,
    ) -> Result<&'a [String]> {
        match &language.warm_folder {
            Some(_) if self.counts_as_cold_build(language)? => Ok(&[]),
            Some(name) if workspace.add_copy(&self.warm_folder(language, name)?, name)? => {
                Ok(&language.warm_flags.r#use)
            }
            _ => Ok(&[]),
        }
    }

    /// Counts a build, if it is one of the first few. A folder that is dear to fill would not pay for them.
    fn counts_as_cold_build(&self, language: &Arc<Language>) -> Result<bool> {
        if language.warm_after == 0 {
            return Ok(false);
        }
        let key = ColdBuildsKey {
            runtime: self.runtime(language)?.digest,
        };
        let builds: u32 = self.cache().get(&key).unwrap_or(0);
        if builds < language.warm_after {
            self.cache().put(&key, &(builds + 1))?;
        }
        Ok(builds < language.warm_after)
    }

    /// What building the self-test leaves in the compiler's own cache.
    fn warm_folder(&self, language: &Arc<Language>, name: &str) -> Result<PathBuf> {
        let runtime = self.runtime(language)?;
        let fill = |draft: &Path| {
            std::fs::create_dir(draft.join(name)).map_err(cache_error)?;
            let Some(source) = self_test_source(language) else {
                return Ok(());
            };
            let workspace = Workspace::new(self.cache(), &source)?;
            std::fs::create_dir(workspace.path().join(name)).map_err(cache_error)?;
            let mut compilation =
                Compilation::new(language, &runtime, vec![source.entry().name.clone()]);
            compilation.flags = flags(language, &runtime, Flavor::Contest, None);
            compilation.warm_flags = &language.warm_flags.make;
            compilation.limits.cpu *= 10;
            compilation.limits.wall *= 10;
            compilation.run(&self.runner, &workspace)?;
            take(workspace.path(), &format!("{name}/*"), draft).map(drop)
        };
        self.warm_folders.get(language.id.clone(), || {
            let key = WarmFolderKey {
                runtime: runtime.digest,
            };
            Ok(self.cache().folder_or_fill(&key, fill)?.0.join(name))
        })
    }
}
