//! A class before anything is run: who is in it, and what each has handed in for each problem.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use judge_base::text::{count, natural_order};
use judge_base::{Error, Result, closest};
use judge_engine::Status;
use judge_problem::language::SourceOptions;

use super::assignment::{Assignment, Overrides};
use super::download::{Attempt, Content, Download, Item, Submitter, Unpacker};
use super::gradebook::{Concern, Layout, Student};
use super::late::{HandedIn, Lateness, Policy};
use super::matching::{Match, Matcher};
use super::person::Person;
use super::roster::Roster;

/// The students of a download and a roster, with their programs.
pub struct Class {
    /// How the download was arranged.
    pub layout: Layout,
    /// The students, in the order of their ids.
    pub members: Vec<Member>,
    /// The concerns that are about no one student.
    pub concerns: Vec<Concern>,
    /// How the download was read.
    pub notes: Vec<String>,
}

/// A student, and what they have handed in.
pub struct Member {
    /// The student, without marks yet.
    pub student: Student,
    /// What counts for each task.
    pub picks: Vec<Match>,
    /// The percentage that lateness takes, for each task.
    pub penalties: Vec<f64>,
    /// What the teacher should check about this student.
    pub concerns: Vec<Concern>,
}

/// Someone in the download, on the roster, or both.
struct Enrolled {
    id: String,
    person: Person,
    attempts: Vec<Attempt>,
    doubt: Option<String>,
}

impl Class {
    /// Reads the download at `path`. `skipped` are our own files and folders, which may lie in the
    /// download's folder.
    pub fn read(
        path: &Path,
        assignment: &Assignment,
        options: SourceOptions,
        skipped: &[PathBuf],
    ) -> Result<Self> {
        let problems = assignment
            .tasks
            .iter()
            .filter_map(|task| task.problem.folder.as_ref());
        let skipped = skipped.iter().chain(&assignment.files).chain(problems);
        let skipped: Vec<_> = skipped
            .filter_map(|path| path.canonicalize().ok())
            .collect();
        let mut unpacker = Unpacker::new(options, &skipped)?;
        let names = assignment.problem_names();
        let Download {
            layout,
            submitters,
            strays,
        } = Download::read(path, &mut unpacker, &names, options.languages)?;
        if submitters.is_empty() {
            let found = super::names::listed(strays.iter().map(stray));
            let found = if found.is_empty() {
                "it is empty".into()
            } else {
                found
            };
            return Err(Error::usage(format!("there is nothing to judge in {}: {found}", path.display()))
                .help("give an LMS's download, or a folder with a folder, a zip or a source file for each student"));
        }
        let mut class = Self {
            layout,
            members: Vec::new(),
            concerns: Vec::new(),
            notes: Vec::new(),
        };
        strays.iter().for_each(|item| class.concern(stray(item)));
        let enrolled = enrol(submitters, assignment, layout)?;
        let overrides = overrides_by_student(&enrolled, assignment)?;
        let scratch = unpacker.scratch().to_owned();
        let matcher = Matcher {
            assignment,
            names: &names,
            options,
            scratch: &scratch,
        };
        let (no_overrides, mut undated) = (Overrides::default(), Vec::new());
        for (index, mut one) in enrolled.into_iter().enumerate() {
            options.cancel.check()?;
            for attempt in &mut one.attempts {
                attempt.items = unpacker.open_all(std::mem::take(&mut attempt.items))?;
            }
            let overrides = overrides.get(&index).copied().unwrap_or(&no_overrides);
            let mut member = Member::new(one, &matcher, overrides)?;
            if !member.apply_lateness(assignment, overrides)? {
                undated.push(member.student.id.clone());
            }
            if layout == Layout::Canvas && member.student.lms_id.is_none() {
                member.concern(
                    None,
                    "is left out of canvas.csv, as Canvas's id is not known".into(),
                );
            }
            class.members.push(member);
        }
        if assignment.late.is_set() && !undated.is_empty() {
            let lacking = match assignment.late.deadline {
                Some(_) => "the download does not say when they handed in",
                None => "the assignment has no deadline, or the download no times",
            };
            let students = count(undated.len(), "student");
            class.concern(format!(
                "lateness was not checked for {students}: {lacking} (`days_late` sets it)"
            ));
        }
        class.notes = unpacker.notes;
        class.notes.extend(scaling_note(assignment));
        Ok(class)
    }

