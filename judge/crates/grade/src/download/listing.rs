//! Lists the entries of a folder, a zip or a tar archive, and reads those of the last two.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use flate2::bufread::MultiGzDecoder;
use judge_base::archive::{Budget, MAX_DEPTH, Refusal, UnpackError};
use judge_base::{Cancel, Result};
use walkdir::WalkDir;
use zip::ZipArchive;

use super::leftovers::ToolsInFolder;
use crate::names::ArchiveFormat;

/// For the names in one folder or archive, those that will be ignored too.
const LISTING: Budget = Budget::new(500_000, 256 << 20);

pub(super) struct Entry {
    /// A path whose encoding is not known yet. A folder's ends in a slash.
    pub name: Vec<u8>,
    pub size: u64,
    pub kind: Kind,
}

pub(super) enum Kind {
    /// A file in the archive, with its number there.
    Packed(usize),
    OnDisk(PathBuf),
    /// A folder, or what a tool left.
    Ignored,
    Refused(Refusal),
}

fn unreadable(error: impl ToString) -> Refusal {
    Refusal::Unreadable(error.to_string())
}

/// Follows no link, and enters neither what tools left nor the canonical paths in `skipped`.
pub(super) fn list_folder(
    root: &Path,
    skipped: &[PathBuf],
    cancel: &Cancel,
) -> Result<Vec<Entry>, UnpackError> {
    let name_of = |path: &Path| {
        path.strip_prefix(root)
            .unwrap_or(path)
            .as_os_str()
            .as_bytes()
            .to_vec()
    };
    let (mut entries, mut budget) = (Vec::new(), LISTING);
    // For each folder from the root down to the present entry.
    let mut tools = vec![ToolsInFolder::on_disk(root)];
    let mut walk = WalkDir::new(root).min_depth(1).into_iter();
    while let Some(found) = walk.next() {
        cancel.check()?;
        let found = match found {
            Ok(found) => found,
            Err(error) => {
                let refusal = error
                    .io_error()
                    .map_or_else(|| unreadable(&error), unreadable);
                let Some(path) = error.path().filter(|path| *path != root) else {
                    return Err(refusal.into());
                };
                let name = name_of(&path.join("*"));
                entries.push(Entry {
                    name,
                    size: 0,
                    kind: Kind::Refused(refusal),
                });
                continue;
            }
        };
        tools.truncate(found.depth());
        let (mut name, mut size) = (name_of(found.path()), 0);
        budget.spend(1, name.len() as u64)?;
        let is_folder = found.file_type().is_dir();
        let is_skipped = skipped.iter().any(|path| path == found.path());
        let is_leftover = tools[found.depth() - 1].left(&found.file_name().to_string_lossy());
        if is_folder && (is_skipped || is_leftover || found.depth() == MAX_DEPTH) {
            walk.skip_current_dir();
        }
        let kind = if is_skipped {
            continue;
        } else if is_leftover {
            Kind::Ignored
        } else if is_folder && found.depth() == MAX_DEPTH {
            Kind::Refused(Refusal::TooDeep)
        } else if is_folder {
            tools.push(ToolsInFolder::on_disk(found.path()));
            // A folder that holds only skipped paths must not pass for a student's.
            if skipped.iter().any(|path| path.starts_with(found.path())) {
                continue;
            }
            name.push(b'/');
            Kind::Ignored
        } else if !found.file_type().is_file() {
            Kind::Refused(Refusal::NotAFile)
        } else {
            match found.path().metadata() {
                Ok(metadata) => {
                    size = metadata.len();
                    Kind::OnDisk(found.into_path())
                }
                Err(error) => Kind::Refused(unreadable(error)),
            }
        };
        entries.push(Entry { name, size, kind });
    }
    Ok(entries)
}

/// An open archive.
pub(super) enum Archive {
    Zip(ZipArchive<BufReader<File>>),
    Tar { file: File, is_compressed: bool },
}

/// Takes an entry's number, and its data or why there is none.
type Receiver<'a> = &'a mut dyn FnMut(usize, Result<&mut dyn Read, Refusal>) -> Result<()>;

impl Archive {
    /// Opens and lists it. All of a tar archive must be read for that, which `streamed` bounds.
    pub(super) fn open(
        path: &Path,
        format: ArchiveFormat,
        streamed: &mut Budget,
        cancel: &Cancel,
    ) -> Result<(Self, Vec<Entry>), UnpackError> {
        let file = File::open(path).map_err(unreadable)?;
        if format == ArchiveFormat::Zip {
            let zip = ZipArchive::new(BufReader::new(file));
            let zip = zip.map_err(|_| Refusal::NotAnArchive("zip"))?;
            let entries = list_zip(&zip, path)?;
            return Ok((Self::Zip(zip), entries));
        }
        let is_compressed = format == ArchiveFormat::TarGz;
        let entries = list_tar(&file, is_compressed, streamed, cancel);
        cancel.check()?;
        streamed.check()?;
        Ok((
            Self::Tar {
                file,
                is_compressed,
            },
            entries?,
        ))
    }

