//! Partizan subtraction games: Left takes an amount in one set from the heap, and Right one in another.

mod class;
mod coins;
mod game;
mod notation;
mod outcomes;
mod structure;
pub mod sum;
#[cfg(test)]
mod tests;
mod theory;
mod values;

use std::fmt;

pub use class::Class;
pub use game::{Forms, PartizanGame};
use mexlab_core::{Player, UBig, written_set};
pub use notation::sides;
pub use outcomes::{Method, Outcomes, Shape, Solved};
pub use structure::{Pattern, Rise, Rule, Structure};
pub use values::ValueTable;

/// Both players, Left first.
pub const PLAYERS: [Player; 2] = [Player::Left, Player::Right];

/// The two sets of moves: each sorted, distinct, not empty and free of zero.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Partizan([Vec<UBig>; 2]);

impl Partizan {
    /// The game with these moves, or none if a player has no move or can take nothing.
    pub fn new(left: Vec<UBig>, right: Vec<UBig>) -> Option<Self> {
        let mut sets = [left, right];
        for set in &mut sets {
            set.sort_unstable();
            set.dedup();
        }
        sets.iter().all(|set| set.first().is_some_and(|least| !least.is_zero())).then_some(Self(sets))
    }

    /// A player's moves, in increasing order.
    pub fn moves(&self, mover: Player) -> &[UBig] {
        &self.0[usize::from(mover == Player::Right)]
    }

    /// The largest move of either player.
    pub fn largest_move(&self) -> &UBig {
        let [left, right] = self.0.each_ref().map(|set| &set[set.len() - 1]);
        left.max(right)
    }

    /// The heaps to which `mover` can take `heap`.
    pub fn options<'a>(&'a self, heap: &'a UBig, mover: Player) -> impl Iterator<Item = UBig> + 'a {
        self.moves(mover).iter().take_while(move |&step| step <= heap).map(move |step| heap - step)
    }
}

/// Left's set, a colon and Right's set, with long runs as ranges.
impl fmt::Display for Partizan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [left, right] = self.0.clone().map(written_set);
        write!(f, "{left}:{right}")
    }
}
