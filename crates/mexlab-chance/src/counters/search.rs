//! The best allocations of a number of counters. Floats sift the candidates, and fractions decide.

use std::collections::HashMap;

use mexlab_core::{Budget, Result};
use rayon::prelude::*;

use super::{Allocation, Boxes, PAYOFF, Rules};
use crate::{
    Fraction,
    matrix::{self, Equilibrium},
    number::{Number, sum},
};

/// Every step of a recursion is a weighted mean, so the rounding of floats stays far below this.
const MARGIN: f64 = 1e-8;

/// All ways to spread the counters over the boxes, in lexicographic order.
fn allocations(boxes: usize, counters: usize, budget: &Budget) -> Result<Vec<Allocation>> {
    let count: f64 = (1..boxes).map(|at| (counters + at) as f64 / at as f64).product();
    budget.admit(count * (16.0 * boxes as f64 + 100.0), "the list of allocations")?;
    budget.check()?;
    let mut next = vec![0; boxes];
    next[boxes - 1] = counters;
    let mut all = vec![next.clone()];
    while let Some(last) = (1..boxes).rfind(|&at| next[at] > 0) {
        next[last - 1] += 1;
        next[boxes - 1] = std::mem::take(&mut next[last]) - 1;
        all.push(next.clone());
        if all.len().is_multiple_of(1 << 16) {
            budget.check()?;
        }
    }
    Ok(all)
}

/// The places with the greatest exact score, sought among those whose float is near the greatest.
fn greatest(
    near: &[f64],
    exact: impl Fn(usize) -> Result<Fraction> + Sync,
) -> Result<(Vec<usize>, Fraction)> {
    let top = near.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    let close = (0..near.len()).into_par_iter().filter(|&at| near[at] >= top - MARGIN * top.abs().max(1.0));
    let scored: Vec<(usize, Fraction)> = close.map(|at| Ok((at, exact(at)?))).collect::<Result<_>>()?;
    let best = scored.iter().map(|(_, score)| score).max().cloned().unwrap_or_default();
    Ok((scored.into_iter().filter(|(_, score)| *score == best).map(|(at, _)| at).collect(), best))
}

impl Boxes {
    /// All allocations with the least mean time to clear, and that time.
    pub fn fastest(&self, counters: usize, budget: &Budget) -> Result<(Vec<Allocation>, Fraction)> {
        allocations(self.count(), counters, budget)?;
        // The winner lies near the proportional allocation, and its exact time needs a table of long fractions.
        let positions: f64 = self.0.iter().map(|p| (p.near() * counters as f64).floor() + 1.0).product();
        budget.admit(positions * size_of::<Fraction>() as f64, "the table of positions")?;
        let (p, mut layer, mut times) = (self.chances::<f64>(), vec![vec![0; self.count()]], vec![0.0]);
        let task = budget.task("counters", Some(counters as u64));
        for total in 1..=counters {
            let next = allocations(p.len(), total, budget)?;
            let mut sums = vec![(1.0, 0.0); next.len()];
            for (at, p) in p.iter().enumerate() {
                budget.check()?;
                // Taking a counter from one box keeps the order, and reaches all of the layer below.
                let holding = sums.iter_mut().zip(&next).filter(|(_, allocation)| allocation[at] > 0);
                holding.zip(&times).for_each(|((sums, _), time)| *sums = (sums.0 + p * time, sums.1 + p));
            }
            (layer, times) = (next, sums.into_iter().map(|(later, moving)| later / moving).collect());
            task.advance(1)?;
        }
        times.iter_mut().for_each(|time| *time = -*time);
        let (best, time) = greatest(&times, |at| Ok(-self.time::<Fraction>(&layer[at], budget)?))?;
        Ok((best.into_iter().map(|at| layer[at].clone()).collect(), -time))
    }
}

/// The matrix game in which both players spread the same number of counters.
#[derive(Debug)]
pub struct Contest<'a> {
    rules: &'a Rules,
    /// The choices of each player.
    pub allocations: Vec<Allocation>,
    budget: &'a Budget,
}

impl<'a> Contest<'a> {
    /// The game with this many counters each.
    pub fn new(rules: &'a Rules, counters: usize, budget: &'a Budget) -> Result<Self> {
        Ok(Self { rules, allocations: allocations(rules.boxes.count(), counters, budget)?, budget })
    }

    /// Whether both players have the same boxes.
    pub fn is_symmetric(&self) -> bool {
        self.rules.separate.as_ref().is_none_or(|other| *other == self.rules.boxes)
    }

    /// The payoff to the owner of `own`, who is the first player or the second.
    fn gain<T: Number>(&self, is_first: bool, own: &[usize], other: &[usize]) -> Result<T> {
        match is_first {
            _ if own == other && self.is_symmetric() => Ok(T::whole(0)),
            true => self.rules.score(own, other, PAYOFF, self.budget),
            false => self.rules.score(other, own, PAYOFF.map(|score| -score), self.budget),
        }
    }

    /// The payoff of each allocation against `other`.
    fn gains<T: Number>(&self, is_first: bool, other: &[usize]) -> Result<Vec<T>> {
        let task = self.budget.task("allocations", Some(self.allocations.len() as u64));
        self.allocations
            .par_iter()
            .map(|own| task.advance(1).and_then(|()| self.gain(is_first, own, other)))
            .collect()
    }

