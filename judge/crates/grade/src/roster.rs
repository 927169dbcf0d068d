//! The list of a class, and which student in a download is which on the list.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use judge_base::text::Encoding;
use judge_base::{Error, Result};

use super::names::alphanumeric_key;
use super::person::Person;
use super::table::{Row, Table, at_line, column};

/// Squashed. The first that a roster has gives the ids; any can match a download.
const ID_HEADINGS: [&str; 25] = [
    "id",
    "studentid",
    "studentnumber",
    "studentno",
    "sid",
    "학번",
    "idnumber",
    "orgdefinedid",
    "sisuserid",
    "identifier",
    "rosteridentifier",
    "userid",
    "username",
    "login",
    "sisloginid",
    "아이디",
    "netid",
    "lmsid",
    "canvasid",
    "github",
    "githubusername",
    "email",
    "emailaddress",
    "이메일",
    "matrikelnummer",
];
/// How many of those, from the front, name a number that the school gave.
const NUMBER_HEADINGS: usize = 12;
const NAME_HEADINGS: [&str; 5] = ["name", "fullname", "studentname", "이름", "성명"];
const FIRST_NAME_HEADINGS: [&str; 2] = ["firstname", "givenname"];
const LAST_NAME_HEADINGS: [&str; 3] = ["lastname", "surname", "familyname"];
/// A name in Canvas's gradebook, an id in ours.
const STUDENT_HEADING: [&str; 1] = ["student"];

pub(crate) struct Roster {
    pub entries: Vec<Entry>,
}

pub(crate) struct Entry {
    pub id: String,
    pub name: String,
    /// A cell for each column of ids.
    pub keys: Vec<String>,
}

#[derive(Clone, Copy)]
pub(crate) struct Link {
    pub entry: usize,
    /// The column of ids that holds the download's key, if one does.
    pub column: Option<usize>,
    /// Only an LMS's own number agrees, and the names do not.
    pub is_doubtful: bool,
}

/// Finds the entries that a person could be.
type Step<'a> = &'a dyn Fn(&Person) -> Vec<usize>;

struct Columns {
    ids: Vec<usize>,
    names: Vec<usize>,
}

impl Columns {
    fn of(header: &[String]) -> Self {
        let find = |headings: &[&str]| column(header, headings);
        let mut ids: Vec<_> = ID_HEADINGS.iter().filter_map(|it| find(&[it])).collect();
        let parts = [find(&FIRST_NAME_HEADINGS), find(&LAST_NAME_HEADINGS)];
        let mut names: Vec<_> = match find(&NAME_HEADINGS) {
            Some(whole) => vec![whole],
            None => parts.into_iter().flatten().collect(),
        };
        match find(&STUDENT_HEADING) {
            Some(student)
                if names.is_empty() && find(&ID_HEADINGS[..NUMBER_HEADINGS]).is_some() =>
            {
                names.push(student)
            }
            Some(student) if find(&ID_HEADINGS[..NUMBER_HEADINGS]).is_none() => {
                ids.insert(0, student)
            }
            _ => {}
        }
        Self { ids, names }
    }
}

impl Roster {
    pub(crate) fn read(path: &Path, encoding: Option<Encoding>) -> Result<Self> {
        let score = |rows: &[Row]| {
            let columns = Columns::of(&rows[0].cells);
            columns.ids.len() + columns.names.len()
        };
        let table = Table::read(path, encoding, score)?.ok_or_else(|| {
            Error::unreadable(path, "no row names the columns")
                .help("start it with a header such as `id,name,email`")
        })?;
        let columns = Columns::of(&table.header);
        let mut lines = HashMap::new();
        let mut entries = Vec::new();
        for row in &table.rows {
            let parts = columns
                .names
                .iter()
                .flat_map(|at| row.cell(*at).split_whitespace());
            let name = parts.collect::<Vec<_>>().join(" ");
            let keys = columns
                .ids
                .iter()
                .map(|at| as_typed(row.cell(*at)).to_owned());
            let keys: Vec<_> = keys.collect();
            let id = match keys.iter().find(|key| !key.is_empty()) {
                Some(key) => key.clone(),
                // Canvas puts such rows under its header.
                None if name.is_empty() || name == "Points Possible" => continue,
                None if keys.is_empty() => name.clone(),
                None => {
                    return Err(at_line(path, row, format!("`{name}` has no id"))
                        .help("add one, or remove the row"));
                }
            };
            if is_rounded(&id) {
                return Err(at_line(
                    path,
                    row,
                    format!("a spreadsheet has rounded the id `{id}`"),
                )
                .help("format the column as text, and save it again"));
            }
            if let Some(first) = lines.insert(id.to_lowercase(), row.line) {
                return Err(at_line(path, row, format!("`{id}` is on line {first} too"))
                    .help("each student needs an id of their own"));
            }
            entries.push(Entry { id, name, keys });
        }
        if entries.is_empty() {
            return Err(Error::unreadable(path, "it lists no student"));
        }
        Ok(Self { entries })
    }

