//! Certificates: a claim of a least preperiod and period that anyone can check from the rules alone.
//!
//! A certificate holds the game and the two numbers, and nothing that the verifier would have to take on trust.

mod rules;
mod verify;

use std::{fmt, path::Path};

use mexlab_core::{Error, Kind, Result, file};
use serde::{Deserialize, Serialize};

pub use self::verify::Flaw;

const FORMAT: &str = "mexlab-certificate";
const VERSION: u32 = 1;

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
pub struct Certificate {
    format: String,
    version: u32,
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

impl Certificate {
    /// The claim for an ordinary impartial game. The other fields may be set afterwards.
    pub fn new(moves: Vec<u64>, sequence: Sequence, preperiod: u64, period: u64) -> Self {
        let (format, start) = (FORMAT.to_owned(), String::new());
        Self {
            format,
            version: VERSION,
            moves,
            right_moves: None,
            convention: Boundary::Wall,
            misere: false,
            start,
            sequence,
            preperiod,
            period,
        }
    }

    /// The sets and the boundary, as they are typed.
    pub fn ruleset(&self) -> String {
        let listed = |moves: &Vec<u64>| moves.iter().map(u64::to_string).collect::<Vec<_>>().join(",");
        let sets =
            [&self.moves].into_iter().chain(&self.right_moves).map(listed).collect::<Vec<_>>().join(":");
        match (self.convention, &self.right_moves) {
            (Boundary::Sink, _) => format!("sink({sets})"),
            (Boundary::Wall, None) => format!("{{{sets}}}"),
            (Boundary::Wall, Some(_)) => sets,
        }
    }

    fn all_moves(&self) -> impl Iterator<Item = u64> {
        self.moves.iter().chain(self.right_moves.iter().flatten()).copied()
    }

    /// Whether a plain walk could confirm it within hours and an ordinary machine's memory.
    pub(crate) fn is_checkable(&self) -> bool {
        let longest = self.all_moves().max().unwrap_or(0);
        let heaps = self.preperiod as f64 + self.period as f64 + longest as f64;
        longest < 1 << 27 && heaps * (self.all_moves().count() + 5) as f64 <= MOST_MOVES
    }

    /// Writes the certificate as JSON.
    pub fn save(&self, path: &Path) -> Result<()> {
        file::write_atomically(path, |out| {
            serde_json::to_writer_pretty(&mut *out, self)?;
            writeln!(out)
        })
    }

    /// Reads a certificate. It may still be false.
    pub fn load(path: &Path) -> Result<Self> {
        let bad = |why: String| Error::input(format!("{} is not a valid certificate: {why}", path.display()));
        let text = file::read_string(path)?;
        let any: serde_json::Value = serde_json::from_str(&text).map_err(|cause| bad(cause.to_string()))?;
        if any["format"] != FORMAT {
            return Err(bad(format!("its `format` is not \"{FORMAT}\"")));
        }
        if any["version"] != VERSION {
            return Err(bad(format!("this mexlab reads format version {VERSION}, not {}", any["version"])));
        }
        let read: Self = serde_json::from_str(&text).map_err(|cause| bad(cause.to_string()))?;
        let (patterned, partizan) = (!read.start.is_empty(), read.right_moves.is_some());
        let faults = [
            (read.all_moves().any(|step| step == 0), "a move must be positive"),
            (read.start.contains(|bit| bit != '0' && bit != '1'), "`start` holds only 0 and 1"),
            (
                read.sequence == Sequence::Values && (patterned || partizan),
                "this game has outcomes and no nim-values",
            ),
            (
                patterned && (partizan || read.misere || read.convention == Boundary::Sink),
                "`start` goes with the ordinary game",
            ),
        ];
        faults.iter().find(|(holds, _)| *holds).map_or(Ok(read), |(_, why)| Err(bad((*why).to_owned())))
    }
}
