//! What a survey can ask about a game once its period is known, the conjectures of Ward and Ho included.

use mexlab_checker::{Boundary, Sequence};
use mexlab_core::{Budget, Result, Status, ops::Gcd};

use super::{Bulk, Findings, Found, Question, Run};
use crate::{finite::Subtraction, partizan::Class};

/// The kind of game that all members of a family are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variant {
    /// An impartial game in which no move may pass heap 0.
    Wall,
    /// An impartial game in which a move past heap 0 ends the game.
    Sink,
    /// An impartial game after a starting pattern of outcomes.
    Patterns,
    /// Each player has their own moves.
    Partizan,
}

impl Variant {
    /// The question for such games. It is about nim-values if they have any, unless `outcomes_only`.
    pub fn question(self, outcomes_only: bool, misere: bool, max_steps: u64) -> Question {
        let has_values = matches!(self, Self::Wall | Self::Sink);
        let sequence = if has_values && !outcomes_only { Sequence::Values } else { Sequence::Outcomes };
        let boundary = if self == Self::Sink { Boundary::Sink } else { Boundary::Wall };
        Question { sequence, boundary, misere, max_steps }
    }

    /// The properties that such games have under `question`.
    pub fn properties(self, question: Question) -> Vec<Property> {
        let values = question.sequence == Sequence::Values;
        let impartial = self != Self::Partizan;
        let ordinary = self == Self::Wall && !question.misere;
        let offered = [
            (Property::Class, !impartial),
            (Property::Max, values),
            (Property::Bipartite, values),
            (Property::OutcomePeriod, values),
            (Property::OutcomePreperiod, values),
            (Property::Sums, impartial),
            (Property::Ward, impartial),
            (Property::Duality, matches!(self, Self::Wall | Self::Sink) && !question.misere),
            (Property::NonExpandable, ordinary && values),
            (Property::Ho, ordinary && values),
        ];
        offered.into_iter().filter_map(|(property, offered)| offered.then_some(property)).collect()
    }
}

/// A fact about a game beyond its preperiod and period. As a number, a truth is 1 and a falsehood 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Property {
    /// The class of a partizan game, as a place in [`Property::CLASSES`].
    Class,
    /// The largest nim-value.
    Max,
    /// Whether the game is ultimately bipartite: it has period 2, but not from heap 0.
    Bipartite,
    /// The period of the outcomes.
    OutcomePeriod,
    /// The preperiod of the outcomes.
    OutcomePreperiod,
    /// For moves a < b < c, bits 0, 1 and 2 say whether the period divides a+b, a+c and b+c.
    Sums,
    /// Ward's conjecture: unless c = a+b, the period is the gcd of the sums that it divides.
    Ward,
    /// The wall/sink duality of an additive set.
    Duality,
    /// Whether the set is non-expandable.
    NonExpandable,
    /// Ho's conjecture as recalled: an ultimately bipartite set is non-expandable.
    Ho,
}

impl Property {
    /// The names of the values of [`Property::Class`].
    pub const CLASSES: &[&str] =
        &["strong-left", "strong-right", "weak-left", "weak-right", "fair", "impartial"];
}

/// Solves batches of games, and then tells their properties. Each thread has its own.
pub struct Study {
    asked: Answers,
    /// The outcomes as well, if nim-values were asked for and a property needs both.
    outcomes: Option<Answers>,
}

/// A solver with its answers for the latest batch.
struct Answers {
    bulk: Bulk,
    found: Findings,
}

impl Study {
    /// A study that can tell the `wanted` properties.
    pub fn new(question: Question, mut wanted: impl Iterator<Item = Property>) -> Self {
        let answers = |question| Answers { bulk: Bulk::new(question), found: Findings::default() };
        let needs_outcomes =
            wanted.any(|property| matches!(property, Property::OutcomePeriod | Property::OutcomePreperiod));
        let outcomes = needs_outcomes.then(|| answers(Question { sequence: Sequence::Outcomes, ..question }));
        Self { asked: answers(question), outcomes }
    }

    /// Solves the games of the `runs`, in place of the batch before. If the budget ends the work, the games that
    /// were solved by then are still known.
    pub fn solve(&mut self, runs: &[Run], budget: &Budget) -> Result<()> {
        // The outcomes come first, so that a game that is known after a stop has them.
        let mut done = Ok(());
        for answers in self.outcomes.iter_mut().chain([&mut self.asked]) {
            match done {
                Ok(()) => done = answers.bulk.solve(runs, &mut answers.found, budget),
                Err(_) => answers.found.reset(runs.iter().map(|run| run.count).sum()),
            }
        }
        done
    }

