//! Sets of small numbers as bits: number 64w + i is bit i of word w.

/// The 64 bits from `bit` on. Bits past the end are zero.
#[inline(always)]
pub fn word_at(words: &[u64], bit: usize) -> u64 {
    match words.get(bit / 64..) {
        Some(&[low, high, ..]) => ((u128::from(high) << 64 | u128::from(low)) >> (bit % 64)) as u64,
        Some(&[low]) => low >> (bit % 64),
        _ => 0,
    }
}

/// Whether a bit is set.
#[inline(always)]
pub fn get(words: &[u64], bit: usize) -> bool {
    words[bit / 64] >> (bit % 64) & 1 == 1
}

/// Sets a bit.
#[inline(always)]
pub fn set(words: &mut [u64], bit: usize) {
    words[bit / 64] |= 1 << (bit % 64);
}

/// Sets a range of bits.
#[inline]
pub fn set_range(words: &mut [u64], bits: std::ops::Range<usize>) {
    for (at, word) in words.iter_mut().enumerate().take(bits.end.div_ceil(64)).skip(bits.start / 64) {
        *word |= u64::MAX << bits.start.saturating_sub(64 * at)
            & u64::MAX >> (64 * at + 64).saturating_sub(bits.end);
    }
}

/// `word` moved up by `shift` mod 64 bits, with the top of `below` coming in.
#[inline(always)]
pub fn shifted(below: u64, word: u64, shift: u32) -> u64 {
    word << (shift % 64) | below >> 1 >> (63 - shift % 64)
}

/// A set that fits in one number.
pub trait Word: Copy {
    /// Removes the lowest set bit, and gives its place.
    fn pop_lowest(&mut self) -> Option<usize>;
}

macro_rules! words {
    ($($word:ty),*) => {$(
        impl Word for $word {
            #[inline(always)]
            fn pop_lowest(&mut self) -> Option<usize> {
                let place = (*self != 0).then(|| self.trailing_zeros() as usize);
                *self &= self.wrapping_sub(1);
                place
            }
        }
    )*};
}

words!(u64, u128);

/// The places of the set bits of one word, in increasing order.
#[inline(always)]
pub fn ones_of(mut word: impl Word) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || word.pop_lowest())
}

/// The places of the set bits, in increasing order.
#[inline(always)]
pub fn ones(words: &[u64]) -> impl Iterator<Item = usize> {
    words.iter().enumerate().flat_map(|(at, &word)| ones_of(word).map(move |bit| 64 * at + bit))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn two_words_act_as_one_wide_word(low: u64, high: u64, shift in 0..64_u32) {
            let wide = u128::from(high) << 64 | u128::from(low);
            let places = Vec::from_iter((0..128).filter(|place| wide >> place & 1 == 1));
            prop_assert_eq!(&Vec::from_iter(ones_of(wide)), &places);
            prop_assert_eq!(&Vec::from_iter(ones(&[low, high])), &places);
            prop_assert_eq!(shifted(low, high, shift), (wide << shift >> 64) as u64);
            prop_assert_eq!(word_at(&[low, high], shift as usize), (wide >> shift) as u64);
        }
    }
}
