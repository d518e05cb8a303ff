//! The sparse-space method, in vectors.
//!
//! # Idea
//! Colour each heap by the parity of some bits of its value and, perhaps, of its size. In most games one
//! colouring leaves very few heaps of one colour: the rare heaps. A split into two common heaps can only give
//! values of one parity, so all options of the other parity come from the few splits with a rare part. The
//! first of those that is missing bounds the mex, and the values below it are looked for among the other
//! splits, where they nearly always turn up early. The colouring affects the speed alone.
//!
//! # Layout
//! ```text
//! values:     G(0) G(1) G(2) ...
//! reversed:   ... G(2) G(1) G(0)     so that both parts of a split are read forwards
//! rare:       (heap, value), (heap, value), ...
//! ```
//!
//! # Cost
//! With r rare heaps, a heap takes r steps for each take that splits, and a short search. A heap that is itself
//! rare, and every heap of a game with no good colouring, needs a pass over all its splits.

use fearless_simd::{Level, Simd, dispatch, prelude::*};
use mexlab_core::{Error, Result};

use super::TakeAndBreak;
use crate::splits::{GROUP, note_first, occurs, sift};

/// The values of the first heaps, and the means to extend them.
#[derive(Clone, Debug)]
pub(super) struct Sparse {
    rules: TakeAndBreak,
    takes: Takes,
    pub values: Vec<u16>,
    /// The values backwards, flush with the end, so that both parts of a split are read forwards.
    reversed: Vec<u16>,
    /// A power of two above every value.
    bound: usize,
    colouring: Option<Colouring>,
    /// The rare heaps with their values.
    rare: Vec<(u32, u16)>,
    /// The number of heaps at which the colouring is chosen again.
    review: usize,
}

/// The numbers of tokens that a move may take, by what it leaves.
#[derive(Clone, Debug)]
struct Takes {
    /// No heap.
    emptying: Vec<usize>,
    /// One heap.
    shrinking: Vec<usize>,
    /// Two heaps.
    splitting: Vec<usize>,
}

/// A way to give each heap the colour 0 or 1.
#[derive(Clone, Copy, Debug)]
struct Colouring {
    /// The bits of the value whose parity counts.
    mask: u16,
    /// 1 if the parity of the heap counts, else 0.
    by_size: usize,
    /// The colour that few heaps have.
    rare: usize,
}

impl Colouring {
    fn of(self, heap: usize, value: u16) -> usize {
        ((value & self.mask).count_ones() as usize ^ heap & self.by_size) & 1
    }
}

impl Sparse {
    pub fn new(rules: &TakeAndBreak) -> Self {
        Self {
            takes: Takes { emptying: rules.takes(0), shrinking: rules.takes(1), splitting: rules.takes(2) },
            rules: rules.clone(),
            values: Vec::new(),
            reversed: Vec::new(),
            bound: 1,
            colouring: None,
            rare: Vec::new(),
            review: 64,
        }
    }

    /// The number of rare heaps and the last of them, if the game has a sparse space so far.
    pub fn rare(&self) -> Option<(usize, usize)> {
        self.colouring.map(|_| (self.rare.len(), self.rare.last().map_or(0, |rare| rare.0 as usize)))
    }

    /// About how many heaps take a few milliseconds.
    pub fn stride(&self) -> usize {
        let splits = if self.colouring.is_some() { self.rare.len() + 1000 } else { self.values.len() / 8 };
        ((1 << 24) / (splits * self.takes.splitting.len() + self.takes.shrinking.len() + self.bound + 200))
            .max(1)
    }

    /// Computes the heaps below `len`, which must fit in 32 bits.
    pub fn extend(&mut self, len: usize, level: Level) -> Result<()> {
        if self.reversed.len() < len {
            self.reversed = vec![0; len.next_power_of_two() - self.values.len()];
            self.reversed.extend(self.values.iter().rev());
        }
        dispatch!(level, simd => self.extend_with(simd, len))
    }

    #[inline(always)]
    fn extend_with<S: Simd>(&mut self, simd: S, len: usize) -> Result<()> {
        // One entry for every u16, so that noting needs no bounds check.
        let mut seen = [false; 1 << 16];
        let mut missing = Vec::new();
        for heap in self.values.len()..len {
            if heap == self.review {
                self.recolour();
                self.review += heap / 2;
            }
            seen[..self.bound].fill(false);
            self.note(heap, &mut seen);
            let rest = self.takes.splitting.first().and_then(|&take| heap.checked_sub(take));
            let dense = rest.filter(|_| self.colouring.is_none()).map(|rest| self.splits(rest));
            let noted = dense.map_or(0, |(left, right)| note_first(left, right, &mut seen, self.bound));
            let value = u16::try_from(self.mex(simd, heap, &seen, noted, &mut missing)).map_err(|_| {
                Error::budget(format!("the value of heap {heap} is past the limit of 65,535"))
            })?;
            self.values.push(value);
            let mirror = self.reversed.len() - 1 - heap;
            self.reversed[mirror] = value;
            self.bound = self.bound.max((usize::from(value) + 1).next_power_of_two());
            if self.colouring.is_some_and(|colouring| heap > 0 && colouring.of(heap, value) == colouring.rare)
            {
                self.rare.push((heap as u32, value));
            }
        }
        Ok(())
    }

