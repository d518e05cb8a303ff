//! Sequences in which a window of earlier terms decides the next, walked in memory for that window alone.
//!
//! # Idea
//! A [`Walker`] is the rule: it extends planes of packed terms. This module reads its terms, near or far, and
//! [`crate::period`] finds its period.
//!
//! # Layout
//! The *tape* is the whole of each plane, of which only the end is kept. It opens with the *start*: what lies
//! below heap 0, and any first terms that follow another rule.
//!
//! ```text
//! [ start ][ forgotten ...           ][ window ][ next piece ]
//! ```
//!
//! | walker | planes | bits of a term in each |
//! |---|---|---|
//! | [`Layers`] | one for each nim-value but the highest | 1 |
//! | [`Partizan`] | one | 4 |
//! | `Masked` | two | 8 |
//! | [`Table`] | one | 32 |
//!
//! # Cost
//! Time is linear in the terms, at the rate in [`Shape::cost`]. Memory is a few windows and a piece.

mod layers;
mod masked;
mod table;
mod tape;

use mexlab_core::{Budget, Claim, Known, Result, Sink, Terms, UBig};

pub(crate) use self::{layers::Ending, masked::Masked, table::fill_by_mex, tape::Tape};
pub use self::{
    layers::{Layers, Partizan},
    table::Table,
};
use crate::{
    kernel::BLOCK,
    period::{self, Cycle, Search},
};

/// The cycles in a second, for turning a walker's cost into a rough time.
const CYCLES: f64 = 3e9;

/// A walk shorter than this many seconds is not worth a search for the period.
pub(crate) const MOMENT: f64 = 0.02;

/// A walk longer than this many seconds is not begun: only a period will do.
const LONGEST_WALK: f64 = 900.0;

/// The most terms that are unpacked before they are handed over.
const DECODED_AT_ONCE: usize = 1 << 14;

/// A guess at the number of different nim-values under this many moves. Only the choice of a method rests on it.
fn likely_values(moves: usize) -> usize {
    moves.min(4 + moves / 2)
}

/// How a walker's terms lie in memory.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    /// The bits that a term takes in each plane. It divides 64.
    pub unit: usize,
    /// The number of planes.
    pub planes: usize,
    /// The words at the end of each plane that decide all later ones.
    pub window: usize,
    /// How many terms at the end of the start belong to the sequence. The rest only lead up to it.
    pub lead: u64,
    /// Roughly the cycles that one more word of all planes takes.
    pub cost: f64,
}

impl Shape {
    /// The words of each plane before the first computed one.
    pub(crate) fn start(self) -> usize {
        self.window + 3
    }

    /// The place on the tape of term `index`.
    pub(crate) fn bit(self, index: u64) -> u64 {
        64 * self.start() as u64 + self.unit as u64 * index - self.unit as u64 * self.lead
    }

    /// The terms in this many words.
    pub(crate) fn terms(self, words: u64) -> u64 {
        words * (64 / self.unit as u64)
    }

    /// The words to compute between looks at the budget: well under a millisecond, and within the first cache.
    pub(crate) fn piece(self) -> usize {
        ((1e6 / self.cost) as usize).clamp(1, 2048 / self.planes.min(4)).next_multiple_of(BLOCK)
    }

    /// The bytes of one copy of the window.
    pub fn bytes(self) -> f64 {
        8.0 * self.planes as f64 * self.start() as f64
    }

    /// Roughly the seconds that a walk over this many terms takes.
    pub fn seconds(self, terms: &UBig) -> f64 {
        (terms.to_f64().value() / self.terms(1) as f64 * self.cost + self.bytes()) / CYCLES
    }
}

/// The rule of a sequence, on terms packed into planes of bits.
pub trait Walker: Sync {
    /// How the terms lie in memory.
    fn shape(&self) -> Shape;

    /// Writes what comes before the first computed term into planes of zeros.
    fn start(&self, planes: &mut [Vec<u64>]);

    /// Computes the words of each plane from `from` on. They are zero, and a multiple of 64 in number.
    fn extend(&self, planes: &mut [Vec<u64>], from: usize);

    /// Unpacks the terms from bit `bit` of the planes on.
    fn decode(&self, planes: &[Vec<u64>], bit: usize, terms: &mut [u32]);

    /// Fails if a search for the period that has walked so many terms is no longer needed.
    fn may_go_on(&self, _walked: u64) -> Result<()> {
        Ok(())
    }
}

