//! The outcomes of a subtraction game on several heaps, 64 positions at a time.
//!
//! # Idea
//! A *line* is the positions that differ only in the last heap. A move that takes from another heap leads to an
//! earlier line, so the positions that it wins are that line's P-positions, shifted. The moves on the last heap
//! alone are then resolved along the line, as in a game on one heap.
//!
//! # Layout
//! A set bit is a P-position. Only the lines that a move can still reach are kept, in a ring.
//!
//! ```text
//! line x - 2   [ padding ][ y = 0..63 ][ y = 64..127 ] ...
//! line x - 1   [ padding ][           ][             ] ...    the move (2, 3) ORs line x - 2,
//! line x       [ padding ][           ][             ] ...    shifted up by 3, into line x
//! ```
//!
//! # Cost
//! One shift for each move and word, and usually one look in a small table for the short moves along the line.

use mexlab_core::{
    Budget, Result, UBig,
    bits::{ones_of, shifted},
};

use super::Vector;
use crate::grid::{Grid, Visit};

/// The moves on the last heap alone, which tie the positions of a line to each other.
///
/// Outcomes are mostly periodic, so few different words occur, and remembering them beats resolving each anew.
pub(super) struct Along {
    /// The moves of a word or more.
    far: Vec<usize>,
    /// Bit s stands for the move s, for the others.
    near: u64,
    /// A word's open bits, the word before it, and the result; by a hash of the first alone. A hit is only a
    /// predicted branch, so the next word need not wait for it.
    guessed: Box<[[u64; 3]; SLOTS]>,
    /// Open bits after the word before has had its say, and the result; by a hash of the first.
    resolved: Box<[[u64; 2]; SLOTS]>,
}

const SLOTS: usize = 512;

fn slot_of(word: u64) -> usize {
    (word.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - SLOTS.ilog2())) as usize
}

impl Along {
    pub fn new(steps: &[Vec<usize>]) -> Self {
        let alone = steps.iter().filter_map(|step| step.split_last());
        let takes = alone.filter(|(_, rest)| rest.iter().all(|&take| take == 0)).map(|(&take, _)| take);
        let (near, far): (Vec<usize>, _) = takes.partition(|&take| take < 64);
        let near = near.iter().fold(0, |mask, take| mask | 1 << take);
        Self { far, near, guessed: Box::new([[0; 3]; SLOTS]), resolved: Box::new([[0; 2]; SLOTS]) }
    }

    /// Turns the positions that win by another move into those that lose. `line[0]` is padding.
    pub fn resolve(&mut self, line: &mut [u64]) {
        if self.near == 0 && self.far.is_empty() {
            return line[1..].iter_mut().for_each(|word| *word = !*word);
        }
        let mut before = 0_u64;
        for at in 1..line.len() {
            let mut open = !line[at];
            for &take in self.far.iter().filter(|&take| take / 64 < at) {
                open &= !shifted(line[at - take / 64 - 1], line[at - take / 64], take as u32);
            }
            before = match self.guessed[slot_of(open)] {
                _ if self.near == 0 => open,
                [seen, after, losing] if (seen, after) == (open, before) => losing,
                _ => self.within_word(open, before),
            };
            line[at] = before;
        }
    }

    fn within_word(&mut self, open: u64, before: u64) -> u64 {
        let free = ones_of(self.near).fold(open, |free, take| free & !(before >> (64 - take)));
        let slot = &mut self.resolved[slot_of(free)];
        if slot[0] != free {
            let mut rest = free;
            let mut losing = 0;
            while rest != 0 {
                losing |= rest & rest.wrapping_neg();
                rest &= !((self.near | 1) << rest.trailing_zeros());
            }
            *slot = [free, losing];
        }
        self.guessed[slot_of(open)] = [open, before, slot[1]];
        slot[1]
    }
}

/// ORs into `line` the bits of `earlier`, moved up by `take`. Both start with a word of padding.
pub(super) fn or_shifted(line: &mut [u64], earlier: &[u64], take: usize) {
    let Some(reached) = line.get_mut(take / 64 + 1..) else { return };
    for ((word, &high), &low) in reached.iter_mut().zip(&earlier[1..]).zip(earlier) {
        *word |= shifted(low, high, take as u32);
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
        let (kept, words) = self.ring(grid);
        let across = self.across(grid);
        let mut along = Along::new(&self.steps);
        let (mut ring, mut line, mut leading) =
            (vec![0; kept * words], vec![0; words], vec![0; self.heaps - 1]);
        let task = budget.task("positions", Some(grid.len() as u64));
        let batch = ((1 << 18) / (words * (self.steps.len() + 1))).max(1);
        let mut slot = 0;
        for number in 1..=grid.len() / grid.line_len() {
            line.fill(0);
            for &(step, back) in &across {
                if leading.iter().zip(step).all(|(heap, take)| take <= heap) {
                    let from = if back <= slot { slot - back } else { slot + kept - back };
                    or_shifted(&mut line, &ring[from * words..][..words], step[self.heaps - 1]);
                }
            }
            along.resolve(&mut line);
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
