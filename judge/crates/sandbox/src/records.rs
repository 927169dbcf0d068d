//! Packs many named files into one, as a row of records: the lengths of a name and of the contents,
//! as two `u64`, then the name, then the contents.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::os::unix::fs::FileExt;

const HEADER_BYTES: u64 = 16;

/// Each record's name, and where its contents lie.
pub(crate) fn index(records: &File) -> io::Result<Vec<(String, Range<u64>)>> {
    let (mut found, mut start, end) = (Vec::new(), 0, records.metadata()?.len());
    while start < end {
        let mut header = [[0; 8]; 2];
        records.read_exact_at(header.as_flattened_mut(), start)?;
        let [name_length, length] = header.map(u64::from_le_bytes);
        let contents = start + HEADER_BYTES + name_length;
        let name = read_range(records, start + HEADER_BYTES..contents)?;
        start = contents + length;
        found.push((String::from_utf8_lossy(&name).into_owned(), contents..start));
    }
    Ok(found)
}

pub(crate) fn read_range(file: &File, place: Range<u64>) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; (place.end - place.start) as usize];
    file.read_exact_at(&mut bytes, place.start)?;
    Ok(bytes)
}

pub(crate) fn append(records: &mut File, name: &str, mut contents: impl Read) -> io::Result<()> {
    let start = records.seek(SeekFrom::End(0))?;
    records.write_all(&[&[0; HEADER_BYTES as usize], name.as_bytes()].concat())?;
    let length = io::copy(&mut contents, records)?;
    let header = [name.len() as u64, length].map(u64::to_le_bytes);
    records.write_all_at(header.as_flattened(), start)
}
