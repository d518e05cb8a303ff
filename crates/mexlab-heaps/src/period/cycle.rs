//! A preperiod with its period.

use std::fmt::Display;

use mexlab_core::UBig;

/// The most terms that are written out as a pattern.
pub const MAX_PATTERN: usize = 10_000;

/// Where a sequence starts to repeat, and how often it does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cycle {
    /// The number of terms before the periodic part.
    pub preperiod: UBig,
    /// The length of the period.
    pub period: UBig,
}

impl Cycle {
    /// The cycle with these lengths.
    pub fn new(preperiod: impl Into<UBig>, period: impl Into<UBig>) -> Self {
        Self { preperiod: preperiod.into(), period: period.into() }
    }

    /// The number of terms to the end of the first period.
    pub fn length(&self) -> UBig {
        &self.preperiod + &self.period
    }

    /// That number, if it is at most `most`.
    pub fn length_within(&self, most: usize) -> Option<usize> {
        usize::try_from(self.length()).ok().filter(|&length| length <= most)
    }

    /// The first index from which the same terms follow as from `index`.
    pub fn reduce(&self, index: &UBig) -> UBig {
        if *index < self.preperiod {
            index.clone()
        } else {
            (index - &self.preperiod) % &self.period + &self.preperiod
        }
    }

    /// The sequence as `preperiod(period)`, with commas if any term takes more than one character. None if
    /// that is past [`MAX_PATTERN`] terms, or `terms` are too few.
    pub fn pattern<T: Display>(&self, terms: impl IntoIterator<Item = T>) -> Option<String> {
        let length = self.length_within(MAX_PATTERN)?;
        let words: Vec<String> = terms.into_iter().take(length).map(|term| term.to_string()).collect();
        let separator = if words.iter().any(|word| word.chars().count() > 1) { "," } else { "" };
        let (before, period) = words.get(..length)?.split_at(usize::try_from(&self.preperiod).ok()?);
        Some(format!("{}({})", before.join(separator), period.join(separator)))
    }
}
