//! Long moves, applied to a whole block at once.
//!
//! # Idea
//! A move s of a block or more reads only finished bits, so the heaps that it blocks are a copy of the plane from
//! s heaps earlier. Each such move is a *tap* on the plane, as in a shift register. Moves that agree mod 8 need
//! copies at the same offset within a byte. Those copies are plain loads, and are ORed before they are shifted.
//!
//! # Layout
//! ```text
//! plane:   ...[ copy for s + 8k ]...[ copy for s ]......[ block ]
//!                     '------- OR -------'--- one shift ----^
//! ```
//!
//! # Cost
//! One load and one OR for each move and vector, and at most eight shifts of the block however many moves there
//! are: about 0.3 cycles for a move on a word.

use fearless_simd::{Simd, prelude::*, u64x8};

use super::{BLOCK, SMALL_BLOCK};

/// Vectors held in registers while the moves go by. Eight leave room for loads on every processor.
const ACCUMULATORS: usize = 8;

/// Moves grouped by their remainder mod 8. Within a group each copy is a plain load at some byte, and the
/// one shift that they share is done after the OR.
#[derive(Default)]
pub(crate) struct Taps {
    groups: [Vec<usize>; 8],
    len: usize,
}

impl Taps {
    /// Groups increasing moves.
    pub fn new(moves: impl IntoIterator<Item = usize>) -> Self {
        let mut taps = Self::default();
        moves.into_iter().for_each(|step| taps.push(step));
        taps
    }

    /// Adds a move longer than all so far.
    pub fn push(&mut self, step: usize) {
        self.groups[step % 8].push(step);
        self.len += 1;
    }

    #[inline]
    pub fn clear(&mut self) {
        if self.len > 0 {
            self.groups.iter_mut().for_each(Vec::clear);
            self.len = 0;
        }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// The groups, each in increasing order.
    pub fn groups(&self) -> impl Iterator<Item = &[usize]> {
        self.groups.iter().map(Vec::as_slice).filter(|group| !group.is_empty())
    }

    /// Sets each bit i of `block` for which bit `at + i - s` of `plane` is set for some move s.
    #[inline(always)]
    pub fn gather<S: Simd>(&self, simd: S, plane: &[u64], at: usize, block: &mut [u64; BLOCK]) {
        for group in self.groups() {
            Self::gather_group(simd, group, plane, at, block);
        }
    }

    /// The same for some moves of one group. `plane` must reach one byte past the last bit that is read.
    #[inline(always)]
    pub fn gather_group<S: Simd>(
        simd: S,
        group: &[usize],
        plane: &[u64],
        at: usize,
        block: &mut [u64; BLOCK],
    ) {
        let Some(first) = group.first() else { return };
        let bytes: &[u8] = bytemuck::cast_slice(plane);
        let width = ACCUMULATORS * S::u8s::LEN;
        let mut merged = [0_u64; BLOCK + 1];
        for offset in (0..8 * BLOCK).step_by(width) {
            let mut sums = [S::u8s::splat(simd, 0); ACCUMULATORS];
            let mut next = 0;
            for step in group {
                let copy = &bytes[(at - step) / 8 + offset..][..=width];
                for (index, sum) in sums.iter_mut().enumerate() {
                    *sum |= S::u8s::from_slice(simd, &copy[index * S::u8s::LEN..][..S::u8s::LEN]);
                }
                next |= copy[width];
            }
            let room = &mut bytemuck::cast_slice_mut::<u64, u8>(&mut merged)[offset..][..=width];
            for (index, sum) in sums.iter().enumerate() {
                sum.store_slice(&mut room[index * S::u8s::LEN..][..S::u8s::LEN]);
            }
            room[width] = next;
        }
        let shift = (at - first) % 8;
        for (index, word) in block.iter_mut().enumerate() {
            *word |= merged[index] >> shift | merged[index + 1] << 1 << (63 - shift);
        }
    }
}

/// The heaps in the small block at word `start` that can move to a set bit. No move is shorter than that block.
#[inline(always)]
pub(super) fn small_block<S: Simd>(
    simd: S,
    plane: &[u64],
    start: usize,
    moves: &[usize],
) -> [u64; SMALL_BLOCK] {
    let mut block = u64x8::splat(simd, 0);
    for &step in moves {
        let copy = &plane[start - step / 64 - 1..][..=SMALL_BLOCK];
        let shift = step as u32 % 64;
        block |= u64x8::from_slice(simd, &copy[1..]) << shift
            | u64x8::from_slice(simd, &copy[..SMALL_BLOCK]) >> 1 >> (63 - shift);
    }
    block.to_array()
}
