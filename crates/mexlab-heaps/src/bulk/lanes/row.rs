//! A bit for each game in the lanes, and the way between such rows and a word for each game.
//!
//! A row is one register, so it holds 512 games with AVX-512, 256 with AVX2, and else 128. Rows of half a register
//! took a tenth longer, and rows of two registers a third.

use fearless_simd::{Simd, prelude::*};

use crate::bits;

/// A bit for each game.
pub(super) type Row<S> = <S as Simd>::u64s;

/// The digits of a number for each game. The longest walk must be below 2^`DIGITS`.
pub(super) const DIGITS: usize = 16;

/// A number for each game, as a row for each binary digit.
pub(super) type Number<S> = [Row<S>; DIGITS];

/// A word for each game, as a row for each bit.
pub(super) type Square<S> = [Row<S>; 64];

/// The games in a row.
#[inline(always)]
pub(super) fn lanes<S: Simd>() -> usize {
    64 * Row::<S>::LEN
}

/// The row of no game.
#[inline(always)]
pub(super) fn none<S: Simd>(simd: S) -> Row<S> {
    Row::<S>::splat(simd, 0)
}

/// The row of all games, or of none.
#[inline(always)]
pub(super) fn all_if<S: Simd>(simd: S, all: bool) -> Row<S> {
    Row::<S>::splat(simd, if all { u64::MAX } else { 0 })
}

/// Whether a row holds some game.
#[inline(always)]
pub(super) fn any<S: Simd>(simd: S, games: Row<S>) -> bool {
    games.simd_eq(none(simd)).any_false()
}

/// Visits the lane of each game in a row.
#[inline(always)]
pub(super) fn each_lane<S: Simd>(games: Row<S>, mut visit: impl FnMut(usize)) {
    for (place, &word) in games.as_slice().iter().enumerate() {
        bits::ones_of(word).for_each(|bit| visit(Row::<S>::LEN * bit + place));
    }
}

/// The square of these `words`, of which there is one for each lane.
#[inline(always)]
pub(super) fn square_of<S: Simd>(simd: S, words: &[u64]) -> Square<S> {
    let mut square = [none(simd); 64];
    for (row, words) in square.iter_mut().zip(words.chunks_exact(Row::<S>::LEN)) {
        *row = Row::<S>::from_slice(simd, words);
    }
    transpose(simd, &mut square);
    square
}

/// Takes a square apart into the word of each lane.
#[inline(always)]
pub(super) fn write_words<S: Simd>(simd: S, square: &mut Square<S>, words: &mut [u64]) {
    transpose(simd, square);
    for (row, words) in square.iter().zip(words.chunks_exact_mut(Row::<S>::LEN)) {
        row.store_slice(words);
    }
}

/// Changes between rows and words, by exchanging ever smaller blocks across the diagonal.
fn transpose<S: Simd>(simd: S, square: &mut Square<S>) {
    simd.vectorize(
        #[inline(always)]
        || {
            exchange::<S, 32>(square);
            exchange::<S, 16>(square);
            exchange::<S, 8>(square);
            exchange::<S, 4>(square);
            exchange::<S, 2>(square);
            exchange::<S, 1>(square);
        },
    );
}

#[inline(always)]
fn exchange<S: Simd, const WIDTH: usize>(square: &mut Square<S>) {
    let low_halves = u64::MAX / ((1 << WIDTH) + 1);
    for pair in 0..32 {
        let upper = pair / WIDTH * 2 * WIDTH + pair % WIDTH;
        let swapped = (square[upper] >> WIDTH as u32 ^ square[upper + WIDTH]) & low_halves;
        square[upper] ^= swapped << WIDTH as u32;
        square[upper + WIDTH] ^= swapped;
    }
}