    /// The best replies of the first player or of the second to `other`, and their payoff.
    pub fn best_replies(&self, is_first: bool, other: &[usize]) -> Result<(Vec<Allocation>, Fraction)> {
        let (best, gain) =
            greatest(&self.gains(is_first, other)?, |at| self.gain(is_first, &self.allocations[at], other))?;
        Ok((best.into_iter().map(|at| self.allocations[at].clone()).collect(), gain))
    }

    /// The first player's payoffs, a row for each of her allocations.
    pub fn matrix(&self) -> Result<Vec<Vec<Fraction>>> {
        self.budget.admit(200.0 * (self.allocations.len() as f64).powi(2), "the payoff matrix")?;
        let row = |own: &Allocation| {
            Ok(self.gains::<Fraction>(false, own)?.into_iter().map(|gain| -gain).collect())
        };
        self.allocations.iter().map(row).collect()
    }

    /// An exact equilibrium, and in a symmetric game every unbeaten allocation. Each side's list of choices
    /// grows from `guess` by best replies, until neither side has a better one: few payoffs are ever needed.
    pub fn solve(&self, guess: &Allocation) -> Result<(Equilibrium<Allocation>, Vec<Allocation>)> {
        let (all, symmetric) = (&self.allocations, self.is_symmetric());
        let start = all.binary_search(guess).unwrap_or(0);
        let (mut sides, mut exact, mut near) = ([vec![start], vec![start]], HashMap::new(), HashMap::new());
        loop {
            for pair in sides[0].iter().flat_map(|&row| sides[1].iter().map(move |&column| (row, column))) {
                if !exact.contains_key(&pair) {
                    let payoff: Fraction = self.gain(true, &all[pair.0], &all[pair.1])?;
                    exact.extend(symmetric.then(|| ((pair.1, pair.0), -&payoff)));
                    exact.insert(pair, payoff);
                }
            }
            let payoff = |row: usize, column: usize| exact[&(sides[0][row], sides[1][column])].clone();
            let found = matrix::solve((sides[0].len(), sides[1].len()), payoff, self.budget)?;
            let mut found = found.named(|at| sides[0][at], |at| sides[1][at]);
            if symmetric {
                found.second.clone_from(&found.first);
            }
            let mut reply = |is_first: bool, mixed: &[(usize, Fraction)]| {
                let mut means = vec![0.0; all.len()];
                for (other, weight) in mixed {
                    let gains: Vec<f64> = near
                        .remove(&(is_first, *other))
                        .map_or_else(|| self.gains(is_first, &all[*other]), Ok)?;
                    let share = weight.near();
                    means.iter_mut().zip(&gains).for_each(|(mean, gain)| *mean += share * gain);
                    near.insert((is_first, *other), gains);
                }
                greatest(&means, |at| {
                    let term = |(other, weight): &(usize, Fraction)| {
                        Ok(self.gain::<Fraction>(is_first, &all[at], &all[*other])? * weight)
                    };
                    Ok(sum(mixed.iter().map(term).collect::<Result<Vec<_>>>()?))
                })
            };
            let first = reply(true, &found.second)?;
            let second = if symmetric { first.clone() } else { reply(false, &found.first)? };
            let better = [first.1 > found.value, second.1 > -&found.value];
            sides[0].extend(better[0].then_some(first.0[0]));
            sides[1].extend(better[1].then_some(second.0[0]));
            if better == [false; 2] {
                // An unbeaten allocation is a best reply to every optimal strategy.
                let mut unbeaten = Vec::new();
                for &at in first.0.iter().filter(|_| symmetric) {
                    if self.best_replies(true, &all[at])?.1.is_zero() {
                        unbeaten.push(all[at].clone());
                    }
                }
                let mut found = found.named(|at| all[at].clone(), |at| all[at].clone());
                if let Some(pure) = unbeaten.first() {
                    found.first = vec![(pure.clone(), Fraction::ONE)];
                    found.second.clone_from(&found.first);
                }
                found.first.sort();
                found.second.sort();
                return Ok((found, unbeaten));
            }
        }
    }

    /// In a symmetric game, a cycle among these allocations in which each beats the next, if there is one.
    pub fn cycle(&self, among: &[Allocation]) -> Result<Vec<Allocation>> {
        let beats = |own: &Allocation, other: &Allocation| -> Result<bool> {
            self.budget.check()?;
            let near: f64 = self.gain(true, own, other)?;
            Ok(near > MARGIN || near > -MARGIN && self.gain::<Fraction>(true, own, other)? > Fraction::ZERO)
        };
        let row = |own| among.iter().map(|other| beats(own, other)).collect();
        let wins: Vec<Vec<bool>> = among.par_iter().map(row).collect::<Result<_>>()?;
        let mut left = Vec::from_iter(0..among.len());
        while let Some(idle) = left.iter().position(|&own| left.iter().all(|&other| !wins[own][other])) {
            left.remove(idle);
        }
        let mut path = Vec::from_iter(left.first().copied());
        while let Some(&last) = path.last() {
            if let Some(back) = path.iter().rposition(|&earlier| wins[last][earlier]) {
                return Ok(path[back..].iter().map(|&at| among[at].clone()).collect());
            }
            path.extend(left.iter().find(|&&other| wins[last][other]));
        }
        Ok(Vec::new())
    }
}
