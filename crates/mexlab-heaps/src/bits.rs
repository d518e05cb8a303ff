//! Bits packed into words from the lowest bit up.

/// The 64 bits from `bit` on. Bits past the end are zero.
#[inline(always)]
pub(crate) fn word_at(words: &[u64], bit: usize) -> u64 {
    match words.get(bit / 64..) {
        Some(&[low, high, ..]) => ((u128::from(high) << 64 | u128::from(low)) >> (bit % 64)) as u64,
        Some(&[low]) => low >> (bit % 64),
        _ => 0,
    }
}

#[inline(always)]
pub(crate) fn get(words: &[u64], bit: usize) -> bool {
    words[bit / 64] >> (bit % 64) & 1 == 1
}

#[inline(always)]
pub(crate) fn set(words: &mut [u64], bit: usize) {
    words[bit / 64] |= 1 << (bit % 64);
}

pub(crate) fn set_range(words: &mut [u64], bits: std::ops::Range<usize>) {
    for (at, word) in words.iter_mut().enumerate().take(bits.end.div_ceil(64)).skip(bits.start / 64) {
        *word |= u64::MAX << bits.start.saturating_sub(64 * at)
            & u64::MAX >> (64 * at + 64).saturating_sub(bits.end);
    }
}

/// The places of the set bits of one word, in increasing order.
#[inline(always)]
pub(crate) fn ones_of(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        place
    })
}

/// The places of the set bits, in increasing order.
#[inline(always)]
pub(crate) fn ones(words: &[u64]) -> impl Iterator<Item = usize> {
    words.iter().enumerate().flat_map(|(at, &word)| ones_of(word).map(move |bit| 64 * at + bit))
}
