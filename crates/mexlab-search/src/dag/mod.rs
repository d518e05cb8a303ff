//! A finite impartial game as an acyclic graph. A value is a fold over the set of options.

mod bouton;
mod forms;

use std::hash::Hash;

pub use bouton::Bouton;
pub use forms::{Forms, Sum};
use mexlab_core::{Budget, Error, Result};

use crate::{
    Impartial, Successors,
    edges::Edges,
    table::{Meter, Table, boxed_bytes},
    walk::{self, Fold},
    whole::whole_options,
};

/// Positions numbered from 0, so that each comes after its options.
#[derive(Clone, Debug, Default)]
pub struct Dag {
    /// Where the options of each position end in `targets`.
    ends: Vec<usize>,
    targets: Vec<u32>,
}

/// The values that have a name. Outcomes are 0 for P and 1 for N.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    /// Who wins normal play.
    Outcome,
    /// The nim-value.
    Grundy,
    /// Who wins misère play.
    Misere,
    /// The length of play when the winner hurries and the loser delays.
    Remoteness,
    /// The length of the longest play.
    Birthday,
}

impl Measure {
    /// The value of a position whose options have these values, in increasing order without repeats.
    fn of(self, set: &[u32]) -> u32 {
        let after_greatest = set.last().map_or(0, |last| last + 1);
        match self {
            Self::Outcome => (set.first() == Some(&0)).into(),
            Self::Misere => (set.first() != Some(&1)).into(),
            Self::Grundy => set.iter().zip(0..).take_while(|(value, at)| *value == at).count() as u32,
            Self::Remoteness => {
                set.iter().find(|&value| value % 2 == 0).map_or(after_greatest, |even| even + 1)
            }
            Self::Birthday => after_greatest,
        }
    }
}

struct Explorer<P, F> {
    dag: Dag,
    positions: Vec<P>,
    boxed: usize,
    options: F,
}

impl<P: Clone + Eq + Hash, F: FnMut(&P, &mut Successors<P>) -> Result<()>> Fold for Explorer<P, F> {
    type Position = P;
    type Value = u32;

    fn expand(&mut self, from: &P, to: &mut Successors<P>) -> Result<usize> {
        (self.options)(from, to).map(|()| 0)
    }

    fn combine<'a>(&mut self, from: &P, _: usize, options: impl Iterator<Item = &'a [u32]>) -> Result<u32> {
        self.boxed += boxed_bytes(from);
        self.positions.push(from.clone());
        self.dag.add(&set_of(options.flatten().copied()))
    }

    fn bytes(&self) -> usize {
        self.dag.bytes() + self.positions.capacity() * size_of::<P>() + self.boxed
    }
}

fn set_of<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut set: Vec<T> = items.collect();
    set.sort_unstable();
    set.dedup();
    set
}

impl Dag {
    /// The graph of all that can be reached from the sum of `parts`, which is its last position.
    pub fn of<G: Impartial>(game: &G, parts: &[G::Position], budget: &Budget) -> Result<Self> {
        let mut root: Box<[G::Position]> = parts.into();
        root.sort_unstable();
        Ok(Self::explore([root], |sum, to| whole_options(game, sum, |option| to.push(option)), budget)?.0)
    }

    /// The graph of all that `roots` reach, and the position of each number. `options` pushes whole positions.
    pub fn explore<P: Clone + Eq + Hash>(
        roots: impl IntoIterator<Item = P>,
        options: impl FnMut(&P, &mut Successors<P>) -> Result<()>,
        budget: &Budget,
    ) -> Result<(Self, Vec<P>)> {
        let mut explorer = Explorer { dag: Self::default(), positions: Vec::new(), boxed: 0, options };
        let (mut table, mut meter) = (Table::new(), Meter::new(&budget.for_search()));
        for root in roots {
            walk::settle(&mut explorer, &mut table, &mut meter, &root)?;
        }
        Ok((explorer.dag, explorer.positions))
    }

