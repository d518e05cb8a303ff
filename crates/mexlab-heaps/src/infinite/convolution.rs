//! Eppstein's method: solve the first half, convolve it with the moves to block the second, solve that.
//!
//! # Idea
//! Write the chosen heaps and the moves as polynomials with coefficients 0 and 1. The coefficient of x^h in
//! their product counts the moves from h to a chosen heap, and a Fourier transform gives all of them at once.
//!
//! The transforms are in double precision, and only zero against non-zero matters. For 0/1 vectors of length
//! n the error is below 20 n log2(n) 2^-53 (Percival, Math. Comp. 72, 2003), which is under 0.001 for
//! n <= 2^33. So comparing with one half is exact.
//!
//! # Layout
//! ```text
//! signal:    [ chosen heaps of the first half | zeros                      ]    a float for each heap
//! product:   [ not read                       | counts for the second half ]
//! ```
//!
//! # Cost
//! O(n log^2 n) for n heaps, whatever the moves, and 80 bytes for each heap.

use mexlab_core::{Error, Result, Task};
use realfft::{RealFftPlanner, num_complex::Complex};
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
    planner: Option<RealFftPlanner<f64>>,
    /// The transform of the moves, by its length.
    spectra: FxHashMap<usize, Vec<Complex<f64>>>,
}

impl<'a> Convolution<'a> {
    pub fn new(stage: &'a Stage<'a>) -> Self {
        Self { stage, planner: None, spectra: FxHashMap::default() }
    }

    /// Roughly the cycles that a heap of the stage takes.
    pub fn cost(&self) -> f64 {
        LEVEL_COST * f64::from((self.stage.to / BLOCK_BITS / SHORT + 1).ilog2() + 2)
    }

    /// The memory for a table of this many heaps; without limit where the error bound ends.
    pub fn bytes_for(heaps: usize) -> f64 {
        if heaps as u64 > 1 << 33 { f64::INFINITY } else { 80.0 * heaps.next_power_of_two() as f64 }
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
        let planner = self.planner.get_or_insert_with(RealFftPlanner::new);
        let forward = planner.plan_fft_forward(length);
        let inverse = planner.plan_fft_inverse(length);
        let failed = |cause: realfft::FftError| Error::input(format!("the convolution failed: {cause}"));
        let mut signal = forward.make_input_vec();
        let mut transform = |ones: &mut dyn Iterator<Item = usize>| {
            let mut spectrum = forward.make_output_vec();
            signal.fill(0.0);
            ones.for_each(|place| signal[place] = 1.0);
            forward
                .process(&mut signal, &mut spectrum)
                .map_err(failed)
                .and_then(|()| self.stage.budget.check())
                .map(|()| spectrum)
        };
        if !self.spectra.contains_key(&length) {
            let spectrum =
                transform(&mut self.stage.moves.iter().copied().take_while(|&step| step < length))?;
            self.spectra.insert(length, spectrum);
        }
        let mut product = transform(&mut bits::ones(layer.between(start, layer.done)))?;
        product.iter_mut().zip(&self.spectra[&length]).for_each(|(term, factor)| *term *= factor);
        inverse.process(&mut product, &mut signal).map_err(failed)?;
        // The inverse transform leaves a factor of the length.
        let half = length as f64 / 2.0;
        for (word, counts) in blocked.as_flattened_mut().iter_mut().zip(signal[sources..].chunks_exact(64)) {
            *word |= counts.iter().rev().fold(0, |word, &count| word << 1 | u64::from(count > half));
        }
        Ok(())
    }
}
