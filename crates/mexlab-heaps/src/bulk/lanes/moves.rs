//! The moves of the games in the lanes, and the heaps that they leave to be chosen.
//!
//! # Idea
//! A move is a mask of the games that have it. Eight heaps are filled together, and crowded moves are taken in
//! *bands* of four neighbours. The 32 pairs of a heap and a move then read only 11 earlier heaps.
//!
//! ```text
//! plane:  ... [ 11 heaps that the band 20..=23 reaches ] ... [ group of 8 heaps ]
//! ```
//! A move shorter than a group acts inside it. Those moves come last, one heap after another.

use fearless_simd::Simd;

use super::row::{Row, any, lanes, none};

/// The heaps that are filled together.
pub(super) const GROUP: usize = 8;

/// The rows of those heaps.
pub(super) type Group<S> = [Row<S>; GROUP];

/// The moves in a band.
const BAND: usize = 4;

/// The moves `least`, `least + 1`, ..., as the games that have each.
struct Band<S: Simd> {
    least: usize,
    masks: [Row<S>; BAND],
}

/// Whether a group, a band and the heaps that it reaches all fit the registers. Only AVX-512 has enough of them.
#[inline(always)]
fn has_room_for_band<S: Simd>() -> bool {
    lanes::<S>() >= 512
}

pub(super) struct Moves<S: Simd> {
    simd: S,
    /// The longest move of any game.
    span: usize,
    /// By length, the games that have a move shorter than a group.
    near: Group<S>,
    /// The crowded ones of the other moves, the shortest first.
    bands: Vec<Band<S>>,
    /// The rest, one by one.
    lone: Vec<(usize, Row<S>)>,
    /// Each move that is the least of some games, with those games.
    least: Vec<(usize, Row<S>)>,
    /// The lanes that hold a game.
    used: Row<S>,
}

impl<S: Simd> Moves<S> {
    pub fn new(simd: S) -> Self {
        let (bands, lone, least) = Default::default();
        Self { simd, span: 0, near: [none(simd); GROUP], bands, lone, least, used: none(simd) }
    }

    /// Takes the games that have each move, from the move 0 on, which none has. There are at least 64 `masks`.
    #[inline(always)]
    pub fn reset(&mut self, masks: &[Row<S>]) {
        let simd = self.simd;
        self.near.copy_from_slice(&masks[..GROUP]);
        self.bands.clear();
        self.lone.clear();
        self.least.clear();
        self.used = none(simd);
        let mut covered = GROUP;
        for (step, &games) in masks.iter().enumerate() {
            if !any(simd, games) {
                continue;
            }
            self.span = step;
            if any(simd, games & !self.used) {
                self.least.push((step, games & !self.used));
                self.used |= games;
            }
            if step < covered {
                continue;
            }
            match masks[step..].first_chunk::<BAND>() {
                Some(&masks) if has_room_for_band::<S>() && any(simd, masks[1]) && any(simd, masks[2]) => {
                    self.bands.push(Band { least: step, masks });
                    covered = step + BAND;
                }
                _ => self.lone.push((step, games)),
            }
        }
    }

    /// The longest move of any game.
    pub fn span(&self) -> usize {
        self.span
    }

    /// The groups that a plane needs below heap 0.
    pub fn reach(&self) -> usize {
        1 + self.span.div_ceil(GROUP)
    }

    /// The lanes that hold a game.
    #[inline(always)]
    pub fn used(&self) -> Row<S> {
        self.used
    }

    /// For the group from heap `first` on, the games in which each heap has a move.
    #[inline(always)]
    pub fn movable(&self, first: usize) -> Group<S> {
        let mut movable = [none(self.simd); GROUP];
        for &(step, games) in &self.least {
            for heap in movable.iter_mut().skip(step.saturating_sub(first)) {
                *heap |= games;
            }
        }
        movable
    }

    /// Those of the `free` heaps that have no move to a chosen heap. They are the group after the `earlier` rows of
    /// their plane. Moves from `too_long` on are known to reach no chosen heap.
    #[inline(always)]
    pub fn choose(&self, earlier: &[Row<S>], free: Group<S>, too_long: usize) -> Group<S> {
        let mut blocked = complement::<S>(free);
        // The shortest moves come last, since they wait for the group before.
        for band in self.bands.iter().rev().skip_while(|band| band.least >= too_long) {
            let reached = &earlier[earlier.len() - band.least - (BAND - 1)..][..GROUP + BAND - 1];
            for (longer, &games) in band.masks.iter().enumerate() {
                for heap in 0..GROUP {
                    blocked[heap] |= reached[BAND - 1 + heap - longer] & games;
                }
            }
        }
        for &(step, games) in self.lone.iter().rev().skip_while(|(step, _)| *step >= too_long) {
            let reached = &earlier[earlier.len() - step..][..GROUP];
            for heap in 0..GROUP {
                blocked[heap] |= reached[heap] & games;
            }
        }
        if self.least[0].0 < GROUP {
            let before = &earlier[earlier.len() - GROUP..];
            for heap in 0..GROUP {
                for step in (1..GROUP).rev() {
                    let option =
                        if step <= heap { !blocked[heap - step] } else { before[GROUP + heap - step] };
                    blocked[heap] |= option & self.near[step];
                }
            }
        }
        complement::<S>(blocked)
    }

    /// The heaps of value 1 in the group with which `losing` ends. By Ferguson's pairing property these are the
    /// losing heaps plus the least move.
    #[inline(always)]
    pub fn pair(&self, losing: &[Row<S>]) -> Group<S> {
        let mut paired = [none(self.simd); GROUP];
        for &(step, games) in &self.least {
            let reached = &losing[losing.len() - GROUP - step..][..GROUP];
            for heap in 0..GROUP {
                paired[heap] |= reached[heap] & games;
            }
        }
        paired
    }
}

/// For each heap, the games that its row does not hold.
#[inline(always)]
pub(super) fn complement<S: Simd>(mut group: Group<S>) -> Group<S> {
    for heap in &mut group {
        *heap = !*heap;
    }
    group
}
