//! Gale's subset take-away: a move removes a face of a simplicial complex, with all faces that contain it.

mod game;
mod notation;
mod small;
#[cfg(test)]
mod tests;

use mexlab_core::{Budget, Error, Result, UBig};
use mexlab_search::{Impartial, Solver, Successors, dag::Dag};

pub use self::game::{Opening, Openings, Start, TakeawayGame};
use rustc_hash::FxHashMap;

use self::small::Small;
use crate::masks::{Mask, bits};

/// The most faces that a complex may have.
const MOST_FACES: usize = 1 << 12;

/// A simplicial complex on at most 64 vertices, by its maximal faces. A face has one bit for each vertex.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Complex(Vec<u64>);

fn too_many_faces() -> Error {
    Error::input(format!("the complex is past the limit of {MOST_FACES} faces"))
}

impl Complex {
    /// All non-empty subsets of these sets.
    pub fn new(sets: Vec<u64>) -> Result<Self> {
        if sets.len() > MOST_FACES || sets.iter().any(|set| set.count_ones() > MOST_FACES.ilog2()) {
            return Err(too_many_faces());
        }
        Some(Self::under(sets))
            .filter(|complex| complex.faces().len() <= MOST_FACES)
            .ok_or_else(too_many_faces)
    }

    /// All non-empty sets of at most `k` out of `n` elements.
    pub fn skeleton(n: usize, k: usize) -> Result<Self> {
        let mut sets = vec![0_u64];
        for _ in 0..k.min(n) {
            let grown =
                |&set: &u64| (64 - set.leading_zeros() as usize..n).map(move |vertex| set | 1 << vertex);
            sets = sets.iter().flat_map(grown).collect();
            if sets.len() > MOST_FACES {
                return Err(too_many_faces());
            }
        }
        Self::new(sets)
    }

    fn under(mut sets: Vec<u64>) -> Self {
        sets.sort_unstable();
        sets.dedup();
        let maximal =
            |&at: &usize| sets[at] != 0 && sets[at + 1..].iter().all(|other| sets[at] & !other != 0);
        Self((0..sets.len()).filter(maximal).map(|at| sets[at]).collect())
    }

    /// The maximal faces.
    pub fn facets(&self) -> &[u64] {
        &self.0
    }

    /// All faces, by size and then in dictionary order.
    pub fn faces(&self) -> Vec<u64> {
        let below = |&facet: &u64| {
            std::iter::successors(Some(facet), move |set| Some((set - 1) & facet).filter(|&set| set != 0))
        };
        let mut faces: Vec<u64> = self.0.iter().flat_map(below).collect();
        faces.sort_unstable_by_key(|face| (face.count_ones(), !face.reverse_bits()));
        faces.dedup();
        faces
    }

    /// Whether `set` may be named.
    pub fn holds(&self, set: u64) -> bool {
        set != 0 && self.0.iter().any(|facet| set & !facet == 0)
    }

    /// What is left when `face` has been named.
    #[must_use]
    pub fn without(&self, face: u64) -> Self {
        let (cut, mut sets): (Vec<u64>, Vec<u64>) = self.0.iter().partition(|&facet| face & !facet == 0);
        sets.extend(cut.iter().flat_map(|facet| bits(face.into()).map(move |vertex| facet & !(1 << vertex))));
        Self::under(sets)
    }

    fn vertices(&self) -> u64 {
        self.0.iter().fold(0, |all, facet| all | facet)
    }

    /// The pairs of vertices that share no face and have the same faces around them.
    pub fn binary_stars(&self) -> Vec<[usize; 2]> {
        let link = |v: usize| {
            (v, self.0.iter().filter(|&facet| facet >> v & 1 == 1).map(|facet| facet ^ 1 << v).collect())
        };
        let links: Vec<(usize, Vec<u64>)> = bits(self.vertices().into()).map(link).collect();
        let pairs = links.iter().flat_map(|x| links.iter().map(move |y| (x, y)));
        pairs.filter(|(x, y)| x.0 < y.0 && x.1 == y.1).map(|(x, y)| [x.0, y.0]).collect()
    }

    /// What is left when binary stars are removed for as long as there are any. It has the same nim-value.
    #[must_use]
    pub fn reduced(mut self) -> Self {
        while let Some(&[x, y]) = self.binary_stars().first() {
            self = self.without(1 << x).without(1 << y);
        }
        self
    }

