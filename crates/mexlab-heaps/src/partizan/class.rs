//! The classes of partizan games, by who wins the large heaps.

use std::fmt;

use mexlab_core::{Outcome, Player};

/// What the period of an outcome sequence holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Class {
    /// Only wins for this player.
    Strong(Player),
    /// Wins for this player, none for the other, and some N or P.
    Weak(Player),
    /// Both L and R.
    Fair,
    /// Neither L nor R.
    Impartial,
}

#[doc(hidden)]
impl Class {
    /// The class of a period that holds just the outcomes for which `holds` is true.
    pub fn of(holds: impl Fn(Outcome) -> bool) -> Self {
        let winner = match (holds(Outcome::L), holds(Outcome::R)) {
            (true, true) => return Self::Fair,
            (false, false) => return Self::Impartial,
            (true, false) => Player::Left,
            (false, true) => Player::Right,
        };
        if holds(Outcome::N) || holds(Outcome::P) { Self::Weak(winner) } else { Self::Strong(winner) }
    }

    /// The name in reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Strong(Player::Left) => "strong-left",
            Self::Strong(Player::Right) => "strong-right",
            Self::Weak(Player::Left) => "weak-left",
            Self::Weak(Player::Right) => "weak-right",
            Self::Fair => "fair",
            Self::Impartial => "impartial",
        }
    }

    /// What the class means, for people.
    pub fn meaning(self) -> String {
        match self {
            Self::Strong(player) => format!("{player:?} wins every large heap, whoever starts"),
            Self::Weak(player) => {
                format!("{player:?} wins some large heaps outright, {:?} none", player.opponent())
            }
            Self::Fair => "each player wins some large heaps outright".to_owned(),
            Self::Impartial => "every large heap is N or P".to_owned(),
        }
    }
}

impl fmt::Display for Class {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
