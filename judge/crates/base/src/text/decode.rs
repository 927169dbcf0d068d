//! Finds the encoding of a file. Valid UTF-8 is never second-guessed.

use std::borrow::Cow;
use std::str::FromStr;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{EUC_KR, UTF_8, UTF_16BE, UTF_16LE};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Encoding(pub(super) &'static encoding_rs::Encoding);

impl Encoding {
    /// Whether it is UTF-8 or UTF-16, which a file shows by itself and which are never a guess.
    pub fn is_unicode(self) -> bool {
        self.0.output_encoding() == UTF_8
    }

    pub fn name(self) -> &'static str {
        // The web's "EUC-KR" is what Windows and its users call CP949.
        if self.0 == EUC_KR {
            "CP949"
        } else {
            self.0.name()
        }
    }
}

impl FromStr for Encoding {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let label = match name.to_lowercase().as_str() {
            "cp949" => "euc-kr",
            "cp932" => "shift_jis",
            "cp936" => "gbk",
            "cp950" => "big5",
            _ => name,
        };
        encoding_rs::Encoding::for_label_no_replacement(label.as_bytes())
            .map(Self)
            .ok_or_else(|| "not a known encoding; try cp949, cp932, gbk or windows-1252".into())
    }
}

/// The text without its BOM, and its encoding unless that was UTF-8. `legacy` replaces the guess for
/// a file that is neither UTF-8 nor UTF-16.
pub fn decode(bytes: &[u8], legacy: Option<Encoding>) -> (Cow<'_, str>, Option<Encoding>) {
    let encoding = match unicode_encoding(bytes) {
        Some(encoding) => encoding,
        None if str::from_utf8(bytes).is_ok() => UTF_8,
        None => legacy.map_or_else(|| guess_legacy(bytes), |chosen| chosen.0),
    };
    let (text, _) = encoding.decode_with_bom_removal(bytes);
    (text, (encoding != UTF_8).then_some(Encoding(encoding)))
}

/// By the BOM, or by the zero bytes that UTF-16 puts beside each ASCII character.
pub(super) fn unicode_encoding(start: &[u8]) -> Option<&'static encoding_rs::Encoding> {
    if let Some((encoding, _)) = encoding_rs::Encoding::for_bom(start) {
        return Some(encoding);
    }
    let pairs = start.as_chunks::<2>().0;
    let pairs = &pairs[..pairs.len().min(512)];
    let mostly_ascii = |low: usize| {
        let is_ascii =
            |pair: &&[u8; 2]| pair[1 - low] == 0 && matches!(pair[low], 9..=13 | 32..127);
        pairs.iter().filter(is_ascii).count() * 2 > pairs.len()
    };
    [UTF_16LE, UTF_16BE]
        .into_iter()
        .enumerate()
        .find_map(|(low, encoding)| mostly_ascii(low).then_some(encoding))
}

fn guess_legacy(bytes: &[u8]) -> &'static encoding_rs::Encoding {
    // A word or two is too little for the detector, and is all that most programs hold.
    if is_everyday_korean(bytes) {
        return EUC_KR;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(None, Utf8Detection::Deny)
}

/// Whether all that is not ASCII is a common Hangul syllable or a symbol in CP949.
fn is_everyday_korean(bytes: &[u8]) -> bool {
    let mut rest = bytes;
    let mut has_syllable = false;
    loop {
        rest = match rest {
            [] => return has_syllable,
            [0..=0x7f, rest @ ..] => rest,
            [lead @ (0xa1..=0xa4 | 0xb0..=0xc8), 0xa1..=0xfe, rest @ ..] => {
                has_syllable |= *lead >= 0xb0;
                rest
            }
            _ => return false,
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_way_of_saving_gives_the_same_text() {
        let text = "print(\"합\")\n";
        let little: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
        let saved = [
            text.as_bytes().to_vec(),
            [b"\xef\xbb\xbf", text.as_bytes()].concat(),
            [b"\xff\xfe", &little[..]].concat(),
            [b"\xfe\xff", &big[..]].concat(),
            little,
            big,
            EUC_KR.encode(text).0.into_owned(),
        ];
        for bytes in saved {
            assert_eq!(decode(&bytes, None).0, text, "{bytes:?}");
        }
    }

    #[test]
    fn a_named_encoding_replaces_the_guess_but_not_utf8() {
        let latin = "windows-1252".parse().ok();
        assert_eq!(decode(b"\xc7\xd5", latin).0, "ÇÕ");
        assert_eq!(decode("합".as_bytes(), latin).0, "합");
    }
}
