//! The moves below 64, which make the bits of a word depend on each other. They are given as bits of a word.

use super::strides::Pace;
use crate::bits;

/// The cycles that [`Lookup`] takes for a word: six loads, each waiting for the one before.
pub(super) const TABLE_COST: u32 = 44;

/// The cycles that [`Scan`] takes for a typical word.
pub(super) const SCAN_COST: u32 = 90;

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

/// The pace of [`Strides`] for these moves, and the cycles that a word then takes.
#[inline]
pub(super) fn plan(moves: u64) -> (Pace, u32) {
    let (least, count) = (moves.trailing_zeros(), moves.count_ones());
    let pace = Pace::new(least, least, (moves & moves.wrapping_sub(1)).trailing_zeros());
    (pace, pace.cycles(count))
}

/// Settles by shifts alone, in as many strides as the second move fits into a word.
#[derive(Clone, Copy)]
pub(super) struct Strides<const N: usize> {
    moves: [u64; N],
    pace: Pace,
}

impl<const N: usize> Strides<N> {
    /// For at most `N` moves. Spare places repeat the least.
    #[inline(always)]
    pub fn new(moves: u64, pace: Pace) -> Self {
        let mut each = bits::ones_of(moves).map(|step| step as u64);
        Self { moves: [(); N].map(|()| each.next().unwrap_or(moves.trailing_zeros().into())), pace }
    }
}

impl<const N: usize> Settle for Strides<N> {
    #[inline(always)]
    fn word(self, blocked: u64) -> (u64, u64) {
        let marked = self.pace.settle(!blocked, || self.moves.into_iter(), |word| word);
        (marked, self.moves.iter().fold(0, |spill, &step| spill | marked >> (64 - step)))
    }
}

/// The same for any number of moves. In an array of more than four the compiler would shift them as a vector,
/// which doubles the chain.
#[derive(Clone, Copy)]
pub(super) struct ManyStrides(pub u64, pub Pace);

impl Settle for ManyStrides {
    #[inline(always)]
    fn word(self, blocked: u64) -> (u64, u64) {
        let marked = self.1.settle(!blocked, || bits::ones_of(self.0).map(|step| step as u64), |word| word);
        (marked, spill(self.0, marked))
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
