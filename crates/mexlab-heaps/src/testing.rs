//! Plain twins written from the rules, and inputs that sit at the kernels' edges.

use fearless_simd::Level;
use proptest::prelude::*;

/// Every vector width that this processor has.
pub(crate) fn levels() -> Vec<Level> {
    let mut levels = vec![Level::baseline(), Level::new()];
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    levels.extend(
        [Level::new().as_sse4_2().map(Level::Sse4_2), Level::new().as_avx2().map(Level::Avx2)]
            .into_iter()
            .flatten(),
    );
    levels
}

/// Sorted moves, many of them next to the length of a byte, a word or a block.
pub(crate) fn moves_at_edges() -> impl Strategy<Value = Vec<usize>> {
    let edge = (prop::sample::select(&[8_usize, 32, 64, 128, 512, 4096][..]), 0..3_usize);
    let step =
        prop_oneof![1..64_usize, 1..200_usize, 1..9000_usize, edge.prop_map(|(edge, by)| edge + by - 1)];
    prop::collection::btree_set(step, 1..9).prop_map(Vec::from_iter)
}

/// Up to 150 sorted moves, from dense to sparse, which give many nim-values.
pub(crate) fn many_moves() -> impl Strategy<Value = Vec<usize>> {
    prop::sample::select(&[40_usize, 200, 1500][..]).prop_flat_map(|end| small_moves(end, 150.min(end - 1)))
}

/// Sorted moves below `end`.
pub(crate) fn small_moves(end: usize, most: usize) -> impl Strategy<Value = Vec<usize>> {
    prop::collection::btree_set(1..end, 1..=most).prop_map(Vec::from_iter)
}

/// The nim-values of the heaps below `len`, under the wall convention.
pub(crate) fn nim_values(moves: &[usize], misere: bool, len: usize) -> Vec<u32> {
    let mut values = Vec::new();
    for heap in 0..len {
        let options = || moves.iter().take_while(|&&step| step <= heap).map(|step| values[heap - step]);
        let mut seen = vec![false; options().count() + 2];
        options().for_each(|value: u32| seen.get_mut(value as usize).map_or((), |slot| *slot = true));
        seen[0] |= misere && options().next().is_none();
        values.push(seen.iter().position(|seen| !seen).unwrap() as u32);
    }
    values
}

/// The least preperiod and period, if the last third of `terms` shows a repeat over `span` terms.
pub(crate) fn cycle(terms: &[u32], span: usize) -> Option<(usize, usize)> {
    let tail = terms.len() - span;
    let period = (1..terms.len() / 3).find(|period| terms[tail..] == terms[tail - period..][..span])?;
    Some((
        (period..terms.len()).rfind(|&at| terms[at] != terms[at - period]).map_or(0, |at| at + 1 - period),
        period,
    ))
}
