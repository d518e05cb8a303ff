//! Looking for values among the splits of a heap, in vectors.
//!
//! # Idea
//! A split has the value of its two parts XORed. The mex needs only to know which small values occur, and most of
//! them occur early. So a vector of splits is compared with each value that is still missing.
//!
//! # Layout
//! `left` holds the values of the smaller parts and `right` those of the larger, place for place.
//!
//! ```text
//! left:    G(1)    G(2)    G(3)   ...
//! right:   G(n-1)  G(n-2)  G(n-3) ...
//! ```
//!
//! # Cost
//! Three vector operations for each value and vector of splits. While many values are missing it is quicker to
//! *note* each split in a table, at one store for each.

use fearless_simd::{Simd, prelude::*};

/// Vectors of splits that are held in registers while each missing value is looked for.
pub const GROUP: usize = 8;

/// The values of the first `GROUP` vectors of splits.
#[inline(always)]
fn sums<S: Simd>(simd: S, left: &[u16], right: &[u16]) -> [S::u16s; GROUP] {
    let lanes = S::u16s::LEN;
    let left = &left[..GROUP * lanes];
    let right = &right[..GROUP * lanes];
    let mut sums = [S::u16s::splat(simd, 0); GROUP];
    for (index, sum) in sums.iter_mut().enumerate() {
        let at = index * lanes..(index + 1) * lanes;
        *sum = S::u16s::from_slice(simd, &left[at.clone()]) ^ S::u16s::from_slice(simd, &right[at]);
    }
    sums
}

#[inline(always)]
fn holds<S: Simd>(simd: S, sums: &[S::u16s; GROUP], value: u16) -> bool {
    let value = S::u16s::splat(simd, value);
    let mut least = sums[0] ^ value;
    for &sum in &sums[1..] {
        least = least.min(sum ^ value);
    }
    least.simd_eq(S::u16s::splat(simd, 0)).any_true()
}

/// Drops from `missing` the values of one group of splits, without branching, and counts those kept.
#[inline(always)]
pub fn sift<S: Simd>(simd: S, left: &[u16], right: &[u16], missing: &mut [u16]) -> usize {
    let sums = sums(simd, left, right);
    let mut kept = 0;
    for index in 0..missing.len() {
        let value = missing[index];
        missing[kept] = value;
        kept += usize::from(!holds(simd, &sums, value));
    }
    kept
}

/// Whether some split has this value.
#[inline(always)]
pub fn occurs<S: Simd>(simd: S, left: &[u16], right: &[u16], value: u16) -> bool {
    let width = GROUP * S::u16s::LEN;
    let Some(last) = left.len().checked_sub(width) else {
        return left.iter().zip(right).fold(false, |found, (a, b)| found | (a ^ b == value));
    };
    for at in (0..last).step_by(width) {
        if holds(simd, &sums(simd, &left[at..], &right[at..]), value) {
            return true;
        }
    }
    holds(simd, &sums(simd, &left[last..], &right[last..]), value)
}

/// Noting a stretch of splits costs about as much as scanning it for this many values.
const WORTH_NOTING: u32 = 32;

/// Notes the values of splits in doubling stretches, for as long as that finds values below `bound` faster
/// than scanning for each would. Gives the number of splits noted.
#[inline(always)]
pub fn note_first(left: &[u16], right: &[u16], seen: &mut [bool; 1 << 16], bound: usize) -> usize {
    let mut noted = 0;
    let mut found = 0;
    loop {
        let end = left.len().min(bound.max(noted) * 2);
        let lefts = left[noted..end].as_chunks::<16>();
        let rights = right[noted..end].as_chunks::<16>();
        // Four splits to a word leave little but the stores.
        let word = |four: &[u16; 4]| four.iter().rev().fold(0, |word, &value| word << 16 | u64::from(value));
        for (a, b) in lefts.0.iter().zip(rights.0) {
            for (a, b) in a.as_chunks().0.iter().zip(b.as_chunks().0) {
                let sums = word(a) ^ word(b);
                [0, 16, 32, 48]
                    .into_iter()
                    .for_each(|shift| seen[usize::from((sums >> shift) as u16)] = true);
            }
        }
        lefts.1.iter().zip(rights.1).for_each(|(a, b)| seen[usize::from(a ^ b)] = true);
        let now: u32 = seen[..bound].iter().map(|&seen| u32::from(seen)).sum();
        if now - found < WORTH_NOTING || end == left.len() {
            return end;
        }
        (noted, found) = (end, now);
    }
}
