//! The turn-based game on configurations in which one player shows his bid first.

use mexlab_core::{Error, Result};

use super::{
    Answer, Bidding, Plan, Ties,
    stochastic::{self, COIN},
};
use crate::{Arena, Fraction, Graph, Vertex, parity, work::Work};

/// The nodes that each configuration has. Its bids and their ties come after all of these.
#[derive(Clone, Copy)]
enum Stage {
    Bid,
    /// The shower has paid, and moves.
    Won,
    /// The other has paid, and moves.
    Lost,
    /// The other may pay this much, or more. The chain keeps the edges quadratic in the chips.
    Outbid,
}

struct Unfolding<'a> {
    game: &'a Bidding,
    ties: &'a Ties,
    chips: u64,
    shower: usize,
}

impl Unfolding<'_> {
    /// `held` is the shower's holding.
    fn node(&self, stage: Stage, vertex: Vertex, state: usize, held: u64) -> Vertex {
        let slot = vertex as usize * self.ties.states() + state;
        4 * (slot as u64 * (self.chips + 1) + held) as Vertex + stage as Vertex
    }

    fn vertex_of(&self, node: Vertex) -> Vertex {
        (u64::from(node / 4) / (self.chips + 1) / self.ties.states() as u64) as Vertex
    }

    fn configurations(&self) -> impl Iterator<Item = (Vertex, usize, u64)> {
        let slots = self.game.moves[0]
            .vertices()
            .flat_map(|vertex| (0..self.ties.states()).map(move |state| (vertex, state)));
        slots.flat_map(|(vertex, state)| (0..=self.chips).map(move |held| (vertex, state, held)))
    }

    /// The graph and its owners. With `coin`, chance settles the ties.
    fn build(&self, coin: bool, node_bytes: f64, work: &mut Work) -> Result<(Graph, Vec<u8>)> {
        let (me, other, side) = (self.shower, 1 - self.shower, self.chips as f64 + 1.0);
        let slots = (self.game.size() * self.ties.states()) as f64;
        let moves =
            self.game.moves.iter().map(Graph::edge_count).sum::<usize>() as f64 * self.ties.states() as f64;
        let nodes = side * (slots * (5.0 + 0.75 * side) + moves / 4.0);
        work.budget.admit(node_bytes * nodes, "the graph of configurations")?;
        if nodes > 1e9 {
            return Err(Error::input("the graph of configurations is past the limit of 10^9 nodes"));
        }
        let (mut owners, mut edges) =
            ([me, me, other, other].map(|owner| owner as u8).repeat((slots * side) as usize), Vec::new());
        for (vertex, state, held) in self.configurations() {
            work.spend(held as usize + 1)?;
            let node = |stage, state, held| self.node(stage, vertex, state, held);
            for (stage, mover) in [(Stage::Won, me), (Stage::Lost, other)] {
                let reached = self.game.moves[mover].successors(vertex).iter();
                edges.extend(
                    reached.map(|&next| (node(stage, state, held), self.node(Stage::Bid, next, state, held))),
                );
            }
            edges.push((node(Stage::Outbid, state, held), node(Stage::Lost, state, held)));
            edges.extend(
                (held < self.chips)
                    .then(|| (node(Stage::Outbid, state, held), node(Stage::Outbid, state, held + 1))),
            );
            for bid in 0..=held {
                let shown = owners.len() as Vertex;
                owners.push(other as u8);
                edges.push((node(Stage::Bid, state, held), shown));
                if bid > 0 {
                    edges.push((shown, node(Stage::Won, self.ties.after_win(state, me), held - bid)));
                }
                if held + bid < self.chips {
                    edges.push((
                        shown,
                        node(Stage::Outbid, self.ties.after_win(state, other), held + bid + 1),
                    ));
                }
                if held + bid <= self.chips {
                    let (decider, choices) =
                        if coin { (COIN.into(), [(0, 0), (1, 0)]) } else { self.ties.after_tie(state) };
                    owners.push(decider as u8);
                    edges.push((shown, shown + 1));
                    edges.extend(choices.map(|(mover, next)| match mover == me {
                        true => (shown + 1, node(Stage::Won, next, held - bid)),
                        false => (shown + 1, node(Stage::Lost, next, held + bid)),
                    }));
                }
            }
        }
        Ok((Graph::from_edges(owners.len(), edges.iter().copied()), owners))
    }

    fn plan(
        &self,
        graph: &Graph,
        solution: &parity::Solution,
        (vertex, state, held): (Vertex, usize, u64),
    ) -> Option<Plan> {
        let start = self.node(Stage::Bid, vertex, state, held);
        let shown = solution.strategy(start)?;
        let bid = graph.successors(start).iter().position(|&node| node == shown)? as u64;
        let won = |state| self.node(Stage::Won, vertex, state, held - bid);
        let moved = |node| solution.strategy(node).map(|next| self.vertex_of(next));
        let taken = self
            .ties
            .after_tie(state)
            .1
            .into_iter()
            .find(|&(mover, _)| mover == self.shower)
            .map(|(_, next)| won(next));
        let tied = |&node: &Vertex| {
            held + bid <= self.chips && solution.strategy(shown + 1).is_none_or(|chosen| chosen == node)
        };
        let on_win = moved(won(self.ties.after_win(state, self.shower))).filter(|_| bid > 0);
        Some(Plan { from: held, bid, on_win, on_tie: taken.filter(tied).and_then(moved) })
    }
}

