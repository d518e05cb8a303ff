//! Top Entails: split a heap in two, or take its top token and make the opponent move in that heap.
//!
//! A player who must move in heap n beside *x wins if a split has the value x. Otherwise the top must be
//! taken, which puts the opponent in the same plight at n - 1. So the winner is whoever meets the largest
//! heap with such a split. Nearly every small x occurs among the first splits of a heap, and only the others
//! need a whole scan, in vectors.

use fearless_simd::{Level, Simd, dispatch};
use mexlab_core::{Budget, Error, Result};
use mexlab_values::affine::Affine;

use super::{Kind, Move, choices};
use crate::splits::{note_first, occurs};

/// The moon as the smaller and as the larger part of a split. They differ, so no split with one is a nimber.
const MOON: [u16; 2] = [1 << 14, 1 << 15];

/// The values of the heaps of Top Entails, as far as they have been asked for.
#[derive(Clone, Debug, Default)]
pub struct TopEntails {
    values: Vec<u16>,
    /// The values backwards, flush with the end.
    reversed: Vec<u16>,
    /// For each nimber that a split could have, a heap and whether the mover entailed to it wins beside it.
    latest: Vec<(usize, bool)>,
}

impl TopEntails {
    /// A table with nothing computed yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// The number of heaps computed, from heap 0.
    pub fn computed(&self) -> usize {
        self.values.len()
    }

    /// The value of a heap that has been computed.
    pub fn value(&self, heap: usize) -> Affine {
        if self.values[heap] == MOON[0] { Affine::Moon } else { Affine::Nimber(self.values[heap].into()) }
    }

    /// Computes the heaps up to `last`, calling `grown` on the way.
    pub fn reach(
        &mut self,
        last: usize,
        budget: &Budget,
        mut grown: impl FnMut(&Self) -> Result<()>,
    ) -> Result<()> {
        budget.admit(6.0 * last as f64, "the table")?;
        if self.reversed.len() <= last {
            self.reversed = vec![0; last + 1];
            for (mirror, &value) in self.reversed.iter_mut().rev().zip(&self.values) {
                *mirror = if value == MOON[0] { MOON[1] } else { value };
            }
        }
        let (task, level) = (budget.task("heaps", Some(last as u64 + 1)), Level::new());
        while self.computed() <= last {
            let step = (last + 1 - self.computed()).min(256);
            dispatch!(level, simd => self.extend(simd, step, budget))?;
            grown(self)?;
            task.advance(step as u64)?;
        }
        Ok(())
    }

    /// The values of the smaller and the larger parts of the splits of `heap`.
    #[inline(always)]
    fn splits(&self, heap: usize) -> (&[u16], &[u16]) {
        (&self.values[1.min(heap)..][..heap / 2], &self.reversed[self.reversed.len() - heap..][..heap / 2])
    }

    #[inline(always)]
    fn extend<S: Simd>(&mut self, simd: S, count: usize, budget: &Budget) -> Result<()> {
        let mut seen = [false; 1 << 16];
        for heap in self.computed()..self.computed() + count {
            let ((left, right), bound) = (self.splits(heap), self.latest.len());
            seen[..bound].fill(false);
            let noted = note_first(left, right, &mut seen, bound);
            // Beside a nimber that no split has, the tops are taken in turn to the end.
            let mut value = if heap % 2 == 0 { bound as u16 } else { MOON[0] };
            for (rest, &seen) in seen[..bound].iter().enumerate() {
                let (left, right) = self.splits(heap);
                let wins = seen
                    || occurs(simd, &left[noted..], &right[noted..], rest as u16)
                    || !self.wins(simd, heap - 1, rest as u16, self.latest[rest], budget)?;
                self.latest[rest] = (heap, wins);
                if !wins {
                    value = rest as u16;
                    break;
                }
            }
            if value != MOON[0] && usize::from(value) == bound {
                if value >= MOON[0] / 2 {
                    return Err(Error::budget(format!(
                        "the value of heap {heap} is past the limit of 8,191"
                    )));
                }
                self.latest.resize((2 * bound).max(1), (heap, heap % 2 == 1));
            }
            self.values.push(value);
            let mirror = self.reversed.len() - 1 - heap;
            self.reversed[mirror] = if value == MOON[0] { MOON[1] } else { value };
        }
        Ok(())
    }

    /// Whether the mover entailed to `heap` wins beside *`rest`, given the answer for one smaller heap.
    #[inline(always)]
    fn wins<S: Simd>(
        &self,
        simd: S,
        heap: usize,
        rest: u16,
        known: (usize, bool),
        budget: &Budget,
    ) -> Result<bool> {
        for tops in 0..heap - known.0 {
            let (left, right) = self.splits(heap - tops);
            if occurs(simd, left, right, rest) {
                return Ok(tops % 2 == 0);
            }
            if tops % 256 == 255 {
                budget.check()?;
            }
        }
        Ok(known.1 == (heap - known.0).is_multiple_of(2))
    }

    /// All winning moves in a sum of `heaps`. The mover may be `entailed` to the heap at one place.
    pub fn winning_moves(
        &mut self,
        heaps: &[usize],
        entailed: Option<usize>,
        budget: &Budget,
    ) -> Result<Vec<Move>> {
        self.reach(heaps.iter().copied().max().unwrap_or(0), budget, |_| Ok(()))?;
        let values: Vec<Affine> = heaps.iter().map(|&heap| self.value(heap)).collect();
        let mut moves = Vec::new();
        for (place, rest) in choices(&values, entailed).filter(|&(place, _)| heaps[place] > 0) {
            let heap = heaps[place];
            let wins = |part: &usize| self.value(*part) + self.value(heap - part) + rest == Affine::ZERO;
            let split = |part| Move { place, kind: Kind::Quiet, leaves: vec![part, heap - part] };
            moves.extend((1..=heap / 2).filter(wins).map(split));
            let opponent_wins = match rest {
                Affine::Nimber(rest) if (rest as usize) < self.latest.len() => {
                    dispatch!(Level::new(), simd => self.wins(simd, heap - 1, rest as u16, (0, false), budget))?
                }
                _ => heap.is_multiple_of(2),
            };
            if !opponent_wins {
                moves.push(Move { place, kind: Kind::Entailing, leaves: vec![heap - 1] });
            }
            budget.check().and_then(|()| budget.check_memory(96 * moves.len()))?;
        }
        Ok(moves)
    }
}
