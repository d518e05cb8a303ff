//! Integers as people type them, and a little arithmetic that the big-integer library lacks.

use crate::{
    Error, IBig, Result, Text, UBig,
    expr::{Expr, Names},
    ops::{BitTest, Gcd},
};

/// The most decimal digits that an integer may have.
pub const MAX_DIGITS: usize = 100_000;

/// The bit length of 10^`MAX_DIGITS`.
pub(crate) const MAX_BITS: usize = 332_193;

pub(crate) const LARGE_NUMBERS: &str = "write a large number as 1200000, 1_200_000 or 1.2e6";

/// The groups of digits of `text`, if it is written as a number with its thousands marked.
pub(crate) fn thousands(text: &str) -> Option<Vec<&str>> {
    let mark = text.chars().find(|letter| !letter.is_ascii_digit()).filter(|mark| ", '".contains(*mark))?;
    let fits = |(at, group): (usize, &str)| {
        let shaped = if at == 0 {
            (1..=3).contains(&group.len()) && !group.starts_with('0')
        } else {
            group.len() == 3
        };
        shaped && group.bytes().all(|byte| byte.is_ascii_digit())
    };
    text.split(mark).enumerate().all(fits).then(|| text.split(mark).collect())
}

/// The refusal of an integer that is too long.
pub fn past_limit() -> Error {
    Error::input("this number is past the limit of 100,000 digits")
}

/// Refuses an integer that is too long.
pub fn within_limit<T: BitTest>(value: T) -> Result<T> {
    if value.bit_len() > MAX_BITS { Err(past_limit()) } else { Ok(value) }
}

/// The greatest common divisor, with gcd(0, 0) = 0.
pub fn gcd(a: &UBig, b: &UBig) -> UBig {
    if a.is_zero() { b.clone() } else { a.gcd(b) }
}

/// The least common multiple.
pub fn lcm(a: &UBig, b: &UBig) -> UBig {
    if a.is_zero() { UBig::ZERO } else { a / gcd(a, b) * b }
}

/// The numerators over the least common denominator, and that denominator.
pub fn integers<'a>(values: impl Iterator<Item = &'a crate::Fraction> + Clone) -> (Vec<IBig>, UBig) {
    let common = values.clone().fold(UBig::ONE, |common, value| lcm(&common, value.denominator()));
    (values.map(|value| value.numerator() * (&common / value.denominator())).collect(), common)
}

/// The minimum excludant: the least natural number that is not among `values`.
///
/// ```
/// assert_eq!(mexlab_core::number::mex([3, 0, 1, 1].into_iter()), 2);
/// ```
pub fn mex(values: impl Iterator<Item = u32> + Clone) -> u32 {
    let mut seen = vec![false; values.clone().count()];
    for value in values {
        if let Some(seen) = seen.get_mut(value as usize) {
            *seen = true;
        }
    }
    seen.iter().take_while(|&&seen| seen).count() as u32
}

/// The distinct prime factors of `n`, in increasing order, by trial division.
pub fn prime_factors(mut n: u64) -> Vec<u64> {
    let (mut factors, mut trial) = (Vec::new(), 2);
    while trial <= n / trial {
        if n.is_multiple_of(trial) {
            factors.push(trial);
            while n.is_multiple_of(trial) {
                n /= trial;
            }
        }
        trial += 1 + trial % 2;
    }
    factors.extend((n > 1).then_some(n));
    factors
}

impl Text<'_> {
    /// Reads an integer expression such as `1e6` or `10^30+7`.
    pub fn integer(self) -> Result<IBig> {
        // Sets from files hold millions of plain numbers.
        if let (Ok(plain), false) = (self.as_str().parse::<u64>(), self.as_str().starts_with('0')) {
            return Ok(plain.into());
        }
        let text = self.unquoted();
        if let Some(groups) = thousands(text.as_str()) {
            // No list is written with a 0 before a number.
            if let Some(Ok(whole)) = groups[1..]
                .iter()
                .any(|group| group.starts_with('0'))
                .then(|| groups.concat().parse::<IBig>())
            {
                return within_limit(whole).map_err(|error| text.locate(error));
            }
            let error = text.error(format!("`{text}` is ambiguous: it could be one number or several"));
            return Err(error.with_help(LARGE_NUMBERS));
        }
        Expr::parse(text, &Names::default())?.evaluate_at(&[], text)
    }

    /// Reads an integer that is not negative. `what` names it in errors, as in "a heap".
    pub fn natural(self, what: &str) -> Result<UBig> {
        UBig::try_from(self.integer()?).map_err(|_| self.error(format!("{what} cannot be negative")))
    }

    /// Reads a positive integer.
    pub fn positive(self, what: &str) -> Result<UBig> {
        let value = UBig::try_from(self.integer()?).ok().filter(|value| !value.is_zero());
        value.ok_or_else(|| self.error(format!("{what} must be positive, and `{self}` is not")))
    }

    /// Reads an integer in `least..=most`.
    pub fn bounded(self, what: &str, least: u64, most: u64) -> Result<u64> {
        let value = self.integer()?;
        if value < IBig::from(least) {
            return Err(self.error(format!("{what} must be at least {least}")));
        }
        let value = u64::try_from(value).ok().filter(|&value| value <= most);
        value.ok_or_else(|| self.error(format!("{what} is past the limit of {most}")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn factors_are_found() {
        assert_eq!(prime_factors(1), [] as [u64; 0]);
        assert_eq!(prime_factors(2 * 2 * 9 * 49 * 101), [2, 3, 7, 101]);
    }

    #[test]
    fn the_bit_limit_matches_the_digit_limit() {
        assert_eq!(UBig::from(10_u8).pow(MAX_DIGITS).bit_len(), MAX_BITS);
    }
}
