//! All that is known of a graded class. Every output is made from this alone.
//!
//! It is stored as `results.json`, which every later release must open: rename no field, and give
//! each new one a default.

mod by_hand;
mod held;
mod lms;
mod read;
pub(crate) mod similar;
mod total;

use std::collections::BTreeMap;
use std::fmt::Write;

use judge_base::{Digest, Shard};
use judge_compare::Mismatch;
use judge_engine::{Judged, optional_points, points};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::by_hand::{ADJUST, HandMark, ManualItem, Mark, TOTAL};
pub(crate) use self::held::Held;
pub use self::lms::{CanvasColumn, Lms, Record};
use self::similar::{SimilarPair, Uncompared};
pub(crate) use self::total::{add_up, set_automatic_mark};

/// The version of `results.json`.
pub const FORMAT: u32 = 1;
/// File systems allow 255 bytes.
const LONGEST_PAGE_STEM: usize = 120;

/// The marks of a class, with all that they rest on.
#[derive(Debug, Serialize, Deserialize)]
pub struct Gradebook {
    /// The [`FORMAT`] that it was written in.
    pub format: u32,
    /// The assignment's title.
    pub title: String,
    /// How the download was arranged.
    pub layout: Layout,
    /// The shard, where only a part of the class was graded.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Part>,
    /// The problems, in the assignment's order.
    pub problems: Vec<GradedProblem>,
    /// The parts of the assignment that are marked by hand.
    #[serde(default)]
    pub manual: Vec<ManualItem>,
    /// The way from the output folder to the marks by hand, if the assignment names their file.
    #[serde(default)]
    pub marks_file: Option<String>,
    /// The encoding that was named for files that are not Unicode.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub encoding: Option<String>,
    /// What students are shown of the hidden tests.
    #[serde(default)]
    pub reveal: Reveal,
    /// The students, in the order of their ids.
    pub students: Vec<Student>,
    /// What the teacher should check.
    pub needs_a_look: Vec<Concern>,
    /// The pairs of programs that are most alike, the closest first. A shard has none.
    #[serde(default)]
    pub similar: Vec<SimilarPair>,
    /// The programs that could not be searched for similarity.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub not_compared: Vec<Uncompared>,
    /// What has changed since the run whose results these replaced.
    #[serde(default)]
    pub changes: Changes,
    /// Moodle's worksheet, if the assignment names one.
    pub worksheet: Option<Worksheet>,
    /// What else the LMS knows of the class.
    #[serde(default, skip_serializing_if = "Lms::is_empty")]
    pub lms: Lms,
    /// A result for each student in turn, on each problem in turn.
    pub results: Vec<GradedResult>,
}

/// A shard, with the hashes that tell whether another is of the same whole.
#[derive(Debug, Serialize, Deserialize)]
pub struct Part {
    /// Which shard it is, of how many.
    #[serde(flatten)]
    pub shard: Shard,
    /// A digest of the whole class's students, programs and lateness.
    pub class_hash: Digest,
    /// A digest of the problems, weights, limits and languages.
    pub rules_hash: Digest,
    /// A digest of the whole class's marks by hand, if there are any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub marks_hash: Option<Digest>,
}

/// What students are shown of the hidden tests.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Reveal {
    /// Only their verdicts.
    #[default]
    None,
    /// The hidden tests that their program failed.
    Failed,
}

/// How a download arranges its files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Layout {
    /// Canvas's download of submissions.
    Canvas,
    /// Moodle's, with or without folders.
    Moodle,
    /// Blackboard's, with its receipts.
    Blackboard,
    /// Brightspace's, with or without folders.
    Brightspace,
    /// Gradescope's export, with its metadata.
    Gradescope,
    /// A cloned repository for each student.
    Repositories,
    /// A folder, a zip or a file for each student.
    Plain,
}

/// A problem of the assignment.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GradedProblem {
    /// Its name, which is unique in the assignment, and the `problem` of its results.
    pub id: String,
    /// Its title.
    pub title: String,
    /// The mark for a full score.
    #[serde(serialize_with = "points")]
    pub weight: f64,
    /// Its tests, in the order of each result's.
    pub tests: Vec<TestOutline>,
    /// The sources that students were given to start from.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub starter: Vec<SourceText>,
    /// What students should hand in for it.
    #[serde(default)]
    pub hand_in: HandIn,
}

/// What a problem takes, for a student whose files do not fit.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct HandIn {
    /// The names of the languages that may be used. Empty where all may.
    pub languages: Vec<String>,
    /// File names or patterns that are sure to be found.
    pub files: Vec<String>,
}

/// A test, without its data.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TestOutline {
    /// The test's name.
    pub name: String,
    /// Whether it is a sample. Any other test is hidden from students.
    pub sample: bool,
    /// The named groups in which it counts.
    pub groups: Vec<String>,
}

/// A student, and their total.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Student {
    /// The student's id. It is unique whatever its case, and the same in every run.
    pub id: String,
    /// The student's name, or else their id.
    pub name: String,
    /// What the download calls the student: Canvas's user id, Moodle's participant id.
    pub lms_id: Option<String>,
    /// Choices made in grading. They name no other student, so they can be handed out.
    pub notes: Vec<String>,
    /// What lateness took from the sum of the marks.
    #[serde(serialize_with = "points")]
    pub late_penalty: f64,
    /// The sum of the marks, less the penalty, with the adjustment. `None` while a mark is missing,
    /// and for a student who is excused.
    #[serde(serialize_with = "optional_points")]
    pub total: Option<f64>,
    /// The total before it was rounded, where that is another number. A scaled total starts from it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unrounded_total: Option<f64>,
    /// The marks for the manual items that have one, by the item's id.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub manual: BTreeMap<String, f64>,
    /// What the teacher has added to the total. It may be negative.
    #[serde(default, serialize_with = "points")]
    pub adjust: f64,
    /// Whether the assignment does not count for this student.
    #[serde(default)]
    pub excused: bool,
    /// Whether the LMS says so, whatever `marks.csv` says.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub excused_in_lms: bool,
    /// The student's rows of `marks.csv`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub by_hand: Vec<HandMark>,
}

