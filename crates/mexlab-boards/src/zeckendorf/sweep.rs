//! All partitions of n into Fibonacci numbers in one array, in an order that every move respects.
//!
//! Let r(i) be the sum of the pieces up to index i. Every forward move lowers the r of the highest index that
//! it changes, so dictionary order from the top is topological. The rank in that order is a sum of one table
//! entry for each r(i), and a move changes at most three of those: there is no key, hash or stack.

use mexlab_core::{Budget, Result, UBig};

use super::{Direction, FIBONACCI, Step};

/// The ranks of the positions with one total. Rank 0 is the Zeckendorf decomposition.
pub(super) struct Ranks {
    total: usize,
    /// `offsets[i][r]`: the partitions of r whose greatest piece has index i + 1.
    offsets: Vec<Vec<usize>>,
    pub len: usize,
}

const LEVELS: usize = 24;

/// The largest total. Its positions are far too many to hold, and still few enough to count in 64 bits.
pub(super) const MOST: u64 = 2000;

impl Ranks {
    pub fn new(total: usize) -> Option<Self> {
        let (mut ways, mut offsets) = (vec![1_usize; total + 1], Vec::new());
        for piece in FIBONACCI[1..].iter().map(|&piece| piece as usize).take_while(|&piece| piece <= total) {
            let mut row = vec![0; total + 1];
            for sum in piece..=total {
                row[sum] = ways[sum - piece];
                ways[sum] = ways[sum].checked_add(row[sum])?;
            }
            offsets.push(row);
        }
        Some(Self { total, offsets, len: ways[total] })
    }

    fn sums(&self, counts: &[u64]) -> [usize; LEVELS] {
        let mut sum = 0;
        std::array::from_fn(|i| {
            sum += counts.get(i).map_or(0, |count| count * FIBONACCI[i]) as usize;
            sum
        })
    }

    pub fn rank(&self, counts: &[u64]) -> usize {
        self.offsets.iter().zip(self.sums(counts)).map(|(row, sum)| row[sum]).sum()
    }

    /// The place of a position in the sweep of `direction`, which starts where that game ends.
    pub fn place(&self, counts: &[u64], direction: Direction) -> usize {
        if direction == Direction::Forward { self.rank(counts) } else { self.len - 1 - self.rank(counts) }
    }

    /// Visits the first `len` positions of a sweep, each with how far back its options lie.
    fn sweep<const FORWARD: bool>(
        &self,
        len: usize,
        budget: &Budget,
        mut visit: impl FnMut(&[usize]),
    ) -> Result<()> {
        let (top, task) = (self.offsets.len(), budget.task("positions", Some(len as u64)));
        let piece = |i: usize| FIBONACCI[i] as usize;
        let mut sums = [self.total; LEVELS];
        let fill = |sums: &mut [usize; LEVELS], below: usize| {
            for i in (0..below).rev() {
                sums[i] = if FORWARD { sums[i + 1] % piece(i + 1) } else { sums[i + 1] };
            }
        };
        fill(&mut sums, top);
        // The high steps come first, since one that touches no changed sum keeps its distance.
        let mut steps: Vec<Step> = Step::all(top + 1).collect();
        steps.sort_by_key(|step| std::cmp::Reverse(step.lowest()));
        let (mut distances, mut kept) = ([0; 2 * LEVELS], [0; 2 * LEVELS + 1]);
        let stale_from: Vec<usize> = (0..=top)
            .map(|changed| steps.iter().take_while(|step| step.lowest() > changed + 1).count())
            .collect();
        let mut changed = top;
        for done in 1..=len {
            let mut count = kept[stale_from[changed]];
            for (at, &step) in steps.iter().enumerate().skip(stale_from[changed]) {
                if let Some(distance) = self.distance::<FORWARD>(step, &sums) {
                    distances[count] = distance;
                    count += 1;
                }
                kept[at + 1] = count;
            }
            visit(&distances[..count]);
            if done % (1 << 16) == 0 {
                task.advance(1 << 16)?;
            }
            let can_change =
                |&i: &usize| if FORWARD { sums[i] < sums[i + 1] } else { sums[i] >= piece(i + 1) };
            let Some(level) = (0..top).find(can_change) else { break };
            sums[level] =
                if FORWARD { sums[level] + piece(level + 1) } else { sums[level] - piece(level + 1) };
            fill(&mut sums, level);
            changed = level;
        }
        Ok(())
    }

    /// How far away `step` leads, if it can be made.
    #[inline]
    fn distance<const FORWARD: bool>(&self, step: Step, sums: &[usize; LEVELS]) -> Option<usize> {
        let piece = |i: usize| FIBONACCI[i] as usize;
        let held = |i: usize| sums[i] - if i == 0 { 0 } else { sums[i - 1] };
        // The change of rank when a forward move lowers, or raises, one sum.
        let shift = |i: usize, by: usize, lowers: bool| {
            let to = if lowers == FORWARD { sums[i] - by } else { sums[i] + by };
            self.offsets[i][to].wrapping_sub(self.offsets[i][sums[i]])
        };
        let change = match step {
            Step::Combine(i) => {
                let can = if FORWARD { held(i) > 0 && held(i + 1) > 0 } else { held(i + 2) > 0 };
                can.then(|| shift(i, piece(i), true).wrapping_add(shift(i + 1, piece(i + 2), true)))?
            }
            Step::Split(0) => (if FORWARD { held(0) > 1 } else { held(1) > 0 }).then(|| shift(0, 2, true))?,
            Step::Split(i) => {
                let low = i.saturating_sub(2);
                let can = if FORWARD { held(i) > piece(i) } else { held(low) > 0 && held(i + 1) > 0 };
                let raised = |change: usize, at| change.wrapping_add(shift(at, piece(low), false));
                can.then(|| (low..i).fold(shift(i, piece(i + 1), true), raised))?
            }
        };
        Some(if FORWARD { change.wrapping_neg() } else { change })
    }

    /// The nim-values of the first `len` positions of a sweep.
    pub fn nim_values(&self, direction: Direction, len: usize, budget: &Budget) -> Result<Vec<u8>> {
        let mut values: Vec<u8> = Vec::with_capacity(len);
        let mex = |distances: &[usize]| {
            let seen =
                distances.iter().fold(0_u64, |seen, distance| seen | 1 << values[values.len() - distance]);
            values.push(seen.trailing_ones() as u8);
        };
        match direction {
            Direction::Forward => self.sweep::<true>(len, budget, mex),
            _ => self.sweep::<false>(len, budget, mex),
        }?;
        Ok(values)
    }

    /// The number of different complete games.
    pub fn games(&self, budget: &Budget) -> Result<UBig> {
        budget.admit(self.len as f64 * (48.0 + 0.5 * self.total as f64), "the count of games")?;
        let mut games: Vec<UBig> = Vec::with_capacity(self.len);
        self.sweep::<true>(self.len, budget, |distances| {
            let onward = distances.iter().map(|distance| &games[games.len() - distance]);
            games.push(if distances.is_empty() { UBig::ONE } else { onward.sum() });
        })?;
        Ok(games.pop().unwrap_or_default())
    }
}
