//! The folder in which a compiler works. Once it has run, nothing in there is trusted.

use std::fs::{self, File};
use std::io::{self, Read};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

use judge_base::units::GIB;
use judge_problem::language::Source;
use tempfile::TempDir;

use crate::cache::Cache;

const MAX_TAKEN_BYTES: u64 = GIB;
const MAX_MAP_BYTES: u64 = GIB / 16;
const MAX_DEPTH: usize = 64;

pub struct Workspace(TempDir);

impl Workspace {
    pub fn new(cache: &Cache, source: &Source) -> io::Result<Self> {
        let folder = cache.scratch_folder()?;
        Self::write_sources(source, folder.path())?;
        Ok(Self(folder))
    }

    pub fn write_sources(source: &Source, folder: &Path) -> io::Result<()> {
        source.files.iter().try_for_each(|file| {
            let path = folder.join(&file.name);
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            fs::write(path, &file.text)
        })
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    /// Call before anything has run here. Says whether the folder held any file.
    pub fn add_copy(&self, folder: &Path, name: &str) -> io::Result<bool> {
        Copier::new(folder, &self.path().join(name), &|_| true)
            .run()
            .map(|copied| !copied.is_empty())
    }

    /// Whether a static link has put one of the program's globals, such as an array called `read`,
    /// in the place of a function that the libraries call. `map` is the linker's cross-reference table.
    pub fn replaces_library_symbol(&self, map: &str) -> bool {
        let mut bytes = Vec::new();
        let read = open_untrusted(&self.path().join(map))
            .and_then(|it| it.take(MAX_MAP_BYTES).read_to_end(&mut bytes));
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
                        .all(|it| it.is_ascii_alphanumeric() || it == '_');
                    is_programs =
                        is_own && is_plain && !symbol.starts_with('_') && symbol != "main";
                }
                is_programs && !is_own
            })
    }
}

/// Copies out the regular files that `pattern` names: `main`, `*.class` or `folder/*`.
/// Every process of the build has ended, so nothing can change under us.
pub fn take(folder: &Path, pattern: &str, destination: &Path) -> io::Result<Vec<String>> {
    if !fs::symlink_metadata(folder)?.is_dir() {
        return Err(io::ErrorKind::NotADirectory.into());
    }
    let wanted = |name: &str| match pattern.split_once('*') {
        Some((start, end)) => name.starts_with(start) && name.ends_with(end),
        None => name == pattern,
    };
    Copier::new(folder, destination, &wanted).run()
}

fn open_untrusted(path: &Path) -> io::Result<File> {
    File::options()
        .read(true)
        .custom_flags(libc::O_NOFOLLOW | libc::O_NONBLOCK)
        .open(path)
}

struct Copier<'a> {
    from: &'a Path,
    to: &'a Path,
    wanted: &'a dyn Fn(&str) -> bool,
    bytes_left: u64,
    copied: Vec<String>,
}

impl<'a> Copier<'a> {
    fn new(from: &'a Path, to: &'a Path, wanted: &'a dyn Fn(&str) -> bool) -> Self {
        Self {
            from,
            to,
            wanted,
            bytes_left: MAX_TAKEN_BYTES,
            copied: Vec::new(),
        }
    }

    fn run(mut self) -> io::Result<Vec<String>> {
        fs::create_dir_all(self.to)?;
        self.walk(Path::new(""))?;
        self.copied.sort();
        Ok(self.copied)
    }

    fn walk(&mut self, folder: &Path) -> io::Result<()> {
        for entry in fs::read_dir(self.from.join(folder))? {
            let entry = entry?;
            let name = folder.join(entry.file_name());
            let kind = entry.file_type()?;
            if kind.is_dir() && name.components().count() < MAX_DEPTH {
                self.walk(&name)?;
            } else if let Some(text) = name
                .to_str()
                .filter(|it| kind.is_file() && (self.wanted)(it))
            {
                fs::create_dir_all(self.to.join(folder))?;
                self.copy(text)?;
            }
        }
        Ok(())
    }

    fn copy(&mut self, name: &str) -> io::Result<()> {
        let from = open_untrusted(&self.from.join(name))?;
        let mut to = File::options()
            .write(true)
            .create_new(true)
            .mode(0o755)
            .open(self.to.join(name))?;
        self.bytes_left -= io::copy(&mut from.take(self.bytes_left), &mut to)?;
        if self.bytes_left == 0 {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        self.copied.push(name.to_owned());
        Ok(())
    }
}
