//! Resolved expressions and their exact arithmetic.
//!
//! Everything is an integer: a condition is 0 or 1, and reals were brought to a common number of
//! digits when names were resolved.

use std::ops::RangeInclusive;

use super::ids::FieldId;

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Expr {
    Constant(i128),
    Scalar(FieldId),
    /// The cell that is being read or checked.
    Element,
    /// That cell's place in its field, from 1.
    Position,
    /// The current round of a `repeat`, from 1.
    Round(FieldId),
    /// `a[i]` or `g[r][c]`, counted from 1.
    Cell(FieldId, Vec<Expr>),
    Summary(Summary, FieldId),
    /// How many of a field's cells have a value.
    Count(FieldId, Box<Expr>),
    /// A sum over the rounds of the given `repeat`.
    Total(usize, FieldId),
    /// A running value, by its slot. It is the same while any of these fields is being made.
    Running(usize, RangeInclusive<FieldId>),
    /// The number that a choice or a letter spells.
    Spelt(Vec<i64>, Box<Expr>),
    Unary(Unary, Box<Expr>),
    Binary(Binary, Box<Expr>, Box<Expr>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Summary {
    Length,
    Sum,
    Min,
    Max,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Unary {
    Not,
    Abs,
    Prime,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    Min,
    Max,
    Gcd,
    Less,
    AtMost,
    Equal,
    Unequal,
    AtLeast,
    Greater,
    And,
    Or,
}

/// Why an expression has no value.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub(crate) enum EvalError {
    #[error("the arithmetic overflows")]
    Overflow,
    #[error("it divides by zero")]
    DivisionByZero,
    #[error("it has a negative exponent")]
    NegativeExponent,
    #[error("it uses an element that does not exist")]
    NoSuchElement,
}

/// An expression of the form `field + offset`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Link {
    pub field: FieldId,
    pub offset: i64,
}

impl Expr {
    /// Joins two expressions, folding constants.
    pub(crate) fn join(self, operator: Binary, right: Self) -> Self {
        if let (Self::Constant(left), Self::Constant(right)) = (&self, &right)
            && let Ok(value) = operator.apply(*left, *right)
        {
            return Self::Constant(value);
        }
        Self::Binary(operator, Box::new(self), Box::new(right))
    }

    /// Calls `visitor` on the expression and all its parts.
    pub(crate) fn visit(&self, visitor: &mut impl FnMut(&Self)) {
        visitor(self);
        match self {
            Self::Cell(_, indices) => indices.iter().for_each(|index| index.visit(visitor)),
            Self::Count(_, inner) | Self::Spelt(_, inner) | Self::Unary(_, inner) => {
                inner.visit(visitor)
            }
            Self::Binary(_, left, right) => {
                left.visit(visitor);
                right.visit(visitor);
            }
            _ => {}
        }
    }

    pub(crate) fn contains(&self, wanted: &impl Fn(&Self) -> bool) -> bool {
        let mut found = false;
        self.visit(&mut |part| found |= wanted(part));
        found
    }

    pub(crate) fn uses_running(&self, slot: usize) -> bool {
        self.contains(&|part| matches!(part, Self::Running(used, _) if *used == slot))
    }

    /// The fields whose values it needs, in order and without repeats.
    pub(crate) fn fields(&self) -> Vec<FieldId> {
        let mut fields = Vec::new();
        self.visit(&mut |part| match part {
            Self::Scalar(field)
            | Self::Cell(field, _)
            | Self::Summary(_, field)
            | Self::Count(field, _)
            | Self::Total(_, field) => fields.push(*field),
            _ => {}
        });
        fields.sort();
        fields.dedup();
        fields
    }

    /// As a count, this names a dimension; as an upper bound, it marks an index into one.
    pub(crate) fn link(&self) -> Option<Link> {
        let (inner, offset) = match self {
            Self::Scalar(field) => {
                return Some(Link {
                    field: *field,
                    offset: 0,
                });
            }
            Self::Binary(operator, left, right) => match (operator, &**left, &**right) {
                (Binary::Add, Self::Constant(offset), inner)
                | (Binary::Add, inner, Self::Constant(offset)) => (inner, *offset),
                (Binary::Subtract, inner, Self::Constant(offset)) => (inner, offset.checked_neg()?),
                _ => return None,
            },
            _ => return None,
        };
        let link = inner.link()?;
        Some(Link {
            offset: link.offset.checked_add(offset.try_into().ok()?)?,
            ..link
        })
    }
}

impl Unary {
    pub(crate) fn apply(self, value: i128) -> Result<i128, EvalError> {
        match self {
            Self::Not => Ok((value == 0).into()),
            Self::Abs => value.checked_abs().ok_or(EvalError::Overflow),
            Self::Prime => {
                Ok(is_prime(value.max(0).try_into().map_err(|_| EvalError::Overflow)?).into())
            }
        }
    }
}

impl Binary {
    pub(crate) fn apply(self, left: i128, right: i128) -> Result<i128, EvalError> {
        let exact = match self {
            Self::Divide | Self::Remainder if right == 0 => return Err(EvalError::DivisionByZero),
            Self::Power if right < 0 => return Err(EvalError::NegativeExponent),
            Self::Add => left.checked_add(right),
            Self::Subtract => left.checked_sub(right),
            Self::Multiply => left.checked_mul(right),
            Self::Divide => divide_down(left, right),
            Self::Remainder => divide_down(left, right)
                .and_then(|whole| left.checked_sub(whole.checked_mul(right)?)),
            Self::Power => right
                .try_into()
                .ok()
                .and_then(|exponent| left.checked_pow(exponent)),
            Self::Min => Some(left.min(right)),
            Self::Max => Some(left.max(right)),
            Self::Gcd => gcd(left.unsigned_abs(), right.unsigned_abs())
                .try_into()
                .ok(),
            Self::Less => Some((left < right).into()),
            Self::AtMost => Some((left <= right).into()),
            Self::Equal => Some((left == right).into()),
            Self::Unequal => Some((left != right).into()),
            Self::AtLeast => Some((left >= right).into()),
            Self::Greater => Some((left > right).into()),
            Self::And => Some((left != 0 && right != 0).into()),
            Self::Or => Some((left != 0 || right != 0).into()),
        };
        exact.ok_or(EvalError::Overflow)
    }

    /// For a comparison, the one that says the same with its sides swapped.
    pub(crate) fn mirrored(self) -> Option<Self> {
        match self {
            Self::Less => Some(Self::Greater),
            Self::AtMost => Some(Self::AtLeast),
            Self::Equal | Self::Unequal => Some(self),
            Self::AtLeast => Some(Self::AtMost),
            Self::Greater => Some(Self::Less),
            _ => None,
        }
    }
}

fn divide_down(left: i128, right: i128) -> Option<i128> {
    let toward_zero = left.checked_div(right)?;
    let rounded_up = toward_zero * right != left && (left < 0) != (right < 0);
    Some(toward_zero - i128::from(rounded_up))
}

pub(crate) fn gcd(mut a: u128, mut b: u128) -> u128 {
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}

/// Miller-Rabin with the first twelve primes as bases, which is exact for 64 bits.
pub(crate) fn is_prime(number: u64) -> bool {
    const BASES: [u64; 12] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];
    if number < 2 || BASES.iter().any(|&base| number.is_multiple_of(base)) {
        return BASES.contains(&number);
    }
    let times = |a: u64, b: u64| (u128::from(a) * u128::from(b) % u128::from(number)) as u64;
    let twos = (number - 1).trailing_zeros();
    let odd = (number - 1) >> twos;
    // The least number that fools the first two bases.
    let needed = if number < 1_373_653 { 2 } else { BASES.len() };
    BASES[..needed].iter().all(|&base| {
        let power = (0..=odd.ilog2()).rev().fold(1, |power, bit| {
            let square = times(power, power);
            if odd >> bit & 1 == 1 {
                times(square, base)
            } else {
                square
            }
        });
        let squares = std::iter::successors(Some(power), |&last| Some(times(last, last)));
        power == 1
            || squares
                .take(twos as usize)
                .any(|square| square == number - 1)
    })
}
