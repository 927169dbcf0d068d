//! A class before anything is run: who is in it, and what each has handed in for each problem.

use std::path::{Path, PathBuf};

use judge_base::text::count;
use judge_base::{Error, Result};
use judge_engine::Status;
use judge_problem::language::SourceOptions;

use super::assignment::{Assignment, Overrides};
use super::download::{Attempt, Content, Download, Item, Unpacker};
use super::enrolment::{Enrolled, Enrolment, enrol, overrides_by_student};
use super::gradebook::{Concern, Held, Layout, Lms, Student};
use super::late::{HandedIn, Lateness, Policy};
use super::matching::{Match, Matcher};
use super::person::Person;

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
    /// What the LMS knows of the class.
    pub lms: Lms,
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
    /// What needs a look only if the program for the task with this index fails.
    pub(crate) doubts_on_failure: Vec<(usize, String)>,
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
        let options = assignment.source_options(options);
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
            is_quiz,
            submitters,
            strays,
        } = Download::read(path, &mut unpacker, assignment, &names, options.languages)?;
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
        let Enrolment {
            all: enrolled,
            lms,
            concerns,
            notes,
        } = enrol(submitters, assignment, layout, is_quiz)?;
        let mut class = Self {
            layout,
            members: Vec::new(),
            concerns: Vec::new(),
            notes,
            lms,
        };
        strays.iter().for_each(|item| class.concern(stray(item)));
        concerns
            .into_iter()
            .for_each(|reason| class.concern(reason));
        class.check_roster(assignment, &enrolled);
        let problems = assignment.tasks.iter().map(|task| &task.problem);
        for problem in problems {
            class
                .concerns
                .extend(problem.warnings.iter().map(|warning| Concern {
                    student: None,
                    problem: Some(problem.name.clone()),
                    reason: warning.clone(),
                    follows_marks: false,
                }));
        }
        let overrides = overrides_by_student(&enrolled, assignment)?;
        let scratch = unpacker.scratch().to_owned();
        let matcher = Matcher {
            assignment,
            names: &names,
            options,
            scratch: &scratch,
        };
        let mut undated = Vec::new();
        for (mut one, overrides) in enrolled.into_iter().zip(&overrides) {
            options.cancel.check()?;
            for attempt in &mut one.attempts {
                attempt.items = unpacker.open_all(std::mem::take(&mut attempt.items))?;
            }
            let mut member = Member::new(one, &matcher, overrides)?;
            member.learn_from(&class.lms);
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
        class.notes.splice(..0, unpacker.notes);
        class.notes.extend(scaling_note(assignment));
        Ok(class)
    }

    /// A class of one, whose files lie in `path`. Lateness is not looked at.
    pub fn of_one(path: &Path, assignment: &Assignment, options: SourceOptions) -> Result<Self> {
        let options = assignment.source_options(options);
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
            doubts: Vec::new(),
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
            lms: Lms::default(),
        })
    }

    /// Every concern, with those about the whole class first.
    pub fn needs_a_look(&self) -> impl Iterator<Item = &Concern> {
        self.concerns
            .iter()
            .chain(self.members.iter().flat_map(|member| &member.concerns))
    }

    /// A roster whose ids stand under a heading that we do not know would list everyone twice.
    fn check_roster(&mut self, assignment: &Assignment, enrolled: &[Enrolled]) {
        if let Some(roster) = &assignment.roster
            && roster.entries[0].keys.is_empty()
            && !roster.unknown_headings.is_empty()
            && enrolled.len() > roster.entries.len()
        {
            self.concern(format!(
                "the roster has no column of ids; if one of these is that, head it `id`: {}",
                super::names::listed(&roster.unknown_headings)
            ));
        }
    }

    fn concern(&mut self, reason: String) {
        self.concerns.push(Concern {
            student: None,
            problem: None,
            reason,
            follows_marks: false,
        });
    }
}

impl Member {
    fn new(enrolled: Enrolled, matcher: &Matcher, overrides: &Overrides) -> Result<Self> {
        let Enrolled {
            id,
            person,
            attempts,
            doubts,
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
                ..Student::default()
            },
            penalties: vec![0.0; matched.picks.len()],
            picks: Vec::new(),
            doubts_on_failure: matched.doubts_on_failure,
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
        for (task, reason) in doubts
            .into_iter()
            .map(|doubt| (None, doubt))
            .chain(lacks)
            .chain(matched.doubts)
        {
            member.concern(task.map(id_of), reason);
        }
        member.picks = matched.picks;
        Ok(member)
    }

    /// Notes the member's group, and whether Canvas has excused them.
    fn learn_from(&mut self, lms: &Lms) {
        let student = &mut self.student;
        let group = lms.group_of(&student.id);
        (student.notes).extend(group.map(|group| format!("handed in with the group {group}")));
        student.excused_in_lms = lms.held_by_canvas(&student.id) == Held::Excused;
        // That an excused student handed in nothing needs no look.
        let mut statuses = self.picks.iter().map(Match::status);
        if student.excused_in_lms && statuses.all(|status| status == Status::Missing) {
            self.concerns.clear();
        }
    }

    pub(crate) fn concern(&mut self, problem: Option<&str>, reason: String) {
        let student = Some(self.student.id.clone());
        self.concerns.push(Concern {
            student,
            problem: problem.map(str::to_owned),
            reason,
            follows_marks: false,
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
        if kinds.is_empty()
            && let Some(days) = overrides.late.days_late
        {
            // No program was graded, yet marks by hand may follow.
            self.penalties.fill(policy.percent(Lateness::Days(days)));
        }
        for (lateness, problems) in &kinds {
            let (note, doubt) = describe(*lateness, policy);
            self.student
                .notes
                .extend(note.map(|note| match kinds.len() {
                    1 => note,
                    _ => format!("{}: {note}", problems.join(", ")),
                }));
            if let Some(doubt) = doubt {
                self.concern(None, format!("{doubt} (`days_late` sets it)"));
            }
        }
        Ok(kinds.iter().all(|(kind, _)| *kind != Lateness::Unknown))
    }
}

/// The note for the student's row, and what the teacher should check.
fn describe(lateness: Lateness, policy: &Policy) -> (Option<String>, Option<&'static str>) {
    let cost = match policy.percent(lateness) {
        0.0 => String::new(),
        percent => format!(
            ", so {}% is taken off",
            judge_base::units::rounded(percent, 2)
        ),
    };
    let days_late =
        |days: u32| (days > 0).then(|| format!("{} late{cost}", count(days as usize, "day")));
    match lateness {
        Lateness::Unknown => (None, None),
        Lateness::Days(days) => (days_late(days), None),
        Lateness::DaysWithinAnHour(days) => (
            days_late(days),
            Some(
                "an hour decides a day of lateness, and the clocks may have changed: name the `time_zone`, or check the days",
            ),
        ),
        Lateness::Marked => (
            Some(format!("late{cost}")),
            (policy.per_day > 0.0 || policy.once > 0.0 && !policy.grace.is_zero())
                .then_some("the download does not say how late, so one day is counted"),
        ),
        Lateness::MarkedWithExtension => (
            Some("late, with an extension".into()),
            Some(
                "the download does not say whether the extension was kept, so nothing is taken off",
            ),
        ),
    }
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
    let total = assignment.max_total();
    (maximum != total).then(|| {
        format!("moodle.csv scales the totals from {total} to the worksheet's maximum of {maximum}")
    })
}
