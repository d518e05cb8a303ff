//! MARK-t from the digits of the heap in base t.
//!
//! A heap is small if it ends in a run of odd length of a digit below t - 1, and that digit is its value.
//! Every other heap is big, and its value, t - 1 or t, follows from one big heap with a digit fewer.

use mexlab_core::{Budget, Result, UBig, ops::DivRemAssign};

/// A number by its digits, highest first. Zero is the one digit 0.
struct Digits {
    digits: Vec<u32>,
    base: u32,
}

impl Digits {
    fn new(number: &UBig, base: u32) -> Self {
        let (mut rest, mut digits, wide) = (number.clone(), Vec::new(), u64::from(base));
        let places = u64::MAX.ilog(wide);
        while !rest.is_zero() {
            let mut word = rest.div_rem_assign(wide.pow(places));
            for _ in 0..places {
                digits.push((word % wide) as u32);
                word /= wide;
            }
        }
        digits.resize(digits.iter().rposition(|&digit| digit > 0).map_or(1, |top| top + 1), 0);
        digits.reverse();
        Self { digits, base }
    }

    fn last(&self) -> u32 {
        self.digits[self.digits.len() - 1]
    }

    fn is_small(&self) -> bool {
        let last = self.last();
        last < self.base - 1 && self.digits.iter().rev().take_while(|&&digit| digit == last).count() % 2 == 1
    }

    /// Goes down to the next number that ends in t - 1, unless this one has a single digit.
    fn borrow(&mut self) -> bool {
        let Some(at) = self.digits[..self.digits.len() - 1].iter().rposition(|&digit| digit > 0) else {
            return false;
        };
        self.digits[at] -= 1;
        self.digits[at + 1..].fill(self.base - 1);
        if self.digits[0] == 0 {
            self.digits.remove(0);
        }
        true
    }

    /// Goes down to the largest big number at or below this one, if there is one.
    fn descend_to_big(&mut self) -> bool {
        while self.is_small() {
            match &mut self.digits[..] {
                // Of the lower last digits, only one that lengthens a run can make the number big.
                [.., before, last] if *before < *last => *last = *before,
                _ => return self.borrow(),
            }
        }
        true
    }
}

pub(super) fn nim_value(t: u32, heap: &UBig, budget: &Budget) -> Result<u32> {
    let (mut number, mut flipped) = (Digits::new(heap, t), false);
    if number.is_small() {
        return Ok(number.last());
    }
    loop {
        if number.last() != t - 1 {
            flipped ^= number.borrow();
        }
        number.digits.pop();
        if number.digits.is_empty() || !number.descend_to_big() {
            return Ok(t - 1 + u32::from(flipped));
        }
        flipped = !flipped;
        if number.digits.len() % 256 == 0 {
            budget.check()?;
        }
    }
}

/// Whether the mover loses in misère play: as in normal play, but for 0 and the powers of t.
pub(super) fn loses_misere(t: u32, heap: &UBig) -> bool {
    let number = Digits::new(heap, t);
    let power = number.digits[0] == 1 && number.digits[1..].iter().all(|&digit| digit == 0);
    !heap.is_zero() && (number.is_small() && number.last() == 0) != power
}
