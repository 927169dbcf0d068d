//! Makes a [`Source`] of a program's files. They are copied to a folder of their own first, so that
//! nothing of another student's, or of another problem's, can lie beside them.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use judge_base::Result;
use judge_base::archive::scratch_error;
use judge_problem::language::{Source, SourceOptions};

use super::program::File;
use crate::names::{file_name, shared_start, split_name, split_path, without_suffix};

/// The entry comes first. The inner error says why these files cannot be a program.
pub(crate) fn stage(
    files: &[&File],
    scratch: &Path,
    options: SourceOptions,
) -> Result<Result<Source, String>> {
    let folder = tempfile::tempdir_in(scratch).map_err(scratch_error)?;
    let root = shared_start(files.iter().map(|file| file.path()), '/');
    let mut staged: Vec<PathBuf> = Vec::new();
    for file in files {
        let path = folder
            .path()
            .join(&name_in_build(file, files)[root.len()..]);
        if staged.contains(&path) {
            return Ok(Err(format!("two files are both {}", file.path())));
        }
        let written = fs::create_dir_all(path.parent().unwrap_or(folder.path()));
        match written.and_then(|()| fs::write(&path, &file.bytes)) {
            Ok(()) => staged.push(path),
            Err(error)
                if matches!(
                    error.kind(),
                    ErrorKind::StorageFull | ErrorKind::QuotaExceeded
                ) =>
            {
                return Err(scratch_error(error));
            }
            Err(error) => {
                return Ok(Err(format!(
                    "{} cannot be a file's name ({error})",
                    file.path()
                )));
            }
        }
    }
    let options = SourceOptions {
        language: files[0].language.as_ref(),
        ..options
    };
    let is_lone = files[1..].iter().all(|file| file.language.is_none())
        && split_path(files[0].path()).0 == root;
    let mut read = if is_lone {
        Source::from_file(&staged[0], options)
    } else {
        Source::from_folder(folder.path(), options)
    };
    let is_misread = |source: &Source| {
        source.language.starts_from_a_file()
            && (source.defect.is_some() || source.entry().path != staged[0])
    };
    if !is_lone && read.as_ref().is_ok_and(is_misread) {
        // The name that leaves no doubt about where a project starts.
        let main =
            staged[0].with_file_name(format!("main{}", split_name(file_name(files[0].path())).1));
        if !main.exists() {
            fs::rename(&staged[0], &main).map_err(scratch_error)?;
            staged[0] = main;
            read = Source::from_folder(folder.path(), options);
        }
    }
    let as_handed_in = |text: &str| text.replace(&format!("{}/", folder.path().display()), root);
    Ok(read
        .map_err(|error| as_handed_in(&error.to_string()))
        .map(|mut source| {
            for file in &mut source.files {
                if let Some(index) = staged.iter().position(|path| *path == file.path) {
                    file.path = files[index].path().into();
                }
            }
            source.notes = source.notes.iter().map(|note| as_handed_in(note)).collect();
            source
        }))
}

/// `util-1.h` becomes `util.h` again, unless the program asks for it by the longer name.
fn name_in_build(file: &File, program: &[&File]) -> String {
    let (folder, name) = split_path(file.path());
    let (stem, extension) = split_name(name);
    let original = format!("{folder}{}{extension}", without_suffix(stem));
    if program
        .iter()
        .any(|other| other.path() == original || other.spells(stem))
    {
        file.path().to_owned()
    } else {
        original
    }
}
