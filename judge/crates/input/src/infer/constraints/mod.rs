//! Corrects a draft from the constraints in a statement.

mod lex;
mod pair;
mod parse;

use pair::{Pairer, Pairing};
use parse::Fact;
pub(super) use parse::Statement;

use super::draft::{Bound, Condition, Draft, Field, FieldId, Place, Values};
use super::formula::Formula;
use super::names::names;
use super::price::Cost;

/// More than any statement has. It bounds the work that a wrong file can cause.
const MAX_CHARACTERS: usize = 16_000;
const MAX_SYMBOLS: usize = 60;

/// The constraints in `text`, or a note on why they are not read.
pub(super) fn read(text: &str) -> Result<Statement, String> {
    let statement = (text.chars().count() <= MAX_CHARACTERS).then(|| parse::statement(text));
    let is_small =
        |statement: &Statement| statement.symbols.len().max(statement.facts.len()) <= MAX_SYMBOLS;
    statement.filter(is_small).ok_or_else(|| format!(
 "the constraints are not used, as they have over {MAX_CHARACTERS} characters, or {MAX_SYMBOLS} names or conditions"
 ))
}

/// How well the statement's names go with a draft's fields, as a saving on its cost.
pub(super) fn support(statement: &Statement, draft: &Draft) -> Cost {
    let pairer = Pairer {
        symbols: &statement.symbols,
        fields: &draft.fields,
        names: &names(draft),
    };
    2 * pairer.best().0
}

/// Makes each change that leaves the draft sound, and gives notes on the rest.
pub(super) fn apply(
    statement: &Statement,
    draft: &mut Draft,
    is_sound: &dyn Fn(&Draft) -> bool,
) -> Vec<String> {
    let guessed = draft.clone();
    let pairer = Pairer {
        symbols: &statement.symbols,
        fields: &guessed.fields,
        names: &names(&guessed),
    };
    let (_, mut pairing) = pairer.best();
    let mut attempt = |change: &dyn Fn(&mut [Field]) -> Option<()>| {
        let mut changed = draft.clone();
        let is_kept = change(&mut changed.fields).is_some() && is_sound(&changed);
        is_kept.then(|| *draft = changed).is_some()
    };
    let bind = |fields: &mut [Field], id: FieldId, pairing: &Pairing| {
        let Some(symbol) = pairing[id] else { return };
        let field = &mut fields[id];
        field.stated_name = Some(statement.symbols[symbol].name.clone());
        set_bounds(field, pairer.bounds(symbol, id, pairing));
    };
    // One at a time, a wider `l` may outgrow the guess for `r`. So all are first tried together.
    let ids = 0..pairing.len();
    if !attempt(&|fields| {
        ids.clone().for_each(|id| bind(fields, id, &pairing));
        Some(())
    }) {
        for id in ids {
            let one = |fields: &mut [Field]| pairing[id].map(|_| bind(fields, id, &pairing));
            if !attempt(&one) {
                pairing[id] = None;
            }
        }
    }
    let mut unused = statement.unread.clone();
    for (fact, line) in &statement.facts {
        if !attempt(&|fields| add_fact(fact, fields, statement, &pairing)) && !unused.contains(line)
        {
            unused.push(line.clone());
        }
    }
    notes(statement, &pairing, &unused)
}

fn set_bounds(field: &mut Field, [low, high]: [Option<Formula>; 2]) {
    let was_permutation = field.as_permutation().is_some();
    let Some(bounds) = field.bounds_mut() else {
        return;
    };
    for (bound, stated) in [(&mut bounds.low, low), (&mut bounds.high, high)] {
        if let Some(formula) = stated {
            *bound = Bound {
                formula,
                is_stated: true,
            };
        }
    }
    field.order.distinct &= !was_permutation || field.as_permutation().is_some();
}

