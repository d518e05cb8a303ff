//! Outcomes 64 at a time: a line is the complement of an OR of shifted earlier lines.

use mexlab_core::{Budget, Result, UBig};

use super::Vector;
use crate::grid::{Grid, Visit};

/// The moves on the last heap alone, which tie the positions of a line to each other.
pub(super) struct Along {
    takes: Vec<usize>,
    /// Bit s stands for the move s, for those that can stay within a word.
    near: u64,
    /// Words already settled, by a hash of their open bits. Outcomes are mostly periodic, so few occur.
    settled: Vec<(u64, u64)>,
}

impl Along {
    const SLOT_BITS: u32 = 11;

    pub fn new(steps: &[Vec<usize>]) -> Self {
        let alone = steps.iter().filter_map(|step| step.split_last());
        let takes: Vec<usize> =
            alone.filter(|(_, rest)| rest.iter().all(|&take| take == 0)).map(|(&take, _)| take).collect();
        let near = takes.iter().filter(|&&take| take < 64).fold(0, |mask, take| mask | 1 << take);
        Self { takes, near, settled: vec![(0, 0); if near == 0 { 0 } else { 1 << Self::SLOT_BITS }] }
    }

    /// Turns the positions that win by another move into those that lose. `line[0]` is padding.
    pub fn settle(&mut self, line: &mut [u64]) {
        if self.takes.is_empty() {
            return line[1..].iter_mut().for_each(|word| *word = !*word);
        }
        let mut before = 0_u64;
        for at in 1..line.len() {
            let mut open = !std::mem::take(&mut line[at]);
            for &take in &self.takes {
                if take < 64 {
                    open &= !(before >> (64 - take));
                } else if take / 64 < at {
                    open &= !shifted(line[at - take / 64], line[at - take / 64 - 1], take);
                }
            }
            before = if self.near == 0 { open } else { self.within_word(open) };
            line[at] = before;
        }
    }

    fn within_word(&mut self, open: u64) -> u64 {
        let slot =
            &mut self.settled[(open.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - Self::SLOT_BITS)) as usize];
        if slot.0 != open {
            let (mut rest, mut losing) = (open, 0);
            while rest != 0 {
                losing |= rest & rest.wrapping_neg();
                rest &= !((self.near | 1) << rest.trailing_zeros());
            }
            *slot = (open, losing);
        }
        slot.1
    }
}

fn shifted(word: u64, below: u64, by: usize) -> u64 {
    word << (by % 64) | below >> 1 >> (63 - by % 64)
}

/// ORs into `line` the bits of `earlier`, moved up by `take`. Both start with a word of padding.
pub(super) fn or_shifted(line: &mut [u64], earlier: &[u64], take: usize) {
    let Some(reached) = line.get_mut(take / 64 + 1..) else { return };
    for ((word, &high), &low) in reached.iter_mut().zip(&earlier[1..]).zip(earlier) {
        *word |= shifted(high, low, take);
    }
}

impl Vector {
    /// The moves that leave their line and fit in the box, each with the number of lines that it goes back.
    fn across(&self, grid: &Grid) -> Vec<(&[usize], usize)> {
        let fitting =
            self.steps.iter().filter(|step| step.iter().zip(&grid.last).all(|(take, last)| take <= last));
        let back = fitting.map(|step| (&step[..], grid.index(&step[..self.heaps - 1]) / grid.line_len()));
        back.filter(|&(_, back)| back > 0).collect()
    }

    /// The lines to keep and the words of each.
    fn ring(&self, grid: &Grid) -> (usize, usize) {
        (self.across(grid).iter().map(|&(_, back)| back).max().unwrap_or(1), grid.line_len().div_ceil(64) + 1)
    }

    fn bytes(&self, grid: &Grid) -> f64 {
        let (kept, words) = self.ring(grid);
        8.0 * (kept + 2) as f64 * words as f64
    }

    /// Whether a sweep up to `last` fits in memory.
    pub(super) fn fits(&self, last: &[UBig], budget: &Budget) -> bool {
        Grid::up_to(last).is_ok_and(|grid| budget.fits(self.bytes(&grid)))
    }

    /// Computes every line of the box, keeping only those that a move can still reach.
    pub(super) fn sweep(&self, grid: &Grid, budget: &Budget, visit: &mut Visit<u64>) -> Result<()> {
        grid.admit(self.bytes(grid), budget)?;
        let ((kept, words), across, mut along) =
            (self.ring(grid), self.across(grid), Along::new(&self.steps));
        let (mut ring, mut line, mut leading) =
            (vec![0; kept * words], vec![0; words], vec![0; self.heaps - 1]);
        let task = budget.task("positions", Some(grid.len() as u64));
        let (batch, mut slot) = (((1 << 18) / (words * (self.steps.len() + 1))).max(1), 0);
        for number in 1..=grid.len() / grid.line_len() {
            line.fill(0);
            for &(step, back) in &across {
                if leading.iter().zip(step).all(|(heap, take)| take <= heap) {
                    let from = if back <= slot { slot - back } else { slot + kept - back };
                    or_shifted(&mut line, &ring[from * words..][..words], step[self.heaps - 1]);
                }
            }
            along.settle(&mut line);
            ring[slot * words..][..words].copy_from_slice(&line);
            visit(&leading, &line[1..])?;
            slot = if slot + 1 == kept { 0 } else { slot + 1 };
            grid.step(&mut leading);
            if number % batch == 0 {
                task.advance((batch * grid.line_len()) as u64)?;
            }
        }
        Ok(())
    }
}
