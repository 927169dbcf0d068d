//! Decides which of a student's files count for which problem, and says what it chose.

mod file;
mod notebook;
mod program;
mod project;
mod stage;
mod suite;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use file::File;
use judge_base::Result;
use judge_engine::Status;
use judge_problem::language::{Source, SourceOptions};
use program::{assemble, entries};
use project::ProjectStage;
use stage::{Stage, Staged};

use super::assignment::Assignment;
use super::download::{Attempt, Content, Item};
use super::late::HandedIn;
use super::names::{OTHER_LANGUAGES, extension, listed, shared_start, split_path, stem};
use super::problem_names::{Evidence, ProblemNames};

const OTHER_ARCHIVES: [&str; 7] = ["rar", "7z", "gz", "bz2", "xz", "egg", "alz"];
/// Copies of a program in more folders than this are not compared, but taken for ambiguous.
const MAX_COPIES: usize = 16;

/// What a student has for one problem.
pub enum Match {
    /// A program that can be judged.
    Program {
        /// Its files.
        source: Arc<Source>,
        /// The path in the download of its first file.
        origin: String,
        /// When its attempt was handed in.
        handed_in: HandedIn,
    },
    /// No such program, and why. The status is never `Judged`.
    NotGraded(Status, String),
}

#[derive(Default)]
pub(crate) struct Matched {
    /// One for each task.
    pub picks: Vec<Match>,
    pub notes: Vec<String>,
    /// Choices that could be wrong, each with its task if it has one.
    pub doubts: Vec<(Option<usize>, String)>,
    /// Choices that could explain a failure, each with its task.
    pub doubts_on_failure: Vec<(usize, String)>,
}

pub(crate) struct Matcher<'a> {
    pub assignment: &'a Assignment,
    pub names: &'a ProblemNames,
    pub options: SourceOptions<'a>,
    pub scratch: &'a Path,
}

/// What one attempt has for one problem, in indices of its files.
enum Selection {
    /// The entry first.
    Program(Vec<usize>),
    /// The files that a command builds, a source first, and the folder in which it runs.
    Project(Vec<usize>, String),
    /// These files are meant for the problem, but cannot be graded.
    Unfit(Status, String, Vec<usize>),
    /// No program, so that an earlier attempt may count.
    /// The reason names these files.
    Lacking(Status, String, Vec<usize>),
}

