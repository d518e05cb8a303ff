//! Games of few moves, whose period nearly always divides a sum of two moves.
//!
//! # Idea
//! The games walk in a [`Team`], a *stage* of about three windows at a time. After each stage the last window is
//! compared with those that lie a sum of two moves before it. A repeated window proves that sum to be a period,
//! and the least period is then found among its divisors. A game with another period is left unsolved.
//!
//! The preperiod ends with the last term that differs from the one that sum before it. A game that has walked
//! more than a stage had such a term in its window after the stage before, so only the latest rows are needed.
//!
//! # Layout
//! ```text
//! ... [ window ]<----- b + c ----->[ window ]
//!     '--------------- a stage -------------'    so a game with no preperiod is solved in its first
//! ```
//!
//! # Cost
//! The team's walk, and a shift for each sum and row of a window. Most games need one stage.

use std::ops::Range;

use fearless_simd::{Simd, dispatch, prelude::*, u64x8};
use mexlab_core::{Budget, Result};

use super::{
    Findings, Found, Question, Sets,
    divisors::{Parts, Window, last_difference},
    team::{self, Team},
};
use crate::{
    bits,
    kernel::abreast::{Row, WALKS, shifted_lanes},
};

const MOST_MOVES: usize = 6;

/// The longest walk of sets with more than three moves, in windows. Those that last longer mostly have another
/// period.
const MOST_WINDOWS: usize = 24;

/// The rows walked between looks at the budget.
const BETWEEN_LOOKS: usize = 1 << 16;

/// The rows compared between looks at whether any game is still in the running.
const STRIDE: usize = 8;

/// Under a window of up to so many rows, going through a whole stage in all lanes is quicker than a search in one.
const SHORT_WINDOW: usize = 4;

pub(super) struct Sums {
    pub(super) team: Team,
    max_steps: u64,
    parts: Parts,
    /// The rows walked since the last look at the budget.
    unwatched: usize,
}

/// What a stage shows in each lane.
#[derive(Default)]
struct Repeats {
    /// A sum at which the last window stood before, or 0.
    sums: Row,
    /// The last row in which a term differs from the one that sum before it, and the heaps at which it does.
    rows: Row,
    heaps: Row,
    /// Under a short window, the least period.
    periods: Row,
}

/// A sum of two moves in each game of a team.
struct Sum<S: Simd> {
    lengths: u64x8<S>,
    /// Each is this many whole words long, or one more.
    words: usize,
}

impl<S: Simd> Sum<S> {
    #[inline(always)]
    fn of(simd: S, one: &Row, other: &Row) -> Self {
        Self { lengths: one.load(simd) + other.load(simd), words: (one.0[0] / 64 + other.0[0] / 64) as usize }
    }

    /// For each of these rows, the heaps at which the plane differs from itself this sum before.
    #[inline(always)]
    fn differences(&self, plane: &[Row], rows: Range<usize>) -> impl Iterator<Item = u64x8<S>> {
        let simd = self.lengths.simd;
        let longer = self.lengths.simd_ge(64 * self.words as u64 + 64);
        let shift = self.lengths & 63;
        let earlier = &plane[rows.start - self.words - 2..][..rows.len() + 2];
        let mut below = longer.select(earlier[0].load(simd), earlier[1].load(simd));
        plane[rows].iter().zip(&earlier[1..]).zip(&earlier[2..]).map(
            #[inline(always)]
            move |((here, further), nearer)| {
                let word = longer.select(further.load(simd), nearer.load(simd));
                here.load(simd) ^ shifted_lanes(std::mem::replace(&mut below, word), word, shift)
            },
        )
    }

    /// In each lane, the last of these rows with a difference in some plane, and the last heap of it that has one
    /// as the highest bit of a word.
    #[inline(always)]
    fn last_differences(&self, planes: &[Vec<Row>], rows: Range<usize>) -> (u64x8<S>, u64x8<S>) {
        let none = u64x8::splat(self.lengths.simd, 0);
        let (mut last_rows, mut last_heaps) = (none, none);
        for plane in planes {
            let (mut own_rows, mut own_heaps) = (none, none);
            for (row, heaps) in rows.clone().zip(self.differences(plane, rows.clone())) {
                let differs = heaps.simd_ne(0);
                own_rows = differs.select(none + row as u64, own_rows);
                own_heaps = differs.select(heaps, own_heaps);
            }
            last_heaps = last_rows.simd_ge(own_rows).select(last_heaps, none)
                | own_rows.simd_ge(last_rows).select(own_heaps, none);
            last_rows = last_rows.max(own_rows);
        }
        (last_rows, last_heaps)
    }
}

