//! Brings an output or an answer into memory, for the rules that cannot work on a stream.

use std::io::{self, BufRead};

pub(crate) fn read_bytes(mut stream: impl BufRead) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    stream.read_to_end(&mut bytes).map(|_| bytes)
}

/// Bytes as text of the same length, so that offsets hold for both.
pub(crate) fn text_of(bytes: &[u8]) -> String {
    const SUBSTITUTE: char = '\x1a';
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|_| SUBSTITUTE));
    }
    text
}
