//! The mex rule on 64 heaps at once, for games with many nim-values.
//!
//! # Idea
//! Each heap gathers a mask with a bit for the value of each option, and its own value is the first bit that is
//! missing. A value v is kept as its *group* v / 16 and its *place* v % 16, because a vector can look up a table
//! of sixteen bytes in one step. Two lookups turn the places into bits, and one lookup for each group picks the
//! heaps whose bits belong there.
//!
//! # Layout
//! ```text
//! groups, places:  a byte of each for every heap
//!
//! masks of a block:      heap 0   heap 1   ...   heap 63
//!   row 0, values 0-7  [  byte  |  byte  | ... |  byte  ]
//!   row 1, values 8-15 [  byte  |  byte  | ... |  byte  ]    two rows to a group
//! ```
//!
//! # Cost
//! A move of 64 or more takes two loads for each pass of six groups, where planes would take one for every eight
//! values: about 3 + values / 16 cycles for a block. A shorter move takes 2 cycles for each heap.

use fearless_simd::{Level, Simd, dispatch, prelude::*};
use rayon::prelude::*;

/// The values must stay below this, so that no group is taken for [`NOWHERE`].
pub(crate) const MOST_VALUES: usize = 3840;

/// The group of a heap that no move may reach.
pub(crate) const NOWHERE: u8 = u8::MAX;

/// The heaps in a block. Shorter moves are applied to one heap at a time.
pub(crate) const WIDTH: usize = 64;

/// A power of two above every value that a block can reach, so that indexing by one needs no bounds check.
const STAMPS: usize = 1 << 12;

/// The fewest blocks that are worth handing to a thread.
const TILE: usize = 16;

/// Moves applied to each block of a tile before the next ones are. Their sources overlap and stay in cache.
const BATCH: usize = 24;

/// The groups in one pass over the moves. Their masks fit the registers of every processor.
const PASS: usize = 6;

/// For each heap of a block, which of eight values its options have.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Seen([u8; WIDTH]);

const NONE_SEEN: Seen = Seen([0; WIDTH]);

/// A table of values.
pub(crate) struct Masks<'a> {
    pub level: Level,
    pub groups: &'a mut [u8],
    pub places: &'a mut [u8],
    /// At least the number of groups that the moves can reach.
    pub used: usize,
}

/// A value as its group and its place.
#[inline(always)]
pub(crate) fn split(value: u32) -> (u8, u8) {
    ((value / 16) as u8, (value % 16) as u8)
}

#[inline(always)]
pub(crate) fn join(group: u8, place: u8) -> u32 {
    16 * u32::from(group) + u32::from(place)
}

/// Roughly the cycles that a heap takes under these moves, with this many different values.
pub(crate) fn cost(moves: &[usize], values: usize) -> f64 {
    let near = moves.partition_point(|&step| step < WIDTH);
    20.0 + 2.0 * near as f64 + (moves.len() - near) as f64 * (3.0 + values as f64 / 16.0) / WIDTH as f64
}