    /// For each person, their entry. The surest evidence is used first, and evidence that fits two
    /// people or two entries is not used.
    pub(crate) fn link(&self, people: &[&Person]) -> Vec<Option<Link>> {
        let (mut by_key, mut by_name) = (Index::default(), Index::default());
        for (index, entry) in self.entries.iter().enumerate() {
            let logins = entry
                .keys
                .iter()
                .filter_map(|key| Some(key.split_once('@')?.0));
            by_key.add(
                entry
                    .keys
                    .iter()
                    .map(String::as_str)
                    .chain(logins)
                    .map(comparable),
                index,
            );
            by_name.add(name_orders(&entry.name), index);
        }
        let with_key = |person: &Person| by_key.get(&comparable(&person.key));
        let with_name = |person: &Person| {
            by_name.get(&alphanumeric_key(if person.name.is_empty() {
                &person.key
            } else {
                &person.name
            }))
        };
        // An LMS's own number can equal someone else's number on the roster.
        let sure_key = |person: &Person| {
            let agrees = |entry: &usize| {
                let is_nameless = self.entries[*entry].name.is_empty();
                person.lms_id.is_none() || is_nameless || with_name(person).contains(entry)
            };
            with_key(person).into_iter().filter(agrees).collect()
        };
        let with_email = |person: &Person| {
            person
                .email
                .iter()
                .flat_map(|it| by_key.get(&comparable(it)))
                .collect()
        };
        let with_part = |person: &Person| {
            let parts =
                [&person.key, &person.name].map(|it| it.split(|it: char| !it.is_alphanumeric()));
            let parts = parts
                .into_iter()
                .flatten()
                .filter(|it| it.len() > 2 && **it != person.key);
            parts
                .flat_map(|part| by_key.get(&comparable(part)))
                .collect()
        };
        // Small numbers agree by chance, unless their column is there for the purpose.
        let bare_key = |person: &Person| {
            let is_telling = |entry: &usize| {
                person.key.len() > 3 || comparable(&self.entries[*entry].id) != person.key
            };
            with_key(person).into_iter().filter(is_telling).collect()
        };
        let steps: [(Step, bool); 5] = [
            (&with_email, false),
            (&sure_key, false),
            (&with_name, false),
            (&with_part, false),
            (&bare_key, true),
        ];
        let mut links = vec![None; people.len()];
        let mut taken = HashSet::new();
        for (step, is_doubtful) in steps {
            let mut claims = HashMap::<_, Vec<_>>::new();
            for (index, person) in people
                .iter()
                .enumerate()
                .filter(|(it, _)| links[*it].is_none())
            {
                let mut free = step(person);
                free.retain(|entry| !taken.contains(entry));
                free.dedup();
                if let [entry] = free[..] {
                    claims.entry(entry).or_default().push(index);
                }
            }
            for (entry, claimants) in claims {
                if let [person] = claimants[..] {
                    let key = comparable(&people[person].key);
                    let column = self.entries[entry]
                        .keys
                        .iter()
                        .position(|it| comparable(it) == key);
                    links[person] = Some(Link {
                        entry,
                        column,
                        is_doubtful,
                    });
                    taken.insert(entry);
                }
            }
        }
        links
    }
}

#[derive(Default)]
struct Index(HashMap<String, Vec<usize>>);

impl Index {
    fn add(&mut self, keys: impl Iterator<Item = String>, entry: usize) {
        for key in keys.filter(|key| !key.is_empty()) {
            let entries = self.0.entry(key).or_default();
            if entries.last() != Some(&entry) {
                entries.push(entry);
            }
        }
    }

    fn get(&self, key: &str) -> Vec<usize> {
        self.0.get(key).cloned().unwrap_or_default()
    }
}

/// Without what spreadsheets and LMSs put round an id.
fn as_typed(cell: &str) -> &str {
    let cell = cell.trim_start_matches(['\'', '#', '=']).trim_matches('"');
    let whole = cell.strip_suffix(".0").or(cell.strip_suffix(".00"));
    whole
        .filter(|it| it.bytes().all(|byte| byte.is_ascii_digit()))
        .unwrap_or(cell)
}

/// As in `2.02E+09`.
fn is_rounded(id: &str) -> bool {
    id.to_uppercase().contains("E+") && id.replace(',', ".").parse::<f64>().is_ok()
}

/// Spreadsheets drop the zeros that a number starts with.
fn comparable(key: &str) -> String {
    match key.parse::<u64>() {
        Ok(number) => number.to_string(),
        Err(_) => key.to_lowercase(),
    }
}

/// The name alphanumeric_key, starting from each of its words: some put the family name first.
fn name_orders(name: &str) -> impl Iterator<Item = String> {
    let words: Vec<_> = name.split([' ', ',']).map(alphanumeric_key).collect();
    (0..words.len()).map(move |start| words[start..].concat() + &words[..start].concat())
}
