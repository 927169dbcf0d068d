//! Lines on stderr that say what a command has just done, or is waiting for.

use std::path::Path;

use super::human::one_line;
use super::style::{GOOD, NOTE, heading};

pub fn wrote(path: &Path) -> String {
    let path = one_line(&path.display().to_string());
    format!("{} {path}", heading(GOOD, "Wrote"))
}

pub fn watching() -> String {
    format!("{} for changes; Ctrl-C stops\n", heading(NOTE, "Watching"))
}
