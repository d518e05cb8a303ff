//! One ruleset to a bit lane.
//!
//! A heap is a vector with a bit for each of 512 games, and a move is a mask of the games that have it. The
//! games are walked together for a fixed length; those that show no period by then are packed anew and walked
//! further, until too few are left to fill a vector.

use fearless_simd::{Level, Simd, dispatch, mask16x32, prelude::*, u16x32, u64x8};
use mexlab_core::{Budget, Result};

use super::{Found, Question, Rules};
use crate::{
    bits,
    certificate::{Boundary, Sequence},
};

const LANES: usize = 512;

/// The heaps that share the load of each mask.
const GROUP: usize = 4;

/// The vectors compared between looks at whether any game is still in the running.
const STRIDE: usize = 16;

/// The longest move that a lane takes.
const LONGEST: usize = 255;

/// The length of each round's walk, in longest moves. Most periods are a sum of two moves and show in the first.
const WINDOWS: [usize; 3] = [4, 16, 64];

/// Fewer games than this are quicker walked alone.
const FEWEST: usize = 24;

/// The longest walk in lanes, in heaps times planes: 2 MiB.
const MOST_VECTORS: usize = 1 << 15;

/// One bit of each game.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Bits([u64; 8]);

impl Bits {
    #[inline(always)]
    fn load<S: Simd>(&self, simd: S) -> u64x8<S> {
        u64x8::load_array_ref(simd, &self.0)
    }
}

#[inline(always)]
fn any<S: Simd>(lanes: u64x8<S>) -> bool {
    lanes.simd_eq(0).any_false()
}

/// The games in which one of `these` differs from its counterpart in `others`.
#[inline(always)]
fn differ<S: Simd>(simd: S, these: &[Bits], others: &[Bits]) -> u64x8<S> {
    let mut all = u64x8::splat(simd, 0);
    for (one, other) in these.iter().zip(&others[..these.len()]) {
        all |= one.load(simd) ^ other.load(simd);
    }
    all
}

/// A number for each game, as a vector for each binary digit.
type Numbers<S> = [u64x8<S>; NUMBER_BITS];

const NUMBER_BITS: usize = 16;

#[inline(always)]
fn by_lane<S: Simd>(simd: S, numbers: &Numbers<S>) -> [u16; LANES] {
    let mut lanes = [0; LANES];
    for (digit, &set) in numbers.iter().enumerate().filter(|(_, set)| any(**set)) {
        let words = set.to_array();
        for (at, lanes) in lanes.as_chunks_mut::<32>().0.iter_mut().enumerate() {
            let (set, sum) = (
                mask16x32::from_bitmask(simd, words[at / 2] >> (at % 2 * 32)),
                u16x32::load_array_ref(simd, lanes),
            );
            *lanes = set.select(sum | 1 << digit, sum).to_array();
        }
    }
    lanes
}

pub(super) struct Lanes {
    question: Question,
    pub(super) level: Level,
    /// The moves that some game has, from the longest down, and the games that have each.
    steps: Vec<usize>,
    masks: Vec<Bits>,
    by_step: Vec<Bits>,
    /// The marked heaps of the layer being walked, after a window of heaps below the first.
    layer: Vec<Bits>,
    /// By heap, the games in which a lower layer has it.
    taken: Vec<Bits>,
    /// The terms: by heap, and then by binary digit.
    digits: Vec<Bits>,
    /// Room for sorting the games.
    sorted: Vec<usize>,
}

impl Lanes {
    pub fn new(question: Question) -> Self {
        let (steps, masks, layer, taken, digits, sorted) = Default::default();
        Self {
            question,
            level: Level::new(),
            steps,
            masks,
            by_step: vec![Bits::default(); LONGEST + 1],
            layer,
            taken,
            digits,
            sorted,
        }
    }

    /// Whether a game is quicker in a lane. There a heap costs the number of different moves in the vector,
    /// while a game alone pays for its own moves, and dearly for short ones.
    #[inline]
    pub fn suit(rules: Rules) -> bool {
        let longest = rules.moves[rules.moves.len() - 1];
        rules.right.is_empty() && rules.start.is_none() && longest <= LONGEST.min(50 * rules.moves.len())
    }

