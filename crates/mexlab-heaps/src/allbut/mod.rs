//! All-but games: take any number of tokens except those in a finite set.
//!
//! Each value stands at the first heap that has none yet, and then at each heap that is a forbidden distance
//! from all of its earlier heaps. So the future depends only on which heaps just past the first empty one
//! are filled. When that pattern recurs, the values repeat with a constant added: the saltus.

mod game;

use mexlab_core::{Budget, Decision, Error, Move, Result, UBig};

pub use self::game::AllButGame;
use crate::{genus::NimSum, period::Cycle};

/// A proved arithmetic period: from the preperiod on, g(n + period) = g(n) + saltus. All three are least.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Arithmetic {
    /// From where, and how often, the values rise.
    pub cycle: Cycle<usize>,
    /// What the values gain in one period.
    pub saltus: usize,
}

const EMPTY: u32 = u32::MAX;

/// The filled heaps past the first empty one.
#[derive(Clone, Copy, Debug, Default)]
struct Front {
    first: usize,
    count: u64,
    /// The sum of their distances from it: with the count, a quick test for a repeat.
    moment: u64,
}

/// The nim-values of an all-but game, computed as far as they are asked for or until they repeat.
#[derive(Clone, Debug)]
pub struct AllBut {
    forbidden: Vec<usize>,
    values: Vec<u32>,
    /// The least heap of each value placed so far.
    firsts: Vec<u32>,
    front: Front,
    /// An earlier front, with the number of values placed by then.
    saved: (Front, usize),
    /// The period and saltus, with a heap from which they surely hold.
    found: Option<Arithmetic>,
    repeat: Option<Arithmetic>,
}

impl AllBut {
    /// The game with these forbidden moves, which are positive, distinct and in increasing order.
    pub fn new(forbidden: Vec<usize>) -> Self {
        let (front, found, repeat) = (Front::default(), None, None);
        Self { forbidden, values: Vec::new(), firsts: Vec::new(), front, saved: (front, 0), found, repeat }
    }

    /// The forbidden moves.
    pub fn forbidden(&self) -> &[usize] {
        &self.forbidden
    }

    /// The values of the heaps computed so far, from heap 0.
    pub fn computed(&self) -> &[u32] {
        &self.values[..self.front.first]
    }

    /// The period, if it has been reached.
    pub fn repeat(&self) -> Option<Arithmetic> {
        self.repeat
    }

    fn span(&self) -> usize {
        self.forbidden.last().map_or(1, |largest| largest + 1)
    }

    /// Computes until `heap` is known or, with no heap, until the period is.
    pub fn reach(&mut self, heap: Option<&UBig>, budget: &Budget) -> Result<()> {
        let last = heap.and_then(|heap| u32::try_from(heap).ok()).map(|last| last as usize);
        let budget = if last.is_some() { budget.clone() } else { budget.for_search() };
        let (task, mut work) = (budget.task("heaps", last.map(|last| last as u64 + 1)), 0);
        while self.repeat.is_none() && last.is_none_or(|last| self.front.first <= last) {
            let len = self.front.first + self.span() + 1;
            if self.values.len() < len {
                budget.check_memory(16 * len)?;
                u32::try_from(2 * len)
                    .map_err(|_| Error::budget("the table reached its limit of 2^31 heaps"))?;
                self.values.resize(len + len / 8, EMPTY);
            }
            work += self.place_next(&budget)? * (self.forbidden.len() + 1);
            self.look_for_period();
            if work > 1 << 16 {
                work = 0;
                task.advance(self.front.first as u64 - task.done())?;
            }
        }
        Ok(())
    }

    /// Gives the next value to its heaps, and counts them.
    fn place_next(&mut self, budget: &Budget) -> Result<usize> {
        let (Front { first, count, moment }, value) = (&mut self.front, self.firsts.len() as u32);
        let (mut taken, mut work) = (vec![0], 0);
        for &gap in self.forbidden.iter().filter(|&&gap| self.values[*first + gap] == EMPTY) {
            let unreachable = |earlier: &usize| self.forbidden.binary_search(&(gap - earlier)).is_ok();
            if taken[1..].iter().all(unreachable) {
                taken.push(gap);
            }
            work += taken.len();
            if work > 1 << 16 {
                work = 0;
                budget.check()?;
            }
        }
        // Nothing is changed until here, so a stop leaves the table sound.
        self.firsts.push(*first as u32);
        for &gap in &taken {
            self.values[*first + gap] = value;
            *moment += gap as u64;
        }
        *count += taken.len() as u64;
        while self.values[*first] != EMPTY {
            (*first, *count) = (*first + 1, *count - 1);
            *moment -= *count;
        }
        Ok(taken.len())
    }

