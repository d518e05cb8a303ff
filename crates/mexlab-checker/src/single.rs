//! The proof of one game's least preperiod and period, for moves of any size.

use mexlab_core::{Budget, IBig};
use serde::{Deserialize, Serialize};

use crate::{Checked, Convention, Linear, Moves, Polynomial, Proof, Rules, flaw, replay};

/// The claim that a game has this least preperiod and period, with its proof. All its forms are constants.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Proved {
    /// The moves of both players, or Left's and then Right's.
    pub sides: Vec<Vec<Linear>>,
    /// How the game is played.
    pub convention: Convention,
    /// The least preperiod.
    pub preperiod: Linear,
    /// The least period.
    pub period: Linear,
    /// A common divisor of the moves. The proof is for the moves divided by it.
    pub scale: Linear,
    /// The proof.
    pub proof: Proof,
}

impl Proved {
    /// Replays the proof, and compares its conclusion with the claim.
    pub fn check(&self, budget: &Budget) -> Checked<()> {
        let Some(scale) = self.scale.as_constant().filter(|&scale| *scale >= IBig::ONE) else {
            return flaw("the scale is no positive number");
        };
        let divided = |size: &Linear| {
            size.as_constant().filter(|&size| (size % scale).is_zero()).map(|size| size / scale)
        };
        let side = |side: &Vec<Linear>| side.iter().map(|size| divided(size).map(Moves::single)).collect();
        let Some(sides) = self.sides.iter().map(side).collect() else {
            return flaw("the scale does not divide a move");
        };
        let shown = replay(&Rules { sides, convention: self.convention }, &self.proof, &[], budget)?;

        // Moves s times as long repeat each term s times. Terms then change only at multiples of s, so a period
        // is a multiple of s too, unless they no longer change at all.
        let stretched = |length: &Polynomial| length * &Polynomial::constant(scale.clone());
        let period =
            if shown.period == Polynomial::constant(1) { shown.period } else { stretched(&shown.period) };
        if period != (&self.period).into() {
            return flaw(format!("the least period is {}", period.at(&[])));
        }
        if stretched(&shown.preperiod) != (&self.preperiod).into() {
            return flaw(format!("the least preperiod is {}", stretched(&shown.preperiod).at(&[])));
        }
        Ok(())
    }
}