    /// The graph with these edges, and the name of each position. A cycle is refused by name.
    #[doc(hidden)]
    pub fn from_edges(list: &Edges) -> Result<(Self, Vec<String>)> {
        const OPEN: u32 = u32::MAX;
        let mut out = vec![Vec::new(); list.names.len()];
        list.edges.iter().for_each(|&(from, to, place)| out[from].push((to, place)));
        let (mut dag, mut names, mut numbers) = (Self::default(), Vec::new(), vec![None; out.len()]);
        for root in 0..out.len() {
            let mut stack = Vec::from_iter(numbers[root].is_none().then_some((root, 0)));
            while let Some((vertex, next)) = stack.pop() {
                numbers[vertex] = Some(OPEN);
                let Some(&(to, place)) = out[vertex].get(next) else {
                    numbers[vertex] =
                        Some(dag.add(&set_of(out[vertex].iter().filter_map(|edge| numbers[edge.0])))?);
                    names.push(list.names[vertex].as_str().to_owned());
                    continue;
                };
                stack.push((vertex, next + 1));
                let name = &list.names[to];
                match numbers[to] {
                    Some(OPEN) if to == vertex => {
                        return Err(place.error(format!("play must end, but `{name}` has a loop")));
                    }
                    Some(OPEN) => {
                        return Err(place.error(format!("play must end, but `{name}` lies on a cycle")));
                    }
                    Some(_) => {}
                    None => stack.push((to, 0)),
                }
            }
        }
        Ok((dag, names))
    }

    fn add(&mut self, options: &[u32]) -> Result<u32> {
        if self.ends.len() >= 1 << 31 {
            return Err(Error::budget("the graph reached its limit of 2^31 positions"));
        }
        self.targets.extend(options);
        self.ends.push(self.targets.len());
        Ok(self.ends.len() as u32 - 1)
    }

    fn bytes(&self) -> usize {
        12 * self.ends.capacity() + 4 * self.targets.capacity()
    }

    /// The number of positions.
    pub fn position_count(&self) -> usize {
        self.ends.len()
    }

    /// The options of a position, in increasing order.
    pub fn options(&self, position: usize) -> &[u32] {
        &self.targets[position.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[position]]
    }

    /// The positions that play from `roots` can reach, in increasing order.
    #[doc(hidden)]
    pub fn followers(&self, roots: &[u32]) -> Vec<u32> {
        let mut reached = vec![false; self.position_count()];
        roots.iter().for_each(|&root| reached[root as usize] = true);
        for position in (0..reached.len()).rev() {
            if reached[position] {
                self.options(position).iter().for_each(|&option| reached[option as usize] = true);
            }
        }
        (0..).zip(reached).filter_map(|(position, reached)| reached.then_some(position)).collect()
    }

    /// The value of every position, where `rule` gives it from the set of the options' values. The set is in
    /// increasing order, without repeats.
    pub fn fold<V: Clone + Ord>(&self, mut rule: impl FnMut(&[V]) -> V) -> Vec<V> {
        let (mut values, mut set) = (Vec::<V>::with_capacity(self.position_count()), Vec::new());
        for position in 0..self.position_count() {
            set.clear();
            set.extend(self.options(position).iter().map(|&option| values[option as usize].clone()));
            set.sort_unstable();
            set.dedup();
            values.push(rule(&set));
        }
        values
    }

    /// A named value of every position.
    #[doc(hidden)]
    pub fn measure(&self, measure: Measure) -> Vec<u32> {
        self.fold(|set| measure.of(set))
    }

    /// The first position whose options `map` does not send onto exactly the options of its image in `target`.
    /// If there is none, `map` is a morphism and keeps every value.
    #[doc(hidden)]
    pub fn morphism_flaw(&self, target: &Self, map: impl Fn(usize) -> usize) -> Option<usize> {
        (0..self.position_count()).find(|&position| {
            let images = self.options(position).iter().map(|&option| map(option as usize) as u32);
            set_of(images) != target.options(map(position))
        })
    }
}
