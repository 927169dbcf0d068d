//! Names a program's files for the build, and finds the one that starts it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::{Source, SourceDefect, SourceFile};
use crate::language::java;

const ENTRY_STEMS: [&str; 5] = ["main", "__main__", "solution", "index", "app"];

impl Source {
    /// Names a lone file for the build. Its own name could look like an option, or shadow a module such as `random`.
    pub(super) fn name_lone_file(&mut self) {
        let (language, file) = (&self.language, &mut self.files[0]);
        let mut special = language.extension_if.iter();
        let extension = match special.find(|(_, pattern)| pattern.is_match(&file.text)) {
            Some((extension, _)) => extension,
            None => {
                let own = language
                    .extension_if
                    .keys()
                    .find(|known| file.path.extension() == Some(known.as_ref()));
                own.map_or(language.extension(), String::as_str)
            }
        };
        let stem = if language.classes {
            // Where several classes can start the program, the file's name picks one.
            let own = file.path.file_stem().unwrap_or_default().to_string_lossy();
            let is_class = own.chars().all(char::is_alphanumeric)
                && file.text.contains(&format!("class {own}"));
            java::public_class(&file.text).unwrap_or(if is_class {
                own.into()
            } else {
                "Main".into()
            })
        } else {
            "main".into()
        };
        file.name = format!("{stem}.{extension}");
    }

    /// Names a project's files, picks those to compile, and puts the entry first.
    pub(in crate::language) fn arrange_project(&mut self) {
        if self.language.classes {
            for file in &mut self.files {
                if let Some(class) = java::public_class(&file.text) {
                    let own = Path::new(&file.name);
                    let extension = own.extension().unwrap_or_default().to_ascii_lowercase();
                    let name = own.with_file_name(class).with_extension(extension);
                    file.name = name.display().to_string();
                }
            }
        }
        let mut names: Vec<_> = self.files.iter().map(|file| &file.name).collect();
        names.sort();
        if let Some([twice, _]) = names.windows(2).find(|pair| pair[0] == pair[1]) {
            self.defect = Some(SourceDefect::NameClash(twice.to_string()));
        }
        // A source that another one includes must not be compiled a second time.
        let included: Vec<_> = self
            .files
            .iter()
            .flat_map(|file| self.includes(file))
            .collect();
        let is_included = |file: &SourceFile| included.contains(&PathBuf::from(&file.name));
        self.files[..self.compiled].sort_by_key(is_included);
        self.compiled = self
            .compiled()
            .iter()
            .filter(|file| !is_included(file))
            .count()
            .max(1);

        if self.language.starts_from_a_file() {
            match self.find_entry() {
                Some(entry) => self.files[..=entry].rotate_right(1),
                None => {
                    self.defect = Some(SourceDefect::NoEntry(self.language.extension().into()));
                }
            }
        }
    }

    /// The only file that passes one of these tests, tried in order.
    fn find_entry(&self) -> Option<usize> {
        let stem = |file: &SourceFile| {
            let stem = Path::new(&file.name).file_stem().unwrap_or_default();
            stem.to_string_lossy().into_owned()
        };
        // For each word, the one file that has it, or `None` if several do.
        let mut holders = HashMap::new();
        for file in &self.files {
            let is_gap = |character: char| !character.is_alphanumeric() && character != '_';
            for word in file.text.split(is_gap) {
                let holder = holders.entry(word).or_insert(Some(&file.name));
                holder.take_if(|name| **name != file.name);
            }
        }
        let is_mentioned = |file: &SourceFile| {
            let holder = holders.get(&*stem(file));
            holder.is_some_and(|name| *name != Some(&file.name))
        };
        let tests: [&dyn Fn(&SourceFile) -> bool; 4] = [
            &|file| ENTRY_STEMS[..2].contains(&&*stem(file).to_lowercase()),
            &|file| !file.text.trim().is_empty() && !is_mentioned(file),
            &|file| {
                self.language
                    .entry_if
                    .as_ref()
                    .is_some_and(|pattern| pattern.is_match(&file.text))
            },
            &|file| ENTRY_STEMS.contains(&&*stem(file).to_lowercase()) || self.compiled == 1,
        ];
        tests.iter().find_map(|test| {
            let mut passing = (0..self.compiled).filter(|index| test(&self.files[*index]));
            match (passing.next(), passing.next()) {
                (only, None) => only,
                _ => None,
            }
        })
    }
}
