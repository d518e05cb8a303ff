//! Running a postfix program: exactly, or quickly in machine words.

use std::cmp::Ordering;

use super::{Binary, Comparison, Expr, Step, Unary};
use crate::{
    Error, IBig, Result, Text,
    number::{self, MAX_BITS, past_limit, within_limit},
    ops::{Abs, BitTest, DivRem, SquareRoot, UnsignedAbs},
};

/// The numbers that a program can be run on exactly.
pub(super) trait Number: From<IBig> + Default {
    fn is_false(&self) -> bool;
    fn unary(operator: Unary, value: Self) -> Result<Self>;
    fn binary(operator: Binary, left: Self, right: Self) -> Result<Self>;
}

impl Number for IBig {
    fn is_false(&self) -> bool {
        self.is_zero()
    }

    fn unary(operator: Unary, value: Self) -> Result<Self> {
        operator.exact(value)
    }

    fn binary(operator: Binary, left: Self, right: Self) -> Result<Self> {
        operator.exact(left, right).and_then(within_limit)
    }
}

impl Expr {
    /// The exact value, given the values of the variables.
    pub fn evaluate(&self, variables: &[IBig]) -> Result<IBig> {
        self.run(variables).map_err(|(error, _)| error)
    }

    /// The same, with errors that point into `text`, which must be the text that was parsed.
    pub(crate) fn evaluate_at(&self, variables: &[IBig], text: Text) -> Result<IBig> {
        self.run(variables).map_err(|(error, step)| text.slice(self.spans[step].clone()).locate(error))
    }

    pub(super) fn run<N: Number>(&self, variables: &[IBig]) -> Result<N, (Error, usize)> {
        let (mut below, mut top, mut next) = (Vec::new(), N::default(), 0);
        while let Some(&step) = self.steps.get(next) {
            let here = next;
            next += 1;
            match step {
                Step::Small(value) => below.push(std::mem::replace(&mut top, IBig::from(value).into())),
                Step::Large(index) => {
                    below.push(std::mem::replace(&mut top, self.large[index].clone().into()))
                }
                Step::Variable(slot) => {
                    below.push(std::mem::replace(&mut top, variables[slot].clone().into()))
                }
                Step::Unary(operator) => top = N::unary(operator, top).map_err(|error| (error, here))?,
                Step::Binary(operator) => {
                    let value = N::binary(operator, below.pop().unwrap_or_default(), top);
                    top = value.map_err(|error| (error, here))?;
                }
                Step::JumpIf(truth, target) if top.is_false() != truth => next = target,
                Step::JumpIf(..) => top = below.pop().unwrap_or_default(),
            }
        }
        Ok(top)
    }

    /// The value in machine words, with no allocation. `None` means that only [`Expr::evaluate`] can
    /// tell: something overflowed, or is an error.
    #[inline]
    pub fn evaluate_small(&self, variables: &[i64]) -> Option<i64> {
        if let [Step::Variable(slot)] = self.steps[..] {
            return Some(variables[slot]);
        }
        let (mut below, mut depth, mut top, mut next) = ([0_i64; 16], 0, 0, 0);
        while let Some(&step) = self.steps.get(next) {
            next += 1;
            match step {
                Step::Small(value) => (*below.get_mut(depth)?, top, depth) = (top, value, depth + 1),
                Step::Variable(slot) => {
                    (*below.get_mut(depth)?, top, depth) = (top, variables[slot], depth + 1)
                }
                Step::Large(_) => return None,
                Step::Unary(operator) => top = operator.small(top)?,
                Step::Binary(operator) => (top, depth) = (operator.small(below[depth - 1], top)?, depth - 1),
                Step::JumpIf(truth, target) if (top != 0) == truth => next = target,
                Step::JumpIf(..) => (top, depth) = (below[depth - 1], depth - 1),
            }
        }
        Some(top)
    }
}

