//! The latest stretch of a walk.

use std::ops::Range;

use mexlab_core::{Budget, Result};

use super::Walker;
use crate::bits;

/// The words that are laid out between two looks at the budget. Fresh memory takes about a second a gigabyte.
const LAID_AT_ONCE: usize = 1 << 21;

/// A plane of `len` words, of which `lay` appends each stretch.
fn laid_out(len: usize, budget: &Budget, lay: impl Fn(&mut Vec<u64>, Range<usize>)) -> Result<Vec<u64>> {
    let mut plane = Vec::with_capacity(len);
    for start in (0..len).step_by(LAID_AT_ONCE) {
        if start > 0 {
            budget.check()?;
        }
        lay(&mut plane, start..len.min(start + LAID_AT_ONCE));
    }
    Ok(plane)
}

/// The last words of each plane. Places count bits from the start of the walk.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Tape {
    pub planes: Vec<Vec<u64>>,
    /// The number of words so far, kept or not.
    pub end: u64,
}

impl Tape {
    /// The tape before any term is computed.
    pub fn new(walker: &dyn Walker, budget: &Budget) -> Result<Self> {
        let shape = walker.shape();
        budget.admit(4.0 * shape.bytes(), "a window as long as the largest move")?;
        let zeros = |_| laid_out(shape.start(), budget, |plane, words| plane.resize(words.end, 0));
        let mut planes: Vec<Vec<u64>> = (0..shape.planes).map(zeros).collect::<Result<_>>()?;
        walker.start(&mut planes);
        Ok(Self { planes, end: shape.start() as u64 })
    }

    /// A clone that obeys the budget.
    pub fn copy(&self, budget: &Budget) -> Result<Self> {
        let copy =
            |old: &Vec<u64>| laid_out(old.len(), budget, |new, words| new.extend_from_slice(&old[words]));
        Ok(Self { planes: self.planes.iter().map(copy).collect::<Result<_>>()?, end: self.end })
    }

    /// The number of words that are no longer kept.
    pub fn begin(&self) -> u64 {
        self.end - self.planes[0].len() as u64
    }

    /// Where in the planes a place lies.
    pub fn place(&self, bit: u64) -> usize {
        (bit - 64 * self.begin()) as usize
    }

    /// The 64 bits of a plane from a place on.
    pub fn word(&self, plane: usize, bit: u64) -> u64 {
        bits::word_at(&self.planes[plane], self.place(bit))
    }

    /// The tape as it stood after `end` words, with only the `keep` last of them.
    pub fn earlier(&self, end: u64, keep: usize) -> Self {
        let stop = (end - self.begin()) as usize;
        Self { planes: self.planes.iter().map(|plane| plane[stop - keep..stop].to_vec()).collect(), end }
    }

    /// Computes `words` more words. At least a start's worth of old ones stays.
    pub fn advance(&mut self, walker: &dyn Walker, words: usize) {
        let keep = walker.shape().start();
        let len = self.planes[0].len();
        // Dropping old words only when as many can go as stay makes the copying cheap for any window.
        let from = if len >= 2 * keep { keep } else { len };
        for plane in &mut self.planes {
            plane.drain(..len - from);
            plane.resize(from + words, 0);
        }
        walker.extend(&mut self.planes, from);
        self.end += words as u64;
    }
}
