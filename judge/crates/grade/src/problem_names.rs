//! Which problem a file's path speaks of.

use std::ops::Range;

use glob::{MatchOptions, Pattern};

use crate::names::{
    alphanumeric_key, split_name, split_path, without_archive_extension, without_suffix, words,
};

const ANY_CASE: MatchOptions = MatchOptions {
    case_sensitive: false,
    require_literal_separator: false,
    require_literal_leading_dot: false,
};

pub(crate) struct ProblemNames(Vec<ProblemAliases>);

struct ProblemAliases {
    id: String,
    /// The id and the title, as alphanumeric keys.
    aliases: [String; 2],
    patterns: Vec<Pattern>,
}

/// The weakest first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Evidence {
    #[default]
    None,
    Folder,
    PartOfName,
    WholeName,
    Pattern,
}

#[derive(Debug, Default, PartialEq)]
pub(crate) struct Claim {
    /// More than one where the path does not settle it.
    pub tasks: Vec<usize>,
    pub evidence: Evidence,
}

impl ProblemNames {
    /// Takes the id, the title and the file patterns of each problem.
    pub(crate) fn new<'a>(
        problems: impl IntoIterator<Item = (&'a str, &'a str, Vec<Pattern>)>,
    ) -> Self {
        let problems = problems
            .into_iter()
            .map(|(id, title, patterns)| ProblemAliases {
                id: id.into(),
                aliases: [id, title].map(alphanumeric_key),
                patterns,
            });
        Self(problems.collect())
    }

    pub(crate) fn is_problem(&self, name: &str) -> bool {
        !self.named_exactly(name).is_empty()
    }

    /// `s01` for `s01_2206` and for `2206-s01`.
    pub(crate) fn without_problem(&self, stem: &str) -> String {
        let is_gap = |letter: char| matches!(letter, '_' | '-' | ' ' | '.');
        let gaps = || {
            stem.match_indices(is_gap)
                .map(|(at, _)| (&stem[..at], &stem[at..]))
        };
        let before =
            gaps().find(|(_, end)| self.is_problem(end) || self.is_problem(without_suffix(end)));
        let after = || gaps().rfind(|(start, _)| self.is_problem(start));
        let rest = before
            .map(|halves| halves.0)
            .or_else(|| after().map(|halves| halves.1));
        let rest = rest
            .map(|rest| rest.trim_matches(is_gap))
            .filter(|rest| !rest.is_empty());
        rest.unwrap_or(stem).to_owned()
    }

    /// The assignment's patterns decide, else the file's name, else the nearest folder or zip.
    pub(crate) fn claim(&self, path: &str) -> Claim {
        let (folder, name) = split_path(path);
        let (stem, extension) = split_name(name);
        let bare = format!("{folder}{}{extension}", without_suffix(stem));
        let by_pattern =
            [path, &bare].map(|path| self.tasks(|problem| problem.has_pattern_for(path)));
        if let Some(tasks) = by_pattern.into_iter().find(|tasks| !tasks.is_empty()) {
            return Claim {
                tasks,
                evidence: Evidence::Pattern,
            };
        }
        let by_folder = || {
            let mut folders = folder.rsplit('/').map(without_archive_extension);
            let tasks = folders.find_map(|name| self.claim_of_name(name))?.tasks;
            Some(Claim {
                tasks,
                evidence: Evidence::Folder,
            })
        };
        match (self.claim_of_name(stem), by_folder()) {
            // `b/a_star.py` could be for either.
            (Some(mut own), Some(folder))
                if own.evidence == Evidence::PartOfName && self.is_problem(folder_name(path)) =>
            {
                own.tasks.extend(folder.tasks);
                own.tasks.sort();
                own.tasks.dedup();
                own
            }
            (own, folder) => own.or(folder).unwrap_or_default(),
        }
    }

    fn claim_of_name(&self, name: &str) -> Option<Claim> {
        let bare = without_suffix(name);
        let mut whole = self.tasks(|problem| problem.id.eq_ignore_ascii_case(name));
        if whole.is_empty() {
            // `sum-2` may be `sum2`, or `sum` handed in again.
            let forms = [alphanumeric_key(name), alphanumeric_key(bare)];
            whole = self.tasks(|problem| {
                problem
                    .aliases
                    .iter()
                    .any(|alias| !alias.is_empty() && forms.contains(alias))
            });
        }
        let claim =
            |tasks: Vec<_>, evidence| (!tasks.is_empty()).then_some(Claim { tasks, evidence });
        claim(whole, Evidence::WholeName)
            .or_else(|| claim(self.named_within(bare), Evidence::PartOfName))
            .or_else(|| claim(self.named_within(name), Evidence::PartOfName))
    }

    fn named_exactly(&self, name: &str) -> Vec<usize> {
        let name = alphanumeric_key(name);
        self.tasks(|problem| !name.is_empty() && problem.aliases.contains(&name))
    }

    /// Whole words count, and not those inside a longer name: `escape_2_final` is not `escape`.
    fn named_within(&self, name: &str) -> Vec<usize> {
        let words = words(name);
        let mut found: Vec<(usize, Range<usize>)> = Vec::new();
        let longest = self
            .0
            .iter()
            .flat_map(|problem| &problem.aliases)
            .map(String::len)
            .max();
        for start in 0..words.len() {
            let mut run = String::new();
            for (last, word) in words.iter().enumerate().skip(start) {
                run.push_str(word);
                if Some(run.len()) > longest {
                    break;
                }
                let tasks = self.tasks(|problem| problem.aliases.contains(&run));
                found.extend(tasks.into_iter().map(|task| (task, start..last + 1)));
            }
        }
        let is_inside_another = |span: &Range<usize>| {
            let mut others = found
                .iter()
                .map(|other| &other.1)
                .filter(|other| *other != span);
            others.any(|other| other.start <= span.start && span.end <= other.end)
        };
        let outermost = found.iter().filter(|(_, span)| !is_inside_another(span));
        let mut tasks: Vec<_> = outermost.map(|(task, _)| *task).collect();
        tasks.sort();
        tasks.dedup();
        tasks
    }

    fn tasks(&self, fits: impl Fn(&ProblemAliases) -> bool) -> Vec<usize> {
        (0..self.0.len())
            .filter(|task| fits(&self.0[*task]))
            .collect()
    }
}

