//! Finds the pairs of programs that are most alike. It is for the teacher, and changes no mark.
//!
//! It reads only the gradebook, so a merge of shards gives what a single run does.

mod identical;
mod index;
mod passages;
mod reader;

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use judge_syntax::Grammar;
use rayon::prelude::*;

use self::index::{Index, Neighbours};
use self::reader::Reader;
pub use crate::gradebook::similar::{Lines, SimilarPair, Uncompared};
use crate::gradebook::{Gradebook, GradedResult};

/// How many pairs of a problem get their passages, and with those a page.
pub(crate) const SHOWN_PAIRS: usize = 50;

/// A program, as the hashes of what is not the starter's.
struct Program<'a> {
    result: &'a GradedResult,
    grammar: Grammar,
    hashes: Vec<u64>,
}

/// Fills in `similar` and `not_compared`. The gradebook must be that of a whole class.
pub fn compare(book: &mut Gradebook) {
    let (mut similar, mut not_compared) = (Vec::new(), Vec::new());
    for (place, problem) in book.problems.iter().enumerate() {
        let reader = Reader::new(problem);
        let results = distinct_results(book, place);
        let read: Vec<_> = results.par_iter().map(|one| reader.program(one)).collect();
        // What is usual depends on the language, so each is a class of its own.
        let mut cohorts = BTreeMap::<_, Vec<_>>::new();
        for (result, program) in results.iter().zip(read) {
            match program {
                Ok(program) => {
                    (cohorts.entry(family(program.grammar) as u8).or_default()).push(program)
                }
                Err(reason) => not_compared.push(Uncompared {
                    problem: problem.id.clone(),
                    student: result.student.clone(),
                    reason,
                }),
            }
        }
        let cohorts: Vec<_> = cohorts.into_values().collect();
        similar.extend(pairs(book, &reader, &cohorts));
    }
    similar.sort_by(|a: &SimilarPair, b| b.score.total_cmp(&a.score));
    (book.similar, book.not_compared) = (similar, not_compared);
}

/// C is often handed in as C++.
fn family(grammar: Grammar) -> Grammar {
    match grammar {
        Grammar::Cpp => Grammar::C,
        other => other,
    }
}

/// The results that have a program for the problem at `place`. A group's program counts once.
fn distinct_results(book: &Gradebook, place: usize) -> Vec<&GradedResult> {
    let mut seen = HashSet::new();
    let results = book.rows().map(|(_, results)| &results[place]);
    let with_program = results.filter(|result| !result.sources.is_empty());
    with_program
        .filter(|result| {
            let group = book.lms.group_of(&result.student);
            group.is_none_or(|group| seen.insert((group, result.source_hash)))
        })
        .collect()
}

/// The pairs of one problem, the closest first.
fn pairs(book: &Gradebook, reader: &Reader, cohorts: &[Vec<Program>]) -> Vec<SimilarPair> {
    let indexes: Vec<_> = (cohorts.iter())
        .map(|cohort| Index::new(cohort.iter().map(|program| &program.hashes[..])))
        .collect();
    let mut found = Vec::new();
    for (cohort, index) in cohorts.iter().zip(&indexes) {
        let student = |place: usize| cohort[place].result.student.as_str();
        let may_pair = |a, b| !book.lms.are_one_group([a, b].map(student).into_iter());
        let closest = index.closest_pairs(may_pair).into_iter();
        found.extend(closest.map(|pair| (pair, cohort, index)));
    }
    found.sort_by_key(|(pair, ..)| Reverse(pair.thousandths));
    let describe =
        |(rank, (pair, cohort, index)): (usize, &(Neighbours, &Vec<Program>, &Index))| {
            let programs = pair.places.map(|place| &cohort[place]);
            let passages = (rank < SHOWN_PAIRS).then(|| {
                let [a, b] = programs.map(|program| {
                    let mut own =
                        (reader.own_runs(program.result, program.grammar)).unwrap_or_default();
                    own.runs.retain(|run| index.is_shared_by_few(run.hash));
                    own
                });
                passages::between(&a, &b)
            });
            SimilarPair {
                problem: programs[0].result.judged.problem.clone(),
                students: programs.map(|program| program.result.student.clone()),
                score: f64::from(pair.thousandths) / 1000.0,
                passages: passages.unwrap_or_default(),
            }
        };
    // The work is all in the first few, so they must not go to one thread together.
    let ranked = found.par_iter().with_max_len(SHOWN_PAIRS / 10).enumerate();
    ranked.map(describe).collect()
}
