//! Unpacks a zipped problem into a temporary folder, within bounds.

use std::fs::{self, File};
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};

use judge_base::archive::{
    Budget, Refusal, UnpackError, check_depth, copy_entry, relative_path, scratch_error,
    scratch_folder,
};
use judge_base::text::decode;
use judge_base::units::GIB;
use judge_base::{Cancel, Error, Result};
use tempfile::TempDir;
use zip::ZipArchive;

use super::Format;
use crate::language::{SourceOptions, is_ignored_name};

const BUDGET: Budget = Budget::new(200_000, 8 * GIB);

type Zip = ZipArchive<BufReader<File>>;

/// Returns the scratch folder, and the problem's own folder within it.
pub(crate) fn unzip(path: &Path, options: SourceOptions) -> Result<(TempDir, PathBuf)> {
    let refused = |subject: &str, refusal: Refusal| {
        Error::unreadable(path, format!("{subject} {refusal}"))
            .help("unpack it yourself, or download it again")
    };
    let file = File::open(path).map_err(|error| Error::unreadable(path, error))?;
    let (mut zip, names) = open(file).map_err(|refusal| refused("it", refusal))?;
    let scratch = scratch_folder("problem")?;
    let stem = path.file_stem().filter(|stem| !is_ignored_name(stem));
    let top = scratch.path().join(stem.unwrap_or("problem".as_ref()));
    fs::create_dir(&top).map_err(scratch_error)?;
    // All the names together give a better guess at their encoding than each would alone.
    let (_, encoding) = decode(&names.join(&b'\n'), options.encoding);
    for (index, name) in names.iter().enumerate() {
        options.cancel.check()?;
        let (name, _) = decode(name, encoding);
        extract(&mut zip, index, &name, &top, options.cancel).map_err(|error| match error {
            UnpackError::Refused(refusal) => refused(&format!("`{name}` in it"), refusal),
            UnpackError::Failed(error) => error,
        })?;
    }
    Ok((scratch, unwrapped(top)))
}

/// Opens a zip that is within the budget, and lists its names.
fn open(file: File) -> Result<(Zip, Vec<Vec<u8>>), Refusal> {
    let damaged = |_| Refusal::NotAnArchive("zip");
    let zip = ZipArchive::new(BufReader::new(file)).map_err(damaged)?;
    if zip.has_duplicate_names() {
        return Err(Refusal::Damaged(
            "two of its files have the same name".into(),
        ));
    }
    let (mut budget, mut names) = (BUDGET, Vec::new());
    for index in 0..zip.len() {
        let entry = zip.by_index_data(index).map_err(damaged)?;
        budget.spend(1, entry.size())?;
        names.push(entry.name_raw().to_vec());
    }
    Ok((zip, names))
}

fn extract(
    zip: &mut Zip,
    index: usize,
    name: &str,
    top: &Path,
    cancel: &Cancel,
) -> Result<(), UnpackError> {
    let path = relative_path(name)?;
    check_depth(&path)?;
    if path.is_empty() || path.ends_with('/') || path.split('/').any(|part| part == "__MACOSX") {
        return Ok(());
    }
    let entry = zip.by_index(index);
    let mut entry = entry.map_err(|error| Refusal::Unreadable(error.to_string()))?;
    if entry.is_symlink() {
        return Err(Refusal::NotAFile.into());
    }
    let target = top.join(path);
    let mut file = fs::create_dir_all(target.parent().unwrap_or(top))
        .and_then(|()| File::create_new(&target))
        .map_err(|error| match error.kind() {
            io::ErrorKind::AlreadyExists => Refusal::Repeated,
            _ => Refusal::Unreadable(error.to_string()),
        })?;
    let size = entry.size();
    copy_entry(&mut entry, size, &mut file, cancel)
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
