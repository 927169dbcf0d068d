//! The folder in which a compiler works. Once it has run, nothing in there is trusted.

use std::fs::{self, File};
use std::io::{self, Read};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

use judge_base::Result;
use judge_base::text::clip;
use judge_base::units::GIB;
use judge_problem::language::Source;
use tempfile::TempDir;
use walkdir::WalkDir;

use crate::cache::{Cache, cache_error};

const MAX_TAKEN_BYTES: u64 = GIB;
const MAX_MAP_BYTES: u64 = GIB / 16;
const MAX_DEPTH: usize = 64;
const LOG_LINES: usize = 100;
const LOG_WIDTH: usize = 400;

pub(super) struct Workspace(TempDir);

impl Workspace {
    pub(super) fn new(cache: &Cache, source: &Source) -> Result<Self> {
        let workspace = Self::empty(cache)?;
        workspace.fill(source)?;
        Ok(workspace)
    }

    pub(super) fn empty(cache: &Cache) -> Result<Self> {
        cache.scratch_folder().map(Self)
    }

    /// Writes a source's files in, before anything has run here.
    pub(super) fn fill(&self, source: &Source) -> Result<()> {
        Self::write_sources(source, self.path())
    }

    /// Writes the sources, and the data files beside them.
    pub(super) fn write_sources(source: &Source, folder: &Path) -> Result<()> {
        for file in &source.files {
            write(
                &folder.join(&file.name),
                source.language.rewritten(&file.text).as_bytes(),
            )?;
        }
        Self::write_data(source, folder)
    }

    /// Writes the data files, and those that the language needs.
    pub(super) fn write_data(source: &Source, folder: &Path) -> Result<()> {
        for (name, text) in &source.language.support_files {
            write(&folder.join(name), text.as_bytes())?;
        }
        let mut files = source.data.iter();
        files.try_for_each(|file| write(&folder.join(&file.name), &file.bytes))
    }

    pub(super) fn path(&self) -> &Path {
        self.0.path()
    }

    /// The log of a compiler that ran here, as the user is to see it.
    pub(super) fn shown_log(&self, log: &str) -> String {
        let log = log.replace(&format!("{}/", self.path().display()), "");
        clip(&log, LOG_LINES, LOG_WIDTH)
    }

    /// Copies a folder in as `name`, before anything has run here. Says whether it held any file.
    pub(super) fn add_copy(&self, folder: &Path, name: &str) -> Result<bool> {
        Ok(!take(folder, "*", &self.path().join(name))?.is_empty())
    }

    /// Whether a static link has put one of the program's globals, such as an array called `read`,
    /// in the place of a function that the libraries call. `map` is the linker's cross-reference table.
    pub(super) fn replaces_library_symbol(&self, map: &str) -> bool {
        let mut bytes = Vec::new();
        let read = open_untrusted(&self.path().join(map))
            .and_then(|file| file.take(MAX_MAP_BYTES).read_to_end(&mut bytes));
        let Some(start) = read
            .ok()
            .and_then(|_| memchr::memmem::rfind(&bytes, b"Cross Reference Table"))
        else {
            return false;
        };
        let own_objects = self.path().to_string_lossy();
        // A symbol's first line names the file that defines it, and those after it its other users.
        let mut is_programs = false;
        String::from_utf8_lossy(&bytes[start..])
            .lines()
            .any(|line| {
                let is_own = line.contains(&*own_objects);
                if !line.starts_with(' ') {
                    // C++ names, and names with an underscore, are the compiler's or are meant to be replaced.
                    let symbol = line.split("  ").next().unwrap_or_default();
                    let is_plain = symbol
                        .chars()
                        .all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
                    is_programs =
                        is_own && is_plain && !symbol.starts_with('_') && symbol != "main";
                }
                is_programs && !is_own
            })
    }
}

/// Writes a file, and makes the folders above it.
pub(super) fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let made = path.parent().map_or(Ok(()), fs::create_dir_all);
    made.and_then(|()| fs::write(path, bytes))
        .map_err(cache_error)
}

/// Copies out the regular files that `pattern` names: `main`, `*.class` or `folder/*`.
/// Every process of the build has ended, so nothing can change under us.
pub(super) fn take(folder: &Path, pattern: &str, destination: &Path) -> Result<Vec<String>> {
    let is_wanted = |name: &str| match pattern.split_once('*') {
        Some((start, end)) => name.starts_with(start) && name.ends_with(end),
        None => name == pattern,
    };
    copy_files(folder, destination, is_wanted).map_err(cache_error)
}

fn open_untrusted(path: &Path) -> io::Result<File> {
    File::options()
        .read(true)
        .custom_flags(libc::O_NOFOLLOW | libc::O_NONBLOCK)
        .open(path)
}

/// Follows no link. Returns the names of the copies, sorted.
fn copy_files(from: &Path, to: &Path, is_wanted: impl Fn(&str) -> bool) -> io::Result<Vec<String>> {
    if !fs::symlink_metadata(from)?.is_dir() {
        return Err(io::ErrorKind::NotADirectory.into());
    }
    fs::create_dir_all(to)?;
    let (mut copied, mut bytes_left) = (Vec::new(), MAX_TAKEN_BYTES);
    for entry in WalkDir::new(from).max_depth(MAX_DEPTH) {
        let entry = entry?;
        let name = entry.path().strip_prefix(from).ok().and_then(Path::to_str);
        let Some(name) = name.filter(|name| entry.file_type().is_file() && is_wanted(name)) else {
            continue;
        };
        let path = to.join(name);
        fs::create_dir_all(path.parent().unwrap_or(to))?;
        let mut copy = File::options()
            .write(true)
            .create_new(true)
            .mode(0o755)
            .open(path)?;
        bytes_left -= io::copy(
            &mut open_untrusted(entry.path())?.take(bytes_left),
            &mut copy,
        )?;
        if bytes_left == 0 {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        copied.push(name.to_owned());
    }
    copied.sort();
    Ok(copied)
}
