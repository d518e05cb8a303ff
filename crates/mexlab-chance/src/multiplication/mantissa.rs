//! How near a strategy comes to Benford's law.

use mexlab_core::{Budget, Result};

use super::{Guarantee, Multiplication};

/// The longest numbers that Benford's strategy is taken to.
pub const MOST_DIGITS: u32 = 1000;

/// Benford's strategy is swept if its numbers, times the winning intervals, are at most this many.
const MOST_SWEPT: u64 = 1_000_000;

impl Multiplication {
    /// The fewest digits with which Benford's strategy comes within `tolerance` of the value.
    pub fn digits_within(&self, tolerance: f64) -> Option<u32> {
        (1..=MOST_DIGITS).find(|&digits| self.benford_error(digits) <= tolerance)
    }

    /// Whether [`Multiplication::benford_guarantee`] is quick.
    pub fn can_sweep(&self, digits: u32) -> bool {
        let intervals = self.intervals().len().max(1) as u64;
        self.numbers(digits).is_ok_and(|numbers| numbers.end * intervals <= MOST_SWEPT)
    }

    /// The best replies to Benford's strategy on numbers of this many digits.
    pub fn benford_guarantee(&self, digits: u32, budget: &Budget) -> Result<Guarantee<f64>> {
        self.guarantee(&self.benford(digits, budget)?, budget)
    }
}

/// The corners of the distribution function of the mantissa, for a strategy of numbers with their weights.
pub fn mantissa_distribution(base: u64, choices: impl Iterator<Item = (f64, f64)>) -> Vec<(f64, f64)> {
    let base = base as f64;
    let mantissa = |number: f64| number / base.powf((number.log(base) + 1e-12).floor());
    let mut steps = Vec::from_iter(choices.map(|(number, weight)| (mantissa(number), weight)));
    steps.sort_by(|a, b| a.0.total_cmp(&b.0));
    let corners = steps.into_iter().scan(0.0, |total, (place, weight)| {
        *total += weight;
        Some([(place, *total - weight), (place, *total)])
    });
    corners.flatten().chain([(base, 1.0)]).collect()
}
