//! What the worksheet says of each student: who they are, and when they handed in.

use super::columns::{cell, looks_like_time};
use crate::dates::date_and_time;
use crate::gradebook::Worksheet;
use crate::late::HandedIn;
use crate::person::Person;

/// One row of the worksheet.
pub(crate) struct Participant {
    pub person: Person,
    pub handed_in: HandedIn,
    /// Whether the files were uploaded, and never submitted.
    pub is_draft: bool,
    /// What could make the lateness wrong.
    pub doubt_on_lateness: Option<String>,
}

impl Worksheet {
    /// Everyone whom it lists, with or without work.
    pub(crate) fn participants(&self, group_column: Option<usize>) -> Vec<Participant> {
        let (name, time) = (self.name_column(), self.submission_time_column());
        let (status, due) = (self.status_column(), self.headed("duedate"));
        let overrides = self.override_columns();
        let may_hold_status: Vec<_> = self
            .columns_before_grade()
            .filter(|at| status.is_none_or(|status| status == *at))
            .collect();
        let participant = |row: &Vec<String>| {
            let id = self.participant(row)?;
            let text = |at: Option<usize>| at.map_or("", |at| cell(row, at));
            // The status is a list such as `Submitted - Extension granted until: DATE`.
            let mut remarks = may_hold_status
                .iter()
                .flat_map(|at| cell(row, *at).split(" - ").skip(1));
            let granted = remarks.find(|remark| looks_like_time(remark));
            let extension = granted.and_then(date_and_time);
            let is_own = |(at, usual): &&(usize, &str)| cell(row, *at) != *usual;
            let mut own_dates = overrides.iter().filter(is_own).map(|(at, _)| *at);
            let own_date = own_dates.find(|at| due.is_none() || due == Some(*at));
            let own_due = own_date
                .filter(|at| due == Some(*at))
                .and_then(|at| date_and_time(cell(row, at)));
            let handed_in = date_and_time(text(time));
            let mut times = granted.into_iter().chain([text(time)]);
            let unreadable =
                times.find(|time| !["", "-"].contains(time) && date_and_time(time).is_none());
            let doubt_on_lateness = if let Some(time) = unreadable {
                Some(format!(
                    "the worksheet's time `{time}` cannot be read; set Moodle to English, and download it again"
                ))
            } else {
                own_date.filter(|_| extension.or(own_due).is_none()).map(|at| {
                    format!(
                        "has a `{}` of their own in Moodle, which is not applied (`deadline` gives an extension)",
                        self.rows[0][at]
                    )
                })
            };
            Some(Participant {
                person: Person {
                    key: id.into(),
                    name: text(name).into(),
                    email: (0..self.grade)
                        .map(|at| cell(row, at))
                        .find(|cell| cell.contains('@') && !cell.contains(' '))
                        .map(str::to_owned),
                    lms_id: Some(id.into()),
                    group: Some(text(group_column).to_owned()).filter(|name| !name.is_empty()),
                    extension: extension.or(own_due),
                    ..Person::default()
                },
                handed_in: handed_in.map_or(HandedIn::Untold, HandedIn::Local),
                is_draft: text(status).starts_with("Draft"),
                doubt_on_lateness,
            })
        };
        self.body().iter().filter_map(participant).collect()
    }
}