/// The games of one key that have no seat yet.
struct Waiting<'a> {
    rest: std::slice::Iter<'a, (u128, Sets<'a>)>,
    sets: Sets<'a>,
}

impl<'a> Waiting<'a> {
    /// The number, the other moves and the largest move of the next game. An additive set has a period of another
    /// kind, and is passed over.
    #[inline(always)]
    fn next(&mut self) -> Option<(usize, &'a [usize], usize)> {
        loop {
            let Some(largest) = self.sets.largest.next() else {
                self.sets = self.rest.next()?.1.clone();
                continue;
            };
            self.sets.game += 1;
            if !matches!(*self.sets.others, [a, b] if a + b == largest) {
                return Some((self.sets.game - 1, self.sets.others, largest));
            }
        }
    }
}

impl Sums {
    pub fn new(question: Question) -> Self {
        Self {
            team: Team::new(question),
            max_steps: question.max_steps,
            parts: Parts::default(),
            unwatched: 0,
        }
    }

    /// The longest move that it takes in a game of this many moves.
    #[inline]
    pub fn longest(moves: usize) -> usize {
        if (2..=MOST_MOVES).contains(&moves) { team::LONGEST } else { 0 }
    }

    /// Solves those of the games whose period divides a sum.
    pub fn solve(&mut self, games: &[Sets], found: &mut Findings, budget: &Budget) -> Result<()> {
        let mut queue = Vec::new();
        for mut rest in games.iter().cloned() {
            while !rest.largest.is_empty() {
                let sets = rest.take_to(rest.largest.start | 63);
                queue.push((team::key(sets.others, sets.largest.start), sets));
            }
        }
        queue.sort_by_key(|(key, _)| *key);
        for alike in queue.chunk_by(|one, other| one.0 == other.0) {
            dispatch!(self.team.level, simd => self.solve_alike(simd, alike, found, budget))?;
        }
        Ok(())
    }

    /// Solves games of one key.
    #[inline(always)]
    fn solve_alike<S: Simd>(
        &mut self,
        simd: S,
        alike: &[(u128, Sets)],
        found: &mut Findings,
        budget: &Budget,
    ) -> Result<()> {
        let Sets { others, ref largest, .. } = alike[0].1;
        let window = largest.start / 64 + 1;
        let stage = 2 * window + others[others.len() - 1] / 64 + 1;
        self.team.begin(others, largest.start, 3 * window + 1);
        self.parts.reach(128 * window);
        // With three moves the preperiod can be half the square of the largest.
        let windows = if others.len() <= 2 { 64 * window + MOST_WINDOWS } else { MOST_WINDOWS };
        let oldest = ((windows * window) as u64).min(self.max_steps / 64 + stage as u64);

        let mut waiting = Waiting { rest: alike[1..].iter(), sets: alike[0].1.clone() };
        let mut games = [0; WALKS];
        let mut repeats = Repeats::default();
        let mut leaving = (1_u64 << WALKS) - 1;
        loop {
            for lane in bits::ones_of(leaving).map(|lane| lane % WALKS) {
                if repeats.sums.0[lane] > 0 {
                    found.set(games[lane], self.describe(lane, window, &repeats));
                }
                match waiting.next() {
                    Some((game, others, largest)) => {
                        games[lane] = game;
                        self.team.seat(lane, others, largest);
                    }
                    None => self.team.vacate(lane),
                }
            }
            if self.team.busy() == 0 {
                return Ok(());
            }
            self.team.walk(stage);
            repeats = self.repeats(simd, window, stage);
            let too_old = self.team.ages().load(simd).simd_ge(oldest);
            leaving = (repeats.sums.load(simd).simd_ne(0) | too_old).to_bitmask() & self.team.busy();
            self.unwatched += stage;
            if self.unwatched > BETWEEN_LOOKS {
                self.unwatched = 0;
                budget.check()?;
            }
        }
    }

