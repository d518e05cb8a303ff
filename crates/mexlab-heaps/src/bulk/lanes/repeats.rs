//! The periods and preperiods of the games in the lanes, from their first terms.
//!
//! # Idea
//! The last window is compared with each earlier one, from the nearest back, which gives every game a distance.
//! Then each game's terms are delayed by its own distance, two binary digits of the distance at a time. The last
//! heap at which that changes a term ends the first period.
//!
//! ```text
//! terms     a b c x y z x y z x y z
//! delayed   . . . a b c x y z x y z     the distance is 3
//! differ    ? ? ? ^ ^ ^                 so the preperiod and the period add up to 6
//! ```

use fearless_simd::Simd;

use super::{
    moves::{GROUP, Group},
    row::{DIGITS, Number, Row, any, none},
};
use crate::bits;

/// The digits of a place within a group.
const LOW_DIGITS: usize = GROUP.ilog2() as usize;

/// `these` in the `games`, and `others` in the rest.
#[inline(always)]
fn select<S: Simd>(games: Row<S>, these: Row<S>, others: Row<S>) -> Row<S> {
    others ^ (these ^ others) & games
}

/// The least distance at which the last `window` terms stood before, less 1, and those of the `games` that have
/// none. `digits` holds each digit in turn for `heaps` heaps. Both lengths are whole groups.
#[inline(always)]
pub(super) fn distances<S: Simd>(
    simd: S,
    digits: &[Row<S>],
    heaps: usize,
    window: usize,
    games: Row<S>,
) -> (Number<S>, Row<S>) {
    let mut distances = [none(simd); DIGITS];
    let mut open = games;
    for tried in (0..heaps - window).step_by(GROUP) {
        // Row k is for the distance `tried + k + 1`.
        let mut differing = [none(simd); GROUP];
        let mut some = open;
        'compare: for terms in digits.chunks_exact(heaps) {
            for start in (heaps - window..heaps).step_by(GROUP) {
                let latest = &terms[start..][..GROUP];
                let earlier = &terms[start - tried - GROUP..][..2 * GROUP - 1];
                for (heap, &term) in latest.iter().enumerate() {
                    for further in 0..GROUP {
                        differing[further] |= term ^ earlier[GROUP - 1 + heap - further];
                    }
                }
                let mut always = differing[0];
                for &games in &differing[1..] {
                    always &= games;
                }
                some = open & !always;
                if !any(simd, some) {
                    break 'compare;
                }
            }
        }
        if !any(simd, some) {
            continue;
        }
        // Row k now becomes the games for which that distance is the least.
        let mut least = differing;
        for (least, differing) in least.iter_mut().zip(differing) {
            *least = open & !differing;
            open &= differing;
        }
        distances[0] |= least[1] | least[3] | least[5] | least[7];
        distances[1] |= least[2] | least[3] | least[6] | least[7];
        distances[2] |= least[4] | least[5] | least[6] | least[7];
        for digit in bits::ones_of(tried as u64) {
            distances[digit] |= some;
        }
    }
    (distances, open)
}

/// Room for finding where the first period ends.
pub(super) struct Delay<S: Simd> {
    simd: S,
    /// One digit of the terms, delayed by whole groups. A spare group comes first.
    delayed: Vec<Group<S>>,
    /// By heap, the games in which the delay changes its term.
    changed: Vec<Group<S>>,
}

impl<S: Simd> Delay<S> {
    pub fn new(simd: S) -> Self {
        Self { simd, delayed: Vec::new(), changed: Vec::new() }
    }

    /// The least heap from which on every term equals the one at the game's distance before it. The heaps below
    /// that distance may count either way. The arguments are as in [`distances`].
    #[inline(always)]
    pub fn settled_from(&mut self, digits: &[Row<S>], heaps: usize, distances: &Number<S>) -> Number<S> {
        let simd = self.simd;
        self.changed.resize(heaps / GROUP, [none(simd); GROUP]);
        self.changed.fill([none(simd); GROUP]);
        self.delayed.resize(1 + heaps / GROUP, [none(simd); GROUP]);
        for terms in digits.chunks_exact(heaps) {
            let terms = terms.as_chunks().0;
            delay_by_groups(simd, terms, &distances[LOW_DIGITS..], &mut self.delayed[1..]);
            note_changes::<S>(terms, self.delayed.as_flattened(), distances, &mut self.changed);
        }
        count_to_last(simd, &self.changed)
    }

