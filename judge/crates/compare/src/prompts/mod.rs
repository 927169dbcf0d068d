//! Tells the prompts in an output from its results.
//!
//! A watched program prints [`ASK`] whenever it asks for input. A turn is the text between two asks:
//! first its results, then its prompt. [`turns`] finds the places where each prompt can begin, and
//! [`align`] lets the answer choose among them. Text after the last ask is never a prompt.

mod align;
mod turns;
mod wording;

use std::collections::HashSet;

use turns::{Doubt, Line, Turn};

use crate::text::text_of;
use crate::{Comparison, Leniency, has_number};

/// What a watched program prints when it asks for input. No UTF-8 text holds it.
pub const ASK: &[u8] = b"\xff\0\xfe";

/// An output, with the places at which its program asked for input.
pub struct Dialogue {
    bytes: Vec<u8>,
    /// `bytes` as text of the same length.
    text: String,
    /// The first is what was printed before any input was read.
    turns: Vec<Turn>,
}

/// For each turn, how many lines of its possible prompt are left out, counted from the end.
type Reading = Vec<usize>;

impl Dialogue {
    /// Takes the asks out of an output. `source` is the program's text, which holds its menus.
    pub fn new(marked: &[u8], source: &str) -> Self {
        let (mut bytes, mut asks, mut done) = (Vec::new(), Vec::new(), 0);
        for at in memchr::memmem::find_iter(marked, ASK) {
            bytes.extend(&marked[done..at]);
            asks.push(bytes.len());
            done = at + ASK.len();
        }
        bytes.extend(&marked[done..]);
        let text = text_of(&bytes);
        asks.retain(|at| text.is_char_boundary(*at));
        // An ask with nothing before it makes no turn, unless it may be a pause without words.
        let repeated_last = asks.last_chunk().filter(|[a, b]| a == b).map(|[at, _]| *at);
        asks.dedup();
        asks.extend(repeated_last);
        let turns = turns::find(&text, &asks, source);
        Self { bytes, text, turns }
    }

    /// All that the program printed.
    pub fn whole(&self) -> &[u8] {
        &self.bytes
    }

    /// The output without what is plainly a prompt. A reference's answer is made so.
    pub fn likely_results(&self) -> Vec<u8> {
        self.results(&self.likely())
    }

    /// The output without its prompts: results that `rule` accepts, if some reading gives such, and
    /// else those that stay right for longest.
    pub fn results_for(&self, answer: &[u8], rule: Comparison, leniency: Leniency) -> Vec<u8> {
        // It would find its lines in any menu that a reading leaves in.
        if rule == Comparison::Contains {
            return self.likely_results();
        }
        let is_right = |results: &[u8]| leniency.accepts(answer, results, rule);
        let if_right = |reading: &Reading| {
            let results = self.results(reading);
            (is_right(&results) && self.is_consistent(reading, rule)).then_some(results)
        };
        let mut only_opening = vec![0; self.turns.len()];
        if let Some(opening) = self.turns.first() {
            only_opening[0] = opening.lines.len();
        }
        let likely = self.likely();
        if let Some(results) = if_right(&likely).or_else(|| if_right(&only_opening)) {
            return results;
        }
        // An answer may have prompts of its own.
        if is_right(&self.bytes) {
            return self.bytes.clone();
        }
        let aligned = align::best_reading(self, &text_of(answer), rule, leniency);
        let results = self.results(&aligned);
        if !is_right(&results) || self.is_consistent(&aligned, rule) {
            return results;
        }
        // It has guessed, so all of its guesses count.
        let guesses = Some(self.results(&only_opening)).filter(|guesses| !is_right(guesses));
        guesses.unwrap_or_else(|| self.bytes.clone())
    }

    /// Whether the program's last act was to ask in new words, as "Press Enter to exit" does.
    pub fn ends_with_pause(&self) -> bool {
        let [earlier @ .., last] = &self.turns[..] else {
            return false;
        };
        let prompt = |turn: &Turn| {
            let text = self.text[turn.cut(turn.lines.len())..turn.end].trim();
            wording::shape(text.lines().next_back().unwrap_or_default())
        };
        let last_prompt = prompt(last);
        last.end == self.bytes.len() && earlier.iter().all(|turn| prompt(turn) != last_prompt)
    }

    fn likely(&self) -> Reading {
        self.turns.iter().map(|turn| turn.likely).collect()
    }

    fn last_ask(&self) -> usize {
        self.turns.last().map_or(0, |turn| turn.end)
    }

    fn results(&self, reading: &Reading) -> Vec<u8> {
        let mut results = Vec::new();
        for (turn, &left_out) in self.turns.iter().zip(reading) {
            results.extend(&self.bytes[turn.start..turn.cut(left_out)]);
            // At a terminal, the reply to a prompt ends the line.
            if left_out > 0 && results.last().is_some_and(|last| *last != b'\n') {
                results.push(b'\n');
            }
        }
        results.extend(&self.bytes[self.last_ask()..]);
        results
    }

    /// Whether lines that are alike are all prompts or all results. Otherwise a program could make
    /// a guess in each turn, and have the wrong ones taken for prompts.
    fn is_consistent(&self, reading: &Reading, rule: Comparison) -> bool {
        #[derive(PartialEq, Eq, Hash)]
        enum Likeness {
            Shape(String),
            Doubt(Doubt),
        }
        let of_numbers = |line: &str| {
            (line.contains(|c: char| c.is_ascii_digit()))
                .then(|| Likeness::Shape(wording::shape(line)))
        };
        // Under `numbers`, words alone are no guess.
        let of_doubt = |line: &Line| {
            let text = &self.bytes[line.range.clone()];
            let counts = !matches!(rule, Comparison::Numbers(_)) || has_number(text);
            line.doubt.filter(|_| counts).map(Likeness::Doubt)
        };
        let turns = self.turns.iter().zip(reading.iter().copied());
        let mut prompts = HashSet::new();
        for (index, (turn, left_out)) in turns.clone().enumerate() {
            for line in &turn.lines[..left_out] {
                let text = &self.text[line.range.clone()];
                prompts.extend(of_doubt(line));
                // A program may well begin by showing a value that it later prints as a result.
                if index > 0 || wording::is_request(text.trim()) {
                    prompts.extend(of_numbers(text));
                }
            }
        }
        let kept = turns.flat_map(|(turn, left_out)| {
            let lines = self.text[turn.start..turn.cut(left_out)].lines();
            let doubtful = turn.lines[left_out..].iter().filter_map(of_doubt);
            lines.filter_map(of_numbers).chain(doubtful)
        });
        let last = self.text[self.last_ask()..].lines().filter_map(of_numbers);
        prompts.is_empty() || !kept.chain(last).any(|result| prompts.contains(&result))
    }
}

#[cfg(test)]
mod tests;
