//! The least period of a game in a team, found among the divisors of a known period.
//!
//! # Idea
//! A *part* of a number is its quotient by one of its prime factors. A period is the least one unless some part of
//! it is a period too, and that is so when the last window stood that far before.
//!
//! # Cost
//! Under a short window all lanes try their parts together, with no branch to mispredict. Under a long one each
//! lane goes alone, and one word rules out nearly all parts.

use std::ops::Range;

use fearless_simd::{Simd, prelude::*, u64x8};

use crate::{
    bits::{self, shifted},
    kernel::abreast::{Row, WALKS, shifted_lanes},
};

/// The most different prime factors of a number of 15 bits.
const MOST_PRIMES: usize = 6;

/// The last window of some planes, whose rows before it reach back as far as any period that is tried.
pub(super) struct Window<'a> {
    pub planes: &'a [Vec<Row>],
    pub rows: Range<usize>,
}

/// For each number, its parts and then zeros.
#[derive(Default)]
pub(super) struct Parts(Vec<[u16; MOST_PRIMES]>);

impl Parts {
    /// Makes sure that the numbers below `end` are there.
    pub fn reach(&mut self, end: usize) {
        if end <= self.0.len() {
            return;
        }
        let end = end.next_power_of_two();
        self.0 = vec![[0; MOST_PRIMES]; end];
        let mut counts = vec![0; end];
        for prime in 2..end {
            if counts[prime] == 0 {
                for (part, number) in (1..).zip((prime..end).step_by(prime)) {
                    self.0[number][counts[number]] = part;
                    counts[number] += 1;
                }
            }
        }
    }

    /// The least period in each lane, from `periods` that are shorter than two windows. A 0 stays 0. No period may
    /// have more than four prime factors, so it must be below 2 × 3 × 5 × 7 × 11.
    #[inline(always)]
    pub fn least_periods<S: Simd>(&self, window: &Window, mut periods: u64x8<S>) -> u64x8<S> {
        loop {
            let mut packed = Row::default();
            for (lane, period) in periods.to_array().into_iter().enumerate() {
                let [a, b, c, d, ..] = self.0[period as usize];
                packed.0[lane] = bytemuck::cast([a, b, c, d]);
            }
            let mut parts = packed.load(periods.simd);
            let known = periods;
            for _ in 0..4 {
                let part = parts & 0xffff;
                let is_period = window.differences(part).simd_eq(0) & part.simd_ne(0);
                periods = is_period.select(part, periods);
                parts >>= 16;
            }
            if periods.simd_eq(known).all_true() {
                return periods;
            }
        }
    }

    /// The least period of one lane, from a `period` that it has.
    #[inline(always)]
    pub fn least_period(&self, window: &Window, lane: usize, mut period: u16) -> u16 {
        let Window { planes, rows } = window;
        let lane = lane % WALKS;
        // Under long moves most words are all ones or all zeros, and those tell little.
        let is_mixed = |&row: &usize| planes[0][row].0[lane].wrapping_add(1) > 1;
        let probe = rows.clone().rfind(is_mixed).unwrap_or(rows.start);
        let earlier = &planes[0][..=probe];
        let is_likely = |part: u16| {
            let row = probe - usize::from(part / 64);
            shifted(earlier[row - 1].0[lane], earlier[row].0[lane], part.into()) == earlier[probe].0[lane]
        };
        let is_period =
            |part: u16| planes.iter().all(|plane| last_difference(plane, lane, rows.clone(), part).is_none());
        loop {
            let parts = &self.0[usize::from(period)];
            let mut likely = 0_u64;
            for (at, &part) in parts.iter().enumerate() {
                likely |= u64::from((part > 0) & is_likely(part)) << at;
            }
            match bits::ones_of(likely).find(|&at| is_period(parts[at])) {
                Some(at) => period = parts[at],
                None => return period,
            }
        }
    }
}

impl Window<'_> {
    /// Zero in the lanes in which it stood their distance before. Each distance is shorter than the window.
    #[inline(always)]
    fn differences<S: Simd>(&self, distances: u64x8<S>) -> u64x8<S> {
        match self.rows.len() {
            1 => self.differences_of::<S, 1>(distances),
            2 => self.differences_of::<S, 2>(distances),
            3 => self.differences_of::<S, 3>(distances),
            _ => self.differences_of::<S, 4>(distances),
        }
    }

    #[inline(always)]
    fn differences_of<S: Simd, const W: usize>(&self, distances: u64x8<S>) -> u64x8<S> {
        let simd = distances.simd;
        let mut differing = u64x8::splat(simd, 0);
        for plane in self.planes {
            let rows = &plane[self.rows.start - W..][..2 * W];
            let mut below = moved_back(&rows[..W], distances);
            for row in 0..W {
                let word = moved_back(&rows[row + 1..][..W], distances);
                differing |= rows[W + row].load(simd) ^ shifted_lanes(below, word, distances & 63);
                below = word;
            }
        }
        differing
    }
}

/// In each lane, the word that lies as many rows before the last of these as its distance has whole words.
#[inline(always)]
fn moved_back<S: Simd>(rows: &[Row], distances: u64x8<S>) -> u64x8<S> {
    let mut word = rows[rows.len() - 1].load(distances.simd);
    for words in 1..rows.len() {
        word = distances
            .simd_ge(64 * words as u64)
            .select(rows[rows.len() - 1 - words].load(distances.simd), word);
    }
    word
}

/// The last of these rows in which a lane differs from itself `distance` heaps before, with the heaps that differ.
#[inline(always)]
pub(super) fn last_difference(
    plane: &[Row],
    lane: usize,
    rows: Range<usize>,
    distance: u16,
) -> Option<(usize, u64)> {
    let words = usize::from(distance / 64);
    let latest = plane.get(rows.clone())?;
    let earlier = &plane[rows.start - words - 1..][..latest.len()];
    let mut word = plane[rows.end - words - 1].0[lane];
    for (at, (here, below)) in latest.iter().zip(earlier).enumerate().rev() {
        if let heaps @ 1.. = here.0[lane] ^ shifted(below.0[lane], word, distance.into()) {
            return Some((rows.start + at, heaps));
        }
        word = below.0[lane];
    }
    None
}
