//! How the names of files and people are taken apart and compared.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex_lite::Regex;
use unicode_normalization::UnicodeNormalization;

/// The extension of a Jupyter notebook.
pub(crate) const NOTEBOOK: &str = "ipynb";

/// Extensions of sources in languages that are often taught, and have no built-in row.
pub(crate) const OTHER_LANGUAGES: [&str; 18] = [
    "fs", "vb", "scala", "swift", "dart", "ts", "rb", "php", "pl", "lua", "r", "jl", "m", "hs",
    "ml", "rkt", "pas", "f90",
];

/// The text in Unicode's composed form. macOS decomposes the letters that everything else composes.
pub(crate) fn nfc(text: &str) -> String {
    text.nfc().collect()
}

/// Only the letters and digits, in lower case.
pub(crate) fn alphanumeric_key(text: &str) -> String {
    let kept = text.nfc().filter(|letter| letter.is_alphanumeric());
    kept.flat_map(char::to_lowercase).collect()
}

/// Whether one name has all the words of the other, as when a middle name is left out.
pub(crate) fn could_be_same(a: &str, b: &str) -> bool {
    let [a, b] = [a, b].map(|name| {
        let words = name.split([' ', ',']).map(alphanumeric_key);
        words
            .filter(|word| !word.is_empty())
            .collect::<HashSet<_>>()
    });
    a.is_subset(&b) || b.is_subset(&a)
}

/// Whether two names have the same letters and digits, in whatever order their words are joined.
pub(crate) fn same_letters(a: &str, b: &str) -> bool {
    let [a, b] = [a, b].map(|name| {
        let mut letters: Vec<_> = alphanumeric_key(name).chars().collect();
        letters.sort_unstable();
        letters
    });
    a == b
}

/// `boj2206_BreakAWall` is `boj 2206 break a wall`.
pub(crate) fn words(text: &str) -> Vec<String> {
    let mut words = Vec::new();
    for run in text.split(|letter: char| !letter.is_alphanumeric()) {
        let letters: Vec<_> = run.chars().collect();
        for (index, letter) in letters.iter().enumerate() {
            let starts_word = index.checked_sub(1).is_none_or(|before| {
                let before = letters[before];
                let lower_follows = letters
                    .get(index + 1)
                    .is_some_and(|next| next.is_lowercase());
                before.is_numeric() != letter.is_numeric()
                    || before.is_ascii() != letter.is_ascii() && !has_case(before, *letter)
                    || letter.is_uppercase() && (before.is_lowercase() || lower_follows)
            });
            if starts_word {
                words.push(String::new());
            }
            if let Some(word) = words.last_mut() {
                word.extend(letter.to_lowercase());
            }
        }
    }
    words
}

/// So that `é` stays in its word, and Hangul beside ASCII does not.
fn has_case(a: char, b: char) -> bool {
    [a, b]
        .iter()
        .all(|letter| letter.is_lowercase() || letter.is_uppercase())
}

/// The folder, with its closing slash, and the name.
pub(crate) fn split_path(path: &str) -> (&str, &str) {
    path.split_at(path.rfind('/').map_or(0, |slash| slash + 1))
}

pub(crate) fn file_name(path: &str) -> &str {
    split_path(path).1
}

/// The stem, and the extension with its dot.
pub(crate) fn split_name(name: &str) -> (&str, &str) {
    name.split_at(name.rfind('.').filter(|dot| *dot > 0).unwrap_or(name.len()))
}

pub(crate) fn stem(path: &str) -> &str {
    split_name(file_name(path)).0
}

/// In lower case, without the dot.
pub(crate) fn extension(path: &str) -> String {
    let (_, extension) = split_name(file_name(path));
    extension.trim_start_matches('.').to_lowercase()
}

/// The formats of archives that are opened.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum ArchiveFormat {
    Zip,
    Tar,
    TarGz,
}

impl ArchiveFormat {
    /// Canvas calls a second `hw.tar.gz` `hw.tar-1.gz`.
    pub(crate) fn of(path: &str) -> Option<Self> {
        match &*extension(path) {
            "zip" => Some(Self::Zip),
            "tar" => Some(Self::Tar),
            "tgz" => Some(Self::TarGz),
            "gz" if extension(without_suffix(stem(path))) == "tar" => Some(Self::TarGz),
            _ => None,
        }
    }
}

/// `hw` for `hw.zip` and for `hw.tar.gz`. Any other name stays as it is.
pub(crate) fn without_archive_extension(name: &str) -> &str {
    match ArchiveFormat::of(name) {
        None => name,
        Some(_) if extension(name) == "gz" => stem(stem(name)),
        Some(_) => stem(name),
    }
}

/// Without what Canvas or a browser adds to a name that it has seen before.
pub(crate) fn without_suffix(stem: &str) -> &str {
    static SUFFIX: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(-\d{1,2}|-[0-9a-f]{8}-[0-9a-f-]{27}|[ +]?\(\d{1,2}\))+$"));
    let suffix = SUFFIX.find(stem).filter(|found| found.start() > 0);
    suffix.map_or(stem, |found| &stem[..found.start()])
}

/// What all the texts start with, up to and with a `separator`.
pub(crate) fn shared_start<'a>(
    texts: impl IntoIterator<Item = &'a str>,
    separator: char,
) -> &'a str {
    let whole_parts = |text: &'a str| &text[..text.rfind(separator).map_or(0, |at| at + 1)];
    let shared = texts
        .into_iter()
        .map(whole_parts)
        .reduce(|mut shared, text| {
            while !text.starts_with(shared) {
                shared = whole_parts(&shared[..shared.len() - 1]);
            }
            shared
        });
    shared.unwrap_or_default()
}

pub(crate) fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a valid pattern")
}

/// The first few names, as in "a, b, c, d and 4 more".
pub fn listed<T: AsRef<str>>(names: impl IntoIterator<Item = T>) -> String {
    const SHOWN: usize = 4;
    let names = Vec::from_iter(names);
    let names: Vec<_> = names.iter().map(AsRef::as_ref).collect();
    match names.len().saturating_sub(SHOWN) {
        // One more name takes no more room than "and 1 more".
        0 | 1 => names.join(", "),
        more => format!("{} and {more} more", names[..SHOWN].join(", ")),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn names_split_where_a_reader_would_split_them() {
        assert_eq!(
            words("boj2206_BreakAWall"),
            ["boj", "2206", "break", "a", "wall"]
        );
        assert_eq!(words("과제sum Café"), ["과제", "sum", "café"]);
    }

    #[test]
    fn only_a_resubmissions_suffix_goes() {
        let uuid = "Sum-0a1b2c3d-0a1b-0a1b-0a1b-0a1b2c3d4e5f";
        for stem in ["Sum", "Sum-1", "Sum (2)", "Sum(1)-3", uuid] {
            assert_eq!(without_suffix(stem), "Sum");
        }
        assert_eq!(without_suffix("boj-2206"), "boj-2206");
        assert_eq!(without_suffix("(1)"), "(1)");
    }

    proptest! {
        #![proptest_config(judge_base::seeded_cases!())]

        #[test]
        fn splitting_loses_nothing(path in "[a-cA-C1-2é합 ./_-]{0,12}") {
            prop_assert_eq!(words(&path).concat(), alphanumeric_key(&path));
            let (folder, name) = split_path(&path);
            let (stem, extension) = split_name(name);
            prop_assert_eq!([folder, stem, extension].concat(), path.as_str());
        }
    }
}
