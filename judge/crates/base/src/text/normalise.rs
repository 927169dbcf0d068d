//! Brings test data to UTF-8 with LF line ends, and records what had to change.

use std::fmt;
use std::io::{self, BufRead, BufReader, Read, Write};

use super::decode::{Encoding, decode};

const BOM: &[u8] = b"\xef\xbb\xbf";

/// What was changed in a file. It is shown as a list, for a note.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Repairs {
    /// The encoding that it was converted from.
    pub encoding: Option<Encoding>,
    bom: bool,
    line_ends: bool,
    trailing_blanks: bool,
    last_newline: bool,
}

impl Repairs {
    /// Whether anything was changed.
    pub fn any(self) -> bool {
        self != Self::default()
    }
}

impl fmt::Display for Repairs {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let converted = self
            .encoding
            .map(|from| format!("converted from {}", from.name()));
        let others = [
            (self.bom, "removed a BOM"),
            (self.line_ends, "changed CRLF line ends to LF"),
            (self.trailing_blanks, "removed trailing blanks"),
            (self.last_newline, "added the last newline"),
        ];
        let others = others.into_iter().filter(|(made, _)| *made);
        let all: Vec<_> = converted
            .as_deref()
            .into_iter()
            .chain(others.map(|(_, words)| words))
            .collect();
        f.write_str(&all.join(", "))
    }
}

/// Brings a file to UTF-8, by [`decode`], and then does what [`normalise_line_ends`] does.
pub fn normalise(bytes: &[u8], legacy: Option<Encoding>) -> (Vec<u8>, Repairs) {
    let (text, encoding) = decode(bytes, legacy);
    let (clean, mut repairs) = normalise_line_ends(text.as_bytes());
    repairs.encoding = encoding;
    repairs.bom |= bytes.starts_with(BOM);
    (clean, repairs)
}

/// Ends each line with LF and removes UTF-8's BOM, whatever the encoding of the rest is. Data with a
/// zero byte is not made of lines, and stays as it is.
pub fn normalise_line_ends(bytes: &[u8]) -> (Vec<u8>, Repairs) {
    let mut repairs = Repairs::default();
    if bytes.contains(&0) {
        return (bytes.to_vec(), repairs);
    }
    repairs.bom = bytes.starts_with(BOM);
    let lines = bytes.strip_prefix(BOM).unwrap_or(bytes);
    let mut clean = Vec::with_capacity(lines.len());
    if lines.contains(&b'\n') {
        repairs.line_ends = copy_without_cr(lines, &mut clean).unwrap_or_default();
    } else {
        // Old Macs end lines with CR alone.
        repairs.line_ends = lines.contains(&b'\r');
        clean.extend(
            lines
                .iter()
                .map(|&byte| if byte == b'\r' { b'\n' } else { byte }),
        );
    }
    (clean, repairs)
}

/// Copies UTF-8 of any length without its BOM, and with each CRLF as LF.
pub fn normalise_stream(from: impl Read, to: &mut impl Write) -> io::Result<Repairs> {
    let mut from = BufReader::with_capacity(1 << 16, from);
    let bom = from.fill_buf()?.starts_with(BOM);
    from.consume(if bom { BOM.len() } else { 0 });
    Ok(Repairs {
        bom,
        line_ends: copy_without_cr(from, to)?,
        ..Repairs::default()
    })
}

/// Copies with each CRLF as LF, and says whether there was one.
pub fn copy_without_cr(mut from: impl BufRead, to: &mut impl Write) -> io::Result<bool> {
    let mut changed = false;
    loop {
        let chunk = from.fill_buf()?;
        if chunk.is_empty() {
            return Ok(changed);
        }
        let cr = memchr::memchr(b'\r', chunk);
        let length = cr.unwrap_or(chunk.len());
        to.write_all(&chunk[..length])?;
        from.consume(length);
        if cr.is_some() {
            from.consume(1);
            if from.fill_buf()?.first() == Some(&b'\n') {
                changed = true;
            } else {
                to.write_all(b"\r")?;
            }
        }
    }
}

/// Removes blanks at the ends of lines and empty lines at the end, and ends the last line.
pub fn tidy_blanks(text: &[u8], repairs: &mut Repairs) -> Vec<u8> {
    let body = text.trim_ascii_end();
    let mut tidy = Vec::with_capacity(text.len() + 1);
    for line in body.split(|byte| *byte == b'\n') {
        tidy.extend(line.trim_ascii_end());
        tidy.push(b'\n');
    }
    repairs.last_newline = !text[body.len()..].contains(&b'\n');
    repairs.trailing_blanks = tidy.len() != text.len() + usize::from(repairs.last_newline);
    tidy
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded_cases!())]

        #[test]
        fn a_windows_file_reads_as_the_clean_one(text in "[a-z][ -~\n]{4,60}합?\n", form in 0..3) {
            let windows = text.replace('\n', "\r\n");
            let saved: Vec<u8> = match form {
                0 => windows.into_bytes(),
                1 => format!("\u{feff}{windows}").into_bytes(),
                _ => format!("\u{feff}{windows}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
            };
            let (clean, repairs) = normalise(&saved, None);
            prop_assert_eq!(&clean, text.as_bytes());
            if form < 2 {
                let mut streamed = Vec::new();
                prop_assert_eq!(normalise_stream(&saved[..], &mut streamed).unwrap(), repairs);
                prop_assert_eq!(streamed, clean);
            }
        }
    }

    #[test]
    fn blanks_are_tidied_and_named() {
        let mut repairs = Repairs::default();
        assert_eq!(tidy_blanks(b"1 2 \n\n3\t\n\n", &mut repairs), b"1 2\n\n3\n");
        assert_eq!(repairs.to_string(), "removed trailing blanks");
        assert_eq!(tidy_blanks(b"1 2", &mut repairs), b"1 2\n");
        assert_eq!(repairs.to_string(), "added the last newline");
    }
}
