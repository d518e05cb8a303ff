//! Nim-values under many moves: the walker of [`masks`], whose header gives the layout and the cost.

use fearless_simd::Level;

use super::{Ending, Shape, Walker, likely_values};
use crate::kernel::masks::{self, Masks, NOWHERE, WIDTH};

/// An impartial game with a plane of groups and a plane of places, a byte of each to a heap.
pub(crate) struct Masked {
    moves: Vec<usize>,
    shape: Shape,
    /// Runs of heaps before the first computed one, from the latest back: a length and a value, if any.
    before: Vec<(usize, Option<u32>)>,
}

impl Masked {
    /// The game of increasing, positive moves, unless they are so many that a value could be too large.
    pub fn new(moves: &[usize], ending: Ending) -> Option<Self> {
        let window = moves[moves.len() - 1].max(WIDTH).div_ceil(8);
        let mut before = Vec::new();
        let lead = ending.before(moves, &mut before) as u64;
        let cost = 8.0 * masks::cost(moves, likely_values(moves.len()));
        let shape = Shape { unit: 8, planes: 2, window, lead, cost };
        (moves.len() < masks::MOST_VALUES).then(|| Self { moves: moves.to_vec(), shape, before })
    }
}

impl Walker for Masked {
    fn shape(&self) -> Shape {
        self.shape
    }

    fn start(&self, planes: &mut [Vec<u64>]) {
        let [groups, places] = planes else { return };
        let slots = bytemuck::cast_slice_mut(groups).iter_mut().zip(bytemuck::cast_slice_mut(places)).rev();
        let before = self.before.iter().flat_map(|&(length, value)| std::iter::repeat_n(value, length));
        for ((group, place), value) in slots.zip(before) {
            (*group, *place) = value.map_or((NOWHERE, 0), masks::split);
        }
    }

    fn extend(&self, planes: &mut [Vec<u64>], from: usize) {
        let [groups, places] = planes else { return };
        let groups = bytemuck::cast_slice_mut(groups);
        let places = bytemuck::cast_slice_mut(places);
        let window: &[u8] = &groups[8 * (from - self.shape.window)..8 * from];
        let used = window.iter().fold(0, |used, group| group.wrapping_add(1).max(used)).into();
        Masks { level: Level::new(), groups, places, used }.fill(&self.moves, 8 * from);
    }

    fn decode(&self, planes: &[Vec<u64>], bit: usize, terms: &mut [u32]) {
        let [groups, places] = [0, 1].map(|plane| &bytemuck::cast_slice(&planes[plane])[bit / 8..]);
        for (term, (&group, &place)) in terms.iter_mut().zip(groups.iter().zip(places)) {
            *term = masks::join(group, place);
        }
    }
}