    /// The facts of the games. After a stop, an open one may not have been reached.
    pub fn found(&self) -> &Findings {
        &self.asked.found
    }

    /// Writes a property of each game of the `runs`, which were just solved, into its cell. It is `absent` where
    /// the game lacks it, or it is not proved. The cell of an open game means nothing.
    pub fn tell(
        &self,
        property: Property,
        runs: &[Run],
        cells: &mut [i64],
        absent: i64,
        budget: &Budget,
    ) -> Result<()> {
        // Every survey of nim-values has these two, and they need no moves.
        let Findings { preperiods, periods, maxima, .. } = self.found();
        match property {
            Property::Max => cells.iter_mut().zip(maxima).for_each(|(cell, &max)| *cell = max.into()),
            Property::Bipartite => {
                for ((cell, &preperiod), &period) in cells.iter_mut().zip(preperiods).zip(periods) {
                    *cell = is_bipartite(preperiod, period).into();
                }
            }
            _ => {
                let mut room = Vec::new();
                let games = runs.iter().flat_map(|run| (0..run.count).map(move |later| (run, later)));
                for (game, (run, later)) in games.enumerate() {
                    let outcomes = self.outcomes.as_ref().and_then(|answers| answers.found.get(game));
                    let solved = self.found().get(game).map(|found| Solved { found, outcomes });
                    let moves = run.rules(later, &mut room).moves;
                    let told = solved.map(|solved| solved.property(property, moves, budget)).transpose()?;
                    cells[game] = told.flatten().unwrap_or(absent);
                }
            }
        }
        Ok(())
    }
}

#[inline]
fn is_bipartite(preperiod: u64, period: u64) -> bool {
    (period == 2) & (preperiod > 0)
}

/// A game of a [`Study`] whose period is proved.
#[derive(Clone, Copy, Debug)]
struct Solved {
    /// The facts of the sequence that was asked for.
    found: Found,
    outcomes: Option<Found>,
}

impl Solved {
    /// A property of this game, which has these moves. None if the game lacks it, or it is not proved.
    #[inline]
    fn property(&self, property: Property, moves: &[usize], budget: &Budget) -> Result<Option<i64>> {
        let found = self.found;
        let bipartite = is_bipartite(found.preperiod, found.period);
        let game = || Subtraction::new(moves.iter().copied());
        let triple = || <[usize; 3]>::try_from(moves).ok();
        Ok(match property {
            Property::Class => {
                let class = Class::of(|outcome| found.outcomes().any(|held| held == outcome));
                Property::CLASSES.iter().position(|name| *name == class.name()).map(|at| at as i64)
            }
            Property::Max => Some(found.max.into()),
            Property::Bipartite => Some(bipartite.into()),
            Property::OutcomePeriod => self.outcomes.map(|found| found.period as i64),
            Property::OutcomePreperiod => self.outcomes.map(|found| found.preperiod as i64),
            Property::Sums => triple().map(|moves| {
                let divided = sums(moves).map(|sum| i64::from(sum.is_multiple_of(found.period)));
                divided[0] | divided[1] << 1 | divided[2] << 2
            }),
            Property::Ward => triple().map(|moves| obeys_ward(moves, found.period).into()),
            Property::Duality => {
                let duality = game()?.additive().map(|additive| additive.duality(budget)).transpose()?;
                duality.filter(|known| known.claim.status == Status::Proved).map(|known| known.value.into())
            }
            Property::Ho if !bipartite => Some(true.into()),
            Property::NonExpandable | Property::Ho => {
                Some(game()?.expansion(budget)?.value.non_expandable.into())
            }
        })
    }
}

#[inline]
fn sums([a, b, c]: [usize; 3]) -> [u64; 3] {
    [a + b, a + c, b + c].map(|sum| sum as u64)
}

#[inline]
fn obeys_ward([a, b, c]: [usize; 3], period: u64) -> bool {
    let divided = sums([a, b, c]).into_iter().filter(|sum| sum.is_multiple_of(period));
    c == a + b || divided.reduce(Gcd::gcd) == Some(period)
}
