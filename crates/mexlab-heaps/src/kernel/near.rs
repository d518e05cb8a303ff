//! The *near* moves, those below 64, which act inside a word.
//!
//! # Idea
//! A near move makes a bit depend on lower bits of the same word, so one shift is not enough. To *resolve* a
//! word is to find its chosen heaps, given those that are blocked from outside it. They in turn block some heaps
//! of the next word, and that set is carried over.
//!
//! # Layout
//! The moves are the bits of one word: bit s stands for the move s. With the moves 2 and 3, in a word of 8 bits:
//!
//! ```text
//! heap      0 1 2 3 4 5 6 7 | 8 9
//! blocked   x . . . . . . . |        given
//! chosen    . x x . . . x x |        the answer
//! carried                   | x x    and heap 10
//! ```
//!
//! # Cost
//! | way | cycles for a word | quickest when |
//! |---|---|---|
//! | [`Strides`] | a few for each stride | there is one near move, or the second is long |
//! | [`Lookup`] | 44, once 2,560 entries are filled | the strides are many, and the walk is long |
//! | [`Scan`] | about 90 | the strides are very many, and the walk is too short for a table |

use super::strides::StridePlan;
use crate::bits;

/// The cycles that [`Lookup`] takes for a word: six loads, each waiting for the one before.
pub(super) const TABLE_COST: u32 = 44;

/// The cycles that [`Scan`] takes for a typical word.
pub(super) const SCAN_COST: u32 = 90;

/// A way to resolve the short moves inside a word.
pub(super) trait Resolve: Copy {
    /// The chosen heaps of a word in which `blocked` are ruled out, and those they block in the next word.
    fn word(self, blocked: u64) -> (u64, u64);
}

/// The heaps of the next word that can move to one of `chosen`.
#[inline(always)]
pub(super) fn blocked_in_next_word(moves: u64, chosen: u64) -> u64 {
    bits::ones_of(moves).fold(0, |blocked, step| blocked | chosen >> (64 - step))
}

/// The plan of [`Strides`] for these moves.
#[inline]
pub(super) fn plan(moves: u64) -> StridePlan {
    let least = moves.trailing_zeros();
    let second = (moves & moves.wrapping_sub(1)).trailing_zeros();
    StridePlan::new(least, least, second)
}

/// Resolves by shifts alone, in as many strides as the second move fits into a word.
#[derive(Clone, Copy)]
pub(super) struct Strides<const N: usize> {
    moves: [u64; N],
    plan: StridePlan,
}

impl<const N: usize> Strides<N> {
    /// For at most `N` moves. Spare places repeat the least.
    #[inline(always)]
    pub fn new(moves: u64, plan: StridePlan) -> Self {
        let mut each = bits::ones_of(moves).map(|step| step as u64);
        Self { moves: [(); N].map(|()| each.next().unwrap_or(moves.trailing_zeros().into())), plan }
    }
}

impl<const N: usize> Resolve for Strides<N> {
    #[inline(always)]
    fn word(self, blocked: u64) -> (u64, u64) {
        let chosen = self.plan.resolve(!blocked, || self.moves.into_iter(), |word| word);
        (chosen, self.moves.iter().fold(0, |carried, &step| carried | chosen >> (64 - step)))
    }
}

/// The same for any number of moves. In an array of more than four the compiler would shift them as a vector,
/// which doubles the chain.
#[derive(Clone, Copy)]
pub(super) struct ManyStrides {
    pub moves: u64,
    pub plan: StridePlan,
}

impl Resolve for ManyStrides {
    #[inline(always)]
    fn word(self, blocked: u64) -> (u64, u64) {
        let chosen =
            self.plan.resolve(!blocked, || bits::ones_of(self.moves).map(|step| step as u64), |word| word);
        (chosen, blocked_in_next_word(self.moves, chosen))
    }
}

/// Goes from one chosen heap to the next. It needs no preparation, and many moves make it quicker.
#[derive(Clone, Copy)]
pub(super) struct Scan {
    pub moves: u64,
}

impl Resolve for Scan {
    #[inline(always)]
    fn word(self, blocked: u64) -> (u64, u64) {
        let mut free = !blocked;
        let mut chosen = 0;
        let mut carried = 0;
        while free != 0 {
            let heap = free.trailing_zeros();
            free &= !((self.moves | 1) << heap);
            chosen |= 1 << heap;
            carried |= self.moves >> 1 >> (63 - heap);
        }
        (chosen, carried)
    }
}

/// Looks up eleven heaps at a time, at the same cost however many and however short the moves are.
///
/// Eleven bits is the fewest that do a word in six steps, and the tables still fit the first cache.
pub(super) struct Lookup {
    wide: Step<2048>,
    last: Step<512>,
}

/// By the blocked heaps among the next few: which of them are chosen, and what those block beyond them.
struct Step<const ENTRIES: usize> {
    chosen: [u16; ENTRIES],
    ahead: [u64; ENTRIES],
    /// The first eleven bits of `ahead`, so that the next entry needs no mask after the load that it waits for.
    next: [u16; ENTRIES],
}

impl<const ENTRIES: usize> Step<ENTRIES> {
    const BITS: u32 = ENTRIES.ilog2();

    fn new(moves: u64) -> Self {
        let mut step = Self { chosen: [0; ENTRIES], ahead: [0; ENTRIES], next: [0; ENTRIES] };
        // Choosing the first free heap leaves an entry with more blocked, which is done already.
        for blocked in (0..ENTRIES - 1).rev() {
            let heap = blocked.trailing_ones();
            let rest = (blocked | ((moves | 1) << heap) as usize) % ENTRIES;
            step.chosen[blocked] = step.chosen[rest] | 1 << heap;
            step.ahead[blocked] = step.ahead[rest] | moves >> (Self::BITS - heap);
            step.next[blocked] = step.ahead[blocked] as u16 % 2048;
        }
        step
    }

    /// The chosen heaps at `entry`, which is the start of `blocked`. Both move on past those heaps.
    #[inline(always)]
    fn take(&self, entry: &mut usize, blocked: &mut u64) -> u64 {
        let here = *entry;
        let rest = *blocked >> Self::BITS;
        (*entry, *blocked) = ((rest as usize % 2048) | usize::from(self.next[here]), rest | self.ahead[here]);
        self.chosen[here].into()
    }
}

impl Lookup {
    pub fn new(moves: u64) -> Self {
        Self { wide: Step::new(moves), last: Step::new(moves) }
    }
}

impl Resolve for &Lookup {
    #[inline(always)]
    fn word(self, mut blocked: u64) -> (u64, u64) {
        let mut chosen = 0;
        let mut entry = blocked as usize % 2048;
        for step in 0..5 {
            chosen |= self.wide.take(&mut entry, &mut blocked) << (11 * step);
        }
        (chosen | self.last.take(&mut (entry % 512), &mut blocked) << 55, blocked)
    }
}
