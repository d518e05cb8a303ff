//! The biased-coin race. Two players toss one coin in turn, for alpha points on tails and alpha + beta on
//! heads. The first to reach the target wins.
//!
//! The numbers of tosses that they need are independent copies of one count T, and the first player takes
//! the ties. So he wins with probability I = 1/2 + (1/2) sum Pr(T = k)^2.

mod polynomial;
#[cfg(test)]
mod tests;

use mexlab_core::{Budget, Claim, Error, IBig, Result};
pub use polynomial::Polynomial;
use rayon::prelude::*;

use crate::{
    Fraction,
    number::{integers, log_poisson, rising_root},
};

/// The most tosses that a race may need.
const MOST_TOSSES: i128 = 100_000_000;

/// A race, with its three constants scaled to integers.
#[derive(Clone, Copy, Debug)]
pub struct Race {
    target: i128,
    alpha: i128,
    beta: i128,
}

/// The largest target at which the tests compare the limit with the race itself.
const CONFIRMED_TARGET: u16 = 10_000;

impl Race {
    /// The grounds of [`Race::limit`].
    pub fn limit_claim() -> Claim {
        Claim::formula("asymptotic", format!("four pairs of scores at targets up to {CONFIRMED_TARGET}"))
    }

    /// Whether [`Race::polynomial`] is quick.
    pub fn is_short(&self) -> bool {
        let (fewest, most) = self.tosses();
        most <= 200 || fewest == most && most < 5000
    }

    /// The race with these positive constants.
    pub fn new(target: &Fraction, alpha: &Fraction, beta: &Fraction) -> Result<Self> {
        let scaled = integers([target, alpha, beta].into_iter()).0;
        let small = |at: usize| i128::try_from(&scaled[at]).ok().filter(|value| (1..1 << 96).contains(value));
        let (Some(target), Some(alpha), Some(beta)) = (small(0), small(1), small(2)) else {
            return Err(Error::input(
                "the target and the scores must be positive, and below 2^96 when scaled to integers",
            ));
        };
        if target > MOST_TOSSES * alpha {
            return Err(Error::input(format!("the target is past the limit of {MOST_TOSSES} times alpha")));
        }
        Ok(Self { target, alpha, beta })
    }

    /// The fewest and the most tosses that a player can need.
    pub fn tosses(&self) -> (usize, usize) {
        let needed = |score: i128| ((self.target + score - 1) / score) as usize;
        (needed(self.alpha + self.beta), needed(self.alpha))
    }

    /// The heads needed to finish within this many tosses.
    fn heads(&self, tosses: usize) -> i128 {
        (self.target - tosses as i128 * self.alpha + self.beta - 1).div_euclid(self.beta)
    }

    /// The first player's chance as a polynomial in the bias.
    pub fn polynomial(&self, budget: &Budget) -> Result<Polynomial> {
        let (fewest, most) = self.tosses();
        budget.admit(2.0 * (most as f64).powi(2), "the polynomial")?;
        let task = budget.task("tosses", Some((most - fewest + 1) as u64));
        let (mut twice, mut earlier) = (vec![IBig::ZERO; 2 * most + 1], vec![IBig::ZERO; most + 1]);
        twice[0] = IBig::ONE;
        for tosses in fewest..=most {
            task.advance(1)?;
            // Pr(h or more heads in k) is the sum over j >= h of (-1)^(j-h) C(j-1, h-1) C(k, j) p^j.
            let (heads, mut within) = (self.heads(tosses).max(0) as usize, vec![IBig::ZERO; most + 1]);
            within[heads] = (0..heads).fold(IBig::ONE, |ways, at| ways * (tosses - at) / (at + 1));
            for j in heads..tosses {
                within[j + 1] = -(&within[j] * j * (tosses - j) / (j + 1 - heads) / (j + 1));
            }
            let terms = within.iter().zip(&earlier).map(|(now, before)| now - before).enumerate();
            let terms: Vec<_> = terms.filter(|(_, term)| !term.is_zero()).collect();
            for (i, left) in &terms {
                budget.check()?;
                terms.iter().for_each(|(j, right)| twice[i + j] += left * right);
            }
            earlier = within;
        }
        while twice.pop_if(|last| last.is_zero()).is_some() {}
        Ok(Polynomial(twice.into_iter().map(|term| term / 2).collect()))
    }

