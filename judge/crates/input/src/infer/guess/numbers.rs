//! Guesses the bounds of whole numbers.

use std::collections::BTreeSet;

use super::limits::{highest, is_full_range, roomy};
use super::lists;
use crate::infer::draft::{Bounds, Field, FieldId, Length, Place, Role, Values};
use crate::infer::formula::Formula;

pub(super) fn bound_all(fields: &mut [Field]) {
    for id in 0..fields.len() {
        match &fields[id].values {
            _ if fields[id].place == Place::Endpoint => {}
            Values::Whole(needed) => {
                let (order, formed) = lists::form(&fields[id]);
                let bounds = match formed {
                    Some(bounds) => bounds,
                    None if fields[id].role.is_size() => size(fields, id, needed),
                    None => value(fields, id),
                };
                fields[id].values = Values::Whole(bounds);
                if fields[id].list.is_some() {
                    fields[id].order = order;
                }
                conditions(fields, id);
            }
            Values::Letters(alphabet, Length::Between(_)) if alphabet == "0-9" => {
                // A number too long for `int`.
                let field = &mut fields[id];
                if field.list.is_none()
                    && field
                        .column
                        .tokens()
                        .all(|token| !token.text.starts_with('0'))
                {
                    let first = Formula::Cell(id, vec![Formula::number(1)]);
                    field.guess_that(first.join("!=", Formula::Verbatim("\"0\"".into())), false);
                }
            }
            Values::Letters(..) => super::words::brackets(&mut fields[id], id),
            Values::Text(..) => super::words::trim(&mut fields[id], id),
            _ => {}
        }
    }
}

/// `needed` starts where the counts that it is in have room for a value.
fn size(fields: &[Field], id: FieldId, needed: &Bounds) -> Bounds {
    let field = &fields[id];
    let seen = field.column.span();
    let (least, most) = match field.role {
        Role::Cases => (1, 5),
        Role::Queries => (1, 10),
        Role::Edges => (1, 12),
        Role::Exponent => (1, 3),
        // Many statements forbid a size of 1, and where it is allowed, a sample mostly has it.
        _ if field.column.entries.len() >= 3 && seen.0 >= 3 => (3, 8),
        Role::Side => (2, 6),
        _ => (2, 8),
    };
    let needed = needed.low.formula.value(0, &|_| None).unwrap_or(0) as i64;
    let mut bounds = Bounds::between(least.max(needed).min(seen.0), roomy(seen.1, most), seen);
    // A pattern is no longer than its text.
    let is_longer = |&&other: &&FieldId| {
        fields[other].role == Role::Length
            && field
                .column
                .always(&fields[other].column, |own, other| own <= other)
    };
    if field.role == Role::Length
        && field.column.entries.len() >= 3
        && let Some(&longer) = field.scope.iter().find(is_longer)
    {
        bounds.low.formula = Formula::number(seen.0.min(1));
        bounds.high.formula = Formula::Name(longer);
    }
    bounds
}

fn value(fields: &mut [Field], id: FieldId) -> Bounds {
    let field = &fields[id];
    let seen = field.column.span();
    let count = field.column.numbers().count() as i64;
    let mut bounds = free(field, seen, count);
    if let (1, Formula::Number(high @ ..20), None) =
        (fields.len(), &mut bounds.high.formula, &field.list)
    {
        // A lone number is all that can vary.
        *high = 25;
    }
    let is_flag = seen.1 <= 1 && count >= 3;
    if let Some(limit) = limit(fields, id).filter(|_| seen.0 >= 0 && !is_flag) {
        let is_below = field
            .column
            .always(&fields[limit].column, |own, limit| own < limit);
        // Either counted from 0, or never at the limit in many tries.
        let from_zero = fields.iter().any(|other| {
            other.role == Role::Value
                && other.shares_line_with(field)
                && other.column.span().0 == 0
                && other
                    .column
                    .always(&fields[limit].column, |own, limit| own < limit)
        });
        let is_strict = is_below
            && (from_zero || field.place == Place::Header && field.list.is_none() && count >= 3);
        let is_from_two =
            field.place == Place::Header && field.list.is_none() && count >= 4 && seen.0 >= 2;
        bounds.low.formula = Formula::number(if is_from_two { 2 } else { seen.0.min(1) });
        bounds.high.formula = Formula::Name(limit).plus(-i64::from(is_strict));
        if !fields[limit].role.is_size() {
            fields[limit].role = Role::Limit;
        }
    } else if let Some(pairs) = pairs_before(fields, id) {
        bounds.high.formula = pairs;
    }
    follow_neighbour(fields, id, &mut bounds);
    bounds
}

