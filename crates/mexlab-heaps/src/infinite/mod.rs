//! Subtraction games with an infinite set of moves, such as subtract-a-square.
//!
//! Only the moves up to the largest heap matter, but they reach back to heap 0, so the whole table is kept.
//! It grows in stages that double. Outcomes are one *layer* of chosen heaps; nim-values are one layer each,
//! with the heaps of lower values taken (Eppstein, arXiv 1804.06515). Many nim-values are quicker as masks.
//!
//! ```
//! use mexlab_core::Budget;
//! use mexlab_heaps::{infinite::{Infinite, InfiniteSet}, sum::HeapGame};
//!
//! let game = Infinite::new(InfiniteSet::Squares);
//! assert_eq!(game.nim_values(&[1000_u32.into()], &Budget::new())?.value, [2]);
//! # Ok::<(), mexlab_core::Error>(())
//! ```

mod blocks;
mod complement;
mod convolution;
mod digits;
mod formula;
mod leaf;
mod masked;
mod notation;
mod periodic;
mod pull;
mod recurrence;
mod residues;
mod sets;
mod stages;
#[cfg(test)]
mod tests;

use mexlab_checker::Sequence;
use mexlab_core::{Budget, Claim, Decision, Error, Known, Layout, Move, Outcome, Result, Sink, Terms, UBig};

pub use self::{
    formula::Formula,
    periodic::{PeriodicSet, Repetition},
    recurrence::Recurrence,
    sets::InfiniteSet,
};
use crate::{
    bits,
    finite::Subtraction,
    stream,
    sum::{self, Addition, HeapGame},
    walk::fill_by_mex,
};

/// The heaps that are looked at to tell whether a game has few nim-values.
const FIRST_HEAPS: usize = 1 << 13;

/// Up to this heap a table takes a moment, and is preferred to a closed form.
const SMALL_HEAP: usize = 1 << 18;

/// Past this heap, a lone heap is decided by its outcome: nim-values take some hundred times as long.
const LARGEST_VALUED: usize = 1 << 23;

/// Past this heap, a set that repeats has too many moves to try them all.
const MOST_LISTED: usize = 1 << 24;

/// How to fill the table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Method {
    /// Chosen again at each stage, from the work that the last one took.
    #[default]
    Auto,
    /// Each chosen heap blocks all that can move to it: the PTFN sieve.
    Sieve,
    /// Shifted copies of the chosen heaps are ORed together, by residue where that pays.
    Blocks,
    /// Eppstein's divide and conquer with fast convolution.
    Convolution,
    /// The mex rule on 64 heaps at once.
    Masks,
    /// The mex rule, one heap at a time.
    Table,
}

impl Method {
    /// The name that `--method` takes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Sieve => "sieve",
            Self::Blocks => "blocks",
            Self::Convolution => "convolution",
            Self::Masks => "masks",
            Self::Table => "table",
        }
    }

    /// What it computes when asked for `sequence`. The mex rule finds outcomes through nim-values.
    fn computes(self, sequence: Sequence) -> Sequence {
        if matches!(self, Self::Masks | Self::Table) { Sequence::Values } else { sequence }
    }
}

/// A subtraction game with an infinite set of moves.
#[derive(Clone, Debug)]
pub struct Infinite {
    /// The moves.
    pub set: InfiniteSet,
    /// Whether the last move loses.
    pub misere: bool,
    /// How to fill the table.
    pub method: Method,
}

impl Infinite {
    /// The game under normal play.
    pub fn new(set: InfiniteSet) -> Self {
        Self { set, misere: false, method: Method::Auto }
    }

    /// A finite game with the same nim-values, by a theorem.
    ///
    /// The values of {1, b} repeat from heap 0 with period b + 1, or with period 2 for odd b. Every power of b
    /// is 1 or b modulo that period, so it reaches the same values as one of those two moves.
    pub fn equivalent(&self) -> Option<Subtraction> {
        let (InfiniteSet::Powers(base), false) = (&self.set, self.misere) else { return None };
        Subtraction::new([UBig::ONE, base.clone()]).ok()
    }

    /// The whole sequence, if the moves repeat and the nim-values stay small.
    pub fn repetition(&self, sequence: Sequence, budget: &Budget) -> Result<Option<Known<Repetition<u8>>>> {
        let Some(set) = PeriodicSet::of(&self.set) else { return Ok(None) };
        Ok(set.impartial(sequence, self.misere, budget)?.map(|found| PeriodicSet::claim().of(found)))
    }

    /// The same where it saves a table up to `last`.
    fn repetition_for(
        &self,
        last: &UBig,
        sequence: Sequence,
        budget: &Budget,
    ) -> Result<Option<Known<Repetition<u8>>>> {
        match self.method == Method::Auto && *last > LARGEST_VALUED.into() {
            true => self.repetition(sequence, budget),
            false => Ok(None),
        }
    }

    fn takes_shortcut(&self, last: &UBig) -> bool {
        self.method == Method::Auto && !self.misere && *last > SMALL_HEAP.into()
    }

