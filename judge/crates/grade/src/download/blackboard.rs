//! Blackboard's download, in which only the receipts say where the assignment's name ends and the
//! username starts.

use std::collections::HashMap;
use std::sync::LazyLock;

use jiff::civil::DateTime;
use judge_base::text::decode;
use regex_lite::Regex;

use super::{Level, Person, Sorter};
use crate::late::HandedIn;
use crate::names::{nfc, pattern, shared_start};

struct Label<'a> {
    /// The assignment and the username.
    owner: &'a str,
    time: DateTime,
    /// `None` for a receipt.
    file: Option<&'a str>,
}

fn label(name: &str) -> Option<Label<'_>> {
    // The word before the time is `attempt` in the teacher's language.
    static LABEL: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"^(.+?_.+?)_[^_]+_(\d{4}(?:-\d\d){5})(?:_(.+)|\.txt)$"));
    let found = LABEL.captures(name)?;
    Some(Label {
        owner: found.get(1)?.as_str(),
        time: DateTime::strptime("%Y-%m-%d-%H-%M-%S", &found[2]).ok()?,
        file: found.get(3).map(|file| file.as_str()),
    })
}

pub(super) fn fits(name: &str) -> bool {
    label(name).is_some()
}

#[derive(Default)]
struct Receipts {
    /// By owner.
    people: HashMap<String, Person>,
    /// The start of every owner.
    assignment: Option<String>,
    /// The students' own names for their files, by the stored names.
    originals: HashMap<String, String>,
}

impl Receipts {
    /// Goes by the order of the lines, as their labels are translated.
    fn read(&mut self, owner: &str, text: &str) {
        let values = text
            .lines()
            .filter_map(|line| Some(line.split_once(':')?.1.trim()));
        let values: Vec<_> = values.collect();
        let person = values
            .first()
            .and_then(|value| value.strip_suffix(')')?.rsplit_once('('));
        if let Some((name, username)) = person
            && let Some(assignment) = owner
                .strip_suffix(username)
                .filter(|start| start.ends_with('_'))
        {
            self.assignment = Some(assignment.to_owned());
            let person = Person {
                key: username.into(),
                name: name.trim().into(),
                ..Person::default()
            };
            self.people.insert(owner.to_owned(), person);
        }
        for pair in values.windows(2) {
            let (original, stored) = (pair[0], pair[1]);
            let is_own = label(stored).is_some_and(|label| label.owner == owner);
            if is_own && !original.contains(['/', '\\']) && !original.trim_matches('.').is_empty() {
                self.originals
                    .insert(stored.to_owned(), original.to_owned());
            }
        }
    }
}

pub(super) fn sort(level: Level, sorter: &mut Sorter) {
    let mut receipts = Receipts::default();
    for (name, items) in &level {
        if let Some(Label {
            owner, file: None, ..
        }) = label(name)
            && let Some(Ok(bytes)) = items.first().map(|item| item.bytes())
        {
            receipts.read(owner, &nfc(&decode(&bytes, None).0));
        }
    }
    let owners = level.keys().filter_map(|name| Some(label(name)?.owner));
    let assignment = receipts
        .assignment
        .unwrap_or_else(|| shared_start(owners, '_').to_owned());
    for (name, items) in level {
        let Some(Label { owner, time, file }) = label(&name) else {
            sorter.strays.extend(items);
            continue;
        };
        let person = receipts
            .people
            .get(owner)
            .cloned()
            .unwrap_or_else(|| Person {
                key: owner.strip_prefix(&assignment).unwrap_or(owner).into(),
                is_login: true,
                ..Person::default()
            });
        let own = receipts.originals.get(&name).map(String::as_str).or(file);
        let items = items
            .into_iter()
            .filter_map(|item| Some(item.renamed(&name, file.and(own)?)));
        sorter.add(person, HandedIn::Local(time), items);
    }
}
