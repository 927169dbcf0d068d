//! Finds the submissions among the paths given to a command, and those that belong to a problem.

use std::fs;
use std::path::{Path, PathBuf};

use judge_base::text::natural_order;
use judge_base::{Error, Result};
use judge_engine::Expectation;
use judge_problem::Origin;
use judge_problem::language::{SourceOptions, is_ignored_name};

const SUBMISSIONS: &str = "submissions";
const MAX_DEPTH: usize = 32;

pub struct Found {
    pub path: PathBuf,
    /// Met in a folder, not named by the user.
    pub was_searched: bool,
    pub expectation: Expectation,
}

impl Found {
    fn new(path: &Path, was_searched: bool) -> Self {
        Self {
            path: path.to_owned(),
            was_searched,
            expectation: expectation(path).unwrap_or(Expectation::ACCEPTED),
        }
    }
}

pub fn discover(paths: &[PathBuf], projects: bool, options: SourceOptions) -> Result<Vec<Found>> {
    let mut found = Vec::new();
    for path in paths {
        let is_folder = fs::metadata(path)
            .map_err(|error| Error::unreadable(path, error))?
            .is_dir();
        if is_folder && !projects && expectation(path).is_none() {
            search(path, 0, options, &mut found)?;
        } else {
            found.push(Found::new(path, false));
        }
    }
    let mut seen = std::collections::HashSet::new();
    found.retain(|found| seen.insert(found.path.clone()));
    Ok(found)
}

/// Where a problem's own submissions lie: in its `submissions/`, and in `./submissions/<name>/`.
pub fn submission_folders(origin: &Origin, name: &str) -> Vec<PathBuf> {
    let inside = origin
        .folder()
        .filter(|_| origin.is_native())
        .map(|folder| folder.join(SUBMISSIONS));
    let beside = Path::new(SUBMISSIONS).join(name);
    let folders = inside.into_iter().chain([beside]).filter(|it| it.is_dir());
    folders.collect()
}

/// That of the verdict folder in which `path` lies directly.
fn expectation(path: &Path) -> Option<Expectation> {
    let mut absolute = std::path::absolute(path).ok()?;
    if absolute.file_name().is_none() {
        absolute = path.canonicalize().ok()?;
    }
    Expectation::of_folder(absolute.parent()?)
}

fn search(
    folder: &Path,
    depth: usize,
    options: SourceOptions,
    found: &mut Vec<Found>,
) -> Result<()> {
    if depth > MAX_DEPTH {
        return Err(Error::unreadable(
            folder,
            format!("it lies more than {MAX_DEPTH} folders deep"),
        ));
    }
    let entries = fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let mut entries = entries.map_err(|error| Error::unreadable(folder, error))?;
    entries.retain(|entry| !is_ignored_name(&entry.file_name()));
    entries.sort_by(|a, b| {
        natural_order(
            &a.file_name().to_string_lossy(),
            &b.file_name().to_string_lossy(),
        )
    });
    for entry in entries {
        let path = entry.path();
        let path = path.strip_prefix(".").unwrap_or(&path);
        // A link to a folder could lead in a circle.
        let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir());
        if is_folder && expectation(path).is_none() {
            search(path, depth + 1, options, found)?;
        } else if is_folder || (path.is_file() && options.languages.of_file(path).is_some()) {
            found.push(Found::new(path, true));
        }
    }
    Ok(())
}