/// One student's result on one problem.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GradedResult {
    /// The student's id.
    pub student: String,
    /// What judging found. Its `failure` and `explanation` may quote a hidden test. Where the
    /// status is not `judged`, the explanation gives the reason.
    #[serde(flatten)]
    pub judged: Judged,
    /// The mark that counts, before lateness: the teacher's, or else the automatic one.
    #[serde(serialize_with = "optional_points")]
    pub mark: Option<f64>,
    /// The score, scaled to the problem's weight. `None` for a JE.
    #[serde(default, serialize_with = "optional_points")]
    pub automatic_mark: Option<f64>,
    /// The automatic mark before it was rounded, where that is another number.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unrounded_mark: Option<f64>,
    /// The percentage of the mark that lateness takes. `None` where release 0.1.0 left it unknown.
    #[serde(default, serialize_with = "optional_points")]
    pub late_percent: Option<f64>,
    /// The program's files. The one that starts it comes first.
    pub sources: Vec<SourceText>,
    /// A digest that is equal for programs of the same text, whatever their files are called.
    pub source_hash: Option<Digest>,
    /// A small failing input, if the assignment asks for them.
    pub counterexample: Option<Counterexample>,
}

/// One file of a program.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SourceText {
    /// Its path, as the student named it and as an explanation's `file` does.
    pub name: String,
    /// Its text, cut short if it is very long.
    pub text: String,
}

/// A small input that the program fails on, which the student may see.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Counterexample {
    /// The input.
    pub input: String,
    /// The reference's answer.
    pub expected: String,
    /// What the program printed.
    pub actual: String,
    /// The input as a call, where the exercise is a function.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub call: Option<String>,
    /// Why it fails, with the line at fault if that was found.
    #[serde(default)]
    pub reason: String,
    /// Where the output first differs from the answer.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mismatch: Option<Box<Mismatch>>,
    /// What the program wrote to standard error.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub stderr: String,
}

/// Something that the teacher should look at. It may name several students.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Concern {
    /// The student's id. `None` for a file that is nobody's, or for what concerns the whole class.
    pub student: Option<String>,
    /// The problem's id, if it concerns only one.
    pub problem: Option<String>,
    /// What to look at, in a sentence.
    pub reason: String,
    /// Whether it is worked out again when marks by hand change.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub follows_marks: bool,
}

/// What a regrade has changed.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Changes {
    /// The problems whose `tests_hash` is another.
    pub tests: Vec<String>,
    /// The marks and totals that are others.
    pub marks: Vec<Change>,
}

/// A mark that has changed. A mark is `None` where it is empty, or where there was no such student
/// or problem.
#[derive(Debug, Serialize, Deserialize)]
pub struct Change {
    /// The student's id.
    pub student: String,
    /// The id of the problem or the manual item. `None` for the total.
    pub problem: Option<String>,
    /// The mark in the earlier run.
    #[serde(serialize_with = "optional_points")]
    pub before: Option<f64>,
    /// The mark now.
    #[serde(serialize_with = "optional_points")]
    pub after: Option<f64>,
}

/// Moodle's grading worksheet, as the teacher gave it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Worksheet {
    /// The cells of each row, with the header first.
    pub rows: Vec<Vec<String>>,
    /// The column of participants, counted from 0.
    pub identifier: usize,
    /// The column of grades.
    pub grade: usize,
    /// The column of maximum grades, if there is one.
    pub maximum: Option<usize>,
}

impl Gradebook {
    /// Each student, with their results in the order of `problems`.
    pub fn rows(&self) -> impl Iterator<Item = (&Student, &[GradedResult])> {
        let results = self.results.chunks(self.problems.len().max(1));
        self.students.iter().zip(results)
    }

    /// The sum of the weights, with those of the manual items.
    pub fn max_total(&self) -> f64 {
        let problems = self.problems.iter().map(|problem| problem.weight);
        (problems.chain(self.manual.iter().map(|item| item.weight))).sum()
    }

    /// Whether the student's total waits for the mark of a manual item.
    pub fn is_unmarked(&self, student: &Student) -> bool {
        student.total.is_none() && !student.excused && student.manual.len() < self.manual.len()
    }

    /// How many students have no total because a program of theirs could not be judged.
    pub fn unjudged_students(&self) -> usize {
        let unjudged = self.rows().filter(|(student, results)| {
            let has_fault = results.iter().any(|result| result.mark.is_none());
            has_fault && student.total.is_none() && !student.excused
        });
        unjudged.count()
    }
}

impl Student {
    /// The student's rows that hold a comment.
    pub fn comments(&self) -> impl Iterator<Item = &HandMark> {
        self.by_hand.iter().filter(|row| !row.comment.is_empty())
    }

    /// The number that the teacher gave for an item. For [`ADJUST`], see [`Student::adjust`].
    pub fn mark_by_hand(&self, item: &str) -> Option<f64> {
        let mut rows = self.by_hand.iter().filter(|row| row.item == item);
        rows.find_map(HandMark::points)
    }

    /// Where the student's page lies in the output folder. No two ids give the same place, and it
    /// needs no escaping in a link.
    pub fn page(&self) -> String {
        let is_safe = |letter: &char| letter.is_alphanumeric() || "-_.@".contains(*letter);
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