    fn look_for_period(&mut self) {
        let (now, placed, (then, before)) = (self.front, self.firsts.len(), self.saved);
        if let Some(Arithmetic { cycle: Cycle { preperiod, period }, saltus }) = self.found {
            if now.first > preperiod + period {
                let breaks = |&heap: &usize| self.values[heap + period] != self.values[heap] + saltus as u32;
                let preperiod = (0..preperiod).rfind(breaks).map_or(0, |heap| heap + 1);
                self.repeat = Some(Arithmetic { cycle: Cycle { preperiod, period }, saltus });
            }
            return;
        }
        let filled =
            |heap: usize, placed: usize| self.values.get(heap).is_some_and(|&v| (v as usize) < placed);
        let same = |gap: usize| filled(now.first + gap, placed) == filled(then.first + gap, before);
        if (now.count, now.moment) == (then.count, then.moment) && (0..self.span()).all(same) {
            let (preperiod, period) = (then.first + self.span(), now.first - then.first);
            self.found = Some(Arithmetic { cycle: Cycle { preperiod, period }, saltus: placed - before });
        } else if placed.is_power_of_two() {
            self.saved = (now, placed);
        }
    }

    /// The nim-value of `heap`.
    pub fn nim_value(&mut self, heap: &UBig, budget: &Budget) -> Result<UBig> {
        loop {
            if let Some(&value) = usize::try_from(heap).ok().and_then(|heap| self.computed().get(heap)) {
                return Ok(value.into());
            }
            if let Some(Arithmetic { cycle: Cycle { preperiod, period }, saltus }) = self.repeat {
                let past = heap - preperiod;
                return Ok(&past / period * saltus + self.values[preperiod + &past % period]);
            }
            self.reach(Some(heap), budget)?;
        }
    }

    /// The arithmetic period of the normal or the misère values.
    pub fn solve(&mut self, misere: bool, budget: &Budget) -> Result<Arithmetic> {
        let Some(Arithmetic { mut cycle, saltus }) = self.repeat else {
            self.reach(None, budget)?;
            return self.solve(misere, budget);
        };
        if misere {
            // Misère play swaps the values 0 and 1, whose heaps all lie within the first three spans.
            cycle.preperiod = cycle.preperiod.max(3 * self.span());
            let mut value =
                |heap: usize| self.nim_value(&heap.into(), budget).map(|g| NimSum::lone_value(g, true));
            while cycle.preperiod > 0 && value(cycle.preperiod - 1)? + saltus == value(cycle.length() - 1)? {
                cycle.preperiod -= 1;
            }
        }
        Ok(Arithmetic { cycle, saltus })
    }

    /// The Nim heaps that `heaps` play as. By Ferguson's pairing, they do so in misère play too.
    fn as_nim(&mut self, heaps: &[UBig], misere: bool, budget: &Budget) -> Result<NimSum> {
        let values = heaps.iter().map(|heap| self.nim_value(heap, budget)).collect::<Result<_>>()?;
        Ok(NimSum::new(values, misere))
    }

    /// Decides a sum of `heaps`. Their moves are too many to look at, so each wanted value is looked up.
    fn decide(&mut self, heaps: &[UBig], misere: bool, budget: &Budget) -> Result<Decision<Move>> {
        let sum = self.as_nim(heaps, misere, budget)?;
        let mut moves = Vec::new();
        for (heap, size) in heaps.iter().enumerate() {
            let targets = self.options_of_value(size, &sum.winning_value(heap), budget)?;
            moves.extend(targets.into_iter().rev().map(|to| Move { heap, leaves: vec![to] }));
            budget.check()?;
        }
        Ok(sum.decided_by(moves))
    }

