//! One ruleset to a bit lane.
//!
//! A heap is a vector with a bit for each of 512 games, and a move is a mask of the games that have it. The
//! games are walked together for a fixed length; those that show no period by then are packed anew and walked
//! further, until too few are left to fill a vector.

use fearless_simd::{Level, Simd, dispatch, prelude::*, u64x8};
use mexlab_core::{Budget, Result};

use super::{Found, Question, Rules};
use crate::{
    bits,
    certificate::{Boundary, Sequence},
};

const LANES: usize = 512;

/// The longest move that a lane takes.
const LONGEST: usize = 255;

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

/// The games in which some of the `len` vectors from `start` on differs from the one `shift` before it.
#[inline(always)]
fn differ<S: Simd>(simd: S, terms: &[Bits], start: usize, len: usize, shift: usize) -> u64x8<S> {
    let mut all = u64x8::splat(simd, 0);
    for (late, early) in terms[start..start + len].iter().zip(&terms[start - shift..]) {
        all |= late.load(simd) ^ early.load(simd);
    }
    all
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
    /// By value, the games in which it occurs.
    occurs: Vec<Bits>,
}

impl Lanes {
    pub fn new(question: Question) -> Self {
        let (steps, masks, layer, taken, digits, occurs) = Default::default();
        Self {
            question,
            level: Level::new(),
            steps,
            masks,
            by_step: vec![Bits::default(); LONGEST + 1],
            layer,
            taken,
            digits,
            occurs,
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
        moves: &dyn Fn(usize) -> &'a [usize],
        waiting: &mut Vec<usize>,
        found: &mut [Option<Found>],
        budget: &Budget,
    ) -> Result<()> {
        let mut windows = 4;
        while waiting.len() >= FEWEST && windows <= 1024 {
            for games in waiting.chunks(LANES) {
                let most_moves = self.load(games.iter().map(|&game| moves(game)));
                let layers = if self.question.sequence == Sequence::Values { most_moves } else { 1 };
                let (digits, heaps) = (layers.ilog2() as usize + 1, windows * self.steps[0].max(16));
                if heaps * digits <= MOST_VECTORS {
                    dispatch!(self.level, simd => {
                        self.walk(simd, heaps, layers, digits);
                        self.find_periods(simd, games, digits, found);
                    });
                }
                budget.check()?;
            }
            waiting.retain(|&game| found[game].is_none());
            windows *= 4;
        }
        Ok(())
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
    #[inline(always)]
    fn walk<S: Simd>(&mut self, simd: S, heaps: usize, layers: usize, digits: usize) {
        let (span, zero) = (self.steps[0], u64x8::splat(simd, 0));
        let used = self.masks.iter().fold(zero, |used, mask| used | mask.load(simd));
        for (buffer, len, fill) in [(&mut self.taken, heaps, !used), (&mut self.digits, heaps * digits, zero)]
        {
            buffer.clear();
            buffer.resize(len, Bits(fill.to_array()));
        }
        self.layer.resize(span + heaps, Bits::default());
        self.occurs.clear();
        for value in 0..=layers {
            let below =
                self.question.boundary == Boundary::Sink && value == usize::from(self.question.misere);
            self.layer[..span].fill(Bits([if below { u64::MAX } else { 0 }; 8]));
            // Under misère play a heap with no move is won, and so takes the next value.
            let wins_when_stuck =
                value == 0 && self.question.misere && self.question.boundary == Boundary::Wall;
            let (mut stuck, mut occurs, mut left) = (if wins_when_stuck { used } else { zero }, zero, zero);
            for heap in 0..heaps {
                let taken = self.taken[heap].load(simd);
                if wins_when_stuck && let Ok(at) = self.steps.binary_search_by(|step| heap.cmp(step)) {
                    stuck &= !self.masks[at].load(simd);
                }
                let reached =
                    if value < layers && any(!taken) { self.reached(simd, span + heap) } else { zero };
                let marked = !(taken | stuck | reached);
                self.layer[span + heap] = Bits(marked.to_array());
                self.taken[heap] = Bits((taken | marked).to_array());
                for digit in bits::ones_of(value as u64) {
                    let slot = &mut self.digits[heap * digits + digit];
                    *slot = Bits((slot.load(simd) | marked).to_array());
                }
                (occurs, left) = (occurs | marked, left | !(taken | marked));
            }
            self.occurs.push(Bits(occurs.to_array()));
            if !any(left) {
                break;
            }
        }
    }

    /// The games in which a move from place `at` of the layer reaches a marked heap.
    #[inline(always)]
    fn reached<S: Simd>(&self, simd: S, at: usize) -> u64x8<S> {
        let term = |step: usize, mask: &Bits| self.layer[at - step].load(simd) & mask.load(simd);
        let ((odd_steps, steps), (odd_masks, masks)) =
            (self.steps.as_rchunks::<4>(), self.masks.as_rchunks::<4>());
        let mut sums = [u64x8::splat(simd, 0); 4];
        for (&step, mask) in odd_steps.iter().zip(odd_masks) {
            sums[0] |= term(step, mask);
        }
        // Four sums keep the chain short, and the shortest move, whose heap is the newest, comes last.
        for (steps, masks) in steps.iter().zip(masks) {
            for (sum, (&step, mask)) in sums.iter_mut().zip(steps.iter().zip(masks)) {
                *sum |= term(step, mask);
            }
        }
        sums[0] | sums[1] | sums[2] | sums[3]
    }

    /// Looks back from the last window for the nearest copy of it, in all lanes at once.
    #[inline(always)]
    fn find_periods<S: Simd>(&self, simd: S, games: &[usize], digits: usize, found: &mut [Option<Found>]) {
        let (terms, window) = (&self.digits[..], self.steps[0] * digits);
        let last = terms.len() - window;
        let mut open = self.masks.iter().fold(u64x8::splat(simd, 0), |used, mask| used | mask.load(simd));
        for period in 1..=last / digits {
            let (shift, mut same, mut start) = (period * digits, open, last);
            while start < terms.len() && any(same) {
                same &= !differ(simd, terms, start, (terms.len() - start).min(12), shift);
                start += 12;
            }
            if !any(same) {
                continue;
            }
            open &= !same;
            // Once a whole window agrees, all later terms do. Only those before it can hold the last difference.
            let mut end = shift;
            while end < last && any(same & differ(simd, terms, end, window, shift)) {
                end += window;
            }
            for heap in (0..(end.min(last) - shift) / digits).rev() {
                let ending = same & differ(simd, terms, heap * digits + shift, digits, shift);
                if any(ending) {
                    self.record(ending, games, [heap + 1, period], found);
                    same &= !ending;
                }
            }
            self.record(same, games, [0, period], found);
            if !any(open) {
                break;
            }
        }
    }

    #[inline(always)]
    fn record<S: Simd>(
        &self,
        lanes: u64x8<S>,
        games: &[usize],
        [preperiod, period]: [usize; 2],
        found: &mut [Option<Found>],
    ) {
        let words = lanes.to_array();
        for word in bits::ones_of(!lanes.simd_eq(0).to_bitmask() & 0xff) {
            for bit in bits::ones_of(words[word]) {
                let max = self
                    .occurs
                    .iter()
                    .zip(0..)
                    .map(|(occurs, value)| value * (occurs.0[word] >> bit & 1) as u32)
                    .fold(0, u32::max);
                found[games[64 * word + bit]] =
                    Some(Found { preperiod: preperiod as u64, period: period as u64, max, letters: 0 });
            }
        }
    }
}
