//! Subtract or divide: MARK-t, where division rounds down, and i-Mark, where it must come out exact.

mod convergence;
mod digits;
mod formulas;
#[cfg(test)]
mod tests;

use std::fmt;

use mexlab_core::{
    Budget, Claim, Decision, Error, Kind, Known, Layout, Move, Result, Sink, Terms, UBig, written_set,
};

use crate::sum::{self, Addition, HeapGame};

/// A table of this many moves in all takes less time than is worth saving.
const QUICK_TABLE: f64 = 5e7;

/// The moves of a game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Rules {
    /// MARK-t, for t >= 2: take 1 to t - 1, or divide by t and round down.
    Mark(u32),
    /// i-Mark. Both lists are in increasing order, and neither is empty.
    IMark {
        /// What may be taken, from 1.
        takes: Vec<u64>,
        /// What a heap may be divided by, from 2, if that comes out exact.
        divisors: Vec<u64>,
    },
}

/// A way to find values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// The mex rule from heap 0.
    Table,
    /// The digit method of MARK-t, or a closed form of i-Mark.
    Formula,
    /// Running all possible earlier values forward until they agree. For i-Mark only.
    Convergence,
}

/// A game, with the way in which it is played and solved.
#[derive(Clone, Debug)]
pub struct Mark {
    /// The moves.
    pub rules: Rules,
    /// Whether the last move loses.
    pub misere: bool,
    /// The method, or none to choose the best.
    pub method: Option<Method>,
}

impl Rules {
    fn count(&self) -> usize {
        match self {
            Self::Mark(t) => *t as usize,
            Self::IMark { takes, divisors } => takes.len() + divisors.len(),
        }
    }

    /// Appends values by the mex rule until there are `len`. A heap with no move has the value `stuck`.
    fn extend(&self, values: &mut Vec<u32>, len: usize, stuck: u32) {
        let mut seen = vec![usize::MAX; self.count().min(len) + 2];
        for heap in values.len()..len {
            let mut moved = false;
            let mut visit = |to: usize| (seen[values[to] as usize], moved) = (heap, true);
            match self {
                _ if heap == 0 => {}
                &Self::Mark(t) => {
                    (heap.saturating_sub(t as usize - 1)..heap).chain([heap / t as usize]).for_each(visit);
                }
                Self::IMark { takes, divisors } => {
                    let heap = heap as u64;
                    takes.iter().map_while(|&take| heap.checked_sub(take)).for_each(|to| visit(to as usize));
                    divisors
                        .iter()
                        .filter(|&&d| heap.is_multiple_of(d))
                        .for_each(|d| visit((heap / d) as usize));
                }
            }
            values.push(if moved {
                seen.iter().take_while(|&&stamp| stamp == heap).count() as u32
            } else {
                stuck
            });
        }
    }
}

impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list = |set: &[u64]| written_set(set.iter().copied());
        match self {
            Self::Mark(t) => write!(f, "mark({t})"),
            Self::IMark { takes, divisors } => write!(f, "imark({}:{})", list(takes), list(divisors)),
        }
    }
}

impl Mark {
    fn stuck(&self) -> u32 {
        self.misere.into()
    }

    /// The values up to `last` by the rules. `grown` sees each new stretch, with its first heap.
    pub fn table(
        &self,
        last: &UBig,
        budget: &Budget,
        mut grown: impl FnMut(usize, &[u32]) -> Result<()>,
    ) -> Result<Vec<u32>> {
        budget.admit(4.0 * last.to_f64().value(), "a table of every heap up to this one")?;
        let len =
            usize::try_from(last + 1_u8).map_err(|_| Error::input("this heap is too large for a table"))?;
        let (task, mut values) = (budget.task("heaps", Some(len as u64)), Vec::with_capacity(len));
        while values.len() < len {
            let done = values.len();
            self.rules.extend(&mut values, len.min(done + 16 + (1 << 18) / self.rules.count()), self.stuck());
            grown(done, &values[done..])?;
            task.advance((values.len() - done) as u64).map_err(|error| error.during("table"))?;
        }
        Ok(values)
    }

    /// Whether to answer `count` questions about heaps up to `last` from a table, before trying anything else.
    fn prefers_table(&self, last: &UBig, count: u64, budget: &Budget) -> bool {
        let heaps = last.to_f64().value();
        let cheap = heaps * (self.rules.count() as f64).min(heaps) <= QUICK_TABLE.max(100.0 * count as f64);
        self.method.map_or(cheap && budget.fits(4.0 * heaps), |method| method == Method::Table)
    }

    /// The values of `heaps` without a table, or none if only a table can give them. With `outcomes`, any
    /// value but 0 may stand for another.
    fn direct(&self, heaps: &[UBig], outcomes: bool, budget: &Budget) -> Result<Option<Known<Vec<u32>>>> {
        let formula = formulas::find(&self.rules, self.misere, outcomes)
            .filter(|_| self.method != Some(Method::Convergence));
        let mut why = format!("{} has no closed form for these values", self.rules);
        if let (Rules::IMark { takes, divisors }, false) = (&self.rules, self.method == Some(Method::Formula))
        {
            // A proof is worth a moment even where a formula is at hand.
            let effort = if formula.is_some() { 1 << 10 } else { 1 << 20 };
            let found = convergence::values(self, takes, divisors, heaps, effort, budget);
            match found.map_err(|error| error.during("convergence"))? {
                Ok(values) => return Ok(Some(Claim::proved("convergence").of(values))),
                Err(failure) => why = failure,
            }
        }
        if let Some(formula) = formula {
            let task = budget.task("heaps", Some(heaps.len() as u64));
            let values = heaps.iter().map(|heap| task.advance(1).and_then(|()| formula.value(heap, budget)));
            let values = values.collect::<Result<_>>().map_err(|error| error.during("closed-form"))?;
            return Ok(Some(formula.claim().of(values)));
        }
        let fits = heaps.iter().max().is_none_or(|last| budget.fits(4.0 * last.to_f64().value()));
        match self.method {
            None if fits => Ok(None),
            None => Err(Error::budget(format!("{why}, and a table of this size is past the memory limit"))),
            Some(Method::Formula) => Err(Error::input(why)),
            Some(_) => Err(Error::budget(why)),
        }
    }

