//! Eight games at once, a word of heaps to each lane of a vector.
//!
//! # Idea
//! With few moves the period nearly always divides a sum of two, and only those sums are tried. A repeated window
//! proves such a sum to be a period, and the least period is then found among its divisors. A game with another
//! period is left unsolved.
//!
//! # Layout
//! Each value has a plane of the rows of [`Abreast`]. The games of a vector, a *team*, have moves that span the
//! same numbers of whole words, so they read the same rows.
//!
//! ```text
//! plane:   [ below heap 0 ][ heaps 0-63 ][ heaps 64-127 ] ...    each row: eight games
//! ```
//!
//! # Cost
//! A shift for each move, row and value. Most games need about three windows of rows.

use fearless_simd::{Level, Simd, dispatch, prelude::*, u64x8};
use mexlab_checker::{Boundary, Sequence};
use mexlab_core::{Budget, Result};

use super::{Found, Question};
use crate::{
    bits::{self, shifted},
    kernel::abreast::{Abreast, Row, WALKS, shifted_lanes},
    walk::Ending,
};

const MOST_MOVES: usize = 6;

/// The longest move that a lane takes.
const LONGEST: usize = (1 << 14) - 1;

/// The most different prime factors of a sum of two moves.
const MOST_PRIMES: usize = 6;

/// The longest walk of sets with up to three moves, whose preperiod can be quadratic: 2 MiB a plane.
const MOST_ROWS: usize = 1 << 15;

/// The longest walk of larger sets, in windows. Those that last longer mostly have another period.
const MOST_WINDOWS: usize = 24;

/// How many vectors may be filling at once.
const OPEN: usize = 32;

/// The rows walked between looks at the budget.
const BETWEEN_LOOKS: usize = 1 << 16;

/// The games that wait for one vector.
#[derive(Clone, Copy, Default)]
struct Team {
    /// The whole words in each move, a byte for each, after a leading 1.
    key: u64,
    size: usize,
    games: [u32; WALKS],
    moves: [Row; MOST_MOVES],
}

pub(super) struct Words {
    pub(super) level: Level,
    open: Box<[Team; OPEN]>,
    walk: Walk,
}

struct Walk {
    question: Question,
    moves: Abreast,
    /// The chosen heaps of each value. Heap 0 is in row `first`.
    planes: Vec<Vec<Row>>,
    first: usize,
    /// For the rows being added, the heaps of lower values.
    taken: Vec<Row>,
    /// For each sum, its quotients by its prime factors, and then zeros.
    parts: Vec<[u16; MOST_PRIMES]>,
    /// The rows walked since the last look at the budget.
    unwatched: usize,
}

impl Words {
    pub fn new(question: Question) -> Self {
        let walk = Walk {
            question,
            moves: Abreast::new(),
            planes: Vec::new(),
            first: 0,
            taken: Vec::new(),
            parts: Vec::new(),
            unwatched: 0,
        };
        Self { level: Level::new(), open: Box::new([Team::default(); _]), walk }
    }

    /// Whether a game is likely to be solved here. An additive set has a period of another kind.
    #[inline(always)]
    pub fn suits(moves: &[usize]) -> bool {
        let additive = matches!(*moves, [a, b, c] if a + b == c);
        (2..=MOST_MOVES).contains(&moves.len()) && moves[moves.len() - 1] <= LONGEST && !additive
    }

    /// Takes game number `game`, and solves a vector if that fills it.
    #[inline]
    pub fn take(
        &mut self,
        game: usize,
        moves: &[usize],
        found: &mut [Option<Found>],
        budget: &Budget,
    ) -> Result<()> {
        let key = moves.iter().fold(1, |key, step| key << 8 | (*step as u64 / 64));
        let slot = (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - OPEN.ilog2())) as usize;
        let team = &self.open[slot];
        if team.size == WALKS || team.size > 0 && team.key != key {
            self.solve(slot, found);
            if self.walk.unwatched > BETWEEN_LOOKS {
                self.walk.unwatched = 0;
                budget.check().inspect_err(|_| self.open.fill(Team::default()))?;
            }
        }
        let team = &mut self.open[slot];
        let lane = team.size % WALKS;
        team.moves.iter_mut().zip(moves).for_each(|(row, &step)| row.0[lane] = step as u64);
        (team.key, team.size, team.games[lane]) = (key, lane + 1, game as u32);
        Ok(())
    }

    /// Solves the vectors that are still waiting.
    pub fn finish(&mut self, found: &mut [Option<Found>]) {
        (0..OPEN).for_each(|slot| self.solve(slot, found));
    }

    fn solve(&mut self, slot: usize, found: &mut [Option<Found>]) {
        let team = &mut self.open[slot];
        let walk = &mut self.walk;
        if team.size > 0 {
            let moves = &mut team.moves[..team.key.ilog2() as usize / 8];
            for Row(steps) in moves.iter_mut().filter(|_| team.size < WALKS) {
                let spare = steps[0];
                steps[team.size..].fill(spare);
            }
            let games = &team.games[..team.size];
            // Written twice, so that the loops over one plane are compiled away.
            match walk.question.sequence {
                Sequence::Outcomes => dispatch!(self.level, simd => walk.solve(simd, moves, 1, games, found)),
                Sequence::Values => {
                    dispatch!(self.level, simd => walk.solve(simd, moves, moves.len(), games, found))
                }
            }
            team.size = 0;
        }
    }
}

