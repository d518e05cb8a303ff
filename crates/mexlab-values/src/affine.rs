//! The values of impartial games with entailing and carry-on moves: the nimbers and the moon.
//!
//! After a quiet move the opponent plays anywhere. After an entailing move the opponent must play in the
//! same component, and after a carry-on move the mover plays again, anywhere.
//!
//! ```
//! use mexlab_values::affine::{Affine, Wins};
//!
//! // A coin that may be taken at once, or handed to the opponent.
//! let mut wins = Wins::new();
//! wins.add_carry_on(Affine::ZERO);
//! assert_eq!(wins.value(), Affine::ZERO);
//! wins.add_quiet(Affine::ZERO);
//! assert_eq!(wins.value(), Affine::Moon);
//! ```

use std::{
    fmt,
    iter::Sum,
    ops::{Add, BitXor},
};

use mexlab_core::Datum;

/// The value of an affine impartial game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Affine {
    /// The game plays as a Nim heap of this size.
    Nimber(u32),
    /// Whoever moves wins, whatever stands beside it.
    Moon,
}

impl Affine {
    /// The value of the games that the mover loses.
    pub const ZERO: Self = Self::Nimber(0);
}

impl Add for Affine {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        match (self, other) {
            (Self::Nimber(a), Self::Nimber(b)) => Self::Nimber(a.bitxor(b)),
            _ => Self::Moon,
        }
    }
}

impl Sum for Affine {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::ZERO, Add::add)
    }
}

/// The size of the Nim heap, or the word `moon`.
impl From<Affine> for Datum {
    fn from(value: Affine) -> Self {
        match value {
            Affine::Nimber(size) => size.into(),
            Affine::Moon => "moon".into(),
        }
    }
}

impl fmt::Display for Affine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Datum::from(*self).fmt(f)
    }
}

/// The values beside which a player who must move in a game wins. It is built up a move at a time.
#[derive(Clone, Debug, Default)]
pub struct Wins {
    /// One bit for each of the first nimbers.
    words: Vec<u64>,
    /// What every later word would be: all zeros or all ones.
    tail: u64,
}

impl Wins {
    /// That of a game with no move.
    pub fn new() -> Self {
        Self::default()
    }

    /// Forgets all moves and keeps the storage.
    pub fn clear(&mut self) {
        self.words.clear();
        self.tail = 0;
    }

    fn word(&self, index: usize) -> u64 {
        self.words.get(index).copied().unwrap_or(self.tail)
    }

    /// Unites this with the set of these first words and this tail.
    fn unite(&mut self, len: usize, word: impl Fn(usize) -> u64, tail: u64) {
        self.words.resize(self.words.len().max(len), self.tail);
        self.words.iter_mut().enumerate().for_each(|(index, own)| *own |= word(index));
        self.tail |= tail;
    }

    /// Adds a quiet move to a position of this value.
    pub fn add_quiet(&mut self, to: Affine) {
        if let Affine::Nimber(size) = to {
            let index = size as usize / 64;
            self.words.resize(self.words.len().max(index + 1), self.tail);
            self.words[index] |= 1 << (size % 64);
        }
    }

    /// Adds a carry-on move to a position of this value.
    pub fn add_carry_on(&mut self, to: Affine) {
        match to {
            Affine::Nimber(size) => {
                let at = size as usize / 64;
                self.unite(at + 1, |index| !(u64::from(index == at) << (size % 64)), u64::MAX);
            }
            Affine::Moon => self.unite(0, |_| u64::MAX, u64::MAX),
        }
    }

    /// Adds an entailing move to a game with these wins.
    pub fn add_entailing(&mut self, to: &Self) {
        self.unite(to.words.len(), |index| !to.word(index), !to.tail);
    }

    /// Whether a player who must move in the game wins when the rest of the sum has this value.
    ///
    /// Beside the moon, as beside a huge Nim heap, the winner is whoever gets the first free move.
    pub fn beside(&self, rest: Affine) -> bool {
        match rest {
            Affine::Nimber(size) => self.word(size as usize / 64) >> (size % 64) & 1 == 1,
            Affine::Moon => self.tail != 0,
        }
    }

    /// The value of the game: the least nimber beside which it loses, or the moon if there is none.
    pub fn value(&self) -> Affine {
        let open = (0..=self.words.len()).find(|&index| self.word(index) != u64::MAX);
        open.map_or(Affine::Moon, |index| {
            Affine::Nimber(64 * index as u32 + self.word(index).trailing_ones())
        })
    }
}

#[cfg(test)]
mod tests {
    use super::{Affine::*, *};

    #[test]
    fn the_mex_rule_crosses_word_edges() {
        for size in [0, 1, 63, 64, 65, 128] {
            let (mut nim, mut carried, mut entailed) = (Wins::new(), Wins::new(), Wins::new());
            (0..size).for_each(|smaller| nim.add_quiet(Nimber(smaller)));
            carried.add_carry_on(Nimber(size));
            entailed.add_entailing(&carried);
            assert_eq!([nim.value(), carried.value()], [Nimber(size); 2]);
            assert!((0..200).all(|rest| entailed.beside(Nimber(rest)) == (rest == size)));
            assert!(carried.beside(Moon) && !entailed.beside(Moon));
            carried.add_quiet(Nimber(size));
            assert_eq!(carried.value(), Moon);
        }
        assert_eq!([Nimber(5) + Nimber(3), Moon + Moon, Nimber(1) + Moon], [Nimber(6), Moon, Moon]);
    }
}
