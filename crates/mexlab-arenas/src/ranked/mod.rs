//! Games with a cost, which player 0 keeps low and player 1 drives up. A cost of `None` is infinite.
//!
//! Vertex-ranked games come down to parity games, and the others to vertex-ranked games on a product with memory.

mod faults;
mod muller;
mod product;
mod requests;
#[cfg(test)]
mod tests;

pub use faults::{Faults, Resilience};
use mexlab_core::{Budget, Error, Result};
pub use muller::Muller;
pub use product::{Machine, Memory, Reduced, State, reduce};
pub use requests::RequestResponse;

use crate::{Arena, Description, Graph, Vertex, description::missing, parity, work::Work};

/// The cost of a play, or the value of a vertex. `None` is infinite.
pub type Cost = Option<u64>;

/// Which ranks count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    /// The largest rank visited.
    Sup,
    /// The largest rank visited infinitely often.
    Lim,
}

/// An arena with ranks. A play costs infinity unless it is safe and meets the parity condition.
#[derive(Clone, Debug)]
pub struct Ranked {
    arena: Arena,
    ranks: Vec<u64>,
    priorities: Vec<u64>,
    forbidden: Vec<bool>,
}

/// The values, and a positional strategy that is optimal for both players from every vertex.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Optimum {
    /// The value of each vertex.
    pub values: Vec<Cost>,
    /// The move of each vertex's owner.
    pub strategy: Vec<Vertex>,
}

/// A play that ends by going round one cycle for ever.
#[derive(Clone, Debug)]
pub struct Lasso {
    prefix: Vec<Vertex>,
    cycle: Vec<Vertex>,
}

impl Lasso {
    /// Checks that the play follows the edges of `graph`.
    pub fn new(prefix: Vec<Vertex>, cycle: Vec<Vertex>, graph: &Graph) -> Result<Self> {
        if cycle.is_empty() {
            return Err(Error::input("the cycle of a play needs a vertex"));
        }
        let play = Self { prefix, cycle };
        for step in play.unrolled(2).windows(2) {
            if step[0] as usize >= graph.size() || !graph.successors(step[0]).contains(&step[1]) {
                return Err(Error::input(format!(
                    "the play takes {} -> {}, which is no edge",
                    step[0], step[1]
                )));
            }
        }
        Ok(play)
    }

    fn unrolled(&self, rounds: usize) -> Vec<Vertex> {
        [self.prefix.clone(), self.cycle.repeat(rounds)].concat()
    }
}

impl Ranked {
    /// Takes `owners`, `successors`, `ranks` and the winning condition.
    pub fn read(keys: &mut Description) -> Result<Self> {
        let arena = keys.arena()?;
        let size = arena.graph.size();
        Ok(Self {
            arena,
            ranks: keys.each("ranks", size)?.ok_or_else(|| missing("ranks"))?,
            priorities: keys.priorities(size)?.unwrap_or_else(|| vec![0; size]),
            forbidden: keys.set("unsafe", size)?.unwrap_or_else(|| vec![false; size]),
        })
    }

    /// The moves.
    pub fn graph(&self) -> &Graph {
        &self.arena.graph
    }

    /// The game as [`Self::read`] takes it.
    pub fn to_json(&self) -> String {
        let graph = self.graph();
        let arena = serde_json::json!({
            "owners": self.arena.owners,
            "successors": graph.vertices().map(|vertex| graph.successors(vertex)).collect::<Vec<_>>(),
            "ranks": self.ranks,
            "priorities": self.priorities,
            "unsafe": graph.vertices().filter(|&vertex| self.forbidden[vertex as usize]).collect::<Vec<_>>(),
        });
        arena.to_string()
    }

    /// The cost of one play.
    pub fn cost(&self, measure: Measure, play: &Lasso) -> Cost {
        let top = |table: &[u64], among: &[Vertex]| among.iter().map(|&vertex| table[vertex as usize]).max();
        let all = play.unrolled(1);
        let won =
            top(&self.priorities, &play.cycle)? % 2 == 0 && !all.iter().any(|&v| self.forbidden[v as usize]);
        top(&self.ranks, if measure == Measure::Sup { &all } else { &play.cycle }).filter(|_| won)
    }

    /// All values, with optimal strategies.
    pub fn solve(&self, measure: Measure, budget: &Budget) -> Result<Optimum> {
        self.bisect(measure, &mut Work::new(budget))
    }

    /// Splits the vertices by whether the middle rank can be kept to, and then each part on its own, with
    /// the parts of lower value as won and those of higher value as lost. So d ranks cost log d solutions.
    ///
    /// A vertex keeps the move of the last split that its owner won. Under those moves the value never turns
    /// against him, so a play ends among vertices of one value, which share one winning strategy.
    fn bisect(&self, measure: Measure, work: &mut Work) -> Result<Optimum> {
        let graph = self.graph();
        let mut bounds = self.ranks.clone();
        bounds.sort_unstable();
        bounds.dedup();
        let worst = self.priorities.iter().max().map_or(1, |top| top | 1);
        let mut strategy: Vec<Vertex> = graph.vertices().map(|vertex| graph.successors(vertex)[0]).collect();
        let (mut least, mut local) = (vec![0; graph.size()], vec![0; graph.size()]);
        let mut parts = vec![(graph.vertices().collect::<Vec<_>>(), 0, bounds.len())];
        while let Some((members, low, high)) = parts.pop() {
            if low == high || members.is_empty() {
                continue;
            }
            let (middle, won, lost) = ((low + high) / 2, 0, 1);
            (2..).zip(&members).for_each(|(index, &vertex)| local[vertex as usize] = index);
            let image = |&next: &Vertex| match least[next as usize].cmp(&low) {
                std::cmp::Ordering::Less => won,
                std::cmp::Ordering::Equal => local[next as usize],
                std::cmp::Ordering::Greater => lost,
            };
            let (mut part, mut owners, mut priorities) =
                (Graph::from_iter([[won], [lost]]), vec![0, 1], vec![0, 1]);
            for &vertex in &members {
                let costly = self.ranks[vertex as usize] > bounds[middle];
                if self.forbidden[vertex as usize] || costly && measure == Measure::Sup {
                    part.push([lost]);
                } else {
                    part.push(graph.successors(vertex).iter().map(image));
                }
                owners.push(self.arena.owner(vertex));
                priorities.push(if costly { worst } else { self.priorities[vertex as usize] });
            }
            let solution =
                parity::solution(&parity::ParityGame { arena: Arena::new(part, owners), priorities }, work)?;
            for (index, &vertex) in (2..).zip(&members) {
                if let Some(&next) =
                    graph.successors(vertex).iter().find(|next| Some(image(next)) == solution.strategy(index))
                {
                    strategy[vertex as usize] = next;
                }
            }
            let (below, above): (Vec<_>, Vec<_>) =
                members.iter().partition(|&&v| solution.winner(local[v as usize]) == Some(0));
            above.iter().for_each(|&vertex| least[vertex as usize] = middle + 1);
            parts.extend([(below, low, middle), (above, middle + 1, high)]);
        }
        Ok(Optimum { values: least.iter().map(|&index| bounds.get(index).copied()).collect(), strategy })
    }
}
