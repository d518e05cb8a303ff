//! Nim-values and winners of impartial games under normal play.

use std::ops::Range;

use mexlab_core::{Budget, Outcome, Result};

use crate::{
    Impartial, Successors,
    table::{Meter, Table},
    walk::{self, Fold},
};

/// A table entry without this bit is a nim-value. With it, bit n says that the value is not n.
const PARTIAL: u32 = 1 << 31;

/// An exact search that remembers what it has settled. After a stop it is still sound, and can go on.
pub struct Solver<G: Impartial> {
    mex: Mex<G>,
    table: Table<G::Position, u32>,
    meter: Meter,
}

struct Mex<G> {
    game: G,
    seen: Vec<bool>,
}

impl<G: Impartial> Fold for Mex<G> {
    type Position = G::Position;
    type Value = u32;

    fn expand(&mut self, from: &G::Position, to: &mut Successors<G::Position>) -> Result<usize> {
        let (options, parts) = (to.len(), to.parts.len());
        self.game.options(from, to)?;
        to.map_from(parts, |part| self.game.canonical(part));
        Ok(to.len() - options)
    }

    fn combine<'a>(
        &mut self,
        _: &G::Position,
        count: usize,
        sums: impl Iterator<Item = &'a [u32]>,
    ) -> Result<u32> {
        self.seen.clear();
        self.seen.resize(count + 1, false);
        for parts in sums {
            self.seen[count.min(parts.iter().fold(0, |xor, value| xor ^ value) as usize)] = true;
        }
        Ok(self.seen.iter().position(|seen| !seen).unwrap_or(count) as u32)
    }

    fn known(&self, table: &Table<G::Position, u32>, at: &G::Position) -> Option<u32> {
        self.game.shortcut(at).or_else(|| table.get(at).filter(|entry| entry & PARTIAL == 0))
    }
}

/// The question whether a position has a given value, which is whether it loses beside that Nim heap.
struct Question<P> {
    position: P,
    value: u32,
    /// Its options in the list, the next of them to try, and the next smaller Nim heap to try.
    options: Range<usize>,
    next: usize,
    smaller: u32,
}

impl<G: Impartial> Solver<G> {
    /// A search with an empty table. Unless `budget` has a time limit, it stops after 60 s.
    pub fn new(game: G, budget: &Budget) -> Self {
        Self {
            mex: Mex { game, seen: Vec::new() },
            table: Table::new(),
            meter: Meter::new(&budget.for_search()),
        }
    }

    /// The rules.
    pub fn game(&self) -> &G {
        &self.mex.game
    }

    /// Puts further work under another budget, and keeps the table.
    pub fn set_budget(&mut self, budget: &Budget) {
        self.meter = Meter::new(&budget.for_search());
    }

    /// How many positions the table holds.
    pub fn searched(&self) -> usize {
        self.table.len()
    }

    /// The nim-value of the sum of `parts`.
    pub fn nim_value(&mut self, parts: &[G::Position]) -> Result<u32> {
        parts.iter().try_fold(0, |xor, part| Ok(xor ^ self.settle(&self.mex.game.canonical(part.clone()))?))
    }

    /// Who wins the sum of `parts`. This stops at the first winning move of each position, and needs the
    /// nim-values of all parts but the greatest.
    pub fn outcome(&mut self, parts: &[G::Position]) -> Result<Outcome> {
        self.has_value(parts, 0).map(Outcome::impartial)
    }

    /// Whether the sum of `parts` has this nim-value, by the same early-stopping search.
    pub fn has_value(&mut self, parts: &[G::Position], value: u32) -> Result<bool> {
        let parts: Vec<_> = parts.iter().map(|part| self.mex.game.canonical(part.clone())).collect();
        match self.couple(&parts, value)? {
            (Some(position), value) => self.answer(position, value),
            (None, value) => Ok(value == 0),
        }
    }