    /// Whether a list of so many nim-values would not fit, but the first are so few that binary digits will do.
    fn keeps_digits(&self, end: &UBig, budget: &Budget) -> bool {
        if self.method != Method::Auto || budget.fits(stages::BYTES_A_VALUE * end.to_f64().value()) {
            return false;
        }
        let Ok(Known { value: moves, .. }) = self.set.moves_below(FIRST_HEAPS, budget) else { return false };
        let mut values = vec![0; FIRST_HEAPS];
        fill_by_mex(&moves, u32::MAX, &mut values, 0);
        values.iter().all(|&value| (value as usize) < stages::FEW_VALUES)
    }

    /// Hands over the terms of `count` heaps from `from` on. Outcomes come packed, or as numbers with 0 for P.
    pub fn stream(
        &self,
        sequence: Sequence,
        from: &UBig,
        count: u64,
        budget: &Budget,
        sink: &mut Sink,
    ) -> Result<Claim> {
        let end = from + count;
        if let Some(finite) = self.equivalent().filter(|_| self.takes_shortcut(&end)) {
            return finite.stream(sequence, from, count, budget, sink);
        }
        if let Some(Known { value: found, claim }) = self.repetition_for(from, sequence, budget)? {
            stream::by_formula(from, count, budget, sink, |heap| Ok(found.at(heap).into()))?;
            return Ok(claim);
        }
        if matches!(self.set, InfiniteSet::MoserDeBruijn)
            && self.takes_shortcut(from)
            && *from > (1_u64 << 24).into()
        {
            stream::by_formula(from, count, budget, sink, sets::moser_de_bruijn_value)?;
            return Ok(Claim::formula("digits", "heaps below 4^7"));
        }
        let forbidden = match &self.set {
            InfiniteSet::AllBut(set) if self.method == Method::Auto => Some(set),
            _ => None,
        };
        let (bytes_each, most) = match self.method.computes(sequence) {
            _ if forbidden.is_some() => (24.0, 1 << 31),
            Sequence::Values if self.keeps_digits(&end, budget) => (digits::BYTES_A_VALUE, 1 << 31),
            Sequence::Values => (stages::BYTES_A_VALUE, 1 << 31),
            Sequence::Outcomes => (0.3, 1 << 48),
        };
        budget.admit(bytes_each * end.to_f64().value(), "a table of all heaps up to this one")?;
        let end = usize::try_from(end).ok().filter(|&end| end as u64 <= most);
        let end = end.ok_or_else(|| Error::input(format!("this table is past the limit of {most} heaps")))?;
        if let Some(forbidden) = forbidden {
            let Known { value: forbidden, claim } = forbidden.moves_below(end, budget)?;
            complement::stream(&forbidden, self.misere, [end - count as usize, end], budget, sink)?;
            return Ok(Claim::proved("complement").and(claim));
        }
        let Known { value: moves, claim } = self.set.moves_below(end, budget)?;

        let (from, mut packed) = (end - count as usize, Vec::new());
        let table = stages::Table { moves: &moves, misere: self.misere, method: self.method, end, budget };
        let method = table.fill(sequence, &mut |start, terms| {
            let skip = from.saturating_sub(start);
            match terms {
                _ if skip >= terms.len() => Ok(()),
                Terms::Nimbers(values) => sink(Terms::Nimbers(&values[skip..])),
                Terms::Losing(words, len) if skip > 0 => {
                    packed.clear();
                    packed.extend((skip..len).step_by(64).map(|bit| bits::word_at(words, bit)));
                    sink(Terms::Losing(&packed, len - skip))
                }
                _ => sink(terms),
            }
        })?;
        Ok(Claim::proved(method.name()).and(claim))
    }

    fn at(&self, sequence: Sequence, heaps: &[UBig], budget: &Budget) -> Result<Known<Vec<u32>>> {
        let last = heaps.iter().max().cloned().unwrap_or_default();
        if let Some(finite) = self.equivalent().filter(|_| self.takes_shortcut(&last)) {
            return finite.at(sequence, heaps, budget);
        }
        if let Some(known) = self.repetition_for(&last, sequence, budget)? {
            return Ok(known.map(|found| heaps.iter().map(|heap| found.at(heap).into()).collect()));
        }
        if matches!(self.set, InfiniteSet::MoserDeBruijn) && self.takes_shortcut(&(&last >> 6)) {
            let values = heaps.iter().map(sets::moser_de_bruijn_value).collect::<Result<_>>()?;
            return Ok(Claim::formula("digits", "heaps below 4^7").of(values));
        }
        let index = |heap: &UBig| u64::try_from(heap).unwrap_or(u64::MAX - 1);
        let mut order: Vec<usize> = (0..heaps.len()).collect();
        order.sort_unstable_by_key(|&at| &heaps[at]);
        let (mut found, mut waiting, mut done) = (vec![0; heaps.len()], order.into_iter().peekable(), 0);
        let claim = self.stream(sequence, &UBig::ZERO, index(&last) + 1, budget, &mut |terms| {
            while let Some(at) = waiting.next_if(|&at| index(&heaps[at]) < done + terms.len() as u64) {
                let place = (index(&heaps[at]) - done) as usize;
                found[at] = match terms {
                    Terms::Losing(words, _) => (!bits::get(words, place)).into(),
                    Terms::Nimbers(values) => values[place],
                    _ => 0,
                };
            }
            done += terms.len() as u64;
            Ok(())
        })?;
        Ok(claim.of(found))
    }

