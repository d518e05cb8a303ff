//! Request-response games: a play costs the longest wait from a request to its response.

use mexlab_core::{Budget, Error, Result};
use serde::Deserialize;

use super::{Cost, Lasso, Machine, Memory, reduce};
use crate::{Arena, Description, Vertex, description::marks};

/// The counter of a pair with no open request.
const CLOSED: u64 = u64::MAX;

/// Times any number of states that fits in memory, this stays far from overflow.
const MAX_WEIGHT: u64 = 1_000_000_000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    requests: Vec<Vertex>,
    responses: Vec<Vertex>,
    weight: Option<u64>,
    weights: Option<Vec<Vec<u64>>>,
}

#[derive(Clone, Debug)]
struct Pair {
    requests: Vec<bool>,
    responses: Vec<bool>,
    /// In the shape of the lists of successors.
    weights: Vec<Vec<u64>>,
}

/// An arena with pairs of requests and responses, each with its own weights on the edges.
#[derive(Clone, Debug)]
pub struct RequestResponse {
    arena: Arena,
    pairs: Vec<Pair>,
}

impl RequestResponse {
    /// Takes `owners`, `successors` and `pairs`.
    pub fn read(keys: &mut Description) -> Result<Self> {
        let arena = keys.arena()?;
        let graph = &arena.graph;
        let degrees = || graph.vertices().map(|vertex| graph.successors(vertex).len());
        let pair = |written: Written| {
            let weights = match (written.weight, written.weights) {
                (weight, None) => degrees().map(|degree| vec![weight.unwrap_or(1); degree]).collect(),
                (None, Some(weights)) if weights.iter().map(Vec::len).eq(degrees()) => weights,
                _ => {
                    return Err(Error::input(
                        "`pairs`: give one `weight`, or `weights` in the shape of `successors`",
                    ));
                }
            };
            if weights.iter().flatten().any(|&weight| weight > MAX_WEIGHT) {
                return Err(Error::input("`pairs`: a weight is past the limit of 10^9"));
            }
            let requests = marks("requests", &written.requests, graph.size())?;
            Ok(Pair { requests, responses: marks("responses", &written.responses, graph.size())?, weights })
        };
        let written: Vec<Written> = keys.need("pairs")?;
        keys.budget.admit(
            written.len() as f64 * (120 * graph.size() + 16 * graph.edge_count()) as f64,
            "the table of weights",
        )?;
        let pairs = written.into_iter().map(pair).collect::<Result<_>>()?;
        Ok(Self { arena, pairs })
    }

    /// The values of `starts`. The game with no weights says which are finite, and the cap doubles until it
    /// has passed those.
    pub fn solve(&self, starts: &[Vertex], budget: &Budget) -> Result<Machine> {
        let mut weightless = self.clone();
        weightless.pairs.iter_mut().flat_map(|pair| &mut pair.weights).for_each(|weights| weights.fill(0));
        let finite = |machine: &Machine| machine.values.iter().flatten().count();
        let (wanted, mut cap) = (finite(&reduce(&weightless, starts, 0, budget)?.solve(budget)?), 0);
        loop {
            let reduced = reduce(self, starts, cap, budget)?;
            let machine = reduced.solve(budget)?;
            match reduced.next_cost {
                Some(cost) if finite(&machine) < wanted => cap = cost.max(2 * cap),
                _ => return Ok(machine),
            }
        }
    }

    /// The cost of one play. Of parallel edges it takes the first.
    pub fn cost(&self, play: &Lasso) -> Cost {
        let (path, mut worst) = (play.unrolled(2), 0);
        for pair in &self.pairs {
            let mut wait = None;
            for (at, &vertex) in path.iter().enumerate().rev() {
                let edge = self
                    .arena
                    .graph
                    .successors(vertex)
                    .iter()
                    .position(|next| Some(next) == path.get(at + 1));
                let onward = wait.zip(edge).map(|(wait, edge)| wait + pair.weights[vertex as usize][edge]);
                wait = if pair.responses[vertex as usize] { Some(0) } else { onward };
                if pair.requests[vertex as usize] && at < path.len() - play.cycle.len() {
                    worst = wait?.max(worst);
                }
            }
        }
        Some(worst)
    }
}

/// For each pair the wait of its oldest open request, and then a pointer that moves on from a closed pair:
/// with weights of zero, waits alone would not show a request that is never answered.
impl Memory for RequestResponse {
    fn arena(&self) -> &Arena {
        &self.arena
    }

    fn blank(&self) -> Vec<u64> {
        self.pairs.iter().map(|_| CLOSED).chain([0]).collect()
    }

    fn visit(&self, memory: &mut [u64], edge: Option<(Vertex, usize)>, vertex: Vertex) -> u64 {
        let (count, mut cost) = (self.pairs.len(), 0);
        if count > 0 && self.is_live(memory) {
            memory[count] = (memory[count] + 1) % count as u64;
        }
        for (pair, wait) in self.pairs.iter().zip(memory) {
            if let Some((from, edge)) = edge.filter(|_| *wait != CLOSED) {
                *wait += pair.weights[from as usize][edge];
                cost = cost.max(*wait);
            }
            if pair.responses[vertex as usize] {
                *wait = CLOSED;
            } else if pair.requests[vertex as usize] && *wait == CLOSED {
                *wait = 0;
            }
        }
        cost
    }

    fn is_live(&self, memory: &[u64]) -> bool {
        self.pairs.is_empty() || memory[memory[self.pairs.len()] as usize] == CLOSED
    }
}
