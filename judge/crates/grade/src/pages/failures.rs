//! Where the class went wrong: the tests that fail most, and students who fail alike.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use judge_base::Verdict;
use judge_engine::{Failure, Judged};

use super::band::Band;
use super::spread::mean;
use crate::Gradebook;
use crate::feedback::{Label, cause};
use crate::gradebook::{GradedProblem, GradedResult, Student};

const HARDEST_TESTS: usize = 4;

pub(crate) struct ProblemSummary<'a> {
    pub problem: &'a GradedProblem,
    pub mean: Option<f64>,
    /// How many students have each band that occurs.
    pub bands: Vec<(Band, usize)>,
    pub hardest: Vec<TestSummary<'a>>,
}

pub(crate) struct TestSummary<'a> {
    pub name: &'a str,
    pub failed: usize,
    /// A test that cannot change a result is skipped, so this differs between tests.
    pub ran: usize,
}

pub(crate) struct SharedFailure<'a> {
    pub problem: &'a GradedProblem,
    pub label: Label,
    pub what: &'a str,
    /// The first student's.
    pub example: Option<&'a Failure>,
    pub students: Vec<&'a Student>,
}

impl<'a> ProblemSummary<'a> {
    pub(crate) fn new(book: &'a Gradebook, index: usize) -> Self {
        let problem = &book.problems[index];
        let results: Vec<&GradedResult> = book.rows().map(|(_, row)| &row[index]).collect();
        let marks: Vec<_> = results.iter().filter_map(|result| result.mark).collect();
        let having = |band| {
            results
                .iter()
                .filter(|result| Band::of(result) == band)
                .count()
        };
        let bands = Band::ALL.map(|band| (band, having(band)));
        let tests = problem.tests.iter().enumerate().map(|(place, test)| {
            let verdicts = results
                .iter()
                .filter_map(|result| result.judged.tests.get(place)?.verdict)
                .filter(|verdict| *verdict != Verdict::Je);
            TestSummary {
                name: &test.name,
                failed: verdicts
                    .clone()
                    .filter(|verdict| *verdict != Verdict::Ac)
                    .count(),
                ran: verdicts.count(),
            }
        });
        let mut hardest: Vec<_> = tests.filter(|test| test.failed > 0).collect();
        hardest.sort_by_key(|test| Reverse(test.failed));
        hardest.truncate(HARDEST_TESTS);
        Self {
            problem,
            mean: mean(&marks),
            bands: bands.into_iter().filter(|(_, count)| *count > 0).collect(),
            hardest,
        }
    }
}

/// Failures that two or more students have, the commonest first.
pub(crate) fn shared_failures(book: &Gradebook) -> Vec<SharedFailure<'_>> {
    let mut groups = BTreeMap::new();
    for (student, results) in book.rows() {
        for (index, (problem, result)) in book.problems.iter().zip(results).enumerate() {
            let judged = &result.judged;
            let Some(what) = likeness(judged) else {
                continue;
            };
            let example = judged.failure.as_ref();
            let key = (
                index,
                judged.verdict,
                example.map(|failure| &failure.test),
                what,
            );
            let group = groups.entry(key).or_insert_with(|| SharedFailure {
                problem,
                label: Label::of(judged),
                what,
                example,
                students: Vec::new(),
            });
            group.students.push(student);
        }
    }
    let shared = groups
        .into_values()
        .filter(|group| group.students.len() > 1);
    let mut shared: Vec<_> = shared.collect();
    shared.sort_by_key(|group| Reverse(group.students.len()));
    shared
}

/// What failures on one test must have in common to be the same: nothing that varies with a
/// program's line numbers or speed.
fn likeness(judged: &Judged) -> Option<&str> {
    let explanation = judged.explanation.as_ref()?;
    match judged.verdict? {
        Verdict::Ac => None,
        Verdict::Wa => Some(&judged.failure.as_ref()?.reason),
        Verdict::Ce | Verdict::Je => {
            Some(explanation.message.as_ref().unwrap_or(&explanation.text))
        }
        Verdict::Tle | Verdict::Mle | Verdict::Ole | Verdict::Re => Some(cause(judged)),
    }
}
