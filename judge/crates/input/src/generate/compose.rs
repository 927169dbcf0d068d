//! Forms that belong to a list as a whole: order, symmetry, nesting, and kinship with another list.
//! Half the time a form gets one small flaw, since "almost" is where programs go wrong.

use super::{Generator, InputFeature};
use crate::ids::FieldId;
use crate::random::Random;
use crate::syntax::{Atom, Kind};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    Ascending,
    Descending,
    /// Sorted, then rotated.
    Rotated,
    Palindrome,
    /// The same half twice.
    Square,
    /// Each prefix ends with a shorter one, like a Fibonacci word.
    SelfSimilar,
    Brackets,
    /// A stretch of the list before it.
    Excerpt,
    /// The same, reversed or shuffled.
    Anagram,
    /// Two cells add up to an earlier value.
    Pair,
}

#[rustfmt::skip]
const FORMS: &[Form] = {
    use Form::*;
    &[Ascending, Descending, Rotated, Palindrome, Palindrome, Square, SelfSimilar, Brackets, Pair, Pair]
};

impl Generator<'_> {
    /// Often leaves `cells`, of which there are at least two, as they are.
    pub(super) fn compose(
        &mut self,
        id: FieldId,
        atom: &Atom,
        cells: &mut [i64],
        bounds: (i64, i64),
    ) {
        let brackets = &self.plan.fields[id.0].brackets;
        let earlier = self.earlier_list(id, atom);
        let random = &mut self.random.fork();
        let form = match earlier {
            _ if !brackets.is_empty() && !random.one_in(3) => Form::Brackets,
            Some(_) if random.one_in(2) => {
                random.pick(&[Form::Excerpt, Form::Excerpt, Form::Anagram])
            }
            _ if random.one_in(if atom.is_packed() { 2 } else { 3 }) => random.pick(FORMS),
            _ => return,
        };
        self.record_feature(InputFeature::Layout(id, form as u8));
        let (length, is_flawed, flaw) = (cells.len(), random.one_in(2), random.below(4));
        let mut place = || {
            let places = [0, length - 1, random.below(length), random.below(length)];
            random.pick(&places)
        };
        let (at, other) = (place(), place());
        match form {
            Form::Ascending => cells.sort_unstable(),
            Form::Descending => cells.sort_unstable_by(|a, b| b.cmp(a)),
            Form::Rotated => {
                cells.sort_unstable();
                cells.rotate_left(random.below(length));
            }
            Form::Palindrome => {
                // Leaving a cell out makes room for a flaw that inserts one.
                let length = length - usize::from(is_flawed && flaw < 2);
                (0..length / 2).for_each(|index| cells[length - 1 - index] = cells[index]);
            }
            Form::Square => cells.copy_within(..length / 2, length.div_ceil(2)),
            Form::SelfSimilar => repeat_prefixes(cells, random),
            Form::Brackets if brackets.is_empty() => nest(cells, &[bounds], random),
            Form::Brackets => nest(cells, brackets, random),
            Form::Excerpt | Form::Anagram => {
                let source = earlier.map_or(&[][..], |list| self.scope.value(list).cells());
                let spare = source.len().saturating_sub(length);
                let starts = [0, spare, random.below(spare + 1)];
                cells
                    .iter_mut()
                    .zip(&source[random.pick(&starts)..])
                    .for_each(|(cell, &copy)| *cell = copy);
                match form {
                    Form::Anagram if random.one_in(2) => cells.reverse(),
                    Form::Anagram => random.shuffle(cells),
                    _ => {}
                }
            }
            Form::Pair => {
                cells[at] = self
                    .complement(cells[other], at == other, bounds)
                    .unwrap_or(cells[at])
            }
        }
        match flaw {
            _ if !is_flawed => {}
            0 | 1 => cells[at..].rotate_right(1),
            2 => cells.swap(at, other),
            _ => cells[at] = random.between(bounds.0, bounds.1),
        }
    }

    /// A value within `bounds` that, with `value` or else with `itself`, adds up to the latest value
    /// before its list.
    pub(super) fn complement(
        &self,
        value: i64,
        itself: bool,
        (low, high): (i64, i64),
    ) -> Option<i64> {
        let sum = self.recent.latest()?;
        let rest = if itself {
            sum / 2
        } else {
            sum.checked_sub(value)?
        };
        (low..=high).contains(&rest).then_some(rest)
    }

    /// The nearest list before `id` in its block that holds the same sort of value.
    fn earlier_list(&self, id: FieldId, atom: &Atom) -> Option<FieldId> {
        let syntax = self.syntax;
        let is_alike = |field: &FieldId| matches!(&syntax[*field].kind, Kind::List(list) if list.atom == *atom);
        syntax[syntax[id].block]
            .fields
            .iter()
            .copied()
            .filter(|&field| field < id)
            .rfind(is_alike)
    }
}

/// Fills `cells` with matching pairs, nested to any depth from flat to full.
fn nest(cells: &mut [i64], pairs: &[(i64, i64)], random: &mut Random) {
    let (closes_one_in, length) = (random.pick(&[1, 2, 2, 2, 3, usize::MAX]), cells.len());
    let mut awaited = Vec::new();
    for (index, cell) in cells.iter_mut().enumerate() {
        let closes = awaited.len() >= length - index || random.one_in(closes_one_in);
        *cell = awaited.pop_if(|_| closes).unwrap_or_else(|| {
            let (open, close) = random.pick(pairs);
            awaited.push(close);
            open
        });
    }
}

fn repeat_prefixes(cells: &mut [i64], random: &mut Random) {
    let (mut shorter, mut done) = (1, 2);
    let is_regular = random.one_in(2);
    while done < cells.len() {
        let copied = if is_regular {
            shorter
        } else {
            1 + random.below(done)
        }
        .min(cells.len() - done);
        cells.copy_within(..copied, done);
        (shorter, done) = (
            done,
            done + copied + usize::from(!is_regular && random.one_in(2)),
        );
    }
}
