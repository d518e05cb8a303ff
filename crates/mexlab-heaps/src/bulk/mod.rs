//! The periods of many subtraction games at once.
//!
//! Each game goes to the first way that suits it, and to a later one if that leaves it unsolved.
//!
//! | way | games | at once |
//! |---|---|---|
//! | `lanes` | short moves, and a period that shows soon | up to 512, one to each bit of a vector |
//! | `sums` | few moves, and a period that divides a sum of two | 8, a word of each to a vector |
//! | `single` | any, in a reused buffer | 1 |
//! | `hunt` | short moves and a long period | 8, a word of each to a vector |
//! | the general period search | any | 1 |

mod divisors;
mod findings;
mod hunt;
mod lanes;
mod properties;
mod single;
mod sums;
mod team;
#[cfg(test)]
mod tests;

use std::ops::Range;

use fearless_simd::Level;
use mexlab_checker::{Boundary, Sequence};
use mexlab_core::{Budget, Result};

pub use self::{
    findings::{Findings, Found},
    properties::{Property, Study, Variant},
};
use self::{hunt::Hunt, lanes::Lanes, single::Single, sums::Sums};

/// The unit in which the progress of a long batch is told: the games that are done.
const GAMES: &str = "rulesets";

/// The words that a game walks alone before it joins a hunt.
const BEFORE_HUNT: usize = 1 << 9;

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

/// Games that follow each other, and differ only in their last move: Right's largest, or else the largest. It grows
/// by 1 from each game to the next.
#[derive(Clone, Copy, Debug)]
pub struct Run<'a> {
    /// The first game.
    pub first: Rules<'a>,
    /// The number of games.
    pub count: usize,
}

impl<'a> From<Rules<'a>> for Run<'a> {
    fn from(first: Rules<'a>) -> Self {
        Self { first, count: 1 }
    }
}

impl Run<'_> {
    /// The game that comes `later` places after the first. `room` holds the moves that differ.
    fn rules<'a>(&'a self, later: usize, room: &'a mut Vec<usize>) -> Rules<'a> {
        let is_partizan = !self.first.right.is_empty();
        room.clear();
        room.extend_from_slice(if is_partizan { self.first.right } else { self.first.moves });
        room.iter_mut().rev().take(1).for_each(|last| *last += later);
        if is_partizan { Rules { right: room, ..self.first } } else { Rules { moves: room, ..self.first } }
    }
}

/// A run of impartial games with no starting pattern.
#[derive(Clone)]
struct Sets<'a> {
    /// The number of the first game in its batch.
    game: usize,
    /// All moves but the largest.
    others: &'a [usize],
    /// The largest move of each game.
    largest: Range<usize>,
}

impl<'a> Sets<'a> {
    /// Takes away the games whose largest move is at most `bound`.
    #[inline]
    fn take_to(&mut self, bound: usize) -> Self {
        let split = (bound + 1).max(self.largest.start).min(self.largest.end);
        let taken = Self { largest: self.largest.start..split, ..*self };
        self.game += taken.largest.len();
        self.largest.start = split;
        taken
    }

    /// The number, the other moves and the largest move of each game.
    #[inline(always)]
    fn each(&self) -> impl Iterator<Item = (usize, &'a [usize], usize)> + use<'a> {
        let Self { game, others, largest: Range { start, end } } = *self;
        (start..end).map(move |largest| (game + (largest - start), others, largest))
    }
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

/// The buffers of one thread.
pub struct Bulk {
    question: Question,
    lanes: Lanes,
    sums: Sums,
    single: Single,
    hunt: Hunt,
}

impl Bulk {
    /// A solver for games that share this question.
    pub fn new(question: Question) -> Self {
        Self {
            question,
            lanes: Lanes::new(Level::new(), question),
            sums: Sums::new(question),
            single: Single::new(question),
            hunt: Hunt::new(question),
        }
    }

    /// Solves the games of the `runs` into `found`. Those that stay open are past the limit on steps. If the budget
    /// ends the work, the games that were solved by then are still there.
    pub fn solve(&mut self, runs: &[Run], found: &mut Findings, budget: &Budget) -> Result<()> {
        found.reset(runs.iter().map(|run| run.count).sum());
        let done =
            self.solve_together(runs, found, budget).and_then(|()| self.solve_rest(runs, found, budget));
        found.forget_past(self.question.max_steps);
        done
    }

    /// Solves the games that repeat soon, in bit lanes or by their sums.
    fn solve_together(&mut self, runs: &[Run], found: &mut Findings, budget: &Budget) -> Result<()> {
        let mut for_lanes = Vec::with_capacity(runs.len());
        let mut for_sums = Vec::new();
        let mut game = 0;
        for run in runs {
            if let Rules { moves: moves @ [others @ .., largest], right: [], start: None } = run.first {
                let mut sets = Sets { game, others, largest: *largest..largest + run.count };
                if *largest <= Lanes::longest(moves.len()) {
                    for_lanes.push(sets.take_to(Lanes::longest(moves.len())));
                }
                if !sets.largest.is_empty() {
                    for_sums.push(sets.take_to(Sums::longest(moves.len())));
                }
            }
            game += run.count;
        }
        self.lanes.solve(&for_lanes, found, budget)?;
        self.sums.solve(&for_sums, found, budget)
    }

    /// Solves the games that are still open.
    fn solve_rest(&mut self, runs: &[Run], found: &mut Findings, budget: &Budget) -> Result<()> {
        let mut room = Vec::new();
        let mut long = Vec::new();
        // The run that holds `game`, and the number of its first.
        let (mut run, mut first) = (0, 0);
        for game in found.open() {
            while first + runs[run].count <= game {
                first += runs[run].count;
                run += 1;
            }
            let rules = runs[run].rules(game - first, &mut room);
            if rules.right.is_empty() && rules.start.is_none() && Hunt::suits(rules.moves) {
                match self.single.solve_within(rules, BEFORE_HUNT, budget)? {
                    Some(facts) => found.set(game, facts),
                    None => long.push((game, rules.moves.to_vec())),
                }
            } else if let Some(facts) = self.single.solve(rules, budget)? {
                found.set(game, facts);
            }
        }
        for (game, moves) in self.hunt.solve(long, found, budget)? {
            if let Some(facts) = self.single.solve(Rules { moves: &moves, ..Rules::default() }, budget)? {
                found.set(game, facts);
            }
        }
        Ok(())
    }
}
