//! Small inputs worth mutating: those whose answers are rare or extreme. Bugs that random inputs
//! miss tend to lie near them.

use std::collections::BTreeMap;

use judge_engine::cache::Data;
use judge_input::Random;

use super::cap::number;

/// Inputs up to this size are cheap to run and to mutate.
pub(super) const SMALL_BYTES: u64 = 4096;
const KEPT_IN_A_CLASS: usize = 6;
const MOST_CLASSES: usize = 512;
/// Numbers beyond this share a class with others of about their size.
const EXACT_BELOW: u64 = 48;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum AnswerClass {
    Word(Vec<u8>),
    /// A text answer by its length.
    Length(usize),
    Number(i64),
}

impl AnswerClass {
    fn of(answer: &[u8]) -> Self {
        let words = || answer.split(u8::is_ascii_whitespace);
        match (words().filter_map(number).max(), answer.trim_ascii()) {
            (Some(largest), _) => Self::Number(coarse(largest)),
            (None, word) if word.len() <= 3 => Self::Word(word.to_vec()),
            (None, _) => Self::Length(words().map(<[u8]>::len).max().unwrap_or(0)),
        }
    }
}

/// Keeps the three highest bits of a large number.
fn coarse(value: i64) -> i64 {
    match value.unsigned_abs() {
        ..EXACT_BELOW => value,
        size => value >> (size.ilog2() - 2) << (size.ilog2() - 2),
    }
}

#[derive(Default)]
struct Members {
    seen: usize,
    inputs: Vec<Data>,
}

#[derive(Default)]
pub(super) struct Corpus(BTreeMap<AnswerClass, Members>);

impl Corpus {
    pub(super) fn add(&mut self, input: &Data, answer: &[u8]) {
        let class = AnswerClass::of(answer);
        if self.0.len() >= MOST_CLASSES && !self.0.contains_key(&class) {
            return;
        }
        let members = self.0.entry(class).or_default();
        // The first stays, as it may be a test written by hand; the others take turns.
        match members.inputs.len() {
            KEPT_IN_A_CLASS => {
                members.inputs[1 + members.seen % (KEPT_IN_A_CLASS - 1)] = input.clone()
            }
            _ => members.inputs.push(input.clone()),
        }
        members.seen += 1;
    }

    pub(super) fn pick(&self, random: &mut Random) -> Option<&Data> {
        let classes = self.0.len().checked_sub(1)? + 1;
        let members = if random.one_in(4) {
            self.0.values().nth_back(random.below(classes.min(3)))?
        } else {
            let mut any = || self.0.values().nth(random.below(classes));
            [any()?, any()?]
                .into_iter()
                .min_by_key(|members| members.seen)?
        };
        members.inputs.get(random.below(members.inputs.len()))
    }
}
