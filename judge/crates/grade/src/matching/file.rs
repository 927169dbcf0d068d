//! One of a student's files, and what its name and its text say of it.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use judge_base::Cancel;
use judge_base::archive::Refusal;
use judge_base::text::decode;
use judge_problem::language::{Language, SourceOptions};

use super::notebook;
use crate::download::{Content, Item};
use crate::names::{
    NOTEBOOK, extension, file_name, split_name, split_path, stem, without_suffix, words,
};
use crate::problem_names::{Claim, ProblemNames};

/// Of a longer text only this much at each end is searched: the middle is a table of data.
const SEARCHED_BYTES: usize = 128 << 10;

/// One of a student's files, with what its name and its text say of it.
pub(crate) struct File {
    pub item: Item,
    pub claim: Claim,
    /// `None` for all but a source that could be read.
    pub language: Option<Arc<Language>>,
    /// Empty for all but sources and headers. Of a notebook, its code.
    pub bytes: Vec<u8>,
    /// For a notebook, the extension of its code.
    pub notebook_extension: Option<String>,
    /// Whether it is a source despite a last `.txt`, which Notepad adds to what it saves.
    pub has_added_txt: bool,
    /// What other files call it.
    pub module: String,
    text: String,
    /// The row by which the text is read: its language, or one that has such headers.
    row: Option<Arc<Language>>,
    /// Once it is cancelled, nothing more is searched.
    cancel: Cancel,
    has_main: OnceCell<bool>,
    references: OnceCell<References>,
}

/// The names by which a file may mean others.
#[derive(Default)]
pub(super) struct References {
    /// The words of its imports; with classes, which need none, all but those that it declares.
    pub words: HashSet<String>,
    /// The classes that it calls or makes, as in `Name.` and `new Name`.
    pub invoked: HashSet<String>,
    /// The classes that it declares.
    pub declared: HashSet<String>,
}

impl File {
    /// Reads an item's text, if it is a source, a notebook or a header. `sum.py.txt` is a source
    /// only if the teacher has chosen it.
    pub(crate) fn read(
        mut item: Item,
        is_chosen: bool,
        names: &ProblemNames,
        options: SourceOptions,
    ) -> Self {
        let mut path = item.path.clone();
        if let (Content::Data(file), (inner, ".txt")) = (&item.content, split_name(&item.path))
            && is_chosen
            && options.languages.of_file(Path::new(inner)).is_some()
        {
            path = inner.to_owned();
            item.content = Content::Stored(file.clone());
        }
        let (mut bytes, mut notebook_extension) = (Vec::new(), None);
        if matches!(item.content, Content::Stored(_)) {
            match item.bytes() {
                Ok(read) => bytes = read,
                Err(error) => item.content = Refusal::Unreadable(error.to_string()).into(),
            }
        }
        if matches!(item.content, Content::Stored(_)) && extension(&item.path) == NOTEBOOK {
            match notebook::code(&bytes) {
                Ok(code) => (bytes, notebook_extension) = (code.text.into(), Some(code.extension)),
                Err(error) => {
                    item.content = Content::Refused(format!("is not a readable notebook ({error})"))
                }
            }
        }
        let name = format!(
            "{path}{}",
            notebook_extension.as_deref().unwrap_or_default()
        );
        let own = options.languages.of_file(Path::new(&name));
        let mut language = own.map(|own| options.language.cloned().unwrap_or(own));
        let mut languages = options.languages.all().iter();
        let row = language
            .clone()
            .or_else(|| languages.rfind(|row| is_header(&name, row)).cloned());
        if row.is_none() || !matches!(item.content, Content::Stored(_)) {
            (language, bytes) = (None, Vec::new());
        }
        Self {
            claim: names.claim(&item.path),
            module: module_name(&path, row.as_deref()).to_owned(),
            has_added_txt: path != item.path,
            text: ends_of(&decode(&bytes, options.encoding).0),
            cancel: options.cancel.clone(),
            has_main: OnceCell::new(),
            references: OnceCell::new(),
            item,
            row,
            language,
            bytes,
            notebook_extension,
        }
    }

