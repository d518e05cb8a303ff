//! The bit-parallel kernel: a heap is marked unless it is taken already, or a move leads to a marked heap.
//!
//! With nothing taken, the marked heaps are the losing ones. With the heaps of all lower nim-values taken,
//! they are those of the next value.
//!
//! A move reads only finished bits when it is at least as long as the block being filled, so each move is
//! applied to the largest block that it allows: 64 words, 8 words or one. Moves below 64 act inside a word,
//! and [`settle`] resolves them.

pub(crate) mod abreast;
pub(crate) mod masks;
mod settle;
mod strides;
mod taps;
#[cfg(test)]
mod tests;
mod wave;

use fearless_simd::{Level, dispatch};

use self::{
    settle::{Lookup, ManyStrides, Scan, Settle, Strides},
    strides::Pace,
};
pub(crate) use self::{taps::Taps, wave::Wave};
use crate::bits;

/// The words in the largest block.
pub(crate) const BLOCK: usize = 64;

/// The bits in a block.
pub(crate) const BLOCK_BITS: usize = 64 * BLOCK;

/// The words in a small block: one of the widest vectors.
const SMALL_BLOCK: usize = 8;

/// The moves of a game, arranged for filling.
pub(crate) struct Kernel {
    level: Level,
    /// The moves below 64, as bits.
    near: u64,
    /// How to settle them in strides, and the cycles that a word then takes.
    plan: (Pace, u32),
    /// Present where it beats the other ways to settle a word, and the walk is long enough to repay it.
    table: Option<Box<Lookup>>,
    /// The moves from 64 to 127, as bits. They read the last two words from registers.
    recent: u64,
    /// The other moves shorter than a small block.
    short: Vec<usize>,
    /// The other moves shorter than a block.
    medium: Vec<usize>,
    long: Taps,
}

impl Kernel {
    /// The kernel of these moves, which are positive and increasing.
    pub fn new(moves: &[usize]) -> Self {
        let (short, medium, long) = Default::default();
        let (level, plan) = (Level::new(), settle::plan(0));
        let mut kernel = Self { level, near: 0, plan, table: None, recent: 0, short, medium, long };
        kernel.reset(moves.iter().copied());
        let tabled = kernel.plan.1 > settle::TABLE_COST;
        Self { table: tabled.then(|| Box::new(Lookup::new(kernel.near))), ..kernel }
    }

    /// Takes other moves for a short walk, with no allocation and no table.
    #[inline]
    pub fn reset(&mut self, moves: impl Iterator<Item = usize>) {
        (self.near, self.recent, self.table) = (0, 0, None);
        self.short.clear();
        self.medium.clear();
        self.long.clear();
        for step in moves {
            match step / 64 {
                0 => self.near |= 1 << step,
                1 => self.recent |= 1 << (step % 64),
                2..SMALL_BLOCK => self.short.push(step),
                SMALL_BLOCK..BLOCK => self.medium.push(step),
                _ => self.long.push(step),
            }
        }
        self.plan = settle::plan(self.near);
    }

    /// Roughly the cycles that a word takes.
    pub fn cost(&self) -> f64 {
        let inside = self.plan.1.min(settle::TABLE_COST) + 2 * self.recent.count_ones();
        f64::from(inside) + 2.5 * self.short.len() as f64 + 0.3 * (self.medium.len() + self.long.len()) as f64
    }

    /// The number of words that a fill must be a multiple of: a power of two, and at most a block.
    #[inline]
    pub fn grain(&self) -> usize {
        match (self.long.len(), self.medium.len()) {
            (0, 0) => 1,
            (0, _) => SMALL_BLOCK,
            _ => BLOCK,
        }
    }

    /// Fills `plane` from word `from` on. Those words hold the taken heaps before, and the marked heaps after.
    ///
    /// Two words and the longest move must lie before them.
    pub fn fill(&self, plane: &mut [u64], from: usize) {
        if self.grain() == 1 {
            return self.fill_words(plane, from);
        }
        let inside_words = self.near | self.recent != 0 || !self.short.is_empty();
        let stride = if self.medium.is_empty() { BLOCK } else { SMALL_BLOCK };
        dispatch!(self.level, simd => for start in (from..plane.len()).step_by(stride) {
            if self.long.len() > 0 && (start - from).is_multiple_of(BLOCK) {
                let mut block = [0; BLOCK];
                self.long.gather(simd, plane, 64 * start, &mut block);
                or_into(&mut plane[start..start + BLOCK], &block);
            }
            if !self.medium.is_empty() {
                let block = taps::small_block(simd, plane, start, &self.medium);
                or_into(&mut plane[start..start + SMALL_BLOCK], &block);
            }
            if inside_words {
                self.fill_words(&mut plane[..start + stride], start);
            } else {
                for words in plane[start..start + stride].as_chunks_mut::<SMALL_BLOCK>().0 {
                    *words = words.map(|word| !word);
                }
            }
        });
    }

    /// Applies the moves shorter than a small block, one word at a time.
    fn fill_words(&self, plane: &mut [u64], from: usize) {
        let (near, (pace, cycles)) = (self.near, self.plan);
        match (&self.table, near.count_ones()) {
            (Some(table), _) => self.fill_words_by(&**table, plane, from),
            _ if cycles > settle::SCAN_COST => self.fill_words_by(Scan(near), plane, from),
            (_, 0) => self.fill_words_by(Strides::<0>::new(near, pace), plane, from),
            (_, 1) => self.fill_words_by(Strides::<1>::new(near, pace), plane, from),
            (_, 2) => self.fill_words_by(Strides::<2>::new(near, pace), plane, from),
            (_, 3) => self.fill_words_by(Strides::<3>::new(near, pace), plane, from),
            (_, 4) => self.fill_words_by(Strides::<4>::new(near, pace), plane, from),
            _ => self.fill_words_by(ManyStrides(near, pace), plane, from),
        }
    }

    /// No vector is used here: the dispatch is for the one-cycle shifts that come with the newer levels.
    #[inline(always)]
    fn fill_words_by(&self, settle: impl Settle, plane: &mut [u64], from: usize) {
        dispatch!(self.level, _ => {
            // Copies, which the compiler keeps in registers; it would reload the originals after each store.
            let (settle, near, recent, short, plane) = (settle, self.near, self.recent, &self.short[..], &mut *plane);
            let (mut before_last, mut last) = (plane[from - 2], plane[from - 1]);
            let mut spill = settle::spill(near, last);
            for at in from..plane.len() {
                let mut blocked = plane[at];
                for &step in short {
                    let source = &plane[at - step / 64 - 1..][..2];
                    blocked |= shifted(source[0], source[1], step as u32);
                }
                for shift in bits::ones_of(recent) {
                    blocked |= shifted(before_last, last, shift as u32);
                }
                before_last = last;
                (last, spill) = settle.word(blocked | spill);
                plane[at] = last;
            }
        });
    }
}

/// `word` moved up by `shift` mod 64 bits, with the top of `below` coming in.
#[inline(always)]
pub(crate) fn shifted(below: u64, word: u64, shift: u32) -> u64 {
    word << (shift % 64) | below >> 1 >> (63 - shift % 64)
}

#[inline(always)]
pub(crate) fn or_into(words: &mut [u64], more: &[u64]) {
    words.iter_mut().zip(more).for_each(|(word, more)| *word |= more);
}