impl Walk {
    #[inline(always)]
    fn solve<S: Simd>(
        &mut self,
        simd: S,
        moves: &[Row],
        layers: usize,
        games: &[u32],
        found: &mut [Option<Found>],
    ) {
        let spans = moves[moves.len() - 1];
        let zero = u64x8::splat(simd, 0);
        self.start(moves, layers);
        let window = self.moves.reach();
        let most = if moves.len() <= 3 { MOST_ROWS } else { MOST_WINDOWS * window };
        let mut open = (1 << games.len()) - 1;
        let mut maxima = zero;
        let mut rows = 0;
        let mut more = 2 * window + moves[moves.len() - 2].0[0] as usize / 64 + 1;
        while open != 0 && rows < most {
            maxima = maxima.max(self.extend(simd, moves[0].load(simd), layers, rows, more));
            rows += more;
            more = window.max(rows / 2);
            for (high, low) in
                (0..moves.len()).rev().flat_map(|high| (0..high).rev().map(move |low| (high, low)))
            {
                let sums = moves[high].load(simd) + moves[low].load(simd);
                let words = moves[high].0[0] as usize / 64 + moves[low].0[0] as usize / 64;
                let ends = self.last_changes(simd, layers, rows, sums, words, open);
                let repeating = (ends + spans.load(simd)).simd_le(64 * rows as u64).to_bitmask() & open;
                let [sums, ends, maxima] = [sums, ends, maxima].map(|lanes| lanes.to_array());
                for lane in bits::ones_of(repeating) {
                    let period =
                        self.least_period(layers, rows, lane, spans.0[lane] as usize, sums[lane] as u16);
                    let preperiod = ends[lane] - sums[lane];
                    let max = maxima[lane] as u32;
                    found[games[lane] as usize] =
                        Some(Found { preperiod, period: period.into(), max, letters: 0 });
                }
                open &= !repeating;
                if open == 0 {
                    break;
                }
            }
        }
        self.unwatched += rows;
    }

    /// Takes new games, and writes what lies below heap 0.
    #[inline(always)]
    fn start(&mut self, moves: &[Row], layers: usize) {
        self.moves.reset(moves.iter().copied());
        self.first = self.moves.reach() + 1;
        if self.planes.len() < layers {
            self.planes.resize(layers, Vec::new());
        }
        for (value, plane) in self.planes[..layers].iter_mut().enumerate() {
            let below =
                self.question.boundary == Boundary::Sink && value == usize::from(self.question.misere);
            lengthened(plane, self.first).fill(Row([if below { u64::MAX } else { 0 }; WALKS]));
        }
        if self.parts.len() < 128 * self.moves.reach() {
            self.parts = parts_below((256 * self.moves.reach()).min(2 * (LONGEST + 1)));
        }
    }

    /// Adds `more` rows to the `rows` of each plane, and returns the largest value in them.
    #[inline(always)]
    fn extend<S: Simd>(
        &mut self,
        simd: S,
        least: u64x8<S>,
        layers: usize,
        rows: usize,
        more: usize,
    ) -> u64x8<S> {
        let Question { boundary, misere, .. } = self.question;
        let zero = u64x8::splat(simd, 0);
        let from = self.first + rows;
        let taken = lengthened(&mut self.taken, more);
        let pairing = Ending { boundary, misere, start: &[] }.pairing(&[least[0] as usize]);
        let mut maxima = zero;
        let mut left = zero;
        for value in 0..layers {
            let (below, above) = self.planes.split_at_mut(value);
            let plane = lengthened(&mut above[0], from + more);
            let mut last = plane[from - 1].load(simd);
            let mut occurs = zero;
            left = zero;
            for (at, taken) in (from..).zip(taken.iter_mut()) {
                let lower = if value == 0 { zero } else { taken.load(simd) };
                last = if let ([losing], Some(step)) = (&*below, pairing) {
                    let source = &losing[at - step / 64 - 1..][..2];
                    shifted_lanes(source[0].load(simd), source[1].load(simd), least & 63)
                } else {
                    // Under misère play a heap with no move is won, and so takes the next value.
                    let wins_when_stuck = value == 0 && misere && boundary == Boundary::Wall;
                    let blocked =
                        if wins_when_stuck { heaps_below(simd, least, at - self.first) } else { lower };
                    self.moves.next(simd, &plane[..at], last, blocked)
                };
                (plane[at], *taken) = (Row::of(last), Row::of(lower | last));
                (occurs, left) = (occurs | last, left | !(lower | last));
            }
            maxima = occurs.simd_eq(0).select(maxima, u64x8::splat(simd, value as u64));
        }
        left.simd_eq(0).select(maxima, u64x8::splat(simd, layers as u64))
    }