    /// Its path within what the student handed in.
    pub(crate) fn path(&self) -> &str {
        &self.item.path
    }

    /// Why it was not read, as a sentence.
    pub(crate) fn refusal(&self) -> Option<String> {
        match &self.item.content {
            Content::Refused(reason) => Some(format!("{} {reason}", self.path())),
            _ => None,
        }
    }

    /// Whether the text holds `name` as it is, suffix and all.
    pub(crate) fn spells(&self, name: &str) -> bool {
        self.text.contains(name)
    }

    pub(super) fn is_in(&self, language: &Language) -> bool {
        self.language
            .as_ref()
            .is_some_and(|own| own.id == language.id)
    }

    pub(super) fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }

    pub(super) fn has_main(&self) -> bool {
        let defines =
            |row: &Arc<Language>| !self.cancel.is_cancelled() && row.has_main_function(&self.text);
        *self.has_main.get_or_init(|| self.row.iter().any(defines))
    }

    pub(super) fn references(&self) -> &References {
        self.references.get_or_init(|| {
            let mut found = References::default();
            let Some(row) = &self.row else { return found };
            if self.cancel.is_cancelled() {
                return found;
            }
            let code = match row.classes {
                true => row.code_only(&self.text),
                false => row.without_comments(&self.text),
            };
            let lines = code
                .lines()
                .filter(|line| row.classes || row.is_import(line));
            let words: Vec<_> = lines.flat_map(identifiers).collect();
            found
                .words
                .extend(words.iter().map(|word| (*word).to_owned()));
            if !row.headers.is_empty() {
                // Windows finds a header whatever its case.
                found
                    .words
                    .extend(words.iter().map(|word| word.to_lowercase()));
            }
            if row.classes {
                let after = |keyword| {
                    words
                        .windows(2)
                        .filter(move |pair| pair[0] == keyword)
                        .map(|pair| pair[1].to_owned())
                };
                let before_dots = code
                    .rsplit('.')
                    .skip(1)
                    .filter_map(|part| identifiers(part).next_back());
                found
                    .invoked
                    .extend(after("new").chain(before_dots.map(str::to_owned)));
                found.declared.extend(after("class"));
                found.words.retain(|word| !found.declared.contains(word));
            }
            found
        })
    }

    /// What could be the names of files in its text.
    pub(super) fn file_names(&self) -> impl Iterator<Item = &str> {
        file_name_words(&self.text)
    }

    /// Whether it is named like a unit test. `test_sum.py` imports the program, and is not it.
    pub(crate) fn is_test(&self) -> bool {
        let words = words(&self.module);
        [words.first(), words.last()]
            .iter()
            .flatten()
            .any(|word| ["test", "tests"].contains(&word.as_str()))
    }
}

/// The runs of the characters that most names of files are made of.
pub(super) fn file_name_words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && !"_-.".contains(letter))
}

fn module_name<'a>(path: &'a str, row: Option<&Language>) -> &'a str {
    let (folder, name) = split_path(path);
    let own = without_suffix(stem(name));
    if row.and_then(|row| row.module_file.as_deref()) == Some(own) && !folder.is_empty() {
        return file_name(folder.trim_end_matches('/'));
    }
    own
}

fn ends_of(text: &str) -> String {
    if text.len() <= 2 * SEARCHED_BYTES {
        return text.to_owned();
    }
    let start = &text[..text.floor_char_boundary(SEARCHED_BYTES)];
    let end = &text[text.ceil_char_boundary(text.len() - SEARCHED_BYTES)..];
    format!("{start}\n{end}")
}

pub(super) fn identifiers(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|character: char| !character.is_alphanumeric() && character != '_')
        .filter(|word| !word.is_empty())
}

pub(super) fn is_header(path: &str, language: &Language) -> bool {
    language.headers.contains(&extension(path))
}