fn add_fact(
    fact: &Fact,
    fields: &mut [Field],
    statement: &Statement,
    pairing: &Pairing,
) -> Option<()> {
    // Prose says `A` where a comparison says `A_i`.
    let field_of = |symbol: usize| {
        let is_namesake =
            |other: usize| statement.symbols[other].name == statement.symbols[symbol].name;
        (pairing.iter().position(|other| *other == Some(symbol))).or_else(|| {
            pairing
                .iter()
                .position(|other| other.is_some_and(is_namesake))
        })
    };
    let require = |field: &mut Field, formula: Formula, spans_rounds| {
        field
            .conditions
            .retain(|condition| condition.formula != formula);
        field.conditions.push(Condition {
            formula,
            spans_rounds,
            is_stated: true,
        });
    };
    match *fact {
        Fact::Total(symbol, ref limit) => {
            let id = field_of(symbol).filter(|_| limit.names().is_empty())?;
            let total = Formula::Call("total", vec![fields[id].measure(id)]);
            require(&mut fields[id], total.join("<=", limit.clone()), true);
        }
        Fact::Differ(left, right) => {
            let (left, right) = (field_of(left)?, field_of(right)?);
            let (first, last) = (left.min(right), left.max(right));
            // A graph has no loops unless a sample does.
            if fields[last].place != Place::Endpoint {
                require(
                    &mut fields[last],
                    Formula::Name(first).join("!=", Formula::Name(last)),
                    false,
                );
            }
        }
        Fact::Distinct(symbol) => {
            let id = field_of(symbol)?;
            let field = &mut fields[id];
            match field.list.is_some() || field.order.sorted {
                true => (field.order.distinct, field.order.is_stated) = (true, true),
                false => require(
                    field,
                    Formula::Call("distinct", vec![Formula::Name(id)]),
                    true,
                ),
            }
        }
        Fact::Sorted(symbol) => {
            let field = &mut fields[field_of(symbol)?];
            let is_row = field.is_single_number() && matches!(field.place, Place::Row { .. });
            (is_row || field.list.is_some()).then_some(())?;
            (field.order.sorted, field.order.is_stated) = (true, true);
        }
        Fact::Parity(symbol, parity) => {
            let id = field_of(symbol)?;
            let remainder = Formula::Name(id).join("%", Formula::number(2));
            require(
                &mut fields[id],
                remainder.join("==", Formula::number(parity)),
                false,
            );
        }
        Fact::Letters(range) => {
            let class = char::from(range.as_bytes()[0])..=char::from(range.as_bytes()[2]);
            let mut is_used = false;
            for field in fields {
                if let Values::Letters(alphabet, _) = &mut field.values
                    && alphabet.contains(|letter| class.contains(&letter))
                {
                    let seen = field.column.tokens().flat_map(|token| token.text.bytes());
                    *alphabet = super::guess::alphabet(
                        seen.chain(class.clone().map(|letter| letter as u8)),
                    )?;
                    is_used = true;
                }
            }
            is_used.then_some(())?;
        }
    }
    Some(())
}

fn notes(statement: &Statement, pairing: &Pairing, unused_lines: &[String]) -> Vec<String> {
    let mut notes = Vec::new();
    if let Some((number, exponent)) = statement
        .restored
        .and_then(|number| Some((number, lex::lost_exponent(number)?)))
    {
        notes.push(format!("{number} in the constraints is read as 10^{exponent}; write <= for ≤ to have it read as it is"));
    }
    let is_constant = |limit: &parse::Limit| limit.formula.names().is_empty();
    let symbols = statement.symbols.iter().enumerate();
    let unpaired: Vec<_> = symbols
        .filter(|(id, symbol)| {
            !pairing.contains(&Some(*id))
                && symbol.lows.iter().chain(&symbol.highs).any(is_constant)
        })
        .map(|(_, symbol)| {
            format!(
                "`{}{}`",
                symbol.name,
                if symbol.is_indexed { "_i" } else { "" }
            )
        })
        .collect();
    if !unpaired.is_empty() {
        notes.push(format!(
            "the bounds of {} are not used, as nothing in the samples fits them",
            unpaired.join(", ")
        ));
    }
    if let [first, rest @ ..] = unused_lines {
        let cut = if first.chars().count() > 60 {
            "…"
        } else {
            ""
        };
        let first = format!("`{first:.60}{cut}`");
        notes.push(match rest.len() + 1 {
            1 => format!("{first} in the constraints is not used"),
            lines => format!("{lines} lines of the constraints are not used, such as {first}"),
        });
    }
    notes
}