/// A player wins a configuration exactly if he wins it when he has to show his bids.
pub(super) fn solve(
    game: &Bidding,
    priorities: &[u64],
    ties: &Ties,
    chips: u64,
    work: &mut Work,
) -> Result<Answer> {
    let mut answer = Answer::new(game.size(), ties.states(), chips);
    for shower in [0, 1] {
        let unfolding = Unfolding { game, ties, chips, shower };
        let (graph, owners) = unfolding.build(false, 160.0, work)?;
        // Every cycle passes a configuration, so the other nodes can have the least priority.
        let mut lifted = vec![0; graph.size()];
        for (vertex, state, held) in unfolding.configurations() {
            lifted[unfolding.node(Stage::Bid, vertex, state, held) as usize] = priorities[vertex as usize];
        }
        let turns = parity::ParityGame { arena: Arena::new(graph, owners), priorities: lifted };
        let solution = parity::solution(&turns, work)?;
        for at @ (vertex, state, held) in unfolding.configurations() {
            if let Some(plan) = unfolding.plan(turns.graph(), &solution, at) {
                let slot = vertex as usize * ties.states() + state;
                answer.least[shower][slot] = held.min(answer.least[shower][slot]);
                let plans = &mut answer.plans[shower][slot];
                if plans.last().is_none_or(|last| Plan { from: held, ..*last } != plan) {
                    plans.push(plan);
                }
            }
        }
        answer.plans[shower].iter_mut().for_each(|plans| plans.reverse());
    }
    Ok(answer)
}

pub(super) fn chances(
    game: &Bidding,
    targets: &[bool],
    chips: u64,
    work: &mut Work,
) -> Result<Vec<Vec<Fraction>>> {
    let stateless = Ties::named("fixed-1").expect("a known name");
    let unfolding = Unfolding { game, ties: &stateless, chips, shower: 0 };
    let (graph, owners) = unfolding.build(true, 240.0, work)?;
    let nodes = |vertex| {
        (0..=chips)
            .map(move |held| (vertex, held))
            .map(|(vertex, held)| unfolding.node(Stage::Bid, vertex, 0, held))
    };
    let goals = game.moves[0].vertices().filter(|&vertex| targets[vertex as usize]).flat_map(nodes);
    let values = stochastic::solve(graph, &owners, goals, work)?;
    Ok(game.moves[0]
        .vertices()
        .map(|vertex| nodes(vertex).map(|node| values[node as usize].clone()).collect())
        .collect())
}
