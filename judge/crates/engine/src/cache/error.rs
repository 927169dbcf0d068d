//! The error for a failure of the cache's own files.

use std::io;

use judge_base::Error;

/// A fault of the machine that names the cache as its place.
pub fn cache_error(cause: io::Error) -> Error {
    Error::machine(format!("cannot use the cache folder: {cause}"))
        .help("free some space or choose another with --cache-dir")
}
