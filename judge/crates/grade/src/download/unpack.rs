//! Lists the files of a folder or a zip, within bounds.
//!
//! No name from an archive ever reaches the file system here: what is unpacked goes to a numbered
//! file in scratch space. Links are never followed.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use judge_base::text::{decode, natural_order};
use judge_base::units::{GIB, MIB, Size};
use judge_base::{Error, Result};
use judge_problem::language::{SourceOptions, is_ignored_name};
use tempfile::TempDir;
use zip::ZipArchive;

use crate::names::{composed, extension};

const MAX_FOLDER_DEPTH: usize = 32;
const MAX_ARCHIVE_DEPTH: usize = 4;
/// Of any file that is read but an archive or Gradescope's metadata.
const MAX_TEXT_BYTES: u64 = 8 * MIB;
pub const METADATA: &str = "submission_metadata.yml";

#[derive(Clone, Debug)]
pub struct Item {
    /// With `/` between composed names. It gets shorter as the layout's own parts are taken off.
    pub path: String,
    /// The whole path in the download.
    pub origin: String,
    pub content: Content,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    Stored(PathBuf),
    /// Neither a source nor anything else that is read.
    Other,
    /// Left by a tool, or an empty folder. It shows only that the folder above it exists.
    Litter,
    /// The reason completes a sentence that starts with the path.
    Refused(String),
}

impl Item {
    pub fn is_archive(&self) -> bool {
        matches!(self.content, Content::Stored(_)) && extension(&self.path) == "zip"
    }

    fn refused(&self, reason: String) -> Self {
        Self {
            content: Content::Refused(reason),
            ..self.clone()
        }
    }

    pub fn bytes(&self) -> io::Result<Vec<u8>> {
        match &self.content {
            Content::Stored(file) => fs::read(file),
            Content::Refused(reason) => Err(io::Error::other(format!("it {reason}"))),
            Content::Other | Content::Litter => Err(io::Error::other("it was not unpacked")),
        }
    }
}

/// How much may be listed and unpacked.
pub struct Allowance {
    most_files: usize,
    most_bytes: u64,
    files: usize,
    bytes: u64,
}

impl Allowance {
    pub const DOWNLOAD: Self = Self::new(500_000, 8 * GIB);
    const STUDENT: Self = Self::new(5000, 128 * MIB);

    const fn new(most_files: usize, most_bytes: u64) -> Self {
        Self {
            most_files,
            most_bytes,
            files: 0,
            bytes: 0,
        }
    }

    fn take(&mut self, files: usize, bytes: u64) -> Result<(), Trouble> {
        self.files += files;
        self.bytes = self.bytes.saturating_add(bytes);
        self.excess()
            .map_or(Ok(()), |reason| Err(Trouble::Bad(reason)))
    }

    fn excess(&self) -> Option<String> {
        if self.files > self.most_files {
            Some(format!("holds more than {} files", self.most_files))
        } else {
            (self.bytes > self.most_bytes)
                .then(|| format!("unpacks to more than {}", Size(self.most_bytes)))
        }
    }
}

enum Trouble {
    /// The archive's or the folder's fault, worded as for [`Content::Refused`].
    Bad(String),
    Ours(Error),
}

/// A path whose encoding is not known yet.
type RawItem = (Vec<u8>, Content);

pub struct Unpacker<'a> {
    options: SourceOptions<'a>,
    /// Canonical paths that are no part of the download, even if they lie in it.
    skipped: &'a [PathBuf],
    scratch: TempDir,
    unpacked: usize,
    pub notes: Vec<String>,
}

impl<'a> Unpacker<'a> {
    pub fn new(options: SourceOptions<'a>, skipped: &'a [PathBuf]) -> Result<Self> {
        let scratch = TempDir::with_prefix("judge-download-").map_err(no_scratch)?;
        Ok(Self {
            options,
            skipped,
            scratch,
            unpacked: 0,
            notes: Vec::new(),
        })
    }

