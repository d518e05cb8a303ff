//! The moves below 64, which make the bits of a word depend on each other. They are given as bits of a word.

use crate::bits;

/// The cycles that [`Lookup`] takes for a word: six loads, each waiting for the one before.
pub(super) const TABLE_COST: u32 = 44;

/// The cycles that [`Scan`] takes for a typical word.
pub(super) const SCAN_COST: u32 = 90;

/// The most moves that [`Rounds`] takes.
pub(super) const MOST_IN_ROUNDS: usize = 8;

/// A way to resolve the short moves inside a word.
pub(super) trait Settle: Copy {
    /// The marked heaps of a word in which `blocked` are ruled out, and those they block in the next word.
    fn word(self, blocked: u64) -> (u64, u64);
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
    let round = *[0, 3, 4, 4, 5, 6, 6, 6, 6].get(moves.count_ones() as usize).unwrap_or(&SCAN_COST);
    (rounds(moves) + 1) * round + 2
}

/// Applies the rule to the whole word again and again. Each round makes min(S) more bits right.
#[derive(Clone, Copy)]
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
    fn word(self, blocked: u64) -> (u64, u64) {
        let mut marked = !blocked;
        for _ in 0..self.rounds {
            marked = !self.moves.iter().fold(blocked, |blocked, &step| blocked | marked.wrapping_shl(step));
        }
        (marked, self.moves.iter().fold(0, |spill, &step| spill | marked.wrapping_shr(step.wrapping_neg())))
    }
}

/// Goes from one marked heap to the next. It needs no preparation, and many moves make it quicker.
#[derive(Clone, Copy)]
pub(super) struct Scan(pub u64);

impl Settle for Scan {
    #[inline(always)]
    fn word(self, blocked: u64) -> (u64, u64) {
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

/// Looks up eleven heaps at a time, at the same cost however many and however short the moves are.
///
/// Eleven bits is the fewest that do a word in six steps, and the tables still fit the first cache.
pub(super) struct Lookup {
    wide: Step<2048>,
    last: Step<512>,
}

/// By the blocked heaps among the next few: which of them are marked, and what those block beyond them.
struct Step<const ENTRIES: usize> {
    marked: [u16; ENTRIES],
    ahead: [u64; ENTRIES],
    /// The first eleven bits of `ahead`, so that the next entry needs no mask after the load that it waits for.
    next: [u16; ENTRIES],
}

impl<const ENTRIES: usize> Step<ENTRIES> {
    const BITS: u32 = ENTRIES.ilog2();

    fn new(moves: u64) -> Self {
        let mut step = Self { marked: [0; ENTRIES], ahead: [0; ENTRIES], next: [0; ENTRIES] };
        // Marking the first free heap leaves an entry with more blocked, which is done already.
        for blocked in (0..ENTRIES - 1).rev() {
            let heap = blocked.trailing_ones();
            let rest = (blocked | ((moves | 1) << heap) as usize) % ENTRIES;
            step.marked[blocked] = step.marked[rest] | 1 << heap;
            step.ahead[blocked] = step.ahead[rest] | moves >> (Self::BITS - heap);
            step.next[blocked] = step.ahead[blocked] as u16 % 2048;
        }
        step
    }

    /// The marked heaps at `entry`, which is the start of `blocked`. Both move on past those heaps.
    #[inline(always)]
    fn take(&self, entry: &mut usize, blocked: &mut u64) -> u64 {
        let (here, rest) = (*entry, *blocked >> Self::BITS);
        (*entry, *blocked) = ((rest as usize % 2048) | usize::from(self.next[here]), rest | self.ahead[here]);
        self.marked[here].into()
    }
}

impl Lookup {
    pub fn new(moves: u64) -> Self {
        Self { wide: Step::new(moves), last: Step::new(moves) }
    }
}

impl Settle for &Lookup {
    #[inline(always)]
    fn word(self, mut blocked: u64) -> (u64, u64) {
        let (mut marked, mut entry) = (0, blocked as usize % 2048);
        for step in 0..5 {
            marked |= self.wide.take(&mut entry, &mut blocked) << (11 * step);
        }
        (marked | self.last.take(&mut (entry % 512), &mut blocked) << 55, blocked)
    }
}
