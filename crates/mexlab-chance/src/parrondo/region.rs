//! The Parrondo region: the coins (p0, p1 = p2, p3) in the unit cube for which the effect occurs.

use mexlab_core::{Budget, Error, Known, Result, Status};
use rayon::prelude::*;

use super::{Coins, Effect, Parrondo, Precision, Ring, Schedule};
use crate::{Fraction, number::ratio, sampler::Sampler};

/// The points of one sample of the volume.
const LATTICE: u64 = 1021;

impl Ring {
    fn effect(&self, [p0, p1, p3]: [Fraction; 3], schedule: &Schedule, budget: &Budget) -> Result<Effect> {
        let coins = Coins([p0, p1.clone(), p1, p3]);
        let sign = |schedule| {
            let precision = Precision { exact_states: 0, tolerance: 1e-10 };
            let mean = self.mean(Parrondo { coins: &coins, schedule, start: None }, precision, budget)?;
            if mean.claim.status != Status::Proved {
                budget.check()?;
            }
            // Exchanging winners and losers negates the mean, so coins that it fixes are fair.
            let fair = (&coins.0[0] + &coins.0[3]).is_one() && coins.0[1] == ratio(1, 2_u8);
            Ok::<_, Error>(mean.sign().or(fair.then_some(std::cmp::Ordering::Equal)))
        };
        Effect::of(sign(&Schedule::B)?, sign(schedule)?).ok_or_else(|| {
            Error::budget(format!(
                "a mean at p0, p1, p3 = {}, {}, {} is too near 0 to sign",
                coins.0[0], coins.0[1], coins.0[3]
            ))
        })
    }

    /// The effect at the centres of a grid with `side` cells each way. p1 runs fastest, then p0, then p3.
    pub fn region_grid(&self, schedule: &Schedule, side: usize, budget: &Budget) -> Result<Vec<Effect>> {
        let task = budget.task("points", Some(side.pow(3) as u64));
        let effect = |at: usize| {
            task.advance(1)?;
            let point =
                [at / side % side, at % side, at / side / side].map(|cell| ratio(2 * cell + 1, 2 * side));
            self.effect(point, schedule, budget)
        };
        (0..side.pow(3)).into_par_iter().map(effect).collect()
    }

    /// Estimates of the volume, each from a lattice at a random shift, which errs less than random points.
    pub fn region_volumes(
        &self,
        schedule: &Schedule,
        sampler: Sampler,
        budget: &Budget,
    ) -> Result<Known<Vec<f64>>> {
        const FINE: u64 = 1 << 30;

        sampler.draw(budget, |rng| {
            let (axes, mut inside) = ([1, 306, 725].map(|step| (step, rng.u64(..LATTICE * FINE))), 0);
            for at in 0..LATTICE {
                let point = axes.map(|(step, shift)| {
                    ratio(((at * step * FINE + shift) % (LATTICE * FINE)) | 1, LATTICE * FINE)
                });
                inside += u32::from(self.effect(point, schedule, budget)? == Effect::Parrondo);
            }
            Ok(f64::from(inside) / LATTICE as f64)
        })
    }
}
