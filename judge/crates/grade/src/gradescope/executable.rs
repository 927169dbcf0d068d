//! Picks the `judge` for the zip. Gradescope's Ubuntu is older than most machines that build one,
//! so it must need none of the image's libraries.

use std::path::Path;

use judge_base::{Error, Result};
use object::LittleEndian;
use object::elf::{FileHeader64, PT_INTERP};
use object::read::elf::{FileHeader, ProgramHeader};

const BUILD_COMMAND: &str = "cargo rustc --release --bin judge -- -C target-feature=+crt-static";

/// Reads `given`, or else the running program, and checks that it is linked statically.
pub fn static_binary(given: Option<&Path>) -> Result<Vec<u8>> {
    let path = match given {
        Some(path) => path.to_owned(),
        None => std::env::current_exe().map_err(Error::fault)?,
    };
    let bytes = std::fs::read(&path).map_err(|error| Error::unreadable(&path, error))?;
    let flaw = match needs_loader(&bytes) {
        Some(false) => return Ok(bytes),
        Some(true) => "is linked dynamically",
        None => "is not a 64-bit Linux program",
    };
    Err(Error::usage(format!(
        "Gradescope needs a static judge, and {} {flaw}",
        path.display()
    ))
    .help(format!(
        "in judge's sources on x86-64 Linux, run `{BUILD_COMMAND}`; then add `--binary target/release/judge`"
    )))
}

/// Whether a 64-bit little-endian ELF program names a dynamic loader. `None` for any other file.
fn needs_loader(file: &[u8]) -> Option<bool> {
    let header = FileHeader64::<LittleEndian>::parse(file).ok()?;
    let endian = header.endian().ok()?;
    let segments = header.program_headers(endian, file).ok()?;
    let names_loader = segments
        .iter()
        .any(|segment| segment.p_type(endian) == PT_INTERP);
    (!segments.is_empty()).then_some(names_loader)
}