/// `n * m`, for the `k` of `n m k` that stays within it.
fn pairs_before(fields: &[Field], id: FieldId) -> Option<Formula> {
    let [first, second, own] = fields.get(id.checked_sub(2)?..=id)? else {
        return None;
    };
    let pairs = Formula::Name(id - 2).join("*", Formula::Name(id - 1));
    let is_count = |size: &Field| {
        size.role.is_size() && size.role != Role::Edges && size.shares_line_with(own)
    };
    let is_within = own.list.is_none()
        && own.column.span().0 > 0
        && super::relations::stays_within(fields, id, &pairs);
    (is_count(first) && is_count(second) && is_within).then_some(pairs)
}

/// The bounds of values that no other field limits.
fn free(field: &Field, (least, greatest): (i64, i64), count: i64) -> Bounds {
    let is_lone = field.place == Place::Header && field.list.is_none();
    let high = highest((least, greatest), count);
    let low = match least {
        -1 if is_full_range((least, greatest), count) || count >= 6 => -1,
        ..0 => least.min(-high),
        0 | 1 => least,
        // Years, codes and the like have a fixed number of digits.
        100..
            if count >= 4
                && least.ilog10() == greatest.ilog10()
                && field.column.words().len() >= 4 =>
        {
            10i64.pow(least.ilog10())
        }
        _ if is_lone && count >= 3 && least >= 3 && field.scope.len() <= 1 => 3,
        _ if is_lone => 2,
        _ => 1,
    };
    Bounds::between(low, high, (least, greatest))
}

/// The earlier number that this field seems to stay within.
fn limit(fields: &[Field], id: FieldId) -> Option<FieldId> {
    let field = &fields[id];
    let count = field.column.numbers().count();
    let holds = |field: &Field, limit: FieldId| {
        field
            .column
            .always(&fields[limit].column, |own, limit| own <= limit)
    };
    let is_header = |&other: &FieldId| {
        fields[other].is_single_number()
            && fields[other].place == Place::Header
            && fields[other].role != Role::Cases
    };
    let headers: Vec<_> = field.scope.iter().copied().filter(is_header).collect();
    if matches!(field.place, Place::Weight | Place::Grid) {
        return None;
    }
    let domains: Vec<_> = headers
        .iter()
        .copied()
        .filter(|&other| fields[other].role.is_domain())
        .collect();
    // `h w n` and then `n` cells, with no grid.
    let sides: Vec<_> = headers
        .iter()
        .copied()
        .filter(|&other| !fields[other].role.is_size())
        .collect();
    let domains = if domains.is_empty() && sides.len() == 2 {
        sides
    } else {
        domains
    };
    // Pairs point at a row and a column, or into two lists.
    if let (
        Place::Row {
            position, width, ..
        },
        [.., first, second],
    ) = (field.place, &domains[..])
        && let Some(pair) = fields
            .get(id - position % 2..id - position % 2 + 2)
            .filter(|_| width - width % 2 > position)
        && holds(&pair[0], *first)
        && holds(&pair[1], *second)
    {
        return Some([*first, *second][position % 2]);
    }
    let own_length = match &field.list {
        Some(Length::Exactly(length)) => length.names(),
        _ => Vec::new(),
    };
    let own_count = match field.place {
        Place::Row { count, .. } => count,
        _ => None,
    };
    let is_near = |limit: FieldId| field.column.span().1 >= fields[limit].column.span().1 / 20;
    let is_lone = field.place == Place::Header && field.list.is_none();
    let is_likely = |&limit: &FieldId| match fields[limit].role {
        _ if own_length.contains(&limit) => count >= 3,
        role if role.is_domain() => true,
        Role::Rows | Role::Queries if own_count == Some(limit) => {
            count >= 4 && fields[limit].role == Role::Rows
        }
        Role::Rows => true,
        Role::Value | Role::Limit if is_lone => {
            headers.first() == Some(&limit) && count >= 2 && is_near(limit)
        }
        Role::Value | Role::Limit => {
            (headers.first() == Some(&limit) || count >= 3) && is_near(limit)
        }
        _ => false,
    };
    let mut likely: Vec<_> = headers.iter().copied().filter(is_likely).collect();
    likely.sort_by_key(|&limit| (!fields[limit].role.is_domain(), own_count == Some(limit)));
    likely.into_iter().find(|&limit| holds(field, limit))
}

