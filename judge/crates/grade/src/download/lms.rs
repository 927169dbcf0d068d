//! Tells the layouts of the LMSs apart, and reads those in which a name says all.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use judge_base::Result;
use regex_lite::Regex;

use super::canvas::{self, KnownIds};
use super::label::{Label, numbered};
use super::{Level, Person, Sorter, blackboard, feedback_file, inside, is_folder, metadata};
use crate::dates::date_and_time;
use crate::gradebook::Layout;
use crate::late::HandedIn;
use crate::names::pattern;

/// Takes all of `level` if it has the layout of an LMS.
pub(super) fn sort(
    level: &mut Level,
    known: &KnownIds,
    sorter: &mut Sorter,
) -> Result<Option<Layout>> {
    let Some(layout) = recognise(level, known) else {
        return Ok(None);
    };
    let mut level = std::mem::take(level);
    match layout {
        Layout::Canvas if mostly(&level, canvas::fits_quiz) => {
            sorter.is_quiz = true;
            let quiz = canvas::Quiz::new(&level, known);
            sort_by_label(level, |name| quiz.label(name), sorter);
        }
        Layout::Canvas => {
            let names: Vec<_> = level.keys().cloned().collect();
            let submissions = canvas::Submissions::new(names.iter().map(String::as_str), known);
            sort_by_label(level, |name| submissions.label(name), sorter);
        }
        Layout::Moodle => sort_by_label(level, moodle, sorter),
        Layout::Brightspace => {
            level.remove("index.html");
            let unordered = unordered_attempts(&level);
            let label = |name: &str| {
                let label = brightspace(name)?;
                let doubt = unordered.get(&label.person.key).cloned();
                Some(Label { doubt, ..label })
            };
            sort_by_label(level, label, sorter);
        }
        Layout::Blackboard => blackboard::sort(level, sorter),
        _ => metadata::sort(level, sorter)?,
    }
    Ok(Some(layout))
}

pub(super) fn recognise(level: &Level, known: &KnownIds) -> Option<Layout> {
    if level.contains_key(super::unpack::METADATA) {
        Some(Layout::Gradescope)
    } else if mostly(level, |name| moodle(name).is_some()) {
        Some(Layout::Moodle)
    } else if mostly(level, blackboard::fits) {
        Some(Layout::Blackboard)
    } else if mostly(level, |name| BRIGHTSPACE.is_match(name)) {
        Some(Layout::Brightspace)
    } else if mostly(level, canvas::fits_quiz) || is_canvas(level, known) {
        Some(Layout::Canvas)
    } else {
        None
    }
}

fn mostly(level: &Level, fits: impl Fn(&str) -> bool) -> bool {
    is_most(level.keys().filter(|name| fits(name)).count(), level)
}

fn is_most(count: usize, level: &Level) -> bool {
    count > 0 && count * 2 >= level.len()
}

/// In `kim_2026_1_sum.c` and `lee_2026_1_sum.c`, the number is no user's id.
fn is_canvas(level: &Level, known: &KnownIds) -> bool {
    let submissions = canvas::Submissions::new(level.keys().map(String::as_str), known);
    let labels = level.keys().filter_map(|name| submissions.label(name));
    let owners: Vec<_> = labels
        .map(|label| (label.person.key, label.person.name))
        .collect();
    let people: HashSet<_> = owners.iter().collect();
    let ids: HashSet<_> = owners.iter().map(|(id, _)| id).collect();
    is_most(owners.len(), level) && ids.len() * 10 > people.len() * 9
}

fn sort_by_label(level: Level, read: impl Fn(&str) -> Option<Label>, sorter: &mut Sorter) {
    for (name, items) in level {
        let Some(label) = read(&name) else {
            sorter.strays.extend(items);
            continue;
        };
        let items: Vec<_> = match &label.file {
            None if is_folder(&items) => items.into_iter().filter_map(inside).collect(),
            None => items,
            Some(file) => items
                .into_iter()
                .map(|item| item.renamed(&name, file))
                .collect(),
        };
        let doubts = &mut sorter.add(label.person, label.handed_in, items).doubts;
        if doubts.is_empty() {
            doubts.extend(label.doubt);
        }
    }
}

/// In a team's submission, the name and the number are the group's.
fn moodle(name: &str) -> Option<Label> {
    static LABEL: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"^(?<name>.*?)(?:_(?<id>\d+))?_assignsubmission_[a-z]+(?:_(?<file>.+)?)?$")
    });
    let found = LABEL.captures(name)?;
    Some(Label {
        person: match found.name("id") {
            Some(id) => Person {
                feedback_file: Some(feedback_file::moodle_name(&found["name"], id.as_str())),
                ..numbered(id.as_str(), &found["name"])
            },
            None => Person {
                key: found["name"].into(),
                ..Person::default()
            },
        },
        handed_in: HandedIn::Untold,
        file: found.name("file").map(|file| file.as_str().into()),
        doubt: None,
    })
}

/// The date has its year last, or first as in Korean, or is all numbers and hyphens. Failing that, it
/// is a day, two words and a time: the Māori one has no year.
static BRIGHTSPACE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"^(?<id>\d+)-\d+\s*-\s*(?<name>.+?)\s*-\s*",
        r"(?<date>(?:[^-]*\b20\d\d,? \d|20\d\d ?[년年]|(?:20\d\d-\d\d-\d\d|\d\d?-\d\d?-20\d\d) ",
        r"|\d\d? \S+ \S+ \d{3,4}\b)[^-]*?)",
        r"(?:\s*-\s*(?<file>.+))?$"
    ))
});

fn brightspace(name: &str) -> Option<Label> {
    let found = BRIGHTSPACE.captures(name)?;
    Some(Label {
        person: numbered(&found["id"], &found["name"]),
        handed_in: date_and_time(&found["date"]).map_or(HandedIn::Untold, HandedIn::Local),
        file: found.name("file").map(|file| file.as_str().into()),
        doubt: None,
    })
}

/// A doubt for each id that has several attempts, one of them at a time that cannot be read.
fn unordered_attempts(level: &Level) -> HashMap<String, String> {
    let mut dates = HashMap::<_, Vec<_>>::new();
    for found in level.keys().filter_map(|name| BRIGHTSPACE.captures(name)) {
        let own = dates.entry(found["id"].to_owned()).or_default();
        own.push(found["date"].to_owned());
        own.dedup();
    }
    dates.retain(|_, dates| dates.len() > 1);
    let doubts = dates.into_iter().filter_map(|(id, dates)| {
        let date = dates.iter().find(|date| date_and_time(date).is_none())?;
        let doubt = format!(
            "the time `{date}` cannot be read, so the latest attempt is not known; \
             set Brightspace to English, and download again"
        );
        Some((id, doubt))
    });
    doubts.collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(judge_base::seeded_cases!())]

        #[test]
        fn a_files_own_name_never_changes_whose_it_is(
            name in "[a-z가-힣]{1,6}",
            id in "[1-9][0-9]{0,6}",
            file in "[a-z0-9][a-z0-9_ -]{0,12}\\.c",
            date in "Sep 4, 2024 926 PM|2024년 9월 4일 오후 926|2024-09-04 2126",
        ) {
            for label in [
                moodle(&format!("{name}-a b_{id}_assignsubmission_file_{file}")),
                brightspace(&format!("{id}-7 - {name}-a b- {date} - {file}")),
            ] {
                let label = label.unwrap();
                prop_assert_eq!((&label.person.key, label.file.as_ref()), (&id, Some(&file)));
                prop_assert!(label.person.name.starts_with(&name));
            }
        }
    }
}