    pub fn scratch(&self) -> &Path {
        self.scratch.path()
    }

    /// Archives inside it stay closed.
    pub fn download(&mut self, path: &Path) -> Result<Vec<Item>> {
        let real = path
            .canonicalize()
            .map_err(|error| Error::unreadable(path, error))?;
        let (mut allowance, mut raw) = (Allowance::DOWNLOAD, Vec::new());
        let listed = match real.is_dir() {
            true => self.list_folder(&real, &[], &mut allowance, &mut raw),
            false => self.list_archive(&real, &mut allowance, &mut raw),
        };
        match listed {
            Ok(()) => Ok(self.named(raw, None)),
            Err(Trouble::Ours(error)) => Err(error),
            Err(Trouble::Bad(reason)) => Err(Error::usage(format!("{} {reason}", path.display()))
                .help("give the zip as it was downloaded, or a folder of students' work")),
        }
    }

    /// What an archive holds, under the archive's own path; or the archive, refused.
    pub fn open(&mut self, archive: &Item, allowance: &mut Allowance) -> Result<Vec<Item>> {
        let Content::Stored(file) = &archive.content else {
            return Ok(vec![archive.clone()]);
        };
        let mut raw = Vec::new();
        let reason = match self.list_archive(file, allowance, &mut raw) {
            Ok(()) if raw.is_empty() => "is an empty zip".into(),
            Ok(()) => return Ok(self.named(raw, Some(archive))),
            Err(Trouble::Ours(error)) => return Err(error),
            Err(Trouble::Bad(reason)) => reason,
        };
        Ok(vec![archive.refused(reason)])
    }

    /// One student's files with every archive opened, and without litter. Past a bound, none of them
    /// is read: a part of a submission would earn a mark that means nothing.
    pub fn open_all(&mut self, mut items: Vec<Item>) -> Result<Vec<Item>> {
        let is_wanted =
            |item: &Item| item.content != Content::Litter && !item.path.split('/').any(is_clutter);
        items.retain(is_wanted);
        let mut allowance = Allowance::STUDENT;
        for item in items.iter().filter(|item| !item.is_archive()) {
            if let Content::Stored(file) = &item.content {
                allowance.files += 1;
                allowance.bytes += file.metadata().map_or(0, |it| it.len());
            }
        }
        let mut opened = Vec::new();
        let mut waiting: Vec<_> = items.iter().rev().map(|item| (item.clone(), 0)).collect();
        while let Some((item, depth)) = waiting.pop().filter(|_| allowance.excess().is_none()) {
            if !item.is_archive() {
                opened.push(item);
            } else if depth == MAX_ARCHIVE_DEPTH {
                opened.push(item.refused(format!("lies inside more than {} zips", depth - 1)));
            } else {
                let inside = self
                    .open(&item, &mut allowance)?
                    .into_iter()
                    .filter(is_wanted);
                waiting.extend(inside.rev().map(|item| (item, depth + 1)));
            }
        }
        let Some(excess) = allowance.excess() else {
            return Ok(opened);
        };
        let refused = |item: &Item| item.refused(format!("is part of a submission that {excess}"));
        Ok(items.iter().map(refused).collect())
    }

