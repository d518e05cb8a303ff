//! Finishing blocks, once all that lies before them has been applied.
//!
//! # Idea
//! Only the moves inside a block of 4,096 heaps are left. Where many heaps are chosen, the kernel applies them.
//! Where few are, it is quicker to go to the first free heap, choose it, and block all that can move to it.
//!
//! # Layout
//! ```text
//! block:   [ x x x . . x . . . x . . ]    blocked so far
//!                  ^ chosen
//! mask:            [ the moves, as bits ]    kept at eight shifts, so that a load at some byte places it
//! ```
//!
//! # Cost
//! The kernel's for each word, or about 30 cycles for each chosen heap. The block before decides which.

use fearless_simd::{Level, Simd, dispatch, prelude::*};

use super::{
    pull::{self, Block},
    stages::{Layer, PAD},
};
use crate::kernel::{BLOCK, BLOCK_BITS, Kernel, Taps};

/// The cycles that the scan takes for each chosen heap, most of them for a mispredicted branch.
const SCAN_COST: f64 = 30.0;

/// The bytes in the widest vector.
const VECTOR: usize = 64;

/// The most blocks that are finished in one call.
pub(super) const LONGEST_RUN: usize = 80;

/// The short moves of a game, arranged for finishing blocks.
pub(super) struct Leaf {
    level: Level,
    /// The moves within a block, for a layer with many chosen heaps.
    kernel: Kernel,
    /// The same as bits, a vector's length up and then shifted by 0 to 7, for a layer with few.
    masks: [[u8; VECTOR + 8 * BLOCK]; 8],
    /// The moves within a run of blocks.
    taps: Taps,
}

#[repr(align(64))]
struct Aligned([u64; 2 * BLOCK]);

impl Leaf {
    pub fn new(moves: &[usize]) -> Self {
        let below = |end: usize| &moves[..moves.partition_point(|&step| step < end)];
        let mut masks = [[0; _]; 8];
        for (shift, mask) in masks.iter_mut().enumerate() {
            for place in below(BLOCK_BITS - shift).iter().map(|step| step + shift) {
                mask[VECTOR + place / 8] |= 1 << (place % 8);
            }
        }
        let taps = Taps::new(below(LONGEST_RUN * BLOCK_BITS).iter().copied());
        Self { level: Level::new(), kernel: Kernel::new(below(BLOCK_BITS)), masks, taps }
    }

    /// Appends a run of blocks to `layer`, given the heaps in them that are taken or blocked by earlier ones.
    /// Returns roughly the cycles spent on moves between its blocks.
    pub fn finish(&self, layer: &mut Layer, blocked: &mut [Block]) -> u64 {
        let run_start = 64 * PAD + layer.done;
        let mut cycles = 0;
        for block in blocked {
            let at = 64 * PAD + layer.done;
            let word = PAD + layer.done / 64;
            dispatch!(self.level, simd => {
                if at > run_start {
                    cycles += pull::shifts(simd, &self.taps, &layer.words, run_start..at, at, std::slice::from_mut(block));
                }
                let lately: u32 = layer.words[word - BLOCK..word].iter().map(|word| word.count_ones()).sum();
                if f64::from(lately) * SCAN_COST < self.kernel.cost() * BLOCK as f64 {
                    self.scan(simd, block, &mut layer.words[word..word + BLOCK]);
                } else {
                    layer.words[word..word + BLOCK].copy_from_slice(block);
                    self.kernel.fill(&mut layer.words[..word + BLOCK], word);
                }
            });
            layer.done += BLOCK_BITS;
        }
        cycles
    }

    /// Goes from one free heap to the next, and ORs the shifted mask of the moves over the rest of the block.
    #[inline(always)]
    fn scan<S: Simd>(&self, simd: S, block: &Block, chosen: &mut [u64]) {
        let mut blocked = Aligned([0; _]);
        blocked.0[..BLOCK].copy_from_slice(block);
        for (word, chosen) in chosen.iter_mut().enumerate() {
            while let free @ 1.. = !(blocked.0[word] | *chosen) {
                *chosen |= free & free.wrapping_neg();
                let place = 64 * (word % 8) + free.trailing_zeros() as usize;
                let mask = &self.masks[place % 8][VECTOR - place / 8..][..8 * BLOCK];
                let rest: &mut [u8] = bytemuck::cast_slice_mut(&mut blocked.0[word / 8 * 8..][..BLOCK]);
                for (bytes, mask) in rest.chunks_exact_mut(S::u8s::LEN).zip(mask.chunks_exact(S::u8s::LEN)) {
                    (S::u8s::from_slice(simd, bytes) | S::u8s::from_slice(simd, mask)).store_slice(bytes);
                }
            }
        }
    }
}