    fn look_up(&self, heaps: &[UBig], outcomes: bool, budget: &Budget) -> Result<Known<Vec<u32>>> {
        let last = heaps.iter().max().cloned().unwrap_or_default();
        if !self.prefers_table(&last, 0, budget)
            && let Some(known) = self.direct(heaps, outcomes, budget)?
        {
            return Ok(known);
        }
        let table = self.table(&last, budget, |_, _| Ok(()))?;
        let values = heaps.iter().filter_map(|heap| usize::try_from(heap).ok()).map(|heap| table[heap]);
        Ok(Claim::proved("table").of(values.collect()))
    }

    /// Streams the values of `count` heaps from `from` on, or just their outcomes.
    pub fn stream(
        &self,
        from: &UBig,
        count: u64,
        outcomes: bool,
        budget: &Budget,
        sink: &mut Sink,
    ) -> Result<Claim> {
        let (last, block) = (from + count.saturating_sub(1), (1 << 16) / from.as_words().len().max(1) as u64);
        let (mut sent, mut claim) = (0, None);
        while sent < count && !self.prefers_table(&last, count, budget) {
            let heaps: Vec<UBig> = (sent..count.min(sent + block)).map(|offset| from + offset).collect();
            let Some(known) = self.direct(&heaps, outcomes, budget)? else { break };
            sink(Terms::Nimbers(&known.value))?;
            sent += heaps.len() as u64;
            claim = claim.into_iter().chain([known.claim]).reduce(Claim::and);
        }
        if sent < count {
            let first = usize::try_from(from + sent).unwrap_or(usize::MAX);
            self.table(&last, budget, |start, values| match values.get(first.saturating_sub(start)..) {
                Some(values) if !values.is_empty() => sink(Terms::Nimbers(values)),
                _ => Ok(()),
            })?;
        }
        Ok(claim.unwrap_or(Claim::proved("table")))
    }
}

/// For each value, the largest distance between two of its neighbouring heaps, if it occurs twice.
pub fn largest_gaps(values: &[u32]) -> Vec<Option<usize>> {
    let count = values.iter().max().map_or(0, |&max| max as usize + 1);
    let (mut gaps, mut latest) = (vec![None; count], vec![None; count]);
    for (heap, &value) in values.iter().enumerate() {
        let gap = latest[value as usize].replace(heap).map(|before| heap - before);
        gaps[value as usize] = gaps[value as usize].max(gap);
    }
    gaps
}

impl HeapGame for Mark {
    fn options(&self, heap: &UBig, budget: &Budget) -> Result<Vec<Vec<UBig>>> {
        let count = self.rules.count().min(heap.try_into().unwrap_or(usize::MAX));
        budget.admit(count as f64 * (200 + 24 * heap.as_words().len()) as f64, "the list of moves")?;
        let less = |take: u64| (UBig::from(take) <= *heap).then(|| heap - take);
        let mut targets: Vec<UBig> = match &self.rules {
            _ if heap.is_zero() => Vec::new(),
            &Rules::Mark(t) => (1..t.into()).map_while(less).chain([heap / t]).collect(),
            Rules::IMark { takes, divisors } => {
                let divided = divisors.iter().filter(|&&d| heap % d == 0).map(|&d| heap / d);
                takes.iter().copied().map_while(less).chain(divided).collect()
            }
        };
        targets.sort_unstable_by(|a, b| b.cmp(a));
        targets.dedup();
        Ok(targets.into_iter().map(|to| vec![to]).collect())
    }

    fn nim_values(&self, heaps: &[UBig], budget: &Budget) -> Result<Known<Vec<u32>>> {
        self.look_up(heaps, false, budget)
    }

    fn losing(&self, heaps: &[UBig], budget: &Budget) -> Result<Known<Vec<bool>>> {
        Ok(self.look_up(heaps, true, budget)?.map(|values| values.iter().map(|&value| value == 0).collect()))
    }

    fn list(&self, layout: &Layout, budget: &Budget, sink: &mut Sink) -> Result<Claim> {
        self.stream(layout.first_heap(), layout.count(), layout.kind == Kind::Outcomes, budget, sink)
    }

    fn addition(&self) -> Addition {
        if self.misere { Addition::Search } else { Addition::Xor }
    }

    fn decide(&self, heaps: &[UBig], outcome_only: bool, budget: &Budget) -> Result<Known<Decision<Move>>> {
        // Some games have a closed form for their outcomes though none for their values.
        let has_formula = heaps.len() == 1 && formulas::find(&self.rules, self.misere, true).is_some();
        match sum::judge(self, heaps, outcome_only, budget) {
            Err(error) if error.is_stop() && has_formula => sum::judge(self, heaps, true, budget),
            decided => decided,
        }
    }
}
