//! Whom and what `marks.csv` may name, and the range of each item's marks.

use std::collections::HashMap;

use judge_base::{Error, Result, closest};

use super::cell;
use crate::gradebook::{ADJUST, ManualItem, Mark, Student, TOTAL};
use crate::names::{alphanumeric_key, nfc};

/// The students and the items of an assignment.
pub(super) struct Scheme {
    /// Each student's id and name.
    students: Vec<(String, String)>,
    /// Indexes of `students`, by the id in lower case.
    by_id: HashMap<String, usize>,
    /// By an id that is a number, without the leading zeros that a spreadsheet drops. `None` where
    /// two ids then read the same.
    by_number: HashMap<String, Option<usize>>,
    items: Vec<Item>,
}

/// Something that takes a mark.
pub(super) struct Item {
    pub id: String,
    least: f64,
    most: f64,
    /// Whether several marks for it add up. Otherwise they must agree.
    pub adds_up: bool,
}

impl Scheme {
    /// `problems` are ids and weights.
    pub(super) fn new<'a>(
        students: impl Iterator<Item = &'a Student>,
        problems: impl Iterator<Item = (&'a String, f64)>,
        manual: &'a [ManualItem],
    ) -> Self {
        let item = |id: &str, most| Item {
            id: id.to_owned(),
            least: 0.0,
            most,
            adds_up: false,
        };
        let weights = problems.chain(manual.iter().map(|item| (&item.id, item.weight)));
        let mut items: Vec<_> = weights.map(|(id, weight)| item(id, weight)).collect();
        let total = items.iter().map(|item| item.most).sum::<f64>();
        items.push(Item {
            least: -total,
            adds_up: true,
            ..item(ADJUST, total)
        });
        items.push(item(TOTAL, total));
        let mut scheme = Self {
            students: Vec::new(),
            by_id: HashMap::new(),
            by_number: HashMap::new(),
            items,
        };
        for (index, Student { id, name, .. }) in students.enumerate() {
            scheme.students.push((id.clone(), name.clone()));
            scheme.by_id.insert(nfc(id).to_lowercase(), index);
            if let Some(number) = without_zeros(id) {
                let entry = scheme.by_number.entry(number.to_owned());
                entry.and_modify(|one| *one = None).or_insert(Some(index));
            }
        }
        scheme
    }

    /// The id of the student whom a cell names, if there is one.
    pub(super) fn find_student(&self, written: &str) -> Option<&str> {
        let by_id = |id: &str| self.by_id.get(&nfc(id).to_lowercase()).copied();
        let index = by_id(written)
            .or_else(|| by_id(&cell::unescaped(written)))
            .or_else(|| *self.by_number.get(without_zeros(written)?)?)?;
        Some(&self.students[index].0)
    }

    pub(super) fn student(&self, written: &str) -> Result<&str> {
        self.find_student(written).ok_or_else(|| {
            if written.is_empty() {
                return Error::usage("no student is named").help("every row needs a student's id");
            }
            let (key, students) = (alphanumeric_key(written), self.students.iter());
            let named = students
                .clone()
                .find(|(_, name)| alphanumeric_key(name) == key);
            let meant = named
                .map(|(id, _)| &**id)
                .or_else(|| closest(written, students.map(|(id, _)| &**id)));
            let guess = meant.map_or(String::new(), |id| format!("did you mean `{id}`? "));
            Error::usage(format!("no student has the id `{written}`")).help(format!(
                "{guess}the ids are those of grades.csv, and a student who has handed in nothing must be on the roster"
            ))
        })
    }

    /// The item that a cell names, if there is one. A problem called `total` comes before the total.
    pub(super) fn find_item(&self, written: &str) -> Option<&Item> {
        let (lower, number) = (written.to_lowercase(), without_zeros(written));
        let mut items = self.items.iter();
        (items.clone().find(|item| item.id == written))
            .or_else(|| (items.clone()).find(|item| nfc(&item.id).to_lowercase() == lower))
            .or_else(|| items.find(|item| number.is_some() && without_zeros(&item.id) == number))
    }

    pub(super) fn item(&self, written: &str) -> Result<&Item> {
        self.find_item(written).ok_or_else(|| {
            let ids: Vec<_> = self.items.iter().map(|item| &*item.id).collect();
            let message = match written {
                "" => "the mark has no item".into(),
                _ => format!("the assignment has no item `{written}`"),
            };
            Error::usage(message).help(format!(
                "its items are {}; a `[[manual]]` table in the assignment adds one",
                ids.join(", ")
            ))
        })
    }
}

impl Item {
    /// Reads a cell of the column `mark`.
    pub(super) fn mark(&self, written: &str) -> Result<Option<Mark>> {
        match &*written.to_lowercase() {
            "" => Ok(None),
            "ex" | "excused" if self.id == TOTAL => Ok(Some(Mark::Excused)),
            "ex" | "excused" => Err(Error::usage(format!("`{}` cannot be excused", self.id))
                .help("EX excuses from the whole assignment, so give it to the item `total`")),
            _ => cell::number(written, self.least..=self.most, &format!("`{}`", self.id))
                .map(|points| Some(Mark::Points(points))),
        }
    }
}

fn without_zeros(id: &str) -> Option<&str> {
    let is_number = !id.is_empty() && id.bytes().all(|byte| byte.is_ascii_digit());
    is_number.then(|| id.trim_start_matches('0'))
}
