//! A language's own small program, which tells a broken toolchain from a broken submission.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use judge_base::text::clip;
use judge_base::{Error, Result};
use judge_problem::RunLimits;
use judge_problem::language::{Language, Source};
use judge_sandbox::{Company, Limits};

use super::compile::{BUILD_LIMITS, Compilation, flags};
use super::workspace::{Workspace, take};
use super::{Executable, Flavor};
use crate::Engine;
use crate::cache::{Key, Shelf};
use crate::execute::NEVER;
use crate::trial::ending_in_words;

fn self_test_source(language: &Arc<Language>) -> Option<Source> {
    let text = language.self_test.as_ref()?;
    Some(Source::from_text(
        language.clone(),
        Path::new("self-test"),
        text,
    ))
}

impl Engine {
    pub(super) fn require_working_compiler(&self, language: &Arc<Language>) -> Result<()> {
        self.build_self_test(language).map(drop)
    }

    fn build_self_test(&self, language: &Arc<Language>) -> Result<Option<Arc<Executable>>> {
        let Some(source) = self_test_source(language) else {
            return Ok(None);
        };
        let key = Key::of(&("self-test", self.source_key(&source)?));
        let broken = |log: &str| {
            Error::machine(format!(
                "the {} compiler cannot build even a trivial program; {}\n{}",
                language.name,
                language.install,
                clip(log, 10, 200)
            ))
        };
        // Failing keeps the result out of the cache.
        let build = || self.build_once(key, &source, Flavor::Contest, |log| Err(broken(log)));
        self.builds
            .done
            .get(key, build)?
            .program
            .map(Some)
            .map_err(|log| broken(&log))
    }

    /// Succeeds when a trivial program of the language builds, and runs under these limits.
    pub fn self_test(&self, language: &Arc<Language>, limits: RunLimits) -> Result<()> {
        self.self_tests.get(Key::of(&(&language.id, limits)), || {
            self.run_self_test(language, &language.run, limits)
        })
    }

    pub(crate) fn has_working_quick_run(&self, language: &Arc<Language>) -> bool {
        let limits = judge_problem::Limits::default().for_language(language);
        let test = || {
            let key = Key::of(&("quick run", self.runtime(language)?.digest));
            self.remembered(key, || {
                self.run_self_test(language, &language.quick_run, limits)
            })
        };
        self.self_tests.get(Key::of(&language.id), test).is_ok()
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
        let time = BUILD_LIMITS.cpu;
        let job = program.job_of(command, RunLimits { time, ..limits });
        let run = self.execute(&job, &b"1 2\n".to_vec().into(), &[], Company::Shared, NEVER)?;
        let output = run.stdout_start(1024)?;
        if output.trim_ascii() == b"3" && run.outcome.succeeded() {
            return Ok(());
        }
        let said = format!("{}{}", String::from_utf8_lossy(&output), run.outcome.stderr);
        Err(Error::machine(format!(
            "{} cannot run even a trivial program here: {}\n{}",
            language.name,
            ending_in_words(&run.outcome, &job.limits),
            clip(&said, 10, 200)
        )))
    }

    /// Each build gets a copy of the warm folder, as a shared one would let one submission change
    /// another's. Returns the flags that use it.
    pub(super) fn warm_up<'a>(
        &self,
        language: &'a Arc<Language>,
        workspace: &Workspace,
    ) -> Result<&'a [String]> {
        let is_warm = match &language.warm_folder {
            Some(name) => workspace.add_copy(&self.warm_folder(language, name)?, name)?,
            None => false,
        };
        Ok(if is_warm {
            &language.warm_flags.r#use
        } else {
            &[]
        })
    }

    /// What building the self-test leaves in the compiler's own cache.
    fn warm_folder(&self, language: &Arc<Language>, name: &str) -> Result<PathBuf> {
        let runtime = self.runtime(language)?;
        let key = Key::of(&("warm", runtime.digest));
        self.builds.warm_folders.get(key, || {
            let (entry, ()) = self.cache.entry_or_fill(Shelf::Builds, key, |draft| {
                std::fs::create_dir(draft.join(name))?;
                let Some(source) = self_test_source(language) else {
                    return Ok(());
                };
                let workspace = Workspace::new(&self.cache, &source)?;
                std::fs::create_dir(workspace.path().join(name))?;
                let compilation = Compilation {
                    language,
                    command: &language.compile,
                    runtime: &runtime,
                    view: &runtime.view,
                    flags: flags(language, &runtime, Flavor::Contest, None),
                    warm_flags: &language.warm_flags.make,
                    sources: vec![source.entry().name.clone()],
                    limits: Limits {
                        cpu: BUILD_LIMITS.cpu * 10,
                        wall: BUILD_LIMITS.wall * 10,
                        ..BUILD_LIMITS
                    },
                };
                self.run_compiler(compilation, &workspace)?;
                take(workspace.path(), &format!("{name}/*"), draft)?;
                Ok::<_, Error>(())
            })?;
            Ok(entry.join(name))
        })
    }
}
