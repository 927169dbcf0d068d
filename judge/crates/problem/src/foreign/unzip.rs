//! Unpacks a zipped problem into a temporary folder, within bounds.

use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use judge_base::text::decode;
use judge_base::units::{GIB, Size};
use judge_base::{Error, Result};
use tempfile::TempDir;
use zip::ZipArchive;

use super::Format;
use crate::language::{SourceOptions, is_ignored_name};

const MAX_FILES: usize = 200_000;
const MAX_BYTES: u64 = 8 * GIB;
const MAX_DEPTH: usize = 16;

/// The scratch folder, and the problem's own folder within it.
pub fn unzip(path: &Path, options: SourceOptions) -> Result<(TempDir, PathBuf)> {
    let bad = |reason: &dyn std::fmt::Display| {
        Error::unreadable(path, reason).help("unpack it yourself, or download it again")
    };
    let no_room = |error| {
        Error::machine(format!(
            "cannot unpack {}: {error}; free some space or set TMPDIR",
            path.display()
        ))
    };
    let file = File::open(path).map_err(|error| Error::unreadable(path, error))?;
    let mut archive =
        ZipArchive::new(BufReader::new(file)).map_err(|_| bad(&"it is not a readable zip"))?;
    if archive.len() > MAX_FILES
        || archive
            .decompressed_size()
            .is_some_and(|size| size > MAX_BYTES.into())
    {
        return Err(bad(&format!(
            "it holds more than {MAX_FILES} files or {}",
            Size(MAX_BYTES)
        )));
    }
    let scratch = TempDir::with_prefix("judge-problem-").map_err(no_room)?;
    fs::set_permissions(
        scratch.path(),
        std::os::unix::fs::PermissionsExt::from_mode(0o700),
    )
    .map_err(no_room)?;
    let top = scratch.path().join(
        path.file_stem()
            .filter(|it| !is_ignored_name(it))
            .unwrap_or("problem".as_ref()),
    );
    fs::create_dir(&top).map_err(no_room)?;
    let mut bytes_left = MAX_BYTES;
    for index in 0..archive.len() {
        options.cancel.check()?;
        let entry = archive.by_index(index).map_err(|error| bad(&error))?;
        let name = decode(entry.name_raw(), options.encoding)
            .0
            .replace('\\', "/");
        let parts: Vec<_> = name
            .split('/')
            .filter(|part| !matches!(*part, "" | "."))
            .collect();
        if name.starts_with('/')
            || parts.contains(&"..")
            || parts.len() > MAX_DEPTH
            || entry.is_symlink()
        {
            return Err(bad(&format!(
                "`{name}` in it is a link, leaves its folder or is nested too deeply"
            )));
        }
        if name.ends_with('/') || parts.contains(&"__MACOSX") {
            continue;
        }
        let target = top.join(parts.join("/"));
        let created = fs::create_dir_all(target.parent().unwrap_or(&top))
            .and_then(|()| File::create_new(&target));
        let mut file =
            created.map_err(|error| bad(&format!("`{name}` in it cannot be unpacked: {error}")))?;
        let copied = io::copy(&mut entry.take(bytes_left), &mut file);
        // Only the system's own errors have a number.
        bytes_left -= copied.map_err(|error| {
            if error.raw_os_error().is_some() {
                no_room(error)
            } else {
                bad(&error)
            }
        })?;
        if bytes_left == 0 {
            return Err(bad(&format!("it unpacks to more than {}", Size(MAX_BYTES))));
        }
    }
    Ok((scratch, unwrapped(top)))
}

/// Goes down through folders that hold only one other folder.
fn unwrapped(mut folder: PathBuf) -> PathBuf {
    while Format::of(&folder).is_none() {
        let entries = fs::read_dir(&folder).into_iter().flatten().flatten();
        let entries: Vec<_> = entries
            .filter(|entry| !is_ignored_name(&entry.file_name()))
            .collect();
        match &entries[..] {
            [only] if only.path().is_dir() => folder = only.path(),
            _ => break,
        }
    }
    folder
}
