//! The moves below 64, which make the bits of a word depend on each other. They are given as bits of a word.

use crate::bits;

/// The cycles that [`ByteTable`] takes for a word: eight loads, each waiting for the one before.
pub(super) const TABLE_COST: u32 = 50;

/// The cycles that [`Scan`] takes for a typical word.
pub(super) const SCAN_COST: u32 = 90;

/// The most moves that [`Rounds`] takes.
pub(super) const MOST_IN_ROUNDS: usize = 8;

/// A way to resolve the short moves inside a word.
pub(super) trait Settle {
    /// The marked heaps of a word in which `blocked` are ruled out, and those they block in the next word.
    fn word(&self, blocked: u64) -> (u64, u64);
}

/// The heaps of the next word that can move to one of `marked`.
#[inline(always)]
pub(super) fn spill(moves: u64, marked: u64) -> u64 {
    bits::ones_of(moves).fold(0, |blocked, step| blocked | marked >> (64 - step))
}

/// How many rounds make all 64 bits right.
#[inline(always)]
fn rounds(moves: u64) -> u32 {
    (63 / (moves & !1).trailing_zeros().max(1) as u8).into()
}

/// The cycles that [`Rounds`] takes for a word: the longer of its chain and its share of the shifters.
#[inline(always)]
pub(super) fn rounds_cost(moves: u64) -> u32 {
    let round = *[0, 2, 3, 3, 4, 5, 5, 5, 5].get(moves.count_ones() as usize).unwrap_or(&SCAN_COST);
    (rounds(moves) + 1) * round + 2
}

/// Applies the rule to the whole word again and again. Each round makes min(S) more bits right.
pub(super) struct Rounds<const N: usize> {
    moves: [u32; N],
    rounds: u32,
}

impl<const N: usize> Rounds<N> {
    /// For at most `N` moves. Spare places repeat the least one.
    #[inline(always)]
    pub fn new(moves: u64) -> Self {
        let mut each = bits::ones_of(moves).map(|step| step as u32);
        Self { moves: [(); N].map(|()| each.next().unwrap_or(moves.trailing_zeros())), rounds: rounds(moves) }
    }
}

impl<const N: usize> Settle for Rounds<N> {
    #[inline(always)]
    fn word(&self, blocked: u64) -> (u64, u64) {
        let mut marked = !blocked;
        for _ in 0..self.rounds {
            marked = !self.moves.iter().fold(blocked, |blocked, &step| blocked | marked.wrapping_shl(step));
        }
        (marked, self.moves.iter().fold(0, |spill, &step| spill | marked.wrapping_shr(step.wrapping_neg())))
    }
}

/// Goes from one marked heap to the next. It needs no preparation, and many moves make it quicker.
pub(super) struct Scan(pub u64);

impl Settle for Scan {
    #[inline(always)]
    fn word(&self, blocked: u64) -> (u64, u64) {
        let (mut free, mut marked, mut spill) = (!blocked, 0, 0);
        while free != 0 {
            let heap = free.trailing_zeros();
            free &= !((self.0 | 1) << heap);
            marked |= 1 << heap;
            spill |= self.0 >> 1 >> (63 - heap);
        }
        (marked, spill)
    }
}

/// Looks up eight heaps at a time, at the same cost however many and however short the moves are.
pub(super) struct ByteTable {
    /// By the blocked heaps of a byte: its marked heaps.
    marked: [u8; 256],
    /// By the same: what those block after the byte.
    ahead: [u64; 256],
}

impl ByteTable {
    pub fn new(moves: u64) -> Self {
        let mut table = Self { marked: [0; 256], ahead: [0; 256] };
        for byte in 0..256 {
            let (marked, _) = Scan(moves).word(byte as u64 | !0xff);
            table.marked[byte] = marked as u8;
            table.ahead[byte] = bits::ones_of(marked).fold(0, |ahead, heap| ahead | moves >> (8 - heap));
        }
        table
    }
}

impl Settle for ByteTable {
    #[inline(always)]
    fn word(&self, mut blocked: u64) -> (u64, u64) {
        let mut marked = 0;
        for shift in (0..64).step_by(8) {
            let byte = usize::from(blocked as u8);
            marked |= u64::from(self.marked[byte]) << shift;
            blocked = blocked >> 8 | self.ahead[byte];
        }
        (marked, blocked)
    }
}