    /// Gives `receive` each of the `wanted` entries.
    pub(super) fn read(
        self,
        wanted: &BTreeSet<usize>,
        cancel: &Cancel,
        receive: Receiver,
    ) -> Result<(), UnpackError> {
        match self {
            Self::Zip(mut zip) => {
                for number in wanted {
                    match zip.by_index(*number) {
                        Ok(mut entry) => receive(*number, Ok(&mut entry))?,
                        Err(error) => receive(*number, Err(unreadable(error)))?,
                    }
                }
            }
            Self::Tar {
                file,
                is_compressed,
            } => {
                let mut unbounded = Budget::new(0, u64::MAX);
                let mut tar = open_tar(&file, is_compressed, &mut unbounded, cancel)?;
                for (number, entry) in tar.entries().map_err(not_a_tar)?.enumerate() {
                    cancel.check()?;
                    let mut entry = entry.map_err(not_a_tar)?;
                    if wanted.contains(&number) {
                        receive(number, Ok(&mut entry))?;
                    }
                }
            }
        }
        Ok(())
    }
}

fn list_zip(zip: &ZipArchive<BufReader<File>>, path: &Path) -> Result<Vec<Entry>, Refusal> {
    let mut repeated = HashSet::new();
    if zip.has_duplicate_names() {
        repeated = repeated_names(path, zip.central_directory_start()).map_err(unreadable)?;
    }
    let (mut entries, mut budget) = (Vec::new(), LISTING);
    for number in 0..zip.len() {
        let entry = zip.by_index_data(number).map_err(unreadable)?;
        let name = entry.name_raw().to_vec();
        budget.spend(1, name.len() as u64)?;
        let kind = if entry.is_symlink() {
            Kind::Refused(Refusal::NotAFile)
        } else if entry.encrypted() {
            Kind::Refused(Refusal::Encrypted)
        } else if repeated.contains(&name) {
            Kind::Refused(Refusal::Repeated)
        } else {
            Kind::Packed(number)
        };
        entries.push(Entry {
            name,
            size: entry.size(),
            kind,
        });
    }
    Ok(entries)
}

/// The names that the zip's directory at `start` gives to differing contents. The `zip` crate keeps
/// one entry of each name, and does not tell which names had more.
fn repeated_names(path: &Path, start: u64) -> io::Result<HashSet<Vec<u8>>> {
    let mut file = BufReader::new(File::open(path)?);
    file.seek(SeekFrom::Start(start))?;
    let (mut checksums, mut repeated) = (HashMap::new(), HashSet::new());
    let mut header = [0; 46];
    while file.read_exact(&mut header).is_ok() && header.starts_with(b"PK\x01\x02") {
        let length = |at: usize| u16::from_le_bytes([header[at], header[at + 1]]);
        let (mut name, checksum) = (vec![0; length(28).into()], header[16..20].to_vec());
        file.read_exact(&mut name)?;
        file.seek_relative(i64::from(length(30)) + i64::from(length(32)))?;
        if *checksums.entry(name.clone()).or_insert(checksum.clone()) != checksum {
            repeated.insert(name);
        }
    }
    Ok(repeated)
}

fn not_a_tar(_: io::Error) -> Refusal {
    Refusal::NotAnArchive("tar archive")
}

fn list_tar(
    file: &File,
    is_compressed: bool,
    streamed: &mut Budget,
    cancel: &Cancel,
) -> Result<Vec<Entry>, Refusal> {
    let mut tar = open_tar(file, is_compressed, streamed, cancel)?;
    let (mut entries, mut budget) = (Vec::new(), LISTING);
    for (number, entry) in tar.entries().map_err(not_a_tar)?.enumerate() {
        let entry = entry.map_err(not_a_tar)?;
        let mut name = entry.path_bytes().into_owned();
        budget.spend(1, name.len() as u64)?;
        let kind = match entry.header().entry_type() {
            tar::EntryType::XGlobalHeader => continue,
            tar::EntryType::Regular => Kind::Packed(number),
            tar::EntryType::Directory => {
                name.push(b'/');
                Kind::Ignored
            }
            _ => Kind::Refused(Refusal::NotAFile),
        };
        entries.push(Entry {
            name,
            size: entry.size(),
            kind,
        });
    }
    // The checksum of a compressed stream comes at its end.
    io::copy(&mut tar.into_inner(), &mut io::sink()).map_err(not_a_tar)?;
    Ok(entries)
}

fn open_tar<'a>(
    mut file: &'a File,
    is_compressed: bool,
    budget: &'a mut Budget,
    cancel: &'a Cancel,
) -> Result<tar::Archive<Metered<'a>>, Refusal> {
    file.rewind().map_err(unreadable)?;
    let mut stream: Box<dyn Read> = Box::new(BufReader::new(file));
    if is_compressed {
        stream = Box::new(MultiGzDecoder::new(BufReader::new(file)));
    }
    Ok(tar::Archive::new(Metered {
        stream,
        budget,
        cancel,
    }))
}

/// A stream that fails once it passes its budget, or the work is cancelled.
struct Metered<'a> {
    stream: Box<dyn Read + 'a>,
    budget: &'a mut Budget,
    cancel: &'a Cancel,
}

impl Read for Metered<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.stream.read(buffer)?;
        if self.budget.spend(0, length as u64).is_err() || self.cancel.is_cancelled() {
            return Err(io::ErrorKind::Other.into());
        }
        Ok(length)
    }
}
