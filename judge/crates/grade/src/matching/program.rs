//! Which of a student's files make a program together.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use judge_base::text::decode;
use judge_problem::language::{Language, SourceOptions};

use crate::download::{Content, Item};
use crate::names::{extension, file_name, shared_start, split_path, stem, without_suffix, words};
use crate::problem_names::{Claim, ProblemNames};

/// One of a student's files, with what its name and its text say of it.
pub(crate) struct File {
    pub item: Item,
    pub claim: Claim,
    /// `None` for all but a source that could be read.
    pub language: Option<Arc<Language>>,
    /// Empty for all but sources and headers.
    pub bytes: Vec<u8>,
    text: String,
    /// The row by which the text is read: its language, or one that has such headers.
    row: Option<Arc<Language>>,
    has_main: OnceCell<bool>,
    references: OnceCell<HashSet<String>>,
}

impl File {
    /// Reads an item's text, if it is a source or a header.
    pub(crate) fn read(mut item: Item, names: &ProblemNames, options: SourceOptions) -> Self {
        let own = options.languages.of_file(Path::new(&item.path));
        let mut language = own.map(|own| options.language.cloned().unwrap_or(own));
        let mut languages = options.languages.all().iter();
        let row = language
            .clone()
            .or_else(|| languages.rfind(|row| is_header(&item.path, row)).cloned());
        let mut bytes = Vec::new();
        match &item.content {
            Content::Stored(_) if row.is_some() => match item.bytes() {
                Ok(read) => bytes = read,
                Err(error) => {
                    item.content = Content::Refused(format!("cannot be read ({error})"));
                    language = None;
                }
            },
            _ => language = None,
        }
        Self {
            claim: names.claim(&item.path),
            text: decode(&bytes, options.encoding).0.into_owned(),
            has_main: OnceCell::new(),
            references: OnceCell::new(),
            item,
            row,
            language,
            bytes,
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

    fn is_in(&self, language: &Language) -> bool {
        self.language
            .as_ref()
            .is_some_and(|own| own.id == language.id)
    }

    /// What other files call it.
    fn module(&self) -> &str {
        let (folder, name) = split_path(self.path());
        let module_file = self.row.as_ref().and_then(|row| row.module_file.as_deref());
        match without_suffix(stem(name)) {
            own if module_file == Some(own) && !folder.is_empty() => {
                file_name(folder.trim_end_matches('/'))
            }
            own => own,
        }
    }

    fn has_main(&self) -> bool {
        let defines = |row: &Arc<Language>| row.has_main_function(&self.text);
        *self.has_main.get_or_init(|| self.row.iter().any(defines))
    }

    /// The words of its imports; with classes, which need none, all but those that it declares.
    fn references(&self) -> &HashSet<String> {
        self.references.get_or_init(|| {
            let has_classes = self.language.as_ref().is_some_and(|row| row.classes);
            let lines = self
                .text
                .lines()
                .filter(|line| has_classes || self.row.iter().any(|row| row.is_import(line)));
            let words: Vec<_> = lines.flat_map(identifiers).collect();
            let mut references: HashSet<_> = words.iter().map(|word| (*word).to_owned()).collect();
            for pair in words
                .windows(2)
                .filter(|pair| has_classes && pair[0] == "class")
            {
                references.remove(pair[1]);
            }
            references
        })
    }

    fn refers_to(&self, other: &Self) -> bool {
        // `queue.py` that imports the standard `queue` says nothing of `queue-1.py`.
        let is_namesake =
            self.module() == other.module() && self.language.is_some() == other.language.is_some();
        let name = other.module();
        // Another program's name is more often a variable's, or a word in a comment.
        let is_chance = other.language.as_ref().is_some_and(|row| row.classes)
            && other.has_main()
            && !(other.spells(&format!("class {name}"))
                && (self.spells(&format!("{name}.")) || self.spells(&format!("new {name}"))));
        let mut words = identifiers(name).peekable();
        !is_namesake
            && words.peek().is_some()
            && words.all(|word| self.references().contains(word))
            && !is_chance
    }

    /// Whether it is named like a unit test. `test_sum.py` imports the program, and is not it.
    pub(crate) fn is_test(&self) -> bool {
        let words = words(self.module());
        [words.first(), words.last()]
            .iter()
            .flatten()
            .any(|word| ["test", "tests"].contains(&word.as_str()))
    }
}

fn identifiers(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_alphanumeric() && character != '_')
        .filter(|word| !word.is_empty())
}

fn is_header(path: &str, language: &Language) -> bool {
    language.headers.contains(&extension(path))
}

/// Whether all the sources go to a linker, which finds a function without its file being named.
fn links_all(language: &Language) -> bool {
    !language.classes && !language.starts_from_a_file()
}

/// The candidates that could start a program. Never none of some: a broken program is still one.
pub(crate) fn entries(files: &[File], candidates: &[usize]) -> Vec<usize> {
    if candidates.len() < 2 {
        return candidates.to_vec();
    }
    let starts = |index: &&usize| {
        let file = &files[**index];
        let Some(language) = &file.language else {
            return false;
        };
        let mut siblings = candidates
            .iter()
            .map(|index| &files[*index])
            .filter(|other| other.is_in(language));
        let is_used = siblings.any(|other| other.refers_to(file));
        if links_all(language) {
            file.has_main()
        } else if language.classes || language.artifact.is_some() {
            file.has_main() && !is_used
        } else {
            !is_used && !file.text.trim().is_empty()
        }
    };
    let entries: Vec<_> = candidates.iter().filter(starts).copied().collect();
    let is_main = |index: &&usize| files[**index].module().eq_ignore_ascii_case("main");
    let mains: Vec<_> = candidates.iter().filter(is_main).copied().collect();
    [entries, mains, candidates.to_vec()]
        .into_iter()
        .find(|found| !found.is_empty())
        .unwrap_or_default()
}

/// The entry, then the sources and headers that it needs. `candidates` are the problem's own files.
pub(crate) fn assemble(files: &[File], entry: usize, candidates: &[usize]) -> Vec<usize> {
    let mut program = vec![entry];
    let Some(language) = &files[entry].language else {
        return program;
    };
    let is_part = |index: &usize| {
        let file = &files[*index];
        if !file.is_in(language) {
            return is_header(file.path(), language) && file.refusal().is_none();
        }
        let is_own = candidates.contains(index);
        let is_beside = split_path(file.path()).0 == split_path(files[entry].path()).0;
        let is_another_program =
            file.has_main() && (links_all(language) || language.classes && !is_own);
        !is_another_program && (is_own || is_beside || file.claim.tasks.is_empty())
    };
    let mut spare: Vec<_> = (0..files.len())
        .filter(|index| *index != entry)
        .filter(is_part)
        .collect();
    let mains = candidates
        .iter()
        .filter(|index| files[**index].is_in(language) && files[**index].has_main());
    if links_all(language) && mains.count() == 1 {
        program.extend(spare.extract_if(.., |index| {
            candidates.contains(index) && files[*index].is_in(language)
        }));
    }
    let mut next = 0;
    while let Some(user) = program.get(next).map(|index| &files[*index]) {
        let wanted: Vec<_> = spare
            .iter()
            .copied()
            .filter(|index| user.refers_to(&files[*index]))
            .collect();
        // Each problem's folder may have a `util` of its own.
        let nearness = |index: usize| {
            let paths = [user.path(), files[index].path()];
            (shared_start(paths, '/').len(), candidates.contains(&index))
        };
        let is_namesake = |a: usize, b: usize| {
            files[a].module() == files[b].module()
                && extension(files[a].path()) == extension(files[b].path())
        };
        let is_nearest = |a: &&usize| {
            !wanted
                .iter()
                .any(|b| is_namesake(**a, *b) && nearness(*b) > nearness(**a))
        };
        let chosen: Vec<_> = wanted.iter().filter(is_nearest).copied().collect();
        spare.retain(|index| !wanted.contains(index));
        program.extend(chosen);
        next += 1;
    }
    program
}