impl Unary {
    pub(super) fn exact(self, value: IBig) -> Result<IBig> {
        Ok(match self {
            Self::Negate => -value,
            Self::Not => u8::from(value.is_zero()).into(),
            Self::Abs => value.abs(),
            Self::Isqrt if value < IBig::ZERO => {
                return Err(Error::input("a negative number has no square root"));
            }
            Self::Isqrt => value.unsigned_abs().sqrt().into(),
        })
    }

    #[inline]
    fn small(self, value: i64) -> Option<i64> {
        match self {
            Self::Negate => value.checked_neg(),
            Self::Not => Some((value == 0).into()),
            Self::Abs => value.checked_abs(),
            Self::Isqrt => value.checked_isqrt(),
        }
    }
}

impl Comparison {
    #[inline]
    pub(super) fn holds(self, ordering: Ordering) -> bool {
        match self {
            Self::Less => ordering.is_lt(),
            Self::AtMost => ordering.is_le(),
            Self::Equal => ordering.is_eq(),
            Self::NotEqual => ordering.is_ne(),
            Self::AtLeast => ordering.is_ge(),
            Self::Greater => ordering.is_gt(),
        }
    }
}

impl Binary {
    pub(super) fn exact(self, left: IBig, right: IBig) -> Result<IBig> {
        Ok(match self {
            Self::Add => left + right,
            Self::Subtract => left - right,
            Self::Multiply => left * right,
            Self::Divide | Self::FloorDivide | Self::Remainder => {
                if right.is_zero() {
                    return Err(Error::input("division by zero"));
                }
                let (quotient, rest) = left.div_rem(&right);
                let rounded_up = !rest.is_zero() && rest.sign() != right.sign();
                match self {
                    Self::Divide if !rest.is_zero() => {
                        let error = Error::input("this division does not come out exact");
                        return Err(error.with_help("`//` rounds down"));
                    }
                    Self::Remainder if rounded_up => rest + right,
                    Self::Remainder => rest,
                    _ => quotient - u8::from(rounded_up),
                }
            }
            Self::Power => return power(left, right),
            Self::Gcd => number::gcd(&left.unsigned_abs(), &right.unsigned_abs()).into(),
            Self::Lcm => number::lcm(&left.unsigned_abs(), &right.unsigned_abs()).into(),
            Self::Min => left.min(right),
            Self::Max => left.max(right),
            Self::Compare(comparison) => comparison.holds(left.cmp(&right)).into(),
        })
    }

    #[inline]
    fn small(self, left: i64, right: i64) -> Option<i64> {
        let gcd = || match left {
            0 => right.checked_abs(),
            _ => i64::try_from(crate::ops::Gcd::gcd(left.unsigned_abs(), right.unsigned_abs())).ok(),
        };
        match self {
            Self::Add => left.checked_add(right),
            Self::Subtract => left.checked_sub(right),
            Self::Multiply => left.checked_mul(right),
            Self::Divide => (left.checked_rem(right)? == 0).then(|| left / right),
            // With a positive divisor, Euclid's division rounds as Python's does.
            Self::FloorDivide => (right > 0).then(|| left.div_euclid(right)),
            Self::Remainder => (right > 0).then(|| left.rem_euclid(right)),
            Self::Power => left.checked_pow(right.try_into().ok()?),
            Self::Gcd => gcd(),
            Self::Lcm => left.checked_div(gcd()?)?.checked_mul(right)?.checked_abs(),
            Self::Min => Some(left.min(right)),
            Self::Max => Some(left.max(right)),
            Self::Compare(comparison) => Some(comparison.holds(left.cmp(&right)).into()),
        }
    }
}

/// Refuses a power past the limit before computing it.
fn power(base: IBig, exponent: IBig) -> Result<IBig> {
    if exponent < IBig::ZERO {
        return Err(Error::input("a negative power is not a whole number"));
    }
    let bits = (&base).unsigned_abs().bit_len();
    if bits <= 1 && !exponent.is_zero() {
        return Ok(base.pow(2 - usize::from(exponent.bit(0))));
    }
    match usize::try_from(exponent) {
        Ok(exponent) if exponent.saturating_mul(bits.saturating_sub(1)) <= MAX_BITS => Ok(base.pow(exponent)),
        _ => Err(past_limit()),
    }
}
