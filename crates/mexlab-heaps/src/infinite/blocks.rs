//! The word-parallel method for one layer of an infinite game.
//!
//! # Idea
//! Most moves lead far back, to heaps that are finished, and those can be applied in any order. A *run* is one
//! block of each residue, and a *segment* is some runs. A segment takes the moves that lead before it, a
//! cache-sized *tile* at a time and on all threads; that is most of the work. Each run then takes those that lead
//! to earlier runs of the segment, and is finished in the order of the heaps.
//!
//! # Layout
//! ```text
//!               finished      run 0    run 1    run 2
//! residue 0   [ ......... ] [ block ][ block ][ block ]    a tile is some blocks of one row
//! residue 1   [ ......... ] [ block ][ block ][ block ]
//! ```
//!
//! # Cost
//! At most 11 cycles for each move and block of 4,096 heaps. A block that is wholly blocked takes no more moves.

use fearless_simd::{Level, dispatch};
use mexlab_core::{Result, Task};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{
    pull::{self, Block, Moves, SHIFT_COST, TILE},
    residues::{self, Split},
    stages::{Layer, Stage},
};
use crate::{
    bits,
    kernel::{BLOCK, BLOCK_BITS, or_into},
};

/// Below this many cycles a segment is not worth handing to other threads.
const SHARED_WORK: f64 = 100_000.0;

/// The moves split by earlier moduli are forgotten once they number more than this in all.
const MOST_KEPT_MOVES: usize = 1 << 22;

pub(super) struct Blocks<'a> {
    stage: &'a Stage<'a>,
    level: Level,
    /// By modulus.
    moves: FxHashMap<usize, Vec<Moves>>,
}

impl<'a> Blocks<'a> {
    pub fn new(stage: &'a Stage<'a>) -> Self {
        Self { stage, level: Level::new(), moves: FxHashMap::default() }
    }

    /// Extends `layer` over the stage, and returns roughly the cycles that a heap took.
    pub fn extend(&mut self, layer: &mut Layer, taken: &[u64], task: &Task) -> Result<f64> {
        self.extend_modulo(residues::choose_modulus(self.stage, layer), layer, taken, task)
    }

    pub fn extend_modulo(
        &mut self,
        modulus: usize,
        layer: &mut Layer,
        taken: &[u64],
        task: &Task,
    ) -> Result<f64> {
        let stage = self.stage;
        let level = self.level;
        let run = modulus * BLOCK_BITS;
        if self.moves.len() * stage.moves.len() > MOST_KEPT_MOVES && !self.moves.contains_key(&modulus) {
            self.moves.clear();
        }
        let moves =
            &self.moves.entry(modulus).or_insert_with(|| residues::split_moves(stage.moves, modulus))[..];
        let mut split = Split::new(stage, layer, modulus);
        // Longer segments reuse the cache better, and shorter ones leave less to a single thread.
        let most_runs = (stage.to / 64 / run).clamp(16, 256);
        let mut blocked = Vec::new();
        let mut in_order = vec![[0; BLOCK]; modulus];
        let mut cycles = 0;
        while layer.done < stage.to {
            let runs = most_runs.min((stage.to - layer.done).div_ceil(run));
            let start = split.place(layer.done);
            blocked.clear();
            blocked.resize(modulus * runs, [0; BLOCK]);
            let segment = (layer.done - stage.from) / 64..(layer.done - stage.from + runs * run) / 64;
            let segment = segment.start..segment.end.min((stage.to - stage.from) / 64);
            if let Some(taken) = taken.get(segment).filter(|taken| is_mostly_set(taken)) {
                spread(taken, modulus, &mut blocked);
            }
            let shared = (blocked.len() * stage.moves.len()) as f64 * SHIFT_COST > SHARED_WORK
                && rayon::current_num_threads() > 1;
            let tile = if shared {
                blocked.len().div_ceil(2 * rayon::current_num_threads()).min(TILE)
            } else {
                TILE
            };
            let classes = blocked.chunks_mut(runs).enumerate();
            let tiles = classes.flat_map(|(class, blocks)| {
                blocks
                    .chunks_mut(tile)
                    .zip((start..).step_by(tile * BLOCK_BITS))
                    .map(move |(tile, at)| (class, at, tile))
            });
            let pull = |(class, at, tile): (usize, usize, &mut [Block])| {
                stage.budget.check().map(|()| dispatch!(level, simd => split.pull(simd, moves, split.place(0)..start, class, at, tile)))
            };
            cycles += if shared {
                tiles.collect::<Vec<_>>().into_par_iter().map(pull).sum::<Result<u64>>()
            } else {
                tiles.map(pull).sum()
            }?;

            for index in 0..runs {
                let first = layer.done;
                let at = start + index * BLOCK_BITS;
                for class in (0..modulus).filter(|_| index > 0) {
                    let block = &mut blocked[class * runs + index..][..1];
                    cycles += dispatch!(level, simd => split.pull(simd, moves, start..at, class, at, block));
                }
                regroup(blocked[index..].iter().step_by(runs), &mut in_order);
                or_into(
                    in_order.as_flattened_mut(),
                    taken.get((first - stage.from) / 64..).unwrap_or_default(),
                );
                cycles +=
                    stage.leaf.finish(layer, &mut in_order[..modulus.min((stage.to - first) / BLOCK_BITS)]);
                split.add(layer, first..layer.done);
            }
            task.advance((runs * run) as u64)?;
        }
        Ok(cycles as f64 / (stage.to - stage.from) as f64)
    }
}

/// Whether so few heaps are free that it pays to start from them.
fn is_mostly_set(words: &[u64]) -> bool {
    pull::open(words) < 8 * words.len()
}

/// Blocks all heaps of a segment but those that are not `taken`, with a row of blocks for each residue.
fn spread(taken: &[u64], modulus: usize, blocked: &mut [Block]) {
    let row = blocked.len() / modulus * BLOCK_BITS;
    let words = blocked.as_flattened_mut();
    words.fill(u64::MAX);
    for (index, word) in taken.iter().enumerate() {
        for heap in bits::ones_of(!word).map(|bit| 64 * index + bit) {
            let place = heap % modulus * row + heap / modulus;
            words[place / 64] ^= 1 << (place % 64);
        }
    }
}

/// Puts a block of each residue into the order of the heaps. Few heaps are still free by now.
fn regroup<'a>(classes: impl Iterator<Item = &'a Block>, in_order: &mut [Block]) {
    let modulus = in_order.len();
    let words = in_order.as_flattened_mut();
    words.fill(u64::MAX);
    for (class, block) in classes.enumerate() {
        if modulus == 1 {
            return words.copy_from_slice(block);
        }
        for (index, word) in block.iter().enumerate() {
            for heap in bits::ones_of(!word).map(|bit| (64 * index + bit) * modulus + class) {
                words[heap / 64] ^= 1 << (heap % 64);
            }
        }
    }
}