    /// The games that, in the latest search, had not settled by this heap.
    #[inline(always)]
    pub fn unsettled_at(&self, heap: usize) -> Row<S> {
        let mut unsettled = none(self.simd);
        for &games in &self.changed.as_flattened()[heap..] {
            unsettled |= games;
        }
        unsettled
    }
}

/// Delays the `terms` of each game by its number of groups, which has these `digits`.
#[inline(always)]
fn delay_by_groups<S: Simd>(simd: S, terms: &[Group<S>], digits: &[Row<S>], delayed: &mut [Group<S>]) {
    let (pairs, _) = digits.as_chunks::<2>();
    for (at, group) in delayed.iter_mut().enumerate() {
        *group = pick::<S>(terms, at, 1, pairs[0]);
    }
    for (pair, &[low, high]) in pairs.iter().enumerate().skip(1) {
        let unit = 1 << (2 * pair);
        if any(simd, low | high) {
            for at in (unit..delayed.len()).rev() {
                delayed[at] = pick::<S>(delayed, at, unit, [low, high]);
            }
        }
    }
}

/// In each game, the group that lies 0, 1, 2 or 3 `unit`s before `at`, as its two digits say. Where there is none,
/// any will do.
#[inline(always)]
fn pick<S: Simd>(groups: &[Group<S>], at: usize, unit: usize, [by_one, by_two]: [Row<S>; 2]) -> Group<S> {
    let back = |units: usize| &groups[at.saturating_sub(units * unit)];
    let mut picked = *back(0);
    for (heap, row) in picked.iter_mut().enumerate() {
        let near = select::<S>(by_one, back(1)[heap], *row);
        let far = select::<S>(by_one, back(3)[heap], back(2)[heap]);
        *row = select::<S>(by_two, far, near);
    }
    picked
}

/// Delays by the rest of the distance, 1 to 8 heaps, and adds the games in which a term is now another.
#[inline(always)]
fn note_changes<S: Simd>(
    terms: &[Group<S>],
    delayed: &[Row<S>],
    distances: &Number<S>,
    changed: &mut [Group<S>],
) {
    let &[by_one, by_two, by_four, ..] = distances;
    for (group, (changed, terms)) in changed.iter_mut().zip(terms).enumerate() {
        let source = &delayed[GROUP * group..][..GROUP + 7];
        let mut rows = [by_one; GROUP + 3];
        for at in 0..GROUP + 3 {
            rows[at] = select::<S>(by_four, source[at], source[at + 4]);
        }
        for at in 0..GROUP + 1 {
            rows[at] = select::<S>(by_two, rows[at], rows[at + 2]);
        }
        for at in 0..GROUP {
            changed[at] |= select::<S>(by_one, rows[at], rows[at + 1]) ^ terms[at];
        }
    }
}

/// For each game, the number of heaps up to the last one that has it.
#[inline(always)]
fn count_to_last<S: Simd>(simd: S, groups: &[Group<S>]) -> Number<S> {
    let mut counts = [none(simd); DIGITS];
    let mut counting = none(simd);
    let mut low_digits = [counting; LOW_DIGITS];
    // Digit k of a count flips each time that the count passes a multiple of 2^k.
    for (at, group) in groups.iter().enumerate().rev() {
        for digit in &mut counts[LOW_DIGITS..][..=at.trailing_ones() as usize] {
            *digit ^= counting | group[GROUP - 1];
        }
        for heap in (0..GROUP).rev() {
            counting |= group[heap];
            for (digit, games) in low_digits.iter_mut().enumerate() {
                if (heap + 1).is_multiple_of(1 << digit) {
                    *games ^= counting;
                }
            }
        }
    }
    counts[..LOW_DIGITS].copy_from_slice(&low_digits);
    counts
}
