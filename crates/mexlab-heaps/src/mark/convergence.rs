//! i-Mark at huge heaps by convergence, after Nivasch and Rubinstein.
//!
//! The values just below a stretch of heaps are unknown but bounded. Run the mex rule forward from every
//! possibility: once all runs agree, the values are proved. The divisions need such stretches at each heap
//! over a product of divisors, and there are only polylogarithmically many of those.

use std::collections::BTreeMap;

use mexlab_core::{Budget, Result, UBig};

use super::Mark;

/// The runs get at most this many heaps to agree in.
const MAX_MARGIN: usize = 1024;

/// The last values, four bits each, the latest lowest.
type Window = u128;

/// The values of the heaps up to some heap, counted down from it.
type Stretch = Vec<u8>;

struct Runs<'a> {
    takes: &'a [u64],
    divisors: &'a [u64],
    width: usize,
    margin: usize,
    /// The plain values of the first heaps.
    table: Vec<u32>,
}

/// The values of `heaps`, or why they were not found. No more than `effort` runs start side by side.
pub(super) fn values(
    game: &Mark,
    takes: &[u64],
    divisors: &[u64],
    heaps: &[UBig],
    effort: u64,
    budget: &Budget,
) -> Result<Result<Vec<u32>, String>> {
    let width = takes.last().copied().unwrap_or(1);
    if width > 31 || game.rules.count() > 15 || (takes.len() as u64 + 1).saturating_pow(width as u32) > effort
    {
        return Ok(Err("these moves leave too many cases for convergence".to_owned()));
    }
    let budget = &budget.for_search();
    let mut runs = Runs { takes, divisors, width: width as usize, margin: 16, table: Vec::new() };
    game.rules.extend(&mut runs.table, 8 * MAX_MARGIN, game.stuck());
    let mut sorted: Vec<&UBig> = heaps.iter().collect();
    sorted.sort_unstable();
    // Consecutive heaps share one stretch.
    let groups = sorted.chunk_by(|a, b| *b - *a <= UBig::ONE);
    let tops: BTreeMap<UBig, usize> =
        groups.map(|group| (group[group.len() - 1].clone(), group.len())).collect();
    while runs.margin <= MAX_MARGIN {
        if let Some(stretches) = runs.settle(runs.plan(tops.clone(), budget)?, budget)? {
            let value = |heap: &UBig| {
                let (top, _) = tops.range(heap..).next()?;
                Some(u32::from(stretches[top][usize::try_from(top - heap).ok()?]))
            };
            return Ok(Ok(heaps.iter().filter_map(value).collect()));
        }
        runs.margin *= 2;
    }
    Ok(Err(format!("the runs do not converge within {MAX_MARGIN} heaps")))
}

impl Runs<'_> {
    /// Every stretch that those in `open` need, as its top heap and its length.
    fn plan(&self, mut open: BTreeMap<UBig, usize>, budget: &Budget) -> Result<Vec<(UBig, usize)>> {
        let (mut plan, mut bytes) = (Vec::new(), 0);
        while let Some((top, len)) = open.pop_last() {
            if top >= self.table.len().into() {
                for &divisor in self.divisors {
                    let needed = open.entry(&top / divisor).or_default();
                    *needed = (((len + self.margin) as u64 / divisor) as usize + 2).max(*needed);
                }
            }
            bytes += 160 + 8 * top.as_words().len() + len;
            plan.push((top, len));
            if plan.len() % 1024 == 0 {
                budget.check().and_then(|()| budget.check_memory(bytes))?;
            }
        }
        Ok(plan)
    }

    /// Fills the stretches from the lowest up, unless one does not converge.
    fn settle(&self, plan: Vec<(UBig, usize)>, budget: &Budget) -> Result<Option<BTreeMap<UBig, Stretch>>> {
        let (task, mut known) = (budget.task("stretches", Some(plan.len() as u64)), BTreeMap::new());
        for (top, len) in plan.into_iter().rev() {
            let stretch = match usize::try_from(&top).ok().and_then(|top| self.table.get(..=top)) {
                Some(values) => Some(values.iter().rev().take(len).map(|&value| value as u8).collect()),
                None => self.run(&top, len, &known, budget)?,
            };
            let Some(stretch) = stretch else { return Ok(None) };
            known.insert(top, stretch);
            task.advance(1)?;
        }
        Ok(Some(known))
    }

    fn run(
        &self,
        top: &UBig,
        len: usize,
        known: &BTreeMap<UBig, Stretch>,
        budget: &Budget,
    ) -> Result<Option<Stretch>> {
        let below: Vec<_> = self.divisors.iter().map(|&d| (d, top % d, &known[&(top / d)])).collect();
        // For each divisor of the heap `depth` below the top, the stretch and place of the quotient.
        let quotients = |depth: usize| {
            let exact = below.iter().filter(move |(d, rest, _)| depth as u64 % d == *rest);
            exact.map(move |(d, _, stretch)| (stretch, (depth as u64 / d) as usize))
        };
        // A stretch that reaches down into the table starts from the true values there.
        let above_table = usize::try_from(top + 1_u8 - self.table.len()).unwrap_or(usize::MAX);
        let depth = (len + self.margin).min(above_table);
        let mut windows: Vec<Window> = vec![0];
        if depth == above_table {
            windows[0] =
                self.table[self.table.len() - self.width..].iter().fold(0, |w, &v| w << 4 | Window::from(v));
        } else {
            for depth in (depth..depth + self.width).rev() {
                let most = (self.takes.len() + quotients(depth).count()) as Window;
                budget.check_memory(32 * windows.len() * (most as usize + 1))?;
                windows = windows.iter().flat_map(|w| (0..=most).map(move |value| w << 4 | value)).collect();
            }
        }
        let mut stretch = vec![0; len.min(depth)];
        for depth in (0..depth).rev() {
            let divided = quotients(depth).fold(0_u32, |seen, (stretch, at)| seen | 1 << stretch[at]);
            for window in &mut windows {
                let seen = self
                    .takes
                    .iter()
                    .fold(divided, |seen, take| seen | 1 << (*window >> (4 * (take - 1)) & 15));
                *window =
                    (*window << 4 | Window::from(seen.trailing_ones())) & !(Window::MAX << (4 * self.width));
            }
            if windows.len() > 1 {
                windows.sort_unstable();
                windows.dedup();
            }
            if windows.len() > 1000 {
                budget.check()?;
            }
            if let Some(value) = stretch.get_mut(depth) {
                *value = (windows[0] & 15) as u8;
                if windows.iter().any(|window| window & 15 != windows[0] & 15) {
                    return Ok(None);
                }
            }
        }
        stretch.extend(self.table.iter().rev().take(len - stretch.len()).map(|&value| value as u8));
        Ok(Some(stretch))
    }
}