    /// Decides a sum with a heap that has too many moves to list, if the sequence has a period. It gives some
    /// winning moves from each heap that has any.
    fn decide_by_period(&self, heaps: &[UBig], budget: &Budget) -> Result<Option<Known<Decision<Move>>>> {
        let last = heaps.iter().max().cloned().unwrap_or_default();
        let is_far = last > MOST_LISTED.into();
        let Some(set) = is_far.then(|| PeriodicSet::of(&self.set)).flatten() else { return Ok(None) };
        // Misère sums are played by the values of normal play too.
        let normal = Self { misere: false, ..self.clone() };
        let values = normal.repetition_for(&last, Sequence::Values, budget)?;
        let found = match (&values, heaps) {
            (None, [_]) => {
                self.repetition_for(&last, Sequence::Outcomes, budget)?.map(|known| known.value.cycle)
            }
            _ => values.as_ref().map(|known| known.value.cycle),
        };
        let Some(cycle) = found else { return Ok(None) };
        let mut moves = Vec::new();
        for (heap, size) in heaps.iter().enumerate() {
            let telling = set.telling_moves(size, cycle, budget)?;
            moves.extend(telling.into_iter().map(|take| Move { heap, leaves: vec![size - take] }));
            budget
                .check()
                .and_then(|()| budget.check_memory(moves.len() * (256 + 32 * last.as_words().len())))?;
        }
        let mut known = match values {
            Some(_) => sum::by_nim_values(self, heaps, moves, budget)?,
            None => sum::by_outcomes(self, moves, budget)?,
        };
        known.value.all_moves = known.value.outcome == Outcome::P;
        Ok(Some(known))
    }

    /// P-position number `n`, counted from 0. There may be none, so this is a search under the budget.
    pub fn nth_losing(&self, n: &UBig, budget: &Budget) -> Result<Known<UBig>> {
        if let Some(finite) = self.equivalent() {
            return finite.nth_losing(n, budget);
        }
        let (budget, mut count) = (&budget.for_search(), 1 << 14);
        loop {
            budget.check_memory((count as usize).max(usize::try_from(n).unwrap_or(usize::MAX)) / 2)?;
            let (mut done, mut seen, mut found) = (0, UBig::ZERO, None);
            let claim = self.stream(Sequence::Outcomes, &UBig::ZERO, count, budget, &mut |terms| {
                terms.for_each_losing(|at| {
                    found = found.or((seen == *n).then_some(done + at));
                    seen += 1_u8;
                });
                done += terms.len();
                Ok(())
            })?;
            if let Some(heap) = found {
                return Ok(claim.of(heap.into()));
            }
            count *= 2;
        }
    }
}

impl HeapGame for Infinite {
    fn options(&self, heap: &UBig, budget: &Budget) -> Result<Vec<Vec<UBig>>> {
        Ok(self.set.moves_up_to(heap, budget)?.into_iter().map(|step| vec![heap - step]).collect())
    }

    fn nim_values(&self, heaps: &[UBig], budget: &Budget) -> Result<Known<Vec<u32>>> {
        self.at(Sequence::Values, heaps, budget)
    }

    fn losing(&self, heaps: &[UBig], budget: &Budget) -> Result<Known<Vec<bool>>> {
        Ok(self
            .at(Sequence::Outcomes, heaps, budget)?
            .map(|terms| terms.iter().map(|&term| term == 0).collect()))
    }

    fn list(&self, layout: &Layout, budget: &Budget, sink: &mut Sink) -> Result<Claim> {
        let method = if self.method == Method::Auto { Method::Blocks } else { self.method };
        self.stream(Sequence::of(layout.kind), layout.first_heap(), layout.count(), budget, sink)
            .map_err(|stop| stop.during(method.name()))
    }

    fn is_tame(&self) -> bool {
        true
    }

    fn addition(&self) -> Addition {
        if self.misere { Addition::MisereNim } else { Addition::Xor }
    }

    fn normal_values(&self, heaps: &[UBig], budget: &Budget) -> Result<Known<Vec<u32>>> {
        Self { misere: false, ..self.clone() }.nim_values(heaps, budget)
    }

    fn decide(&self, heaps: &[UBig], outcome_only: bool, budget: &Budget) -> Result<Known<Decision<Move>>> {
        if let Some(known) = self.decide_by_period(heaps, budget)? {
            return Ok(known);
        }
        let has_formula = matches!(self.set, InfiniteSet::Powers(_) | InfiniteSet::MoserDeBruijn);
        let too_large = matches!(heaps, [heap] if *heap > LARGEST_VALUED.into()) && !has_formula;
        sum::judge(self, heaps, outcome_only || too_large, budget)
    }
}
