//! The steps that join no two heaps of one nim-value.
//!
//! # Idea
//! Two heaps of one value that lie a step apart are a *clash*. Most steps have one among the first heaps, or where
//! the steps just before had theirs. A harmless step has to be tried on every heap, so if there are many, the
//! clashes of all steps are counted at once: they are the correlation of each value's heaps with themselves.
//!
//! # Cost
//! For n heaps with k values, about n steps if few are harmless, and at most k n log n otherwise.

use mexlab_core::{Budget, Result, bits};
use mexlab_fourier::{Fourier, Spectrum};

/// The heaps that are compared at a time.
const CHUNK: usize = 64;

/// How many places of earlier clashes are kept.
const REMEMBERED: usize = 8;

/// A Fourier transform takes about as long for each entry as this many comparisons.
const TRANSFORM_COST: f64 = 100.0;

/// The memory for each entry of the transforms.
const TRANSFORM_BYTES: f64 = 56.0;

/// The positive steps that lead from none of the first `length` heaps up to an equal value, as far as `values` go.
pub(super) fn harmless_steps(values: &[u32], length: usize, budget: &Budget) -> Result<Vec<usize>> {
    let size = values.len().next_power_of_two() as f64;
    let transforms = 2.0 * f64::from(values.iter().copied().max().unwrap_or(0) + 1);
    let can_transform = size <= mexlab_fourier::LONGEST as f64 && budget.fits(size * TRANSFORM_BYTES);
    let patience = if can_transform { transforms * size * TRANSFORM_COST } else { f64::INFINITY };
    by_comparison(values, length, patience, budget)?
        .map_or_else(|| by_correlation(values, length, budget), Ok)
}

/// Tries each step in turn, unless that takes more than `patience` comparisons.
fn by_comparison(
    values: &[u32],
    length: usize,
    patience: f64,
    budget: &Budget,
) -> Result<Option<Vec<usize>>> {
    let task = budget.task("moves", Some((values.len() - length) as u64));
    let mut harmless = Vec::new();
    // The lower and the upper heap of each of the latest clashes that took long to find.
    let mut places = [[0, 0]; REMEMBERED];
    let mut compared = 0;
    'steps: for step in 1..values.len() - length {
        if step.is_multiple_of(4096) {
            task.advance(4096)?;
        }
        let clashes_from = |low: usize| {
            let end = length.min(low + CHUNK);
            let pairs = values[low.min(end)..end].iter().zip(&values[low.min(end) + step..]);
            pairs.fold(false, |clash, (low, high)| clash | (low == high))
        };
        if places.iter().any(|&[low, high]| clashes_from(low) || clashes_from(high.saturating_sub(step))) {
            continue;
        }
        for low in (0..length).step_by(CHUNK) {
            compared += CHUNK;
            budget.check_every(1024, compared / CHUNK)?;
            if compared as f64 > patience {
                return Ok(None);
            }
            if clashes_from(low) {
                places.rotate_right(1);
                places[0] = [low, low + step];
                continue 'steps;
            }
        }
        harmless.push(step);
    }
    Ok(Some(harmless))
}

fn by_correlation(values: &[u32], length: usize, budget: &Budget) -> Result<Vec<usize>> {
    let size = values.len().next_power_of_two();
    let mut fourier = Fourier::default();
    let mut clashes = Spectrum::empty(size);
    for value in 0..=values.iter().copied().max().unwrap_or(0) {
        let mut heaps_below = |end: usize| {
            budget
                .check()
                .map(|()| fourier.spectrum(size, &mut (0..end).filter(|&heap| values[heap] == value)))
        };
        clashes.add_differences(&heaps_below(values.len())?, &heaps_below(length)?);
    }
    let clashing = fourier.members(clashes);
    Ok((1..values.len() - length).filter(|&step| !bits::get(&clashing, step)).collect())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing;

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(40))]

        #[test]
        fn both_ways_find_the_steps_with_no_clash(moves in testing::small_moves(200, 3), length in 1..400_usize, more in 1..300_usize) {
            let values = testing::nim_values(&moves, false, length + more);
            let is_harmless = |&step: &usize| (0..length).all(|low| values[low] != values[low + step]);
            let harmless: Vec<usize> = (1..more).filter(is_harmless).collect();
            prop_assert_eq!(&by_correlation(&values, length, &Budget::new())?, &harmless);
            prop_assert_eq!(by_comparison(&values, length, f64::INFINITY, &Budget::new())?, Some(harmless));
        }
    }

    #[test]
    fn a_clash_far_along_is_not_searched_for_again_and_again() {
        let values = testing::nim_values(&[1, 100_000], false, 200_003);
        let found = by_comparison(&values, 100_001, 1e7, &Budget::new()).unwrap();
        assert_eq!(found, Some(vec![1, 100_000]));
    }
}