impl Matcher<'_> {
    /// `attempts` have their archives open. `chosen` holds the teacher's choices, by task.
    pub(crate) fn student(
        &self,
        attempts: Vec<Attempt>,
        chosen: &HashMap<usize, String>,
    ) -> Result<Matched> {
        let read = |item: Item| {
            self.options.cancel.check()?;
            let is_named =
                |path: &String| Path::new(&item.path).ends_with(path) || item.origin == *path;
            let is_chosen = chosen.values().any(is_named);
            Ok(File::read(item, is_chosen, self.names, self.options))
        };
        // Of each attempt.
        let mut folders = Vec::new();
        let attempts = attempts.into_iter().map(|mut attempt| {
            let own = attempt
                .items
                .extract_if(.., |item| item.content == Content::Ignored);
            folders.push(own.map(|item| item.path).collect::<Vec<_>>());
            let files: Result<Vec<_>> = attempt.items.into_iter().map(read).collect();
            Ok((attempt.handed_in, files?))
        });
        let attempts = attempts.collect::<Result<Vec<_>>>()?;
        let mut matched = Matched::default();
        if let [(latest, _), _, ..] = attempts[..] {
            let count = attempts.len();
            matched
                .notes
                .push(format!("{count} attempts: the latest ({latest}) counts"));
        }
        // Of the latest attempt: the files that some pick accounts for.
        let mut explained = BTreeSet::new();
        for task in 0..self.assignment.tasks.len() {
            let find = |files: &[File]| match chosen.get(&task) {
                Some(path) => self.find_chosen(files, path, task),
                None => self.find(files, task),
            };
            let mut selections = attempts.iter().map(|(_, files)| find(files)).enumerate();
            let latest = selections.next();
            let earlier = match latest {
                Some((_, Selection::Lacking(..))) => {
                    selections.find(|found| !matches!(found.1, Selection::Lacking(..)))
                }
                _ => None,
            };
            let Some((attempt, selection)) = earlier.or(latest) else {
                matched.picks.push(Match::NotGraded(
                    Status::Missing,
                    "nothing was handed in".into(),
                ));
                continue;
            };
            self.options.cancel.check()?;
            let (handed_in, files) = &attempts[attempt];
            if let (
                0,
                Selection::Program(used)
                | Selection::Project(used, _)
                | Selection::Unfit(_, _, used)
                | Selection::Lacking(_, _, used),
            ) = (attempt, &selection)
            {
                explained.extend(used.iter().copied());
            }
            let id = &self.assignment.tasks[task].problem.name;
            if let (Some(path), Selection::Program(_) | Selection::Project(..)) =
                (chosen.get(&task), &selection)
            {
                matched
                    .notes
                    .push(format!("{id}: {path} counts, as the assignment says"));
            } else if attempt > 0 {
                let text = format!(
                    "the latest attempt has no program for it, so an earlier one ({handed_in}) counts"
                );
                matched.notes.push(format!("{id}: {text}"));
                matched.doubts.push((Some(task), text));
            }
            if let Selection::Program(program) = &selection
                && let (entry, rest @ [_, ..]) = program.split_at(1)
            {
                let (entry, rest) = (paths(files, entry), paths(files, rest));
                matched
                    .notes
                    .push(format!("{id}: {entry} is the program, with {rest}"));
            }
            let problem = &self.assignment.tasks[task].problem;
            let options = problem.source_options(self.options);
            let (staged, entry) = match (selection, problem.build_command()) {
                (Selection::Project(members, root), Some(command)) => {
                    let stage = ProjectStage {
                        files,
                        folders: &folders[attempt],
                        members: &members,
                        root: &root,
                    };
                    (stage.load(self.scratch, command, options)?, members[0])
                }
                (Selection::Program(program) | Selection::Project(program, _), _) => {
                    let stage = Stage::new(files, &program, task);
                    (stage.load(self.scratch, options)?, program[0])
                }
                (
                    Selection::Unfit(status, reason, _) | Selection::Lacking(status, reason, _),
                    _,
                ) => {
                    matched.picks.push(Match::NotGraded(status, reason));
                    continue;
                }
            };
            let (pick, carried) = matched.pick(staged, files, entry, task, *handed_in);
            if attempt == 0 {
                explained.extend(carried);
            }
            matched.picks.push(pick);
        }
        if let Some((_, files)) = attempts.first() {
            let left = (0..files.len()).filter(|index| !explained.contains(index));
            let is_settled = |file: &File| {
                let tasks = &file.claim.tasks;
                chosen.len() == self.assignment.tasks.len()
                    || suite::is_copy(self.assignment, file)
                    || !tasks.is_empty() && tasks.iter().all(|task| chosen.contains_key(task))
            };
            matched.account_for(left.map(|index| &files[index]).collect(), is_settled);
        }
        Ok(matched)
    }

    /// `path` names a file or a folder, by as much of the end of its path as the teacher likes.
    fn find_chosen(&self, files: &[File], path: &str, task: usize) -> Selection {
        let wanted = format!("/{path}/");
        let is_exact = |file: &File| file.path() == path || file.item.origin == path;
        let is_within = |file: &File| {
            [file.path(), &file.item.origin]
                .iter()
                .any(|own| format!("/{own}/").contains(&wanted))
        };
        let mut named = sources(files, is_exact);
        if named.is_empty() {
            named = sources(files, is_within);
        }
        if named.is_empty()
            && let Some(other) = files.iter().position(is_exact)
        {
            let reason = format!("the assignment names {path}, which is not a program");
            Selection::Lacking(
                Status::Unreadable,
                files[other].refusal().unwrap_or(reason),
                vec![other],
            )
        } else if named.is_empty() {
            Selection::Lacking(
                Status::Missing,
                format!("the assignment names {path}, and no such program was handed in"),
                Vec::new(),
            )
        } else if let Some(command) = self.assignment.tasks[task].problem.build_command() {
            self.choose_project(files, &named, task, command)
        } else {
            self.choose(files, &entries(files, &named), &named)
        }
    }

    fn find(&self, files: &[File], task: usize) -> Selection {
        if let Some(program) = suite::program(files, self.assignment, task) {
            return Selection::Program(program);
        }
        if let Some(command) = self.assignment.tasks[task].problem.build_command() {
            let candidates = self.project_sources(files, task);
            if candidates.is_empty() {
                return self.lacking(files, task);
            }
            return self.choose_project(files, &candidates, task, command);
        }
        let is_only_task = self.assignment.tasks.len() == 1;
        let mut candidates = sources(files, |file| is_only_task || file.claim.tasks == [task]);
        if candidates.is_empty() {
            return self.lacking(files, task);
        }
        if !candidates.iter().all(|index| files[*index].is_test()) {
            candidates.retain(|index| !files[*index].is_test());
        }
        let mut entries = entries(files, &candidates);
        let evidence = |index: &usize| files[*index].claim.evidence;
        // `sum.c` beats `other.c`, but not `sum_final.c`.
        let least = match entries.iter().map(evidence).max().unwrap_or_default() {
            Evidence::WholeName => Evidence::PartOfName,
            Evidence::PartOfName => Evidence::Folder,
            best => best,
        };
        entries.retain(|entry| evidence(entry) >= least);
        self.choose(files, &entries, &candidates)
    }

    fn choose(&self, files: &[File], entries: &[usize], candidates: &[usize]) -> Selection {
        let language = |entry: &usize| files[*entry].language.as_deref();
        let is_allowed = |entry: &&usize| {
            language(entry).is_some_and(|language| self.assignment.allows(language))
        };
        let allowed: Vec<_> = entries.iter().filter(is_allowed).copied().collect();
        let Some((first, others)) = allowed.split_first() else {
            let language = entries
                .first()
                .and_then(language)
                .map_or("", |language| &language.name);
            let reason = format!(
                "{} is in {language}, which the assignment does not allow",
                paths(files, entries)
            );
            return Selection::Unfit(Status::Unreadable, reason, entries.to_vec());
        };
        let program = assemble(files, *first, candidates);
        let contents = |program: &[usize]| -> Vec<_> {
            program
                .iter()
                .map(|index| (&files[*index].bytes, extension(files[*index].path())))
                .collect()
        };
        // Equal files in one folder have the same files to import.
        let mut places = HashSet::new();
        let is_new_place = |index: &&usize| {
            let path = files[**index].path();
            places.insert((split_path(path).0, extension(path)))
        };
        let elsewhere: Vec<_> = allowed.iter().filter(is_new_place).skip(1).collect();
        if others
            .iter()
            .all(|other| files[*other].bytes == files[*first].bytes)
            && elsewhere.len() <= MAX_COPIES
            && elsewhere
                .iter()
                .all(|other| contents(&assemble(files, **other, candidates)) == contents(&program))
        {
            return Selection::Program(program);
        }
        let reason = format!(
            "more than one program could be meant: {}",
            paths(files, &allowed)
        );
        Selection::Unfit(Status::Ambiguous, reason, candidates.to_vec())
    }

    /// Why no source is the task's alone.
    fn lacking(&self, files: &[File], task: usize) -> Selection {
        let shared = sources(files, |file| file.claim.tasks.contains(&task));
        if !shared.is_empty() {
            let reason = format!(
                "{} could be meant for more than one problem",
                paths(files, &shared)
            );
            return Selection::Unfit(Status::Ambiguous, reason, shared);
        }
        let has_sources = files.iter().any(|file| file.language.is_some());
        let why_unfit = |file: &File| {
            let (path, tasks) = (file.path(), &file.claim.tasks);
            let is_other_archive = OTHER_ARCHIVES.contains(&&*extension(path));
            if !tasks.is_empty() && !tasks.contains(&task) {
                None
            } else if is_other_archive {
                Some(format!("{path} is an archive, but not a zip or a .tar.gz"))
            } else {
                let is_meant = !has_sources || !tasks.is_empty();
                let is_code = OTHER_LANGUAGES.contains(&&*extension(path))
                    || file.notebook_extension.is_some();
                let flaw = if is_code {
                    "is in a language that judge does not know (a teacher can add a row to languages.toml)"
                } else {
                    "is not a program"
                };
                file.refusal()
                    .or_else(|| is_meant.then(|| format!("{path} {flaw}")))
            }
        };
        let (unfit, reasons): (Vec<_>, Vec<_>) = files
            .iter()
            .enumerate()
            .filter_map(|(index, file)| Some((index, why_unfit(file)?)))
            .unzip();
        let unclaimed = sources(files, |file| file.claim.tasks.is_empty());
        let missing =
            |reason: &str, named| Selection::Lacking(Status::Missing, reason.into(), named);
        if !reasons.is_empty() {
            Selection::Lacking(Status::Unreadable, listed(reasons), unfit)
        } else if files.is_empty() {
            missing("nothing was handed in", Vec::new())
        } else if unclaimed.is_empty() {
            missing("no file was handed in for it", Vec::new())
        } else {
            let names = paths(files, &unclaimed);
            let reason = format!(
                "{names} could not be placed, as no problem has such a name \
                 (a teacher can choose a file with `files` in the assignment)"
            );
            missing(&reason, unclaimed)
        }
    }
}

