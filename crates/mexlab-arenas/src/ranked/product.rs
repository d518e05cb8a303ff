//! Quantitative reductions: an arena times a finite memory, in which a cost up to a cap is the largest rank.

use mexlab_core::{Budget, Result};
use rustc_hash::FxHashMap;

use super::{Cost, Measure, Ranked};
use crate::{Arena, Graph, Vertex, work::Work};

/// What must be remembered of a play to know its cost.
pub trait Memory {
    /// Where the game is played.
    fn arena(&self) -> &Arena;

    /// The memory before the play begins.
    fn blank(&self) -> Vec<u64>;

    /// Updates `memory` for a visit to `vertex`, by the given edge of the given vertex unless it is the
    /// first. Gives the cost that the play has run up.
    fn visit(&self, memory: &mut [u64], edge: Option<(Vertex, usize)>, vertex: Vertex) -> u64;

    /// A play of finite cost passes such memories infinitely often.
    fn is_live(&self, _memory: &[u64]) -> bool {
        true
    }
}

/// A vertex-ranked sup game that stands for another game.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Reduced {
    /// The product. Its first vertices are the starts, and its last stands for every cost past the cap.
    pub game: Ranked,
    /// The vertex of the arena under each but the last.
    vertices: Vec<Vertex>,
    starts: usize,
    /// The least cost past the cap that was met.
    pub(super) next_cost: Cost,
}

/// One state of a strategy with memory.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct State {
    /// Where the token is.
    pub vertex: Vertex,
    /// The state after player 0's move; or after each of player 1's, in the order of his edges.
    pub next: Vec<usize>,
}

/// The values of some starts, and a finite-state strategy of player 0 that keeps to them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Machine {
    /// The value of each start.
    pub values: Vec<Cost>,
    /// The first state for each start of finite value.
    pub initial: Vec<Option<usize>>,
    /// The states that the strategy can reach.
    pub states: Vec<State>,
}

/// The part of the product that plays from `starts` reach while they cost at most `cap`.
pub fn reduce(rules: &impl Memory, starts: &[Vertex], cap: u64, budget: &Budget) -> Result<Reduced> {
    let (arena, mut work) = (rules.arena(), Work::new(budget));
    budget.admit(16.0 * starts.len() as f64 * rules.blank().len() as f64, "the memory of the starts")?;
    let first = |&vertex: &Vertex| {
        let mut memory = rules.blank();
        (vertex, rules.visit(&mut memory, None, vertex), memory)
    };
    let mut states: Vec<(Vertex, u64, Vec<u64>)> = starts.iter().map(first).collect();
    let mut numbers: FxHashMap<_, Vertex> = states.iter().cloned().zip(0..).collect();
    let (mut lists, mut next_cost) = (Graph::default(), None);
    while let Some((vertex, _, memory)) = states.get(lists.size()).cloned() {
        let moves = arena.graph.successors(vertex);
        work.spend(moves.len() * (8 + memory.len()))?;
        budget.check_memory(
            (states.len() + moves.len()) * (300 + 16 * memory.len()) + 32 * lists.edge_count(),
        )?;
        lists.push(moves.iter().enumerate().map(|(edge, &next)| {
            let mut memory = memory.clone();
            let cost = rules.visit(&mut memory, Some((vertex, edge)), next);
            if cost > cap {
                next_cost = Some(next_cost.map_or(cost, |least: u64| least.min(cost)));
                return Vertex::MAX;
            }
            *numbers.entry((next, cost, memory)).or_insert_with_key(|state| {
                states.push(state.clone());
                states.len() as Vertex - 1
            })
        }));
    }
    let past = states.len() as Vertex;
    let mut graph: Graph =
        lists.vertices().map(|state| lists.successors(state).iter().map(|&next| next.min(past))).collect();
    graph.push([past]);
    let game = Ranked {
        arena: Arena::new(graph, states.iter().map(|state| arena.owner(state.0)).chain([0]).collect()),
        ranks: states.iter().map(|state| state.1).chain([0]).collect(),
        priorities: states.iter().map(|state| 1 + u64::from(rules.is_live(&state.2))).chain([1]).collect(),
        forbidden: states.iter().map(|state| state.1 > cap).chain([true]).collect(),
    };
    Ok(Reduced {
        game,
        vertices: states.iter().map(|state| state.0).collect(),
        starts: starts.len(),
        next_cost,
    })
}

impl Reduced {
    /// Solves the product and carries the strategy back. A value past the cap comes out infinite.
    pub(super) fn solve(&self, budget: &Budget) -> Result<Machine> {
        let optimum = self.game.solve(Measure::Sup, budget)?;
        let values = optimum.values[..self.starts].to_vec();
        let (mut reached, mut numbers) = (Vec::new(), vec![None; self.vertices.len()]);
        let mut number = |reached: &mut Vec<Vertex>, state: Vertex| {
            *numbers[state as usize].get_or_insert_with(|| {
                reached.push(state);
                reached.len() - 1
            })
        };
        let initial =
            (0..).zip(&values).map(|(state, value)| value.map(|_| number(&mut reached, state))).collect();
        let mut states = Vec::new();
        while let Some(&state) = reached.get(states.len()) {
            let moves = match self.game.arena.owner(state) {
                0 => std::slice::from_ref(&optimum.strategy[state as usize]),
                _ => self.game.graph().successors(state),
            };
            let next = moves.iter().map(|&next| number(&mut reached, next)).collect();
            states.push(State { vertex: self.vertices[state as usize], next });
        }
        Ok(Machine { values, initial, states })
    }
}
