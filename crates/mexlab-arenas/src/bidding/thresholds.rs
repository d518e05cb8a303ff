//! Reachability for any number of chips, by a fixed point over thresholds.
//!
//! Player 0's thresholds fall from "never", and each fall records a plan that leads only to earlier falls, so
//! his plans make progress. Player 1 need only stay safe, and hers rise from 0.

use std::collections::VecDeque;

use mexlab_core::Result;

use super::{Answer, Bidding, Plan, Ties};
use crate::{Vertex, work::Work};

pub(super) fn solve(
    game: &Bidding,
    targets: &[bool],
    ties: &Ties,
    chips: u64,
    work: &mut Work,
) -> Result<Answer> {
    let (graph, states) = (game.either(), ties.states());
    let (reverse, components) = (graph.reversed(), graph.components());
    let (mut answer, mut bytes) = (Answer::new(game.size(), states, chips), 0);
    for player in [0, 1] {
        let (least, plans) = (&mut answer.least[player], &mut answer.plans[player]);
        for (slots, &target) in least.chunks_mut(states).zip(targets) {
            slots.fill(if target == (player == 0) { 0 } else { chips + 1 });
        }
        // A vertex waits until its component's turn, so an acyclic game takes one pass.
        let mut waiting = vec![true; game.size()];
        for component in components.vertices() {
            let mut queue: VecDeque<Vertex> = components.successors(component).iter().copied().collect();
            while let Some(vertex) = queue.pop_front() {
                if targets[vertex as usize] {
                    continue;
                }
                waiting[vertex as usize] = false;
                work.spend(states * (64 + graph.successors(vertex).len()))?;
                let need = |state: usize| {
                    let needs = |mover: usize| {
                        game.moves[mover]
                            .successors(vertex)
                            .iter()
                            .map(|&next| (least[next as usize * states + state], next))
                    };
                    let (own, to) = needs(player).min().unwrap_or_default();
                    Need { own, to, other: needs(1 - player).max().unwrap_or_default().0 }
                };
                let round = Round { ties, chips, player, needs: (0..states).map(need).collect() };
                let mut changed = false;
                for (state, slot) in (vertex as usize * states..).take(states).enumerate() {
                    let plan = round.cheapest(state);
                    let threshold = plan.map_or(chips + 1, |plan| plan.from);
                    if player == 1 {
                        plans[slot].clear();
                        plans[slot].extend(plan);
                    } else if threshold < least[slot] {
                        plans[slot].extend(plan);
                        bytes += 2 * size_of::<Plan>();
                    }
                    changed |= std::mem::replace(&mut least[slot], threshold) != threshold;
                }
                if changed {
                    work.budget.check_memory(bytes)?;
                    let sources = reverse.successors(vertex).iter();
                    queue.extend(
                        sources.filter(|&&source| !std::mem::replace(&mut waiting[source as usize], true)),
                    );
                }
            }
        }
    }
    Ok(answer)
}

/// The chips that a player needs after an auction: for his own best move, and against the other's.
struct Need {
    own: u64,
    to: Vertex,
    other: u64,
}

/// One auction, for a player who shows his bid first.
struct Round<'a> {
    ties: &'a Ties,
    chips: u64,
    player: usize,
    /// By the state after the auction.
    needs: Vec<Need>,
}

impl Round<'_> {
    fn cheapest(&self, state: usize) -> Option<Plan> {
        let (mut low, mut high, mut best) = (0, self.chips + 1, None);
        while low < high {
            let held = low.midpoint(high);
            // A higher bid hurts only if it wins, so bid all that one way of winning can spare, or nothing.
            let [(_, first), (_, second)] = self.ties.after_tie(state).1;
            let spare = [self.ties.after_win(state, self.player), first, second]
                .map(|next| held.saturating_sub(self.needs[next].own));
            match [0].into_iter().chain(spare).find_map(|bid| self.plan(state, held, bid)) {
                Some(plan) => (high, best) = (held, Some(plan)),
                None => low = held + 1,
            }
        }
        best
    }

    /// The plan with this bid, if it stands every answer.
    fn plan(&self, state: usize, held: u64, bid: u64) -> Option<Plan> {
        let (me, rival) = (self.player, self.chips - held);
        let stands = |&(mover, next): &(usize, usize), price: u64| match mover == me {
            true => held - price >= self.needs[next].own,
            false => held + price >= self.needs[next].other,
        };
        let [won, lost] = [me, 1 - me].map(|mover| (mover, self.ties.after_win(state, mover)));
        if bid > 0 && !stands(&won, bid) || bid < rival && !stands(&lost, bid + 1) {
            return None;
        }
        let (decider, choices) = self.ties.after_tie(state);
        let mut sound = choices.iter().filter(|choice| stands(choice, bid));
        if bid <= rival && sound.clone().count() < if decider == me { 1 } else { 2 } {
            return None;
        }
        let on_tie = sound.find(|(mover, _)| *mover == me).map(|&(_, next)| self.needs[next].to);
        Some(Plan { from: held, bid, on_win: (bid > 0).then_some(self.needs[won.1].to), on_tie })
    }
}