    /// The planes that tell a repeat. Where plane 1 is plane 0 shifted, it repeats whenever plane 0 does, and no
    /// sooner.
    #[inline(always)]
    fn planes(&self) -> &[Vec<Row>] {
        &self.team.planes()[usize::from(self.team.is_paired())..]
    }

    /// In each lane, a sum of two moves at which the last window stood before, or 0. Under a short window each
    /// comes with the last difference in the `stage` before that.
    #[inline(always)]
    fn repeats<S: Simd>(&self, simd: S, window: usize, stage: usize) -> Repeats {
        let moves = self.team.moves();
        let start = self.team.end() - window;
        let none = u64x8::splat(simd, 0);
        let [mut repeating, mut rows, mut heaps] = [none; 3];
        for high in (1..moves.len()).rev() {
            for low in (0..high).rev() {
                let sum = Sum::of(simd, &moves[high], &moves[low]);
                let mut differing = none;
                'compare: for plane in self.planes() {
                    for (row, differences) in sum.differences(plane, start..start + window).enumerate() {
                        differing |= differences;
                        if row % STRIDE == STRIDE - 1 && differing.simd_eq(0).all_false() {
                            break 'compare;
                        }
                    }
                }
                let repeats = differing.simd_eq(0);
                repeating = repeats.select(sum.lengths, repeating);
                if window <= SHORT_WINDOW && (moves.len() <= 3 || repeats.any_true()) {
                    let (last_rows, last_heaps) = sum.last_differences(self.planes(), start - stage..start);
                    rows = repeats.select(last_rows, rows);
                    heaps = repeats.select(last_heaps, heaps);
                }
            }
        }
        let periods = if window <= SHORT_WINDOW {
            self.parts.least_periods(&self.window(window), repeating)
        } else {
            none
        };
        Repeats {
            sums: Row::of(repeating),
            rows: Row::of(rows),
            heaps: Row::of(heaps),
            periods: Row::of(periods),
        }
    }

    /// The last so many rows.
    #[inline(always)]
    fn window(&self, rows: usize) -> Window<'_> {
        Window { planes: self.planes(), rows: self.team.end() - rows..self.team.end() }
    }

    /// The facts of a lane whose last window stood before.
    #[inline(always)]
    fn describe(&self, lane: usize, window: usize, repeats: &Repeats) -> Found {
        let sum = repeats.sums.0[lane] as u16;
        let end = self.team.end();
        // The heaps, up to the end, that have a term so far before them. A difference before them is another game's.
        let comparable = 64 * self.team.ages().0[lane] + self.team.lead(lane) - u64::from(sum);
        let (row, heaps) = match window {
            ..=SHORT_WINDOW => (repeats.rows.0[lane] as usize, repeats.heaps.0[lane]),
            _ => self.last_difference(
                lane,
                end.saturating_sub(comparable.div_ceil(64) as usize)..end - window,
                sum,
            ),
        };
        let settled = 64 * (end - 1 - row) as u64 + u64::from(heaps.leading_zeros());
        Found {
            preperiod: if heaps == 0 { 0 } else { comparable.saturating_sub(settled) },
            period: match window {
                ..=SHORT_WINDOW => repeats.periods.0[lane],
                _ => self.parts.least_period(&self.window(window), lane, sum).into(),
            },
            max: self.team.max(lane),
            letters: 0,
        }
    }

    /// The last of these rows in which a term of one lane differs from that `sum` heaps before it, with the heaps at
    /// which it does. Those are none if there is no such row.
    #[inline(always)]
    fn last_difference(&self, lane: usize, rows: Range<usize>, sum: u16) -> (usize, u64) {
        let mut last = (rows.start.max(usize::from(sum / 64) + 1).min(rows.end), 0);
        for plane in self.planes() {
            last = last.max(last_difference(plane, lane, last.0..rows.end, sum).unwrap_or_default());
        }
        last
    }
}
