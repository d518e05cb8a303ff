//! Blocking the heaps of a tile that can move to a chosen heap in an earlier range.
//!
//! # Idea
//! The blocked heaps are the sums of a chosen heap and a move. If many heaps are chosen, [`shifts`] ORs in a copy
//! of their plane for each move. If few are, [`pushes`] sets one bit for each sum. If the moves are dense as well,
//! [`probes`] goes from each heap that is still open through the chosen ones, and soon finds one that is a move away.
//!
//! # Layout
//! ```text
//! plane:   ...[ sources ]..........[ tile: up to 32 blocks ]
//!                  '---- the useful moves ----^
//! ```
//!
//! # Cost
//! [`SHIFT_COST`] for each move and block that is not yet full, [`PUSH_COST`] for each sum, or [`PROBE_COST`] for
//! each chosen heap that is tried.

use std::{ops::Range, sync::OnceLock};

use fearless_simd::Simd;

use crate::{
    bits,
    kernel::{BLOCK, BLOCK_BITS, Taps},
};

pub(super) type Block = [u64; BLOCK];

/// The most blocks in a tile: a third of the first cache.
pub(super) const TILE: usize = 32;

/// Moves applied to each block of a tile before the next ones are. Their sources overlap and stay in cache.
const BATCH: usize = 48;

/// The cycles for one move on one block by [`shifts`].
pub(super) const SHIFT_COST: f64 = 11.0;

/// The cycles for one move from one heap by [`pushes`].
pub(super) const PUSH_COST: f64 = 1.6;

/// The cycles for trying one chosen heap by [`probes`].
pub(super) const PROBE_COST: f64 = 4.0;

/// Some moves as taps, and as a bit for each length once that is needed.
#[derive(Default)]
pub(super) struct Moves {
    pub taps: Taps,
    plane: OnceLock<Vec<u64>>,
}

impl Moves {
    fn plane(&self) -> &[u64] {
        self.plane.get_or_init(|| {
            let steps = || self.taps.groups().flatten().copied();
            let mut plane = vec![0; steps().max().unwrap_or(0) / 64 + 1];
            steps().for_each(|step| bits::set(&mut plane, step));
            plane
        })
    }
}

/// The moves that lead from some place in `targets` to some place in `sources`.
#[inline(always)]
fn useful<'a>(moves: &'a [usize], sources: &Range<usize>, targets: Range<usize>) -> &'a [usize] {
    let too_short = |&step: &usize| step + sources.end <= targets.start;
    let too_long = |&step: &usize| step + sources.start >= targets.end;
    match moves {
        [first, .., last] if !too_short(first) && !too_long(last) => moves,
        _ => &moves[moves.partition_point(too_short)..moves.partition_point(|step| !too_long(step))],
    }
}

#[inline(always)]
pub(super) fn is_full(block: &Block) -> bool {
    block.iter().fold(u64::MAX, |all, word| all & word) == u64::MAX
}

/// How many moves lead from `targets` to `sources`.
pub(super) fn count(taps: &Taps, sources: &Range<usize>, targets: Range<usize>) -> usize {
    taps.groups().map(|group| useful(group, sources, targets.clone()).len()).sum()
}

/// ORs shifted copies of `plane` over a tile that starts at place `at`. The plane must be zero after `sources`.
/// Returns roughly the cycles spent.
///
/// Long moves go first: they reach the earliest heaps, where most are chosen, and a full block needs no more.
#[inline(always)]
pub(super) fn shifts<S: Simd>(
    simd: S,
    taps: &Taps,
    plane: &[u64],
    sources: Range<usize>,
    at: usize,
    tile: &mut [Block],
) -> u64 {
    let mut open = 0_u64;
    for (index, block) in tile.iter().enumerate() {
        open |= u64::from(!is_full(block)) << index;
    }
    let mut applied = 0;
    for group in taps.groups() {
        for batch in useful(group, &sources, at..at + tile.len() * BLOCK_BITS).rchunks(BATCH) {
            if open == 0 {
                break;
            }
            for index in bits::ones_of(open) {
                let start = at + index * BLOCK_BITS;
                let batch = useful(batch, &sources, start..start + BLOCK_BITS);
                Taps::gather_group(simd, batch, plane, start, &mut tile[index]);
                open ^= u64::from(is_full(&tile[index])) << index;
                applied += batch.len();
            }
        }
    }
    (applied as f64 * SHIFT_COST) as u64
}

/// The same from a list of the chosen places, one bit at a time. Returns roughly the cycles spent.
pub(super) fn pushes(taps: &Taps, chosen: &[usize], at: usize, tile: &mut [Block]) -> u64 {
    let (Some(first), Some(last)) = (chosen.first(), chosen.last()) else { return 0 };
    let targets = at..at + tile.len() * BLOCK_BITS;
    let words = tile.as_flattened_mut();
    let mut pushed = 0;
    for group in taps.groups() {
        let moves = useful(group, &(*first..last + 1), targets.clone());
        // A sum is the same either way round, so the shorter list does the searching.
        let (outer, inner) = if moves.len() < chosen.len() { (moves, chosen) } else { (chosen, moves) };
        for &one in outer {
            let others = useful(inner, &(one..one + 1), targets.clone());
            others.iter().for_each(|other| bits::set(words, one + other - at));
            pushed += others.len();
        }
    }
    (pushed as f64 * PUSH_COST) as u64
}

/// The same from the same list, one open heap at a time. Returns roughly the cycles spent.
pub(super) fn probes(moves: &Moves, chosen: &[usize], at: usize, tile: &mut [Block]) -> u64 {
    let plane = moves.plane();
    let is_move = |step: usize| plane.get(step / 64).is_some_and(|word| word >> (step % 64) & 1 == 1);
    let mut tried = 0;
    for (word, first) in tile.as_flattened_mut().iter_mut().zip((at..).step_by(64)) {
        for bit in bits::ones_of(!*word) {
            let found = chosen.iter().position(|source| is_move(first + bit - source));
            *word |= u64::from(found.is_some()) << bit;
            tried += found.map_or(chosen.len(), |before| before + 1);
        }
    }
    (tried as f64 * PROBE_COST) as u64
}

/// How many heaps of these words are not yet blocked.
#[inline(always)]
pub(super) fn open(blocked: &[u64]) -> usize {
    blocked.iter().map(|word| word.count_zeros() as usize).sum()
}