    /// All winning moves in the sum of `parts`, each as the place of a part and what it becomes.
    pub fn winning_moves(&mut self, parts: &[G::Position]) -> Result<Vec<(usize, Vec<G::Position>)>> {
        let mut moves = Vec::new();
        for (place, part) in parts.iter().enumerate() {
            let rest = self.nim_value(&parts[..place])? ^ self.nim_value(&parts[place + 1..])?;
            let mut options = Successors::default();
            self.mex.game.options(part, &mut options)?;
            for option in options.iter() {
                if self.has_value(option, rest)? {
                    moves.push((place, option.to_vec()));
                }
            }
        }
        Ok(moves)
    }

    fn settle(&mut self, position: &G::Position) -> Result<u32> {
        walk::settle(&mut self.mex, &mut self.table, &mut self.meter, position)
    }

    /// The greatest of `parts`, and the value that it must have for their sum to have `value`.
    fn couple(&mut self, parts: &[G::Position], mut value: u32) -> Result<(Option<G::Position>, u32)> {
        let greatest = (0..parts.len()).max_by_key(|&at| &parts[at]);
        for at in (0..parts.len()).filter(|&at| Some(at) != greatest) {
            value ^= self.settle(&parts[at])?;
        }
        Ok((greatest.map(|at| parts[at].clone()), value))
    }

    /// Whether `position` has `value`, if that is known.
    fn recall(&self, position: &G::Position, value: u32) -> Option<bool> {
        match self.mex.game.shortcut(position).or_else(|| self.table.get(position))? {
            entry if entry & PARTIAL == 0 => Some(entry == value),
            entry => (value < 31 && entry >> value & 1 == 1).then_some(false),
        }
    }

    fn record(&mut self, position: G::Position, value: u32, holds: bool) {
        let entry = match self.table.get(&position).unwrap_or(PARTIAL) {
            _ if holds => value,
            entry if entry & PARTIAL == 0 => entry,
            entry => entry | 1 << value,
        };
        self.table.insert(position, entry);
    }

    fn answer(&mut self, position: G::Position, value: u32) -> Result<bool> {
        let (mut stack, mut list) = (Vec::<Question<G::Position>>::new(), Successors::default());
        let mut asked = Some((position, value));
        // The answer to the last question asked.
        let mut holds = false;
        loop {
            if let Some((position, value)) = asked.take() {
                if let Some(known) = self.recall(&position, value) {
                    holds = known;
                } else if value >= 31 {
                    holds = self.settle(&position)? == value;
                } else {
                    let same = |at: usize| stack[at].position == position && stack[at].value == value;
                    if walk::lookout(stack.len()).is_some_and(same) {
                        return Err(walk::endless());
                    }
                    let first = list.len();
                    let count = self.mex.expand(&position, &mut list)?;
                    let held = stack.len() + list.parts.len();
                    self.meter.tick(count, || self.table.bytes() + walk::stack_bytes(&position, held))?;
                    // An option that is already known to win saves descending into any other.
                    holds = (first..list.len()).any(|option| match &list.parts[list.span(option)] {
                        [part] => self.recall(part, value) == Some(true),
                        parts => parts.is_empty() && value == 0,
                    });
                    stack.push(Question {
                        position,
                        value,
                        options: first..list.len(),
                        next: first,
                        smaller: 0,
                    });
                }
            }
            let Some(top) = stack.last_mut() else { return Ok(holds) };
            if !holds && top.smaller < top.value {
                asked = Some((top.position.clone(), top.smaller));
                top.smaller += 1;
            } else if !holds && top.next < top.options.end {
                top.next += 1;
                match self.couple(&list.parts[list.span(top.next - 1)], top.value)? {
                    (Some(position), value) => asked = Some((position, value)),
                    (None, value) => holds = value == 0,
                }
            } else if let Some(done) = stack.pop() {
                holds = !holds;
                list.truncate(done.options.start);
                let held = stack.len() + list.parts.len();
                self.meter.tick(0, || self.table.bytes() + walk::stack_bytes(&done.position, held))?;
                self.record(done.position, done.value, holds);
            }
        }
    }
}
