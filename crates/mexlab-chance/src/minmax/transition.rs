//! Where Bob's chance turns from small to large, as computed curves and sampled boards show it.

use mexlab_core::{Budget, Result};

use super::{MinMax, Variant};
use crate::{number::ratio, sampler::Estimate};

/// The p at which the winner changes, as the rounds grow.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Threshold {
    /// That of the tree, which is known.
    Exact(f64),
    /// Where the medians of three sizes head, if their steps shrink geometrically and if they shrink like 1/n.
    Extrapolated {
        /// The lesser guess.
        low: f64,
        /// The greater guess.
        high: f64,
    },
}

impl MinMax {
    /// The threshold, given this game's own median. None if the game is too short to extrapolate from.
    pub fn threshold(self, median: f64, budget: &Budget) -> Result<Option<Threshold>> {
        if self.variant == Variant::Tree {
            return Ok(Some(Threshold::Exact((3.0 - 5_f64.sqrt()) / 2.0)));
        }
        let step = self.rounds / 6;
        if step == 0 {
            return Ok(None);
        }
        let earlier = |back| Self { rounds: self.rounds - back, ..self }.curve(budget)?.point(0.5);
        let before = earlier(step)?;
        let first = earlier(2 * step)?;
        let geometric = median - (median - before).powi(2) / (median - 2.0 * before + first);
        let harmonic = median + (median - before) * (self.rounds - step) as f64 / step as f64;
        Ok(Some(Threshold::Extrapolated { low: geometric.min(harmonic), high: geometric.max(harmonic) }))
    }

    /// The games of a quarter, a half, three quarters and all of the rounds, without repeats.
    pub fn quarters(self) -> Vec<Self> {
        let mut sizes = Vec::from_iter((1..=4).map(|quarter| (self.rounds * quarter).div_ceil(4)));
        sizes.dedup();
        sizes.into_iter().map(|rounds| Self { rounds, ..self }).collect()
    }

    /// Each whole percentage p with Bob's chance.
    pub fn by_percent(self, budget: &Budget) -> Result<Vec<(f64, f64)>> {
        let curve = self.curve(budget)?;
        (0..=100).map(|at| Ok((f64::from(at) / 100.0, curve.at(&ratio(at, 100_u8))?))).collect()
    }

    /// How many boards to sample unasked: 10,000, or fewer where that would take more than some seconds.
    pub fn usual_samples(self) -> u64 {
        let cost = self.outcomes().max((self.rounds as f64).powi(3) / 10.0);
        (1e9 / cost).clamp(100.0, 10_000.0) as u64
    }
}

/// The p at which each sampled board turns to Bob, in increasing order, as [`MinMax::sample`] gives them.
#[derive(Clone, Copy, Debug)]
pub struct TurningPoints<'a>(pub &'a [f64]);

impl TurningPoints<'_> {
    /// Bob's chance at `p`.
    pub fn chance(self, p: f64) -> Estimate {
        Estimate::share(self.0.partition_point(|&point| point < p), self.0.len())
    }

    /// The p at which Bob wins this share of the boards.
    pub fn quantile(self, share: f64) -> f64 {
        self.0[((share * self.0.len() as f64) as usize).min(self.0.len() - 1)]
    }

    /// The p at which the game is even.
    pub fn median(self) -> Estimate {
        // The rank of the true median has the standard deviation sqrt(count)/2.
        let reach = 1.0 / (self.0.len() as f64).sqrt();
        let standard_error = (self.quantile(0.5 + reach) - self.quantile(0.5 - reach)) / 4.0;
        Estimate { mean: self.quantile(0.5), standard_error }
    }
}
