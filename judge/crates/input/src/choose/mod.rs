//! Chooses a group's tests with the help of the reference's answers.
//!
//! The search makes inputs of every size and shape, then mutates those whose answers are extreme,
//! rare or fragile. `select` keeps the few that together cover the most. Candidates are made in
//! batches of a fixed size and taken in order, so the result does not depend on the threads.

mod answer;
mod candidate;
mod schedule;
mod select;

use std::collections::HashSet;

use rayon::prelude::*;

use self::answer::digest;
use self::candidate::{Candidate, Proposal};
use super::error::Violation;
use super::generate::{GenerateError, Size};
use super::random::Random;
use crate::description::Description;

/// Beyond one call for each test. At 30 ms a call, this takes a few seconds.
const DEFAULT_SEARCH: usize = 120;
/// An input of this many bytes counts as one more call.
const BYTES_PER_CALL: usize = 32 * 1024;
/// How many inputs may be tried for each test while there are too few valid, different ones.
const TRIES_PER_TEST: usize = 50;
const MAX_POOL_BYTES: u64 = 128 << 20;
/// The most that a group's tests and answers may take, since all are in memory at once.
const MAX_TESTS_GIB: u64 = 8;
const MAX_TESTS_BYTES: u64 = MAX_TESTS_GIB << 30;

/// An input and the reference's answer to it.
pub(crate) type Answered = (Vec<u8>, Vec<u8>);

/// Answers an input, or says with `None` that the extra validator refuses it.
pub(crate) type Oracle<'a, E> = dyn Fn(&[u8]) -> Result<Option<Vec<u8>>, E> + Sync + 'a;

/// Why no tests could be chosen.
#[derive(Debug, thiserror::Error)]
pub enum ChooseError<E> {
    /// The description gave no input.
    #[error(transparent)]
    Generate(GenerateError),
    /// The tests together would not fit in memory.
    #[error(
        "{count} generated tests would take more than {MAX_TESTS_GIB} GiB together; lower `generate`, or the sizes in the description"
    )]
    TooLarge {
        /// How many were asked for.
        count: usize,
    },
    /// The oracle refused every input.
    #[error(
        "the validator refused all {tried} generated inputs; describe the input more tightly, or give the group a `generator`"
    )]
    AllRefused {
        /// How many it was given.
        tried: usize,
    },
    /// A fault in the generator, caught before it could cost anyone a verdict.
    #[error("a generated input breaks its own description at {0}")]
    Invalid(Violation),
    /// The oracle failed.
    #[error(transparent)]
    Oracle(E),
}

/// Up to `count` different tests with their answers, from small to large.
///
/// `search` bounds the calls to `oracle`, though finding `count` valid inputs comes first.
pub fn choose_tests<E: Send>(
    description: &Description,
    seed: [u8; 32],
    count: usize,
    search: Option<usize>,
    oracle: &Oracle<E>,
) -> Result<Vec<Answered>, ChooseError<E>> {
    if count == 0 {
        return Ok(Vec::new());
    }
    let mut random = Random::new(digest(&seed));
    let small_bytes = description
        .generate(random.bits(), Size::up_to(4))
        .map(|input| description.render(&input).len() as u64)
        .map_err(ChooseError::Generate)?;
    if small_bytes.saturating_mul(count as u64) > MAX_TESTS_BYTES {
        return Err(ChooseError::TooLarge { count });
    }
    let mut state = TestSearch {
        description,
        oracle,
        count,
        random,
        pool: Vec::new(),
        seen: HashSet::new(),
        spent: 0,
        made: 0,
        found: 0,
        unpruned: 0,
        found_bytes: 0,
    };
    let budget = search.unwrap_or(count + DEFAULT_SEARCH);
    // The large tests themselves are needed whatever they cost, so each counts as one call.
    let large = (count * 2).div_ceil(5);
    state.gather(count - large, schedule::small_size)?;
    state.explore(
        state.spent + budget.saturating_sub(count) * 3 / 10,
        schedule::small_size,
    )?;
    let (spent, calls) = (state.spent, state.seen.len());
    state.made = 0;
    state.gather(large, schedule::large_size)?;
    state.gather(count.saturating_sub(state.pool.len()), schedule::small_size)?;
    if state.pool.is_empty() {
        return Err(ChooseError::AllRefused {
            tried: state.seen.len(),
        });
    }
    state.spent = spent + state.seen.len() - calls;
    state.explore(
        state.spent + budget.saturating_sub(state.spent) * 3 / 10,
        schedule::large_size,
    )?;
    state.climb(budget)?;
    state.prune(count);
    let mut tests: Vec<Answered> = state
        .pool
        .into_iter()
        .map(|candidate| (candidate.text, candidate.output))
        .collect();
    tests.sort_by(|(a, _), (b, _)| (a.len(), a).cmp(&(b.len(), b)));
    match tests
        .par_iter()
        .find_map_first(|(text, _)| description.read(text).err())
    {
        Some(violation) => Err(ChooseError::Invalid(violation)),
        None => Ok(tests),
    }
}

struct TestSearch<'a, E> {
    description: &'a Description,
    oracle: &'a Oracle<'a, E>,
    count: usize,
    random: Random,
    pool: Vec<Candidate>,
    /// The digests of all inputs given to the oracle.
    seen: HashSet<u64>,
    /// In calls, weighted by size. A proposal that yields nothing new counts too, so the search ends.
    spent: usize,
    /// How many fresh inputs have been asked for.
    made: usize,
    /// How many candidates have joined the pool, and how many since it was last pruned.
    found: usize,
    unpruned: usize,
    /// The size of all the candidates that have joined, with their answers.
    found_bytes: u64,
}

