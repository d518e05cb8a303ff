//! What a game must say about itself.

use std::{hash::Hash, ops::Range};

use mexlab_core::{Player, Result};

/// A game in which both players have the same moves, and every play ends.
pub trait Impartial {
    /// One part of a sum. The solver keeps a copy of each, so small is good.
    type Position: Clone + Ord + Hash;

    /// Lists the options of `from`, likely winners first. An error ends the search and is passed on.
    fn options(&self, from: &Self::Position, to: &mut Successors<Self::Position>) -> Result<()>;

    /// One position to stand for all that are the same game by symmetry. Missing a symmetry costs only time.
    fn canonical(&self, position: Self::Position) -> Self::Position {
        position
    }

    /// The nim-value, where it is known without search.
    fn shortcut(&self, _position: &Self::Position) -> Option<u32> {
        None
    }
}

impl<G: Impartial> Impartial for &G {
    type Position = G::Position;

    fn options(&self, from: &G::Position, to: &mut Successors<G::Position>) -> Result<()> {
        G::options(self, from, to)
    }

    fn canonical(&self, position: G::Position) -> G::Position {
        G::canonical(self, position)
    }

    fn shortcut(&self, position: &G::Position) -> Option<u32> {
        G::shortcut(self, position)
    }
}

/// A game in which Left and Right have moves of their own, and every play ends.
pub trait Partizan {
    /// One part of a sum.
    type Position: Clone + Ord + Hash;

    /// Lists the options of `mover`. An error ends the search and is passed on.
    fn options(
        &self,
        from: &Self::Position,
        mover: Player,
        to: &mut Successors<Self::Position>,
    ) -> Result<()>;

    /// One position to stand for all that are the same game by symmetry.
    fn canonical(&self, position: Self::Position) -> Self::Position {
        position
    }
}

/// A list of options, each a sum of independent parts.
#[derive(Clone, Debug)]
pub struct Successors<P> {
    pub(crate) parts: Vec<P>,
    /// Option `i` is `parts[bounds[i]..bounds[i + 1]]`.
    bounds: Vec<usize>,
}

impl<P> Default for Successors<P> {
    fn default() -> Self {
        Self { parts: Vec::new(), bounds: vec![0] }
    }
}

impl<P> Successors<P> {
    /// Adds an option of one part.
    pub fn push(&mut self, position: P) {
        self.push_sum([position]);
    }

    /// Adds an option that has fallen into independent parts, or into none.
    pub fn push_sum(&mut self, parts: impl IntoIterator<Item = P>) {
        self.parts.extend(parts);
        self.bounds.push(self.parts.len());
    }

    /// The options so far.
    #[doc(hidden)]
    pub fn iter(&self) -> impl Iterator<Item = &[P]> {
        self.bounds.windows(2).map(|pair| &self.parts[pair[0]..pair[1]])
    }

    pub(crate) fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    pub(crate) fn span(&self, option: usize) -> Range<usize> {
        self.bounds[option]..self.bounds[option + 1]
    }

    pub(crate) fn truncate(&mut self, options: usize) {
        self.bounds.truncate(options + 1);
        self.parts.truncate(self.bounds[options]);
    }

    /// Replaces each part from number `first` on.
    pub(crate) fn map_from(&mut self, first: usize, map: impl Fn(P) -> P)
    where
        P: Clone,
    {
        self.parts[first..].iter_mut().for_each(|part| *part = map(part.clone()));
    }
}