fn folder_name(path: &str) -> &str {
    path.rsplit('/').nth(1).unwrap_or_default()
}

impl ProblemAliases {
    /// A pattern is tried on the whole path, and on what is left after each folder.
    fn has_pattern_for(&self, path: &str) -> bool {
        let starts = std::iter::once(0).chain(path.match_indices('/').map(|(at, _)| at + 1));
        let mut tails = starts.map(|start| &path[start..]);
        tails.any(|tail| {
            self.patterns
                .iter()
                .any(|pattern| pattern.matches_with(tail, ANY_CASE))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names() -> ProblemNames {
        ProblemNames::new([
            ("2206", "Break a Wall", vec![Pattern::new("q1.*").unwrap()]),
            ("sum", "합", Vec::new()),
            ("sum2", "sum2", Vec::new()),
            ("a", "a", Vec::new()),
        ])
    }

    #[test]
    fn paths_speak_of_the_problems_that_a_teacher_would_see_in_them() {
        let names = names();
        for (path, tasks) in [
            ("boj2206.cpp", &[0][..]),
            ("BreakAWall_final.java", &[0]),
            ("hw.zip/Q1-1.py", &[0]),
            ("2206.zip/src/main.c", &[0]),
            ("2206/sum.c", &[1]),
            ("합 (1).c", &[1]),
            ("my_sum_2.c", &[2]),
            ("sum-2.c", &[1, 2]),
            ("sum/a_star.c", &[1, 3]),
            ("summary.c", &[]),
            ("122060.c", &[]),
        ] {
            assert_eq!(names.claim(path).tasks, tasks, "{path}");
        }
    }

    #[test]
    fn a_lone_files_name_gives_its_student() {
        let names = names();
        for stem in [
            "s_01",
            "s_01_2206",
            "2206 - s_01",
            "s_01-sum-1",
            "s_01_sum_2",
        ] {
            assert_eq!(names.without_problem(stem), "s_01", "{stem}");
        }
        assert_eq!(names.without_problem("sum"), "sum");
    }
}
