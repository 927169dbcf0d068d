//! Who is in a class: the people of the download, joined with the roster and the worksheet.

use std::collections::{HashMap, HashSet};

use judge_base::text::natural_order;
use judge_base::{Error, Result, closest};

use crate::assignment::{Assignment, Overrides};
use crate::download::{Attempt, Submitter};
use crate::gradebook::Layout;
use crate::person::Person;
use crate::roster::{Link, Placement, Roster};

/// Someone in the download, on the roster, or both.
pub(crate) struct Enrolled {
    pub id: String,
    pub person: Person,
    pub attempts: Vec<Attempt>,
    pub doubts: Vec<String>,
}

/// Everyone, in the order of their ids.
pub(crate) fn enrol(
    submitters: Vec<Submitter>,
    assignment: &Assignment,
    layout: Layout,
) -> Result<Vec<Enrolled>> {
    let new = |person: Person, attempts| Enrolled {
        id: person.key.clone(),
        person,
        attempts,
        doubts: Vec::new(),
    };
    let mut all: Vec<_> = submitters
        .into_iter()
        .map(|submitter| new(submitter.person, submitter.attempts))
        .collect();
    if let Some(sheet) = &assignment.worksheet {
        if layout != Layout::Moodle {
            return Err(Error::usage(
                "the assignment has a Moodle worksheet, but the download is not Moodle's",
            )
            .help("remove the key `worksheet`"));
        }
        let mut listed: HashMap<_, _> = sheet
            .people()
            .map(|person| (person.key.clone(), person))
            .collect();
        for one in &mut all {
            match listed.remove(&one.id) {
                Some(person) => one.person.email = person.email,
                None => one
                    .doubts
                    .push("is not in the worksheet; is that of another assignment?".into()),
            }
        }
        all.extend(listed.into_values().map(|person| new(person, Vec::new())));
    }
    all.sort_by(|a, b| natural_order(&a.id, &b.id));
    let mut ids = HashSet::new();
    let on_roster = assignment
        .roster
        .as_ref()
        .map(|roster| join_roster(&mut all, roster));
    // The roster's ids stay as they are, so they are given out first.
    let is_on_roster = |index: usize| on_roster.as_ref().is_some_and(|flags| flags[index]);
    let mut order: Vec<_> = (0..all.len()).collect();
    order.sort_by_key(|index| !is_on_roster(*index));
    for index in order {
        let (one, mut number) = (&mut all[index], 1);
        let wanted = one.id.clone();
        while !ids.insert(one.id.to_lowercase()) {
            number += 1;
            one.id = format!("{wanted}~{number}");
        }
        // A roster's doubt has already said why the id is not theirs.
        if number > 1 && one.doubts.is_empty() {
            one.doubts.push(format!(
                "is called {wanted} in the download, as someone else is"
            ));
        }
    }
    all.sort_by(|a, b| natural_order(&a.id, &b.id));
    Ok(all)
}

/// Gives the roster's ids and names, and adds the absent. Says of each whether the roster has them.
fn join_roster(all: &mut Vec<Enrolled>, roster: &Roster) -> Vec<bool> {
    let placements = roster.place(&all.iter().map(|one| &one.person).collect::<Vec<_>>());
    let links: Vec<Option<Link>> = placements.iter().map(|placement| placement.link).collect();
    let mut absent = vec![true; roster.entries.len()];
    for (one, Placement { link, doubt }) in all.iter_mut().zip(placements) {
        one.doubts.extend(doubt);
        let Some(link) = link else { continue };
        let entry = &roster.entries[link.entry];
        absent[link.entry] = false;
        one.id.clone_from(&entry.id);
        if !entry.name.is_empty() {
            one.person.name.clone_from(&entry.name);
        }
    }
    // A column that has the LMS's ids of most who handed in has those of the absent too.
    let columns = all
        .iter()
        .zip(&links)
        .filter(|(one, _)| one.person.lms_id.is_some());
    let columns: Vec<_> = columns
        .filter_map(|(_, link)| Some(link.as_ref()?.column))
        .collect();
    let is_usual = |column: &usize| {
        columns
            .iter()
            .filter(|found| **found == Some(*column))
            .count()
            * 2
            > columns.len()
    };
    let lms_column = (0..roster.entries[0].keys.len()).find(is_usual);
    // Two rows for one id in the LMS would let an absent student's zero replace a mark.
    let present: HashSet<_> = all
        .iter()
        .filter_map(|one| one.person.lms_id.clone())
        .collect();
    let mut on_roster: Vec<_> = links.iter().map(Option::is_some).collect();
    for (entry, _) in roster
        .entries
        .iter()
        .zip(absent)
        .filter(|(_, is_absent)| *is_absent)
    {
        let lms_id = lms_column
            .map(|column| entry.keys[column].clone())
            .filter(|id| !id.is_empty() && !present.contains(id));
        let person = Person {
            key: entry.id.clone(),
            name: entry.name.clone(),
            lms_id,
            ..Person::default()
        };
        all.push(Enrolled {
            id: entry.id.clone(),
            person,
            attempts: Vec::new(),
            doubts: Vec::new(),
        });
        on_roster.push(true);
    }
    on_roster
}

/// An extension for a mistyped id would cost a student marks, so it is an error.
pub(crate) fn overrides_by_student<'a>(
    all: &[Enrolled],
    assignment: &'a Assignment,
) -> Result<HashMap<usize, &'a Overrides>> {
    let ids = all
        .iter()
        .enumerate()
        .map(|(index, one)| (one.id.to_lowercase(), index));
    let ids: HashMap<_, _> = ids.collect();
    let find = |(id, overrides): &'a (String, Overrides)| {
        let index = ids.get(&id.to_lowercase()).ok_or_else(|| {
            let named = all
                .iter()
                .find(|one| one.person.key == *id || one.person.name == *id);
            let meant = named
                .map(|one| &*one.id)
                .or_else(|| closest(id, all.iter().map(|one| &*one.id)));
            let guess = meant
                .map(|meant| format!("did you mean `{meant}`? "))
                .unwrap_or_default();
            Error::usage(format!(
                "the assignment has `[student.{id}]`, but no student has that id"
            ))
            .help(format!(
                "{guess}A student who has handed in nothing yet must be on the roster"
            ))
        })?;
        Ok((*index, overrides))
    };
    assignment.students.iter().map(find).collect()
}