/// Makes `l r` a range, or `u v` two different places, if the samples always have them so.
fn follow_neighbour(fields: &mut [Field], id: FieldId, bounds: &mut Bounds) {
    let Some(left_id) = id
        .checked_sub(1)
        .filter(|left| fields[id].scope.contains(left))
    else {
        return;
    };
    let (left, field) = (&fields[left_id], &fields[id]);
    let lines = |field: &Field| {
        field
            .column
            .entries
            .iter()
            .map(|entry| entry.line)
            .collect::<Vec<_>>()
    };
    let Some(left_bounds) = left
        .bounds()
        .filter(|_| left.is_single_number() && field.list.is_none())
    else {
        return;
    };
    if left.role != Role::Value
        || lines(left) != lines(field)
        || !left_bounds.low.formula.names().is_empty()
    {
        return;
    }
    let count = field.column.entries.len();
    let is_index = !bounds.high.formula.names().is_empty();
    let are_indices = is_index && left_bounds.high.formula == bounds.high.formula;
    let is_pair = match field.place {
        Place::Row {
            position, width, ..
        } => position == 1 || width == 3 && are_indices,
        _ => fields
            .get(id + 1)
            .is_none_or(|next| lines(next) != lines(field)),
    };
    let always = |holds: fn(i64, i64) -> bool| field.column.always(&left.column, holds);
    let differ = always(|right, left| right != left);
    let is_row = field.place != Place::Header;
    // Two vertices have no order, and three like values are no range.
    let has_order = bounds
        .high
        .formula
        .names()
        .iter()
        .all(|&limit| fields[limit].role != Role::Vertices)
        && (is_row || !are_indices || left_id == 0 || fields[left_id - 1].role != Role::Value);
    let is_range = is_pair
        && has_order
        && always(|right, left| right >= left)
        && !always(|right, left| right == left)
        && if are_indices {
            is_row || count >= 3
        } else {
            count >= (if is_row { 3 } else { 2 })
                && (!is_index || !is_row)
                && left_bounds.high.formula.names().is_empty()
        };
    if is_range {
        let gap = i64::from(differ && count >= 3);
        bounds.low.formula = Formula::Name(left_id).plus(gap);
        if let Some(left) = fields[left_id].bounds_mut() {
            left.high.formula = match (bounds.high.formula.as_shifted(), &bounds.high.formula) {
                (Some((name, offset)), _) => Formula::Name(name).plus(offset - gap),
                (None, high) => match (&left.high.formula, high.clone().plus(-gap)) {
                    (Formula::Number(own), Formula::Number(high)) => {
                        Formula::Number(high.min(*own))
                    }
                    (_, high) => high,
                },
            };
        }
    } else if are_indices && differ && is_pair && (count >= 2 || !is_row) {
        fields[id].guess_that(Formula::Name(left_id).join("!=", Formula::Name(id)), false);
    }
}

/// Values that are all even, all odd or all prime, where chance would not make them so.
fn conditions(fields: &mut [Field], id: FieldId) {
    let field = &mut fields[id];
    let values: BTreeSet<i64> = field.column.numbers().collect();
    let enough = if field.role.is_size() { 4 } else { 7 };
    // Made-up values are often round, and so even.
    let telling = values.iter().filter(|value| *value % 10 != 0).count();
    let parity = crate::infer::search::common(values.iter().map(|value| value.rem_euclid(2)));
    if field.place == Place::Weight || field.list.is_some() && field.order.distinct {
        return;
    }
    if field.list.is_none() && are_primes(&values) {
        field.guess_that(Formula::Call("prime", vec![Formula::Name(id)]), false);
    } else if let Some(parity) = parity.filter(|_| telling >= enough) {
        let remainder = Formula::Name(id).join("%", Formula::number(2));
        field.guess_that(remainder.join("==", Formula::number(parity)), false);
    }
}

fn are_primes(values: &BTreeSet<i64>) -> bool {
    let is_prime = |&value: &i64| {
        (2..1 << 31).contains(&value) && (2..=value.isqrt()).all(|divisor| value % divisor != 0)
    };
    // About one in ln(x) numbers near x is prime.
    let odds: f64 = values
        .iter()
        .map(|&value| (value.max(3) as f64).ln())
        .product();
    odds >= 40.0 && values.len() >= 2 && values.iter().all(is_prime)
}
