//! Subtraction games on the bit-parallel kernel.

use mexlab_core::Outcome;

use super::{Shape, Walker};
use crate::{
    bits,
    certificate::Boundary,
    kernel::{Kernel, or_into},
};

/// An impartial game with a plane for each nim-value. The highest value needs none, so one plane gives the
/// outcomes: the term 0 for P and 1 for N.
pub struct Layers {
    kernel: Kernel,
    shape: Shape,
    /// Runs of heaps before the first computed one, from the latest back: a length and a value, if any.
    before: Vec<(usize, Option<u32>)>,
}

/// What lies below the first heap of an impartial game.
#[derive(Clone, Copy)]
pub(crate) struct Ending<'a> {
    pub boundary: Boundary,
    pub misere: bool,
    /// Whether each of the heaps ..., -2, -1 loses.
    pub start: &'a [bool],
}

impl Ending<'_> {
    /// The heaps before the first computed one, as runs from the latest back of a length and a value, if any;
    /// and how many of them belong to the sequence.
    #[inline]
    pub fn before(self, moves: &[usize], runs: &mut Vec<(usize, Option<u32>)>) -> usize {
        let (least, span) = (moves[0], moves[moves.len() - 1]);
        let lead = if self.misere && self.boundary == Boundary::Wall { least } else { 0 };
        runs.clear();
        runs.extend((lead > 0).then_some((lead, Some(1))));
        runs.extend(self.start.iter().rev().map(|&losing| (1, losing.then_some(0))));
        runs.push((span, (self.boundary == Boundary::Sink).then_some(self.misere.into())));
        lead
    }
}

impl Layers {
    /// The game of increasing, positive moves, of which there is at least one.
    pub(crate) fn new(moves: &[usize], planes: usize, ending: Ending) -> Self {
        let (kernel, mut before) = (Kernel::new(moves), Vec::new());
        let (window, lead) = (moves[moves.len() - 1].div_ceil(64), ending.before(moves, &mut before) as u64);
        Self {
            shape: Shape { unit: 1, planes, window, lead, cost: planes as f64 * (kernel.cost() + 2.0) },
            kernel,
            before,
        }
    }

    /// Becomes another game for a short walk, with no allocation. Returns the kernel's grain.
    #[inline]
    pub(crate) fn reset(&mut self, moves: &[usize], planes: usize, ending: Ending) -> usize {
        self.kernel.reset(moves.iter().copied());
        let (window, lead) =
            (moves[moves.len() - 1].div_ceil(64), ending.before(moves, &mut self.before) as u64);
        self.shape = Shape { planes, window, lead, ..self.shape };
        self.kernel.grain()
    }
}

impl Walker for Layers {
    fn shape(&self) -> Shape {
        self.shape
    }

    fn start(&self, planes: &mut [Vec<u64>]) {
        let mut end = 64 * self.shape.start();
        for &(length, value) in &self.before {
            let run = end.saturating_sub(length)..end;
            end = run.start;
            if let Some(plane) = value.and_then(|value| planes.get_mut(value as usize)) {
                bits::set_range(plane, run);
            }
        }
    }

    fn extend(&self, planes: &mut [Vec<u64>], from: usize) {
        // Each plane holds the heaps that lower values have taken, until it is filled.
        let mut rest = planes;
        while let [plane, above @ ..] = rest {
            if plane[from..].iter().all(|&word| word == u64::MAX) {
                return plane[from..].fill(0);
            }
            let Some(next) = above.first_mut() else { return self.kernel.fill(plane, from) };
            next[from..].copy_from_slice(&plane[from..]);
            self.kernel.fill(plane, from);
            or_into(&mut next[from..], &plane[from..]);
            rest = above;
        }
    }

    fn decode(&self, planes: &[Vec<u64>], bit: usize, terms: &mut [u32]) {
        terms.fill(planes.len() as u32);
        for (index, terms) in terms.chunks_mut(64).enumerate() {
            for (value, plane) in (0..).zip(planes) {
                let word = bits::word_at(plane, bit + 64 * index) & u64::MAX >> (64 - terms.len());
                bits::ones_of(word).for_each(|heap| terms[heap] = value);
            }
        }
    }
}

/// The outcomes of a partizan game, as an impartial game on four places to a heap.
///
/// Place 4n is marked when Left, moving first from n, loses, and place 4n + 1 when Right does. Left's move s
/// becomes 4s - 1 and Right's 4s + 1. Used by the wrong player, either leads to one of the other two places,
/// which are never marked.
pub struct Partizan {
    kernel: Kernel,
    shape: Shape,
    /// The least move of each player.
    least: [usize; 2],
}

/// The third and fourth place of every heap.
const UNUSED: u64 = 0xcccc_cccc_cccc_cccc;

impl Partizan {
    /// The game of two sets, each of them increasing, positive, below 2^60 and not empty.
    pub fn new(left: &[usize], right: &[usize], misere: bool) -> Self {
        let mut moves: Vec<usize> = Self::embedded(left, right).collect();
        moves.sort_unstable();
        let kernel = Kernel::new(&moves);
        Self { shape: Self::shape_of(left, right, misere, kernel.cost()), kernel, least: [left[0], right[0]] }
    }

    /// Becomes another game for a short walk, with no allocation. Returns the kernel's grain.
    pub(crate) fn reset(&mut self, left: &[usize], right: &[usize], misere: bool) -> usize {
        // The kernel needs order only among long moves that agree mod 8, and those belong to one player.
        self.kernel.reset(Self::embedded(left, right));
        (self.shape, self.least) =
            (Self::shape_of(left, right, misere, self.shape.cost), [left[0], right[0]]);
        self.kernel.grain()
    }

    fn embedded(left: &[usize], right: &[usize]) -> impl Iterator<Item = usize> {
        left.iter().map(|step| 4 * step - 1).chain(right.iter().map(|step| 4 * step + 1))
    }

    fn shape_of(left: &[usize], right: &[usize], misere: bool, cost: f64) -> Shape {
        let window = (4 * left[left.len() - 1] - 1).max(4 * right[right.len() - 1] + 1).div_ceil(64);
        // Under misère play the rule changes while a player has no move, so the start holds those heaps.
        Shape {
            unit: 4,
            planes: 1,
            window,
            lead: if misere { left[0].max(right[0]) as u64 } else { 0 },
            cost,
        }
    }

    /// The outcome that a term of this walker stands for.
    pub fn outcome(term: u32) -> Outcome {
        Outcome::from_first_moves(term & 1 == 0, term & 2 == 0)
    }
}

impl Walker for Partizan {
    fn shape(&self) -> Shape {
        self.shape
    }

    fn start(&self, planes: &mut [Vec<u64>]) {
        // While one player has no move and so wins, the other loses by any move.
        for (side, &least) in self.least.iter().enumerate() {
            for heap in least as u64..self.shape.lead {
                bits::set(&mut planes[0], self.shape.bit(heap) as usize + side);
            }
        }
    }

    fn extend(&self, planes: &mut [Vec<u64>], from: usize) {
        planes[0][from..].fill(UNUSED);
        self.kernel.fill(&mut planes[0], from);
    }

    fn decode(&self, planes: &[Vec<u64>], bit: usize, terms: &mut [u32]) {
        for (place, term) in (bit..).step_by(4).zip(terms) {
            *term = (planes[0][place / 64] >> (place % 64) & 3) as u32;
        }
    }
}