    /// In each of the `open` lanes, the least heap from which on every term equals the one `sums` heaps below it.
    /// The sums are `words` or one more whole words long.
    #[inline(always)]
    fn last_changes<S: Simd>(
        &self,
        simd: S,
        layers: usize,
        rows: usize,
        sums: u64x8<S>,
        words: usize,
        mut open: u64,
    ) -> u64x8<S> {
        let zero = u64x8::splat(simd, 0);
        let longer = sums.simd_ge(64 * words as u64 + 64);
        let shift = sums & 63;
        let mut places = zero;
        let mut changes = zero;
        for row in (words..rows).rev() {
            let at = self.first + row;
            let mut differing = zero;
            for plane in &self.planes[..layers] {
                let source = &plane[at - words - 2..][..3];
                let middle = source[1].load(simd);
                let below = longer.select(source[0].load(simd), middle);
                let word = longer.select(middle, source[2].load(simd));
                differing |= plane[at].load(simd) ^ shifted_lanes(below, word, shift);
            }
            let unchanged = changes.simd_eq(0);
            places = unchanged.select(u64x8::splat(simd, 64 * row as u64), places);
            changes = unchanged.select(differing, changes);
            open &= differing.simd_eq(0).to_bitmask();
            if open == 0 {
                break;
            }
        }
        // Smearing the highest bit downwards makes the count of ones its place.
        for shift in [1, 2, 4, 8, 16, 32] {
            changes |= changes >> shift;
        }
        sums.max(places + changes.count_ones())
    }

    /// The least period of a lane whose last `span` heaps stood `period` heaps earlier too.
    #[inline(always)]
    fn least_period(&self, layers: usize, rows: usize, lane: usize, span: usize, mut period: u16) -> u16 {
        let planes = &self.planes[..layers];
        let end = self.first + rows;
        // The differences in one word of the window, counted from its end.
        let differing = |plane: &[Row], back: usize, distance: u16| {
            let at = end - 1 - back;
            let outside = (64 * back + 64).saturating_sub(span);
            let source = &plane[at - usize::from(distance / 64) - 1..][..2];
            (plane[at].0[lane % WALKS]
                ^ shifted(source[0].0[lane % WALKS], source[1].0[lane % WALKS], distance.into()))
                >> outside
        };
        let repeats = |distance: u16| {
            (0..span.div_ceil(64))
                .all(|back| planes.iter().all(|plane| differing(plane, back, distance) == 0))
        };
        loop {
            // One word rules out nearly all, with no branch to mispredict.
            let parts = &self.parts[usize::from(period)];
            let mut likely = 0_u64;
            for (at, &part) in
                parts[..if period < 2 * 3 * 5 * 7 * 11 { 4 } else { MOST_PRIMES }].iter().enumerate()
            {
                likely |= u64::from((part > 0) & (differing(&planes[0], 0, part) == 0)) << at;
            }
            match bits::ones_of(likely).find(|&at| repeats(parts[at])) {
                Some(at) => period = parts[at],
                None => return period,
            }
        }
    }
}

/// The first `len` rows, whatever they hold.
#[inline(always)]
fn lengthened(rows: &mut Vec<Row>, len: usize) -> &mut [Row] {
    if rows.len() < len {
        rows.resize(len, Row::default());
    }
    &mut rows[..len]
}

/// The heaps of row number `row` that lie below `ends`.
#[inline(always)]
fn heaps_below<S: Simd>(simd: S, ends: u64x8<S>, row: usize) -> u64x8<S> {
    let first = 64 * row as u64;
    let all = u64x8::splat(simd, u64::MAX);
    ends.simd_ge(first + 64).select(all, ends.simd_le(first).select(!all, !(all << (ends & 63))))
}

/// For each number below `end`, its quotients by its prime factors.
fn parts_below(end: usize) -> Vec<[u16; MOST_PRIMES]> {
    let mut parts = vec![[0; MOST_PRIMES]; end];
    let mut counts = vec![0; end];
    for prime in 2..end {
        if counts[prime] == 0 {
            for (part, number) in (1..).zip((prime..end).step_by(prime)) {
                parts[number][counts[number]] = part;
                counts[number] += 1;
            }
        }
    }
    parts
}
