//! Parity games.

use mexlab_arenas::parity::{self, Parity};
use mexlab_core::{Budget, Known, Result};

/// A token moves for ever on a graph, and the parity of the largest priority that it keeps meeting decides.
///
/// ```
/// use mexlab::{Budget, Parity, ParityGame};
///
/// let game = ParityGame::new([(2, Parity::Even, vec![1]), (1, Parity::Odd, vec![0, 1])])?;
/// let solution = game.solve(&Budget::new())?.value;
/// assert_eq!(solution.winners, [Some(Parity::Odd); 2]);
/// assert_eq!(solution.strategy[1], Some(1));
/// # Ok::<(), mexlab::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParityGame(parity::ParityGame);

/// The winners of a parity game, and how they win.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ParitySolution {
    /// Who wins from each vertex. Some are missing if the budget ran out, and then the claim says so.
    pub winners: Vec<Option<Parity>>,
    /// The winning move from each vertex that its winner owns.
    pub strategy: Vec<Option<u32>>,
}

impl ParityGame {
    /// The game whose vertices 0, 1, ... have these priorities, owners and successors. Each needs a successor.
    pub fn new<S: IntoIterator<Item = u32>>(
        vertices: impl IntoIterator<Item = (u64, Parity, S)>,
    ) -> Result<Self> {
        parity::ParityGame::new(vertices).map(Self)
    }

    /// Solves it by the quickest algorithm.
    pub fn solve(&self, budget: &Budget) -> Result<Known<ParitySolution>> {
        let vertices = || self.0.graph().vertices();
        Ok(self.0.solve(budget)?.map(|solution| ParitySolution {
            winners: vertices().map(|vertex| solution.winning_player(vertex)).collect(),
            strategy: vertices().map(|vertex| solution.strategy(vertex)).collect(),
        }))
    }
}
