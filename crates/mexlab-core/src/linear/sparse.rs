//! The system x = Px + r of a Markov chain, by sparse elimination.
//!
//! Eliminating a state puts its equation into those of the states that move to it. The next to go is always
//! one that adds the fewest new terms, so a chain that is a path or a tree costs a linear number of operations.

use std::collections::{BTreeMap, BTreeSet};

use crate::{Budget, Fraction, Result, ops::BitTest};

/// Roughly the memory of a state's equation before any elimination.
const BYTES_PER_STATE: usize = 1000;

/// One equation for each state: its value is its reward, plus the values that it moves to times their chances.
///
/// Play must be able to leave the chain from every state, so that there is exactly one solution.
pub struct Chain {
    /// The chances of each state's moves. The column after the last state holds the reward.
    rows: Vec<BTreeMap<usize, Fraction>>,
    /// For each column, the rows that have it.
    users: Vec<BTreeSet<usize>>,
}

impl Chain {
    /// A chain with no moves or rewards yet.
    pub fn new(states: usize, budget: &Budget) -> Result<Self> {
        budget.check_memory(BYTES_PER_STATE * states)?;
        Ok(Self { rows: vec![BTreeMap::new(); states], users: vec![BTreeSet::new(); states + 1] })
    }

    /// Adds to the chance of a move.
    pub fn add_move(&mut self, from: usize, to: usize, chance: Fraction) {
        *self.rows[from].entry(to).or_default() += chance;
        self.users[to].insert(from);
    }

    /// Adds to the reward of a state.
    pub fn add_reward(&mut self, state: usize, reward: Fraction) {
        self.add_move(state, self.rows.len(), reward);
    }

    /// The value of each state. `spend` is told of the work, in steps of a few word operations, and may stop it.
    pub fn solve(self, budget: &Budget, mut spend: impl FnMut(usize) -> Result<()>) -> Result<Vec<Fraction>> {
        let Self { mut rows, mut users } = self;
        let steps_for = |weight: &Fraction| 4 + weight.denominator().bit_len() / 16;
        let mut bytes = BYTES_PER_STATE * rows.len();
        // Each state is queued with the terms that it added when last looked at.
        let mut queue: BTreeSet<(usize, usize)> = (0..rows.len()).map(|state| (0, state)).collect();
        let mut eliminated = Vec::new();
        while let Some((listed, pivot)) = queue.pop_first() {
            spend(4)?;
            let fill = rows[pivot].len() * users[pivot].len();
            if fill > listed {
                queue.insert((fill, pivot));
                continue;
            }
            let mut row = std::mem::take(&mut rows[pivot]);
            let leaving = Fraction::ONE - row.remove(&pivot).unwrap_or_default();
            users[pivot].remove(&pivot);
            for (&column, weight) in &mut row {
                *weight /= &leaving;
                users[column].remove(&pivot);
            }
            bytes += row.values().map(|weight| 100 + weight.denominator().bit_len() / 4).sum::<usize>();
            budget.check_memory(bytes)?;
            for user in std::mem::take(&mut users[pivot]) {
                let share = rows[user].remove(&pivot).unwrap_or_default();
                spend(row.len() * steps_for(&share))?;
                for (&column, weight) in &row {
                    *rows[user].entry(column).or_default() += &share * weight;
                    users[column].insert(user);
                }
            }
            eliminated.push((pivot, row));
        }
        let mut values = vec![Fraction::ZERO; rows.len()];
        for (pivot, row) in eliminated.into_iter().rev() {
            spend(row.values().map(steps_for).sum())?;
            let term = |(column, weight): (usize, Fraction)| match values.get(column) {
                Some(value) => weight * value,
                None => weight,
            };
            values[pivot] = row.into_iter().map(term).fold(Fraction::ZERO, |sum, term| sum + term);
        }
        Ok(values)
    }
}