impl Masks<'_> {
    /// Fills the table from `from` on, which is whole blocks and has the longest move before it. Returns how far
    /// it got: it stops before a block with a value that is too large.
    pub fn fill(&mut self, moves: &[usize], from: usize) -> usize {
        let end = self.groups.len();
        let rows = 2 * self.used.max(1);
        let (within, far) = moves.split_at(moves.partition_point(|&step| step < end - from));
        let (near, middle) = within.split_at(within.partition_point(|&step| step < WIDTH));
        let mut seen = vec![NONE_SEEN; (end - from) / WIDTH * rows];

        let tile = (seen.len() / rows).div_ceil(rayon::current_num_threads()).max(TILE);
        seen.par_chunks_mut(tile * rows).enumerate().for_each(|(index, seen)| {
            let heaps = (from + index * tile * WIDTH..).step_by(WIDTH);
            dispatch!(self.level, simd => for batch in far.chunks(BATCH) {
                for (heap, seen) in heaps.clone().zip(seen.chunks_exact_mut(rows)) {
                    self.gather(simd, batch, heap, seen);
                }
            });
        });

        let mut block = Vec::new();
        let mut stamps = vec![usize::MAX; STAMPS];
        dispatch!(self.level, simd => {
            for (heap, from_afar) in (from..).step_by(WIDTH).zip(seen.chunks_exact(rows)) {
                block.clear();
                block.extend_from_slice(from_afar);
                // The rows after the last group end the search for a value that is not seen.
                block.resize(2 * self.used + WIDTH / 8 + 3, NONE_SEEN);
                self.gather(simd, middle, heap, &mut block);
                self.finish(&block, near, heap, &mut stamps);
                self.used = self.used.max(usize::from(self.groups[heap..heap + WIDTH].iter().fold(0, |a, &b| b.max(a))) + 1);
                if 16 * self.used > MOST_VALUES {
                    return heap;
                }
            }
            end
        })
    }

    /// Writes the values of the block at `first`, given all that the moves past `near` reach.
    #[inline(always)]
    fn finish(&mut self, seen: &[Seen], near: &[usize], first: usize, stamps: &mut [usize]) {
        let mut full_rows = [0_u16; WIDTH];
        let mut still_full = [u8::MAX; WIDTH];
        for row in &seen[..2 * self.used] {
            for ((count, full), byte) in full_rows.iter_mut().zip(&mut still_full).zip(row.0) {
                *full &= byte;
                *count += u16::from(*full == u8::MAX);
            }
        }
        // The values of the block before, and then of this one.
        let mut values = [0; 2 * WIDTH];
        let earlier = self.groups[first - WIDTH..first].iter().zip(&self.places[first - WIDTH..first]);
        values.iter_mut().zip(earlier).for_each(|(value, (&group, &place))| *value = join(group, place));
        for lane in 0..WIDTH {
            for step in near {
                stamps[values[(WIDTH + lane - step) % (2 * WIDTH)] as usize % STAMPS] = first + lane;
            }
            let mut row = usize::from(full_rows[lane]);
            let mut unseen = !seen[row].0[lane];
            values[WIDTH + lane] = loop {
                while unseen == 0 {
                    row += 1;
                    unseen = !seen[row].0[lane];
                }
                let value = 8 * row + unseen.trailing_zeros() as usize;
                if stamps[value] != first + lane {
                    break value as u32;
                }
                unseen &= unseen - 1;
            };
        }
        let later = self.groups[first..first + WIDTH].iter_mut().zip(&mut self.places[first..first + WIDTH]);
        later.zip(&values[WIDTH..]).for_each(|((group, place), &value)| (*group, *place) = split(value));
    }

    /// Notes the values that these moves reach from the block at `heap`. All lead before that block.
    #[inline(always)]
    fn gather<S: Simd>(&self, simd: S, moves: &[usize], heap: usize, seen: &mut [Seen]) {
        for (first, seen) in (0..).step_by(PASS).zip(seen[..2 * self.used].chunks_mut(2 * PASS)) {
            match seen.len() / 2 {
                1 => self.pass::<S, 1>(simd, moves, heap, first, seen),
                2 => self.pass::<S, 2>(simd, moves, heap, first, seen),
                3 => self.pass::<S, 3>(simd, moves, heap, first, seen),
                4 => self.pass::<S, 4>(simd, moves, heap, first, seen),
                5 => self.pass::<S, 5>(simd, moves, heap, first, seen),
                _ => self.pass::<S, PASS>(simd, moves, heap, first, seen),
            }
        }
    }

    /// The same for `N` groups from group `first` on.
    #[inline(always)]
    fn pass<S: Simd, const N: usize>(
        &self,
        simd: S,
        moves: &[usize],
        heap: usize,
        first: usize,
        seen: &mut [Seen],
    ) {
        let width = S::u8s::LEN;
        let seen = &mut seen.as_chunks_mut::<2>().0[..N];
        let all_groups = &self.groups[..];
        let all_places = &self.places[..self.groups.len()];
        for offset in (0..WIDTH).step_by(width) {
            let mut sums = [[S::u8s::splat(simd, 0); 2]; N];
            for step in moves {
                let source = heap + offset - step;
                let groups =
                    (S::u8s::from_slice(simd, &all_groups[source..source + width]) - first as u8).min(15);
                let places = S::u8s::from_slice(simd, &all_places[source..source + width]);
                let bits = [look_up(simd, &BITS[0], places), look_up(simd, &BITS[1], places)];
                for (sums, picker) in sums.iter_mut().zip(&PICKERS) {
                    let picked = look_up(simd, picker, groups);
                    *sums = [sums[0] | bits[0] & picked, sums[1] | bits[1] & picked];
                }
            }
            for (sum, seen) in sums.as_flattened().iter().zip(seen.as_flattened_mut()) {
                let bytes = &mut seen.0[offset..][..width];
                (*sum | S::u8s::from_slice(simd, bytes)).store_slice(bytes);
            }
        }
    }
}

/// Tables of sixteen bytes, each repeated to fill a vector. Table t has `entry(t, index)`.
macro_rules! tables {
    ($count:expr, |$table:ident, $index:ident| $entry:expr) => {{
        let (mut tables, mut at) = ([NONE_SEEN; $count], 0);
        while at < $count * WIDTH {
            let ($table, $index) = (at / WIDTH, at % 16);
            tables[$table].0[at % WIDTH] = $entry;
            at += 1;
        }
        tables
    }};
}

/// By place in a group, its bit in the first row and in the second.
static BITS: [Seen; 2] = tables!(2, |row, place| if place / 8 == row { 1 << (place % 8) } else { 0 });

/// For each group of a pass, all ones at its own number.
static PICKERS: [Seen; PASS] = tables!(PASS, |own, group| if group == own { u8::MAX } else { 0 });

#[inline(always)]
fn look_up<S: Simd>(simd: S, table: &Seen, indices: S::u8s) -> S::u8s {
    S::u8s::from_slice(simd, &table.0[..S::u8s::LEN]).swizzle_dyn_within_blocks(indices)
}