impl<E: Send> TestSearch<'_, E> {
    /// Adds `wanted` valid inputs to the pool, whatever the budget.
    fn gather(&mut self, wanted: usize, sizes: schedule::Sizes) -> Result<(), ChooseError<E>> {
        let (goal, first) = (self.found + wanted, self.made);
        let (found, found_bytes) = (self.found, self.found_bytes);
        while self.found < goal && self.made - first < wanted.max(4) * TRIES_PER_TEST {
            // A validator that refuses most inputs should not be fed large ones for long.
            let sizes = if self.made - first < 4 * wanted {
                sizes
            } else {
                schedule::small_size
            };
            let proposals = self.fresh_proposals((goal - self.found).min(8), sizes);
            self.run(&proposals, usize::MAX)?;
            // The first few are among the largest, so only a wide margin shows that the rest cannot fit.
            let mean = (self.found_bytes - found_bytes) / (self.found - found).max(1) as u64;
            if mean.saturating_mul(wanted as u64) > 2 * MAX_TESTS_BYTES {
                return Err(ChooseError::TooLarge { count: self.count });
            }
        }
        Ok(())
    }

    fn explore(&mut self, budget: usize, sizes: schedule::Sizes) -> Result<(), ChooseError<E>> {
        let mut batch = 4;
        while self.spent < budget {
            let spent = self.spent;
            let proposals = self.fresh_proposals(batch, sizes);
            self.run(&proposals, budget)?;
            batch = if self.spent - spent > 2 * batch {
                4
            } else {
                (2 * batch).min(32)
            };
        }
        Ok(())
    }

    fn climb(&mut self, budget: usize) -> Result<(), ChooseError<E>> {
        // A large input changes too little with each mutation to repay its cost.
        let largest = budget.saturating_mul(4).clamp(1024, BYTES_PER_CALL);
        while self.spent < budget {
            let mut proposals = schedule::mutations(&self.pool, largest, budget, &mut self.random);
            if proposals.is_empty() {
                proposals = self.fresh_proposals(4, schedule::large_size);
            }
            self.run(&proposals, budget)?;
        }
        Ok(())
    }

    fn fresh_proposals(&mut self, proposals: usize, sizes: schedule::Sizes) -> Vec<Proposal> {
        let (longest, turns) = (self.description.longest(), self.made..self.made + proposals);
        self.made += proposals;
        let proposal = |turn| match sizes(turn, longest, &mut self.random) {
            Some(size) => Proposal::Fresh {
                size,
                seed: self.random.bits(),
            },
            None => schedule::enlargement(&mut self.pool, turn, longest, &mut self.random),
        };
        turns.map(proposal).collect()
    }

    /// Makes each proposal's input, has the new ones answered while `budget` lasts, and pools them.
    fn run(&mut self, proposals: &[Proposal], budget: usize) -> Result<(), ChooseError<E>> {
        let (description, oracle, pool) = (self.description, self.oracle, &self.pool);
        let made: Vec<Option<Candidate>> = proposals
            .par_iter()
            .map(|proposal| Candidate::make(description, proposal, pool))
            .collect::<Result<_, _>>()
            .map_err(ChooseError::Generate)?;
        let mut new = Vec::new();
        for (proposal, candidate) in proposals.iter().zip(made) {
            if self.spent >= budget {
                break;
            }
            self.spent += candidate
                .as_ref()
                .map_or(1, |candidate| cost(&candidate.text));
            new.extend(
                candidate
                    .filter(|candidate| self.seen.insert(candidate.digest))
                    .map(|candidate| (proposal, candidate)),
            );
        }
        let outputs: Vec<_> = new
            .par_iter()
            .map(|(_, candidate)| oracle(&candidate.text))
            .collect();
        let first_new = self.pool.len();

        for ((proposal, mut candidate), output) in new.into_iter().zip(outputs) {
            let Some(output) = output.map_err(ChooseError::Oracle)? else {
                continue;
            };
            candidate.answer_with(output);
            if let Proposal::Mutate { parent, reach, .. } = *proposal {
                candidate.compare(&mut self.pool[parent], reach);
            }
            self.pool.push(candidate);
        }
        self.found += self.pool.len() - first_new;
        self.unpruned += self.pool.len() - first_new;
        self.found_bytes += bytes(&self.pool[first_new..]);
        if bytes(&self.pool) > MAX_POOL_BYTES {
            self.prune(self.count);
            if bytes(&self.pool) > MAX_TESTS_BYTES {
                return Err(ChooseError::TooLarge { count: self.count });
            }
        } else if self.unpruned > 2 * self.count + 400 {
            self.prune(self.count + 100);
        }
        Ok(())
    }

    fn prune(&mut self, keep: usize) {
        let mut chosen = select::best(&self.pool, keep).into_iter();
        self.pool.retain(|_| chosen.next() == Some(true));
        self.unpruned = 0;
    }
}

fn cost(text: &[u8]) -> usize {
    1 + text.len() / BYTES_PER_CALL
}

/// The size of candidates with their answers.
fn bytes(candidates: &[Candidate]) -> u64 {
    candidates
        .iter()
        .map(|candidate| (candidate.text.len() + candidate.output.len()) as u64)
        .sum()
}