    fn list_folder(
        &self,
        folder: &Path,
        prefix: &[u8],
        allowance: &mut Allowance,
        raw: &mut Vec<RawItem>,
    ) -> Result<(), Trouble> {
        let entries = fs::read_dir(folder).and_then(Iterator::collect::<io::Result<Vec<_>>>);
        let entries = match entries {
            Ok(entries) => entries,
            Err(error) if prefix.is_empty() => return Err(Trouble::Bad(unreadable(error))),
            Err(error) => {
                raw.push(([prefix, b"*"].concat(), Content::Refused(unreadable(error))));
                return Ok(());
            }
        };
        if entries.is_empty() && !prefix.is_empty() {
            raw.push((prefix.to_vec(), Content::Litter));
        }
        for entry in entries
            .iter()
            .filter(|it| !self.skipped.contains(&it.path()))
        {
            allowance.take(1, 0)?;
            let name = entry.file_name();
            let path = [prefix, name.as_bytes()].concat();
            let shown = String::from_utf8_lossy(&path);
            let content = match entry.metadata() {
                _ if is_clutter(&name.to_string_lossy()) => Content::Litter,
                Err(error) => Content::Refused(unreadable(error)),
                Ok(it) if it.is_dir() && shown.split('/').count() < MAX_FOLDER_DEPTH => {
                    self.list_folder(&entry.path(), &[&path[..], b"/"].concat(), allowance, raw)?;
                    continue;
                }
                Ok(it) if it.is_dir() => too_deep(),
                Ok(it) if !it.is_file() => not_a_file(),
                Ok(it) => self
                    .unread(&shown, it.len())
                    .unwrap_or(Content::Stored(entry.path())),
            };
            raw.push((path, content));
        }
        Ok(())
    }

    fn list_archive(
        &mut self,
        file: &Path,
        allowance: &mut Allowance,
        raw: &mut Vec<RawItem>,
    ) -> Result<(), Trouble> {
        let damaged = |_| Trouble::Bad("is not a readable zip".into());
        let file = File::open(file).map_err(|error| Trouble::Bad(unreadable(error)))?;
        let mut archive = ZipArchive::new(BufReader::new(file)).map_err(damaged)?;
        if archive.has_duplicate_names() {
            return Err(Trouble::Bad("holds two files of the same name".into()));
        }
        let mut litter = HashSet::new();
        for index in 0..archive.len() {
            if self.options.cancel.is_cancelled() {
                return Err(Trouble::Ours(Error::Cancelled));
            }
            let entry = archive.by_index_data(index).map_err(damaged)?;
            let (path, size) = (entry.name_raw().to_vec(), entry.size());
            let shown = String::from_utf8_lossy(&path).replace('\\', "/");
            let content = if leaves_folder(&shown) && !shown.ends_with('/') {
                // It is refused once its name can be shown.
                Content::Other
            } else if let Some(start) = litter_part(&path) {
                if litter.insert(start.to_vec()) {
                    raw.push((start.to_vec(), Content::Litter));
                }
                continue;
            } else if shown.ends_with('/') {
                Content::Litter
            } else if shown.split('/').count() > MAX_FOLDER_DEPTH {
                too_deep()
            } else if entry.is_symlink() {
                not_a_file()
            } else if let Some(content) = self.unread(&shown, size) {
                content
            } else if entry.encrypted() {
                Content::Refused("needs a password".into())
            } else {
                allowance.take(0, size)?;
                match archive.by_index(index) {
                    Ok(entry) => self.store(entry, size).map_err(Trouble::Ours)?,
                    Err(error) => Content::Refused(unreadable(error)),
                }
            };
            allowance.take(1, 0)?;
            raw.push((path, content));
        }
        Ok(())
    }

    /// `None` for a file that will be read.
    fn unread(&self, path: &str, size: u64) -> Option<Content> {
        let extension = extension(path);
        let mut languages = self.options.languages.all().iter();
        if extension == "zip" || path.ends_with(METADATA) {
            None
        } else if self.options.languages.of_file(Path::new(path)).is_some()
            || languages.any(|language| language.headers.contains(&extension))
        {
            let reason = || format!("is larger than {}", Size(MAX_TEXT_BYTES));
            (size > MAX_TEXT_BYTES).then(|| Content::Refused(reason()))
        } else {
            let may_be_receipt = extension == "txt" && size <= MIB;
            (!may_be_receipt).then_some(Content::Other)
        }
    }

    /// Writes no more than the `size` that the archive declares, and that was allowed for.
    fn store(&mut self, entry: impl Read, size: u64) -> Result<Content> {
        self.unpacked += 1;
        let path = self.scratch().join(self.unpacked.to_string());
        let mut file = File::create(&path).map_err(no_scratch)?;
        Ok(match io::copy(&mut entry.take(size + 1), &mut file) {
            Ok(length) if length == size => Content::Stored(path),
            Ok(_) => Content::Refused("is damaged: its zip gives another size for it".into()),
            // Only the system's own errors have a number.
            Err(error) if error.raw_os_error().is_some() => return Err(no_scratch(error)),
            Err(error) => Content::Refused(format!("is damaged ({error})")),
        })
    }

