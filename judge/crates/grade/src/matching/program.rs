//! Which of a student's files make a program together.
//!
//! A submission may hold thousands of files, so none is compared with every other: imports are
//! looked up in an index of [`Modules`].

use std::collections::{BTreeSet, HashMap, HashSet};

use judge_problem::language::Language;

use super::file::{File, identifiers, is_header};
use crate::names::{extension, shared_start, split_path};

/// What a text must do to mean a file.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Reach {
    Mention,
    /// Another program's name is more often a variable's, or a word in a comment.
    Invocation,
}

/// Files that the same imports mean.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Module<'a> {
    name: &'a str,
    is_source: bool,
    reach: Reach,
}

impl<'a> Module<'a> {
    /// `None` for a program that no other can use, as it has no class of its name.
    fn of(file: &'a File) -> Option<Self> {
        let is_program = file.language.as_ref().is_some_and(|row| row.classes) && file.has_main();
        if is_program && !file.references().declared.contains(&file.module) {
            return None;
        }
        Some(Self {
            name: &file.module,
            is_source: file.language.is_some(),
            reach: if is_program {
                Reach::Invocation
            } else {
                Reach::Mention
            },
        })
    }

    fn words(self) -> impl Iterator<Item = String> {
        identifiers(self.name).map(move |word| {
            if self.is_source {
                word.into()
            } else {
                word.to_lowercase()
            }
        })
    }

    fn is_used_by(self, user: &File) -> bool {
        // `queue.py` that imports the standard `queue` says nothing of `queue-1.py`.
        let is_namesake = self.name == user.module && self.is_source == user.language.is_some();
        let references = user.references();
        !is_namesake
            && self.words().all(|word| references.words.contains(&word))
            && (self.reach == Reach::Mention || references.invoked.contains(self.name))
    }
}

/// Modules with their files, each under the rarest word of its name.
struct Modules<'a>(HashMap<String, Vec<(Module<'a>, Vec<usize>)>>);

impl<'a> Modules<'a> {
    fn new(files: &'a [File], indices: impl Iterator<Item = usize>) -> Self {
        let mut modules = HashMap::<_, Vec<_>>::new();
        for index in indices {
            if let Some(module) = Module::of(&files[index]) {
                modules.entry(module).or_default().push(index);
            }
        }
        let mut counts = HashMap::<_, usize>::new();
        for word in modules.keys().flat_map(|module| module.words()) {
            *counts.entry(word).or_default() += 1;
        }
        let mut by_word = HashMap::<_, Vec<_>>::new();
        for (module, indices) in modules {
            if let Some(word) = module.words().min_by_key(|word| counts[word]) {
                by_word.entry(word).or_default().push((module, indices));
            }
        }
        Self(by_word)
    }

    /// Takes out the files that `user` means, and gives them in order.
    fn take_used_by(&mut self, user: &File) -> Vec<usize> {
        let mut used = Vec::new();
        if self.0.is_empty() {
            return used;
        }
        for word in &user.references().words {
            if let Some(modules) = self.0.get_mut(word) {
                let taken = modules.extract_if(.., |(module, _)| module.is_used_by(user));
                used.extend(taken.flat_map(|(_, indices)| indices));
            }
        }
        used.sort();
        used
    }
}

/// Whether all the sources go to a linker, which finds a function without its file being named.
fn links_all(language: &Language) -> bool {
    !language.classes && !language.starts_from_a_file()
}