    /// The connected parts of the reduced complex, each with its vertices numbered from 0 by their faces.
    fn parts(self) -> Vec<Self> {
        let (mut left, mut parts) = (self.reduced().0, Vec::new());
        while let Some(mut reached) = left.first().copied() {
            let grow = |all: u64, facet: &u64| if all & facet == 0 { all } else { all | facet };
            while let Some(grown) = Some(left.iter().fold(reached, grow)).filter(|&grown| grown != reached) {
                reached = grown;
            }
            let part: Vec<u64> = left.extract_if(.., |facet| *facet & reached != 0).collect();
            let weigh = |v: usize, weight: &dyn Fn(u64) -> u64| {
                part.iter().filter(|&facet| facet >> v & 1 == 1).map(|&facet| weight(facet)).sum::<u64>()
            };
            let mut degrees = [0; 64];
            bits(reached.into())
                .for_each(|v| degrees[v] = weigh(v, &|facet| facet.count_ones().pow(3).into()));
            let mut order: Vec<usize> = bits(reached.into()).collect();
            order.sort_by_cached_key(|&v| {
                (degrees[v], weigh(v, &|facet| bits(facet.into()).map(|u| degrees[u].pow(2)).sum()))
            });
            let renamed =
                |facet: &u64| order.iter().enumerate().map(|(new, old)| (facet >> old & 1) << new).sum();
            let mut facets: Vec<u64> = part.iter().map(renamed).collect();
            facets.sort_unstable();
            parts.push(Self(facets));
        }
        parts
    }

    /// The graph of the game as the rules give it, with this complex last.
    pub fn unfold(&self, budget: &Budget) -> Result<Dag> {
        let options = |from: &Self, to: &mut Successors<Self>| {
            from.faces().into_iter().try_for_each(|face| budget.check().map(|()| to.push(from.without(face))))
        };
        Ok(Dag::explore([self.clone()], options, budget)?.0)
    }
}

/// Connected complexes of any size.
struct Large(Budget);

impl Impartial for Large {
    type Position = Complex;

    fn options(&self, from: &Complex, to: &mut Successors<Complex>) -> Result<()> {
        // One position of thousands of faces takes long enough to overrun a time limit.
        from.faces()
            .into_iter()
            .try_for_each(|face| self.0.check().map(|()| to.push_sum(from.without(face).parts())))
    }
}

/// A search of one complex and of all that follow from it.
pub struct Search(Engine);

enum Engine {
    Small(Box<Solver<Small>>),
    Large(Box<Solver<Large>>),
}

impl Search {
    /// A search that suits `start`.
    pub fn new(start: &Complex, budget: &Budget) -> Self {
        let (budget, fits) = (budget.for_search(), |part: &Complex| part.vertices() >> small::VERTICES == 0);
        // A move may break a binary star, so the parts are judged with their stars.
        Self(
            if start.vertices().count_ones() as usize <= small::VERTICES
                || start.binary_stars().is_empty() && start.clone().parts().iter().all(fits)
            {
                Engine::Small(Solver::new(Small::new(), &budget).into())
            } else {
                Engine::Large(Solver::new(Large(budget.clone()), &budget).into())
            },
        )
    }

    fn small_parts(solver: &Solver<Small>, complex: &Complex) -> Vec<Mask> {
        complex.clone().parts().iter().flat_map(|part| solver.game().start(&part.0)).collect()
    }

    /// The nim-value.
    pub fn nim_value(&mut self, complex: &Complex) -> Result<u32> {
        match &mut self.0 {
            Engine::Small(solver) => solver.nim_value(&Self::small_parts(solver, complex)),
            Engine::Large(solver) => solver.nim_value(&complex.clone().parts()),
        }
    }

    /// Whether the mover loses, by the search that stops early.
    pub fn loses(&mut self, complex: &Complex) -> Result<bool> {
        match &mut self.0 {
            Engine::Small(solver) => solver.has_value(&Self::small_parts(solver, complex), 0),
            Engine::Large(solver) => solver.has_value(&complex.clone().parts(), 0),
        }
    }

    /// How many positions the table holds.
    pub fn searched(&self) -> usize {
        match &self.0 {
            Engine::Small(solver) => solver.searched(),
            Engine::Large(solver) => solver.searched(),
        }
    }
}

/// The number of linear extensions of the lattice of all subsets of `n` elements.
pub fn linear_extensions(n: usize, budget: &Budget) -> Result<UBig> {
    if n > small::VERTICES {
        return Err(Error::input("linear extensions are counted up to n = 7"));
    }
    let (small, budget) = (Small::new(), budget.for_search());
    let task = budget.task("positions", None);
    // The ways to reach each family by removing one maximal set at a time. Only two sizes are held at once.
    let mut level = FxHashMap::from_iter([(Small::closure(&[(1 << n) - 1]), UBig::ONE)]);
    for _ in 1..1 << n {
        let (mut next, held) = (FxHashMap::<u128, UBig>::default(), level.len());
        for (at, (faces, ways)) in level.into_iter().enumerate() {
            for face in bits(Small::maximal(faces)) {
                *next.entry(small.relabelled(faces ^ 1 << face)).or_default() += &ways;
            }
            if at % 1024 == 1023 {
                task.advance(1024)?;
                budget.check_memory(160 * (held + next.capacity()))?;
            }
        }
        level = next;
    }
    Ok(level.into_values().sum())
}