    /// A class of one, whose files lie in `path`. Lateness is not looked at.
    pub fn of_one(path: &Path, assignment: &Assignment, options: SourceOptions) -> Result<Self> {
        let mut unpacker = Unpacker::new(options, &[])?;
        let items = unpacker.list_download(path)?;
        let attempt = Attempt {
            handed_in: HandedIn::Untold,
            items: unpacker.open_all(items)?,
        };
        let student = Enrolled {
            id: "student".into(),
            person: Person::default(),
            attempts: vec![attempt],
            doubt: None,
        };
        let matcher = Matcher {
            assignment,
            names: &assignment.problem_names(),
            options,
            scratch: unpacker.scratch(),
        };
        Ok(Self {
            layout: Layout::Plain,
            members: vec![Member::new(student, &matcher, &Overrides::default())?],
            concerns: Vec::new(),
            notes: unpacker.notes,
        })
    }

    /// Every concern, with those about the whole class first.
    pub fn needs_a_look(&self) -> impl Iterator<Item = &Concern> {
        self.concerns
            .iter()
            .chain(self.members.iter().flat_map(|member| &member.concerns))
    }

    fn concern(&mut self, reason: String) {
        self.concerns.push(Concern {
            student: None,
            problem: None,
            reason,
        });
    }
}

impl Member {
    fn new(enrolled: Enrolled, matcher: &Matcher, overrides: &Overrides) -> Result<Self> {
        let Enrolled {
            id,
            person,
            attempts,
            doubt,
        } = enrolled;
        let matched = matcher.student(attempts, &overrides.files)?;
        let mut member = Self {
            student: Student {
                name: if person.name.is_empty() {
                    id.clone()
                } else {
                    person.name
                },
                id,
                lms_id: person.lms_id,
                notes: matched.notes,
                late_penalty: 0.0,
                total: None,
            },
            penalties: vec![0.0; matched.picks.len()],
            picks: Vec::new(),
            concerns: Vec::new(),
        };
        let id_of = |task: usize| matcher.assignment.tasks[task].problem.name.as_str();
        let lacks = matched
            .picks
            .iter()
            .enumerate()
            .filter_map(|(task, pick)| match pick {
                Match::NotGraded(_, reason) => Some((Some(task), reason.clone())),
                Match::Program { .. } => None,
            });
        let mut lacks: Vec<_> = lacks.collect();
        // One corrupt zip is one thing to look at.
        if lacks.len() == matched.picks.len().max(2)
            && lacks.iter().all(|lack| lack.1 == lacks[0].1)
        {
            lacks = vec![(None, lacks.swap_remove(0).1)];
        }
        for (task, reason) in doubt
            .map(|doubt| (None, doubt))
            .into_iter()
            .chain(lacks)
            .chain(matched.doubts)
        {
            member.concern(task.map(id_of), reason);
        }
        member.picks = matched.picks;
        Ok(member)
    }

    pub(crate) fn concern(&mut self, problem: Option<&str>, reason: String) {
        let student = Some(self.student.id.clone());
        self.concerns.push(Concern {
            student,
            problem: problem.map(str::to_owned),
            reason,
        });
    }

    /// Each program is as late as its own attempt. False if that cannot be told.
    fn apply_lateness(&mut self, assignment: &Assignment, overrides: &Overrides) -> Result<bool> {
        let policy = &assignment.late;
        let mut kinds: Vec<(Lateness, Vec<&str>)> = Vec::new();
        for ((pick, task), penalty) in self
            .picks
            .iter()
            .zip(&assignment.tasks)
            .zip(&mut self.penalties)
        {
            let Match::Program { handed_in, .. } = pick else {
                continue;
            };
            let lateness = policy.lateness(*handed_in, overrides.late)?;
            *penalty = policy.percent(lateness);
            match kinds.iter_mut().find(|(kind, _)| *kind == lateness) {
                Some((_, problems)) => problems.push(&task.problem.name),
                None => kinds.push((lateness, vec![&task.problem.name])),
            }
        }
        for (lateness, problems) in &kinds {
            let Some((note, doubt)) = describe(*lateness, policy) else {
                continue;
            };
            self.student.notes.push(match kinds.len() {
                1 => note,
                _ => format!("{}: {note}", problems.join(", ")),
            });
            if let Some(doubt) = doubt {
                self.concern(None, format!("{doubt} (`days_late` sets it)"));
            }
        }
        Ok(kinds.iter().all(|(kind, _)| *kind != Lateness::Unknown))
    }
}

