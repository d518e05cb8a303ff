//! How good the outcomes of an equilibrium are: for the players together, and for each as their money grows.

use mexlab_core::UBig;

use super::{Equilibrium, Tree, Utilities};
use crate::Fraction;

/// A measure of an outcome.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// The sum of the utilities.
    Sum,
    /// The lesser utility.
    Min,
    /// The product of the utilities.
    Product,
    /// White's utility.
    White,
    /// Black's utility.
    Black,
}

impl Goal {
    /// Each goal with its name.
    pub const ALL: [(&str, Self); 5] = [
        ("sum", Self::Sum),
        ("min", Self::Min),
        ("product", Self::Product),
        ("white", Self::White),
        ("black", Self::Black),
    ];

    fn score(self, [white, black]: &Utilities) -> Fraction {
        match self {
            Self::Sum => white + black,
            Self::Min => white.min(black).clone(),
            Self::Product => white * black,
            Self::White => white.clone(),
            Self::Black => black.clone(),
        }
    }
}

impl Tree {
    /// The efficient outcomes that are best by `goal`, in increasing order.
    pub fn best(&self, goal: Goal) -> Vec<Utilities> {
        let efficient = self.efficient();
        let best = efficient.iter().map(|outcome| goal.score(outcome)).max();
        efficient.into_iter().filter(|outcome| Some(goal.score(outcome)) == best).cloned().collect()
    }
}

impl Equilibrium<'_> {
    /// The outcomes of the pieces that are not Pareto efficient.
    pub fn inefficient(&self) -> Vec<&Utilities> {
        let efficient = self.tree.efficient();
        let outcomes = self.pieces().into_iter().map(|(_, outcome)| outcome);
        outcomes.filter(|outcome| efficient.binary_search(outcome).is_err()).collect()
    }

    /// The budgets of White at which a player is worse off on the side where that player has more money.
    pub fn money_hurts(&self) -> Vec<(usize, &UBig)> {
        let pieces = self.pieces();
        let mut harms = Vec::new();
        for player in [0, 1] {
            for pair in pieces.windows(2) {
                let (_, poorer) = pair[player];
                let (_, richer) = pair[1 - player];
                if richer[player] < poorer[player] {
                    harms.push((player, pair[1].0));
                }
            }
        }
        harms
    }
}

/// Each player's rank of `outcome` among their `values` of all sets of items, with 1 as the best.
pub fn ranks(values: &[Vec<Fraction>; 2], outcome: &Utilities) -> [usize; 2] {
    [0, 1].map(|player| 1 + values[player].iter().filter(|&value| *value > outcome[player]).count())
}
