//! Arithmetic that runs on fractions and floats alike.

use std::ops::{Add, Div, Mul, Sub};

pub(crate) use mexlab_core::number::integers;
use mexlab_core::{IBig, Result, Text, UBig, ops::BitTest};

use crate::Fraction;

/// A float, or an exact fraction.
pub trait Number:
    Clone
    + Send
    + Sync
    + PartialOrd
    + for<'a> Add<&'a Self, Output = Self>
    + for<'a> Sub<&'a Self, Output = Self>
    + for<'a> Mul<&'a Self, Output = Self>
    + for<'a> Div<&'a Self, Output = Self>
{
    /// The nearest to this fraction.
    fn of(exact: &Fraction) -> Self;
    /// This integer.
    fn whole(value: i32) -> Self;
    /// The nearest float.
    fn near(&self) -> f64;
    /// The memory that it takes.
    fn bytes(&self) -> usize {
        size_of::<Self>()
    }
}

impl Number for f64 {
    fn of(exact: &Fraction) -> Self {
        exact.near()
    }
    fn whole(value: i32) -> Self {
        value.into()
    }
    fn near(&self) -> f64 {
        *self
    }
}

impl Number for Fraction {
    fn of(exact: &Fraction) -> Self {
        exact.clone()
    }
    fn whole(value: i32) -> Self {
        value.into()
    }
    fn near(&self) -> f64 {
        self.to_f64().value()
    }
    fn bytes(&self) -> usize {
        size_of::<Self>() + self.denominator().bit_len() / 4
    }
}

/// The fraction `top`/`bottom`. The bottom is not 0.
pub fn ratio(top: impl Into<IBig>, bottom: impl Into<UBig>) -> Fraction {
    Fraction::from_parts(top.into(), bottom.into())
}

pub(crate) fn sum<T: Number>(terms: impl IntoIterator<Item = T>) -> T {
    terms.into_iter().fold(T::whole(0), |total, term| total + &term)
}

/// Refuses probabilities, read from `text`, that do not sum to 1.
pub(crate) fn check_total(text: Text, weights: &[Fraction]) -> Result<()> {
    let total = sum(weights.iter().cloned());
    if total.is_one() {
        Ok(())
    } else {
        let error = text.error(format!("the probabilities sum to {total}, not 1"));
        Err(if (total.near() - 1.0).abs() < 0.02 {
            error.with_help("write a rounded one as a fraction, such as 1/3")
        } else {
            error
        })
    }
}

/// Where `f` rises through 0 between `low` and `high`, to within `tolerance`, by the Illinois method.
pub(crate) fn rising_root(
    mut f: impl FnMut(f64) -> Result<f64>,
    (mut low, mut high): (f64, f64),
    tolerance: f64,
) -> Result<f64> {
    let (mut below, mut above, mut was_low) = (f(low)?, f(high)?, None);
    while high - low > tolerance {
        let guess = low + (high - low) * below / (below - above);
        let guess = if guess > low && guess < high { guess } else { low.midpoint(high) };
        let value = f(guess)?;
        let damping = if was_low == Some(value < 0.0) { 0.5 } else { 1.0 };
        was_low = Some(value < 0.0);
        match value {
            0.0 => return Ok(guess),
            ..0.0 => (low, below, above) = (guess, value, above * damping),
            _ => (high, above, below) = (guess, value, below * damping),
        }
    }
    Ok(low.midpoint(high))
}

/// The logarithm of n!, less that of (n/e)^n.
pub(crate) fn stirling_rest(n: f64) -> f64 {
    if n < 16.0 {
        return ((1..=n as u32).map(f64::from).product::<f64>() / n.powf(n)).ln() + n;
    }
    let small = 1.0 / (n * n);
    let series = 1.0 / 12.0 - small * (1.0 / 360.0 - small * (1.0 / 1260.0 - small / 1680.0));
    0.5 * (std::f64::consts::TAU * n).ln() + series / n
}

/// The logarithm of Pr(Poisson(`mean`) = `count`), in a form that cancels no large terms.
pub(crate) fn log_poisson(count: f64, mean: f64) -> f64 {
    if count == 0.0 {
        return -mean;
    }
    count - mean - count * ((count - mean) / mean).ln_1p() - stirling_rest(count)
}

#[cfg(test)]
pub(crate) fn read(typed: &str) -> Fraction {
    mexlab_core::Source::new(typed).text().fraction().unwrap()
}
