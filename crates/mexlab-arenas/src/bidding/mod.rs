//! Discrete bidding. Each round the players bid chips at the same time, and the higher bidder pays the other
//! and moves the token. Player 0 plays for the objective.
//!
//! More chips never hurt, since their holder can play as if he had fewer. So for each vertex and state of the
//! tie-breaker each player has a threshold, and what lies between the two is undetermined.

mod configurations;
mod records;
mod richman;
mod stochastic;
#[cfg(test)]
mod tests;
mod thresholds;
mod tic_tac_toe;
mod ties;

use mexlab_core::{Budget, Claim, Error, Known, Result, UBig};
pub use ties::{Ties, Transducer};

use crate::{Description, Fraction, Graph, Vertex, work::Work};

/// The most chips, which keeps every sum of holdings within 64 bits.
pub const MAX_CHIPS: u64 = 1_000_000_000_000_000_000;

#[derive(Clone, Debug)]
enum Objective {
    Reach(Vec<bool>),
    Parity(Vec<u64>),
    /// The winning sets as bit masks, in order.
    Muller(Vec<u32>),
}

/// A graph with an objective.
#[derive(Clone, Debug)]
pub struct Bidding {
    /// Each player's moves.
    moves: [Graph; 2],
    objective: Objective,
}

/// What a player does in one round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Plan {
    /// The least holding that this is for. It serves up to that of the next plan.
    pub from: u64,
    /// The bid.
    pub bid: u64,
    /// The move after an outright win, which a bid of 0 cannot have.
    pub on_win: Option<Vertex>,
    /// The move after a tie that the player takes. With the marker and no such move, he declines the tie.
    pub on_tie: Option<Vertex>,
}

/// Who wins each configuration, and how.
#[derive(Clone, Debug)]
pub struct Answer {
    chips: u64,
    states: usize,
    /// For each player, by vertex and then state.
    least: [Vec<u64>; 2],
    /// Likewise, each list by falling holding.
    plans: [Vec<Vec<Plan>>; 2],
}

impl Answer {
    fn new(size: usize, states: usize, chips: u64) -> Self {
        let slots = size * states;
        Self {
            chips,
            states,
            least: [0, 1].map(|_| vec![chips + 1; slots]),
            plans: [0, 1].map(|_| vec![Vec::new(); slots]),
        }
    }

    /// The fewest chips with which `player` wins. One more than all of them means never.
    pub fn threshold(&self, player: usize, vertex: Vertex, state: usize) -> u64 {
        self.least[player][vertex as usize * self.states + state]
    }

    /// The holdings of player 0 at which neither player can force a win.
    pub fn undetermined(&self, vertex: Vertex, state: usize) -> std::ops::Range<u64> {
        self.chips + 1 - self.threshold(1, vertex, state)..self.threshold(0, vertex, state)
    }

    /// Who wins when player 0 holds `held` chips.
    pub fn winner(&self, vertex: Vertex, state: usize, held: u64) -> Option<usize> {
        (0..2).find(|&player| [held, self.chips - held][player] >= self.threshold(player, vertex, state))
    }

    /// How `player` wins, by falling holding. A target needs no plan.
    pub fn plans(&self, player: usize, vertex: Vertex, state: usize) -> &[Plan] {
        &self.plans[player][vertex as usize * self.states + state]
    }

    /// Player 0's least winning holding under the advantage rule, such as `3*` for 3 chips and the marker.
    pub fn holding(&self, vertex: Vertex) -> String {
        let [with, without] = [0, 1].map(|state| self.threshold(0, vertex, state));
        if with < without { format!("{with}*") } else { without.to_string() }
    }
}

