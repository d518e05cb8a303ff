//! Settling a word in strides, for one game or for eight side by side.
//!
//! No move but the least acts inside a stride. Along the least move the free heaps are marked alternately, and
//! that is a carry chain, which doubling resolves in a few steps.

use std::ops::{Add, BitAnd, BitOr, Not, Shl};

/// A word of heaps, or one for each of several games. A shift is a word too.
pub(super) trait Word:
    Copy
    + Add<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + Not<Output = Self>
    + Shl<Output = Self>
{
}

impl<W> Word for W where
    W: Copy + Add<Output = W> + BitAnd<Output = W> + BitOr<Output = W> + Not<Output = W> + Shl<Output = W>
{
}

/// How a word is cut into strides.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pace {
    width: u32,
    /// The strides before the last one.
    whole: u32,
    /// Each doubles the stretch on which the least move is resolved.
    doublings: u32,
    /// The same for the last stride, which may be narrow.
    last_doublings: u32,
}

impl Pace {
    /// For games with no move below 64.
    pub const AT_ONCE: Self = Self { width: 64, whole: 0, doublings: 0, last_doublings: 0 };

    /// The quickest pace for games whose least moves lie between `least` and `highest`, and whose other moves
    /// are at least `second`.
    #[inline]
    pub fn new(least: u32, highest: u32, second: u32) -> Self {
        let (mut best, widest) = (Self::AT_ONCE, second.min(64));
        // No shift may reach 64 in any game.
        for doublings in (0..=6).take_while(|doublings| least < 64 && highest << doublings < 128) {
            let width = widest.min(least << doublings);
            let whole = u32::from(63 / width as u8);
            let last_doublings =
                (0..doublings).filter(|done| least << done < 64 - whole * width).count() as u32;
            let pace = Self { width, whole, doublings, last_doublings };
            if doublings == 0 || pace.cycles(1) < best.cycles(1) {
                best = pace;
            }
            if width == widest {
                break;
            }
        }
        best
    }

    /// The length of the chain through one word, in steps of one cycle, for this many moves below 64.
    #[inline]
    pub fn cycles(self, moves: u32) -> u32 {
        let spread = if moves > 4 { 3 + 3 * moves / 2 } else { 3 + moves.next_power_of_two().ilog2() };
        let alternate = |doublings: u32| (3 * doublings).saturating_sub(1);
        (self.whole + 1) * spread + self.whole * alternate(self.doublings) + alternate(self.last_doublings)
    }

    /// The marked heaps among the `free` ones of a word. `moves` gives those below 64, the least first.
    #[inline(always)]
    pub fn settle<W: Word, I: Iterator<Item = W>>(
        self,
        mut free: W,
        moves: impl Fn() -> I,
        splat: impl Fn(u64) -> W,
    ) -> W {
        let Some(least) = moves().next() else { return free };
        let (mut stride, mut marked) = (splat(u64::MAX >> (64 - self.width)), splat(0));
        for _ in 0..self.whole {
            let part = alternate(free & stride, least, self.doublings);
            for step in moves() {
                free = free & !(part << step);
            }
            (marked, stride) = (marked | part, stride << splat(self.width.into()));
        }
        marked | alternate(free & stride, least, self.last_doublings)
    }
}

/// Every other free heap along each run of them at distance `step`, where no run passes 2^`doublings` heaps.
#[inline(always)]
fn alternate<W: Word>(free: W, mut step: W, doublings: u32) -> W {
    if doublings == 0 {
        return free;
    }
    // A free heap is marked if the heap a step below is not free, or the one two steps below is marked.
    let (mut marked, mut passing) = (free & !(free << step), free);
    for _ in 1..doublings {
        step = step + step;
        (marked, passing) = (marked | passing & marked << step, passing & passing << step);
    }
    marked
}
