//! Muller games in which a play costs the highest score of any set of player 1.

use mexlab_core::{Budget, Result};

use super::{Cost, Lasso, Machine, Memory, reduce};
use crate::{Arena, Description, Vertex};

/// An arena with the sets of vertices that are not in player 0's family.
#[derive(Clone, Debug)]
pub struct Muller {
    arena: Arena,
    hostile: Vec<u32>,
}

impl Muller {
    /// Takes `owners`, `successors` and `family`.
    pub fn read(keys: &mut Description) -> Result<Self> {
        let arena = keys.arena()?;
        let family = keys.family(arena.graph.size())?;
        let hostile = (1..1 << arena.graph.size()).filter(|set| family.binary_search(set).is_err()).collect();
        Ok(Self { arena, hostile })
    }

    /// The values of `starts`. Where player 0 wins at all she can hold the scores to 2 (Fearnley and Zimmermann).
    pub fn solve(&self, starts: &[Vertex], budget: &Budget) -> Result<Machine> {
        reduce(self, starts, 2, budget)?.solve(budget)
    }

    /// The cost of one play. Only the set of the cycle scores without end, and the others show all by round 3.
    pub fn cost(&self, play: &Lasso) -> Cost {
        let (recurring, mut memory) =
            (play.cycle.iter().fold(0, |set, vertex| set | 1 << vertex), self.blank());
        let scores = play.unrolled(3).into_iter().map(|vertex| self.visit(&mut memory, None, vertex));
        scores.max().filter(|_| !self.hostile.contains(&recurring))
    }
}

/// For each set, its score in the high half of a word and the vertices collected in the low half.
impl Memory for Muller {
    fn arena(&self) -> &Arena {
        &self.arena
    }

    fn blank(&self) -> Vec<u64> {
        vec![0; self.hostile.len()]
    }

    fn visit(&self, memory: &mut [u64], _edge: Option<(Vertex, usize)>, vertex: Vertex) -> u64 {
        for (&set, word) in self.hostile.iter().zip(&mut *memory) {
            *word = if set >> vertex & 1 == 0 { 0 } else { *word | 1 << vertex };
            if *word as u32 == set {
                *word = ((*word >> 32) + 1) << 32;
            }
        }
        memory.iter().max().map_or(0, |word| word >> 32)
    }
}
