//! All that is known of a graded class. Every output is made from this alone.
//!
//! It is stored as `results.json`, which every later release must open: rename no field, and give
//! each new one a default.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::Path;

use judge_base::{Digest, Error, Result, Shard};
use judge_engine::{Judged, optional_points, points};
use serde::{Deserialize, Serialize};

pub const FORMAT: u32 = 1;
/// File systems allow 255 bytes.
const LONGEST_PAGE_STEM: usize = 120;

#[derive(Debug, Serialize, Deserialize)]
pub struct Gradebook {
    pub format: u32,
    pub title: String,
    pub layout: Layout,
    /// Set where only a part of the class was graded.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Part>,
    pub problems: Vec<GradedProblem>,
    pub students: Vec<Student>,
    pub needs_a_look: Vec<Concern>,
    /// Since the run whose results these replaced.
    #[serde(default)]
    pub changes: Changes,
    pub worksheet: Option<Worksheet>,
    /// For each student in turn, one for each problem in turn.
    pub results: Vec<GradedResult>,
}

/// A shard, with the hashes that tell whether another is of the same whole.
#[derive(Debug, Serialize, Deserialize)]
pub struct Part {
    #[serde(flatten)]
    pub shard: Shard,
    pub class_hash: Digest,
    pub rules_hash: Digest,
}

/// How a download arranges its files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Layout {
    Canvas,
    Moodle,
    Blackboard,
    Brightspace,
    Gradescope,
    Repositories,
    /// A folder, a zip or a file for each student.
    Plain,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct GradedProblem {
    /// Unique in the assignment, and the `problem` of its results.
    pub id: String,
    pub title: String,
    /// The mark for a full score.
    #[serde(serialize_with = "points")]
    pub weight: f64,
    pub tests: Vec<TestOutline>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct TestOutline {
    pub name: String,
    /// Any other test is hidden from students.
    pub sample: bool,
    /// The named groups in which it counts.
    pub groups: Vec<String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Student {
    /// Unique whatever its case, and the same in every run.
    pub id: String,
    pub name: String,
    /// What the download calls the student: Canvas's user id, Moodle's participant id.
    pub lms_id: Option<String>,
    /// Choices made in grading. They name no other student, so they can be handed out.
    pub notes: Vec<String>,
    /// What lateness took from the sum of the marks.
    #[serde(serialize_with = "points")]
    pub late_penalty: f64,
    /// After the penalty. `None` while any mark is.
    #[serde(serialize_with = "optional_points")]
    pub total: Option<f64>,
}

/// One student's result on one problem.
#[derive(Debug, Serialize, Deserialize)]
pub struct GradedResult {
    pub student: String,
    /// Its `failure` and `explanation` may quote a hidden test. Where the status is not `judged`, the
    /// explanation gives the reason.
    #[serde(flatten)]
    pub judged: Judged,
    /// The score, scaled to the problem's weight. `None` for a JE.
    #[serde(serialize_with = "optional_points")]
    pub mark: Option<f64>,
    /// The file that starts the program comes first.
    pub sources: Vec<SourceText>,
    /// Equal for programs of the same text, whatever their files are called.
    pub source_hash: Option<Digest>,
    pub counterexample: Option<Counterexample>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct SourceText {
    /// As the student named it, and as an explanation's `file` does.
    pub name: String,
    pub text: String,
}

/// A small input that the program fails on, which the student may see.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Counterexample {
    pub input: String,
    pub expected: String,
    pub actual: String,
}

/// Something that the teacher should look at. It may name several students.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Concern {
    /// `None` for a file that is nobody's, or for what concerns the whole class.
    pub student: Option<String>,
    pub problem: Option<String>,
    pub reason: String,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Changes {
    /// The problems whose `tests_hash` is another.
    pub tests: Vec<String>,
    pub marks: Vec<Change>,
}

/// A mark is `None` where it is empty, or where there was no such student or problem.
#[derive(Debug, Serialize, Deserialize)]
pub struct Change {
    pub student: String,
    /// `None` for the total.
    pub problem: Option<String>,
    #[serde(serialize_with = "optional_points")]
    pub before: Option<f64>,
    #[serde(serialize_with = "optional_points")]
    pub after: Option<f64>,
}

/// Moodle's grading worksheet, as the teacher gave it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Worksheet {
    /// The header first.
    pub rows: Vec<Vec<String>>,
    /// Columns, from 0.
    pub identifier: usize,
    pub grade: usize,
    pub maximum: Option<usize>,
}

impl Gradebook {
    pub fn read(path: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct Version {
            format: u32,
        }
        fn parse<T: serde::de::DeserializeOwned>(path: &Path) -> Result<T> {
            let file = std::fs::File::open(path).map_err(|error| Error::unreadable(path, error))?;
            serde_json::from_reader(std::io::BufReader::new(file)).map_err(|error| {
                Error::unreadable(path, format!("it is not from `judge grade` ({error})"))
            })
        }
        let Version { format } = parse(path)?;
        if format != FORMAT {
            let reason = format!("it has format {format}, and this release knows {FORMAT}");
            return Err(Error::unreadable(path, reason).help("upgrade judge"));
        }
        let book: Self = parse(path)?;
        let wanted = book.students.iter().flat_map(|student| {
            let problems = book.problems.iter();
            problems.map(move |problem| (&student.id, &problem.id))
        });
        let found = book.results.iter();
        if !wanted.eq(found.map(|it| (&it.student, &it.judged.problem))) {
            let reason = "it does not hold one result for each student and problem";
            return Err(Error::unreadable(path, reason));
        }
        Ok(book)
    }

    /// Each student, with their results in the order of `problems`.
    pub fn rows(&self) -> impl Iterator<Item = (&Student, &[GradedResult])> {
        let results = self.results.chunks(self.problems.len().max(1));
        self.students.iter().zip(results)
    }

    pub fn max_total(&self) -> f64 {
        self.problems.iter().map(|problem| problem.weight).sum()
    }

    /// The sets of results that have the same problem and the same source.
    pub fn identical_sources(&self) -> Vec<Vec<&GradedResult>> {
        let mut sets = BTreeMap::<_, Vec<_>>::new();
        for outcome in &self.results {
            if let Some(hash) = outcome.source_hash {
                let key = (&outcome.judged.problem, hash.bytes());
                sets.entry(key).or_default().push(outcome);
            }
        }
        sets.into_values().filter(|set| set.len() > 1).collect()
    }
}

impl Student {
    /// Where the student's page lies in the output folder. No two ids give the same place, and it
    /// needs no escaping in a link.
    pub fn page(&self) -> String {
        let is_safe = |it: &char| it.is_alphanumeric() || "-_.@".contains(*it);
        let mut stem = String::new();
        for character in self.id.trim_start_matches(['.', '-']).chars() {
            if stem.len() < LONGEST_PAGE_STEM {
                stem.push(Some(character).filter(is_safe).unwrap_or('_'));
            }
        }
        if stem != self.id {
            let _ = write!(stem, "~{:.8}", Digest::of(self.id.as_bytes()).to_string());
        }
        format!("feedback/{stem}.html")
    }
}
