//! Any rule on a table of 32-bit terms, two to a word, one heap at a time.
//!
//! With the mex rule this is the definition itself, at one step for each move and heap.

use super::{Shape, Walker};

/// A walker made from a function that fills a table.
pub struct Table<F> {
    shape: Shape,
    /// What stands before the first computed term: runs of a length and a term, from the latest back.
    before: Vec<(usize, u32)>,
    fill: F,
}

impl<F: Fn(&mut [u32], usize) + Sync> Table<F> {
    /// The sequence in which `fill(terms, from)` computes `terms[from..]`, each from the `span` terms before
    /// it alone and in about `cost` cycles.
    ///
    /// `before` gives the terms before the first computed one, as runs of a length and a term from the latest
    /// back; zeros stand before those. The `lead` latest, at most `span`, are the first terms of the sequence.
    pub fn new(span: usize, before: Vec<(usize, u32)>, lead: usize, cost: usize, fill: F) -> Self {
        let window = span.div_ceil(2).max(1);
        let cost = 2.0 * cost as f64 + 4.0;
        Self { shape: Shape { unit: 32, planes: 1, window, lead: lead as u64, cost }, before, fill }
    }
}

impl<F: Fn(&mut [u32], usize) + Sync> Walker for Table<F> {
    fn shape(&self) -> Shape {
        self.shape
    }

    fn start(&self, planes: &mut [Vec<u64>]) {
        let before = self.before.iter().flat_map(|&(length, term)| std::iter::repeat_n(term, length));
        let terms: &mut [u32] = bytemuck::cast_slice_mut(&mut planes[0]);
        terms.iter_mut().rev().zip(before).for_each(|(slot, term)| *slot = term);
    }

    fn extend(&self, planes: &mut [Vec<u64>], from: usize) {
        (self.fill)(bytemuck::cast_slice_mut(&mut planes[0]), 2 * from);
    }

    fn decode(&self, planes: &[Vec<u64>], bit: usize, terms: &mut [u32]) {
        terms.copy_from_slice(&bytemuck::cast_slice(&planes[0])[bit / 32..][..terms.len()]);
    }
}

/// Computes `values[from..]` by the mex rule, capped at `most`. A value past the number of moves, such as
/// `u32::MAX` for a wall, counts for nothing.
pub(crate) fn fill_by_mex(moves: &[usize], most: u32, values: &mut [u32], from: usize) {
    // Stamping with the heap saves clearing the table for each one.
    let mut seen_at = vec![usize::MAX; moves.len() + 2];
    let nowhere = seen_at.len() - 1;
    let mut legal = moves.partition_point(|&step| step < from);
    for heap in from..values.len() {
        legal += usize::from(moves.get(legal) == Some(&heap));
        for step in &moves[..legal] {
            seen_at[(values[heap - step] as usize).min(nowhere)] = heap;
        }
        values[heap] = (seen_at.iter().take_while(|&&at| at == heap).count() as u32).min(most);
    }
}
