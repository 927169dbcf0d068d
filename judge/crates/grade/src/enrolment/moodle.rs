//! Joins Moodle's download with its worksheet.
//!
//! A folder's number is a participant's, or a group's if the assignment is for teams. The two kinds
//! overlap, so a number counts only together with the folder's name.

use std::collections::{HashMap, HashSet};

use judge_base::{Error, Result};

use super::groups::{self, Groups};
use crate::download::{Submitter, feedback_file};
use crate::gradebook::Worksheet;
use crate::lms::feedback;
use crate::names::{alphanumeric_key, could_be_same, listed, same_letters};
use crate::person::Person;
use crate::worksheet::{Participant, cell};

/// Everyone in either. `lateness_counts` says whether the times matter.
pub(super) fn join_worksheet(
    submitters: Vec<Submitter>,
    sheet: &Worksheet,
    lateness_counts: bool,
) -> Result<Vec<Submitter>> {
    let strangers = strangers(&submitters, sheet);
    let group_column = group_column(sheet, &strangers);
    if group_column.is_none() {
        require_own_names(&submitters, &strangers, sheet)?;
    }
    let strangers: HashSet<_> = strangers.iter().map(|one| one.key.clone()).collect();
    let participants = sheet.participants(group_column);
    let groups = Groups::of(participants.iter().map(|one| one.person.clone()));
    let mut all = groups.share_out(submitters, false)?;
    let mut absent: HashMap<_, _> = participants
        .into_iter()
        .map(|one| (one.person.key.clone(), one))
        .collect();
    for one in &mut all {
        let is_stranger = one.person.group.is_none() && strangers.contains(&one.person.key);
        let listed = absent.get(&one.person.key);
        // Before Moodle 4.1, each member had a folder `GROUP-NAME_PARTICIPANT`.
        let own_group = listed.and_then(|listed| listed.person.group.as_ref());
        let is_member = own_group.is_some_and(|group| is_of_member(&one.person.name, group));
        if is_stranger && group_column.is_some() && !is_member {
            one.doubts.push(
                "is no group of the worksheet, so nobody has this mark; download both again".into(),
            );
            one.person = Person {
                key: one.person.name_or_key().to_owned(),
                is_login: true,
                ..Person::default()
            };
            continue;
        }
        let Some(listed) = absent.remove(&one.person.key) else {
            one.doubts
                .push("is not in the worksheet; is that of another assignment?".into());
            continue;
        };
        if is_stranger && !is_member {
            let name = &listed.person.name;
            one.doubts
                .push(format!("has this id in the worksheet, but the name {name}"));
        } else if is_member && !listed.person.name.is_empty() {
            one.person.name.clone_from(&listed.person.name);
        }
        if is_member {
            one.person.group.clone_from(&listed.person.group);
        }
        take_over(one, listed, lateness_counts);
    }
    all.extend(absent.into_values().map(|Participant { person, .. }| {
        Submitter {
            person: Person {
                // For teams, the upload would take a participant's number for a group's.
                feedback_file: group_column
                    .is_none()
                    .then(|| feedback_file::moodle_name(&person.name, &person.key)),
                group: None,
                ..person
            },
            attempts: Vec::new(),
            doubts: Vec::new(),
        }
    }));
    Ok(all)
}

/// A concern if a team has the number of a participant outside it. Some releases of Moodle name
/// folders after teams, yet read a number in uploaded feedback as a participant's.
pub(super) fn misleading_team_numbers(
    submitters: &[Submitter],
    sheet: &Worksheet,
) -> Option<String> {
    let strangers = strangers(submitters, sheet);
    let participants = sheet.participants(Some(group_column(sheet, &strangers)?));
    let people = participants.iter().map(|one| &one.person);
    let team_key = |one: &Person| one.group.as_deref().map(groups::key);
    let team_by_number: HashMap<_, _> = people.map(|one| (&one.key, team_key(one))).collect();
    let teams: HashSet<_> = team_by_number.values().collect();
    let is_misleading = |folder: &&Person| {
        let team = Some(groups::key(&folder.name));
        teams.contains(&team)
            && team_by_number
                .get(&folder.key)
                .is_some_and(|own| *own != team)
    };
    let misleading = strangers.into_iter().filter(is_misleading);
    let names: Vec<_> = misleading.map(|folder| &folder.name).collect();
    (!names.is_empty()).then(|| {
        format!(
            "some groups ({}) have the number of a participant outside them, to whom an older Moodle \
             gives their page of {}; check the names that it asks you to confirm",
            listed(names),
            feedback::FILE
        )
    })
}