/// The note for the student's row, and what the teacher should check.
fn describe(lateness: Lateness, policy: &Policy) -> Option<(String, Option<&'static str>)> {
    let cost = match policy.percent(lateness) {
        0.0 => String::new(),
        percent => format!(
            ", so {}% is taken off",
            judge_base::units::rounded(percent, 2)
        ),
    };
    Some(match lateness {
        Lateness::Days(0) | Lateness::Unknown => return None,
        Lateness::Days(days) => (format!("{} late{cost}", count(days as usize, "day")), None),
        Lateness::Marked => (
            format!("late{cost}"),
            (policy.per_day > 0.0)
                .then_some("the download does not say how late, so one day is counted"),
        ),
        Lateness::MarkedWithExtension => (
            "late, with an extension".into(),
            Some(
                "the download does not say whether the extension was kept, so nothing is taken off",
            ),
        ),
    })
}

impl Match {
    /// The status that its result will have.
    pub fn status(&self) -> Status {
        match self {
            Self::Program { .. } => Status::Judged,
            Self::NotGraded(status, _) => *status,
        }
    }
}

fn stray(item: &Item) -> String {
    match &item.content {
        Content::Refused(reason) => format!("{} {reason}", item.origin),
        _ => format!("{} belongs to no student", item.origin),
    }
}

fn scaling_note(assignment: &Assignment) -> Option<String> {
    let sheet = assignment.worksheet.as_ref()?;
    let (maximum, _) = sheet.maximum_of(sheet.rows.get(1)?)?;
    let total: f64 = assignment.tasks.iter().map(|task| task.weight).sum();
    (maximum != total).then(|| {
        format!("moodle.csv scales the totals from {total} to the worksheet's maximum of {maximum}")
    })
}

/// Everyone, in the order of their ids.
fn enrol(
    submitters: Vec<Submitter>,
    assignment: &Assignment,
    layout: Layout,
) -> Result<Vec<Enrolled>> {
    let new = |person: Person, attempts| Enrolled {
        id: person.key.clone(),
        person,
        attempts,
        doubt: None,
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
                None => {
                    one.doubt =
                        Some("is not in the worksheet; is that of another assignment?".into())
                }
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
            one.doubt = Some(format!(
                "is called {wanted} in the download, as someone else is"
            ));
        }
    }
    all.sort_by(|a, b| natural_order(&a.id, &b.id));
    Ok(all)
}

/// Gives the roster's ids and names, and adds the absent. Says of each whether the roster has them.
fn join_roster(all: &mut Vec<Enrolled>, roster: &Roster) -> Vec<bool> {
    let links = roster.link(&all.iter().map(|one| &one.person).collect::<Vec<_>>());
    let mut absent = vec![true; roster.entries.len()];
    for (one, link) in all.iter_mut().zip(&links) {
        let Some(link) = link else {
            one.doubt.get_or_insert(
                "is not on the roster, or shares a name there; put this id in its column `lms id`"
                    .into(),
            );
            continue;
        };
        let entry = &roster.entries[link.entry];
        absent[link.entry] = false;
        if link.is_doubtful {
            one.doubt = Some(format!(
                "has this id in the download, but the name {}",
                one.person.name
            ));
        }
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
    let mut on_roster: Vec<_> = links.iter().map(Option::is_some).collect();
    for (entry, _) in roster
        .entries
        .iter()
        .zip(absent)
        .filter(|(_, is_absent)| *is_absent)
    {
        let lms_id = lms_column
            .map(|column| entry.keys[column].clone())
            .filter(|id| !id.is_empty());
        let person = Person {
            key: entry.id.clone(),
            name: entry.name.clone(),
            email: None,
            lms_id,
        };
        all.push(Enrolled {
            id: entry.id.clone(),
            person,
            attempts: Vec::new(),
            doubt: None,
        });
        on_roster.push(true);
    }
    on_roster
}

/// An extension for a mistyped id would cost a student marks, so it is an error.
fn overrides_by_student<'a>(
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