/// Walks to term `from`, and hands `count` terms to `visit` as the tape, a place on it and a number.
pub(crate) fn pieces(
    walker: &dyn Walker,
    from: u64,
    count: u64,
    budget: &Budget,
    mut visit: impl FnMut(&Tape, u64, usize) -> Result<()>,
) -> Result<()> {
    let shape = walker.shape();
    let mut tape = Tape::new(walker, budget)?;
    let mut next = shape.bit(from);
    let end = shape.bit(from + count);
    let task = budget.task("heaps", Some(from + count));
    loop {
        let ready = end.min(64 * tape.end);
        if next < ready {
            visit(&tape, next, (ready - next) as usize / shape.unit)?;
            next = ready;
        }
        if next == end {
            return Ok(());
        }
        let words = (end.div_ceil(64) - tape.end).min(shape.piece() as u64).next_multiple_of(BLOCK as u64);
        task.advance(shape.terms(words))?;
        tape.advance(walker, words as usize);
    }
}

/// Hands `count` terms from term `from` on to `visit`, in blocks.
pub fn terms(
    walker: &dyn Walker,
    from: u64,
    count: u64,
    budget: &Budget,
    mut visit: impl FnMut(&[u32]) -> Result<()>,
) -> Result<()> {
    let mut block = Vec::new();
    let unit = walker.shape().unit;
    pieces(walker, from, count, budget, |tape, bit, count| {
        (0..count).step_by(DECODED_AT_ONCE).try_for_each(|done| {
            block.resize((count - done).min(DECODED_AT_ONCE), 0);
            walker.decode(&tape.planes, tape.place(bit) + unit * done, &mut block);
            visit(&block)
        })
    })
}

/// The first `count` terms.
pub fn prefix(walker: &dyn Walker, count: usize, budget: &Budget) -> Result<Vec<u32>> {
    budget.admit(4.0 * count as f64, "the sequence")?;
    let mut all = Vec::with_capacity(count);
    terms(walker, 0, count as u64, budget, |block| {
        all.extend_from_slice(block);
        Ok(())
    })?;
    Ok(all)
}

/// Like [`terms`], for a walker whose one plane holds the losing heaps, which stay packed.
pub(crate) fn losing(
    walker: &dyn Walker,
    from: u64,
    count: u64,
    budget: &Budget,
    sink: &mut Sink,
) -> Result<()> {
    let mut block = Vec::new();
    pieces(walker, from, count, budget, |tape, bit, count| {
        block.clear();
        block.extend((0..count.div_ceil(64) as u64).map(|word| tape.word(0, bit + 64 * word)));
        sink(Terms::Losing(&block, count))
    })
}

/// The terms at `indices`, which may be of any size.
pub(crate) fn terms_at(walker: &dyn Walker, indices: &[UBig], budget: &Budget) -> Result<Known<Vec<u32>>> {
    let reached = reach(walker, indices, budget)?;
    let mut order: Vec<usize> = (0..indices.len()).collect();
    order.sort_unstable_by_key(|&at| reached.value[at]);
    let shape = walker.shape();
    let mut found = vec![0; indices.len()];
    let mut waiting = order.iter().peekable();
    let count = order.last().map_or(0, |&at| reached.value[at] + 1);
    pieces(walker, 0, count, budget, |tape, _, _| {
        while let Some(&at) = waiting.next_if(|&&at| shape.bit(reached.value[at]) < 64 * tape.end) {
            walker.decode(&tape.planes, tape.place(shape.bit(reached.value[at])), &mut found[at..=at]);
        }
        Ok(())
    })?;
    Ok(reached.claim.of(found))
}

/// For each of `indices`, an index that a walk can reach and from which the same terms follow: itself, or
/// an earlier one where finding the period is cheaper than walking.
pub fn reach(walker: &dyn Walker, indices: &[UBig], budget: &Budget) -> Result<Known<Vec<u64>>> {
    let last = indices.iter().max().cloned().unwrap_or_default();
    let seconds = walker.shape().seconds(&last);
    let cycle = match u64::try_from(&last) {
        Ok(_) if seconds < MOMENT => None,
        Ok(last) if seconds < LONGEST_WALK => match period::search(walker, Some(last / 4), None, budget)? {
            Search::Found(cycle) => Some(cycle),
            Search::Stopped { walked, .. } => walker.may_go_on(walked).and(budget.check()).map(|()| None)?,
        },
        _ => Some(period::search(walker, None, None, &budget.for_search())?.into_cycle()?),
    };
    let reduce =
        |index| cycle.as_ref().map_or_else(|| UBig::clone(index), |cycle: &Cycle| cycle.reduce(index));
    // Either every index is small, or a walk has already passed the end of the first period.
    let reached = indices.iter().map(|index| u64::try_from(reduce(index)).unwrap_or(u64::MAX)).collect();
    let claim = Claim::proved("walk");
    Ok(if cycle.is_some() { claim.noting("by the proved period") } else { claim }.of(reached))
}
