//! What is proved about the games of a batch.
//!
//! Solving a game can take less time than copying its facts one by one. So they lie in columns, which are filled and
//! read a vector at a time, and the few games that are still open are dealt with apart.

use mexlab_core::Outcome;

/// The games that are passed over at once, in the search for open ones.
const STRIDE: usize = 32;

/// The proved facts of one game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Found {
    /// The least preperiod.
    pub preperiod: u64,
    /// The least period.
    pub period: u64,
    /// The largest nim-value, where those were asked for.
    pub max: u32,
    /// In a partizan game, bit i says that the period holds the outcome that the walker codes as i.
    pub(super) letters: u8,
}

impl Found {
    /// The outcomes in the period of a partizan game.
    pub fn outcomes(&self) -> impl Iterator<Item = Outcome> {
        crate::bits::ones_of(u64::from(self.letters)).map(|term| crate::walk::Partizan::outcome(term as u32))
    }
}

/// A column for each field of [`Found`]. An *open* game has the period 0, and its other cells mean nothing.
#[derive(Debug, Default)]
pub struct Findings {
    pub(super) preperiods: Vec<u64>,
    pub(super) periods: Vec<u64>,
    pub(super) maxima: Vec<u32>,
    letters: Vec<u8>,
}

impl Findings {
    /// Makes room for so many games, all of them open.
    pub(super) fn reset(&mut self, games: usize) {
        self.periods.clear();
        self.periods.resize(games, 0);
        self.preperiods.resize(games, 0);
        self.maxima.resize(games, 0);
        self.letters.clear();
        self.letters.resize(games, 0);
    }

    #[inline]
    pub(super) fn set(&mut self, game: usize, found: Found) {
        self.preperiods[game] = found.preperiod;
        self.periods[game] = found.period;
        self.maxima[game] = found.max;
        self.letters[game] = found.letters;
    }

    /// The facts of a game, unless it is open.
    #[inline]
    pub(super) fn get(&self, game: usize) -> Option<Found> {
        let found = Found {
            preperiod: self.preperiods[game],
            period: self.periods[game],
            max: self.maxima[game],
            letters: self.letters[game],
        };
        (found.period > 0).then_some(found)
    }

    /// The facts of each game in turn.
    pub fn each(&self) -> impl Iterator<Item = Option<Found>> {
        (0..self.periods.len()).map(|game| self.get(game))
    }

    /// The preperiod of each game.
    pub fn preperiods(&self) -> &[u64] {
        &self.preperiods
    }

    /// The period of each game.
    pub fn periods(&self) -> &[u64] {
        &self.periods
    }

    /// The numbers of the open games.
    pub fn open(&self) -> Vec<usize> {
        let mut open = Vec::new();
        for (first, periods) in (0..).step_by(STRIDE).zip(self.periods.chunks(STRIDE)) {
            // Only 0 wraps round to a number with the highest bit.
            if periods.iter().fold(0, |all, period| all | period.wrapping_sub(1)).leading_zeros() == 0 {
                open.extend((first..).zip(periods).filter(|(_, period)| **period == 0).map(|(game, _)| game));
            }
        }
        open
    }

    /// Opens the games again whose preperiod and period add up to more than `limit`.
    pub(super) fn forget_past(&mut self, limit: u64) {
        let lengths = self.preperiods.iter().zip(&self.periods).map(|(preperiod, period)| preperiod + period);
        // The OR of some numbers is at least their maximum, and is quicker to find.
        if lengths.fold(0, |all, length| all | length) <= limit {
            return;
        }
        for (preperiod, period) in self.preperiods.iter().zip(&mut self.periods) {
            if preperiod + *period > limit {
                *period = 0;
            }
        }
    }
}
