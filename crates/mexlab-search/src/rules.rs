//! What a game must say about itself.

use std::{hash::Hash, ops::ControlFlow};

/// A game in which both players have the same moves, and every play ends.
pub trait Impartial {
    /// One part of a sum.
    type Position: Clone + Ord + Hash;

    /// Visits each option as a sum of parts. Stops early when `visit` breaks.
    fn options<B>(
        &self,
        from: &Self::Position,
        visit: impl FnMut(&[Self::Position]) -> ControlFlow<B>,
    ) -> ControlFlow<B>;
}
