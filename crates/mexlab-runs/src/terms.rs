//! The terms of a sequence that is held in steps: one by one, in blocks, or counted.

use mexlab_checker::{Letter, Step};
use mexlab_core::{
    IBig, Result, UBig,
    ops::{DivRem, UnsignedAbs},
};

use crate::steps::{self, Counted};

/// The terms that are handed over at a time.
const BATCH: usize = 1 << 14;

/// A sequence: `lead`, and then `cycle` for ever, with each letter written `scale` times.
///
/// With an empty cycle only the lead is known, and no later term may be asked for.
#[derive(Clone, Debug)]
pub struct Terms {
    pub(crate) lead: Vec<Step>,
    pub(crate) cycle: Vec<Step>,
    pub(crate) scale: UBig,
    lead_length: UBig,
    cycle_length: UBig,
}

fn count(steps: &[Step], counted: Counted) -> UBig {
    steps::count(steps, counted).unsigned_abs()
}

impl Terms {
    pub(crate) fn new(lead: Vec<Step>, cycle: Vec<Step>) -> Self {
        let [lead_length, cycle_length] = [&lead, &cycle].map(|steps| count(steps, Counted::All));
        Self { lead, cycle, scale: UBig::ONE, lead_length, cycle_length }
    }

    /// The steps that hold a letter, its place among them, and the number of whole cycles before them.
    fn place_of(&self, letter: UBig) -> (&[Step], IBig, Option<UBig>) {
        if letter < self.lead_length || self.cycle.is_empty() {
            return (&self.lead, letter.into(), None);
        }
        let (laps, place) = (letter - &self.lead_length).div_rem(&self.cycle_length);
        (&self.cycle, place.into(), Some(laps))
    }

    /// The term at an index.
    pub fn at(&self, index: &UBig) -> Letter {
        let (steps, place, _) = self.place_of(index / &self.scale);
        steps::letter(steps, &place).expect("the terms reach this far")
    }

    /// How many of the first `end` terms are this letter.
    pub fn count_below(&self, letter: Letter, end: &UBig) -> UBig {
        let (whole, rest) = end.div_rem(&self.scale);
        let (steps, place, laps) = self.place_of(whole);
        let only = Counted::Only(letter);
        let before =
            laps.map_or(UBig::ZERO, |laps| count(&self.lead, only) + laps * count(&self.cycle, only));
        let begun = if !rest.is_zero() && self.at(end) == letter { rest } else { UBig::ZERO };
        (before + count(&steps::split(steps, &place).0, only)) * &self.scale + begun
    }

    /// The index at which a letter stands for the time number `n`, counted from 0, if it does so often.
    pub fn index_of(&self, letter: Letter, n: &UBig) -> Option<UBig> {
        let [in_lead, in_cycle] =
            [&self.lead, &self.cycle].map(|steps| count(steps, Counted::Only(letter)) * &self.scale);
        let (laps, n) = match n >= &in_lead {
            true if in_cycle.is_zero() => return None,
            true => ((n - &in_lead) / &in_cycle, (n - &in_lead) % &in_cycle + &in_lead),
            false => (UBig::ZERO, n.clone()),
        };
        let end = (&self.lead_length + &self.cycle_length) * &self.scale;
        let index = steps::least_with(IBig::from(end) - 1_u8, |index| {
            self.count_below(letter, &(index.unsigned_abs() + 1_u8)) > n
        });
        Some(index.unsigned_abs() + laps * &self.cycle_length * &self.scale)
    }

    /// The largest letter that occurs.
    pub fn largest(&self) -> Letter {
        let mut largest = 0;
        for steps in [&self.lead, &self.cycle] {
            steps::for_each_block(steps, false, &mut |block, _| {
                largest = block.word.iter().copied().fold(largest, Letter::max)
            });
        }
        // A block that was cut may be shorter than its word.
        let occurs = |&letter: &Letter| {
            [&self.lead, &self.cycle].iter().any(|steps| !count(steps, Counted::Only(letter)).is_zero())
        };
        (0..=largest).rfind(occurs).unwrap_or(0)
    }

    /// How often a letter occurs in the cycle.
    pub(crate) fn count_in_cycle(&self, letter: Letter) -> UBig {
        count(&self.cycle, Counted::Only(letter))
    }

    /// Hands over `count` terms from the index `from` on, in batches.
    pub fn stream(
        &self,
        from: &UBig,
        count: u64,
        mut visit: impl FnMut(&[Letter]) -> Result<()>,
    ) -> Result<()> {
        let (first, skipped) = from.div_rem(&self.scale);
        let [begun, scale] = [&self.scale - skipped, self.scale.clone()]
            .map(|copies| u64::try_from(copies).unwrap_or(u64::MAX));
        let mut writer = Writer { batch: Vec::new(), left: count, copies: begun, scale, visit: &mut visit };
        let (steps, place, _) = self.place_of(first);
        writer.write(&steps::split(steps, &place).1)?;
        while writer.left > 0 && !self.cycle.is_empty() {
            writer.write(&self.cycle)?;
        }
        Ok(())
    }
}

struct Writer<'a> {
    batch: Vec<Letter>,
    /// The terms that are still wanted.
    left: u64,
    /// How often the next letter is written, and each one after it.
    copies: u64,
    scale: u64,
    visit: &'a mut dyn FnMut(&[Letter]) -> Result<()>,
}

impl Writer<'_> {
    fn write(&mut self, steps: &[Step]) -> Result<()> {
        let small = |number: &IBig| u64::try_from(number).unwrap_or(u64::MAX);
        for step in steps {
            match step {
                _ if self.left == 0 => break,
                Step::Write(block) => {
                    for (&letter, _) in
                        block.word.iter().cycle().zip(0..small(&block.length.constant).min(self.left))
                    {
                        self.letter(letter)?;
                    }
                }
                Step::Loop(inner) => {
                    for round in 0..small(&inner.count.constant) {
                        if self.left == 0 {
                            break;
                        }
                        self.write(&steps::round(inner, &round.into()))?;
                    }
                }
            }
        }
        Ok(())
    }

    fn letter(&mut self, letter: Letter) -> Result<()> {
        for _ in 0..std::mem::replace(&mut self.copies, self.scale).min(self.left) {
            self.batch.push(letter);
            self.left -= 1;
            if self.batch.len() == BATCH || self.left == 0 {
                (self.visit)(&self.batch)?;
                self.batch.clear();
            }
        }
        Ok(())
    }
}