/// The candidates that could start a program. Never none of some: a broken program is still one.
pub(super) fn entries(files: &[File], candidates: &[usize]) -> Vec<usize> {
    if candidates.len() < 2 {
        return candidates.to_vec();
    }
    let mut by_language = HashMap::<_, Vec<_>>::new();
    for index in candidates {
        if let Some(language) = files[*index]
            .language
            .as_ref()
            .filter(|row| !links_all(row))
        {
            by_language.entry(&language.id).or_default().push(*index);
        }
    }
    let mut used = HashSet::new();
    for siblings in by_language.values() {
        let importable = siblings
            .iter()
            .filter(|index| files[**index].notebook_extension.is_none());
        let mut modules = Modules::new(files, importable.copied());
        used.extend(
            siblings
                .iter()
                .flat_map(|user| modules.take_used_by(&files[*user])),
        );
    }
    let starts = |index: usize| {
        let (file, is_used) = (&files[index], used.contains(&index));
        match &file.language {
            None => false,
            Some(language) if links_all(language) => file.has_main(),
            Some(language) if language.classes || language.artifact.is_some() => {
                file.has_main() && !is_used
            }
            Some(_) => !is_used && !file.is_blank(),
        }
    };
    let tests: [&dyn Fn(usize) -> bool; 5] = [
        // A notebook beside a source is mostly its draft.
        &|index| starts(index) && files[index].notebook_extension.is_none(),
        &starts,
        &|index| files[index].module.eq_ignore_ascii_case("main"),
        // Visual Studio's `stdafx.cpp` defines nothing.
        &|index| {
            files[index]
                .language
                .as_deref()
                .is_some_and(|row| !links_all(row))
                || files[index].spells("{")
        },
        &|_| true,
    ];
    let mut passing = tests.iter().map(|test| {
        candidates
            .iter()
            .copied()
            .filter(|index| test(*index))
            .collect()
    });
    passing
        .find(|found: &Vec<_>| !found.is_empty())
        .unwrap_or_default()
}

/// The entry, then the sources and headers that it needs. `candidates` are the problem's own files.
pub(super) fn assemble(files: &[File], entry: usize, candidates: &[usize]) -> Vec<usize> {
    let mut program = vec![entry];
    let Some(language) = &files[entry].language else {
        return program;
    };
    let own: HashSet<_> = candidates.iter().copied().collect();
    let folder = split_path(files[entry].path()).0;
    let is_part = |index: &usize| {
        let file = &files[*index];
        if !file.is_in(language) {
            return is_header(file.path(), language) && file.refusal().is_none();
        }
        let is_near = own.contains(index)
            || split_path(file.path()).0 == folder
            || file.claim.tasks.is_empty();
        let is_another_program =
            || file.notebook_extension.is_some() || links_all(language) && file.has_main();
        is_near && !is_another_program()
    };
    let mut spare: Vec<_> = (0..files.len())
        .filter(|index| *index != entry)
        .filter(is_part)
        .collect();
    if spare.is_empty() {
        return program;
    }
    let is_own_source = |index: &usize| own.contains(index) && files[*index].is_in(language);
    let mains = candidates
        .iter()
        .filter(|index| is_own_source(index) && files[**index].has_main());
    if links_all(language) && mains.count() == 1 {
        program.extend(spare.extract_if(.., |index| is_own_source(index)));
    }
    // Cargo gives a program its package's library under the package's name, and not the file's.
    if let Some(package) = cargo_package(files, &files[entry]) {
        let library = format!("{package}src/lib.rs");
        program.extend(spare.extract_if(.., |index| files[*index].path() == library));
    }
    let mut modules = Modules::new(files, spare.into_iter());
    let mut next = 0;
    while let Some(user) = program.get(next).map(|index| &files[*index]) {
        // Each problem's folder may have a `util` of its own.
        let nearness = |index: usize| {
            (
                shared_start([user.path(), files[index].path()], '/').len(),
                own.contains(&index),
            )
        };
        let mut namesakes = HashMap::<_, Vec<_>>::new();
        for index in modules.take_used_by(user) {
            let name = (&files[index].module, extension(files[index].path()));
            namesakes.entry(name).or_default().push(index);
        }
        let mut nearest = BTreeSet::new();
        for indices in namesakes.into_values() {
            let best = indices.iter().map(|index| nearness(*index)).max();
            nearest.extend(
                indices
                    .into_iter()
                    .filter(|index| Some(nearness(*index)) == best),
            );
        }
        program.extend(nearest);
        next += 1;
    }
    program
}

/// The folder of the `Cargo.toml` whose `src/` holds this Rust source.
pub(super) fn cargo_package<'a>(files: &[File], source: &'a File) -> Option<&'a str> {
    let path = source.path();
    let package = &path[..format!("/{path}").rfind("/src/")?];
    let manifest = format!("{package}Cargo.toml");
    (extension(path) == "rs" && files.iter().any(|file| file.path() == manifest)).then_some(package)
}
