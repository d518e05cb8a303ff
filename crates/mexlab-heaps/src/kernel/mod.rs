//! The bit-parallel kernel: a heap is marked unless it is taken already, or a move leads to a marked heap.
//!
//! With nothing taken, the marked heaps are the losing ones. With the heaps of all lower nim-values taken,
//! they are those of the next value.
//!
//! A move reads only finished bits when it is at least as long as the block being filled, so each move is
//! applied to the largest block that it allows: 64 words, 8 words or one. Moves below 64 act inside a word,
//! and [`settle`] resolves them.

mod settle;
mod taps;
#[cfg(test)]
mod tests;

use fearless_simd::{Level, Simd, dispatch};

use self::settle::{ByteTable, Rounds, Settle};
pub(crate) use self::taps::Taps;

/// The words in the largest block. All fills are whole blocks.
pub(crate) const BLOCK: usize = 64;

/// The bits in a block.
pub(crate) const BLOCK_BITS: usize = 64 * BLOCK;

/// The words in a small block: one of the widest vectors.
const SMALL_BLOCK: usize = 8;

/// The moves of a game, arranged for filling.
pub(crate) struct Kernel {
    level: Level,
    /// The moves below 64.
    near: Vec<u32>,
    /// Present where it beats [`Rounds`].
    table: Option<Box<ByteTable>>,
    /// The moves below 128, less 64. They read the last two words from registers.
    recent: Vec<u32>,
    /// The moves shorter than a small block.
    short: Vec<usize>,
    /// The moves shorter than a block.
    medium: Vec<usize>,
    long: Taps,
}

impl Kernel {
    /// The kernel of these moves, which are positive and increasing.
    pub fn new(moves: &[usize]) -> Self {
        let between =
            |least: usize, end: usize| moves.iter().copied().filter(move |step| (least..end).contains(step));
        let near: Vec<u32> = between(1, 64).map(|step| step as u32).collect();
        Self {
            level: Level::new(),
            table: (settle::rounds_cost(&near) > settle::TABLE_COST).then(|| Box::new(ByteTable::new(&near))),
            near,
            recent: between(64, 128).map(|step| step as u32 - 64).collect(),
            short: between(128, 64 * SMALL_BLOCK).collect(),
            medium: between(64 * SMALL_BLOCK, BLOCK_BITS).collect(),
            long: Taps::new(between(BLOCK_BITS, usize::MAX)),
        }
    }

    /// Roughly the cycles that a word takes.
    pub fn cost(&self) -> f64 {
        let inside = settle::rounds_cost(&self.near).min(settle::TABLE_COST) as f64;
        inside
            + 2.0 * (self.recent.len() + self.short.len()) as f64
            + 0.3 * (self.medium.len() + self.long.len()) as f64
    }

    /// Fills `plane` from word `from` on. Those words hold the taken heaps before, and the marked heaps after.
    ///
    /// They must be whole blocks, with two words and the longest move before them.
    pub fn fill(&self, plane: &mut [u64], from: usize) {
        dispatch!(self.level, simd => match (&self.table, &self.near[..]) {
            (Some(table), _) => self.fill_with(simd, &**table, plane, from),
            (None, &[a]) => self.fill_with(simd, &Rounds::new([a]), plane, from),
            (None, &[a, b]) => self.fill_with(simd, &Rounds::new([a, b]), plane, from),
            (None, &[a, b, c]) => self.fill_with(simd, &Rounds::new([a, b, c]), plane, from),
            (None, &[a, b, c, d]) => self.fill_with(simd, &Rounds::new([a, b, c, d]), plane, from),
            (None, near) => self.fill_with(simd, &Rounds::new(near), plane, from),
        });
    }

    #[inline(always)]
    fn fill_with<S: Simd>(&self, simd: S, settle: &impl Settle, plane: &mut [u64], from: usize) {
        let inside_words = self.near.len() + self.recent.len() + self.short.len() > 0;
        let stride = if self.medium.is_empty() { BLOCK } else { SMALL_BLOCK };
        let (mut before_last, mut last) = (plane[from - 2], plane[from - 1]);
        let mut spill = settle::spill(&self.near, last);
        for start in (from..plane.len()).step_by(stride) {
            if self.long.len() > 0 && (start - from).is_multiple_of(BLOCK) {
                let mut block = [0; BLOCK];
                self.long.gather(simd, plane, 64 * start, &mut block);
                or_into(&mut plane[start..start + BLOCK], &block);
            }
            if !self.medium.is_empty() {
                let block = taps::small_block::<SMALL_BLOCK>(plane, start, &self.medium);
                or_into(&mut plane[start..start + SMALL_BLOCK], &block);
            }
            if !inside_words {
                plane[start..start + stride].iter_mut().for_each(|word| *word = !*word);
                continue;
            }
            for at in start..start + stride {
                let mut blocked = plane[at];
                for &step in &self.short {
                    blocked |= shifted(plane[at - step / 64 - 1], plane[at - step / 64], step as u32 % 64);
                }
                for &shift in &self.recent {
                    blocked |= shifted(before_last, last, shift);
                }
                before_last = last;
                (last, spill) = settle.word(blocked | spill);
                plane[at] = last;
            }
        }
    }
}

/// `word` moved up by `shift` bits, with the top of `below` coming in.
#[inline(always)]
fn shifted(below: u64, word: u64, shift: u32) -> u64 {
    word << (shift % 64) | below >> 1 >> (63 - shift % 64)
}

#[inline(always)]
pub(crate) fn or_into(words: &mut [u64], more: &[u64]) {
    words.iter_mut().zip(more).for_each(|(word, more)| *word |= more);
}
