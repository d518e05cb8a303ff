//! The periods of many small subtraction games at once, with no allocation for each.
//!
//! Sets of many short moves go 512 at a time, one to each bit lane of a vector (`lanes`). Sets of few moves go
//! eight at a time, a word of each to a vector (`words`). Any other set, and the few that outlast their lane,
//! are walked alone in a reused buffer (`single`). One that outgrows that goes to the general period search.

mod lanes;
mod properties;
mod single;
#[cfg(test)]
mod tests;
mod words;

use mexlab_checker::{Boundary, Sequence};
use mexlab_core::{Budget, Outcome, Result};

pub use self::properties::{Property, Solved, Study, Variant};
use self::{lanes::Lanes, single::Single, words::Words};

/// One game. Each set is increasing and positive, and `moves` is not empty.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rules<'a> {
    /// The moves; in a partizan game, Left's.
    pub moves: &'a [usize],
    /// Right's moves, or none in an impartial game.
    pub right: &'a [usize],
    /// A starting pattern as long as the largest move, of at most 64 heaps. Its lowest bit is heap -1, and 1 is N.
    pub start: Option<u64>,
}

/// What all games of a batch share.
#[derive(Clone, Copy, Debug)]
pub struct Question {
    /// Which sequence. Partizan games and starting patterns have only outcomes.
    pub sequence: Sequence,
    /// What lies below heap 0. Partizan games and starting patterns have only the wall.
    pub boundary: Boundary,
    /// Whether the last move loses.
    pub misere: bool,
    /// A game whose preperiod and period add up to more is left undecided.
    pub max_steps: u64,
}

/// The proved facts of one game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Found {
    /// The least preperiod.
    pub preperiod: u64,
    /// The least period.
    pub period: u64,
    /// The largest nim-value, where those were asked for.
    pub max: u32,
    /// In a partizan game, bit i says that the period holds the outcome that the walker codes as i.
    letters: u8,
}

impl Found {
    /// The outcomes in the period of a partizan game.
    pub fn outcomes(&self) -> impl Iterator<Item = Outcome> {
        crate::bits::ones_of(u64::from(self.letters)).map(|term| crate::walk::Partizan::outcome(term as u32))
    }
}

/// The buffers of one thread.
pub struct Bulk {
    question: Question,
    lanes: Lanes,
    words: Words,
    single: Single,
}

impl Bulk {
    /// A solver for games that share this question.
    pub fn new(question: Question) -> Self {
        Self {
            question,
            lanes: Lanes::new(question),
            words: Words::new(question),
            single: Single::new(question),
        }
    }

    /// Solves game `rules(i)` into `found[i]` for each i. None is undecided.
    pub fn solve<'a>(
        &mut self,
        rules: impl Fn(usize) -> Rules<'a>,
        found: &mut [Option<Found>],
        budget: &Budget,
    ) -> Result<()> {
        found.fill(None);
        for game in 0..found.len() {
            let Rules { moves, right: [], start: None } = rules(game) else { continue };
            if Lanes::suits(moves) {
                self.lanes.take(game, moves);
            } else if Words::suits(moves) {
                self.words.take(game, moves, found, budget)?;
            }
        }
        self.words.finish(found);
        self.lanes.solve(found, budget)?;
        for (game, found) in found.iter_mut().enumerate() {
            if found.is_none() {
                *found = self.single.solve(rules(game), budget)?;
            }
            found.take_if(|found| found.preperiod + found.period > self.question.max_steps);
        }
        Ok(())
    }
}
