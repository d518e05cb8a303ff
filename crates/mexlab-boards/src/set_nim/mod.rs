//! Set Nim: a move picks one of some sets of stacks, and lowers any of its stacks by any amounts.
//!
//! ```
//! use mexlab_boards::set_nim::{Method, SetNim};
//! use mexlab_core::{Budget, UBig};
//!
//! let stacks = [1_u8, 3, 1, 3, 2, 2, 3].map(UBig::from);
//! assert!(SetNim::circular(7, 3).decide(&stacks, Method::Auto, &Budget::new())?.value.is_losing());
//! # Ok::<(), mexlab_core::Error>(())
//! ```

mod game;
mod linear;
mod notation;
mod reduce;
mod solved;
mod table;
#[cfg(test)]
mod tests;

use std::fmt;

use mexlab_core::{Budget, Claim, Error, Known, Result, UBig};

pub use self::game::SetNimGame;
pub use self::reduce::{Change, Step};
use crate::grid::{self, Board, Decision};

/// The most stacks that a game may have.
pub const MAX_STACKS: usize = 256;

/// How a position is decided.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// A table if that is small, and else reductions and formulas.
    Auto,
    /// A table of every position below it.
    Table,
    /// Reductions to a solved game.
    Formula,
}

/// A ring or a row of stacks whose sets are the runs of k neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Runs {
    ring: bool,
    n: usize,
    k: usize,
}

/// A game of Set Nim.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SetNim {
    stacks: usize,
    /// Sorted within and between, and none inside another.
    sets: Vec<Vec<usize>>,
}

impl Runs {
    fn sets(self) -> impl Iterator<Item = Vec<usize>> {
        let count = if self.ring { self.n } else { self.n - self.k + 1 };
        (0..count).map(move |start| (start..start + self.k).map(|stack| stack % self.n).collect())
    }
}

impl SetNim {
    /// The game of these sets of stacks, which are numbered from 0. Every stack must be in a set.
    pub fn new(stacks: usize, sets: impl IntoIterator<Item = Vec<usize>>) -> Self {
        let mut given: Vec<Vec<usize>> = sets.into_iter().filter(|set| !set.is_empty()).collect();
        for set in &mut given {
            set.sort_unstable();
            set.dedup();
        }
        given.sort_unstable();
        given.dedup();
        let inside = |set: &[usize], other: &[usize]| {
            set.len() < other.len() && set.iter().all(|stack| other.binary_search(stack).is_ok())
        };
        let needed = given.iter().filter(|set| !given.iter().any(|other| inside(set, other)));
        Self { stacks, sets: needed.cloned().collect() }
    }

    /// Circular Nim, for k from 1 to n.
    pub fn circular(n: usize, k: usize) -> Self {
        Self::new(n, Runs { ring: true, n, k }.sets())
    }

    /// Path Nim, for k from 1 to n.
    pub fn path(n: usize, k: usize) -> Self {
        Self::new(n, Runs { ring: false, n, k }.sets())
    }

    /// The number of stacks.
    pub fn stacks(&self) -> usize {
        self.stacks
    }

    /// The sets in which a move can be made, with no redundant one.
    pub fn sets(&self) -> &[Vec<usize>] {
        &self.sets
    }

    /// For each stack, a bit for each set that holds it.
    fn memberships(&self) -> Vec<Vec<u32>> {
        let mut masks = vec![vec![0; self.sets.len().div_ceil(32)]; self.stacks];
        for (number, set) in self.sets.iter().enumerate() {
            set.iter().for_each(|&stack| masks[stack][number / 32] |= 1 << (number % 32));
        }
        masks
    }

    /// The ring or row that this game is, and its stacks in that order.
    fn as_runs(&self) -> Option<(Runs, Vec<usize>)> {
        let (masks, n, k) = (self.memberships(), self.stacks, self.sets.first()?.len());
        let count = |words: &mut dyn Iterator<Item = u32>| words.map(u32::count_ones).sum::<u32>();
        // An end of a row is in the fewest sets, and neighbours differ in the fewest.
        let mut order = vec![(0..n).min_by_key(|&stack| count(&mut masks[stack].iter().copied()))?];
        let mut rest: Vec<usize> = (0..n).filter(|&stack| stack != order[0]).collect();
        while !rest.is_empty() {
            let last = &masks[order[order.len() - 1]];
            let distance = |&at: &usize| count(&mut masks[rest[at]].iter().zip(last).map(|(a, b)| a ^ b));
            order.push(rest.remove((0..rest.len()).min_by_key(distance)?));
        }
        let runs = Runs { ring: self.sets.len() == n, n, k };
        let sets = runs.sets().map(|set| set.into_iter().map(|place| order[place]).collect());
        (Self::new(n, sets) == *self).then_some((runs, order))
    }

    /// The rule for the P-positions in words, if the game is a solved one.
    pub fn closed_form(&self) -> Option<Known<String>> {
        let rule = solved::Rule::of(self.as_runs()?.0)?;
        Some(rule.claim().of(rule.to_string()))
    }

    /// The winner of a position, with all winning moves if it is small and else with some.
    pub fn decide(&self, position: &[UBig], method: Method, budget: &Budget) -> Result<Known<Decision>> {
        let tabled = || Ok(Claim::proved("table").of(self.decide_by_table(position, budget)?));
        if method == Method::Table
            || method == Method::Auto && grid::is_small(position) && self.fits(position, budget)
        {
            return tabled();
        }
        if let Some((runs, order)) = self.as_runs()
            && let Some(rule) = solved::Rule::of(runs)
        {
            let arranged: Vec<UBig> = order.iter().map(|&stack| position[stack].clone()).collect();
            let mut decision = rule.decide(&arranged, budget)?;
            for option in &mut decision.moves {
                order.iter().zip(option.clone()).for_each(|(&stack, size)| option[stack] = size);
            }
            decision.moves.sort_unstable();
            return Ok(rule.claim().of(decision));
        }
        match self.simplified(position) {
            Some(step) => Ok(step
                .game
                .decide(&step.position, method, budget)?
                .map(|small| step.lifted(position, small))),
            None if method == Method::Formula => Err(Error::input(format!("no formula is known for {self}"))),
            None => tabled(),
        }
    }
}

impl Board for SetNim {
    fn options(&self, from: &[usize], visit: &mut dyn FnMut(&[usize])) {
        let mut option = from.to_vec();
        for set in &self.sets {
            // An odometer that runs down over the stacks of the set.
            while let Some(at) = set.iter().position(|&stack| option[stack] > 0) {
                option[set[at]] -= 1;
                set[..at].iter().for_each(|&stack| option[stack] = from[stack]);
                visit(&option);
            }
            option.copy_from_slice(from);
        }
    }

    fn most_options(&self, from: &[usize]) -> f64 {
        self.sets.iter().map(|set| set.iter().map(|&stack| from[stack] as f64 + 1.0).product::<f64>()).sum()
    }
}

/// Shows a ring or a row by its name, if its stacks are in order.
impl fmt::Display for SetNim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.as_runs() {
            Some((runs @ Runs { ring, n, k }, _)) if Self::new(n, runs.sets()) == *self => {
                write!(f, "{}-nim({n},{k})", if ring { "circular" } else { "path" })
            }
            _ => {
                let members =
                    |set: &[usize]| set.iter().map(|stack| (stack + 1).to_string()).collect::<Vec<_>>();
                let sets: String =
                    self.sets.iter().map(|set| format!(",{{{}}}", members(set).join(","))).collect();
                write!(f, "set-nim({}{sets})", self.stacks)
            }
        }
    }
}