    /// Solves those of the `waiting` games that repeat soon enough, and leaves the others there.
    pub fn solve<'a>(
        &mut self,
        moves: &impl Fn(usize) -> &'a [usize],
        waiting: &mut Vec<usize>,
        found: &mut [Option<Found>],
        budget: &Budget,
    ) -> Result<()> {
        self.sort(moves, waiting);
        for windows in WINDOWS {
            if waiting.len() < FEWEST {
                break;
            }
            for games in waiting.chunks(LANES) {
                let most_moves = self.load(games.iter().map(|&game| moves(game)));
                let layers = if self.question.sequence == Sequence::Values { most_moves } else { 1 };
                let heaps = (windows * self.steps[0].max(STRIDE)).next_multiple_of(GROUP);
                if heaps * (layers.ilog2() as usize + 1) <= MOST_VECTORS {
                    self.run(games, heaps, layers, found);
                }
                budget.check()?;
            }
            waiting.retain(|&game| found[game].is_none());
        }
        Ok(())
    }

    /// Brings together games whose two longest moves are close, so that a vector has few different moves.
    fn sort<'a>(&mut self, moves: &impl Fn(usize) -> &'a [usize], games: &mut Vec<usize>) {
        let key = |game: usize| {
            let moves = moves(game);
            (moves[moves.len() - 1] / 16 * 16 + moves[moves.len().saturating_sub(2)] / 16) as u8 as usize
        };
        let mut places = [0; 256];
        games.iter().for_each(|&game| places[key(game)] += 1);
        places.iter_mut().fold(0, |start, place| start + std::mem::replace(place, start));
        self.sorted.resize(games.len(), 0);
        for &game in &*games {
            let place = &mut places[key(game)];
            self.sorted[*place] = game;
            *place += 1;
        }
        std::mem::swap(games, &mut self.sorted);
    }

    /// Takes the moves of one game for each lane, and returns the most that any has.
    fn load<'a>(&mut self, games: impl Iterator<Item = &'a [usize]>) -> usize {
        let (mut most_moves, mut longest) = (0, 0);
        for (lane, moves) in games.enumerate() {
            moves.iter().for_each(|&step| self.by_step[step].0[lane / 64 % 8] |= 1 << (lane % 64));
            (most_moves, longest) = (most_moves.max(moves.len()), longest.max(moves[moves.len() - 1]));
        }
        self.steps.clear();
        self.steps.extend((1..=longest).rev().filter(|&step| self.by_step[step].0 != [0; 8]));
        self.masks.clear();
        self.masks.extend(self.steps.iter().map(|&step| std::mem::take(&mut self.by_step[step])));
        most_moves
    }

    /// Computes the terms of `heaps` heaps. The value `layers` needs no layer: it has what is left.
    /// Returns the largest value of each game.
    #[inline(always)]
    fn walk<S: Simd>(&mut self, simd: S, heaps: usize, layers: usize, digits: usize) -> Numbers<S> {
        let (span, zero) = (self.steps[0], u64x8::splat(simd, 0));
        let (used, mut maxima) = (self.used(simd), [zero; NUMBER_BITS]);
        for (buffer, len, fill) in [(&mut self.taken, heaps, !used), (&mut self.digits, heaps * digits, zero)]
        {
            buffer.clear();
            buffer.resize(len, Bits(fill.to_array()));
        }
        self.layer.resize(span + heaps, Bits::default());
        let mut near = [zero; GROUP - 1];
        for (&step, mask) in self.steps.iter().zip(&self.masks).filter(|(step, _)| **step < GROUP) {
            near[step - 1] = mask.load(simd);
        }
        for value in 0..=layers {
            let below =
                self.question.boundary == Boundary::Sink && value == usize::from(self.question.misere);
            self.layer[..span].fill(Bits([if below { u64::MAX } else { 0 }; 8]));
            // Under misère play a heap with no move is won, and so takes the next value.
            let wins_when_stuck =
                value == 0 && self.question.misere && self.question.boundary == Boundary::Wall;
            let (mut stuck, mut occurs, mut left) = (if wins_when_stuck { used } else { zero }, zero, zero);
            let mut latest = [self.layer[0].load(simd); GROUP - 1];
            for first in (0..heaps).step_by(GROUP) {
                let far = if value < layers { self.reached(simd, span + first) } else { [zero; GROUP] };
                for (heap, far) in (first..).zip(far) {
                    let taken = self.taken[heap].load(simd);
                    if wins_when_stuck && let Ok(at) = self.steps.binary_search_by(|step| heap.cmp(step)) {
                        stuck &= !self.masks[at].load(simd);
                    }
                    let near = if value < layers {
                        latest[2] & near[2] | latest[1] & near[1] | latest[0] & near[0]
                    } else {
                        zero
                    };
                    let marked = !(taken | stuck | far | near);
                    latest = [marked, latest[0], latest[1]];
                    self.layer[span + heap] = Bits(marked.to_array());
                    self.taken[heap] = Bits((taken | marked).to_array());
                    for digit in bits::ones_of(value as u64) {
                        let slot = &mut self.digits[heap * digits + digit];
                        *slot = Bits((slot.load(simd) | marked).to_array());
                    }
                    (occurs, left) = (occurs | marked, left | !(taken | marked));
                }
            }
            for (digit, set) in maxima.iter_mut().enumerate() {
                *set = if value >> digit & 1 == 1 { *set | occurs } else { *set & !occurs };
            }
            if !any(left) {
                break;
            }
        }
        maxima
    }

    /// For a group of heaps from place `at` of the layer, the games in which a move of at least a group
    /// reaches a marked heap.
    #[inline(always)]
    fn reached<S: Simd>(&self, simd: S, at: usize) -> [u64x8<S>; GROUP] {
        let mut sums = [u64x8::splat(simd, 0); GROUP];
        for (&step, mask) in self.steps.iter().zip(&self.masks) {
            if step < GROUP {
                break;
            }
            let (mask, sources) = (mask.load(simd), &self.layer[at - step..][..GROUP]);
            for (sum, source) in sums.iter_mut().zip(sources) {
                *sum |= source.load(simd) & mask;
            }
        }
        sums
    }

    /// Looks back from the last window for the nearest copy of it, in all lanes at once. Afterwards `taken`
    /// holds, by period, the games that have it.
    #[inline(always)]
    fn find_periods<S: Simd>(&mut self, simd: S, digits: usize) -> Numbers<S> {
        let (terms, window, zero) =
            (&self.digits[..], self.steps[0].max(STRIDE) * digits, u64x8::splat(simd, 0));
        let (last, mut open, mut periods) = (terms.len() - window, self.used(simd), [zero; NUMBER_BITS]);
        self.taken.fill(Bits::default());
        for period in 1..=last / digits {
            let (shift, mut same, mut start) = (period * digits, open, last);
            while start < terms.len() && any(same) {
                // The last stride overlaps the one before, so that all are of one length.
                let at = start.min(terms.len() - STRIDE);
                same &= !differ(simd, &terms[at..][..STRIDE], &terms[at - shift..]);
                start += STRIDE;
            }
            if any(same) {
                open &= !same;
                self.taken[period] = Bits(same.to_array());
                bits::ones_of(period as u64).for_each(|digit| periods[digit] |= same);
                if !any(open) {
                    break;
                }
            }
        }
        periods
    }

    /// Moves each lane back by its own period, one binary digit of the period at a time, and finds the last
    /// term at which that makes a difference.
    #[inline(always)]
    fn find_preperiods<S: Simd>(&mut self, simd: S, digits: usize, periods: &Numbers<S>) -> Numbers<S> {
        let (zero, later) = (u64x8::splat(simd, 0), &mut self.layer);
        later.clone_from(&self.digits);
        for (digit, &moving) in periods.iter().enumerate().filter(|(_, moving)| any(**moving)) {
            for at in digits << digit..later.len() {
                let (here, source) = (at - (digits << digit), later[at].load(simd));
                later[here] = Bits((source & moving | later[here].load(simd) & !moving).to_array());
            }
        }
        let (mut comparable, mut irregular, mut preperiods) = (zero, zero, [zero; NUMBER_BITS]);
        for (heap, joining) in (0..self.taken.len()).rev().zip(&self.taken) {
            comparable |= joining.load(simd);
            irregular |=
                comparable & differ(simd, &self.digits[heap * digits..][..digits], &later[heap * digits..]);
            // Digit k of a number flips each time that the number passes a multiple of 2^k.
            for digit in &mut preperiods[..=(heap + 1).trailing_zeros() as usize] {
                *digit ^= irregular;
            }
        }
        preperiods
    }

    #[inline(always)]
    fn used<S: Simd>(&self, simd: S) -> u64x8<S> {
        let mut used = u64x8::splat(simd, 0);
        self.masks.iter().for_each(|mask| used |= mask.load(simd));
        used
    }

    fn run(&mut self, games: &[usize], heaps: usize, layers: usize, found: &mut [Option<Found>]) {
        dispatch!(self.level, simd => self.run_with(simd, games, heaps, layers, found));
    }

    #[inline(always)]
    fn run_with<S: Simd>(
        &mut self,
        simd: S,
        games: &[usize],
        heaps: usize,
        layers: usize,
        found: &mut [Option<Found>],
    ) {
        let digits = layers.ilog2() as usize + 1;
        let maxima = self.walk(simd, heaps, layers, digits);
        let periods = self.find_periods(simd, digits);
        let preperiods = self.find_preperiods(simd, digits, &periods);
        let (maxima, periods, preperiods) =
            (by_lane(simd, &maxima), by_lane(simd, &periods), by_lane(simd, &preperiods));
        for (lane, &game) in games.iter().enumerate().take(LANES) {
            let (preperiod, period) = (preperiods[lane].into(), periods[lane].into());
            found[game] =
                (period > 0).then_some(Found { preperiod, period, max: maxima[lane].into(), letters: 0 });
        }
    }
}
