//! The moves of a take-and-break game.

use std::fmt;

use mexlab_core::{Result, Text, UBig};

use crate::table::Proof;

/// The most digits that a code may have after its point.
const MAX_DIGITS: usize = 10_000;

/// An octal game, or Grundy's game.
///
/// Digit k of a code says what may remain of a heap when k tokens are taken: 1 for nothing, 2 for one heap
/// and 4 for two, added up.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TakeAndBreak {
    digits: Vec<u8>,
    /// Whether the two parts of a split must differ.
    pub(super) unequal: bool,
}

impl TakeAndBreak {
    /// The theorem by which its values are proved to repeat.
    pub(super) fn proof(&self) -> Proof {
        if self.unequal { Proof::UnequalSplits } else { Proof::GuySmith(self.largest_take()) }
    }

    /// Grundy's game: split a heap into two unequal heaps.
    pub fn grundy() -> Self {
        Self { digits: vec![4], unequal: true }
    }

    /// Reads a code such as `0.77`, `.6` or `4.07`.
    pub fn octal(code: Text) -> Result<Self> {
        // The raised point of Winning Ways arrives as a star.
        let Some(point) = code.as_str().find(['.', '*']) else {
            return Err(code.error("an octal code needs its point").with_help("write it like 0.77 or 4.07"));
        };
        let (whole, rest) = (code.slice(0..point), code.skip(point + 1));
        if !["", "0", "4"].contains(&whole.as_str()) {
            return Err(whole.error("the digit before the point must be 0 or 4: taking nothing must split"));
        }
        if let Some((at, bad)) = rest.as_str().char_indices().find(|(_, digit)| !digit.is_digit(8)) {
            let place = rest.slice(at..at + bad.len_utf8());
            return Err(place.error(format!("the digits of an octal code are 0 to 7, and `{place}` is not")));
        }
        if rest.len() > MAX_DIGITS {
            return Err(code.error("this code is past the limit of 10,000 digits"));
        }
        if whole.is_empty() && rest.is_empty() {
            return Err(code.error("an octal code needs a digit"));
        }
        let later = rest.as_str().trim_end_matches('0').bytes().map(|digit| digit - b'0');
        let first = if whole.as_str() == "4" { 4 } else { 0 };
        Ok(Self { digits: [first].into_iter().chain(later).collect(), unequal: false })
    }

    /// The most tokens that a move takes.
    pub(super) fn largest_take(&self) -> usize {
        self.digits.len() - 1
    }

    /// The numbers of tokens that may be taken so as to leave this many heaps.
    pub(super) fn takes(&self, heaps_left: u8) -> Vec<usize> {
        (0..self.digits.len()).filter(|&take| self.digits[take] >> heaps_left & 1 == 1).collect()
    }

    /// The largest that the smaller part can be when `rest` tokens are split.
    pub(super) fn half(&self, rest: usize) -> usize {
        rest.saturating_sub(self.unequal.into()) / 2
    }

    /// Visits each option of `heap` as two parts, the smaller first. A part of 0 is no heap.
    pub(super) fn for_each_option(&self, heap: usize, mut visit: impl FnMut(usize, usize)) {
        for (take, digit) in self.digits.iter().enumerate().take(heap + 1) {
            let rest = heap - take;
            if digit & if rest == 0 { 1 } else { 2 } != 0 {
                visit(0, rest);
            }
            if digit & 4 != 0 {
                (1..=self.half(rest)).for_each(|part| visit(part, rest - part));
            }
        }
    }

    /// The options of `heap` as the heaps left, but for splits whose smaller part is past `reach`.
    pub(super) fn options(&self, heap: &UBig, reach: usize) -> Vec<Vec<UBig>> {
        let mut options = Vec::new();
        for (take, digit) in self.digits.iter().enumerate().take_while(|(take, _)| UBig::from(*take) <= *heap)
        {
            let rest = heap - take;
            if digit & if rest.is_zero() { 1 } else { 2 } != 0 {
                options.push(vec![rest.clone()]);
            }
            if digit & 4 != 0 {
                let half = usize::try_from(&rest).map_or(reach, |rest| self.half(rest).min(reach));
                options.extend((1..=half).map(|part| vec![part.into(), &rest - part]));
            }
        }
        options
    }

    /// The nim-values of the heaps below `len`, straight from the rules.
    pub fn plain_values(&self, len: usize) -> Vec<u32> {
        let (mut values, mut seen) = (Vec::<u32>::new(), vec![usize::MAX; 2]);
        for heap in 0..len {
            self.for_each_option(heap, |a, b| seen[(values[a] ^ values[b]) as usize] = heap);
            let mex = seen.iter().take_while(|&&stamp| stamp == heap).count();
            seen.resize(seen.len().max((mex + 1).next_power_of_two()), usize::MAX);
            values.push(mex as u32);
        }
        values
    }
}

impl fmt::Display for TakeAndBreak {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.unequal {
            return f.write_str("grundy");
        }
        let later: String = self.digits[1..].iter().map(u8::to_string).collect();
        write!(f, "octal({}.{later:0<1})", self.digits[0])
    }
}
