//! Periods of sequences that are held whole in a table.

use mexlab_core::{Budget, Error, Result, UBig};

/// A proved period of a table. Both numbers are least.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Repeat {
    /// The number of heaps before the terms repeat.
    pub preperiod: usize,
    /// The period.
    pub period: usize,
}

impl Repeat {
    /// The first heap that stands where `heap` does in the pattern.
    pub fn reduce(self, heap: &UBig) -> usize {
        match usize::try_from(heap) {
            Ok(heap) if heap < self.preperiod => heap,
            _ => self.preperiod + (heap - self.preperiod) % self.period,
        }
    }

    /// The least period of a sequence that has this one, such as the outcomes that go with nim-values.
    /// `term` is asked only for heaps within one pattern.
    #[must_use]
    pub fn refined<T: PartialEq>(self, term: impl Fn(usize) -> T) -> Self {
        let terms: Vec<T> =
            (0..self.preperiod + 2 * self.period).map(|heap| term(self.reduce(&heap.into()))).collect();
        let holds =
            |found: Self| found.preperiod <= self.preperiod && self.period.is_multiple_of(found.period);
        Self::least(&terms, |found| if holds(found) { 0 } else { usize::MAX }).unwrap_or(self)
    }

    /// The least period that holds to the end of `terms`, if there are as many as `needed` to prove it.
    pub(crate) fn least<T: PartialEq>(terms: &[T], needed: impl Fn(Self) -> usize) -> Option<Self> {
        Self::at_end(terms).find(|&repeat| needed(repeat) <= terms.len())
    }

    /// For each period up to half the length, the longest stretch with that period that ends the terms.
    pub(crate) fn at_end<T: PartialEq>(terms: &[T]) -> impl Iterator<Item = Self> {
        let len = terms.len();
        let back = move |index: usize| &terms[len - 1 - index];
        // The Z-algorithm from the end: `agree[p]` of the last terms equal those p before them.
        let (mut agree, mut start, mut end) = (vec![0_u32; len / 2 + 1], 0, 0);
        (1..=len / 2).map(move |period| {
            let mut run = if period < end { (agree[period - start] as usize).min(end - period) } else { 0 };
            while period + run < len && back(run) == back(period + run) {
                run += 1;
            }
            agree[period] = run as u32;
            if period + run > end {
                (start, end) = (period, period + run);
            }
            Self { preperiod: len - period - run, period }
        })
    }
}

/// The number of heaps up to `heap`, and the budget for reaching it. Where no table of `bytes` a heap could,
/// only a period can, and that is a search.
pub(crate) fn goal(heap: Option<&UBig>, bytes: usize, budget: &Budget) -> (Option<usize>, Budget) {
    let len = heap.and_then(|heap| usize::try_from(u32::try_from(heap + 1_u8).ok()?).ok());
    let len = len.filter(|&len| budget.fits(len as f64 * bytes as f64));
    (len, if len.is_some() { budget.clone() } else { budget.for_search() })
}

/// A sequence in which a window of terms fixes the next, so that a repeated window proves a period.
#[derive(Clone, Debug)]
pub(crate) struct Windowed<T> {
    pub terms: Vec<T>,
    pub repeat: Option<Repeat>,
    width: usize,
    /// About how many steps a term takes.
    cost: usize,
    /// The number of terms at which a period is next looked for.
    review: usize,
}

impl<T: Copy + PartialEq> Windowed<T> {
    pub fn new(width: usize, cost: usize) -> Self {
        Self { terms: Vec::new(), repeat: None, width, cost, review: 64 }
    }

    /// The term at a heap that has been reached.
    pub fn get(&self, heap: &UBig) -> T {
        self.terms
            [self.repeat.map_or_else(|| heap.try_into().unwrap_or(usize::MAX), |repeat| repeat.reduce(heap))]
    }

    /// Computes until `heap` is known or, with no heap, until a period is. `next` sees all earlier terms.
    pub fn reach(&mut self, heap: Option<&UBig>, budget: &Budget, next: impl Fn(&[T]) -> T) -> Result<()> {
        if self.repeat.is_some() || heap.is_some_and(|heap| *heap < self.terms.len().into()) {
            return Ok(());
        }
        let bytes = 2 * size_of::<T>() + 2;
        let (len, budget) = goal(heap, bytes, budget);
        let (task, len) = (budget.task("heaps", len.map(|len| len as u64)), len.unwrap_or(usize::MAX));
        while self.repeat.is_none() && self.terms.len() < len {
            let step = (len.min(self.review) - self.terms.len()).min(1 + (1 << 20) / (self.cost + 1));
            let end = self.terms.len() + step;
            budget.check_memory(end.saturating_mul(bytes))?;
            u32::try_from(end).map_err(|_| Error::budget("the table reached its limit of 2^32 heaps"))?;
            (0..step).for_each(|_| self.terms.push(next(&self.terms)));
            if end == self.review {
                let needed = |repeat: Repeat| self.width.saturating_add(repeat.preperiod + repeat.period);
                (self.repeat, self.review) = (Repeat::least(&self.terms, needed), end + end / 2);
            }
            task.advance(step as u64)?;
        }
        Ok(())
    }

    /// The least preperiod and period.
    pub fn solve(&mut self, budget: &Budget, next: impl Fn(&[T]) -> T) -> Result<Repeat> {
        loop {
            match self.repeat {
                Some(repeat) => return Ok(repeat),
                None => self.reach(None, budget, &next)?,
            }
        }
    }
}