impl Bidding {
    /// Takes `successors`, player 2's own moves as `successors_2`, and one objective.
    pub fn read(keys: &mut Description) -> Result<Self> {
        let first = keys.graph("successors")?;
        let second = if keys.has("successors_2") { keys.graph("successors_2")? } else { first.clone() };
        let size = first.size();
        if second.size() != size {
            return Err(Error::input(format!(
                "`successors_2` has {} items for {size} vertices",
                second.size()
            )));
        }
        let family = keys.has("family").then(|| keys.family(size)).transpose()?;
        let given = [
            keys.set("targets", size)?.map(Objective::Reach),
            keys.priorities(size)?.map(Objective::Parity),
            family.map(Objective::Muller),
        ];
        match <[Objective; 1]>::try_from(given.into_iter().flatten().collect::<Vec<_>>()) {
            Ok([objective]) => Ok(Self { moves: [first, second], objective }),
            Err(_) => Err(Error::input(
                "the arena needs one of `targets`, `buchi`, `cobuchi`, `priorities` and `family`",
            )),
        }
    }

    /// The heaps below `size` of the subtraction game in which the players have these increasing moves.
    pub fn subtraction(moves: [&[UBig]; 2], size: Vertex, budget: &Budget) -> Result<Self> {
        let moves =
            moves.map(|own| Vec::from_iter(own.iter().filter_map(|step| Vertex::try_from(step).ok())));
        let edges = moves.iter().flatten().map(|&step| f64::from(size.saturating_sub(step))).sum::<f64>();
        budget.admit(1000.0 * f64::from(size) + 32.0 * edges, "the graph of heaps")?;
        Ok(Self::normal_play(size, |player, heap| {
            moves[player].iter().map_while(|&step| heap.checked_sub(step)).collect()
        }))
    }

    /// A game of `size` positions which a player loses by winning an auction with no move to make. The two
    /// vertices after the positions are the wins of player 0 and player 1.
    pub fn normal_play(size: Vertex, options: impl Fn(usize, Vertex) -> Vec<Vertex>) -> Self {
        let moves = [0, 1].map(|player| {
            let moves = |position| Some(options(player, position)).filter(|moves| !moves.is_empty());
            let lists = (0..size)
                .map(|position| moves(position).unwrap_or_else(|| vec![size + 1 - player as Vertex]));
            lists.chain([vec![size], vec![size + 1]]).collect()
        });
        Self { moves, objective: Objective::Reach((0..size + 2).map(|vertex| vertex == size).collect()) }
    }

    /// The number of vertices.
    pub fn size(&self) -> usize {
        self.moves[0].size()
    }

    /// Whether winning needs memory beyond the configuration, so that a plan holds for the first round only.
    pub fn needs_memory(&self) -> bool {
        matches!(self.objective, Objective::Muller(_))
    }

    /// Solves the game with `chips` chips in all.
    pub fn solve(&self, ties: &Ties, chips: u64, budget: &Budget) -> Result<Known<Answer>> {
        let work = &mut Work::new(budget);
        budget.admit(200.0 * self.size() as f64 * ties.states() as f64, "the table of thresholds")?;
        let answer = match &self.objective {
            Objective::Reach(targets) => {
                return Ok(
                    Claim::proved("thresholds").of(thresholds::solve(self, targets, ties, chips, work)?)
                );
            }
            Objective::Parity(priorities) => configurations::solve(self, priorities, ties, chips, work),
            Objective::Muller(family) => records::solve(self, family, ties, chips, work),
        };
        Ok(Claim::proved("configurations").of(answer.map_err(|error| error.during("configurations"))?))
    }

    /// When a fair coin breaks ties, the chance of a target that player 0 can secure, by vertex and holding.
    pub fn chances(&self, chips: u64, budget: &Budget) -> Result<Vec<Vec<Fraction>>> {
        match &self.objective {
            Objective::Reach(targets) => {
                configurations::chances(self, targets, chips, &mut Work::new(budget))
            }
            _ => Err(Error::input("random ties are for games with `targets`")),
        }
    }

    /// The graph of both players' moves.
    fn either(&self) -> Graph {
        let both = |vertex| self.moves.iter().flat_map(move |graph| graph.successors(vertex)).copied();
        self.moves[0].vertices().map(both).collect()
    }
}
