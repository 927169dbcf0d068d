//! Keeps text from acting as a workflow command.
//!
//! GitHub's runner obeys any printed line that starts with `::`, or that holds `##[` anywhere. All
//! that the console prints passes through here, on GitHub or not: a container hides where it runs.

use std::borrow::Cow;

/// How a character is spelled so that the format's readers still get it.
#[derive(Clone, Copy)]
pub enum Escape {
    Text,
    Json,
    Xml,
}

impl Escape {
    fn spell(self, byte: u8) -> String {
        match self {
            Self::Text => format!("\\x{byte:02x}"),
            Self::Json => format!("\\u{byte:04x}"),
            Self::Xml => format!("&#{byte};"),
        }
    }
}

/// Only visible ASCII is trusted to keep the characters of a command apart. Colours and control
/// characters may be stripped on the way, and a comparison by locale skips much else.
pub fn defuse(text: &str, escape: Escape) -> Cow<'_, str> {
    let mut defused = String::new();
    let (mut copied, mut hashes, mut in_colour) = (0, 0, false);
    // How many colons the line has begun with, until it has anything else.
    let mut colons = Some(0);
    for (at, byte) in text.bytes().enumerate() {
        in_colour = match byte {
            0x1b => true,
            b'[' if in_colour && text.as_bytes()[at - 1] == 0x1b => true,
            b'0'..=b'9' | b';' => in_colour,
            b'm' if std::mem::take(&mut in_colour) => continue,
            _ => false,
        };
        match byte {
            _ if in_colour => continue,
            b'\n' | b'\r' => (hashes, colons) = (0, Some(0)),
            b' ' => (hashes, colons) = (0, colons.filter(|&colons| colons == 0)),
            b'#' => (hashes, colons) = (hashes + 1, None),
            b':' if colons == Some(0) => (hashes, colons) = (0, Some(1)),
            _ if byte.is_ascii_graphic() => {
                if (byte == b'[' && hashes >= 2) || (byte == b':' && colons == Some(1)) {
                    defused += &text[copied..at];
                    defused += &escape.spell(byte);
                    copied = at + 1;
                }
                (hashes, colons) = (0, None);
            }
            _ => {}
        }
    }
    match copied {
        0 => Cow::Borrowed(text),
        _ => Cow::Owned(defused + &text[copied..]),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn texts() -> impl Strategy<Value = String> {
        let pieces = [
            "#", "##", "[", ":", "::", " ", "\t", "\n", "\r", "a", "m", "\u{7f}", "\u{2003}",
            "\x1b[1m", "\x1b[0m",
        ];
        prop::collection::vec(prop::sample::select(pieces.to_vec()), 0..24)
            .prop_map(|pieces| pieces.concat())
    }

    fn holds_a_command(text: &str) -> bool {
        let is_command = |line: &str| line.trim_start().starts_with("::") || line.contains("##[");
        let plain = anstream::adapter::strip_str(text).to_string();
        [text, &plain]
            .iter()
            .any(|text| text.split(['\n', '\r']).any(is_command))
    }

    proptest! {
        #![proptest_config(judge_base::seeded_cases!())]

        #[test]
        fn no_command_is_left(text in texts()) {
            for escape in [Escape::Text, Escape::Xml] {
                let defused = defuse(&text, escape);
                prop_assert!(!holds_a_command(&defused), "{defused:?}");
                prop_assert_eq!(&defuse(&defused, Escape::Text), &defused);
            }
        }

        #[test]
        fn json_keeps_its_meaning(text in texts()) {
            let json = serde_json::to_string_pretty(&[&text]).unwrap();
            let defused = defuse(&json, Escape::Json);
            prop_assert!(!holds_a_command(&defused), "{defused:?}");
            prop_assert_eq!(serde_json::from_str::<[String; 1]>(&defused).unwrap(), [text]);
        }
    }

    #[test]
    fn harmless_text_is_left_alone() {
        for text in ["std::vector", "#.#[", "## [", ": :", "##\x1b[0m"] {
            assert_eq!(defuse(text, Escape::Text), text);
        }
    }
}
