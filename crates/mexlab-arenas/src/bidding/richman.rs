//! Richman values: the share of the money that player 0 must exceed when bids are real numbers.

use mexlab_core::{Budget, Error, Result};

use super::{
    Bidding, Objective,
    stochastic::{self, COIN},
};
use crate::{Fraction, Graph, work::Work};

impl Bidding {
    /// The exact Richman values, which are player 1's chances when a coin picks the mover. Gives nothing if
    /// that takes more than `steps`.
    ///
    /// Fails where the values would not be thresholds: with separate moves, if a move can harm its maker or
    /// the objective is not reachability.
    pub fn richman(&self, steps: u64, budget: &Budget) -> Result<Option<Vec<Fraction>>> {
        let (graph, size) = (&self.moves[0], self.size() as u32);
        let goals: Vec<u32> = match &self.objective {
            Objective::Reach(targets) => {
                graph.vertices().filter(|&vertex| targets[vertex as usize]).collect()
            }
            _ if self.moves[0] != self.moves[1] => {
                return Err(Error::input("with separate moves, only reachability has Richman values"));
            }
            // In a bottom component any share is enough to visit every vertex infinitely often.
            objective => {
                let won = |set: &Vec<u32>| match objective {
                    Objective::Muller(family) => family.contains(&set.iter().map(|vertex| 1 << vertex).sum()),
                    Objective::Parity(priorities) => {
                        set.iter().map(|&v| priorities[v as usize]).max().is_some_and(|top| top % 2 == 0)
                    }
                    Objective::Reach(_) => false,
                };
                graph.bottom_components().into_iter().filter(won).flatten().collect()
            }
        };
        let mut turns: Graph = graph.vertices().map(|vertex| [size + vertex, 2 * size + vertex]).collect();
        for moves in &self.moves {
            graph.vertices().for_each(|vertex| turns.push(moves.successors(vertex).iter().copied()));
        }
        let owners: Vec<u8> = [COIN, 0, 1].iter().flat_map(|&owner| vec![owner; self.size()]).collect();
        let solve = |work: &mut Work| stochastic::solve(turns, &owners, goals.iter().copied(), work);
        let Some(chances) = Work::new(budget).attempt(steps, solve)? else { return Ok(None) };
        let harmful = |&vertex: &u32| {
            chances[(size + vertex) as usize] < chances[(2 * size + vertex) as usize]
                && !goals.contains(&vertex)
        };
        match graph.vertices().find(harmful) {
            Some(vertex) => Err(Error::input(format!(
                "there are no Richman values: at vertex {vertex} neither player wants to move"
            ))),
            None => Ok(Some(chances[..self.size()].iter().map(|chance| Fraction::ONE - chance).collect())),
        }
    }
}
