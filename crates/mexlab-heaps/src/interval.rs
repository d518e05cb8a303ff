//! Subtraction with every move from a to b, for ranges that are too long to list.
//!
//! In each stretch of a + b heaps the value starts at 0 and rises by one every a heaps. So the heaps of one value
//! form a block in each stretch, and the winning moves are found by cutting those blocks with the options.
//!
//! ```text
//! moves 2..5   heap   0 1 2 3 4 5 6 | 7 8 9 ...
//!              value  0 0 1 1 2 2 3 | 0 0 1 ...
//! ```

use std::fmt;

use mexlab_core::{Budget, Claim, Decision, Error, Known, Layout, Move, Result, Sink, UBig};

use crate::{
    genus::NimSum,
    period::Cycle,
    stream,
    sum::{Addition, HeapGame},
};

/// The game in which a move takes from `least` to `most` tokens.
#[derive(Clone, Debug)]
pub struct Interval {
    least: UBig,
    most: UBig,
    misere: bool,
}

impl Interval {
    /// The game under normal or misère play.
    pub fn new(least: UBig, most: UBig, misere: bool) -> Result<Self> {
        if least.is_zero() || least > most {
            return Err(Error::input("the moves must be positive, with the least one first"));
        }
        if &most / &least >= u32::MAX.into() {
            return Err(Error::input("the nim-values of this range are past the limit of 2^32"));
        }
        Ok(Self { least, most, misere })
    }

    /// The least period of the values, which is also that of the outcomes.
    pub fn cycle(&self) -> Known<Cycle> {
        Self::claim().of(Cycle::new(0_u8, self.period()))
    }

    fn claim() -> Claim {
        Claim::proved("closed-form").noting("by induction, for moves that form an interval")
    }

    fn period(&self) -> UBig {
        &self.least + &self.most
    }

    fn normal_value(&self, heap: &UBig) -> UBig {
        heap % self.period() / &self.least
    }

    fn value(&self, heap: &UBig) -> u32 {
        u32::try_from(NimSum::lone_value(self.normal_value(heap), self.misere)).unwrap_or(u32::MAX)
    }

    /// The options of `heap` are the heaps from the first of these up to, and without, the second.
    fn reach(&self, heap: &UBig) -> (UBig, UBig) {
        let end = heap + 1_u8;
        (heap - heap.min(&self.most), &end - (&end).min(&self.least))
    }

    /// The options of `heap` that have this normal value, from the largest down.
    fn options_of_value(&self, heap: &UBig, value: &UBig) -> impl Iterator<Item = UBig> + use<> {
        let (low, end) = self.reach(heap);
        let period = self.period();
        // The options are fewer than a period, so they meet at most two stretches.
        let earlier = &low - &low % &period;
        let blocks = [&earlier + &period, earlier].map(|stretch| {
            let first = &stretch + value * &self.least;
            let block_end = (&first + &self.least).min(stretch + &period);
            (first.max(low.clone()), block_end.min(end.clone()))
        });
        blocks.into_iter().flat_map(|(low, end)| downward(low, end))
    }
}

/// The numbers below `end`, down to `low`.
fn downward(low: UBig, end: UBig) -> impl Iterator<Item = UBig> {
    std::iter::successors(Some(end), move |above| (*above > low).then(|| above - 1_u8)).skip(1)
}

impl HeapGame for Interval {
    fn options(&self, heap: &UBig, budget: &Budget) -> Result<Vec<Vec<UBig>>> {
        let (low, end) = self.reach(heap);
        let each = 256 + 16 * heap.as_words().len();
        budget.admit((&end - &low).to_f64().value() * each as f64, "the list of moves")?;
        let option = |(step, left)| budget.check_every(4096, step).map(|()| vec![left]);
        downward(low, end).enumerate().map(option).collect()
    }

    fn nim_values(&self, heaps: &[UBig], _: &Budget) -> Result<Known<Vec<u32>>> {
        Ok(Self::claim().of(heaps.iter().map(|heap| self.value(heap)).collect()))
    }

    fn list(&self, layout: &Layout, budget: &Budget, sink: &mut Sink) -> Result<Claim> {
        let value = |heap: &UBig| Ok(self.value(heap));
        Self::claim().after(stream::by_formula(layout.first_heap(), layout.count(), budget, sink, value))
    }

    fn addition(&self) -> Addition {
        if self.misere { Addition::MisereNim } else { Addition::Xor }
    }

    fn normal_values(&self, heaps: &[UBig], budget: &Budget) -> Result<Known<Vec<u32>>> {
        Self { misere: false, ..self.clone() }.nim_values(heaps, budget)
    }

    fn decide(&self, heaps: &[UBig], _: bool, budget: &Budget) -> Result<Known<Decision<Move>>> {
        let sum = NimSum::new(heaps.iter().map(|heap| self.normal_value(heap)).collect(), self.misere);
        let mut moves = Vec::new();
        // One move more than is listed shows that there are more.
        let most = Decision::<Move>::MOST_MOVES;
        for (place, heap) in heaps.iter().enumerate() {
            budget.check_every(64, place)?;
            let options = self.options_of_value(heap, &sum.winning_value(place)).take(most + 1 - moves.len());
            moves.extend(options.map(|left| Move { heap: place, leaves: vec![left] }));
        }
        let all_moves = moves.len() <= most;
        moves.truncate(most);
        Ok(Self::claim().of(sum.decided_by(moves).listing_all(all_moves)))
    }
}

impl fmt::Display for Interval {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{{{}..{}}}", self.least, self.most)
    }
}

#[cfg(test)]
mod tests {
    use mexlab_checker::Sequence;
    use proptest::prelude::*;

    use super::*;
    use crate::finite::{Method, Subtraction};

    proptest! {
        #[test]
        fn a_range_plays_as_its_listed_moves(
            least in 1..7_u8,
            more in 0..12_u8,
            misere: bool,
            heaps in prop::collection::vec(0..70_u8, 1..4),
        ) {
            let budget = &Budget::new();
            let range = Interval::new(least.into(), (least + more).into(), misere).unwrap();
            let listed = Subtraction::new(least..=least + more).unwrap().misere(misere).by(Method::Table);
            let heaps: Vec<UBig> = heaps.into_iter().map(UBig::from).collect();
            prop_assert_eq!(range.options(&heaps[0], budget)?, listed.options(&heaps[0], budget)?);
            prop_assert_eq!(range.nim_values(&heaps, budget)?.value, listed.nim_values(&heaps, budget)?.value);
            prop_assert_eq!(range.decide(&heaps, false, budget)?.value, listed.decide(&heaps, false, budget)?.value);
            for sequence in [Sequence::Values, Sequence::Outcomes] {
                prop_assert_eq!(range.cycle().value, listed.cycle(sequence, budget)?.value);
            }
        }
    }
}