    /// All the names together give a better guess at their encoding than each would alone.
    fn named(&mut self, raw: Vec<RawItem>, archive: Option<&Item>) -> Vec<Item> {
        let parts = raw
            .iter()
            .flat_map(|(path, _)| path.split(|byte| *byte == b'/'));
        let legacy: Vec<_> = parts.filter(|part| str::from_utf8(part).is_err()).collect();
        let (_, encoding) = decode(&legacy.join(&b'\n'), self.options.encoding);
        if let Some(encoding) = encoding {
            let name = encoding.name();
            let note = format!("some file names were read as {name} (--encoding overrides this)");
            if !self.notes.contains(&note) {
                self.notes.push(note);
            }
        }
        let name = |(path, content): RawItem| {
            let parts = path.split(|byte| *byte == b'/');
            let parts: Vec<_> = parts.map(|part| decode(part, encoding).0).collect();
            // Only now, as a backslash's byte can be half of a Japanese character.
            let whole = composed(&parts.join("/")).replace('\\', "/");
            let (path, content) = match leaves_folder(&whole) && content != Content::Litter {
                // One name, so that it is taken neither for a folder nor for litter.
                true => (
                    format!("\"{}\"", whole.replace('/', "\\")),
                    Content::Refused("has a path that leaves its folder".into()),
                ),
                false => (tidy(&whole), content),
            };
            let inside =
                |outer: Option<&String>| outer.map_or(path.clone(), |it| format!("{it}/{path}"));
            Item {
                origin: inside(archive.map(|it| &it.origin)),
                path: inside(archive.map(|it| &it.path)),
                content,
            }
        };
        let mut items: Vec<_> = raw.into_iter().map(name).collect();
        items.sort_by(|a, b| natural_order(&a.path, &b.path));
        items
    }
}

pub fn no_scratch(error: io::Error) -> Error {
    Error::machine(format!(
        "cannot unpack the download: {error}; free some space or set TMPDIR to another folder"
    ))
}

fn unreadable(error: impl std::fmt::Display) -> String {
    format!("cannot be read ({error})")
}

fn too_deep() -> Content {
    Content::Refused(format!("lies more than {MAX_FOLDER_DEPTH} folders deep"))
}

fn not_a_file() -> Content {
    Content::Refused("is a link or a special file".into())
}

fn is_clutter(name: &str) -> bool {
    let is_from_windows = ["Thumbs.db", "desktop.ini"].contains(&name);
    !matches!(name, "." | "..") && (is_ignored_name(OsStr::new(name)) || is_from_windows)
}

/// The path up to and with its first name that is litter.
fn litter_part(path: &[u8]) -> Option<&[u8]> {
    let mut end = 0;
    path.split(|byte| *byte == b'/').find_map(|part| {
        end += part.len() + 1;
        let name = String::from_utf8_lossy(part);
        (!name.contains('\\') && is_clutter(&name)).then(|| &path[..end - 1])
    })
}

fn leaves_folder(path: &str) -> bool {
    let has_drive = matches!(path.as_bytes(), [b'A'..=b'Z' | b'a'..=b'z', b':', b'/', ..]);
    path.starts_with('/') || has_drive || path.split('/').any(|part| part == "..")
}

/// Without `.` and doubled slashes. A folder keeps its closing slash.
fn tidy(path: &str) -> String {
    let parts = path
        .split('/')
        .filter(|part| !matches!(*part, "" | "." | ".."));
    let tidied = parts.collect::<Vec<_>>().join("/");
    match path.ends_with('/') && !tidied.is_empty() {
        true => tidied + "/",
        false => tidied,
    }
}
