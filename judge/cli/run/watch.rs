//! `--watch`: does the work again whenever a file is saved.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use judge_base::{Cancel, Error, Result};
use judge_problem::language::is_ignored_name;
use notify::{EventKind, RecursiveMode, Watcher};

use crate::cli::{Context, Exit};
use crate::report::progress;

/// A save is several events; the work starts once they have stopped for this long.
const QUIET: Duration = Duration::from_millis(60);

/// Ends only when interrupted. A mistake in a file is reported, and the next save may mend it.
pub fn repeat(
    context: &Context,
    paths: Vec<PathBuf>,
    work: impl Fn() -> Result<Exit>,
) -> Result<Exit> {
    let failed = |error| Error::fault(format!("cannot watch for changes: {error}"));
    let mut paths: Vec<_> = paths
        .iter()
        .filter_map(|path| path.canonicalize().ok())
        .collect();
    paths.sort();
    paths.dedup();
    let (sender, events) = mpsc::channel();
    let mut watcher = notify::recommended_watcher(sender).map_err(failed)?;
    // Editors save by renaming, which only the folder sees. Folders come last, to stay recursive.
    for file in paths.iter().filter(|path| !path.is_dir()) {
        watcher
            .watch(file.parent().unwrap_or(file), RecursiveMode::NonRecursive)
            .map_err(failed)?;
    }
    for folder in paths.iter().filter(|path| path.is_dir()) {
        watcher
            .watch(folder, RecursiveMode::Recursive)
            .map_err(failed)?;
    }
    loop {
        match work() {
            Err(Error::Cancelled) => return Err(Error::Cancelled),
            Err(error) => context.console.error(&error),
            Ok(_) => {}
        }
        context.console.status(progress::watching());
        wait_for_save(&events, &context.cancel, |changed| {
            matters(context, &paths, changed)
        })?;
    }
}

/// Sources, headers, specs and tests count. Our own cache, and a log of our output, must not.
fn matters(context: &Context, watched: &[PathBuf], changed: &Path) -> bool {
    let cache = context
        .shared
        .cache_folder()
        .and_then(|folder| folder.canonicalize().ok());
    let extension = changed
        .extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    let is_header = context
        .languages
        .all()
        .iter()
        .any(|language| language.headers.contains(&extension));
    let is_data = ["toml", "in", "ans", "out", "a", "sol", "ok", "txt", ""].contains(&&*extension);
    let is_within = |folder: &PathBuf| {
        changed
            .strip_prefix(folder)
            .is_ok_and(|rest| !rest.iter().any(is_ignored_name))
    };
    let is_source = context.languages.of_file(changed).is_some();
    !cache.is_some_and(|cache| changed.starts_with(cache))
        && (is_header
            || watched
                .iter()
                .any(|path| path == changed || (is_within(path) && (is_source || is_data))))
}

fn wait_for_save(
    events: &Receiver<notify::Result<notify::Event>>,
    cancel: &Cancel,
    matters: impl Fn(&Path) -> bool,
) -> Result<()> {
    let mut last_save = None::<Instant>;
    while !cancel.is_cancelled() {
        // Other files may be busy all the time, so only our own events put the work off.
        if let Ok(Ok(event)) = events.recv_timeout(QUIET)
            && !matches!(event.kind, EventKind::Access(_))
            && event.paths.iter().any(|path| matters(path))
        {
            last_save = Some(Instant::now());
        }
        if last_save.is_some_and(|time| time.elapsed() >= QUIET) {
            return Ok(());
        }
    }
    Err(Error::Cancelled)
}
