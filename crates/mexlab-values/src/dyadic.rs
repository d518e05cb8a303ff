//! Exact dyadic rationals of any size: the numbers among the short games.

use std::{
    cmp::Ordering,
    fmt,
    ops::{Add, Neg, Sub},
};

use mexlab_core::{
    IBig, UBig,
    ops::{BitTest, UnsignedAbs},
};

/// An integer over a power of two, in lowest terms.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Dyadic {
    numerator: IBig,
    exponent: usize,
}

impl Dyadic {
    /// Zero.
    pub const ZERO: Self = Self { numerator: IBig::ZERO, exponent: 0 };

    /// `numerator` / 2^`exponent`.
    pub fn new(numerator: impl Into<IBig>, exponent: usize) -> Self {
        let numerator = numerator.into();
        let spare = numerator.trailing_zeros().map_or(exponent, |zeros| zeros.min(exponent));
        Self { numerator: numerator >> spare, exponent: exponent - spare }
    }

    /// The quotient, or none unless it is dyadic.
    pub fn ratio(numerator: &IBig, denominator: &UBig) -> Option<Self> {
        let exponent = denominator.trailing_zeros()?;
        let odd = IBig::from(denominator >> exponent);
        (numerator % &odd).is_zero().then(|| Self::new(numerator / odd, exponent))
    }

    /// The numerator in lowest terms.
    pub fn numerator(&self) -> &IBig {
        &self.numerator
    }

    /// The denominator is 2 to this power.
    pub fn exponent(&self) -> usize {
        self.exponent
    }

    /// Whether the denominator is 1.
    pub fn is_integer(&self) -> bool {
        self.exponent == 0
    }

    /// The greatest integer that is not greater.
    pub fn floor(&self) -> IBig {
        &self.numerator >> self.exponent
    }

    /// Half of this number.
    #[must_use]
    pub fn half(&self) -> Self {
        Self::new(self.numerator.clone(), self.exponent + 1)
    }

    /// A close float, for pictures.
    pub fn to_f64(&self) -> f64 {
        let dropped = self.exponent.saturating_sub(900);
        (&self.numerator >> dropped).to_f64().value() / 2_f64.powi((self.exponent - dropped) as i32)
    }

    /// The same number as a float, or NaN if no float is surely the same.
    pub(crate) fn exact_f64(&self) -> f64 {
        if self.numerator.bit_len() <= 52 && self.exponent <= 900 { self.to_f64() } else { f64::NAN }
    }

    /// The day on which this number is born.
    pub(crate) fn birthday(&self) -> UBig {
        let whole = (&self.numerator).unsigned_abs() >> self.exponent;
        if self.is_integer() { whole } else { whole + self.exponent + 1_u8 }
    }

    /// The numerator over 2^`exponent`, which is no less than this number's own denominator.
    fn scaled(&self, exponent: usize) -> IBig {
        &self.numerator << (exponent - self.exponent)
    }

    /// The simplest number between two ends, each with whether it is excluded. The interval is not empty.
    pub(crate) fn simplest(low: Option<(&Self, bool)>, high: Option<(&Self, bool)>) -> Self {
        // One bit finer than both ends, an open interval holds a point and can be closed.
        let exponent = low.iter().chain(&high).map(|(end, _)| end.exponent + 1).max().unwrap_or(0);
        let low = low.map(|(end, open)| end.scaled(exponent) + u8::from(open));
        let high = high.map(|(end, open)| end.scaled(exponent) - u8::from(open));
        let positive = |low: IBig, high: Option<IBig>| {
            let below = low - 1_u8;
            let free = high.map_or(exponent, |high| ((&below ^ high).bit_len() - 1).min(exponent));
            Self::new(((below >> free) + 1_u8) << free, exponent)
        };
        match (low, high) {
            (Some(low), high) if low > IBig::ZERO => positive(low, high),
            (low, Some(high)) if high < IBig::ZERO => -&positive(-high, low.map(Neg::neg)),
            _ => Self::ZERO,
        }
    }
}

impl<T: Into<IBig>> From<T> for Dyadic {
    fn from(integer: T) -> Self {
        Self { numerator: integer.into(), exponent: 0 }
    }
}

impl Ord for Dyadic {
    fn cmp(&self, other: &Self) -> Ordering {
        let exponent = self.exponent.max(other.exponent);
        self.scaled(exponent).cmp(&other.scaled(exponent))
    }
}

impl PartialOrd for Dyadic {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Add for &Dyadic {
    type Output = Dyadic;

    fn add(self, other: Self) -> Dyadic {
        let exponent = self.exponent.max(other.exponent);
        Dyadic::new(self.scaled(exponent) + other.scaled(exponent), exponent)
    }
}

impl Sub for &Dyadic {
    type Output = Dyadic;

    fn sub(self, other: Self) -> Dyadic {
        self.add(&other.neg())
    }
}

impl Neg for &Dyadic {
    type Output = Dyadic;

    fn neg(self) -> Dyadic {
        Dyadic { numerator: -&self.numerator, exponent: self.exponent }
    }
}

impl fmt::Display for Dyadic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.exponent {
            0 => write!(f, "{}", self.numerator),
            exponent => write!(f, "{}/{}", self.numerator, UBig::ONE << exponent),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_simplest_number_is_the_first_born() {
        let all: Vec<Dyadic> = (-64..=64).map(|sixteenths| Dyadic::new(sixteenths, 4)).collect();
        let ends =
            || (-24..=24).flat_map(|eighths| [true, false].map(|open| (Dyadic::new(eighths, 3), open)));
        for ((low, low_open), (high, high_open)) in ends().flat_map(|a| ends().map(move |b| (a.clone(), b))) {
            let inside = |x: &&Dyadic| {
                (**x > low || !low_open && **x == low) && (**x < high || !high_open && **x == high)
            };
            if let Some(first) = all.iter().filter(inside).min_by_key(|x| x.birthday()) {
                assert_eq!(&Dyadic::simplest(Some((&low, low_open)), Some((&high, high_open))), first);
            }
        }
    }

    #[test]
    fn only_a_dyadic_quotient_is_taken() {
        let ratio = |top: i32, bottom: u32| Dyadic::ratio(&top.into(), &bottom.into()).map(|x| x.to_string());
        assert_eq!([ratio(-9, 12), ratio(1, 3), ratio(1, 0)], [Some("-3/4".to_owned()), None, None]);
        assert_eq!(Dyadic::new(-3, 2).floor(), IBig::NEG_ONE);
    }
}
