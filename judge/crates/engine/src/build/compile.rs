//! Compiles one source, trying again where its language knows a cure for the failure.

use std::collections::VecDeque;
use std::path::Path;

use judge_base::Result;
use judge_problem::language::{Source, main_class};

use super::compiler::{Compilation, flags};
use super::executable::startup_of;
use super::failure::{CompileFailure, CompilerLimit};
use super::toolchain::Runtime;
use super::workspace::{Workspace, take, write};
use super::{Builder, Summary, windows};
use crate::cache::cache_error;
use crate::flavor::Flavor;

impl Builder {
    /// Compiles a source. On success, what a run needs is in `destination`.
    pub(super) fn compile(
        &self,
        source: &Source,
        flavor: Flavor,
        runtime: &Runtime,
        destination: &Path,
    ) -> Result<Summary> {
        if let Some(defect) = &source.defect {
            return Ok(Err(CompileFailure::Defect(defect.clone())));
        }
        if let Some(project) = &source.project {
            return self.build_project(source, project, flavor, runtime, destination);
        }
        if let Some(flags) = &source.flags {
            return self.compile_with_course_flags(source, flags, flavor, runtime, destination);
        }
        let mut workspace = Workspace::new(self.cache(), source)?;
        if source.language.compile.is_empty() {
            return collect(source, workspace.path(), destination);
        }
        let mut failure = self.compile_with_retries(source, flavor, runtime, &workspace, &[])?;
        if let Some(CompileFailure::Rejected { log }) = &failure
            && source.language.needs_windows(log)
        {
            workspace = Workspace::empty(self.cache())?;
            let stand_ins = windows::adapt(source, &workspace)?;
            failure = self.compile_with_retries(source, flavor, runtime, &workspace, &stand_ins)?;
        }
        match failure {
            Some(failure) => Ok(Err(failure)),
            None => collect(source, workspace.path(), destination),
        }
    }

    /// Returns `None` on success, and else the most helpful of the failures.
    fn compile_with_retries(
        &self,
        source: &Source,
        flavor: Flavor,
        runtime: &Runtime,
        workspace: &Workspace,
        more_flags: &[String],
    ) -> Result<Option<CompileFailure>> {
        let language = &*source.language;
        let mut compilation = Compilation::of_source(source, runtime);
        let (limits, promised) = (&mut compilation.limits, source.compiler_guarantee);
        limits.cpu = limits.cpu.max(promised.time);
        limits.wall = limits.wall.max(promised.time * 2);
        limits.memory = limits.memory.max(promised.memory);
        compilation.warm_flags = self.warm_up(&source.language, workspace)?;
        let mut header = self.precompiled_header(source, flavor)?;
        let shown = |log: &str| workspace.shown_log(log);
        let mut logs: Vec<String> = Vec::new();
        let mut tries: VecDeque<_> = [None]
            .into_iter()
            .chain(language.retry.iter().map(Some))
            .collect();
        // No watcher can be loaded into a static program.
        let mut is_plain = source.watches_input;
        while let Some(retry) = tries.pop_front() {
            if retry.is_some_and(|retry| !logs.iter().any(|log| retry.when.is_match(log))) {
                continue;
            }
            compilation.flags = flags(language, runtime, flavor, retry);
            compilation
                .flags
                .retain(|flag| !is_plain || !runtime.toolchain.faster_flags.contains(flag));
            compilation.flags.extend_from_slice(more_flags);
            compilation.readable = runtime.readable.clone();
            if let Some(header) = &header {
                compilation.flags.extend(header.flags());
                compilation.readable = runtime.readable.with(&header.folder);
            }
            let outcome = match language.cargo.as_ref().zip(source.cargo_library()) {
                Some((cargo, library)) => {
                    compilation.run_after_library(cargo, &library, &self.runner, workspace)?
                }
                None => compilation.run(&self.runner, workspace)?,
            };
            if outcome.succeeded() {
                let link_map = language.link_map.as_ref();
                if is_plain || !link_map.is_some_and(|map| workspace.replaces_library_symbol(map)) {
                    return Ok(None);
                }
                is_plain = true;
                tries.push_front(retry);
                continue;
            }
            // Neither a CE nor its log may depend on what the cache happens to hold.
            if header.take().is_some() {
                tries.push_front(retry);
                continue;
            }
            // A retry that gets as far as the linker may fail there on our faster flags.
            let mut plain_retries = language.retry.iter().filter(|other| other.plain);
            if !is_plain
                && retry.is_some_and(|retry| !retry.plain)
                && plain_retries.any(|other| other.when.is_match(&outcome.stderr))
            {
                is_plain = true;
                tries.push_front(retry);
                continue;
            }
            match compilation.exceeded_limit(&outcome) {
                Some(limit) if self.should_repeat_alone(&mut compilation, limit) => {
                    tries.push_front(retry);
                }
                Some(limit) if logs.is_empty() || matches!(limit, CompilerLimit::Time(_)) => {
                    let log = shown(logs.first().unwrap_or(&outcome.stderr));
                    return Ok(Some(CompileFailure::OverLimit { limit, log }));
                }
                Some(_) => break,
                // Of equal logs the first is shown, and the faster linker leaves C++ names mangled.
                None if retry.is_some_and(|retry| retry.plain) => logs.insert(0, outcome.stderr),
                None => logs.push(outcome.stderr),
            }
        }
        // The standard that the code was written for finds the fewest errors in it.
        let names_source = |log: &String| source.files.iter().any(|file| log.contains(&file.name));
        let best = logs
            .iter()
            .min_by_key(|log| (!names_source(log), log.matches("error").count()));
        Ok(best.map(|log| CompileFailure::Rejected { log: shown(log) }))
    }
}

/// Takes the program from the folder in which it was compiled.
pub(super) fn collect(source: &Source, folder: &Path, destination: &Path) -> Result<Summary> {
    let (language, entry) = (&source.language, source.entry().name.clone());
    if let Some((startup, folder)) = startup_of(source, destination) {
        write(&folder.join(&startup.file), startup.text.as_bytes())?;
    }
    let Some(pattern) = &language.artifact else {
        Workspace::write_sources(source, destination)?;
        return Ok(Ok(entry));
    };
    let artifacts = take(folder, pattern, destination)?;
    Workspace::write_data(source, destination)?;
    if !language.starts_from_a_class() {
        if artifacts.is_empty() {
            let log = "the compiler made no program; is there a main function?".into();
            return Ok(Err(CompileFailure::Rejected { log }));
        }
        return Ok(Ok(entry));
    }
    let read = |name: String| {
        let bytes = std::fs::read(destination.join(&name)).map_err(cache_error)?;
        Ok((name, bytes))
    };
    let classes = artifacts
        .into_iter()
        .map(read)
        .collect::<Result<Vec<_>>>()?;
    let stems = source
        .files
        .iter()
        .filter(|file| file.is_driver || !source.entry().is_driver)
        .filter_map(|file| Path::new(&file.name).file_stem()?.to_str());
    Ok(main_class(&classes, &stems.collect::<Vec<_>>())
        .map_err(|log| CompileFailure::Rejected { log }))
}
