//! Canvas's downloads: of an assignment, and of the file uploads of a classic quiz.
//!
//! A name may end in digits, and a file's own name may start with them. So the roster, or the other
//! files, must say which number is the user's id.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use regex_lite::Regex;

use super::label::{Label, numbered};
use super::{Level, Person, feedback_file};
use crate::late::HandedIn;
use crate::names::{pattern, same_letters};

/// A longer number is taken for an id, and not for the number of a group.
const GROUP_NUMBER_DIGITS: usize = 3;
const CURE: &str = "Canvas's export of the gradebook, as `roster`, settles it";

/// The names on the roster, by each id that it has for them.
pub(crate) type KnownIds<'a> = HashMap<&'a str, &'a str>;

/// One way to read `NAME_[LATE_]USER_ATTACHMENT_FILE`.
#[derive(Clone, Copy)]
struct Reading<'a> {
    /// `None` where the grading is anonymous.
    name: Option<&'a str>,
    is_late: bool,
    user: &'a str,
    /// `None` for a text or a link.
    attachment: Option<&'a str>,
    file: &'a str,
}

impl<'a> Reading<'a> {
    /// Takes the first number that could be the user's, after at least `name_length` bytes.
    fn of(stored: &'a str, name_length: usize) -> Option<Self> {
        const FILE: &str = r"_(?:(?<attachment>\d+)_(?<file>.+)|(?<entry>(?:text|link)\.html))$";
        static NAMED: LazyLock<Regex> = LazyLock::new(|| {
            pattern(&format!(
                r"^(?<name>[^ .]*?)_(?<late>LATE_|late_)?(?<user>\d+){FILE}"
            ))
        });
        static ANONYMOUS: LazyLock<Regex> = LazyLock::new(|| {
            pattern(&format!(
                r"^(?<late>LATE_|late_)?(?<user>anon_[[:alnum:]]+){FILE}"
            ))
        });
        let found = ANONYMOUS
            .captures(stored)
            .or_else(|| NAMED.captures(&stored[name_length..]))?;
        let part = |name: &str| Some(found.name(name)?.as_str());
        Some(Self {
            name: part("name").map(|rest| &stored[..name_length + rest.len()]),
            is_late: part("late").is_some(),
            user: part("user")?,
            attachment: part("attachment"),
            file: part("file").or(part("entry"))?,
        })
    }

    /// The reading in which this one's user is the end of the name, as in `team_1`.
    fn with_longer_name(self, stored: &'a str) -> Option<Self> {
        let name = self.name.filter(|_| !self.is_late)?;
        Self::of(stored, name.len() + 1 + self.user.len())
            .filter(|other| Some(other.user) == self.attachment)
    }

    /// Canvas has far more files than users, so a new file's id is above the user's.
    fn has_likely_ids(self) -> bool {
        self.attachment
            .is_none_or(|attachment| (attachment.len(), attachment) > (self.user.len(), self.user))
    }

    fn label(self, doubt: Option<String>) -> Label {
        let person = match self.name {
            Some(name) => numbered(self.user, name),
            None => Person {
                key: self.user.into(),
                ..Person::default()
            },
        };
        Label {
            person: Person {
                feedback_file: self
                    .attachment
                    .map(|attachment| feedback_file::canvas_name(self.user, attachment)),
                ..person
            },
            handed_in: HandedIn::Marked { late: self.is_late },
            file: Some(self.file.into()),
            doubt,
        }
    }
}

/// Reads the names in an assignment's download.
pub(super) struct Submissions<'a> {
    known: &'a KnownIds<'a>,
    /// The names and users of the files that have one reading only.
    certain: HashSet<(Option<&'a str>, &'a str)>,
    /// The first numbers after each name.
    numbers: HashMap<Option<&'a str>, HashSet<&'a str>>,
}

impl<'a> Submissions<'a> {
    pub(super) fn new(names: impl Iterator<Item = &'a str>, known: &'a KnownIds) -> Self {
        let (mut certain, mut numbers) = (HashSet::new(), HashMap::<_, HashSet<_>>::new());
        for stored in names {
            let Some(reading) = Reading::of(stored, 0) else {
                continue;
            };
            numbers
                .entry(reading.name)
                .or_default()
                .insert(reading.user);
            if reading.with_longer_name(stored).is_none() {
                certain.insert((reading.name, reading.user));
            }
        }
        Self {
            known,
            certain,
            numbers,
        }
    }

