//! Who wins a position, and by which moves.

use crate::{Outcome, UBig};

/// The winner of a position, with the moves that win. `M` is how a move is told.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Decision<M> {
    /// Who wins.
    pub outcome: Outcome,
    /// The nim-value, where it was computed.
    pub value: Option<UBig>,
    /// The nim-value of each part of a sum, where those were computed.
    pub part_values: Vec<UBig>,
    /// The winning moves.
    pub moves: Vec<M>,
    /// False if there may be further winning moves.
    pub all_moves: bool,
}

#[doc(hidden)]
impl<M> Decision<M> {
    /// The most winning moves that [`Decision::of`] keeps.
    pub const MOST_MOVES: usize = 10_000;

    /// A position with all of its winning moves, and no value.
    pub fn new(outcome: Outcome, moves: Vec<M>) -> Self {
        Self { outcome, value: None, part_values: Vec::new(), moves, all_moves: true }
    }

    /// The impartial position that has these winning moves, put in order. The mover loses if there is none.
    pub fn of(mut moves: Vec<M>, all_moves: bool) -> Self
    where
        M: Ord,
    {
        moves.sort_unstable();
        moves.dedup();
        let all_moves = moves.is_empty() || all_moves && moves.len() <= Self::MOST_MOVES;
        moves.truncate(Self::MOST_MOVES);
        Self::new(Outcome::impartial(moves.is_empty()), moves).listing_all(all_moves)
    }

    /// Whether whoever moves first loses.
    pub fn is_losing(&self) -> bool {
        self.outcome == Outcome::P
    }

    /// Sets the nim-value.
    #[must_use]
    pub fn valued(self, value: Option<impl Into<UBig>>) -> Self {
        Self { value: value.map(Into::into), ..self }
    }

    /// Sets the nim-values of the parts.
    #[must_use]
    pub fn with_part_values(self, values: impl IntoIterator<Item = impl Into<UBig>>) -> Self {
        Self { part_values: values.into_iter().map(Into::into).collect(), ..self }
    }

    /// Says whether the moves are all that win.
    #[must_use]
    pub fn listing_all(self, all_moves: bool) -> Self {
        Self { all_moves, ..self }
    }
}

/// A move in a sum: one part is replaced by what the move leaves of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Move<P = UBig> {
    /// The place in the sum of the heap that is played, counted from 0.
    pub heap: usize,
    /// The heaps that take its place.
    pub leaves: Vec<P>,
}

impl<P: Clone> Move<P> {
    /// The position that this move reaches from `heaps`.
    pub fn apply(&self, heaps: &[P]) -> Vec<P> {
        [&heaps[..self.heap], &self.leaves, &heaps[self.heap + 1..]].concat()
    }
}
