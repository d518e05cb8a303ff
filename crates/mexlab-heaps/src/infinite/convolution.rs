//! Eppstein's method: solve the first half, convolve it with the moves to block the second, solve that.
//!
//! # Idea
//! A heap is blocked if it is the sum of a chosen heap and a move, and [`mexlab_fourier`] finds all such sums at once.
//!
//! # Layout
//! ```text
//! signal:    [ chosen heaps of the first half | zeros                      ]    a float for each heap
//! product:   [ not read                       | counts for the second half ]
//! ```
//!
//! # Cost
//! O(n log^2 n) for n heaps, whatever the moves, and 80 bytes for each heap.

use mexlab_core::{Result, Task};
use mexlab_fourier::{Fourier, Spectrum};
use rustc_hash::FxHashMap;

use super::{
    pull::Block,
    stages::{Layer, Stage},
};
use crate::{
    bits,
    kernel::{BLOCK, BLOCK_BITS, or_into},
};

/// Up to this many blocks, shifts beat a transform whatever the moves.
const SHORT: usize = 4;

/// The cycles for a heap at one level of the recursion.
const LEVEL_COST: f64 = 30.0;

pub(super) struct Convolution<'a> {
    stage: &'a Stage<'a>,
    fourier: Option<Fourier>,
    /// The transform of the moves, by its length.
    spectra: FxHashMap<usize, Spectrum>,
}

impl<'a> Convolution<'a> {
    pub fn new(stage: &'a Stage<'a>) -> Self {
        Self { stage, fourier: None, spectra: FxHashMap::default() }
    }

    /// Roughly the cycles that a heap of the stage takes.
    pub fn cost(&self) -> f64 {
        LEVEL_COST * f64::from((self.stage.to / BLOCK_BITS / SHORT + 1).ilog2() + 2)
    }

    /// The memory for a table of this many heaps; without limit where the error bound ends.
    pub fn bytes_for(heaps: usize) -> f64 {
        if heaps as u64 > mexlab_fourier::LONGEST {
            f64::INFINITY
        } else {
            80.0 * heaps.next_power_of_two() as f64
        }
    }

    pub fn bytes(&self) -> f64 {
        Self::bytes_for(self.stage.to)
    }

    pub fn extend(&mut self, layer: &mut Layer, taken: &[u64], task: &Task) -> Result<()> {
        let mut blocked = vec![[0; BLOCK]; (self.stage.to - self.stage.from) / BLOCK_BITS];
        or_into(blocked.as_flattened_mut(), taken);
        self.cross(layer, 0, &mut blocked)?;
        self.solve(layer, &mut blocked, task)
    }

    fn solve(&mut self, layer: &mut Layer, blocked: &mut [Block], task: &Task) -> Result<()> {
        if blocked.len() <= SHORT {
            self.stage.leaf.finish(layer, blocked);
            return task.advance((blocked.len() * BLOCK_BITS) as u64);
        }
        let start = layer.done;
        let (first, second) = blocked.split_at_mut(blocked.len().next_power_of_two() / 2);
        self.solve(layer, first, task)?;
        self.cross(layer, start, second)?;
        self.solve(layer, second, task)
    }

    /// Blocks those of the next heaps that can move to a chosen heap from `start` on.
    ///
    /// The cyclic product wraps only onto the finished heaps, whose entries are not read.
    fn cross(&mut self, layer: &Layer, start: usize, blocked: &mut [Block]) -> Result<()> {
        let sources = layer.done - start;
        let targets = blocked.len() * BLOCK_BITS;
        let length = (sources + targets).next_power_of_two();
        let Stage { moves, budget, .. } = self.stage;
        let fourier = self.fourier.get_or_insert_default();
        let moves = self.spectra.entry(length).or_insert_with(|| {
            fourier.spectrum(length, &mut moves.iter().copied().take_while(|&step| step < length))
        });
        budget.check()?;
        let mut sums = fourier.spectrum(length, &mut bits::ones(layer.between(start, layer.done)));
        budget.check()?;
        sums.multiply(moves);
        or_into(blocked.as_flattened_mut(), &fourier.members(sums)[sources / 64..]);
        Ok(())
    }
}
