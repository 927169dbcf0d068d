//! Who is in a class: the people of the download, joined with the roster and the worksheet.

mod canvas;
mod groups;
mod moodle;

use std::collections::{HashMap, HashSet};

use groups::Groups;
use judge_base::text::natural_order;
use judge_base::{Error, Result, closest};

use crate::assignment::{Assignment, Overrides};
use crate::download::{Attempt, Submitter};
use crate::gradebook::{Layout, Lms, Record};
use crate::late::Deadline;
use crate::person::Person;
use crate::roster::{Link, Placement, Roster};

/// Someone in the download, on the roster, or both.
pub(crate) struct Enrolled {
    pub id: String,
    pub person: Person,
    pub attempts: Vec<Attempt>,
    pub doubts: Vec<String>,
}

/// A class, and what its LMS knows of it.
pub(crate) struct Enrolment {
    /// In the order of their ids.
    pub all: Vec<Enrolled>,
    pub lms: Lms,
    /// What the teacher should check about the whole class.
    pub concerns: Vec<String>,
    /// How the totals will go back to the LMS.
    pub notes: Vec<String>,
}

/// Finds out who is in the class. `is_quiz` says that the download is of a quiz in Canvas.
pub(crate) fn enrol(
    mut submitters: Vec<Submitter>,
    assignment: &Assignment,
    layout: Layout,
    is_quiz: bool,
) -> Result<Enrolment> {
    let is_canvas = layout == Layout::Canvas;
    let canvas_ids = |roster| canvas::id_column(&submitters, roster).filter(|_| is_canvas);
    let [in_roster, in_groups] =
        [&assignment.roster, &assignment.groups].map(|list| list.as_ref().and_then(canvas_ids));
    let canvas_column = in_roster
        .filter(|(_, count)| count * 2 > submitters.len())
        .map(|(column, _)| column);
    let mut concerns = Vec::new();
    if let Some(sheet) = &assignment.worksheet {
        if layout != Layout::Moodle {
            return Err(Error::usage(
                "the assignment has a Moodle worksheet, but the download is not Moodle's",
            )
            .help("remove the key `worksheet`"));
        }
        if assignment.groups.is_some() {
            return Err(Error::usage(
                "the assignment has both `worksheet` and `groups`, but Moodle's groups are those of its worksheet",
            )
            .help("remove the key `groups`"));
        }
        concerns.extend(moodle::misleading_team_numbers(&submitters, sheet));
        submitters = moodle::join_worksheet(submitters, sheet, assignment.late.is_set())?;
    } else if let Some(list) = &assignment.groups {
        let groups = Groups::of(members(list, in_groups.map(|(column, _)| column)));
        submitters = groups.share_out(submitters, in_groups.is_some())?;
    }
    let mut possible_groups = Vec::new();
    if is_canvas && !is_quiz {
        possible_groups = canvas::possible_groups(&submitters, assignment);
    }
    let all = identify(submitters, assignment.roster.as_ref(), canvas_column);
    let mut enrolment = Enrolment {
        lms: Lms {
            canvas_column: None,
            students: all.iter().filter_map(record).collect(),
        },
        all,
        concerns,
        notes: Vec::new(),
    };
    if is_canvas {
        enrolment.withhold_absent(&possible_groups);
        enrolment.read_export(assignment)?;
    }
    if is_quiz {
        let concern =
            "canvas.csv replaces the score of the whole quiz, with what its other questions earned";
        enrolment.concerns.push(concern.into());
    }
    Ok(enrolment)
}

/// The students on a list of groups. `canvas_column` has Canvas's ids.
fn members(list: &Roster, canvas_column: Option<usize>) -> impl Iterator<Item = Person> {
    list.entries.iter().map(move |entry| {
        let lms_id = canvas_column.map(|column| entry.keys[column].clone());
        let lms_id = lms_id.filter(|id| !id.is_empty());
        Person {
            key: lms_id.clone().unwrap_or_else(|| entry.id.clone()),
            name: entry.name.clone(),
            lms_id,
            is_login: true,
            group: entry.group.clone(),
            ..Person::default()
        }
    })
}

fn record(one: &Enrolled) -> Option<(String, Record)> {
    let record = Record {
        group: one.person.group.clone(),
        feedback_file: one.person.feedback_file.clone(),
        ..Record::default()
    };
    (record != Record::default()).then(|| (one.id.clone(), record))
}

/// Gives everyone an id of their own, and adds the roster's absent.
fn identify(
    submitters: Vec<Submitter>,
    roster: Option<&Roster>,
    canvas_column: Option<usize>,
) -> Vec<Enrolled> {
    let enrolled = |submitter: Submitter| Enrolled {
        id: submitter.person.key.clone(),
        person: submitter.person,
        attempts: submitter.attempts,
        doubts: submitter.doubts,
    };
    let mut all: Vec<_> = submitters.into_iter().map(enrolled).collect();
    all.sort_by(|a, b| natural_order(&a.id, &b.id));
    let mut ids = HashSet::new();
    let on_roster = roster.map(|roster| join_roster(&mut all, roster, canvas_column));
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
    all
}

/// Gives the roster's ids and names, and adds the absent. Says of each whether the roster has them.
fn join_roster(
    all: &mut Vec<Enrolled>,
    roster: &Roster,
    canvas_column: Option<usize>,
) -> Vec<bool> {
    let placements = roster.place(&all.iter().map(|one| &one.person).collect::<Vec<_>>());
    let links: Vec<Option<Link>> = placements.iter().map(|placement| placement.link).collect();
    let mut absent = vec![true; roster.entries.len()];
    for (one, Placement { link, doubt }) in all.iter_mut().zip(placements) {
        one.doubts.extend(doubt);
        let Some(link) = link else { continue };
        let entry = &roster.entries[link.entry];
        absent[link.entry] = false;
        one.id.clone_from(&entry.id);
        // A list of groups need not have Canvas's ids.
        if let (Some(column), Some(_), None) =
            (canvas_column, &one.person.group, &one.person.lms_id)
        {
            one.person.lms_id = Some(entry.keys[column].clone()).filter(|id| !id.is_empty());
        }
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
    let lms_column = canvas_column.or((0..roster.entries[0].keys.len()).find(is_usual));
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

/// The exceptions for each student in turn. The assignment's come before an extension in the LMS.
pub(crate) fn overrides_by_student(
    all: &[Enrolled],
    assignment: &Assignment,
) -> Result<Vec<Overrides>> {
    let named = named_in_assignment(all, assignment)?;
    let overrides = all.iter().enumerate().map(|(index, one)| {
        let mut overrides = named.get(&index).copied().cloned().unwrap_or_default();
        let extension = one.person.extension.map(Deadline::local);
        overrides.late.deadline = overrides.late.deadline.or(extension);
        overrides
    });
    Ok(overrides.collect())
}

/// An extension for a mistyped id would cost a student marks, so it is an error.
fn named_in_assignment<'a>(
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
                "{guess}--dry-run shows the ids; a student who has handed in nothing must be on the roster"
            ))
        })?;
        Ok((*index, overrides))
    };
    assignment.students.iter().map(find).collect()
}