fn take_over(submitter: &mut Submitter, listed: Participant, lateness_counts: bool) {
    submitter.person.email = listed.person.email;
    submitter.person.extension = listed.person.extension;
    for attempt in &mut submitter.attempts {
        attempt.handed_in = listed.handed_in;
    }
    let doubts = &mut submitter.doubts;
    doubts.extend(listed.doubt_on_lateness.filter(|_| lateness_counts));
    if listed.is_draft {
        doubts.push("is a draft in Moodle, and was graded all the same".into());
    }
}

/// The folders whose names are not those of the participants with their numbers.
fn strangers<'a>(submitters: &'a [Submitter], sheet: &Worksheet) -> Vec<&'a Person> {
    let names: HashMap<_, _> = sheet
        .participants(None)
        .into_iter()
        .map(|one| (one.person.key, one.person.name))
        .collect();
    let people = submitters.iter().map(|one| &one.person);
    // In anonymous marking, every folder is called `Participant`, in the teacher's language.
    let is_anonymous = |person: &Person| {
        let identifier = sheet.body().first().map(|row| cell(row, sheet.identifier));
        let word = identifier
            .unwrap_or_default()
            .trim_end_matches(char::is_numeric);
        groups::key(word) == groups::key(&person.name)
    };
    let first = submitters.first().map(|one| &one.person.name);
    let are_alike = submitters.len() > 1 && people.clone().all(|one| Some(&one.name) == first);
    let is_stranger = |person: &&Person| match names.get(&person.key) {
        None => true,
        Some(_) if are_alike || is_anonymous(person) => false,
        // With no name to compare, any other column may show that the folder is a group's.
        Some(name) if name.is_empty() => sheet.columns_before_grade().next().is_some(),
        Some(name) => !is_same_name(&person.name, name),
    };
    people.clone().filter(is_stranger).collect()
}

fn is_same_name(a: &str, b: &str) -> bool {
    !alphanumeric_key(a).is_empty() && (could_be_same(a, b) || same_letters(a, b))
}

fn is_of_member(folder: &str, group: &str) -> bool {
    let mut starts = folder.match_indices('-').map(|(at, _)| &folder[..at]);
    starts.any(|start| groups::key(start) == groups::key(group))
}

/// Under a translated heading, it is the column that has the names of most folders.
fn group_column(sheet: &Worksheet, strangers: &[&Person]) -> Option<usize> {
    let fitting = |at: usize| {
        let cells = sheet.body().iter().map(|row| groups::key(cell(row, at)));
        let keys: HashSet<_> = cells.filter(|key| !key.is_empty()).collect();
        let fits = |name: &str| {
            let ends = name
                .match_indices('-')
                .map(|(end, _)| end)
                .chain([name.len()]);
            ends.into_iter()
                .any(|end| keys.contains(&groups::key(&name[..end])))
        };
        let names = strangers.iter().map(|one| one.name_or_key());
        (names.filter(|name| fits(name)).count(), at)
    };
    let best = sheet.columns_before_grade().map(fitting).max();
    sheet
        .headed("group")
        .or(best.filter(|(count, _)| *count > 0).map(|(_, at)| at))
}

/// Refuses a download whose numbers are all somebody else's in the worksheet.
fn require_own_names(
    submitters: &[Submitter],
    strangers: &[&Person],
    sheet: &Worksheet,
) -> Result<()> {
    let participants = sheet.participants(None);
    let named = participants
        .iter()
        .filter(|one| !one.person.name.is_empty());
    let ids: HashSet<_> = named.map(|one| &one.person.key).collect();
    if strangers.len() < submitters.len().max(2)
        || !strangers.iter().any(|one| ids.contains(&one.key))
    {
        return Ok(());
    }
    Err(Error::usage(format!(
        "the worksheet has other names for the numbers of {}, and has no column of groups",
        listed(strangers.iter().map(|one| one.name_or_key()))
    ))
    .help("download this assignment's worksheet again; for teams, it needs its column `Group`"))
}
