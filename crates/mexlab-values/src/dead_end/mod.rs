//! Left dead ends under misère play: games in which Left never has a move, as interned canonical forms.

mod beside;
mod factor;
#[cfg(test)]
mod tests;
mod text;

use std::{cmp::Ordering, collections::BTreeSet, rc::Rc};

pub use factor::Census;
use mexlab_core::{Budget, Error, MAX_NESTING, Result};
use rustc_hash::FxHashMap;

/// A value in an [`Ends`] store. Two ends of one store are equal exactly when their values are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct End(u32);

impl End {
    /// The end with no option.
    pub const ZERO: Self = Self(0);
}

struct Node {
    options: Rc<[End]>,
    race: usize,
    birthday: usize,
    flexibility: usize,
}

/// The ends met so far. Birthdays are at most [`MAX_NESTING`], which bounds every recursion here.
pub struct Ends {
    nodes: Vec<Node>,
    interned: FxHashMap<Rc<[End]>, End>,
    order: FxHashMap<(End, End), bool>,
    sums: FxHashMap<(End, End), End>,
    splits: FxHashMap<End, Rc<[(End, End)]>>,
    /// Bytes held behind pointers.
    boxed: usize,
    steps: u32,
    budget: Budget,
}

fn too_old() -> Error {
    Error::input(format!("the birthday is past the limit of {MAX_NESTING}"))
}

impl Ends {
    /// A store that holds only zero. Unless `budget` has a time limit, its work stops after 60 s.
    pub fn new(budget: &Budget) -> Self {
        Self {
            nodes: vec![Node { options: Rc::new([]), race: 0, birthday: 0, flexibility: 0 }],
            interned: [(Rc::from([]), End::ZERO)].into_iter().collect(),
            order: FxHashMap::default(),
            sums: FxHashMap::default(),
            splits: FxHashMap::default(),
            boxed: 0,
            steps: 0,
            budget: budget.for_search(),
        }
    }

    fn step(&mut self) -> Result<()> {
        self.steps = self.steps.wrapping_add(1);
        if !self.steps.is_multiple_of(4096) {
            return Ok(());
        }
        self.budget.check()?;
        self.budget.check_memory(
            256 * self.nodes.len() + 48 * (self.order.capacity() + self.sums.capacity()) + self.boxed,
        )
    }

    fn node(&self, end: End) -> &Node {
        &self.nodes[end.0 as usize]
    }

    /// Right's options in the canonical form.
    pub fn options(&self, end: End) -> Rc<[End]> {
        self.node(end).options.clone()
    }

    /// The length of the shortest play.
    pub fn race(&self, end: End) -> usize {
        self.node(end).race
    }

    /// The length of the longest play.
    pub fn birthday(&self, end: End) -> usize {
        self.node(end).birthday
    }

    /// Zero for an integer, and otherwise one more than the greatest of an option.
    pub fn flexibility(&self, end: End) -> usize {
        self.node(end).flexibility
    }

    /// The lengths of all plays, in increasing order.
    pub fn terminal_lengths(&self, end: End) -> Vec<usize> {
        let (mut lengths, mut reached) = (Vec::new(), BTreeSet::from([end]));
        for length in 0..=self.birthday(end) {
            lengths.extend(reached.contains(&End::ZERO).then_some(length));
            reached = reached.iter().flat_map(|&end| self.node(end).options.iter().copied()).collect();
        }
        lengths
    }

    /// The end in which Right has these options.
    pub fn form(&mut self, mut options: Vec<End>) -> Result<End> {
        options.sort_unstable();
        options.dedup();
        let mut kept = Vec::new();
        'options: for &option in &options {
            for &other in &options {
                if other != option && self.at_least(option, other)? {
                    continue 'options;
                }
            }
            kept.push(option);
        }
        if let Some(&end) = self.interned.get(&kept[..]) {
            return Ok(end);
        }
        let each = |measure: fn(&Self, End) -> usize| {
            kept.iter().map(|&option| measure(self, option) + 1).collect::<Vec<_>>()
        };
        let [race, birthday, flexibility] = [
            each(Self::race).into_iter().min(),
            each(Self::birthday).into_iter().max(),
            each(Self::flexibility).into_iter().max(),
        ]
        .map(|found| found.unwrap_or(0));
        if birthday > MAX_NESTING {
            return Err(too_old());
        }
        let integer = kept.len() == 1 && flexibility == 1;
        let (end, options) = (End(self.nodes.len() as u32), Rc::<[End]>::from(kept));
        self.boxed += size_of_val(&*options);
        self.interned.insert(options.clone(), end);
        self.nodes.push(Node { options, race, birthday, flexibility: if integer { 0 } else { flexibility } });
        Ok(end)
    }

    /// Whether Left does at least as well with `high` as with `low`, beside any game.
    pub fn at_least(&mut self, high: End, low: End) -> Result<bool> {
        self.step()?;
        // Every length of play in `high` must be one of `low`. This also sets zero apart from all else.
        if high == low || self.race(high) < self.race(low) || self.birthday(high) > self.birthday(low) {
            return Ok(high == low);
        }
        if let Some(&known) = self.order.get(&(high, low)) {
            return Ok(known);
        }
        let mut holds = true;
        'options: for &option in &*self.options(high) {
            for &answer in &*self.options(low) {
                if self.at_least(option, answer)? {
                    continue 'options;
                }
            }
            holds = false;
            break;
        }
        self.order.insert((high, low), holds);
        Ok(holds)
    }

    /// The order of two ends, or none if they are incomparable.
    pub fn compare(&mut self, a: End, b: End) -> Result<Option<Ordering>> {
        Ok(match (self.at_least(a, b)?, self.at_least(b, a)?) {
            (false, false) => None,
            (above, below) => Some(above.cmp(&below)),
        })
    }

    /// The sum.
    pub fn add(&mut self, a: End, b: End) -> Result<End> {
        self.step()?;
        let (a, b) = (a.min(b), a.max(b));
        if let Some(sum) = self.sums.get(&(a, b)).copied().or((a == End::ZERO).then_some(b)) {
            return Ok(sum);
        }
        if self.birthday(a) + self.birthday(b) > MAX_NESTING {
            return Err(too_old());
        }
        let mut options = Vec::new();
        for (moved, still) in [(a, b), (b, a)] {
            for &option in &*self.options(moved) {
                options.push(self.add(option, still)?);
            }
        }
        let sum = self.form(options)?;
        self.sums.insert((a, b), sum);
        Ok(sum)
    }
}
