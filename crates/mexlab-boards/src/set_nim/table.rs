//! Outcomes in one step for each stack, however many options a position has.
//!
//! Each position keeps a bit for each set: whether some move in that set, or staying put, reaches a P-position.

use mexlab_core::{Budget, Result, Sink, UBig};
use rustc_hash::FxHashSet;

use super::SetNim;
use crate::grid::{Decision, Grid, MOST_MOVES, widened};

impl SetNim {
    fn bytes(&self, grid: &Grid) -> f64 {
        4.0 * self.sets.len().div_ceil(32) as f64 * kept(grid) as f64 + grid.line_len() as f64 / 4.0
    }

    /// Whether a table up to `last` fits in memory.
    pub(super) fn fits(&self, last: &[UBig], budget: &Budget) -> bool {
        Grid::up_to(last).is_ok_and(|grid| budget.fits(self.bytes(&grid)))
    }

    /// Visits each position of the box, and says whether it loses.
    fn sweep(
        &self,
        grid: &Grid,
        budget: &Budget,
        mut visit: impl FnMut(&[usize], bool) -> Result<()>,
    ) -> Result<()> {
        grid.admit(self.bytes(grid), budget)?;
        let (masks, words, kept) = (self.memberships().concat(), self.sets.len().div_ceil(32), kept(grid));
        let (mut reaches, mut position, mut slot) = (vec![0_u32; kept * words], vec![0; self.stacks], 0);
        let task = budget.task("positions", Some(grid.len() as u64));
        for index in 1..=grid.len() {
            let mut any = 0;
            for word in 0..words {
                let mut sets = 0;
                for (stack, (_, &back)) in
                    position.iter().zip(&grid.strides).enumerate().filter(|(_, (size, _))| **size > 0)
                {
                    let below = if back <= slot { slot - back } else { slot + kept - back };
                    sets |= reaches[below * words + word] & masks[stack * words + word];
                }
                reaches[slot * words + word] = sets;
                any |= sets;
            }
            if any == 0 {
                reaches[slot * words..][..words].fill(u32::MAX);
            }
            visit(&position, any == 0)?;
            slot = if slot + 1 == kept { 0 } else { slot + 1 };
            grid.step(&mut position);
            if index % (1 << 15) == 0 {
                task.advance(1 << 15)?;
            }
        }
        Ok(())
    }

    /// Hands over the outcomes of the wanted positions in dictionary order.
    pub fn outcomes(&self, grid: &Grid, budget: &Budget, sink: &mut Sink) -> Result<()> {
        let (mut words, mut len) = ([0; 256], 0);
        let swept = self.sweep(grid, budget, |position, loses| {
            if position.iter().zip(&grid.first).all(|(size, first)| size >= first) {
                words[len / 64] |= u64::from(loses) << (len % 64);
                len += 1;
            }
            if len == 64 * words.len() {
                sink(mexlab_core::Terms::Losing(&words, std::mem::take(&mut len)))?;
                words.fill(0);
            }
            Ok(())
        });
        sink(mexlab_core::Terms::Losing(&words, len)).and(swept)
    }

    pub(super) fn decide_by_table(&self, from: &[UBig], budget: &Budget) -> Result<Decision> {
        let (grid, mut moves) = (Grid::up_to(from)?, Vec::new());
        self.sweep(&grid, budget, |to, loses| {
            let lowered = || (0..self.stacks).filter(|&stack| to[stack] < grid.last[stack]);
            let within = |set: &Vec<usize>| lowered().all(|stack| set.binary_search(&stack).is_ok());
            if loses && moves.len() <= MOST_MOVES && to != grid.last && self.sets.iter().any(within) {
                moves.push(widened(to));
            }
            Ok(())
        })?;
        Ok(Decision::of(moves, true))
    }

    /// The number of P-positions up to `last`, and the vectors of zeros and ones whose addition changes no
    /// outcome there. Those that are sums of others are left out.
    pub fn invariants(&self, last: &[UBig], budget: &Budget) -> Result<(usize, Vec<Vec<usize>>)> {
        let (grid, mut losing, mut numbers) = (Grid::up_to(last)?, Vec::new(), FxHashSet::default());
        self.sweep(&grid, budget, |position, loses| {
            if !loses {
                return Ok(());
            }
            losing.push(position.to_vec());
            numbers.insert(grid.index(position));
            budget.check_memory(losing.len() * (96 + 8 * self.stacks))
        })?;
        let mut found: Vec<Vec<usize>> = Vec::new();
        // The empty position loses, so an invariant vector does. Its parts come before it.
        for vector in losing.iter().skip(1).filter(|vector| vector.iter().all(|&size| size <= 1)) {
            budget.check()?;
            let (step, ones) = (grid.index(vector), || (0..self.stacks).filter(|&stack| vector[stack] == 1));
            let keeps = |at: &Vec<usize>| {
                (ones().any(|stack| at[stack] == grid.last[stack])
                    || numbers.contains(&(grid.index(at) + step)))
                    && (ones().any(|stack| at[stack] == 0) || numbers.contains(&(grid.index(at) - step)))
            };
            let is_part = |part: &Vec<usize>| part.iter().zip(vector).all(|(part, whole)| part <= whole);
            if !found.iter().any(is_part) && losing.iter().all(keeps) {
                found.push(vector.clone());
            }
        }
        found.reverse();
        Ok((losing.len(), found))
    }
}

/// The positions that one token less on some stack can reach back to.
fn kept(grid: &Grid) -> usize {
    grid.strides.iter().zip(&grid.last).find(|(_, last)| **last > 0).map_or(1, |(&stride, _)| stride)
}
