//! Subtraction games on the bit-parallel kernel.

use mexlab_core::Outcome;

use super::{Shape, Walker};
use crate::{
    bits,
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

impl Layers {
    pub(crate) fn new(
        moves: &[usize],
        planes: usize,
        before: Vec<(usize, Option<u32>)>,
        lead: usize,
    ) -> Self {
        let kernel = Kernel::new(moves);
        let window = moves.last().map_or(1, |longest| longest.div_ceil(64));
        let shape =
            Shape { unit: 1, planes, window, lead: lead as u64, cost: planes as f64 * (kernel.cost() + 2.0) };
        Self { kernel, shape, before }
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
                run.for_each(|heap| bits::set(plane, heap));
            }
        }
    }

    fn extend(&self, planes: &mut [Vec<u64>], from: usize) {
        if let [plane] = planes {
            return self.kernel.fill(plane, from);
        }
        let mut taken = vec![0; planes[0].len() - from];
        for plane in planes {
            if taken.iter().all(|&word| word == u64::MAX) {
                break;
            }
            plane[from..].copy_from_slice(&taken);
            self.kernel.fill(plane, from);
            or_into(&mut taken, &plane[from..]);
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
        let mut moves: Vec<usize> =
            left.iter().map(|s| 4 * s - 1).chain(right.iter().map(|s| 4 * s + 1)).collect();
        moves.sort_unstable();
        let (kernel, least) = (Kernel::new(&moves), [left[0], right[0]]);
        // Under misère play the rule changes while a player has no move, so the start holds those heaps.
        let lead = if misere { least[0].max(least[1]) as u64 } else { 0 };
        let shape = Shape {
            unit: 4,
            planes: 1,
            window: moves[moves.len() - 1].div_ceil(64),
            lead,
            cost: kernel.cost(),
        };
        Self { kernel, shape, least }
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
