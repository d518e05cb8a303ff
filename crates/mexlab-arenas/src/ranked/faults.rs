//! Safety games in which a fault may override a move of player 0.

use mexlab_core::{Budget, Error, Result};

use super::{Cost, Measure, Optimum, Ranked};
use crate::{
    Arena, Description, Graph, Vertex,
    board::Board,
    description::{marks, missing},
};

/// A safety game with faults.
#[derive(Clone, Debug)]
pub struct Faults {
    arena: Arena,
    forbidden: Vec<bool>,
    /// From where a fault sends the token to where it strikes.
    causes: Graph,
}

/// How many faults player 0 can bear.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Resilience {
    /// The fewest faults with which player 1 can force an unsafe vertex.
    pub values: Vec<Cost>,
    /// The number of vertices less that, or 0 where it is infinite.
    pub ranks: Vec<u64>,
    /// The sup game on those ranks, whose strategy bears the most faults from the start.
    pub sup: Optimum,
    /// The lim game, whose strategy bears the most after a start with no faults.
    pub lim: Optimum,
    /// What the lim strategy raises `values` to.
    pub eventual: Vec<Cost>,
}

impl Faults {
    /// Takes `owners`, `successors`, `unsafe` and `faults`.
    pub fn read(keys: &mut Description) -> Result<Self> {
        let arena = keys.arena()?;
        let size = arena.graph.size();
        let faults: Vec<[Vertex; 2]> = keys.need("faults")?;
        marks("faults", faults.as_flattened(), size)?;
        if let Some([from, _]) = faults.iter().find(|&&[from, _]| arena.owner(from) == 1) {
            return Err(Error::input(format!(
                "`faults`: vertex {from} is player 1's, and only player 0 has faults"
            )));
        }
        let causes = Graph::from_edges(size, faults.iter().map(|&[from, to]| (to, from)));
        Ok(Self { arena, forbidden: keys.set("unsafe", size)?.ok_or_else(|| missing("unsafe"))?, causes })
    }

    /// The number of vertices.
    pub fn size(&self) -> usize {
        self.forbidden.len()
    }

    /// The resilience of each vertex, with the strategies that reach it.
    pub fn solve(&self, budget: &Budget) -> Result<Resilience> {
        let (size, mut board) = (self.size() as u64, Board::new(&self.arena));
        let (mut values, mut start) = (vec![None; self.size()], 0);
        self.arena
            .graph
            .vertices()
            .filter(|&v| self.forbidden[v as usize])
            .for_each(|vertex| board.take(vertex));
        for faults in 0..size {
            board.attract(1);
            for at in std::mem::replace(&mut start, board.trail.len())..start {
                let vertex = board.trail[at];
                values[vertex as usize] = Some(faults);
                self.causes.successors(vertex).iter().for_each(|&cause| board.take(cause));
            }
        }
        let game = Ranked {
            arena: self.arena.clone(),
            ranks: values.iter().map(|value| value.map_or(0, |faults| size - faults)).collect(),
            priorities: vec![0; self.size()],
            forbidden: self.forbidden.clone(),
        };
        let (sup, lim) = (game.solve(Measure::Sup, budget)?, game.solve(Measure::Lim, budget)?);
        let eventual = lim
            .values
            .iter()
            .map(|value| value.map_or(Some(0), |rank| (rank > 0).then(|| size - rank)))
            .collect();
        Ok(Resilience { values, ranks: game.ranks, sup, lim, eventual })
    }
}
