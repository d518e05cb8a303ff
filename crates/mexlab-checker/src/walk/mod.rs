//! The claim of a least preperiod and period for a game that is small enough to walk.
//!
//! It holds the game and the two numbers, and nothing that the verifier would have to take on trust.

mod rules;
mod verify;

use std::fmt;

use mexlab_core::Kind;
use serde::{Deserialize, Serialize};

pub use self::verify::Flaw;
use crate::Convention;

/// The verifier does about 10^9 moves a second, so this is some hours of its work.
const MOST_MOVES: f64 = 2e13;

/// What lies below heap 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Boundary {
    /// Nothing, or the starting pattern. The sequence starts at heap 0.
    Wall,
    /// Ended games. The sequence starts at heap 1.
    Sink,
}

impl Boundary {
    /// One set of moves, or Left's and Right's, as they are typed with this boundary.
    pub fn ruleset<'a, T: ToString + 'a>(self, sides: impl IntoIterator<Item = &'a Vec<T>>) -> String {
        let listed = |moves: &Vec<T>| moves.iter().map(T::to_string).collect::<Vec<_>>().join(",");
        match (self, &sides.into_iter().map(listed).collect::<Vec<_>>()[..]) {
            (Self::Sink, sets) => format!("sink({})", sets.join(":")),
            (Self::Wall, [set]) => format!("{{{set}}}"),
            (Self::Wall, sets) => sets.join(":"),
        }
    }
}

/// Which sequence of a game is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Sequence {
    /// The nim-values.
    Values,
    /// Only who wins.
    Outcomes,
}

impl Sequence {
    /// The sequence that a listing of this kind needs.
    pub fn of(kind: Kind) -> Self {
        if kind == Kind::Outcomes { Self::Outcomes } else { Self::Values }
    }
}

impl fmt::Display for Sequence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Values { "values" } else { "outcomes" })
    }
}

/// The claim that a subtraction game's sequence has this least preperiod and period.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Walked {
    /// The moves; in a partizan game, Left's.
    pub moves: Vec<u64>,
    /// Right's moves, in a partizan game.
    pub right_moves: Option<Vec<u64>>,
    /// What lies below heap 0.
    pub convention: Boundary,
    /// Whether the last move loses.
    pub misere: bool,
    /// The outcomes just below heap 0, with 0 for P and 1 for N.
    pub start: String,
    /// Which sequence the claim is about.
    pub sequence: Sequence,
    /// The least preperiod.
    pub preperiod: u64,
    /// The least period.
    pub period: u64,
}

impl Walked {
    /// The claim for one set of moves, or for Left's and Right's, with no starting pattern.
    pub fn of(sides: Vec<Vec<u64>>, convention: Convention, preperiod: u64, period: u64) -> Self {
        let mut sides = sides.into_iter();
        Self {
            moves: sides.next().unwrap_or_default(),
            right_moves: sides.next(),
            convention: convention.boundary,
            misere: convention.misere,
            start: String::new(),
            sequence: convention.sequence,
            preperiod,
            period,
        }
    }

    /// The sets and the boundary, as they are typed.
    pub fn ruleset(&self) -> String {
        self.convention.ruleset([&self.moves].into_iter().chain(&self.right_moves))
    }

    fn all_moves(&self) -> impl Iterator<Item = u64> {
        self.moves.iter().chain(self.right_moves.iter().flatten()).copied()
    }

    /// Whether a plain walk could confirm it within hours and an ordinary machine's memory.
    pub fn is_checkable(&self) -> bool {
        let longest = self.all_moves().max().unwrap_or(0);
        let heaps = self.preperiod as f64 + self.period as f64 + longest as f64;
        longest < 1 << 27 && heaps * (self.all_moves().count() + 5) as f64 <= MOST_MOVES
    }

    /// Why this is no claim about a game at all, if it is not.
    pub(crate) fn fault(&self) -> Option<&'static str> {
        let (patterned, partizan) = (!self.start.is_empty(), self.right_moves.is_some());
        let faults = [
            (self.all_moves().any(|step| step == 0), "a move must be positive"),
            (self.start.contains(|bit| bit != '0' && bit != '1'), "`start` holds only 0 and 1"),
            (
                self.sequence == Sequence::Values && (patterned || partizan),
                "this game has outcomes and no nim-values",
            ),
            (
                patterned && (partizan || self.misere || self.convention == Boundary::Sink),
                "`start` goes with the ordinary game",
            ),
        ];
        faults.into_iter().find_map(|(holds, why)| holds.then_some(why))
    }
}
