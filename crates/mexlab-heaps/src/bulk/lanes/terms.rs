//! The first terms of the games in the lanes.
//!
//! # Idea
//! The heaps of each nim-value are chosen in turn, among those that no lower value has taken. The values are kept
//! in Gray code: 0, 1, 11, 10, 110, ... From one value to the next only one digit changes, so that digit is
//! flipped in all heaps that are still free.
//!
//! In an ordinary game the heaps of value 1 are those of value 0, a least move later. So the terms repeat from the
//! same heap on if 0 and 2 share a code. The codes are then 0, 1, 0, 10, 11, 111, ..., which often saves a digit.

use fearless_simd::Simd;
use mexlab_checker::{Boundary, Sequence};

use super::{
    moves::{GROUP, Group, Moves, complement},
    row::{DIGITS, Number, Row, all_if, any, none},
};
use crate::bulk::Question;

/// The buffers only grow, and are not cleared between walks.
pub(super) struct Terms<S: Simd> {
    simd: S,
    question: Question,
    /// The groups of a plane below heap 0.
    below: usize,
    /// The groups from heap 0 on.
    groups: usize,
    /// The plane of the losing heaps.
    losing: Vec<Group<S>>,
    /// The plane of the latest value above 0.
    plane: Vec<Group<S>>,
    /// By heap, the games in which no value has taken it yet.
    free: Vec<Group<S>>,
    /// The digits of the nim-values, one after another, each with a row for every heap.
    digits: Vec<Group<S>>,
    digits_used: usize,
}

/// The first `len` groups of a buffer, whatever they hold.
#[inline(always)]
fn lengthened<S: Simd>(simd: S, groups: &mut Vec<Group<S>>, len: usize) -> &mut [Group<S>] {
    if groups.len() < len {
        groups.resize(len, [none(simd); GROUP]);
    }
    &mut groups[..len]
}

impl<S: Simd> Terms<S> {
    pub fn new(simd: S, question: Question) -> Self {
        let (losing, plane, free, digits) = Default::default();
        Self { simd, question, below: 0, groups: 0, losing, plane, free, digits, digits_used: 0 }
    }

    /// Computes the terms of `heaps` heaps, which are whole groups, and returns the largest of each game. No game
    /// has more than `most_moves` moves, so none has a larger value.
    #[inline(always)]
    pub fn walk(&mut self, moves: &Moves<S>, most_moves: usize, heaps: usize) -> Number<S> {
        self.below = moves.reach();
        self.groups = heaps / GROUP;
        self.digits_used = 0;
        self.find_losing(moves);
        let mut maxima = [none(self.simd); DIGITS];
        maxima[0] = moves.used();
        if self.question.sequence == Sequence::Outcomes || most_moves == 1 {
            return maxima;
        }
        self.digits_used = 1;
        for value in 1..most_moves {
            let higher = self.take(moves, value);
            if !any(self.simd, higher) {
                break;
            }
            self.digits_used = self.digits_used.max(self.flipped_digit(value) + 1);
            for (digit, games) in maxima[..=(value + 1).ilog2() as usize].iter_mut().enumerate() {
                *games = if (value + 1) >> digit & 1 == 1 { *games | higher } else { *games & !higher };
            }
        }
        maxima
    }

    fn is_paired(&self) -> bool {
        self.question.boundary == Boundary::Wall && !self.question.misere
    }

    /// Whether the heaps below 0 count as having this value.
    fn is_below(&self, value: usize) -> bool {
        self.question.boundary == Boundary::Sink && value == usize::from(self.question.misere)
    }

    /// The digit in which the code of the next value differs from that of this one.
    fn flipped_digit(&self, value: usize) -> usize {
        value.saturating_sub(self.is_paired().into()).trailing_ones() as usize
    }

    /// Fills the plane of the value 0.
    #[inline(always)]
    fn find_losing(&mut self, moves: &Moves<S>) {
        let is_below = self.is_below(0);
        // Under misère play a heap with no move is won, and so is left for the next value.
        let needs_move = self.question.misere && self.question.boundary == Boundary::Wall;
        let losing = lengthened(self.simd, &mut self.losing, self.below + self.groups);
        losing[..self.below].fill([all_if(self.simd, is_below); GROUP]);
        for group in 0..self.groups {
            let free = if needs_move { moves.movable(GROUP * group) } else { [moves.used(); GROUP] };
            let (earlier, later) = losing.split_at_mut(self.below + group);
            later[0] = moves.choose(earlier.as_flattened(), free, too_long(group, is_below));
        }
    }

    /// Chooses the heaps of `value`, which is not 0, and flips a digit of those that are left. Returns the games
    /// that have a higher value.
    #[inline(always)]
    fn take(&mut self, moves: &Moves<S>, value: usize) -> Row<S> {
        let Self { simd, below, groups, .. } = *self;
        let (is_below, is_paired) = (self.is_below(value), self.is_paired() && value == 1);
        let digit = self.flipped_digit(value);
        let plane = lengthened(simd, &mut self.plane, below + groups);
        let free = lengthened(simd, &mut self.free, groups);
        lengthened(simd, &mut self.digits, (digit + 1) * groups);
        plane[..below].fill([all_if(simd, is_below); GROUP]);
        // A new digit is 0, whatever its buffer holds.
        let known = all_if(simd, digit < self.digits_used);
        let mut higher = none(simd);
        for (group, free) in free.iter_mut().enumerate() {
            let mut left = if value == 1 { complement::<S>(self.losing[below + group]) } else { *free };
            if value == 1 {
                self.digits[group] = left;
            }
            let chosen = if is_paired {
                moves.pair(self.losing[..=below + group].as_flattened())
            } else {
                let (earlier, later) = plane.split_at_mut(below + group);
                later[0] = moves.choose(earlier.as_flattened(), left, too_long(group, is_below));
                later[0]
            };
            for (heap, digit) in self.digits[digit * groups + group].iter_mut().enumerate() {
                left[heap] &= !chosen[heap];
                *digit = *digit & known ^ left[heap];
                higher |= left[heap];
            }
            *free = left;
        }
        higher
    }

    /// By heap, the games in which it loses.
    pub fn outcomes(&self) -> &[Row<S>] {
        self.losing[self.below..][..self.groups].as_flattened()
    }

    /// Each digit of the terms in turn, by heap.
    pub fn digits(&self) -> &[Row<S>] {
        match self.digits_used {
            0 => self.outcomes(),
            digits => self.digits[..digits * self.groups].as_flattened(),
        }
    }
}

/// The least move that leads from this group only to heaps below 0, unless those are chosen.
#[inline(always)]
fn too_long(group: usize, are_chosen_below: bool) -> usize {
    if are_chosen_below { usize::MAX } else { GROUP * (group + 1) }
}
