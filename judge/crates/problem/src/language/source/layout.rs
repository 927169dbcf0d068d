//! Tells from names and first bytes where a project starts, and what an earlier build has left.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::LazyLock;

use regex_lite::Regex;

use crate::build_command::BuildCommand;

/// The names that `make` looks for, in its order.
pub(super) const MAKEFILES: [&str; 3] = ["GNUmakefile", "makefile", "Makefile"];
/// Folders that are parts of a project, and so never its top.
const INNER_FOLDERS: [&str; 4] = ["src", "source", "sources", "include"];
const BUILT_EXTENSIONS: [&str; 14] = [
    "o", "obj", "d", "a", "so", "dylib", "dll", "exe", "gch", "pch", "pdb", "ilk", "class", "pyc",
];
/// How ELF files, Mach-O files, Java's classes and static libraries begin.
const BUILT_STARTS: [&[u8]; 5] = [
    b"\x7fELF",
    b"\xcf\xfa\xed\xfe",
    b"\xce\xfa\xed\xfe",
    b"\xca\xfe\xba\xbe",
    b"!<arch>\n",
];

/// Whether a path's last name is a Makefile's, as Windows, Notepad or an LMS may have changed it.
pub fn is_makefile(path: &str) -> bool {
    static NAME: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i)(^|/)(gnu)?makefile(-\d+| ?\(\d+\))*(\.(txt|mak|mk))?$")
            .expect("a valid pattern")
    });
    NAME.is_match(path)
}

pub(crate) fn holds_makefile(folder: &Path) -> bool {
    let mut entries = folder.read_dir().into_iter().flatten().flatten();
    entries.any(|entry| is_makefile(&entry.file_name().to_string_lossy()))
}

pub(super) fn has_built_name(name: &str) -> bool {
    let extension = Path::new(name).extension().unwrap_or_default();
    let is_built = |built: &&str| extension.eq_ignore_ascii_case(built);
    BUILT_EXTENSIONS.iter().any(is_built) || name.contains(".dSYM/")
}

pub(super) fn has_built_contents(bytes: &[u8]) -> bool {
    let is_for_windows = bytes.starts_with(b"MZ") && bytes.contains(&0);
    is_for_windows || BUILT_STARTS.iter().any(|start| bytes.starts_with(start))
}

/// The folder of a path, with its closing slash.
pub(super) fn folder_of(path: &str) -> &str {
    &path[..path.rfind('/').map_or(0, |slash| slash + 1)]
}

/// Every folder above a path, the outermost first.
fn folders_above(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    let slashes = path.match_indices('/');
    std::iter::once("").chain(slashes.map(|(at, _)| &path[..=at]))
}

impl BuildCommand {
    /// The folders in which it could be meant to run, each with its closing slash. `all` are the
    /// paths of a submission's files, and `sources` those among them that are in a language.
    pub fn project_roots<'a>(&self, all: &[&'a str], sources: &[&'a str]) -> Vec<&'a str> {
        let makefiles = all.iter().filter(|path| is_makefile(path));
        let with_makefile: BTreeSet<_> = makefiles.map(|path| folder_of(path)).collect();
        let outermost =
            |source: &&'a str| folders_above(source).find(|folder| with_makefile.contains(folder));
        let roots: BTreeSet<_> = sources.iter().filter_map(outermost).collect();
        if self.reads_own_makefile() && !roots.is_empty() {
            return roots.into_iter().collect();
        }
        // What is left to go by is that folders which only wrap the project are no part of it.
        let named: Vec<_> = self.words.iter().chain([&self.artifact]).collect();
        let is_inner = |folder: &str| {
            let name = folder.rsplit('/').nth(1).unwrap_or_default();
            let names_it = |word: &&String| word.split([' ', '/', '=']).any(|part| part == name);
            let is_artifact = name == self.artifact;
            INNER_FOLDERS.contains(&name) || (named.iter().any(names_it) && !is_artifact)
        };
        let wraps = |folder: &&str| {
            let mut parts = sources.iter().chain(&with_makefile);
            folder.is_empty() || (!is_inner(folder) && parts.all(|path| path.starts_with(folder)))
        };
        let first = sources.first().into_iter();
        first
            .filter_map(|source| folders_above(source).take_while(wraps).last())
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn roots(command: &str, paths: &str) -> Vec<String> {
        let command = BuildCommand {
            words: command.split(' ').map(Into::into).collect(),
            artifact: "prog".into(),
        };
        let all: Vec<_> = paths.split(' ').collect();
        let mut sources = all.clone();
        sources.retain(|path| path.ends_with(".c"));
        let roots = command.project_roots(&all, &sources);
        roots.into_iter().map(Into::into).collect()
    }

    #[test]
    fn a_project_starts_at_its_outermost_makefile_or_inside_its_wrappers() {
        for (command, paths, expected) in [
            (
                "make",
                "hw/Makefile hw/lib/Makefile hw/lib/a.c",
                &["hw/"][..],
            ),
            ("make", "doc/Makefile hw/MAKEFILE.txt hw/a.c", &["hw/"]),
            ("make", "a/makefile a/a.c b/Makefile-1 b/a.c", &["a/", "b/"]),
            ("make", "report.pdf x/prog/src/a.c", &["x/prog/"]),
            ("make -C code", "x/code/Makefile x/code/a.c", &["x/"]),
        ] {
            assert_eq!(roots(command, paths), expected, "{paths}");
        }
    }

    proptest! {
        #![proptest_config(judge_base::seeded_cases!())]

        #[test]
        fn sources_always_have_a_root_that_holds_one(
            paths in prop::collection::vec("((a|src|합)/){0,3}(Makefile|x\\.c)", 1..6),
        ) {
            let found = roots("make", &paths.join(" "));
            let sources: Vec<_> = paths.iter().filter(|path| path.ends_with(".c")).collect();
            prop_assert_eq!(found.is_empty(), sources.is_empty());
            for root in found {
                prop_assert!(sources.iter().any(|path| path.starts_with(&root)));
            }
        }
    }
}
