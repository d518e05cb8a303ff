//! Who wins a sum when the last move loses. No rule combines the parts, so the whole sum is searched.

use std::ops::ControlFlow;

use mexlab_core::{Budget, Result, Task};
use rustc_hash::FxHashMap;

use crate::Impartial;

/// A sum as its sorted parts, without those that have no move.
type Sum<P> = Box<[P]>;

/// An exact win/loss search that remembers what it has settled.
pub struct MisereSearch<'a, G: Impartial> {
    game: &'a G,
    budget: &'a Budget,
    task: Task,
    wins: FxHashMap<Sum<G::Position>, bool>,
    /// Roughly the memory in the table and on the stack.
    bytes: usize,
}

impl<'a, G: Impartial> MisereSearch<'a, G> {
    /// A search with an empty table.
    pub fn new(game: &'a G, budget: &'a Budget) -> Self {
        Self { game, budget, task: budget.task("positions", None), wins: FxHashMap::default(), bytes: 0 }
    }

    /// Whether the player to move wins the sum of `parts`.
    pub fn wins(&mut self, parts: &[G::Position]) -> Result<bool> {
        let start = self.sum(parts.iter().cloned());
        let mut stack = vec![start.clone()];
        let mut work = 0_u64;
        while let Some(sum) = stack.last() {
            // A position is looked at again after each option is settled, so a frame needs no move list.
            match self.settle(sum, &mut work) {
                Ok(wins) => self.wins.extend(stack.pop().map(|sum| (sum, wins))),
                Err(option) => {
                    self.bytes += size_of_val(&*option) + 96;
                    stack.push(option);
                }
            }
            if work > 4096 {
                self.task.advance(std::mem::take(&mut work))?;
                self.budget.check_memory(self.bytes)?;
            }
        }
        Ok(self.wins[&start])
    }

    /// How many sums have been settled.
    pub fn settled(&self) -> usize {
        self.wins.len()
    }

    fn sum(&self, parts: impl Iterator<Item = G::Position>) -> Sum<G::Position> {
        let has_move = |part: &G::Position| self.game.options(part, |_| ControlFlow::Break(())).is_break();
        let mut sum: Sum<_> = parts.filter(has_move).collect();
        sum.sort_unstable();
        sum
    }

    /// Whether the mover wins `sum`, or an option that must be settled first.
    fn settle(&self, sum: &[G::Position], work: &mut u64) -> Result<bool, Sum<G::Position>> {
        let mut open = None;
        for at in (0..sum.len()).filter(|&at| at == 0 || sum[at] != sum[at - 1]) {
            let winning = self.game.options(&sum[at], |left| {
                *work += 1;
                let option = self.sum(sum[..at].iter().chain(left).chain(&sum[at + 1..]).cloned());
                match self.wins.get(&option) {
                    Some(false) => return ControlFlow::Break(()),
                    Some(true) => {}
                    None => open = Some(option),
                }
                ControlFlow::Continue(())
            });
            if winning.is_break() {
                return Ok(true);
            }
        }
        open.map_or(Ok(sum.is_empty()), Err)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// Nim in which a move takes at most this many.
    struct Nim(u32);

    impl Impartial for Nim {
        type Position = u32;

        fn options<B>(&self, from: &u32, mut visit: impl FnMut(&[u32]) -> ControlFlow<B>) -> ControlFlow<B> {
            (from.saturating_sub(self.0)..*from).try_for_each(|to| visit(&[to]))
        }
    }

    proptest! {
        #[test]
        fn nim_follows_boutons_rule(heaps in prop::collection::vec(0..7_u32, 0..5)) {
            let xor = heaps.iter().fold(0, |xor, heap| xor ^ heap);
            let wins = if heaps.iter().all(|&heap| heap <= 1) { xor == 0 } else { xor != 0 };
            prop_assert_eq!(MisereSearch::new(&Nim(9), &Budget::new()).wins(&heaps).unwrap(), wins);
        }
    }

    #[test]
    fn depth_needs_no_call_stack_and_obeys_the_memory_limit() {
        assert!(MisereSearch::new(&Nim(1), &Budget::new()).wins(&[300_000]).unwrap());
        let small = Budget::new().with_memory_limit(1 << 20);
        assert!(MisereSearch::new(&Nim(1), &small).wins(&[300_000]).unwrap_err().is_stop());
    }
}
