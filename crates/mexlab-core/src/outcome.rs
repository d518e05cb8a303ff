//! The two players, and who wins.

use std::fmt;

use crate::Datum;

/// A player of a partizan game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Player {
    /// The player who likes positive values.
    Left,
    /// The player who likes negative values.
    Right,
}

impl Player {
    /// The other player.
    #[must_use]
    pub fn opponent(self) -> Self {
        if self == Self::Left { Self::Right } else { Self::Left }
    }
}

/// Who wins a position with best play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// The previous player: whoever moves first loses.
    P,
    /// The next player: whoever moves first wins.
    N,
    /// Left, whoever starts.
    L,
    /// Right, whoever starts.
    R,
}

impl Outcome {
    /// The outcome of an impartial position, from whether the mover loses.
    #[doc(hidden)]
    pub fn impartial(losing: bool) -> Self {
        if losing { Self::P } else { Self::N }
    }

    /// The outcome, from whether each player wins when moving first.
    #[doc(hidden)]
    pub fn from_first_moves(left_wins: bool, right_wins: bool) -> Self {
        match (left_wins, right_wins) {
            (true, true) => Self::N,
            (true, false) => Self::L,
            (false, true) => Self::R,
            (false, false) => Self::P,
        }
    }

    /// Whether `mover` wins when moving first.
    pub fn won_by(self, mover: Player) -> bool {
        matches!((self, mover), (Self::N, _) | (Self::L, Player::Left) | (Self::R, Player::Right))
    }

    /// The letter with its meaning, for people.
    #[doc(hidden)]
    pub fn explained(self) -> &'static str {
        match self {
            Self::P => "P: the player to move loses",
            Self::N => "N: the player to move wins",
            Self::L => "L: Left wins, whoever starts",
            Self::R => "R: Right wins, whoever starts",
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.explained()[..1])
    }
}

impl From<Outcome> for Datum {
    fn from(outcome: Outcome) -> Self {
        outcome.to_string().into()
    }
}
