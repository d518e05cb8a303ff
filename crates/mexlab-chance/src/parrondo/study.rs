//! Questions that take several means: the Parrondo effect, the long-run law, and the limit of large rings.

use mexlab_core::{Budget, Claim, Known, Result, Status};

use super::{Effect, Mean, Parrondo, Precision, Ring, Schedule};
use crate::{Fraction, number::Number};

impl Precision {
    /// Fractions up to 120 states, which is 10 players, and ten decimal places beyond.
    pub const USUAL: Self = Self { exact_states: 120, tolerance: 1e-10 };
}

/// The mean of a schedule beside that of game B alone.
pub struct Comparison {
    /// The mean of the schedule.
    pub mean: Mean,
    /// That of B, unless the schedule is B, or B needs a start that is missing.
    pub alone: Option<Mean>,
    /// The grounds of both.
    pub claim: Claim,
}

impl Comparison {
    /// The effect, if both signs are sure.
    pub fn effect(&self) -> Option<Effect> {
        Effect::of(self.alone.as_ref()?.sign(), self.mean.sign())
    }
}

/// The long-run chance of each state of a ring.
pub struct Stationary {
    /// The chances as floats.
    pub chances: Vec<f64>,
    /// The same as fractions, where they were found exactly.
    pub exact: Option<Vec<Fraction>>,
}

/// The mean of the largest of some rings, as a guess at the limit.
pub struct Limit {
    /// That mean.
    pub mean: f64,
    /// How far the others lie from it. This is no bound on the error.
    pub spread: f64,
}

impl Ring {
    /// Solves `game`, and B alone with the same coins.
    pub fn compare(&self, game: Parrondo, precision: Precision, budget: &Budget) -> Result<Comparison> {
        let mean = self.mean(game, precision, budget)?;
        let precision = Precision { tolerance: precision.tolerance, ..Precision::USUAL };
        let alone = (*game.schedule != Schedule::B)
            .then(|| self.mean(Parrondo { schedule: &Schedule::B, ..game }, precision, budget));
        let claim = match &alone {
            Some(Ok(alone)) => mean.claim.clone().and(alone.claim.clone()),
            Some(Err(stop)) if stop.is_stop() => Claim::stopped(mean.claim.method, stop.clone())?,
            _ => mean.claim.clone(),
        };
        Ok(Comparison { mean, alone: alone.and_then(Result::ok), claim })
    }

    /// The long-run law: by iterating until a step is below `last_step`, or exactly if there is none.
    pub fn stationary(&self, game: Parrondo, last_step: Option<f64>, budget: &Budget) -> Result<Stationary> {
        if let Some(step) = last_step {
            return Ok(Stationary { chances: self.law(game, step, budget)?, exact: None });
        }
        let exact = self.exact_law(game, budget)?;
        Ok(Stationary { chances: exact.iter().map(Number::near).collect(), exact: Some(exact) })
    }

    /// From the chance of each state, that of each number of players whose latest toss won.
    pub fn by_winners(&self, chances: &[f64]) -> Vec<f64> {
        let mut totals = vec![0.0; self.name(0).len() + 1];
        for (state, chance) in chances.iter().enumerate() {
            totals[self.name(state).matches('1').count()] += chance;
        }
        totals
    }
}

impl Limit {
    /// The grounds of a limit that is read off the rings of up to `players`.
    pub fn claim(players: usize) -> Claim {
        Claim::new(Status::Observed, "rings").noting(format!(
            "the spread is that of the rings of {} to {players}, and is no bound",
            players - 3
        ))
    }
}

impl Parrondo<'_> {
    /// The ring of this many players, with the symmetries that the coins allow.
    pub fn ring(&self, players: usize, budget: &Budget) -> Result<Ring> {
        Ring::new(players, self.coins.is_symmetric(), budget)
    }

    /// The limit of the mean, as the four rings of up to `players` suggest it. There are at least 6 players.
    pub fn limit(self, players: usize, precision: Precision, budget: &Budget) -> Result<Known<Limit>> {
        let solve = |players| self.ring(players, budget)?.mean(self, precision, budget);
        let means = (players - 3..=players).map(solve).collect::<Result<Vec<Mean>>>()?;
        let mean = means[3].value;
        let spread = means.iter().map(|other| (other.value - mean).abs() + other.error).fold(0.0, f64::max);
        let claim = means.into_iter().fold(Limit::claim(players), |claim, mean| claim.and(mean.claim));
        Ok(claim.of(Limit { mean, spread }))
    }
}

/// The centres (p0, p1 = p2, p3) of the cells of [`Ring::region_grid`] that show the Parrondo effect.
pub fn region_points(grid: &[Effect], side: usize) -> Vec<[f64; 3]> {
    let centre = |cell: usize| (2 * cell + 1) as f64 / (2 * side) as f64;
    let inside = (0..grid.len()).filter(|&at| grid[at] == Effect::Parrondo);
    inside.map(|at| [at / side % side, at % side, at / side / side].map(centre)).collect()
}

/// For each (p0, p3) of that grid, the length of the region along p1 = p2, or NaN where it has none.
pub fn region_thickness(grid: &[Effect], side: usize) -> Vec<f64> {
    let length = |column: &[Effect]| match column.iter().filter(|&&effect| effect == Effect::Parrondo).count()
    {
        0 => f64::NAN,
        inside => inside as f64 * (1.0 / side as f64),
    };
    grid.chunks(side).map(length).collect()
}
