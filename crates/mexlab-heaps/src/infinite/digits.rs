//! A table of nim-values as binary digits, so that a few small values take a few bits for each heap.
//!
//! # Layout
//! ```text
//! values     0 0 1 1 2 2 3 3 4
//! plane 0    0 0 1 1 0 0 1 1 0      a word for 64 heaps
//! plane 1    0 0 0 0 1 1 1 1 0
//! plane 2    0 0 0 0 0 0 0 0 1
//! ```

use std::ops::Range;

use fearless_simd::{Level, dispatch};

use crate::kernel::or_into;

/// The memory for each heap of a table of few values: its digits, and the layers of the stage in hand.
pub(super) const BYTES_A_VALUE: f64 = 2.0;

#[derive(Default)]
pub(super) struct Digits {
    planes: Vec<Vec<u64>>,
    /// The heaps that it holds: whole words.
    pub heaps: usize,
}

impl Digits {
    /// Adds heaps of value 0 up to `end`.
    pub fn grow(&mut self, end: usize) {
        self.heaps = end;
        self.planes.iter_mut().for_each(|plane| plane.resize(end / 64, 0));
    }

    fn make_room_for(&mut self, value: u32) {
        let digits = (u32::BITS - value.leading_zeros()) as usize;
        self.planes.resize_with(self.planes.len().max(digits), || vec![0; self.heaps / 64]);
    }

    /// Adds those of a table's heaps that it does not hold yet.
    pub fn catch_up(&mut self, values: &[u32]) {
        let Some(new) = values.get(self.heaps..) else { return };
        let first = self.heaps / 64;
        self.grow(values.len());
        self.make_room_for(new.iter().copied().max().unwrap_or(0));
        for (digit, plane) in self.planes.iter_mut().enumerate() {
            for (word, values) in plane[first..].iter_mut().zip(new.as_chunks::<64>().0) {
                *word = values.iter().rev().fold(0, |word, value| word << 1 | u64::from(value >> digit & 1));
            }
        }
    }

    /// Gives a value to the heaps of a layer that starts at heap `from`. They had 0.
    pub fn set(&mut self, value: u32, from: usize, layer: &[u64]) {
        self.make_room_for(value);
        for (_, plane) in self.planes.iter_mut().enumerate().filter(|(digit, _)| value >> digit & 1 == 1) {
            or_into(&mut plane[from / 64..], layer);
        }
    }

    /// Writes which of the first heaps have a value.
    pub fn layer(&self, value: u32, layer: &mut [u64]) {
        layer.fill(if value >> self.planes.len() == 0 { u64::MAX } else { 0 });
        for (digit, plane) in self.planes.iter().enumerate() {
            let flip = if value >> digit & 1 == 1 { 0 } else { u64::MAX };
            layer.iter_mut().zip(plane).for_each(|(word, digits)| *word &= digits ^ flip);
        }
    }

    /// Adds the values of some whole words of heaps to a list.
    pub fn read(&self, heaps: Range<usize>, values: &mut Vec<u32>) {
        let before = values.len();
        values.resize(before + heaps.len(), 0);
        dispatch!(Level::new(), _ => {
            for (digit, plane) in self.planes.iter().enumerate() {
                for (values, word) in values[before..].as_chunks_mut::<64>().0.iter_mut().zip(plane.iter().skip(heaps.start / 64)) {
                    for (heap, value) in values.iter_mut().enumerate() {
                        *value |= ((word >> heap) as u32 & 1) << digit;
                    }
                }
            }
        });
    }
}
