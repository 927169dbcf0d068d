//! Reads what an LMS gave the teacher: finds its layout, and sorts its files by student and attempt.

mod blackboard;
mod canvas;
pub(crate) mod feedback_file;
mod item;
mod label;
mod leftovers;
mod listing;
mod lms;
mod metadata;
mod plain;
mod unpack;

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

pub(crate) use item::{Content, Item};
use judge_base::Result;
use judge_problem::language::Languages;
use unpack::Budgets;
pub(crate) use unpack::Unpacker;

use super::assignment::Assignment;
use super::gradebook::Layout;
use super::late::HandedIn;
use super::names::{file_name, without_archive_extension};
use super::person::Person;
use super::problem_names::ProblemNames;
use super::roster::Roster;

const MAX_WRAPPERS: usize = 8;

pub(crate) struct Download {
    pub layout: Layout,
    /// Whether it holds the file uploads of a quiz in Canvas.
    pub is_quiz: bool,
    pub submitters: Vec<Submitter>,
    /// Files that are nobody's.
    pub strays: Vec<Item>,
}

pub(crate) struct Submitter {
    pub person: Person,
    /// The latest first. Their archives are still closed.
    pub attempts: Vec<Attempt>,
    /// What may have been misread.
    pub doubts: Vec<String>,
}

#[derive(Clone)]
pub(crate) struct Attempt {
    pub handed_in: HandedIn,
    pub items: Vec<Item>,
}

/// The files and folders at one level of the download, by name. An item's path starts with that name.
type Level = BTreeMap<String, Vec<Item>>;

impl Download {
    pub(crate) fn read(
        path: &Path,
        unpacker: &mut Unpacker,
        assignment: &Assignment,
        names: &ProblemNames,
        languages: &Languages,
    ) -> Result<Self> {
        let rosters = assignment.groups.iter().chain(&assignment.roster);
        let known = rosters.flat_map(Roster::names_by_id).collect();
        let mut level = by_first_name(unpacker.list_download(path)?);
        let mut folder = path
            .canonicalize()
            .unwrap_or_default()
            .display()
            .to_string();
        let mut sorter = Sorter::default();
        let plain = plain::Plain { names, languages };
        let mut budgets = Budgets::DOWNLOAD;
        for _ in 0..MAX_WRAPPERS {
            if let Some(layout) = lms::sort(&mut level, &known, &mut sorter)? {
                return Ok(sorter.finish(layout));
            }
            let Some(wrapper) = plain.only_container(&level) else {
                break;
            };
            let items = match &level[&wrapper][..] {
                [archive] if archive.is_archive() && archive.path == wrapper => {
                    unpacker.open(archive, &mut budgets)?
                }
                items => items.to_vec(),
            };
            let inner = by_first_name(items.into_iter().filter_map(inside).collect());
            if lms::recognise(&inner, &known).is_none() && plain.is_one_students(&inner) {
                break;
            }
            level.remove(&wrapper);
            sorter.strays.extend(level.into_values().flatten());
            unpacker
                .notes
                .push(format!("the class was found inside {wrapper}"));
            (level, folder) = (inner, wrapper);
        }
        let layout = plain.sort(
            level,
            without_archive_extension(file_name(&folder)),
            &mut sorter,
        );
        Ok(sorter.finish(layout))
    }
}

/// Leftovers that lie at the level itself are left out.
fn by_first_name(items: Vec<Item>) -> Level {
    let mut level = Level::new();
    for item in items {
        let name = match item.path.split_once('/') {
            Some((folder, _)) => folder,
            None if item.content == Content::Ignored => continue,
            None => &item.path,
        };
        level.entry(name.to_owned()).or_default().push(item);
    }
    level
}

/// The item as seen from inside its first folder.
fn inside(item: Item) -> Option<Item> {
    let path = item.path.split_once('/')?.1.to_owned();
    Some(Item { path, ..item })
}

fn is_folder(items: &[Item]) -> bool {
    items.iter().any(|item| item.path.contains('/'))
}

/// Gathers files under their students.
#[derive(Default)]
struct Sorter {
    submitters: Vec<Submitter>,
    by_key: HashMap<String, usize>,
    strays: Vec<Item>,
    is_quiz: bool,
}

impl Sorter {
    fn add(
        &mut self,
        person: Person,
        handed_in: HandedIn,
        items: impl IntoIterator<Item = Item>,
    ) -> &mut Submitter {
        let index = *self.by_key.entry(person.key.clone()).or_insert_with(|| {
            self.submitters.push(Submitter {
                person,
                attempts: Vec::new(),
                doubts: Vec::new(),
            });
            self.submitters.len() - 1
        });
        let attempts = &mut self.submitters[index].attempts;
        match attempts
            .iter_mut()
            .find(|attempt| attempt.handed_in == handed_in)
        {
            Some(attempt) => attempt.items.extend(items),
            None => attempts.push(Attempt {
                handed_in,
                items: items.into_iter().collect(),
            }),
        }
        &mut self.submitters[index]
    }

    fn finish(mut self, layout: Layout) -> Download {
        for submitter in &mut self.submitters {
            submitter
                .attempts
                .sort_by(|a, b| b.handed_in.order(a.handed_in));
        }
        self.strays.retain(|item| item.content != Content::Ignored);
        Download {
            layout,
            is_quiz: self.is_quiz,
            submitters: self.submitters,
            strays: self.strays,
        }
    }
}
