//! Gives each submission that `run` finds its problem, and leaves out the problem's own programs.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use judge_base::{Error, Result};
use judge_engine::{Expectation, shell_words};
use judge_problem::{Origin, Problem, StoredTest};

use super::{Arguments, unanswered};
use crate::cli::Context;
use crate::cli::context::BUNDLE;
use crate::cli::discover::{FoundSubmission, discover};

pub(super) struct Submission {
    pub found: FoundSubmission,
    pub origin: Origin,
    pub problem: Arc<Problem>,
    /// The inputs that are run and not judged.
    pub unanswered: Arc<[StoredTest]>,
}

impl Arguments {
    pub(super) fn submissions(&self, context: &Context) -> Result<Vec<Submission>> {
        let given = self.given_problem()?;
        let all = discover(context, &self.paths, self.project)?;
        warn_of_folders_without_sources(context, &self.paths, &all);
        let mut catalog = context.catalog();
        let mut loaded = HashMap::new();
        let (mut submissions, mut projects) = (Vec::new(), HashSet::new());
        for mut found in all {
            let origin = given
                .clone()
                .or_else(|| Origin::of_submission(&found.path, BUNDLE));
            let origin = origin.ok_or_else(|| unknown_problem(&found.path))?;
            if !loaded.contains_key(&origin) {
                let mut problem = catalog.load(&origin)?;
                let unanswered = unanswered::set_aside(&origin, &mut problem)?;
                loaded.insert(origin.clone(), (Arc::new(problem), Arc::from(unanswered)));
            }
            let (problem, unanswered) = loaded[&origin].clone();
            // The files of a project that a command builds are one submission.
            let project = match self.paths.iter().find(|top| found.lies_in(top)) {
                Some(top) => problem.project_around(&found.path, top),
                None => Some(problem.project_of(&found.path)).filter(|path| *path != found.path),
            };
            if let Some(project) = project {
                found.path = project;
                if !projects.insert(found.path.clone()) {
                    continue;
                }
            }
            // A package knows how to build its own solutions, and what it expects of them.
            if let Some(solution) = problem.package.solution_at(&found.path) {
                found.expectation = Expectation::of_package_solution(solution);
            }
            if !found.was_searched || is_solution(context, &problem, &found.path) {
                submissions.push(Submission {
                    found,
                    origin,
                    problem,
                    unanswered,
                });
            }
        }
        context.notes(&catalog.notes);
        if submissions.is_empty() {
            return Err(
                Error::usage("there is nothing to judge: no source file was found").help(format!(
                    "files are known by their extension; the languages are {}",
                    context.languages.ids()
                )),
            );
        }
        Ok(submissions)
    }
}

/// A search of a problem's folder also meets its checker and its generators, and in a package the
/// solutions that cannot be run. Those get a note.
fn is_solution(context: &Context, problem: &Problem, path: &Path) -> bool {
    let Ok(real) = path.canonicalize() else {
        return true;
    };
    let is_inside = (problem.folder.as_ref()).is_some_and(|folder| real.starts_with(folder));
    if !is_inside || problem.package.solutions.is_empty() {
        let is_same = |own: &Path| own.canonicalize().is_ok_and(|own| own.starts_with(&real));
        return !(problem.sources()).any(|source| is_same(&source.own_entry().path));
    }
    match problem.package.solution_at(path).map(|it| &it.source) {
        Some(Ok(_)) => true,
        Some(Err(reason)) => {
            (context.console).note(&format!("a solution is not run: {reason}"));
            false
        }
        None => false,
    }
}

fn unknown_problem(source: &Path) -> Error {
    let help = match Origin::inputs_beside(source) {
        Some(inputs) => format!(
            "to use the tests beside it, add {}",
            shell_words(["--tests", &inputs.argument()])
        ),
        None => {
            "name it with -p (`judge list` shows them), or put tests/1.in and tests/1.ans beside it"
                .into()
        }
    };
    Error::usage(format!(
        "cannot tell which problem {} solves",
        source.display()
    ))
    .help(help)
}

/// Among other paths, such a folder was most likely meant for `--tests`.
fn warn_of_folders_without_sources(context: &Context, paths: &[PathBuf], all: &[FoundSubmission]) {
    for path in paths.iter().filter(|path| !all.is_empty() && path.is_dir()) {
        let top = path.strip_prefix(".").unwrap_or(path);
        let is_inside =
            |found: &FoundSubmission| found.path == *path || found.path.starts_with(top);
        if !all.iter().any(is_inside) {
            let folder = path.display();
            (context.console).warn(&format!(
                "{folder} holds no source file; a folder of tests is named with --tests"
            ));
        }
    }
}
