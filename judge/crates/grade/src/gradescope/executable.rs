//! Picks the `judge` for the zip. Gradescope's Ubuntu is older than most machines that build one,
//! so it must need none of the image's libraries.

use std::path::Path;

use judge_base::{Error, Result};

const BUILD_COMMAND: &str = "cargo rustc --release --bin judge -- -C target-feature=+crt-static";

/// The bytes of `given`, or else of the running program.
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

/// Whether a 64-bit little-endian ELF file names a dynamic loader. `None` for any other file.
fn needs_loader(file: &[u8]) -> Option<bool> {
    const SEGMENT_BYTES: usize = 56;
    const INTERPRETER: [u8; 4] = 3u32.to_le_bytes();
    let header = file
        .get(..64)
        .filter(|it| it.starts_with(b"\x7fELF\x02\x01"))?;
    let start = usize::try_from(u64::from_le_bytes(*header[0x20..].first_chunk()?)).ok()?;
    let count = usize::from(u16::from_le_bytes(*header[0x38..].first_chunk()?));
    let table = file.get(start..)?.get(..count * SEGMENT_BYTES)?;
    let mut segments = table.chunks(SEGMENT_BYTES);
    (count > 0).then(|| segments.any(|segment| segment.starts_with(&INTERPRETER)))
}