    pub(super) fn label(&self, stored: &str) -> Option<Label> {
        let short = Reading::of(stored, 0)?;
        let long = short.with_longer_name(stored);
        let Some(long) = long.filter(|_| !self.certain.contains(&(short.name, short.user))) else {
            return Some(short.label(None));
        };
        let (chosen, other) = match [short, long].map(|one| self.known.contains_key(one.user)) {
            [true, false] => return Some(short.label(None)),
            [false, true] => return Some(long.label(None)),
            _ if short.user.len() > GROUP_NUMBER_DIGITS || !long.has_likely_ids() => {
                return Some(short.label(None));
            }
            _ if self.numbers[&short.name].len() > 1 => (long, short),
            _ => (short, long),
        };
        Some(chosen.label(Some(format!(
            "Canvas's id is read as {}, and could be {}; {CURE}",
            chosen.user, other.user
        ))))
    }
}

/// `NAME+USER_question_QUESTION_ATTACHMENT_FILE`.
static QUIZ_FILE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^(?<owner>[-\w]*?(?<digits>\d+))_(?<question>question_\d+)_\d+_(?<file>.+)$")
});

pub(super) fn fits_quiz(stored: &str) -> bool {
    QUIZ_FILE.is_match(stored)
}

/// Reads the names in a quiz's download, where nothing parts the name from the user's id.
pub(super) struct Quiz<'a> {
    known: &'a KnownIds<'a>,
    /// The median length of the digits that the names end in.
    usual_digits: usize,
}

impl<'a> Quiz<'a> {
    pub(super) fn new(level: &Level, known: &'a KnownIds) -> Self {
        let digits = |stored: &String| Some(QUIZ_FILE.captures(stored)?["digits"].len());
        let mut lengths: Vec<_> = level.keys().filter_map(digits).collect();
        lengths.sort_unstable();
        let middle = lengths.len().saturating_sub(1) / 2;
        Self {
            known,
            usual_digits: lengths.get(middle).copied().unwrap_or_default(),
        }
    }

    /// Each question becomes a folder, as two answers may have the same name.
    pub(super) fn label(&self, stored: &str) -> Option<Label> {
        let found = QUIZ_FILE.captures(stored)?;
        let (owner, digits) = (&found["owner"], &found["digits"]);
        let name_before = |user: &str| &owner[..owner.len() - user.len()];
        let on_roster = (0..digits.len()).find_map(|start| {
            let user = &digits[start..];
            let name = self.known.get(user)?;
            // Here Canvas drops every letter that is not ASCII.
            let ascii: String = name.chars().filter(char::is_ascii).collect();
            same_letters(&ascii, name_before(user)).then(|| numbered(user, name))
        });
        let is_unusual = digits.starts_with('0') || digits.len() > self.usual_digits + 1;
        let doubt = (is_unusual && on_roster.is_none() && !self.known.contains_key(digits))
            .then(|| format!("the first digits of {digits} may belong to the name; {CURE}"));
        Some(Label {
            person: on_roster.unwrap_or_else(|| numbered(digits, name_before(digits))),
            handed_in: HandedIn::Untold,
            file: Some(format!("{}/{}", &found["question"], &found["file"])),
            doubt,
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn label(stored: &str, known: &KnownIds) -> Label {
        let submissions = Submissions::new(std::iter::once(stored), known);
        submissions.label(stored).unwrap()
    }

    #[test]
    fn anonymous_students_have_no_id() {
        let anonymous = label("LATE_anon_aB3x9_77_sum.c", &KnownIds::new());
        assert_eq!(anonymous.person.key, "anon_aB3x9");
        assert_eq!(anonymous.person.lms_id, None);
        assert_eq!(anonymous.handed_in, HandedIn::Marked { late: true });
        let text = label("s_a_12_text.html", &KnownIds::new());
        assert_eq!(text.file.as_deref(), Some("text.html"));
    }

    proptest! {
        #![proptest_config(judge_base::seeded_cases!())]

        #[test]
        fn numbers_in_names_never_hide_an_id_on_the_roster(
            name in "[a-z가-힣]{1,3}(_[1-9])?",
            late in "(LATE_)?",
            id in "[1-9][0-9]{1,5}",
            file in "([0-9]{1,8}_){0,2}[a-z][a-z0-9_ -]{0,8}\\.c",
        ) {
            let known = KnownIds::from([(&*id, "")]);
            let label = label(&format!("{name}_{late}{id}_9000000_{file}"), &known);
            prop_assert_eq!((&label.person.key, label.person.name), (&id, name));
            prop_assert_eq!((label.file, label.doubt), (Some(file), None));
        }
    }
}
