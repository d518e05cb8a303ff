//! Seeded sampling. Each sample has a stream of its own, so the thread count changes nothing.

use fastrand::Rng;
use mexlab_core::{Budget, Claim, Known, Result, Status};
use rayon::prelude::*;

/// How many samples to draw, and from which seed.
#[derive(Clone, Copy, Debug)]
pub struct Sampler {
    /// The number of independent samples.
    pub samples: u64,
    /// The seed.
    pub seed: u64,
}

/// A mean of independent samples.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    /// The mean.
    pub mean: f64,
    /// Its standard error.
    pub standard_error: f64,
}

/// The finaliser of SplitMix64.
fn scramble(seed: u64) -> u64 {
    let seed = (seed ^ seed >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let seed = (seed ^ seed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    seed ^ seed >> 31
}

impl Sampler {
    /// Draws the samples. A stop after two or more gives those, with the status unknown.
    pub fn draw<T: Send>(
        self,
        budget: &Budget,
        one: impl Fn(&mut Rng) -> Result<T> + Sync,
    ) -> Result<Known<Vec<T>>> {
        budget.admit(self.samples as f64 * 2.0 * size_of::<T>() as f64, "the list of samples")?;
        let (task, mut drawn) = (budget.task("samples", Some(self.samples)), Vec::new());
        while (drawn.len() as u64) < self.samples {
            let first = drawn.len() as u64;
            let batch: Vec<Result<T>> = (first..self.samples.min(first + first.clamp(32, 4096)))
                .into_par_iter()
                .map(|index| {
                    budget.check()?;
                    let sample = one(&mut Rng::with_seed(scramble(scramble(self.seed).wrapping_add(index))))?;
                    task.advance(1).map(|()| sample)
                })
                .collect();
            for sample in batch {
                match sample {
                    Ok(sample) => drawn.push(sample),
                    Err(error) if drawn.len() < 2 => return Err(error),
                    Err(error) => return Ok(Claim::stopped("sampling", error)?.of(drawn)),
                }
            }
        }
        Ok(Claim::new(Status::Estimated, "sampling").of(drawn))
    }
}

impl Estimate {
    /// The mean of two or more values.
    pub fn of(values: &[f64]) -> Self {
        let count = values.len() as f64;
        let mean = values.iter().sum::<f64>() / count;
        let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
        Self { mean, standard_error: (squares / count / (count - 1.0)).sqrt() }
    }

    /// The share of `hits` in `count`. Two imagined hits and misses keep the error above 0 when all agree.
    pub fn share(hits: usize, count: usize) -> Self {
        let (padded, total) = ((hits + 2) as f64, (count + 4) as f64);
        Self {
            mean: hits as f64 / count as f64,
            standard_error: (padded * (total - padded) / total.powi(3)).sqrt(),
        }
    }
}

/// Checks that the mean of a simulation lies within four standard errors of `expected`.
#[cfg(test)]
#[track_caller]
pub(crate) fn assert_simulates(expected: f64, one: impl Fn(&mut Rng) -> f64 + Sync) {
    let drawn = Sampler { samples: 40_000, seed: 7 }.draw(&Budget::new(), |rng| Ok(one(rng))).unwrap();
    let estimate = Estimate::of(&drawn.value);
    assert!(
        (estimate.mean - expected).abs() <= 4.0 * estimate.standard_error,
        "{estimate:?}, not {expected}"
    );
}
