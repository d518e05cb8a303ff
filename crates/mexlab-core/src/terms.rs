//! A sequence handed over in blocks, so that it never has to be held whole.

use crate::{Datum, Result, bits};

/// Consecutive terms of a sequence, in the form that their solver has them.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Terms<'a> {
    /// This many impartial outcomes, packed from the lowest bit: 1 is P and 0 is N. Spare bits are ignored.
    Losing(&'a [u64], usize),
    /// Nim-values.
    Nimbers(&'a [u32]),
    /// Anything else: letters, scores, game values, pairs.
    Data(&'a [Datum]),
}

/// Takes the blocks of a sequence in order. An error ends the stream.
pub type Sink<'a> = dyn FnMut(Terms) -> Result<()> + 'a;

impl Terms<'_> {
    /// How many terms there are.
    pub fn len(self) -> usize {
        match self {
            Self::Losing(_, len) => len,
            Self::Nimbers(values) => values.len(),
            Self::Data(data) => data.len(),
        }
    }

    /// Whether there are none.
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// The term at `index`.
    pub fn get(self, index: usize) -> Datum {
        match self {
            Self::Losing(words, _) => {
                if words[index / 64] >> (index % 64) & 1 == 1 { 'P' } else { 'N' }.into()
            }
            Self::Nimbers(values) => values[index].into(),
            Self::Data(data) => data[index].clone(),
        }
    }

    /// Hands the terms to `visit` in blocks of at most `most`, which is not 0.
    #[doc(hidden)]
    pub fn in_blocks(self, most: usize, mut visit: impl FnMut(Terms) -> Result<()>) -> Result<()> {
        match self {
            _ if self.len() <= most => visit(self),
            Self::Nimbers(values) => values.chunks(most).try_for_each(|block| visit(Terms::Nimbers(block))),
            Self::Data(data) => data.chunks(most).try_for_each(|block| visit(Terms::Data(block))),
            Self::Losing(words, len) => (0..len).step_by(most).try_for_each(|start| {
                let end = len.min(start + most);
                let block: Vec<u64> = (start..end).step_by(64).map(|bit| bits::word_at(words, bit)).collect();
                visit(Terms::Losing(&block, end - start))
            }),
        }
    }

    /// Appends the terms as numbers: the nim-values, or else 0 for P and 1 for anything else.
    #[doc(hidden)]
    pub fn append_to(self, numbers: &mut Vec<u32>) {
        if let Self::Nimbers(values) = self {
            return numbers.extend_from_slice(values);
        }
        let start = numbers.len();
        numbers.resize(start + self.len(), 1);
        self.for_each_losing(|at| numbers[start + at] = 0);
    }

    /// Visits the index of each P-position: each term that is the letter P or the nim-value 0.
    pub fn for_each_losing(self, mut visit: impl FnMut(usize)) {
        match self {
            Self::Losing(words, len) => {
                for (at, &word) in words[..len.div_ceil(64)].iter().enumerate() {
                    let within = word & u64::MAX >> (64 * (at + 1)).saturating_sub(len);
                    bits::ones_of(within).for_each(|bit| visit(64 * at + bit));
                }
            }
            Self::Nimbers(values) => (0..values.len()).filter(|&at| values[at] == 0).for_each(visit),
            Self::Data(data) => {
                (0..data.len())
                    .filter(|&at| matches!(&data[at], Datum::Text(text) if text == "P"))
                    .for_each(visit);
            }
        }
    }
}