impl Matched {
    /// Takes note of a program that has been read, and gives the data files that came along with it.
    fn pick(
        &mut self,
        staged: Staged,
        files: &[File],
        entry: usize,
        task: usize,
        handed_in: HandedIn,
    ) -> (Match, Vec<usize>) {
        let (source, carried, lost) = match staged {
            Staged::Loaded {
                source,
                carried,
                lost,
            } => (source, carried, lost),
            Staged::Unfit(reason) => {
                return (Match::NotGraded(Status::Unreadable, reason), Vec::new());
            }
        };
        let entry = &files[entry];
        if entry.notebook_extension.is_some() {
            let doubt = format!(
                "the code cells of {} were run as one program, which prints less than a notebook shows",
                entry.path()
            );
            self.doubts_on_failure.push((task, doubt));
        }
        if !lost.is_empty() {
            let doubt = format!(
                "the program names a file that did not come along: {}",
                paths(files, &lost)
            );
            self.doubts_on_failure.push((task, doubt));
        }
        self.notes.extend(source.notes.iter().cloned());
        let origin = entry.item.origin.clone();
        let program = Match::Program {
            source,
            origin,
            handed_in,
        };
        (program, carried)
    }

    /// Says of each file that was `left` over that it was not graded.
    fn account_for(&mut self, left: Vec<&File>, is_settled: impl Fn(&File) -> bool) {
        let refusals: Vec<_> = left.iter().filter_map(|file| file.refusal()).collect();
        if !refusals.is_empty() {
            self.doubts.push((None, listed(refusals)));
        }
        let graded = self.picks.iter().flat_map(|pick| match pick {
            Match::Program { source, .. } => &source.files[..],
            Match::NotGraded(..) => &[],
        });
        let texts: HashSet<_> = graded.clone().map(|part| part.text.as_bytes()).collect();
        let stems: HashSet<_> = graded
            .filter_map(|part| part.path.file_stem()?.to_str())
            .collect();
        let is_copy = |file: &File| {
            texts.contains(&file.bytes[..])
                || file.notebook_extension.is_some() && stems.contains(stem(file.path()))
        };
        let programs = left
            .iter()
            .filter(|file| file.language.is_some() && !is_settled(file) && !is_copy(file));
        let programs: Vec<_> = programs.map(|file| file.path()).collect();
        if !programs.is_empty() {
            self.doubts.push((
                None,
                format!("a source file was not graded: {}", listed(programs)),
            ));
        }
        if !left.is_empty() {
            let folder = if left.len() > 1 {
                shared_start(left.iter().map(|file| file.path()), '/')
            } else {
                ""
            };
            let names = listed(left.iter().map(|file| &file.path()[folder.len()..]));
            let place = if folder.is_empty() {
                String::new()
            } else {
                format!(" in {folder}")
            };
            self.notes.push(format!("not graded{place}: {names}"));
        }
    }
}

fn sources(files: &[File], fits: impl Fn(&File) -> bool) -> Vec<usize> {
    let is_wanted = |index: &usize| files[*index].language.is_some() && fits(&files[*index]);
    (0..files.len()).filter(is_wanted).collect()
}

fn paths(files: &[File], indices: &[usize]) -> String {
    listed(indices.iter().map(|index| files[*index].path()))
}
