//! Where a problem's files lie: in a folder, or inside this binary.

use std::borrow::Cow;
use std::fmt;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use include_dir::{Dir, DirEntry};
use judge_base::text::Encoding;
use judge_base::{Error, Result};

use crate::language::{Source, SourceFile, is_generated_folder, is_ignored_name};

const MAX_FILES: usize = 200_000;
const MAX_DEPTH: usize = 16;

/// The problems that are embedded in the binary, each in a folder named for its id.
#[derive(Clone, Copy)]
pub struct Bundle(pub &'static Dir<'static>);

impl Bundle {
    /// A bundle without problems.
    pub const EMPTY: Self = Self(&Dir::new("", &[]));

    pub(crate) fn ids(self) -> impl Iterator<Item = String> {
        self.0
            .dirs()
            .map(|folder| folder.path().display().to_string())
    }

    pub(crate) fn problem(self, id: &str) -> Option<Files<'static>> {
        let mut folders = self.0.dirs();
        folders
            .find(|folder| folder.path() == id)
            .map(Files::Bundled)
    }
}

#[derive(Clone)]
pub enum StoredFile {
    Disk(PathBuf),
    Memory {
        name: String,
        bytes: Cow<'static, [u8]>,
    },
    /// What a program prints. Only the engine can open it.
    Generated {
        source: Arc<Source>,
        arguments: Vec<String>,
    },
}

impl StoredFile {
    pub fn open(&self) -> io::Result<Box<dyn Read + '_>> {
        Ok(match self {
            Self::Disk(path) => Box::new(File::open(path)?),
            Self::Memory { bytes, .. } => Box::new(&bytes[..]),
            Self::Generated { .. } => return Err(io::Error::other("it has not been generated")),
        })
    }

    /// The first `limit` bytes.
    pub fn start(&self, limit: u64) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.open()
            .and_then(|file| file.take(limit).read_to_end(&mut bytes))
            .map_err(|error| self.unreadable(error))?;
        Ok(bytes)
    }

    pub fn unreadable(&self, error: io::Error) -> Error {
        Error::usage(format!("cannot read {self}: {error}"))
    }
}

impl fmt::Display for StoredFile {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Disk(path) => path.display().fmt(f),
            Self::Memory { name, .. } => name.fmt(f),
            Self::Generated { source, arguments } => write!(
                f,
                "the output of {} {}",
                source.entry().path.display(),
                arguments.join(" ")
            ),
        }
    }
}

pub enum Files<'a> {
    Folder(&'a Path),
    Bundled(&'static Dir<'static>),
}

impl Files<'_> {
    pub fn get(&self, name: &str) -> Option<StoredFile> {
        match self {
            Self::Folder(folder) => Some(folder.join(name))
                .filter(|it| it.is_file())
                .map(StoredFile::Disk),
            Self::Bundled(folder) => folder.get_file(folder.path().join(name)).map(bundled_file),
        }
    }

    /// All files beneath `subfolder`, by their names within it. Its letter case does not matter.
    pub fn beneath(&self, subfolder: &str) -> Result<Vec<(String, StoredFile)>> {
        match self {
            Self::Folder(folder) => {
                let entries =
                    fs::read_dir(folder).map_err(|error| Error::unreadable(folder, error))?;
                let mut found = Vec::new();
                for entry in entries.flatten() {
                    if entry.file_name().eq_ignore_ascii_case(subfolder) && entry.path().is_dir() {
                        found.extend(list_folder(&entry.path(), folder)?);
                    }
                }
                Ok(found)
            }
            Self::Bundled(folder) => {
                let top = folder.path().join(subfolder);
                let files = folder.get_dir(&top).map(embedded_files).unwrap_or_default();
                let named = files.into_iter().filter_map(|file| {
                    let name = file.path().strip_prefix(&top).ok()?;
                    Some((name.display().to_string(), bundled_file(file)))
                });
                Ok(named.collect())
            }
        }
    }
}

/// All files beneath a folder that is embedded in the binary.
pub fn embedded_files(folder: &'static Dir) -> Vec<&'static include_dir::File<'static>> {
    let beneath = |entry: &'static DirEntry| match entry {
        DirEntry::Dir(inner) => embedded_files(inner),
        DirEntry::File(file) => vec![file],
    };
    folder.entries().iter().flat_map(beneath).collect()
}

fn bundled_file(file: &'static include_dir::File) -> StoredFile {
    StoredFile::Memory {
        name: file.path().display().to_string(),
        bytes: file.contents().into(),
    }
}

/// All files beneath `folder`. Links must stay within `boundary`.
pub fn list_folder(folder: &Path, boundary: &Path) -> Result<Vec<(String, StoredFile)>> {
    require_inside(folder, boundary)?;
    let mut found = Vec::new();
    let mut pending = vec![(folder.to_owned(), 0)];
    let mut seen = 0;
    while let Some((current, depth)) = pending.pop() {
        let unreadable = |error| Error::unreadable(&current, error);
        for entry in fs::read_dir(&current).map_err(unreadable)? {
            let entry = entry.map_err(unreadable)?;
            let path = entry.path();
            seen += 1;
            if seen > MAX_FILES || depth > MAX_DEPTH {
                let reason = format!("it holds more than {MAX_FILES} files or {MAX_DEPTH} levels");
                return Err(Error::unreadable(folder, reason));
            }
            if is_ignored_name(&entry.file_name()) || is_generated_folder(&path) {
                continue;
            }
            if entry.file_type().map_err(unreadable)?.is_symlink() {
                require_inside(&path, boundary)?;
            }
            if path.is_dir() {
                pending.push((path, depth + 1));
            } else if path.is_file() {
                let name = path.strip_prefix(folder).unwrap_or(&path).to_string_lossy();
                found.push((name.into_owned(), StoredFile::Disk(path.clone())));
            }
        }
    }
    Ok(found)
}

/// The folders under a problem's `include/`. One that cannot be read is an error, as right solutions
/// would not build without their driver.
pub fn driver_folders(root: &Path) -> Result<Vec<PathBuf>> {
    let include = root.join("include");
    match fs::symlink_metadata(&include) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
        _ if include.is_file() => Ok(Vec::new()),
        _ => super::subfolders(&include),
    }
}

/// Everything in one language's folder under `include/`.
pub fn driver_files(
    folder: &Path,
    boundary: &Path,
    encoding: Option<Encoding>,
) -> Result<Vec<SourceFile>> {
    let mut names: Vec<_> = list_folder(folder, boundary)?
        .into_iter()
        .map(|(name, _)| name)
        .collect();
    names.sort();
    names
        .iter()
        .map(|name| SourceFile::read(&folder.join(name), name, encoding))
        .collect()
}

/// A problem from elsewhere must not be able to read, and then show, the user's other files.
pub fn require_inside(path: &Path, boundary: &Path) -> Result<()> {
    let real = |path: &Path| {
        path.canonicalize()
            .map_err(|error| Error::unreadable(path, error))
    };
    if real(path)?.starts_with(real(boundary)?) {
        return Ok(());
    }
    Err(Error::usage(format!(
        "{} leads out of {}",
        path.display(),
        boundary.display()
    ))
    .help("copy the file into the problem's folder"))
}
