//! The table of an infinite game as [`masks`] keeps it, whose header gives the idea and the cost.
//!
//! A segment of heaps that no move may reach stands before heap 0, so that no move needs a bounds check.

use fearless_simd::Level;

use crate::kernel::masks::{self, Masks, NOWHERE, WIDTH};

/// The most heaps that are added at once. Moves at least this long are applied on all threads.
const SEGMENT: usize = 1 << 14;

/// The cycles of a segment, where the moves are so many that it must be shorter.
const PATIENCE: f64 = 2e8;

/// A copy of the values, in which heap 0 stands at `SEGMENT`.
pub(super) struct Masked {
    groups: Vec<u8>,
    places: Vec<u8>,
    used: usize,
}

impl Masked {
    pub fn new() -> Self {
        Self { groups: vec![NOWHERE; SEGMENT], places: vec![0; SEGMENT], used: 0 }
    }

    /// Adds a segment to `values`, which ends at a whole block, but not past `end`, which does too. Adds nothing
    /// once the values are too large.
    pub fn extend(&mut self, moves: &[usize], values: &mut Vec<u32>, end: usize) {
        let start = values.len();
        let fresh = &values[self.groups.len() - SEGMENT..];
        self.used = fresh.iter().fold(self.used, |used, &value| used.max(value as usize / 16 + 1));
        if 16 * self.used > masks::MOST_VALUES {
            return;
        }
        self.groups.extend(fresh.iter().map(|&value| masks::split(value).0));
        self.places.extend(fresh.iter().map(|&value| masks::split(value).1));

        let length = ((PATIENCE / masks::cost(moves, 16 * self.used)) as usize + 1).next_multiple_of(WIDTH);
        let end = end.min(start + length.min(SEGMENT));
        self.groups.resize(SEGMENT + end, 0);
        self.places.resize(SEGMENT + end, 0);
        let mut table = Masks {
            level: Level::new(),
            groups: &mut self.groups,
            places: &mut self.places,
            used: self.used,
        };
        let filled = table.fill(&moves[..moves.partition_point(|&step| step < end)], SEGMENT + start);
        self.used = table.used;
        self.groups.truncate(filled);
        let added = self.groups.iter().zip(&self.places).skip(SEGMENT + start);
        values.extend(added.map(|(&group, &place)| masks::join(group, place)));
    }
}
