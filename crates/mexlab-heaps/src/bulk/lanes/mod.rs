//! Many games at once, one to each bit of a vector.
//!
//! # Idea
//! The kernel's rule is only AND, OR and NOT, so it can run on hundreds of games in step. The games are walked together
//! for a fixed length, and their periods are found together too. Those that show none by then are packed anew and
//! walked further, until too few are left.
//!
//! # Layout
//! ```text
//!               game 0  game 1  ...  game 511
//! masks[s]    [   1   |   0   | ... |   1   ]    the games with the move s
//! plane[h]    [   0   |   1   | ... |   1   ]    the games in which heap h is chosen
//! ```
//! A number for each game, such as a nim-value or a period, is one such row for each binary digit.
//!
//! # Cost
//! For all games of a row, a heap of a plane takes one AND and one OR for each move that any of them has. So games with
//! long moves are sorted, to make those of a row share most of their moves.

mod crew;
mod moves;
mod repeats;
mod row;
mod terms;

use fearless_simd::{Level, dispatch};
use mexlab_core::{Budget, Result};

use self::crew::{Answer, Round, Walk};
use super::{Findings, Question, Sets};

/// The longest move that a lane takes.
const LONGEST: usize = 255;

/// The length of each round's walk, in longest moves. Most periods are a sum of two moves and show in the first.
const WINDOWS: [usize; 3] = [5, 13, 40];

/// Fewer games than this are quicker walked alone.
const FEWEST: usize = 24;

/// The games walked between looks at the budget. They fill whole rows of any width.
const BETWEEN_LOOKS: usize = 1024;

pub(super) struct Lanes {
    level: Level,
    crew: Box<dyn Walk>,
    /// The numbers of the games that wait for a lane.
    waiting: Vec<u32>,
    /// The moves of the games, as [`Round::sets`] has them.
    sets: Vec<Vec<u64>>,
    /// The most moves that a waiting game has.
    most_moves: usize,
    /// By game, what its latest walk showed.
    answers: Vec<Answer>,
}

impl Lanes {
    pub fn new(level: Level, question: Question) -> Self {
        let (waiting, sets, answers) = Default::default();
        Self { level, crew: crew::widest(level, question), waiting, sets, most_moves: 0, answers }
    }

    /// The longest move with which a game of this many moves is quickest in a bit lane. There a heap costs the
    /// number of different moves in the row, and any short period is found. Word lanes overtake it where nearly
    /// all periods are sums.
    #[inline]
    pub fn longest(moves: usize) -> usize {
        if moves <= 3 { 21 * moves } else { LONGEST }
    }

    /// Solves those of the games that repeat soon enough. They come in the order of their numbers, and all of
    /// `found` must still be open.
    pub fn solve(&mut self, games: &[Sets], found: &mut Findings, budget: &Budget) -> Result<()> {
        self.queue(games);
        let done = self.walk_rounds(budget);
        dispatch!(self.level, _ => {
            let columns = found.preperiods.iter_mut().zip(&mut found.periods).zip(&mut found.maxima);
            for (((preperiod, period), max), answer) in columns.zip(&self.answers) {
                *preperiod = answer.preperiod();
                *period = answer.period();
                *max = answer.max();
            }
        });
        done
    }

    /// Walks the waiting games, and ever further those that show no period.
    fn walk_rounds(&mut self, budget: &Budget) -> Result<()> {
        for (at, windows) in WINDOWS.into_iter().enumerate() {
            if self.waiting.len() < FEWEST {
                break;
            }
            let by_outcomes = at + 1 < WINDOWS.len();
            let round = Round { sets: &self.sets, most_moves: self.most_moves, windows, by_outcomes };
            let mut unsolved = Vec::new();
            for games in self.waiting.chunks(BETWEEN_LOOKS) {
                self.crew.walk(round, games, &mut self.answers, &mut unsolved);
                budget.check()?;
            }
            self.waiting = unsolved;
        }
        Ok(())
    }

    /// Makes the games wait for a lane.
    fn queue(&mut self, games: &[Sets]) {
        let end = games.iter().map(|sets| sets.largest.end).max().unwrap_or(0);
        self.most_moves = games.iter().map(|sets| sets.others.len() + 1).max().unwrap_or(0);
        self.sets.resize(end.div_ceil(64).max(1), Vec::new());
        for (word, column) in self.sets.iter_mut().enumerate() {
            column.clear();
            let bit = |step: usize| u64::from(step / 64 == word) << (step % 64);
            for sets in games {
                column.resize(sets.game, 0);
                if word == 0 && sets.largest.end <= 64 {
                    let others = sets.others.iter().fold(0, |set, step| set | 1 << (step % 64));
                    column.extend(sets.largest.clone().map(|step| others | 1 << (step % 64)));
                } else {
                    let others = sets.others.iter().fold(0, |set, &step| set | bit(step));
                    column.extend(sets.largest.clone().map(|step| others | bit(step)));
                }
            }
        }
        self.answers.clear();
        self.answers.resize(self.sets[0].len(), Answer::default());
        self.waiting.clear();
        // For short moves, sorting costs as much as it saves.
        if end > 64 {
            return self.queue_by_tiles(games, end);
        }
        let next_game = |sets: &Sets| sets.game + sets.largest.len();
        for unbroken in games.chunk_by(|sets, next| next_game(sets) == next.game) {
            self.waiting.extend(unbroken[0].game as u32..next_game(&unbroken[unbroken.len() - 1]) as u32);
        }
    }

    /// Cuts the moves below `end` into 16 ranges, and brings together the games whose three longest moves lie in
    /// the same ones.
    fn queue_by_tiles(&mut self, games: &[Sets], end: usize) {
        let width = end.next_power_of_two().ilog2() - 4;
        let mut tiled: Vec<(u16, u32)> = Vec::new();
        for sets in games {
            let range = |back: usize| sets.others.iter().nth_back(back).map_or(0, |step| step >> width);
            let lower = range(0) << 4 | range(1);
            tiled.extend(
                sets.each().map(|(game, _, largest)| ((largest >> width << 8 | lower) as u16, game as u32)),
            );
        }
        let mut places = [0_u32; 1 << 12];
        tiled.iter().for_each(|&(tile, _)| places[usize::from(tile)] += 1);
        places.iter_mut().fold(0, |start, place| start + std::mem::replace(place, start));
        self.waiting.resize(tiled.len(), 0);
        for (tile, game) in tiled {
            let place = &mut places[usize::from(tile)];
            self.waiting[*place as usize] = game;
            *place += 1;
        }
    }
}
