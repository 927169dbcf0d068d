//! Tells the layouts of the LMSs apart, and reads those in which a name says all.

use std::collections::HashSet;
use std::sync::LazyLock;

use jiff::civil::DateTime;
use judge_base::Result;
use regex_lite::Regex;

use super::{Level, Person, Sorter, blackboard, inside, is_folder, metadata};
use crate::gradebook::Layout;
use crate::late::HandedIn;
use crate::names::pattern;

/// What the name of a file or a folder says.
struct Label<'a> {
    person: Person,
    handed_in: HandedIn,
    /// The student's own name for it, where the label is put before that.
    file: Option<&'a str>,
}

type Reader = fn(&str) -> Option<Label>;

/// Takes all of `level` if it has the layout of an LMS.
pub(super) fn sort(level: &mut Level, sorter: &mut Sorter) -> Result<Option<Layout>> {
    let Some(layout) = recognise(level) else {
        return Ok(None);
    };
    let mut level = std::mem::take(level);
    match layout {
        Layout::Canvas => sort_by_label(level, canvas, sorter),
        Layout::Moodle => sort_by_label(level, moodle, sorter),
        Layout::Brightspace => {
            level.remove("index.html");
            sort_by_label(level, brightspace, sorter);
        }
        Layout::Blackboard => blackboard::sort(level, sorter),
        _ => metadata::sort(level, sorter)?,
    }
    Ok(Some(layout))
}

pub(super) fn is_known(level: &Level) -> bool {
    recognise(level).is_some()
}

fn recognise(level: &Level) -> Option<Layout> {
    let mostly = |fits: &dyn Fn(&str) -> bool| {
        let fitting = level.keys().filter(|name| fits(name)).count();
        fitting > 0 && fitting * 2 >= level.len()
    };
    if level.contains_key(super::unpack::METADATA) {
        Some(Layout::Gradescope)
    } else if mostly(&|name| moodle(name).is_some()) {
        Some(Layout::Moodle)
    } else if mostly(&blackboard::fits) {
        Some(Layout::Blackboard)
    } else if mostly(&|name| brightspace(name).is_some()) {
        Some(Layout::Brightspace)
    } else if mostly(&|name| canvas(name).is_some()) && has_own_ids(level) {
        Some(Layout::Canvas)
    } else {
        None
    }
}

/// In `kim_2026_1_sum.c` and `lee_2026_1_sum.c`, the number is no user's id.
fn has_own_ids(level: &Level) -> bool {
    let people = level.keys().filter_map(|name| canvas(name));
    let people: HashSet<_> = people
        .map(|label| (label.person.key, label.person.name))
        .collect();
    let ids: HashSet<_> = people.iter().map(|(id, _)| id).collect();
    ids.len() * 10 > people.len() * 9
}

fn sort_by_label(level: Level, read: Reader, sorter: &mut Sorter) {
    for (name, items) in level {
        let Some(label) = read(&name) else {
            sorter.strays.extend(items);
            continue;
        };
        let items: Vec<_> = match label.file {
            None if is_folder(&items) => items.into_iter().filter_map(inside).collect(),
            None => items,
            Some(file) => items
                .into_iter()
                .map(|item| item.renamed(&name, file))
                .collect(),
        };
        sorter.add(label.person, label.handed_in, items);
    }
}

fn numbered(id: &str, name: &str) -> Person {
    Person {
        key: id.into(),
        name: name.into(),
        lms_id: Some(id.into()),
        ..Person::default()
    }
}

fn canvas(name: &str) -> Option<Label<'_>> {
    const FILE: &str = r"_(?:\d+_(?<file>.+)|(?<entry>(?:text|link)\.html))$";
    static NAMED: LazyLock<Regex> = LazyLock::new(|| {
        pattern(&format!(
            r"^(?<name>[^ .]*?)_(?<late>LATE_|late_)?(?<id>\d+){FILE}"
        ))
    });
    static ANONYMOUS: LazyLock<Regex> = LazyLock::new(|| {
        pattern(&format!(
            r"^(?<late>LATE_|late_)?(?<id>anon_[[:alnum:]]+){FILE}"
        ))
    });
    let found = ANONYMOUS.captures(name).or_else(|| NAMED.captures(name))?;
    Some(Label {
        person: match found.name("name") {
            Some(name) => numbered(&found["id"], name.as_str()),
            None => Person {
                key: found["id"].into(),
                ..Person::default()
            },
        },
        handed_in: HandedIn::Marked {
            late: found.name("late").is_some(),
        },
        file: found
            .name("file")
            .or(found.name("entry"))
            .map(|file| file.as_str()),
    })
}