    /// Notes the options that do not split, and the splits with a rare part.
    #[inline(always)]
    fn note(&self, heap: usize, seen: &mut [bool; 1 << 16]) {
        seen[0] = self.takes.emptying.binary_search(&heap).is_ok();
        for take in self.takes.shrinking.iter().take_while(|&&take| take < heap) {
            seen[usize::from(self.values[heap - take])] = true;
        }
        for rest in self.takes.splitting.iter().map_while(|&take| heap.checked_sub(take)) {
            // Place a of `others` holds the value of the heap rest - a.
            let others = &self.reversed[self.reversed.len() - 1 - rest..];
            let beyond = self.rare.iter().rev().take_while(|rare| rare.0 as usize >= rest).count();
            let rare = &self.rare[..self.rare.len() - beyond];
            let mut parts = [rare, &[]];
            if self.rules.unequal
                && rest % 2 == 0
                && let Ok(at) = rare.binary_search_by_key(&(rest / 2), |rare| rare.0 as usize)
            {
                parts = [&rare[..at], &rare[at + 1..]];
            }
            for part in parts {
                let (groups, tail) = part.as_chunks::<8>();
                let mut note =
                    |&(at, value): &(u32, u16)| seen[usize::from(value ^ others[at as usize])] = true;
                groups.iter().for_each(|group| group.iter().for_each(&mut note));
                tail.iter().for_each(note);
            }
        }
    }

    /// The values of the smaller and the larger parts when `rest` tokens are split.
    #[inline(always)]
    fn splits(&self, rest: usize) -> (&[u16], &[u16]) {
        let half = self.rules.half(rest);
        (&self.values[1.min(rest)..][..half], &self.reversed[self.reversed.len() - rest..][..half])
    }

    /// The least value that is neither noted nor given by a split into common parts. The first `sifted`
    /// splits of the least take are among those noted.
    #[inline(always)]
    fn mex<S: Simd>(
        &self,
        simd: S,
        heap: usize,
        seen: &[bool; 1 << 16],
        mut sifted: usize,
        missing: &mut Vec<u16>,
    ) -> usize {
        let rests = self.takes.splitting.iter().map_while(|&take| heap.checked_sub(take));
        let colouring = self.colouring.unwrap_or(Colouring { mask: 0, by_size: 0, rare: 1 });
        // Bit c is set if common parts can give a value of parity c.
        let parities = rests.clone().fold(0, |parities, rest| parities | 1 << (rest & colouring.by_size));
        missing.resize(self.bound, 0);
        let mut count = 0;
        let mut limit = self.bound;
        for (value, &seen) in seen[..self.bound].iter().enumerate() {
            let possible = parities >> colouring.of(0, value as u16) & 1 == 1;
            if !(seen | possible) {
                limit = value;
                break;
            }
            missing[count] = value as u16;
            count += usize::from(!seen);
        }
        let splits = |rest| self.splits(rest);
        let width = GROUP * S::u16s::LEN;
        if let Some((left, right)) = rests.clone().next().map(splits).filter(|_| sifted == 0) {
            let mut idle = 0;
            while count > 0 && idle < 512 && sifted + width <= left.len() {
                let kept = sift(simd, &left[sifted..], &right[sifted..], &mut missing[..count]);
                idle = if count - kept > count / 16 { 0 } else { idle + width };
                (count, sifted) = (kept, sifted + width);
            }
        }
        'values: for &value in &missing[..count] {
            for (index, rest) in rests.clone().enumerate() {
                let (left, right) = splits(rest);
                let from = if index == 0 { sifted } else { 0 };
                if colouring.of(rest, value) == 0 && occurs(simd, &left[from..], &right[from..], value) {
                    continue 'values;
                }
            }
            return value.into();
        }
        limit
    }

    /// Picks the colouring with the fewest rare heaps, by a Walsh-Hadamard transform of the histogram.
    fn recolour(&mut self) {
        let mut bias = vec![0_i64; 2 * self.bound];
        for (heap, &value) in self.values.iter().enumerate().skip(1) {
            bias[2 * usize::from(value) + heap % 2] += 1;
        }
        for step in (0..bias.len().ilog2()).map(|bit| 1 << bit) {
            for low in (0..bias.len()).filter(|low| low & step == 0) {
                (bias[low], bias[low + step]) = (bias[low] + bias[low + step], bias[low] - bias[low + step]);
            }
        }
        // A colouring helps only if the common values are those that two common parts cannot give.
        let helps = |&index: &usize| {
            let common = usize::from(bias[index] < 0);
            self.takes.splitting.iter().all(|take| (take & index & 1) != common)
        };
        let best = (2..bias.len()).filter(helps).max_by_key(|&index| bias[index].abs());
        // Noting one rare split costs as much as searching some dozens in vectors.
        let few = |&index: &usize| (bias[0] - bias[index].abs()) / 2 <= bias[0] / 16;
        self.colouring = best.filter(|_| !self.takes.splitting.is_empty()).filter(few).map(|index| {
            Colouring { mask: (index / 2) as u16, by_size: index % 2, rare: usize::from(bias[index] > 0) }
        });
        let is_rare = |&(heap, value): &(u32, u16)| {
            self.colouring.is_some_and(|colouring| colouring.of(heap as usize, value) == colouring.rare)
        };
        self.rare = (0..).zip(self.values.iter().copied()).skip(1).filter(is_rare).collect();
    }
}