    /// The heaps that one move from `heap` reaches and that have this value, in increasing order.
    fn options_of_value(&mut self, heap: &UBig, value: &UBig, budget: &Budget) -> Result<Vec<UBig>> {
        self.nim_value(heap, budget)?;
        let placed = self.firsts.len();
        let first = match (usize::try_from(value).ok().and_then(|value| self.firsts.get(value)), self.repeat)
        {
            (Some(&first), _) => UBig::from(first),
            (None, Some(Arithmetic { cycle: Cycle { period, .. }, saltus })) => {
                let past = value - (placed - saltus);
                &past / saltus * period + self.firsts[placed - saltus + &past % saltus]
            }
            (None, None) => return Ok(Vec::new()),
        };
        let mut options = Vec::new();
        for gap in [&[0], &self.forbidden[..]].concat() {
            let to = &first + gap;
            let forbidden =
                || usize::try_from(heap - &to).is_ok_and(|take| self.forbidden.binary_search(&take).is_ok());
            if to < *heap && !forbidden() && self.nim_value(&to, budget)? == *value {
                options.push(to);
            }
        }
        Ok(options)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use proptest::prelude::*;

    use super::*;
    use crate::genus::Tame;

    #[test]
    fn sums_have_the_winning_moves_of_direct_play() {
        fn winning(
            set: &[usize],
            heaps: [usize; 3],
            misere: bool,
            losing: &HashSet<[usize; 3]>,
        ) -> (Vec<Move>, bool) {
            let (mut moves, mut stuck) = (Vec::new(), true);
            for (heap, take) in (0..3).flat_map(|heap| (1..=heaps[heap]).map(move |take| (heap, take))) {
                let mut next = heaps;
                next[heap] -= take;
                stuck &= set.contains(&take);
                if !set.contains(&take) && losing.contains(&next) {
                    moves.push(Move { heap, leaves: vec![next[heap].into()] });
                }
            }
            let loses = moves.is_empty() && !(stuck && misere);
            (moves, loses)
        }
        for (set, misere) in
            [&[][..], &[1], &[2, 3, 7], &[1, 2, 4]].map(|set| [(set, false), (set, true)]).concat()
        {
            let (mut game, mut losing) = (AllBut::new(set.to_vec()), HashSet::new());
            for heaps in (0..1000).map(|code| [code / 100, code / 10 % 10, code % 10]) {
                let (moves, loses) = winning(set, heaps, misere, &losing);
                assert_eq!(game.decide(&heaps.map(UBig::from), misere, &Budget::new()).unwrap().moves, moves);
                losing.extend(loses.then_some(heaps));
            }
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(150))]

        #[test]
        fn values_periods_and_moves_follow_the_rules(set in prop::collection::btree_set(1..14_usize, 0..6)) {
            const LEN: usize = 700;
            let budget = Budget::new();
            let options = |heap: usize| (0..heap).filter(|to| !set.contains(&(heap - to))).collect::<Vec<_>>();
            let mut plain: Vec<Tame> = Vec::new();
            for heap in 0..LEN {
                plain.push(Tame::of_options(&options(heap).iter().map(|&to| plain[to]).collect::<Vec<_>>()).unwrap());
            }
            // Ferguson: in any subtraction game, exactly the heaps of value 0 or 1 are fickle.
            prop_assert!(plain.iter().all(|tame| tame.firm == (tame.nim_value > 1)));
            let plain: Vec<usize> = plain.iter().map(|tame| tame.nim_value as usize).collect();
            let mut game = AllBut::new(set.iter().copied().collect());
            for (heap, &value) in plain.iter().enumerate() {
                prop_assert_eq!(game.nim_value(&heap.into(), &budget).unwrap(), value.into());
            }
            for (heap, value) in [9, LEN - 1].into_iter().flat_map(|heap| (0..plain[heap] + 9).map(move |v| (heap, v))) {
                let reached = (0..heap).filter(|&to| plain[to] == value && !set.contains(&(heap - to)));
                prop_assert!(reached.map(UBig::from).eq(game.options_of_value(&heap.into(), &value.into(), &budget).unwrap()));
            }
            game.reach(None, &budget).unwrap();
            let Arithmetic { cycle: Cycle { preperiod, period }, saltus } = game.repeat().unwrap();
            prop_assert!(preperiod == 0 || plain[preperiod - 1 + period] != plain[preperiod - 1] + saltus);
            for shorter in 1..period {
                let gain = |heap: usize| plain[heap + shorter].wrapping_sub(plain[heap]);
                prop_assert!((preperiod..LEN - shorter).any(|heap| gain(heap) != gain(preperiod)));
            }
        }
    }
}