fn moodle(name: &str) -> Option<Label<'_>> {
    static LABEL: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"^(?<name>.*?)(?:_(?<id>\d+))?_assignsubmission_[a-z]+(?:_(?<file>.+)?)?$")
    });
    let found = LABEL.captures(name)?;
    Some(Label {
        person: match found.name("id") {
            Some(id) => numbered(id.as_str(), &found["name"]),
            None => Person {
                key: found["name"].into(),
                ..Person::default()
            },
        },
        handed_in: HandedIn::Untold,
        file: found.name("file").map(|file| file.as_str()),
    })
}

fn brightspace(name: &str) -> Option<Label<'_>> {
    static LABEL: LazyLock<Regex> = LazyLock::new(|| {
        pattern(concat!(
            r"^(?<id>\d+)-\d+\s*-\s*(?<name>.+?)\s*-\s*",
            r"(?<date>[^-]*\b20\d\d,? \d[^-]*?)(?:\s*-\s*(?<file>.+))?$"
        ))
    });
    let found = LABEL.captures(name)?;
    Some(Label {
        person: numbered(&found["id"], &found["name"]),
        handed_in: brightspace_time(&found["date"]).map_or(HandedIn::Untold, HandedIn::Local),
        file: found.name("file").map(|file| file.as_str()),
    })
}

/// `Sep 24, 2024 926 PM`, or with the day first, or on a clock of 24 hours.
fn brightspace_time(text: &str) -> Option<DateTime> {
    const MONTHS: [&str; 12] = [
        "jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec",
    ];
    static TIME: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"^(.+) (\d{4}),? (\d{1,2})[_:. ]?(\d\d)[^a-z0-9]*([ap]m)?$"));
    let text = text.to_lowercase();
    let found = TIME.captures(&text)?;
    let month = MONTHS.iter().position(|month| found[1].contains(month))? as i8 + 1;
    let day = found[1]
        .trim_matches(|letter: char| !letter.is_ascii_digit())
        .parse()
        .ok()?;
    let hour: i8 = found[3].parse().ok()?;
    let hour = match found.get(5).map(|half| half.as_str()) {
        Some("am") => hour % 12,
        Some(_) => hour % 12 + 12,
        None => hour,
    };
    DateTime::new(
        found[2].parse().ok()?,
        month,
        day,
        hour,
        found[4].parse().ok()?,
        0,
        0,
    )
    .ok()
}

#[cfg(test)]
mod tests {
    use jiff::civil::datetime;
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn brightspace_times_are_read_on_either_clock() {
        for (text, hour, minute) in [
            ("Sep 24, 2024 926 PM", 21, 26),
            ("Sep 24, 2024 1205 AM", 0, 5),
            ("Sept 24, 2024 1205\u{202f}PM", 12, 5),
            ("24 September, 2024 2126", 21, 26),
        ] {
            assert_eq!(
                brightspace_time(text),
                Some(datetime(2024, 9, 24, hour, minute, 0, 0))
            );
        }
        assert_eq!(brightspace_time("Feb 30, 2024 926 PM"), None);
    }

    #[test]
    fn canvas_hides_the_ids_of_anonymous_students() {
        let label = canvas("LATE_anon_aB3x9_77_sum.c").unwrap();
        assert_eq!(
            (&*label.person.key, label.person.lms_id),
            ("anon_aB3x9", None)
        );
        assert_eq!(label.handed_in, HandedIn::Marked { late: true });
        assert_eq!(canvas("s_a_12_text.html").unwrap().file, Some("text.html"));
    }

    proptest! {
        #![proptest_config(judge_base::seeded_cases!())]

        #[test]
        fn a_files_own_name_never_changes_whose_it_is(
            name in "[a-z가-힣]{1,6}",
            id in "[1-9][0-9]{0,6}",
            file in "[a-z0-9][a-z0-9_ -]{0,12}\\.c",
        ) {
            let names: [(Reader, _); 3] = [
                (canvas, format!("{name}_LATE_{id}_99_{file}")),
                (moodle, format!("{name}-a b_{id}_assignsubmission_file_{file}")),
                (brightspace, format!("{id}-7 - {name}-a b- Sep 4, 2024 926 PM - {file}")),
            ];
            for (read, stored) in &names {
                let label = read(stored).unwrap();
                prop_assert_eq!((&label.person.key, label.file), (&id, Some(&*file)));
                prop_assert!(label.person.name.starts_with(&name));
            }
        }
    }
}
