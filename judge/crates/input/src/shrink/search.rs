//! The gate between proposals and trials, and the best input so far.
//!
//! Proposals are tried in batches, but every decision is the one that trying them singly, in
//! order, would give. That is what makes the result independent of the number of workers.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hasher};
use std::rc::Rc;

use rayon::prelude::*;

use super::Trial;
use super::dimension::FieldUses;
use super::fit::fit;
use super::snapshot::{Complexity, Snapshot};
use crate::syntax::Syntax;
use crate::value::Input;

/// A batch is closed at this much text: proposals after a success are wasted work.
const BATCH_BYTES: usize = 4 << 20;
/// A pass is abandoned after this much text in a row that was not worth a trial. Only a trial can
/// say "stop", so a long run without one would be deaf to Ctrl-C.
const IDLE_BYTES: usize = 8 << 20;

/// Why a pass ended early.
pub(crate) enum Halt {
    Stopped,
    Idle,
}

pub(crate) type Step<T = ()> = Result<T, Halt>;
pub(crate) type Pass = fn(&mut Search) -> Step;

pub(crate) struct Search<'a> {
    syntax: &'a Syntax,
    attempt: &'a (dyn Fn(&[u8]) -> Trial + Sync),
    best: Rc<Snapshot<'a>>,
    best_bytes: usize,
    /// Hashes of the texts that need no further look.
    seen: HashSet<u64>,
    /// Results that a batch got beyond its first success, kept until the order reaches them.
    ahead: HashMap<u64, Trial>,
    idle_bytes: usize,
    trials: usize,
    improvements: usize,
}

struct Candidate {
    input: Input,
    text: Vec<u8>,
    hash: u64,
}

impl<'a> Search<'a> {
    pub(crate) fn new(
        syntax: &'a Syntax,
        failing: Input,
        attempt: &'a (dyn Fn(&[u8]) -> Trial + Sync),
    ) -> Self {
        let uses = Rc::new(FieldUses::of(syntax));
        Self {
            syntax,
            attempt,
            best_bytes: syntax.render(&failing).len(),
            best: Rc::new(Snapshot::new(syntax, uses, failing)),
            seen: HashSet::new(),
            ahead: HashMap::new(),
            idle_bytes: 0,
            trials: 0,
            improvements: 0,
        }
    }

    pub(crate) fn best(&self) -> Rc<Snapshot<'a>> {
        Rc::clone(&self.best)
    }

    pub(crate) fn trials(&self) -> usize {
        self.trials
    }

    pub(crate) fn improvements(&self) -> usize {
        self.improvements
    }

    pub(crate) fn run(&mut self, pass: Pass) -> Step {
        self.idle_bytes = 0;
        pass(self)
    }

    /// Goes once through the edits that `list` gives for the best input. After a success it lists
    /// them afresh and goes on from the same place, where the next block has usually slid in.
    pub(crate) fn sweep<Edit>(
        &mut self,
        list: impl Fn(&Snapshot) -> Vec<Edit>,
        apply: impl Fn(&Snapshot, &Edit) -> Input,
    ) -> Step {
        self.sweep_until_streak(usize::MAX, list, apply).map(drop)
    }

    /// Like `sweep`, but ends early, with `true`, after `limit` successes in a row.
    pub(crate) fn sweep_until_streak<Edit>(
        &mut self,
        limit: usize,
        list: impl Fn(&Snapshot) -> Vec<Edit>,
        apply: impl Fn(&Snapshot, &Edit) -> Input,
    ) -> Step<bool> {
        let (mut done, mut streak) = (0, 0);
        while streak < limit {
            let best = self.best();
            let edits = list(&best);
            let rest = edits.iter().enumerate().skip(done);
            match self.adopt_first(rest, |(_, edit)| apply(&best, edit))? {
                Some((place, _)) if place == done => streak += 1,
                Some((place, _)) => (done, streak) = (place, 1),
                None => return Ok(false),
            }
        }
        Ok(true)
    }

    /// Makes the earliest edit that still fails the best input, and returns that edit.
    pub(crate) fn adopt_first<Edit>(
        &mut self,
        edits: impl IntoIterator<Item = Edit>,
        apply: impl Fn(&Edit) -> Input,
    ) -> Step<Option<Edit>> {
        let mut edits = edits.into_iter().fuse();
        loop {
            let (mut batch, mut admitted, mut bytes) = (Vec::new(), Vec::new(), 0);
            while batch.len() < rayon::current_num_threads()
                && bytes < BATCH_BYTES
                && self.idle_bytes < IDLE_BYTES
                && let Some(edit) = edits.next()
            {
                if let Some(candidate) = self.admit(apply(&edit)) {
                    self.idle_bytes = 0;
                    bytes += candidate.text.len();
                    batch.push(candidate);
                    admitted.push(edit);
                } else {
                    self.idle_bytes += self.best_bytes.max(self.best.positions);
                }
            }
            if batch.is_empty() && self.idle_bytes >= IDLE_BYTES {
                return Err(Halt::Idle);
            } else if batch.is_empty() {
                return Ok(None);
            } else if let Some(winner) = self.try_batch(batch)? {
                return Ok(Some(admitted.swap_remove(winner)));
            }
        }
    }

    /// Mends a proposal, and lets it through if it is smaller, new and valid.
    fn admit(&mut self, proposal: Input) -> Option<Candidate> {
        let input = fit(self.syntax, proposal)?;
        if Complexity::of(self.syntax, &input) >= self.best.complexity {
            return None;
        }
        let text = self.syntax.render(&input);
        let mut hasher = DefaultHasher::new();
        hasher.write(&text);
        let hash = hasher.finish();
        let is_admitted =
            self.seen.insert(hash) && self.syntax.read(&text).is_ok_and(|read| read == input);
        is_admitted.then_some(Candidate { input, text, hash })
    }

    /// Tries a batch at once, adopts its earliest failure, and returns the place of that.
    fn try_batch(&mut self, mut batch: Vec<Candidate>) -> Step<Option<usize>> {
        let (attempt, ahead) = (self.attempt, &self.ahead);
        let known = |candidate: &Candidate| ahead.get(&candidate.hash).copied();
        let results: Vec<Trial> = batch
            .par_iter()
            .with_max_len(1)
            .map(|candidate| known(candidate).unwrap_or_else(|| attempt(&candidate.text)))
            .collect();
        let outcomes = || batch.iter().zip(results.iter().copied());
        self.trials += outcomes()
            .filter(|&(candidate, result)| known(candidate).is_none() && result != Trial::Stop)
            .count();
        let winner = results.iter().position(|&result| result == Trial::Fails);
        if let Some(winner) = winner {
            for (candidate, result) in outcomes().skip(winner + 1) {
                self.seen.remove(&candidate.hash);
                self.ahead.insert(candidate.hash, result);
            }
            let Candidate { input, text, .. } = batch.swap_remove(winner);
            let uses = Rc::clone(&self.best.uses);
            self.best = Rc::new(Snapshot::new(self.syntax, uses, input));
            (self.best_bytes, self.idle_bytes) = (text.len(), 0);
            self.improvements += 1;
        }
        if results.contains(&Trial::Stop) {
            return Err(Halt::Stopped);
        }
        Ok(winner)
    }
}