    /// Visits each k with Pr(T = k) and its derivative in p, for 0 < p < 1. Counts of heads that are too far
    /// from their mean are left out: by Bernstein's inequality they have a chance below 10^-17.
    fn visit_law(&self, p: f64, budget: &Budget, mut visit: impl FnMut(usize, f64, f64)) -> Result<()> {
        let ((fewest, most), q) = (self.tosses(), 1.0 - p);
        let likely = |tosses: usize| {
            let (mean, reach) = (tosses as f64 * p, 9.0 * (tosses as f64 * p * q).sqrt() + 30.0);
            (((mean - reach) as i128).max(0), ((mean + reach) as i128).min(tosses as i128))
        };
        let middle =
            ((self.target as f64 / (self.alpha as f64 + self.beta as f64 * p)) as usize).clamp(fewest, most);
        let first = (fewest..middle).rev().find(|&k| self.heads(k) > likely(k).1).unwrap_or(fewest);
        for tosses in (first..=most).take_while(|&k| self.heads(k - 1) > likely(k - 1).0) {
            if tosses % 1024 == 0 {
                budget.check()?;
            }
            let (needed, (low, high), before) = (self.heads(tosses), likely(tosses - 1), (tosses - 1) as f64);
            let (mut chance, mut slope) = (0.0, 0.0);
            for heads in (needed - 1).max(low)..self.heads(tosses - 1).min(high + 1) {
                let (j, last) = (heads as f64, heads < needed);
                let log = log_poisson(j, before * p) + log_poisson(before - j, before * q)
                    - log_poisson(before, before);
                let term = log.exp() * if last { p } else { 1.0 };
                chance += term;
                slope += term * ((j + f64::from(last)) / p - (before - j) / q);
            }
            visit(tosses, chance, slope);
        }
        Ok(())
    }

    /// The law of the number of tosses that one player needs, without the terms below 10^-15.
    pub fn law(&self, p: f64, budget: &Budget) -> Result<Vec<(usize, f64)>> {
        if p < 1e-200 || p == 1.0 {
            return Ok(vec![(if p == 1.0 { self.tosses().0 } else { self.tosses().1 }, 1.0)]);
        }
        let mut law = Vec::new();
        self.visit_law(p, budget, |tosses, chance, _| {
            law.extend((chance >= 1e-15).then_some((tosses, chance)))
        })?;
        Ok(law)
    }

    /// The first player's chance, in floats.
    pub fn chance(&self, p: f64, budget: &Budget) -> Result<f64> {
        Ok((0.5 + self.law(p, budget)?.iter().map(|(_, chance)| chance * chance).sum::<f64>() / 2.0).min(1.0))
    }

    /// The biases and values of the local minima that a fine grid shows.
    pub fn scan_minima(&self, budget: &Budget) -> Result<Vec<(f64, f64)>> {
        let slope = |p| {
            let mut total = 0.0;
            self.visit_law(p, budget, |_, chance, slope| total += chance * slope).map(|()| total)
        };
        // The chance ripples once for each value of T, but only while T is nearly certain.
        let cells = (8 * (self.tosses().1 - self.tosses().0)).clamp(500, 2000);
        let found = rises(slope, cells, budget)?.into_iter().map(|p| Ok((p, self.chance(p, budget)?)));
        let mut minima: Vec<(f64, f64)> = found.collect::<Result<_>>()?;
        minima.retain(|(_, value)| *value < 1.0 - 1e-12);
        Ok(minima)
    }

    /// The ratio t = alpha/beta, and c = f (1 - f) for its fractional part f.
    fn shape(&self) -> (f64, f64) {
        let part = (self.alpha % self.beta) as f64 / self.beta as f64;
        (self.alpha as f64 / self.beta as f64, part * (1.0 - part))
    }

    /// The first player's chance as the target grows, for 0 < p < 1.
    pub fn approximation(&self, p: f64) -> f64 {
        let (t, c) = self.shape();
        let scale = self.beta as f64 / self.target as f64 / std::f64::consts::PI;
        0.5 + (scale * (t + p).powi(3) / (p * (1.0 - p))).sqrt() * (1.0 + c / (t + p).powi(2)) / 4.0
    }

    /// The limit of the best bias as the target grows.
    pub fn limit(&self) -> Result<f64> {
        let (t, c) = self.shape();
        let slope = |p: f64| {
            Ok(-(t + p).powi(2) * (p * p - 2.0 * (1.0 + t) * p + t)
                - c * (t + 2.0 * (1.0 - t) * p - 3.0 * p * p))
        };
        let roots = rises(slope, 2000, &Budget::new())?.into_iter();
        Ok(roots.min_by(|&a, &b| self.approximation(a).total_cmp(&self.approximation(b))).unwrap_or(0.0))
    }

    /// 1 + t - sqrt(1 + t + t^2), which is the limit when beta divides alpha.
    pub fn simple_limit(&self) -> f64 {
        let t = self.shape().0;
        t / (1.0 + t + (1.0 + t + t * t).sqrt())
    }
}

/// Where `slope` rises through 0, on a grid of (0, 1) that is finer towards the ends.
fn rises(slope: impl Fn(f64) -> Result<f64> + Sync, cells: usize, budget: &Budget) -> Result<Vec<f64>> {
    let task = budget.task("biases", Some(cells as u64 - 1));
    let point = |at: usize| {
        let p = (std::f64::consts::FRAC_PI_2 * at as f64 / cells as f64).sin().powi(2);
        task.advance(1).and_then(|()| Ok((p, slope(p)?)))
    };
    let grid: Vec<(f64, f64)> = (1..cells).into_par_iter().map(point).collect::<Result<_>>()?;
    let rising = grid.windows(2).filter(|pair| pair[0].1 < 0.0 && pair[1].1 >= 0.0);
    rising.map(|pair| rising_root(&slope, (pair[0].0, pair[1].0), 1e-12)).collect()
}
