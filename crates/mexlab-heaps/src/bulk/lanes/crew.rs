//! One walk of a *crew*: as many games as a row has lanes. Their moves go in as words, and their answers come out
//! as words. In between, all is in rows.

use fearless_simd::{Level, Simd, dispatch};

use super::{
    moves::{GROUP, Moves},
    repeats::{self, Delay},
    row::{self, DIGITS, Row, none},
    terms::Terms,
};
use crate::bulk::Question;

/// What a walk shows of one game, as four numbers of [`DIGITS`] digits. It is 0 if no period is proved.
#[derive(Clone, Copy, Default)]
pub(super) struct Answer(u64);

impl Answer {
    /// The period less 1.
    const DISTANCE: usize = 0;
    /// The preperiod plus the period, or less if there is no preperiod.
    const SETTLED: usize = 1;
    const MAX: usize = 2;
    /// 1 if the game is solved.
    const SOLVED: usize = 3;

    #[inline(always)]
    fn number(self, place: usize) -> u64 {
        self.0 >> (DIGITS * place) & ((1 << DIGITS) - 1)
    }

    #[inline(always)]
    pub fn period(self) -> u64 {
        self.number(Self::DISTANCE) + self.number(Self::SOLVED)
    }

    #[inline(always)]
    pub fn preperiod(self) -> u64 {
        self.number(Self::SETTLED).saturating_sub(self.period())
    }

    #[inline(always)]
    pub fn max(self) -> u32 {
        self.number(Self::MAX) as u32
    }
}

/// What all walks of one round share.
#[derive(Clone, Copy)]
pub(super) struct Round<'a> {
    /// By game, its moves as bits: first those below 64 of all games, then the next 64, and so on.
    pub sets: &'a [Vec<u64>],
    /// The most moves that a game has.
    pub most_moves: usize,
    /// The length of a walk, in longest moves.
    pub windows: usize,
    /// Whether only the period of the outcomes is tried. The nim-values nearly always have it too.
    pub by_outcomes: bool,
}

/// A crew of any width.
pub(super) trait Walk {
    /// Walks the `games`, a row at a time. Gives each its place in `answers`, and adds those with none to `unsolved`.
    fn walk(&mut self, round: Round, games: &[u32], answers: &mut [Answer], unsolved: &mut Vec<u32>);
}

/// The widest crew that this level has.
pub(super) fn widest(level: Level, question: Question) -> Box<dyn Walk> {
    dispatch!(level, simd => Box::new(Crew::new(simd, question)))
}

struct Crew<S: Simd> {
    simd: S,
    /// A word for each lane.
    words: Vec<u64>,
    /// By length, the games that have that move.
    masks: Vec<Row<S>>,
    moves: Moves<S>,
    terms: Terms<S>,
    delay: Delay<S>,
}

impl<S: Simd> Walk for Crew<S> {
    fn walk(&mut self, round: Round, games: &[u32], answers: &mut [Answer], unsolved: &mut Vec<u32>) {
        self.simd.vectorize(
            #[inline(always)]
            || {
                for games in games.chunks(row::lanes::<S>()) {
                    self.seat(round.sets, games);
                    let solved = self.solve(round);
                    for (&game, &word) in games.iter().zip(&self.words) {
                        answers[game as usize] = Answer(word);
                    }
                    row::each_lane::<S>(self.moves.used() & !solved, |lane| unsolved.push(games[lane]));
                }
            },
        );
    }
}

impl<S: Simd> Crew<S> {
    fn new(simd: S, question: Question) -> Self {
        Self {
            simd,
            words: vec![0; row::lanes::<S>()],
            masks: Vec::new(),
            moves: Moves::new(simd),
            terms: Terms::new(simd, question),
            delay: Delay::new(simd),
        }
    }

    /// Puts these games in the lanes.
    #[inline(always)]
    fn seat(&mut self, sets: &[Vec<u64>], games: &[u32]) {
        self.masks.clear();
        self.words[games.len()..].fill(0);
        for column in sets {
            for (word, &game) in self.words.iter_mut().zip(games) {
                *word = column[game as usize];
            }
            self.masks.extend_from_slice(&row::square_of(self.simd, &self.words));
        }
        self.moves.reset(&self.masks);
    }

    /// Leaves the [`Answer`] of each lane in its word, and returns the games that are solved.
    #[inline(always)]
    fn solve(&mut self, round: Round) -> Row<S> {
        let span = self.moves.span();
        let window = span.next_multiple_of(GROUP);
        let heaps = (round.windows * span.max(2 * GROUP)).next_multiple_of(GROUP);
        let maxima = self.terms.walk(&self.moves, round.most_moves, heaps);
        let searched = if round.by_outcomes { self.terms.outcomes() } else { self.terms.digits() };
        let (distances, unrepeated) =
            repeats::distances(self.simd, searched, heaps, window, self.moves.used());
        let settled = self.delay.settled_from(self.terms.digits(), heaps, &distances);
        // A period is proved once a stretch as long as the longest move obeys it.
        let solved = self.moves.used() & !unrepeated & !self.delay.unsettled_at(heaps - span);

        let mut square = [none(self.simd); 64];
        for digit in 0..DIGITS {
            square[DIGITS * Answer::DISTANCE + digit] = distances[digit] & solved;
            square[DIGITS * Answer::SETTLED + digit] = settled[digit] & solved;
            square[DIGITS * Answer::MAX + digit] = maxima[digit] & solved;
        }
        square[DIGITS * Answer::SOLVED] = solved;
        row::write_words(self.simd, &mut square, &mut self.words);
        solved
    }
}
