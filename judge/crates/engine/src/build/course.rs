//! Builds with a course's own flags, and checks ahead that the machine can do what a course asks.

use std::path::Path;
use std::sync::Arc;

use judge_base::text::clip;
use judge_base::{Error, Result};
use judge_problem::language::{Language, Source};
use judge_problem::{BuildSettings, Problem, SPEC_FILE};
use judge_sandbox::Scheduling;

use super::compile::collect;
use super::compiler::{Compilation, check_flags};
use super::failure::{CompileFailure, CompilerLimit};
use super::toolchain::{Runtime, installed_for_builds};
use super::workspace::Workspace;
use super::{Builder, Summary};
use crate::flavor::Flavor;

/// What the program that tries a course's flags is called.
const TRIAL: &str = "trial";

impl Builder {
    /// Refuses a problem that this machine cannot judge as its `[build]` and `[limits]` say.
    pub fn require_means_for(&self, problem: &Problem) -> Result<()> {
        let spec = problem.folder.as_deref().unwrap_or(problem.name.as_ref());
        let spec = spec.join(SPEC_FILE);
        let (command, processes) = (problem.build_command(), problem.limits.processes.0);
        let capped = match command {
            _ if processes > 1 => Some(format!("`limits.processes = {processes}`")),
            Some(_) => Some("a `build.command`".into()),
            None => None,
        };
        if let Some(key) = capped
            && let Err(reason) = self.runner.require_process_cap()
        {
            let (name, level) = (&problem.name, self.runner.level());
            return Err(Error::usage(format!(
                "{name} has {key}, and the `{level}` sandbox cannot keep a cap on processes here: {reason}"
            ))
            .help("judge it on Linux at `namespaces` or `landlock`, with ptrace allowed; a default Docker container will do"));
        }
        if let Some(program) = command.and_then(|command| command.words.first())
            && !program.contains('/')
            && installed_for_builds(program).is_none()
        {
            return Err(Error::usage(format!(
                "{}: `build.command` starts `{program}`, which is not installed",
                spec.display()
            ))
            .help("correct the name, or install it in /usr/bin or /usr/local/bin"));
        }
        let mut tables = problem
            .build
            .iter()
            .flat_map(BuildSettings::flags_by_language);
        tables.try_for_each(|(language, flags)| self.require_known_flags(language, flags, &spec))
    }

    /// A flag that the compiler does not know would give every student a CE.
    fn require_known_flags(
        &self,
        language: &Arc<Language>,
        flags: &[String],
        spec: &Path,
    ) -> Result<()> {
        let Some(text) = language
            .empty_program
            .as_ref()
            .or(language.self_test.as_ref())
        else {
            return Ok(());
        };
        let mut trial = Source::from_text(language.clone(), Path::new(TRIAL), text);
        trial.flags = Some(flags.to_vec());
        // A missing compiler matters only to those who use it, and is reported to them.
        let Ok(Err(failure)) = self
            .build(&trial, Flavor::Contest)
            .map(|built| built.program)
        else {
            return Ok(());
        };
        // Right flags can fail this program too: by a warning, or for want of the problem's files.
        let log = failure.to_string();
        let mut lines = log
            .lines()
            .filter(|line| !line.contains(TRIAL) && !line.starts_with(' '));
        let blames_flag = |line: &&str| {
            let options = flags.iter().filter(|flag| flag.starts_with('-'));
            let mut names = options.map(|flag| flag.trim_start_matches("--"));
            names.any(|name| name.len() > 2 && line.contains(name))
        };
        match lines.find(blames_flag) {
            Some(line) => Err(Error::usage(format!(
                "{}: the compiler refuses the `flags` of [build.{}]: {}",
                spec.display(),
                language.id,
                clip(line, 1, 200)
            ))
            .help("correct the flag, or remove it")),
            None => Ok(()),
        }
    }

    /// Compiles once, with `flags` in place of ours. What they refuse stays refused.
    pub(super) fn compile_with_course_flags(
        &self,
        source: &Source,
        flags: &[String],
        flavor: Flavor,
        runtime: &Runtime,
        destination: &Path,
    ) -> Result<Summary> {
        let language = &*source.language;
        let mut compilation = Compilation::of_source(source, runtime);
        compilation.command = language.command_for_course_flags();
        compilation.flags = [flags, &check_flags(language, runtime, flavor)].concat();
        loop {
            let workspace = Workspace::new(self.cache(), source)?;
            compilation.warm_flags = self.warm_up(&source.language, &workspace)?;
            let outcome = match language.cargo.as_ref().zip(source.cargo_library()) {
                Some((cargo, library)) => {
                    compilation.run_after_library(cargo, &library, &self.runner, &workspace)?
                }
                None => compilation.run(&self.runner, &workspace)?,
            };
            if outcome.succeeded() {
                return collect(source, workspace.path(), destination);
            }
            let log = workspace.shown_log(&outcome.stderr);
            match compilation.exceeded_limit(&outcome) {
                Some(limit) if self.should_repeat_alone(&mut compilation, limit) => {}
                Some(limit) => return Ok(Err(CompileFailure::OverLimit { limit, log })),
                None => return Ok(Err(CompileFailure::Rejected { log })),
            }
        }
    }

    /// Whether our other work may have made a build go over `limit`. It is then set to run alone.
    pub(super) fn should_repeat_alone(
        &self,
        build: &mut Compilation,
        limit: CompilerLimit,
    ) -> bool {
        let was_crowded = build.scheduling == Scheduling::Concurrent && self.runner.jobs() > 1;
        let is_due = was_crowded && matches!(limit, CompilerLimit::Time(_));
        if is_due {
            build.scheduling = Scheduling::Exclusive;
        }
        is_due
    }
}
